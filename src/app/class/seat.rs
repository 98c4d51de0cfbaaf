//! A student's line in the teacher's roster.

use super::progress::{Attempt, Progress, TaskId};
use super::work::Work;
use crate::app::{Session, Workspace};
use crate::message::Message;
use crate::msg;
use std::cmp::Reverse;
use std::time::Duration;

#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    /// What they join as.
    pub login: String,
    pub name: String,
    pub presence: Presence,
    /// The most telling first.
    pub signs: Vec<Sign>,
    /// That which the class was set, whatever they have gone on to.
    pub has_done_the_task: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    /// Only the run that is on a student's screen has numbers worth showing.
    Own(Standing),
    Following,
    Away,
    Removed,
    /// On the list, and never seen.
    Absent,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// The lesson's page, or else that it is a copy.
    pub place: Message,
    pub rate: f64,
    pub t: u64,
    pub loss: f64,
    pub status: Message,
}

/// How a student is getting on, from what most needs the teacher to what least does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// They came from elsewhere under this name.
    Claims {
        name: String,
        address: String,
    },
    Hand,
    Wrong,
    SawSolution,
    TookHint,
    Idle {
        minutes: Reverse<u64>,
    },
    NoAnswer,
    Trying,
    Reading,
    Answered,
    Right,
    Done,
}

impl Sign {
    /// None for less than a minute.
    pub fn of_idleness(since_last_key: Duration) -> Option<Self> {
        let minutes = since_last_key.as_secs() / 60;
        (minutes > 0).then_some(Self::Idle { minutes: Reverse(minutes) })
    }

    pub fn words(&self) -> Message {
        match self {
            Self::Claims { name, .. } => msg!("sign-claims", name = name),
            Self::Hand => msg!("sign-hand"),
            Self::Wrong => msg!("sign-wrong"),
            Self::SawSolution => msg!("sign-solution"),
            Self::TookHint => msg!("sign-hint"),
            Self::Idle { minutes } => msg!("sign-idle", minutes = minutes.0),
            Self::NoAnswer => msg!("sign-no-answer"),
            Self::Trying => msg!("sign-trying"),
            Self::Reading => msg!("sign-reading"),
            Self::Answered => msg!("sign-answered"),
            Self::Right => msg!("sign-right"),
            Self::Done => msg!("sign-done"),
        }
    }
}

impl Seat {
    pub fn new(login: &str, name: &str, presence: Presence) -> Self {
        Self { login: login.into(), name: name.into(), presence, signs: Vec::new(), has_done_the_task: false }
    }

    pub fn is_present(&self) -> bool {
        matches!(self.presence, Presence::Own(_) | Presence::Following)
    }

    /// Those who are stuck come first. One who only watches the teacher is not stuck, however long they are idle.
    pub fn urgency(&self) -> impl Ord + use<> {
        let is_watching =
            self.presence == Presence::Following && matches!(self.signs[..], [] | [Sign::Idle { .. }]);
        let sign = if is_watching || !self.is_present() { None } else { self.signs.first().cloned() };
        (self.presence == Presence::Absent, !self.is_present(), sign.is_none(), sign)
    }

    pub fn claim(&self) -> Option<(&str, &str)> {
        let Some(Sign::Claims { name, address }) = self.signs.first() else { return None };
        Some((name, address))
    }
}

impl Work {
    pub fn presence(&self) -> Presence {
        let Some(workspace) = self.on_screen() else { return Presence::Following };
        let place = match &workspace.course {
            Some(course) => {
                let lesson = course.lesson();
                format!("{} {}/{}", lesson.short_name(), course.index() + 1, lesson.pages.len()).into()
            }
            None => msg!("roster-own"),
        };
        Presence::Own(Standing::of(&workspace.session, place))
    }

