//! Where each run will go from the cursor, if its settings are left as they are.

use super::{ChartContext, Trace};
use crate::cancel;
use crate::descent::diagnosis::Status;
use crate::descent::{History, Plan, Row, SavedRow, Stepper, Stop};
use crate::jobs::{NotInKey, Request};
use crate::message::Message;
use crate::msg;
use std::hash::Hash;
use std::sync::Arc;

/// For all the runs together, in rough nanoseconds and in bytes.
const BUDGET: f64 = 5e7;
const MAX_BYTES: usize = 1 << 20;
const MAX_STEPS: u64 = 5_000;
/// A forecast that could not see so far is not made.
const MIN_STEPS: u64 = 8;
/// One serves until the cursor has gone this part of its way, so that a step seldom needs a new one.
const REUSE_DIVISOR: u64 = 4;
/// What a stored row takes besides its vectors, roughly.
const SCALARS_IN_A_ROW: usize = 10;

/// What a run comes to. Steps are counted from the cursor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Converges {
        steps: u64,
    },
    /// `patience` ends it.
    StopsEarly {
        steps: u64,
    },
    Diverges,
    Cycles,
    /// No further step can be taken.
    Halts {
        steps: u64,
    },
    /// The run's limit or the forecast's comes first.
    Unfinished {
        steps: u64,
    },
}

impl Outcome {
    pub fn words(self) -> Message {
        match self {
            Self::Converges { steps } => msg!("forecast-converges", steps = steps),
            Self::StopsEarly { steps } => msg!("forecast-early", steps = steps),
            Self::Diverges => msg!("forecast-diverges"),
            Self::Cycles => msg!("forecast-cycles"),
            Self::Halts { steps } => msg!("forecast-halts", steps = steps),
            Self::Unfinished { steps } => msg!("forecast-unfinished", steps = steps),
        }
    }
}

/// The rows of one run after its cursor.
pub struct Forecast {
    stretch: Arc<Stretch>,
    cursor: u64,
    pub last: u64,
    pub outcome: Outcome,
}

/// Some rows of a run, which may begin before the cursor and go on past convergence.
pub struct Stretch {
    first: u64,
    /// Numbered from 0.
    rows: History,
    /// Why there is no row after the last, if it is not only that none was asked for.
    stop: Option<Stop>,
    /// What the run does just after its last row.
    status: Option<Status>,
}

impl Stretch {
    fn rows_after(&self, t: u64) -> impl Iterator<Item = Row<'_>> {
        self.rows.rows_from(t + 1 - self.first).map(|row| Row { t: self.first + row.t, ..row })
    }
}

impl Forecast {
    /// None for a run that has converged or ended.
    fn new(stretch: &Arc<Stretch>, trace: &Trace) -> Option<Self> {
        let cursor = trace.row.t;
        let end = stretch.first + stretch.rows.len() - 1;
        if !(stretch.first..end).contains(&cursor) || trace.plan.has_converged(&trace.row) {
            return None;
        }
        let converged = stretch.rows_after(cursor).find(|row| trace.plan.has_converged(row)).map(|row| row.t);
        let had_patience = !trace
            .history
            .measured(trace.plan, cursor)
            .next()
            .is_some_and(|row| trace.plan.is_out_of_patience(&row));
        let mut before_then =
            stretch.rows_after(cursor).take_while(|row| had_patience && converged.is_none_or(|t| row.t < t));
        let early = before_then.find(|row| trace.plan.is_out_of_patience(row)).map(|row| row.t);
        let last = early.or(converged).unwrap_or(end);
        let steps = last - cursor;
        let outcome = match (stretch.stop, stretch.status) {
            _ if early.is_some() => Outcome::StopsEarly { steps },
            _ if converged.is_some() => Outcome::Converges { steps },
            (Some(Stop::Diverged), _) | (None, Some(Status::Diverging)) => Outcome::Diverges,
            (Some(_), _) => Outcome::Halts { steps },
            (None, Some(Status::Cycling)) => Outcome::Cycles,
            (None, _) => Outcome::Unfinished { steps },
        };
        Some(Self { stretch: stretch.clone(), cursor, last, outcome })
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.stretch.rows_after(self.cursor).take_while(|row| row.t <= self.last)
    }

    /// Its last row, unless the run diverges.
    pub fn destination(&self) -> Option<Row<'_>> {
        if self.outcome == Outcome::Diverges { None } else { self.stretch.rows_after(self.last - 1).next() }
    }
}

impl ChartContext<'_> {
    /// One for each run. All are None while they are turned off or being computed.
    pub fn forecasts(&self) -> Vec<Option<Forecast>> {
        let stretches = self.stretches().unwrap_or_default();
        let runs = self.runs.iter().enumerate();
        runs.map(|(run, trace)| Forecast::new(stretches.get(run)?, trace)).collect()
    }

    /// That of the run in focus.
    pub fn forecast(&self) -> Option<Forecast> {
        Forecast::new(self.stretches()?.get(self.focus)?, &self.focused())
    }

    pub(super) fn has_forecast(&self) -> bool {
        self.wants_forecast && !self.hidden
    }

    fn stretches(&self) -> Option<Vec<Arc<Stretch>>> {
        if !self.has_forecast() {
            return None;
        }
        let runs = self.runs.iter().map(|trace| StretchRequest::new(trace, self.runs.len()));
        self.cache.forecasts.get_or_stand_in(ForecastRequest { runs: runs.collect::<Option<_>>()? })
    }
}

