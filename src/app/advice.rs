//! Advice on the screen: the present run is played on out of sight, and remedies are raced against it.

use super::{JobCache, Session};
use crate::advice::{Advice, Budget, Case, Cause, Remedy, RemedyForm};
use crate::descent::diagnosis::{Findings, is_overfitting};
use crate::descent::{Plan, SavedRow, Stepper, Stop};
use crate::jobs::{NotInKey, Request};
use crate::message::Message;
use crate::msg;
use crate::setup::{Entry, Scene};
use std::sync::Arc;

/// Always enough to keep it off the screen's thread.
const MIN_COST: f64 = 1e7;
/// The share of the budget that goes to playing the present run on.
const PLAYING_ON_SHARE: f64 = 0.2;

#[derive(Default)]
pub struct Counsel {
    pub sentences: Vec<Message>,
    remedy: Option<Remedy>,
}

impl Session {
    /// None while it is being worked out.
    pub fn counsel(&self, cache: &JobCache) -> Option<Arc<Counsel>> {
        cache.counsel.get(CounselRequest::new(self))
    }

    /// The remedy as an entry of `vs`. This waits for it, since forking a run that plays asks anew.
    pub(super) fn remedy(&self, cache: &JobCache) -> Option<Entry> {
        let counsel = self.counsel(cache).unwrap_or_else(|| CounselRequest::new(self).compute());
        counsel.remedy.as_ref()?.entries.first().cloned()
    }
}

#[derive(Hash)]
pub struct CounselRequest {
    plans: Vec<Arc<Plan>>,
    run: usize,
    /// None while the run plays within its limits: the outcome is then the same from every row.
    t: Option<u64>,
    scene: NotInKey<Arc<Scene>>,
    row: NotInKey<SavedRow>,
}

impl CounselRequest {
    fn new(session: &Session) -> Self {
        let row = session.row();
        let is_under_way = session.is_playing() && session.plan().limit_at(&row).is_none();
        Self {
            plans: session.scene().plans.clone(),
            run: session.focus(),
            t: if is_under_way { None } else { Some(row.t) },
            scene: NotInKey(session.scene().clone()),
            row: NotInKey(SavedRow::from(&row)),
        }
    }
}

impl Request for CounselRequest {
    type Output = Arc<Counsel>;

    fn cost(&self) -> f64 {
        Budget::for_the_screen(&self.plans[self.run]).left().max(MIN_COST)
    }

    fn compute(self) -> Arc<Counsel> {
        Arc::new(Counsel::new(&self.scene, self.run, &self.row))
    }
}

impl Counsel {
    fn new(scene: &Scene, run: usize, row: &SavedRow) -> Self {
        let plan = &scene.plans[run];
        let mut stepper = Stepper::<f64>::resume(plan, &row.row());
        let from = stepper.t();
        let affordable = PLAYING_ON_SHARE * Budget::for_the_screen(plan).left() / plan.mean_step_cost(from);
        let stop = stepper.run_to(from + affordable as u64);
        let findings = Findings::at(&stepper, stop);
        let mut counsel = Self::default();
        if let Some(stop) = stop
            && stepper.t() > from
        {
            let stop = if findings.has_converged { Stop::Converged } else { stop };
            counsel.sentences.push(msg!("remedy-played-on", steps = stepper.t(), result = stop.word()));
        }
        // A run that was not followed to its end, or has gone past it, cannot be compared with another.
        let is_comparable = stop.is_some() && stepper.t() <= plan.length();
        let budget = if is_comparable { Budget::for_the_screen(plan) } else { Budget::NONE };
        let case = Case { scene, run, stepper: &stepper, findings: &findings };
        let Some(advice) = Advice::find(&case, RemedyForm::Rival, budget) else { return counsel };
        if advice.cause != Cause::Unfinished {
            // The summary above has named overfitting, if it is there already.
            let is_said =
                advice.cause == Cause::Overfit && is_overfitting(plan, &row.row(), &|| Some(row.row()));
            counsel.sentences.extend(advice.sentences(&findings).into_iter().skip(usize::from(is_said)));
        }
        if let Some(cure) = advice.cure {
            counsel.sentences.push(msg!("remedy-race"));
            counsel.remedy = Some(cure.remedy);
        }
        counsel
    }
}
