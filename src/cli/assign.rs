//! `gradus assign`

use super::Call;
use super::arguments::{DECIMALS, OPERAND, STUDENTS};
use super::homework_folder::HomeworkFolder;
use crate::homework::{self, Key, Pattern};
use crate::host::files;
use crate::message::{Error, Result};
use crate::msg;
use crate::setup::table::{DATA, GENERATE, SEED};
use crate::setup::{Entry, Scene};
use std::process::ExitCode;

const MAX_DECIMALS: u64 = 10;

pub fn assign(call: &mut Call) -> Result<ExitCode> {
    let folder = HomeworkFolder::new(call.text(OPERAND).unwrap_or_default());
    let scene = open_scene(call)?;
    let names = files::read_class_list(call.text(STUDENTS.name).unwrap_or_default())?;
    let pattern = Pattern::new(&scene)?;
    let mut key = Key::new(&pattern, decimals(call)?, call.lang());
    if folder.has_key() {
        // Its sheets may have been handed out, and could not be marked without it.
        let earlier = folder.read_key()?;
        if !earlier.sets_the_same_as(&key) {
            return Err(msg!("homework-exists", folder = folder.name()).into());
        }
        key = earlier;
    }
    let earlier_count = key.tasks.len();
    key.add_students(&pattern, &names)?;
    call.tell(&scene.notes);
    call.tell(&folder.write(&key, earlier_count, scene.setup.text(DATA))?);
    Ok(ExitCode::SUCCESS)
}

/// Here the seed is always of use, since it draws the students' numbers.
fn open_scene(call: &mut Call) -> Result<Scene> {
    let (seeds, entries): (Vec<Entry>, _) =
        call.entries()?.into_iter().partition(|entry| entry.setting == SEED);
    let mut setup = call.setup_of(entries)?;
    if setup.text(GENERATE).is_some() {
        homework::default_rows(&mut setup)?;
    }
    if setup.text(DATA) == Some(files::STANDARD_INPUT) {
        return Err(msg!("file-save-piped").into());
    }
    let scene = call.open(setup)?;
    match seeds.into_iter().next_back() {
        Some(seed) => scene.with_entry(seed),
        None => Ok(scene),
    }
}

fn decimals(call: &Call) -> Result<u32> {
    let entry = call.option(DECIMALS)?.or(Entry::default_of(DECIMALS));
    match entry.and_then(|entry| entry.count()) {
        Some(decimals @ ..=MAX_DECIMALS) => Ok(decimals as u32),
        _ => Err(Error::from(msg!("cli-too-many-digits", limit = MAX_DECIMALS)).within(DECIMALS.name)),
    }
}
