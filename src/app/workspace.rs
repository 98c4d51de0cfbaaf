//! A run with all that belongs to it: its lesson, and how it is looked at.

use super::session::speed_of;
use super::viewpoint::opening_view;
use super::{Allowance, Assignment, Course, Deed, Session, TaskId, Travel, Viewpoint};
use crate::check::{Answer, causes_of_prediction};
use crate::direction::Direction;
use crate::message::{Message, Result};
use crate::msg;
use crate::plot::{self, Camera};
use crate::report::Column;
use crate::setting::{Scope, Value};
use crate::setup::table::{AXES, POINTS, SCALE, SPEED, VIEW, WORKED_ROW, WORKED_WEIGHT, ZOOM};
use crate::setup::{Edit, Entry, Origin, Reach, Scene, View};
use std::sync::Arc;

/// Steps a second.
const SPEEDS: [f64; 11] = [0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 200.0, 1_000.0, 10_000.0, f64::INFINITY];
const STEPS_A_PAGE: u64 = 10;

/// What a teacher broadcasts, and what a student takes a copy of.
#[derive(Clone, Debug)]
pub struct Workspace {
    pub session: Session,
    pub course: Option<Course>,
    pub assignment: Option<Assignment>,
    pub viewpoint: Viewpoint,
}

/// What the viewer is to be told after an edit.
#[derive(Debug, PartialEq)]
pub enum EditOutcome {
    Nothing,
    /// There is something new to say about the same problem.
    NewNotes,
    NewProblem,
}

impl Workspace {
    pub fn new(scene: Arc<Scene>, allowance: Allowance) -> Result<Self> {
        scene.check_axes()?;
        let viewpoint = Viewpoint::new(&scene);
        let mut workspace =
            Self { session: Session::new(scene, allowance)?, course: None, assignment: None, viewpoint };
        workspace.suit_camera();
        Ok(workspace)
    }

    /// The run in focus may have changed to one with other parameters.
    pub fn suit_camera(&mut self) {
        let size = self.session.plan().problem.size();
        self.viewpoint.camera.suit(size);
        // Of many parameters only the picked ones are shown, so one that a lesson asks for is picked.
        if let Some(Column::Theta(asked) | Column::Gradient(asked)) = self.question()
            && self.session.plan().problem.network().is_some()
            && asked < size
        {
            self.viewpoint.camera.axes = [asked, (asked + 1) % size];
        }
    }

    /// Takes the place of this one, under this one's allowance.
    pub fn switch_to(&mut self, mut other: Self) {
        other.session.set_allowance(self.session.allowance());
        *self = other;
    }

    /// The cell that a lesson is waiting for the viewer to predict.
    pub fn question(&self) -> Option<Column> {
        self.course.as_ref()?.question()
    }

    /// Returns what there is to say of it.
    pub fn travel(&mut self, travel: Travel) -> Option<Message> {
        let session = &mut self.session;
        match travel {
            Travel::Step => session.forward(1),
            Travel::Back => session.back(1),
            Travel::Epoch => session.go_to_next_epoch(),
            Travel::Page(Direction::Forward) => session.redo(STEPS_A_PAGE),
            Travel::Page(Direction::Backward) => session.back(STEPS_A_PAGE),
            Travel::End(Direction::Forward) => session.go_to(session.reached()),
            Travel::End(Direction::Backward) => session.pause_at(0),
            Travel::To(t) => session.pause_at(t),
            Travel::TogglePlay => session.set_playing(!session.is_playing()),
            Travel::Speed(direction) => {
                let speed = direction.next_on(&SPEEDS, session.speed()).unwrap_or(session.speed());
                session.set_speed(speed);
                let is_paced = speed.is_finite();
                return Some(if is_paced {
                    msg!("notice-speed", speed = speed)
                } else {
                    msg!("notice-speed-max")
                });
            }
        }
        None
    }

    pub fn focus_next_run(&mut self) {
        let runs = self.session.scene().plans.len();
        self.session.set_focus((self.session.focus() + 1) % runs);
    }

