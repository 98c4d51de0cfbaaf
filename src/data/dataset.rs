//! The numbers that a model is fitted to.

use super::numbers::Numbers;
use std::sync::OnceLock;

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
    pub scaling: Option<Vec<(f64, f64)>>,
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

/// Some rows, side by side in memory.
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

    /// At most `count` positions, spread over the rows without falling in step with any period in them.
    pub fn spread(&self, count: usize) -> Vec<usize> {
        let (count, golden) = (count.min(self.len()), 0.618_033_988_749_895);
        let edge = |index: usize| index * self.len() / count;
        (0..count)
            .map(|index| {
                edge(index)
                    + ((index as f64 * golden).fract() * (edge(index + 1) - edge(index)) as f64) as usize
            })
            .collect()
    }

    /// None if there is no memory for it.
    pub fn sample(&self, count: usize) -> Option<Self> {
        let (chosen, rows) = (self.spread(count), self.rows());
        let (mut x, mut y) =
            (Numbers::zeros(chosen.len() * rows.width).ok()?, Numbers::zeros(chosen.len()).ok()?);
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
        let (width, count) = (self.width(), self.len() as f64);
        let cells = &mut *self.x;
        let mean_of = |term: &dyn Fn(&[f64], &mut [f64])| {
            let mut sums = vec![0.0; width];
            cells.chunks_exact(width).for_each(|row| term(row, &mut sums));
            sums.into_iter().map(|sum| sum / count).collect::<Vec<_>>()
        };
        let means = mean_of(&|row, sums| sums.iter_mut().zip(row).for_each(|(sum, x)| *sum += x));
        let variances = mean_of(&|row, sums| {
            sums.iter_mut().zip(row).zip(&means).for_each(|((sum, x), mean)| *sum += (x - mean).powi(2))
        });
        let scaling: Vec<(f64, f64)> = means.into_iter().zip(variances.into_iter().map(f64::sqrt)).collect();
        for row in cells.chunks_exact_mut(width) {
            row.iter_mut().zip(&scaling).for_each(|(x, (mean, deviation))| *x = (*x - mean) / deviation);
        }
        self.scaling = Some(scaling);
        Ok(())
    }

    /// A linear model's weights and intercept in the features' original units.
    pub fn unscaled(&self, theta: &[f64]) -> Option<Vec<f64>> {
        let scaling = self.scaling.as_ref()?;
        let weights = || theta.iter().zip(scaling).map(|(weight, (_, deviation))| weight / deviation);
        let shift: f64 = weights().zip(scaling).map(|(weight, (mean, _))| weight * mean).sum();
        Some(weights().chain([theta.get(self.width()).unwrap_or(&0.0) - shift]).collect())
    }
}
