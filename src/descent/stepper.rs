//! The one stepper. It stands on a row, and already knows where the step from it leads.

use super::optimizer::Notes;
use super::workspace::{Line, Point, Workspace};
use super::{Phase, Plan, Row, Stop, line_search};
use crate::real::{Real, distance};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Stepper<R = f64> {
    plan: Arc<Plan>,
    work: Workspace<R>,
    here: Box<Point<R>>,
    /// Its θ and state are where the step from `here` leads.
    next: Box<Point<R>>,
    rate: R,
    proposal: Result<(), Stop>,
}

impl<R: Real> Stepper<R> {
    /// Stands on row 0, unless the objective has no usable value there.
    pub fn start(plan: &Arc<Plan>) -> Result<Self, Stop> {
        let mut stepper = Self::blank(plan, plan.start.iter().map(|entry| R::from_traced(*entry)).collect());
        stepper.next.state = fresh_state(&plan.phases[0], plan.start.len());
        stepper.arrive().map(|()| stepper)
    }

    /// Stands on a row that this plan produced earlier.
    pub fn resume(plan: &Arc<Plan>, row: &Row) -> Self {
        let lifted = |vector: &[f64]| vector.iter().map(|entry| R::inexact(*entry)).collect::<Vec<R>>();
        let mut stepper = Self::blank(plan, lifted(row.theta));
        let (phase, loss, state) = (plan.phase_index(row.t), R::inexact(row.loss), lifted(row.state));
        let (theta, gradient, full) =
            (lifted(row.theta), lifted(row.gradient), row.full_loss.zip(row.residual));
        *stepper.here = Point { t: row.t, seen: row.seen, phase, theta, state, gradient, loss, full };
        if R::TRACED && plan.phases[phase].tuning.optimizer.about().needs_batch {
            // Once more, this time recording how the gradient was put together.
            stepper.proposal = stepper.work.observe(plan, &mut stepper.here);
        }
        stepper.propose();
        stepper
    }

    /// Stands where `row` does, but works out the gradient and the loss anew.
    pub fn revisit(plan: &Arc<Plan>, row: &Row) -> Result<Self, Stop> {
        let mut stepper = Self::blank(plan, row.theta.iter().map(|entry| R::inexact(*entry)).collect());
        (stepper.next.t, stepper.next.seen, stepper.next.phase) = (row.t, row.seen, plan.phase_index(row.t));
        stepper.next.state = row.state.iter().map(|entry| R::inexact(*entry)).collect();
        stepper.arrive().map(|()| stepper)
    }

    fn blank(plan: &Arc<Plan>, theta: Vec<R>) -> Self {
        let (zero, zeros) = (R::of(0.0), vec![R::of(0.0); theta.len()]);
        let point =
            Point { t: 0, seen: 0, phase: 0, theta, state: vec![], gradient: zeros, loss: zero, full: None };
        Self {
            plan: plan.clone(),
            work: Workspace::new(plan),
            here: Box::new(point.clone()),
            next: Box::new(point),
            rate: zero,
            proposal: Ok(()),
        }
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    #[inline(always)]
    pub fn row(&self) -> Row<'_, R> {
        let Point { t, seen, ref theta, ref state, ref gradient, loss, full, phase } = *self.here;
        // An optimizer with momentum can fly through a flat point, so its next step counts too.
        let coasts =
            self.plan.phases[phase].tuning.optimizer.about().carries_momentum && self.proposal.is_ok();
        let residual =
            full.map(|(_, slope)| if coasts { slope.max(distance(theta, &self.next.theta)) } else { slope });
        Row {
            t,
            seen,
            theta,
            gradient,
            loss,
            rate: self.rate,
            full_loss: full.map(|full| full.0),
            residual,
            state,
        }
    }

    /// Where the step from this row leads: θ, and the optimizer's memory.
    pub fn landing(&self) -> Result<(&[R], &[R]), Stop> {
        self.proposal.map(|()| (self.next.theta.as_slice(), self.next.state.as_slice()))
    }

    /// The named intermediates of the step from this row. Plain floats record none.
    pub fn notes(&self) -> &Notes<R> {
        &self.work.notes
    }

    /// The loss on all the data at this row, computed if need be.
    pub fn full_loss(&mut self) -> f64 {
        let terms = &self.plan.phases[self.here.phase].tuning.terms;
        self.here
            .full
            .map_or_else(|| self.work.evaluator.value(terms, &self.here.theta).value(), |full| full.0)
    }

    /// Takes one step. If it cannot, the stepper stays on its row.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<(), Stop> {
        self.proposal?;
        let (here, next, epoch) = (&self.here, &mut self.next, self.plan.epoch_length());
        let size = self.plan.phases[here.phase].tuning.batching.map_or(epoch, |batching| batching.size);
        (next.t, next.phase) = (here.t + 1, here.phase);
        next.seen = here.seen + if size == 1 { 1 } else { size.min(epoch - here.seen % epoch) };
        if let Some(phase) = self.plan.phases.get(here.phase + 1).filter(|phase| phase.from == next.t) {
            next.phase += 1;
            if phase.optimizer_since == next.t {
                next.state = fresh_state(phase, next.theta.len());
            }
        }
        self.arrive()
    }

    /// Steps until a limit or a failure ends the run. `visit` sees each row that is left behind, and
    /// can break off.
    #[inline(always)]
    pub fn run<E>(&mut self, mut visit: impl FnMut(&Row<R>) -> Result<(), E>) -> Result<Stop, E> {
        // Wide vectors pay only for many parameters.
        if self.here.theta.len() < 8 {
            self.run_to_end(&mut visit)
        } else {
            crate::vectorised!(self.run_to_end(&mut visit))
        }
    }

    #[inline(always)]
    fn run_to_end<E>(&mut self, visit: &mut impl FnMut(&Row<R>) -> Result<(), E>) -> Result<Stop, E> {
        loop {
            let row = self.row();
            if let Some(stop) = self.plan.limit_at(&row) {
                return Ok(stop);
            }
            visit(&row)?;
            if let Err(stop) = self.advance() {
                return Ok(stop);
            }
        }
    }

    #[inline(always)]
    fn arrive(&mut self) -> Result<(), Stop> {
        self.work.observe(&self.plan, &mut self.next)?;
        std::mem::swap(&mut self.here, &mut self.next);
        self.propose();
        Ok(())
    }

    #[inline(always)]
    fn propose(&mut self) {
        let Self { plan, work, here, next, .. } = self;
        let tuning = &plan.phases[here.phase].tuning;
        self.rate = tuning.rate_at(here.t);
        work.newton.clear();
        if !(0.0..f64::INFINITY).contains(&self.rate.value()) {
            self.proposal = Err(Stop::Undefined);
            return;
        }
        if let Some(search) = tuning.line_search {
            let mut line = Line { plan, work, here, next, gradient: here.gradient.clone() };
            match line_search::search(search, &mut line, self.rate) {
                Ok(rate) => self.rate = rate,
                Err(stop) => return self.proposal = Err(stop),
            }
        }
        self.proposal = work.step(plan, here, self.rate, next);
    }
}

fn fresh_state<R: Real>(phase: &Phase, size: usize) -> Vec<R> {
    vec![R::of(0.0); phase.tuning.optimizer.state_length(size)]
}
