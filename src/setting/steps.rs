//! The values that `+` and `-` move a setting through.

use super::{Range, Setting, Value, ValueKind};
use crate::direction::Direction;
use crate::message::number::{round_neighbour, round_value};
use crate::real::{Real, Traced};

const SHARES: [f64; 14] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999, 0.9999];
/// Zero comes just before these, on the scale of decades and on that of round numbers.
const SMALLEST_DECADE: f64 = 1e-15;
const SMALLEST_ROUND_NUMBER: f64 = 1e-4;
/// Where a setting that goes by decades begins, when it has no number yet.
const FIRST_DECADE: f64 = 1e-6;

/// The scale that a setting moves along.
#[derive(Clone, Copy, Debug)]
pub enum Steps {
    /// A flag turns over, a choice goes round, a number below one goes by `Shares`, and any other by its
    /// first digit: …, 0.9, 1, 2, …
    Default,
    /// Tenths, and then ever closer to one.
    Shares,
    /// Powers of ten, for what matters by its order of magnitude.
    Decades,
    ByOne,
    /// Round counts below the number of rows, with "off" at both ends.
    UpToAllRows,
    /// These names, going round.
    Among(fn() -> Vec<&'static str>),
}

impl Setting {
    /// The values to try after `current`, nearest first. `rows` is the length of the data.
    pub fn neighbours(&self, current: &Value, direction: Direction, rows: u64) -> Vec<Value> {
        let next = match (self.steps, self.kind) {
            (Steps::Among(names), _) | (_, ValueKind::Choice(names)) => {
                return self.other_names(&names(), current, direction);
            }
            (_, ValueKind::Flag) => Some(Value::Flag(*current != Value::Flag(true))),
            (_, ValueKind::Count { least }) => self.next_count(current, direction, least, rows),
            (_, ValueKind::Number(range)) => self.next_number(current, direction, range),
            (_, ValueKind::Text(_) | ValueKind::Repeated(_) | ValueKind::Path) => None,
        };
        next.into_iter().collect()
    }

