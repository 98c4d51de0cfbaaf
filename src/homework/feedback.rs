//! What a student is told of their sheet. It names no other student.

use super::marks::Outcome;
use super::{Key, Task};
use crate::check::Marking;
use crate::message::{Lang, Locale, Message};
use crate::msg;

pub(super) fn sentences(outcome: &Outcome, lang: Lang) -> Vec<Message> {
    match outcome {
        Outcome::NotHandedIn => vec![msg!("feedback-nothing")],
        Outcome::Unreadable(error) => vec![msg!("feedback-unreadable", reason = error.sentence(lang))],
        Outcome::UnknownStudent => Vec::new(),
        Outcome::OnTheNumbersOf(_) => vec![msg!("feedback-other-numbers")],
        Outcome::Marked(marking, _) => of_a_marked_sheet(marking),
    }
}

fn of_a_marked_sheet(marking: &Marking) -> Vec<Message> {
    let mut sentences = marking.verdict.sentences();
    let Some(first) = &marking.verdict.mistake else { return sentences };
    // That has said all there is to say of the rest.
    if marking.is_right_under_some_convention() {
        return sentences;
    }
    let later_wrong = marking.wrong_cells - usize::from(first.given.is_some());
    if later_wrong > 0 {
        sentences.push(msg!("feedback-more-wrong", count = later_wrong));
    } else if marking.has_right_cells_after_mistake {
        sentences.push(msg!("feedback-follows"));
    }
    if marking.is_unfinished && first.given.is_some() {
        sentences.push(msg!("feedback-unfinished"));
    }
    sentences
}

/// The whole text, with the arithmetic of the first wrong cell.
pub fn feedback(key: &Key, task: &Task, outcome: &Outcome) -> String {
    let locale = Locale { lang: key.lang, ..Locale::default() };
    let mut lines = vec![locale.say(&msg!("homework-student", name = &task.student))];
    lines.extend(outcome.score().map(|score| locale.say(&msg!("feedback-score", percent = percent(score)))));
    lines.push(String::new());
    lines.extend(sentences(outcome, key.lang).iter().map(|sentence| locale.say(sentence)));
    if let Outcome::Marked(marking, _) = outcome {
        let arithmetic = marking.verdict.arithmetic(locale);
        lines.extend((!arithmetic.is_empty()).then(String::new));
        lines.extend(arithmetic.iter().map(|line| format!("    {line}")));
    }
    lines.join("\n") + "\n"
}

/// Only full marks are 100.
fn percent(score: f64) -> u64 {
    if score < 1.0 { ((100.0 * score).round() as u64).min(99) } else { 100 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::{Sheet, mark};
    use crate::setup::testing::scene;

    /// What is said after the first mistake. Rightly, θ goes 0, 0.5, 0.875, 1.156.
    fn ending(rows: &str) -> Vec<Message> {
        let scene = scene("points=1,2;2,4 no-intercept lr=0.1 steps=3");
        let sheet = Sheet::read(&format!("t,theta\n0,0\n{rows}"), None, scene.problem_of(0)).unwrap();
        let marking = mark(&scene, &sheet.to_decimals(3)).unwrap();
        of_a_marked_sheet(&marking).split_off(marking.verdict.sentences().len())
    }

    #[test]
    fn later_work_is_said_to_follow_only_if_there_is_some_and_it_does() {
        assert_eq!(ending("1,0.6\n2,0.95\n3,1.213"), [msg!("feedback-follows")]);
        assert_eq!(ending("1,0.6\n2,0.95\n3,7"), [msg!("feedback-more-wrong", count = 1_usize)]);
        assert_eq!(ending("1,0.5\n2,0.875\n3,7"), []);
        assert_eq!(ending("1,0.6"), [msg!("feedback-unfinished")]);
    }
}
