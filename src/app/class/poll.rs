//! A question to the class, its right answer, and how the answers were spread.

use crate::check::Answer;
use crate::message::{Message, Result, number, text};
use crate::msg;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

const LETTERS: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "H"];
const MAX_QUESTION_CHARACTERS: usize = 400;
const MAX_VOTE_CHARACTERS: usize = 40;
/// Numbers that agree to this many digits count as one answer.
const DIGITS: usize = 3;
const MAX_RELATIVE_ERROR: f64 = 0.05;
/// What a table shows as 0.0000.
const NEXT_TO_ZERO: f64 = 5e-5;
/// A teacher's number with so many decimals is taken to be rounded.
const MIN_DECIMALS_IF_ROUNDED: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Poll {
    pub number: u64,
    pub question: PollQuestion,
    pub state: PollState,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PollQuestion {
    /// A cell of the row after step `t`, by its column's key.
    Cell {
        t: u64,
        column: String,
        /// The student whose run was on show.
        whose: Option<String>,
    },
    Number {
        text: String,
    },
    Choice {
        text: String,
        choices: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum PollState {
    Open,
    /// A matter of opinion has no solution.
    Revealed(Option<Solution>),
    Withdrawn,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Solution {
    Letters(Vec<&'static str>),
    /// The exact value, and any that honest rounding leads to.
    Computed(Vec<f64>),
    Typed(Answer),
}

/// An answer, and how many gave it.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub answer: String,
    pub count: usize,
    pub is_right: bool,
}

impl PollQuestion {
    /// `Why? | one | another`, or a question alone, which asks for a number.
    pub(super) fn typed(line: &str) -> Result<Self> {
        if line.chars().count() > MAX_QUESTION_CHARACTERS {
            return Err(msg!("class-text-too-long", limit = MAX_QUESTION_CHARACTERS).into());
        }
        // The bars of |x| have no spaces around them, and come before the question mark.
        let (text, choices): (&str, Vec<&str>) = match (line.split_once(" | "), line.rfind('?')) {
            (Some((text, choices)), _) => (text, choices.split(" | ").collect()),
            (None, Some(mark)) if line[mark..].contains('|') => {
                (&line[..=mark], line[mark + 1..].split('|').collect())
            }
            _ => return Ok(Self::Number { text: line.to_owned() }),
        };
        let mut choices: Vec<String> = choices.into_iter().map(|choice| choice.trim().to_owned()).collect();
        choices.retain(|choice| !choice.is_empty());
        let mut text = text.trim().to_owned();
        // The first choice may follow the question mark with no bar. A sentence there is still the question.
        if let Some((question, first)) =
            text.rsplit_once("? ").filter(|(_, rest)| !rest.ends_with(['.', ':', '?', '!']))
        {
            choices.insert(0, first.trim().to_owned());
            text = format!("{question}?");
        }
        if !(2..=LETTERS.len()).contains(&choices.len()) {
            return Err(msg!("poll-choices", limit = LETTERS.len()).into());
        }
        Ok(Self::Choice { text, choices })
    }

    /// Each with its letter. Empty unless it has choices.
    pub fn choices(&self) -> Vec<(&'static str, &str)> {
        let Self::Choice { choices, .. } = self else { return Vec::new() };
        LETTERS.into_iter().zip(choices.iter().map(String::as_str)).collect()
    }

    /// The letter of the choice that `typed` names, by that letter or in full.
    pub(in crate::app) fn letter_for(&self, typed: &str) -> Option<&'static str> {
        let typed = text::folded(typed.trim().trim_end_matches(')'));
        let choices = self.choices();
        let by_letter = choices.iter().find(|(letter, _)| text::folded(letter) == typed);
        by_letter
            .or(choices.iter().find(|(_, choice)| text::folded(choice) == typed))
            .map(|(letter, _)| *letter)
    }

    fn letter(&self, typed: &str) -> Result<&'static str> {
        let last = self.choices().last().map_or("", |(letter, _)| letter);
        self.letter_for(typed).ok_or_else(|| msg!("poll-letter", last = last).into())
    }

    /// What a student has typed, as it is counted.
    pub(super) fn vote(&self, typed: &str) -> Result<String> {
        if let Self::Choice { .. } = self {
            return self.letter(typed).map(String::from);
        }
        if typed.chars().count() > MAX_VOTE_CHARACTERS {
            return Err(msg!("class-text-too-long", limit = MAX_VOTE_CHARACTERS).into());
        }
        Ok(Answer::parse(typed)?.text)
    }

    /// What the teacher has typed after `reveal`. Several choices may be right.
    pub(super) fn solution(&self, typed: &str) -> Result<Option<Solution>> {
        if typed.is_empty() {
            return Ok(None);
        }
        let Self::Choice { .. } = self else { return Ok(Some(Solution::Typed(Answer::parse(typed)?))) };
        if let Some(letter) = self.letter_for(typed) {
            return Ok(Some(Solution::Letters(vec![letter])));
        }
        let letters = typed.split([',', ' ']).filter(|word| !word.is_empty()).map(|word| self.letter(word));
        Ok(Some(Solution::Letters(letters.collect::<Result<_>>()?)))
    }
}

impl Solution {
    pub fn accepts(&self, vote: &str) -> bool {
        match self {
            Self::Letters(letters) => letters.contains(&vote),
            Self::Computed(accepted) => {
                readings(vote).any(|number| accepted.iter().any(|value| gives(&number, *value)))
            }
            Self::Typed(right) => {
                let decimals = right.text.rsplit_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
                let is_rounded = decimals >= MIN_DECIMALS_IF_ROUNDED;
                readings(vote)
                    .any(|number| gives(&number, right.value) || is_rounded && gives(right, number.value))
            }
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Letters(letters) => letters.join(", "),
            Self::Computed(accepted) => number::brief(accepted.first().copied().unwrap_or(f64::NAN)),
            Self::Typed(right) => right.text.clone(),
        }
    }
}

/// Whether `written` is `value` to its last digit, and has digits enough to be more than a guess.
fn gives(written: &Answer, value: f64) -> bool {
    written.agrees(value)
        && (written.value - value).abs() <= (MAX_RELATIVE_ERROR * value.abs()).max(NEXT_TO_ZERO)
}

/// 1,000 and 1.000 are one in some countries and a thousand in others.
fn readings(vote: &str) -> impl Iterator<Item = Answer> {
    let groups = vote.trim_start_matches('-').split_once(['.', ',']);
    let may_mark_thousands =
        groups.is_some_and(|(high, low)| !high.starts_with('0') && high.len() <= 3 && low.len() == 3);
    let as_thousands = may_mark_thousands.then(|| vote.replace(['.', ','], ""));
    [vote.to_owned()].into_iter().chain(as_thousands).filter_map(|text| Answer::parse(&text).ok())
}

impl Poll {
    pub fn is_open(&self) -> bool {
        self.state == PollState::Open
    }

    pub fn solution(&self) -> Option<&Solution> {
        if let PollState::Revealed(solution) = &self.state { solution.as_ref() } else { None }
    }

    /// What a student is told of their `vote`, once the poll is revealed.
    pub fn verdict(&self, vote: &str) -> Message {
        match self.solution() {
            Some(solution) if solution.accepts(vote) => msg!("poll-right", vote = vote),
            Some(solution) => msg!("poll-wrong", vote = vote, answer = solution.text()),
            None => msg!("poll-yours", vote = vote),
        }
    }

    /// Choices come in their order; numbers from the commonest down, and of equally common ones the lowest.
    pub(super) fn spread(&self, votes: &[String]) -> Vec<Bar> {
        let is_right = |vote: &str| self.solution().is_some_and(|solution| solution.accepts(vote));
        if let PollQuestion::Choice { .. } = self.question {
            let bar = |(letter, _): (&str, &str)| Bar {
                answer: letter.to_owned(),
                count: votes.iter().filter(|vote| *vote == letter).count(),
                is_right: is_right(letter),
            };
            return self.question.choices().into_iter().map(bar).collect();
        }
        let mut numbers: Vec<Answer> = votes.iter().filter_map(|vote| Answer::parse(vote).ok()).collect();
        numbers.sort_by(|a, b| a.value.total_cmp(&b.value));
        let mut bars: Vec<Bar> = Vec::new();
        for vote in numbers {
            let answer = number::significant(vote.value, DIGITS);
            let is_right = is_right(&vote.text);
            match bars.iter_mut().rfind(|bar| bar.answer == answer && bar.is_right == is_right) {
                Some(bar) => bar.count += 1,
                None => bars.push(Bar { answer, count: 1, is_right }),
            }
        }
        bars.sort_by_key(|bar| Reverse(bar.count));
        bars
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choices(line: &str) -> Vec<String> {
        let question = PollQuestion::typed(line).unwrap();
        question.choices().into_iter().map(|(_, choice)| choice.to_owned()).collect()
    }

    fn is_right(solution: &str, vote: &str) -> bool {
        PollQuestion::typed("How much?").unwrap().solution(solution).unwrap().unwrap().accepts(vote)
    }

    #[test]
    fn choices_are_found_however_the_bars_are_spaced() {
        for line in
            ["Up or down? | up | down", "Up or down? up | down", "Up or down?up|down", "It goes | up | down"]
        {
            assert_eq!(choices(line), ["up", "down"], "{line}");
        }
    }

    #[test]
    fn the_bars_of_an_absolute_value_part_no_choices() {
        assert!(choices("What is |x| at t = 2?").is_empty());
        assert_eq!(choices("Which has a kink? | |x| | x^2"), ["|x|", "x^2"]);
    }

    #[test]
    fn a_choice_is_named_by_its_letter_or_in_full_and_never_by_its_place() {
        let question = PollQuestion::typed("Which rate? | 2 | 1").unwrap();
        assert_eq!(["b", "B)", "1"].map(|typed| question.vote(typed).unwrap()), ["B", "B", "B"]);
        assert_eq!(question.vote("c"), Err(msg!("poll-letter", last = "B").into()));
        assert_eq!(question.solution("a, b"), Ok(Some(Solution::Letters(vec!["A", "B"]))));
    }

    #[test]
    fn a_number_is_right_to_its_last_digit_or_to_the_teachers() {
        assert!(is_right("2/3", "0.67") && is_right("0.667", "2/3") && is_right("0.8", "0,80"));
        assert!(!is_right("2/3", "0.66") && !is_right("0.8", "0.84") && !is_right("0.8", "1"));
    }

    #[test]
    fn a_number_too_rough_to_tell_is_not_right_and_thousands_may_be_marked() {
        assert!(!is_right("147", "1e2") && !is_right("0.4", "0e9") && !is_right("0.04", "0"));
        assert!(is_right("0", "0") && is_right("1000", "1,000") && is_right("1.156", "1,156"));
    }

    #[test]
    fn a_sentence_after_the_question_mark_is_no_choice() {
        assert_eq!(choices("It overshoots. Why? Pick one. | rate | start"), ["rate", "start"]);
    }

    #[test]
    fn numbers_that_agree_to_three_digits_share_a_bar_unless_only_one_is_right() {
        let state = PollState::Revealed(Some(Solution::Computed(vec![2.0])));
        let poll = Poll { number: 1, question: PollQuestion::typed("How much?").unwrap(), state };
        let spread = poll.spread(&["2", "1", "4/2", "2.0001"].map(String::from));
        let bars: Vec<_> = spread.iter().map(|bar| (bar.answer.as_str(), bar.count, bar.is_right)).collect();
        assert_eq!(bars, [("2", 2, true), ("1", 1, false), ("2", 1, false)]);
    }
}
