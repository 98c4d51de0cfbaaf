//! Advice on the screen: the present run is played on out of sight, and remedies are raced against it.

use super::{App, Mode};
use crate::advice::{Advice, Budget, Case, Cause, Form, Remedy};
use crate::descent::diagnosis::Findings;
use crate::descent::{SavedRow, Stepper, Stop};
use crate::message::{Message, Result};
use crate::msg;
use crate::setup::{Scene, View};
use crate::studies::{Key, Studies};
use std::sync::Arc;

/// Always enough to keep it off the screen's thread.
const MIN_COST: f64 = 1e7;

#[derive(Default)]
pub struct Counsel {
    pub sentences: Vec<Message>,
    remedy: Option<Remedy>,
}

impl Counsel {
    fn new(scene: &Scene, run: usize, row: &SavedRow) -> Self {
        let plan = &scene.plans[run];
        let mut stepper = Stepper::<f64>::resume(plan, &row.row());
        let from = stepper.t();
        let affordable = (0.2 * Budget::for_the_screen(plan).left() / plan.usual_step_cost(from)) as u64;
        let stop = stepper.run_to(from + affordable);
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
        let Some(advice) = Advice::find(&case, Form::Rival, budget) else { return counsel };
        if advice.cause != Cause::Unfinished {
            counsel.sentences.extend(advice.sentences(&findings));
        }
        if let Some(cure) = advice.cure {
            counsel.sentences.push(msg!("remedy-race"));
            counsel.remedy = Some(cure.remedy);
        }
        counsel
    }
}

impl App {
    /// None while it is being worked out.
    pub fn counsel(&self, studies: &Studies) -> Option<Arc<Counsel>> {
        let scene = self.session.scene.clone();
        let run = self.session.focus;
        // While the run plays within its limits, the outcome is the same from every row.
        let row = self.session.row();
        let is_under_way = self.session.playing && self.session.plan().limit_at(&row).is_none();
        let key = Key::new("counsel", (&scene.plans, run, (!is_under_way).then_some(row.t)));
        let row = SavedRow::from(&row);
        let cost = Budget::for_the_screen(self.session.plan()).left().max(MIN_COST);
        studies.get(key, cost, move || Some(Counsel::new(&scene, run, &row)))
    }

    /// Adds the remedy as one more run, and plays the race from its start.
    pub(super) fn race_the_remedy(&mut self, studies: &Studies) -> Result<()> {
        if self.hides_answer() {
            return Err(msg!("notice-hidden").into());
        }
        // A follower's diagnosis was drawn by another's studies, so it may have to be found again.
        let counsel = self.counsel(studies).or_else(|| self.counsel(&Studies::default()));
        let rival = counsel.and_then(|counsel| counsel.remedy.as_ref()?.entries.first().cloned());
        let scene = self.session.scene.with_rival(rival.ok_or_else(|| msg!("remedy-none"))?)?;
        let shares_the_landscape =
            scene.plans.iter().all(|plan| Arc::ptr_eq(&plan.problem, scene.problem_of(0)));
        self.take_own_copy();
        self.session.change_to(scene)?;
        self.session.go_to(0);
        self.session.set_playing(true);
        self.mode = Mode::Normal;
        if !shares_the_landscape && matches!(self.view, View::Slice | View::Contour | View::Surface) {
            self.view = View::Loss;
        }
        Ok(())
    }
}
