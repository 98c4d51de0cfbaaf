//! Reads settings while noting which ones were needed, so that none is ignored silently.

use super::{Entry, Setup};
use crate::real::Traced;
use crate::setting::Setting;
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;

/// The entries that were read: whose, from which step, and of what name.
pub type Used = RefCell<HashSet<(usize, u64, &'static str)>>;

/// The settings of one run at one step.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub setup: &'a Setup,
    pub run: usize,
    pub t: u64,
    pub used: &'a Used,
}

impl<'a> Reader<'a> {
    /// The entry that was given, if any.
    pub fn given(&self, setting: &'static Setting) -> Option<&'a Entry> {
        let (owner, from, entry) = self.setup.find(setting, self.run, self.t)?;
        self.used.borrow_mut().insert((owner, from, setting.name));
        Some(entry)
    }

    pub fn entry(&self, setting: &'static Setting) -> Option<Cow<'a, Entry>> {
        self.given(setting).map(Cow::Borrowed).or_else(|| Entry::default_of(setting).map(Cow::Owned))
    }

    pub fn text(&self, setting: &'static Setting) -> Option<&'a str> {
        self.given(setting).map(|entry| entry.text.as_str()).or(setting.default)
    }

    pub fn number(&self, setting: &'static Setting) -> Option<Traced> {
        self.entry(setting)?.number()
    }

    pub fn count(&self, setting: &'static Setting) -> Option<u64> {
        self.entry(setting)?.count()
    }

    pub fn flag(&self, setting: &'static Setting) -> bool {
        self.given(setting).is_some_and(Entry::is_on)
    }

    pub fn all(&self, setting: &'static Setting) -> impl Iterator<Item = &'a str> {
        self.given(setting);
        self.setup
            .main
            .at(0)
            .iter()
            .filter(move |entry| entry.setting == setting)
            .map(|entry| entry.text.as_str())
    }
}
