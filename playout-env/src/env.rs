//! A batch of games: checks the caller's slices and actions, and shares each step among threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{fmt, hint, iter};

use fastrand::Rng;
use go_simd::Simd;

use crate::pool::Pool;
use crate::shard::{Games, Shard};
use crate::unpack::Unpacker;
use crate::{Error, Options};

/// The lengths of an environment's slices. Each has the games first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// How many games there are.
    pub games: usize,
    /// The length of one game's observation.
    pub observation: usize,
    /// How many actions a game takes in a step: one for each role in GDL, and otherwise 1.
    pub players: usize,
    /// How many different actions there are, which is the length of one player's legal mask.
    pub actions: usize,
    /// How many rewards a game gives in a step.
    pub rewards: usize,
}

/// Where a step writes.
#[derive(Debug)]
pub struct Outputs<'a> {
    /// `games * observation` cells.
    pub observations: &'a mut [bool],
    /// `games * players * actions` flags for the next step's actions.
    pub legal: &'a mut [bool],
    /// `games * rewards` rewards for this step.
    pub rewards: &'a mut [f32],
    /// For each game, whether this step ended it.
    pub done: &'a mut [bool],
}

/// A batch of games that step together. [`go`](Self::go), [`game2048`](Self::game2048) and [`gdl`](Self::gdl) make one.
pub struct Env {
    shape: Shape,
    shards: Vec<Shard>,
    games_per_shard: usize,
    pool: Pool,
}

/// How a kind of game is cut into shards.
pub(crate) struct Sharding {
    pub(crate) games: usize,
    /// About how much memory one shard takes.
    pub(crate) bytes: usize,
}

