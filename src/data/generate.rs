//! Seeded synthetic data.

use super::block::Block;
use super::cell::ParsedCell;
use super::labels::MAX_LABELS;
use super::table::Table;
use super::{MAX_CELLS, too_large};
use crate::memory::Claim;
use crate::message::{Error, Result};
use crate::msg;
use crate::random::{self, Purpose, between, normal};
use rand::rngs::ChaCha8Rng;
use std::f64::consts::{PI, TAU};

crate::named_choices! {
    /// What generated data looks like.
    pub enum DataShape {
        /// y = 2x + 1, for x from −2 to 2.
        Line = "line",
        /// Two classes around (−1, −1) and (1, 1), or any number around a circle.
        Blobs = "blobs",
        /// y = sin x, for x from −3 to 3.
        Wave = "wave",
        /// A disc inside a ring.
        Circle = "circle",
        /// The sign of x₁·x₂.
        Xor = "xor",
        /// Two half circles that reach into each other.
        Moons = "moons",
        /// An arm for each class.
        Spiral = "spiral",
    }
}

impl DataShape {
    /// The number of columns, the target included.
    fn width(self) -> usize {
        if matches!(self, Self::Line | Self::Wave) { 2 } else { 3 }
    }

    fn default_noise(self) -> f64 {
        match self {
            Self::Line => 0.5,
            Self::Blobs => 0.7,
            Self::Wave | Self::Xor | Self::Spiral => 0.1,
            Self::Circle | Self::Moons => 0.15,
        }
    }

    pub fn default_rows(self) -> u64 {
        if self.is_not_linear() { 200 } else { 40 }
    }

    /// Whether it has classes that no line can part.
    pub fn is_not_linear(self) -> bool {
        matches!(self, Self::Circle | Self::Xor | Self::Moons | Self::Spiral)
    }

    pub fn can_have_many_classes(self) -> bool {
        matches!(self, Self::Blobs | Self::Spiral)
    }
}

/// All that decides some generated data.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub shape: DataShape,
    pub rows: u64,
    /// The deviation of the normal noise that is added.
    pub noise: Option<f64>,
    /// They are labelled 0, 1, 2, … With none, a shape's two classes are −1 and 1.
    pub classes: Option<u64>,
    pub seed: u64,
}

pub fn generate(recipe: Recipe) -> Result<Table> {
    let Recipe { shape, rows, .. } = recipe;
    let width = shape.width();
    if rows.saturating_mul(width as u64) > MAX_CELLS {
        return Err(too_large().within("rows"));
    }
    if recipe.classes.is_some_and(|classes| classes > rows.min(MAX_LABELS as u64)) {
        return Err(Error::from(msg!("classes-too-many", limit = MAX_LABELS, rows = rows)).within("classes"));
    }
    let noise = recipe.noise.unwrap_or(shape.default_noise());
    let stream = &mut random::stream(recipe.seed, Purpose::Data);
    let claim =
        Claim::new(rows as usize * Block::bytes_per_row(width)).map_err(|error| error.within("rows"))?;
    let mut block = Block::new(width, rows as usize);
    for row in 0..rows {
        let line = row as u32 + 1;
        if shape == DataShape::Line {
            let x = rounded(between(stream, -2.0, 2.0));
            let y = 2.0 * x + 1.0 + noise * normal(stream);
            block.push_row([x, y].map(rounded_cell), line);
        } else if shape == DataShape::Wave {
            let x = rounded(between(stream, -3.0, 3.0));
            let y = libm::sin(x) + noise * normal(stream);
            block.push_row([x, y].map(rounded_cell), line);
        } else {
            let class = Class::of_row(row, recipe.classes);
            let [x1, x2] = clean_point(shape, class, stream).map(|clean| clean + noise * normal(stream));
            block.push_row([x1, x2, class.label()].map(rounded_cell), line);
        }
    }
    let mut table = Table::from_block(block);
    table.claim = claim;
    Ok(table)
}

/// The classes take turns.
#[derive(Clone, Copy)]
enum Class {
    Signed(f64),
    Numbered { number: u64, of: u64 },
}

impl Class {
    fn of_row(row: u64, classes: Option<u64>) -> Self {
        match classes {
            Some(classes) => Self::Numbered { number: row % classes, of: classes },
            None => Self::Signed(if row.is_multiple_of(2) { 1.0 } else { -1.0 }),
        }
    }

    fn label(self) -> f64 {
        match self {
            Self::Signed(sign) => sign,
            Self::Numbered { number, .. } => number as f64,
        }
    }

