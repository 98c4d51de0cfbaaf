//! A progress bar on standard error, for work that has passed half a second. indicatif draws
//! nothing where that is no terminal.

use crate::host::files::Source;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{self, Read};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// Work that is over by then shows no bar.
const DELAY: Duration = Duration::from_millis(500);

/// A bar that appears late, and is cleared when dropped.
pub struct Progress {
    began: Instant,
    total: Option<u64>,
    template: &'static str,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    fn new(total: Option<u64>, template: &'static str) -> Self {
        Self { began: Instant::now(), total, template, bar: OnceLock::new() }
    }

    /// Shows the share of `total` that is done, and the time left.
    pub fn counting(total: u64) -> Self {
        Self::new(Some(total), "[{bar:40}] {percent}%  {eta}")
    }

    fn of_bytes(total: Option<u64>) -> Self {
        let template = if total.is_some() { "[{bar:40}] {bytes}/{total_bytes}" } else { "{bytes}" };
        Self::new(total, template)
    }

    pub fn set(&self, done: u64) {
        if self.began.elapsed() > DELAY {
            let bar = self.bar.get_or_init(|| self.new_bar());
            bar.set_position(done);
        }
    }

    fn new_bar(&self) -> ProgressBar {
        let style = match ProgressStyle::with_template(self.template) {
            Ok(style) => style.progress_chars("=> "),
            Err(_) => ProgressStyle::default_bar(),
        };
        ProgressBar::with_draw_target(self.total, ProgressDrawTarget::stderr()).with_style(style)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}

/// `source`, showing how much of it has been read.
pub fn with_progress_bar(source: Source, length: Option<u64>) -> Source {
    Box::new(ProgressReader { source, progress: Progress::of_bytes(length), bytes_read: 0 })
}

struct ProgressReader {
    source: Source,
    progress: Progress,
    bytes_read: u64,
}

impl Read for ProgressReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.bytes_read += count as u64;
        self.progress.set(self.bytes_read);
        Ok(count)
    }
}
