//! Why a run may have failed to reach a minimum, and the changes that are worth trying for each reason.

use super::Case;
use crate::descent::optimizer::RateScale;
use crate::descent::{Tolerance, Tuning};
use crate::message::{Message, number};
use crate::real::{Real, values};
use crate::setting::AUTOMATIC;

crate::named_choices! {
    pub enum Cause {
        Unscaled = "unscaled",
        RateHigh = "rate-high",
        RateLow = "rate-low",
        IllConditioned = "ill-conditioned",
        Unbounded = "unbounded",
        Separable = "separable",
        Noise = "noise",
        Kink = "kink",
        Plateau = "plateau",
        /// At rest on a saddle, or on a maximum when descending.
        Saddle = "saddle",
        Domain = "domain",
        Singular = "singular",
        Stalled = "stalled",
        WeightDecay = "weight-decay",
        /// The user's `tol` was met far from any minimum.
        LooseTol = "loose-tol",
        Unfinished = "unfinished",
    }
}

/// Settings by name, each with its new value.
pub type Changes = Vec<(&'static str, String)>;

/// Beyond this many parameters, a start is too long to offer.
const MAX_START_LENGTH: usize = 6;

fn changes<const N: usize>(pairs: [(&'static str, &str); N]) -> Changes {
    pairs.into_iter().map(|(name, value)| (name, value.to_owned())).collect()
}

fn with_a_fresh_rate(name: &'static str, value: &str) -> Changes {
    changes([(name, value), ("lr", AUTOMATIC)])
}

impl Cause {
    pub fn words(self) -> Message {
        Message::new(format!("advice-{}", self.name()))
    }

    /// The likeliest first. Any that does not suit the run is refused when it is built.
    pub(super) fn remedies(self, case: &Case) -> Vec<Changes> {
        let tuning = case.findings.tuning();
        let optimizer = |name| with_a_fresh_rate("optimizer", name);
        let schedule = |name| changes([("schedule", name)]);
        let search = || changes([("line-search", "backtracking")]);
        match self {
            Self::Unbounded => Vec::new(),
            Self::Unscaled => vec![
                with_a_fresh_rate("standardize", "true"),
                [with_a_fresh_rate("standardize", "true"), own_tol_dropped(case)].concat(),
            ],
            Self::Separable => vec![
                changes([("l2", "0.01")]),
                with_a_fresh_rate("l2", "0.1"),
                changes([("l2", "0.1"), ("standardize", "true"), ("lr", AUTOMATIC)]),
            ],
            Self::RateHigh | Self::Domain => {
                let searches = (tuning.optimizer.about().scale == RateScale::Curvature).then(search);
                // A curve's parameters often differ so much in scale that no one rate suits them.
                let is_a_curve =
                    case.findings.plan.problem.fit().is_some_and(|fit| !fit.is_linear_in_parameters());
                let others = [schedule("cosine")].into_iter().chain(is_a_curve.then(|| optimizer("bfgs")));
                searches.into_iter().chain(rates(case, [0.5, 0.1])).chain(others).collect()
            }
            Self::RateLow => {
                let undecayed = tuning.schedule.as_ref().map(|_| schedule("constant"));
                undecayed.into_iter().chain(rates(case, [10.0, 100.0])).collect()
            }
            Self::IllConditioned => vec![optimizer("momentum"), optimizer("bfgs")],
            Self::Noise => {
                vec![schedule("inverse"), changes([("optimizer", "svrg")]), schedule("exponential")]
            }
            Self::Kink => vec![
                schedule("inverse"),
                schedule("exponential"),
                changes([
                    ("optimizer", "gd"),
                    ("line-search", "none"),
                    ("lr", AUTOMATIC),
                    ("schedule", "exponential"),
                ]),
            ],
            Self::Plateau => {
                let moved = starts(case, [|at| at / 2.0, |at| at / 10.0, |at| at + 0.1]);
                moved.chain([changes([("lr", AUTOMATIC)]), optimizer("bfgs")]).collect()
            }
            Self::Saddle => starts(case, [|at| at + 0.1, |at| at - 0.1]).chain([optimizer("bfgs")]).collect(),
            Self::Singular | Self::Stalled => vec![optimizer("bfgs"), gradient_descent(tuning)],
            Self::WeightDecay => vec![changes([("weight-decay", "0")])],
            Self::LooseTol => vec![own_tol_dropped(case)],
            Self::Unfinished => vec![longer(case)],
        }
    }
}

/// A round rate near the best if that is known, the automatic one, and the present one times `factors`.
fn rates(case: &Case, factors: [f64; 2]) -> impl Iterator<Item = Changes> {
    let known = case.findings.rates().map(|rates| rates.best.unwrap_or(f64::INFINITY).min(0.9 * rates.limit));
    let round = |rate: f64| number::full(number::cut_to(rate, 1));
    let scaled = factors.map(|factor| round(factor * case.findings.tuning().rate.value()));
    let all = known.map(round).into_iter().chain([AUTOMATIC.to_owned()]).chain(scaled);
    all.map(|rate| vec![("lr", rate)])
}

fn starts<const N: usize>(case: &Case, moves: [fn(f64) -> f64; N]) -> impl Iterator<Item = Changes> {
    let start = values(&case.findings.plan.start);
    let count = if start.len() <= MAX_START_LENGTH { N } else { 0 };
    moves.into_iter().take(count).map(move |moved| {
        let coordinates: Vec<String> = start.iter().map(|at| number::significant(moved(*at), 3)).collect();
        vec![("start", coordinates.join(","))]
    })
}

fn gradient_descent(tuning: &Tuning) -> Changes {
    let no_search = tuning.line_search.map(|_| ("line-search", "none".to_owned()));
    with_a_fresh_rate("optimizer", "gd").into_iter().chain(no_search).collect()
}

fn own_tol_dropped(case: &Case) -> Changes {
    match case.findings.plan.limits.tol {
        Some(Tolerance::Given(_)) => changes([("tol", AUTOMATIC)]),
        _ => Vec::new(),
    }
}

/// Ten times as long, and stopping once it has converged.
fn longer(case: &Case) -> Changes {
    let limits = case.findings.plan.limits;
    let mut changes = Changes::new();
    changes.extend(limits.steps.map(|steps| ("steps", steps.saturating_mul(10).max(1_000).to_string())));
    changes.extend(limits.epochs.map(|epochs| ("epochs", epochs.saturating_mul(10).max(10).to_string())));
    if !matches!(limits.tol, Some(Tolerance::Given(_))) {
        changes.push(("tol", AUTOMATIC.to_owned()));
    }
    changes
}
