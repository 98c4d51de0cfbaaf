//! A gradient-descent visualizer for the terminal. `docs/architecture.md` says how the modules stack up.

pub mod advice;
pub mod app;
pub mod cancel;
pub mod check;
pub mod classroom;
pub mod cli;
pub mod data;
pub mod descent;
pub mod direction;
pub mod formula;
pub mod host;
pub mod jobs;
pub mod lesson;
mod matrix;
pub mod memory;
pub mod message;
pub mod objective;
pub mod plot;
pub mod random;
pub mod real;
pub mod report;
pub mod setting;
pub mod setup;
mod sync;
pub mod terminal;
pub mod view;
