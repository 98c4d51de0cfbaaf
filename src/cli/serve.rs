//! `gradus serve`

use super::arguments::{
    AUTHORIZED_KEYS, END_AFTER, HEADLESS, HOST_KEY, LISTEN, MAX_STUDENTS, RECORD, STUDENTS,
};
use super::class_record::{PendingRecord, Recording, as_a_word};
use super::class_subject::{self, Subject};
use super::{BAD_INPUT, Call, complain, visualize};
use crate::app::{Action, App, ClassNews, Invitation};
use crate::classroom::{self, Authenticator, Classroom, ClassroomOptions, Library, Listener};
use crate::host::{Event, Mailbox, files};
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::real::Real;
use crate::record::{Ledger, Opening, Record, RecordEntry};
use crate::setting::Setting;
use crate::terminal::{self, Door, Switchboard, Teaching};
use russh::keys::{HashAlg, PrivateKey};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

const PASSCODE_VARIABLE: &str = "GRADUS_PASSCODE";
/// A larger `--max-students` is taken for this.
const LARGEST_CLASS: f64 = 100_000.0;
const MAX_OTHER_ADDRESSES: usize = 3;
/// How long the end of a class waits for the disk.
const TIME_TO_FINISH_RECORD: Duration = Duration::from_secs(5);

/// A class that students can join.
struct OpenClass {
    classroom: Classroom,
    recording: Option<Recording>,
    invitation: Invitation,
    /// What its owner is told once, as it opens.
    news: Vec<Message>,
    port: u16,
}

pub fn serve(call: &mut Call) -> Result<ExitCode> {
    let has_teacher = !call.has_flag(HEADLESS.name);
    terminal::prepare_for_a_class();
    let (pending, mut record) = PendingRecord::find(call.text(RECORD.name))?;
    let library = Library::new(record.ledger());
    let mut subject = class_subject::open(call, &mut record, &library, has_teacher)?;
    if has_teacher {
        subject.app.resume_teaching(record.ledger().sitting(), &library);
    }
    let mailbox = Mailbox::default();
    let class = open(call, &subject, pending, record, library, &mailbox)?;
    if has_teacher { teach(subject.app, class, mailbox, call) } else { host_alone(call, &class, &mailbox) }
}

fn open(
    call: &Call,
    subject: &Subject,
    mut pending: PendingRecord,
    mut record: Record,
    library: Library,
    mailbox: &Mailbox,
) -> Result<OpenClass> {
    let opening = note_opening(call, subject.words.clone(), &mut record)?;
    let authenticator = Authenticator::new(record.ledger(), opening.authorized_keys.as_deref())?;
    for complaint in &authenticator.complaints {
        complain(complaint, call.profile.locale());
    }
    let host_key = host_key(&opening)?;
    let max_students = number(call, MAX_STUDENTS)?.min(LARGEST_CLASS) as usize;
    let patience = Duration::try_from_secs_f64(60.0 * number(call, END_AFTER)?).unwrap_or(Duration::MAX);
    let listener = Listener::bind(opening.listen.as_deref().or(LISTEN.default).unwrap_or_default())?;
    let has_teacher = subject.app.role().is_some();
    if has_teacher {
        visualize::require_terminal()?;
    }

    let mut news = [std::mem::take(&mut pending.news), subject.news.clone()].concat();
    let recording = pending.begin(mailbox.post.clone(), call.lang(), &mut news)?;
    let folder = recording.as_ref().map(|recording| as_a_word(&recording.folder));
    let mut invitation = invitation(listener.address, &host_key, record.ledger(), folder)?;
    // A service's log is no place for a secret that its owner already has.
    if !has_teacher && record.ledger().list.is_empty() && opening.given_passcode == record.ledger().passcode {
        invitation.passcode = msg!("class-passcode-set");
    }
    // The terminal keeps the whole list, behind the visualizer.
    if let (Some(first), true) = (authenticator.complaints.first(), has_teacher) {
        let count = authenticator.complaints.len();
        invitation.notes.push(msg!("class-keys-refused", count = count, first = first.sentence(call.lang())));
    }
    let port = listener.address.port();
    let is_recorded = recording.is_some();
    let authenticator = authenticator.into();
    let options =
        ClassroomOptions { host_key, authenticator, max_students, patience, record, is_recorded, library };
    let classroom = Classroom::open(listener, options, &subject.app, mailbox.post.clone());
    Ok(OpenClass {
        classroom: classroom.map_err(|error| files::io_error(&error))?,
        recording,
        invitation,
        news,
        port,
    })
}

/// Lays what is given over what the record had, and settles who may join.
fn note_opening(call: &Call, subject: Vec<String>, record: &mut Record) -> Result<Opening> {
    let earlier = record.ledger().opening.clone().unwrap_or_default();
    let path = |setting: &Setting| call.text(setting.name).map(files::whole_path);
    let given_passcode = std::env::var(PASSCODE_VARIABLE).ok();
    if given_passcode.as_deref() == Some("") {
        return Err(msg!("class-empty-passcode").into());
    }
    let new_passcode = match &given_passcode {
        // A removal may have replaced it since it was first given.
        Some(given) if earlier.given_passcode.as_ref() != Some(given) => Some(given.clone()),
        _ => record.ledger().passcode.is_none().then(classroom::random_passcode),
    };
    let opening = Opening {
        subject,
        listen: call.text(LISTEN.name).map(String::from).or(earlier.listen),
        host_key: path(HOST_KEY).or(earlier.host_key),
        authorized_keys: path(AUTHORIZED_KEYS).or(earlier.authorized_keys),
        given_passcode: given_passcode.or(earlier.given_passcode),
    };
    record.note(RecordEntry::Opened(opening.clone()));
    if let Some(list) = call.text(STUDENTS.name) {
        classroom::enrol(record, &files::read_class_list(list)?);
    }
    if let (Some(passcode), true) = (new_passcode, record.ledger().list.is_empty()) {
        record.note(RecordEntry::Passcode { passcode });
    }
    Ok(opening)
}

