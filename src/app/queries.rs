//! What the panels ask about the step at the cursor, and may have to wait for.

use super::{JobCache, Session};
use crate::descent::diagnosis::{Curvature, Rates};
use crate::descent::worked::WorkedStep;
use crate::descent::{History, Plan, SavedRow, Stepper, Stop};
use crate::jobs::{Bits, NotInKey, Request};
use crate::message::Message;
use crate::objective::{Problem, Terms};
use crate::report::{Column, Summary};
use ndarray::aview1;
use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

impl Session {
    /// The step from the cursor, written out.
    pub fn worked_step(&self, fractions: bool, cache: &JobCache) -> Option<Arc<WorkedStep>> {
        let row = self.row();
        let plan = self.plan().clone();
        cache.worked_steps.get(WorkedRequest {
            plan,
            t: row.t,
            row: NotInKey(SavedRow::from(&row)),
            fractions,
        })
    }

    /// Where the run stands at the cursor, in sentences.
    pub fn summary(&self, cache: &JobCache) -> Option<Arc<[Message]>> {
        let row = self.row();
        cache.summaries.get_or_stand_in(SummaryRequest {
            plan: self.plan().clone(),
            t: row.t,
            stop: self.dead_end().or(self.plan().limit_at(&row)),
            row: NotInKey(SavedRow::from(&row)),
            history: NotInKey(self.history().clone()),
        })
    }

    /// The cells of these columns at these steps. While they are being computed, it has some earlier ones.
    pub fn accuracies(&self, columns: Vec<Column>, steps: Range<u64>, cache: &JobCache) -> Arc<Accuracies> {
        if columns.is_empty() {
            return Arc::default();
        }
        let request = AccuracyRequest {
            plan: self.plan().clone(),
            columns,
            steps,
            history: NotInKey(self.history().clone()),
        };
        cache.accuracies.get_or_stand_in(request).unwrap_or_default()
    }

    /// The best rate and the limit, where the curvature says what they are.
    pub fn rates(&self, cache: &JobCache) -> Option<Rates> {
        let row = self.row();
        let problem = &self.plan().problem;
        let tuning = self.plan().tuning(row.t);
        if !Curvature::limits_rate(problem, tuning) {
            return None;
        }
        let theta = row.theta.to_vec();
        let point = if problem.is_quadratic(&tuning.terms) {
            CurvaturePoint::Anywhere(NotInKey(theta))
        } else {
            CurvaturePoint::At(Bits(theta))
        };
        let request = CurvatureRequest { problem: problem.clone(), terms: tuning.terms, point };
        cache.curvatures.get_or_stand_in(request).flatten()?.rates(problem, tuning)
    }
}

/// By step and column.
type Accuracies = HashMap<(u64, Column), f64>;

#[derive(Hash)]
pub struct AccuracyRequest {
    plan: Arc<Plan>,
    columns: Vec<Column>,
    steps: Range<u64>,
    history: NotInKey<History>,
}

impl Request for AccuracyRequest {
    type Output = Arc<Accuracies>;

    fn cost(&self) -> f64 {
        (self.steps.end - self.steps.start) as f64 * self.plan.problem.cost()
    }

    fn compute(self) -> Arc<Accuracies> {
        let mut accuracies = Accuracies::new();
        for row in self.steps.map_while(|t| self.history.row(t)) {
            for &column in &self.columns {
                accuracies.extend(column.value(&self.plan, &row).map(|share| ((row.t, column), share)));
            }
        }
        Arc::new(accuracies)
    }

    fn subject(&self) -> impl Hash {
        &self.plan
    }
}

#[derive(Hash)]
pub struct WorkedRequest {
    plan: Arc<Plan>,
    t: u64,
    row: NotInKey<SavedRow>,
    fractions: bool,
}

impl Request for WorkedRequest {
    type Output = Arc<WorkedStep>;

