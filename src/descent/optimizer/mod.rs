//! The update rules. To add one, write a file with a [`Rule`] in it and name it in the list below.

mod adaptive;

use super::{LineSearch, Stop};
use crate::data::Rows;
use crate::objective::{Evaluator, Problem, Terms};
use crate::real::{Real, Traced};
use crate::setting::Setting;

macro_rules! register {
    ($($file:ident::$rule:ident),+ $(,)?) => {
        $(mod $file;)+

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Optimizer { $($rule),+ }

        impl Optimizer {
            pub const ALL: &[Self] = &[$(Self::$rule),+];

            #[inline(always)]
            pub fn about(self) -> &'static About {
                match self { $(Self::$rule => &<$file::$rule as Rule>::ABOUT),+ }
            }

            #[inline(always)]
            pub fn update<R: Real>(self, step: Step<R>) -> Result<(), Stop> {
                match self { $(Self::$rule => $file::$rule::update(step)),+ }
            }

            #[inline(always)]
            pub fn correct_gradient<R: Real>(self, probe: Probe<R>) {
                match self { $(Self::$rule => $file::$rule::correct_gradient(probe)),+ }
            }

            pub fn equations(self, options: &[Traced]) -> Vec<&'static str> {
                match self { $(Self::$rule => $file::$rule::equations(options)),+ }
            }

            pub fn stability(self, options: &[Traced]) -> Option<Stability> {
                match self { $(Self::$rule => $file::$rule::stability(options)),+ }
            }
        }
    };
}

register! {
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
}

pub trait Rule {
    const ABOUT: About;

    fn update<R: Real>(step: Step<R>) -> Result<(), Stop>;

    /// The rule as the worked step shows it. A name in braces is replaced by its value: `θ`, `g`, `γ`,
    /// `k` (the rule's own step number), a setting's symbol, a state vector, or an intermediate that the rule recorded.
    fn equations(options: &[Traced]) -> Vec<&'static str>;

    /// Improves a batch's gradient before the row is written.
    #[inline(always)]
    fn correct_gradient<R: Real>(_: Probe<R>) {}

    /// How it behaves on a quadratic, if curvature sets a limit to its rate.
    fn stability(_options: &[Traced]) -> Option<Stability> {
        None
    }
}

#[derive(Debug)]
pub struct About {
    pub name: &'static str,
    pub settings: &'static [Setting],
    /// The names of its state vectors, each as long as θ.
    pub state: &'static [&'static str],
    /// The name of a matrix that it keeps after them.
    pub matrix: Option<&'static str>,
    pub scale: Scale,
    pub carries_momentum: bool,
    pub needs_batch: bool,
    /// The search that it uses unless told otherwise.
    pub line_search: Option<LineSearch>,
}

impl About {
    const fn named(name: &'static str, scale: Scale) -> Self {
        Self {
            name,
            settings: &[],
            state: &[],
            matrix: None,
            scale,
            carries_momentum: false,
            needs_batch: false,
            line_search: None,
        }
    }
}

/// What the learning rate multiplies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// The gradient, so curvature decides the rate, and projection leads to the right point.
    Gradient,
    /// A step of about unit length; the number is a usual rate.
    Normalised(f64),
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
    pub options: &'a [Traced],
    pub hessian: &'a mut dyn FnMut() -> ndarray::Array2<R>,
    /// Empty at a new row, and kept while a line search tries other rates.
    pub memo: &'a mut Vec<R>,
    pub state: &'a mut [R],
    pub next: &'a mut [R],
    pub notes: &'a mut Notes<R>,
}

impl<R: Real> Step<'_, R> {
    #[inline(always)]
    fn options<const N: usize>(&self) -> [R; N] {
        std::array::from_fn(|index| R::from_traced(self.options[index]))
    }
}

/// What a rule may look at to correct a batch's gradient.
pub struct Probe<'a, R> {
    pub evaluator: &'a mut Evaluator<R>,
    pub terms: &'a Terms,
    pub batch: Rows<'a>,
    pub theta: &'a [R],
    /// Known at an epoch's start.
    pub full_gradient: Option<&'a [R]>,
    /// Whether this is the optimizer's first row.
    pub first: bool,
    pub gradient: &'a mut [R],
    pub state: &'a mut [R],
    pub notes: &'a mut Notes<R>,
}

/// The intermediates that a rule reports, for the worked step. With plain floats it stays empty.
#[derive(Clone, Debug)]
pub struct Notes<R>(Vec<(&'static str, R)>);

impl<R> Default for Notes<R> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<R: Real> Notes<R> {
    /// Where the rule led, before projection.
    pub const UNPROJECTED: &'static str = "θ′";
    pub const HESSIAN: &'static str = "H";

    /// Records the next component of `name`, and hands the value back.
    #[inline(always)]
    pub fn record(&mut self, name: &'static str, value: R) -> R {
        if R::TRACED {
            self.0.push((name, value));
        }
        value
    }

    pub fn record_all(&mut self, name: &'static str, values: &[R]) {
        if R::TRACED {
            self.0.extend(values.iter().map(|value| (name, *value)));
        }
    }

    pub fn get(&self, name: &str) -> Vec<R> {
        self.0.iter().filter(|(its, _)| *its == name).map(|(_, value)| *value).collect()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl Optimizer {
    pub fn name(self) -> &'static str {
        self.about().name
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|optimizer| optimizer.name() == name)
    }

    pub fn state_length(self, size: usize) -> usize {
        self.about().state.len() * size + self.about().matrix.map_or(0, |_| size * size)
    }

    /// What a step costs beyond the gradient.
    pub fn extra_cost(self, problem: &Problem) -> f64 {
        match self.about() {
            About { scale: Scale::Curvature, matrix: None, .. } => problem.curvature_cost(),
            _ => 3.0 * (problem.size() + self.state_length(problem.size())) as f64,
        }
    }
}
