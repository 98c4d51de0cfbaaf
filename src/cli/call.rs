//! What the commands share: reading the arguments, opening the scene, and writing the results.

use super::arguments::{self, DIGITS, EVERY, EXPLAIN, FORMAT, FRACTIONS, LAST, OUTPUT};
use super::progress;
use crate::app::TerminalProfile;
use crate::host::export::format_of;
use crate::host::{files, output};
use crate::message::{Error, Lang, Locale, Message, Result};
use crate::msg;
use crate::report::{Format, Register, ReportOptions};
use crate::setting::Setting;
use crate::setup::table::{DATA, SETUP};
use crate::setup::{Entry, Origin, Scene, Setup};
use clap::ArgMatches;
use std::io::{self, BufWriter, Write};

/// All that an `f64` has.
const MAX_DIGITS: u64 = 17;
const STDOUT_BUFFER_BYTES: usize = 1 << 16;

/// One call of the program: its arguments, and how to speak to whoever made it.
pub(super) struct Call<'a> {
    matches: &'a ArgMatches,
    /// Follows the settings as they are read.
    pub profile: TerminalProfile,
}

impl<'a> Call<'a> {
    pub fn new(matches: &'a ArgMatches, profile: TerminalProfile) -> Self {
        Self { matches, profile }
    }

    /// An argument's value as it was typed.
    pub fn text(&self, name: &str) -> Option<&str> {
        arguments::values(self.matches, name).next()
    }

    /// Every value of an argument that can be repeated.
    pub fn texts(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        arguments::values(self.matches, name)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        arguments::has_flag(self.matches, flag)
    }

    /// Whether any option of `gradus run` is given.
    pub fn asks_for_rows(&self) -> bool {
        arguments::OF_RUN.iter().any(|option| self.has_flag(option.name) || self.text(option.name).is_some())
    }

    /// The value of one of a command's own options, checked as a setting's would be.
    pub fn option(&self, setting: &'static Setting) -> Result<Option<Entry>> {
        let Some(text) = self.text(setting.name) else { return Ok(None) };
        Entry::parse(setting, text, Origin::User).map(Some)
    }

    fn count(&self, setting: &'static Setting) -> Result<Option<u64>> {
        Ok(self.option(setting)?.and_then(|entry| entry.count()))
    }

    pub fn lang(&self) -> Lang {
        self.profile.lang
    }

    /// The user's language with all of Unicode, for output that is not meant for this terminal.
    pub fn document_locale(&self) -> Locale {
        Locale { lang: self.lang(), ..Locale::default() }
    }

    pub fn report_options(&self) -> Result<ReportOptions> {
        let named_format = self.option(FORMAT)?.and_then(|entry| Format::named(&entry.text));
        let file_format = self.text(OUTPUT.name).and_then(format_of);
        let format = named_format.or(file_format).unwrap_or(Format::Table);
        let digits = self.count(DIGITS)?.unwrap_or(ReportOptions::DEFAULT_DIGITS as u64);
        if digits > MAX_DIGITS {
            return Err(Error::from(msg!("cli-too-many-digits", limit = MAX_DIGITS)).within(DIGITS.name));
        }
        let every = self.count(EVERY)?.unwrap_or(1);
        Ok(ReportOptions {
            format,
            every: if self.has_flag(LAST.name) { None } else { Some(every) },
            digits: digits as usize,
            explain: self.has_flag(EXPLAIN.name),
            fractions: self.has_flag(FRACTIONS.name),
            locale: if format == Format::Table { self.profile.locale() } else { self.document_locale() },
        })
    }

    /// The settings among the arguments. Those for the terminal take effect.
    pub fn entries(&mut self) -> Result<Vec<Entry>> {
        let entries = arguments::entries(self.matches)?;
        for entry in &entries {
            self.profile.set(entry);
        }
        Ok(entries)
    }

    /// The scene that the arguments describe.
    pub fn scene(&mut self) -> Result<Scene> {
        let entries = self.entries()?;
        self.scene_of(entries)
    }

    /// The scene of `entries`, laid over the setup file that they name.
    pub fn scene_of(&mut self, entries: Vec<Entry>) -> Result<Scene> {
        self.open(self.setup_of(entries)?)
    }

    pub fn setup_of(&self, entries: Vec<Entry>) -> Result<Setup> {
        let file = match entries.iter().rfind(|entry| entry.setting == SETUP) {
            Some(path) => Some(files::read_setup(&path.text)?),
            None => None,
        };
        Setup::gather(file, entries)
    }

    /// Loads the setup's data, unless `--output` would replace an input.
    pub fn open(&mut self, mut setup: Setup) -> Result<Scene> {
        for entry in setup.script(0).at(0).iter() {
            self.profile.set(entry);
        }
        if let Some(path) = self.text(OUTPUT.name) {
            output::refuse_to_replace(path, setup.text(DATA))?;
            output::refuse_to_replace(path, self.text(SETUP.name))?;
        }
        files::load_data(&mut setup, &progress::with_progress_bar)?;
        Scene::open(setup)
    }

    /// Writes to standard error.
    pub fn tell(&self, messages: &[Message]) {
        for message in messages {
            let _ = writeln!(io::stderr(), "{}", self.profile.locale().say(message));
        }
    }

    pub fn write_register(&self, register: &Register) -> Result<()> {
        let options = self.report_options()?;
        let mut summary = Vec::new();
        self.write_output(|out| {
            summary = register.write(options, out)?;
            Ok(())
        })?;
        self.tell(&summary);
        Ok(())
    }

    /// Writes to `--output`, or else to standard output, where a reader that leaves is no error.
    pub fn write_output(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        if let Some(path) = self.text(OUTPUT.name) {
            return output::write_atomically(path, write);
        }
        let mut out = BufWriter::with_capacity(STDOUT_BUFFER_BYTES, io::stdout().lock());
        match write(&mut out).and_then(|()| out.flush()) {
            Ok(()) => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            Err(error) => Err(output::not_written(files::io_error(&error), "stdout")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::arguments::testing::parsed;
    use super::*;

    fn report_options(line: &str) -> Result<ReportOptions> {
        Call::new(&parsed(line), TerminalProfile::default()).report_options()
    }

    #[test]
    fn a_named_format_comes_before_the_extension() {
        assert_eq!(report_options("--output rows.tex").unwrap().format, Format::Latex);
        assert_eq!(report_options("--output rows.tex --format csv").unwrap().format, Format::Csv);
    }

    #[test]
    fn more_digits_than_a_float_has_are_refused() {
        assert_eq!(report_options("--digits 17").unwrap().digits, 17);
        assert!(report_options("--digits 18").is_err());
    }
}
