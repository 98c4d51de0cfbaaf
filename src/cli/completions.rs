//! `gradus completions`

use super::{Call, arguments};
use crate::message::{Error, Message, Result};
use crate::msg;
use clap_complete::Shell;
use std::process::ExitCode;

pub fn completions(call: &Call) -> Result<ExitCode> {
    let name = call.text("operand").unwrap_or_default();
    let kind = msg!("takes-choice", names = Message::list(arguments::SHELLS));
    let shell: Shell = name
        .parse()
        .map_err(|_| Error::from(msg!("setting-takes", kind = kind, text = name)).within("completions"))?;
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut arguments::command(call.profile.locale()), "gradus", &mut script);
    call.deliver(|out| out.write_all(&script))
}
