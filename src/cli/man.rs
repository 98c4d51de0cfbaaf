//! `gradus man`

use super::{Call, arguments};
use crate::message::Result;
use std::process::ExitCode;

pub fn man(call: &Call) -> Result<ExitCode> {
    let mut command = arguments::command(call.profile.locale());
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
