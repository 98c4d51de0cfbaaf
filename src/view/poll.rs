//! What the banner says about a poll.

use super::pen::{Pen, width};
use crate::app::{Bar, Bulletin, Class, LatestPoll, Poll, PollQuestion, Role};
use crate::message::Message;
use crate::message::text::{clip, pad_right};
use crate::msg;
use ratatui::style::Style;
use ratatui::text::Span;

/// Rarer numbers than these share one more bar.
const MAX_BARS: usize = 5;
/// The bar of an answer that everyone gave: of a number, which shares its line, and of a choice.
const NUMBER_BAR_WIDTH: usize = 10;
const CHOICE_BAR_WIDTH: usize = 20;
/// For a choice's mark, its letter, its count and the spaces between them.
const CHOICE_MARGINS_WIDTH: usize = 12;
const GAP: &str = "   ";

/// The question while the poll is open, and then its outcome.
pub fn lines(pen: &Pen, class: &Class, room: u16) -> Vec<Span<'static>> {
    let Some(latest) = class.poll() else { return Vec::new() };
    let poll = &latest.poll;
    let mut lines = vec![Span::styled(pen.say(&question(latest)), pen.theme.request().bold())];
    if poll.is_open() {
        let choices = poll
            .question
            .choices()
            .into_iter()
            .map(|(letter, choice)| pen.say(&format!("{letter}) {choice}").into()));
        lines.extend(packed(choices, room).into_iter().map(Span::raw));
        lines.push(Span::styled(pen.say(&instruction(class, poll)), pen.theme.request()));
        return lines;
    }
    if let PollQuestion::Choice { .. } = poll.question {
        lines.extend(choice_bars(pen, latest, room));
    } else {
        lines.extend(packed(number_bars(pen, &latest.spread).into_iter(), room).into_iter().map(Span::raw));
    }
    let (words, style) = match (class.vote(), poll.solution()) {
        _ if class.role() == Role::Teacher => (tally(latest), pen.theme.faint()),
        (None, _) => (msg!("poll-no-vote"), pen.theme.faint()),
        (Some(vote), Some(solution)) if solution.accepts(vote) => (poll.verdict(vote), pen.theme.good()),
        (Some(vote), Some(_)) => (poll.verdict(vote), pen.theme.warning()),
        (Some(vote), None) => (poll.verdict(vote), Style::new()),
    };
    lines.push(Span::styled(pen.say(&words), style));
    lines
}

fn question(LatestPoll { poll, cell, .. }: &LatestPoll) -> Message {
    let answer = poll.solution().map(|solution| solution.text());
    match (&poll.question, answer) {
        (PollQuestion::Cell { t, column, .. }, answer) => {
            let words = answer.map_or(msg!("poll-cell"), |value| msg!("poll-outcome", value = value));
            words.with("cell", cell.clone().unwrap_or_else(|| column.into())).with("t", t + 1)
        }
        (PollQuestion::Number { text }, Some(answer)) => {
            msg!("poll-answered", question = text, answer = answer)
        }
        (PollQuestion::Number { text } | PollQuestion::Choice { text, .. }, _) => {
            msg!("poll-own", question = text)
        }
    }
}

fn instruction(class: &Class, poll: &Poll) -> Message {
    if class.role() == Role::Teacher {
        let way = match poll.question {
            PollQuestion::Cell { .. } => msg!("poll-reveal-cell"),
            PollQuestion::Number { .. } => msg!("poll-reveal-number"),
            PollQuestion::Choice { .. } => msg!("poll-reveal-choice"),
        };
        return msg!("poll-teacher", count = class.vote_count(), way = way);
    }
    if class.poll_to_answer().is_none() {
        return msg!("poll-left");
    }
    let words = match (class.vote(), &poll.question) {
        (Some(vote), _) => msg!("poll-voted", vote = vote),
        (None, PollQuestion::Choice { .. }) => msg!("poll-ask-letter"),
        (None, _) => msg!("poll-ask-number"),
    };
    let may_leave = class.bulletin().is_some_and(Bulletin::lets_students_leave_a_poll);
    if may_leave { msg!("poll-may-leave", instruction = words) } else { words }
}

