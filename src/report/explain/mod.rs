//! The worked step as lines of text.

mod backpropagation;
mod contributions;
mod equations;

use super::describe;
use crate::descent::Plan;
use crate::descent::equation::{Notation, signed};
use crate::descent::worked::{StepMatrix, WorkedStep};
use crate::message::text::subscripted;
use crate::message::{Locale, Message};
use crate::msg;
use crate::objective::Problem;
use crate::real::{Precision, Traced};
use crate::setup::Pick;
pub use equations::{EquationParts, joined};

/// Further components of a vector are left out.
const MAX_COMPONENTS: usize = 8;
/// A matrix with more rows is not shown.
const MAX_MATRIX_SIZE: usize = 4;

/// How much of a worked step is shown.
#[derive(Clone, Copy)]
pub struct Detail {
    pub precision: Precision,
    /// Whether the step's results are left as questions.
    pub hidden: bool,
    /// What is followed through a network.
    pub pick: Pick,
}

impl Default for Detail {
    fn default() -> Self {
        Self { precision: Precision::DEFAULT, hidden: false, pick: Pick::FIRST }
    }
}

/// The whole step: the gradient's origin, then each equation as rule, numbers and result.
pub fn lines(plan: &Plan, worked: &WorkedStep, detail: Detail, locale: Locale) -> Vec<String> {
    let problem = &plan.problem;
    let precision = detail.precision;
    if let Some(lines) = backpropagation::lines(plan, worked, detail, locale) {
        return lines.iter().map(|line| locale.say(line)).collect();
    }
    let mut lines: Vec<Message> = Vec::new();
    let derivatives = describe::derivatives(problem, &plan.tuning(worked.t).terms_in_gradient());
    lines.extend(derivatives.into_iter().map(Message::from));
    if let Some(fit) = problem.fit() {
        lines.extend(contributions::lines(problem, fit, worked, precision, locale));
    }
    lines.extend(extra_terms(plan, worked, precision));
    lines.push(loss_and_gradient(problem, worked, precision));
    lines.extend(step_count(plan, worked.t));
    lines.extend(rate(plan, worked, precision));
    lines.extend(matrix(problem, worked, precision));
    for equation in &worked.equations {
        lines.extend(equations::lines(problem, worked.t, equation, detail).into_iter().map(Message::from));
    }
    lines.extend(landing(problem, worked, detail));
    lines.iter().map(|line| locale.say(line)).collect()
}

/// What `l1`, `l2` and `penalty` add to the loss and to the gradient.
fn extra_terms(plan: &Plan, worked: &WorkedStep, precision: Precision) -> Vec<Message> {
    let Some(extra) = &worked.extra else { return Vec::new() };
    let terms = &plan.tuning(worked.t).terms;
    let formula = describe::extra_terms(&plan.problem, terms);
    let mut lines = vec![msg!(
        "explain-extra-terms",
        terms = formula.trim_start_matches([' ', '+']),
        loss = scalar(extra.loss, precision),
        slope = vector(&extra.gradient, precision)
    )];
    if plan.tuning(worked.t).is_proximal() {
        lines.push(msg!("explain-proximal"));
    }
    if terms.penalty.is_some() {
        lines.push(msg!("explain-penalty"));
    }
    lines
}

fn loss_and_gradient(problem: &Problem, worked: &WorkedStep, precision: Precision) -> Message {
    let loss = scalar(worked.loss, precision);
    let gradient = vector(&worked.gradient, precision);
    let gradient_symbol = vector_notation(problem, worked.t).slope();
    format!("{} = {loss}    {gradient_symbol} = {gradient}", problem.symbol()).into()
}

/// The optimizer's own count of its steps, k, if its rule uses that.
fn step_count(plan: &Plan, t: u64) -> Option<Message> {
    let phase = plan.phase(t);
    let optimizer = &phase.tuning.optimizer;
    let count = t - phase.optimizer_since + 1;
    let uses = |symbol: &str| optimizer.equations().iter().any(|template| template.contains(symbol));
    if uses("{e}") {
        let moved = optimizer.moved_parameters(count, plan.problem.size()).start;
        return Some(msg!("explain-turn", name = subscripted(&plan.problem.names[moved])));
    }
    uses("{k}").then(|| msg!("explain-count", count = count))
}

