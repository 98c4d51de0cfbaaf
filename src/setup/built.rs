//! Problems and tables with what they were built from, so that tuning builds neither again.

use super::problem::{self, OF_THE_TABLE};
use super::reader::{Reader, Used};
use super::table::*;
use super::{Entry, Setup};
use crate::data::Table;
use crate::message::{Message, Result};
use crate::objective::Problem;
use crate::setting::{Scope, Setting};
use std::sync::Arc;

#[derive(Debug)]
pub struct Built {
    pub problem: Arc<Problem>,
    pub notes: Vec<Message>,
    /// The settings that building it read.
    pub read: Vec<&'static Setting>,
    from: Vec<String>,
    source: Arc<Source>,
}

#[derive(Debug)]
struct Source {
    table: Option<Arc<Table>>,
    read: Vec<&'static Setting>,
    from: Vec<String>,
}

fn settings_in(read: Used) -> impl Iterator<Item = &'static Setting> {
    read.into_inner().into_iter().filter_map(|(_, _, name)| named(name).ok())
}

impl Source {
    fn of(setup: &Setup, known: &[&Arc<Built>]) -> Result<Arc<Self>> {
        let seed = setup.text(GENERATE).and(setup.entry(SEED, 0, 0));
        let entries = OF_THE_TABLE.into_iter().filter_map(|setting| setup.entry(setting, 0, 0));
        let from: Vec<String> = entries.chain(seed).map(Entry::assignment).collect();
        // A file that has been read again may have changed.
        let is_same = |source: &&Arc<Self>| {
            source.from == from
                && setup
                    .table
                    .as_ref()
                    .is_none_or(|read| source.table.as_ref().is_some_and(|own| Arc::ptr_eq(own, read)))
        };
        if let Some(source) = known.iter().map(|built| &built.source).find(is_same) {
            return Ok(source.clone());
        }
        let read = Used::default();
        let table = problem::table(&Reader { setup, run: 0, t: 0, used: &read })?;
        Ok(Arc::new(Self { table, read: settings_in(read).collect(), from }))
    }
}

impl Built {
    /// The problem of `run`, which is one of those `known` if it can be.
    pub fn of(setup: &Setup, run: usize, known: &[&Arc<Self>]) -> Result<Arc<Self>> {
        let source = Source::of(setup, known)?;
        let shapes_it = |entry: &&Entry| {
            matches!(entry.setting.scope, Scope::Source | Scope::Problem) && entry.setting != START
        };
        let own = [STANDARDIZE, LOSS].into_iter().filter_map(|setting| setup.entry(setting, run, 0));
        let from: Vec<String> =
            setup.main.at(0).iter().filter(shapes_it).chain(own).map(Entry::assignment).collect();
        if let Some(built) =
            known.iter().find(|built| built.from == from && Arc::ptr_eq(&built.source, &source))
        {
            return Ok(Arc::clone(built));
        }
        let read = Used::default();
        let (problem, notes) =
            problem::build(&Reader { setup, run, t: 0, used: &read }, source.table.as_deref())?;
        let read = settings_in(read).chain(source.read.iter().copied()).collect();
        Ok(Arc::new(Self { problem: Arc::new(problem), notes, read, from, source }))
    }
}
