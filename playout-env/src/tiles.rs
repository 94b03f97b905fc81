//! 2048 as an environment.

use fastrand::Rng;
use game2048::{Direction, Game};

use crate::env::Sharding;
use crate::shard::{Games, places};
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
        let bytes = SHARD_GAMES * (size_of::<(Game, Rng, u64)>() + OBSERVATION / 8);
        Self::new(shape, options, Sharding { games: SHARD_GAMES, bytes }, |games, _| TileGames {
            idle_slide,
            games: vec![Game::new(0); games],
            seeds: vec![Rng::with_seed(0); games],
            observations: vec![Default::default(); games],
            legal: vec![0; games],
        })
    }
}

struct TileGames {
    idle_slide: IdleSlide,
    games: Vec<Game>,
    /// For each place in the batch, the seeds of its games.
    seeds: Vec<Rng>,
    observations: Vec<[u64; OBSERVATION.div_ceil(64)]>,
    legal: Vec<u64>,
}

impl TileGames {
    fn look_at(&mut self, game: usize) {
        let (board, mut observation) = (self.games[game].board(), [0; OBSERVATION.div_ceil(64)]);
        // Two cells fit a word, and so need one shift between them.
        for (pair, byte) in board.bits().to_be_bytes().into_iter().enumerate() {
            let (bits, first) =
                (1_u64 << (byte >> 4) | 1 << TILE_PLANES << (byte & 15), 2 * TILE_PLANES * pair);
            let bits = u128::from(bits) << (first % 64);
            observation[first / 64] |= bits as u64;
            observation[first / 64 + 1] |= (bits >> 64) as u64;
        }
        self.observations[game] = observation;
        self.legal[game] =
            DIRECTIONS.iter().rfold(0, |mask, &way| mask << 1 | u64::from(board.can_slide(way)));
    }
}

impl Games for TileGames {
    fn play(&mut self, actions: &[u32], _: &[bool], rewards: &mut [f32], done: &mut [bool]) {
        for (place, &action) in actions.iter().enumerate() {
            let game = &mut self.games[place];
            let before = game.score();
            if game.play(DIRECTIONS[action as usize]).is_ok() {
                rewards[place] = (game.score() - before) as u32 as f32;
                self.look_at(place);
            }
            done[place] = self.legal[place] == 0;
        }
    }

    fn restart(&mut self, chosen: &[bool]) {
        for game in places(chosen) {
            self.games[game] = Game::new(self.seeds[game].u64(..));
            self.look_at(game);
        }
    }

    fn observations(&self) -> &[u64] {
        self.observations.as_flattened()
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
