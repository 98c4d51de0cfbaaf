//! A problem and its settings, written as they were understood.

use crate::descent::{Plan, Tuning};
use crate::message::text::{clip, subscripted};
use crate::message::{Message, number};
use crate::msg;
use crate::objective::{AnyModel, Fit, Objective, Problem, Terms};
use crate::real::{Precision, Real};
use crate::setup::table::LR;
use crate::setup::{Origin, Scene};

/// Joins `items`, leaving out the middle of a long list.
fn abridged(mut items: Vec<String>, separator: &str) -> String {
    if items.len() > 4 {
        items.splice(1..items.len() - 2, ["…".to_owned()]);
    }
    items.join(separator)
}

/// h(x) as text.
pub fn prediction(problem: &Problem, fit: &Fit) -> String {
    let width = fit.data.width();
    let term = |(index, name): (usize, &String)| match index {
        _ if index == width => name.clone(),
        _ if width == 1 => format!("{name}x"),
        _ => subscripted(name) + &subscripted(&format!("x{}", index + 1)),
    };
    match &fit.model {
        AnyModel::Formula(model) => model.text.clone(),
        AnyModel::Linear(_) => abridged(problem.names.iter().enumerate().map(term).collect(), " + "),
    }
}

/// `L = …` or `f(x, y) = …`, with every term that is added to it. `inline` writes h out in full.
pub fn objective(problem: &Problem, terms: &Terms, inline: bool) -> String {
    let own = match &problem.objective {
        Objective::Function(function) => {
            format!(
                "{}({}) = {}",
                function.title,
                abridged(problem.names.iter().map(|name| subscripted(name)).collect(), ", "),
                function.text
            )
        }
        Objective::Fit(fit) => format!(
            "L = {}",
            fit.loss.formula(&if inline { prediction(problem, fit) } else { "h".to_owned() })
        ),
    };
    own + &extra_terms(problem, terms)
}

/// What `l2` and `penalty` add, each with its sign.
pub fn extra_terms(problem: &Problem, terms: &Terms) -> String {
    let mut text = String::new();
    let sign = if problem.maximize { '−' } else { '+' };
    if terms.l2.value() != 0.0 {
        text +=
            &format!(" {sign} (λ/2)‖{}‖²", if problem.weight_count() < problem.size() { "w" } else { "θ" });
    }
    if terms.penalty.is_some() {
        let sums = match (has(problem, false), has(problem, true)) {
            (true, true) => "(Σmax(0, g)² + Σh²)",
            (true, false) => "Σmax(0, g)²",
            _ => "Σh²",
        };
        text += &format!(" {sign} (μ/2){sums}");
    }
    text
}

/// The model, the objective and the constraints.
pub fn formulas(problem: &Problem, terms: &Terms) -> Vec<Message> {
    let model = problem.fit().map(|fit| prediction(problem, fit));
    let text = objective(problem, terms, model.as_ref().is_some_and(|h| h.chars().count() <= 6));
    let goal = if problem.maximize { msg!("describe-maximize", formula = text) } else { text.into() };
    let constraints = problem.constraints.first().map(|_| {
        msg!(
            "describe-constraints",
            constraints = Message::list(problem.constraints.iter().map(|constraint| &constraint.text))
        )
    });
    model.map(|h| format!("h(x) = {h}").into()).into_iter().chain([goal]).chain(constraints).collect()
}

/// The derivatives of a typed function or model.
pub fn derivatives(problem: &Problem, terms: &Terms) -> Vec<String> {
    let (symbol, shown) = match &problem.objective {
        Objective::Function(function) => (function.title.as_str(), &function.derivatives.shown),
        Objective::Fit(fit) => match &fit.model {
            AnyModel::Formula(model) => ("h", &model.derivatives.shown),
            AnyModel::Linear(_) => return Vec::new(),
        },
    };
    let sign = if problem.maximize { '−' } else { '+' };
    let line = |(name, text): (&String, &String)| {
        let name = subscripted(name);
        let l2 = (terms.l2.value() != 0.0).then(|| format!("λ{name}"));
        let penalties = [(false, format!("μΣmax(0, g)·∂g/∂{name}")), (true, format!("μΣh·∂h/∂{name}"))];
        let penalties =
            penalties.into_iter().filter(|(equality, _)| terms.penalty.is_some() && has(problem, *equality));
        // A model's derivative is that of its prediction, to which nothing is added.
        let added = l2.into_iter().chain(penalties.map(|(_, term)| term)).filter(|_| problem.fit().is_none());
        added.fold(format!("∂{symbol}/∂{name} = {text}"), |line, term| format!("{line} {sign} {term}"))
    };
    problem.names.iter().zip(shown).map(line).collect()
}

