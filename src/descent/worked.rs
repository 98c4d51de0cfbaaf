//! One step written out: each equation, the numbers put in, and the result. All of them are the
//! values that the stepper really used.

use super::equation::{Equation, Term};
use super::optimizer::{HESSIAN, Notes, UNPROJECTED, UNSHRUNK};
use super::{Plan, Row, Stepper, Stop, Tuning};
use crate::objective::{Contribution, Evaluator};
use crate::real::{Real, Traced};
use ndarray::Array2;
use std::collections::HashMap;
use std::sync::Arc;

/// Beyond this many cells, the rows' contributions are not worked out.
const MAX_CELLS: usize = 600;

/// The step from row `t`, as a student would work it by hand.
pub struct WorkedStep {
    pub t: u64,
    pub theta: Vec<Traced>,
    /// For a network: the positions of the rows in use, if they are a batch.
    pub batch: Option<Vec<usize>>,
    pub loss: Traced,
    pub gradient: Vec<Traced>,
    pub rate: Traced,
    /// For small data: the position of each row in use, with its part in the gradient.
    pub contributions: Vec<(usize, Contribution)>,
    pub extra: Option<ExtraTerms>,
    pub matrix: Option<StepMatrix>,
    /// Empty if the step cannot be taken.
    pub equations: Vec<Equation>,
    /// The next θ, after any projection.
    pub landing: Result<Vec<Traced>, Stop>,
    /// Whether projection moved it.
    pub projected: bool,
}

/// What `l1`, `l2` and `penalty` add to the loss and to the gradient.
pub struct ExtraTerms {
    pub loss: Traced,
    pub gradient: Vec<Traced>,
}

/// The Hessian, or an estimate of its inverse.
pub struct StepMatrix {
    pub name: &'static str,
    pub entries: Array2<Traced>,
}

impl WorkedStep {
    /// With `fractions`, the run is followed from its start, so that the numbers are exact where they can be.
    pub fn new(plan: &Arc<Plan>, row: &Row, fractions: bool) -> Self {
        let stepper = traced_stepper(plan, row, fractions);
        let traced = stepper.row();
        let landing = stepper.landing().map(|(theta, _)| theta.to_vec());
        let before = Quantities::before(&stepper);
        let matrix = matrix_of(plan.tuning(row.t).optimizer.about().matrix, &before, row.theta.len());
        let mut equations = Vec::new();
        let mut projected = false;
        if let Ok((theta, state)) = stepper.landing() {
            let after = Quantities::after(&stepper, theta, state);
            projected = theta != after.get("θ");
            equations = equations_of(&stepper, before, &after);
        }
        Self {
            t: row.t,
            theta: traced.theta.to_vec(),
            batch: plan.problem.network().and_then(|_| plan.batch(row)),
            loss: traced.loss,
            gradient: traced.gradient.to_vec(),
            rate: traced.rate,
            contributions: contributions_of(plan, row, traced.theta),
            extra: extra_terms_of(plan, &traced),
            matrix,
            equations,
            landing,
            projected,
        }
    }
}

/// A stepper on `row` that records its work.
fn traced_stepper(plan: &Arc<Plan>, row: &Row, fractions: bool) -> Stepper<Traced> {
    if fractions
        && let Ok(start) = Stepper::start(plan)
        && let Some(exact) = start.exactly_at(row.t)
    {
        return exact;
    }
    Stepper::resume(plan, row)
}

fn contributions_of(plan: &Plan, row: &Row, theta: &[Traced]) -> Vec<(usize, Contribution)> {
    let Some(fit) = plan.problem.fit() else { return Vec::new() };
    let tuning = plan.tuning(row.t);
    if tuning.batch_size(fit.data.len()) * fit.data.width() > MAX_CELLS {
        return Vec::new();
    }
    let positions = plan.batch(row).unwrap_or_else(|| (0..fit.data.len()).collect());
    positions
        .into_iter()
        .map_while(|at| Some((at, fit.contribution(tuning.terms.delta, theta.into(), at)?)))
        .collect()
}

fn extra_terms_of(plan: &Plan, row: &Row<Traced>) -> Option<ExtraTerms> {
    let tuning = plan.tuning(row.t);
    if !tuning.terms.has_extra() {
        return None;
    }
    let mut evaluator = Evaluator::new(&plan.problem);
    let mut gradient = vec![Traced::ZERO; row.theta.len()];
    evaluator.extra_terms(&tuning.terms_in_gradient(), row.theta, &mut gradient);
    let loss = evaluator.extra_terms(&tuning.terms, row.theta, &mut []);
    Some(ExtraTerms { loss, gradient })
}

