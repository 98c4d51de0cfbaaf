//! The worked step as lines of text.

use super::describe;
use crate::descent::Plan;
use crate::descent::equation::{Equation, Notation, signed};
use crate::descent::worked::Worked;
use crate::message::text::{clip, pad_left, subscripted};
use crate::message::{Locale, Message};
use crate::msg;
use crate::objective::{Fit, Problem};
use crate::real::{Precision, Real, Traced};
use unicode_width::UnicodeWidthStr;

const MAX_PARAMETERS: usize = 8;
const MAX_ROWS: usize = 12;
/// What fits in the pane of an 80-column screen.
const WIDEST: usize = 76;

#[derive(Clone, Copy)]
pub struct Detail {
    pub precision: Precision,
    /// Whether the step's results are left as questions.
    pub hidden: bool,
}

impl Default for Detail {
    fn default() -> Self {
        Self { precision: Precision::DEFAULT, hidden: false }
    }
}

fn notation(problem: &Problem, t: u64, index: Option<usize>) -> Notation<'_> {
    let parameter = index.or((problem.size() == 1).then_some(0)).map(|index| problem.names[index].as_str());
    Notation { objective: problem.symbol(), parameter, only_parameter: problem.size() == 1, t }
}

/// The parts of one equation for one parameter: left side, rule, numbers, result.
pub fn parts(
    problem: &Problem,
    t: u64,
    equation: &Equation,
    index: usize,
    Detail { precision, hidden }: Detail,
) -> [String; 4] {
    let notation = notation(problem, t, Some(index));
    let numbers = equation
        .numbers(index, precision)
        .filter(|_| !(hidden && equation.builds_on_others))
        .unwrap_or_default();
    let result = if hidden { "?".to_owned() } else { signed(equation.results[index].shown(precision)) };
    [equation.left(&notation), equation.rule(&notation), numbers, result]
}

pub fn joined(parts: &[&String]) -> String {
    parts.iter().filter(|part| !part.is_empty()).map(|part| part.as_str()).collect::<Vec<_>>().join(" = ")
}

fn vector(values: &[Traced], precision: Precision) -> String {
    let shown: Vec<String> =
        values.iter().take(MAX_PARAMETERS).map(|value| signed(value.shown(precision))).collect();
    match values.len() {
        1 => shown.concat(),
        count => format!("({}{})", shown.join(", "), if count > MAX_PARAMETERS { ", …" } else { "" }),
    }
}

/// The whole step: the gradient's origin, then each equation as rule, numbers and result.
pub fn lines(plan: &Plan, worked: &Worked, detail: Detail, locale: Locale) -> Vec<String> {
    let (problem, t, precision) = (&plan.problem, worked.t, detail.precision);
    let whole = notation(problem, t, None);
    let mut lines = describe::derivatives(problem, &plan.tuning(t).terms);
    match problem.fit() {
        Some(_) if worked.shares.is_empty() => lines.push(msg!("explain-many-rows").say(locale.lang)),
        Some(fit) => lines.extend(shares(plan, fit, worked, precision, locale)),
        None => {}
    }
    if let Some((loss, slope)) = &worked.extra {
        let (terms, loss) =
            (describe::extra_terms(problem, &plan.tuning(t).terms), signed(loss.shown(precision)));
        lines.push(
            msg!(
                "explain-extra-terms",
                terms = terms.trim_start_matches([' ', '+']),
                loss = loss,
                slope = vector(slope, precision)
            )
            .say(locale.lang),
        );
        lines.extend(plan.tuning(t).terms.penalty.map(|_| msg!("explain-penalty").say(locale.lang)));
    }
    let loss = signed(worked.loss.shown(precision));
    lines.push(format!(
        "{} = {loss}    {} = {}",
        problem.symbol(),
        whole.slope(),
        vector(&worked.gradient, precision)
    ));
    let (phase, counted) = (plan.phase(t), |template: &&str| template.contains("{k}"));
    let count = phase.tuning.optimizer.equations().iter().any(counted).then(|| t - phase.optimizer_since + 1);
    lines.extend(count.map(|count| msg!("explain-count", count = count).say(locale.lang)));
    lines.extend(rate(plan, worked, precision).map(|line| line.say(locale.lang)));
    if let Some((name, values)) = worked.matrix.as_ref().filter(|_| problem.size() <= 4) {
        let rows: Vec<String> = values.chunks(problem.size()).map(|row| vector(row, precision)).collect();
        lines.push(format!("{name} = {}", rows.join(" ")));
    }
    for equation in &worked.equations {
        lines.extend(equation_lines(problem, t, equation, detail));
    }
    match &worked.landing {
        Ok(theta) if worked.projected && !detail.hidden => lines.push(
            msg!("explain-projected", name = whole.theta(t + 1), point = vector(theta, precision))
                .say(locale.lang),
        ),
        Ok(_) => {}
        Err(stop) => lines.push(stop.obstacle().say(locale.lang)),
    }
    lines.iter().map(|line| locale.spell(line)).collect()
}

