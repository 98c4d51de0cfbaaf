//! A block of floats on huge pages, where the system has them. Shuffled batches read rows at random,
//! and on ordinary pages most of that time goes to finding the page.

use crate::memory::Claim;
use crate::message::Result;
use memmap2::MmapMut;
use std::ops::{Deref, DerefMut};

/// A fixed number of floats, counted against the memory budget for as long as they live.
#[derive(Debug)]
pub struct Numbers {
    memory: MmapMut,
    _claim: Claim,
}

impl Numbers {
    pub fn zeros(count: usize) -> Result<Self> {
        let bytes = count * size_of::<f64>();
        let claim = Claim::new(bytes)?;
        let memory = MmapMut::map_anon(bytes).map_err(super::unreadable)?;
        // Ordinary pages will do if this is refused.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self { memory, _claim: claim })
    }

    /// The rows at `positions`, where `width` numbers make a row.
    pub fn select_rows(&self, width: usize, positions: &[usize]) -> Result<Self> {
        let mut selected = Self::zeros(width * positions.len())?;
        for (row, position) in selected.chunks_exact_mut(width).zip(positions) {
            row.copy_from_slice(&self[position * width..][..width]);
        }
        Ok(selected)
    }
}

impl Deref for Numbers {
    type Target = [f64];

    #[inline(always)]
    fn deref(&self) -> &[f64] {
        bytemuck::cast_slice(&self.memory)
    }
}

impl DerefMut for Numbers {
    fn deref_mut(&mut self) -> &mut [f64] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }
}
