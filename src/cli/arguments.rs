//! The commands' own options, and reading what was typed.

use crate::message::{Error, Result};
use crate::msg;
use crate::plot::figure::FigureTheme;
use crate::report::Format;
use crate::setting::{Range, Scope, Setting, ValueKind};
use crate::setup::{Entry, Origin, table};
use clap::ArgMatches;
use clap::error::{ContextKind, ErrorKind};

const fn option(name: &'static str, kind: ValueKind) -> Setting {
    Setting::new(name, Scope::Presentation, kind)
}

pub const OUTPUT: &Setting = &option("output", ValueKind::Path);
pub const FORMAT: &Setting = &option("format", ValueKind::Choice(Format::names));
pub const EVERY: &Setting = &option("every", ValueKind::Count { least: 1 });
pub const LAST: &Setting = &option("last", ValueKind::Flag);
pub const DIGITS: &Setting = &option("digits", ValueKind::Count { least: 0 }).default("4");
pub const EXPLAIN: &Setting = &option("explain", ValueKind::Flag);
pub const FRACTIONS: &Setting = &option("fractions", ValueKind::Flag);
pub const WORKSHEET: &Setting = &option("worksheet", ValueKind::Flag);
pub const PLAY: &Setting = &option("play", ValueKind::Flag);
pub const FROM: &Setting = &option("from", ValueKind::Number(Range::Positive));
pub const TO: &Setting = &option("to", ValueKind::Number(Range::Positive));
pub const SIZE: &Setting = &option("size", ValueKind::Text("WxH"));
pub const TITLE: &Setting = &option("title", ValueKind::Text("TEXT"));
pub const THEME: &Setting = &option("theme", ValueKind::Choice(FigureTheme::names)).default("light");
pub const LISTEN: &Setting = &option("listen", ValueKind::Text("ADDRESS")).default("127.0.0.1:2222");
pub const HEADLESS: &Setting = &option("headless", ValueKind::Flag);
pub const HOST_KEY: &Setting = &option("host-key", ValueKind::Path);
pub const AUTHORIZED_KEYS: &Setting = &option("authorized-keys", ValueKind::Path);
pub const MAX_STUDENTS: &Setting = &option("max-students", ValueKind::Count { least: 1 }).default("300");
pub const RECORD: &Setting = &option("record", ValueKind::Text("FOLDER"));
pub const LESSON: &Setting = &option("lesson", ValueKind::Repeated("NAME|FILE"));
pub const END_AFTER: &Setting = &option("end-after", ValueKind::Number(Range::Positive)).default("120");
pub const STUDENTS: &Setting = &option("students", ValueKind::Path);
pub const DECIMALS: &Setting = &option("decimals", ValueKind::Count { least: 1 }).default("3");
pub const FEEDBACK: &Setting = &option("feedback", ValueKind::Text("FOLDER"));

pub const OF_RUN: [&Setting; 8] = [OUTPUT, FORMAT, EVERY, LAST, DIGITS, EXPLAIN, FRACTIONS, WORKSHEET];
pub const OF_SWEEP: [&Setting; 5] = [OUTPUT, FORMAT, DIGITS, FROM, TO];
pub const OF_PLOT: [&Setting; 3] = [SIZE, TITLE, THEME];
pub const OF_SERVE: [&Setting; 10] =
    [LISTEN, RECORD, STUDENTS, LESSON, HEADLESS, END_AFTER, HOST_KEY, AUTHORIZED_KEYS, MAX_STUDENTS, PLAY];
pub const OF_ASSIGN: [&Setting; 2] = [STUDENTS, DECIMALS];
pub const OF_MARKS: [&Setting; 3] = [OUTPUT, FORMAT, FEEDBACK];

/// The names of a command's first positional argument, and of any after it.
pub const OPERAND: &str = "operand";
pub const FILES: &str = "files";

