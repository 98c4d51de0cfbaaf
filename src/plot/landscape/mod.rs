//! The objective over a window of two parameters: heights, level curves, constraints and minima. The
//! contour and the surface chart both show it.

mod levels;
mod minima;
mod principal;
mod request;
mod window;

use super::grid::SampleGrid;
use super::minima::MinimumMark;
use super::{Field, Interval, Segment};
use crate::jobs::RequestKey;
pub use principal::PrincipalRequest;
pub use request::LandscapeRequest;
use std::sync::Arc;
pub use window::PlaneWindow;

pub struct Landscape {
    /// Of the request that made it, which may be an earlier one than it stands in for.
    pub key: RequestKey,
    pub heights: SampleGrid<f64>,
    /// The range of the heights, short of any pole.
    pub height_range: Interval,
    pub field: Field,
    pub major_curves: Arc<Vec<Segment>>,
    pub minor_curves: Arc<Vec<Segment>>,
    /// Where each constraint just holds.
    pub boundaries: Arc<Vec<Segment>>,
    /// Only a fine landscape has them.
    pub minima: Vec<MinimumMark>,
}
