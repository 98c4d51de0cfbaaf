//! A block of floats on huge pages, where the system has them. Shuffled batches read rows at random,
//! and on ordinary pages most of that time goes to finding the page.

use crate::message::Result;
use memmap2::MmapMut;
use std::ops::{Deref, DerefMut};

#[derive(Debug)]
pub struct Numbers(MmapMut);

impl Numbers {
    pub fn zeros(count: usize) -> Result<Self> {
        let memory = MmapMut::map_anon(count * size_of::<f64>()).map_err(super::unreadable)?;
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self(memory))
    }
}

impl Deref for Numbers {
    type Target = [f64];

    #[inline(always)]
    fn deref(&self) -> &[f64] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Numbers {
    fn deref_mut(&mut self) -> &mut [f64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
