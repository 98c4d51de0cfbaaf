//! θ(0): typed, zero or random, and moved to a feasible point if need be.

use super::entry::parse_number;
use super::network;
use super::reader::Reader;
use super::table::{INIT, SEED, START};
use crate::data::split_outside_brackets;
use crate::descent::constraint::project;
use crate::descent::optimizer::{Gd, Optimizer};
use crate::descent::{Plan, Stepper, Stop, Tuning};
use crate::formula::MAX_PIECES;
use crate::message::{Error, Message, Result, text::clip};
use crate::msg;
use crate::objective::network::Init;
use crate::objective::{Evaluator, Problem, Terms};
use crate::random::{self, Purpose};
use crate::real::{Precision, Real, Traced, values};
use crate::setting::Condition;
use std::sync::Arc;

const MAX_QUOTED_CONSTRAINT_COLUMNS: usize = 60;

/// The `start` that applies, unless that is random. A rival with a network's own `init` takes none from the
/// first run.
pub fn typed<'a>(reader: &Reader<'a>) -> Option<&'a str> {
    let own = reader.setup.script(reader.run);
    let has_own_init = reader.run > 0 && own.get(INIT, 0).is_some() && own.get(START, 0).is_none();
    reader.text(START).filter(|text| !has_own_init && !text.eq_ignore_ascii_case("random"))
}

/// With none given, only a linear model starts at zero.
pub fn is_random(reader: &Reader) -> bool {
    if typed(reader).is_some() {
        return false;
    }
    if reader.meets(Condition::HiddenLayers, START) {
        return !network::init(reader).is_ok_and(|init| init == Init::Deviation(0.0));
    }
    reader.text(START).is_some() || !reader.meets(Condition::BuiltInModel, START)
}

/// The start that the settings ask for. A random one follows the run's own seed.
pub fn wanted(reader: &Reader, problem: &Arc<Problem>) -> Result<Vec<Traced>> {
    let seed = reader.count(SEED).unwrap_or_default();
    if let Some(text) = typed(reader).filter(|text| !is_of_another_shape(text, reader, problem)) {
        return parse_point(text, &problem.names).map_err(|error| error.within(START.name));
    }
    match problem.network() {
        Some(network) if network.is_deep() => {
            Ok(Traced::of_all(&network::init(reader)?.draw(network, seed)).into())
        }
        _ if is_random(reader) => Ok(random_point(problem, seed)),
        _ => Ok(vec![Traced::ZERO; problem.size()]),
    }
}

/// Whether `text` is the first run's start, and does not fit this rival's parameters.
fn is_of_another_shape(text: &str, reader: &Reader, problem: &Problem) -> bool {
    let is_inherited = reader.run > 0 && reader.setup.script(reader.run).get(START, 0).is_none();
    is_inherited && parse_point(text, &problem.names).is_err()
}

/// One number for each of `names`, or one for all.
fn parse_point(text: &str, names: &[String]) -> Result<Vec<Traced>> {
    let coordinates = split_coordinates(without_outer_brackets(text), names.len());
    if coordinates.len() != 1 {
        refuse_wrong_length(coordinates.len(), names)?;
    }
    let mut point = Vec::new();
    for coordinate in coordinates {
        point.push(parse_number(coordinate).map_err(|_| msg!("start-number", text = coordinate))?);
    }
    Ok(point.into_iter().cycle().take(names.len()).collect())
}

/// An error unless a point of `length` coordinates has one for each of `names`.
pub fn refuse_wrong_length(length: usize, names: &[String]) -> Result<()> {
    if length == names.len() {
        return Ok(());
    }
    Err(msg!("start-length", expected = names.len(), names = Message::list(names), found = length).into())
}

/// `1, 2` for `(1, 2)`. The brackets of `(1/2), (1/3)` are no pair, and stay.
fn without_outer_brackets(text: &str) -> &str {
    let Some(opened) = text.strip_prefix(['(', '[']) else { return text };
    let Some(inside) = opened.strip_suffix([')', ']']) else { return text };
    if !inside.contains(')') {
        return inside;
    }
    let is_one_list = inside.contains(',') && split_outside_brackets(text, &[',', ';']).len() == 1;
    if is_one_list { inside } else { text }
}

/// Semicolons separate if there are any. Otherwise the `expected` number of coordinates tells whether a comma
/// is a decimal mark, and whether spaces separate.
fn split_coordinates(text: &str, expected: usize) -> Vec<&str> {
    if text.contains(';') {
        return split_outside_brackets(text.trim_end_matches(';'), &[';']);
    }
    let by_commas = split_outside_brackets(text, &[',']);
    let has_a_decimal_comma = expected == 1 && by_commas.len() == 2 && !text.contains(", ");
    if has_a_decimal_comma {
        return vec![text];
    }
    let by_spaces: Vec<&str> = text.split_whitespace().collect();
    if expected > 1 && by_commas.len() == 1 && by_spaces.len() == expected {
        return by_spaces;
    }
    by_commas
}

/// Short decimals, drawn again while the objective has no value there.
fn random_point(problem: &Arc<Problem>, seed: u64) -> Vec<Traced> {
    const MAX_ATTEMPTS: usize = 60;
    let mut stream = random::stream(seed, Purpose::Start);
    let mut evaluator = Evaluator::new(problem);
    let high = if problem.fit().is_some() { 1.0 } else { 2.0 };
    let mut point = Vec::new();
    for attempt in 0..MAX_ATTEMPTS {
        let low = if may_be_negative(attempt) { -high } else { 0.0 };
        point.clear();
        for _ in 0..problem.size() {
            let hundredths = (100.0 * random::between(&mut stream, low, high)).round();
            point.push(Traced::of(hundredths / (100.0 / scale_of(attempt))));
        }
        if has_usable_values(&mut evaluator, &values(&point)) {
            break;
        }
    }
    point
}

