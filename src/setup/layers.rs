//! Settings come in layers: an example or a file, and over it those of the command line or of a lesson's page.

use super::table::{EXAMPLE, LENGTHS, SETUP};
use super::{Entry, Origin, SavedPlace, Setup, Version, examples};
use crate::message::{Error, Result};
use crate::msg;
use crate::setting::{Scope, Setting};

impl Setup {
    /// Lays `entries` over an example or a setup file; or over the default example, if neither is given.
    pub fn gather(file: Option<Self>, entries: Vec<Entry>) -> Result<Self> {
        let example = entries.iter().rfind(|entry| entry.setting == EXAMPLE);
        let mut setup = match (file, example) {
            (Some(_), Some(_)) => return Err(two_sources(SETUP, EXAMPLE)),
            (Some(file), None) => file,
            (None, Some(example)) => examples::named(&example.text)?,
            (None, None) => examples::named(examples::DEFAULT)?,
        };
        // What an example says to watch for holds only if it was asked for, and runs as it was written.
        let was_asked_for = entries.iter().any(names_the_bottom_layer);
        if !was_asked_for || entries.iter().any(alters_the_rows) {
            setup.about = None;
        }
        setup.lay_over(entries)?;
        Ok(setup)
    }

    /// Later wins. A repeatable setting replaces those of the layer below, and adds to its own.
    pub fn lay_over(&mut self, entries: Vec<Entry>) -> Result<()> {
        if only_source(&entries)?.is_some() {
            self.drop_problem();
        }
        for entry in &entries {
            if entry.setting.is_repeatable() {
                self.unset(entry.setting);
            } else if LENGTHS.contains(&entry.setting) {
                self.unset_length();
            }
        }
        for entry in entries {
            self.set(0, 0, entry)?;
        }
        Ok(())
    }

    /// Makes way for a new problem: drops the old one, and whatever was chosen for it.
    pub(super) fn drop_problem(&mut self) {
        self.retain(|_, entry| !goes_with_the_problem(entry));
        self.table = None;
        self.about = None;
        self.place = SavedPlace::default();
        self.version = Version::Present;
    }
}

fn names_the_bottom_layer(entry: &Entry) -> bool {
    entry.setting == EXAMPLE || entry.setting == SETUP
}

fn alters_the_rows(entry: &Entry) -> bool {
    !matches!(entry.setting.scope, Scope::Presentation | Scope::Stop) && !names_the_bottom_layer(entry)
}

fn goes_with_the_problem(entry: &Entry) -> bool {
    entry.setting.scope == Scope::Source || entry.origin == Origin::Example || entry.is_automatic_rate()
}

/// The setting that names the problem in one layer. Two different ones are an error.
fn only_source(entries: &[Entry]) -> Result<Option<&'static Setting>> {
    let settings = entries.iter().map(|entry| entry.setting);
    let mut sources = settings.filter(|setting| setting.scope == Scope::Source);
    let Some(first) = sources.next() else { return Ok(None) };
    match sources.find(|other| *other != first) {
        Some(second) => Err(two_sources(first, second)),
        None => Ok(Some(first)),
    }
}

fn two_sources(first: &Setting, second: &Setting) -> Error {
    msg!("setup-two-sources", first = first.name, second = second.name).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::table::{LR, STEPS, SUBJECT_TO};
    use crate::setup::testing::{entries, setup};

    #[test]
    fn a_new_problem_drops_what_the_example_chose() {
        assert_eq!(setup("example=two-points").text(LR), Some("0.1"));
        assert_eq!(setup("example=two-points function=x^2").text(LR), None);
    }

    #[test]
    fn an_examples_remark_holds_only_while_its_rows_do() {
        assert!(setup("example=two-points steps=5").about.is_some());
        assert!(setup("example=two-points lr=0.2").about.is_none());
        assert!(setup("steps=5").about.is_none());
    }

    #[test]
    fn one_layer_may_not_name_two_problems() {
        assert!(Setup::gather(None, entries("function=x^2 points=1,2;3,4")).is_err());
    }

    #[test]
    fn a_repeatable_setting_replaces_those_of_the_layer_below() {
        let mut setup = setup("function=x^2 subject-to=x>=1");
        setup.lay_over(entries("subject-to=x>=2 subject-to=x<=3")).unwrap();
        let constraints = setup.main.at(0).iter().filter(|entry| entry.setting == SUBJECT_TO);
        assert_eq!(constraints.map(|entry| &entry.text).collect::<Vec<_>>(), ["x>=2", "x<=3"]);
    }

    #[test]
    fn epochs_replace_the_steps_of_the_layer_below() {
        let mut setup = setup("points=1,2;3,4 steps=5");
        setup.lay_over(entries("epochs=2")).unwrap();
        assert_eq!(setup.text(STEPS), None);
    }
}
