//! 2048, against a slide of plain lists.

use go_oracle::arbitrary::for_all;
use playout_env::{Env, IdleSlide, Options, TILE_PLANES};

use crate::{Buffers, Twin, check_against, options};

type Ranks = [usize; 16];

fn slide(ranks: Ranks, action: usize) -> (Ranks, f32) {
    let (mut slid, mut points) = ([0; 16], 0.0);
    for line in 0..4 {
        let cells = [0, 1, 2, 3]
            .map(|k| [4 * line + k, 4 * k + line, 4 * line + 3 - k, 12 - 4 * k + line][action]);
        let mut tiles = cells.iter().map(|&cell| ranks[cell]).filter(|&rank| rank > 0).peekable();
        for cell in cells {
            slid[cell] = tiles.next().unwrap_or(0);
            if tiles.next_if_eq(&slid[cell]).is_some() {
                slid[cell] += 1;
                points += (1 << slid[cell]) as f32;
            }
        }
    }
    (slid, points)
}

fn ranks_of(observation: &[bool]) -> Ranks {
    std::array::from_fn(|cell| {
        observation[cell * TILE_PLANES..].iter().position(|&is_set| is_set).unwrap()
    })
}

/// It takes its new tiles from the batch, and checks that they are new tiles.
struct TileTwin {
    ranks: Ranks,
    spawns_due: usize,
}

impl TileTwin {
    fn legal(ranks: Ranks) -> Vec<bool> {
        (0..4).map(|action| slide(ranks, action).0 != ranks).collect()
    }
}

impl Twin for TileTwin {
    fn restart(&mut self) {
        *self = Self { ranks: [0; 16], spawns_due: 2 };
    }

    fn play(&mut self, actions: &[u32], seen: &[bool]) -> (Vec<f32>, bool) {
        let (ranks, points) = slide(self.ranks, actions[0] as usize);
        *self = Self { ranks, spawns_due: 1 };
        let next = ranks_of(seen);
        let has_restarted = next.iter().filter(|&&rank| rank > 0).count() == 2
            && ranks.iter().filter(|&&rank| rank > 0).count() > 1;
        if has_restarted {
            // The last tile is hidden, so some tile must have been able to end the game.
            let ends = |spawn| {
                !Self::legal(ranks.map(|rank| if rank == 0 { spawn } else { rank })).contains(&true)
            };
            assert!(ranks.iter().filter(|&&rank| rank == 0).count() == 1 && (ends(1) || ends(2)));
        }
        (vec![points], has_restarted || !Self::legal(next).contains(&true))
    }

    fn view(&mut self, seen: &[bool]) -> (Vec<bool>, Vec<bool>) {
        let ranks = ranks_of(seen);
        let changes =
            Vec::from_iter(self.ranks.into_iter().zip(ranks).filter(|(old, new)| old != new));
        assert!(
            changes.len() == self.spawns_due
                && changes.iter().all(|change| matches!(change, (0, 1 | 2)))
        );
        self.ranks = ranks;
        let planes =
            ranks.into_iter().flat_map(|rank| (0..TILE_PLANES).map(move |plane| plane == rank));
        (planes.collect(), Self::legal(ranks))
    }
}

fn make(options: &Options) -> Env {
    Env::game2048(IdleSlide::Refused, options).unwrap()
}

#[test]
fn a_batch_equals_the_plain_rules() {
    for_all(1, 4, options(300), |options| {
        assert!(
            check_against(&options, 300, make, || TileTwin { ranks: [0; 16], spawns_due: 2 }) > 0
        );
    });
}

#[test]
fn a_game_depends_on_its_own_seed_alone() {
    let first_boards = |seeds: &[u64]| {
        let mut env = make(&Options::new(seeds.len()));
        env.seed_each(seeds).unwrap();
        Vec::from_iter(
            Buffers::after_reset(&mut env).observations.chunks(16 * TILE_PLANES).map(ranks_of),
        )
    };
    let all = first_boards(&Vec::from_iter(0..200));
    assert_eq!(first_boards(&[150, 3]), [all[150], all[3]]);
    assert!(all.iter().collect::<std::collections::HashSet<_>>().len() > 100);
}

#[test]
fn an_ignored_slide_changes_nothing() {
    let mut env = Env::game2048(IdleSlide::Ignored, &Options::new(1)).unwrap();
    let mut buffers = Buffers::after_reset(&mut env);
    while buffers.legal[0] {
        buffers.step(&mut env, &[0]).unwrap();
    }
    let expected = Buffers { rewards: vec![0.0], done: vec![false], ..buffers.clone() };
    buffers.step(&mut env, &[0]).unwrap();
    assert_eq!(buffers, expected);
}
