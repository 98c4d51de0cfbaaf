//! The commands and their help, as clap takes them. A setting's argument is made from the settings table.

use super::arguments::{
    FILES, FORMAT, OF_ASSIGN, OF_MARKS, OF_PLOT, OF_RUN, OF_SERVE, OF_SWEEP, OPERAND, OUTPUT, PLAY, STUDENTS,
};
use crate::descent::Schedule;
use crate::message::{Locale, Message};
use crate::setting::{Setting, ValueKind};
use crate::setup::{examples, table};
use crate::{lesson, msg};
use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, ArgAction, Command, ValueHint};
use std::ffi::OsStr;

pub const SHELLS: [&str; 5] = ["bash", "zsh", "fish", "powershell", "elvish"];

/// The settings that a command takes even if it opens no scene.
pub const TERMINAL_SETTINGS: [&Setting; 3] = [table::LANG, table::GLYPHS, table::COLOR];

/// The whole command line, with its help in the language of `locale`.
pub fn command(locale: Locale) -> Command {
    let heading = locale.say(&msg!("cli-settings"));
    let settings: Vec<Arg> =
        table::all().iter().map(|setting| argument(setting, locale).help_heading(&heading)).collect();
    let version = Arg::new("version")
        .long("version")
        .short('V')
        .action(ArgAction::Version)
        .help(locale.say(&msg!("cli-version")));
    base_command("gradus", &[PLAY], locale)
        .version(env!("CARGO_PKG_VERSION"))
        .disable_version_flag(true)
        .disable_help_subcommand(true)
        .subcommand_help_heading(locale.say(&msg!("cli-commands")))
        .arg(version)
        // With any of these, `gradus` alone means `gradus run`.
        .args(OF_RUN.map(|option| argument(option, locale).hide(true)))
        .args(&settings)
        .args_conflicts_with_subcommands(true)
        .subcommands(subcommands(&settings, locale))
}

fn subcommands(settings: &[Arg], locale: Locale) -> Vec<Command> {
    let terminal_settings: Vec<&Arg> = settings
        .iter()
        .filter(|argument| TERMINAL_SETTINGS.iter().any(|setting| argument.get_id() == setting.name))
        .collect();
    let homework = operand("FILE", &msg!("cli-table"), locale).required(true).value_hint(ValueHint::FilePath);
    let picture = argument(OUTPUT, locale).required(true);
    let lesson = operand("NAME|FILE", &msg!("cli-lesson"), locale)
        .value_parser(AnyText { suggestions: lesson::names() })
        .hide_possible_values(true);
    let shell = operand("SHELL", &msg!("cli-shell"), locale)
        .required(true)
        .value_parser(AnyText { suggestions: SHELLS.to_vec() });
    let folder =
        |help: Message| operand("FOLDER", &help, locale).required(true).value_hint(ValueHint::DirPath);
    let handed_in = Arg::new(FILES)
        .value_name("FILES")
        .action(ArgAction::Append)
        .help(locale.say(&msg!("cli-handed-in")));
    vec![
        base_command("run", &OF_RUN, locale).args(settings),
        base_command("sweep", &OF_SWEEP, locale).args(settings),
        base_command("check", &[FORMAT], locale).arg(homework).args(settings),
        base_command("plot", &OF_PLOT, locale).arg(picture).args(settings),
        base_command("lesson", &[], locale).arg(lesson).args(terminal_settings.clone()),
        base_command("serve", &OF_SERVE, locale).args(settings),
        base_command("attach", &[], locale)
            .arg(operand("PORT|FOLDER", &msg!("cli-class"), locale))
            .args(terminal_settings.clone()),
        base_command("passcodes", &[STUDENTS, FORMAT], locale)
            .arg(folder(msg!("cli-record-folder")))
            .args(terminal_settings.clone()),
        base_command("assign", &OF_ASSIGN, locale)
            .mut_arg(STUDENTS.name, |students| students.required(true))
            .arg(folder(msg!("cli-homework-folder")))
            .args(settings),
        base_command("marks", &OF_MARKS, locale)
            .args([folder(msg!("cli-marks-folder")), handed_in])
            .args(terminal_settings.clone()),
        base_command("list", &[], locale).args(terminal_settings.clone()),
        base_command("completions", &[], locale).arg(shell),
        base_command("man", &[], locale).args(terminal_settings),
    ]
}

