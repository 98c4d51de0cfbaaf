//! What an update rule is, and what it is given to work with.

use super::Notes;
use crate::data::Rows;
use crate::descent::{LineSearch, Stop};
use crate::objective::{Evaluator, Terms};
use crate::real::{Real, Traced};
use crate::setting::{Setting, SettingValues};
use ndarray::Array2;
use std::ops::Range;

/// An optimizer's arithmetic. A rule is a value that holds its own settings; what it remembers from step
/// to step is in [`Step::state`], so that any row can be resumed.
pub trait Rule {
    const ABOUT: About;

    /// Reads the settings that [`About::settings`] lists.
    fn from_settings(settings: &dyn SettingValues) -> Self;

    /// Writes the next θ, and brings the state up to date. The move must be linear in the rate, which line
    /// searches rely on.
    fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop>;

    /// The rule as the worked step shows it. A name in braces is replaced by its value: `θ`, `g`, `γ`, `k`
    /// (the rule's own step number), a constant, a state vector, or an intermediate that the rule recorded.
    /// The equation of θ comes last.
    fn equations(&self) -> Vec<&str>;

    /// The names of its state vectors, each as long as θ.
    fn state_names(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Its numeric settings, by their symbols.
    fn constants(&self) -> Vec<(&str, Traced)> {
        Vec::new()
    }

    /// Improves a batch's gradient before the row is written.
    #[inline(always)]
    fn correct_gradient<R: Real>(&self, _: BatchGradient<R>) {}

    /// Which of `size` parameters its step number `count` moves.
    fn moved_parameters(&self, _count: u64, size: usize) -> Range<usize> {
        0..size
    }

    /// How it behaves on a quadratic, if curvature sets a limit to its rate.
    fn stability(&self) -> Option<Stability> {
        None
    }

    #[inline(always)]
    fn about(&self) -> &'static About {
        &Self::ABOUT
    }
}

/// What holds for a rule whatever its settings.
#[derive(Debug)]
pub struct About {
    pub name: &'static str,
    pub settings: &'static [&'static Setting],
    /// The name of a matrix that it keeps after its state vectors.
    pub matrix: Option<&'static str>,
    pub scale: RateScale,
    pub carries_momentum: bool,
    pub needs_batch: bool,
    pub needs_hessian: bool,
    /// Whether `l1` is a proximal step after the rule's own, which leaves exact zeros.
    pub is_proximal: bool,
    /// The search that it uses unless told otherwise.
    pub line_search: Option<LineSearch>,
}

impl About {
    /// A rule with no settings and no special needs.
    pub(super) const fn new(name: &'static str, scale: RateScale) -> Self {
        Self {
            name,
            settings: &[],
            matrix: None,
            scale,
            carries_momentum: false,
            needs_batch: false,
            needs_hessian: false,
            is_proximal: false,
            line_search: None,
        }
    }
}

/// What the learning rate multiplies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RateScale {
    /// The gradient, so curvature decides the rate, and projection leads to the right point.
    Gradient,
    /// A step of about unit length.
    Normalised { default_rate: f64 },
    /// A step that already has the right length.
    Curvature,
}

#[derive(Clone, Copy, Debug)]
pub struct Stability {
    /// The run diverges above `stretch`·2/λmax.
    pub stretch: f64,
    /// From this condition number up, `stretch`·2/(λmax + λmin) is the one fastest rate.
    pub best_from_condition: f64,
}

/// What a rule reads and writes. The gradient is negated when climbing, so every rule descends.
pub struct Step<'a, R> {
    pub theta: &'a [R],
    pub gradient: &'a [R],
    pub rate: R,
    /// This optimizer's own step number, from 1.
    pub count: u64,
    /// Computes the Hessian at θ.
    pub hessian: &'a mut dyn FnMut() -> Array2<R>,
    /// For what is dear and does not depend on the rate: empty at a new row, and kept while a line search
    /// tries other rates.
    pub cache: &'a mut Vec<R>,
    /// The state vectors one after another, then any matrix. All zero at the first step.
    pub state: &'a mut [R],
    /// Where the next θ goes.
    pub next: &'a mut [R],
    /// Record here each intermediate that an equation defines, or the worked step cannot show it.
    pub notes: &'a mut Notes<R>,
}

/// A batch's gradient, with what a rule may look at to correct it.
pub struct BatchGradient<'a, R> {
    pub evaluator: &'a mut Evaluator<R>,
    pub terms: &'a Terms,
    pub batch: Rows<'a>,
    pub theta: &'a [R],
    /// Known at an epoch's start.
    pub full_gradient: Option<&'a [R]>,
    pub is_first_step: bool,
    pub gradient: &'a mut [R],
    pub state: &'a mut [R],
    pub notes: &'a mut Notes<R>,
}

/// Takes steps by hand, for each rule's own tests.
#[cfg(test)]
pub mod testing {
    use super::{Notes, Rule, Step};
    use ndarray::array;

    /// θ after one step for each of `gradients`, from θ = 1.
    pub fn after_steps(rule: &impl Rule, rate: f64, gradients: &[f64]) -> f64 {
        let mut theta = [1.0];
        let mut state = vec![0.0; rule.state_names().len() + usize::from(rule.about().matrix.is_some())];
        for (gradient, count) in gradients.iter().zip(1..) {
            let mut next = [0.0];
            let step = Step {
                theta: &theta,
                gradient: &[*gradient],
                rate,
                count,
                hessian: &mut || array![[4.0]],
                cache: &mut Vec::new(),
                state: &mut state,
                next: &mut next,
                notes: &mut Notes::default(),
            };
            rule.update(step).unwrap();
            theta = next;
        }
        theta[0]
    }

    #[track_caller]
    pub fn assert_near(found: f64, expected: f64) {
        assert!((found - expected).abs() < 1e-7, "{found} is not {expected}");
    }
}

#[cfg(test)]
mod tests {
    use super::testing::after_steps;
    use super::*;
    use crate::formula::{Formula, Tape};
    use crate::setting::Defaults;
    use std::sync::Arc;

    /// θ ← θ − γ·f(g), for a formula f.
    struct Typed {
        direction: Arc<Tape>,
        equation: String,
    }

    impl Rule for Typed {
        const ABOUT: About = About::new("typed", RateScale::Gradient);

        fn from_settings(_: &dyn SettingValues) -> Self {
            let formula = Formula::parse("sign(g)", &[]).unwrap();
            Self {
                direction: Arc::new(formula.compile()), equation: format!("θ = {{θ}} − {{γ}}·{formula}")
            }
        }

        fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
            step.next[0] = step.theta[0] - step.rate * self.direction.once(step.gradient);
            Ok(())
        }

        fn equations(&self) -> Vec<&str> {
            vec![&self.equation]
        }
    }

    #[test]
    fn a_rule_can_hold_a_compiled_formula() {
        let rule = Typed::from_settings(&Defaults);
        assert_eq!(after_steps(&rule, 0.25, &[8.0, 3.0]), 0.5);
        assert_eq!(rule.equations(), ["θ = {θ} − {γ}·sign(g)"]);
    }
}
