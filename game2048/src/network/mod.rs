//! An n-tuple network that estimates the risk of losing soon.

pub(crate) mod features;
pub(crate) mod file;
pub(crate) mod layout;
pub(crate) mod table;

pub use file::WeightsError;

use core::fmt;
use core::ops::RangeInclusive;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::{Board, Depth, Direction, Evaluator, FourOdds, line, wide};
use file::{Header, Reader, Writer};
use layout::{Layout, MAX_TUPLES};
use table::Table;

/// A weight of this size adds 1 to the logit.
pub(crate) const WEIGHT_UNIT: f32 = 4096.0;

/// The logit of a board that was never seen. It is pessimistic, which keeps play among the formations that training
/// knows.
const BIAS: f32 = 1.0;

/// A slide is searched unless its odds of losing are over this many times the best slide's.
const MAX_ODDS_RATIO: f64 = 1.2;

const LEAST_DEPTH: u8 = 3;

/// The risks from which a search is each one deeper.
const DEEPER_FROM: [f32; 5] = [0.08, 0.14, 0.22, 0.35, 0.5];

/// For each tuple, the index of the weight that each symmetry selects.
pub(crate) type Indices = [[u32; 8]; MAX_TUPLES];

/// A learned [`Evaluator`]. A value, from 0 to 1, is the chance that play without a search survives about
/// [`Self::HORIZON`] more moves.
///
/// ```
/// use std::sync::Arc;
/// use game2048::{Direction, Network, Settings, Solver};
///
/// let solver = Solver::with_evaluator(Settings::default(), Arc::new(Network::built_in()?))?;
/// let board = "32 8 32 16 / 128 256 16 8 / 1024 2048 32 . / 128 32 64 512".parse()?;
/// assert_eq!(solver.evaluate(board).best(), Some(Direction::Down));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Network {
    pub(crate) layout: Layout,
    pub(crate) four_odds: FourOdds,
    pub(crate) moves: u64,
    pub(crate) weights: Table<i16>,
}

impl Network {
    /// The mean of the horizon, which is geometric: a loss `t` moves away counts as `(1 - 1 / HORIZON)^t` of a loss.
    pub const HORIZON: u32 = 1000;

    /// A copy of the network that comes with the crate. It fails only if there is no memory for it.
    pub fn built_in() -> Result<Self, WeightsError> {
        Self::read(&include_bytes!("../../networks/built-in.weights")[..], usize::MAX)
    }

    /// A network that has learned nothing. It has the built-in one's tuples, and tables as large as that has, or
    /// smaller if [training](crate::Trainer) would take more than `memory` bytes.
    pub fn untrained(four_odds: FourOdds, memory: usize) -> Result<Self, WeightsError> {
        let layouts = (-8..=0).rev().map(|change| Layout::standard().resized(change));
        let layout = crate::train::largest_within(layouts, memory)?;
        Ok(Self { weights: Table::zeroed(layout.weights())?, layout, four_odds, moves: 0 })
    }

    /// Reads the file of weights or the checkpoint at `path`, unless the weights would take more than 1 GiB.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, WeightsError> {
        Self::read(File::open(path).map_err(WeightsError::Io)?, 1 << 30)
    }

    /// Reads a file of weights or a trainer's checkpoint, unless the weights would take more than `memory` bytes.
    pub fn read(input: impl Read, memory: usize) -> Result<Self, WeightsError> {
        let (mut reader, header) = Reader::new(input)?;
        file::check_limit(header.layout.weights() * size_of::<i16>(), memory)?;
        let network = Self::read_weights(&mut reader, &header)?;
        reader.skip(header.state_bytes)?;
        reader.finish()?;
        Ok(network)
    }

    pub(crate) fn read_weights(
        reader: &mut Reader<impl Read>,
        header: &Header,
    ) -> Result<Self, WeightsError> {
        let mut weights = Table::zeroed(header.layout.weights())?;
        reader.numbers(&mut weights)?;
        Ok(Self {
            layout: header.layout.clone(),
            four_odds: header.four_odds,
            moves: header.moves,
            weights,
        })
    }

    /// Writes a file of weights.
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        let mut writer = Writer::new(output, &self.header(0))?;
        writer.numbers(self.weights.iter().copied())?;
        writer.finish()
    }

    pub(crate) fn header(&self, state_bytes: u64) -> Header {
        Header {
            layout: self.layout.clone(),
            four_odds: self.four_odds,
            moves: self.moves,
            state_bytes,
        }
    }

    /// The odds that it was trained with.
    pub fn four_odds(&self) -> FourOdds {
        self.four_odds
    }

    /// How many moves it has learned from.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    pub(crate) fn risk(&self, afterstate: Board) -> f32 {
        let mut sum = [0];
        self.sums(&[afterstate], &mut sum);
        risk(sum[0])
    }

    /// The sum of the weights that each afterstate selects. More means a higher risk.
    #[inline]
    pub(crate) fn sums(&self, afterstates: &[Board], sums: &mut [i32]) {
        features::sum(&self.layout, &self.weights, afterstates, sums);
    }
}

/// The risk that a sum of weights stands for. `libm` gives the same bits on every system.
#[inline]
pub(crate) fn risk(sum: i32) -> f32 {
    1.0 / (1.0 + libm::expf(-(BIAS + sum as f32 / WEIGHT_UNIT)))
}

/// Tile downgrading: a board with a 32768 plays like the one whose tiles above the largest missing wall are halved.
/// So training needs no boards with a 32768, but for those on which no wall is missing.
#[inline]
pub(crate) fn downgrade(board: Board) -> Board {
    // Two of 32768 do not merge on a `Board`, and so must stay as they are.
    if !line::empties(!board.bits()).is_power_of_two() {
        return board;
    }
    let ranks = board.ranks();
    let gap = (layout::WALL..15).rfind(|rank| !ranks.contains(rank));
    gap.map_or(board, |gap| Board::from_ranks(wide::halve_above(gap, ranks)))
}

impl Evaluator for Network {
    fn value(&self, afterstate: Board) -> f64 {
        1.0 - f64::from(self.risk(afterstate))
    }

    fn range(&self) -> RangeInclusive<f64> {
        0.0..=1.0
    }

    fn values(&self, afterstates: &[Board], values: &mut [f64]) {
        let mut sums = [0; 64];
        for (afterstates, values) in afterstates.chunks(64).zip(values.chunks_mut(64)) {
            self.sums(afterstates, &mut sums);
            for (value, &sum) in values.iter_mut().zip(&sums[..afterstates.len()]) {
                *value = 1.0 - f64::from(risk(sum));
            }
        }
    }

    fn least_worth_searching(&self, best: f64) -> f64 {
        best / (best + MAX_ODDS_RATIO * (1.0 - best))
    }

    /// Deeper as the risk is higher. Those boards are where mistakes cost most, and with few empty cells they are
    /// also the quickest to search.
    fn depth(&self, board: Board) -> Depth {
        let afterstates = Direction::ALL.into_iter().filter_map(|direction| board.slide(direction));
        let risk = afterstates.map(|afterstate| self.risk(afterstate)).fold(1.0, f32::min);
        Depth(LEAST_DEPTH + DEEPER_FROM.partition_point(|&least| least <= risk) as u8)
    }

    fn downgrade(&self, board: Board) -> Board {
        downgrade(board)
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Network({} weights, {} moves)", self.weights.len(), self.moves)
    }
}
