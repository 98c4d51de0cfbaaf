//! Works out the plan of one run: its problem, its start, and its tuning from each change on.

use super::built::BuiltProblem;
use super::reader::Reader;
use super::table::{LR, SEED};
use super::{Entry, Origin, Scene, Setup, start, tuning};
use crate::descent::{Phase, Plan, Tuning, automatic_rate};
use crate::message::{Message, Result};
use crate::msg;
use crate::objective::Problem;
use crate::real::{Real, Traced, values};
use crate::setting::{SettingValues, Value};
use std::collections::HashMap;
use std::sync::Arc;

/// Each takes a trial run.
const MAX_AUTOMATIC_RATES: usize = 2_000;

impl Scene {
    /// Adds the plan of the first run that has none yet.
    pub(super) fn plan_next_run(&mut self, previous: Option<&Self>) -> Result<()> {
        let run = self.plans.len();
        let problem = self.add_problem(run, previous)?;
        let reader = Reader { setup: &self.setup, run, t: 0 };
        let mut plan = Plan {
            start: start::wanted(&reader, &problem)?,
            seed: self.setup.entry(SEED, run, 0).and_then(Entry::count).unwrap_or_default(),
            phases: phases(&self.setup, run, &problem)?,
            limits: tuning::limits(&reader),
            problem,
        };
        self.make_feasible(&mut plan)?;
        set_rates(&mut self.setup, run, &mut plan)?;
        merge_equal_phases(&mut plan.phases);
        let previous_plan = previous.and_then(|previous| previous.plans.get(run));
        let is_start_checked = previous_plan.is_some_and(|previous_plan| begin_alike(previous_plan, &plan));
        if !is_start_checked {
            start::check(&plan)?;
        }
        self.plans.push(Arc::new(plan));
        Ok(())
    }

    fn add_problem(&mut self, run: usize, previous: Option<&Self>) -> Result<Arc<Problem>> {
        let mut known: Vec<&Arc<BuiltProblem>> = self.problems.iter().collect();
        if let Some(previous) = previous {
            known.extend(&previous.problems);
        }
        let built = BuiltProblem::of(&self.setup, run, &known)?;
        for note in &built.notes {
            self.add_note(note.clone());
        }
        self.problems.push(built.clone());
        Ok(built.problem.clone())
    }

    fn make_feasible(&mut self, plan: &mut Plan) -> Result<()> {
        if plan.problem.constraints.is_empty() {
            return Ok(());
        }
        let feasible = start::feasible(plan)?;
        if feasible != plan.start {
            self.add_note(msg!("note-start-moved", point = Message::list(values(&feasible))));
            plan.start = feasible;
        }
        Ok(())
    }
}

/// A phase for each change, still without its rate and schedule.
fn phases(setup: &Setup, run: usize, problem: &Problem) -> Result<Vec<Phase>> {
    let mut phases: Vec<Phase> = Vec::new();
    for t in setup.changes_of(run) {
        let tuning = tuning::unscheduled(&Reader { setup, run, t }, problem)?;
        let optimizer_since = match phases.last() {
            Some(before) if before.tuning.optimizer.is_same_rule(&tuning.optimizer) => before.optimizer_since,
            _ => t,
        };
        phases.push(Phase { from: t, optimizer_since, tuning });
    }
    Ok(phases)
}

/// Gives each phase its rate and schedule. A rate that has to be chosen is written into `setup`.
fn set_rates(setup: &mut Setup, run: usize, plan: &mut Plan) -> Result<()> {
    let length = plan.length();
    let mut automatic_rates = AutomaticRates::default();
    for index in 0..plan.phases.len() {
        let t = plan.phases[index].from;
        if !tuning::has_standing_rate(&Reader { setup, run, t }) {
            let rate = automatic_rates.rate_for(plan, &plan.phases[index].tuning)?;
            setup.script_mut(run).set(t, Entry::new(LR, Value::Number(Traced::of(rate)), Origin::Automatic));
        }
        let reader = Reader { setup, run, t };
        plan.phases[index].tuning.schedule = tuning::schedule(&reader, length)?;
        plan.phases[index].tuning.rate = reader.number(LR);
    }
    Ok(())
}

fn merge_equal_phases(phases: &mut Vec<Phase>) {
    phases.dedup_by(|later, earlier| {
        later.tuning == earlier.tuning && later.optimizer_since == earlier.optimizer_since
    });
}

/// Whether two plans have the same loss and gradient on their first row.
fn begin_alike(a: &Plan, b: &Plan) -> bool {
    Arc::ptr_eq(&a.problem, &b.problem) && a.start == b.start && a.tuning(0).terms == b.tuning(0).terms
}

/// The rates chosen for one run so far. Many changes often come back to the same few tunings.
#[derive(Default)]
struct AutomaticRates {
    by_tuning: HashMap<Tuning, f64>,
}

impl AutomaticRates {
    fn rate_for(&mut self, plan: &Plan, tuning: &Tuning) -> Result<f64> {
        if let Some(rate) = self.by_tuning.get(tuning) {
            return Ok(*rate);
        }
        if self.by_tuning.len() == MAX_AUTOMATIC_RATES {
            return Err(msg!("setup-too-many-rates", limit = MAX_AUTOMATIC_RATES).into());
        }
        let rate = automatic_rate(plan, tuning);
        self.by_tuning.insert(tuning.clone(), rate);
        Ok(rate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    #[test]
    fn a_change_that_changes_nothing_begins_no_phase() {
        let scene = scene("function=x^2 lr=0.1 --at 3:lr=0.1 7:lr=0.2");
        assert_eq!(scene.plans[0].phases.iter().map(|phase| phase.from).collect::<Vec<_>>(), [0, 7]);
    }

    #[test]
    fn an_optimizer_keeps_its_memory_through_a_change_of_rate() {
        let scene = scene("function=x^2 lr=0.1 --at 3:optimizer=adam 7:lr=0.2");
        assert_eq!(scene.plans[0].phase(7).optimizer_since, 3);
    }

    #[test]
    fn a_chosen_rate_is_written_into_the_setup() {
        let scene = scene("function=x^2");
        let written = scene.setup.entry(LR, 0, 0).unwrap();
        assert!(written.is_automatic_rate());
        assert_eq!(written.number(), Some(scene.plans[0].tuning(0).rate));
    }
}
