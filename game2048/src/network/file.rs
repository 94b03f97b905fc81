//! The file of weights. All numbers are little-endian.
//!
//! ```text
//! "2048NTUP"        8 bytes
//! version           u32, which is 1
//! odds of a 4       u32, in millionths
//! moves learned     u64
//! size of the state u64, in bytes
//! count of tuples   u32, from 1 to 16
//! each tuple        u64 mask of its cells, u8 view, u8 log2 of its table's length
//! the weights       i16 each, table after table
//! the state         what a trainer needs to go on exactly; see `train/checkpoint.rs`
//! checksum          u32, the CRC-32 of all that is before it
//! ```

use std::io::{self, Read, Write};
use std::vec::Vec;

use bytemuck::Pod;
use crc32fast::Hasher;

use super::layout::{Layout, MAX_BITS, MAX_TUPLES, Tuple, View};
use crate::FourOdds;

const MAGIC: [u8; 8] = *b"2048NTUP";
const VERSION: u32 = 1;

/// Why a network could not be read or made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The input failed.
    #[error(transparent)]
    Io(io::Error),
    /// It does not start as a file of weights does.
    #[error("it is not a file of 2048 weights, which starts with \"2048NTUP\"")]
    Foreign,
    /// It has this version of the format.
    #[error("it has version {0} of the format, and this release reads version {VERSION}")]
    Version(u32),
    /// It ends too soon.
    #[error("it is cut short")]
    Cut,
    /// Some part of it is wrong.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    /// It needs more memory than was allowed.
    #[error("it needs {} MiB of memory, and the limit is {} MiB", .needed.div_ceil(1 << 20), .limit >> 20)]
    OverLimit {
        /// In bytes.
        needed: usize,
        /// In bytes.
        limit: usize,
    },
    /// The system refused this many bytes.
    #[error("cannot get {} MiB of memory for the weights", .0 >> 20)]
    Memory(usize),
}

impl From<io::Error> for WeightsError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Cut } else { Self::Io(error) }
    }
}

pub(crate) fn check_limit(needed: usize, limit: usize) -> Result<(), WeightsError> {
    if needed <= limit { Ok(()) } else { Err(WeightsError::OverLimit { needed, limit }) }
}

pub(crate) fn ensure(is_right: bool, fault: &'static str) -> Result<(), WeightsError> {
    if is_right { Ok(()) } else { Err(WeightsError::Damaged(fault)) }
}

pub(crate) struct Header {
    pub(crate) layout: Layout,
    pub(crate) four_odds: FourOdds,
    pub(crate) moves: u64,
    pub(crate) state_bytes: u64,
}

/// Turns numbers from the file's byte order into the machine's, or back.
fn reorder<T: Pod>(numbers: &mut [T]) {
    if cfg!(target_endian = "big") {
        bytemuck::cast_slice_mut::<T, u8>(numbers)
            .chunks_mut(size_of::<T>())
            .for_each(<[u8]>::reverse);
    }
}

pub(crate) struct Reader<R> {
    input: R,
    checksum: Hasher,
}

impl<R: Read> Reader<R> {
    pub(crate) fn new(mut input: R) -> Result<(Self, Header), WeightsError> {
        let mut start = Vec::new();
        input.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start)?;
        if start != MAGIC {
            return Err(if MAGIC.starts_with(&start) {
                WeightsError::Cut
            } else {
                WeightsError::Foreign
            });
        }
        let mut reader = Self { input, checksum: Hasher::new() };
        reader.checksum.update(&MAGIC);
        match reader.number()? {
            VERSION => {}
            version => return Err(WeightsError::Version(version)),
        }
        let (four_odds, moves, state_bytes) =
            (FourOdds(reader.number()?), reader.number()?, reader.number()?);
        ensure(four_odds.0 <= FourOdds::CERTAIN, "its odds of a 4 are over 1")?;
        ensure(moves < 1 << 62, "its count of moves is impossible")?;
        let count: u32 = reader.number()?;
        ensure(
            (1..=MAX_TUPLES).contains(&(count as usize)),
            "it does not have from 1 to 16 tuples",
        )?;
        let layout = Layout((0..count).map(|_| reader.tuple()).collect::<Result<_, _>>()?);
        Ok((reader, Header { layout, four_odds, moves, state_bytes }))
    }

    fn tuple(&mut self) -> Result<Tuple, WeightsError> {
        let (mask, view, bits): (_, u8, u8) = (self.number()?, self.number()?, self.number()?);
        ensure((1..=MAX_BITS).contains(&bits), "a table's size is impossible")?;
        let view = [View::Small, View::Large].get(usize::from(view)).copied();
        Ok(Tuple {
            mask,
            view: view.ok_or(WeightsError::Damaged("a tuple's view is unknown"))?,
            bits,
        })
    }

    pub(crate) fn number<T: Pod>(&mut self) -> Result<T, WeightsError> {
        let mut number = [T::zeroed()];
        self.numbers(&mut number)?;
        Ok(number[0])
    }

    pub(crate) fn numbers<T: Pod>(&mut self, numbers: &mut [T]) -> Result<(), WeightsError> {
        let bytes = bytemuck::cast_slice_mut(numbers);
        self.input.read_exact(bytes)?;
        self.checksum.update(bytes);
        reorder(numbers);
        Ok(())
    }

    pub(crate) fn skip(&mut self, mut bytes: u64) -> Result<(), WeightsError> {
        let mut buffer = [0_u8; 1 << 16];
        while bytes > 0 {
            let length = bytes.min(buffer.len() as u64);
            self.numbers(&mut buffer[..length as usize])?;
            bytes -= length;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<(), WeightsError> {
        let checksum = self.checksum.clone().finalize();
        ensure(self.number::<u32>()? == checksum, "its checksum is wrong")?;
        ensure(
            io::copy(&mut self.input.take(1), &mut io::sink())? == 0,
            "it goes on after its checksum",
        )
    }
}

pub(crate) struct Writer<W> {
    output: W,
    checksum: Hasher,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(output: W, header: &Header) -> io::Result<Self> {
        let mut writer = Self { output, checksum: Hasher::new() };
        writer.numbers(MAGIC)?;
        writer.numbers([VERSION, header.four_odds.0])?;
        writer.numbers([header.moves, header.state_bytes])?;
        writer.numbers([header.layout.0.len() as u32])?;
        for tuple in &header.layout.0 {
            writer.numbers([tuple.mask])?;
            writer.numbers([tuple.view as u8, tuple.bits])?;
        }
        Ok(writer)
    }

    pub(crate) fn numbers<T: Pod>(
        &mut self,
        numbers: impl IntoIterator<Item = T>,
    ) -> io::Result<()> {
        let mut numbers = numbers.into_iter();
        loop {
            let mut block = Vec::from_iter(numbers.by_ref().take(1 << 15));
            if block.is_empty() {
                return Ok(());
            }
            reorder(&mut block);
            self.checksum.update(bytemuck::cast_slice(&block));
            self.output.write_all(bytemuck::cast_slice(&block))?;
        }
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.output.write_all(&self.checksum.finalize().to_le_bytes())?;
        self.output.flush()
    }
}