fn host_key(opening: &Opening) -> Result<PrivateKey> {
    let path = match &opening.host_key {
        Some(path) => PathBuf::from(path),
        None => files::data_folder().ok_or_else(|| msg!("class-no-data-folder"))?.join("host_key"),
    };
    classroom::host_key(&path)
}

fn number(call: &Call, option: &'static Setting) -> Result<f64> {
    let entry = call.option(option)?.or(crate::setup::Entry::default_of(option));
    let number =
        entry.and_then(|entry| entry.count().map(|count| count as f64).or(entry.number().map(Real::value)));
    Ok(number.unwrap_or_default())
}

/// `folder` is the record's.
fn invitation(
    address: SocketAddr,
    key: &PrivateKey,
    ledger: &Ledger,
    folder: Option<String>,
) -> Result<Invitation> {
    let port = u64::from(address.port());
    let addresses: Vec<String> = classroom::reachable(address.ip()).iter().map(ToString::to_string).collect();
    let mut notes =
        vec![msg!("class-fingerprint", fingerprint = key.fingerprint(HashAlg::Sha256).to_string())];
    match &addresses[..] {
        [] => notes.push(msg!("class-no-network")),
        [_] if address.ip().is_loopback() => notes.push(msg!("class-local-only", port = port)),
        [_] => {}
        [_, others @ ..] => {
            let others = Message::list(others.iter().take(MAX_OTHER_ADDRESSES));
            notes.push(msg!("class-other-addresses", addresses = others));
        }
    }
    let passcode = if ledger.list.is_empty() {
        notes.extend(folder.map(|folder| msg!("record-place", folder = folder)));
        msg!("class-passcode", passcode = ledger.passcode.clone().unwrap_or_default())
    } else {
        notes.push(msg!(
            "class-print-passcodes",
            folder = folder.ok_or_else(|| msg!("class-list-needs-record"))?
        ));
        msg!("class-own-passcodes")
    };
    let host = addresses.first().map_or("localhost", String::as_str);
    Ok(Invitation { join: msg!("class-join", port = port, host = host), passcode, notes })
}

impl OpenClass {
    /// Returns where the record is, and any fault in finishing it.
    fn close(&self) -> (Option<Message>, Option<Error>) {
        self.classroom.close();
        let Some(Recording { folder, writer }) = &self.recording else { return (None, None) };
        (
            Some(msg!("record-farewell", folder = as_a_word(folder))),
            writer.finish(TIME_TO_FINISH_RECORD).err(),
        )
    }
}

fn teach(mut app: App, mut class: OpenClass, mailbox: Mailbox, call: &Call) -> Result<ExitCode> {
    let switchboard = Switchboard::new(mailbox.post.clone());
    let door = Door::open(
        &switchboard,
        class.port,
        class.recording.as_ref().map(|recording| recording.folder.clone()),
    );
    if let Err(error) = &door {
        class.news.push(msg!("attach-impossible", reason = error.sentence(call.lang())));
    }
    app.invite(class.invitation.clone(), class.news.clone());
    let ending = visualize::show(
        app,
        mailbox,
        Some(Teaching { audience: &class.classroom, switchboard: &switchboard }),
    );
    drop(door);
    let (record_line, record_fault) = class.close();
    let mut ending = ending?;
    ending.unwritten.extend(record_fault);

    let locale = ending.app.profile().locale();
    let mut last_words: Vec<String> =
        ending.unwritten.iter().flat_map(|error| locale.explain(error)).collect();
    last_words.extend([msg!("class-ended")].iter().chain(&record_line).map(|line| locale.say(line)));
    switchboard.end(last_words.join("\n"));
    if ending.is_stalled {
        terminal::pass_on_signal();
        return Ok(ExitCode::SUCCESS);
    }
    call.tell(record_line.as_slice());
    visualize::farewell(&ending)
}

fn host_alone(call: &Call, class: &OpenClass, mailbox: &Mailbox) -> Result<ExitCode> {
    terminal::watch_signals_headless(mailbox.post.clone()).map_err(|error| files::io_error(&error))?;
    call.tell(&[class.news.clone(), class.invitation.lines()].concat());
    for event in &mailbox.events {
        match event {
            Event::Closed => break,
            Event::Action(Action::Class(ClassNews::TerminalLost)) => class.classroom.set_attended(false),
            Event::Action(Action::Class(ClassNews::RecordTrouble(trouble))) => {
                let said = trouble.map(|error| msg!("record-trouble", reason = error.sentence(call.lang())));
                call.tell(&[said.unwrap_or(msg!("record-mended"))]);
            }
            _ => {}
        }
    }
    let (record_line, record_fault) = class.close();
    call.tell(record_line.as_slice());
    let Some(fault) = record_fault else { return Ok(ExitCode::SUCCESS) };
    complain(&fault, call.profile.locale());
    Ok(BAD_INPUT.into())
}