    /// Goes on with `scene`, which `edits` made of the present one. On an error nothing has changed.
    pub fn take_edited(&mut self, scene: Scene, edits: &[Edit]) -> Result<EditOutcome> {
        let camera = Camera::new(&scene);
        let outcome = match Reach::of(edits) {
            Reach::FromTheCursor => {
                self.session.change_to(scene)?;
                EditOutcome::Nothing
            }
            _ => self.restart_with(scene, edits, &camera)?,
        };
        if edits.iter().any(|edit| edit.setting() == POINTS) {
            self.show_typed_points();
        }
        for entry in edits.iter().filter_map(Edit::entry) {
            if entry.setting == VIEW {
                self.viewpoint.view = View::named(&entry.text).unwrap_or(self.viewpoint.view);
            } else if entry.setting == SPEED {
                self.session.set_speed(speed_of(entry));
            } else if [AXES, WORKED_ROW, WORKED_WEIGHT, ZOOM, SCALE].contains(&entry.setting) {
                self.viewpoint.camera = camera.clone();
            }
        }
        Ok(outcome)
    }

    /// Someone who has typed points wants to see them, unless they have named another view.
    pub fn show_typed_points(&mut self) {
        let setup = &self.session.scene().setup;
        let is_typed = |setting| setup.entry(setting, 0, 0).is_some_and(|entry| entry.origin == Origin::User);
        // A network's own view shows the points too.
        if is_typed(POINTS) && !is_typed(VIEW) && !self.session.plan().problem.has_hidden_layers() {
            self.viewpoint.view = View::Data;
        }
    }

    fn restart_with(&mut self, scene: Scene, edits: &[Edit], camera: &Camera) -> Result<EditOutcome> {
        let reach = Reach::of(edits);
        let old = self.session.scene().clone();
        let keeps_playing = self.session.is_playing() && reach != Reach::NewProblem;
        self.session.restart_with(scene)?;
        self.session.set_playing(keeps_playing);
        let new = self.session.scene().clone();
        self.session.set_framing(new.plans.clone());
        if !Arc::ptr_eq(old.problem_of(0), new.problem_of(0)) {
            self.session.forget_ghosts();
            self.viewpoint.camera = camera.clone();
        }
        let has_new_parameters = old.problem_of(0).names != new.problem_of(0).names;
        // Another degree or another network is still the same task, unless a question names its parameters.
        let is_reshaped =
            edits.iter().all(|edit| edit.setting().scope != Scope::Problem) && self.question().is_none();
        if reach == Reach::NewProblem || has_new_parameters && !is_reshaped {
            self.viewpoint.view = opening_view(&new);
            // A lesson's questions are about its own problem, and so is an assignment.
            self.course = None;
            self.assignment = None;
            return Ok(EditOutcome::NewProblem);
        }
        let has_become_a_network =
            new.problem_of(0).has_hidden_layers() && !old.problem_of(0).has_hidden_layers();
        let view = self.viewpoint.view;
        let is_unsuitable =
            plot::views(&old.plans).contains(&view) && !plot::views(&new.plans).contains(&view);
        if has_new_parameters && is_unsuitable || has_become_a_network && self.course.is_none() {
            self.viewpoint.view = plot::views(&new.plans)[0];
        }
        let has_new_notes = !new.notes.is_empty() && new.notes != old.notes;
        Ok(if has_new_notes { EditOutcome::NewNotes } else { EditOutcome::Nothing })
    }

    /// Begins again with the values that the panel shows.
    pub fn restart(&mut self) -> Result<()> {
        let mut setup = self.session.scene().setup.clone();
        setup.flatten(self.session.edit_step());
        let scene = Scene::build(setup, Some(self.session.scene()))?;
        self.session.restart_with(scene)
    }

    /// Drops the rival in focus, or else the last one.
    pub fn drop_run(&mut self) -> Result<()> {
        let runs = self.session.scene().plans.len();
        if runs == 1 {
            return Err(msg!("prompt-one-run").into());
        }
        let focus = self.session.focus();
        let mut setup = self.session.scene().setup.clone();
        setup.remove_run(if focus == 0 { runs - 1 } else { focus });
        let scene = Scene::build(setup, Some(self.session.scene()))?;
        self.session.set_focus(0);
        self.session.change_to(scene)
    }

    /// Adds the run that an entry of `vs` describes, and plays the race from its start.
    pub fn race(&mut self, rival: Entry) -> Result<()> {
        let scene = self.session.scene().with_rival(rival)?;
        let is_one_landscape = scene.plans.iter().all(|plan| Arc::ptr_eq(&plan.problem, scene.problem_of(0)));
        self.session.change_to(scene)?;
        self.session.go_to(0);
        self.session.set_playing(true);
        if !is_one_landscape && matches!(self.viewpoint.view, View::Slice | View::Contour | View::Surface) {
            self.viewpoint.view = View::Loss;
        }
        Ok(())
    }

