//! Descent itself: the optimizers, and the one stepper that everything else drives.

mod auto_rate;
pub mod constraint;
pub mod diagnosis;
pub(crate) mod equation;
mod history;
mod line_search;
pub mod optimizer;
mod order;
mod plan;
mod row;
mod sampler;
mod schedule;
mod stepper;
pub(crate) mod sweep;
mod watch;
pub mod worked;

use crate::message::Message;
use crate::named_choices;
pub use auto_rate::{automatic_rate, cost_of_automatic_rate};
pub use history::{History, Series};
pub use line_search::LineSearch;
pub use order::Order;
pub use plan::{Batching, Limits, Phase, Plan, Tolerance, Tuning};
pub use row::{BestHoldout, Row, SavedRow};
pub use schedule::Schedule;
pub use stepper::Stepper;
pub use watch::{SMALL_GRADIENT, Watch};

/// A parameter, gradient or loss beyond this has diverged.
pub const DIVERGED: f64 = 1e100;

named_choices! {
    /// Why a run ended.
    pub enum Stop {
        /// It has taken all its steps or epochs.
        Steps = "steps",
        Converged = "converged",
        /// The held-out loss has stopped improving.
        Early = "early",
        Diverged = "diverged",
        /// The objective, or the rate, has no value where the step leads.
        Undefined = "undefined",
        /// The Hessian has no inverse.
        Singular = "singular",
        /// A line search or a projection finds nowhere to go.
        Stalled = "stalled",
    }
}

impl Stop {
    pub fn word(self) -> Message {
        Message::new(format!("stop-{}", self.name()))
    }

    /// Why no step can be taken.
    pub fn obstacle(self) -> Message {
        Message::new(format!("cannot-{}", self.name()))
    }
}
