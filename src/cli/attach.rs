//! `gradus attach`

use super::arguments::OPERAND;
use super::class_record::as_a_word;
use super::{Call, visualize};
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::setup::Entry;
use crate::terminal::{self, Detachment, Listing};
use std::process::ExitCode;

pub fn attach(call: &mut Call) -> Result<ExitCode> {
    let settings: Vec<String> = call.entries()?.iter().map(Entry::assignment).collect();
    let class = find(call.text(OPERAND))?;
    visualize::require_terminal()?;
    let detachment = terminal::attach(&class, settings.join(" "))?;
    terminal::pass_on_signal();
    match detachment {
        Detachment::Unseated => call.tell(&[msg!("attach-moved")]),
        Detachment::Ended(farewell) => terminal::print(&farewell),
        Detachment::Broken => return Err(with_way_back(msg!("attach-broken").into(), Some(&class))),
    }
    Ok(ExitCode::SUCCESS)
}

/// `wanted` is a port, or the folder of a record.
fn find(wanted: Option<&str>) -> Result<Listing> {
    let mut classes = terminal::classes();
    if let Some(wanted) = wanted {
        let is_its_record = |record: &String| same_file::is_same_file(record, wanted).is_ok_and(|same| same);
        classes.retain(|class| {
            wanted.parse() == Ok(class.port) || class.record.as_ref().is_some_and(is_its_record)
        });
    }
    let (mut running, stopped): (Vec<Listing>, _) = classes.into_iter().partition(Listing::is_running);
    match running.len() {
        0 => Err(with_way_back(msg!("attach-none").into(), stopped.first())),
        1 => Ok(running.remove(0)),
        _ => {
            let described =
                |class: &Listing| format!("{} ({})", class.port, class.record.as_deref().unwrap_or("-"));
            Err(msg!("attach-several", classes = Message::list(running.iter().map(described))).into())
        }
    }
}

fn with_way_back(error: Error, stopped: Option<&Listing>) -> Error {
    match stopped.and_then(|class| class.record.as_ref()) {
        Some(folder) => error.hint(msg!("attach-resume", folder = as_a_word(folder))),
        None => error,
    }
}
