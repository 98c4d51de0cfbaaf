//! The teacher's side: handing out, calling back, speaking to all, showing a student's run.

use super::assignment::MAX_TEXT_CHARACTERS;
use super::broadcast::{Bulletin, Handout};
use super::polling::{LatestPoll, Polling};
use super::{Assignment, Broadcast, ClassEffect, ClassNews, Invitation, Presence, Roster, Seat, Sign};
use crate::app::{Controls, Course, Mode, Question, Session, TeacherCommand, Viewpoint, Workspace};
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::plot::Camera;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Teacher {
    pub(super) invitation: Option<Invitation>,
    pub(super) seats: Arc<Vec<Seat>>,
    on_show: Option<OnShow>,
    pub(super) polling: Polling,
    pub(super) bulletin: Bulletin,
    pub(super) last_handout: u64,
    pub(super) record_trouble: Option<Error>,
}

/// A student's run is on the teacher's screen.
#[derive(Clone, Debug)]
struct OnShow {
    name: String,
    teachers_own: Box<Workspace>,
}

impl Teacher {
    pub(super) fn poll(&self) -> Option<&LatestPoll> {
        self.polling.latest().map(Arc::as_ref).filter(|latest| latest.is_on_screen)
    }

    pub(super) fn showing(&self) -> Option<&str> {
        self.on_show.as_ref().map(|shown| shown.name.as_str())
    }

    /// `on_screen`, unless that is a student's.
    pub(super) fn own_workspace<'a>(&'a self, on_screen: &'a Workspace) -> &'a Workspace {
        self.on_show.as_ref().map_or(on_screen, |shown| &shown.teachers_own)
    }

    pub(super) fn broadcast(&self, workspace: &Workspace, controls: &Controls) -> Broadcast {
        Broadcast {
            workspace: workspace.clone(),
            controls: controls.shared(),
            poll: self.polling.latest().cloned(),
            showing: self.showing().map(String::from),
            bulletin: self.bulletin.clone(),
        }
    }

    pub(in crate::app) fn run(
        &mut self,
        command: TeacherCommand,
        workspace: &mut Workspace,
        controls: &mut Controls,
    ) -> Result<Option<ClassEffect>> {
        match command {
            TeacherCommand::Assign(line) => controls.remark(self.hand_out(&line, workspace)?),
            TeacherCommand::Recall => {
                self.bulletin.recalls += 1;
                // From a run that is on show, the class may go back to its work.
                match self.on_show.take() {
                    Some(shown) => workspace.switch_to(*shown.teachers_own),
                    None => self.bulletin.handout = None,
                }
                controls.remark(msg!("class-called-back"));
            }
            TeacherCommand::Say(line) if line.chars().count() > MAX_TEXT_CHARACTERS => {
                return Err(msg!("class-text-too-long", limit = MAX_TEXT_CHARACTERS).into());
            }
            TeacherCommand::Say(line) if line.is_empty() => self.bulletin.announcement = None,
            TeacherCommand::Say(line) => {
                self.bulletin.announcement = Some(line);
                controls.remark(msg!("class-said"));
            }
            TeacherCommand::TogglePoll(line) => {
                if let Some(remark) =
                    self.polling.toggle(&line, self.showing().map(String::from), workspace)?
                {
                    controls.remark(remark);
                }
            }
            TeacherCommand::Reveal(answer) => self.polling.reveal(&answer, &mut workspace.session)?,
            TeacherCommand::Show(name) => return Ok(Some(ClassEffect::Show(name))),
            TeacherCommand::Remove(name) => return Ok(Some(ClassEffect::Remove(name))),
            TeacherCommand::Admit(name) => return Ok(Some(ClassEffect::Admit(name))),
            TeacherCommand::ShowSelected => {
                return Ok(self.selected(controls).map(|seat| ClassEffect::Show(seat.login.clone())));
            }
            TeacherCommand::RemoveSelected => {
                if let Some(seat) = self.selected(controls) {
                    controls.open(Mode::Confirm(Question::Remove(seat.login.clone())));
                }
            }
            TeacherCommand::AttendToSelected => return Ok(self.attend_to_selected(controls)),
        }
        Ok(None)
    }

