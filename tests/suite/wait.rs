//! Waiting with a deadline, so that a hang fails its test and does not stall the suite.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// For one reaction of the program, such as a frame or an exit.
pub const TIMEOUT: Duration = Duration::from_secs(30);

/// For a whole computation, which is slow in a debug build on a busy machine.
pub const LONG_TIMEOUT: Duration = Duration::from_secs(300);

const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// Calls `check` until it gives a value.
#[track_caller]
pub fn poll_for<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + TIMEOUT;
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(Instant::now() < deadline, "timed out waiting for {what}");
        std::thread::sleep(POLL_INTERVAL);
    }
}

#[track_caller]
pub fn poll_until(what: &str, mut holds: impl FnMut() -> bool) {
    poll_for(what, || holds().then_some(()));
}

pub async fn in_time<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(TIMEOUT, future).await.expect("timed out waiting for the server")
}

/// A blocking call on a thread of its own.
pub struct Background<T>(Receiver<T>);

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(work()).is_ok());
        Self(receiver)
    }

    #[track_caller]
    pub fn wait_for(self, what: &str) -> T {
        match self.0.recv_timeout(LONG_TIMEOUT) {
            Ok(result) => result,
            Err(error) => panic!("did not get {what}: {error}"),
        }
    }
}
