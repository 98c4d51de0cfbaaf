//! The one stepper, which the screen, the tables, the worked step and the advice all drive.

mod iterate;
mod line;
mod rest;
mod workspace;

use super::optimizer::Notes;
use super::{BestHoldout, Phase, Plan, Row, Stop, Tolerance, Tuning, Watch, line_search};
use crate::objective::Evaluator;
use crate::real::{Real, Traced, distance, inexact, length, values};
use crate::vectorised;
use iterate::Iterate;
use line::StepLine;
use std::mem;
use std::sync::Arc;
use workspace::StepWorkspace;

/// Wide vector instructions pay from so many parameters on.
const MIN_SIZE_FOR_VECTORS: usize = 8;

/// Carries out a [`Plan`]. It stands on a row, and already knows where the step from it leads.
///
/// A step has two halves. *Observing* works out the loss and the gradient at θ. *Proposing* chooses the
/// rate, applies the optimizer's rule and projects, which gives the next θ.
///
/// Over `f64` it is fast. Over [`Traced`] it gives the same floats, and also keeps their fractions and
/// records the intermediates.
#[derive(Clone, Debug)]
pub struct Stepper<R = f64> {
    plan: Arc<Plan>,
    work: StepWorkspace<R>,
    here: Box<Iterate<R>>,
    /// Its θ and state are where the step from `here` leads.
    next: Box<Iterate<R>>,
    /// The rate of that step.
    rate: R,
    /// Whether that step can be taken.
    proposal: Result<(), Stop>,
}

impl<R: Real> Stepper<R> {
    /// Stands on row 0, unless the objective has no usable value there.
    pub fn start(plan: &Arc<Plan>) -> Result<Self, Stop> {
        let size = plan.start.len();
        let theta = plan.start.iter().map(|entry| R::from_traced(*entry)).collect();
        let mut stepper = Self::placed(plan, Iterate::unobserved(theta, fresh_state(&plan.phases[0], size)));
        stepper.arrive(size)?;
        if plan.limits.tol_or_default() == Tolerance::Automatic {
            stepper.look_for_rest();
        }
        Ok(stepper)
    }

    /// Stands on a row that this plan produced earlier.
    pub fn resume(plan: &Arc<Plan>, row: &Row) -> Self {
        let size = row.theta.len();
        let mut stepper = Self::placed(plan, Iterate::of_row(plan, row));
        if R::TRACED && stepper.tuning().optimizer.about().needs_batch {
            // Observed once more, only to record how the gradient was put together.
            stepper.work.observe(plan, &mut stepper.here, size).ok();
        }
        stepper.propose(size);
        stepper
    }

    /// Stands where `row` does, but works out the gradient and the loss anew.
    pub fn revisit(plan: &Arc<Plan>, row: &Row) -> Result<Self, Stop> {
        let unobserved = Iterate::unobserved(inexact(row.theta), inexact(row.state));
        let iterate = Iterate { t: row.t, seen: row.seen, phase: plan.phase_index(row.t), ..unobserved };
        let mut stepper = Self::placed(plan, iterate);
        stepper.arrive(plan.start.len())?;
        Ok(stepper)
    }

    /// With `iterate` as both `here` and `next`, and no step proposed yet.
    fn placed(plan: &Arc<Plan>, iterate: Iterate<R>) -> Self {
        Self {
            plan: plan.clone(),
            work: StepWorkspace::new(plan),
            here: Box::new(iterate.clone()),
            next: Box::new(iterate),
            rate: R::of(0.0),
            proposal: Ok(()),
        }
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    pub fn t(&self) -> u64 {
        self.here.t
    }

    #[inline(always)]
    fn tuning(&self) -> &Tuning {
        &self.plan.phases[self.here.phase].tuning
    }

    /// The row that it stands on.
    #[inline(always)]
    pub fn row(&self) -> Row<'_, R> {
        let here = &*self.here;
        Row {
            t: here.t,
            seen: here.seen,
            theta: &here.theta,
            gradient: &here.gradient,
            loss: here.loss,
            rate: self.rate,
            full_loss: here.full_loss,
            residual: self.residual(),
            holdout_loss: here.holdout_loss,
            best_holdout: here.best_holdout,
            watch: here.watch,
            state: &here.state,
        }
    }

