//! `gradus serve`

use super::arguments::{AUTHORIZED_KEYS, HEADLESS, HOST_KEY, LISTEN, MAX_STUDENTS};
use super::{Call, visualize};
use crate::app::{Class, Role};
use crate::classroom::{self, Classroom, Door, Options};
use crate::host::files;
use crate::message::{Message, Result};
use crate::msg;
use crate::setup::Entry;
use crate::terminal::{self, Mailbox};
use std::path::PathBuf;
use std::process::ExitCode;

const PASSCODE_VARIABLE: &str = "GRADUS_PASSCODE";

fn options(call: &Call, passcode: &str) -> Result<Options> {
    let usual = || files::data_folder().map(|folder| folder.join("host_key"));
    let key = call
        .text(HOST_KEY.name)
        .map(PathBuf::from)
        .or_else(usual)
        .ok_or_else(|| msg!("class-no-data-folder"))?;
    let most = call
        .option(MAX_STUDENTS)?
        .or(Entry::default_of(MAX_STUDENTS))
        .and_then(|entry| entry.count())
        .unwrap_or_default();
    Ok(Options {
        address: call.text(LISTEN.name).or(LISTEN.default).unwrap_or_default().to_owned(),
        door: Door::new(passcode, call.text(AUTHORIZED_KEYS.name))?,
        host_key: classroom::host_key(&key)?,
        most_students: most.min(100_000) as usize,
    })
}

/// How to join, the passcode, and then what is only shown with the roster.
fn invitation(class: &Classroom, passcode: Message) -> Vec<Message> {
    let (address, port) = (class.address, u64::from(class.address.port()));
    let host = if address.ip().is_unspecified() { terminal::host_name() } else { address.ip().to_string() };
    let closed = address.ip().is_loopback().then(|| msg!("class-local-only", port = port));
    [
        msg!("class-join", port = port, host = host),
        passcode,
        msg!("class-fingerprint", fingerprint = &class.fingerprint),
    ]
    .into_iter()
    .chain(closed)
    .collect()
}

pub fn serve(call: &mut Call) -> Result<ExitCode> {
    let (mut app, given) = (visualize::app(call)?, std::env::var(PASSCODE_VARIABLE).ok());
    if given.as_deref() == Some("") {
        return Err(msg!("class-empty-passcode").into());
    }
    let passcode = given.clone().unwrap_or_else(classroom::random_passcode);
    let (options, shown) = (options(call, &passcode)?, msg!("class-passcode", passcode = passcode));
    terminal::allow_many_files();
    if call.has(HEADLESS.name) {
        let class = Classroom::open(options, &app, None)?;
        // A service's log is no place for a secret that its owner already has.
        call.tell(&invitation(&class, if given.is_some() { msg!("class-passcode-set") } else { shown }));
        terminal::wait_for_signal().map_err(|error| files::io_error(&error))?;
        class.close();
        return Ok(ExitCode::SUCCESS);
    }
    let mailbox = Mailbox::default();
    app.class = Some(Class::new(Role::Teacher, Vec::new()));
    let mut class = Classroom::open(options, &app, Some(mailbox.post.clone()))?;
    let invitation = invitation(&class, shown);
    app.notice = Some(crate::app::Notice::Remark(invitation[2..].to_vec()));
    app.class = Some(Class::new(Role::Teacher, invitation));
    let app = visualize::show(app, mailbox, &mut class);
    class.close();
    visualize::farewell(&app?)
}
