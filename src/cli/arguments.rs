//! The arguments that each command takes. Those for settings are made from the settings table.

use crate::descent::Schedule;
use crate::message::{Error, Locale, Message, Result};
use crate::msg;
use crate::report::Format;
use crate::setting::{Range, Scope, Setting, ValueKind};
use crate::setup::{Entry, Origin, examples, table};
use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use std::process::ExitCode;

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
pub const LISTEN: &Setting = &option("listen", ValueKind::Text("ADDRESS")).default("127.0.0.1:2222");
pub const HEADLESS: &Setting = &option("headless", ValueKind::Flag);
pub const HOST_KEY: &Setting = &option("host-key", ValueKind::Path);
pub const AUTHORIZED_KEYS: &Setting = &option("authorized-keys", ValueKind::Path);
pub const MAX_STUDENTS: &Setting = &option("max-students", ValueKind::Count { least: 1 }).default("300");

pub const SHELLS: [&str; 5] = ["bash", "zsh", "fish", "powershell", "elvish"];

pub const OF_RUN: [&Setting; 8] = [OUTPUT, FORMAT, EVERY, LAST, DIGITS, EXPLAIN, FRACTIONS, WORKSHEET];
const OF_SWEEP: [&Setting; 5] = [OUTPUT, FORMAT, DIGITS, FROM, TO];
const OF_SERVE: [&Setting; 6] = [LISTEN, HEADLESS, HOST_KEY, AUTHORIZED_KEYS, MAX_STUDENTS, PLAY];

/// Lets any text through, to be checked in the user's language, but names the choices for the help
/// and for completions.
#[derive(Clone)]
struct AnyText(Vec<&'static str>);

impl TypedValueParser for AnyText {
    type Value = String;

    fn parse_ref(
        &self,
        _: &Command,
        _: Option<&Arg>,
        value: &std::ffi::OsStr,
    ) -> std::result::Result<String, clap::Error> {
        Ok(value.to_string_lossy().into_owned())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        (!self.0.is_empty()).then(|| Box::new(self.0.iter().map(PossibleValue::new)) as _)
    }
}

fn argument(setting: &'static Setting, locale: Locale) -> Arg {
    let choices: Vec<&str> = if let ValueKind::Choice(names) = setting.kind {
        setting.off.into_iter().chain(names()).collect()
    } else {
        Vec::new()
    };
    let default = table::only_default(setting).map(|value| locale.say(&msg!("cli-default", value = value)));
    let listed = (!choices.is_empty()).then(|| format!("[{}]", choices.join(", ")));
    let help: Vec<String> = [locale.say(&setting.help())].into_iter().chain(listed).chain(default).collect();
    let argument = Arg::new(setting.name)
        .long(setting.name)
        .short((setting == OUTPUT).then_some('o'))
        .help(help.join(" "));
    let completed = match setting {
        _ if setting == table::EXAMPLE => examples::names(),
        _ if setting == table::SCHEDULE => Schedule::names(),
        _ => choices,
    };
    let valued = |name| {
        argument.clone().value_name(name).value_parser(AnyText(completed.clone())).hide_possible_values(true)
    };
    match setting.kind {
        ValueKind::Flag => argument.action(ArgAction::SetTrue),
        ValueKind::Number(_) => valued("NUMBER"),
        ValueKind::Count { .. } => valued("N"),
        ValueKind::Choice(_) => valued("NAME"),
        ValueKind::Text(name) => valued(name),
        ValueKind::Repeated(name) => valued(name).action(ArgAction::Append),
        ValueKind::Path => valued("FILE").value_hint(ValueHint::FilePath),
    }
}

pub fn command(locale: Locale) -> Command {
    let settings: Vec<Arg> = table::all()
        .iter()
        .copied()
        .map(|setting| argument(setting, locale).help_heading(locale.say(&msg!("cli-settings"))))
        .collect();
    let presentation = || {
        settings.iter().filter(|each| ["lang", "glyphs", "color"].contains(&each.get_id().as_str())).cloned()
    };
    let named = |name: &'static str, options: &[&'static Setting]| {
        let help = Arg::new("help")
            .long("help")
            .short('h')
            .action(ArgAction::Help)
            .help(locale.say(&msg!("cli-help")));
        let template = format!("{{about}}\n\n{} {{usage}}\n\n{{all-args}}", locale.say(&msg!("cli-usage")));
        let command = Command::new(name)
            .about(locale.say(&Message::new(format!("command-{name}"))))
            .help_template(template);
        let command = command
            .args_override_self(true)
            .disable_help_flag(true)
            .next_help_heading(locale.say(&msg!("cli-options")));
        command.args(options.iter().map(|setting| argument(setting, locale))).arg(help)
    };
    let operand =
        |name: &'static str, help: Message| Arg::new("operand").value_name(name).help(locale.say(&help));
    let version = Arg::new("version")
        .long("version")
        .short('V')
        .action(ArgAction::Version)
        .help(locale.say(&msg!("cli-version")));
    let shells = AnyText(SHELLS.to_vec());
    named("gradus", &[PLAY])
        .version(env!("CARGO_PKG_VERSION"))
        .disable_version_flag(true)
        .disable_help_subcommand(true)
        .subcommand_help_heading(locale.say(&msg!("cli-commands")))
        .arg(version)
        .args(OF_RUN.map(|setting| argument(setting, locale).hide(true)))
        .args(&settings)
        .args_conflicts_with_subcommands(true)
        .subcommands([
            named("run", &OF_RUN).args(&settings),
            named("sweep", &OF_SWEEP).args(&settings),
            named("check", &[FORMAT])
                .arg(operand("FILE", msg!("cli-table")).required(true).value_hint(ValueHint::FilePath))
                .args(&settings),
            named("plot", &[]).arg(argument(OUTPUT, locale).required(true)).args(&settings),
            named("lesson", &[])
                .arg(
                    operand("NAME|FILE", msg!("cli-lesson"))
                        .value_parser(AnyText(crate::lesson::names()))
                        .hide_possible_values(true),
                )
                .args(presentation()),
            named("serve", &OF_SERVE).args(&settings),
            named("list", &[]).args(presentation()),
            named("completions", &[])
                .arg(operand("SHELL", msg!("cli-shell")).required(true).value_parser(shells)),
            named("man", &[]).args(presentation()),
        ])
}

