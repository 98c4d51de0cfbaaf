//! The teacher's side: handing out, calling back, polling, showing a student's run.

use super::{Broadcast, ClassEffect, Poll, Role, Seat, Workspace};
use crate::app::{App, Effect, Mode, Question, Session};
use crate::check::column_named;
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::plot::Camera;
use crate::report::Column;
use std::sync::Arc;

impl App {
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
            showing: class.showing.clone(),
            assignments: class.assignments,
            recalls: class.recalls,
        })
    }

    pub(in crate::app) fn assign(&mut self) {
        self.class.iter_mut().for_each(|class| class.assignments += 1);
        self.remark(msg!("class-handed-out"));
    }

    /// Calls everyone back to the teacher's own run.
    pub(in crate::app) fn recall(&mut self) {
        let Some(class) = &mut self.class else { return };
        (class.recalls, class.showing) = (class.recalls + 1, None);
        class.parked.take().into_iter().for_each(|own| self.enter(*own));
        self.remark(msg!("class-called-back"));
    }

    pub(in crate::app) fn toggle_poll(&mut self, column: &str) -> Result<()> {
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
    pub(in crate::app) fn retire_poll(&mut self) {
        let (t, row) = (self.session.cursor(), self.session.row());
        let in_range = |poll: &Poll| !matches!(poll.column, Column::Theta(index) | Column::Gradient(index) if index >= row.theta.len());
        if let Some(class) = self.class.as_mut().filter(|class| class.role == Role::Teacher) {
            class.poll =
                class.poll.take().filter(|poll| (poll.t..=poll.t + 1).contains(&t) && in_range(poll));
        }
    }

    pub(in crate::app) fn see_room(&mut self, seats: Arc<Vec<Seat>>, answers: Option<(u64, Vec<f64>)>) {
        let Some(class) = &mut self.class else { return };
        class.seats = seats;
        if let Some((poll, (_, answers))) =
            class.poll.as_mut().zip(answers).filter(|(poll, (number, _))| poll.number == *number)
        {
            poll.answers = answers;
        }
    }

    pub(in crate::app) fn note_removal(&mut self, name: &str, passcode: &str) {
        if let Some(invitation) = self.class.as_mut().and_then(|class| class.invitation.as_mut()) {
            invitation.passcode = msg!("class-passcode", passcode = passcode);
        }
        self.remark(msg!("class-new-passcode", name = name, passcode = passcode));
    }

    pub(in crate::app) fn act_on_seat(&mut self, show: bool) {
        let (Mode::Roster { selected }, Some(class)) = (&self.mode, &self.class) else { return };
        let Some(name) = class.seats.get(*selected).map(|seat| seat.name.clone()) else { return };
        if show {
            self.effects.push(Effect::Class(ClassEffect::Show(name)))
        } else {
            self.mode = Mode::Confirm(Question::Remove(name))
        }
    }

    pub(in crate::app) fn put_on_show(&mut self, name: &str, mut session: Session) -> Result<()> {
        let (own, camera) = (self.workspace(), Camera::new(&session.scene)?);
        let Some(class) = &mut self.class else { return Ok(()) };
        class.parked.get_or_insert(Box::new(own));
        (class.showing, class.poll, class.recalls) = (Some(name.to_owned()), None, class.recalls + 1);
        session.set_playing(false);
        self.enter(Workspace { session, course: None, view: self.view, camera });
        self.mode = Mode::Normal;
        Ok(())
    }
}
