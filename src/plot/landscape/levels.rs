//! Chooses the heights of a landscape's level curves, and shades between them.

use crate::message::number;
use crate::plot::{Interval, Tone};

const MAX_LEVELS: usize = 9;
/// One level in so many is major, beginning with the second.
const MAJOR_PERIOD: usize = 3;
/// Few enough to drop the error that rounding a level leaves in its last bits.
const EXACT_DIGITS: usize = 14;
/// One in so many heights at each end may belong to a pole.
const TAIL_DIVISOR: usize = 40;
/// An end is a pole if it lies so many times further out than the other heights are spread.
const POLE_FACTOR: f64 = 8.0;

/// In rising order: the lowest height, round levels, and the highest height.
pub struct Levels(Vec<f64>);

impl Levels {
    /// `sorted` are the finite heights of a grid, lowest first.
    pub fn of(sorted: &[f64]) -> Self {
        let (Some(&lowest), Some(&highest)) = (sorted.first(), sorted.last()) else {
            return Self(Vec::new());
        };
        let mut levels = vec![lowest];
        let mut previous = lowest;
        for k in 1..=MAX_LEVELS {
            let level = round_level(sorted, k);
            if previous < level && level < highest {
                levels.push(level);
                previous = level;
            }
        }
        if previous < highest {
            levels.push(highest);
        }
        Self(levels)
    }

    /// Those that get a curve: all but the lowest and the highest.
    pub fn inner(&self) -> &[f64] {
        match self.0.as_slice() {
            [_, inner @ .., _] => inner,
            _ => &[],
        }
    }

    /// Each band between two levels gets an equal share of the tones.
    pub fn tone(&self, height: f64) -> Tone {
        if !height.is_finite() {
            return Tone::Undefined;
        }
        let levels = &self.0;
        let above = levels.partition_point(|level| *level <= height);
        if above == 0 || levels.len() < 2 {
            return Tone::Height(0.0);
        }
        if above == levels.len() {
            return Tone::Height(1.0);
        }
        let band = above - 1;
        let within_band = Interval::new(levels[band], levels[above]).share_of(height);
        let bands = levels.len() - 1;
        Tone::Height(((band as f64 + within_band) / bands as f64) as f32)
    }
}

/// Of the inner level with that index.
pub fn is_major(index: usize) -> bool {
    index % MAJOR_PERIOD == 1
}

/// Level k of K encloses about (k/K)² of the window, which spaces a bowl's rings evenly and gives a narrow
/// ravine curves of its own.
fn exact_level(sorted: &[f64], k: usize) -> f64 {
    let enclosed = (k as f64 / (MAX_LEVELS as f64 + 0.5)).powi(2);
    sorted[(enclosed * (sorted.len() - 1) as f64) as usize]
}

/// Level k, to the nearest power of ten within half its distance from the level below. NaN if they are equal.
fn round_level(sorted: &[f64], k: usize) -> f64 {
    let level = exact_level(sorted, k);
    let gap = level - exact_level(sorted, k - 1);
    let unit = 10f64.powf((0.5 * gap).log10().floor());
    let rounded = (level / unit).round() * unit;
    number::significant(rounded, EXACT_DIGITS).parse().unwrap_or(f64::NAN)
}

/// The range of `sorted`. An end that lies far beyond nearly all the other heights is cut back to them.
pub fn range_short_of_poles(sorted: &[f64]) -> Interval {
    let Some(last) = sorted.len().checked_sub(1) else { return Interval::new(0.0, 1.0) };
    let tail = last / TAIL_DIVISOR;
    let body = Interval::new(sorted[tail], sorted[last - tail]);
    let is_pole = |overhang: f64| body.low < body.high && overhang > POLE_FACTOR * body.width();
    let low = if is_pole(body.low - sorted[0]) { body.low } else { sorted[0] };
    let high = if is_pole(sorted[last] - body.high) { body.high } else { sorted[last] };
    Interval::new(low, high)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zero_to(last: u32) -> Vec<f64> {
        (0..=last).map(f64::from).collect()
    }

    #[test]
    fn levels_are_round_and_enclose_quadratically_more() {
        // 361·(k/9.5)² = 4k², which is rounded to tens once the gaps reach 20.
        assert_eq!(Levels::of(&zero_to(361)).inner()[3..], [60.0, 100.0, 140.0, 200.0, 260.0, 320.0]);
    }

    #[test]
    fn a_flat_landscape_has_no_curves_and_one_tone() {
        let levels = Levels::of(&[2.0; 50]);
        assert!(levels.inner().is_empty());
        assert_eq!(levels.tone(2.0), Tone::Height(0.0));
    }

    #[test]
    fn a_narrow_band_gets_as_many_tones_as_a_wide_one() {
        let levels = Levels(vec![0.0, 1.0, 101.0]);
        assert_eq!(levels.tone(0.5), Tone::Height(0.25));
        assert_eq!(levels.tone(51.0), Tone::Height(0.75));
    }

    #[test]
    fn a_pole_is_left_out_of_the_range() {
        let mut heights = zero_to(39);
        heights.push(1e6);
        assert_eq!(range_short_of_poles(&heights), Interval::new(0.0, 39.0));
    }
}
