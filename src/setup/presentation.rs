//! The choices about how things are shown.

use crate::named_choices;

named_choices! {
    /// What the chart shows.
    pub enum View {
        /// Loss against one parameter.
        Slice = "slice",
        /// Loss against two, from above.
        Contour = "contour",
        Surface = "surface",
        /// The data and the model.
        Data = "data",
        /// Loss against time.
        Loss = "loss",
        /// The learning rate against time.
        Rate = "rate",
        /// The gradient's length against time, layer by layer.
        Gradient = "gradient",
        /// A network's layers, and what each unit computes.
        Network = "network",
        /// Each weight's value.
        Weights = "weights",
        /// The result against the learning rate.
        Sweep = "sweep",
    }
}

named_choices! {
    /// What charts are drawn with.
    pub enum Glyphs {
        Pixels = "pixels",
        Braille = "braille",
        Blocks = "blocks",
        Ascii = "ascii",
    }
}

named_choices! {
    pub enum ColorChoice {
        Auto = "auto",
        Always = "always",
        Never = "never",
    }
}

impl View {
    /// Whether its horizontal axis counts steps, epochs or rows.
    pub fn is_against_time(self) -> bool {
        match self {
            Self::Loss | Self::Rate | Self::Gradient => true,
            Self::Slice
            | Self::Contour
            | Self::Surface
            | Self::Data
            | Self::Network
            | Self::Weights
            | Self::Sweep => false,
        }
    }
}
