//! What a page asks the student to bring about, judged on the live run.

use crate::descent::History;
use crate::descent::diagnosis::Status;
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::objective::Quality;
use crate::real::distance;
use crate::setup::words::assignments;
use crate::setup::{Entry, Origin, Scene};
use serde::Deserialize;

/// How close counts as `near`.
const NEAR: f64 = 0.05;

/// Every condition that is given must hold.
#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Goal {
    status: Option<String>,
    /// The step may be at most this, and must be at least `after`.
    within: Option<u64>,
    after: Option<u64>,
    within_epochs: Option<u64>,
    loss_below: Option<f64>,
    accuracy: Option<f64>,
    near: Option<Vec<f64>>,
    /// Settings that must be in force, as typed at the prompt.
    uses: Option<String>,
}

impl Goal {
    fn required(&self) -> Result<Vec<Entry>> {
        let all = assignments(self.uses.as_deref().unwrap_or_default())?;
        all.into_iter().map(|each| Entry::parse(each.setting, each.value, Origin::User)).collect()
    }

    pub(super) fn validate(&self, scene: &Scene) -> Result<()> {
        let names = &scene.problem_of(0).names;
        if let Some(status) = self.status.as_ref().filter(|status| Status::named(status).is_none()) {
            let kind = msg!("takes-choice", names = Message::list(Status::names()));
            return Err(Error::from(msg!("setting-takes", kind = kind, text = status)).within("status"));
        }
        if let Some(near) = self.near.as_ref().filter(|near| near.len() != names.len()) {
            return Err(Error::from(msg!(
                "start-length",
                expected = names.len(),
                names = Message::list(names),
                found = near.len()
            ))
            .within("near"));
        }
        if *self == Self::default() {
            Err(msg!("lesson-empty-goal").into())
        } else {
            self.required().map(drop)
        }
    }

    /// Whether run number `run` has met the goal by step `cursor`. A timer may have carried it past.
    pub fn is_met(&self, scene: &Scene, run: usize, history: &History, cursor: u64) -> bool {
        let by_epochs = self.within_epochs.map(|epochs| scene.plans[run].step_of_epoch(epochs));
        let t = self.within.into_iter().chain(by_epochs).fold(cursor, u64::min);
        let (plan, Some(row)) = (&scene.plans[run], history.row(t)) else { return false };
        let in_force = |wanted: &Entry| {
            let entry = scene
                .setup
                .entry(wanted.setting, run, t)
                .cloned()
                .or_else(|| Entry::default_of(wanted.setting));
            entry.is_some_and(|entry| entry.value == wanted.value)
        };
        let accurate = |least: f64| matches!(plan.problem.fit().map(|fit| fit.quality(row.theta.into())), Some(Quality::Accuracy { right, of }) if right as f64 >= least * of as f64);
        let loss = history.measured(plan, t).next().and_then(|row| row.full_loss);
        self.after.is_none_or(|after| t >= after)
            && self.status.as_ref().is_none_or(|status| Status::at(plan, history, t).name() == status)
            && self.loss_below.is_none_or(|bound| loss.is_some_and(|loss| loss < bound))
            && self.near.as_ref().is_none_or(|near| distance(near, row.theta) <= NEAR)
            && self.accuracy.is_none_or(accurate)
            && self.required().is_ok_and(|required| required.iter().all(in_force))
    }
}
