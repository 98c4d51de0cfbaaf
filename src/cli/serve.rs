//! `gradus serve`

use super::arguments::{AUTHORIZED_KEYS, HEADLESS, HOST_KEY, LISTEN, MAX_STUDENTS};
use super::{Call, visualize};
use crate::app::{Class, Invitation, Role};
use crate::classroom::{self, Authenticator, Classroom, Options};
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
        door: Authenticator::new(passcode, call.text(AUTHORIZED_KEYS.name))?.into(),
        host_key: classroom::host_key(&key)?,
        most_students: most.min(100_000) as usize,
    })
}

fn invitation(class: &Classroom, passcode: Message) -> Invitation {
    let port = u64::from(class.address.port());
    let addresses: Vec<String> =
        classroom::reachable(class.address.ip()).iter().map(ToString::to_string).collect();
    let mut notes = vec![msg!("class-fingerprint", fingerprint = &class.fingerprint)];
    match &addresses[..] {
        [] => notes.push(msg!("class-no-network")),
        [_] if class.address.ip().is_loopback() => notes.push(msg!("class-local-only", port = port)),
        [_] => {}
        [_, others @ ..] => {
            notes.push(msg!("class-other-addresses", addresses = Message::list(others.iter().take(3))))
        }
    }
    let host = addresses.first().map_or("localhost", String::as_str);
    Invitation { join: msg!("class-join", port = port, host = host), passcode, notes }
}

pub fn serve(call: &mut Call) -> Result<ExitCode> {
    let (mut app, given) = (visualize::app(call)?, std::env::var(PASSCODE_VARIABLE).ok());
    if given.as_deref() == Some("") {
        return Err(msg!("class-empty-passcode").into());
    }
    let passcode = given.clone().unwrap_or_else(classroom::random_passcode);
    let (options, shown) = (options(call, &passcode)?, msg!("class-passcode", passcode = passcode));
    for complaint in &options.door.complaints {
        super::complain(complaint, call.profile.locale());
    }
    terminal::allow_many_files();
    if call.has(HEADLESS.name) {
        let class = Classroom::open(options, &app, None)?;
        // A service's log is no place for a secret that its owner already has.
        let passcode = if given.is_some() { msg!("class-passcode-set") } else { shown };
        call.tell(&invitation(&class, passcode).lines());
        terminal::wait_for_signal().map_err(|error| files::io_error(&error))?;
        class.close();
        return Ok(ExitCode::SUCCESS);
    }
    // The terminal keeps the whole list, behind the visualizer.
    let complaints = &options.door.complaints;
    let refused_keys = complaints.first().map(|first| {
        msg!("class-keys-refused", count = complaints.len(), first = first.sentence(call.lang()))
    });
    let mailbox = Mailbox::default();
    app.class = Some(Class::new(Role::Teacher, None));
    let mut class = Classroom::open(options, &app, Some(mailbox.post.clone()))?;
    let mut invitation = invitation(&class, shown);
    invitation.notes.extend(refused_keys);
    app.notice = Some(crate::app::Notice::Remark(invitation.notes.clone()));
    app.class = Some(Class::new(Role::Teacher, Some(invitation)));
    let app = visualize::show(app, mailbox, &mut class);
    class.close();
    visualize::farewell(&app?)
}
