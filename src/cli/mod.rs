//! The command line. One file for each command.

mod arguments;
mod assign;
mod attach;
mod call;
mod check;
mod class_record;
mod class_subject;
mod completions;
mod definition;
mod homework_folder;
mod list;
mod man;
mod marks;
mod passcodes;
mod plot;
mod progress;
mod run;
mod serve;
mod sweep;
mod visualize;

use crate::app::TerminalProfile;
use crate::message::{Error, Lang, Locale, Result};
use crate::setup::table::LANG;
use crate::setup::{Entry, Origin};
pub use arguments::{entries, join_option_values};
use call::Call;
pub use definition::command;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

/// The exit status after any error.
const BAD_INPUT: u8 = 2;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let words = join_option_values(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let mut profile = TerminalProfile::from_environment(environment_variable, Lang::default());
    // The language is needed before the arguments are parsed, for the help and for what is wrong with them.
    if let Some(language) = requested_language(&words) {
        profile.set(&language);
    }
    let matches = match command(profile.locale()).try_get_matches_from(words) {
        Ok(matches) => matches,
        // clap gives the help and the version as errors too.
        Err(help) if !help.use_stderr() => {
            let _ = help.print();
            return ExitCode::SUCCESS;
        }
        Err(error) => {
            complain(&arguments::usage_error(&error), profile.locale());
            return BAD_INPUT.into();
        }
    };
    let mut call = Call::new(arguments::of_subcommand(&matches), profile);
    match dispatch(matches.subcommand_name(), &mut call) {
        Ok(status) => status,
        Err(error) => {
            complain(&error, call.profile.locale());
            BAD_INPUT.into()
        }
    }
}

fn dispatch(subcommand: Option<&str>, call: &mut Call) -> Result<ExitCode> {
    match subcommand {
        None if io::stdout().is_terminal() && !call.asks_for_rows() => visualize::scene(call),
        None | Some("run") => run::run(call),
        Some("sweep") => sweep::sweep(call),
        Some("check") => check::check(call),
        Some("plot") => plot::plot(call),
        Some("lesson") => visualize::lesson(call),
        Some("serve") => serve::serve(call),
        Some("attach") => attach::attach(call),
        Some("passcodes") => passcodes::passcodes(call),
        Some("assign") => assign::assign(call),
        Some("marks") => marks::marks(call),
        Some("list") => list::list(call),
        Some("completions") => completions::completions(call),
        Some("man") => man::man(call),
        Some(other) => unreachable!("the command {other} is defined but not dispatched"),
    }
}

/// The last valid `--lang`.
fn requested_language(words: &[String]) -> Option<Entry> {
    let values = words.iter().filter_map(|word| word.strip_prefix("--lang="));
    values.rev().find_map(|value| Entry::parse(LANG, value, Origin::User).ok())
}

/// Windows has no locale variables, and its terminals all do Unicode and colour.
fn environment_variable(name: &str) -> Option<String> {
    if let Ok(value) = std::env::var(name) {
        return Some(value);
    }
    match name {
        "LANG" if cfg!(windows) => sys_locale::get_locale().map(|locale| locale + ".UTF-8"),
        "COLORTERM" if cfg!(windows) => Some("truecolor".into()),
        _ => None,
    }
}

fn complain(error: &Error, locale: Locale) {
    let _ = writeln!(io::stderr(), "gradus: {}", locale.explain(error).join("\n"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_valid_language_counts() {
        let words = ["gradus", "--lang=pt", "--lang=es", "--lang=klingon"].map(str::to_owned);
        assert_eq!(requested_language(&words).unwrap().text, "es");
    }
}
