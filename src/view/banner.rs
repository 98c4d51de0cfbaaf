//! The strip under the header: the class, a poll, a lesson's page, or what to watch in an example.

use super::pen::{Pen, after, line, wrapped};
use crate::app::{App, Class, Course, Poll, Role};
use crate::descent::Plan;
use crate::lesson::Task;
use crate::message::{Message, number};
use crate::msg;
use crate::plot::Ink;
use ratatui::layout::Rect;
use ratatui::style::Style;
use std::sync::Arc;

/// The rows that the header, the footer and the panels keep on the smallest screen.
const KEPT_FOR_THE_REST: u16 = 8;

pub struct Banner {
    lines: Vec<(String, Style)>,
    width: u16,
}

impl Banner {
    pub fn new(app: &App, pen: &Pen, screen: Rect) -> Self {
        let mut banner = Self { lines: Vec::new(), width: screen.width - 2 };
        app.class.iter().for_each(|class| banner.class(app, pen, class));
        match (&app.course, &app.session.scene.setup.about) {
            (Some(course), _) => banner.lesson(app, pen, course),
            (None, Some(about)) if screen.height >= 22 && app.class.is_none() => {
                let (scene, opening) = (&app.session.scene, &app.session.opening);
                let same = |(now, then): (&Arc<Plan>, &Arc<Plan>)| now.first_difference(then).is_none();
                let unchanged = scene.plans.len() == opening.plans.len()
                    && scene.plans.iter().zip(&opening.plans).all(same);
                banner.say(
                    pen,
                    &if unchanged { about.clone() } else { msg!("banner-changed") },
                    pen.theme.faint(),
                );
            }
            _ => {}
        }
        let excess = banner.lines.len().saturating_sub(usize::from(screen.height - KEPT_FOR_THE_REST));
        banner.lines.drain(..excess);
        banner
    }

    pub fn height(&self) -> u16 {
        self.lines.len() as u16
    }

    pub fn draw(&self, pen: &mut Pen, area: Rect) {
        self.lines
            .iter()
            .enumerate()
            .for_each(|(index, (words, style))| _ = pen.write(after(line(area, index), 1), words, *style));
    }

    fn say(&mut self, pen: &Pen, message: &Message, style: Style) {
        self.words(&pen.say(message), style);
    }

    fn words(&mut self, words: &str, style: Style) {
        self.lines.extend(wrapped(words, self.width).into_iter().map(|line| (line, style)));
    }

    fn lesson(&mut self, app: &App, pen: &Pen, course: &Course) {
        let (page, theme) = (course.page(), pen.theme);
        self.say(
            pen,
            &msg!(
                "lesson-heading",
                title = course.lesson.title.clone(),
                page = course.index + 1,
                pages = course.lesson.pages.len()
            ),
            theme.accent(),
        );
        let (reply, before) = (
            course.reply.iter().map(|message| pen.say(message)).collect::<Vec<_>>().join(" "),
            self.lines.len(),
        );
        self.say(pen, &page.say, Style::new());
        // As tall when done as before, so that the panels do not jump.
        let height = self.lines.len() + usize::from(!matches!(page.task, Task::Read));
        match (&page.task, course.done) {
            (Task::Read, _) => {}
            (_, true) => {
                if let Some(then) = &page.then {
                    self.lines.truncate(before);
                    self.say(pen, then, Style::new());
                }
                self.words(
                    &format!("{} {reply} {}", theme.either('✓', '*'), pen.say(&msg!("lesson-go-on"))),
                    theme.good(),
                );
            }
            _ if !reply.is_empty() => self.words(&reply, theme.ink(Ink::Gradient, false)),
            (Task::Predict(column), _) => {
                let (cell, t) = (column.heading(&app.session.plan().problem), app.session.cursor() + 1);
                self.say(
                    pen,
                    &msg!("lesson-predict", cell = cell, t = t),
                    theme.ink(Ink::Landing, false).bold(),
                );
            }
            (Task::Reach { .. }, _) => {
                self.say(pen, &msg!("lesson-your-turn"), theme.ink(Ink::Landing, false).bold())
            }
        }
        self.lines.resize(self.lines.len().max(height), Default::default());
    }

    fn class(&mut self, app: &App, pen: &Pen, class: &Class) {
        let present = class.seats.iter().filter(|seat| seat.connected).count();
        let words = match (class.role, &class.showing) {
            (Role::Teacher, Some(name)) => msg!("class-showing", name = name),
            (Role::Teacher, None) => Message::List(
                class
                    .invitation
                    .iter()
                    .flat_map(|invitation| [invitation.join.clone(), invitation.passcode.clone()])
                    .chain([msg!("class-present", count = present)])
                    .collect(),
            ),
            (Role::Following, Some(name)) => msg!("class-following-shown", name = name),
            (Role::Following, None) => msg!("class-following"),
            (Role::Own, _) => msg!("class-own"),
            (Role::Visitor, _) => return,
        };
        self.say(
            pen,
            &words,
            pen.theme.ink(if class.role == Role::Own { Ink::Gradient } else { Ink::Momentum }, false).bold(),
        );
        if let Some(poll) = class.poll.as_ref().filter(|_| class.role != Role::Own) {
            self.poll(app, pen, class, poll);
        }
    }

    fn poll(&mut self, app: &App, pen: &Pen, class: &Class, poll: &Poll) {
        let (session, style) = (&app.session, pen.theme.ink(Ink::Landing, false).bold());
        let outcome = poll.column.number(&session.row()).filter(|_| app.open_poll().is_none());
        let words = match (outcome, class.role) {
            (Some(value), _) => msg!("poll-outcome", value = value),
            (None, Role::Teacher) => msg!("poll-teacher", count = poll.answers.len()),
            (None, _) if class.has_voted() => msg!("poll-voted"),
            (None, _) => msg!("poll-ask"),
        };
        self.say(
            pen,
            &words.with("cell", poll.column.heading(&session.plan().problem)).with("t", poll.t + 1),
            style,
        );
        let spread = spread(&poll.answers);
        let bar = |count: usize| {
            pen.theme.either('█', '#').to_string().repeat((10 * count).div_ceil(poll.answers.len()))
        };
        let others = spread.iter().skip(5).map(|(_, count)| count).sum::<usize>();
        let shown = spread
            .iter()
            .take(5)
            .cloned()
            .chain((others > 0).then(|| (pen.say(&msg!("poll-others")), others)));
        let bars: Vec<String> =
            shown.map(|(value, count)| format!("{value} {} {count}", bar(count))).collect();
        if !bars.is_empty() {
            self.words(&bars.join("   "), Style::new());
        }
    }
}

/// The different answers to three digits, the commonest first.
fn spread(answers: &[f64]) -> Vec<(String, usize)> {
    let mut sorted = answers.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rounded: Vec<String> = sorted.into_iter().map(|answer| number::significant(answer, 3)).collect();
    let mut counts: Vec<(String, usize)> =
        rounded.chunk_by(|a, b| a == b).map(|same| (same[0].clone(), same.len())).collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}