    fn cost(&self) -> f64 {
        let tuning = self.plan.tuning(self.t);
        let passes_over_the_data = tuning.line_search.is_some() || tuning.optimizer.about().needs_batch;
        if self.fractions {
            20.0 * self.plan.step_cost(self.t)
        } else if passes_over_the_data {
            self.plan.step_cost(self.t)
        } else {
            10.0 * tuning.optimizer.extra_cost(&self.plan.problem)
        }
    }

    fn compute(self) -> Arc<WorkedStep> {
        Arc::new(WorkedStep::new(&self.plan, &self.row.row(), self.fractions))
    }
}

#[derive(Hash)]
pub struct SummaryRequest {
    plan: Arc<Plan>,
    t: u64,
    stop: Option<Stop>,
    row: NotInKey<SavedRow>,
    history: NotInKey<History>,
}

impl Request for SummaryRequest {
    type Output = Arc<[Message]>;

    fn cost(&self) -> f64 {
        let looking_back = 50.0 * self.t as f64;
        4.0 * self.plan.problem.curvature_cost() + 10.0 * self.plan.step_cost(self.t) + looking_back
    }

    fn compute(self) -> Arc<[Message]> {
        let plan = &self.plan;
        let mut summary = Summary::new(&Stepper::resume(plan, &self.row.row()), self.stop);
        // A run that was stepped on past convergence ended where it first came to rest.
        let earlier_rows = self.history.measured(plan, self.t);
        let at_rest = earlier_rows.take_while(|row| plan.limit_at(row) == Some(Stop::Converged));
        summary.ended_at = at_rest.last().map_or(self.t, |row| row.t);
        summary.sentences().into()
    }

    fn subject(&self) -> impl Hash {
        &self.plan.problem
    }
}

#[derive(Hash)]
pub struct CurvatureRequest {
    problem: Arc<Problem>,
    terms: Terms,
    point: CurvaturePoint,
}

#[derive(Hash)]
enum CurvaturePoint {
    At(Bits<Vec<f64>>),
    /// A quadratic curves alike everywhere, so one result serves all steps.
    Anywhere(NotInKey<Vec<f64>>),
}

impl Request for CurvatureRequest {
    type Output = Option<Curvature>;

    fn cost(&self) -> f64 {
        self.problem.curvature_cost()
    }

    fn compute(self) -> Option<Curvature> {
        let (CurvaturePoint::At(Bits(theta)) | CurvaturePoint::Anywhere(NotInKey(theta))) = self.point;
        Curvature::at(&self.problem, &self.terms, aview1(&theta))
    }

    fn subject(&self) -> impl Hash {
        &self.problem
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::testing::Driver;

    #[test]
    fn the_rates_of_a_parabola_come_from_its_curvature() {
        let driver = Driver::new("function=2x^2 start=1");
        let rates = driver.app.session().rates(&driver.cache).unwrap();
        assert_eq!((rates.best, rates.limit), (Some(0.25), 0.5));
    }

    #[test]
    fn the_limit_of_a_quartic_follows_the_cursor() {
        // The limit is 2/f″ = 1/(6x²), cut to two digits. One step leads from 1 to 1 − 0.125·4 = ½.
        let mut driver = Driver::new("function=x^4 start=1 lr=0.125");
        let limit = |driver: &Driver| driver.app.session().rates(&driver.cache).unwrap().limit;
        assert_eq!(limit(&driver), 0.16);
        driver.type_keys(" ");
        assert_eq!(limit(&driver), 0.66);
    }

    #[test]
    fn a_worked_step_is_found_anew_after_tuning() {
        let mut driver = Driver::new("function=x^2 start=1 lr=0.25");
        let worked = |driver: &Driver| driver.app.session().worked_step(false, &driver.cache).unwrap();
        let before = worked(&driver);
        assert!(Arc::ptr_eq(&before, &worked(&driver)));
        driver.enter("lr=0.5");
        assert!(!Arc::ptr_eq(&before, &worked(&driver)));
    }
}
