//! A loaded network, which any number of threads share.

use std::{fmt, fs::File, io::Read, path::Path, sync::Arc};

use go_core::Size;

use crate::{Multipliers, ReadError, model::Model, read, tuned::Packed, winograd::Tiling};

/// A network's weights. Clones share them, and a [`Session`](crate::Session) runs them.
#[derive(Clone)]
pub struct Network {
    pub(crate) model: Arc<Model>,
    pub(crate) packed: Arc<Packed>,
}

impl Network {
    /// The most bytes of unpacked weights that [`open`](Self::open) and [`from_bytes`](Self::from_bytes)
    /// accept: 1 GiB. KataGo's b28c512nbt has 280 MiB.
    pub const DEFAULT_LIMIT: usize = 1 << 30;

    /// Reads a `.bin.gz` or `.txt.gz` file of KataGo's, packed or unpacked, whatever its name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::open_with_limit(path, Self::DEFAULT_LIMIT)
    }

    /// Reads a file, but refuses it before its unpacked weights take more than `limit` bytes.
    pub fn open_with_limit(path: impl AsRef<Path>, limit: usize) -> Result<Self, ReadError> {
        Self::read(&mut File::open(path).map_err(ReadError::Io)?, limit)
    }

    /// Reads the contents of a network's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        Self::from_bytes_with_limit(bytes, Self::DEFAULT_LIMIT)
    }

    /// Reads a file's contents, but refuses them before the unpacked weights take more than `limit` bytes.
    pub fn from_bytes_with_limit(mut bytes: &[u8], limit: usize) -> Result<Self, ReadError> {
        Self::read(&mut bytes, limit)
    }

    fn read(file: &mut dyn Read, limit: usize) -> Result<Self, ReadError> {
        let model = read::model(file, limit)?;
        Ok(Self { packed: Arc::new(Packed::new(&model, limit)), model: Arc::new(model) })
    }

    /// The name that the file gives, such as `b6c96-s175395328-d26788732`.
    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// KataGo's model version, from 8 to 16.
    pub fn version(&self) -> u32 {
        self.model.version
    }

    /// How many weights the file holds. Each takes four bytes.
    pub fn parameters(&self) -> usize {
        self.model.parameters
    }

    /// The multiply-adds in the matrix products of one evaluation, which are nearly all of its work.
    /// It counts what Winograd's method leaves of each convolution after the first.
    pub fn multiply_adds(&self, size: Size) -> u64 {
        let per_pair = |side| {
            if side == 3 { Tiling::new(size.get()).needed().len().pow(2) } else { size.area() }
        };
        let convs = self.model.board_convs();
        convs
            .iter()
            .map(|conv| (conv.inputs * conv.outputs) as u64 * per_pair(conv.side) as u64)
            .sum()
    }

    /// What the raw outputs are to be multiplied by.
    pub fn multipliers(&self) -> Multipliers {
        self.model.multipliers
    }

    #[doc(hidden)]
    pub fn model(&self) -> &Model {
        &self.model
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network")
            .field("name", &self.name())
            .field("version", &self.version())
            .finish_non_exhaustive()
    }
}
