//! A goal as a teacher types it at the prompt, after any words for the class.

use super::Goal;
use crate::message::{Error, Message, Result, text};
use crate::msg;
use crate::real::Real;
use crate::setup::parse_number;
use toml::Value;

const COUNTS: [&str; 3] = ["within", "within-epochs", "after"];
const NUMBERS: [&str; 4] = ["loss-below", "accuracy", "holdout-below", "holdout-accuracy"];
const STATUS: &str = "status";
const NEAR: &str = "near";
const USES: &str = "uses";
/// One may stand between the words and the conditions.
const MARKERS: [&str; 3] = ["goal", "meta", "objetivo"];

fn names() -> impl Iterator<Item = &'static str> {
    [STATUS].into_iter().chain(COUNTS).chain(NUMBERS).chain([NEAR, USES])
}

/// The `within` of `within=5`.
fn key_of(word: &str) -> Option<&str> {
    word.split_once('=').map(|(key, _)| key).filter(|key| !key.is_empty())
}

/// Also one with a slip in its name, which is then refused and not taken for a part of the words.
fn is_a_condition(word: &str) -> bool {
    key_of(word).is_some_and(|key| names().any(|name| strsim::damerau_levenshtein(name, key) <= 1))
}

impl Goal {
    /// The words of `line`, and the goal that it ends in, if it does.
    pub fn at_the_end_of(line: &str) -> Result<(String, Option<Self>)> {
        let mut tight = line.replace(" = ", "=");
        for marker in MARKERS {
            tight = tight.replace(&format!("{marker}="), &format!("{marker}: "));
        }
        let words: Vec<&str> = tight.split_whitespace().map(|word| word.trim_start_matches('"')).collect();
        let is_a_marker = |word: &str| MARKERS.contains(&text::folded(word).trim_end_matches(':'));
        // After a marker, a name that is unknown is a slip and not a part of the words.
        let marked = words.windows(2).position(|pair| is_a_marker(pair[0]) && key_of(pair[1]).is_some());
        let (text_end, first) = match (marked, words.iter().position(|word| is_a_condition(word))) {
            (Some(marker), condition) if condition.is_none_or(|condition| marker < condition) => {
                (marker, marker + 1)
            }
            (_, Some(condition)) => (condition, condition),
            (_, None) => return Ok((line.to_owned(), None)),
        };
        let mut table = toml::Table::new();
        let mut is_in_uses = false;
        let mut conditions: Vec<String> = Vec::new();
        for word in &words[first..] {
            let begins_one = is_a_condition(word) || key_of(word).is_some() && !is_in_uses;
            match conditions.last_mut() {
                Some(condition) if !begins_one => *condition += &format!(" {word}"),
                _ => {
                    is_in_uses = key_of(word) == Some(USES);
                    conditions.push((*word).to_owned());
                }
            }
        }
        for condition in &conditions {
            let (key, value) = condition.split_once('=').unwrap_or_default();
            table.insert(key.to_owned(), value_of(key, value.trim_matches(['"', '\'', ',', ';', ' ']))?);
        }
        let goal = table.try_into().map_err(|error: toml::de::Error| Message::from(error.message()))?;
        Ok((words[..text_end].join(" "), Some(goal)))
    }
}

fn value_of(key: &str, typed: &str) -> Result<Value> {
    let number = |text: &str| parse_number(text.trim()).map(|number| Value::Float(number.value()));
    let value = if COUNTS.contains(&key) {
        typed
            .trim_end_matches('.')
            .parse::<u32>()
            .map(Value::from)
            .map_err(|_| msg!("goal-count", text = typed).into())
    } else if NUMBERS.contains(&key) {
        number(typed)
    } else if key == NEAR {
        typed
            .trim_matches(['(', ')', '[', ']'])
            .split([',', ';'])
            .map(number)
            .collect::<Result<_>>()
            .map(Value::Array)
    } else if key == STATUS || key == USES {
        Ok(typed.into())
    } else {
        return Err(Error::from(msg!("goal-unknown", name = key, names = Message::list(names())))
            .suggest(key, names()));
    };
    value.map_err(|error: Error| error.within(key))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> (String, Option<Goal>) {
        Goal::at_the_end_of(line).unwrap()
    }

    #[test]
    fn a_goal_begins_at_its_first_condition_with_or_without_a_marker() {
        let goal = || toml::from_str("status = 'converged'\nwithin = 5").ok();
        for ending in [
            "status=converged within=5",
            "goal: status = converged, within = 5",
            "goal=\"within=5 status=converged\"",
        ] {
            assert_eq!(read(&format!("Be quick. {ending}")), ("Be quick.".into(), goal()), "{ending}");
        }
    }

    #[test]
    fn words_that_only_speak_of_a_goal_or_a_setting_stay_as_they_are() {
        let line = "Your goal is to try lr = 0.5 and \"momentum\"";
        assert_eq!(read(line), (line.into(), None));
    }

    #[test]
    fn uses_takes_settings_and_near_a_point() {
        let goal = toml::from_str("uses = 'batch=1 schedule=inverse'\nnear = [0.5, 2.0]").ok();
        assert_eq!(read("uses=batch=1 schedule=inverse near=1/2, 2").1, goal);
    }

    #[test]
    fn a_slip_in_a_conditions_name_is_refused() {
        assert!(Goal::at_the_end_of("Go. staus=converged within=5").is_err());
        assert!(
            Goal::at_the_end_of("Go. status=converged witin=5")
                .unwrap_err()
                .sentence(Default::default())
                .contains("within")
        );
    }
}