    fn other_names(&self, names: &[&'static str], current: &Value, direction: Direction) -> Vec<Value> {
        let mut values = Vec::new();
        if self.off.is_some() {
            values.push(Value::Off);
        }
        for &name in names {
            let is_a_choice = matches!(self.kind, ValueKind::Choice(_));
            values.push(if is_a_choice { Value::Choice(name) } else { Value::Text(name.to_owned()) });
        }
        let first = direction.cycle(&values, current);
        let onwards = std::iter::successors(Some(first), |value| Some(direction.cycle(&values, value)));
        onwards.take(values.len() - 1).collect()
    }

    fn next_count(&self, current: &Value, direction: Direction, least: u64, rows: u64) -> Option<Value> {
        let upward = direction == Direction::Forward;
        let Value::Count(count) = *current else {
            let just_under_all = round_neighbour(rows.max(2) as f64, false) as u64;
            return Some(Value::Count(if upward { 1 } else { just_under_all }));
        };
        let next = if matches!(self.steps, Steps::ByOne) || count <= 1 {
            count.checked_add_signed(direction.sign() as i64)?
        } else {
            round_neighbour(count as f64, upward) as u64
        };
        if matches!(self.steps, Steps::UpToAllRows) && (next == 0 || upward && next >= rows) {
            return Some(Value::Off);
        }
        (next >= least).then_some(Value::Count(next))
    }

    fn next_number(&self, current: &Value, direction: Direction, range: Range) -> Option<Value> {
        let by_decades = matches!(self.steps, Steps::Decades);
        let next = match current {
            Value::Number(number) if range == Range::BelowOne || matches!(self.steps, Steps::Shares) => {
                direction.next_on(&SHARES, number.value())?
            }
            Value::Number(number) if by_decades => next_decade(number.value(), direction, range)?,
            Value::Number(number) => next_round_number(number.value(), direction, range)?,
            _ if by_decades => FIRST_DECADE,
            _ => 1.0,
        };
        (next.is_finite() && range.contains(next)).then(|| Value::Number(Traced::of(next)))
    }
}

fn next_decade(value: f64, direction: Direction, range: Range) -> Option<f64> {
    let next = || round_value(1, value.log10().round() as i32 + direction.sign() as i32);
    with_zero_below(SMALLEST_DECADE, value, direction, range, next)
}

fn next_round_number(value: f64, direction: Direction, range: Range) -> Option<f64> {
    let next = || round_neighbour(value, direction == Direction::Forward);
    with_zero_below(SMALLEST_ROUND_NUMBER, value, direction, range, next)
}

/// `next`, on a scale where zero, if it is allowed, comes just before `smallest`.
fn with_zero_below(
    smallest: f64,
    value: f64,
    direction: Direction,
    range: Range,
    next: impl Fn() -> f64,
) -> Option<f64> {
    if value == 0.0 {
        return (direction == Direction::Forward).then_some(smallest);
    }
    let next = next();
    let falls_to_zero = direction == Direction::Backward && next < smallest && range.contains(0.0);
    Some(if falls_to_zero { 0.0 } else { next })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::direction::Direction::{Backward, Forward};
    use crate::setting::Scope;

    fn of_kind(kind: ValueKind) -> Setting {
        Setting::new("test", Scope::Hyper, kind)
    }

    fn number(value: f64) -> Value {
        Value::Number(Traced::of(value))
    }

    #[test]
    fn a_number_goes_by_its_first_digit() {
        let rate = of_kind(ValueKind::Number(Range::Positive));
        assert_eq!(rate.neighbours(&number(0.09), Forward, 1), [number(0.1)]);
        assert_eq!(rate.neighbours(&number(0.25), Backward, 1), [number(0.2)]);
        assert_eq!(rate.neighbours(&number(1e-4), Backward, 1), [number(9e-5)]);
    }

    #[test]
    fn zero_is_reached_and_left_where_it_is_allowed() {
        let l2 = of_kind(ValueKind::Number(Range::NonNegative));
        assert_eq!(l2.neighbours(&number(1e-4), Backward, 1), [number(0.0)]);
        assert_eq!(l2.neighbours(&number(0.0), Backward, 1), []);
        assert_eq!(l2.neighbours(&number(0.0), Forward, 1), [number(1e-4)]);
    }

    #[test]
    fn a_share_never_reaches_one() {
        let beta = of_kind(ValueKind::Number(Range::BelowOne));
        assert_eq!(beta.neighbours(&number(0.9), Forward, 1), [number(0.95)]);
        assert_eq!(beta.neighbours(&number(0.9999), Forward, 1), []);
    }

    #[test]
    fn a_tolerance_goes_by_decades() {
        let tol = of_kind(ValueKind::Number(Range::NonNegative)).steps(Steps::Decades);
        assert_eq!(tol.neighbours(&number(2e-6), Backward, 1), [number(1e-7)]);
        assert_eq!(tol.neighbours(&Value::Automatic, Forward, 1), [number(1e-6)]);
    }

    #[test]
    fn a_batch_is_off_beyond_both_ends() {
        let batch = of_kind(ValueKind::Count { least: 1 }).steps(Steps::UpToAllRows);
        assert_eq!(batch.neighbours(&Value::Count(1), Backward, 40), [Value::Off]);
        assert_eq!(batch.neighbours(&Value::Count(30), Forward, 40), [Value::Off]);
        assert_eq!(batch.neighbours(&Value::Off, Backward, 40), [Value::Count(30)]);
        assert_eq!(batch.neighbours(&Value::Off, Forward, 40), [Value::Count(1)]);
    }

    #[test]
    fn a_choice_offers_every_other_name_in_turn() {
        let search = of_kind(ValueKind::Choice(|| vec!["a", "b"])).off_with("none");
        assert_eq!(search.neighbours(&Value::Choice("b"), Forward, 1), [Value::Off, Value::Choice("a")]);
    }
}
