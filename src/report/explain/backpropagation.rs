//! A network's step in numbers: one row forward and back, and then one weight's update.

use super::{Detail, EquationParts, joined, landing, rate, scalar, step_count};
use crate::data::class_of;
use crate::descent::Plan;
use crate::descent::worked::WorkedStep;
use crate::message::text::{clip, pad_left, printable, subscripted};
use crate::message::{Locale, Message};
use crate::msg;
use crate::objective::network::{Activation, Connection, Quantity, RowTrace, Unit};
use crate::objective::{Fit, Loss, Network, softmax};
use crate::real::{Precision, Real, Traced, values};
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// What fits in the pane of an 80-column screen.
const MAX_WIDTH: usize = 76;
const MAX_LISTED_UNITS: usize = 8;
const MAX_TERMS: usize = 4;
const MAX_LABEL_WIDTH: usize = 24;

/// None for any other model.
pub(super) fn lines(
    plan: &Plan,
    worked: &WorkedStep,
    detail: Detail,
    locale: Locale,
) -> Option<Vec<Message>> {
    let problem = &plan.problem;
    let fit = problem.fit()?;
    let network = fit.network()?;
    let rows_in_step = worked.batch.as_ref().map_or(fit.data.len(), Vec::len);
    let pick = detail.pick.among(problem.size());
    let place = pick.row % rows_in_step;
    let position = worked.batch.as_ref().map_or(place, |batch| batch[place]);
    let y = fit.data.rows().y[position];
    let delta = plan.tuning(worked.t).terms.delta;
    let trace = RowTrace::new(network, fit.loss, delta, &worked.theta, fit.data.rows().features(position), y);
    let parameter = pick.parameters[0];
    let step =
        NetworkStep { plan, fit, network, worked, trace, y, parameter, precision: detail.precision, locale };

    let mut lines = vec![msg!("backprop-row", row = position + 1, rows = rows_in_step, y = step.target())];
    lines.extend(step.forward());
    lines.extend(step.backward());
    lines.extend(step.one_weight(rows_in_step));
    lines.extend(step_count(plan, worked.t));
    lines.extend(rate(plan, worked, detail.precision));
    for equation in &worked.equations {
        let parts = EquationParts::new(problem, worked.t, equation, parameter, detail);
        lines.extend(in_one_or_two_lines(
            &joined(&[&parts.left, &parts.rule]),
            &joined(&[&parts.numbers, &parts.result]),
        ));
    }
    lines.extend(landing(problem, worked, detail));
    Some(lines)
}

struct NetworkStep<'a> {
    plan: &'a Plan,
    fit: &'a Fit,
    network: &'a Network,
    worked: &'a WorkedStep,
    trace: RowTrace<Traced>,
    y: f64,
    parameter: usize,
    precision: Precision,
    locale: Locale,
}

