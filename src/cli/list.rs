//! `gradus list`

use super::Call;
use crate::app::Choice;
use crate::message::Result;
use crate::msg;
use std::process::ExitCode;

pub fn list(call: &mut Call) -> Result<ExitCode> {
    call.entries()?;
    let (choices, locale) = (Choice::all(), call.profile.locale());
    let width = choices.iter().map(|choice| choice.name.len()).max().unwrap_or(0);
    call.deliver(|out| {
        for (heading, lessons) in [(msg!("list-examples"), false), (msg!("list-lessons"), true)] {
            writeln!(out, "{}{}", if lessons { "\n" } else { "" }, locale.say(&heading))?;
            for choice in choices.iter().filter(|choice| choice.is_lesson == lessons) {
                let (first, rest) = (format!("  {:width$}  ", choice.name), " ".repeat(width + 4));
                writeln!(
                    out,
                    "{}",
                    textwrap::fill(
                        &locale.say(&choice.about),
                        textwrap::Options::new(80).initial_indent(&first).subsequent_indent(&rest)
                    )
                )?;
            }
        }
        Ok(())
    })
}
