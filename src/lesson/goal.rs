//! What a page asks the student to bring about, judged on the live run.

use crate::descent::diagnosis::Status;
use crate::descent::{History, Plan};
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::objective::Quality;
use crate::real::distance;
use crate::setup::words::parse_entries;
use crate::setup::{Entry, Origin, Scene, refuse_wrong_length};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How close counts as `near`.
const NEAR: f64 = 0.05;

/// Every condition that is given must hold.
#[derive(Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Goal {
    /// The name of a [`Status`].
    status: Option<String>,
    /// It is judged at this step at the latest.
    within: Option<u64>,
    /// It cannot be met before this step.
    after: Option<u64>,
    within_epochs: Option<u64>,
    loss_below: Option<f64>,
    /// The least share of rows that must be classified rightly.
    accuracy: Option<f64>,
    /// The same two, on the rows that are held out.
    holdout_below: Option<f64>,
    holdout_accuracy: Option<f64>,
    /// A point that θ must be close to.
    near: Option<Vec<f64>>,
    /// Settings that must be in force, as typed at the prompt.
    uses: Option<String>,
}

impl Goal {
    pub(super) fn validate(&self, scene: &Scene) -> Result<()> {
        if let Some(status) = &self.status
            && Status::named(status).is_none()
        {
            let kind = msg!("takes-choice", names = Message::list(Status::names()));
            return Err(Error::from(msg!("setting-takes", kind = kind, text = status)).within("status"));
        }
        if let Some(near) = &self.near {
            refuse_wrong_length(near.len(), &scene.problem_of(0).names)
                .map_err(|error| error.within("near"))?;
        }
        if (self.holdout_below.is_some() || self.holdout_accuracy.is_some())
            && scene.problem_of(0).fit().is_none()
        {
            return Err(msg!("lesson-holdout-needs-data").into());
        }
        if *self == Self::default() {
            return Err(msg!("lesson-empty-goal").into());
        }
        self.required_settings()?;
        Ok(())
    }

    /// As a lesson's goal is checked; and since it is to be reached on this very problem, that it could be.
    pub fn validate_as_a_task(&self, scene: &Scene) -> Result<()> {
        self.validate(scene)?;
        let asks_for_accuracy = self.accuracy.or(self.holdout_accuracy);
        if asks_for_accuracy.is_some() && scene.problem_of(0).fit().is_none_or(|fit| !fit.loss.classifies()) {
            return Err(msg!("goal-needs-classes").into());
        }
        if asks_for_accuracy.is_some_and(|share| share > 1.0) {
            return Err(msg!("goal-share").into());
        }
        Ok(())
    }

    /// Each condition in a few words.
    pub fn words(&self) -> Message {
        // No `..` here, so that a new condition cannot be forgotten.
        let Self {
            status,
            within,
            after,
            within_epochs,
            loss_below,
            accuracy,
            holdout_below,
            holdout_accuracy,
            near,
            uses,
        } = self;
        let parts = [
            status
                .as_deref()
                .and_then(Status::named)
                .map(|status| msg!("goal-status", status = status.word())),
            loss_below.map(|bound| msg!("goal-loss", bound = bound)),
            holdout_below.map(|bound| msg!("goal-holdout-loss", bound = bound)),
            accuracy.map(|share| msg!("goal-accuracy", percent = 100.0 * share)),
            holdout_accuracy.map(|share| msg!("goal-holdout-accuracy", percent = 100.0 * share)),
            near.as_ref().map(|point| {
                msg!("goal-near", distance = NEAR, point = Message::list(point.iter().copied()))
            }),
            uses.as_ref().map(|settings| msg!("goal-uses", settings = settings)),
            after.map(|t| msg!("goal-after", t = t)),
            within.map(|t| msg!("goal-within", t = t)),
            within_epochs.map(|epoch| msg!("goal-within-epochs", epoch = epoch)),
        ];
        Message::List(parts.into_iter().flatten().collect())
    }

    /// Whether a run that has not met the goal has had its chance: its time is up, or it is going to pieces.
    pub fn is_missed(&self, plan: &Arc<Plan>, history: &History, cursor: u64) -> bool {
        let is_astray = Status::at(plan, history, cursor) == Status::Diverging
            && self.status.as_deref() != Some(Status::Diverging.name());
        is_astray || cursor > 0 && cursor >= self.judged_step(plan, u64::MAX)
    }

    /// Whether run number `run` has met the goal by step `cursor`.
    pub fn is_met(&self, scene: &Scene, run: usize, history: &History, cursor: u64) -> bool {
        let plan = &scene.plans[run];
        let t = self.judged_step(plan, cursor);
        let Some(row) = history.row(t) else { return false };
        let fit = plan.problem.fit();
        self.after.is_none_or(|after| t >= after)
            && self.status.as_ref().is_none_or(|status| Status::at(plan, history, t).name() == status)
            && self.loss_below.is_none_or(|bound| is_loss_below(bound, plan, history, t))
            && self.near.as_ref().is_none_or(|near| distance(near, row.theta) <= NEAR)
            && self.holdout_below.is_none_or(|bound| is_holdout_below(bound, plan, history, t))
            && self
                .accuracy
                .is_none_or(|share| classifies_at_least(share, fit.map(|fit| fit.quality(row.theta.into()))))
            && self.holdout_accuracy.is_none_or(|share| {
                classifies_at_least(share, fit.and_then(|fit| fit.holdout_quality(row.theta.into())))
            })
            && self.are_its_settings_in_force(scene, run, t)
    }