    /// What `tol` is compared with. None in the middle of an epoch.
    #[inline(always)]
    fn residual(&self) -> Option<f64> {
        let here = &*self.here;
        here.full_loss?;
        let slope = here.slope.unwrap_or_else(|| length(&here.gradient));
        // An optimizer with momentum can fly through a flat point, so its next step counts too.
        if self.tuning().optimizer.about().carries_momentum && self.proposal.is_ok() {
            return Some(slope.max(distance(&here.theta, &self.next.theta)));
        }
        Some(slope)
    }

    /// Where the step from this row leads: θ, and the optimizer's memory.
    pub fn landing(&self) -> Result<(&[R], &[R]), Stop> {
        self.proposal.map_err(|stop| self.explained(stop))?;
        Ok((&self.next.theta, &self.next.state))
    }

    /// A search that cannot move because it rests on the answer has converged.
    #[cold]
    fn explained(&self, stop: Stop) -> Stop {
        if stop == Stop::Stalled && self.plan.has_converged(&self.row()) { Stop::Converged } else { stop }
    }

    /// This row's gradient as the rule got it: negated when climbing, and clipped.
    pub fn gradient_for_the_rule(&self) -> &[R] {
        let is_scaled = self.plan.problem.maximize || self.tuning().clip.is_some();
        if is_scaled { &self.work.rule_gradient } else { &self.here.gradient }
    }

    /// The named intermediates of the step from this row. Plain floats record none.
    pub fn notes(&self) -> &Notes<R> {
        &self.work.notes
    }

    /// The loss on all the data at this row, computed if need be.
    pub fn full_loss(&self) -> f64 {
        self.measured_row().full_loss.unwrap_or(f64::NAN)
    }

    /// The row that it stands on, with the losses that are otherwise known only at an epoch's start.
    pub fn measured_row(&self) -> Row<'_, R> {
        let row = self.row();
        if row.full_loss.is_some() {
            return row;
        }
        let terms = &self.tuning().terms;
        let theta = values(row.theta);
        let full_loss = Some(Evaluator::new(&self.plan.problem).value(terms, &theta));
        let holdout_loss =
            self.plan.problem.fit().and_then(|fit| fit.holdout_loss(terms.delta.value(), &theta));
        let best_holdout = holdout_loss.map(|loss| BestHoldout::after(row.best_holdout, loss, row.t));
        Row { full_loss, holdout_loss, best_holdout, ..row }
    }

    /// Takes one step, whatever the limits. If it cannot, the stepper stays on its row.
    pub fn advance(&mut self) -> Result<(), Stop> {
        self.advance_sized(self.here.theta.len(), true)
    }

    /// Steps until step `t`, unless a limit or a failure ends the run there or sooner.
    pub fn run_to(&mut self, t: u64) -> Option<Stop> {
        // The same loop, compiled for each size: the compiler unrolls the work on a known few
        // parameters, and wide vectors pay only for many.
        match self.here.theta.len() {
            1 => self.run_sized(t, 1),
            2 => self.run_sized(t, 2),
            size @ ..MIN_SIZE_FOR_VECTORS => self.run_sized(t, size),
            size => vectorised!(self.run_sized(t, size)),
        }
    }

    /// Steps until a limit or a failure ends the run.
    pub fn finish(&mut self) -> Stop {
        self.run_to(u64::MAX).unwrap_or(Stop::Steps)
    }

    /// Here and below, `size` is the number of parameters. It is passed so that it can be a constant.
    #[inline(always)]
    fn run_sized(&mut self, t: u64, size: usize) -> Option<Stop> {
        let watches_for_rest = self.plan.limits.tol == Some(Tolerance::Automatic);
        loop {
            let limit = self.plan.limit(self.here.t, self.here.seen, || self.row());
            if limit.is_some() || self.here.t >= t {
                return limit;
            }
            if let Err(stop) = self.advance_sized(size, watches_for_rest) {
                return Some(stop);
            }
        }
    }

    /// Unless it `watches_for_rest`, the new row is tested for rest only if no step leads on from it.
    #[inline(always)]
    fn advance_sized(&mut self, size: usize, watches_for_rest: bool) -> Result<(), Stop> {
        self.proposal.map_err(|stop| self.explained(stop))?;
        self.next.t = self.here.t + 1;
        self.next.seen = self.here.seen + self.rows_in_step();
        self.next.phase = self.here.phase;
        self.next.best_holdout = self.here.best_holdout;
        self.next.watch = if watches_for_rest { self.here.watch } else { Watch::default() };
        self.begin_phase_if_due(size);
        self.arrive(size)?;
        if watches_for_rest || self.proposal.is_err() {
            self.look_for_rest();
        }
        Ok(())
    }

    /// The rows of data that the step from `here` uses.
    #[inline(always)]
    fn rows_in_step(&self) -> u64 {
        let epoch_length = self.plan.epoch_length();
        let batch_size = self.tuning().batching.map_or(epoch_length, |batching| batching.size);
        // One row always fits in the epoch, which spares the quickest steps a division.
        if batch_size == 1 {
            return 1;
        }
        batch_size.min(epoch_length - self.here.seen % epoch_length)
    }

    #[inline(always)]
    fn begin_phase_if_due(&mut self, size: usize) {
        let next = &mut *self.next;
        if let Some(phase) = self.plan.phases.get(next.phase + 1)
            && phase.from == next.t
        {
            next.phase += 1;
            next.watch = Watch::default();
            if phase.optimizer_since == next.t {
                next.state = fresh_state(phase, size);
            }
        }
    }

    /// Moves on to `next`, if the objective has a usable value there, and proposes the step after it.
    #[inline(always)]
    fn arrive(&mut self, size: usize) -> Result<(), Stop> {
        self.work.observe(&self.plan, &mut self.next, size)?;
        mem::swap(&mut self.here, &mut self.next);
        self.propose(size);
        Ok(())
    }

    #[inline(always)]
    fn propose(&mut self, size: usize) {
        self.work.rule_cache.clear();
        self.proposal = match self.choose_rate() {
            Ok(()) => self.work.step(&self.plan, &self.here, self.rate, &mut self.next, size),
            Err(stop) => Err(stop),
        };
    }

    /// Sets the rate by the schedule, then by the line search. If that fails, the schedule's rate stays.
    #[inline(always)]
    fn choose_rate(&mut self) -> Result<(), Stop> {
        let tuning = &self.plan.phases[self.here.phase].tuning;
        self.rate = tuning.rate_at(self.here.t);
        if tuning.schedule.is_some() && !(0.0..f64::INFINITY).contains(&self.rate.value()) {
            return Err(Stop::Undefined);
        }
        if let Some(search) = tuning.line_search {
            let mut line = StepLine::new(&self.plan, &mut self.work, &self.here, &mut self.next);
            self.rate = line_search::search(search, &mut line, self.rate)?;
        }
        Ok(())
    }
}

