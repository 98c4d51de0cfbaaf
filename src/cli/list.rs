//! `gradus list`, `gradus completions` and `gradus man`

use super::{Call, arguments};
use crate::app::Choice;
use crate::message::{Error, Result};
use crate::msg;
use clap_complete::Shell;
use std::process::ExitCode;

pub fn list(call: &mut Call) -> Result<ExitCode> {
    call.entries()?;
    let (choices, voice) = (Choice::all(), call.look.voice());
    let width = choices.iter().map(|choice| choice.name.len()).max().unwrap_or(0);
    call.deliver(|out| {
        for (heading, lessons) in [(msg!("list-examples"), false), (msg!("list-lessons"), true)] {
            writeln!(out, "{}{}", if lessons { "\n" } else { "" }, voice.say(&heading))?;
            for choice in choices.iter().filter(|choice| choice.is_lesson == lessons) {
                let (first, rest) = (format!("  {:width$}  ", choice.name), " ".repeat(width + 4));
                writeln!(
                    out,
                    "{}",
                    textwrap::fill(
                        &voice.say(&choice.about),
                        textwrap::Options::new(80).initial_indent(&first).subsequent_indent(&rest)
                    )
                )?;
            }
        }
        Ok(())
    })
}

pub fn completions(call: &Call) -> Result<ExitCode> {
    let name = call.text("operand").unwrap_or_default();
    let kind = msg!("takes-choice", names = "bash, zsh, fish, powershell, elvish");
    let shell: Shell = name
        .parse()
        .map_err(|_| Error::from(msg!("setting-takes", kind = kind, text = name)).within("completions"))?;
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut arguments::command(call.look.voice()), "gradus", &mut script);
    call.deliver(|out| out.write_all(&script))
}

pub fn manual(call: &Call) -> Result<ExitCode> {
    let mut command = arguments::command(call.look.voice());
    command.build();
    // One page holds it all, so each command's own options follow the general ones.
    let sections = command.get_subcommands().map(|subcommand| {
        let own = subcommand.get_arguments().filter(|argument| {
            argument.get_id() != "help" && crate::setup::table::named(argument.get_id().as_str()).is_err()
        });
        clap::Command::new(subcommand.get_name().to_owned()).disable_help_flag(true).args(
            own.map(|argument| argument.clone().help_heading(format!("gradus {}", subcommand.get_name()))),
        )
    });
    let sections: Vec<clap::Command> = sections.collect();
    call.deliver(|out| {
        clap_mangen::Man::new(command.clone()).render(out)?;
        sections
            .into_iter()
            .try_for_each(|section| clap_mangen::Man::new(section).render_options_section(out))
    })
}