fn has(problem: &Problem, equality: bool) -> bool {
    problem.constraints.iter().any(|constraint| constraint.equality == equality)
}

/// Which columns x and y stand for, where that is not obvious.
pub fn columns(problem: &Problem) -> Option<Message> {
    let (fit, data) = problem.fit().map(|fit| (fit, &fit.data))?;
    let symbol = |index: usize| if data.width() == 1 { "x".to_owned() } else { format!("x{}", index + 1) };
    let features = data
        .features
        .iter()
        .enumerate()
        .filter(|_| fit.is_linear())
        .map(|(index, name)| (symbol(index), name));
    let renamed = features.chain([("y".to_owned(), &data.target)]).filter(|(symbol, name)| symbol != *name);
    let pairs: Vec<String> =
        renamed.map(|(symbol, name)| format!("{} = {}", subscripted(&symbol), clip(name, 40))).collect();
    (!pairs.is_empty()).then(|| Message::list(pairs))
}

/// How a description of the hyperparameters gives the rate.
#[derive(Clone, Copy, PartialEq)]
pub enum Rate {
    Given,
    Automatic,
    /// A sweep has many.
    Varied,
}

/// The hyperparameters that a run's arithmetic uses.
pub fn tuning(plan: &Plan, tuning: &Tuning, kind: Rate) -> Message {
    let base = if kind == Rate::Varied { "lr".to_owned() } else { tuning.rate.shown(Precision::DEFAULT) };
    let rate = tuning
        .schedule
        .as_ref()
        .map_or(format!("γ = {base}"), |schedule| format!("γ = {base}·({})", schedule.text));
    let rate = if kind == Rate::Automatic { msg!("describe-automatic", rate = rate) } else { rate.into() };
    let mut parts = vec![tuning.optimizer.name().into(), rate];
    let mut named = |name: &str, value: f64| parts.push(format!("{name} = {}", number::brief(value)).into());
    tuning
        .schedule
        .iter()
        .filter_map(|schedule| schedule.horizon)
        .for_each(|horizon| named("T", horizon as f64));
    for (symbol, value) in tuning.optimizer.constants() {
        named(symbol, value.value());
    }
    let huber = plan.problem.fit().is_some_and(|fit| fit.loss == crate::objective::Loss::Huber);
    let Terms { l2, delta, penalty } = tuning.terms;
    let terms =
        [("λ", Some(l2).filter(|l2| l2.value() != 0.0)), ("δ", huber.then_some(delta)), ("μ", penalty)];
    terms
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .for_each(|(name, value)| named(name, value.value()));
    parts.extend(
        tuning.batching.map(|batching| format!("batch {} ({})", batching.size, batching.order.name()).into()),
    );
    parts.extend(tuning.line_search.map(|search| format!("line-search {}", search.name()).into()));
    parts.extend(
        plan.problem.fit().filter(|fit| fit.data.scaling.is_some()).map(|_| msg!("describe-standardized")),
    );
    Message::List(parts)
}

/// The lines above a run's table.
pub fn run(scene: &Scene, run: usize) -> Vec<Message> {
    let plan = &scene.plans[run];
    let automatic = scene.setup.entry(LR, run, 0).is_some_and(|entry| entry.origin == Origin::Automatic);
    let mut lines = formulas(&plan.problem, &plan.tuning(0).terms);
    lines.extend(
        derivatives(&plan.problem, &plan.tuning(0).terms).into_iter().filter(|_| run == 0).map(Message::from),
    );
    lines.extend(columns(&plan.problem).filter(|_| run == 0));
    lines.push(tuning(plan, plan.tuning(0), if automatic { Rate::Automatic } else { Rate::Given }));
    let later = plan.phases.iter().skip(1).filter(|phase| phase.from <= plan.length()).take(8);
    lines.extend(later.map(|phase| {
        msg!("describe-change", t = phase.from, tuning = tuning(plan, &phase.tuning, Rate::Given))
    }));
    lines
}
