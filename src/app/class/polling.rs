//! The teacher's polls: opening one, and ending it by word or by a step.

use super::poll::{Bar, Poll, PollQuestion, PollState, Solution};
use crate::app::{Session, Workspace};
use crate::check::{accepted_predictions, column_named};
use crate::descent::Plan;
use crate::message::{Message, Result};
use crate::msg;
use crate::report::Column;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Polling {
    /// Those of this sitting, so that the record misses none however quickly they follow each other.
    polls: Arc<Vec<Poll>>,
    last_number: u64,
    /// To the last poll.
    votes: Vec<String>,
    /// The run whose cell is asked for.
    plan: Option<Arc<Plan>>,
    latest: Option<Arc<LatestPoll>>,
}

/// The last poll, as far as the class may know of it.
#[derive(Clone, Debug, PartialEq)]
pub struct LatestPoll {
    pub poll: Poll,
    /// What the polled column is called.
    pub cell: Option<Message>,
    /// Empty until it is revealed. The teacher's screen is projected, and it would steer late answers.
    pub spread: Vec<Bar>,
    pub is_on_screen: bool,
}

impl Polling {
    /// Goes on from a record, in which `open` was never ended.
    pub(super) fn resumed(last_number: u64, open: Option<PollQuestion>, session: &Session) -> Self {
        let mut polling = Self { last_number, ..Self::default() };
        // The record has the teacher's own run, whose cell is another than a student's.
        if let Some(question) = open.filter(|open| !matches!(open, PollQuestion::Cell { whose: Some(_), .. }))
        {
            polling.begin(question, session);
        }
        polling
    }

    pub(super) fn polls(&self) -> &[Poll] {
        &self.polls
    }

    pub(super) fn latest(&self) -> Option<&Arc<LatestPoll>> {
        self.latest.as_ref()
    }

    pub(super) fn vote_count(&self) -> usize {
        self.votes.len()
    }

    pub(super) fn open_poll(&self) -> Option<&Poll> {
        self.polls.last().filter(|poll| poll.is_open())
    }

    /// Opens the poll that `line` asks for. With no line, withdraws the one that is open, if one is.
    pub(super) fn toggle(
        &mut self,
        line: &str,
        showing: Option<String>,
        workspace: &mut Workspace,
    ) -> Result<Option<Message>> {
        if self.open_poll().is_some() {
            if !line.is_empty() {
                return Err(msg!("poll-still-open").into());
            }
            self.end(PollState::Withdrawn);
            return Ok(Some(msg!("poll-withdrawn")));
        }
        let is_a_question = line.contains([' ', '?', '|']) && polled_column(line, workspace).is_err();
        let question = if is_a_question {
            PollQuestion::typed(line)?
        } else {
            let column = polled_column(line, workspace)?.key(&workspace.session.plan().problem);
            PollQuestion::Cell { t: workspace.session.cursor(), column, whose: showing }
        };
        workspace.session.set_playing(false);
        self.last_number += 1;
        self.begin(question, &workspace.session);
        Ok(None)
    }

    fn begin(&mut self, question: PollQuestion, session: &Session) {
        let problem = &session.plan().problem;
        let cell = match &question {
            PollQuestion::Cell { column, .. } => {
                column_named(column, problem).map(|column| column.heading(problem))
            }
            _ => None,
        };
        let poll = Poll { number: self.last_number, question, state: PollState::Open };
        Arc::make_mut(&mut self.polls).push(poll.clone());
        self.votes.clear();
        self.plan = Some(session.plan().clone());
        self.latest = Some(Arc::new(LatestPoll { poll, cell, spread: Vec::new(), is_on_screen: true }));
    }

    /// A cell is revealed by taking its step. An answer that was mistyped can be given again while it is shown.
    pub(super) fn reveal(&mut self, typed: &str, session: &mut Session) -> Result<()> {
        let shown = self.latest.as_ref().filter(|latest| latest.is_on_screen);
        let poll = &shown.ok_or_else(|| msg!("poll-none"))?.poll;
        match poll.question {
            PollQuestion::Cell { t, .. } => session.pause_at(t + 1),
            _ => self.end(PollState::Revealed(poll.question.solution(typed)?)),
        }
        Ok(())
    }

    fn end(&mut self, state: PollState) {
        let (Some(poll), Some(latest)) = (Arc::make_mut(&mut self.polls).last_mut(), &mut self.latest) else {
            return;
        };
        poll.state = state;
        let latest = Arc::make_mut(latest);
        latest.poll = poll.clone();
        latest.is_on_screen = poll.state != PollState::Withdrawn;
        self.count_votes();
    }

