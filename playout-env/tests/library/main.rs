//! A batch equals the same games played one at a time on the plain rules.

mod gdl_games;
mod go;
mod misuse;
mod tiles;

use std::num::NonZeroUsize;

use playout_env::{Autoreset, Env, Error, Isa, Options, Outputs};
use proptest::prelude::*;

/// All that a step writes.
#[derive(Clone, Debug, Default, PartialEq)]
struct Buffers {
    observations: Vec<bool>,
    legal: Vec<bool>,
    rewards: Vec<f32>,
    done: Vec<bool>,
}

impl Buffers {
    fn after_reset(env: &mut Env) -> Self {
        let shape = env.shape();
        // Whatever is left unwritten shows.
        let mut observations = vec![true; shape.games * shape.observation];
        let mut legal = vec![true; shape.games * shape.players * shape.actions];
        env.reset(&mut observations, &mut legal).unwrap();
        Self {
            observations,
            legal,
            rewards: vec![9.0; shape.games * shape.rewards],
            done: vec![true; shape.games],
        }
    }

    fn step(&mut self, env: &mut Env, actions: &[u32]) -> Result<(), Error> {
        let Self { observations, legal, rewards, done } = self;
        env.step(actions, Outputs { observations, legal, rewards, done })
    }
}

/// One game on the plain rules.
trait Twin {
    fn restart(&mut self);
    /// Returns the rewards, and whether the game has ended. `seen` is the batch's next observation of this game.
    fn play(&mut self, actions: &[u32], seen: &[bool]) -> (Vec<f32>, bool);
    /// The observation and the legal masks. Only a twin's chance events may depend on `seen`.
    fn view(&mut self, seen: &[bool]) -> (Vec<bool>, Vec<bool>);
}

fn options(most_games: usize) -> impl Strategy<Value = Options> {
    (1..=most_games, any::<u64>(), any::<bool>()).prop_map(|(games, seed, waits)| {
        let mut options = Options::new(games);
        (options.seed, options.autoreset) =
            (seed, if waits { Autoreset::NextStep } else { Autoreset::SameStep });
        options
    })
}

/// Plays random actions on every instruction set, with one to three threads, and on a twin for each game. Returns
/// how many games ended.
fn check_against<T: Twin>(
    options: &Options,
    steps: usize,
    make: impl Fn(&Options) -> Env,
    twin: impl Fn() -> T,
) -> usize {
    let settings = Isa::available().zip([1, 2, 3]).chain([(Isa::widest(), 1), (Isa::Portable, 3)]);
    let mut runs = Vec::from_iter(settings.map(|(isa, threads)| {
        let mut options = options.clone();
        (options.isa, options.threads) = (isa, NonZeroUsize::new(threads).unwrap());
        let mut env = make(&options);
        (Buffers::after_reset(&mut env), env)
    }));
    let (shape, mut ended) = (runs[0].1.shape(), 0);
    let mut twins = Vec::from_iter((0..shape.games).map(|_| (twin(), false)));
    let mut actions = vec![0; shape.games * shape.players];
    for step in 0..steps {
        let found = &runs[0].0;
        assert!(runs.iter().all(|(other, _)| other == found), "the runs differ at step {step}");
        for (game, (twin, is_over)) in twins.iter_mut().enumerate() {
            let seen = row(&found.observations, game, shape.observation);
            if step > 0 {
                let (rewards, done) = if std::mem::take(is_over) {
                    twin.restart();
                    (vec![0.0; shape.rewards], false)
                } else {
                    twin.play(row(&actions, game, shape.players), seen)
                };
                assert_eq!(
                    (row(&found.rewards, game, shape.rewards), found.done[game]),
                    (&rewards[..], done)
                );
                ended += usize::from(done);
                *is_over = done && options.autoreset == Autoreset::NextStep;
                if done && !*is_over {
                    twin.restart();
                }
            }
            let (observation, mut legal) = twin.view(seen);
            if *is_over {
                legal.fill(true);
            }
            assert_eq!(seen, observation, "game {game}, step {step}");
            assert_eq!(row(&found.legal, game, legal.len()), legal, "game {game}, step {step}");
        }
        for (buffers, env) in &mut runs {
            env.sample(&mut actions).unwrap();
            buffers.step(env, &actions).unwrap();
        }
    }
    ended
}

fn row<T>(slice: &[T], game: usize, length: usize) -> &[T] {
    &slice[game * length..][..length]
}
