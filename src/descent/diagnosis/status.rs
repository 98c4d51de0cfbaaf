//! One word for what the latest steps have been doing.

use super::{divergence, is_overfitting};
use crate::descent::{History, Plan, Row, Series, Stepper};
use crate::message::Message;
use crate::named_choices;
use crate::real::{difference, distance, dot, length};
use std::sync::Arc;

/// How many of the latest rows are looked at.
const ROWS_BEHIND: usize = 40;
/// The same where they have first to be made, which is done only up to this cost of a step in nanoseconds.
const ROWS_AHEAD: u64 = 10;
const MAX_COST_AHEAD: f64 = 1e6;
const MAX_CYCLE_LENGTH: usize = 9;

/// A change of this share of a loss, or of θ, is rounding.
const ROUNDING: f64 = 1e-12;
/// A run crawls when a step keeps more than this share of the slope, and gains less than this of the loss.
const CRAWLING_SLOPE: f64 = 0.99;
const CRAWLING_GAIN: f64 = 0.03;
const CRAWLING_GAIN_OF_A_NETWORK: f64 = 1e-4;

named_choices! {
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
        /// It does well on the fitted rows, and badly on those that are held out.
        Overfitting = "overfitting",
    }
}

impl Status {
    pub fn word(self) -> Message {
        Message::new(format!("status-{}", self.name()))
    }

    /// At step `t` of a run that has come that far.
    pub fn at(plan: &Arc<Plan>, history: &History, t: u64) -> Self {
        let rows: Vec<Row> = history.measured(plan, t).take(ROWS_BEHIND).collect();
        let status = Self::of(plan, t, &rows, &|t| history.row(t));
        if status != Self::Diverging
            && rows.first().is_some_and(|row| is_overfitting(plan, row, &|| history.row(t)))
        {
            return Self::Overfitting;
        }
        let is_gaining = matches!(status, Self::Converging | Self::Crawling | Self::Improving);
        // Between two kicks from a kink, a long slide can look like progress.
        if is_gaining && plan.tuning(t).meets_kinks(&plan.problem) && was_better(plan, history, t) {
            return Self::Wandering;
        }
        status
    }

    /// Takes a few more steps, if they are cheap, to see what the run is doing.
    pub fn ahead(stepper: &Stepper) -> Option<Self> {
        let plan = stepper.plan();
        let first = stepper.t();
        if plan.step_cost(first) > MAX_COST_AHEAD || plan.tuning(first).batching.is_some() {
            return None;
        }
        let mut ahead = stepper.clone();
        let mut recent = History::default();
        recent.push(&ahead.row());
        while recent.len() < ROWS_AHEAD {
            let Ok(()) = ahead.advance() else { break };
            recent.push(&ahead.row());
        }
        // A history numbers its rows from 0.
        let mut rows: Vec<Row> = recent.rows_from(0).map(|row| Row { t: first + row.t, ..row }).collect();
        rows.reverse();
        Some(Self::of(plan, ahead.t(), &rows, &|t| rows.iter().find(|row| row.t == t).copied()))
    }

    /// `rows` are the latest ones that know their full loss, newest first; `t` is the present step.
    fn of<'a>(plan: &'a Arc<Plan>, t: u64, rows: &'a [Row<'a>], whole_row: WholeRow<'a>) -> Self {
        let Some(now) = rows.first() else { return Self::Sampling };
        if now.t == t && plan.has_converged(now) {
            return Self::Converged;
        }
        if rows.len() == 1 {
            return if t == 0 { Self::Starting } else { Self::Sampling };
        }
        // Rows from before the last change say nothing about the present settings.
        let phase = plan.phase(now.t - 1);
        let in_phase = rows.iter().take_while(|row| row.t >= phase.from).count();
        let recent = RecentRows { plan, rows: &rows[..in_phase.max(2)], whole_row };
        let status =
            if phase.tuning.batching.is_some() { recent.status_with_batches() } else { recent.status() };
        if plan.problem.has_hidden_layers()
            && matches!(status, Self::Converging | Self::Crawling | Self::Improving)
        {
            return recent.pace_of_a_network();
        }
        status
    }
}

/// Gives the row of a step with its vectors, which may take work.
type WholeRow<'a> = &'a dyn Fn(u64) -> Option<Row<'a>>;

/// The scalars of two or more rows that know their full loss, newest first.
struct RecentRows<'a> {
    plan: &'a Arc<Plan>,
    rows: &'a [Row<'a>],
    whole_row: WholeRow<'a>,
}

