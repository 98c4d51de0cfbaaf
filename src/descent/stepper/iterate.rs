//! A point of the descent, in memory that is used again from step to step.

use crate::descent::{BestHoldout, Plan, Row, Watch};
use crate::real::{Real, inexact};

/// θ(t) with what is known there. The fields are those of a [`Row`].
#[derive(Clone, Debug)]
pub struct Iterate<R> {
    pub t: u64,
    pub seen: u64,
    /// Its place among the plan's phases.
    pub phase: usize,
    pub theta: Vec<R>,
    pub state: Vec<R>,
    pub gradient: Vec<R>,
    pub loss: R,
    pub full_loss: Option<f64>,
    /// How far the full gradient is from zero, where that is not simply the length of `gradient`.
    pub slope: Option<f64>,
    pub holdout_loss: Option<f64>,
    pub best_holdout: Option<BestHoldout>,
    pub watch: Watch,
}

impl<R: Real> Iterate<R> {
    /// At step 0, with the loss and the gradient still to be worked out.
    pub fn unobserved(theta: Vec<R>, state: Vec<R>) -> Self {
        Self {
            t: 0,
            seen: 0,
            phase: 0,
            gradient: vec![R::of(0.0); theta.len()],
            theta,
            state,
            loss: R::of(0.0),
            full_loss: None,
            slope: None,
            holdout_loss: None,
            best_holdout: None,
            watch: Watch::default(),
        }
    }

    pub fn of_row(plan: &Plan, row: &Row) -> Self {
        Self {
            t: row.t,
            seen: row.seen,
            phase: plan.phase_index(row.t),
            theta: inexact(row.theta),
            state: inexact(row.state),
            gradient: inexact(row.gradient),
            loss: R::inexact(row.loss),
            full_loss: row.full_loss,
            slope: row.residual,
            holdout_loss: row.holdout_loss,
            best_holdout: row.best_holdout,
            watch: row.watch,
        }
    }
}
