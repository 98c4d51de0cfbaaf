//! Evidence that a problem has no minimum: a way along which the loss falls for ever.

mod rays;
mod separation;

pub use rays::{cost_of_rays, is_unbounded};
pub use separation::{can_be_separated, cost_of_separating, separates};
