//! The update rules. To add one, write a file with a [`Rule`] in it, and name it in the two lists below.

mod adagrad;
mod adam;
mod adamw;
mod adaptive;
mod bfgs;
mod coordinate;
mod gd;
mod momentum;
mod nesterov;
mod newton;
mod notes;
mod rmsprop;
mod rule;
mod svrg;

use super::Stop;
use crate::objective::Problem;
use crate::real::{Real, Traced};
use crate::setting::{Setting, SettingValues};
pub use bfgs::Bfgs;
pub use gd::Gd;
pub use newton::Newton;
pub use notes::{GRADIENT_LENGTH, HESSIAN, Notes, UNPROJECTED, UNSHRUNK};
use rule::Rule;
pub use rule::{About, BatchGradient, RateScale, Stability, Step};
use std::ops::Range;

/// Declares [`Optimizer`] with a variant for each rule, in the order in which users see them.
macro_rules! optimizers {
    ($($file:ident::$rule:ident),+ $(,)?) => {
        /// An update rule with the values of its settings. It is an enum so that a step can be inlined.
        #[derive(Clone, Debug, PartialEq, Hash)]
        pub enum Optimizer { $($rule($file::$rule)),+ }

        impl OptimizerKind {
            pub const ALL: &[Self] = &[$(Self {
                about: &$file::$rule::ABOUT,
                build: |settings| Optimizer::$rule($file::$rule::from_settings(settings)),
            }),+];
        }

        /// Evaluates an expression on the rule inside an optimizer, whichever it is.
        macro_rules! with_rule {
            ($optimizer:expr, $name:ident => $expression:expr) => {
                match $optimizer { $(Optimizer::$rule($name) => $expression),+ }
            };
        }
    };
}

optimizers! {
    gd::Gd,
    momentum::Momentum,
    nesterov::Nesterov,
    adagrad::Adagrad,
    rmsprop::Rmsprop,
    adam::Adam,
    adamw::Adamw,
    newton::Newton,
    bfgs::Bfgs,
    svrg::Svrg,
    coordinate::Coordinate,
}

/// A rule that users can choose by name, before its settings are known.
pub struct OptimizerKind {
    pub about: &'static About,
    pub build: fn(&dyn SettingValues) -> Optimizer,
}

impl OptimizerKind {
    pub const DEFAULT: &Self = &Self::ALL[0];

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|kind| kind.about.name == name)
    }

    pub fn names() -> Vec<&'static str> {
        Self::ALL.iter().map(|kind| kind.about.name).collect()
    }

    pub fn takes(&self, setting: &Setting) -> bool {
        self.about.settings.contains(&setting)
    }
}

/// Each method but the last four is the [`Rule`]'s of the same name.
impl Optimizer {
    #[inline(always)]
    pub fn about(&self) -> &'static About {
        with_rule!(self, rule => rule.about())
    }

    #[inline(always)]
    pub fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
        with_rule!(self, rule => rule.update(step))
    }

    #[inline(always)]
    pub fn correct_gradient<R: Real>(&self, batch: BatchGradient<R>) {
        with_rule!(self, rule => rule.correct_gradient(batch));
    }

    pub fn state_names(&self) -> Vec<&str> {
        with_rule!(self, rule => rule.state_names())
    }

    pub fn constants(&self) -> Vec<(&str, Traced)> {
        with_rule!(self, rule => rule.constants())
    }

    pub fn equations(&self) -> Vec<&str> {
        with_rule!(self, rule => rule.equations())
    }

    pub fn moved_parameters(&self, count: u64, size: usize) -> Range<usize> {
        with_rule!(self, rule => rule.moved_parameters(count, size))
    }

    pub fn stability(&self) -> Option<Stability> {
        with_rule!(self, rule => rule.stability())
    }

    pub fn name(&self) -> &'static str {
        self.about().name
    }

    /// Whether `other` is the same rule, whatever its settings, so that it can go on from this one's state.
    pub fn is_same_rule(&self, other: &Self) -> bool {
        self.name() == other.name()
    }

    /// How many numbers it remembers for `size` parameters.
    pub fn state_length(&self, size: usize) -> usize {
        let matrix = if self.about().matrix.is_some() { size * size } else { 0 };
        self.state_names().len() * size + matrix
    }

    /// Roughly the nanoseconds that a step takes beyond the gradient.
    pub fn extra_cost(&self, problem: &Problem) -> f64 {
        const PER_NUMBER: f64 = 3.0;
        if self.about().needs_hessian {
            return problem.hessian_cost();
        }
        PER_NUMBER * (problem.size() + self.state_length(problem.size())) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setting::Defaults;

    #[test]
    fn each_kind_builds_the_rule_of_its_name() {
        for kind in OptimizerKind::ALL {
            assert_eq!((kind.build)(&Defaults).name(), kind.about.name);
        }
    }

    #[test]
    fn each_constant_has_the_symbol_of_one_of_its_settings() {
        for kind in OptimizerKind::ALL {
            let optimizer = (kind.build)(&Defaults);
            let constants: Vec<&str> = optimizer.constants().into_iter().map(|(symbol, _)| symbol).collect();
            let symbols: Vec<&str> =
                kind.about.settings.iter().filter_map(|setting| setting.symbol).collect();
            assert_eq!(constants, symbols, "{}", kind.about.name);
        }
    }

    #[test]
    fn a_matrix_comes_after_the_state_vectors() {
        assert_eq!(Optimizer::Bfgs(Bfgs).state_length(3), 2 * 3 + 9);
        assert_eq!(Optimizer::Gd(Gd).state_length(3), 0);
    }
}
