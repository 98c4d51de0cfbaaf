//! A student's side: following the teacher, and having copies of their own.

mod voting;

use super::broadcast::{Bulletin, StudentNews, Vote};
use super::work::{Bookmarks, Work};
use super::{Broadcast, ClassEffect};
use crate::app::{Allowance, Controls, StudentCommand, Workspace};
use crate::message::Result;
use crate::msg;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Student {
    /// Their own copy, while the teacher's run is on the screen.
    parked: Option<Box<Workspace>>,
    /// A copy that a newer one has taken the place of.
    earlier: Option<Box<Workspace>>,
    bookmarks: Bookmarks,
    latest: Option<Arc<Broadcast>>,
    vote: Option<Vote>,
    is_hand_raised: bool,
}

impl Student {
    /// Puts their copy on the screen, if that is where it was.
    pub(super) fn resumed(work: Work, vote: Option<Vote>, workspace: &mut Workspace) -> Self {
        let Work { copy, earlier, bookmarks } = work;
        let mut student = Self { parked: copy, earlier, bookmarks, vote, ..Self::default() };
        student.bookmarks.is_on_own_copy = false;
        if bookmarks.is_on_own_copy {
            student.return_to_own_copy(workspace);
        }
        student
    }

    pub(super) fn work(&self, workspace: &Workspace) -> Work {
        let copy = if self.is_following() { self.parked.clone() } else { Some(Box::new(workspace.clone())) };
        Work { copy, earlier: self.earlier.clone(), bookmarks: self.bookmarks }
    }

    pub(super) fn is_following(&self) -> bool {
        !self.bookmarks.is_on_own_copy
    }

    pub(super) fn is_hand_raised(&self) -> bool {
        self.is_hand_raised
    }

    pub(super) fn bulletin(&self) -> Option<&Bulletin> {
        self.latest.as_ref().map(|latest| &latest.bulletin)
    }

    /// What the teacher last sent, if the student follows it.
    fn followed(&self) -> Option<&Broadcast> {
        if self.is_following() { self.latest.as_deref() } else { None }
    }

    pub(super) fn showing(&self) -> Option<&str> {
        self.followed()?.showing.as_deref()
    }

    pub(super) fn sees_as_the_teacher_does(&self, workspace: &Workspace, controls: &Controls) -> bool {
        self.followed().is_some_and(|broadcast| {
            workspace.looks_like(&broadcast.workspace) && controls.show_only(broadcast.controls)
        })
    }

    /// Makes the run that is on the screen, which is not theirs, the student's own.
    pub(in crate::app) fn take_own_copy(&mut self, workspace: &mut Workspace, controls: &mut Controls) {
        workspace.session.allow_beyond_present_rows(Allowance::STUDENT);
        workspace.session.pause();
        self.bookmarks.is_on_own_copy = true;
        if let Some(parked) = self.parked.take() {
            self.earlier = Some(parked);
            controls.remark_unless_greeting(msg!("class-set-aside"));
        }
    }

    pub(in crate::app) fn hear(
        &mut self,
        now: Arc<Broadcast>,
        workspace: &mut Workspace,
        controls: &mut Controls,
    ) {
        let before = self.latest.replace(now.clone());
        let before = before.as_deref();
        if now.bulletin.handout.as_ref().is_some_and(|handout| handout.number != self.bookmarks.last_handout)
        {
            self.take_handout(workspace, controls);
        } else if self.is_following() {
            keep_up(before, &now, workspace, controls);
        } else if before.is_some_and(|before| before.bulletin.recalls != now.bulletin.recalls) {
            self.follow(workspace, controls);
            controls.remark(msg!("class-recalled"));
        }
        if before.is_none() {
            self.find_opening(workspace);
        }
        if self.poll_to_answer().is_some() {
            self.come_to_poll(workspace, controls);
        }
        if let Some(before) = before {
            // A refusal to leave the poll would now be false.
            if before.holds_students() && !now.holds_students() {
                controls.clear_fault();
            }
            self.tell_outcome(before, &now, controls);
        }
    }

    /// A copy that was built again from the record does not know the scene that it was handed out as.
    fn find_opening(&mut self, workspace: &mut Workspace) {
        let Some(handout) = self.bulletin().and_then(|bulletin| bulletin.handout.clone()) else { return };
        let own = if self.is_following() { self.parked.as_deref_mut() } else { Some(workspace) };
        if let Some(own) = own
            && own.assignment.as_ref().is_some_and(|assignment| assignment.number == handout.number)
        {
            own.session.set_opening(handout.workspace.session.opening().clone());
        }
    }

