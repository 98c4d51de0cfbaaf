//! `gradus check`

use super::arguments::{self, OPERAND};
use super::{Call, command};
use crate::check::{self, Sheet, Verdict, worksheet};
use crate::host::files;
use crate::message::{Locale, Result};
use crate::msg;
use crate::report::{Format, ReportOptions};
use crate::setting::Scope;
use crate::setup::table::{EXAMPLE, SETUP, STEPS};
use crate::setup::{Entry, Origin, Scene, Setup, shell_words};
use std::io::{self, Write};
use std::process::ExitCode;

const MISTAKE_FOUND: u8 = 1;

pub fn check(call: &mut Call) -> Result<ExitCode> {
    let path = call.text(OPERAND).unwrap_or_default().to_owned();
    let table = files::read_table_text(&path)?;
    let scene = open_scene(call, &table.text)?;
    let sheet = match Sheet::read(&table.text, table.separator, scene.problem_of(0)) {
        Ok(sheet) => sheet,
        Err(error) if path == files::STANDARD_INPUT => return Err(error),
        Err(error) => return Err(error.within(&path)),
    };
    let steps = required_steps(&scene, &table.text, call.profile.locale());
    let verdict = check::check(&check::scene_to_check_against(scene, &sheet)?, &sheet, steps)?;
    let options = call.report_options()?;
    call.write_output(|out| write_verdict(&verdict, options, out))?;
    Ok(if verdict.mistake.is_some() { MISTAKE_FOUND.into() } else { ExitCode::SUCCESS })
}

/// The problem that the arguments name, or else the worksheet's own with the arguments laid over it.
fn open_scene(call: &mut Call, source: &str) -> Result<Scene> {
    let given = call.entries()?;
    if given.iter().any(names_a_problem) {
        return call.scene_of(given);
    }
    let Some(words) = worksheet::arguments(source) else { return call.scene_of(given) };
    let recorded = recorded_settings(&words, call.profile.locale())?;
    call.tell(&[msg!("check-from-worksheet", command = shell_words(&words))]);
    let mut setup = Setup::gather(None, recorded)?;
    setup.version = worksheet::version(source);
    setup.lay_over(given)?;
    call.open(setup)
}

fn names_a_problem(entry: &Entry) -> bool {
    entry.setting.scope == Scope::Source || [EXAMPLE, SETUP].contains(&entry.setting)
}

/// The settings in the command that a worksheet was made with.
fn recorded_settings(words: &[String], locale: Locale) -> Result<Vec<Entry>> {
    let words = arguments::join_option_values(words.iter().cloned());
    let matches = command(locale).try_get_matches_from(words).map_err(|_| msg!("check-bad-command"))?;
    let mut entries = arguments::entries(arguments::of_subcommand(&matches))?;
    for entry in &mut entries {
        entry.origin = Origin::File;
    }
    Ok(entries)
}

/// The step up to which the table must be filled in: that of the settings, or else the worksheet's own.
fn required_steps(scene: &Scene, source: &str, locale: Locale) -> Option<u64> {
    let steps = scene.chosen_length().or_else(|| recorded_steps(source, locale))?;
    Some(steps.min(worksheet::MAX_STEPS))
}

fn recorded_steps(source: &str, locale: Locale) -> Option<u64> {
    let words = worksheet::arguments(source)?;
    let entries = recorded_settings(&words, locale).ok()?;
    entries.iter().find(|entry| entry.setting == STEPS)?.count()
}

fn write_verdict(verdict: &Verdict, options: ReportOptions, out: &mut dyn Write) -> io::Result<()> {
    if options.format == Format::Json {
        return writeln!(out, "{}", verdict.to_json());
    }
    for sentence in verdict.sentences() {
        writeln!(out, "{}", options.locale.say(&sentence))?;
    }
    let arithmetic = verdict.arithmetic(options.locale);
    if !arithmetic.is_empty() {
        writeln!(out)?;
    }
    for line in arithmetic {
        writeln!(out, "    {line}")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    #[test]
    fn the_steps_of_the_settings_come_before_the_worksheets() {
        let worksheet = "# gradus run --function x^2 --steps 7\nt,x\n";
        let steps = |settings| required_steps(&scene(settings), worksheet, Locale::default());
        assert_eq!(steps("function=x^2"), Some(7));
        assert_eq!(steps("function=x^2 steps=2"), Some(2));
    }
}