fn tally(LatestPoll { poll, spread, .. }: &LatestPoll) -> Message {
    let count: usize = spread.iter().map(|bar| bar.count).sum();
    let right: usize = spread.iter().filter(|bar| bar.is_right).map(|bar| bar.count).sum();
    if poll.solution().is_some() {
        msg!("poll-tally", right = right, count = count)
    } else {
        msg!("poll-count", count = count)
    }
}

/// Side by side, as many to a line as fit.
fn packed(items: impl Iterator<Item = String>, room: u16) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if width(line) + width(GAP) + width(&item) <= room => *line += &format!("{GAP}{item}"),
            _ => lines.push(item),
        }
    }
    lines
}

fn blocks(pen: &Pen, bar: &Bar, spread: &[Bar], full_width: usize) -> String {
    let votes: usize = spread.iter().map(|bar| bar.count).sum();
    pen.theme.either('█', '#').to_string().repeat((full_width * bar.count).div_ceil(votes.max(1)))
}

fn choice_bars(pen: &Pen, latest: &LatestPoll, room: u16) -> Vec<Span<'static>> {
    let choices: Vec<String> =
        latest.poll.question.choices().iter().map(|(_, choice)| pen.say(&(*choice).into())).collect();
    let bar_width = CHOICE_BAR_WIDTH.min(usize::from(room) / 4);
    let longest = choices.iter().map(|choice| usize::from(width(choice))).max().unwrap_or(0);
    let text_width = longest.min(usize::from(room).saturating_sub(bar_width + CHOICE_MARGINS_WIDTH));
    let mut lines = Vec::new();
    for (bar, choice) in latest.spread.iter().zip(&choices) {
        let mark = if bar.is_right { pen.theme.either('✓', '*') } else { ' ' };
        let choice = pad_right(&pen.say(&clip(choice, text_width).into()), text_width);
        let blocks = blocks(pen, bar, &latest.spread, bar_width);
        let line =
            format!("{mark} {}) {choice}  {}", bar.answer, format!("{blocks} {}", bar.count).trim_start());
        lines.push(Span::styled(line, if bar.is_right { pen.theme.good() } else { Style::new() }));
    }
    lines
}

fn number_bars(pen: &Pen, spread: &[Bar]) -> Vec<String> {
    let mut bars = spread.to_vec();
    if bars.len() > MAX_BARS {
        let count = bars.split_off(MAX_BARS).iter().map(|bar| bar.count).sum();
        bars.push(Bar { answer: pen.say(&msg!("poll-others")), count, is_right: false });
    }
    let written = |bar: &Bar| {
        let mark = if bar.is_right { format!("{} ", pen.theme.either('✓', '*')) } else { String::new() };
        format!("{mark}{} {} {}", bar.answer, blocks(pen, bar, spread, NUMBER_BAR_WIDTH), bar.count)
    };
    bars.iter().map(written).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::class_testing::Pair;
    use crate::app::{App, TerminalProfile};
    use ratatui::layout::Rect;

    fn said(app: &App) -> Vec<String> {
        let pen = Pen::new(Rect::ZERO, TerminalProfile::default());
        lines(&pen, app.class().unwrap(), 78).into_iter().map(|line| line.content.into_owned()).collect()
    }

    #[test]
    fn the_teachers_screen_has_only_the_count_until_the_answer_is_given() {
        let mut pair = Pair::new();
        pair.teach(":poll Which way? | up | down\n");
        pair.student.type_keys("a\n");
        pair.hear_votes(1, &["A", "B", "B", "B"]);
        assert_eq!(said(&pair.teacher.app)[..2], ["Poll: Which way?", "A) up   B) down"]);
        assert!(said(&pair.teacher.app)[2].starts_with("4 answers."));
        pair.teach(":reveal b\n");
        let outcome = ["  A) up    █████ 1", "✓ B) down  ███████████████ 3", "You said A; the answer is B."];
        assert_eq!(said(&pair.student.app)[1..], outcome);
        assert!(said(&pair.teacher.app)[3].starts_with("Right: 3 of 4."));
    }

    #[test]
    fn the_rarest_numbers_share_the_last_bar() {
        let mut pair = Pair::new();
        pair.teach(":poll\n");
        pair.hear_votes(1, &["1", "2", "3", "4", "5", "6", "7"]);
        pair.teach(" ");
        assert_eq!(said(&pair.teacher.app)[1], "✓ 1 ██ 1   2 ██ 1   3 ██ 1   4 ██ 1   5 ██ 1   others ███ 2");
    }
}