    /// For a visitor, who has no teacher to follow: the scene on the screen is theirs, unless they have another there.
    pub(super) fn go_alone(&mut self) {
        if self.is_following() {
            self.earlier = self.parked.take().or(self.earlier.take());
            self.bookmarks.is_on_own_copy = true;
        }
    }

    pub(in crate::app) fn hear_news(&mut self, news: StudentNews, controls: &mut Controls) {
        match news {
            StudentNews::HandLowered => self.is_hand_raised = false,
            StudentNews::VoteTooLate(counted) => {
                self.vote = counted;
                controls.remark(msg!("poll-too-late"));
            }
        }
    }

    fn take_handout(&mut self, workspace: &mut Workspace, controls: &mut Controls) {
        let Some(handout) = self.bulletin().and_then(|bulletin| bulletin.handout.clone()) else { return };
        self.follow(workspace, controls);
        workspace.switch_to(handout.workspace.clone());
        self.bookmarks.last_handout = handout.number;
        self.take_own_copy(workspace, controls);
        controls.remark_unless_greeting(msg!("class-assigned"));
    }

    /// Parks the student's copy, and shows the teacher's run as the teacher sees it.
    fn follow(&mut self, workspace: &mut Workspace, controls: &mut Controls) {
        let Some(latest) = &self.latest else { return };
        if !self.is_following() {
            workspace.session.pause();
            self.parked = Some(Box::new(workspace.clone()));
            self.bookmarks.is_on_own_copy = false;
        }
        keep_up(None, latest, workspace, controls);
    }

    pub(in crate::app) fn run(
        &mut self,
        command: StudentCommand,
        workspace: &mut Workspace,
        controls: &mut Controls,
    ) -> Result<Option<ClassEffect>> {
        match command {
            StudentCommand::ToggleFollowing if !self.is_following() => self.follow(workspace, controls),
            StudentCommand::ToggleFollowing if self.parked.is_none() => {}
            StudentCommand::ToggleFollowing => {
                self.leave_poll()?;
                self.return_to_own_copy(workspace);
            }
            StudentCommand::ReturnToEarlierCopy => self.return_to_earlier_copy(workspace)?,
            StudentCommand::TakeAssignment => {
                if self.bulletin().is_none_or(|bulletin| bulletin.handout.is_none()) {
                    return Err(msg!("class-no-assignment").into());
                }
                self.leave_poll()?;
                self.take_handout(workspace, controls);
            }
            StudentCommand::Vote(typed) => return self.vote(&typed),
            StudentCommand::ToggleHand => {
                self.is_hand_raised = !self.is_hand_raised;
                return Ok(Some(ClassEffect::RaiseHand(self.is_hand_raised)));
            }
        }
        Ok(None)
    }

    fn return_to_own_copy(&mut self, workspace: &mut Workspace) {
        if let Some(own) = self.parked.take() {
            self.bookmarks.is_on_own_copy = true;
            *workspace = *own;
        }
    }

    fn return_to_earlier_copy(&mut self, workspace: &mut Workspace) -> Result<()> {
        let earlier = self.earlier.clone().ok_or_else(|| msg!("class-no-earlier"))?;
        self.leave_poll()?;
        self.earlier = self.work(workspace).copy;
        self.parked = Some(earlier);
        self.return_to_own_copy(workspace);
        Ok(())
    }
}

/// A follower may look around; their viewpoint is only taken over when the teacher changes theirs.
fn keep_up(before: Option<&Broadcast>, now: &Broadcast, workspace: &mut Workspace, controls: &mut Controls) {
    let mut next = now.workspace.clone();
    let is_same_problem =
        Arc::ptr_eq(workspace.session.scene().problem_of(0), next.session.scene().problem_of(0));
    if is_same_problem && before.is_some_and(|before| before.workspace.viewpoint == next.viewpoint) {
        next.viewpoint = workspace.viewpoint.clone();
    }
    workspace.switch_to(next);
    controls.follow(before.map(|before| before.controls), now.controls);
}

#[cfg(test)]
mod tests {
    use super::super::testing::{LESSON, Pair};
    use super::*;
    use crate::app::testing::Driver;
    use crate::app::{Course, Key, Notice, Role, Session, keymap};

    #[test]
    fn a_follower_sees_the_teachers_steps() {
        let pair = Pair::new();
        assert_eq!(pair.student.theta(), [2.0, 2.0]);
        assert!(pair.student.app.mirror_of_teacher().is_some());
    }

