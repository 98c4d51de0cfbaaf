//! The teacher's side: handing out, calling back, polling, showing a student's run.

use super::{Broadcast, Calls, ClassEffect, ClassNews, Invitation, Poll, Seat};
use crate::app::{Controls, Mode, Question, Session, TeacherCommand, Viewpoint, Workspace};
use crate::check::column_named;
use crate::message::{Message, Result};
use crate::msg;
use crate::plot::Camera;
use crate::report::Column;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Teacher {
    invitation: Option<Invitation>,
    seats: Arc<Vec<Seat>>,
    on_show: Option<OnShow>,
    poll: Option<Poll>,
    last_poll_number: u64,
    calls: Calls,
}

/// A student's run is on the teacher's screen.
#[derive(Clone, Debug)]
struct OnShow {
    name: String,
    teachers_own: Box<Workspace>,
}

impl Teacher {
    pub(super) fn invitation(&self) -> Option<&Invitation> {
        self.invitation.as_ref()
    }

    pub(super) fn set_invitation(&mut self, invitation: Invitation) {
        self.invitation = Some(invitation);
    }

    pub(super) fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub(super) fn poll(&self) -> Option<&Poll> {
        self.poll.as_ref()
    }

    pub(super) fn showing(&self) -> Option<&str> {
        self.on_show.as_ref().map(|shown| shown.name.as_str())
    }

    pub(super) fn broadcast(&self, workspace: &Workspace, controls: &Controls) -> Broadcast {
        let mut poll = self.poll.clone();
        // The spread stays with the teacher until the step is taken, or it would steer late answers.
        if let Some(poll) = &mut poll
            && poll.t == workspace.session.cursor()
        {
            poll.answers.clear();
        }
        Broadcast {
            workspace: workspace.clone(),
            controls: controls.shared(),
            poll,
            showing: self.showing().map(String::from),
            calls: self.calls,
        }
    }

    pub(in crate::app) fn run(
        &mut self,
        command: TeacherCommand,
        workspace: &mut Workspace,
        controls: &mut Controls,
    ) -> Result<Option<ClassEffect>> {
        match command {
            TeacherCommand::Assign => {
                self.calls.assignments += 1;
                controls.remark(msg!("class-handed-out"));
            }
            TeacherCommand::Recall => {
                self.calls.recalls += 1;
                if let Some(shown) = self.on_show.take() {
                    workspace.switch_to(*shown.teachers_own);
                }
                controls.remark(msg!("class-called-back"));
            }
            TeacherCommand::TogglePoll(column) => self.toggle_poll(&column, workspace)?,
            TeacherCommand::Show(name) => return Ok(Some(ClassEffect::Show(name))),
            TeacherCommand::Remove(name) => return Ok(Some(ClassEffect::Remove(name))),
            TeacherCommand::ShowSelected => return Ok(self.selected_name(controls).map(ClassEffect::Show)),
            TeacherCommand::RemoveSelected => {
                if let Some(name) = self.selected_name(controls) {
                    controls.open(Mode::Confirm(Question::Remove(name)));
                }
            }
        }
        Ok(None)
    }

    fn selected_name(&self, controls: &Controls) -> Option<String> {
        let Mode::Roster { selected } = controls.mode() else { return None };
        self.seats.get(*selected).map(|seat| seat.name.clone())
    }

    fn toggle_poll(&mut self, column: &str, workspace: &mut Workspace) -> Result<()> {
        let column = polled_column(column, workspace)?;
        let t = workspace.session.cursor();
        workspace.session.set_playing(false);
        self.last_poll_number += 1;
        self.poll = match &self.poll {
            Some(open) if open.t == t => None,
            _ => Some(Poll { number: self.last_poll_number, t, column, answers: Vec::new() }),
        };
        Ok(())
    }

    /// A poll is shown at its own step and the next, and only while its column exists.
    pub(in crate::app) fn retire_poll(&mut self, session: &Session) {
        let Some(poll) = &self.poll else { return };
        let has_column = match poll.column {
            Column::Theta(index) | Column::Gradient(index) => index < session.row().theta.len(),
            _ => true,
        };
        if !has_column || !(poll.t..=poll.t + 1).contains(&session.cursor()) {
            self.poll = None;
        }
    }

