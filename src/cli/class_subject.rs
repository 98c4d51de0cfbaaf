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

/// The same command again goes on where the class was, as does one with no settings. Any other opens with its own.
pub fn open(call: &mut Call, record: &mut Record, library: &Library, has_teacher: bool) -> Result<Subject> {
    let mut settings = call.entries()?;
    settings.retain(|entry| !TERMINAL_SETTINGS.contains(&entry.setting));
    let given: Vec<&str> = call.texts(LESSON.name).collect();
    if let (Some(entry), [_, ..]) = (settings.first(), &given[..]) {
        return Err(msg!("class-lesson-and-settings", name = entry.setting.name).into());
    }
    let mut words = flags(&settings);
    words.extend(given.iter().map(|name| format!("--{}={name}", LESSON.name)));
    let mut news = Vec::new();
    let lessons =
        if words.is_empty() { recorded_lessons(record, library, &mut news) } else { read_lessons(&given)? };
    offer(&lessons, record, library);
    let mut app = match lessons.first() {
        Some(first) => App::at_lesson(first.clone(), 0, call.profile)?,
        None => visualize::app(call)?,
    };
    app.offer(lessons);
    library.add_scene(app.session().scene(), record);
    if !words.is_empty() {
        // The same flags may name a file that has been rewritten for another class.
        words.push(app.session().scene().command());
    }
    let earlier_words = record.ledger().opening.as_ref().map(|opening| opening.subject.clone());
    let goes_on = earlier_words.as_ref().is_some_and(|earlier| words.is_empty() || *earlier == words);
    // Visitors begin at the beginning, which the command gives if it is there.
    let takes_recorded_scene = goes_on && (has_teacher || words.is_empty() && app.course().is_none());
    if let (Some(saved), true) = (&record.ledger().scene, takes_recorded_scene)
        && let Err(error) = app.restore_copy(saved, library)
    {
        // Going on would put the opening scene in its place in the record.
        if words.is_empty() {
            return Err(error.within(msg!("record-scene-lost")).also(msg!("record-give-settings")));
        }
        news.push(error.within(msg!("record-scene-lost")).sentence(call.lang()).into());
    }
    if !has_teacher {
        record.note(RecordEntry::Scene { copy: app.saved_copy(library) });
    } else if earlier_words.is_some() && !goes_on {
        record.note(RecordEntry::NewSubject);
    }
    Ok(Subject { app, words: if goes_on { earlier_words.unwrap_or_default() } else { words }, news })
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
