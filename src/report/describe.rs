//! A problem and its settings, written as they were understood.

use crate::descent::{Plan, Tuning};
use crate::message::text::{clip, subscripted};
use crate::message::{Message, number};
use crate::msg;
use crate::objective::{AnyModel, Fit, Loss, Objective, Problem, Terms};
use crate::real::{Precision, Real};
use crate::setup::table::LR;
use crate::setup::{Entry, Scene};

/// A longer list of terms or parameters loses its middle.
const MAX_UNABRIDGED_ITEMS: usize = 4;
/// A prediction of at most so many characters is written out in the loss, in place of `h`.
const MAX_INLINE_PREDICTION: usize = 6;
const MAX_COLUMN_NAME_WIDTH: usize = 40;
const MAX_LISTED_CHANGES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Derivatives {
    Shown,
    /// They are the student's to find.
    Withheld,
}

/// The lines above a run's table.
pub fn run(scene: &Scene, run: usize, shown: Derivatives) -> Vec<Message> {
    let plan = &scene.plans[run];
    let first = plan.tuning(0);
    let mut lines = formulas(&plan.problem, &first.terms);
    if run == 0 && shown == Derivatives::Shown {
        lines.extend(derivatives(&plan.problem, &first.terms_in_gradient()).into_iter().map(Message::from));
    }
    if run == 0 {
        lines.extend(columns(&plan.problem));
    }
    let is_automatic = scene.setup.entry(LR, run, 0).is_some_and(Entry::is_automatic_rate);
    lines.push(tuning(plan, first, if is_automatic { RateOrigin::Automatic } else { RateOrigin::Given }));
    let changes = plan.phases.iter().skip(1).filter(|phase| phase.from <= plan.length());
    for phase in changes.take(MAX_LISTED_CHANGES) {
        let changed = tuning(plan, &phase.tuning, RateOrigin::Given);
        lines.push(msg!("describe-change", t = phase.from, tuning = changed));
    }
    lines
}

/// The model, the objective and the constraints.
pub fn formulas(problem: &Problem, terms: &Terms) -> Vec<Message> {
    let mut lines = Vec::new();
    let mut objective = match &problem.objective {
        Objective::Function(function) => {
            let names = problem.names.iter().map(|name| subscripted(name)).collect();
            format!("{}({}) = {}", function.title, abridged(names, ", "), function.text)
        }
        Objective::Fit(fit) => {
            let prediction = prediction(problem, fit);
            let written = match &prediction {
                Message::Text(text) if text.chars().count() <= MAX_INLINE_PREDICTION => text,
                _ => "h",
            };
            let objective = format!("L = {}", fit.loss.formula(written));
            lines.push(msg!("describe-model", prediction = prediction));
            objective
        }
    };
    objective += &extra_terms(problem, terms);
    if problem.maximize {
        lines.push(msg!("describe-maximize", formula = objective));
    } else {
        lines.push(objective.into());
    }
    if !problem.constraints.is_empty() {
        let constraints = Message::list(problem.constraints.iter().map(|constraint| &constraint.text));
        lines.push(msg!("describe-constraints", constraints = constraints));
    }
    lines
}

/// What h(x) is.
fn prediction(problem: &Problem, fit: &Fit) -> Message {
    match &fit.model {
        AnyModel::Formula(model) => model.text.clone().into(),
        AnyModel::Linear(_) => linear_prediction(&problem.names, fit.data.width()).into(),
        AnyModel::Network(network) if network.is_deep() => {
            msg!("describe-network", shape = network.outline(), activation = network.activation.name())
        }
        AnyModel::Network(_) => if fit.has_intercept() { "Wx + b" } else { "Wx" }.into(),
    }
}

/// A weight for each feature, and then the intercept if there is one.
fn linear_prediction(parameters: &[String], features: usize) -> String {
    let mut terms = Vec::new();
    for (index, name) in parameters.iter().enumerate() {
        if index == features {
            terms.push(name.clone());
        } else if features == 1 {
            terms.push(format!("{name}x"));
        } else {
            terms.push(subscripted(name) + &subscripted(&feature_symbol(index, features)));
        }
    }
    abridged(terms, " + ")
}

