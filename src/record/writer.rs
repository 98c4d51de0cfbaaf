//! Writes entries on a thread of its own. What cannot be written is kept, and tried again.

use super::RecordFile;
use super::entry::Line;
use crate::host::files::io_error;
use crate::message::{Error, Result};
use crate::msg;
use crate::sync::locked;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, thread};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// So much may be lost to a power cut. Nothing that was written is lost to the end of the process.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);

/// The entries that are yet to be written.
pub struct Outbox(pub(super) Receiver<Line>);

pub struct Writer {
    outcome: Receiver<io::Result<()>>,
}

/// Tells of each change between failing and working, once.
struct Alarm {
    tell: Box<dyn Fn(Option<Error>) + Send>,
    is_raised: bool,
}

impl Alarm {
    fn hear(&mut self, outcome: &io::Result<()>) {
        if outcome.is_err() != self.is_raised {
            self.is_raised = outcome.is_err();
            (self.tell)(outcome.as_ref().err().map(io_error));
        }
    }
}

impl Outbox {
    /// `tell` is given the reason when writing fails, and none when it has caught up again.
    pub fn write_to(self, file: RecordFile, tell: impl Fn(Option<Error>) + Send + 'static) -> Writer {
        let alarm = Arc::new(Mutex::new(Alarm { tell: Box::new(tell), is_raised: false }));
        let (finished, outcome) = mpsc::channel();
        thread::spawn(move || finished.send(self.write_all(file, &alarm)).is_ok());
        Writer { outcome }
    }

    /// Until the record is closed.
    fn write_all(self, mut file: RecordFile, alarm: &Arc<Mutex<Alarm>>) -> io::Result<()> {
        let sync = sync_in_background(&file, alarm.clone());
        let mut unwritten = Vec::new();
        loop {
            let first = self.0.recv_timeout(RETRY_INTERVAL);
            let is_closed = matches!(first, Err(RecvTimeoutError::Disconnected));
            for line in first.into_iter().chain(self.0.try_iter()) {
                serde_json::to_writer(&mut unwritten, &line)?;
                unwritten.push(b'\n');
            }
            if is_closed {
                return file.append(&unwritten).and_then(|()| file.handle()?.sync_data());
            }
            if unwritten.is_empty() {
                continue;
            }
            let outcome = file.append(&unwritten);
            locked(alarm).hear(&outcome);
            if outcome.is_ok() {
                unwritten.clear();
                let _ = sync.try_send(());
            } else {
                thread::sleep(SYNC_INTERVAL / 2);
            }
        }
    }
}

/// A disk can take long to confirm, and the next entry must not wait for that.
fn sync_in_background(file: &RecordFile, alarm: Arc<Mutex<Alarm>>) -> SyncSender<()> {
    let (sync, requests) = mpsc::sync_channel(1);
    let Ok(handle) = file.handle() else { return sync };
    thread::spawn(move || {
        for () in requests {
            if let failure @ Err(_) = handle.sync_data() {
                locked(&alarm).hear(&failure);
            }
            thread::sleep(SYNC_INTERVAL);
        }
    });
    sync
}

impl Writer {
    /// Once the record is closed: an error unless all of it is on the disk in time.
    pub fn finish(&self, patience: Duration) -> Result<()> {
        let outcome = self.outcome.recv_timeout(patience).unwrap_or(Err(io::ErrorKind::TimedOut.into()));
        outcome.map_err(|error| io_error(&error).within(msg!("record-unfinished")))
    }
}
