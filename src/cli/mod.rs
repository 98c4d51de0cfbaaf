//! The command line. One file for each command.

mod arguments;
mod check;
mod completions;
mod list;
mod man;
mod plot;
mod progress;
mod run;
mod serve;
mod sweep;
mod visualize;

use crate::app::TerminalProfile;
use crate::host::{files, output};
use crate::message::{Error, Lang, Locale, Message, Result};
use crate::setup::table::{DATA, LANG, SETUP};
use crate::setup::{Entry, Origin, Scene, Setup};
pub use arguments::{command, entries, joined};
use clap::ArgMatches;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

const BAD_INPUT: u8 = 2;

/// One call of the program: its arguments, and how to speak to whoever made it.
struct Call<'a> {
    matches: &'a ArgMatches,
    profile: TerminalProfile,
}

pub fn main() -> ExitCode {
    let words = arguments::joined(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let mut profile = TerminalProfile::from_environment(variable, Lang::default());
    // The language is needed before the arguments are parsed, for the help and for what is wrong with them.
    let asked = words
        .iter()
        .rev()
        .find_map(|word| Entry::parse(LANG, word.strip_prefix("--lang=")?, Origin::User).ok());
    asked.iter().for_each(|entry| profile.set(entry));
    let matches = match command(profile.locale()).try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(error) => return arguments::refuse(&error, profile.locale()),
    };
    let (name, matches) = matches.subcommand().unwrap_or(("", &matches));
    let mut call = Call { matches, profile };
    let outcome = match name {
        "check" => check::check(&mut call),
        "" if io::stdout().is_terminal() && !call.asks_for_rows() => visualize::scene(&mut call),
        "" | "run" => run::run(&mut call),
        "sweep" => sweep::sweep(&mut call),
        "plot" => plot::plot(&mut call),
        "lesson" => visualize::lesson(&mut call),
        "serve" => serve::serve(&mut call),
        "list" => list::list(&mut call),
        "completions" => completions::completions(&call),
        _ => man::man(&call),
    };
    outcome.unwrap_or_else(|error| {
        complain(&error, call.profile.locale());
        BAD_INPUT.into()
    })
}

fn complain(error: &Error, locale: Locale) {
    let _ = writeln!(io::stderr(), "gradus: {}", locale.explain(error).join("\n"));
}

/// Windows has no locale variables, and its terminals all do Unicode and colour.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().or_else(|| match name {
        "LANG" if cfg!(windows) => sys_locale::get_locale().map(|locale| locale + ".UTF-8"),
        "COLORTERM" if cfg!(windows) => Some("truecolor".into()),
        _ => None,
    })
}

impl Call<'_> {
    fn text(&self, name: &str) -> Option<&str> {
        self.matches.try_get_one::<String>(name).ok().flatten().map(String::as_str)
    }

    fn has(&self, flag: &str) -> bool {
        self.matches.try_get_one::<bool>(flag).ok().flatten() == Some(&true)
    }

    fn asks_for_rows(&self) -> bool {
        arguments::OF_RUN.iter().any(|option| self.has(option.name) || self.text(option.name).is_some())
    }

    /// The value of one of a command's own options, checked as a setting's would be.
    fn option(&self, setting: &'static crate::setting::Setting) -> Result<Option<Entry>> {
        self.text(setting.name).map(|text| Entry::parse(setting, text, Origin::User)).transpose()
    }

    fn entries(&mut self) -> Result<Vec<Entry>> {
        let entries = entries(self.matches)?;
        entries.iter().for_each(|entry| self.profile.set(entry));
        Ok(entries)
    }

    fn scene(&mut self) -> Result<Scene> {
        let entries = self.entries()?;
        self.scene_of(entries)
    }

    fn scene_of(&mut self, entries: Vec<Entry>) -> Result<Scene> {
        let file = entries
            .iter()
            .rfind(|entry| entry.setting == SETUP)
            .map(|entry| files::read_setup(&entry.text))
            .transpose()?;
        self.open(Setup::gather(file, entries)?)
    }

    fn open(&mut self, mut setup: Setup) -> Result<Scene> {
        setup.script(0).at(0).iter().for_each(|entry| self.profile.set(entry));
        if let Some(path) = self.text(arguments::OUTPUT.name) {
            output::refuse_to_replace(path, setup.text(DATA))?;
            output::refuse_to_replace(path, self.text(SETUP.name))?;
        }
        files::load_data(&mut setup, &progress::watched)?;
        Scene::open(setup)
    }

    fn lang(&self) -> Lang {
        self.profile.lang
    }

    fn tell(&self, messages: &[Message]) {
        messages
            .iter()
            .for_each(|message| _ = writeln!(io::stderr(), "{}", self.profile.locale().say(message)));
    }

    /// Writes to `--output`, or else to standard output, where a reader that leaves is no error.
    fn deliver(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<ExitCode> {
        if let Some(path) = self.text(arguments::OUTPUT.name) {
            return output::write_atomically(path, write).map(|()| ExitCode::SUCCESS);
        }
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(files::io_error(&error).within(crate::msg!("file-not-written", path = "stdout")))
            }
            _ => Ok(ExitCode::SUCCESS),
        }
    }
}