#[derive(Hash)]
pub struct ForecastRequest {
    runs: Vec<StretchRequest>,
}

#[derive(Hash)]
struct StretchRequest {
    plan: Arc<Plan>,
    first: u64,
    last: u64,
    first_row: NotInKey<SavedRow>,
}

impl StretchRequest {
    /// `runs` share the budget.
    fn new(trace: &Trace, runs: usize) -> Option<Self> {
        let Trace { plan, row, .. } = *trace;
        let numbers = SCALARS_IN_A_ROW + row.theta.len() + row.gradient.len() + row.state.len();
        let by_memory = (MAX_BYTES / (runs * numbers * size_of::<f64>())) as u64;
        let by_time = (BUDGET / (runs as f64 * dearest_step_from(plan, row.t))) as u64;
        let steps = MAX_STEPS.min(by_memory).min(by_time);
        if steps < MIN_STEPS {
            return None;
        }
        let first = row.t - row.t % (steps / REUSE_DIVISOR);
        // Playing stops at the run's length. Past that, the run is given as long again.
        let length = plan.length().max(1);
        let end = (row.t / length + 1).saturating_mul(length);
        let first_row = NotInKey(SavedRow::from(&trace.history.row(first)?));
        Some(Self { plan: plan.clone(), first, last: end.min(first + steps), first_row })
    }

    fn compute(self) -> Stretch {
        let mut stepper = Stepper::<f64>::resume(&self.plan, &self.first_row.row());
        let mut rows = History::default();
        rows.push(&self.first_row.row());
        for _ in self.first..self.last {
            cancel::checkpoint();
            if let Err(stop) = stepper.advance() {
                return Stretch { first: self.first, rows, stop: Some(stop), status: None };
            }
            rows.push(&stepper.row());
        }
        // A change that is still to come may alter everything.
        let is_settled = self.plan.phases.iter().all(|phase| phase.from <= self.last);
        let is_steady = is_settled && self.plan.tuning(self.last).schedule.is_none();
        Stretch {
            first: self.first,
            rows,
            stop: None,
            status: if is_steady { Status::ahead(&stepper) } else { None },
        }
    }
}

fn dearest_step_from(plan: &Plan, t: u64) -> f64 {
    let later_phases = plan.phases.iter().map(|phase| phase.from).filter(|from| *from > t);
    later_phases.chain([t]).map(|t| plan.mean_step_cost(t)).fold(0.0, f64::max)
}

impl Request for ForecastRequest {
    type Output = Vec<Arc<Stretch>>;

    fn cost(&self) -> f64 {
        self.runs
            .iter()
            .map(|run| (run.last - run.first) as f64 * dearest_step_from(&run.plan, run.first))
            .sum()
    }

    fn compute(self) -> Self::Output {
        self.runs.into_iter().map(|run| Arc::new(run.compute())).collect()
    }

    /// An earlier stretch of the same runs is still true.
    fn subject(&self) -> impl Hash {
        self.runs.iter().map(|run| &run.plan).collect::<Vec<_>>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::testing::ChartFixture;

    fn outcome(settings: &str, t: u64) -> Option<Outcome> {
        let fixture = ChartFixture::new(settings, t);
        Some(ChartContext { wants_forecast: true, ..fixture.context() }.forecast()?.outcome)
    }

    #[test]
    fn convergence_is_counted_from_the_cursor() {
        // The gradient is 2·(1/2)ᵗ, which is first below 0.001 at t = 11.
        let settings = "function=x^2 start=1 lr=0.25 tol=0.001";
        assert_eq!(outcome(settings, 0), Some(Outcome::Converges { steps: 11 }));
        assert_eq!(outcome(settings, 10), Some(Outcome::Converges { steps: 1 }));
        assert_eq!(outcome(settings, 11), None);
    }

    #[test]
    fn the_limit_of_the_rate_parts_the_outcomes() {
        assert_eq!(
            outcome("function=x^2 start=1 lr=0.999 steps=50", 0),
            Some(Outcome::Unfinished { steps: 50 })
        );
        assert_eq!(outcome("function=x^2 start=1 lr=1 steps=50", 0), Some(Outcome::Cycles));
        assert_eq!(outcome("function=x^2 start=1 lr=1.001 steps=50", 0), Some(Outcome::Diverges));
        assert_eq!(outcome("function=x^2 start=1 lr=9", 0), Some(Outcome::Diverges));
    }

    #[test]
    fn a_rate_that_will_yet_fall_is_not_said_to_diverge() {
        let settings = "function=x^2 start=1 lr=1.5 schedule=1.5/(1+t/1000) steps=30";
        assert_eq!(outcome(settings, 0), Some(Outcome::Unfinished { steps: 30 }));
    }

    #[test]
    fn a_step_that_cannot_be_taken_ends_it() {
        assert_eq!(outcome("function=ln(x) start=1 lr=0.5", 0), Some(Outcome::Halts { steps: 1 }));
    }

    #[test]
    fn it_sees_no_further_than_its_bound() {
        let endless = "function=x lr=0.1 steps=1000000000";
        assert_eq!(outcome(endless, 0), Some(Outcome::Unfinished { steps: MAX_STEPS }));
    }

    #[test]
    fn there_is_none_while_answers_are_hidden() {
        let fixture = ChartFixture::new("", 0);
        assert!(
            ChartContext { wants_forecast: true, hidden: true, ..fixture.context() }.forecast().is_none()
        );
    }
}
