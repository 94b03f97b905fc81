//! Temporal-difference learning by self-play, with the same result on any number of threads.
//!
//! In a batch, every actor first plays a few moves while the weights stand still. Then each table takes all the
//! gradients in a fixed order.

mod actor;
mod checkpoint;
mod optimizer;
mod stages;

use std::vec::Vec;

use rayon::prelude::*;

use crate::network::file::check_limit;
use crate::network::layout::Layout;
use crate::network::table::Table;
use crate::random::Random;
use crate::{FourOdds, Network, WeightsError};
use actor::{Actor, SEGMENT};
use optimizer::{Optimizer, Step};
use stages::Stages;

/// A batch starts with this many actors. Its gradients are all found with the same weights, so a larger one would
/// overshoot while AdaGrad's steps are large. Those shrink as `1 / sqrt(moves)`, and the batch grows to match.
const MIN_ACTORS: usize = 64;
const MAX_ACTORS: usize = 512;
/// The moves after which it starts to grow.
const GROWTH_MOVES: u64 = 1 << 27;

/// A file of weights lacks AdaGrad's sums. They are estimated from so many moves before any weight changes.
const WARM_UP_MOVES: u64 = 1 << 24;

/// Tables are made at most 2^`MAX_GROWTH` times as large as the built-in network's. By then few boards share a
/// weight, and larger tables would only be slower.
const MAX_GROWTH: i8 = 3;

/// Teaches a [`Network`] by self-play, on the threads of the current `rayon` pool.
///
/// The same start, seed and count of batches give the same bits on any number of threads, and on any CPU.
///
/// ```
/// use game2048::{FourOdds, Network, Trainer};
///
/// let memory = 4 << 20;
/// let mut trainer = Trainer::new(Network::untrained(FourOdds::default(), memory)?, memory, 1)?;
/// while trainer.moves() < 10_000 {
///     trainer.learn_batch();
/// }
/// assert_eq!(trainer.network()?.moves(), trainer.moves());
/// # Ok::<(), game2048::WeightsError>(())
/// ```
#[derive(Debug)]
pub struct Trainer {
    /// With the latest weights, and not their average.
    network: Network,
    optimizer: Optimizer,
    actors: Vec<Actor>,
    stages: Stages,
    random: Random,
    /// The network's moves when the optimizer was new.
    first_moves: u64,
    /// The network's moves when the average was last brought up to date.
    averaged_moves: u64,
    /// For each stage, the episodes that were lost and that survived, since the last report.
    outcomes: [[u32; 2]; stages::LAST + 1],
}

impl Trainer {
    /// Goes on from `network`, and first enlarges its tables as far as that helps and `memory` bytes allow.
    pub fn new(network: Network, memory: usize, seed: u64) -> Result<Self, WeightsError> {
        let most = Layout::standard().resized(MAX_GROWTH).weights().max(network.weights.len());
        let layouts = (0..=MAX_GROWTH).rev().map(|change| network.layout.resized(change));
        let layout = largest_within(layouts.filter(|layout| layout.weights() <= most), memory)?;
        let network = enlarge(network, layout)?;
        Ok(Self {
            optimizer: Optimizer::new(&network.weights)?,
            actors: Vec::new(),
            stages: Stages::new(),
            random: Random::new(seed),
            first_moves: network.moves,
            averaged_moves: network.moves,
            outcomes: [[0; 2]; _],
            network,
        })
    }

    /// How many moves the network has learned from, in all its training.
    pub fn moves(&self) -> u64 {
        self.network.moves
    }

    /// The odds that it plays with.
    pub fn four_odds(&self) -> FourOdds {
        self.network.four_odds
    }

    /// Plays with other odds from now on.
    pub fn set_four_odds(&mut self, four_odds: FourOdds) {
        self.network.four_odds = four_odds;
    }