    fn selected(&self, controls: &Controls) -> Option<&Seat> {
        let Mode::Roster { selected } = controls.mode() else { return None };
        self.seats.get(*selected)
    }

    fn attend_to_selected(&self, controls: &mut Controls) -> Option<ClassEffect> {
        let seat = self.selected(controls)?;
        let login = seat.login.clone();
        if let Some((name, address)) = seat.claim() {
            controls.open(Mode::Confirm(Question::Admit {
                login,
                name: name.into(),
                address: address.into(),
            }));
            return None;
        }
        if seat.presence == Presence::Removed {
            return Some(ClassEffect::Admit(login));
        }
        seat.signs.contains(&Sign::Hand).then_some(ClassEffect::LowerHand(login))
    }

    /// It would take the class away from the question, whose answers would then never be marked.
    fn refuse_during_poll(&self) -> Result<()> {
        if self.polling.open_poll().is_some() { Err(msg!("poll-still-open").into()) } else { Ok(()) }
    }

    /// Returns what the teacher is to be told.
    fn hand_out(&mut self, line: &str, on_screen: &Workspace) -> Result<Message> {
        self.refuse_during_poll()?;
        let number = self.last_handout + 1;
        let assignment = Assignment::typed(number, line)?;
        let mut workspace = on_screen.clone();
        workspace.session.pause();
        workspace.session.take_as_opening();
        if let Some(goal) = &assignment.goal {
            workspace.session.refuse_as_a_task(goal)?;
            workspace.course = None;
        }
        // The teacher may have shown how it is done.
        if let Some(course) = workspace.course.take_if(|course| course.is_done() && course.task().is_some()) {
            let view = workspace.viewpoint.view;
            workspace = Workspace::new(course.page().scene.clone(), workspace.session.allowance())?;
            workspace.viewpoint.view = view;
            workspace.course = Some(course.afresh());
        }
        let has_goal = workspace.course.is_some() || assignment.goal.is_some();
        workspace.assignment = (!line.is_empty()).then_some(assignment);
        self.last_handout = number;
        self.bulletin.handout = Some(Arc::new(Handout { number, workspace }));
        self.polling.put_away();
        Ok(if has_goal || line.is_empty() {
            msg!("class-handed-out")
        } else {
            msg!("class-handed-out-no-goal")
        })
    }

    pub(in crate::app) fn put_poll_away(&mut self) {
        self.polling.put_away();
    }

    pub(in crate::app) fn watch_poll(&mut self, workspace: &mut Workspace, controls: &mut Controls) {
        let was_open = self.polling.open_poll().is_some();
        if let Some(remark) = self.polling.watch(&workspace.session) {
            controls.remark(remark);
        } else if was_open && self.polling.open_poll().is_none() && workspace.question().is_some() {
            // The page asked about the step that has now been taken.
            workspace.course = workspace.course.as_ref().map(Course::passed);
        }
    }

    pub(in crate::app) fn hear(
        &mut self,
        news: ClassNews,
        workspace: &mut Workspace,
        controls: &mut Controls,
    ) -> Result<()> {
        match news {
            ClassNews::Roster(Roster { seats, poll, votes }) => {
                self.take_seats(seats, controls);
                self.polling.hear_votes(poll, votes);
            }
            ClassNews::Run { name, session } => {
                self.refuse_during_poll()?;
                self.put_on_show(name, *session, workspace);
                controls.close();
            }
            ClassNews::Removed { name, passcode: None } => {
                controls.remark(msg!("class-shut-out", name = name));
            }
            ClassNews::Removed { name, passcode: Some(passcode) } => {
                if let Some(invitation) = &mut self.invitation {
                    invitation.passcode = msg!("class-passcode", passcode = &passcode);
                }
                controls.remark(msg!("class-new-passcode", name = name, passcode = passcode));
            }
            ClassNews::RecordTrouble(trouble) => {
                if trouble.is_none() {
                    controls.remark(msg!("record-mended"));
                }
                self.record_trouble = trouble;
            }
            ClassNews::Silence(is_silent) => self.bulletin.is_teacher_silent = is_silent,
            ClassNews::TerminalLost => self.bulletin.is_teacher_away = true,
            ClassNews::TerminalFound(_) => self.bulletin.is_teacher_away = false,
        }
        Ok(())
    }

