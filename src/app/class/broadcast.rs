//! What passes between the teacher and the class.

use super::polling::LatestPoll;
use super::{Assignment, Poll, Seat, TaskId};
use crate::app::controls::SharedControls;
use crate::app::{Session, TerminalProfile, Workspace};
use crate::message::Error;
use std::sync::Arc;

/// What the teacher has on screen, as far as it is for the class to see.
#[derive(Debug)]
pub struct Broadcast {
    pub(super) workspace: Workspace,
    pub(super) controls: SharedControls,
    pub(super) poll: Option<Arc<LatestPoll>>,
    /// Whose run is on show.
    pub(super) showing: Option<String>,
    pub(super) bulletin: Bulletin,
}

/// What concerns every student, whichever run they look at. One who has missed some broadcasts can still tell
/// from the numbers what has happened.
#[derive(Clone, Debug, Default)]
pub struct Bulletin {
    /// The scene to work on, until the class is called back.
    pub(super) handout: Option<Arc<Handout>>,
    pub(super) recalls: u64,
    pub announcement: Option<String>,
    pub is_teacher_away: bool,
    /// No key has come for long. A laptop that was closed can seem connected for hours.
    pub(super) is_teacher_silent: bool,
}

#[derive(Debug)]
pub struct Handout {
    pub(super) number: u64,
    pub(super) workspace: Workspace,
}

impl Bulletin {
    /// A teacher who may be gone cannot be waited for.
    pub fn lets_students_leave_a_poll(&self) -> bool {
        self.is_teacher_away || self.is_teacher_silent
    }

    /// None also for a scene that came with no words and no goal.
    pub fn assignment(&self) -> Option<&Assignment> {
        self.handout.as_ref()?.workspace.assignment.as_ref()
    }

    fn handout_number(&self) -> Option<u64> {
        self.handout.as_ref().map(|handout| handout.number)
    }
}

impl Broadcast {
    /// Whether a student on a copy of their own has to hear of it.
    pub fn concerns_everyone_since(&self, before: &Self) -> bool {
        // No `..` here, so that a new field cannot be forgotten.
        let Bulletin { handout: _, recalls, announcement, is_teacher_away, is_teacher_silent } =
            &self.bulletin;
        self.bulletin.handout_number() != before.bulletin.handout_number()
            || *recalls != before.bulletin.recalls
            || *announcement != before.bulletin.announcement
            || *is_teacher_away != before.bulletin.is_teacher_away
            || *is_teacher_silent != before.bulletin.is_teacher_silent
            || self.latest_poll() != before.latest_poll()
    }

    pub fn latest_poll(&self) -> Option<&Poll> {
        self.poll.as_ref().map(|latest| &latest.poll)
    }

    /// Whether a poll is open, which nobody may leave.
    pub(super) fn holds_students(&self) -> bool {
        self.latest_poll().is_some_and(Poll::is_open) && !self.bulletin.lets_students_leave_a_poll()
    }

    /// The poll that is open, or whose outcome is shown.
    pub fn poll_on_screen(&self) -> Option<&LatestPoll> {
        self.poll.as_deref().filter(|latest| latest.is_on_screen)
    }

    /// What the class has been asked to do.
    pub fn task(&self) -> Option<TaskId> {
        self.bulletin.handout.as_ref().map_or(&self.workspace, |handout| &handout.workspace).task()
    }

    pub fn is_teacher_away(&self) -> bool {
        self.bulletin.is_teacher_away
    }
}

/// What an app asks of the classroom.
#[derive(Clone, Debug, PartialEq)]
pub enum ClassEffect {
    Show(String),
    Remove(String),
    /// Gives this student the name that they claim, or lets them back after a removal.
    Admit(String),
    RefuseClaim(String),
    LowerHand(String),
    Vote {
        poll: u64,
        answer: String,
    },
    RaiseHand(bool),
}

/// What the teacher is told.
#[derive(Debug)]
pub enum ClassNews {
    Roster(Roster),
    /// The run that the teacher asked to show.
    Run {
        name: String,
        session: Box<Session>,
    },
    /// With the class's passcode from now on, if it has one.
    Removed {
        name: String,
        passcode: Option<String>,
    },
    /// Why the record cannot be written; or, with none, that it can be again.
    RecordTrouble(Option<Error>),
    /// Whether no key has come for long.
    Silence(bool),
    TerminalLost,
    TerminalFound(TerminalProfile),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roster {
    pub seats: Arc<Vec<Seat>>,
    /// The number of the last poll, and its votes.
    pub poll: u64,
    pub votes: Vec<String>,
}

/// What one student is told.
#[derive(Debug)]
pub enum StudentNews {
    HandLowered,
    /// The poll had ended. With what they had answered before, if anything.
    VoteTooLate(Option<Vote>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Vote {
    pub poll: u64,
    pub answer: String,
}
