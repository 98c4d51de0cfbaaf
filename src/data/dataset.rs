//! The numbers that a model is fitted to.

use super::numbers::Numbers;
use ndarray::{ArrayView1, ArrayView2, aview1};
use std::sync::OnceLock;

/// Features and targets, checked and complete. Other modules see them as arrays; the kernels, as [`Rows`].
#[derive(Debug)]
pub struct Dataset {
    /// Row by row.
    x: Numbers,
    y: Numbers,
    pub features: Vec<String>,
    pub target: String,
    /// The labels of −1 and +1.
    pub classes: Option<[String; 2]>,
    /// Each feature's mean and deviation before it was standardized.
    pub scaling: Option<Vec<Moments>>,
    /// Rows left out for a missing cell.
    pub skipped: usize,
    moments: OnceLock<Vec<Moments>>,
}

/// Where a column lies, and how widely.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    pub mean: f64,
    /// Exactly zero for a column that never varies.
    pub deviation: f64,
}

impl Moments {
    pub fn mean_square(self) -> f64 {
        self.mean * self.mean + self.deviation * self.deviation
    }
}

/// Some rows as plain slices, side by side in memory, for the kernels' loops.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    pub x: &'a [f64],
    pub y: &'a [f64],
    pub width: usize,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.y.len()
    }

    pub fn is_empty(&self) -> bool {
        self.y.is_empty()
    }

    #[inline(always)]
    pub fn features(&self, row: usize) -> &'a [f64] {
        &self.x[row * self.width..][..self.width]
    }

    /// The features, as rows × features.
    pub fn x_view(&self) -> ArrayView2<'a, f64> {
        ArrayView2::from_shape((self.len(), self.width), self.x).expect("each row has `width` features")
    }

    /// At most `count` rows, from `first`.
    #[inline(always)]
    pub fn part(self, first: usize, count: usize) -> Self {
        let end = self.len().min(first + count);
        Self { x: &self.x[first * self.width..end * self.width], y: &self.y[first..end], width: self.width }
    }

    #[inline(always)]
    pub fn blocks(self, size: usize) -> impl Iterator<Item = Self> {
        (0..self.len().div_ceil(size)).map(move |index| self.part(index * size, size))
    }

    pub fn iter(self) -> impl Iterator<Item = (&'a [f64], f64)> {
        self.x.chunks_exact(self.width).zip(self.y.iter().copied())
    }
}

impl Dataset {
    pub(super) fn new(x: Numbers, y: Numbers, features: Vec<String>, target: String) -> Self {
        Self { x, y, features, target, classes: None, scaling: None, skipped: 0, moments: OnceLock::new() }
    }

    /// Of each feature, and last of the target.
    pub fn moments(&self) -> &[Moments] {
        self.moments.get_or_init(|| {
            // Differences from the first row keep their digits however far from zero a column lies.
            let first = [self.rows().features(0), &self.y[..1]].concat();
            let width = self.width();
            let mut sums = vec![0.0; width + 1];
            let mut squares = vec![0.0; width + 1];
            for (x, y) in self.rows().iter() {
                for (((value, first), sum), square) in x.iter().zip(&first).zip(&mut sums).zip(&mut squares) {
                    *sum += value - first;
                    *square += (value - first) * (value - first);
                }
                sums[width] += y - first[width];
                squares[width] += (y - first[width]) * (y - first[width]);
            }
            let count = self.len() as f64;
            let of_column = |column: usize| {
                let shift = sums[column] / count;
                let variance = squares[column] / count - shift * shift;
                Moments { mean: first[column] + shift, deviation: variance.max(0.0).sqrt() }
            };
            (0..=width).map(of_column).collect()
        })
    }

    pub fn feature_moments(&self) -> &[Moments] {
        &self.moments()[..self.width()]
    }

    pub fn target_moments(&self) -> Moments {
        self.moments()[self.width()]
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.y.len()
    }

    pub fn is_empty(&self) -> bool {
        self.y.is_empty()
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.features.len()
    }

