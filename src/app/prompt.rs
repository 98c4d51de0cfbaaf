//! The `:` prompt: a few words of its own, and any setting.

use super::{Command, ModeName, Role, StudentCommand, TeacherCommand, Travel};
use crate::lesson;
use crate::message::{Error, Result};
use crate::msg;
use crate::setting::ValueKind;
use crate::setup::table::{self, STEPS};
use crate::setup::words::assignments;
use crate::setup::{Edit, Entry, Origin, examples};

/// A word that a line can begin with.
struct Word {
    name: &'static str,
    offer: Offer,
    command: fn(Argument) -> Result<Command>,
}

/// Who may type a word, and has it completed.
#[derive(Clone, Copy, PartialEq)]
enum Offer {
    ToEveryone,
    ToTeacher,
    ToStudents,
    /// Everyone may type it, and nobody is offered it: a longer word or a setting stands for it.
    Unlisted,
}

const fn word(name: &'static str, offer: Offer, command: fn(Argument) -> Result<Command>) -> Word {
    Word { name, offer, command }
}

/// Parsing, completion and suggestions all read this table.
const WORDS: &[Word] = &[
    word("goto", Offer::ToEveryone, go_to),
    word("save", Offer::ToEveryone, |path| Ok(Command::Save(path.required()?))),
    word("export", Offer::ToEveryone, |path| Ok(Command::Export(path.required()?))),
    word("setup", Offer::Unlisted, |path| Ok(Command::ReadSetup(path.required()?))),
    word("lesson", Offer::ToEveryone, |name| Ok(Command::OpenLesson(name.required()?))),
    word("check", Offer::ToEveryone, |_| Ok(Command::OpenWorksheet)),
    word("drop", Offer::ToEveryone, |_| Ok(Command::DropRun)),
    word("quit", Offer::ToEveryone, |_| Ok(Command::Interrupt)),
    word("q", Offer::Unlisted, |_| Ok(Command::Interrupt)),
    word("earlier", Offer::ToStudents, |_| Ok(Command::Student(StudentCommand::ReturnToEarlierCopy))),
    word("assignment", Offer::ToStudents, |_| Ok(Command::Student(StudentCommand::TakeAssignment))),
    word("hand", Offer::ToStudents, |_| Ok(Command::Student(StudentCommand::ToggleHand))),
    word("assign", Offer::ToTeacher, |line| Ok(Command::Teacher(TeacherCommand::Assign(line.text.into())))),
    word("recall", Offer::ToTeacher, |_| Ok(Command::Teacher(TeacherCommand::Recall))),
    word("say", Offer::ToTeacher, |line| Ok(Command::Teacher(TeacherCommand::Say(line.text.into())))),
    word("poll", Offer::ToTeacher, |line| Ok(Command::Teacher(TeacherCommand::TogglePoll(line.text.into())))),
    word("reveal", Offer::ToTeacher, |answer| {
        Ok(Command::Teacher(TeacherCommand::Reveal(answer.text.into())))
    }),
    word("admit", Offer::ToTeacher, |name| Ok(Command::Teacher(TeacherCommand::Admit(name.required()?)))),
    word("roster", Offer::ToTeacher, |_| Ok(Command::Toggle(ModeName::Roster))),
    word("show", Offer::ToTeacher, |name| Ok(Command::Teacher(TeacherCommand::Show(name.required()?)))),
    word("remove", Offer::ToTeacher, |name| Ok(Command::Teacher(TeacherCommand::Remove(name.required()?)))),
];

/// What follows a word, without its quotes.
#[derive(Clone, Copy)]
struct Argument<'a> {
    word: &'a str,
    text: &'a str,
}

impl Argument<'_> {
    fn required(self) -> Result<String> {
        if self.text.is_empty() {
            return Err(msg!("prompt-needs", command = self.word).into());
        }
        Ok(self.text.to_owned())
    }
}

fn go_to(step: Argument) -> Result<Command> {
    let entry = Entry::parse(STEPS, step.text, Origin::User).ok();
    let t = entry.and_then(|entry| entry.count()).ok_or_else(|| msg!("prompt-goto"))?;
    Ok(Command::Travel(Travel::To(t)))
}

fn words_offered_to(role: Option<Role>) -> impl Iterator<Item = &'static str> {
    let is_offered = move |word: &&Word| match word.offer {
        Offer::ToEveryone => true,
        Offer::ToTeacher => role == Some(Role::Teacher),
        Offer::ToStudents => matches!(role, Some(Role::Following | Role::Own)),
        Offer::Unlisted => false,
    };
    WORDS.iter().filter(is_offered).map(|word| word.name)
}