    /// Its direction, with the classes spread evenly around a circle.
    fn angle(self) -> f64 {
        match self {
            Self::Signed(sign) => {
                if sign > 0.0 {
                    0.0
                } else {
                    PI
                }
            }
            Self::Numbered { number, of } => TAU * number as f64 / of as f64,
        }
    }
}

/// A point of `class`, before the noise.
fn clean_point(shape: DataShape, class: Class, stream: &mut ChaCha8Rng) -> [f64; 2] {
    match (shape, class) {
        (DataShape::Circle, Class::Signed(sign)) => {
            let radius =
                if sign > 0.0 { between(stream, 0.0, 1.0).sqrt() } else { between(stream, 1.6, 2.2) };
            polar(radius, between(stream, 0.0, TAU))
        }
        (DataShape::Xor, Class::Signed(sign)) => {
            let side = between(stream, -1.0, 1.0).signum();
            [side, sign * side].map(|way| way * between(stream, 0.2, 2.0))
        }
        (DataShape::Moons, Class::Signed(sign)) => {
            let [x1, x2] = polar(1.5, between(stream, 0.0, PI));
            [sign * (x1 - 0.75), sign * (x2 - 0.375)]
        }
        (DataShape::Spiral, _) => {
            // More arms turn less, so that they keep their distance.
            let turns = if let Class::Numbered { of, .. } = class { 3.0 / of as f64 } else { 1.5 };
            let along = between(stream, 0.0, 1.0);
            polar(0.3 + 2.7 * along, class.angle() + TAU * turns * along)
        }
        // Neighbouring blobs are as far apart as the two signed ones.
        (_, Class::Numbered { of, .. }) => {
            polar(2f64.sqrt() / libm::sin(PI / of as f64), class.angle() + PI / 2.0)
        }
        (_, Class::Signed(sign)) => [sign, sign],
    }
}

fn polar(radius: f64, angle: f64) -> [f64; 2] {
    [radius * libm::cos(angle), radius * libm::sin(angle)]
}

/// To three decimals, so that a step can be checked by hand.
fn rounded(value: f64) -> f64 {
    (1000.0 * value).round() / 1000.0
}

fn rounded_cell(value: f64) -> ParsedCell {
    ParsedCell::plain(rounded(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recipe(shape: DataShape, rows: u64) -> Recipe {
        Recipe { shape, rows, noise: Some(0.0), classes: None, seed: 1 }
    }

    /// Each as x₁, x₂ and its class.
    fn points(recipe: Recipe) -> Vec<[f64; 3]> {
        let table = generate(recipe).unwrap();
        let columns = table.cells(0).zip(table.cells(1)).zip(table.cells(2));
        columns.map(|((x1, x2), y)| [x1.value, x2.value, y.value]).collect()
    }

    #[test]
    fn xor_is_the_sign_of_the_product() {
        assert!(points(recipe(DataShape::Xor, 50)).iter().all(|[x1, x2, y]| (x1 * x2).signum() == *y));
    }

    #[test]
    fn the_disc_lies_inside_the_ring() {
        let mut points = points(recipe(DataShape::Circle, 50));
        points.sort_by(|a, b| a[0].hypot(a[1]).total_cmp(&b[0].hypot(b[1])));
        assert_eq!(points.chunk_by(|a, b| a[2] == b[2]).map(<[_]>::len).collect::<Vec<_>>(), [25, 25]);
    }

    #[test]
    fn many_classes_take_turns_from_zero() {
        let points = points(Recipe { classes: Some(3), ..recipe(DataShape::Spiral, 4) });
        assert_eq!(points.iter().map(|point| point[2]).collect::<Vec<_>>(), [0.0, 1.0, 2.0, 0.0]);
    }

    #[test]
    fn without_noise_the_points_lie_on_the_line() {
        let table = generate(recipe(DataShape::Line, 20)).unwrap();
        assert_eq!(table.len(), 20);
        for (x, y) in table.cells(0).zip(table.cells(1)) {
            assert!((y.value - (2.0 * x.value + 1.0)).abs() < 1e-12);
        }
    }

    #[test]
    fn the_classes_of_the_blobs_alternate() {
        let table = generate(recipe(DataShape::Blobs, 4)).unwrap();
        assert_eq!(table.cells(2).map(|cell| cell.value).collect::<Vec<_>>(), [1.0, -1.0, 1.0, -1.0]);
    }

    #[test]
    fn more_cells_than_the_limit_are_refused() {
        assert_eq!(
            generate(recipe(DataShape::Wave, MAX_CELLS / 2 + 1)).err(),
            Some(too_large().within("rows"))
        );
    }
}
