//! The hyperparameters of one run at one step, and the limits of all runs.

use super::reader::Reader;
use super::table::*;
use super::{Entry, Origin};
use crate::descent::optimizer::{Optimizer, Scale};
use crate::descent::{Batching, Limits, LineSearch, Order, Schedule, Tolerance, Tuning};
use crate::message::Result;
use crate::msg;
use crate::objective::{Loss, Problem, Terms};
use crate::real::{Real, Traced};
use crate::setting::{Kind, Setting, Value};

/// `steps` or `epochs` without `tol` runs exactly that many.
pub fn limits(reader: &Reader, problem: &Problem) -> Limits {
    let (steps, epochs) = (reader.count(STEPS), problem.fit().and_then(|_| reader.count(EPOCHS)));
    let open_ended = steps.is_none() && epochs.is_none();
    let tol = match reader.given(TOL).map(|entry| &entry.value) {
        None => open_ended.then_some(Tolerance::Automatic),
        Some(Value::Automatic) => Some(Tolerance::Automatic),
        Some(Value::Number(length)) => Some(Tolerance::Given(*length)),
        Some(_) => None,
    };
    Limits { steps: steps.or(open_ended.then_some(Limits::DEFAULT_STEPS)), epochs, tol }
}

/// Everything but the rate and the schedule, which depend on the rest.
pub fn unscheduled(reader: &Reader, problem: &Problem) -> Result<Tuning> {
    let name = reader.text(OPTIMIZER).unwrap_or_default();
    let optimizer = Optimizer::named(name).unwrap_or(Optimizer::Gd);
    let about = optimizer.about();
    let size =
        problem.fit().and_then(|_| reader.given(BATCH).map_or((name == SGD).then_some(1), Entry::count));
    let batching = size.map(|size| Batching {
        size,
        order: reader.text(ORDER).and_then(Order::named).unwrap_or(Order::Shuffle),
    });
    let line_search = reader.text(LINE_SEARCH).map_or(about.line_search, LineSearch::named);
    let huber = problem.fit().is_some_and(|fit| fit.loss == Loss::Huber);
    let terms = Terms {
        l2: reader.number(L2).unwrap_or(Traced::ZERO),
        delta: huber.then(|| reader.number(DELTA)).flatten().unwrap_or(Traced::ONE),
        penalty: problem.constraints.first().and_then(|_| reader.number(PENALTY)),
    };
    if about.needs_batch && batching.is_none() {
        return Err(msg!("optimizer-needs-batch", optimizer = name).into());
    }
    if line_search.is_some() && batching.is_some() {
        return Err(msg!("line-search-needs-full-batch").into());
    }
    if problem.projects(&terms) && about.scale != Scale::Gradient {
        return Err(msg!("optimizer-cannot-project", optimizer = name).into());
    }
    let options = about.settings.iter().map(|setting| option(reader, setting)).collect();
    Ok(Tuning { rate: Traced::ONE, schedule: None, line_search, optimizer, options, batching, terms })
}

/// An optimizer's setting as a number: a flag is 0 or 1, and a choice is its place in the list.
fn option(reader: &Reader, setting: &'static Setting) -> Traced {
    match setting.kind {
        Kind::Flag => Traced::of(f64::from(reader.flag(setting))),
        Kind::Choice(names) => Traced::of(
            names().into_iter().position(|name| Some(name) == reader.text(setting)).unwrap_or(0) as f64,
        ),
        _ => reader.number(setting).unwrap_or(Traced::ZERO),
    }
}

pub fn schedule(reader: &Reader, length: u64) -> Result<Option<Schedule>> {
    let horizon = reader.setup.entry(HORIZON, reader.run, reader.t).and_then(Entry::count).unwrap_or(length);
    let schedule = Schedule::parse(reader.text(SCHEDULE).unwrap_or_default(), horizon)
        .map_err(|error| error.within(SCHEDULE.name))?;
    let Some(schedule) = schedule else { return Ok(None) };
    if schedule.horizon.is_some() {
        reader.given(HORIZON);
    }
    if !(0.0..f64::INFINITY).contains(&schedule.factor::<f64>(reader.t)) {
        return Err(msg!("schedule-no-value", formula = &schedule.text, t = reader.t).into());
    }
    Ok(Some(schedule))
}

/// The rate that was given, or chosen earlier, if it still applies.
pub fn standing_rate(reader: &Reader, tuning: &Tuning) -> Option<Traced> {
    let Reader { setup, run, t, .. } = *reader;
    let (owner, from, entry) = setup.find(LR, run, t)?;
    let changed_here = |setting: &&Setting| {
        setup
            .find(setting, run, t)
            .is_some_and(|(by, step, _)| step == t && (t > 0 || by == run) && (from < t || by > owner))
    };
    let outdated = match entry.origin {
        Origin::Automatic => BEAR_ON_RATE.iter().any(changed_here),
        Origin::Example | Origin::File => {
            let chosen_by_user =
                setup.entry(OPTIMIZER, run, t).is_some_and(|entry| entry.origin == Origin::User);
            chosen_by_user && tuning.optimizer.about().scale == Scale::Curvature
        }
        Origin::Default | Origin::User | Origin::Upgrade => false,
    };
    entry.number().filter(|_| !outdated)
}
