//! What a class opens with: the settings or the lessons that are given, or else what its record had.

use super::arguments::LESSON;
use super::definition::TERMINAL_SETTINGS;
use super::{Call, visualize};
use crate::app::{App, Sources, TaskId};
use crate::classroom::Library;
use crate::host::progress::find_lesson;
use crate::lesson::Lesson;
use crate::message::{Message, Result};
use crate::msg;
use crate::record::{Record, RecordEntry};
use crate::setup::flags;
use std::sync::Arc;

pub struct Subject {
    pub app: App,
    /// What it was asked for by, now or before.
    pub words: Vec<String>,
    /// What the teacher is to be told.
    pub news: Vec<Message>,
}

pub fn open(call: &mut Call, record: &mut Record, library: &Library, has_teacher: bool) -> Result<Subject> {
    let words = given_words(call)?;
    let earlier_words = record.ledger().opening.as_ref().map(|opening| opening.subject.clone());
    let subject = match earlier_words {
        Some(earlier_words) if words.is_empty() => {
            as_recorded(call, earlier_words, record, library, has_teacher)?
        }
        earlier_words => {
            let mut subject = as_given(call, words, record, library)?;
            if has_teacher && let Some(earlier_words) = earlier_words {
                go_on_if_the_same(&mut subject, &earlier_words, record, library);
            }
            subject
        }
    };
    if !has_teacher {
        record.note(RecordEntry::Scene { copy: subject.app.saved_copy(library) });
    }
    Ok(subject)
}

/// The settings and the lessons on the command line.
fn given_words(call: &mut Call) -> Result<Vec<String>> {
    let mut settings = call.entries()?;
    settings.retain(|entry| !TERMINAL_SETTINGS.contains(&entry.setting));
    if let (Some(entry), Some(_)) = (settings.first(), call.text(LESSON.name)) {
        return Err(msg!("class-lesson-and-settings", name = entry.setting.name).into());
    }
    let lessons = call.texts(LESSON.name).map(|name| format!("--{}={name}", LESSON.name));
    Ok(flags(&settings).into_iter().chain(lessons).collect())
}

fn as_given(
    call: &mut Call,
    mut words: Vec<String>,
    record: &mut Record,
    library: &Library,
) -> Result<Subject> {
    let lessons = read_lessons(&call.texts(LESSON.name).collect::<Vec<_>>())?;
    let app = opening_app(call, lessons, record, library)?;
    // The same flags may name a file that has been rewritten for another class.
    words.push(app.session().scene().command());
    Ok(Subject { app, words, news: Vec::new() })
}

/// The command that opened the class, given again, goes on where the class was. Any other opens with its own.
fn go_on_if_the_same(
    subject: &mut Subject,
    earlier_words: &[String],
    record: &mut Record,
    library: &Library,
) {
    if subject.words == earlier_words {
        let Some(saved) = &record.ledger().scene else { return };
        let Err(error) = subject.app.restore_copy(saved, library) else { return };
        subject
            .news
            .push(error.within(msg!("record-scene-lost")).sentence(subject.app.profile().lang).into());
    }
    record.note(RecordEntry::NewSubject);
}

fn as_recorded(
    call: &mut Call,
    words: Vec<String>,
    record: &mut Record,
    library: &Library,
    has_teacher: bool,
) -> Result<Subject> {
    let mut news = Vec::new();
    let lessons = recorded_lessons(record, library, &mut news);
    let mut app = opening_app(call, lessons, record, library)?;
    // A newcomer to a course with no teacher begins at its first page.
    if let (Some(saved), true) = (&record.ledger().scene, has_teacher || app.course().is_none()) {
        let restored = app.restore_copy(saved, library);
        restored
            .map_err(|error| error.within(msg!("record-scene-lost")).also(msg!("record-give-settings")))?;
    }
    Ok(Subject { app, words, news })
}

fn opening_app(
    call: &mut Call,
    lessons: Vec<Arc<Lesson>>,
    record: &mut Record,
    library: &Library,
) -> Result<App> {
    offer(&lessons, record, library);
    let mut app = match lessons.first() {
        Some(first) => App::at_lesson(first.clone(), 0, call.profile)?,
        None => visualize::app(call)?,
    };
    app.offer(lessons);
    library.add_scene(app.session().scene(), record);
    Ok(app)
}

fn read_lessons(names: &[&str]) -> Result<Vec<Arc<Lesson>>> {
    let mut lessons: Vec<Arc<Lesson>> = Vec::new();
    for name in names {
        let lesson = find_lesson(name)?;
        if lessons.iter().any(|other| other.short_name() == lesson.short_name()) {
            return Err(msg!("class-lesson-twice", name = lesson.short_name()).into());
        }
        lessons.push(Arc::new(lesson));
    }
    Ok(lessons)
}

fn recorded_lessons(record: &Record, library: &Library, news: &mut Vec<Message>) -> Vec<Arc<Lesson>> {
    let mut lessons = Vec::new();
    for id in &record.ledger().offered_lessons {
        match library.lesson(id) {
            Ok(lesson) => lessons.push(lesson),
            Err(_) => news.push(msg!(
                "record-lesson-lost",
                name = record.ledger().lesson_sources.get(id).unwrap_or(id)
            )),
        }
    }
    lessons
}

fn offer(lessons: &[Arc<Lesson>], record: &mut Record, library: &Library) {
    let mut tasks = Vec::new();
    for lesson in lessons {
        library.add_lesson(lesson, record);
        tasks.extend((0..lesson.pages.len()).filter_map(|index| TaskId::of_page(lesson, index)));
    }
    if !lessons.is_empty() || !record.ledger().offered_lessons.is_empty() {
        record.note(RecordEntry::Offered {
            lessons: lessons.iter().map(|lesson| lesson.id().to_owned()).collect(),
            tasks,
        });
    }
}
