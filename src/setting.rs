//! What a setting is. One descriptor gives its flag, setup key, prompt word, panel row and help line.

use crate::message::Message;
use crate::real::Traced;

#[derive(Debug)]
pub struct Setting {
    pub name: &'static str,
    pub kind: Kind,
    pub scope: Scope,
    /// The value when none is given, written as a user would.
    pub default: Option<&'static str>,
    /// The word that switches it off, such as `full` for `batch`.
    pub off: Option<&'static str>,
    /// Whether `auto` leaves its value to the program.
    pub can_be_automatic: bool,
    /// Its letter in equations.
    pub symbol: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Flag,
    Number(Range),
    Count {
        least: u64,
    },
    Choice(fn() -> Vec<&'static str>),
    /// Text with a grammar of its own; the word names it in the help.
    Text(&'static str),
    /// As `Text`, but each one given is kept.
    Repeated(&'static str),
    Path,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    Positive,
    NonNegative,
    /// 0 ≤ x < 1
    BelowOne,
}

/// What changing a setting does to a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// Names the problem, and drops the settings of the one before.
    Source,
    /// Alters the problem or the start, so the run begins again.
    Problem,
    /// As `Problem`, but the runs of a race may differ in it.
    Variant,
    /// Applies from a step on.
    Hyper,
    /// Says when to stop, and alters no row.
    Stop,
    /// Holds other settings.
    Script,
    Presentation,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Flag(bool),
    Number(Traced),
    Count(u64),
    Text,
    Off,
    Automatic,
}

/// The word for [`Value::Automatic`].
pub const AUTOMATIC: &str = "auto";

impl Setting {
    pub const fn new(name: &'static str, scope: Scope, kind: Kind) -> Self {
        Self { name, kind, scope, default: None, off: None, can_be_automatic: false, symbol: "" }
    }

    /// A numeric hyperparameter.
    pub const fn number(name: &'static str, symbol: &'static str, range: Range) -> Self {
        Self::new(name, Scope::Hyper, Kind::Number(range)).written(symbol)
    }

    pub const fn or(mut self, default: &'static str) -> Self {
        self.default = Some(default);
        self
    }

    pub const fn off_with(mut self, word: &'static str) -> Self {
        self.off = Some(word);
        self
    }

    pub const fn or_automatic(mut self) -> Self {
        self.can_be_automatic = true;
        self
    }

    pub const fn written(mut self, symbol: &'static str) -> Self {
        self.symbol = symbol;
        self
    }

    pub fn help(&self) -> Message {
        Message::new(format!("setting-{}", self.name))
    }
}

/// Optimizers may share a name, such as `eps`, and differ in its default.
impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// Declares an enum whose variants users choose by name.
#[macro_export]
macro_rules! named_choices {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$doc])* $variant),+ }

        #[allow(dead_code)]
        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text),+ }
            }

            pub fn names() -> Vec<&'static str> {
                vec![$($text),+]
            }

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|choice| choice.name() == name)
            }
        }
    };
}
