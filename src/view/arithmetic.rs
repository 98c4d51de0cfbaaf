//! The next step's arithmetic in one line, for the footer.

use super::pane;
use super::pen::width;
use crate::app::App;
use crate::descent::equation::{Equation, signed};
use crate::descent::worked::WorkedStep;
use crate::message::Locale;
use crate::msg;
use crate::real::Traced;
use crate::report::explain::{EquationParts, joined};

const EQUATION_GAP: &str = "    ";

/// An equation for one parameter: `left = rule = numbers = result`.
struct WrittenEquation {
    left: String,
    rule: String,
    numbers: String,
    result: String,
    /// Where a constraint then moves the result; empty if it does not.
    projection: String,
}

/// The fullest form of the next step that fits in `room`, or else why there is no step.
pub fn next_step(locale: Locale, app: &App, worked: &WorkedStep, room: u16) -> String {
    let landing = match &worked.landing {
        Ok(landing) => landing,
        Err(stop) => return locale.say(&stop.obstacle()),
    };
    // The last equation updates the parameters; those before it update the optimizer's state.
    let Some((update, earlier)) = worked.equations.split_last() else { return String::new() };
    let update_of = |parameter: usize| WrittenEquation {
        projection: projection(locale, app, worked, landing[parameter]),
        ..WrittenEquation::new(app, worked.t, update, parameter)
    };
    let [across, up] = app.camera().axes;
    let state: Vec<WrittenEquation> =
        earlier.iter().map(|equation| WrittenEquation::new(app, worked.t, equation, across)).collect();
    let second = (up != across).then(|| update_of(up));
    let forms = forms(&state, &update_of(across), second.as_ref());
    forms.iter().map(|form| locale.spell(form)).find(|form| width(form) <= room).unwrap_or_default()
}

fn projection(locale: Locale, app: &App, worked: &WorkedStep, landing: Traced) -> String {
    let detail = pane::detail(app);
    if !worked.projected || detail.hidden {
        return String::new();
    }
    locale.say(&msg!("footer-projected", value = signed(landing.shown(detail.precision))))
}

/// Ways of writing the step, the fullest first. `first` and `second` update the chart's parameters.
fn forms(
    state: &[WrittenEquation],
    first: &WrittenEquation,
    second: Option<&WrittenEquation>,
) -> Vec<String> {
    let mut everything: Vec<String> = state.iter().map(WrittenEquation::without_rule).collect();
    everything.push(first.update_in_full());
    if let Some(second) = second {
        everything.push(second.update_in_full());
    }

    let mut forms = vec![everything.join(EQUATION_GAP)];
    if let Some(second) = second {
        forms.push([first.update_without_rule(), second.update_without_rule()].join(EQUATION_GAP));
    }
    forms.extend([
        first.update_in_full(),
        first.update_without_rule(),
        joined(&[&first.left, &first.rule, &first.result]),
        joined(&[&first.left, &first.result]),
    ]);
    forms
}

impl WrittenEquation {
    fn new(app: &App, t: u64, equation: &Equation, parameter: usize) -> Self {
        let problem = &app.session().plan().problem;
        let EquationParts { left, rule, numbers, result } =
            EquationParts::new(problem, t, equation, parameter, pane::detail(app));
        Self { left, rule, numbers, result, projection: String::new() }
    }

    fn without_rule(&self) -> String {
        joined(&[&self.left, &self.numbers, &self.result])
    }

    fn update_in_full(&self) -> String {
        self.with_projection(&joined(&[&self.left, &self.rule, &self.numbers, &self.result]))
    }

    fn update_without_rule(&self) -> String {
        self.with_projection(&self.without_rule())
    }

    fn with_projection(&self, equation: &str) -> String {
        format!("{equation} {}", self.projection).trim_end().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn equation(left: &str) -> WrittenEquation {
        WrittenEquation {
            left: left.into(),
            rule: "rule".into(),
            numbers: "3 − 1".into(),
            result: "2".into(),
            projection: String::new(),
        }
    }

    #[test]
    fn each_form_leaves_out_more() {
        let expected = [
            "v = 3 − 1 = 2    a = rule = 3 − 1 = 2    b = rule = 3 − 1 = 2",
            "a = 3 − 1 = 2    b = 3 − 1 = 2",
            "a = rule = 3 − 1 = 2",
            "a = 3 − 1 = 2",
            "a = rule = 2",
            "a = 2",
        ];
        assert_eq!(forms(&[equation("v")], &equation("a"), Some(&equation("b"))), expected);
    }

    #[test]
    fn a_projection_follows_the_result() {
        let projected = WrittenEquation { projection: "→ 1".into(), ..equation("a") };
        assert_eq!(projected.update_without_rule(), "a = 3 − 1 = 2 → 1");
    }
}
