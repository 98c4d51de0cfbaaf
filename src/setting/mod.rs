//! What a setting is. One descriptor gives its flag, its key in a setup file, its word at the prompt, its
//! row in the panel and its line of help. The descriptors themselves are in `setup::table`.

mod choices;
mod condition;
mod steps;
mod value;

use crate::message::Message;
pub use condition::Condition;
pub use steps::Steps;
#[cfg(test)]
pub use value::Defaults;
pub use value::{AUTOMATIC, Range, SettingValues, Value, ValueKind};

/// All that the program knows about a setting, but for what its value means.
#[derive(Debug)]
pub struct Setting {
    pub name: &'static str,
    pub kind: ValueKind,
    pub scope: Scope,
    /// The value when none is given, written as a user would.
    pub default: Option<&'static str>,
    /// The word that switches it off, such as `full` for `batch`.
    pub off: Option<&'static str>,
    /// Whether `auto` leaves its value to the program.
    pub can_be_automatic: bool,
    /// Its letter in equations.
    pub symbol: Option<&'static str>,
    /// Elsewhere it is not read, and is refused if a user gives it.
    pub applies: Condition,
    /// What a change makes stale, beyond what its scope implies.
    invalidates: &'static [Derived],
    pub panel: Option<PanelRow>,
    pub steps: Steps,
}

/// What changing a setting does to a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// Names the problem, and drops the settings of the one before.
    Source,
    /// Alters the problem, so the run begins again.
    Problem,
    /// Moves the start, which belongs to its problem. A rival may have its own.
    Start,
    /// Begins the run again, and the runs of a race may differ in it.
    Variant,
    /// Applies from a step on.
    Hyper,
    /// Says when to stop, and alters no row.
    Stop,
    /// Holds other settings.
    Script,
    Presentation,
}

impl Scope {
    pub fn restarts(self) -> bool {
        matches!(self, Self::Source | Self::Problem | Self::Start | Self::Variant)
    }

    /// Whether the runs of a race may differ in it.
    pub fn sets_runs_apart(self) -> bool {
        matches!(self, Self::Start | Self::Variant | Self::Hyper)
    }
}

/// Something that is worked out from settings, and kept until one of them changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Derived {
    /// What a host has read from the data file.
    File,
    /// The table of data, whether read, typed or generated.
    Table,
    Problem,
    /// Which parameters there are, and with that the start and the rate that an example chose.
    Parameters,
    AutomaticRate,
    /// The number of steps, which a schedule is stretched over.
    RunLength,
}

/// Where a setting stands in the hyperparameter panel.
#[derive(Clone, Copy, Debug)]
pub struct PanelRow {
    /// Lower comes first.
    pub order: u8,
    /// It is listed where it applies and this holds too.
    pub when: Condition,
    /// Whether it has no bearing on a run while it is off or at its default.
    pub folds: bool,
    /// Its order while it has none.
    pub order_when_folded: u8,
}

impl Setting {
    pub const fn new(name: &'static str, scope: Scope, kind: ValueKind) -> Self {
        Self {
            name,
            kind,
            scope,
            default: None,
            off: None,
            can_be_automatic: false,
            symbol: None,
            applies: Condition::Always,
            invalidates: &[],
            panel: None,
            steps: Steps::Default,
        }
    }

    /// One that belongs to the optimizers that list it. The panel has it under the optimizer.
    pub const fn of_optimizer(name: &'static str, kind: ValueKind) -> Self {
        Self::new(name, Scope::Hyper, kind).applies(Condition::OptimizerTakesIt)
    }

    pub const fn default(self, text: &'static str) -> Self {
        Self { default: Some(text), ..self }
    }

    pub const fn off_with(self, word: &'static str) -> Self {
        Self { off: Some(word), ..self }
    }

    pub const fn or_automatic(self) -> Self {
        Self { can_be_automatic: true, ..self }
    }

    pub const fn symbol(self, symbol: &'static str) -> Self {
        Self { symbol: Some(symbol), ..self }
    }

    pub const fn applies(self, condition: Condition) -> Self {
        Self { applies: condition, ..self }
    }

    pub const fn invalidating(self, derived: &'static [Derived]) -> Self {
        Self { invalidates: derived, ..self }
    }

    pub const fn in_panel(self, order: u8) -> Self {
        self.in_panel_when(order, Condition::Always)
    }

    pub const fn in_panel_when(self, order: u8, when: Condition) -> Self {
        Self { panel: Some(PanelRow { order, when, folds: false, order_when_folded: order }), ..self }
    }

    /// The panel folds it away until it is given another value than its default.
    pub const fn folded(mut self) -> Self {
        if let Some(row) = &mut self.panel {
            row.folds = true;
        }
        self
    }

    /// As `folded`, and until then it stands further down.
    pub const fn folded_to(mut self, order: u8) -> Self {
        if let Some(row) = &mut self.panel {
            row.order_when_folded = order;
        }
        self.folded()
    }

    pub const fn steps(self, steps: Steps) -> Self {
        Self { steps, ..self }
    }

    /// Whether a change of this setting makes `derived` stale.
    pub fn invalidates(&self, derived: Derived) -> bool {
        let by_scope: &[Derived] = match self.scope {
            Scope::Source | Scope::Problem => &[Derived::Problem, Derived::AutomaticRate],
            Scope::Start => &[Derived::AutomaticRate],
            Scope::Stop => &[Derived::RunLength],
            Scope::Variant | Scope::Hyper | Scope::Script | Scope::Presentation => &[],
        };
        by_scope.contains(&derived) || self.invalidates.contains(&derived)
    }

    pub fn is_flag(&self) -> bool {
        matches!(self.kind, ValueKind::Flag)
    }

    /// Whether each value given is kept, in place of the last one only.
    pub fn is_repeatable(&self) -> bool {
        matches!(self.kind, ValueKind::Repeated(_))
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
