//! Counts the large allocations, so that a class can be held to a budget. Only work that is done for a
//! student is ever refused or made to wait.

use crate::cancel;
use crate::message::Result;
use crate::msg;
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// What may be kept on top of the scene that a class opens with: data, history and Hessians.
const CLASS_BUDGET: u64 = 1 << 30;
/// What students' computations may have in use for the moment.
const SCRATCH_BUDGET: u64 = 512 << 20;
/// What all viewers together may keep of pictures that are only quicker to copy than to paint again.
const PICTURE_BUDGET: u64 = 256 << 20;

static PICTURES: Account = Account::with_limit(PICTURE_BUDGET);
static KEPT: Account = Account::with_limit(u64::MAX);
static SCRATCH: Account = Account::with_limit(SCRATCH_BUDGET);

thread_local! {
    static IS_FOR_A_STUDENT: Cell<bool> = const { Cell::new(false) };
}

/// A count of bytes in use, and how many there may be.
#[derive(Debug)]
struct Account {
    held: AtomicU64,
    limit: AtomicU64,
}

impl Account {
    const fn with_limit(limit: u64) -> Self {
        Self { held: AtomicU64::new(0), limit: AtomicU64::new(limit) }
    }

    fn held(&self) -> u64 {
        self.held.load(Ordering::Relaxed)
    }

    fn limit(&self) -> u64 {
        self.limit.load(Ordering::Relaxed)
    }

    fn take(&'static self, bytes: u64) -> Claim {
        self.held.fetch_add(bytes, Ordering::Relaxed);
        Claim { account: self, bytes }
    }

    fn take_within_limit(&'static self, bytes: u64) -> Option<Claim> {
        let limit = self.limit();
        let total_within_limit = |held: u64| held.checked_add(bytes).filter(|total| *total <= limit);
        self.held.fetch_update(Ordering::Relaxed, Ordering::Relaxed, total_within_limit).ok()?;
        Some(Claim { account: self, bytes })
    }
}

/// Bytes that count as held until this is dropped.
#[derive(Debug)]
pub struct Claim {
    account: &'static Account,
    bytes: u64,
}

impl Claim {
    /// Counts `bytes` whatever the budget says.
    pub fn noted(bytes: usize) -> Self {
        KEPT.take(bytes as u64)
    }

    /// An error if it is for a student, and the class has no room for it. A small problem always fits.
    pub fn new(bytes: usize) -> Result<Self> {
        const MAX_UNCHECKED_BYTES: usize = 64 << 10;
        if bytes <= MAX_UNCHECKED_BYTES || !IS_FOR_A_STUDENT.get() {
            return Ok(Self::noted(bytes));
        }
        KEPT.take_within_limit(bytes as u64).ok_or_else(|| msg!("class-memory-full").into())
    }

    /// None if pictures have taken all their room.
    pub fn for_a_picture(bytes: usize) -> Option<Self> {
        PICTURES.take_within_limit(bytes as u64)
    }

    pub fn bytes(&self) -> usize {
        self.bytes as usize
    }
}

impl Default for Claim {
    fn default() -> Self {
        Self::noted(0)
    }
}

impl Clone for Claim {
    fn clone(&self) -> Self {
        self.account.take(self.bytes)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.account.held.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

/// Starts the budget from what is held now.
pub fn open_class() {
    KEPT.limit.store(KEPT.held() + CLASS_BUDGET, Ordering::Relaxed);
}

/// Whether over half of the class's budget is in use.
pub fn is_class_tight() -> bool {
    KEPT.held() >= KEPT.limit() - CLASS_BUDGET / 2
}

pub fn is_class_full() -> bool {
    KEPT.held() >= KEPT.limit()
}

/// Does a student's work on a thread of its own, once `scratch` bytes are free for it.
pub fn for_a_student<T>(scratch: u64, work: impl FnOnce() -> T) -> T {
    let _claim = wait_for_scratch(scratch);
    IS_FOR_A_STUDENT.set(true);
    work()
}

fn wait_for_scratch(bytes: u64) -> Claim {
    /// Small work never waits behind large.
    const MAX_UNCOUNTED_BYTES: u64 = 1 << 20;
    const RETRY_INTERVAL: Duration = Duration::from_millis(50);
    // Work that is larger than the whole budget runs alone.
    let counted = if bytes <= MAX_UNCOUNTED_BYTES { 0 } else { bytes.min(SCRATCH_BUDGET) };
    loop {
        if let Some(claim) = SCRATCH.take_within_limit(counted) {
            return claim;
        }
        std::thread::sleep(RETRY_INTERVAL);
        cancel::checkpoint();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_account_refuses_past_its_limit_and_has_room_again_once_a_claim_is_dropped() {
        static ACCOUNT: Account = Account::with_limit(100);
        let first = ACCOUNT.take_within_limit(60).unwrap();
        assert!(ACCOUNT.take_within_limit(41).is_none());
        drop(first);
        assert!(ACCOUNT.take_within_limit(100).is_some());
    }

    #[test]
    fn a_cloned_claim_counts_again_even_past_the_limit() {
        static ACCOUNT: Account = Account::with_limit(100);
        let first = ACCOUNT.take_within_limit(60).unwrap();
        let second = first.clone();
        assert_eq!(ACCOUNT.held(), 120);
        drop(second);
        assert_eq!(ACCOUNT.held(), 60);
    }
}
