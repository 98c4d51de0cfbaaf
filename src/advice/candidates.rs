//! The changes of settings that are worth trying for each cause.

use super::{Case, Cause};
use crate::descent::optimizer::RateScale;
use crate::descent::{Limits, LineSearch, Tolerance, Tuning};
use crate::message::number;
use crate::real::{Real, Traced, values};
use crate::setting::{Setting, Value};
use crate::setup::table::{
    self, ACTIVATION, CLIP, DEGREE, EPOCHS, INIT, L2, LINE_SEARCH, LR, OPTIMIZER, PATIENCE, SCHEDULE,
    STANDARDIZE, START, STEPS, TOL,
};
use crate::setup::{Entry, Origin};

/// Settings that are tried together.
pub type Changes = Vec<Entry>;

/// Beyond this many parameters, a start is too long to offer.
const MAX_START_LENGTH: usize = 6;
const START_DIGITS: usize = 3;
/// A rate that is offered keeps this far under the limit of stability.
const SHARE_OF_THE_LIMIT: f64 = 0.9;

/// The likeliest first. Any that does not suit the run is refused when it is built.
pub fn for_cause(cause: Cause, case: &Case) -> Vec<Changes> {
    let tuning = case.findings.tuning();
    let limits = case.findings.plan.limits;
    match cause {
        Cause::Unbounded => Vec::new(),
        Cause::Unscaled => {
            let standardized = vec![standardize(), automatic_rate()];
            let with_automatic_tol = [standardized.clone(), without_given_tol(limits)].concat();
            vec![standardized, with_automatic_tol]
        }
        Cause::Separable => vec![
            vec![number_entry(L2, 0.01)],
            vec![number_entry(L2, 0.1), automatic_rate()],
            vec![number_entry(L2, 0.1), standardize(), automatic_rate()],
        ],
        Cause::RateHigh | Cause::Domain => shorter_steps(case),
        Cause::RateLow => longer_steps(case),
        Cause::IllConditioned => vec![switch_to("momentum"), switch_to("bfgs")],
        Cause::Noise => {
            vec![vec![schedule("inverse")], vec![optimizer("svrg")], vec![schedule("exponential")]]
        }
        Cause::Kink => vec![
            vec![schedule("inverse")],
            vec![schedule("exponential")],
            vec![optimizer("gd"), no_line_search(), automatic_rate(), schedule("exponential")],
        ],
        Cause::Plateau => {
            let mut candidates = moved_starts(case, &[|at| at / 2.0, |at| at / 10.0, |at| at + 0.1]);
            candidates.push(vec![automatic_rate()]);
            candidates.push(switch_to("bfgs"));
            candidates
        }
        Cause::Saddle => {
            let mut candidates = moved_starts(case, &[|at| at + 0.1, |at| at - 0.1]);
            candidates.push(switch_to("bfgs"));
            candidates
        }
        Cause::Singular | Cause::Stalled => vec![switch_to("bfgs"), plain_gradient_descent(tuning)],
        Cause::WeightDecay => match table::named("weight-decay") {
            Ok(weight_decay) => vec![vec![number_entry(weight_decay, 0.0)]],
            Err(_) => Vec::new(),
        },
        Cause::LooseTol => vec![without_given_tol(limits)],
        Cause::Overfit => against_overfitting(case),
        Cause::Symmetric => vec![
            vec![entry(INIT, Value::Text("xavier".to_owned())), automatic_rate()],
            vec![entry(START, Value::Text("random".to_owned())), automatic_rate()],
        ],
        Cause::Dead => [other_rates(case, &[0.1]), vec![with_activation("tanh")]].concat(),
        // Dividing the target changes the loss, so no trial could be compared.
        Cause::LargeTarget => Vec::new(),
        Cause::Vanishing => against_vanishing(),
        Cause::Unfinished => vec![longer_run(limits)],
    }
}

fn with_activation(name: &'static str) -> Changes {
    vec![entry(ACTIVATION, Value::Choice(name)), automatic_rate()]
}

fn against_vanishing() -> Vec<Changes> {
    let wider_start = vec![entry(INIT, Value::Text("he".to_owned())), automatic_rate()];
    vec![with_activation("tanh"), with_activation("relu"), wider_start, switch_to("adam")]
}

/// A charge on the weights, a lower degree, or an earlier end.
fn against_overfitting(case: &Case) -> Vec<Changes> {
    const PATIENCE_IN_EPOCHS: u64 = 20;
    let l2 = case.findings.tuning().terms.l2.value();
    let stronger = [0.01, 0.001, 0.1, 1.0].into_iter().filter(|stronger| *stronger > l2);
    let mut candidates: Vec<Changes> = stronger.map(|stronger| vec![number_entry(L2, stronger)]).collect();
    let degree = case.scene.setup.entry(DEGREE, case.run, 0).and_then(Entry::count).unwrap_or(1);
    if degree > 1 {
        candidates.insert(1.min(candidates.len()), vec![entry(DEGREE, Value::Count(degree.div_ceil(3)))]);
    }
    if case.findings.plan.limits.patience.is_none() {
        candidates.push(vec![entry(PATIENCE, Value::Count(PATIENCE_IN_EPOCHS))]);
    }
    candidates
}

fn shorter_steps(case: &Case) -> Vec<Changes> {
    let mut candidates = Vec::new();
    if case.findings.tuning().optimizer.about().scale == RateScale::Curvature {
        candidates.push(vec![entry(LINE_SEARCH, Value::Choice(LineSearch::Backtracking.name()))]);
    }
    candidates.extend(other_rates(case, &[0.5, 0.1]));
    candidates.push(vec![schedule("cosine")]);
    if case.findings.plan.problem.has_hidden_layers() {
        candidates.push(vec![number_entry(CLIP, 1.0)]);
    } else if case.findings.plan.problem.fit().is_some_and(|fit| !fit.is_linear_in_parameters()) {
        // A curve's parameters often differ so much in scale that no one rate suits them.
        candidates.push(switch_to("bfgs"));
    }
    candidates
}

