//! `gradus check`

use super::{Call, arguments, run};
use crate::check::{self, Sheet, worksheet};
use crate::host::files;
use crate::message::Result;
use crate::msg;
use crate::report::Format;
use crate::setting::Scope;
use crate::setup::Entry;
use crate::setup::table::{EXAMPLE, SETUP};
use std::process::ExitCode;

const MISTAKE_FOUND: u8 = 1;

/// The settings written in a worksheet, used when the command names no problem of its own.
fn written_settings(call: &Call, source: &str) -> Result<Vec<Entry>> {
    let Some(words) = worksheet::arguments(source) else { return Ok(Vec::new()) };
    call.tell(&[msg!(
        "check-from-worksheet",
        command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    )]);
    let matches = arguments::command(call.look.voice()).try_get_matches_from(arguments::joined(words));
    let matches = matches.map_err(|_| msg!("check-bad-command"))?;
    arguments::entries(matches.subcommand().map_or(&matches, |(_, inner)| inner))
}

pub fn check(call: &mut Call) -> Result<ExitCode> {
    let (mut entries, path) = (call.entries()?, call.text("operand").unwrap_or_default().to_owned());
    let source = files::read_text(&path)?;
    let names_problem =
        |entry: &Entry| entry.setting.scope == Scope::Source || [EXAMPLE, SETUP].contains(&entry.setting);
    if !entries.iter().any(names_problem) {
        entries.splice(0..0, written_settings(call, &source)?);
    }
    let scene = call.scene_of(entries)?;
    let sheet = Sheet::read(&source, scene.problem_of(0))
        .map_err(|error| if path == files::STANDARD_INPUT { error } else { error.within(&path) })?;
    let (verdict, options) = (check::check(&check::prepared(scene, &sheet)?, &sheet)?, run::options(call)?);
    call.deliver(|out| {
        if options.format == Format::Json {
            return writeln!(out, "{}", verdict.to_json());
        }
        verdict
            .sentences()
            .iter()
            .try_for_each(|sentence| writeln!(out, "{}", options.voice.say(sentence)))?;
        let arithmetic = verdict.arithmetic(options.voice);
        if arithmetic.is_empty() { Ok(()) } else { writeln!(out, "\n    {}", arithmetic.join("\n    ")) }
    })?;
    Ok(if verdict.mistake.is_some() { MISTAKE_FOUND.into() } else { ExitCode::SUCCESS })
}
