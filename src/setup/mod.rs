//! Gathers settings, checks them and builds the runs. Files are handed in; no path is opened here.
//!
//! An [`Entry`] is one setting with its value, a [`Script`] holds the entries of one run, and a [`Setup`]
//! the scripts of all runs. A [`Scene`] is a setup that has been checked, with a plan for each run.

mod applies;
mod built;
mod command;
mod edit;
mod entry;
pub mod examples;
mod file;
mod layer_rows;
mod layers;
mod length;
mod network;
mod panel;
mod pick;
mod planning;
mod presentation;
mod problem;
mod reader;
mod scene;
mod script;
mod start;
pub mod table;
#[cfg(test)]
pub mod testing;
mod toml_file;
mod tuning;
mod unused;
mod update;
mod upgrade;
pub mod words;

use crate::data::{Table, TablePart};
use crate::message::Message;
use crate::setting::{Setting, Value};
pub use command::{flags, shell_words};
pub use edit::{Edit, EditPoint, Reach};
pub use entry::{Entry, Origin, parse_number};
pub use layer_rows::layer_of;
pub use pick::Pick;
pub use presentation::{ColorChoice, Glyphs, View};
pub use scene::Scene;
pub use script::Script;
use serde::{Deserialize, Serialize};
pub use start::refuse_wrong_length;
use std::collections::BTreeSet;
use std::sync::Arc;
use table::{AT, DATA, SHEET, SKIP, VS};
pub use toml_file::{MAX_FILE_BYTES, line_of, read_toml, read_versioned_toml, translated};
pub use upgrade::Version;

/// All the settings of a scene, not yet checked against each other.
///
/// Run 0 is the first run. Every other run is a rival, which takes from the first whatever it does not set
/// itself.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The settings of the first run.
    main: Script,
    rivals: Vec<Script>,
    /// The contents of the `data` file, once a host has read it.
    pub table: Option<Arc<Table>>,
    /// What an example or a file tells the user to watch for.
    pub about: Option<Message>,
    pub place: SavedPlace,
    /// The format of the file that it came from, until a scene is built from it.
    pub version: Version,
}

/// Where a saved scene stood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct SavedPlace {
    /// The run that was selected.
    pub focus: usize,
    /// The step that was shown.
    pub cursor: u64,
    /// The furthest step taken.
    pub reached: u64,
}

/// An entry, with the run that it belongs to and the step from which it applies.
#[derive(Clone, Copy, Debug)]
pub struct Located<'a> {
    pub run: usize,
    pub from: u64,
    pub entry: &'a Entry,
}

impl Setup {
    fn run_count(&self) -> usize {
        1 + self.rivals.len()
    }

    fn is_rival(&self, run: usize) -> bool {
        (1..self.run_count()).contains(&run)
    }

    /// What `run` sets itself. For a run that does not exist, the first run's script.
    pub fn script(&self, run: usize) -> &Script {
        if self.is_rival(run) { &self.rivals[run - 1] } else { &self.main }
    }

    fn script_mut(&mut self, run: usize) -> &mut Script {
        if self.is_rival(run) { &mut self.rivals[run - 1] } else { &mut self.main }
    }

    /// The entries of every run.
    fn entries(&self) -> impl Iterator<Item = Located<'_>> {
        (0..self.run_count()).flat_map(|run| self.entries_of(run))
    }

    fn entries_of(&self, run: usize) -> impl Iterator<Item = Located<'_>> {
        self.script(run).entries().map(move |(from, entry)| Located { run, from, entry })
    }

    /// Step 0, and each step at which a setting of `run` changes.
    fn changes_of(&self, run: usize) -> BTreeSet<u64> {
        let mut steps = BTreeSet::from([0]);
        steps.extend(self.main.steps());
        steps.extend(self.script(run).steps());
        steps
    }

    /// As [`Self::entry`], with whose it is and since when.
    fn find(&self, setting: &Setting, run: usize, t: u64) -> Option<Located<'_>> {
        if let Some((from, entry)) = self.script(run).get(setting, t) {
            return Some(Located { run, from, entry });
        }
        let (from, entry) = self.main.get(setting, t)?;
        Some(Located { run: 0, from, entry })
    }

    /// The entry that `run` has for `setting` at step `t`: its own, or else the first run's.
    pub fn entry(&self, setting: &Setting, run: usize, t: u64) -> Option<&Entry> {
        self.find(setting, run, t).map(|located| located.entry)
    }

    /// The text that the first run starts with for `setting`.
    pub fn text(&self, setting: &Setting) -> Option<&str> {
        self.entry(setting, 0, 0).map(|entry| entry.text.as_str())
    }

    /// The file that a host has yet to read into `table`, and which part of it.
    pub fn wanted_file(&self) -> Option<(&str, TablePart<'_>)> {
        if self.table.is_some() {
            return None;
        }
        let path = self.text(DATA)?;
        let part = TablePart {
            sheet: self.text(SHEET),
            may_be_hidden: self.version == Version::One,
            skip: self.entry(SKIP, 0, 0).and_then(Entry::count).unwrap_or(0),
        };
        Some((path, part))
    }

    /// All of it in the form that flags and files share: what the first run starts with, in the order of the
    /// table of settings, then an `at` for each later step and a `vs` for each rival.
    fn as_flat_list(&self) -> Vec<Entry> {
        let mut list = self.main.at(0).to_vec();
        list.sort_by_key(|entry| table::all().iter().position(|setting| *setting == entry.setting));
        for t in self.main.steps().filter(|t| *t > 0) {
            list.push(Entry::new(AT, Value::Text(self.main.text_at(t)), Origin::User));
        }
        for rival in &self.rivals {
            list.push(Entry::new(VS, Value::Text(rival.text()), Origin::User));
        }
        list
    }
}

#[cfg(test)]
mod tests {
    use super::table::{L2, LR};
    use super::*;

    #[test]
    fn a_rival_takes_from_the_first_run_what_it_does_not_set() {
        let setup = testing::setup("function=x^2 lr=0.1 l2=2 --vs lr=0.5");
        assert_eq!(setup.entry(LR, 1, 0).unwrap().text, "0.5");
        assert_eq!(setup.entry(L2, 1, 0).unwrap().text, "2");
    }

    #[test]
    fn a_data_file_is_wanted_with_the_part_to_read() {
        let setup = testing::setup("data=houses.csv skip=2");
        let (path, part) = setup.wanted_file().unwrap();
        assert_eq!(path, "houses.csv");
        assert_eq!(part.skip, 2);
    }
}