fn longer_steps(case: &Case) -> Vec<Changes> {
    let mut candidates = Vec::new();
    if case.findings.tuning().schedule.is_some() {
        candidates.push(vec![schedule("constant")]);
    }
    candidates.extend(other_rates(case, &[10.0, 100.0]));
    candidates
}

/// A round rate near the best if that is known, the automatic one, and the present one times `factors`.
fn other_rates(case: &Case, factors: &[f64]) -> Vec<Changes> {
    let mut rates = Vec::new();
    if let Some(known) = case.findings.rates() {
        let best = known.best.unwrap_or(f64::INFINITY);
        rates.extend(round_rate(best.min(SHARE_OF_THE_LIMIT * known.limit)));
    }
    rates.push(automatic_rate());
    for factor in factors {
        rates.extend(round_rate(factor * case.findings.tuning().rate.value()));
    }
    rates.into_iter().map(|rate| vec![rate]).collect()
}

/// `rate` cut to its first digit. None if that is no rate.
fn round_rate(rate: f64) -> Option<Entry> {
    let round = number::cut_to(rate, 1);
    (round > 0.0 && round.is_finite()).then(|| number_entry(LR, round))
}

/// The start with each of `moves` in turn applied to all its coordinates.
fn moved_starts(case: &Case, moves: &[fn(f64) -> f64]) -> Vec<Changes> {
    let start = values(&case.findings.plan.start);
    if start.len() > MAX_START_LENGTH {
        return Vec::new();
    }
    let mut candidates = Vec::new();
    for moved in moves {
        let coordinates: Vec<String> =
            start.iter().map(|at| number::significant(moved(*at), START_DIGITS)).collect();
        candidates.push(vec![entry(START, Value::Text(coordinates.join(",")))]);
    }
    candidates
}

fn plain_gradient_descent(tuning: &Tuning) -> Changes {
    let mut changes = switch_to("gd");
    if tuning.line_search.is_some() {
        changes.push(no_line_search());
    }
    changes
}

/// Another optimizer, at a rate of its own.
fn switch_to(name: &'static str) -> Changes {
    vec![optimizer(name), automatic_rate()]
}

fn has_given_tol(limits: Limits) -> bool {
    matches!(limits.tol, Some(Tolerance::Given(_)))
}

fn without_given_tol(limits: Limits) -> Changes {
    if has_given_tol(limits) { vec![entry(TOL, Value::Automatic)] } else { Vec::new() }
}

/// Ten times as long, and stopping once it has converged.
fn longer_run(limits: Limits) -> Changes {
    const FACTOR: u64 = 10;
    const MIN_STEPS: u64 = 1_000;
    const MIN_EPOCHS: u64 = 10;
    let mut changes = Changes::new();
    if let Some(steps) = limits.steps {
        changes.push(entry(STEPS, Value::Count(steps.saturating_mul(FACTOR).max(MIN_STEPS))));
    }
    if let Some(epochs) = limits.epochs {
        changes.push(entry(EPOCHS, Value::Count(epochs.saturating_mul(FACTOR).max(MIN_EPOCHS))));
    }
    if !has_given_tol(limits) {
        changes.push(entry(TOL, Value::Automatic));
    }
    changes
}

/// A remedy is tried as the user's own choice, which is what it would become.
fn entry(setting: &'static Setting, value: Value) -> Entry {
    Entry::new(setting, value, Origin::User)
}

fn number_entry(setting: &'static Setting, number: f64) -> Entry {
    entry(setting, Value::Number(Traced::of(number)))
}

fn optimizer(name: &'static str) -> Entry {
    entry(OPTIMIZER, Value::Choice(name))
}

fn schedule(name: &str) -> Entry {
    entry(SCHEDULE, Value::Text(name.to_owned()))
}

fn automatic_rate() -> Entry {
    entry(LR, Value::Automatic)
}

fn no_line_search() -> Entry {
    entry(LINE_SEARCH, Value::Off)
}

fn standardize() -> Entry {
    entry(STANDARDIZE, Value::Flag(true))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::testing::with_case;

    fn candidates(cause: Cause, settings: &str) -> Vec<Changes> {
        with_case(settings, |case| for_cause(cause, case))
    }

    fn assignments(changes: &[Entry]) -> Vec<String> {
        changes.iter().map(Entry::assignment).collect()
    }

    #[test]
    fn every_candidate_is_what_the_user_would_get_by_typing_it() {
        for cause in Cause::ALL {
            let all = candidates(*cause, "function=x^4 start=1 lr=3e-9 optimizer=newton tol=1e-3 steps=4");
            assert_eq!(all.is_empty(), matches!(cause, Cause::Unbounded | Cause::LargeTarget));
            for entry in all.concat() {
                assert_eq!(Entry::parse(entry.setting, &entry.text, Origin::User), Ok(entry));
            }
        }
    }

    #[test]
    fn a_low_rate_is_raised_to_round_numbers() {
        let all = candidates(Cause::RateLow, "function=x^2 start=1 lr=0.00027 steps=3");
        assert_eq!(assignments(&all.concat()), ["lr=0.5", "lr=auto", "lr=0.002", "lr=0.02"]);
    }

    #[test]
    fn a_longer_run_stops_when_it_converges() {
        let limits = Limits { steps: Some(500), epochs: None, tol: None, patience: None };
        assert_eq!(assignments(&longer_run(limits)), ["steps=5000", "tol=auto"]);
    }
}
