//! Homework for a whole class: numbers of their own for each student, and marks for what they hand in.

mod attribution;
mod distinctness;
mod feedback;
mod key;
mod marker;
mod marks;
mod numbers;
mod printable;
mod sheets;
mod suitability;
#[cfg(test)]
mod testing;

pub use feedback::feedback;
pub use key::{Key, Task};
pub use marks::{Submission, mark_all, register};
pub use numbers::{Pattern, default_rows};
pub use printable::printable;
pub use sheets::{write_answers, write_sheet};
