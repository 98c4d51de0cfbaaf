//! `gradus passcodes`

use super::Call;
use super::arguments::{OPERAND, STUDENTS};
use crate::classroom::enrol;
use crate::host::files;
use crate::message::{Error, Result};
use crate::msg;
use crate::record::{self, ListedStudent, Record, RecordFile};
use crate::report::{Field, Register, RegisterColumn};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

pub fn passcodes(call: &mut Call) -> Result<ExitCode> {
    call.entries()?;
    let folder = call.text(OPERAND).unwrap_or_default();
    let list = match call.text(STUDENTS.name) {
        Some(names) => enrolled(Path::new(folder), &files::read_class_list(names)?)?,
        None if record::holds_a_record(Path::new(folder)) => record::read(Path::new(folder))?.ledger.list,
        None => Vec::new(),
    };
    if list.is_empty() {
        return Err(Error::from(msg!("class-no-list")).within(folder));
    }
    let row =
        |student: ListedStudent| [student.name, student.login, student.passcode].map(Field::text).into();
    call.write_register(&Register {
        columns: vec![
            RegisterColumn::shown("student", msg!("marks-student")),
            RegisterColumn::shown("login", msg!("passcodes-login")),
            RegisterColumn::shown("passcode", msg!("passcodes-passcode")),
        ],
        rows: list.into_iter().map(row).collect(),
        ..Register::default()
    })?;
    Ok(ExitCode::SUCCESS)
}

/// No passcode is printed that is not on the disk.
fn enrolled(folder: &Path, names: &[String]) -> Result<Vec<ListedStudent>> {
    let (file, found) = RecordFile::open(folder)?;
    let (mut record, outbox) = Record::new(found.ledger);
    enrol(&mut record, names);
    record.close();
    outbox.write_to(file, drop).finish(Duration::MAX)?;
    Ok(record.ledger().list.clone())
}
