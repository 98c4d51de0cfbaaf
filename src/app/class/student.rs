//! A student's side: following, taking a copy, voting.

use super::{Broadcast, ClassEffect, Poll};
use crate::app::{Allowance, Controls, Session, StudentCommand, Workspace};
use crate::message::Result;
use crate::msg;
use std::mem;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Student {
    on_screen: OnScreen,
    /// A copy that a newer one has taken the place of.
    earlier: Option<Box<Workspace>>,
    latest: Option<Arc<Broadcast>>,
    /// The number of the last poll that they answered.
    voted: Option<u64>,
}

/// Whose run the app's workspace is.
#[derive(Clone, Debug)]
enum OnScreen {
    /// With the student's own copy, if they have one.
    Teachers {
        parked: Option<Box<Workspace>>,
    },
    Own,
}

impl Default for OnScreen {
    fn default() -> Self {
        Self::Teachers { parked: None }
    }
}

impl Student {
    pub(super) fn is_following(&self) -> bool {
        matches!(self.on_screen, OnScreen::Teachers { .. })
    }

    pub(super) fn parked_session(&self) -> Option<&Session> {
        match &self.on_screen {
            OnScreen::Teachers { parked: Some(parked) } => Some(&parked.session),
            _ => None,
        }
    }

    /// What the teacher last sent, if the student follows it.
    fn followed(&self) -> Option<&Broadcast> {
        if self.is_following() { self.latest.as_deref() } else { None }
    }

    pub(super) fn poll(&self) -> Option<&Poll> {
        self.followed()?.poll.as_ref()
    }

    pub(super) fn showing(&self) -> Option<&str> {
        self.followed()?.showing.as_deref()
    }

    pub(super) fn has_voted(&self) -> bool {
        self.poll().is_some_and(|poll| self.voted == Some(poll.number))
    }

    pub(super) fn mirrors_teacher(&self, workspace: &Workspace, controls: &Controls) -> bool {
        let Some(broadcast) = self.followed() else { return false };
        !self.has_voted()
            && workspace.looks_like(&broadcast.workspace)
            && controls.show_only(broadcast.controls)
    }

    /// Makes the teacher's run, which is on the screen, the student's own.
    pub(in crate::app) fn take_own_copy(&mut self, workspace: &mut Workspace, controls: &mut Controls) {
        let session = &mut workspace.session;
        if self.poll().is_some_and(|poll| poll.t == session.cursor()) {
            session.set_hidden(true);
        }
        session.allow_beyond_present_rows(Allowance::STUDENT);
        session.set_playing(false);
        if let OnScreen::Teachers { parked: Some(parked) } = mem::replace(&mut self.on_screen, OnScreen::Own)
        {
            self.earlier = Some(parked);
            controls.remark(msg!("class-set-aside"));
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
        if before.is_some_and(|before| before.calls.assignments != now.calls.assignments) {
            self.follow(workspace, controls);
            self.take_own_copy(workspace, controls);
            controls.remark(msg!("class-assigned"));
        } else if self.is_following() {
            keep_up(before, &now, workspace, controls);
        } else if before.is_some_and(|before| now.calls_everyone_since(before)) {
            self.follow(workspace, controls);
            controls.remark(msg!("class-recalled"));
        }
    }

    /// Parks the student's copy, and shows the teacher's run as the teacher sees it.
    fn follow(&mut self, workspace: &mut Workspace, controls: &mut Controls) {
        let Some(latest) = &self.latest else { return };
        if !self.is_following() {
            self.on_screen = OnScreen::Teachers { parked: Some(Box::new(workspace.clone())) };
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
            StudentCommand::ToggleFollowing => self.toggle_following(workspace, controls),
            StudentCommand::ReturnToEarlierCopy => self.return_to_earlier_copy(workspace)?,
            StudentCommand::Vote(answer) => return Ok(self.vote(answer)),
        }
        Ok(None)
    }

    fn toggle_following(&mut self, workspace: &mut Workspace, controls: &mut Controls) {
        match &mut self.on_screen {
            OnScreen::Own => self.follow(workspace, controls),
            OnScreen::Teachers { parked } => {
                if let Some(own) = parked.take() {
                    self.on_screen = OnScreen::Own;
                    workspace.switch_to(*own);
                }
            }
        }
    }

    fn return_to_earlier_copy(&mut self, workspace: &mut Workspace) -> Result<()> {
        let earlier = self.earlier.take().ok_or_else(|| msg!("class-no-earlier"))?;
        self.earlier = match mem::replace(&mut self.on_screen, OnScreen::Own) {
            OnScreen::Own => Some(Box::new(workspace.clone())),
            OnScreen::Teachers { parked } => parked,
        };
        workspace.switch_to(*earlier);
        Ok(())
    }

    fn vote(&mut self, answer: f64) -> Option<ClassEffect> {
        let poll = self.poll()?.number;
        self.voted = Some(poll);
        Some(ClassEffect::Vote { poll, answer })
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
    use super::*;
    use crate::app::testing::Driver;
    use crate::app::{Action, Effect, Key, Notice, Role, keymap};

    struct Pair {
        teacher: Driver,
        student: Driver,
    }

    impl Pair {
        fn new() -> Self {
            let mut teacher = Driver::new("function=x^2+y^2 start=8,8 lr=0.25");
            teacher.app.become_teacher();
            let student = Driver::of(teacher.app.for_newcomer());
            let mut pair = Self { teacher, student };
            pair.teach("  ");
            pair
        }

        /// The teacher types `keys`, and the student hears of it.
        fn teach(&mut self, keys: &str) {
            self.teacher.type_keys(keys);
            self.student.update(Action::Broadcast(Arc::new(self.teacher.app.broadcast().unwrap())));
        }

        fn role(&self) -> Role {
            self.student.app.role().unwrap()
        }
    }

    #[test]
    fn a_follower_sees_the_teachers_steps() {
        let pair = Pair::new();
        assert_eq!(pair.student.theta(), [2.0, 2.0]);
        assert!(pair.student.app.mirrors_teacher());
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
        assert!(!pair.student.app.mirrors_teacher());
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
    fn a_typed_number_is_a_vote() {
        let mut pair = Pair::new();
        pair.teach(":poll\n");
        let effects = pair.student.type_keys("1.5\n");
        assert!(matches!(effects[..], [Effect::Class(ClassEffect::Vote { poll: 1, answer: 1.5 })]));
        assert!(!pair.student.app.mirrors_teacher());
    }

    #[test]
    fn a_copy_taken_during_a_poll_keeps_the_answer_hidden() {
        let mut pair = Pair::new();
        pair.teach(":poll\n");
        pair.student.type_keys("+");
        assert_eq!(pair.role(), Role::Own);
        assert!(pair.student.app.hides_answer());
    }
}
