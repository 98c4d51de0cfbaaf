//! How much history a session may keep.

use crate::descent::History;
use crate::memory;
use crate::message::Message;
use crate::msg;

/// A run that holds no more is never refused for what the rest of a class holds.
const ALWAYS_ALLOWED_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    pub steps: u64,
    /// For the runs and their ghosts together.
    pub bytes: u64,
    /// Whether it also draws on a class's budget.
    pub is_shared: bool,
}

impl Allowance {
    pub const LOCAL: Self = Self { steps: 10_000_000, bytes: 1 << 30, is_shared: false };
    pub const STUDENT: Self = Self { steps: 100_000, bytes: 8 << 20, is_shared: true };

    /// Whether `history`, which is one of `runs` alike, may have no more rows.
    pub(super) fn is_used_up(self, runs: usize, history: &History) -> bool {
        let is_class_full =
            self.is_shared && history.bytes() > ALWAYS_ALLOWED_BYTES && memory::is_class_full();
        history.len() > self.steps || history.bytes() * runs as u64 >= self.bytes || is_class_full
    }

    /// Why a run can go no further.
    pub(super) fn refusal(self) -> Message {
        if self.is_shared && memory::is_class_full() {
            return msg!("class-memory-full");
        }
        msg!("notice-history-full", steps = self.steps, mebibytes = self.bytes >> 20)
    }
}
