//! `gradus completions`

use super::arguments::OPERAND;
use super::definition::SHELLS;
use super::{Call, command};
use crate::message::{Error, Message, Result};
use crate::msg;
use clap_complete::Shell;
use std::process::ExitCode;

pub fn completions(call: &Call) -> Result<ExitCode> {
    let name = call.text(OPERAND).unwrap_or_default();
    let Ok(shell) = name.parse::<Shell>() else {
        let kind = msg!("takes-choice", names = Message::list(SHELLS));
        return Err(Error::from(msg!("setting-takes", kind = kind, text = name)).within("completions"));
    };
    // `generate` panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(call.profile.locale()), "gradus", &mut script);
    call.write_output(|out| out.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}
