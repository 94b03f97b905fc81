//! A large array that is read at random.

use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::WeightsError;

/// It asks for huge pages, since with small ones most reads would also miss the TLB.
#[derive(Debug)]
pub(crate) struct Table<T>(MmapMut, PhantomData<T>);

impl<T: Pod> Table<T> {
    pub(crate) fn zeroed(length: usize) -> Result<Self, WeightsError> {
        let bytes = length.saturating_mul(size_of::<T>());
        let memory = MmapMut::map_anon(bytes).map_err(|_| WeightsError::Memory(bytes))?;
        // It is only advice.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self(memory, PhantomData))
    }
}

impl<T: Pod> Deref for Table<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Table<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