/// Joins each option to its value, so that a value may begin with a minus sign (`--start -5,-2`)
/// while a forgotten one does not swallow the next flag.
pub fn join_option_values(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut words = words.into_iter().peekable();
    let mut joined = Vec::new();
    while let Some(word) = words.next() {
        if takes_value(&word)
            && let Some(value) = words.next_if(|next| !next.starts_with("--"))
        {
            joined.push(format!("{word}={value}"));
        } else {
            joined.push(word);
        }
    }
    joined
}

fn takes_value(word: &str) -> bool {
    let Some(name) = word.strip_prefix("--") else { return false };
    let options = [table::all(), &OF_RUN, &OF_SWEEP, &OF_PLOT, &OF_SERVE, &OF_ASSIGN, &OF_MARKS];
    options.into_iter().flatten().any(|option| option.name == name && !matches!(option.kind, ValueKind::Flag))
}

/// The subcommand's arguments, or the program's own if there is none.
pub fn of_subcommand(matches: &ArgMatches) -> &ArgMatches {
    match matches.subcommand() {
        Some((_, inner)) => inner,
        None => matches,
    }
}

/// False also if the command has no such flag.
pub fn has_flag(matches: &ArgMatches, name: &str) -> bool {
    matches!(matches.try_get_one::<bool>(name), Ok(Some(true)))
}

/// Empty also if the command has no such option.
pub fn values<'a>(matches: &'a ArgMatches, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let given = matches.try_get_many::<String>(name).unwrap_or_default();
    given.into_iter().flatten().map(String::as_str)
}

/// The settings among the arguments, in the order of the settings table.
pub fn entries(matches: &ArgMatches) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for &setting in table::all() {
        if has_flag(matches, setting.name) {
            entries.push(Entry::parse(setting, "", Origin::User)?);
        }
        for text in values(matches, setting.name) {
            entries.push(Entry::parse(setting, text, Origin::User)?);
        }
    }
    Ok(entries)
}

/// What clap found wrong with the arguments, in words that can be translated.
pub fn usage_error(error: &clap::Error) -> Error {
    let culprit = error.get(ContextKind::InvalidArg).or(error.get(ContextKind::InvalidSubcommand));
    let word = culprit.map(ToString::to_string).unwrap_or_default();
    let message = match error.kind() {
        ErrorKind::MissingRequiredArgument => msg!("cli-missing", word = word),
        ErrorKind::InvalidValue => msg!("cli-needs-value", word = word),
        _ => msg!("cli-unexpected", word = word),
    };
    let suggestion = error.get(ContextKind::SuggestedArg).or(error.get(ContextKind::SuggestedSubcommand));
    let hint = match suggestion {
        Some(name) => msg!("did-you-mean", name = name.to_string()),
        None => msg!("cli-see-help"),
    };
    Error::from(message).hint(hint)
}

#[cfg(test)]
pub(super) mod testing {
    use super::*;
    use crate::cli::command;
    use crate::message::Locale;

    pub fn words(line: &str) -> Vec<String> {
        join_option_values(line.split(' ').map(str::to_owned))
    }

    /// `line` is what follows the program's name.
    pub fn parsed(line: &str) -> ArgMatches {
        command(Locale::default()).try_get_matches_from(words(&format!("gradus {line}"))).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::testing::{parsed, words};
    use super::*;

    #[test]
    fn a_value_may_begin_with_a_minus_sign() {
        assert_eq!(words("--start -5,-2 --last run"), ["--start=-5,-2", "--last", "run"]);
    }

    #[test]
    fn a_forgotten_value_does_not_swallow_the_next_flag() {
        assert_eq!(words("--lr --last"), ["--lr", "--last"]);
    }

    #[test]
    fn entries_are_the_flags_and_every_value_of_a_repeated_setting() {
        let entries = entries(&parsed("--subject-to x>0 --maximize --subject-to x<1 --last")).unwrap();
        let names: Vec<&str> = entries.iter().map(|entry| entry.setting.name).collect();
        assert_eq!(names, ["maximize", "subject-to", "subject-to"]);
    }
}