    /// Marks an answer to the lesson's question. A right one takes the step.
    pub fn predict(&mut self, answer: &Answer) -> Option<Deed> {
        let course = self.course.as_mut()?;
        let causes =
            causes_of_prediction(self.session.plan(), &self.session.row(), course.question()?, answer);
        course.mark(answer, causes.first());
        if !course.is_done() {
            return Some(Deed::AnsweredWrongly);
        }
        self.session.forward(1);
        Some(Deed::Succeeded)
    }

    /// Pauses once the goal of the lesson or of the assignment is met.
    pub fn watch_goal(&mut self) -> Option<Deed> {
        if let Some(course) = &mut self.course
            && course.is_goal_newly_met(&self.session)
        {
            course.congratulate();
        } else if let Some(assignment) = &mut self.assignment
            && assignment.is_goal_newly_met(&self.session)
        {
            assignment.is_done = true;
        } else {
            return None;
        }
        self.session.pause();
        Some(Deed::Succeeded)
    }

    /// What there is to do here. An assignment with a goal comes without a lesson.
    pub fn task(&self) -> Option<TaskId> {
        match &self.assignment {
            Some(Assignment { number, goal: Some(_), .. }) => Some(TaskId::Goal(*number)),
            _ => self.course.as_ref()?.task(),
        }
    }

    pub fn has_missed_its_goal(&self) -> bool {
        let assigned = self.assignment.as_ref().filter(|assignment| !assignment.is_done);
        let of_the_page = self.course.as_ref().filter(|course| !course.is_done()).and_then(Course::goal);
        let goal = assigned.and_then(|assignment| assignment.goal.as_deref()).or(of_the_page);
        goal.is_some_and(|goal| self.session.has_missed(goal))
    }

    /// The scene with the cursor, the view and the speed as they now are.
    pub fn scene_to_save(&self) -> Result<Scene> {
        let mut scene = Scene::clone(self.session.scene());
        scene.setup.place = self.session.place();
        scene.setup.set(0, 0, Entry::new(VIEW, Value::Choice(self.viewpoint.view.name()), Origin::User))?;
        let speed = self.session.speed();
        let speed = if speed.is_finite() { speed.to_string() } else { "max".to_owned() };
        scene.setup.set(0, 0, Entry::parse(SPEED, &speed, Origin::User)?)?;
        Ok(scene)
    }

    /// Whether a follower who has `teachers` run also sees it as the teacher does.
    pub fn looks_like(&self, teachers: &Self) -> bool {
        // No `..` here, so that a new field cannot be forgotten.
        let Self { session: _, course, assignment: _, viewpoint } = self;
        let has_same_hint = course.as_ref().map(Course::reply) == teachers.course.as_ref().map(Course::reply);
        has_same_hint && *viewpoint == teachers.viewpoint
    }
}

#[cfg(test)]
mod tests {
    use crate::app::testing::Driver;
    use crate::setup::View;

    #[test]
    fn restarting_begins_with_the_rate_at_the_cursor() {
        let mut driver = Driver::new("function=x^2 start=8 lr=0.25");
        driver.type_keys(" ");
        driver.enter("lr=0.125");
        driver.type_keys("r ");
        assert_eq!(driver.theta(), [6.0]);
    }

    #[test]
    fn restoring_undoes_all_tuning() {
        let mut driver = Driver::new("function=x^2 start=8 lr=0.25");
        driver.enter("lr=0.125 start=1");
        driver.type_keys("R ");
        assert_eq!(driver.theta(), [4.0]);
    }

    #[test]
    fn a_new_problem_opens_in_its_own_view() {
        let mut driver = Driver::new("function=x^2");
        driver.enter("function=x^2+y^2");
        assert_eq!(driver.app.main_view(), View::Contour);
    }

    #[test]
    fn the_speed_stays_at_the_end_of_its_scale() {
        let mut driver = Driver::new("function=x^2");
        driver.type_keys("<<<<");
        assert_eq!(driver.app.session().speed(), 0.5);
    }
}
