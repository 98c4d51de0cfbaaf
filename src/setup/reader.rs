//! The settings of one run at one step. One that does not apply there reads as if it were not given.

use super::table::{BATCH, OPTIMIZER, SGD};
use super::{Entry, Setup};
use crate::descent::optimizer::OptimizerKind;
use crate::real::Traced;
use crate::setting::{Setting, SettingValues, Value};

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub setup: &'a Setup,
    pub run: usize,
    pub t: u64,
}

impl<'a> Reader<'a> {
    /// The entry that was given, if the setting applies.
    pub fn given(&self, setting: &Setting) -> Option<&'a Entry> {
        let entry = self.setup.entry(setting, self.run, self.t)?;
        self.applies(setting).then_some(entry)
    }

    pub fn text(&self, setting: &Setting) -> Option<&'a str> {
        self.given(setting).map(|entry| entry.text.as_str()).or(setting.default)
    }

    /// For a number that may be missing or switched off.
    pub fn optional_number(&self, setting: &'static Setting) -> Option<Traced> {
        match self.value(setting)? {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn count(&self, setting: &'static Setting) -> Option<u64> {
        match self.value(setting)? {
            Value::Count(count) => Some(count),
            _ => None,
        }
    }

    /// Each text of a repeatable setting.
    pub fn all(&self, setting: &'static Setting) -> impl Iterator<Item = &'a str> {
        let entries = self.setup.main.at(0).iter();
        entries.filter(move |entry| entry.setting == setting).map(|entry| entry.text.as_str())
    }

    pub fn optimizer_kind(&self) -> &'static OptimizerKind {
        OptimizerKind::named(self.choice(OPTIMIZER)).unwrap_or(OptimizerKind::DEFAULT)
    }

    /// None if each step uses all the rows.
    pub fn batch_size(&self) -> Option<u64> {
        match self.given(BATCH) {
            Some(entry) => entry.count(),
            None => (self.applies(BATCH) && self.choice(OPTIMIZER) == SGD).then_some(1),
        }
    }
}

impl SettingValues for Reader<'_> {
    fn value(&self, setting: &'static Setting) -> Option<Value> {
        match self.given(setting) {
            Some(entry) => Some(entry.value.clone()),
            None => Entry::default_of(setting).map(|entry| entry.value),
        }
    }
}
