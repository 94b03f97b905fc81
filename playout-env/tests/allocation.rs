//! Nothing allocates, on any thread. The count is the whole process's, so this test has a program to itself.

use std::alloc::System;
use std::num::NonZeroUsize;

use playout_env::gdl::{Budget, Network};
use playout_env::go_core::{KoRule, Size};
use playout_env::{Env, GoRules, IdleSlide, Options, Outputs};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn steps_and_resets_do_not_allocate() {
    let mut options = Options::new(600);
    options.threads = NonZeroUsize::new(2).unwrap();
    let mut rules = GoRules::new(Size::new(5).unwrap());
    rules.ko = KoRule::Positional;
    let sheet = include_str!("../../gdl/games/tic-tac-toe.kif").parse().unwrap();
    let network = Network::ground(&sheet, &Budget::default()).unwrap();
    let mut envs = [
        Env::go(rules, &options),
        Env::game2048(IdleSlide::Refused, &options),
        Env::gdl(&network, &options),
    ]
    .map(Result::unwrap);
    // A thread allocates as it starts.
    std::thread::sleep(std::time::Duration::from_millis(300));

    for env in &mut envs {
        let shape = env.shape();
        let [observations, legal, done] =
            &mut [shape.observation, shape.players * shape.actions, 1]
                .map(|each| vec![false; 600 * each]);
        let (rewards, actions) =
            (&mut vec![0.0; 600 * shape.rewards], &mut vec![0; 600 * shape.players]);
        let region = Region::new(ALLOCATOR);
        env.reset(observations, legal).unwrap();
        for _ in 0..200 {
            env.sample(actions).unwrap();
            env.step(actions, Outputs { observations, legal, rewards, done }).unwrap();
        }
        assert_eq!((region.change().allocations, region.change().reallocations), (0, 0));
    }
}
