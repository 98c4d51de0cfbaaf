//! `gradus check`

use super::{Call, arguments, run};
use crate::check::{self, Sheet, worksheet};
use crate::host::files;
use crate::message::{Error, Result};
use crate::msg;
use crate::report::Format;
use crate::setting::Scope;
use crate::setup::table::{EXAMPLE, SETUP, STEPS};
use crate::setup::{Entry, Origin, Scene, Setup, shell_words};
use std::process::ExitCode;

const MISTAKE_FOUND: u8 = 1;

/// The settings written in a worksheet. None if it has no command.
fn written_settings(call: &Call, source: &str) -> Option<Result<Vec<Entry>>> {
    let words = arguments::joined(worksheet::arguments(source)?);
    let Ok(matches) = arguments::command(call.profile.locale()).try_get_matches_from(words) else {
        return Some(Err(msg!("check-bad-command").into()));
    };
    let entries = arguments::entries(matches.subcommand().map_or(&matches, |(_, inner)| inner));
    Some(
        entries.map(|entries| {
            entries.into_iter().map(|entry| Entry { origin: Origin::File, ..entry }).collect()
        }),
    )
}

fn scene(call: &mut Call, source: &str) -> Result<Scene> {
    let given = call.entries()?;
    let names_problem =
        |entry: &Entry| entry.setting.scope == Scope::Source || [EXAMPLE, SETUP].contains(&entry.setting);
    let written =
        if given.iter().any(names_problem) { None } else { written_settings(call, source).transpose()? };
    let Some(written) = written else { return call.scene_of(given) };
    let command = shell_words(&worksheet::arguments(source).unwrap_or_default());
    call.tell(&[msg!("check-from-worksheet", command = command)]);
    let mut setup = Setup::gather(None, written)?;
    setup.version = worksheet::version(source);
    setup.lay_over(given)?;
    call.open(setup)
}

/// The step up to which the table must be filled in: that of the settings, or else the worksheet's own.
fn required_steps(call: &Call, scene: &Scene, source: &str) -> Option<u64> {
    let recorded =
        || written_settings(call, source)?.ok()?.iter().find(|entry| entry.setting == STEPS)?.count();
    scene.chosen_length().or_else(recorded).map(|steps| steps.min(worksheet::MAX_STEPS))
}

pub fn check(call: &mut Call) -> Result<ExitCode> {
    let path = call.text("operand").unwrap_or_default().to_owned();
    let (source, separator) = files::read_table_text(&path)?;
    let scene = scene(call, &source)?;
    let within_file = |error: Error| if path == files::STANDARD_INPUT { error } else { error.within(&path) };
    let sheet = Sheet::read(&source, separator, scene.problem_of(0)).map_err(within_file)?;
    let steps = required_steps(call, &scene, &source);
    let verdict = check::check(&check::prepared(scene, &sheet)?, &sheet, steps)?;
    let options = run::options(call)?;
    call.deliver(|out| {
        if options.format == Format::Json {
            return writeln!(out, "{}", verdict.to_json());
        }
        verdict
            .sentences()
            .iter()
            .try_for_each(|sentence| writeln!(out, "{}", options.locale.say(sentence)))?;
        let arithmetic = verdict.arithmetic(options.locale);
        if arithmetic.is_empty() { Ok(()) } else { writeln!(out, "\n    {}", arithmetic.join("\n    ")) }
    })?;
    Ok(if verdict.mistake.is_some() { MISTAKE_FOUND.into() } else { ExitCode::SUCCESS })
}