/// The matrix that the step used: the optimizer's own if it keeps one, and else the Hessian.
fn matrix_of(own_name: Option<&'static str>, before: &Quantities, size: usize) -> Option<StepMatrix> {
    let name = own_name.unwrap_or(HESSIAN);
    // A rule that uses no matrix has no entries, which fit no shape.
    let entries = Array2::from_shape_vec((size, size), before.get(name)).ok()?;
    Some(StepMatrix { name, entries })
}

/// The values of the names in a rule's equations.
struct Quantities<'a> {
    by_name: HashMap<String, Vec<Traced>>,
    /// The intermediates, which stand for any other name.
    notes: &'a Notes<Traced>,
}

impl<'a> Quantities<'a> {
    /// As the step finds them.
    fn before(stepper: &'a Stepper<Traced>) -> Self {
        let row = stepper.row();
        let phase = stepper.plan().phase(row.t);
        let optimizer = &phase.tuning.optimizer;
        let mut before = Self::at(stepper, row.theta, row.state);
        before.set("γ", &[row.rate]);
        before.set("k", &[Traced::of(phase.optimizer_step(row.t) as f64)]);
        for (symbol, value) in optimizer.constants() {
            before.set(symbol, &[value]);
        }
        if let Some(clip) = phase.tuning.clip {
            before.set("c", &[clip]);
        }
        if phase.tuning.is_proximal() {
            before.set("λ₁", &l1_of_each(stepper.plan(), row.t));
        }
        // The matrix is brought up to date before it is used.
        if let Some(name) = optimizer.about().matrix
            && let Ok((_, next_state)) = stepper.landing()
        {
            before.set(name, &next_state[optimizer.state_names().len() * row.theta.len()..]);
        }
        before
    }

    /// As the rule leaves them, before any projection. `theta` and `state` are the step's landing.
    fn after(stepper: &'a Stepper<Traced>, theta: &[Traced], state: &[Traced]) -> Self {
        let unprojected = stepper.notes().get(UNPROJECTED);
        Self::at(stepper, if unprojected.is_empty() { theta } else { &unprojected }, state)
    }

    /// θ, the state vectors, and the gradient of the stepper's row.
    fn at(stepper: &'a Stepper<Traced>, theta: &[Traced], state: &[Traced]) -> Self {
        let plan = stepper.plan();
        let gradient = stepper.row().gradient;
        let mut quantities = Self { by_name: HashMap::new(), notes: stepper.notes() };
        quantities.set("θ", theta);
        quantities.set("∇", gradient);
        quantities.set("g", stepper.gradient_for_the_rule());
        let state_names = plan.tuning(stepper.t()).optimizer.state_names();
        for (name, values) in state_names.into_iter().zip(state.chunks(theta.len())) {
            quantities.set(name, values);
        }
        quantities
    }

    fn set(&mut self, name: &str, values: &[Traced]) {
        self.by_name.insert(name.to_owned(), values.to_vec());
    }

    /// Empty for a name that has no value in this step.
    fn get(&self, name: &str) -> Vec<Traced> {
        match self.by_name.get(name) {
            Some(values) => values.clone(),
            None => self.notes.get(name),
        }
    }
}

/// The λ that shrinks each parameter at step `t`, which is zero for a bias and for one that stays put.
fn l1_of_each(plan: &Plan, t: u64) -> Vec<Traced> {
    let phase = plan.phase(t);
    let moved = phase.tuning.optimizer.moved_parameters(phase.optimizer_step(t), plan.problem.size());
    let is_shrunk = |parameter: usize| moved.contains(&parameter) && plan.problem.is_weight(parameter);
    (0..plan.problem.size())
        .map(|parameter| if is_shrunk(parameter) { phase.tuning.terms.l1 } else { Traced::ZERO })
        .collect()
}

