//! A student's copies apart from any connection, and the form in which a record keeps them.

use super::Assignment;
use crate::app::{Allowance, Course, Session, Workspace};
use crate::lesson::Lesson;
use crate::message::Result;
use crate::setup::table::DATA;
use crate::setup::{Origin, SavedPlace, Scene, Setup};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

/// What a student finds on coming back. A clone shares its rows.
#[derive(Clone, Debug, Default)]
pub struct Work {
    pub(super) copy: Option<Box<Workspace>>,
    /// A copy that a newer one has taken the place of.
    pub(super) earlier: Option<Box<Workspace>>,
    pub(super) bookmarks: Bookmarks,
}

/// Where a student stands with the teacher.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Bookmarks {
    pub(super) is_on_own_copy: bool,
    /// The number of the last scene that they were handed.
    pub(super) last_handout: u64,
    /// That of a poll that they left while it was open, and so may know the answer to.
    pub(super) left_poll: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct SavedWork {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copy: Option<SavedCopy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    earlier: Option<SavedCopy>,
    #[serde(flatten)]
    bookmarks: Bookmarks,
}

/// The settings and the step of a workspace, from which it is built again.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct SavedCopy {
    /// A setup file.
    setup: String,
    pub place: SavedPlace,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<SavedPage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    assignment: Option<SavedAssignment>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
struct SavedPage {
    lesson: String,
    /// From 1.
    page: usize,
    fingerprint: u32,
    is_done: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
struct SavedAssignment {
    number: u64,
    line: String,
    is_done: bool,
}

/// The files that a copy may refer to, which only a host can find.
pub trait Sources {
    /// The path by which a data file is found from any folder.
    fn whole_path(&self, data: &str) -> String;

    fn lesson(&self, id: &str) -> Result<Arc<Lesson>>;

    /// Builds a scene, with its data. `previous` may have the same.
    fn scene(&self, setup: Setup, previous: Option<&Scene>) -> Result<Scene>;
}

impl Work {
    pub(super) fn on_screen(&self) -> Option<&Workspace> {
        if self.bookmarks.is_on_own_copy { self.copy.as_deref() } else { None }
    }

    /// The student's own run, whether on screen or put by.
    pub fn session(&self) -> Option<&Session> {
        self.copy.as_ref().map(|copy| &copy.session)
    }

    /// This, with what its student has done as a `guest`. The guest's copy is in front if it is of a later handout, or has met its goal.
    pub fn joined_with(self, guest: Self) -> Self {
        let left_poll = self.bookmarks.left_poll.max(guest.bookmarks.left_poll);
        let has_done_it = |work: &Self| {
            work.copy.as_ref().and_then(|copy| copy.assignment.as_ref()).is_some_and(|it| it.is_done)
        };
        let is_guests_in_front = has_done_it(&guest)
            || guest.bookmarks.last_handout > self.bookmarks.last_handout
            || self.copy.is_none();
        let [mut front, behind] = if is_guests_in_front { [guest, self] } else { [self, guest] };
        front.earlier = behind.copy.or(front.earlier);
        front.bookmarks.left_poll = left_poll;
        front
    }

    pub fn saved(&self, sources: &dyn Sources) -> SavedWork {
        let saved = |copy: &Option<Box<Workspace>>| copy.as_ref().map(|copy| SavedCopy::of(copy, sources));
        SavedWork { copy: saved(&self.copy), earlier: saved(&self.earlier), bookmarks: self.bookmarks }
    }
}

impl SavedWork {
    /// With a copy that cannot be built just now, as when its data file has been moved.
    pub fn restore(&self, sources: &dyn Sources) -> (Work, Option<SavedCopy>) {
        let restored = |saved: &Option<SavedCopy>| {
            saved.as_ref()?.restore(sources, Allowance::STUDENT).ok().map(Box::new)
        };
        let mut work =
            Work { copy: restored(&self.copy), earlier: restored(&self.earlier), bookmarks: self.bookmarks };
        // Its page is no longer in the lesson, and a run without it would be a riddle.
        let had_a_page = self.copy.as_ref().is_some_and(|copy| copy.page.is_some());
        work.bookmarks.is_on_own_copy &=
            work.copy.as_ref().is_some_and(|copy| copy.course.is_some() || !had_a_page);
        let unbuilt = match (&work.copy, &work.earlier) {
            (None, _) if self.copy.is_some() => self.copy.clone(),
            (_, None) => self.earlier.clone(),
            _ => None,
        };
        (work, unbuilt)
    }

