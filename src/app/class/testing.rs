//! A teacher and one student, for unit tests.

use super::{ClassNews, Roster, Sources};
use crate::app::testing::Driver;
use crate::app::{Action, App, Role, TerminalProfile};
use crate::lesson::Lesson;
use crate::message::Result;
use crate::setup::{Scene, Setup};
use std::path::Path;
use std::sync::Arc;

/// x goes 8, 4, 2, …
pub const LESSON: &str = r#"
title = "Ours"
[[page]]
scene = { function = "x^2", start = 8, lr = 0.25 }
say = "Where to?"
predict = "x"
[[page]]
say = "Converge."
goal = { status = "converged", within = 1 }
hint = "Halve it."
solution = ["lr=0.5", "goto 1"]
"#;

pub fn lesson(name: &str, source: &str) -> Arc<Lesson> {
    Arc::new(Lesson::from_toml(name, source, Path::new(""), &|_| Ok(())).unwrap())
}

/// Has no files, and takes any lesson for [`LESSON`].
pub struct Bundled;

impl Sources for Bundled {
    fn whole_path(&self, data: &str) -> String {
        data.to_owned()
    }

    fn lesson(&self, id: &str) -> Result<Arc<Lesson>> {
        Ok(lesson(id, LESSON))
    }

    fn scene(&self, setup: Setup, previous: Option<&Scene>) -> Result<Scene> {
        Scene::build(setup, previous)
    }
}

pub struct Pair {
    pub teacher: Driver,
    pub student: Driver,
}

impl Pair {
    /// At step 2, where x and y are 2.
    pub fn new() -> Self {
        let mut pair = Self::of(Driver::new("function=x^2+y^2 start=8,8 lr=0.25"));
        pair.teach("  ");
        pair
    }

    pub fn hosting(source: &str) -> Self {
        let lessons = vec![lesson("/course/ours.toml", source), lesson("/course/next.toml", source)];
        let mut app = App::at_lesson(lessons[0].clone(), 0, TerminalProfile::default()).unwrap();
        app.offer(lessons);
        Self::of(Driver::of(app))
    }

    fn of(mut teacher: Driver) -> Self {
        teacher.app.become_teacher();
        let student = Driver::of(teacher.app.for_newcomer());
        let mut pair = Self { teacher, student };
        pair.teach("");
        pair
    }

    /// The teacher types `keys`, and the student hears of it.
    pub fn teach(&mut self, keys: &str) {
        self.teacher.type_keys(keys);
        self.student.update(Action::Broadcast(Arc::new(self.teacher.app.broadcast().unwrap())));
    }

    pub fn tell_teacher(&mut self, news: ClassNews) {
        self.teacher.update(Action::Class(news));
        self.teach("");
    }

    pub fn hear_votes(&mut self, poll: u64, votes: &[&str]) {
        let votes = votes.iter().map(ToString::to_string).collect();
        self.tell_teacher(ClassNews::Roster(Roster { seats: Arc::default(), poll, votes }));
    }

    pub fn role(&self) -> Role {
        self.student.app.role().unwrap()
    }
}
