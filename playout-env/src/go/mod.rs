//! Go as an environment: the lanes play the moves, and this keeps the turns, the ends and the results.

mod observation;
mod superko;

use go_core::lanes::LanePosition;
use go_core::{Color, IllegalMove, KoRule, Komi, Move, Size};
use go_simd::Simd;

use crate::env::Sharding;
use crate::shard::{Games, places};
use crate::unpack::Unpacker;
use crate::vectors::widened;
use crate::{Env, Error, Options, Shape};
use observation::Observations;
pub use observation::{GO_PLANES, observe_go};
use superko::MoveLog;

/// A multiple of any vector's lanes, and few enough for their positions to stay in the first cache.
const SHARD_GAMES: usize = 32;

/// The rules of a Go environment. Suicide is forbidden, and a game is scored by area as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GoRules {
    /// The board.
    pub size: Size,
    /// White's points for moving second.
    pub komi: Komi,
    /// Which repetitions are illegal.
    pub ko: KoRule,
    /// A game ends after two passes in a row, or after this many moves. It has at least one.
    pub max_moves: u16,
}

impl GoRules {
    /// A komi of 7.5, simple ko, and at most two moves for each point, as in pgx.
    pub fn new(size: Size) -> Self {
        Self { size, komi: Komi::default(), ko: KoRule::Simple, max_moves: 2 * size.area() as u16 }
    }
}

impl Env {
    /// Games of Go. An action is a [`Move::index`], and an observation is that of [`observe_go`]. The rewards are
    /// Black's and White's: 1 for a win, -1 for a loss, and otherwise 0.
    pub fn go(rules: GoRules, options: &Options) -> Result<Self, Error> {
        if rules.max_moves == 0 {
            return Err(Error::NoMoves);
        }
        let (area, games) = (rules.size.area(), options.games);
        let shape = Shape {
            games,
            observation: area * GO_PLANES,
            players: 1,
            actions: area + 1,
            rewards: 2,
        };
        let log = if rules.ko == KoRule::Simple { 0 } else { MoveLog::bytes(rules.max_moves) };
        let bytes =
            SHARD_GAMES * (size_of::<LanePosition>() + (shape.observation + area) / 8 + log);
        Self::new(shape, options, Sharding { games: SHARD_GAMES, bytes }, |games, simd| {
            GoGames::new(rules, games, simd)
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Turn {
    moves: u16,
    follows_pass: bool,
}

impl Turn {
    fn color(self) -> Color {
        Color::BOTH[usize::from(self.moves % 2)]
    }
}

struct GoGames {
    rules: GoRules,
    simd: Simd,
    /// The empty board, which is quicker to copy than to make.
    start: LanePosition,
    positions: Vec<LanePosition>,
    turns: Vec<Turn>,
    /// Empty under simple ko.
    logs: Vec<MoveLog>,
    observations: Observations,
    legal: Vec<u64>,
}

impl GoGames {
    fn new(rules: GoRules, games: usize, simd: Simd) -> Self {
        let (start, logs) =
            (LanePosition::new(rules.size), if rules.ko == KoRule::Simple { 0 } else { games });
        Self {
            rules,
            simd,
            start,
            positions: vec![start; games],
            turns: vec![Turn::default(); games],
            logs: (0..logs).map(|_| MoveLog::new(rules.max_moves)).collect(),
            observations: Observations::new(rules.size, games),
            legal: vec![0; games * (rules.size.area() + 1).div_ceil(64)],
        }
    }

    #[inline(always)]
    fn play_on(
        &mut self,
        size: Size,
        actions: &[u32],
        is_over: &[bool],
        rewards: &mut [f32],
        done: &mut [bool],
    ) {
        let GoRules { komi, max_moves, .. } = self.rules;
        let moves = &mut [Move::Pass; SHARD_GAMES][..actions.len()];
        for ((played, &action), &is_over) in moves.iter_mut().zip(actions).zip(is_over) {
            *played =
                Move::from_index(action as usize, size).filter(|_| !is_over).unwrap_or(Move::Pass);
        }
        self.simd.play_moves(&mut self.positions, moves);

        for game in (0..moves.len()).filter(|&game| !is_over[game]) {
            let (position, played, turn) =
                (&self.positions[game], moves[game], &mut self.turns[game]);
            self.observations.play(size, game, played, position);
            if let Some(log) = self.logs.get_mut(game) {
                log.record(size, played, position);
            }
            let is_pass = played == Move::Pass;
            done[game] = (is_pass && turn.follows_pass) || turn.moves + 1 == max_moves;
            *turn = Turn { moves: turn.moves + 1, follows_pass: is_pass };
            if done[game]
                && let Some(winner) = position.board(turn.color()).score(komi).winner()
            {
                (rewards[2 * game + winner.index()], rewards[2 * game + (!winner).index()]) =
                    (1.0, -1.0);
            }
            self.find_legal_actions(size, game);
        }
    }

    #[inline(always)]
    fn find_legal_actions(&mut self, size: Size, game: usize) {
        let (ko, position) = (self.rules.ko, &self.positions[game]);
        // This tells the compiler that the position's size is the constant.
        assert!(position.size() == size);
        let words = (size.area() + 1).div_ceil(64);
        let legal = &mut self.legal[game * words..][..words];
        legal.copy_from_slice(&position.legal_moves()[..words]);
        if let Some(log) = self.logs.get(game) {
            log.forbid_repetitions(ko, size, position, legal);
        }
    }
}

impl Games for GoGames {
    fn play(&mut self, actions: &[u32], is_over: &[bool], rewards: &mut [f32], done: &mut [bool]) {
        // A constant size unrolls the loops over rows and words.
        widened(
            self.simd,
            #[inline(always)]
            || match self.rules.size {
                Size::NINE => self.play_on(Size::NINE, actions, is_over, rewards, done),
                Size::NINETEEN => self.play_on(Size::NINETEEN, actions, is_over, rewards, done),
                size => self.play_on(size, actions, is_over, rewards, done),
            },
        );
    }

    fn restart(&mut self, chosen: &[bool]) {
        for game in places(chosen) {
            (self.positions[game], self.turns[game]) = (self.start, Turn::default());
            self.logs.get_mut(game).map(MoveLog::clear);
            self.observations.clear(self.rules.size, game);
            self.find_legal_actions(self.rules.size, game);
        }
    }

    fn observe(&self, unpacker: Unpacker, observations: &mut [bool]) {
        unpacker.unpack(
            self.observations.words(),
            observations,
            self.rules.size.area() * GO_PLANES,
        );
    }

    fn legal(&self) -> &[u64] {
        &self.legal
    }

    fn why_illegal(&self, game: usize, _: usize, action: u32) -> String {
        let (position, color) = (&self.positions[game], self.turns[game].color());
        let point = Move::from_index(action as usize, self.rules.size).and_then(Move::point);
        let point = point.expect("a pass is always legal");
        let cause = match position.board(color).place(color, point) {
            Err(cause) => cause,
            Ok(_) if position.legal_points().contains(point) => IllegalMove::Superko,
            Ok(_) => IllegalMove::Ko,
        };
        format!("{color} cannot play {point}: {cause}")
    }
}
