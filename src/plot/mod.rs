//! What each chart contains, apart from how it is drawn.
//!
//! A [`ChartContext`] holds the runs and the viewer's [`Camera`]. For each `View` it builds a [`Chart`],
//! a description in data coordinates that the terminal and the file writers both draw.
//!
//! Each view has a module with a function that builds its chart: `contour`, `data`, `network`, `slice`,
//! `surface`, `sweep`, `time` and `weights`. A new view adds one, and a line in [`ChartContext::chart`] and in [`views`]. Work
//! that may be too slow for a frame is a `jobs::Request`, with a memo in [`ChartCache`].

mod axis;
mod cache;
mod camera;
mod chart;
mod clip;
mod context;
mod contour;
mod data;
pub(crate) mod draw;
pub(crate) mod figure;
mod forecast;
mod grid;
mod interval;
mod landscape;
mod legend;
mod level_curve;
mod losses;
mod minima;
mod network;
pub(crate) mod palette;
mod paths;
mod region;
mod slice;
mod style;
mod surface;
mod sweep;
#[cfg(test)]
mod testing;
mod time;
mod weights;

pub use axis::Axis;
pub use cache::ChartCache;
pub use camera::{Camera, TimeUnit};
pub use chart::{Chart, Facet, Field, FieldArea, Layer, LegendEntry, Placement, Point, Segment};
pub use context::{ChartContext, Grain, Trace, views};
pub use forecast::Outcome;
pub use interval::Interval;
pub use style::{Ink, Octant, Shape, Tone};