impl Env {
    /// `make` gets the count of games in a shard.
    pub(crate) fn new<G: Games + 'static>(
        shape: Shape,
        options: &Options,
        sharding: Sharding,
        make: impl Fn(usize, Simd) -> G,
    ) -> Result<Self, Error> {
        if !(1..=Options::MAX_GAMES).contains(&shape.games) {
            return Err(Error::Games(shape.games));
        }
        let (simd, count) = (Simd::new(options.isa)?, shape.games.div_ceil(sharding.games));
        // The system would grant each small shard, and kill the process once they were too many.
        let (bytes, mut probe) = (sharding.bytes.saturating_mul(count), Vec::<u8>::new());
        probe.try_reserve_exact(bytes).map_err(|_| Error::Memory(bytes))?;
        drop(hint::black_box(probe));

        let unpacker = Unpacker::new(simd, shape.games.saturating_mul(shape.observation));
        let shards = Vec::from_iter((0..shape.games).step_by(sharding.games).map(|first| {
            let games = sharding.games.min(shape.games - first);
            Shard::new(
                Box::new(make(games, simd)),
                Shape { games, ..shape },
                unpacker,
                options.autoreset,
            )
        }));
        let pool = Pool::new(options.threads.get().min(count));
        let mut env = Self { shape, shards, games_per_shard: sharding.games, pool };
        env.seed(options.seed);
        env.shards.iter_mut().for_each(Shard::restart);
        Ok(env)
    }

    /// The lengths of its slices.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Seeds the games that start from now on, and [`sample`](Self::sample). A game's chance events depend only on the
    /// seed and on its place in the batch.
    pub fn seed(&mut self, seed: u64) {
        let mut rng = Rng::with_seed(seed);
        let mut seeds = iter::repeat_with(|| rng.u64(..));
        self.shards.iter_mut().for_each(|shard| shard.seed(&mut seeds));
    }

    /// Gives each game a seed of its own, so that it plays the same in any place of any batch.
    pub fn seed_each(&mut self, seeds: &[u64]) -> Result<(), Error> {
        self.check_length("seeds", seeds, 1)?;
        let mut seeds = seeds.iter().copied();
        self.shards.iter_mut().for_each(|shard| shard.seed(&mut seeds));
        Ok(())
    }

    /// Starts every game again, and writes what the players see. A new environment is ready to step without it.
    pub fn reset(&mut self, observations: &mut [bool], legal: &mut [bool]) -> Result<(), Error> {
        self.check_view(observations, legal)?;
        let views = views(self.shape, self.games_per_shard, observations, legal);
        self.pool.for_each(self.shards.iter_mut().zip(views), |(shard, (observations, legal))| {
            shard.restart();
            shard.observe(observations, legal);
        });
        Ok(())
    }

    /// Plays `games * players` actions. If any is illegal, no game moves.
    pub fn step(&mut self, actions: &[u32], outputs: Outputs<'_>) -> Result<(), Error> {
        let (Outputs { observations, legal, rewards, done }, shape) = (outputs, self.shape);
        self.check_view(observations, legal)?;
        self.check_length("rewards", rewards, shape.rewards)?;
        self.check_length("done", done, 1)?;
        self.check_actions(actions)?;

        let games = self.games_per_shard;
        let results = rewards.chunks_mut(games * shape.rewards).zip(done.chunks_mut(games));
        let outputs = (views(shape, games, observations, legal).zip(results)).map(
            |((observations, legal), (rewards, done))| Outputs {
                observations,
                legal,
                rewards,
                done,
            },
        );
        let work = self.shards.iter_mut().zip(actions.chunks(games * shape.players)).zip(outputs);
        self.pool.for_each(work, |((shard, actions), outputs)| shard.step(actions, outputs));
        Ok(())
    }

    /// Draws a legal action for each player of each game, each with the same chance.
    pub fn sample(&mut self, actions: &mut [u32]) -> Result<(), Error> {
        self.check_length("actions", actions, self.shape.players)?;
        let actions = actions.chunks_mut(self.games_per_shard * self.shape.players);
        self.pool.for_each(self.shards.iter_mut().zip(actions), |(shard, actions)| {
            shard.sample(actions)
        });
        Ok(())
    }

    fn check_actions(&mut self, actions: &[u32]) -> Result<(), Error> {
        self.check_length("actions", actions, self.shape.players)?;
        let (per_shard, first) =
            (self.games_per_shard * self.shape.players, AtomicUsize::new(usize::MAX));
        let work = self.shards.iter().zip(actions.chunks(per_shard)).enumerate();
        self.pool.for_each(work, |(number, (shard, actions))| {
            if let Some(place) = shard.find_illegal(actions) {
                first.fetch_min(number * per_shard + place, Relaxed);
            }
        });
        let place = first.into_inner();
        let Some(&action) = actions.get(place) else { return Ok(()) };
        let number = place / per_shard;
        Err(self.shards[number].refusal(number * self.games_per_shard, place % per_shard, action))
    }

    fn check_view(&self, observations: &[bool], legal: &[bool]) -> Result<(), Error> {
        self.check_length("observations", observations, self.shape.observation)?;
        self.check_length("legal", legal, self.shape.players * self.shape.actions)
    }

    fn check_length<T>(
        &self,
        name: &'static str,
        slice: &[T],
        per_game: usize,
    ) -> Result<(), Error> {
        let (found, expected) = (slice.len(), self.shape.games.saturating_mul(per_game));
        if found == expected { Ok(()) } else { Err(Error::Length { name, found, expected }) }
    }
}

/// Each shard's part of the observations and the masks.
fn views<'a>(
    shape: Shape,
    games: usize,
    observations: &'a mut [bool],
    legal: &'a mut [bool],
) -> impl DoubleEndedIterator<Item = (&'a mut [bool], &'a mut [bool])> + ExactSizeIterator {
    observations
        .chunks_mut(games * shape.observation)
        .zip(legal.chunks_mut(games * shape.players * shape.actions))
}

impl fmt::Debug for Env {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Env").field("shape", &self.shape).finish_non_exhaustive()
    }
}
