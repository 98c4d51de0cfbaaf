//! A class's record: entries that are written as things happen, and what they add up to.

mod entry;
mod file;
mod ledger;
mod marks;
mod writer;

use chrono::{Local, SubsecRound};
use entry::Line;
pub use entry::{ListedStudent, Opening, Provenance, RecordEntry};
pub use file::{RecordFile, holds_a_record, path_in, read};
pub use ledger::Ledger;
pub use marks::register;
use std::sync::mpsc::{self, Sender};
pub use writer::{Outbox, Writer};

/// The ledger of a class that is going on. It changes only by entries, each of which is also to be written.
pub struct Record {
    ledger: Ledger,
    /// None once the class has ended.
    lines: Option<Sender<Line>>,
}

impl Record {
    /// The entries wait in the outbox until that is given a file.
    pub fn new(ledger: Ledger) -> (Self, Outbox) {
        let (lines, outbox) = mpsc::channel();
        (Self { ledger, lines: Some(lines) }, Outbox(outbox))
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Never waits for the disk.
    pub fn note(&mut self, entry: RecordEntry) {
        let line = Line { at: Local::now().fixed_offset().trunc_subsecs(0), entry };
        self.ledger.apply(line.clone());
        if let Some(lines) = &self.lines {
            let _ = lines.send(line);
        }
    }

    /// Nothing is written after this.
    pub fn close(&mut self) {
        self.lines = None;
    }
}
