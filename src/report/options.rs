//! What a report is to show, and in which format.

use super::explain::Detail;
use crate::message::Locale;
use crate::named_choices;
use crate::real::Precision;
use crate::setup::Pick;

named_choices! {
    pub enum Format {
        Table = "table",
        Csv = "csv",
        Json = "json",
        Markdown = "markdown",
        Latex = "latex",
    }
}

impl Format {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_lowercase().as_str() {
            "txt" => Some(Self::Table),
            "md" => Some(Self::Markdown),
            "tex" => Some(Self::Latex),
            other => Self::named(other),
        }
    }
}

/// How a run or a sweep is written.
#[derive(Clone, Copy, Debug)]
pub struct ReportOptions {
    pub format: Format,
    /// Keep t = 0, K, 2K, … and the last row. With none, only the last.
    pub every: Option<u64>,
    /// CSV and JSON always have every digit.
    pub digits: usize,
    /// Whether each row is followed by its worked step.
    pub explain: bool,
    /// Whether numbers are shown as fractions while those are short.
    pub fractions: bool,
    pub locale: Locale,
}

impl ReportOptions {
    pub const DEFAULT_DIGITS: usize = 4;

    /// Every row, in decimals, with no explanation.
    pub fn new(format: Format, locale: Locale) -> Self {
        Self {
            format,
            every: Some(1),
            digits: Self::DEFAULT_DIGITS,
            explain: false,
            fractions: false,
            locale,
        }
    }

    /// How the worked steps are shown.
    pub(super) fn detail(self, pick: Pick) -> Detail {
        let decimals = self.digits.max(Precision::DEFAULT.decimals);
        Detail { precision: Precision { fractions: self.fractions, decimals }, hidden: false, pick }
    }

    /// The width of a column of numbers, of which `margin` is for all but the digits.
    pub(super) fn number_width(self, margin: usize) -> usize {
        self.digits.max(Self::DEFAULT_DIGITS) + margin
    }
}
