// The data that mod.rs writes. Every win rate and score is Black's.

type Color = "black" | "white";

interface Candidate {
  /** The move, and how play goes on. */
  line: string[];
  winRate: number;
  score: number;
  visits: number;
}

interface Played {
  color: Color;
  vertex: string;
  pointsLost: number;
  winRateLost: number;
  isMistake: boolean;
}

interface Position {
  number: number;
  /** `X`, `O` or `.` for each point, from the top left. */
  stones: string;
  toMove: Color;
  winRate: number;
  score: number;
  isCounted: boolean;
  /** For each point, from `a` for White to `u` for Black. */
  ownership: string | null;
  candidates: Candidate[];
  played: Played | null;
  comment: string;
}

interface Finding {
  number: number;
  misses: number[];
  text: string;
}

interface Summary {
  color: Color;
  phase: string;
  moves: number;
  bestMoves: number;
  mistakes: number;
  pointsLost: number;
}

interface Game {
  title: string;
  size: number;
  story: string[];
  turned: number | null;
  positions: Position[];
  findings: Record<string, Record<string, Finding[]>>;
  summary: Summary[];
}

interface Data {
  games: Game[];
  list: { ranking: string; player: string; count: number } | null;
}
