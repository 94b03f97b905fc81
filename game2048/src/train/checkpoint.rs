//! A trainer's state, which follows the weights in a [file](crate::network::file).
//!
//! ```text
//! each weight  f32 before rounding, f32 sum of squared gradients
//! each weight  f32 average
//! the trainer  u64 each: its generator, its first count of moves, that count at the last average, count of actors
//! each actor   u64 each: generator, afterstate, stage, sum left
//! each stage   u64 count of starts, and a u64 for each start
//! ```

use std::io::{self, Read, Write};
use std::vec::Vec;

use super::actor::Actor;
use super::optimizer::{self, Optimizer};
use super::stages::{self, Episode, Stages};
use super::{MAX_ACTORS, Trainer, memory_to_train};
use crate::network::file::{Reader, Writer, check_limit, ensure};
use crate::random::Random;
use crate::{Board, Network, WeightsError};

impl Trainer {
    /// Writes a checkpoint. [`Network::read`] takes the network from it, and [`Self::read`] goes on from it as if
    /// training had never stopped.
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        let mut writer = Writer::new(output, &self.network.header(self.state_bytes()))?;
        writer.numbers(self.averaged())?;
        writer.numbers(self.optimizer.entries.as_flattened().iter().copied())?;
        writer.numbers(self.optimizer.averages.iter().copied())?;
        writer.numbers(self.words())?;
        writer.finish()
    }

    /// Reads a checkpoint, unless it needs more than `memory` bytes. From a file of weights alone, it starts as
    /// [`Self::new`] does, with `seed`.
    pub fn read(input: impl Read, memory: usize, seed: u64) -> Result<Self, WeightsError> {
        let (mut reader, header) = Reader::new(input)?;
        check_limit(memory_to_train(&header.layout), memory)?;
        let mut network = Network::read_weights(&mut reader, &header)?;
        if header.state_bytes == 0 {
            reader.finish()?;
            return Self::new(network, memory, seed);
        }
        let mut optimizer = Optimizer::zeroed(network.weights.len())?;
        reader.numbers(optimizer.entries.as_flattened_mut())?;
        reader.numbers(&mut optimizer.averages)?;
        for (weight, &[exact, _]) in network.weights.iter_mut().zip(&*optimizer.entries) {
            *weight = optimizer::round(exact);
        }

        let (random, first_moves, averaged_moves) =
            (Random(reader.number()?), reader.number()?, reader.number()?);
        ensure(
            first_moves <= network.moves && averaged_moves <= network.moves,
            "its counts of moves disagree",
        )?;
        let actors = (0..count(&mut reader, MAX_ACTORS)?)
            .map(|_| actor(&mut reader))
            .collect::<Result<_, _>>()?;
        let mut stages = Stages::new();
        for starts in &mut stages.0 {
            *starts = (0..count(&mut reader, stages::STARTS)?)
                .map(|_| afterstate(&mut reader))
                .collect::<Result<_, _>>()?;
        }
        let outcomes = [[0; 2]; _];
        let trainer = Self {
            network,
            optimizer,
            actors,
            stages,
            random,
            first_moves,
            averaged_moves,
            outcomes,
        };
        ensure(trainer.state_bytes() == header.state_bytes, "its state has the wrong size")?;
        reader.finish()?;
        Ok(trainer)
    }

    fn state_bytes(&self) -> u64 {
        let floats = size_of_val(&*self.optimizer.entries) + size_of_val(&*self.optimizer.averages);
        (floats + size_of_val(&*self.words())) as u64
    }

    /// All of the state that is not in the optimizer.
    fn words(&self) -> Vec<u64> {
        let mut words = Vec::from([
            self.random.0,
            self.first_moves,
            self.averaged_moves,
            self.actors.len() as u64,
        ]);
        for Actor { random, episode, .. } in &self.actors {
            words.extend([
                random.0,
                episode.afterstate.bits(),
                episode.stage as u64,
                episode.sum_left.into(),
            ]);
        }
        for starts in &self.stages.0 {
            words.push(starts.len() as u64);
            words.extend(starts.iter().map(|start| start.bits()));
        }
        words
    }
}

fn count(reader: &mut Reader<impl Read>, most: usize) -> Result<usize, WeightsError> {
    let count: u64 = reader.number()?;
    ensure(count <= most as u64, "a count in its state is too large").map(|()| count as usize)
}

fn afterstate(reader: &mut Reader<impl Read>) -> Result<Board, WeightsError> {
    let board = Board::from_bits(reader.number()?);
    ensure(board.empty_cells().next().is_some(), "a board in its state is full").map(|()| board)
}

fn actor(reader: &mut Reader<impl Read>) -> Result<Actor, WeightsError> {
    let random = Random(reader.number()?);
    let (afterstate, stage) = (afterstate(reader)?, count(reader, stages::LAST)?);
    Ok(Actor::new(Episode { afterstate, stage, sum_left: count(reader, 1 << 17)? as u32 }, random))
}