/// Where γ comes from, unless it is constant.
fn rate(plan: &Plan, worked: &WorkedStep, precision: Precision) -> Option<Message> {
    let tuning = plan.tuning(worked.t);
    let rate = worked.rate.shown(precision);
    if let Some(search) = tuning.line_search {
        return Some(msg!("explain-line-search", rate = rate, search = search.name()));
    }
    let schedule = tuning.schedule.as_ref()?;
    let base = tuning.rate.shown(precision);
    let factor = schedule.factor::<Traced>(worked.t).shown(precision);
    Some(format!("γ = {base}·({}) = {base}·{factor} = {rate}", schedule.text).into())
}

/// The Hessian or the estimate of its inverse, row by row.
fn matrix(problem: &Problem, worked: &WorkedStep, precision: Precision) -> Option<Message> {
    let StepMatrix { name, entries } = worked.matrix.as_ref()?;
    if problem.size() > MAX_MATRIX_SIZE {
        return None;
    }
    let rows: Vec<String> = entries.rows().into_iter().map(|row| vector(&row.to_vec(), precision)).collect();
    Some(format!("{name} = {}", rows.join(" ")).into())
}

/// Where a projection moved the step, or why there is no step.
fn landing(problem: &Problem, worked: &WorkedStep, detail: Detail) -> Option<Message> {
    let theta = match &worked.landing {
        Ok(theta) => theta,
        Err(stop) => return Some(stop.obstacle()),
    };
    if !worked.projected || detail.hidden {
        return None;
    }
    let name = vector_notation(problem, worked.t).theta(worked.t + 1);
    Some(msg!("explain-projected", name = name, point = vector(theta, detail.precision)))
}

/// The symbols for one parameter at step `t`.
fn component_notation(problem: &Problem, t: u64, index: usize) -> Notation<'_> {
    let parameter = Some(problem.names[index].as_str());
    Notation { objective: problem.symbol(), parameter, only_parameter: problem.size() == 1, t }
}

/// The symbols for all the parameters together. An only parameter goes by its own name.
fn vector_notation(problem: &Problem, t: u64) -> Notation<'_> {
    if problem.size() == 1 {
        return component_notation(problem, t, 0);
    }
    Notation { objective: problem.symbol(), parameter: None, only_parameter: false, t }
}

fn scalar(value: Traced, precision: Precision) -> String {
    signed(value.shown(precision))
}

/// `(1, 2)`, or without brackets if there is one component.
fn vector(values: &[Traced], precision: Precision) -> String {
    if let [value] = values {
        return scalar(*value, precision);
    }
    let mut shown: Vec<String> =
        values.iter().take(MAX_COMPONENTS).map(|value| scalar(*value, precision)).collect();
    if values.len() > MAX_COMPONENTS {
        shown.push("…".to_owned());
    }
    format!("({})", shown.join(", "))
}

#[cfg(test)]
mod testing {
    use super::*;
    use crate::descent::Stepper;
    use crate::setup::testing::scene;

    /// The lines of the first step.
    pub fn explained(settings: &str, detail: Detail) -> Vec<String> {
        let scene = scene(settings);
        let plan = &scene.plans[0];
        let stepper: Stepper = Stepper::start(plan).unwrap();
        lines(plan, &WorkedStep::new(plan, &stepper.row(), false), detail, Locale::default())
    }
}

#[cfg(test)]
mod tests {
    use super::testing::explained;
    use super::*;

    #[test]
    fn a_vector_has_brackets_and_ends_early_if_it_is_long() {
        let ones = |count| vector(&vec![Traced::ONE; count], Precision::DEFAULT);
        assert_eq!(ones(1), "1");
        assert_eq!(ones(2), "(1, 1)");
        assert_eq!(ones(9), "(1, 1, 1, 1, 1, 1, 1, 1, …)");
    }

    #[test]
    fn a_schedule_shows_how_it_gives_the_rate() {
        let lines = explained("function=x^2 start=8 lr=0.25 schedule=1/(t+2)", Detail::default());
        assert!(lines.iter().any(|line| line.ends_with(" = 0.25·0.5 = 0.125")), "{lines:?}");
    }
}