    #[test]
    fn no_key_changes_the_run_of_a_student_who_still_follows() {
        let state = |session: &Session| {
            let flags = [session.is_playing(), session.is_hidden()];
            (session.generation(), session.place(), session.speed(), flags)
        };
        for mode_key in ["", "i", "m", "s", "d", "o"] {
            for (key, _) in keymap::BINDINGS.iter().flat_map(keymap::Binding::all_keys) {
                let mut pair = Pair::new();
                pair.student.type_keys(mode_key);
                pair.student.press(*key);
                let is_as_taught = state(pair.student.app.session()) == state(pair.teacher.app.session());
                assert!(is_as_taught || pair.role() == Role::Own, "{mode_key} {key:?}");
            }
        }
    }

    #[test]
    fn looking_around_takes_no_copy_but_ends_the_shared_frame() {
        let mut pair = Pair::new();
        pair.student.press(Key::Tab);
        pair.teach(" ");
        assert_eq!(pair.role(), Role::Following);
        assert_ne!(pair.student.app.view(), pair.teacher.app.view());
        assert!(pair.student.app.mirror_of_teacher().is_none());
    }

    #[test]
    fn a_refused_change_takes_no_copy() {
        let mut pair = Pair::new();
        pair.student.enter("momentum=0.5");
        assert_eq!(pair.role(), Role::Following);
    }

    #[test]
    fn a_change_of_language_takes_no_copy() {
        let mut pair = Pair::new();
        pair.student.enter("lang=es");
        assert_eq!(pair.role(), Role::Following);
    }

    #[test]
    fn a_student_never_asks_for_a_file() {
        for line in ["save a.toml", "export a.csv", "setup a.toml", "lesson a.toml", "data=a.csv"] {
            let mut pair = Pair::new();
            assert!(pair.student.enter(line).is_empty(), "{line}");
            assert_eq!(pair.student.app.notice(), Some(&Notice::Fault(msg!("class-no-files").into())));
            assert_eq!(pair.role(), Role::Following, "{line}");
        }
    }

    #[test]
    fn a_copy_waits_while_its_student_is_called_back() {
        let mut pair = Pair::new();
        pair.student.type_keys(" ");
        pair.teach(":recall\n");
        assert_eq!(pair.student.theta(), [2.0, 2.0]);
        pair.student.type_keys("f");
        assert_eq!(pair.student.theta(), [1.0, 1.0]);
    }

    #[test]
    fn an_assignment_sets_the_earlier_copy_aside() {
        let mut pair = Pair::new();
        pair.student.type_keys(" ");
        pair.teach(":assign\n");
        assert_eq!((pair.role(), pair.student.theta()), (Role::Own, vec![2.0, 2.0]));
        pair.student.enter("earlier");
        assert_eq!(pair.student.theta(), [1.0, 1.0]);
    }

    #[test]
    fn a_late_student_is_handed_the_scene_as_it_was_set_until_the_class_is_called_back() {
        let mut pair = Pair::new();
        pair.teach(":assign Try it.\n   ");
        pair.student = Driver::of(pair.teacher.app.for_newcomer());
        pair.teach("");
        assert_eq!(pair.student.theta(), [2.0, 2.0]);
        assert_eq!(pair.student.app.assignment().unwrap().text, "Try it.");
        pair.student = Driver::of(pair.teacher.app.for_newcomer());
        pair.teach(":recall\n");
        assert_eq!(pair.role(), Role::Following);
    }

    #[test]
    fn a_goal_is_not_met_on_another_problem_and_the_assignment_can_be_had_again() {
        let mut pair = Pair::new();
        pair.teach(":assign loss-below=0.001\n");
        pair.student.type_keys(":function=x^2/1e9 start=1\n ");
        assert!(pair.student.app.progress().attempts.is_empty());
        pair.student.type_keys(":assignment\n:goto 20\n");
        assert!(pair.student.app.assignment().unwrap().is_done);
    }

    #[test]
    fn a_hosted_lesson_leads_to_the_next_and_opens_again_where_it_was_left() {
        let mut pair = Pair::hosting(LESSON);
        let place = |pair: &Pair| {
            pair.student.app.course().map(|course: &Course| (course.lesson().id().to_owned(), course.index()))
        };
        pair.student.type_keys("..");
        assert_eq!(place(&pair), Some(("next.toml".into(), 0)));
        pair.student.enter("lesson ours");
        assert_eq!(place(&pair), Some(("ours.toml".into(), 1)));
        pair.student.type_keys("o");
        pair.student.press(Key::Down);
        pair.student.type_keys("\n..");
        assert_eq!(place(&pair), None);
    }
}
