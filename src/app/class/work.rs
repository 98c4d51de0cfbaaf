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

    /// Keeps the copy of `other`, if it has one, as the earlier one of this.
    pub fn set_aside(&mut self, other: Self) {
        self.earlier = other.copy.or(self.earlier.take());
    }

    pub fn saved(&self, sources: &dyn Sources) -> SavedWork {
        let saved = |copy: &Option<Box<Workspace>>| copy.as_ref().map(|copy| SavedCopy::of(copy, sources));
        SavedWork { copy: saved(&self.copy), earlier: saved(&self.earlier), bookmarks: self.bookmarks }
    }
}

impl SavedWork {
    /// An earlier copy that cannot be built is no reason to lose the present one.
    pub fn restore(&self, sources: &dyn Sources) -> Result<Work> {
        let restored = |copy: &SavedCopy| copy.restore(sources, Allowance::STUDENT).map(Box::new);
        let copy = self.copy.as_ref().map(restored).transpose()?;
        Ok(Work {
            copy,
            earlier: self.earlier.as_ref().and_then(|copy| restored(copy).ok()),
            bookmarks: self.bookmarks,
        })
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

    /// A lesson whose file has gone leaves the run without its page.
    pub(super) fn restore(&self, sources: &dyn Sources, allowance: Allowance) -> Result<Workspace> {
        let course = self.page.as_ref().and_then(|saved| {
            Some(Course::resumed(
                sources.lesson(&saved.lesson).ok()?,
                saved.page.saturating_sub(1),
                saved.is_done,
            ))
        });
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
        let work = serde_json::from_str::<SavedWork>(&json).unwrap().restore(&Bundled).unwrap();
        let mut app = pair.teacher.app.for_newcomer();
        app.resume(work, pair.student.app.progress().clone(), None);
        Driver::of(app)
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
        assert_eq!(saved.restore(&Bundled).unwrap().saved(&Bundled), saved);
    }
}