/// A command with its own options and `--help`. clap's English is replaced throughout.
fn base_command(name: &'static str, options: &[&'static Setting], locale: Locale) -> Command {
    let about = locale.say(&Message::new(format!("command-{name}")));
    let usage = locale.say(&msg!("cli-usage"));
    let help =
        Arg::new("help").long("help").short('h').action(ArgAction::Help).help(locale.say(&msg!("cli-help")));
    Command::new(name)
        .about(about)
        .help_template(format!("{{about}}\n\n{usage} {{usage}}\n\n{{all-args}}"))
        .args_override_self(true)
        .disable_help_flag(true)
        .next_help_heading(locale.say(&msg!("cli-options")))
        .args(options.iter().map(|option| argument(option, locale)))
        .arg(help)
}

fn operand(value_name: &'static str, help: &Message, locale: Locale) -> Arg {
    Arg::new(OPERAND).value_name(value_name).help(locale.say(help))
}

fn argument(setting: &'static Setting, locale: Locale) -> Arg {
    let mut argument = Arg::new(setting.name).long(setting.name).help(help(setting, locale));
    if setting == OUTPUT {
        argument = argument.short('o');
    }
    let argument = match setting.kind {
        ValueKind::Flag => return argument.action(ArgAction::SetTrue),
        ValueKind::Number(_) => argument.value_name("NUMBER"),
        ValueKind::Count { .. } => argument.value_name("N"),
        ValueKind::Choice(_) => argument.value_name("NAME"),
        ValueKind::Text(name) => argument.value_name(name),
        ValueKind::Repeated(name) => argument.value_name(name).action(ArgAction::Append),
        ValueKind::Path => argument.value_name("FILE").value_hint(ValueHint::FilePath),
    };
    argument.value_parser(AnyText { suggestions: suggestions(setting) }).hide_possible_values(true)
}

/// What the setting does, then its choices and its default.
fn help(setting: &'static Setting, locale: Locale) -> String {
    let mut parts = vec![locale.say(&setting.help())];
    let choices = choices(setting);
    if !choices.is_empty() {
        parts.push(format!("[{}]", choices.join(", ")));
    }
    if let Some(default) = table::only_default(setting) {
        parts.push(locale.say(&msg!("cli-default", value = default)));
    }
    parts.join(" ")
}

fn choices(setting: &Setting) -> Vec<&'static str> {
    let ValueKind::Choice(names) = setting.kind else { return Vec::new() };
    setting.off.into_iter().chain(names()).collect()
}

/// What a shell offers to complete a value with.
fn suggestions(setting: &Setting) -> Vec<&'static str> {
    if setting == table::EXAMPLE {
        examples::names()
    } else if setting == table::SCHEDULE {
        Schedule::names()
    } else {
        choices(setting)
    }
}

/// Lets any text through, to be checked later in the user's language.
#[derive(Clone)]
struct AnyText {
    /// For the help and for completions.
    suggestions: Vec<&'static str>,
}

impl TypedValueParser for AnyText {
    type Value = String;

    fn parse_ref(&self, _: &Command, _: Option<&Arg>, value: &OsStr) -> Result<String, clap::Error> {
        Ok(value.to_string_lossy().into_owned())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        if self.suggestions.is_empty() {
            return None;
        }
        Some(Box::new(self.suggestions.iter().map(PossibleValue::new)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clap_finds_the_definition_consistent() {
        command(Locale::default()).debug_assert();
    }

    #[test]
    fn the_help_of_a_choice_lists_its_names() {
        assert!(help(FORMAT, Locale::default()).ends_with(" [table, csv, json, markdown, latex]"));
    }
}
