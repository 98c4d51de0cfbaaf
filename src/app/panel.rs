//! Which settings the hyperparameter panel lists, what they read, and their round neighbours.

use super::Session;
use crate::descent::{Schedule, Tolerance};
use crate::message::number::{self, round_neighbour};
use crate::objective::Loss;
use crate::real::{Precision, Real};
use crate::setting::{AUTOMATIC, Kind, Range, Setting, Value};
use crate::setup::Entry;
use crate::setup::table::*;

const SHARES: [f64; 14] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999, 0.9999];

/// The settings that bear on the run at the cursor. The first two are the rate and the run's length.
pub fn rows(session: &Session) -> Vec<&'static Setting> {
    let (plan, problem) = (session.plan(), &session.plan().problem);
    let (tuning, fit) = (plan.tuning(session.cursor()), problem.fit());
    let optional = [
        (BATCH, fit.is_some()),
        (ORDER, tuning.batching.is_some()),
        (PENALTY, !problem.constraints.is_empty()),
        (SCHEDULE, true),
        (HORIZON, tuning.schedule.as_ref().is_some_and(|schedule| schedule.horizon.is_some())),
        (LOSS, fit.is_some()),
        (DELTA, fit.is_some_and(|fit| fit.loss == Loss::Huber)),
        (L2, true),
        (STANDARDIZE, fit.is_some()),
        (LINE_SEARCH, tuning.batching.is_none()),
        (TOL, true),
        (START, true),
        (SEED, tuning.batching.is_some_and(|batching| batching.order != crate::descent::Order::Cyclic)),
    ];
    let first = [LR, if plan.limits.steps.is_some() { STEPS } else { EPOCHS }, OPTIMIZER];
    let rest = optional.into_iter().filter(|(_, applies)| *applies).map(|(setting, _)| setting);
    first.into_iter().chain(tuning.optimizer.about().settings).chain(rest).collect()
}

/// The value of `setting` at step `t`, as it could be typed.
pub fn value(session: &Session, setting: &'static Setting, t: u64) -> String {
    let (plan, tuning) = (session.plan(), session.plan().tuning(t));
    let implied = match setting.name {
        "steps" => plan.limits.steps.map(|steps| steps.to_string()),
        "tol" => plan.limits.tol.map(|tol| match tol {
            Tolerance::Automatic => AUTOMATIC.to_owned(),
            Tolerance::Given(length) => number::full(length.value()),
        }),
        "batch" => tuning.batching.map(|batching| batching.size.to_string()),
        "line-search" => tuning.line_search.map(|search| search.name().to_owned()),
        "horizon" => {
            tuning.schedule.as_ref().and_then(|schedule| schedule.horizon).map(|horizon| horizon.to_string())
        }
        "start" => Some(
            plan.start
                .iter()
                .take(12)
                .map(|entry| entry.shown(Precision::DEFAULT))
                .collect::<Vec<_>>()
                .join("; "),
        ),
        _ => None,
    };
    let given = || session.scene.setup.entry(setting, session.focus, t).map(|entry| entry.text.clone());
    implied.or_else(given).unwrap_or_else(|| setting.default.or(setting.off).unwrap_or("false").to_owned())
}

/// The values that `+` or `-` should try for `setting`, nearest first.
pub fn neighbours(session: &Session, setting: &'static Setting, upward: bool) -> Vec<String> {
    let text = value(session, setting, session.edit_step());
    let round = |names: Vec<&'static str>| {
        let names: Vec<&str> = setting.off.into_iter().chain(names).filter(|name| *name != SGD).collect();
        let current = if text == SGD { names[0] } else { text.as_str() };
        (1..names.len() as i8)
            .map(|by| super::commands::cycled(&names, &current, if upward { by } else { -by }).to_owned())
            .collect()
    };
    let value =
        Entry::parse(setting, &text, crate::setup::Origin::User).map_or(Value::Off, |entry| entry.value);
    match (setting.kind, value) {
        (Kind::Choice(names), _) => round(names()),
        (Kind::Text(_), _) => round(Schedule::names()),
        (_, Value::Flag(on)) => vec![(!on).to_string()],
        (Kind::Count { least }, Value::Count(count)) => {
            next_count(session, setting, count, upward, least).into_iter().collect()
        }
        (Kind::Count { .. }, _) => vec![
            if upward {
                1
            } else {
                round_neighbour(session.plan().epoch_length().max(2) as f64, false) as u64
            }
            .to_string(),
        ],
        (Kind::Number(range), Value::Number(number)) => {
            next_number(setting, range, number.value(), upward).map(number::full).into_iter().collect()
        }
        _ => vec![if setting == TOL { "1e-6" } else { "1" }.to_owned()],
    }
}

fn next_count(session: &Session, setting: &Setting, count: u64, upward: bool, least: u64) -> Option<String> {
    let next = match (count, upward) {
        (_, true) if count == 0 || setting == SEED => count.checked_add(1)?,
        (_, false) if count <= 1 || setting == SEED => count.checked_sub(1)?,
        _ => round_neighbour(count as f64, upward) as u64,
    };
    if setting == BATCH && (next == 0 || upward && next >= session.plan().epoch_length()) {
        return setting.off.map(String::from);
    }
    (next >= least).then(|| next.to_string())
}

fn next_number(setting: &Setting, range: Range, value: f64, upward: bool) -> Option<f64> {
    if range == Range::BelowOne || setting.name == "momentum" {
        let mut shares = SHARES.into_iter();
        return if upward {
            shares.find(|share| *share > value)
        } else {
            shares.rfind(|share| *share < value)
        };
    }
    // Tolerances matter by their order of magnitude.
    let (by_decades, smallest) =
        if setting == TOL || setting.name == "eps" { (true, 1e-15) } else { (false, 1e-4) };
    let next = match (value, upward) {
        (0.0, _) => return upward.then_some(smallest),
        _ if by_decades => number::round_value(1, value.log10().round() as i32 + if upward { 1 } else { -1 }),
        _ => round_neighbour(value, upward),
    };
    Some(if !upward && next < smallest && range == Range::NonNegative { 0.0 } else { next })
        .filter(|next| next.is_finite())
}