/// Joins each option to its value, so that a value may begin with a minus sign (`--start -5,-2`)
/// while a forgotten one does not swallow the next flag.
pub fn joined(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let all = [table::all(), &OF_RUN, &OF_SWEEP, &OF_SERVE].concat();
    let takes_value = |word: &str| {
        all.iter().any(|setting| {
            word.strip_prefix("--") == Some(setting.name) && !matches!(setting.kind, ValueKind::Flag)
        })
    };
    let (mut words, mut joined) = (words.into_iter().peekable(), Vec::new());
    while let Some(word) = words.next() {
        let value = words.next_if(|next| takes_value(&word) && !next.starts_with("--"));
        joined.push(value.map_or(word.clone(), |value| format!("{word}={value}")));
    }
    joined
}

/// The settings among the arguments.
pub fn entries(matches: &ArgMatches) -> Result<Vec<Entry>> {
    let given = |setting: &'static Setting| -> Vec<(&'static Setting, &str)> {
        match setting.kind {
            ValueKind::Flag => matches
                .try_get_one::<bool>(setting.name)
                .ok()
                .flatten()
                .filter(|on| **on)
                .map(|_| (setting, ""))
                .into_iter()
                .collect(),
            _ => matches
                .try_get_many::<String>(setting.name)
                .into_iter()
                .flatten()
                .flatten()
                .map(|text| (setting, text.as_str()))
                .collect(),
        }
    };
    table::all()
        .iter()
        .copied()
        .flat_map(given)
        .map(|(setting, text)| Entry::parse(setting, text, Origin::User))
        .collect()
}

/// Prints the help, or says in the user's language what is wrong with the arguments.
pub fn refuse(error: &clap::Error, locale: Locale) -> ExitCode {
    if !error.use_stderr() {
        let _ = error.print();
        return ExitCode::SUCCESS;
    }
    let context =
        |kinds: [ContextKind; 2]| kinds.into_iter().find_map(|kind| error.get(kind)).map(ToString::to_string);
    let word = context([ContextKind::InvalidArg, ContextKind::InvalidSubcommand]).unwrap_or_default();
    let message = match error.kind() {
        ErrorKind::MissingRequiredArgument => msg!("cli-missing", word = word),
        ErrorKind::InvalidValue => msg!("cli-needs-value", word = word),
        _ => msg!("cli-unexpected", word = word),
    };
    let hint = context([ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand])
        .map_or(msg!("cli-see-help"), |name| msg!("did-you-mean", name = name));
    super::complain(&Error::from(message).hint(hint), locale);
    super::BAD_INPUT.into()
}
