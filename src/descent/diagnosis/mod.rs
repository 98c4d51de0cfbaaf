//! What a run is doing and why. The screen and the summary both ask here.

mod curvature;
mod decomposition;
mod divergence;
pub(crate) mod endless;
mod findings;
mod kink;
mod least_squares;
mod minimum;
mod point;
mod quadratic;
mod rest;
mod status;
mod terrain;

pub use curvature::{Curvature, Rates};
pub use findings::Findings;
pub use least_squares::LeastSquares;
pub use minimum::{Minimum, settle};
pub use point::PointKind;
pub(super) use rest::is_at_rest;
pub use status::Status;