/// The command that `line` gives. None if it is blank.
pub fn parse(line: &str, role: Option<Role>) -> Result<Option<Command>> {
    let line = line.trim().trim_start_matches(':');
    let (first, rest) = line.split_once([' ', '=']).unwrap_or((line, ""));
    if first.is_empty() {
        return Ok(None);
    }
    let Some(word) = WORDS.iter().find(|word| word.name == first) else {
        let assignments = assignments(line).map_err(|error| with_suggestion(error, first, role))?;
        return Ok(Some(Command::Edit(Edit::parse_all(&assignments)?)));
    };
    if word.offer == Offer::ToTeacher && role != Some(Role::Teacher) {
        return Err(msg!("prompt-teacher-only", command = first).into());
    }
    (word.command)(Argument { word: first, text: unquoted(rest.trim_start_matches([' ', '=']).trim_end()) })
        .map(Some)
}

/// Quotes are only taken off if they are around the whole of `text`.
fn unquoted(text: &str) -> &str {
    let inside =
        |quote: char| text.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote));
    inside('"').or(inside('\'')).unwrap_or(text)
}

fn with_suggestion(error: Error, first_word: &str, role: Option<Role>) -> Error {
    if table::named(first_word).is_ok() {
        return error;
    }
    let settings = table::all().iter().map(|setting| setting.name);
    error.suggest(first_word, words_offered_to(role).chain(settings))
}

/// `line` with its last word completed, as far as that is certain.
pub fn completed(line: &str, role: Option<Role>) -> String {
    let last_word_at = line.rfind([' ', '=']).map_or(0, |separator| separator + 1);
    let (before, last_word) = line.split_at(last_word_at);
    let word_before = before.trim_end_matches([' ', '=']).rsplit(' ').next().unwrap_or_default();
    let candidates = candidates_after(word_before, role);
    let matching = candidates.iter().map(String::as_str).filter(|candidate| candidate.starts_with(last_word));
    let certain = matching.reduce(common_prefix).unwrap_or(last_word);
    format!("{before}{certain}")
}

fn candidates_after(word: &str, role: Option<Role>) -> Vec<String> {
    let names = if word == "example" {
        examples::names()
    } else if word == "lesson" {
        lesson::names()
    } else if let Ok(setting) = table::named(word)
        && let ValueKind::Choice(names) = setting.kind
    {
        names()
    } else {
        let settings = table::all().iter().map(|setting| format!("{}=", setting.name));
        return settings.chain(words_offered_to(role).map(|name| format!("{name} "))).collect();
    };
    names.into_iter().map(String::from).collect()
}

/// All the names are ASCII.
fn common_prefix<'a>(first: &'a str, second: &str) -> &'a str {
    let length = first.bytes().zip(second.bytes()).take_while(|(a, b)| a == b).count();
    &first[..length]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::testing::Driver;
    use crate::app::{Effect, FileEffect, Notice};

    #[test]
    fn completion_goes_as_far_as_is_certain() {
        assert_eq!(completed("opt", None), "optimizer=");
        assert_eq!(completed("lr=1 optimizer=ad", None), "lr=1 optimizer=ada");
        assert_eq!(completed("example ros", None), "example rosenbrock");
        assert_eq!(completed("é", None), "é");
    }

    #[test]
    fn every_listed_word_is_completed() {
        assert_eq!(completed("ea", Some(Role::Own)), "earlier ");
        for word in WORDS.iter().filter(|word| word.offer != Offer::Unlisted) {
            let role = if word.offer == Offer::ToStudents { Role::Own } else { Role::Teacher };
            assert_eq!(completed(word.name, Some(role)), format!("{} ", word.name));
        }
    }

    #[test]
    fn a_student_is_neither_offered_nor_granted_the_teachers_words() {
        assert_eq!(completed("rec", Some(Role::Own)), "rec");
        let refusal = parse("recall", Some(Role::Own)).unwrap_err();
        assert_eq!(refusal, msg!("prompt-teacher-only", command = "recall").into());
    }

    #[test]
    fn a_path_may_be_quoted() {
        assert!(
            matches!(parse("save \"a b.toml\"", None), Ok(Some(Command::Save(path))) if path == "a b.toml")
        );
    }

    #[test]
    fn a_lesson_with_a_dot_in_its_name_is_a_file() {
        let mut driver = Driver::new("function=x^2");
        assert!(matches!(driver.enter("lesson mine.toml")[..], [Effect::File(FileEffect::OpenLesson(_))]));
        assert!(driver.enter("lesson mine").is_empty());
        assert!(matches!(driver.app.notice(), Some(Notice::Fault(_))));
    }
}
