//! A checked setup, with a plan for each of its runs.

use super::built::BuiltProblem;
use super::reader::Reader;
use super::table::{self, AT, LR, OPTIMIZER, SEED, START, VS};
use super::unused::EntryId;
use super::{Entry, Origin, Setup, Version, start, tuning, upgrade};
use crate::descent::{Phase, Plan, Tuning, automatic_rate};
use crate::message::{Message, Result};
use crate::msg;
use crate::objective::Problem;
use crate::real::{Real, Traced};
use crate::setting::{Scope, Setting, SettingValues, Value};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Each takes a trial run.
const MAX_AUTOMATIC_RATES: usize = 2_000;

/// What is on the screen, or in a command's output: one run, or a race of several on the same problem.
#[derive(Clone, Debug)]
pub struct Scene {
    /// With every automatic rate written in.
    pub setup: Setup,
    /// One for each run.
    pub plans: Vec<Arc<Plan>>,
    pub labels: Vec<String>,
    /// What the user should know about how the settings were read.
    pub notes: Vec<Message>,
    pub(super) unused: HashSet<EntryId>,
    problems: Vec<Arc<BuiltProblem>>,
}

impl Scene {
    /// Builds a scene from the start-up settings, all of which must be of use.
    pub fn open(setup: Setup) -> Result<Self> {
        Self::open_after(setup, None)
    }

    /// The scene that the same command would open with `entries` added at its end.
    pub fn with_arguments(&self, entries: Vec<Entry>) -> Result<Self> {
        let mut setup = self.setup.clone();
        setup.retain(|_, entry| entry.origin != Origin::Automatic);
        // A repeatable flag adds to the command's own, and replaces those of an example or a file.
        let adds = |setting: &Setting| entries.iter().any(|entry| entry.setting == setting);
        if adds(AT) {
            setup.main.retain(|t, entry| t == 0 || entry.origin == Origin::User);
        }
        if adds(VS) {
            setup.rivals.retain(|rival| rival.entries().any(|(_, entry)| entry.origin == Origin::User));
        }
        for entry in entries {
            setup.set(0, 0, entry)?;
        }
        Self::open_after(setup, Some(self))
    }

    /// The scene with one more run, given by a `vs` entry.
    pub fn with_rival(&self, rival: Entry) -> Result<Self> {
        let mut setup = self.setup.clone();
        setup.set(0, 0, rival)?;
        let scene = Self::build(setup, Some(self))?;
        scene.refuse_unused(|unused| unused.run == self.plans.len())?;
        Ok(scene)
    }

    /// As `open`, reusing what has not changed since `previous`.
    pub fn open_after(setup: Setup, previous: Option<&Self>) -> Result<Self> {
        // Release 0.1 could save settings that had gone out of use, and then refused its own files.
        let is_strict = setup.version == Version::Present;
        let scene = Self::build(setup, previous)?;
        let overridden = scene
            .setup
            .main
            .entries()
            .any(|(_, entry)| entry.origin == Origin::User && entry.setting.scope != Scope::Presentation);
        scene.refuse_unused(|unused| match unused.entry.origin {
            Origin::User => true,
            Origin::File => is_strict && !overridden,
            Origin::Default | Origin::Example | Origin::Automatic | Origin::Upgrade => false,
        })?;
        Ok(scene)
    }

    /// Builds a scene, reusing what has not changed since `previous`.
    pub fn build(mut setup: Setup, previous: Option<&Self>) -> Result<Self> {
        let mut pinned = upgrade::pin_defaults(&mut setup)?;
        let mut scene = Self {
            setup,
            plans: vec![],
            labels: vec![],
            notes: vec![],
            unused: HashSet::new(),
            problems: vec![],
        };
        for run in 0..scene.setup.run_count() {
            let plan = scene.plan(run, previous);
            scene.plans.push(plan.map_err(|error| if run == 0 { error } else { error.within(VS.name) })?);
        }
        if std::mem::take(&mut scene.setup.version) == Version::One
            && upgrade::pin_starts(&mut scene.setup, &scene.plans)?
        {
            pinned.push(START.name.into());
            scene = Self::build(scene.setup.clone(), Some(&scene))?;
        } else {
            scene.finish()?;
        }
        if !pinned.is_empty() {
            scene.note(msg!("note-upgraded", settings = Message::list(pinned)));
        }
        Ok(scene)
    }

    /// Holds the runs against each other, and finds what none of them needs.
    fn finish(&mut self) -> Result<()> {
        let mut targets = self.plans.iter().filter_map(|plan| Some(&plan.problem.fit()?.data.target));
        if let Some((first, second)) =
            targets.next().and_then(|first| Some((first, targets.find(|other| *other != first)?)))
        {
            return Err(msg!("setup-two-targets", first = first, second = second).into());
        }
        if self.plans.iter().any(|plan| plan.problem.names != self.problem_of(0).names) {
            return Err(msg!("setup-two-shapes").into());
        }
        self.unused = self.setup.unused_entries();
        self.labels = (0..self.plans.len()).map(|run| self.label(run)).collect();
        Ok(())
    }

