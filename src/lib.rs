//! A gradient-descent visualizer for the terminal. `docs/architecture.md` says how the modules stack up.

mod advice;
pub mod app;
mod cancel;
pub mod check;
mod classroom;
pub mod cli;
pub mod data;
pub mod descent;
mod direction;
pub mod formula;
pub mod host;
mod jobs;
pub mod lesson;
mod matrix;
mod memory;
pub mod message;
pub mod objective;
pub mod plot;
pub mod random;
pub mod real;
pub mod report;
mod setting;
pub mod setup;
mod sync;
mod terminal;
pub mod view;
