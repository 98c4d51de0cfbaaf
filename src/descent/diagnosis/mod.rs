//! What a run is doing and why. The screen and the summary both ask here.

mod curvature;
mod decomposition;
mod divergence;
pub(crate) mod endless;
mod estimate;
mod findings;
mod kink;
mod least_squares;
mod minimum;
mod overfit;
mod point;
mod quadratic;
mod rest;
mod status;
mod terrain;

pub use curvature::{Curvature, Rates};
pub(super) use estimate::steepest_curvature;
pub use findings::Findings;
pub use least_squares::LeastSquares;
pub use minimum::{Minimum, settle};
pub use overfit::is_overfitting;
pub use point::PointKind;
pub(super) use rest::is_at_rest;
pub use status::Status;