    /// Learns from one batch, of 512 to 4,096 moves.
    pub fn learn_batch(&mut self) {
        let growth =
            (self.moves() / GROWTH_MOVES).isqrt().clamp(1, (MAX_ACTORS / MIN_ACTORS) as u64);
        while self.actors.len() < MIN_ACTORS * growth as usize {
            let mut random = self.random.split();
            self.actors.push(Actor::new(self.stages.draw(&self.network, &mut random), random));
        }
        let actors = self.actors.par_iter_mut().with_min_len(4).with_max_len(8);
        actors.for_each(|actor| actor.play_segment(&self.network, &self.stages));

        let warm_up = WARM_UP_MOVES.min(self.first_moves);
        let step = match self.moves() - self.first_moves < warm_up {
            true => Step::warm_up(self.first_moves as f32 / warm_up as f32),
            false => Step::LEARN,
        };
        let gradients =
            Vec::from_iter(self.actors.iter_mut().flat_map(|actor| actor.gradients.drain(..)));
        self.optimizer.apply(&mut self.network, &gradients, step);
        for actor in &mut self.actors {
            for (stage, start) in actor.new_starts.drain(..) {
                self.stages.add(stage, start, &mut self.random);
            }
            for (stage, survived) in actor.outcomes.drain(..) {
                let count = &mut self.outcomes[stage][usize::from(survived)];
                *count = count.saturating_add(1);
            }
        }
        self.network.moves += (self.actors.len() * SEGMENT) as u64;
        // A pass over the weights costs about 1% of learning from as many moves.
        if self.recent_moves() >= self.network.weights.len() as u64 / 2 {
            self.optimizer.update_average(self.recent_moves(), self.moves());
            self.averaged_moves = self.moves();
        }
    }

    /// The chances to reach 2048, 4096, 8192, 16384 and 32768 without a search, estimated from the episodes since the
    /// last call. A search does much better.
    pub fn take_progress(&mut self) -> [(u32, f64); 5] {
        let outcomes = core::mem::replace(&mut self.outcomes, [[0; 2]; _]);
        let rate = |&[lost, survived]: &[u32; 2]| {
            f64::from(survived) / (f64::from(lost) + f64::from(survived)).max(1.0)
        };
        [2, 4, 8, 16, 32]
            .map(|stages| (1024 * stages as u32, outcomes[..stages].iter().map(rate).product()))
    }

    /// The network to play with, whose weights are an average over the latest training.
    pub fn network(&self) -> Result<Network, WeightsError> {
        let mut weights = Table::zeroed(self.network.weights.len())?;
        weights.iter_mut().zip(self.averaged()).for_each(|(weight, average)| *weight = average);
        Ok(Network { layout: self.network.layout.clone(), weights, ..self.network })
    }

    fn recent_moves(&self) -> u64 {
        self.moves() - self.averaged_moves
    }

    fn averaged(&self) -> impl Iterator<Item = i16> {
        self.optimizer.averaged(self.recent_moves(), self.moves())
    }
}

fn memory_to_train(layout: &Layout) -> usize {
    layout.weights().saturating_mul(optimizer::BYTES_PER_WEIGHT)
}

/// The first of `layouts`, which get smaller, that can be trained in `memory` bytes.
pub(crate) fn largest_within(
    layouts: impl Iterator<Item = Layout>,
    memory: usize,
) -> Result<Layout, WeightsError> {
    let chosen = layouts.reduce(
        |larger, smaller| if memory_to_train(&larger) <= memory { larger } else { smaller },
    );
    let chosen = chosen.expect("there is a layout to choose");
    check_limit(memory_to_train(&chosen), memory).map(|()| chosen)
}

/// The same values from larger tables. An index is the high bits of a hash, so each weight becomes several in a row.
fn enlarge(network: Network, layout: Layout) -> Result<Network, WeightsError> {
    let mut weights = Table::zeroed(layout.weights())?;
    let (mut old, mut new) = (&network.weights[..], &mut weights[..]);
    for (old_length, new_length) in network.layout.tables().zip(layout.tables()) {
        let tables = old.split_off(..old_length).zip(new.split_off_mut(..new_length));
        let (old, new) = tables.expect("the tables lie end to end");
        new.chunks_mut(new_length / old_length)
            .zip(old)
            .for_each(|(copies, &weight)| copies.fill(weight));
    }
    Ok(Network { layout, weights, ..network })
}