    /// A timer may have carried the cursor past the deadline.
    fn judged_step(&self, plan: &Plan, cursor: u64) -> u64 {
        let mut t = cursor;
        if let Some(steps) = self.within {
            t = t.min(steps);
        }
        if let Some(epochs) = self.within_epochs {
            t = t.min(plan.step_of_epoch(epochs));
        }
        t
    }

    fn required_settings(&self) -> Result<Vec<Entry>> {
        parse_entries(self.uses.as_deref().unwrap_or_default(), Origin::User)
    }

    fn are_its_settings_in_force(&self, scene: &Scene, run: usize, t: u64) -> bool {
        let Ok(required) = self.required_settings() else { return false };
        required.iter().all(|wanted| match scene.setup.entry(wanted.setting, run, t) {
            Some(given) => given.value == wanted.value,
            None => Entry::default_of(wanted.setting).is_some_and(|default| default.value == wanted.value),
        })
    }
}

/// By the full loss as it was last measured.
fn is_loss_below(bound: f64, plan: &Plan, history: &History, t: u64) -> bool {
    let Some(measured) = history.measured(plan, t).next() else { return false };
    measured.full_loss.is_some_and(|loss| loss < bound)
}

fn is_holdout_below(bound: f64, plan: &Plan, history: &History, t: u64) -> bool {
    history.measured(plan, t).next().and_then(|row| row.holdout_loss).is_some_and(|loss| loss < bound)
}

fn classifies_at_least(share: f64, quality: Option<Quality>) -> bool {
    let Some(Quality::Accuracy { right, of }) = quality else { return false };
    right as f64 >= share * of as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::descent::Stepper;
    use crate::setup::testing::scene;

    /// x goes 1, 1/2, 1/4, …
    const HALVING: &str = "function=x^2 start=1 lr=0.25";

    fn goal(source: &str) -> Goal {
        toml::from_str(source).unwrap()
    }

    fn is_met(source: &str, cursor: u64) -> bool {
        is_met_in(HALVING, source, cursor)
    }

    fn is_met_in(settings: &str, source: &str, cursor: u64) -> bool {
        let scene = scene(settings);
        let mut stepper = Stepper::<f64>::start(&scene.plans[0]).unwrap();
        let mut history = History::default();
        for _ in 0..=cursor {
            history.push(&stepper.row());
            stepper.advance().unwrap();
        }
        goal(source).is_met(&scene, 0, &history, cursor)
    }

    #[test]
    fn a_held_out_loss_is_judged_apart_from_the_fitted_one() {
        // 2x fits the first two points, and misses the last by 1.
        let settings = "points=1,2;2,4;3,7 no-intercept start=2 lr=0.1 holdout=0.3 split=last";
        assert!(is_met_in(settings, "holdout-below = 0.6", 0));
        assert!(!is_met_in(settings, "holdout-below = 0.4", 0));
        assert!(!is_met_in("points=1,2;2,4 no-intercept start=2 lr=0.1", "holdout-below = 9", 0));
    }

    #[test]
    fn a_held_out_accuracy_is_judged_apart_from_the_fitted_one() {
        // The sign of x is right on all but the last point.
        let settings = "points=-1,-1;1,1;2,1;3,-1 loss=logistic start=1,0 lr=0.1 holdout=0.5 split=last";
        assert!(is_met_in(settings, "accuracy = 1\nholdout-accuracy = 0.5", 0));
        assert!(!is_met_in(settings, "holdout-accuracy = 0.6", 0));
    }

    #[test]
    fn near_means_within_a_twentieth() {
        assert!(!is_met("near = [0]", 4));
        assert!(is_met("near = [0]", 5));
    }

    #[test]
    fn a_goal_is_judged_at_its_deadline_however_far_the_cursor_is() {
        assert!(is_met("loss-below = 0.1\nwithin = 2", 9));
        assert!(!is_met("loss-below = 0.1\nwithin = 1", 9));
    }

    #[test]
    fn a_setting_is_compared_by_value_and_may_be_a_default() {
        assert!(is_met("uses = 'lr=1/4 optimizer=gd'", 0));
        assert!(!is_met("uses = 'optimizer=adam'", 0));
    }

    #[test]
    fn a_goal_that_cannot_be_judged_is_refused() {
        for source in ["", "status = 'happy'", "near = [1, 2]", "uses = 'lr=fast'"] {
            assert!(goal(source).validate(&scene(HALVING)).is_err(), "{source}");
        }
    }
}
