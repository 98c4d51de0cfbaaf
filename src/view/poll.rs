//! What the banner says about a poll.

use super::pen::Pen;
use crate::app::{App, Class, Poll, Role};
use crate::message::{Message, number};
use crate::msg;
use std::cmp::Reverse;

/// Answers that agree to this many digits count as one.
const DIGITS: usize = 3;
/// Rarer answers than these share one more bar.
const MAX_BARS: usize = 5;
/// The bar of an answer that everyone gave.
const MAX_BAR_WIDTH: usize = 10;

/// An answer, and how many gave it.
struct AnswerCount {
    answer: String,
    count: usize,
}

/// The question while the poll is open, and then the right answer.
pub fn status(app: &App, class: &Class, poll: &Poll) -> Message {
    let is_closed = app.open_poll().is_none();
    let words = match poll.column.number(&app.session().row()) {
        Some(value) if is_closed => msg!("poll-outcome", value = value),
        _ if class.role() == Role::Teacher => msg!("poll-teacher", count = poll.answers.len()),
        _ if class.has_voted() => msg!("poll-voted"),
        _ => msg!("poll-ask"),
    };
    words.with("cell", poll.column.heading(&app.session().plan().problem)).with("t", poll.t + 1)
}

/// A bar for each answer, all in one line.
pub fn histogram(pen: &Pen, answers: &[f64]) -> String {
    let mut counts = count_answers(answers);
    if counts.len() > MAX_BARS {
        let rarer = counts.split_off(MAX_BARS);
        let count = rarer.iter().map(|each| each.count).sum();
        counts.push(AnswerCount { answer: pen.say(&msg!("poll-others")), count });
    }
    let block = pen.theme.either('█', '#').to_string();
    let mut bars = Vec::new();
    for AnswerCount { answer, count } in counts {
        let bar = block.repeat((MAX_BAR_WIDTH * count).div_ceil(answers.len()));
        bars.push(format!("{answer} {bar} {count}"));
    }
    bars.join("   ")
}

/// The commonest first, and of equally common ones the lowest.
fn count_answers(answers: &[f64]) -> Vec<AnswerCount> {
    let mut sorted = answers.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rounded: Vec<String> = sorted.into_iter().map(|answer| number::significant(answer, DIGITS)).collect();
    let mut counts: Vec<AnswerCount> = rounded
        .chunk_by(|a, b| a == b)
        .map(|same| AnswerCount { answer: same[0].clone(), count: same.len() })
        .collect();
    counts.sort_by_key(|each| Reverse(each.count));
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::TerminalProfile;
    use ratatui::layout::Rect;

    fn pen() -> Pen {
        Pen::new(Rect::ZERO, TerminalProfile::default())
    }

    #[test]
    fn answers_that_agree_to_three_digits_share_a_bar() {
        assert_eq!(histogram(&pen(), &[2.0, 1.0, 2.0001]), "2 ███████ 2   1 ████ 1");
    }

    #[test]
    fn the_rarest_answers_share_the_last_bar() {
        let bars = histogram(&pen(), &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let others = pen().say(&msg!("poll-others"));
        assert!(bars.ends_with(&format!("5 ██ 1   {others} ███ 2")), "{bars}");
    }
}
