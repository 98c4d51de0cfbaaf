//! Choosing the rate anew at each step, by trying it.

use super::Stop;
use crate::objective::Problem;
use crate::real::{Real, values};

crate::named_choices! {
    pub enum LineSearch {
        Backtracking = "backtracking",
        Exact = "exact",
    }
}

/// The share of the promised decrease that Armijo's condition asks for.
const ARMIJO: f64 = 1e-4;

/// A point that a step reaches, signed so that lower is better.
pub struct Trial {
    theta: Vec<f64>,
    loss: f64,
    gradient: Vec<f64>,
}

impl Trial {
    pub fn new<R: Real>(problem: &Problem, theta: &[R], loss: R, gradient: &[R]) -> Self {
        let gradient = gradient.iter().map(|entry| problem.sign() * entry.value()).collect();
        Self { theta: values(theta), loss: problem.sign() * loss.value(), gradient }
    }

    /// The change in loss that the gradient here promises for a move from `from` to `to`.
    fn promise(&self, from: &Self, to: &Self) -> f64 {
        self.gradient
            .iter()
            .zip(from.theta.iter().zip(&to.theta))
            .map(|(slope, (a, b))| slope * (b - a))
            .sum()
    }
}

pub trait Line<R> {
    fn origin(&self) -> Trial;
    /// Whether projection can bend the line.
    fn bends(&self) -> bool;
    fn trial(&mut self, rate: R) -> Result<Trial, Stop>;
}

#[inline(never)]
pub fn search<R: Real>(kind: LineSearch, line: &mut impl Line<R>, rate: R) -> Result<R, Stop> {
    match kind {
        LineSearch::Backtracking => backtrack(line, rate),
        LineSearch::Exact => exact(line, rate.value()).map(R::inexact),
    }
}

/// Halves γ until L(θ′) ≤ L(θ) + c·∇L·(θ′ − θ).
fn backtrack<R: Real>(line: &mut impl Line<R>, mut rate: R) -> Result<R, Stop> {
    let origin = line.origin();
    for halvings in 0..1_100 {
        match line.trial(rate) {
            Ok(trial) if trial.theta == origin.theta && halvings > 0 => break,
            Ok(trial) if trial.loss <= origin.loss + ARMIJO * origin.promise(&origin, &trial).min(0.0) => {
                return Ok(rate);
            }
            Err(Stop::Singular) => return Err(Stop::Singular),
            _ => rate = rate * R::of(0.5),
        }
    }
    Err(Stop::Stalled)
}

/// Finds where the slope along the line turns from down to up. The slope, unlike the loss, pins the
/// place to full precision.
fn exact<R: Real>(line: &mut impl Line<R>, guess: f64) -> Result<f64, Stop> {
    let origin = line.origin();
    let first = line.trial(R::inexact(guess))?;
    if first.theta == origin.theta {
        return Ok(guess);
    }
    let initial = origin.promise(&origin, &first) / guess;
    if initial >= 0.0 {
        return Err(Stop::Stalled);
    }
    // No slope stands for "too far": undefined there, or above the start.
    let mut slope_at = |rate: f64| {
        let rounding = 1e-14 * origin.loss.abs();
        let trial = line.trial(R::inexact(rate)).ok().filter(|trial| trial.loss.is_finite())?;
        let back = if line.bends() { 1e-4 * rate } else { rate };
        let before = if line.bends() { Some(line.trial(R::inexact(rate - back)).ok()?) } else { None };
        let slope = trial.promise(before.as_ref().unwrap_or(&origin), &trial) / back;
        Some(slope).filter(|slope| *slope > 0.0 || slope.is_finite() && trial.loss <= origin.loss + rounding)
    };
    let (mut low, mut high) = ((0.0, initial), (guess, slope_at(guess)));
    while let (rate, Some(slope @ ..0.0)) = high {
        if rate > 1e30 * guess {
            return Err(Stop::Stalled);
        }
        (low, high) = ((rate, slope), (4.0 * rate, slope_at(4.0 * rate)));
    }
    for round in 0..200 {
        let (width, flat) = (high.0 - low.0, |slope: f64| slope.abs() <= 1e-13 * initial.abs());
        if high.1.is_some_and(flat) {
            return Ok(high.0);
        }
        if flat(low.1) || width <= 1e-14 * high.0 {
            break;
        }
        // The secant is exact for a quadratic; bisecting in turn keeps the bracket shrinking.
        let share = high.1.filter(|_| round % 2 == 0).map_or(0.5, |slope| low.1 / (low.1 - slope));
        let rate = low.0 + share * width;
        match slope_at(rate) {
            Some(slope @ ..0.0) => low = (rate, slope),
            slope => high = (rate, slope),
        }
    }
    if low.0 > 0.0 { Ok(low.0) } else { Err(Stop::Stalled) }
}
