//! AdaGrad, and the average of its weights over time.

use core::hint::select_unpredictable;
use std::sync::Mutex;
use std::vec::Vec;

use rayon::prelude::*;

use crate::network::layout::Layout;
use crate::network::table::Table;
use crate::network::{Indices, WEIGHT_UNIT, WeightsError, features};
use crate::{Board, Network};

const LEARNING_RATE: f32 = 0.012;

/// Added to the sum of squared gradients, so that a weight's first steps are not all of one size.
const DAMPING: f32 = 0.01;

/// The average mostly covers the last `1 / AVERAGING` of all the moves (Shamir and Zhang, 2013). Unlike a falling
/// learning rate, it removes noise without knowing when training will stop.
const AVERAGING: f32 = 8.0;

/// How many gradients a thread takes at a time.
const BLOCK: usize = 32;

pub(super) const BYTES_PER_WEIGHT: usize = size_of::<i16>() + 3 * size_of::<f32>();

#[derive(Debug)]
pub(super) struct Optimizer {
    /// Each weight before it is rounded, and the sum of its squared gradients.
    pub(super) entries: Table<[f32; 2]>,
    pub(super) averages: Table<f32>,
}

/// What a batch does.
#[derive(Clone, Copy)]
pub(super) struct Step {
    rate: f32,
    /// How many times a squared gradient counts.
    times: f32,
}

impl Step {
    pub(super) const LEARN: Self = Self { rate: LEARNING_RATE, times: 1.0 };

    /// Changes no weight.
    pub(super) fn warm_up(times: f32) -> Self {
        Self { rate: 0.0, times }
    }
}

impl Optimizer {
    pub(super) fn zeroed(weights: usize) -> Result<Self, WeightsError> {
        Ok(Self { entries: Table::zeroed(weights)?, averages: Table::zeroed(weights)? })
    }

    pub(super) fn new(weights: &[i16]) -> Result<Self, WeightsError> {
        let mut optimizer = Self::zeroed(weights.len())?;
        for ((entry, average), &weight) in
            optimizer.entries.iter_mut().zip(&mut *optimizer.averages).zip(weights)
        {
            entry[0] = f32::from(weight) / WEIGHT_UNIT;
            *average = entry[0];
        }
        Ok(optimizer)
    }

    /// Each thread owns some parts of the tables, and takes the gradients in order, so the result does not depend on
    /// the threads.
    pub(super) fn apply(&mut self, network: &mut Network, gradients: &[(Board, f32)], step: Step) {
        let layout = &network.layout;
        let owners = partition(layout, &mut network.weights, &mut self.entries);
        let owners = Vec::from_iter(owners.into_iter().map(Mutex::new));
        rayon::broadcast(|thread| {
            let mut parts = owners[thread.index()].lock().expect("only this thread takes the lock");
            let mut indices = [Indices::default(); BLOCK];
            for gradients in gradients.chunks(BLOCK) {
                for (&(afterstate, _), indices) in gradients.iter().zip(&mut indices) {
                    features::find(layout, afterstate, indices);
                }
                for part in &mut *parts {
                    part.apply(gradients, &indices[..gradients.len()], step);
                }
            }
        });
    }

    /// Brings the average up to date, when `recent` of `all` moves have been played since it last was.
    pub(super) fn update_average(&mut self, recent: u64, all: u64) {
        let share = share(recent, all);
        let pairs = self.averages.par_iter_mut().zip(&*self.entries).with_min_len(1 << 14);
        pairs.for_each(|(average, [exact, _])| *average += share * (exact - *average));
    }

    /// The weights that [`Self::update_average`] would leave.
    pub(super) fn averaged(&self, recent: u64, all: u64) -> impl Iterator<Item = i16> {
        let share = share(recent, all);
        self.averages
            .iter()
            .zip(&*self.entries)
            .map(move |(average, [exact, _])| round(average + share * (exact - average)))
    }
}

/// A range of one tuple's table.
struct Part<'a> {
    tuple: usize,
    /// The index of its first weight.
    start: usize,
    weights: &'a mut [i16],
    entries: &'a mut [[f32; 2]],
}

/// Cuts the tables into parts, and returns those of each thread of the pool. A thread gets the same parts every time,
/// which keeps them in its core's cache.
fn partition<'a>(
    layout: &Layout,
    mut weights: &'a mut [i16],
    mut entries: &'a mut [[f32; 2]],
) -> Vec<Vec<Part<'a>>> {
    let threads = rayon::current_num_threads();
    let parts = threads.div_ceil(layout.tables().len());
    let (mut owners, mut start) = (Vec::from_iter((0..threads).map(|_| Vec::new())), 0);
    for (tuple, length) in layout.tables().enumerate() {
        for part in 0..parts {
            let length = length * (part + 1) / parts - length * part / parts;
            let own = weights.split_off_mut(..length).zip(entries.split_off_mut(..length));
            let (weights, entries) = own.expect("the tables lie end to end");
            owners[(tuple * parts + part) % threads].push(Part { tuple, start, weights, entries });
            start += length;
        }
    }
    owners
}

impl Part<'_> {
    fn apply(&mut self, gradients: &[(Board, f32)], indices: &[Indices], step: Step) {
        let own = |indices: &Indices| {
            indices[self.tuple].map(|index| (index as usize).wrapping_sub(self.start))
        };
        // Reads that nothing waits for, so that their cache misses overlap.
        let mut touched = 0;
        for indices in indices {
            for index in own(indices) {
                touched ^= self.entries.get(index).map_or(0, |entry| entry[0].to_bits());
            }
        }
        core::hint::black_box(touched);

        for (&(_, gradient), indices) in gradients.iter().zip(indices) {
            // The eight symmetries go in step, as lanes of a vector. A weight that two of them select moves once.
            let indices = own(indices);
            let (mut exact, mut squares) = ([0.0; 8], [0.0; 8]);
            for lane in 0..8 {
                [exact[lane], squares[lane]] =
                    self.entries.get(indices[lane]).copied().unwrap_or_default();
            }
            let mut changes = [0; 8];
            for lane in 0..8 {
                let before = rounded_bits(exact[lane]);
                squares[lane] += step.times * gradient * gradient;
                exact[lane] += step.rate * gradient / (squares[lane] + DAMPING).sqrt();
                changes[lane] = rounded_bits(exact[lane]) ^ before;
            }
            for (lane, index) in indices.into_iter().enumerate() {
                let Some(entry) = self.entries.get_mut(index) else { continue };
                *entry = [exact[lane], squares[lane]];
                // The weights that are read most seldom change, and a write would take them from other cores.
                let mut unused = 0;
                *select_unpredictable(changes[lane] == 0, &mut unused, &mut self.weights[index]) =
                    round(exact[lane]);
            }
        }
    }
}

fn share(recent: u64, all: u64) -> f32 {
    (AVERAGING * recent as f32 / all.max(1) as f32).min(1.0)
}

/// The nearest weight.
#[inline(always)]
pub(super) fn round(exact: f32) -> i16 {
    rounded_bits(exact) as i16
}

/// Adding 1.5 * 2^23 leaves the nearest whole number in the low bits, which is much quicker than `f32::round` on
/// baseline x86-64. No weight gets near the end of an `i16`, which is a logit of 8.
#[inline(always)]
fn rounded_bits(exact: f32) -> u32 {
    (exact * WEIGHT_UNIT + 12_582_912.0).to_bits()
}