impl NetworkStep<'_> {
    fn connection(&self) -> Connection {
        self.network.connection(self.parameter)
    }

    fn last_layer(&self) -> usize {
        self.network.hidden_layers().len()
    }

    fn number(&self, value: Traced) -> String {
        scalar(value, self.precision)
    }

    /// In brackets where it could be misread beside an operator.
    fn factor(&self, value: Traced) -> String {
        let number = self.number(value);
        if number.contains(['−', '/', 'e']) { format!("({number})") } else { number }
    }

    fn target(&self) -> String {
        let number = self.number(Traced::of(self.y));
        let Some(classes) = &self.fit.data.classes else { return number };
        let label = clip(&printable(&classes[class_of(self.y)]), MAX_LABEL_WIDTH);
        if self.fit.loss == Loss::Softmax {
            return msg!("backprop-class", label = label, output = class_of(self.y) + 1)
                .say(self.locale.lang);
        }
        if label.parse() == Ok(self.y) { number } else { format!("{number} ({label})") }
    }

    fn forward(&self) -> Vec<Message> {
        let bias = if self.fit.has_intercept() { " + b" } else { "" };
        let mut lines = vec![if self.network.is_deep() {
            msg!("backprop-forward", bias = bias, activation = self.network.activation.name())
        } else {
            msg!("backprop-forward-linear", bias = bias)
        }];
        let Connection { unit, input } = self.connection();
        let followed_input = if unit.layer == 0 { input } else { None };
        lines.push(self.vector_line("x", &self.trace.x, followed_input));
        for layer in 0..=self.last_layer() {
            lines.push(self.layer_line("z", Quantity::Sum, layer));
            if layer < self.last_layer() {
                lines.push(self.layer_line("a", Quantity::Output, layer));
            }
        }
        let outputs = self.trace.units.of_layer(Quantity::Sum, self.last_layer());
        if self.fit.loss == Loss::Softmax {
            let probabilities = crate::real::inexact(&softmax::probabilities(&values(outputs)));
            lines.push(self.vector_line("p", &probabilities, Some(class_of(self.y))));
        }
        let [formula, _] = self.fit.loss.row_formulas();
        let words = if self.fit.loss == Loss::Softmax {
            msg!("backprop-loss-softmax")
        } else {
            msg!("backprop-loss")
        };
        lines.push(
            words
                .with("layer", self.last_layer() + 1)
                .with("formula", formula)
                .with("loss", self.number(self.trace.loss)),
        );
        lines
    }

    fn backward(&self) -> Vec<Message> {
        let [_, formula] = self.fit.loss.row_formulas();
        let mut lines = vec![if self.network.is_deep() {
            msg!("backprop-backward", last = formula, slope = self.times_slope("a"))
        } else {
            msg!("backprop-backward-linear", last = formula)
        }];
        for layer in (0..=self.last_layer()).rev() {
            lines.push(self.layer_line("δ", Quantity::Delta, layer));
        }
        lines
    }

    /// `·f′(z)`, written in the unit's output `a`.
    fn times_slope(&self, a: &str) -> String {
        match self.network.activation {
            Activation::Linear => String::new(),
            activation => format!("·{}", activation.slope_formula(a)),
        }
    }

    fn layer_line(&self, letter: &str, quantity: Quantity, layer: usize) -> Message {
        let Connection { unit, input } = self.connection();
        let mut followed = None;
        if layer == unit.layer {
            followed = Some(unit.index);
        } else if layer + 1 == unit.layer {
            followed = input;
        }
        self.vector_line(
            &format!("{letter}{}", layer + 1),
            self.trace.units.of_layer(quantity, layer),
            followed,
        )
    }

    /// As many of `values` as fit, around the one that is `followed`.
    fn vector_line(&self, name: &str, values: &[Traced], followed: Option<usize>) -> Message {
        let line_of = |count: usize| {
            let shown = window(values.len(), count, followed.unwrap_or(0));
            let numbers = values[shown.clone()].iter().map(|value| self.number(*value));
            let list = with_gaps(numbers.collect(), &shown, values.len()).join(", ");
            let list = if values.len() == 1 { list } else { format!("({list})") };
            format!("{} = {list}", pad_left(name, 5))
        };
        let mut lines = (1..=MAX_LISTED_UNITS).rev().map(line_of);
        lines.find(|line| line.width() <= MAX_WIDTH).unwrap_or_else(|| line_of(1)).into()
    }

    /// The followed unit's own arithmetic, and how that gives the parameter's slope.
    fn one_weight(&self, rows_in_step: usize) -> Vec<Message> {
        let Connection { unit, input } = self.connection();
        let name = &self.plan.problem.names[self.parameter];
        let source = input.map(|input| self.name_of_input(unit.layer, input));
        let heading = match &source {
            Some(source) => msg!("backprop-weight", source = source),
            None => msg!("backprop-bias"),
        };
        let mut lines =
            vec![heading.with("name", name).with("unit", unit.index + 1).with("layer", unit.layer + 1)];
        lines.extend(self.sum_of(unit, input.unwrap_or(0)));
        lines.extend(self.delta_of(unit));

        let delta = self.trace.units.of_unit(Quantity::Delta, unit);
        let own = self.number(self.trace.gradient[self.parameter]);
        lines.push(match source.zip(input) {
            Some((source, input)) => {
                let product = format!(
                    "{}·{}",
                    self.number(delta),
                    self.factor(self.trace.inputs_of(unit.layer)[input])
                );
                format!("  ∂ℓ/∂{name} = {}·{source} = {product} = {own}", unit.name("δ")).into()
            }
            None => format!("  ∂ℓ/∂{name} = {} = {own}", unit.name("δ")).into(),
        });
        lines.extend(self.over_all_rows(rows_in_step));
        lines
    }

    fn name_of_input(&self, layer: usize, input: usize) -> String {
        match layer.checked_sub(1) {
            Some(before) => Unit { layer: before, index: input }.name("a"),
            None if self.trace.x.len() == 1 => "x".to_owned(),
            None => subscripted(&format!("x{}", input + 1)),
        }
    }

    /// z = Σ w·a + b
    fn sum_of(&self, unit: Unit, followed_input: usize) -> Vec<Message> {
        let layer = &self.network.layers()[unit.layer];
        let inputs = self.trace.inputs_of(unit.layer);
        let weight = |input: usize| self.worked.theta[layer.weight(unit.index, input)];
        let mut sum =
            self.sum_of_products(inputs.len(), followed_input, |input| [weight(input), inputs[input]]);
        if let Some(bias) = layer.bias(unit.index) {
            sum += &format!(" + {}", self.factor(self.worked.theta[bias]));
        }
        let result = self.number(self.trace.units.of_unit(Quantity::Sum, unit));
        vec![format!("  {} = {sum} = {result}", unit.name("z")).into()]
    }

    /// δ = (Σ w·δ′)·f′(z). The last layer's is the loss's own slope.
    fn delta_of(&self, unit: Unit) -> Option<Message> {
        let next = self.network.layers().get(unit.layer + 1)?;
        let later = self.trace.units.of_layer(Quantity::Delta, unit.layer + 1);
        let weight = |to: usize| self.worked.theta[next.weight(to, unit.index)];
        let sum = self.sum_of_products(later.len(), 0, |to| [weight(to), later[to]]);
        let slope = self.times_slope(&self.factor(self.trace.units.of_unit(Quantity::Output, unit)));
        let result = self.number(self.trace.units.of_unit(Quantity::Delta, unit));
        Some(format!("  {} = ({sum}){slope} = {result}", unit.name("δ")).into())
    }

    fn sum_of_products(
        &self,
        count: usize,
        followed: usize,
        factors: impl Fn(usize) -> [Traced; 2],
    ) -> String {
        let shown = window(count, if count <= MAX_TERMS { count } else { MAX_TERMS / 2 }, followed);
        let terms = shown.clone().map(|index| factors(index).map(|value| self.factor(value)).join("·"));
        with_gaps(terms.collect(), &shown, count).join(" + ")
    }

    /// From this row's slope to the one that the rule gets.
    fn over_all_rows(&self, rows: usize) -> Vec<Message> {
        let name = &self.plan.problem.names[self.parameter];
        let tuning = self.plan.tuning(self.worked.t);
        let whole = self.worked.gradient[self.parameter];
        let added = self.worked.extra.as_ref().map_or(Traced::ZERO, |extra| extra.gradient[self.parameter]);
        let origin = if tuning.optimizer.about().needs_batch {
            msg!("backprop-corrected")
        } else if self.fit.loss.divisor(rows) == 1.0 {
            msg!("backprop-sum", rows = rows)
        } else {
            msg!("backprop-mean", rows = rows)
        };
        let words = if added.value() == 0.0 || tuning.optimizer.about().needs_batch {
            msg!("backprop-slope")
        } else {
            msg!("backprop-slope-with-terms", own = self.number(whole - added), added = self.factor(added))
        };
        let mut lines =
            vec![words.with("name", name).with("origin", origin).with("slope", self.number(whole))];
        if tuning.is_proximal() {
            lines.push(msg!("explain-proximal"));
        }
        lines
    }
}

