//! 2048 as an environment.

use fastrand::Rng;
use game2048::{Board, Direction, Game};
use go_simd::Simd;

use crate::env::Sharding;
use crate::shard::{Games, places};
use crate::unpack::Unpacker;
use crate::vectors::widened;
use crate::{Env, Error, Options, Shape};

/// The slide that each action of 2048 stands for, in pgx's order.
pub const DIRECTIONS: [Direction; 4] =
    [Direction::Left, Direction::Up, Direction::Right, Direction::Down];

/// The planes of a 2048 observation, as in pgx. A cell has plane 0 set if it is empty, and plane `r` for the tile 2^`r`.
pub const TILE_PLANES: usize = 31;

const OBSERVATION: usize = 16 * TILE_PLANES;
const SHARD_GAMES: usize = 128;

/// What becomes of a slide that would move nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum IdleSlide {
    /// It is an illegal action.
    #[default]
    Refused,
    /// Its game stays as it is, with no reward, as when a person presses that key. The mask still leaves it out.
    Ignored,
}

impl Env {
    /// Games of 2048. An action is a place in [`DIRECTIONS`], an observation is `[4, 4, TILE_PLANES]`, and the reward
    /// is the sum of the tiles that the slide makes.
    pub fn game2048(idle_slide: IdleSlide, options: &Options) -> Result<Self, Error> {
        let shape = Shape {
            games: options.games,
            observation: OBSERVATION,
            players: 1,
            actions: 4,
            rewards: 1,
        };
        let bytes = SHARD_GAMES * size_of::<(Game, Board, Rng, u64)>();
        Self::new(shape, options, Sharding { games: SHARD_GAMES, bytes }, |games, simd| TileGames {
            simd,
            boards: vec![Board::EMPTY; games],
            idle_slide,
            games: vec![Game::new(0); games],
            seeds: vec![Rng::with_seed(0); games],
            legal: vec![0; games],
        })
    }
}

struct TileGames {
    idle_slide: IdleSlide,
    simd: Simd,
    games: Vec<Game>,
    /// The games' boards side by side, so that vectors find their legal actions.
    boards: Vec<Board>,
    /// For each place in the batch, the seeds of its games.
    seeds: Vec<Rng>,
    legal: Vec<u64>,
}

/// A bit for each action that would move something.
#[inline(always)]
fn legal_actions(board: Board) -> u64 {
    let [left, up, right, down] = DIRECTIONS;
    let bit = |direction| u64::from(board.can_slide(direction));
    bit(left) | bit(up) << 1 | bit(right) << 2 | bit(down) << 3
}

impl Games for TileGames {
    fn play(&mut self, actions: &[u32], _: &[bool], rewards: &mut [f32], done: &mut [bool]) {
        widened(
            self.simd,
            #[inline(always)]
            || {
                let games = self.games.iter_mut().zip(&mut self.boards);
                for ((game, board), (&action, reward)) in games.zip(actions.iter().zip(rewards)) {
                    let before = game.score();
                    // An idle slide has been refused by now, unless it is to be ignored.
                    _ = game.play(DIRECTIONS[action as usize]);
                    (*board, *reward) = (game.board(), (game.score() - before) as u32 as f32);
                }
                for ((&board, legal), done) in self.boards.iter().zip(&mut self.legal).zip(done) {
                    *legal = legal_actions(board);
                    *done = *legal == 0;
                }
            },
        );
    }

    fn restart(&mut self, chosen: &[bool]) {
        for game in places(chosen) {
            self.games[game] = Game::new(self.seeds[game].u64(..));
            self.boards[game] = self.games[game].board();
            self.legal[game] = legal_actions(self.boards[game]);
        }
    }

    fn observe(&self, _: Unpacker, observations: &mut [bool]) {
        // A cell's planes and one more, which the next cell overwrites. So a cell takes one load and one store.
        #[repr(align(32))]
        struct Planes([bool; TILE_PLANES + 1]);
        static OF_RANK: [Planes; 16] = {
            let (mut table, mut rank) = ([const { Planes([false; _]) }; 16], 0);
            while rank < 16 {
                table[rank].0[rank] = true;
                rank += 1;
            }
            table
        };
        widened(
            self.simd,
            #[inline(always)]
            || {
                for (board, observation) in
                    self.boards.iter().zip(observations.as_chunks_mut::<OBSERVATION>().0)
                {
                    for cell in 0..15 {
                        let Planes(planes) =
                            &OF_RANK[(board.bits() >> (60 - 4 * cell)) as usize & 15];
                        observation[cell * TILE_PLANES..][..planes.len()].copy_from_slice(planes);
                    }
                    observation[15 * TILE_PLANES..]
                        .copy_from_slice(&OF_RANK[board.bits() as usize & 15].0[..TILE_PLANES]);
                }
            },
        );
    }

    fn legal(&self) -> &[u64] {
        &self.legal
    }

    fn why_illegal(&self, _: usize, _: usize, action: u32) -> String {
        game2048::IllegalMove(DIRECTIONS[action as usize]).to_string()
    }

    fn allows_illegal(&self) -> bool {
        self.idle_slide == IdleSlide::Ignored
    }

    fn seed(&mut self, game: usize, seed: u64) {
        self.seeds[game].seed(seed);
    }
}
