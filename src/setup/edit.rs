//! Changing settings during a run. A hyperparameter applies from the cursor on; anything that alters the
//! problem begins it again.

use super::table::{AXES, LENGTHS, NO_INTERCEPT, START, TOL, WORKED_ROW, WORKED_WEIGHT};
use super::words::Assignment;
use super::{Entry, Origin, Scene, Setup};
use crate::descent::Tolerance;
use crate::message::Result;
use crate::setting::{Derived, Scope, Setting, Value};

/// One change that a user makes.
#[derive(Clone, Debug)]
pub enum Edit {
    Set {
        /// The step in `5:lr=0.1`. With none, it applies from the cursor.
        step: Option<u64>,
        entry: Entry,
    },
    /// Back to the default.
    Clear(&'static Setting),
}

impl Edit {
    pub fn set(setting: &'static Setting, value: Value) -> Self {
        Self::from(Entry::new(setting, value, Origin::User))
    }

    /// A key with no value is cleared, unless it is a flag or a hyperparameter.
    pub fn parse_all(assignments: &[Assignment]) -> Result<Vec<Self>> {
        let mut edits = Vec::new();
        for assignment in assignments {
            let setting = assignment.setting;
            if assignment.value.is_empty() && !setting.is_flag() && setting.scope != Scope::Hyper {
                edits.push(Self::Clear(setting));
            } else {
                edits.push(Self::Set { step: assignment.step, entry: assignment.entry(Origin::User)? });
            }
        }
        Ok(edits)
    }

    pub fn setting(&self) -> &'static Setting {
        match self {
            Self::Set { entry, .. } => entry.setting,
            Self::Clear(setting) => setting,
        }
    }

    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Self::Set { entry, .. } => Some(entry),
            Self::Clear(_) => None,
        }
    }
}

impl From<Entry> for Edit {
    fn from(entry: Entry) -> Self {
        Self::Set { step: None, entry }
    }
}

/// How much of a run some edits undo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// The rows up to the cursor stay.
    FromTheCursor,
    Restart,
    NewProblem,
}

impl Reach {
    pub fn of(edits: &[Edit]) -> Self {
        if edits.iter().any(|edit| edit.setting().scope == Scope::Source) {
            Self::NewProblem
        } else if edits.iter().any(|edit| edit.setting().scope.restarts()) {
            Self::Restart
        } else {
            Self::FromTheCursor
        }
    }
}

/// Where the user stands when they make an edit.
#[derive(Clone, Copy, Debug)]
pub struct EditPoint {
    pub run: usize,
    pub t: u64,
    /// Whether any step has been taken.
    pub has_begun: bool,
}

/// A scene's settings after some edits, not yet checked.
pub struct Edited<'a> {
    pub setup: Setup,
    before: &'a Scene,
    edits: &'a [Edit],
    /// The step that they apply from.
    from: u64,
}

impl Scene {
    pub fn edited<'a>(&'a self, edits: &'a [Edit], at: EditPoint) -> Result<Edited<'a>> {
        let reach = Reach::of(edits);
        let mut setup = self.setup.clone();
        // What comes with a new problem is meant for all its runs.
        let run = if reach == Reach::NewProblem { 0 } else { at.run };
        let from = if reach == Reach::FromTheCursor { at.t } else { 0 };
        if reach != Reach::FromTheCursor {
            setup.flatten(at.t);
        } else if edits.iter().any(|edit| edit.setting().scope == Scope::Hyper) {
            setup.script_mut(run).retain(|step, _| step <= at.t);
        }
        if reach == Reach::NewProblem {
            setup.drop_problem();
            setup.retain(|_, entry| outlives_its_problem(entry.setting));
        }
        // A schedule that is under way must not be stretched.
        let changes_length = edits.iter().any(|edit| edit.setting().invalidates(Derived::RunLength));
        if changes_length && at.has_begun && reach == Reach::FromTheCursor {
            self.pin_horizons(&mut setup);
        }
        if edits.iter().filter_map(Edit::entry).any(|entry| LENGTHS.contains(&entry.setting)) {
            setup.unset_length();
            // Giving a length would otherwise drop the stop at convergence that was implied.
            if self.plans[at.run].limits.tol == Some(Tolerance::Automatic) {
                setup.set(0, 0, Entry::new(TOL, Value::Automatic, Origin::Automatic))?;
            }
        }
        for edit in edits {
            if let Edit::Clear(setting) = edit {
                setup.unset(setting);
            }
        }
        for edit in edits {
            if let Edit::Set { step, entry } = edit {
                setup.set(run, step.unwrap_or(from), entry.clone())?;
            }
        }
        Ok(Edited { setup, before: self, edits, from })
    }
}

