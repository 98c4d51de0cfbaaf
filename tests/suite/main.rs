//! Tests of the whole product. They share one binary, which links once.
#![allow(clippy::unwrap_used)]

mod advice;
mod catalogues;
mod charts;
mod class;
#[cfg(unix)]
mod class_record;
#[cfg(unix)]
mod class_seat;
mod classroom;
mod command_line;
mod constraints;
mod data_columns;
mod data_files;
mod emulator;
mod examples;
mod figures;
mod forecast;
mod formulas;
mod generalization;
mod homework;
mod lessons;
mod line_searches;
mod manual;
mod marks;
mod mathematics;
mod networks;
mod pictures;
mod pty;
mod published;
#[cfg(unix)]
mod questions;
mod replay;
mod screens;
mod setups;
mod student;
mod support;
#[cfg(unix)]
mod terminal;
mod time;
mod verdicts;
mod wait;
mod workbooks;
mod worked_step;
mod writing;
