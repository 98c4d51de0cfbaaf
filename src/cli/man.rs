//! `gradus man`

use super::{Call, command};
use crate::message::{Locale, Result};
use crate::setup::table;
use clap::Command;
use clap_mangen::Man;
use std::io::{self, Write};
use std::process::ExitCode;

pub fn man(call: &Call) -> Result<ExitCode> {
    call.write_output(|out| write_page(call.profile.locale(), out))?;
    Ok(ExitCode::SUCCESS)
}

/// One page holds it all, so each command's own options follow the general ones.
fn write_page(locale: Locale, out: &mut dyn Write) -> io::Result<()> {
    let mut gradus = command(locale);
    gradus.build();
    Man::new(gradus.clone()).render(out)?;
    for subcommand in gradus.get_subcommands() {
        Man::new(with_own_options_only(subcommand)).render_options_section(out)?;
    }
    Ok(())
}

/// `subcommand` without `--help` and the settings, and with its name as the heading of the rest.
fn with_own_options_only(subcommand: &Command) -> Command {
    let name = subcommand.get_name();
    let mut section = Command::new(name.to_owned()).disable_help_flag(true);
    for argument in subcommand.get_arguments() {
        let id = argument.get_id().as_str();
        let is_setting = table::named(id).is_ok();
        if id != "help" && !is_setting {
            section = section.arg(argument.clone().help_heading(format!("gradus {name}")));
        }
    }
    section
}
