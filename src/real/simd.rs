//! Chooses vector instructions when the program runs, so that one binary suits every processor.

/// Runs `work` compiled for the widest vector instructions that this processor has.
#[macro_export]
macro_rules! vectorised {
    ($work:expr) => {
        $crate::real::with_wide_vectors(
            #[inline(always)]
            || $work,
        )
    };
}

/// The `FnOnce` bound matters: any other closure is called through a shim that is not inlined, and
/// then silently runs without the vector instructions.
#[inline(always)]
pub fn with_wide_vectors<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}