    /// Keeps a copy that could not be built, if there is room for it.
    pub fn keep(&mut self, unbuilt: SavedCopy) {
        if self.copy.is_none() {
            self.copy = Some(unbuilt);
        } else if self.earlier.is_none() {
            self.earlier = Some(unbuilt);
        }
    }

    /// About what it takes in the record.
    pub fn bytes(&self) -> usize {
        self.copy.iter().chain(&self.earlier).map(|copy| copy.setup.len()).sum()
    }

    /// Whether the two differ in nothing but their present copy.
    pub fn is_otherwise_like(&self, other: &Self) -> bool {
        self.earlier == other.earlier && self.bookmarks == other.bookmarks
    }

    /// The same with the copy off the screen.
    pub fn put_by(self) -> Self {
        Self { bookmarks: Bookmarks { is_on_own_copy: false, ..self.bookmarks }, ..self }
    }
}

impl SavedPage {
    /// The lesson may have been rewritten since, so the page is the nearest that asks the same.
    fn restore(&self, sources: &dyn Sources) -> Option<Course> {
        let lesson = sources.lesson(&self.lesson).ok()?;
        let alike =
            (0..lesson.pages.len()).filter(|index| lesson.pages[*index].fingerprint == self.fingerprint);
        let index = alike.min_by_key(|index| (index + 1).abs_diff(self.page))?;
        Some(Course::resumed(lesson, index, self.is_done))
    }
}

impl SavedCopy {
    pub(super) fn of(workspace: &Workspace, sources: &dyn Sources) -> Self {
        let session = &workspace.session;
        let scene = workspace.scene_to_save().unwrap_or_else(|_| Scene::clone(session.scene()));
        let data = scene.setup.text(DATA).map(|data| sources.whole_path(data));
        Self {
            setup: scene.to_toml(SavedPlace::default(), data.as_deref()),
            place: session.destination(),
            page: workspace.course.as_ref().map(|course| SavedPage {
                lesson: course.lesson().id().to_owned(),
                page: course.index() + 1,
                fingerprint: course.page().fingerprint,
                is_done: course.is_done(),
            }),
            assignment: workspace.assignment.as_ref().map(|assignment| SavedAssignment {
                number: assignment.number,
                line: assignment.line.clone(),
                is_done: assignment.is_done,
            }),
        }
    }

    /// Whether the two differ in nothing but their step.
    pub fn is_the_same_run_as(&self, other: &Self) -> bool {
        // No `..` here, so that a new field cannot be forgotten.
        let Self { setup, place: _, page, assignment } = self;
        *setup == other.setup && *page == other.page && *assignment == other.assignment
    }

