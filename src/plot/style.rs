//! What the lines, marks and backgrounds of a chart stand for. Each renderer decides how they look.

use std::f64::consts::FRAC_PI_4;

/// What a line or a mark stands for, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// The colour of ordinary text.
    Plain,
    /// Guides and whatever else stays in the background.
    Faint,
    /// A path that was replaced.
    Ghost,
    /// A level curve. Coarse characters have room for the major ones only.
    Level {
        major: bool,
    },
    /// A line of a surface's mesh.
    Wire,
    /// The run with this index.
    Run(usize),
    /// The steps that this run has yet to take.
    Forecast(usize),
    /// The gradient, a tangent, or the gradient's part of a step.
    Gradient,
    /// The part of a step that momentum carries over.
    Momentum,
    /// Where the next step lands.
    Landing,
    Minimum,
    /// Where a constraint just holds.
    Boundary,
    /// A weight above zero.
    Positive,
    /// A weight below zero, or a failure.
    Negative,
    /// The class with this place among the data's.
    Class(usize),
    /// The rows of the present batch, or what the worked step follows.
    Batch,
    /// The rows that are kept out of the fit.
    HeldOut,
    /// One of a network's layers, counted from 0.
    Layer {
        index: usize,
        of: usize,
    },
}

impl Ink {
    /// Whether it is for lines that stay in the background.
    pub fn is_faint(self) -> bool {
        matches!(self, Self::Faint | Self::Ghost | Self::Forecast(_) | Self::Level { .. } | Self::Wire)
    }
}

/// What a mark stands for, which decides its outline. A mark has the same size at every zoom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Where the run with this index stands.
    Present(usize),
    /// Where a run has been.
    Visited,
    /// Where a run will be.
    Foreseen,
    /// A point of a path that was replaced.
    Ghost,
    /// Where the next step lands.
    Landing,
    /// Where the next step would land without its projection.
    Unprojected,
    Minimum,
    /// A minimum that is worse than another on the chart.
    LocalMinimum,
    /// A row of data.
    Datum,
    /// A row of the present batch.
    InBatch,
    /// A row of a class, and whether it is on the wrong side of its margin.
    Class {
        class: usize,
        violates: bool,
    },
    /// A row that is kept out of the fit, and whether it is so.
    HeldOut {
        violates: bool,
    },
    /// A unit of a network that has no map.
    Unit,
    /// A unit that is dead or saturated.
    IdleUnit,
    /// A weight that is exactly zero.
    Zero,
    /// For legends, and for the tip of an arrow in cells.
    Arrowhead(Octant),
    /// At the edge, pointing to something beyond it.
    Beyond(Octant),
    /// For legends: a stretch of solid line.
    Line,
    /// For legends: a stretch of dashed line.
    Dashes,
    /// For legends: a patch of the infeasible region.
    Hatch,
}

/// What the background stands for at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    /// The objective, from 0 at its best to 1 at its worst.
    Height(f32),
    /// As `Height`, where a constraint is broken.
    Infeasible(f32),
    /// The class that a model predicts.
    Class(usize),
    /// A unit's output, from −1 at its lowest to 1 at its highest.
    Signed(f32),
    /// There is no value here.
    Undefined,
}

impl Tone {
    /// The colour of one of a map's bands, counted from the best.
    pub fn of_band(band: usize, bands: usize) -> Self {
        Self::Height((band as f32 + 0.5) / bands as f32)
    }
}

/// One of eight directions on the screen, where north is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Octant {
    East,
    NorthEast,
    North,
    NorthWest,
    West,
    SouthWest,
    South,
    SouthEast,
}

impl Octant {
    /// Anticlockwise from east.
    pub const ALL: [Self; 8] = [
        Self::East,
        Self::NorthEast,
        Self::North,
        Self::NorthWest,
        Self::West,
        Self::SouthWest,
        Self::South,
        Self::SouthEast,
    ];

    /// The one nearest to the direction of a vector.
    pub fn nearest(right: f64, up: f64) -> Self {
        let eighths_of_a_turn = (up.atan2(right) / FRAC_PI_4).round();
        Self::ALL[eighths_of_a_turn.rem_euclid(8.0) as usize]
    }

    /// Its place in `ALL`.
    pub fn index(self) -> usize {
        self as usize
    }

    /// Anticlockwise from east.
    pub fn degrees(self) -> i32 {
        45 * self as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vector_is_rounded_to_the_nearest_octant() {
        assert_eq!(Octant::nearest(1.0, -0.1), Octant::East);
        assert_eq!(Octant::nearest(0.0, 3.0), Octant::North);
        assert_eq!(Octant::nearest(-1.0, -0.9), Octant::SouthWest);
    }
}
