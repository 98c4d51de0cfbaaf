//! One step written out: each equation, the numbers put in, and the result. All of them are the
//! values that the stepper really used.

use super::equation::{Equation, Term};
use super::optimizer::{HESSIAN, UNPROJECTED};
use super::{Plan, Row, Stepper, Stop};
use crate::objective::{Contribution, Evaluator};
use crate::real::{Real, Traced};
use std::collections::HashMap;
use std::sync::Arc;

/// Beyond this many cells, the rows' shares are not worked out.
const MAX_CELLS: usize = 600;

pub struct Worked {
    pub t: u64,
    pub loss: Traced,
    pub gradient: Vec<Traced>,
    pub rate: Traced,
    /// For small data: the position of each row in use, with its part in the gradient.
    pub shares: Vec<(usize, Contribution)>,
    /// What `l2` and `penalty` add to the loss and to the gradient.
    pub extra: Option<(Traced, Vec<Traced>)>,
    /// The Hessian, or an estimate of its inverse, row by row.
    pub matrix: Option<(&'static str, Vec<Traced>)>,
    pub equations: Vec<Equation>,
    /// The next θ, after any projection.
    pub landing: Result<Vec<Traced>, Stop>,
    pub projected: bool,
}

/// A stepper on `row` that records its work. With `fractions` it walks there from the start.
fn traced_stepper(plan: &Arc<Plan>, row: &Row, fractions: bool) -> Stepper<Traced> {
    let walked = fractions.then(|| Stepper::start(plan).ok()?.exactly_at(row.t));
    walked.flatten().unwrap_or_else(|| Stepper::resume(plan, row))
}

impl Worked {
    pub fn new(plan: &Arc<Plan>, row: &Row, fractions: bool) -> Self {
        let stepper = traced_stepper(plan, row, fractions);
        let (traced, tuning) = (stepper.row(), plan.tuning(row.t));
        let landing = stepper.landing().map(|(theta, _)| theta.to_vec());
        let (before, after) = quantities(&stepper);
        let matrix = [HESSIAN].into_iter().chain(tuning.optimizer.about().matrix);
        let matrix =
            matrix.map(|name| (name, before.get(name, &stepper))).find(|(_, values)| !values.is_empty());
        let shares = plan.problem.fit().map_or_else(Vec::new, |fit| {
            let size =
                tuning.batching.map_or(fit.data.len(), |batching| fit.data.len().min(batching.size as usize));
            let used = (size * fit.data.width() <= MAX_CELLS)
                .then(|| plan.batch(row).unwrap_or_else(|| (0..size).collect()));
            let share = |at: usize| (at, fit.contribution(tuning.terms.delta, traced.theta.into(), at));
            used.into_iter().flatten().map(share).collect()
        });
        let extra = (tuning.terms.l2.value() != 0.0 || tuning.terms.penalty.is_some()).then(|| {
            let mut slope = vec![Traced::ZERO; traced.theta.len()];
            (Evaluator::new(&plan.problem).extra_terms(&tuning.terms, traced.theta, &mut slope), slope)
        });
        let projected = landing.as_ref().is_ok_and(|landing| *landing != after.get("θ", &stepper));
        let equations = if landing.is_ok() { equations(&stepper, before, &after) } else { Vec::new() };
        let (loss, gradient, rate) = (traced.loss, traced.gradient.to_vec(), traced.rate);
        Self { t: row.t, loss, gradient, rate, shares, extra, matrix, equations, landing, projected }
    }
}

#[derive(Default)]
struct Quantities(HashMap<String, Vec<Traced>>);

impl Quantities {
    fn set(&mut self, name: &str, values: &[Traced]) {
        self.0.insert(name.to_owned(), values.to_vec());
    }

    fn get(&self, name: &str, stepper: &Stepper<Traced>) -> Vec<Traced> {
        self.0.get(name).cloned().unwrap_or_else(|| stepper.notes().get(name))
    }
}

/// The value of each name before the step, and after it.
fn quantities(stepper: &Stepper<Traced>) -> (Quantities, Quantities) {
    let row = stepper.row();
    let phase = stepper.plan().phase(row.t);
    let optimizer = &phase.tuning.optimizer;
    let size = row.theta.len();
    let sign = Traced::of(stepper.plan().problem.sign());
    let downhill: Vec<Traced> = row.gradient.iter().map(|g| sign * *g).collect();
    let mut before = Quantities::default();
    before.set("θ", row.theta);
    before.set("γ", &[row.rate]);
    before.set("k", &[Traced::of((row.t - phase.optimizer_since + 1) as f64)]);
    before.set("∇", row.gradient);
    before.set("g", &downhill);
    for (symbol, value) in optimizer.constants() {
        before.set(symbol, &[value]);
    }
    let state_names = optimizer.state_names();
    for (name, values) in state_names.iter().zip(row.state.chunks(size)) {
        before.set(name, values);
    }
    let mut after = Quantities::default();
    if let Ok((theta, state)) = stepper.landing() {
        let unprojected = stepper.notes().get(UNPROJECTED);
        after.set("θ", if unprojected.is_empty() { theta } else { &unprojected });
        after.set("∇", row.gradient);
        after.set("g", &downhill);
        for (name, values) in state_names.iter().zip(state.chunks(size)) {
            after.set(name, values);
        }
        // The matrix is brought up to date before it is used.
        if let Some(name) = optimizer.about().matrix {
            before.set(name, &state[state_names.len() * size..]);
        }
    }
    (before, after)
}

/// A template in terms of the gradient ∇, wherever that is as plain as the rule's own g, which is −∇ when
/// climbing.
fn with_the_gradient(template: &str, maximize: bool) -> String {
    if maximize {
        template.replace("− {γ}·{g}", "+ {γ}·{∇}")
    } else {
        template.replace("{g}", "{∇}")
    }
}

fn equations(stepper: &Stepper<Traced>, mut known: Quantities, after: &Quantities) -> Vec<Equation> {
    let plan = stepper.plan();
    let maximize = plan.problem.maximize;
    let mut templates = plan.tuning(stepper.row().t).optimizer.equations();
    if templates.iter().any(|template| with_the_gradient(template, maximize).contains("{g}")) {
        let after_gradient =
            templates.iter().position(|template| template.starts_with('∇')).map_or(0, |at| at + 1);
        templates.insert(after_gradient, "g = −{∇}");
    }
    let mut equations: Vec<Equation> = Vec::new();
    for template in templates {
        let Some((name, right)) = template.split_once(" = ") else { continue };
        let results = after.get(name, stepper);
        if results.is_empty() {
            continue;
        }
        let terms = terms(&with_the_gradient(right, maximize), &known, stepper);
        let mut intermediates = equations.iter().filter(|earlier| earlier.name != "g" && earlier.name != "∇");
        let builds_on_others = intermediates.any(|earlier| right.contains(&format!("{{{}}}", earlier.name)));
        known.set(name, &results);
        equations.push(Equation { name: name.to_owned(), results, builds_on_others, terms });
    }
    equations
}

/// Text and names in braces take turns in a template.
fn terms(template: &str, known: &Quantities, stepper: &Stepper<Traced>) -> Vec<Term> {
    let term = |(index, piece): (usize, &str)| match index % 2 {
        0 => Term::Text(piece.to_owned()),
        _ => Term::Quantity { name: piece.to_owned(), values: known.get(piece, stepper) },
    };
    template.split(['{', '}']).enumerate().map(term).collect()
}