    #[inline(always)]
    pub fn rows(&self) -> Rows<'_> {
        Rows { x: &self.x, y: &self.y, width: self.width() }
    }

    /// The features, as rows × features.
    pub fn x(&self) -> ArrayView2<'_, f64> {
        self.rows().x_view()
    }

    pub fn y(&self) -> ArrayView1<'_, f64> {
        aview1(&self.y)
    }

    /// At most `count` positions, spread over the rows without falling in step with any period in them.
    pub fn spread(&self, count: usize) -> Vec<usize> {
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        let count = count.min(self.len());
        let in_stretch = |index: usize| {
            let first = index * self.len() / count;
            let end = (index + 1) * self.len() / count;
            first + ((index as f64 * GOLDEN_RATIO).fract() * (end - first) as f64) as usize
        };
        (0..count).map(in_stretch).collect()
    }

    /// The rows at the positions that `spread` gives. None if there is no memory for them.
    pub fn sample(&self, count: usize) -> Option<Self> {
        let chosen = self.spread(count);
        let rows = self.rows();
        let mut x = Numbers::zeros(chosen.len() * rows.width).ok()?;
        let mut y = Numbers::zeros(chosen.len()).ok()?;
        for ((row, x), y) in chosen.into_iter().zip(x.chunks_exact_mut(rows.width)).zip(y.iter_mut()) {
            x.copy_from_slice(rows.features(row));
            *y = rows.y[row];
        }
        Some(Self::new(x, y, self.features.clone(), self.target.clone()))
    }

    /// Scales each feature to mean 0 and population deviation 1; or names one that never varies.
    pub(super) fn standardize(&mut self) -> Result<(), &str> {
        let varies = |column: usize| self.rows().iter().any(|(x, _)| x[column] != self.x[column]);
        if let Some(constant) = (0..self.width()).find(|column| !varies(*column)) {
            return Err(&self.features[constant]);
        }
        let width = self.width();
        let means = self.column_means(&vec![0.0; width], |x, _| x);
        let variances = self.column_means(&means, |x, mean| (x - mean).powi(2));
        let scaling: Vec<Moments> = std::iter::zip(means, variances)
            .map(|(mean, variance)| Moments { mean, deviation: variance.sqrt() })
            .collect();
        for row in self.x.chunks_exact_mut(width) {
            for (x, column) in row.iter_mut().zip(&scaling) {
                *x = (*x - column.mean) / column.deviation;
            }
        }
        self.scaling = Some(scaling);
        Ok(())
    }

    /// For each feature, the mean of `term(x, centre)` over the rows.
    fn column_means(&self, centres: &[f64], term: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.width()];
        for (row, _) in self.rows().iter() {
            for ((sum, x), centre) in sums.iter_mut().zip(row).zip(centres) {
                *sum += term(*x, *centre);
            }
        }
        sums.into_iter().map(|sum| sum / self.len() as f64).collect()
    }

    /// A stored value of `feature` in its original units.
    pub fn original(&self, feature: usize, value: f64) -> f64 {
        self.scaling
            .as_ref()
            .map_or(value, |scaling| scaling[feature].mean + scaling[feature].deviation * value)
    }

    /// The inverse of `original`.
    pub fn scaled(&self, feature: usize, value: f64) -> f64 {
        self.scaling
            .as_ref()
            .map_or(value, |scaling| (value - scaling[feature].mean) / scaling[feature].deviation)
    }

    /// A linear model's weights and intercept in the features' original units.
    pub fn unscaled(&self, theta: ArrayView1<f64>) -> Option<Vec<f64>> {
        let scaling = self.scaling.as_ref()?;
        let mut weights: Vec<f64> =
            theta.iter().zip(scaling).map(|(weight, column)| weight / column.deviation).collect();
        let shift: f64 = weights.iter().zip(scaling).map(|(weight, column)| weight * column.mean).sum();
        weights.push(theta.get(self.width()).unwrap_or(&0.0) - shift);
        Some(weights)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::array;

    /// One feature, with itself as the target.
    fn column(values: &[f64]) -> Dataset {
        let numbers = || {
            let mut numbers = Numbers::zeros(values.len()).unwrap();
            numbers.copy_from_slice(values);
            numbers
        };
        Dataset::new(numbers(), numbers(), vec!["x".into()], "y".into())
    }

    #[test]
    fn moments_keep_their_digits_far_from_zero() {
        assert_eq!(
            column(&[1e15 + 1.0, 1e15 + 3.0]).target_moments(),
            Moments { mean: 1e15 + 2.0, deviation: 1.0 }
        );
    }

    #[test]
    fn standardizing_can_be_undone() {
        let mut data = column(&[10.0, 30.0]);
        data.standardize().unwrap();
        assert_eq!(data.x(), array![[-1.0], [1.0]]);
        assert_eq!(data.original(0, 1.0), 30.0);
        assert_eq!(data.scaled(0, 10.0), -1.0);
        // 5·(x − 20)/10 + 1 = 0.5x − 9
        assert_eq!(data.unscaled(array![5.0, 1.0].view()), Some(vec![0.5, -9.0]));
    }

    #[test]
    fn a_constant_column_cannot_be_standardized() {
        assert_eq!(column(&[2.0, 2.0]).standardize(), Err("x"));
    }

    #[test]
    fn a_spread_takes_one_row_from_each_stretch() {
        let positions = column(&[0.0; 100]).spread(10);
        assert_eq!(positions.iter().map(|position| position / 10).collect::<Vec<_>>(), Vec::from_iter(0..10));
    }
}
