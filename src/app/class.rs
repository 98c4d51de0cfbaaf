//! The app in a classroom: what the teacher sends out, and what a student does with it.

use super::{Allowance, App, Course, Effect, Mode, Question, Session};
use crate::check::{Answer, column_named};
use crate::message::{Error, Message, Result};
use crate::msg;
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
    pub invitation: Vec<Message>,
    pub seats: Arc<Vec<Seat>>,
    /// For the teacher: whose run is on show.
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
    polls: u64,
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
    pub fn new(role: Role, invitation: Vec<Message>) -> Self {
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

    /// Makes this app a student's, with a student's share of memory.
    pub fn seat(&mut self, role: Role) {
        (self.class, self.session.allowance) = (Some(Class::new(role, Vec::new())), Allowance::STUDENT);
    }

    /// The student's own run, whether on screen or parked.
    pub fn own_session(&self) -> Option<&Session> {
        let class = self.class.as_ref()?;
        if class.role == Role::Following {
            class.parked.as_ref().map(|parked| &parked.session)
        } else {
            Some(&self.session)
        }
    }

    /// The poll that is waiting for its step.
    pub fn open_poll(&self) -> Option<&Poll> {
        let class = self.class.as_ref().filter(|class| class.role != Role::Own)?;
        class.poll.as_ref().filter(|poll| poll.t == self.session.cursor())
    }

    /// Stepping or tuning makes a follower's run their own.
    pub(super) fn take_own_copy(&mut self) {
        let polled = self.open_poll().is_some();
        if let Some(class) = self.class.as_mut().filter(|class| class.role == Role::Following) {
            (class.role, class.parked) = (Role::Own, None);
            self.session.hidden |= polled;
            self.session.allowance = Allowance::STUDENT.beyond(&self.session);
            self.session.set_playing(false);
        }
    }

    pub fn broadcast(&self) -> Option<Broadcast> {
        let class = self.class.as_ref()?;
        let mode = if matches!(self.mode, Mode::Explain { .. } | Mode::Summary { .. } | Mode::Sweep) {
            self.mode.clone()
        } else {
            Mode::Normal
        };
        // The spread stays with the teacher until the step is taken, or it would steer late answers.
        let poll = class
            .poll
            .clone()
            .map(|poll| if self.open_poll().is_some() { Poll { answers: Vec::new(), ..poll } } else { poll });
        Some(Broadcast {
            workspace: self.workspace(),
            mode,
            fractions: self.fractions,
            poll,
            assignments: class.assignments,
            recalls: class.recalls,
        })
    }

    pub(super) fn hear_teacher(&mut self, news: Arc<Broadcast>) {
        let Some(class) = &mut self.class else { return };
        let before = class.latest.replace(news.clone());
        class.poll.clone_from(&news.poll);
        let called = before.as_ref().is_some_and(|old| news.calls_everyone_since(old));
        if before.as_ref().is_some_and(|old| old.assignments != news.assignments) {
            self.follow();
            self.take_own_copy();
            self.remark(msg!("class-assigned"));
        } else if class.role == Role::Following {
            self.keep_up(before.as_deref(), &news);
        } else if called {
            self.follow();
            self.remark(msg!("class-recalled"));
        }
    }

    /// A follower may look around; the view is only taken over when the teacher changes theirs.
    fn keep_up(&mut self, before: Option<&Broadcast>, news: &Broadcast) {
        let (view, camera, new) = (self.view, self.camera.clone(), &news.workspace);
        let same_problem = Arc::ptr_eq(self.session.scene.problem_of(0), new.session.scene.problem_of(0));
        self.enter(new.clone());
        if same_problem
            && before
                .is_some_and(|old| (old.workspace.view, &old.workspace.camera) == (new.view, &new.camera))
        {
            (self.view, self.camera) = (view, camera);
        }
        let was_alike = before.is_none_or(|old| old.mode.shows_same(&self.mode));
        if was_alike {
            self.mode = news.mode.clone();
        }
        if before.is_none_or(|old| old.fractions != news.fractions) {
            self.fractions = news.fractions;
        }
    }

    /// Whether this screen is just what any follower of the same size and look has.
    pub fn mirrors_teacher(&self) -> bool {
        let Some(class) =
            self.class.as_ref().filter(|class| class.role == Role::Following && !class.has_voted())
        else {
            return false;
        };
        class.latest.as_ref().is_some_and(|news| {
            let looks_alike = (self.view, &self.camera, self.fractions)
                == (news.workspace.view, &news.workspace.camera, news.fractions);
            let no_hint = self.course.as_ref().map(|course| &course.reply)
                == news.workspace.course.as_ref().map(|course| &course.reply);
            looks_alike
                && no_hint
                && self.mode.shows_same(&news.mode)
                && self.notice.is_none()
                && self.selected == crate::setup::table::LR
        })
    }

    fn follow(&mut self) {
        let own = self.workspace();
        let Some((class, news)) =
            self.class.as_mut().and_then(|class| class.latest.clone().map(|news| (class, news)))
        else {
            return;
        };
        if std::mem::replace(&mut class.role, Role::Following) == Role::Own {
            class.parked = Some(Box::new(own));
        }
        self.keep_up(None, &news);
    }

    pub(super) fn toggle_following(&mut self) {
        let Some(class) = self.class.as_mut() else { return };
        if class.role == Role::Own {
            self.follow();
        } else if let Some(parked) = class.parked.take() {
            class.role = Role::Own;
            self.enter(*parked);
        }
    }

    pub(super) fn vote(&mut self, answer: &Answer) {
        let Some((number, class)) = self.open_poll().map(|poll| poll.number).zip(self.class.as_mut()) else {
            return;
        };
        class.voted = Some(number);
        self.effects.push(Effect::Class(ClassEffect::Vote(number, answer.value)));
    }

    pub(super) fn assign(&mut self) {
        self.class.iter_mut().for_each(|class| class.assignments += 1);
        self.remark(msg!("class-handed-out"));
    }

    /// Calls everyone back to the teacher's own run.
    pub(super) fn recall(&mut self) {
        let Some(class) = &mut self.class else { return };
        (class.recalls, class.showing) = (class.recalls + 1, None);
        class.parked.take().into_iter().for_each(|own| self.enter(*own));
        self.remark(msg!("class-called-back"));
    }

    pub(super) fn toggle_poll(&mut self, column: &str) -> Result<()> {
        let (problem, is_open) = (self.session.plan().problem.clone(), self.open_poll().is_some());
        let asked = if column.is_empty() {
            Some(Column::Theta(self.camera.axes[0]))
        } else {
            column_named(column, &problem)
        };
        let asked = asked.filter(|asked| asked.number(&self.session.row()).is_some());
        let asked = asked.ok_or_else(|| {
            Error::from(msg!("check-unknown-column", name = column, columns = Message::list(&problem.names)))
        })?;
        self.session.set_playing(false);
        let Some(class) = &mut self.class else { return Ok(()) };
        class.polls += 1;
        class.poll = (!is_open).then(|| Poll {
            number: class.polls,
            t: self.session.cursor(),
            column: asked,
            answers: Vec::new(),
        });
        Ok(())
    }

    /// A poll is shown at its own step and the next, and only for the problem that it asked about.
    pub(super) fn retire_poll(&mut self) {
        let (t, row) = (self.session.cursor(), self.session.row());
        let in_range = |poll: &Poll| !matches!(poll.column, Column::Theta(index) | Column::Gradient(index) if index >= row.theta.len());
        if let Some(class) = self.class.as_mut().filter(|class| class.role == Role::Teacher) {
            class.poll =
                class.poll.take().filter(|poll| (poll.t..=poll.t + 1).contains(&t) && in_range(poll));
        }
    }

    pub(super) fn see_room(&mut self, seats: Arc<Vec<Seat>>, answers: Option<(u64, Vec<f64>)>) {
        let Some(class) = &mut self.class else { return };
        class.seats = seats;
        if let Some((poll, (_, answers))) =
            class.poll.as_mut().zip(answers).filter(|(poll, (number, _))| poll.number == *number)
        {
            poll.answers = answers;
        }
    }

    pub(super) fn act_on_seat(&mut self, show: bool) {
        let (Mode::Roster { selected }, Some(class)) = (&self.mode, &self.class) else { return };
        let Some(name) = class.seats.get(*selected).map(|seat| seat.name.clone()) else { return };
        if show {
            self.effects.push(Effect::Class(ClassEffect::Show(name)))
        } else {
            self.mode = Mode::Confirm(Question::Remove(name))
        }
    }

    pub(super) fn put_on_show(&mut self, name: &str, mut session: Session) -> Result<()> {
        let (own, camera) = (self.workspace(), Camera::new(&session.scene)?);
        let Some(class) = &mut self.class else { return Ok(()) };
        class.parked.get_or_insert(Box::new(own));
        (class.showing, class.poll) = (Some(name.to_owned()), None);
        session.set_playing(false);
        self.enter(Workspace { session, course: None, view: self.view, camera });
        self.mode = Mode::Normal;
        Ok(())
    }
}