    pub(in crate::app) fn hear(
        &mut self,
        news: ClassNews,
        workspace: &mut Workspace,
        controls: &mut Controls,
    ) -> Result<()> {
        match news {
            ClassNews::Roster { seats, votes } => {
                self.seats = seats;
                if let Some(poll) = &mut self.poll
                    && let Some(votes) = votes
                    && votes.poll == poll.number
                {
                    poll.answers = votes.answers;
                }
            }
            ClassNews::Run { name, session } => {
                self.put_on_show(name, *session, workspace)?;
                controls.close();
            }
            ClassNews::Removed { name, passcode } => {
                if let Some(invitation) = &mut self.invitation {
                    invitation.passcode = msg!("class-passcode", passcode = &passcode);
                }
                controls.remark(msg!("class-new-passcode", name = name, passcode = passcode));
            }
        }
        Ok(())
    }

    fn put_on_show(&mut self, name: String, mut session: Session, workspace: &mut Workspace) -> Result<()> {
        let viewpoint = Viewpoint { view: workspace.viewpoint.view, camera: Camera::new(session.scene()) };
        let teachers_own = match self.on_show.take() {
            Some(shown) => shown.teachers_own,
            None => Box::new(workspace.clone()),
        };
        self.on_show = Some(OnShow { name, teachers_own });
        self.poll = None;
        self.calls.recalls += 1;
        session.set_playing(false);
        workspace.switch_to(Workspace { session, course: None, viewpoint });
        Ok(())
    }
}

/// The column called `name`; with no name, the parameter along the chart.
fn polled_column(name: &str, workspace: &Workspace) -> Result<Column> {
    let problem = &workspace.session.plan().problem;
    let column = if name.is_empty() {
        Some(Column::Theta(workspace.viewpoint.camera.axes[0]))
    } else {
        column_named(name, problem)
    };
    match column {
        Some(column) if column.number(&workspace.session.row()).is_some() => Ok(column),
        _ => Err(msg!("check-unknown-column", name = name, columns = Message::list(&problem.names)).into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::testing::Driver;
    use crate::app::{Action, Votes};

    fn teacher() -> Driver {
        let mut teacher = Driver::new("function=x^2 start=8 lr=0.25");
        teacher.app.become_teacher();
        teacher
    }

    fn broadcast_answers(teacher: &Driver) -> Option<Vec<f64>> {
        teacher.app.broadcast().unwrap().poll.map(|poll| poll.answers)
    }

    fn hear_votes(teacher: &mut Driver, poll: u64) {
        let votes = Some(Votes { poll, answers: vec![4.0] });
        teacher.update(Action::Class(ClassNews::Roster { seats: Arc::default(), votes }));
    }

    #[test]
    fn the_class_sees_the_answers_for_one_step_after_the_poll() {
        let mut teacher = teacher();
        teacher.enter("poll");
        hear_votes(&mut teacher, 1);
        assert_eq!(broadcast_answers(&teacher), Some(vec![]));
        teacher.type_keys(" ");
        assert_eq!(broadcast_answers(&teacher), Some(vec![4.0]));
        teacher.type_keys(" ");
        assert_eq!(broadcast_answers(&teacher), None);
    }

    #[test]
    fn votes_for_an_earlier_poll_do_not_count() {
        let mut teacher = teacher();
        teacher.type_keys(":poll\n :poll\n");
        hear_votes(&mut teacher, 1);
        assert!(teacher.app.open_poll().unwrap().answers.is_empty());
    }

    #[test]
    fn a_recall_returns_to_the_teachers_own_run_after_several_were_shown() {
        let mut teacher = teacher();
        for (name, start) in [("ana", 1), ("rui", 2)] {
            let session = Box::new(Driver::new(&format!("function=x^2 start={start}")).app.session().clone());
            teacher.update(Action::Class(ClassNews::Run { name: name.into(), session }));
        }
        assert_eq!(teacher.theta(), [2.0]);
        teacher.enter("recall");
        assert_eq!(teacher.theta(), [8.0]);
    }
}