/// The rule's equations, after that of its g where that is not the gradient, and before `l1`'s shrinking.
fn templates_of(tuning: &Tuning, maximize: bool) -> Vec<String> {
    let mut templates: Vec<String> = tuning.optimizer.equations().into_iter().map(str::to_owned).collect();
    let mut of_g = if maximize { "g = −{∇}" } else { "g = {∇}" }.to_owned();
    if tuning.clip.is_some() {
        of_g += "·min(1, {c}/{‖∇‖})";
    } else {
        templates = templates.iter().map(|template| with_the_gradient(template, maximize)).collect();
    }
    if templates.iter().any(|template| template.contains("{g}")) {
        let of_gradient = templates.iter().position(|template| template.starts_with('∇'));
        templates.insert(of_gradient.map_or(0, |at| at + 1), of_g);
    }
    if tuning.is_proximal()
        && let Some(update) = templates.pop()
    {
        templates.push(update.replacen('θ', UNSHRUNK, 1));
        templates.push("θ = sign({u})·max(0, |{u}| − {γ}·{λ₁})".to_owned());
    }
    templates
}

/// `known` begins as the quantities before the step, and learns the result of each equation in turn.
fn equations_of(stepper: &Stepper<Traced>, mut known: Quantities, after: &Quantities) -> Vec<Equation> {
    let plan = stepper.plan();
    let templates = templates_of(plan.tuning(stepper.t()), plan.problem.maximize);
    let mut equations: Vec<Equation> = Vec::new();
    for template in templates {
        let Some((name, right)) = template.split_once(" = ") else { continue };
        let results = after.get(name);
        if results.is_empty() {
            continue;
        }
        let terms = terms_of(right, &known);
        let mut intermediates = equations.iter().filter(|earlier| earlier.name != "g" && earlier.name != "∇");
        let builds_on_others = intermediates.any(|earlier| right.contains(&format!("{{{}}}", earlier.name)));
        known.set(name, &results);
        equations.push(Equation { name: name.to_owned(), results, builds_on_others, terms });
    }
    equations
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

fn terms_of(template: &str, known: &Quantities) -> Vec<Term> {
    let mut terms = Vec::new();
    // Text and names in braces take turns.
    for (index, piece) in template.split(['{', '}']).enumerate() {
        if index % 2 == 0 {
            terms.push(Term::Text(piece.to_owned()));
        } else {
            terms.push(Term::Quantity { name: piece.to_owned(), values: known.get(piece) });
        }
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::descent::optimizer::OptimizerKind;
    use crate::real::Precision;
    use crate::setup::testing::scene;

    fn first_step(settings: &str) -> WorkedStep {
        let plan = &scene(settings).plans[0];
        WorkedStep::new(plan, &Stepper::<f64>::start(plan).unwrap().row(), true)
    }

    fn numbers(worked: &WorkedStep) -> Vec<String> {
        worked.equations.iter().filter_map(|equation| equation.numbers(0, Precision::new(true))).collect()
    }

    #[test]
    fn climbing_adds_the_gradient() {
        assert_eq!(numbers(&first_step("function=x^2 start=3 lr=2 maximize")), ["3 + 2·6"]);
    }

    #[test]
    fn climbing_with_momentum_first_negates_the_gradient() {
        let worked = first_step("function=x^2 start=3 lr=2 optimizer=momentum momentum=0.5 maximize");
        assert_eq!(numbers(&worked), ["−6", "(1/2)·0 + (−6)", "3 − 2·(−6)"]);
    }

    #[test]
    fn the_equation_gives_theta_before_it_is_projected() {
        let worked = first_step("function=x^2 start=3 lr=0.5 subject-to=x>=1");
        assert!(worked.projected);
        assert_eq!(worked.equations[0].results[0].value(), 0.0);
        assert!((worked.landing.unwrap()[0].value() - 1.0).abs() < 1e-12);
    }

    #[test]
    fn every_rule_shows_all_its_equations_and_ends_with_that_of_theta() {
        for name in OptimizerKind::names() {
            let batch = if OptimizerKind::named(name).unwrap().about.needs_batch { "batch=2" } else { "" };
            let plan = &scene(&format!("points=1,2;2,3;3,5 optimizer={name} {batch}")).plans[0];
            // At the first step, BFGS has no earlier point to compare with.
            let mut stepper = Stepper::<f64>::start(plan).unwrap();
            stepper.advance().unwrap();
            let worked = WorkedStep::new(plan, &stepper.row(), false);
            let shown: Vec<&str> = worked.equations.iter().map(|equation| equation.name.as_str()).collect();
            for template in plan.tuning(0).optimizer.equations() {
                let (defined, _) = template.split_once(" = ").unwrap();
                assert!(shown.contains(&defined), "{name} records no {defined}");
            }
            assert_eq!(shown.last(), Some(&"θ"), "{name}");
        }
    }
}
