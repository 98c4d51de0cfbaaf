//! The app in a classroom: the viewer's part in it.

mod assignment;
mod broadcast;
mod poll;
mod polling;
mod progress;
mod seat;
mod sitting;
mod student;
mod teacher;
#[cfg(test)]
pub mod testing;
mod work;

use super::{Allowance, App, Notice, TerminalProfile};
use crate::message::{Error, Message};
pub use assignment::Assignment;
pub use broadcast::{Broadcast, Bulletin, ClassEffect, ClassNews, Roster, StudentNews, Vote};
pub use poll::{Bar, Poll, PollQuestion, PollState};
pub use polling::LatestPoll;
pub use progress::{Attempt, Deed, Progress, TaskId};
pub use seat::{Presence, Seat, Sign, Standing};
pub use sitting::{SavedHandout, Sitting};
use student::Student;
use teacher::Teacher;
pub use work::{SavedCopy, SavedWork, Sources, Work};

#[derive(Clone, Debug)]
pub enum Class {
    Teacher(Teacher),
    Student(Student),
    /// Alone, on a host with no teacher.
    Visitor(Student),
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
    /// Shown as the class opens, and with the roster. The most needed come first.
    pub notes: Vec<Message>,
}

impl Invitation {
    pub fn lines(&self) -> Vec<Message> {
        [&self.join, &self.passcode].into_iter().chain(&self.notes).cloned().collect()
    }
}

/// All that tells one follower's screen from another's, where both see the run as the teacher does.
#[derive(Clone, Debug, PartialEq)]
pub struct Mirror {
    profile: TerminalProfile,
    notice: Option<Notice>,
    vote: Option<String>,
    may_vote: bool,
    is_hand_raised: bool,
}

impl Class {
    pub fn role(&self) -> Role {
        match self {
            Self::Teacher(_) => Role::Teacher,
            Self::Student(student) if student.is_following() => Role::Following,
            Self::Student(_) => Role::Own,
            Self::Visitor(_) => Role::Visitor,
        }
    }

    /// The poll on the screen: open, or with its outcome. A student's own copy has none.
    pub fn poll(&self) -> Option<&LatestPoll> {
        match self {
            Self::Teacher(teacher) => teacher.poll(),
            Self::Student(student) => student.poll(),
            Self::Visitor(_) => None,
        }
    }

    /// Whose run the teacher has on show.
    pub fn showing(&self) -> Option<&str> {
        match self {
            Self::Teacher(teacher) => teacher.showing(),
            Self::Student(student) => student.showing(),
            Self::Visitor(_) => None,
        }
    }

    pub fn bulletin(&self) -> Option<&Bulletin> {
        match self {
            Self::Teacher(teacher) => Some(&teacher.bulletin),
            Self::Student(student) => student.bulletin(),
            Self::Visitor(_) => None,
        }
    }

    /// Only the teacher has a roster.
    pub fn seats(&self) -> &[Seat] {
        if let Self::Teacher(teacher) = self { &teacher.seats } else { &[] }
    }

    pub fn invitation(&self) -> Option<&Invitation> {
        if let Self::Teacher(teacher) = self { teacher.invitation.as_ref() } else { None }
    }

    pub fn record_trouble(&self) -> Option<&Error> {
        if let Self::Teacher(teacher) = self { teacher.record_trouble.as_ref() } else { None }
    }

    /// Only the teacher knows how many have answered.
    pub fn vote_count(&self) -> usize {
        if let Self::Teacher(teacher) = self { teacher.polling.vote_count() } else { 0 }
    }

    /// The student's own, in the poll on the screen.
    pub fn vote(&self) -> Option<&str> {
        let Self::Student(student) = self else { return None };
        student.vote_in(&student.poll()?.poll)
    }

    /// The poll in which the viewer is being asked for a vote.
    pub fn poll_to_answer(&self) -> Option<&Poll> {
        if let Self::Student(student) = self { student.poll_to_answer() } else { None }
    }

    pub fn is_hand_raised(&self) -> bool {
        matches!(self, Self::Student(student) if student.is_hand_raised())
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
        matches!(self.class, Some(Class::Student(_) | Class::Visitor(_)))
    }

    /// The poll on the screen, if it is waiting for answers.
    pub fn open_poll(&self) -> Option<&Poll> {
        self.class()?.poll().map(|latest| &latest.poll).filter(|poll| poll.is_open())
    }

    pub(super) fn poll_to_answer(&self) -> Option<&Poll> {
        self.class()?.poll_to_answer()
    }

    /// The one that the run on the screen was handed out with.
    pub fn assignment(&self) -> Option<&Assignment> {
        self.workspace.assignment.as_ref()
    }

    /// Whether the run on the screen is past its deadline or diverging, short of its goal.
    pub fn has_missed_its_goal(&self) -> bool {
        self.workspace.has_missed_its_goal()
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn become_teacher(&mut self) {
        self.class = Some(Class::Teacher(Teacher::default()));
    }

    /// Tells the teacher how to join, which is only known once the class is open. `news` is said only now.
    pub fn invite(&mut self, invitation: Invitation, news: Vec<Message>) {
        if let Some(Class::Teacher(teacher)) = &mut self.class {
            self.controls.notify(Notice::Greeting([news, invitation.notes.clone()].concat()));
            teacher.invitation = Some(invitation);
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
        app.class = Some(if self.is_teacher() {
            Class::Student(Student::default())
        } else {
            Class::Visitor(Student::default())
        });
        app.set_allowance(Allowance::STUDENT);
        app.effects.clear();
        app.controls.clear_notice();
        app
    }

    /// Gives a newcomer's app what its student had before.
    pub fn resume(&mut self, mut work: Work, progress: Progress, vote: Option<Vote>) {
        self.progress = progress;
        if let Some(copy) = &mut work.copy {
            copy.session.pause();
        }
        let mut student = Student::resumed(work, vote, &mut self.workspace);
        if let Some(Class::Visitor(_)) = self.class {
            student.go_alone();
            self.class = Some(Class::Visitor(student));
        } else {
            self.class = Some(Class::Student(student));
        }
    }

    pub fn greet(&mut self, greeting: Vec<Message>) {
        self.controls.notify(Notice::Greeting(greeting));
    }

    /// What a student would lose if their connection ended now.
    pub fn work(&self) -> Work {
        match &self.class {
            Some(Class::Student(student) | Class::Visitor(student)) => student.work(&self.workspace),
            _ => Work::default(),
        }
    }

    /// None unless this is a follower who sees the run just as the teacher does.
    pub fn mirror_of_teacher(&self) -> Option<Mirror> {
        // No `..` here, so that a new field cannot be forgotten.
        let Self {
            workspace,
            controls,
            class,
            uses_mouse,
            profile,
            progress: _,
            offered: _,
            allowance: _,
            effects: _,
        } = self;
        let class @ Class::Student(student) = class.as_ref()? else { return None };
        // A click needs to know where the viewer's own frame put the chart.
        (!uses_mouse && student.sees_as_the_teacher_does(workspace, controls)).then(|| Mirror {
            profile: *profile,
            notice: controls.notice().cloned(),
            vote: class.vote().map(String::from),
            may_vote: class.poll_to_answer().is_some(),
            is_hand_raised: class.is_hand_raised(),
        })
    }
}