    /// The pointer stays with its student as the order changes, unless it is at the top, where the stuck are.
    fn take_seats(&mut self, seats: Arc<Vec<Seat>>, controls: &mut Controls) {
        if let Mode::Roster { selected: was @ 1.. } = *controls.mode() {
            let login = self.seats.get(was).map(|seat| &seat.login);
            let selected = seats.iter().position(|seat| Some(&seat.login) == login).unwrap_or(0);
            controls.open(Mode::Roster { selected });
        }
        self.seats = seats;
    }

    fn put_on_show(&mut self, name: String, mut session: Session, workspace: &mut Workspace) {
        let viewpoint = Viewpoint { view: workspace.viewpoint.view, camera: Camera::new(session.scene()) };
        let teachers_own = match self.on_show.take() {
            Some(shown) => shown.teachers_own,
            None => Box::new(workspace.clone()),
        };
        self.on_show = Some(OnShow { name, teachers_own });
        self.polling.put_away();
        self.bulletin.recalls += 1;
        session.pause();
        workspace.switch_to(Workspace { session, course: None, assignment: None, viewpoint });
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{LESSON, Pair};
    use super::*;
    use crate::app::testing::Driver;
    use crate::app::{Effect, Key, Notice};

    fn refusal(pair: &Pair) -> Option<&Error> {
        if let Some(Notice::Fault(error)) = pair.teacher.app.notice() { Some(error) } else { None }
    }

    fn seat(pair: &mut Pair, logins: &[&str]) {
        let seat =
            |login: &&str| Seat { signs: vec![Sign::Hand], ..Seat::new(login, login, Presence::Following) };
        pair.tell_teacher(ClassNews::Roster(Roster {
            seats: Arc::new(logins.iter().map(seat).collect()),
            poll: 0,
            votes: Vec::new(),
        }));
    }

    #[test]
    fn a_recall_returns_to_the_teachers_own_run_after_several_were_shown() {
        let mut pair = Pair::new();
        for (name, start) in [("ana", 1), ("rui", 3)] {
            let session = Box::new(Driver::new(&format!("function=x^2 start={start}")).app.session().clone());
            pair.tell_teacher(ClassNews::Run { name: name.into(), session });
        }
        assert_eq!(pair.teacher.theta(), [3.0]);
        pair.teach(":recall\n");
        assert_eq!(pair.teacher.theta(), [2.0, 2.0]);
    }

    #[test]
    fn a_goal_that_is_met_already_or_cannot_be_judged_is_not_handed_out() {
        for goal in ["loss-below=100", "accuracy=0.9", "near=1", "goal: witin=5"] {
            let mut pair = Pair::new();
            pair.teach(&format!(":assign Try. {goal}\n"));
            assert!(refusal(&pair).is_some() && pair.student.app.assignment().is_none(), "{goal}");
        }
    }

    #[test]
    fn a_page_that_the_teacher_has_done_is_handed_out_undone() {
        let mut pair = Pair::hosting(LESSON);
        pair.teach("4\n:assign Now you.\n");
        assert!(!pair.student.app.course().unwrap().is_done());
        assert_eq!(pair.student.theta(), [8.0]);
    }

    #[test]
    fn nothing_is_handed_out_while_a_poll_is_open() {
        let mut pair = Pair::new();
        pair.teach(":poll\n:assign\n");
        assert_eq!(refusal(&pair), Some(&msg!("poll-still-open").into()));
    }

    #[test]
    fn the_pointer_stays_with_its_student_when_the_order_changes() {
        let mut pair = Pair::new();
        seat(&mut pair, &["ana", "eva", "rui"]);
        pair.teach("k");
        pair.teacher.press(Key::Down);
        seat(&mut pair, &["rui", "ana", "eva"]);
        let effects = pair.teacher.type_keys("a");
        assert!(matches!(&effects[..], [Effect::Class(ClassEffect::LowerHand(login))] if login == "eva"));
    }
}
