//! A checked setup, with a plan for each of its runs.

use super::built::Built;
use super::reader::{Reader, Used};
use super::table::*;
use super::{Entry, Origin, Setup, Version, start, tuning, upgrade};
use crate::descent::optimizer::Optimizer;
use crate::descent::{Phase, Plan, automatic_rate};
use crate::message::{Message, Result, number};
use crate::msg;
use crate::objective::Problem;
use crate::real::{Real, Traced};
use crate::setting::{Scope, Setting};
use crate::studies::hashed;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// Each takes a trial run.
const MAX_AUTOMATIC_RATES: usize = 2_000;

#[derive(Clone, Debug)]
pub struct Scene {
    /// With every automatic rate written in.
    pub setup: Setup,
    pub plans: Vec<Arc<Plan>>,
    pub labels: Vec<String>,
    /// What the user should know about how the settings were read.
    pub notes: Vec<Message>,
    /// Entries that no run needs: whose, from which step, and of which setting.
    pub(super) unused: Vec<(usize, u64, &'static Setting)>,
    problems: Vec<Arc<Built>>,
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
        scene.refuse_unused(|run, _, _| run == self.plans.len())?;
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
        scene.refuse_unused(|_, _, entry| {
            entry.origin == Origin::User || entry.origin == Origin::File && is_strict && !overridden
        })?;
        Ok(scene)
    }

    /// Builds a scene, reusing what has not changed since `previous`.
    pub fn build(mut setup: Setup, previous: Option<&Self>) -> Result<Self> {
        let mut pinned = upgrade::pin_defaults(&mut setup)?;
        let mut scene =
            Self { setup, plans: vec![], labels: vec![], notes: vec![], unused: vec![], problems: vec![] };
        let used = Used::default();
        for run in 0..scene.setup.run_count() {
            let plan = scene.plan(run, &used, previous);
            scene.plans.push(plan.map_err(|error| if run == 0 { error } else { error.within(VS.name) })?);
        }
        if std::mem::take(&mut scene.setup.version) == Version::One
            && upgrade::pin_starts(&mut scene.setup, &scene.plans)?
        {
            pinned.push(START.name.into());
            scene = Self::build(scene.setup.clone(), Some(&scene))?;
        } else {
            scene.finish(used)?;
        }
        if !pinned.is_empty() {
            scene.note(msg!("note-upgraded", settings = Message::list(pinned)));
        }
        Ok(scene)
    }

    /// Holds the runs against each other, and finds what none of them needs.
    fn finish(&mut self, used: Used) -> Result<()> {
        let mut targets = self.plans.iter().filter_map(|plan| Some(&plan.problem.fit()?.data.target));
        if let Some((first, second)) =
            targets.next().and_then(|first| Some((first, targets.find(|other| *other != first)?)))
        {
            return Err(msg!("setup-two-targets", first = first, second = second).into());
        }
        if self.plans.iter().any(|plan| plan.problem.names != self.problem_of(0).names) {
            return Err(msg!("setup-two-shapes").into());
        }
        let (setup, used) = (&self.setup, used.into_inner());
        let entries = (0..setup.run_count())
            .flat_map(|run| setup.script(run).entries().map(move |(t, entry)| (run, t, entry.setting)));
        self.unused = entries
            .filter(|(run, t, setting)| {
                setting.scope != Scope::Presentation && !used.contains(&(*run, *t, setting.name))
            })
            .collect();
        self.labels = (0..self.plans.len()).map(|run| self.label(run)).collect();
        Ok(())
    }