impl RecentRows<'_> {
    fn status_with_batches(&self) -> Status {
        if self.is_record_low() {
            Status::Converging
        } else if self.is_record_high() && self.is_diverging() {
            Status::Diverging
        } else {
            Status::Wandering
        }
    }

    /// A network's slope tells little of where it will end, and it learns well at a pace that is slow elsewhere.
    fn pace_of_a_network(&self) -> Status {
        let loss = self.loss(self.now());
        let is_slow = self.loss(self.before()) - loss < CRAWLING_GAIN_OF_A_NETWORK * loss.abs();
        if is_slow { Status::Crawling } else { Status::Improving }
    }

    fn status(&self) -> Status {
        let loss = self.loss(self.now());
        let loss_before = self.loss(self.before());
        let slope = self.now().residual.unwrap_or(0.0);
        let slope_before = self.before().residual.unwrap_or(0.0);
        if self.cycles() {
            return Status::Cycling;
        }
        if self.is_record_high() && slope > slope_before && self.is_diverging() {
            return Status::Diverging;
        }
        if self.has_risen_since(self.before()) || self.has_passed_the_bottom() {
            return Status::Overshooting;
        }
        if slope >= slope_before {
            return if loss < loss_before { Status::Improving } else { Status::Crawling };
        }
        let is_slow =
            slope > CRAWLING_SLOPE * slope_before && loss_before - loss < CRAWLING_GAIN * loss.abs();
        if is_slow { Status::Crawling } else { Status::Converging }
    }

    fn is_diverging(&self) -> bool {
        let mut rows = self.rows.to_vec();
        // With batches, only the latest is gone on from.
        let compared = if self.plan.tuning(self.now().t).batching.is_some() { 1 } else { 2 };
        for row in &mut rows[..compared] {
            *row = self.whole(row);
        }
        divergence::is_under_way(self.plan, &rows)
    }

    fn whole(&self, row: &Row) -> Row<'_> {
        (self.whole_row)(row.t).unwrap_or_default()
    }

    fn now(&self) -> &Row<'_> {
        &self.rows[0]
    }

    fn before(&self) -> &Row<'_> {
        &self.rows[1]
    }

    /// Signed so that lower is better.
    fn loss(&self, row: &Row) -> f64 {
        self.plan.problem.sign() * row.full_loss.unwrap_or(row.loss)
    }

    fn has_risen_since(&self, earlier: &Row) -> bool {
        let then = self.loss(earlier);
        self.loss(self.now()) > then + ROUNDING * then.abs()
    }

    fn is_record_high(&self) -> bool {
        self.rows[1..].iter().all(|earlier| self.has_risen_since(earlier))
    }

    fn is_record_low(&self) -> bool {
        self.rows[1..].iter().all(|earlier| self.loss(self.now()) < self.loss(earlier))
    }

    /// Whether θ moves, and is back where it was a few steps ago.
    fn cycles(&self) -> bool {
        const SAME_PLACE: f64 = 1e-6;
        let theta = self.whole(self.now()).theta;
        let step = distance(theta, self.whole(self.before()).theta);
        let mut earlier = self.rows.iter().take(MAX_CYCLE_LENGTH + 1).skip(2);
        step > ROUNDING * length(theta)
            && earlier.any(|row| distance(theta, self.whole(row).theta) <= SAME_PLACE * step)
    }

    /// Whether the last step went past the lowest point on its line.
    fn has_passed_the_bottom(&self) -> bool {
        const LEVEL: f64 = 1e-6;
        let problem = &self.plan.problem;
        let [now, before] = [self.now(), self.before()].map(|row| self.whole(row));
        let step = difference(now.theta, before.theta);
        let slope_at =
            |row: Row| dot(&step, &self.plan.tuning(row.t).whole_gradient(problem, row.theta, row.gradient));
        problem.sign() * slope_at(now) > LEVEL * slope_at(before).abs()
    }
}

/// Whether the run has had a better loss since its settings last changed.
fn was_better(plan: &Plan, history: &History, t: u64) -> bool {
    const STRETCHES: u64 = 64;
    const MIN_SETBACK: f64 = 1e-9;
    let Some(now) = history.measured(plan, t).next().and_then(|row| row.full_loss) else { return false };
    let since = plan.phase(t).from;
    let is_better = |loss: f64| plan.problem.sign() * (now - loss) > MIN_SETBACK * now.abs();
    let outline = history.outline(Series::FullLoss, t, STRETCHES);
    outline.into_iter().any(|(step, loss)| step >= since && is_better(loss))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    /// x ← (1 − 2γ)·x
    fn status_on_a_parabola(rate: f64) -> Option<Status> {
        let plan = &scene(&format!("function=x^2 start=1 lr={rate}")).plans[0];
        Status::ahead(&Stepper::start(plan).unwrap())
    }

    #[test]
    fn a_rising_rate_goes_from_crawling_to_diverging() {
        assert_eq!(status_on_a_parabola(0.001), Some(Status::Crawling));
        assert_eq!(status_on_a_parabola(0.1), Some(Status::Converging));
        assert_eq!(status_on_a_parabola(0.9), Some(Status::Overshooting));
        assert_eq!(status_on_a_parabola(1.0), Some(Status::Cycling));
        assert_eq!(status_on_a_parabola(1.1), Some(Status::Diverging));
    }
}