    /// A lesson whose file or page has gone leaves the run without that.
    pub(super) fn restore(&self, sources: &dyn Sources, allowance: Allowance) -> Result<Workspace> {
        let course = self.page.as_ref().and_then(|saved| saved.restore(sources));
        let opening = course.as_ref().map(|course| course.page().scene.clone());
        let mut setup = Setup::from_toml(&self.setup, Path::new(""), Origin::File)?;
        setup.place = self.place;
        let mut workspace = Workspace::new(Arc::new(sources.scene(setup, opening.as_deref())?), allowance)?;
        if let Some(opening) = opening {
            workspace.session.set_opening(opening);
        }
        workspace.course = course;
        if let Some(saved) = &self.assignment {
            workspace.assignment =
                Some(Assignment { is_done: saved.is_done, ..Assignment::typed(saved.number, &saved.line)? });
        }
        Ok(workspace)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{Bundled, LESSON, Pair};
    use super::*;
    use crate::app::Role;
    use crate::app::testing::Driver;

    /// The student, on a host that has nothing but the record.
    fn restored(pair: &Pair) -> Driver {
        let json = serde_json::to_string(&pair.student.app.work().saved(&Bundled)).unwrap();
        let work = serde_json::from_str::<SavedWork>(&json).unwrap().restore(&Bundled).0;
        let mut app = pair.teacher.app.for_newcomer();
        app.resume(work, pair.student.app.progress().clone(), None);
        let mut student = Driver::of(app);
        student.update(crate::app::Action::Broadcast(Arc::new(pair.teacher.app.broadcast().unwrap())));
        student
    }

    #[test]
    fn a_guests_work_on_the_present_assignment_stays_in_front_of_their_older_copy() {
        let mut pair = Pair::new();
        pair.student.enter("lr=0.01");
        let older = pair.student.app.work();
        pair.student = Driver::of(pair.teacher.app.for_newcomer());
        pair.teach(":assign\n");
        pair.student.enter("lr=0.02");
        let joined = older.joined_with(pair.student.app.work());
        pair.student.app.resume(joined, Default::default(), None);
        pair.teach("");
        assert_eq!(pair.student.app.session().row().rate, 0.02);
        pair.student.enter("earlier");
        assert_eq!(pair.student.app.session().row().rate, 0.01);
    }

    #[test]
    fn a_visitor_can_have_back_a_copy_that_was_put_by_in_a_taught_class() {
        let mut pair = Pair::new();
        pair.student.type_keys(":lr=0.01\nf");
        let mut visitor = Driver::of(Driver::new("function=x^4").app.for_newcomer());
        visitor.app.resume(pair.student.app.work(), Default::default(), None);
        visitor.enter("earlier");
        assert_eq!(visitor.app.session().row().rate, 0.01);
    }

    #[test]
    fn a_copy_that_cannot_be_built_is_kept_behind_a_new_one() {
        let mut pair = Pair::new();
        pair.student.type_keys(" ");
        let mut new = pair.student.app.work().saved(&Bundled);
        let mut broken = new.clone();
        broken.copy.as_mut().unwrap().setup = "data = 'gone.csv'".into();
        new.keep(broken.restore(&Bundled).1.unwrap());
        assert_eq!(new.earlier, broken.copy);
    }

    #[test]
    fn a_copy_comes_back_with_its_changes_its_step_its_view_and_the_copy_before_it() {
        let mut pair = Pair::new();
        pair.student.type_keys("   ");
        pair.teach(":assign Go on. loss-below=1e-9\n");
        pair.student.type_keys(":lr=0.125\n \t");
        let mut student = restored(&pair);
        assert_eq!((student.app.role(), student.theta()), (Some(Role::Own), vec![1.5, 1.5]));
        assert_eq!(student.app.view(), pair.student.app.view());
        assert_eq!(student.app.assignment(), pair.student.app.assignment());
        student.type_keys("R");
        assert_eq!(student.app.session().row().rate, 0.25);
        student.enter("earlier");
        assert_eq!(student.app.session().cursor(), 5);
    }

    #[test]
    fn a_lesson_comes_back_at_its_page_and_can_be_put_back_to_that_pages_scene() {
        let mut pair = Pair::hosting(LESSON);
        pair.student.type_keys("4\n\n:lr=0.1\n");
        let mut student = restored(&pair);
        assert_eq!(student.app.course().map(Course::index), Some(1));
        student.type_keys("R");
        assert_eq!(student.app.session().row().rate, 0.25);
    }

    #[test]
    fn a_copy_whose_rows_are_still_being_computed_is_saved_at_its_step() {
        let mut pair = Pair::new();
        pair.student.type_keys(":goto 40\nf");
        let saved = pair.student.app.work().saved(&Bundled);
        assert_eq!(saved.restore(&Bundled).0.saved(&Bundled), saved);
    }
}
