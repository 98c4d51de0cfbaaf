//! `gradus list`

use super::Call;
use crate::app::MenuItem;
use crate::message::{Locale, Result};
use crate::msg;
use std::io::{self, Write};
use std::process::ExitCode;

const LINE_WIDTH: usize = 80;

pub fn list(call: &mut Call) -> Result<ExitCode> {
    // Reading the settings applies `--lang` and `--glyphs`.
    call.entries()?;
    call.write_output(|out| write_list(call.profile.locale(), out))?;
    Ok(ExitCode::SUCCESS)
}

fn write_list(locale: Locale, out: &mut dyn Write) -> io::Result<()> {
    let items = MenuItem::all(&[]);
    let name_width = items.iter().map(|item| item.name.len()).max().unwrap_or(0);
    writeln!(out, "{}", locale.say(&msg!("list-examples")))?;
    for example in items.iter().filter(|item| !item.is_lesson) {
        writeln!(out, "{}", described(example, name_width, locale))?;
    }
    writeln!(out, "\n{}", locale.say(&msg!("list-lessons")))?;
    for lesson in items.iter().filter(|item| item.is_lesson) {
        writeln!(out, "{}", described(lesson, name_width, locale))?;
    }
    Ok(())
}

/// The name, with its description folded into a column beside it.
fn described(item: &MenuItem, name_width: usize, locale: Locale) -> String {
    let name = format!("  {:name_width$}  ", item.name);
    let indent = " ".repeat(name.len());
    let folding = textwrap::Options::new(LINE_WIDTH).initial_indent(&name).subsequent_indent(&indent);
    textwrap::fill(&locale.say(&item.about), folding)
}