/// Logarithms and roots want positive numbers, so two of every three later attempts draw only those.
fn may_be_negative(attempt: usize) -> bool {
    const SIGNED_ATTEMPTS: usize = 5;
    attempt < SIGNED_ATTEMPTS || attempt.is_multiple_of(3)
}

/// Exponentials want small numbers and logarithms perhaps large ones, so late attempts try both in turn.
fn scale_of(attempt: usize) -> f64 {
    const UNSCALED_ATTEMPTS: usize = 20;
    const LATE_SCALES: [f64; 4] = [0.001, 10.0, 0.00001, 1000.0];
    if attempt < UNSCALED_ATTEMPTS { 1.0 } else { LATE_SCALES[attempt % LATE_SCALES.len()] }
}

/// Whether the bare objective and its gradient are defined at `theta`, and far from overflowing.
fn has_usable_values(evaluator: &mut Evaluator<f64>, theta: &[f64]) -> bool {
    const MAX_SIZE: f64 = 1e50;
    let mut gradient = theta.to_vec();
    let loss = evaluator.value_and_gradient(&Terms::BARE, theta, None, &mut gradient);
    loss.abs() < MAX_SIZE && gradient.iter().all(|slope| slope.abs() < MAX_SIZE)
}

/// The start of `plan`, moved to the nearest feasible point unless a penalty stands in for projection.
pub fn feasible(plan: &Plan) -> Result<Vec<Traced>> {
    let problem = &plan.problem;
    let ever_projects = plan.phases.iter().any(|phase| problem.projects(&phase.tuning.terms));
    if ever_projects && let Some(jagged) = problem.constraints.iter().find(|each| each.is_too_jagged) {
        let text = clip(&jagged.text, MAX_QUOTED_CONSTRAINT_COLUMNS);
        return Err(msg!("constraints-too-jagged", constraint = text, limit = MAX_PIECES).into());
    }
    let mut moved = plan.start.clone();
    let projection = project(&mut Evaluator::new(problem), &mut moved, None);
    if projection.is_some() {
        return Ok(if problem.projects(&plan.tuning(0).terms) { moved } else { plan.start.clone() });
    }
    let Some(kinked) = problem.boundary.iter().find(|piece| !piece.excess.smooth) else {
        let constraints = Message::list(problem.constraints.iter().map(|constraint| &constraint.text));
        return Err(msg!("constraints-infeasible", constraints = constraints).into());
    };
    // A search that fails on a kink proves nothing about the region.
    if ever_projects {
        return Err(msg!("constraints-kinked", constraint = &problem.constraints[kinked.owner].text).into());
    }
    Ok(plan.start.clone())
}

/// An error if the objective has no usable value at the start.
pub fn check(plan: &Plan) -> Result<()> {
    // Only the first gradient matters here, not a costly first step.
    let plain = Tuning { optimizer: Optimizer::Gd(Gd), line_search: None, ..plan.tuning(0).clone() };
    let message = match Stepper::<f64>::start(&Arc::new(plan.with_tuning(plain))) {
        Ok(_) => return Ok(()),
        Err(Stop::Diverged) => msg!("start-too-large", point = named_coordinates(plan)),
        Err(_) => msg!("start-no-value", point = named_coordinates(plan)),
    };
    Err(Error::from(message).within(START.name))
}

/// The start as `x = 1, y = 2`.
fn named_coordinates(plan: &Plan) -> Message {
    let coordinates = plan.problem.names.iter().zip(&plan.start);
    Message::list(coordinates.map(|(name, at)| format!("{name} = {}", at.shown(Precision::DEFAULT))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::Scene;
    use crate::setup::testing::{scene, setup};

    fn parsed(text: &str, size: usize) -> Option<Vec<f64>> {
        parse_point(text, &vec!["x".to_owned(); size]).ok().map(|point| values(&point))
    }

    fn start(settings: &str) -> Vec<f64> {
        values(&scene(settings).plans[0].start)
    }

    #[test]
    fn a_point_may_be_written_in_many_ways() {
        for text in ["0.5,2", "(0.5, 2)", "[0,5; 2;]", "0.5 2", "(1/2), (4/2)", "(sqrt(1/4), 2)"] {
            assert_eq!(parsed(text, 2), Some(vec![0.5, 2.0]), "{text}");
        }
    }

    #[test]
    fn a_comma_is_a_decimal_mark_where_one_number_is_wanted() {
        assert_eq!(parsed("1,5", 1), Some(vec![1.5]));
        assert_eq!(parsed("1, 5", 1), None);
    }

    #[test]
    fn a_random_start_is_where_the_function_has_a_value() {
        assert!(start("function=ln(x-50)")[0] > 50.0);
    }

    #[test]
    fn a_start_is_made_feasible_unless_there_is_a_penalty() {
        assert!((start("function=x^2 start=0 subject-to=x>=1")[0] - 1.0).abs() < 1e-9);
        assert_eq!(start("function=x^2 start=0 subject-to=x>=1 penalty=10"), [0.0]);
    }

    #[test]
    fn a_start_with_no_value_is_refused() {
        assert!(Scene::open(setup("function=ln(x) start=-1")).is_err());
    }
}
