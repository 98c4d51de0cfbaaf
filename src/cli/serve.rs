//! `gradus serve`

use super::arguments::{AUTHORIZED_KEYS, HEADLESS, HOST_KEY, LISTEN, MAX_STUDENTS};
use super::{Call, complain, visualize};
use crate::app::{App, Invitation};
use crate::classroom::{self, Authenticator, Classroom, ClassroomOptions};
use crate::host::{Mailbox, files};
use crate::message::{Message, Result};
use crate::msg;
use crate::setup::Entry;
use crate::terminal;
use std::path::PathBuf;
use std::process::ExitCode;

const PASSCODE_VARIABLE: &str = "GRADUS_PASSCODE";
/// A larger `--max-students` is taken for this.
const LARGEST_CLASS: u64 = 100_000;
const MAX_OTHER_ADDRESSES: usize = 3;

pub fn serve(call: &mut Call) -> Result<ExitCode> {
    let app = visualize::app(call)?;
    let given_passcode = std::env::var(PASSCODE_VARIABLE).ok();
    if given_passcode.as_deref() == Some("") {
        return Err(msg!("class-empty-passcode").into());
    }
    let passcode = given_passcode.clone().unwrap_or_else(classroom::random_passcode);
    let options = options(call, &passcode)?;
    for complaint in &options.authenticator.complaints {
        complain(complaint, call.profile.locale());
    }
    terminal::allow_many_files();
    let passcode_line = msg!("class-passcode", passcode = passcode);
    if !call.has_flag(HEADLESS.name) {
        return teach(call, app, options, passcode_line);
    }
    let class = Classroom::open(options, &app, None)?;
    // A service's log is no place for a secret that its owner already has.
    let passcode_line = if given_passcode.is_some() { msg!("class-passcode-set") } else { passcode_line };
    call.tell(&invitation(&class, passcode_line).lines());
    terminal::wait_for_signal().map_err(|error| files::io_error(&error))?;
    class.close();
    Ok(ExitCode::SUCCESS)
}

fn teach(call: &Call, mut app: App, options: ClassroomOptions, passcode_line: Message) -> Result<ExitCode> {
    // The terminal keeps the whole list, behind the visualizer.
    let complaints = &options.authenticator.complaints;
    let refused_keys = complaints.first().map(|first| {
        msg!("class-keys-refused", count = complaints.len(), first = first.sentence(call.lang()))
    });
    let mailbox = Mailbox::default();
    app.become_teacher();
    let class = Classroom::open(options, &app, Some(mailbox.post.clone()))?;
    let mut invitation = invitation(&class, passcode_line);
    invitation.notes.extend(refused_keys);
    app.invite(invitation);
    let ending = visualize::show(app, mailbox, Some(&class));
    class.close();
    visualize::farewell(&ending?)
}

fn options(call: &Call, passcode: &str) -> Result<ClassroomOptions> {
    let key_path = match call.text(HOST_KEY.name) {
        Some(path) => PathBuf::from(path),
        None => files::data_folder().ok_or_else(|| msg!("class-no-data-folder"))?.join("host_key"),
    };
    let max_students = call.option(MAX_STUDENTS)?.or(Entry::default_of(MAX_STUDENTS));
    let max_students = max_students.and_then(|entry| entry.count()).unwrap_or_default();
    Ok(ClassroomOptions {
        address: call.text(LISTEN.name).or(LISTEN.default).unwrap_or_default().to_owned(),
        authenticator: Authenticator::new(passcode, call.text(AUTHORIZED_KEYS.name))?.into(),
        host_key: classroom::host_key(&key_path)?,
        max_students: max_students.min(LARGEST_CLASS) as usize,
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
            let others = Message::list(others.iter().take(MAX_OTHER_ADDRESSES));
            notes.push(msg!("class-other-addresses", addresses = others));
        }
    }
    let host = addresses.first().map_or("localhost", String::as_str);
    Invitation { join: msg!("class-join", port = port, host = host), passcode, notes }
}
