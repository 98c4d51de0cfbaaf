//! `gradus run`

use super::Call;
use super::arguments::*;
use super::progress::Progress;
use crate::check::worksheet;
use crate::host::export::format_of;
use crate::message::{Error, Locale, Result};
use crate::msg;
use crate::report::{self, Format, Options};
use std::io::{self, IsTerminal};
use std::process::ExitCode;

const MAX_DIGITS: u64 = 17;

pub fn options(call: &Call) -> Result<Options> {
    let named = call.option(FORMAT)?.and_then(|entry| Format::named(&entry.text));
    let format = named.or(call.text(OUTPUT.name).and_then(format_of)).unwrap_or(Format::Table);
    let digits = call.option(DIGITS)?.and_then(|entry| entry.count()).unwrap_or(4);
    if digits > MAX_DIGITS {
        return Err(Error::from(msg!("cli-too-many-digits", limit = MAX_DIGITS)).within(DIGITS.name));
    }
    let every = call.option(EVERY)?.and_then(|entry| entry.count()).unwrap_or(1);
    // Only what is meant for this terminal is held to its characters.
    let locale = if format == Format::Table {
        call.profile.locale()
    } else {
        Locale { lang: call.lang(), ..Locale::default() }
    };
    let (explain, fractions) = (call.has(EXPLAIN.name), call.has(FRACTIONS.name));
    Ok(Options {
        format,
        every: (!call.has(LAST.name)).then_some(every),
        digits: digits as usize,
        explain,
        fractions,
        locale,
    })
}

pub fn run(call: &mut Call) -> Result<ExitCode> {
    let scene = call.scene()?;
    let options = options(call)?;
    call.tell(&scene.notes);
    if call.has(WORKSHEET.name) {
        let scene = scene.lasting(scene.chosen_length().unwrap_or(worksheet::DEFAULT_STEPS))?;
        return call.deliver(|out| {
            worksheet::write(
                &scene,
                Options { locale: Locale { lang: call.lang(), ..Locale::default() }, ..options },
                out,
            )
        });
    }
    if options.format == Format::Csv && (options.explain || options.fractions) {
        return Err(msg!("cli-not-in-csv").into());
    }
    // Rows that scroll past on the terminal are their own progress bar.
    let quiet = options.every != Some(1) || !io::stdout().is_terminal() || call.text(OUTPUT.name).is_some();
    let lengths: Vec<u64> = scene.plans.iter().map(|plan| plan.length().min(u64::MAX >> 8)).collect();
    let mut summary = Vec::new();
    let delivered = call.deliver(|out| {
        let progress = quiet.then(|| Progress::counting(lengths.iter().sum()));
        let advance = |run: usize, t: u64| {
            progress.iter().for_each(|progress| progress.set(lengths[..run].iter().sum::<u64>() + t))
        };
        report::write(&scene, options, out, &advance).map(|words| summary = words)
    });
    call.tell(&summary);
    delivered
}