/// `x` for an only feature, and otherwise `x1`, `x2`, …
fn feature_symbol(index: usize, features: usize) -> String {
    if features == 1 { "x".to_owned() } else { format!("x{}", index + 1) }
}

/// Joins `items`. Of a long list, only the first and the last two are kept.
fn abridged(mut items: Vec<String>, separator: &str) -> String {
    if items.len() > MAX_UNABRIDGED_ITEMS {
        items.splice(1..items.len() - 2, ["…".to_owned()]);
    }
    items.join(separator)
}

/// What `l1`, `l2` and `penalty` add to the objective, each with its sign.
pub(super) fn extra_terms(problem: &Problem, terms: &Terms) -> String {
    let sign = sign_of_extra_terms(problem);
    let mut text = String::new();
    let shrunk = if problem.weights().count() < problem.size() { "w" } else { "θ" };
    if terms.has_l1() {
        text += &format!(" {sign} λ₁‖{shrunk}‖₁");
    }
    if terms.l2.value() != 0.0 {
        text += &format!(" {sign} (λ/2)‖{shrunk}‖²");
    }
    if terms.penalty.is_some() {
        let sums = match (has_inequalities(problem), has_equalities(problem)) {
            (true, true) => "(Σmax(0, g)² + Σh²)",
            (true, false) => "Σmax(0, g)²",
            (false, _) => "Σh²",
        };
        text += &format!(" {sign} (μ/2){sums}");
    }
    text
}

/// The derivative of the `extra_terms` by the parameter `name`.
fn derivative_of_extra_terms(problem: &Problem, terms: &Terms, name: &str) -> String {
    let sign = sign_of_extra_terms(problem);
    let mut text = String::new();
    if terms.has_l1() {
        text += &format!(" {sign} λ₁·sign({name})");
    }
    if terms.l2.value() != 0.0 {
        text += &format!(" {sign} λ{name}");
    }
    if terms.penalty.is_some() && has_inequalities(problem) {
        text += &format!(" {sign} μΣmax(0, g)·∂g/∂{name}");
    }
    if terms.penalty.is_some() && has_equalities(problem) {
        text += &format!(" {sign} μΣh·∂h/∂{name}");
    }
    text
}

/// They always make the objective worse.
fn sign_of_extra_terms(problem: &Problem) -> char {
    if problem.maximize { '−' } else { '+' }
}

fn has_equalities(problem: &Problem) -> bool {
    problem.constraints.iter().any(|constraint| constraint.equality)
}

fn has_inequalities(problem: &Problem) -> bool {
    problem.constraints.iter().any(|constraint| !constraint.equality)
}

/// The derivatives of a typed function or model, one for each parameter.
pub fn derivatives(problem: &Problem, terms: &Terms) -> Vec<String> {
    let (symbol, formulas) = match &problem.objective {
        Objective::Function(function) => (function.title.as_str(), &function.derivatives.shown),
        Objective::Fit(fit) => match &fit.model {
            AnyModel::Formula(model) => ("h", &model.derivatives.shown),
            AnyModel::Linear(_) | AnyModel::Network(_) => return Vec::new(),
        },
    };
    let mut lines = Vec::new();
    for (name, formula) in problem.names.iter().zip(formulas) {
        let name = subscripted(name);
        let mut line = format!("∂{symbol}/∂{name} = {formula}");
        // A model's derivative is that of its prediction, to which nothing is added.
        if problem.fit().is_none() {
            line += &derivative_of_extra_terms(problem, terms, &name);
        }
        lines.push(line);
    }
    lines
}

/// Which columns of the data x and y stand for, where that is not obvious.
pub fn columns(problem: &Problem) -> Option<Message> {
    let fit = problem.fit()?;
    let mut definitions = Vec::new();
    if fit.is_linear() || fit.network().is_some() {
        for (index, name) in fit.data.features.iter().enumerate() {
            definitions.extend(definition(&feature_symbol(index, fit.data.width()), name));
        }
    }
    definitions.extend(definition("y", &fit.data.target));
    if definitions.is_empty() { None } else { Some(Message::list(definitions)) }
}

/// `x₁ = area`, unless the column is already named after its symbol.
fn definition(symbol: &str, column: &str) -> Option<String> {
    if symbol == column {
        return None;
    }
    Some(format!("{} = {}", subscripted(symbol), clip(column, MAX_COLUMN_NAME_WIDTH)))
}

