//! A student in a poll: being held at it, voting, and hearing the outcome.

use super::Student;
use crate::app::{
    Broadcast, Bulletin, ClassEffect, Controls, LatestPoll, Mode, Poll, PollState, Vote, Workspace,
};
use crate::message::Result;
use crate::msg;

impl Student {
    pub(in crate::app::class) fn poll(&self) -> Option<&LatestPoll> {
        self.followed()?.poll_on_screen()
    }

    /// The poll that is open, unless they have left it.
    pub(in crate::app::class) fn poll_to_answer(&self) -> Option<&Poll> {
        let poll = self.latest.as_ref()?.latest_poll()?;
        (poll.is_open() && self.bookmarks.left_poll != Some(poll.number)).then_some(poll)
    }

    pub(in crate::app::class) fn vote_in(&self, poll: &Poll) -> Option<&str> {
        self.vote.as_ref().filter(|vote| vote.poll == poll.number).map(|vote| vote.answer.as_str())
    }

    /// Comes before anything that could show an open poll's answer. A teacher who is away cannot end the poll,
    /// so the student may then leave it.
    pub(in crate::app) fn leave_poll(&mut self) -> Result<()> {
        let Some(poll) = self.poll_to_answer() else { return Ok(()) };
        if !self.bulletin().is_some_and(Bulletin::lets_students_leave_a_poll) {
            return Err(msg!("poll-wait").into());
        }
        self.bookmarks.left_poll = Some(poll.number);
        Ok(())
    }

    pub(super) fn come_to_poll(&mut self, workspace: &mut Workspace, controls: &mut Controls) {
        if !self.is_following() {
            self.follow(workspace, controls);
            controls.remark_unless_greeting(msg!("poll-called"));
        }
        // It checks any cell, and shows the right one.
        if matches!(controls.mode(), Mode::Worksheet(_)) {
            controls.close();
        }
    }

    pub(super) fn vote(&mut self, typed: &str) -> Result<Option<ClassEffect>> {
        let Some(poll) = self.poll_to_answer() else { return Ok(None) };
        let vote = Vote { poll: poll.number, answer: poll.question.vote(typed)? };
        self.vote = Some(vote.clone());
        Ok(Some(ClassEffect::Vote { poll: vote.poll, answer: vote.answer }))
    }

    /// For a poll that has just been revealed, and is not on their screen.
    pub(super) fn tell_outcome(&self, before: &Broadcast, now: &Broadcast, controls: &mut Controls) {
        if let Some(poll) = now.latest_poll()
            && matches!(poll.state, PollState::Revealed(_))
            && before.latest_poll() != Some(poll)
            && self.poll().is_none()
            && let Some(vote) = self.vote_in(poll)
        {
            controls.remark(poll.verdict(vote));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::class_testing::Pair;
    use crate::app::testing::Driver;
    use crate::app::{ClassNews, Effect, Key, Notice, Role, keymap};

    #[test]
    fn a_typed_number_or_letter_is_a_vote() {
        for (poll, keys, expected) in
            [(":poll\n", "1.5\n", "1.5"), (":poll Which? | up | down\n", "b\n", "B")]
        {
            let mut pair = Pair::new();
            pair.teach(poll);
            let before = pair.student.app.mirror_of_teacher();
            let effects = pair.student.type_keys(keys);
            assert!(
                matches!(&effects[..], [Effect::Class(ClassEffect::Vote { poll: 1, answer })] if answer == expected)
            );
            assert_ne!(pair.student.app.mirror_of_teacher(), before);
        }
    }

    #[test]
    fn nothing_that_a_student_does_gets_past_an_open_poll() {
        let lines =
            ["goto 3", "earlier", "assignment", "check", "lr=0.25", "example=line", "lesson 1", "vs lr=0.25"];
        let mut pair = Pair::new();
        pair.student.type_keys("   ");
        pair.teach(":assign\n");
        pair.student.type_keys("  :check\n");
        pair.teach(":poll\n");
        let is_held = |student: &Driver| {
            let app = &student.app;
            let is_at_the_poll = app.role() == Some(Role::Following) && app.session().cursor() == 2;
            is_at_the_poll && app.hides_answer() && !matches!(app.mode(), Mode::Worksheet(_))
        };
        assert!(is_held(&pair.student));
        for (key, _) in keymap::BINDINGS.iter().flat_map(keymap::Binding::all_keys) {
            let mut student = Driver::of(pair.student.app.clone());
            student.press(*key);
            assert!(is_held(&student), "{key:?}");
        }
        for line in lines {
            pair.student.enter(line);
            assert!(is_held(&pair.student), "{line}");
        }
    }

    #[test]
    fn with_the_teacher_away_a_student_may_work_on_and_their_answer_is_then_final() {
        let mut pair = Pair::new();
        pair.teach(":poll\n");
        pair.student.type_keys("3\n");
        pair.tell_teacher(ClassNews::TerminalLost);
        pair.student.type_keys(" ");
        assert_eq!(pair.student.theta(), [1.0, 1.0]);
        assert!(pair.student.type_keys("f1\n").is_empty());
        pair.student.press(Key::Esc);
        pair.student.type_keys("f");
        pair.teach(" ");
        assert_eq!(
            pair.student.app.notice(),
            Some(&Notice::Remark(vec![msg!("poll-wrong", vote = "3", answer = "1")]))
        );
    }

    #[test]
    fn a_teacher_who_is_long_silent_holds_nobody_at_a_poll() {
        let mut pair = Pair::new();
        pair.teach(":poll\n");
        pair.student.type_keys(" ");
        assert!(pair.student.app.notice().is_some());
        pair.tell_teacher(ClassNews::Silence(true));
        assert_eq!(pair.student.app.notice(), None);
        pair.student.type_keys(" ");
        assert_eq!(pair.role(), Role::Own);
    }

    #[test]
    fn a_student_learns_the_outcome_though_the_teacher_has_stepped_past_it() {
        let mut pair = Pair::new();
        pair.teach(":poll\n");
        pair.student.type_keys("1\n");
        pair.teach("   ");
        assert_eq!(pair.student.app.notice(), Some(&Notice::Remark(vec![msg!("poll-right", vote = "1")])));
    }
}
