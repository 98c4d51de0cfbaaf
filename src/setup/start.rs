//! θ(0): typed, zero or random, and moved to a feasible point if need be.

use super::entry::number;
use super::reader::Reader;
use super::table::{SEED, START};
use crate::data::split_outside_brackets;
use crate::descent::constraint::project;
use crate::descent::optimizer::{Gd, Optimizer};
use crate::descent::{Plan, Stepper, Stop, Tuning};
use crate::formula::MAX_PIECES;
use crate::message::{Error, Message, Result, text::clip};
use crate::msg;
use crate::objective::{Evaluator, Problem, Terms};
use crate::random::{self, Purpose};
use crate::real::{Precision, Real, Traced, values};
use crate::setting::Condition;
use std::sync::Arc;

/// With none given, only a linear model starts at zero.
pub fn is_random(reader: &Reader) -> bool {
    match reader.text(START) {
        Some(text) => text.eq_ignore_ascii_case("random"),
        None => !reader.meets(Condition::LinearModel, START),
    }
}

/// The start that the settings ask for. A random one follows the run's own seed.
pub fn wanted(reader: &Reader, problem: &Arc<Problem>) -> Result<Vec<Traced>> {
    if is_random(reader) {
        return Ok(random_point(problem, reader.count(SEED).unwrap_or_default()));
    }
    match reader.text(START) {
        Some(text) => list(text, &problem.names).map_err(|error| error.within(START.name)),
        None => Ok(vec![Traced::ZERO; problem.size()]),
    }
}

fn list(text: &str, names: &[String]) -> Result<Vec<Traced>> {
    let bare = text.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
    let text = bare
        .filter(|inner| {
            !inner.contains(')')
                || split_outside_brackets(text, &[',', ';']).len() == 1 && inner.contains(',')
        })
        .unwrap_or(text);
    let by_commas = split_outside_brackets(text, &[',']);
    let parts = match by_commas.len() {
        _ if text.contains(';') => split_outside_brackets(text.trim_end_matches(';'), &[';']),
        2 if names.len() == 1 && !text.contains(", ") => vec![text],
        1 if names.len() > 1 && text.split_whitespace().count() == names.len() => {
            text.split_whitespace().collect()
        }
        _ => by_commas,
    };
    if parts.len() != names.len() {
        return Err(msg!(
            "start-length",
            expected = names.len(),
            names = Message::list(names),
            found = parts.len()
        )
        .into());
    }
    parts.into_iter().map(|part| number(part).map_err(|_| msg!("start-number", text = part).into())).collect()
}

/// Short decimals, drawn again while the objective has no value there.
fn random_point(problem: &Arc<Problem>, seed: u64) -> Vec<Traced> {
    let (mut stream, mut evaluator) = (random::stream(seed, Purpose::Start), Evaluator::<f64>::new(problem));
    let (plain, reach) = (
        Terms { l2: Traced::ZERO, delta: Traced::ONE, penalty: None },
        if problem.fit().is_some() { 1.0 } else { 2.0 },
    );
    let mut point = Vec::new();
    for attempt in 0..60 {
        // Logarithms and roots want positive numbers, perhaps large ones; exponentials want small ones.
        let scale = if attempt < 20 { 1.0 } else { [0.001, 10.0, 0.00001, 1000.0][attempt % 4] };
        let low = if attempt < 5 || attempt % 3 == 0 { -reach } else { 0.0 };
        let draw =
            |_| Traced::of((100.0 * random::between(&mut stream, low, reach)).round() / (100.0 / scale));
        point = (0..problem.size()).map(draw).collect();
        let (theta, mut gradient) = (values(&point), values(&point));
        let loss = evaluator.gradient(&plain, &theta, None, &mut gradient);
        if gradient.iter().chain([&loss]).all(|value| value.abs() < 1e50) {
            break;
        }
    }
    point
}

/// The start of `plan`, moved to the nearest feasible point unless a penalty stands in for projection.
pub fn feasible(plan: &Plan) -> Result<Vec<Traced>> {
    let problem = &plan.problem;
    let ever_projects = plan.phases.iter().any(|phase| problem.projects(&phase.tuning.terms));
    if let Some(constraint) = problem.constraints.iter().find(|each| each.is_too_jagged && ever_projects) {
        return Err(msg!(
            "constraints-too-jagged",
            constraint = clip(&constraint.text, 60),
            limit = MAX_PIECES
        )
        .into());
    }
    let mut moved = plan.start.clone();
    if project(&mut Evaluator::new(problem), &mut moved, None).is_some() {
        return Ok(if problem.projects(&plan.tuning(0).terms) { moved } else { plan.start.clone() });
    }
    // A search that fails on a kink proves nothing about the region.
    match problem.boundary.iter().find(|piece| !piece.excess.smooth) {
        Some(_) if !ever_projects => Ok(plan.start.clone()),
        Some(piece) => {
            Err(msg!("constraints-kinked", constraint = &problem.constraints[piece.owner].text).into())
        }
        None => {
            let constraints = Message::list(problem.constraints.iter().map(|constraint| &constraint.text));
            Err(msg!("constraints-infeasible", constraints = constraints).into())
        }
    }
}

/// An error if the objective has no usable value at the start.
pub fn check(plan: &Plan) -> Result<()> {
    // Only the first gradient matters here, not a costly first step.
    let plain = Tuning { optimizer: Optimizer::Gd(Gd), line_search: None, ..plan.tuning(0).clone() };
    let point = || {
        Message::list(
            plan.problem
                .names
                .iter()
                .zip(&plan.start)
                .map(|(name, at)| format!("{name} = {}", at.shown(Precision::DEFAULT))),
        )
    };
    match Stepper::<f64>::start(&Arc::new(plan.with_tuning(plain))) {
        Ok(_) => Ok(()),
        Err(Stop::Diverged) => Err(Error::from(msg!("start-too-large", point = point())).within(START.name)),
        Err(_) => Err(Error::from(msg!("start-no-value", point = point())).within(START.name)),
    }
}
