//! The app in a classroom: what passes between the teacher and the students.

mod student;
mod teacher;

use super::{App, Course, Mode, Session};
use crate::message::Message;
use crate::plot::Camera;
use crate::report::Column;
use crate::setup::View;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Teacher,
    Following,
    /// A student with a copy of their own.
    Own,
    /// Alone, on a host with no teacher.
    Visitor,
}

#[derive(Clone, Debug)]
pub struct Class {
    pub role: Role,
    /// For the teacher: how to join, and who has.
    pub invitation: Option<Invitation>,
    pub seats: Arc<Vec<Seat>>,
    /// Whose run is on show.
    pub showing: Option<String>,
    pub poll: Option<Poll>,
    /// How often the teacher has handed out the scene, and called everyone back.
    assignments: u64,
    recalls: u64,
    /// For a student: the latest from the teacher, and the poll that they have answered.
    latest: Option<Arc<Broadcast>>,
    voted: Option<u64>,
    /// A student's copy while they follow; the teacher's run while another is on show.
    parked: Option<Box<Workspace>>,
    /// A student's copy that a newer one has taken the place of.
    earlier: Option<Box<Workspace>>,
    polls: u64,
}

#[derive(Clone, Debug)]
pub struct Invitation {
    pub join: Message,
    pub passcode: Message,
    /// Shown as the class opens, and with the roster.
    pub notes: Vec<Message>,
}

impl Invitation {
    pub fn lines(&self) -> Vec<Message> {
        [&self.join, &self.passcode].into_iter().chain(&self.notes).cloned().collect()
    }
}

/// A run with all that belongs to it.
#[derive(Clone, Debug)]
struct Workspace {
    session: Session,
    course: Option<Course>,
    view: View,
    camera: Camera,
}

#[derive(Debug)]
pub struct Broadcast {
    workspace: Workspace,
    /// The teacher's mode, if it is one for the class to see.
    mode: Mode,
    fractions: bool,
    pub poll: Option<Poll>,
    showing: Option<String>,
    assignments: u64,
    recalls: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Poll {
    pub number: u64,
    /// It asks for this cell of the row after step `t`, and is open until that step is taken.
    pub t: u64,
    pub column: Column,
    pub answers: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    pub name: String,
    pub connected: bool,
    pub following: bool,
    /// Where their own run stands, if they have one.
    pub own: Option<Standing>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    pub rate: f64,
    pub t: u64,
    pub loss: f64,
    pub status: Message,
}

impl Standing {
    pub fn of(session: &Session) -> Self {
        let row = session.row();
        Self { rate: row.rate, t: row.t, loss: row.loss, status: session.status() }
    }
}

impl Broadcast {
    /// Whether it hands out a scene, calls everyone back or opens a poll.
    pub fn calls_everyone_since(&self, before: &Self) -> bool {
        let poll = |news: &Self| news.poll.as_ref().map(|poll| poll.number);
        (self.assignments, self.recalls) != (before.assignments, before.recalls) || poll(self) > poll(before)
    }
}

#[derive(Clone, Debug)]
pub enum ClassEffect {
    Show(String),
    Remove(String),
    /// With the number of the poll.
    Vote(u64, f64),
}

impl Class {
    pub fn new(role: Role, invitation: Option<Invitation>) -> Self {
        let seats = Arc::default();
        Self {
            role,
            invitation,
            seats,
            showing: None,
            poll: None,
            assignments: 0,
            recalls: 0,
            latest: None,
            voted: None,
            parked: None,
            earlier: None,
            polls: 0,
        }
    }

    pub fn has_voted(&self) -> bool {
        self.poll.as_ref().is_some_and(|poll| self.voted == Some(poll.number))
    }
}

impl App {
    fn workspace(&self) -> Workspace {
        Workspace {
            session: self.session.clone(),
            course: self.course.clone(),
            view: self.view,
            camera: self.camera.clone(),
        }
    }

    fn enter(&mut self, workspace: Workspace) {
        let allowance = self.session.allowance;
        Workspace { session: self.session, course: self.course, view: self.view, camera: self.camera } =
            workspace;
        self.session.allowance = allowance;
    }

    pub fn role(&self) -> Option<Role> {
        self.class.as_ref().map(|class| class.role)
    }

    /// The poll that is waiting for its step.
    pub fn open_poll(&self) -> Option<&Poll> {
        let class = self.class.as_ref().filter(|class| class.role != Role::Own)?;
        class.poll.as_ref().filter(|poll| poll.t == self.session.cursor())
    }
}