    fn plan(&mut self, run: usize, previous: Option<&Self>) -> Result<Arc<Plan>> {
        let problem = self.problem(run, previous)?;
        let reader = Reader { setup: &self.setup, run, t: 0 };
        let mut plan = Plan {
            start: start::wanted(&reader, &problem)?,
            seed: self.setup.entry(SEED, run, 0).and_then(Entry::count).unwrap_or_default(),
            phases: self.phases(run, &problem)?,
            limits: tuning::limits(&reader),
            problem,
        };
        self.make_feasible(&mut plan)?;
        self.set_rates(run, &mut plan)?;
        let before = previous.and_then(|previous| previous.plans.get(run));
        if !before.is_some_and(|before| begin_alike(before, &plan)) {
            start::check(&plan)?;
        }
        Ok(Arc::new(plan))
    }

    /// A phase for each change, still without its rate and schedule.
    fn phases(&self, run: usize, problem: &Problem) -> Result<Vec<Phase>> {
        let mut phases: Vec<Phase> = Vec::new();
        for t in self.setup.changes_of(run) {
            let tuning = tuning::unscheduled(&Reader { setup: &self.setup, run, t }, problem)?;
            let optimizer_since = match phases.last() {
                Some(before) if before.tuning.optimizer.is_same_rule(&tuning.optimizer) => {
                    before.optimizer_since
                }
                _ => t,
            };
            phases.push(Phase { from: t, optimizer_since, tuning });
        }
        Ok(phases)
    }

    fn problem(&mut self, run: usize, previous: Option<&Self>) -> Result<Arc<Problem>> {
        let earlier = previous.map_or(&[][..], |previous| &previous.problems);
        let known: Vec<_> = self.problems.iter().chain(earlier).collect();
        let built = BuiltProblem::of(&self.setup, run, &known)?;
        for note in &built.notes {
            self.note(note.clone());
        }
        self.problems.push(built.clone());
        Ok(built.problem.clone())
    }

    fn note(&mut self, note: Message) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn make_feasible(&mut self, plan: &mut Plan) -> Result<()> {
        if plan.problem.constraints.is_empty() {
            return Ok(());
        }
        let feasible = start::feasible(plan)?;
        if feasible != plan.start {
            self.note(msg!(
                "note-start-moved",
                point = Message::list(feasible.iter().map(|entry| entry.value()))
            ));
            plan.start = feasible;
        }
        Ok(())
    }

    fn set_rates(&mut self, run: usize, plan: &mut Plan) -> Result<()> {
        let length = plan.length();
        let mut chosen = AutomaticRates::default();
        for index in 0..plan.phases.len() {
            let t = plan.phases[index].from;
            if !tuning::has_standing_rate(&Reader { setup: &self.setup, run, t }) {
                let rate = Value::Number(Traced::of(chosen.rate_for(plan, &plan.phases[index].tuning)?));
                self.setup.script_mut(run).set(t, Entry::new(LR, rate, Origin::Automatic));
            }
            let reader = Reader { setup: &self.setup, run, t };
            plan.phases[index].tuning.schedule = tuning::schedule(&reader, length)?;
            plan.phases[index].tuning.rate = reader.number(LR);
        }
        plan.phases.dedup_by(|later, earlier| {
            later.tuning == earlier.tuning && later.optimizer_since == earlier.optimizer_since
        });
        Ok(())
    }

    /// The optimizer, then whatever else sets the runs apart.
    fn label(&self, run: usize) -> String {
        let mut words = vec![Reader { setup: &self.setup, run, t: 0 }.choice(OPTIMIZER).to_owned()];
        let optimizers: HashSet<&str> =
            self.plans.iter().map(|plan| plan.tuning(0).optimizer.name()).collect();
        if optimizers.len() < self.plans.len() {
            for &setting in table::all() {
                if setting != OPTIMIZER && self.is_set_by_a_rival(setting) {
                    words.extend(self.setup.entry(setting, run, 0).map(Entry::assignment));
                }
            }
        }
        words.join(" ")
    }

    fn is_set_by_a_rival(&self, setting: &Setting) -> bool {
        let mut entries = self.setup.rivals.iter().flat_map(|rival| rival.at(0));
        entries.any(|entry| entry.setting == setting && entry.origin != Origin::Automatic)
    }

    pub fn problem_of(&self, run: usize) -> &Arc<Problem> {
        &self.plans[run].problem
    }

    /// Whether the first run's start is drawn from the seed.
    pub fn has_random_start(&self) -> bool {
        start::is_random(&Reader { setup: &self.setup, run: 0, t: 0 })
    }
}

/// Whether two plans have the same loss and gradient on their first row.
fn begin_alike(a: &Plan, b: &Plan) -> bool {
    Arc::ptr_eq(&a.problem, &b.problem) && a.start == b.start && a.tuning(0).terms == b.tuning(0).terms
}

/// The rates chosen for one run so far. Many changes often come back to the same few tunings.
#[derive(Default)]
struct AutomaticRates(HashMap<Tuning, f64>);

impl AutomaticRates {
    fn rate_for(&mut self, plan: &Plan, tuning: &Tuning) -> Result<f64> {
        if let Some(rate) = self.0.get(tuning) {
            return Ok(*rate);
        }
        if self.0.len() == MAX_AUTOMATIC_RATES {
            return Err(msg!("setup-too-many-rates", limit = MAX_AUTOMATIC_RATES).into());
        }
        let rate = automatic_rate(plan, tuning);
        self.0.insert(tuning.clone(), rate);
        Ok(rate)
    }
}
