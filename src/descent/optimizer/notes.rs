//! The intermediates that a step reports, for the worked step.

use crate::real::Real;

/// The name of where the rule led, before projection.
pub const UNPROJECTED: &str = "θ′";
/// The same before `l1` shrinks the weights.
pub const UNSHRUNK: &str = "u";
/// Before clipping.
pub const GRADIENT_LENGTH: &str = "‖∇‖";
pub const HESSIAN: &str = "H";

/// Named values, a component at a time. With plain floats it stays empty, and costs nothing.
#[derive(Clone, Debug)]
pub struct Notes<R>(Vec<(&'static str, R)>);

impl<R> Default for Notes<R> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<R: Real> Notes<R> {
    /// Records the next component of `name`.
    #[inline(always)]
    pub fn record(&mut self, name: &'static str, value: R) {
        if R::TRACED {
            self.0.push((name, value));
        }
    }

    pub fn record_all(&mut self, name: &'static str, values: &[R]) {
        if R::TRACED {
            self.0.extend(values.iter().map(|value| (name, *value)));
        }
    }

    pub fn get(&self, name: &str) -> Vec<R> {
        self.0.iter().filter(|(recorded, _)| *recorded == name).map(|(_, value)| *value).collect()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}
