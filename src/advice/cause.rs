//! Why a run may have failed to reach a minimum.

use crate::message::Message;
use crate::named_choices;

named_choices! {
    pub enum Cause {
        /// The columns of the data differ much in size, or are far from zero.
        Unscaled = "unscaled",
        RateHigh = "rate-high",
        RateLow = "rate-low",
        IllConditioned = "ill-conditioned",
        Unbounded = "unbounded",
        /// A line parts the classes, so the loss falls for ever as the weights grow.
        Separable = "separable",
        /// The batches disagree.
        Noise = "noise",
        Kink = "kink",
        Plateau = "plateau",
        /// At rest on a saddle, or on a maximum when descending.
        Saddle = "saddle",
        /// A step went where the objective has no value.
        Domain = "domain",
        Singular = "singular",
        Stalled = "stalled",
        WeightDecay = "weight-decay",
        /// The user's `tol` was met far from any minimum.
        LooseTol = "loose-tol",
        /// It does far better on the fitted rows than on those that are held out.
        Overfit = "overfit",
        /// The units of a layer are alike, and so get alike steps.
        Symmetric = "symmetric",
        /// A network's target is far larger than what its first weights give.
        LargeTarget = "large-target",
        /// Every relu of some layer is off for every row.
        Dead = "dead",
        /// Next to no gradient reaches the first layer.
        Vanishing = "vanishing",
        Unfinished = "unfinished",
    }
}

impl Cause {
    pub fn words(self) -> Message {
        Message::new(format!("advice-{}", self.name()))
    }
}
