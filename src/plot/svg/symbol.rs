//! The outline of each mark, in pixels around its centre.

use crate::plot::Shape;

const DIAMOND: &str = "M0 -9L9 0L0 9L-9 0Z";
const SQUARE: &str = "M-6 -6H6V6H-6Z";
const TRIANGLE: &str = "M0 -8L8 6H-8Z";
const CROSS: &str = "M-7 -7L7 7M-7 7L7 -7";
const EASTWARD_ARROWHEAD: &str = "M7 0L-6 -6V6Z";
const LINE: &str = "M-11 0H11";
const DASHES: &str = "M-11 0h2M-1 0h2M9 0h2";

const RUN_RADIUS: f64 = 8.0;
const CLASS_RADIUS: f64 = 5.5;
const DOT_RADIUS: f64 = 3.5;
const GHOST_RADIUS: f64 = 1.5;

pub struct SvgSymbol {
    /// SVG path data.
    pub path: String,
    pub is_filled: bool,
    /// In degrees clockwise.
    pub rotation: i32,
}

impl SvgSymbol {
    pub fn of(shape: Shape) -> Self {
        match shape {
            Shape::Present(run) => Self::of_run(run),
            Shape::Visited | Shape::Datum => Self::filled(circle(DOT_RADIUS)),
            Shape::Ghost => Self::filled(circle(GHOST_RADIUS)),
            Shape::Landing => Self::outlined(circle(RUN_RADIUS)),
            Shape::Unprojected => Self::outlined(SQUARE),
            Shape::Minimum => Self::outlined(CROSS),
            Shape::InBatch => Self::filled(DIAMOND),
            Shape::Class { positive, violates } => {
                let path = if positive { circle(CLASS_RADIUS) } else { TRIANGLE.to_owned() };
                if violates { Self::outlined(path) } else { Self::filled(path) }
            }
            Shape::Arrowhead(direction) | Shape::Beyond(direction) => {
                Self { rotation: -direction.degrees(), ..Self::filled(EASTWARD_ARROWHEAD) }
            }
            Shape::Line => Self::outlined(LINE),
            Shape::Dashes => Self::outlined(DASHES),
            Shape::Hatch => Self::filled(SQUARE),
        }
    }

    /// Runs take the paths in turn, first filled and then outlined.
    fn of_run(run: usize) -> Self {
        let paths = [&circle(RUN_RADIUS), DIAMOND, SQUARE, TRIANGLE];
        let path = paths[run % paths.len()];
        let round = run / paths.len();
        if round.is_multiple_of(2) { Self::filled(path) } else { Self::outlined(path) }
    }

    fn filled(path: impl Into<String>) -> Self {
        Self { path: path.into(), is_filled: true, rotation: 0 }
    }

    fn outlined(path: impl Into<String>) -> Self {
        Self { path: path.into(), is_filled: false, rotation: 0 }
    }
}

/// Two half circles, since one arc cannot end where it begins.
fn circle(radius: f64) -> String {
    let diameter = 2.0 * radius;
    format!("M-{radius} 0a{radius} {radius} 0 1 0 {diameter} 0a{radius} {radius} 0 1 0 -{diameter} 0")
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn eight_runs_have_eight_different_symbols() {
        let symbols = (0..8).map(SvgSymbol::of_run);
        let looks: HashSet<_> = symbols.map(|symbol| (symbol.path, symbol.is_filled)).collect();
        assert_eq!(looks.len(), 8);
    }
}
