// The parts beside the board: the comparison, the candidates, the mistakes and the summary.

import { drawBoard, variationMarks } from "./board.js";
import { html, tableRow } from "./dom.js";
import { lossText, percent, pointsBehind, scoreText, sideName } from "./words.js";

/**
 * What a position's last move did.
 * @param {Position} position
 * @param {Position | undefined} before
 */
export function verdict({ number, played }, before) {
  if (!played) {
    return number ? `After move ${number}` : "The start";
  }
  const move = `Move ${number}, ${sideName(played.color)} ${played.vertex}`;
  return before?.candidates[0]?.line[0] === played.vertex
    ? `${move}: the engine's choice`
    : `${move}: loses ${played.pointsLost.toFixed(1)} points and ${percent(played.winRateLost)}`;
}

/**
 * The move that was played beside the engine's choice, each with how play would go on.
 * @param {number} size
 * @param {Position} after
 * @param {Position} before
 */
export function comparison(size, after, before) {
  const [played, best] = [after.played, before.candidates[0]];
  if (!played || !best) {
    return [];
  }
  /**
   * @param {string} name
   * @param {string[]} line
   * @param {number} score
   */
  const figure = (name, line, score) => {
    const { marks, notes } = variationMarks(size, before, played.color, line);
    const caption = [`${name}: ${line[0]}, ${scoreText(score)}`, ...notes].join("; ");
    const board = drawBoard(size, before, caption);
    board.append(marks);
    return html("figure", {}, [board, html("figcaption", {}, [caption])]);
  };
  // In a record a side may move twice in a row.
  const answer = after.toMove === played.color || after.isCounted ? [] : (after.candidates[0]?.line ?? []);
  return [
    figure("Played", [played.vertex, ...answer], after.score),
    figure(played.isMistake ? "Better" : "The engine's", best.line, best.score),
  ];
}

/**
 * @param {Position} position
 * @param {number} shown the rank whose variation is on the board, or -1
 */
export function candidateRows(position, shown) {
  const rows = position.candidates.map((candidate, rank) => {
    const { line, winRate, visits } = candidate;
    const row = tableRow("td", [lossText(pointsBehind(position, candidate)), percent(winRate), String(visits)]);
    const button = html("button", { type: "button", "aria-pressed": String(rank === shown) }, [line.join(" ")]);
    row.prepend(html("td", {}, [button]));
    row.dataset.rank = String(rank);
    return row;
  });
  const header = tableRow("th", [`${sideName(position.toMove)} to play`, "Points", "Black wins", "Visits"]);
  return position.isCounted ? [] : [header, ...rows];
}

/** @param {Finding[]} list */
export function mistakeItems(list) {
  const button = (/** @type {Finding} */ { number, text }) =>
    html("button", { type: "button", "data-number": number }, [text]);
  return list.length ? list.map((finding) => html("li", {}, [button(finding)])) : ["No clear mistake was found."];
}

/** @param {Summary[]} summary */
export function summaryRows(summary) {
  const rows = summary
    .filter(({ moves }) => moves > 0)
    .map(({ color, phase, moves, pointsLost, mistakes, bestMoves }) =>
      tableRow("td", [
        `${sideName(color)}, ${phase}`,
        String(moves),
        (pointsLost / moves).toFixed(1),
        String(mistakes),
        String(bestMoves),
      ]),
    );
  return [tableRow("th", ["", "Moves", "Points lost a move", "Mistakes", "Engine's choice"]), ...rows];
}