fn equation_lines(problem: &Problem, t: u64, equation: &Equation, detail: Detail) -> Vec<String> {
    if problem.size() == 1 {
        return vec![joined(&parts(problem, t, equation, 0, detail).each_ref())];
    }
    let whole = notation(problem, t, None);
    let rule = format!("{} = {}", equation.left(&whole), equation.rule(&whole));
    if parts(problem, t, equation, 0, detail)[2].is_empty() {
        return vec![format!(
            "{rule} = {}",
            if detail.hidden { "?".to_owned() } else { vector(&equation.results, detail.precision) }
        )];
    }
    let component = |index: usize| {
        let [_, _, numbers, result] = parts(problem, t, equation, index, detail);
        format!("   {}: {numbers} = {result}", subscripted(&problem.names[index]))
    };
    let more = (problem.size() > MAX_PARAMETERS).then(|| "   …".to_owned());
    std::iter::once(rule).chain((0..problem.size().min(MAX_PARAMETERS)).map(component)).chain(more).collect()
}

fn rate(plan: &Plan, worked: &Worked, precision: Precision) -> Option<Message> {
    let (tuning, rate) = (plan.tuning(worked.t), worked.rate.shown(precision));
    if let Some(search) = tuning.line_search {
        return Some(msg!("explain-line-search", rate = rate, search = search.name()));
    }
    let schedule = tuning.schedule.as_ref()?;
    let (base, factor) = (tuning.rate.shown(precision), schedule.factor::<Traced>(worked.t).shown(precision));
    Some(format!("γ = {base}·({}) = {base}·{factor} = {rate}", schedule.text).into())
}

/// Each row's prediction, residual, loss and share of the gradient, and how they are put together.
fn shares(plan: &Plan, fit: &Fit, worked: &Worked, precision: Precision, locale: Locale) -> Vec<String> {
    let (problem, data, shown) = (&plan.problem, &fit.data, |value: Traced| signed(value.shown(precision)));
    let (features, parameters) =
        (if fit.data.width() <= 2 { fit.data.width() } else { 0 }, problem.size().min(3));
    let miss = if fit.loss.classifies() { "y·h" } else { "h − y" };
    let mut heading = vec![msg!("explain-row").say(locale.lang)];
    heading.extend(
        fit.data
            .features
            .iter()
            .take(features)
            .map(|name| subscripted(&clip(&crate::message::text::printable(name), 10))),
    );
    heading.extend(["y", "h", miss, "L"].map(str::to_owned));
    heading.extend(problem.names.iter().take(parameters).map(|name| format!("∂L/∂{}", subscripted(name))));
    let mut table = vec![heading];
    let mut sums = vec![Traced::ZERO; 1 + parameters];
    for (at, share) in &worked.shares {
        let y = Traced::of(data.y()[*at]);
        let prediction = share.outputs[0];
        let miss = if fit.loss.classifies() { y * prediction } else { prediction - y };
        let summed: Vec<Traced> =
            [share.loss].into_iter().chain(share.gradient().into_iter().take(parameters)).collect();
        sums.iter_mut().zip(&summed).for_each(|(sum, term)| *sum = *sum + *term);
        // Of many rows, the first few that pull at all are listed.
        if worked.shares.len() > MAX_ROWS && (share.is_idle() || table.len() > MAX_ROWS / 2) {
            continue;
        }
        let inputs = data
            .x()
            .index_axis_move(ndarray::Axis(0), *at)
            .into_iter()
            .take(features)
            .map(|x| Traced::of(*x));
        let cells = inputs.chain([y, prediction, miss]).chain(summed).map(shown);
        table.push([(at + 1).to_string()].into_iter().chain(cells).collect());
    }
    let idle = worked.shares.iter().filter(|(_, share)| share.is_idle()).count();
    let unlisted = worked.shares.len() + 1 - table.len();
    let total = |label: String, divisor: f64| {
        let cells = sums.iter().map(|sum| shown(*sum / Traced::of(divisor)));
        [label].into_iter().chain(vec![String::new(); features + 3]).chain(cells).collect()
    };
    table.push(total("Σ".into(), 1.0));
    let divisor = fit.loss.divisor(worked.shares.len());
    table.extend((divisor != 1.0).then(|| total(format!("Σ/{divisor}"), divisor)));
    let more =
        (unlisted > 0).then(|| msg!("explain-unlisted", rows = unlisted, idle = idle).say(locale.lang));
    // The features are the first to go, since the data can be seen elsewhere.
    let whole = aligned(&table, locale);
    table.iter_mut().for_each(|row| _ = row.drain(1..1 + features));
    let fitting = if whole[0].width() <= WIDEST { whole } else { aligned(&table, locale) };
    fitting.into_iter().chain(more).collect()
}

fn aligned(table: &[Vec<String>], locale: Locale) -> Vec<String> {
    let table: Vec<Vec<String>> =
        table.iter().map(|row| row.iter().map(|cell| locale.spell(cell)).collect()).collect();
    let width = |column: usize| table.iter().map(|row| row[column].width()).max().unwrap_or(0);
    table
        .iter()
        .map(|row| {
            row.iter()
                .enumerate()
                .map(|(column, cell)| pad_left(cell, width(column)))
                .collect::<Vec<_>>()
                .join("  ")
        })
        .collect()
}
