//! Runs as text: tables in five formats, the summary, and the worked step.

mod columns;
mod csv;
pub(crate) mod describe;
mod escape;
pub(crate) mod explain;
mod json;
mod latex;
mod options;
mod register;
mod runs;
mod summary;
pub(crate) mod sweep;
mod table_writer;
mod typeset;
mod unit_cell;

pub use columns::{Column, ExtraColumns};
pub use escape::spreadsheet_field;
pub use options::{Format, ReportOptions};
pub use register::{Field, Register, RegisterColumn};
pub use runs::write;
pub use summary::Summary;
pub use table_writer::TableWriter;
pub use unit_cell::UnitCell;
