//! The hyperparameters of one run at one step, and the limits of all runs.

use super::reader::Reader;
use super::table::{
    self, CLIP, DELTA, EPOCHS, HORIZON, L1, L2, LINE_SEARCH, LR, OPTIMIZER, ORDER, PATIENCE, PENALTY,
    SCHEDULE, STEPS, TOL,
};
use super::{Located, Origin};
use crate::descent::optimizer::RateScale;
use crate::descent::{Batching, Limits, LineSearch, Order, Schedule, Tolerance, Tuning};
use crate::message::Result;
use crate::msg;
use crate::objective::{MAX_PARAMETERS, Problem, Terms};
use crate::real::Traced;
use crate::setting::{Derived, Scope, SettingValues, Value};

/// `steps` or `epochs` without `tol` runs exactly that many.
pub fn limits(reader: &Reader) -> Limits {
    let mut steps = reader.count(STEPS);
    let epochs = reader.count(EPOCHS);
    let is_open_ended = steps.is_none() && epochs.is_none();
    if is_open_ended {
        steps = Some(Limits::DEFAULT_STEPS);
    }
    let tol = match reader.value(TOL) {
        None => is_open_ended.then_some(Tolerance::Automatic),
        Some(Value::Automatic) => Some(Tolerance::Automatic),
        Some(Value::Number(length)) => Some(Tolerance::Given(length)),
        Some(_) => None,
    };
    Limits { steps, epochs, tol, patience: reader.count(PATIENCE) }
}

pub fn batching(reader: &Reader) -> Option<Batching> {
    let size = reader.batch_size()?;
    Some(Batching { size, order: Order::named(reader.choice(ORDER)).unwrap_or(Order::Shuffle) })
}

/// Everything but the rate and the schedule, which depend on the rest.
pub fn unscheduled(reader: &Reader, problem: &Problem) -> Result<Tuning> {
    let kind = reader.optimizer_kind();
    let batching = batching(reader);
    let line_search = match reader.given(LINE_SEARCH) {
        Some(_) => LineSearch::named(reader.choice(LINE_SEARCH)),
        None => kind.about.line_search,
    };
    let terms = Terms {
        l1: reader.number(L1),
        l2: reader.number(L2),
        delta: reader.number(DELTA),
        penalty: reader.optional_number(PENALTY),
    };
    if kind.about.needs_batch && batching.is_none() {
        return Err(msg!("optimizer-needs-batch", optimizer = kind.about.name).into());
    }
    if line_search.is_some() && batching.is_some() {
        return Err(msg!("line-search-needs-full-batch").into());
    }
    if problem.projects(&terms) && kind.about.scale != RateScale::Gradient {
        return Err(msg!("optimizer-cannot-project", optimizer = kind.about.name).into());
    }
    if problem.projects(&terms) && terms.has_l1() {
        return Err(msg!("l1-cannot-project").into());
    }
    if (kind.about.needs_hessian || kind.about.matrix.is_some()) && problem.size() > MAX_PARAMETERS {
        let message = msg!("optimizer-needs-hessian", optimizer = kind.about.name, count = problem.size());
        return Err(message.with("limit", MAX_PARAMETERS).into());
    }
    let clip = reader.optional_number(CLIP);
    let optimizer = (kind.build)(reader);
    Ok(Tuning { rate: Traced::ONE, schedule: None, line_search, optimizer, batching, terms, clip })
}

/// `length` is the run's, which stands for T unless a horizon is given.
pub fn schedule(reader: &Reader, length: u64) -> Result<Option<Schedule>> {
    let horizon = reader.count(HORIZON).unwrap_or(length);
    let parsed = Schedule::parse(reader.text(SCHEDULE).unwrap_or_default(), horizon);
    let Some(schedule) = parsed.map_err(|error| error.within(SCHEDULE.name))? else { return Ok(None) };
    if !(0.0..f64::INFINITY).contains(&schedule.factor::<f64>(reader.t)) {
        return Err(msg!("schedule-no-value", formula = &schedule.text, t = reader.t).into());
    }
    Ok(Some(schedule))
}

/// Whether a rate was given, or chosen earlier, that still suits the run.
pub fn has_standing_rate(reader: &Reader) -> bool {
    let Some(rate) = reader.setup.find(LR, reader.run, reader.t) else { return false };
    let is_outdated = match rate.entry.origin {
        Origin::Automatic => has_changed_since(reader, &rate),
        // A stored rate for plain descent would spoil a Newton step that the user asked for.
        Origin::Example | Origin::File => {
            let is_users = reader.given(OPTIMIZER).is_some_and(|entry| entry.origin == Origin::User);
            is_users && reader.optimizer_kind().about.scale == RateScale::Curvature
        }
        Origin::Default | Origin::User | Origin::Upgrade => false,
    };
    rate.entry.number().is_some() && !is_outdated
}

/// Whether something that the automatic `rate` depends on is set at this step, or by this rival, after it.
/// A rival that differs only in its start keeps the rate, so that the race is between starts.
fn has_changed_since(reader: &Reader, rate: &Located) -> bool {
    let Reader { setup, run, t } = *reader;
    let mut changes = table::all()
        .iter()
        .filter(|setting| setting.invalidates(Derived::AutomaticRate))
        .filter(|setting| matches!(setting.scope, Scope::Hyper | Scope::Variant))
        .filter_map(|setting| setup.find(setting, run, t));
    changes.any(|change| {
        let is_here = change.from == t && (t > 0 || change.run == run);
        is_here && (rate.from < t || change.run > rate.run)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    #[test]
    fn a_run_with_no_length_stops_when_it_converges() {
        let limits = scene("function=x^2").plans[0].limits;
        assert_eq!(
            limits,
            Limits { steps: Some(1000), epochs: None, tol: Some(Tolerance::Automatic), patience: None }
        );
    }

    #[test]
    fn a_run_with_a_length_goes_all_the_way() {
        assert_eq!(scene("function=x^2 steps=5").plans[0].limits.tol, None);
    }

    #[test]
    fn an_automatic_rate_is_chosen_anew_for_a_rivals_optimizer_but_not_its_start() {
        let rates =
            |settings| scene(settings).plans.iter().map(|plan| plan.tuning(0).rate).collect::<Vec<_>>();
        assert_eq!(rates("function=x^4 start=1 --vs optimizer=newton")[1], Traced::ONE);
        let by_start = rates("function=x^4 start=1 --vs start=0.1");
        assert_eq!(by_start[0], by_start[1]);
    }
}