    fn plan(&mut self, run: usize, used: &Used, previous: Option<&Self>) -> Result<Arc<Plan>> {
        let problem = self.problem(run, used, previous)?;
        let reader = Reader { setup: &self.setup, run, t: 0, used };
        let start = start::wanted(&reader, &problem)?;
        let seed = self.setup.entry(SEED, run, 0).and_then(Entry::count).unwrap_or_default();
        let mut plan =
            Plan { limits: tuning::limits(&reader, &problem), problem, start, seed, phases: vec![] };
        for t in [0]
            .into_iter()
            .chain(self.setup.main.steps())
            .chain(self.setup.script(run).steps())
            .collect::<BTreeSet<_>>()
        {
            let tuning = tuning::unscheduled(&Reader { t, ..reader }, &plan.problem)?;
            if tuning.batching.is_some_and(|batching| batching.order != crate::descent::Order::Cyclic) {
                reader.given(SEED);
            }
            let same = plan.phases.last().filter(|before| before.tuning.optimizer == tuning.optimizer);
            plan.phases.push(Phase {
                from: t,
                optimizer_since: same.map_or(t, |before| before.optimizer_since),
                tuning,
            });
        }
        self.make_feasible(&mut plan)?;
        self.set_rates(run, &mut plan, used)?;
        let checked = |before: &&Arc<Plan>| {
            Arc::ptr_eq(&before.problem, &plan.problem)
                && before.start == plan.start
                && before.phases[0].tuning.terms == plan.phases[0].tuning.terms
        };
        if previous.and_then(|previous| previous.plans.get(run)).filter(checked).is_none() {
            start::check(&plan)?;
        }
        Ok(Arc::new(plan))
    }

    fn problem(&mut self, run: usize, used: &Used, previous: Option<&Self>) -> Result<Arc<Problem>> {
        let setup = &self.setup;
        let known: Vec<_> =
            self.problems.iter().chain(previous.iter().flat_map(|previous| &previous.problems)).collect();
        let built = Built::of(setup, run, &known)?;
        for &setting in &built.read {
            Reader { setup, run: if setting == SEED { 0 } else { run }, t: 0, used }.given(setting);
        }
        built.notes.iter().for_each(|note| self.note(note.clone()));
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

    fn set_rates(&mut self, run: usize, plan: &mut Plan, used: &Used) -> Result<()> {
        let length = plan.length();
        // Many changes often come back to the same few tunings.
        let mut chosen_for: HashMap<u64, f64> = HashMap::new();
        for index in 0..plan.phases.len() {
            let Phase { from: t, tuning, .. } = &plan.phases[index];
            if tuning::standing_rate(&Reader { setup: &self.setup, run, t: *t, used }, tuning).is_none() {
                let rate = *chosen_for.entry(hashed(tuning)).or_insert_with(|| automatic_rate(plan, tuning));
                if chosen_for.len() > MAX_AUTOMATIC_RATES {
                    return Err(msg!("setup-too-many-rates", limit = MAX_AUTOMATIC_RATES).into());
                }
                let chosen = Entry::parse(LR, &number::full(rate), Origin::Automatic)?;
                self.setup.script_mut(run).set(*t, chosen);
            }
            let reader = Reader { setup: &self.setup, run, t: *t, used };
            plan.phases[index].tuning.schedule = tuning::schedule(&reader, length)?;
            plan.phases[index].tuning.rate = reader.number(LR).unwrap_or(Traced::ONE);
        }
        plan.phases.dedup_by(|later, earlier| {
            later.tuning == earlier.tuning && later.optimizer_since == earlier.optimizer_since
        });
        Ok(())
    }

    /// The optimizer, then whatever else sets the runs apart.
    fn label(&self, run: usize) -> String {
        let mut words = vec![
            self.setup.entry(OPTIMIZER, run, 0).map_or(Optimizer::Gd.name(), |entry| &entry.text).to_owned(),
        ];
        let by_optimizer_alone =
            |a: usize| (0..a).all(|b| self.plans[a].tuning(0).optimizer != self.plans[b].tuning(0).optimizer);
        let distinct = (0..self.plans.len()).all(by_optimizer_alone);
        for setting in all().into_iter().filter(|setting| *setting != OPTIMIZER && !distinct) {
            let sets_it = |rival: &super::Script| {
                rival.at(0).iter().any(|entry| entry.setting == setting && entry.origin != Origin::Automatic)
            };
            if self.setup.rivals.iter().any(sets_it) {
                words.extend(self.setup.entry(setting, run, 0).map(Entry::assignment));
            }
        }
        words.join(" ")
    }

    pub fn problem_of(&self, run: usize) -> &Arc<Problem> {
        &self.plans[run].problem
    }
}