    fn count_votes(&mut self) {
        if let Some(latest) = &mut self.latest
            && matches!(latest.poll.state, PollState::Revealed(_))
        {
            Arc::make_mut(latest).spread = latest.poll.spread(&self.votes);
        }
    }

    pub(super) fn hear_votes(&mut self, poll: u64, votes: Vec<String>) {
        if poll == self.last_number && votes != self.votes {
            self.votes = votes;
            self.count_votes();
        }
    }

    /// Takes a poll that has ended off the screen.
    pub(super) fn put_away(&mut self) {
        if let Some(latest) = &mut self.latest
            && latest.is_on_screen
            && !latest.poll.is_open()
        {
            Arc::make_mut(latest).is_on_screen = false;
        }
    }

    /// A poll on a cell goes with its run. Returns what the teacher is to be told.
    pub(super) fn watch(&mut self, session: &Session) -> Option<Message> {
        let Some(Poll { question: PollQuestion::Cell { t, column, .. }, state, .. }) = self.polls.last()
        else {
            return None;
        };
        let t = *t;
        let has_changed = self.plan.as_ref()?.first_difference(session.plan()).is_some_and(|step| step <= t);
        if *state == PollState::Open && has_changed {
            self.end(PollState::Withdrawn);
            return Some(msg!("poll-run-changed"));
        }
        if *state == PollState::Open && session.cursor() > t {
            let column = column_named(column, &session.plan().problem)?;
            let accepted = accepted_predictions(session.plan(), &session.history().row(t)?, column);
            self.end(PollState::Revealed(Some(Solution::Computed(accepted))));
        }
        if has_changed || session.cursor() != t + 1 {
            self.put_away();
        }
        None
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
    use super::super::testing::Pair;
    use super::*;
    use crate::app::{Key, Notice};

    fn latest(pair: &Pair) -> LatestPoll {
        LatestPoll::clone(pair.teacher.app.broadcast().unwrap().poll.as_ref().unwrap())
    }

    #[test]
    fn the_spread_reaches_nobody_before_the_step_and_stays_for_that_step() {
        let mut pair = Pair::new();
        pair.teach(":poll\n");
        pair.hear_votes(1, &["1"]);
        assert_eq!(latest(&pair).spread, []);
        pair.teach(" ");
        assert_eq!(latest(&pair).spread, [Bar { answer: "1".into(), count: 1, is_right: true }]);
        assert!(latest(&pair).is_on_screen);
        pair.teach(" ");
        assert!(!latest(&pair).is_on_screen);
    }

    #[test]
    fn a_poll_is_marked_however_far_past_it_the_teacher_goes() {
        let mut pair = Pair::new();
        pair.teach(":poll loss\n:goto 9\n");
        assert_eq!(latest(&pair).poll.solution().map(Solution::text), Some("2".into()));
    }

    #[test]
    fn a_change_of_the_run_withdraws_a_poll_on_its_cell_and_a_change_of_view_does_not() {
        let mut pair = Pair::new();
        pair.teach(":poll\n:view=loss\n");
        assert!(latest(&pair).poll.is_open());
        pair.teach("+");
        assert_eq!(latest(&pair).poll.state, PollState::Withdrawn);
        assert_eq!(pair.teacher.app.notice(), Some(&Notice::Remark(vec![msg!("poll-run-changed")])));
    }

    #[test]
    fn a_question_of_the_teachers_own_is_open_until_revealed_and_shown_until_esc() {
        let mut pair = Pair::new();
        pair.teach(":poll Up or down? | up | down\n ");
        pair.teacher.press(Key::Esc);
        assert!(latest(&pair).poll.is_open());
        pair.teach(":reveal b\n ");
        assert!(latest(&pair).is_on_screen);
        pair.teacher.press(Key::Esc);
        assert!(!latest(&pair).is_on_screen);
    }

    #[test]
    fn an_answer_that_was_mistyped_can_be_given_again() {
        let mut pair = Pair::new();
        pair.teach(":poll Up or down? | up | down\n:reveal b\n:reveal a\n");
        assert_eq!(latest(&pair).poll.solution().map(Solution::text), Some("A".into()));
    }

    #[test]
    fn the_step_that_ends_a_poll_also_answers_a_lessons_question() {
        let mut pair = Pair::hosting(super::super::testing::LESSON);
        pair.teach(":poll Why?\n ");
        assert_eq!(pair.teacher.theta(), [8.0]);
        pair.teach(":poll\n:poll\n ");
        assert!(pair.student.app.course().unwrap().is_done());
    }

    #[test]
    fn votes_for_an_earlier_poll_do_not_count() {
        let mut pair = Pair::new();
        pair.teach(":poll\n :poll\n");
        pair.hear_votes(1, &["1"]);
        pair.teach(" ");
        assert_eq!(latest(&pair).spread, []);
    }
}