impl Stepper<Traced> {
    /// Fractions have outgrown their use long before this step.
    const LAST_EXACT_STEP: u64 = 64;

    /// Walks on to step `t`, if there is still a fraction to follow on the way.
    pub fn exactly_at(mut self, t: u64) -> Option<Self> {
        while self.t() < t && t <= Self::LAST_EXACT_STEP {
            if self.here.theta.iter().all(|entry| entry.exact().is_none()) {
                return None;
            }
            self.advance().ok()?;
        }
        (self.t() == t).then_some(self)
    }
}

fn fresh_state<R: Real>(phase: &Phase, size: usize) -> Vec<R> {
    vec![R::of(0.0); phase.tuning.optimizer.state_length(size)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn stepper_of(settings: &str) -> Stepper {
        Stepper::start(&scene(settings).plans[0]).unwrap()
    }

    #[test]
    fn a_new_rate_holds_from_the_step_that_leaves_its_row() {
        // x ← x − γ·2x halves x, and from step 2 on quarters it.
        let mut stepper = stepper_of("function=x^2 start=16 lr=0.25 at=2:lr=0.375");
        assert_eq!(stepper.run_to(3), None);
        assert_eq!(stepper.row().theta, [1.0]);
    }

    #[test]
    fn a_step_to_where_there_is_no_value_is_not_taken() {
        let mut stepper = stepper_of("function=sqrt(x) start=1 lr=4");
        assert_eq!(stepper.advance(), Err(Stop::Undefined));
        assert_eq!(stepper.row().theta, [1.0]);
    }

    #[test]
    fn a_resumed_run_goes_on_as_the_first_does() {
        let mut first = stepper_of("generate=line rows=10 batch=3 optimizer=adam");
        first.run_to(5);
        let mut resumed = Stepper::<f64>::resume(first.plan(), &first.row());
        first.run_to(12);
        resumed.run_to(12);
        assert_eq!(resumed.row().theta, first.row().theta);
    }

    #[test]
    fn fractions_are_followed_from_the_start() {
        let start = Stepper::<Traced>::start(&scene("function=x^2 start=1 lr=0.1").plans[0]).unwrap();
        assert_eq!(start.exactly_at(2).unwrap().row().theta[0].exact(), Some((16, 25).into()));
    }
}
