//! One word for what the latest steps have been doing.

use super::divergence;
use crate::descent::{History, Plan, Row, Series, Stepper};
use crate::message::Message;
use crate::real::{distance, dot, length};
use std::sync::Arc;

crate::named_choices! {
    pub enum Status {
        Starting = "starting",
        Converging = "converging",
        Crawling = "crawling",
        /// Improving, on a slope that is not yet flattening.
        Improving = "improving",
        Overshooting = "overshooting",
        Cycling = "cycling",
        Diverging = "diverging",
        /// With batches or kinks: the full loss has stopped falling.
        Wandering = "wandering",
        /// With batches: the full loss has been measured only once.
        Sampling = "sampling",
        Converged = "converged",
    }
}

impl Status {
    /// How many of the latest rows are looked at.
    const WINDOW: usize = 40;

    pub fn word(self) -> Message {
        Message::new(format!("status-{}", self.name()))
    }

    pub fn at(plan: &Arc<Plan>, history: &History, t: u64) -> Self {
        let status = Self::of(plan, t, &history.measured(plan, t).take(Self::WINDOW).collect::<Vec<_>>());
        let gaining = matches!(status, Self::Converging | Self::Crawling | Self::Improving);
        // Between two kicks from a kink, a long slide can look like progress.
        if gaining && !plan.problem.is_smooth() && was_better(plan, history, t) {
            Self::Wandering
        } else {
            status
        }
    }

    /// Takes a few more steps, if they are cheap, to see what the run is doing.
    pub fn ahead(stepper: &Stepper) -> Option<Self> {
        let (plan, t) = (stepper.plan(), stepper.row().t);
        if plan.step_cost(t) > 1e6 || plan.tuning(t).batching.is_some() {
            return None;
        }
        let (mut ahead, mut recent) = (stepper.clone(), History::default());
        recent.push(&ahead.row());
        while recent.len() < 10 && ahead.advance().is_ok() {
            recent.push(&ahead.row());
        }
        let rows: Vec<_> = (0..recent.len())
            .rev()
            .filter_map(|index| Some(Row { t: t + index, ..recent.row(index)? }))
            .collect();
        Some(Self::of(plan, rows[0].t, &rows))
    }

    /// `rows` are the latest ones that know their full loss, newest first; `t` is the present step.
    fn of(plan: &Arc<Plan>, t: u64, rows: &[Row]) -> Self {
        let Some(now) = rows.first() else { return Self::Sampling };
        if now.t == t && plan.has_converged(now) {
            return Self::Converged;
        }
        if rows.len() == 1 {
            return if t == 0 { Self::Starting } else { Self::Sampling };
        }
        // Rows from before the last change say nothing about the present settings.
        let since = plan.phase(now.t - 1).from;
        let rows = &rows[..rows.iter().take_while(|row| row.t >= since).count().max(2)];
        let losses: Vec<f64> =
            rows.iter().map(|row| plan.problem.sign() * row.full_loss.unwrap_or(row.loss)).collect();
        let slopes: Vec<f64> = rows.iter().map(|row| row.residual.unwrap_or(0.0)).collect();
        let rose = |from: f64| losses[0] > from + 1e-12 * from.abs();
        let record_high = losses[1..].iter().all(|loss| rose(*loss));
        if plan.tuning(now.t - 1).batching.is_some() {
            return match losses[1..].iter().all(|loss| losses[0] < *loss) {
                true => Self::Converging,
                false if record_high && divergence::is_under_way(plan, rows) => Self::Diverging,
                false => Self::Wandering,
            };
        }
        if cycles(rows) {
            Self::Cycling
        } else if record_high && slopes[0] > slopes[1] && divergence::is_under_way(plan, rows) {
            Self::Diverging
        } else if rose(losses[1]) || turned_back(plan, rows) {
            Self::Overshooting
        } else if slopes[0] >= slopes[1] {
            if losses[0] < losses[1] { Self::Improving } else { Self::Crawling }
        } else if slopes[0] > 0.99 * slopes[1] && losses[1] - losses[0] < 0.03 * losses[0].abs() {
            Self::Crawling
        } else {
            Self::Converging
        }
    }
}

/// Whether the run has had a better loss since its settings last changed.
fn was_better(plan: &Plan, history: &History, t: u64) -> bool {
    let (sign, since) = (plan.problem.sign(), plan.phase(t).from);
    let now = history.measured(plan, t).next().and_then(|row| row.full_loss).unwrap_or(f64::NAN);
    let mut earlier = history.outline(Series::FullLoss, t, 64).into_iter();
    earlier.any(|(step, loss)| step >= since && sign * (now - loss) > 1e-9 * now.abs())
}

fn cycles(rows: &[Row]) -> bool {
    let step = distance(rows[0].theta, rows[1].theta);
    let returned = |earlier: &Row| distance(rows[0].theta, earlier.theta) <= 1e-6 * step;
    step > 1e-12 * length(rows[0].theta) && rows.iter().skip(2).take(8).any(returned)
}

/// Whether the last step went past the lowest point on its line.
fn turned_back(plan: &Plan, rows: &[Row]) -> bool {
    let step: Vec<f64> = rows[0].theta.iter().zip(rows[1].theta).map(|(now, before)| now - before).collect();
    plan.problem.sign() * dot(&step, rows[0].gradient) > 1e-6 * dot(&step, rows[1].gradient).abs()
}