/// How a description of the hyperparameters gives the rate.
#[derive(Clone, Copy, PartialEq)]
pub enum RateOrigin {
    Given,
    Automatic,
    /// A sweep has many.
    Varied,
}

/// The hyperparameters that a run's arithmetic uses.
pub fn tuning(plan: &Plan, tuning: &Tuning, kind: RateOrigin) -> Message {
    let mut parts = vec![tuning.optimizer.name().into(), rate(tuning, kind)];
    parts.extend(constants(&plan.problem, tuning));
    if let Some(batching) = tuning.batching {
        parts.push(format!("batch {} ({})", batching.size, batching.order.name()).into());
    }
    if let Some(search) = tuning.line_search {
        parts.push(format!("line-search {}", search.name()).into());
    }
    if plan.problem.fit().is_some_and(|fit| fit.data.scaling.is_some()) {
        parts.push(msg!("describe-standardized"));
    }
    Message::List(parts)
}

fn rate(tuning: &Tuning, kind: RateOrigin) -> Message {
    let base =
        if kind == RateOrigin::Varied { "lr".to_owned() } else { tuning.rate.shown(Precision::DEFAULT) };
    let formula = match &tuning.schedule {
        Some(schedule) => format!("γ = {base}·({})", schedule.text),
        None => format!("γ = {base}"),
    };
    if kind == RateOrigin::Automatic { msg!("describe-automatic", rate = formula) } else { formula.into() }
}

/// The value of each symbol in the schedule, the optimizer's rule and the objective.
fn constants(problem: &Problem, tuning: &Tuning) -> Vec<Message> {
    // No `..` here, so that a new hyperparameter cannot be forgotten.
    let Tuning { schedule, optimizer, terms, clip, rate: _, line_search: _, batching: _ } = tuning;
    let mut constants = Vec::new();
    if let Some(schedule) = schedule
        && let Some(horizon) = schedule.horizon
    {
        constants.push(constant("T", horizon as f64));
    }
    for (symbol, value) in optimizer.constants() {
        constants.push(constant(symbol, value.value()));
    }
    if let Some(clip) = clip {
        constants.push(constant("clip c", clip.value()));
    }
    let Terms { l1, l2, delta, penalty } = *terms;
    if terms.has_l1() {
        constants.push(constant("λ₁", l1.value()));
    }
    if l2.value() != 0.0 {
        constants.push(constant("λ", l2.value()));
    }
    if problem.fit().is_some_and(|fit| fit.loss == Loss::Huber) {
        constants.push(constant("δ", delta.value()));
    }
    if let Some(penalty) = penalty {
        constants.push(constant("μ", penalty.value()));
    }
    constants
}

fn constant(symbol: &str, value: f64) -> Message {
    format!("{symbol} = {}", number::brief(value)).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Lang;
    use crate::setup::testing::scene;

    #[test]
    fn a_long_linear_model_loses_its_middle() {
        let names = ["w1", "w2", "w3", "w4", "b"].map(str::to_owned);
        assert_eq!(linear_prediction(&names, 4), "w₁x₁ + … + w₄x₄ + b");
        assert_eq!(linear_prediction(&["w".into(), "b".into()], 1), "wx + b");
    }

    #[test]
    fn extra_terms_are_subtracted_when_climbing() {
        let scene = scene("function=-x^2 maximize=true l2=0.5");
        let plan = &scene.plans[0];
        let terms = &plan.tuning(0).terms;
        assert_eq!(extra_terms(&plan.problem, terms), " − (λ/2)‖θ‖²");
        assert!(derivatives(&plan.problem, terms)[0].ends_with(" − λx"));
    }

    #[test]
    fn only_the_hyperparameters_in_use_are_listed() {
        let scene = scene("function=x^2 lr=0.25 l2=0.5");
        let plan = &scene.plans[0];
        assert_eq!(tuning(plan, plan.tuning(0), RateOrigin::Given).say(Lang::En), "gd, γ = 0.25, λ = 0.5");
    }

    #[test]
    fn a_column_named_after_its_symbol_needs_no_definition() {
        assert_eq!(definition("x1", "x1"), None);
        assert_eq!(definition("x1", "area").unwrap(), "x₁ = area");
    }
}
