//! The numbers that a model is fitted to.

use super::expansion::Expansion;
use super::holdout::Partition;
use super::numbers::Numbers;
use super::{MAX_CELLS, too_large};
use crate::message::Result;
use ndarray::{ArrayView1, ArrayView2, aview1};
use std::sync::{Arc, OnceLock};

/// Features and targets, checked and complete. Other modules see them as arrays; the kernels, as [`Rows`].
#[derive(Debug)]
pub struct Dataset {
    /// Row by row.
    x: Numbers,
    y: Numbers,
    pub features: Vec<String>,
    pub target: String,
    /// The labels of −1 and +1, or of 0, 1, 2, …
    pub classes: Option<Vec<String>>,
    /// Each feature's mean and deviation before it was standardized.
    pub scaling: Option<Vec<Moments>>,
    /// Rows left out for a missing cell.
    pub skipped: usize,
    /// None if the features are the columns themselves, or some come from text.
    inputs: Option<Inputs>,
    held_out: Option<Box<Dataset>>,
    moments: OnceLock<Vec<Moments>>,
}

/// The columns that the features were made from, which are what a chart has on its axes.
#[derive(Debug)]
struct Inputs {
    names: Vec<String>,
    /// Row by row.
    values: Numbers,
    expansion: Arc<Expansion>,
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
        Self {
            x,
            y,
            features,
            target,
            classes: None,
            scaling: None,
            skipped: 0,
            inputs: None,
            held_out: None,
            moments: OnceLock::new(),
        }
    }

    /// The rows that are kept out of the fit, with the same features and scaling.
    pub fn held_out(&self) -> Option<&Self> {
        self.held_out.as_deref()
    }

    /// The labels of the classes that only held-out rows have.
    pub fn unseen_classes(&self) -> Vec<&str> {
        let (Some(classes), Some(_)) = (&self.classes, &self.held_out) else { return Vec::new() };
        let is_seen = |class: usize| self.y.iter().any(|y| class_of(*y) == class);
        (0..classes.len()).filter(|class| !is_seen(*class)).map(|class| classes[class].as_str()).collect()
    }

    pub(super) fn y_mut(&mut self) -> &mut [f64] {
        &mut self.y
    }

    pub(super) fn set_feature(&mut self, feature: usize, values: &[f64]) {
        for (row, value) in self.x.chunks_exact_mut(self.features.len()).zip(values) {
            row[feature] = *value;
        }
    }

    /// With the features that `expansion` makes of the present ones.
    pub(super) fn expanded(self, expansion: Expansion) -> Result<Self> {
        let cells = self.len() * expansion.names.len();
        if cells as u64 > MAX_CELLS {
            return Err(too_large());
        }
        let mut x = Numbers::zeros(cells)?;
        expansion.apply(&self.x, self.width(), &mut x);
        let features = expansion.names.clone();
        let is_drawable = !expansion.has_labels();
        let inputs = Inputs { names: self.features, values: self.x, expansion: Arc::new(expansion) };
        Ok(Self { x, features, inputs: is_drawable.then_some(inputs), ..self })
    }

    pub(super) fn partitioned(&self, partition: &Partition) -> Result<Self> {
        let held_out = Some(Box::new(self.subset(&partition.held_out)?));
        Ok(Self { held_out, skipped: self.skipped, ..self.subset(&partition.fitted)? })
    }

    fn subset(&self, positions: &[usize]) -> Result<Self> {
        let mut subset = Self::new(
            self.x.select_rows(self.width(), positions)?,
            self.y.select_rows(1, positions)?,
            self.features.clone(),
            self.target.clone(),
        );
        subset.classes.clone_from(&self.classes);
        if let Some(Inputs { names, values, expansion }) = &self.inputs {
            let values = values.select_rows(names.len(), positions)?;
            subset.inputs = Some(Inputs { names: names.clone(), values, expansion: expansion.clone() });
        }
        Ok(subset)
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
        self.subset(&self.spread(count)).ok()
    }

    pub fn varies(&self, feature: usize) -> bool {
        self.rows().iter().any(|(x, _)| x[feature] != self.x[feature])
    }

    /// Scales each feature to mean 0 and population deviation 1. One that never varies is only centred.
    pub(super) fn standardize(&mut self) {
        let means = self.column_means(&vec![0.0; self.width()], |x, _| x);
        let variances = self.column_means(&means, |x, mean| (x - mean).powi(2));
        let of_feature = |feature: usize| {
            if self.varies(feature) {
                Moments { mean: means[feature], deviation: variances[feature].sqrt() }
            } else {
                Moments { mean: self.x[feature], deviation: 1.0 }
            }
        };
        let scaling: Vec<Moments> = (0..self.width()).map(of_feature).collect();
        scale(&mut self.x, &scaling);
        if let Some(held_out) = &mut self.held_out {
            scale(&mut held_out.x, &scaling);
            held_out.scaling = Some(scaling.clone());
        }
        self.scaling = Some(scaling);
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

    /// The columns that the features come from: one, for all the powers of x.
    pub fn input_names(&self) -> &[String] {
        self.inputs.as_ref().map_or(&self.features, |inputs| &inputs.names)
    }

    /// One of a row's inputs, in its original units.
    pub fn input(&self, row: usize, input: usize) -> f64 {
        if let Some(inputs) = &self.inputs {
            return inputs.values[row * inputs.names.len() + input];
        }
        let stored = self.rows().features(row)[input];
        self.scaling
            .as_ref()
            .map_or(stored, |scaling| scaling[input].mean + scaling[input].deviation * stored)
    }

    /// The features that rows with these inputs would have. Both lie row by row.
    pub fn features_at(&self, inputs: &[f64]) -> Vec<f64> {
        let mut features = inputs.to_vec();
        if let Some(Inputs { names, expansion, .. }) = &self.inputs {
            features = vec![0.0; inputs.len() / names.len() * self.width()];
            expansion.apply(inputs, names.len(), &mut features);
        }
        if let Some(scaling) = &self.scaling {
            scale(&mut features, scaling);
        }
        features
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

/// The place among [`Dataset::classes`] of the class with the target `y`.
pub fn class_of(y: f64) -> usize {
    y.max(0.0) as usize
}

/// `features` lie row by row.
fn scale(features: &mut [f64], scaling: &[Moments]) {
    for row in features.chunks_exact_mut(scaling.len()) {
        for (x, column) in row.iter_mut().zip(scaling) {
            *x = (*x - column.mean) / column.deviation;
        }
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
        data.standardize();
        assert_eq!(data.x(), array![[-1.0], [1.0]]);
        assert_eq!(data.input(1, 0), 30.0);
        assert_eq!(data.features_at(&[10.0]), [-1.0]);
        // 5·(x − 20)/10 + 1 = 0.5x − 9
        assert_eq!(data.unscaled(array![5.0, 1.0].view()), Some(vec![0.5, -9.0]));
    }

    #[test]
    fn a_constant_column_is_only_centred() {
        let mut data = column(&[2.0, 2.0]);
        data.standardize();
        assert_eq!(data.x(), array![[0.0], [0.0]]);
    }

    #[test]
    fn a_spread_takes_one_row_from_each_stretch() {
        let positions = column(&[0.0; 100]).spread(10);
        assert_eq!(positions.iter().map(|position| position / 10).collect::<Vec<_>>(), Vec::from_iter(0..10));
    }
}