    /// Of the task on the student's own screen, or else of `class_task`.
    pub fn signs(
        &self,
        progress: &Progress,
        class_task: Option<&TaskId>,
        idleness: Option<Sign>,
    ) -> Vec<Sign> {
        let own = self.on_screen();
        let task = match own {
            Some(workspace) => workspace.task(),
            None => class_task.cloned(),
        };
        let attempt = task.as_ref().map_or_else(Attempt::default, |task| progress.attempt(task));
        let help = match attempt {
            Attempt { saw_solution: true, .. } => Some(Sign::SawSolution),
            Attempt { took_hint: true, .. } => Some(Sign::TookHint),
            _ => None,
        };
        if attempt.is_done {
            return [Sign::Done].into_iter().chain(help).collect();
        }
        let is_wrong = attempt.wrong_answers > 0 || own.is_some_and(Workspace::has_missed_its_goal);
        let mut signs: Vec<Sign> =
            is_wrong.then_some(Sign::Wrong).into_iter().chain(help).chain(idleness).collect();
        if let (Some(workspace), []) = (own, &signs[..]) {
            signs.push(if workspace.course.is_some() && task.is_none() {
                Sign::Reading
            } else {
                Sign::Trying
            });
        }
        signs
    }
}

impl Standing {
    fn of(session: &Session, place: Message) -> Self {
        let row = session.row();
        Self { place, rate: row.rate, t: row.t, loss: row.loss, status: session.status() }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::Pair;
    use super::*;

    fn signs(pair: &Pair) -> Vec<Sign> {
        let app = &pair.student.app;
        app.work().signs(app.progress(), pair.teacher.app.broadcast().unwrap().task().as_ref(), None)
    }

    #[test]
    fn a_goal_goes_from_trying_through_wrong_to_done() {
        let mut pair = Pair::new();
        pair.teach("r:assign Be quick. status=converged within=2\n");
        assert_eq!(signs(&pair), [Sign::Trying]);
        pair.student.type_keys("  ");
        assert_eq!(signs(&pair), [Sign::Wrong]);
        pair.student.type_keys("r:lr=0.5\n");
        assert_eq!(signs(&pair), [Sign::Trying]);
        pair.student.type_keys(" f");
        assert_eq!(signs(&pair), [Sign::Done]);
    }

    #[test]
    fn a_lessons_page_shows_wrong_answers_hints_and_the_solution() {
        let mut pair = Pair::hosting(super::super::testing::LESSON);
        pair.student.type_keys("7\n");
        assert_eq!(signs(&pair), [Sign::Wrong]);
        pair.student.type_keys("4\n\nt");
        assert_eq!(signs(&pair), [Sign::TookHint]);
        pair.student.type_keys("t:lr=0.5\n ");
        assert_eq!(signs(&pair), [Sign::Done, Sign::SawSolution]);
    }

    #[test]
    fn what_the_teacher_does_is_not_a_followers_doing() {
        let mut pair = Pair::hosting(super::super::testing::LESSON);
        pair.teach("t4\n");
        pair.student.type_keys("+");
        assert_eq!(*pair.student.app.progress().attempts, [].into());
    }

    #[test]
    fn a_follower_has_no_numbers_even_with_a_copy_put_by() {
        let mut pair = Pair::new();
        pair.student.type_keys(" f");
        assert_eq!(pair.student.app.work().presence(), Presence::Following);
    }

    #[test]
    fn the_stuck_come_first_and_the_longer_idle_before_the_shorter() {
        let mut pair = Pair::new();
        pair.student.type_keys(" ");
        let own = pair.student.app.work().presence();
        let idle = |minutes: u64| Sign::of_idleness(Duration::from_secs(60 * minutes)).unwrap();
        let in_order = [
            (Presence::Following, Sign::Hand),
            (own.clone(), Sign::Wrong),
            (own.clone(), idle(9)),
            (own.clone(), idle(2)),
            (own.clone(), Sign::Trying),
            (own, Sign::Done),
            (Presence::Following, idle(30)),
            (Presence::Away, Sign::Wrong),
        ];
        let seats =
            in_order.map(|(presence, sign)| Seat { signs: vec![sign], ..Seat::new("", "", presence) });
        assert!(seats.windows(2).all(|pair| pair[0].urgency() < pair[1].urgency()));
    }
}
