//! Stops work that nobody wants any more, however deep in the arithmetic it is. The work unwinds from
//! its next checkpoint, so no half-made result can be returned or remembered.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A flag that one piece of work shares with whoever may stop it. Clones are the same flag.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

/// What cancelled work unwinds with.
struct Cancelled;

thread_local! {
    static CURRENT: RefCell<CancelToken> = RefCell::default();
}

/// Gives the thread its previous token back, whether the work returns or unwinds.
struct RestoreToken {
    previous: CancelToken,
}

impl Drop for RestoreToken {
    fn drop(&mut self) {
        CURRENT.set(self.previous.clone());
    }
}

impl CancelToken {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Unwinds to [`CancelToken::run`] if this token has been cancelled.
    pub fn checkpoint(&self) {
        if self.0.load(Ordering::Relaxed) {
            // Unlike a panic, this runs no hook.
            panic::resume_unwind(Box::new(Cancelled));
        }
    }

    /// Does part of this token's work on the present thread, beginning with a checkpoint.
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        let _restore = RestoreToken { previous: CURRENT.replace(self.clone()) };
        self.checkpoint();
        work()
    }

    /// Does the whole of this token's work. None if it was cancelled before it was done.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        match panic::catch_unwind(AssertUnwindSafe(|| self.enter(work))) {
            Ok(result) => Some(result),
            Err(payload) if payload.is::<Cancelled>() => None,
            Err(payload) => panic::resume_unwind(payload),
        }
    }
}

/// Cancels its work when it is dropped.
#[derive(Debug, Default)]
pub struct CancelOnDrop(pub CancelToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// The token of the work on this thread, to be handed to the threads that help with it.
pub fn current() -> CancelToken {
    CURRENT.with_borrow(Clone::clone)
}

/// Unwinds if the work on this thread has been cancelled.
pub fn checkpoint() {
    CURRENT.with_borrow(CancelToken::checkpoint);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_ends_at_the_first_checkpoint_after_it_is_cancelled() {
        let token = CancelToken::default();
        let mut rounds = 0;
        let result = token.run(|| {
            for round in 0..10 {
                checkpoint();
                rounds += 1;
                if round == 3 {
                    token.cancel();
                }
            }
        });
        assert_eq!(result, None);
        assert_eq!(rounds, 4);
        assert_eq!(current().run(|| "later work"), Some("later work"));
    }

    #[test]
    fn dropping_the_guard_cancels_work_that_has_not_begun() {
        let token = CancelToken::default();
        drop(CancelOnDrop(token.clone()));
        assert_eq!(token.run(|| "done"), None);
    }

    #[test]
    #[should_panic(expected = "a real fault")]
    fn a_panic_is_not_taken_for_a_cancellation() {
        CancelToken::default().run(|| panic!("a real fault"));
    }
}
