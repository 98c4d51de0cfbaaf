//! The app in a classroom: the viewer's part in it, and what passes between teacher and students.

mod student;
mod teacher;

use super::controls::SharedControls;
use super::{Allowance, App, Notice, Session, TerminalProfile, Workspace};
use crate::message::Message;
use crate::report::Column;
use std::sync::Arc;
use student::Student;
use teacher::Teacher;

#[derive(Clone, Debug)]
pub enum Class {
    Teacher(Teacher),
    Student(Student),
    /// Alone, on a host with no teacher.
    Visitor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Teacher,
    /// A student who has the teacher's run on screen.
    Following,
    /// A student who has a copy of their own on screen.
    Own,
    Visitor,
}

/// How to join the class.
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

/// What the teacher has on screen, as far as it is for the class to see.
#[derive(Debug)]
pub struct Broadcast {
    workspace: Workspace,
    controls: SharedControls,
    poll: Option<Poll>,
    /// Whose run is on show.
    showing: Option<String>,
    calls: Calls,
}

/// How often the teacher has handed out the scene, and called everyone back. A student who has missed
/// some broadcasts can still tell from the counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Calls {
    assignments: u64,
    recalls: u64,
}

impl Broadcast {
    /// Whether it hands out a scene, calls everyone back or opens a poll.
    pub fn calls_everyone_since(&self, before: &Self) -> bool {
        self.calls != before.calls || self.poll_number() > before.poll_number()
    }

    fn poll_number(&self) -> Option<u64> {
        self.poll.as_ref().map(|poll| poll.number)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Poll {
    pub number: u64,
    /// It asks for this cell of the row after step `t`, and is open until that step is taken.
    pub t: u64,
    pub column: Column,
    pub answers: Vec<f64>,
}

/// A student's line in the roster.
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

/// What an app asks of the classroom.
#[derive(Clone, Debug, PartialEq)]
pub enum ClassEffect {
    Show(String),
    Remove(String),
    Vote { poll: u64, answer: f64 },
}

/// What the classroom tells the teacher.
#[derive(Debug)]
pub enum ClassNews {
    Roster {
        seats: Arc<Vec<Seat>>,
        votes: Option<Votes>,
    },
    /// The run that the teacher asked to show.
    Run {
        name: String,
        session: Box<Session>,
    },
    /// With the passcode from now on.
    Removed {
        name: String,
        passcode: String,
    },
}

/// The answers to the latest poll that has any.
#[derive(Debug, PartialEq)]
pub struct Votes {
    pub poll: u64,
    pub answers: Vec<f64>,
}

impl Class {
    pub fn role(&self) -> Role {
        match self {
            Self::Teacher(_) => Role::Teacher,
            Self::Student(student) if student.is_following() => Role::Following,
            Self::Student(_) => Role::Own,
            Self::Visitor => Role::Visitor,
        }
    }

    /// The poll on the screen: open, or with its outcome. A student's own copy has none.
    pub fn poll(&self) -> Option<&Poll> {
        match self {
            Self::Teacher(teacher) => teacher.poll(),
            Self::Student(student) => student.poll(),
            Self::Visitor => None,
        }
    }

    /// Whose run the teacher has on show.
    pub fn showing(&self) -> Option<&str> {
        match self {
            Self::Teacher(teacher) => teacher.showing(),
            Self::Student(student) => student.showing(),
            Self::Visitor => None,
        }
    }

    /// Only the teacher has a roster.
    pub fn seats(&self) -> &[Seat] {
        if let Self::Teacher(teacher) = self { teacher.seats() } else { &[] }
    }

    pub fn invitation(&self) -> Option<&Invitation> {
        if let Self::Teacher(teacher) = self { teacher.invitation() } else { None }
    }

    pub fn has_voted(&self) -> bool {
        matches!(self, Self::Student(student) if student.has_voted())
    }
}

impl App {
    pub fn class(&self) -> Option<&Class> {
        self.class.as_ref()
    }

    pub fn role(&self) -> Option<Role> {
        self.class().map(Class::role)
    }

    pub(super) fn is_teacher(&self) -> bool {
        self.role() == Some(Role::Teacher)
    }

    /// Whether the viewer is a guest on another's machine.
    pub(super) fn is_remote(&self) -> bool {
        matches!(self.class, Some(Class::Student(_) | Class::Visitor))
    }

    /// The poll that is waiting for its step.
    pub fn open_poll(&self) -> Option<&Poll> {
        self.class()?.poll().filter(|poll| poll.t == self.session().cursor())
    }

    /// Whether the viewer is a student who is being asked for a vote.
    pub(super) fn is_polled(&self) -> bool {
        self.open_poll().is_some() && !self.is_teacher()
    }

    pub fn become_teacher(&mut self) {
        self.class = Some(Class::Teacher(Teacher::default()));
    }

    /// Tells the teacher how to join, which is only known once the class is open.
    pub fn invite(&mut self, invitation: Invitation) {
        if let Some(Class::Teacher(teacher)) = &mut self.class {
            self.controls.notify(Notice::Remark(invitation.notes.clone()));
            teacher.set_invitation(invitation);
        }
    }

    /// None unless this is a teacher's app.
    pub fn broadcast(&self) -> Option<Broadcast> {
        let Some(Class::Teacher(teacher)) = &self.class else { return None };
        Some(teacher.broadcast(&self.workspace, &self.controls))
    }

    /// What a student starts with. They follow this app if it is a teacher's, and else work alone.
    pub fn for_newcomer(&self) -> Self {
        let mut app = self.clone();
        app.class = Some(if self.is_teacher() { Class::Student(Student::default()) } else { Class::Visitor });
        app.set_allowance(Allowance::STUDENT);
        app
    }

    /// A student sits down, perhaps at another terminal than before.
    pub fn arrive(&mut self, profile: TerminalProfile, greeting: Option<Message>) {
        self.set_profile(profile);
        self.uses_mouse = false;
        self.controls.clear_notice();
        if let Some(greeting) = greeting {
            self.controls.remark(greeting);
        }
    }

    /// A student leaves, and their app waits for their return.
    pub fn depart(&mut self) {
        self.workspace.session.set_playing(false);
        self.controls.close();
    }

    /// The viewer's own run, whether on screen or parked.
    pub fn own_session(&self) -> Option<&Session> {
        match &self.class {
            Some(Class::Student(student)) if student.is_following() => student.parked_session(),
            _ => Some(self.session()),
        }
    }

    /// Whether this screen is just what any follower with the same terminal has.
    pub fn mirrors_teacher(&self) -> bool {
        // No `..` here, so that a new field cannot be forgotten.
        let Self { workspace, controls, class, uses_mouse, profile: _, allowance: _, effects: _ } = self;
        let Some(Class::Student(student)) = class else { return false };
        // A click needs to know where the viewer's own frame put the chart.
        !uses_mouse && student.mirrors_teacher(workspace, controls)
    }
}
