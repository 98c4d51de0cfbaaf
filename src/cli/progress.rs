//! A progress bar on standard error, for work that has passed half a second. indicatif draws
//! nothing where that is no terminal.

use crate::host::files::Source;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{self, Read};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_millis(500);

pub struct Progress {
    began: Instant,
    total: Option<u64>,
    template: &'static str,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn counting(total: u64) -> Self {
        Self {
            began: Instant::now(),
            total: Some(total),
            template: "[{bar:40}] {percent}%  {eta}",
            bar: OnceLock::new(),
        }
    }

    pub fn set(&self, done: u64) {
        if self.began.elapsed() > PATIENCE {
            let style = || {
                ProgressStyle::with_template(self.template)
                    .map_or_else(|_| ProgressStyle::default_bar(), |style| style.progress_chars("=> "))
            };
            self.bar
                .get_or_init(|| {
                    ProgressBar::with_draw_target(self.total, ProgressDrawTarget::stderr())
                        .with_style(style())
                })
                .set_position(done);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.get().into_iter().for_each(ProgressBar::finish_and_clear);
    }
}

struct Watched {
    source: Source,
    progress: Progress,
    bytes: u64,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.bytes += count as u64;
        self.progress.set(self.bytes);
        Ok(count)
    }
}

pub fn watched(source: Source, total: Option<u64>) -> Source {
    let template = if total.is_some() { "[{bar:40}] {bytes}/{total_bytes}" } else { "{bytes}" };
    Box::new(Watched {
        source,
        progress: Progress { began: Instant::now(), total, template, bar: OnceLock::new() },
        bytes: 0,
    })
}