fn outlives_its_problem(setting: &Setting) -> bool {
    let belongs_to_it = matches!(setting.scope, Scope::Problem | Scope::Start)
        || [AXES, WORKED_ROW, WORKED_WEIGHT].contains(&setting);
    !belongs_to_it || setting == NO_INTERCEPT
}

impl Edited<'_> {
    /// Refuses a new setting that is of no use. An old one that has gone out of use stays, for later.
    pub fn build(self) -> Result<Scene> {
        let mut scene = match Scene::build(self.setup.clone(), Some(self.before)) {
            Ok(scene) => scene,
            Err(error) => self.reshaped_with_a_new_start().ok_or(error)?,
        };
        scene.refuse_unused(|unused| {
            let is_in_a_new_rival = unused.run >= self.before.plans.len();
            let was_just_given = self.edits.iter().any(|edit| edit.entry() == Some(unused.entry));
            let is_history = unused.entry.setting.scope == Scope::Hyper && unused.from < self.from;
            is_in_a_new_rival || was_just_given && !is_history
        })?;
        scene.check_pick(|entry| self.edits.iter().any(|edit| edit.entry() == Some(entry)))?;
        scene.drop_stale_picks();
        Ok(scene)
    }

    /// The scene without its earlier start, if the edits give it another number of parameters.
    fn reshaped_with_a_new_start(&self) -> Option<Scene> {
        if self.edits.iter().any(|edit| edit.setting() == START) {
            return None;
        }
        let mut setup = self.setup.clone();
        setup.unset(START);
        let scene = Scene::build(setup, Some(self.before)).ok()?;
        (scene.problem_of(0).size() != self.before.problem_of(0).size()).then_some(scene)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::real::Real;
    use crate::setup::testing::scene;
    use crate::setup::words::assignments;

    fn edited(scene: &Scene, t: u64, line: &str) -> Result<Scene> {
        let edits = Edit::parse_all(&assignments(line)?)?;
        scene.edited(&edits, EditPoint { run: 0, t, has_begun: t > 0 })?.build()
    }

    fn rates(scene: &Scene) -> Vec<(u64, f64)> {
        scene.plans[0].phases.iter().map(|phase| (phase.from, phase.tuning.rate.value())).collect()
    }

    #[test]
    fn a_hyperparameter_applies_from_the_cursor_and_drops_later_changes() {
        let before = scene("function=x^2 lr=0.1 --at 9:lr=0.3");
        assert_eq!(rates(&edited(&before, 4, "lr=0.2").unwrap()), [(0, 0.1), (4, 0.2)]);
    }

    #[test]
    fn a_new_start_begins_again_with_the_values_at_the_cursor() {
        let before = scene("function=x^2 lr=0.1 --at 3:lr=0.3");
        assert_eq!(rates(&edited(&before, 4, "start=2").unwrap()), [(0, 0.3)]);
    }

    #[test]
    fn a_new_problem_drops_the_old_ones_start_and_constraints() {
        let before = scene("function=x^2+y^2 start=1,2 subject-to=x>=0.5");
        assert!(edited(&before, 0, "function=x^4").unwrap().problem_of(0).constraints.is_empty());
    }

    #[test]
    fn a_longer_run_keeps_the_schedule_under_way() {
        let before = scene("function=x^2 schedule=cosine steps=10");
        let horizon =
            |t| edited(&before, t, "steps=50").unwrap().plans[0].tuning(0).schedule.as_ref().unwrap().horizon;
        assert_eq!(horizon(3), Some(10));
        assert_eq!(horizon(0), Some(50));
    }

    #[test]
    fn only_a_new_setting_is_refused_for_being_of_no_use() {
        let before = scene("function=x^2 optimizer=momentum momentum=0.5");
        let plain = edited(&before, 0, "optimizer=gd").unwrap();
        assert!(edited(&plain, 0, "momentum=0.7").is_err());
    }
}