/// At most `count` of `length` places in a row, with `followed` among them.
fn window(length: usize, count: usize, followed: usize) -> Range<usize> {
    let first = (followed + 1).saturating_sub(count);
    first..length.min(first + count)
}

/// `items` are the `shown` ones of `length`. An ellipsis stands for the others.
fn with_gaps(mut items: Vec<String>, shown: &Range<usize>, length: usize) -> Vec<String> {
    if shown.start > 0 {
        items.insert(0, "…".to_owned());
    }
    if shown.end < length {
        items.push("…".to_owned());
    }
    items
}

fn in_one_or_two_lines(rule: &str, numbers: &str) -> Vec<Message> {
    let whole = format!("{rule} = {numbers}");
    if whole.width() <= MAX_WIDTH {
        vec![whole.into()]
    } else {
        vec![rule.into(), format!("   = {numbers}").into()]
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::explained;
    use super::*;
    use crate::setup::Pick;

    const SMALL: &str = "points=1,2,1 hidden=2 activation=relu start=0.5,0.25,-1,0.25,0,0,2,3,0.5 lr=0.1";

    fn following(parameter: usize) -> Detail {
        Detail { pick: Pick { parameters: [parameter, 0], row: 0 }, ..Detail::default() }
    }

    #[test]
    fn a_small_network_is_worked_as_by_hand() {
        let expected = [
            "Row 1, with y = 1",
            "Forward: z = W·a + b, then a = relu(z)",
            "    x = (1, 2)",
            "   z1 = (1, −0.5)",
            "   a1 = (1, 0)",
            "   z2 = 2.5",
            "Loss, with h = z2: ℓ = (h − y)²/2 = 1.125",
            "Backward: δ = ∂ℓ/∂z is h − y, then (Wᵀ·δ)·[a > 0]",
            "   δ2 = 1.5",
            "   δ1 = (3, 0)",
            "w1_1_2 weighs x₂ in unit 1 of layer 1",
            "  z1_1 = 0.5·1 + 0.25·2 + 0 = 1",
            "  δ1_1 = (2·1.5)·[1 > 0] = 3",
            "  ∂ℓ/∂w1_1_2 = δ1_1·x₂ = 3·2 = 6",
            "∂L/∂w1_1_2 = 6, from this one row",
            "w1_1_2⁽¹⁾ = w1_1_2⁽⁰⁾ − γ·∂L/∂w1_1_2 = 0.25 − 0.1·6 = −0.35",
        ];
        assert_eq!(explained(SMALL, following(1)), expected);
    }

    #[test]
    fn a_wide_layer_is_cut_around_the_unit_that_is_followed() {
        let lines = explained("generate=xor hidden=40,40 lr=0.1", following(79));
        assert!(lines.iter().any(|line| line.starts_with("   z1 = (…, ") && !line.contains("…)")));
        assert!(lines.iter().all(|line| line.width() <= MAX_WIDTH), "{lines:#?}");
    }

    #[test]
    fn what_l2_adds_is_told_apart() {
        let lines = explained(&format!("{SMALL} l2=2"), following(1));
        assert!(lines.iter().any(|line| line.starts_with("∂L/∂w1_1_2 = 6 + 0.5 = 6.5")), "{lines:#?}");
    }
}
