//! Keeping to constraints g ≤ 0 and h = 0, and judging a point that they hold back.

mod kkt;
mod linearised;
pub(super) mod nonnegative;
mod projection;
mod subproblem;

pub use kkt::Kkt;
pub(super) use linearised::tangents;
pub use projection::project;
