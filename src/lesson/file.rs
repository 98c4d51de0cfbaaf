//! Lesson files.

use super::{Goal, Lesson, Page, Task};
use crate::check::{answer_keys, column_named, holds_answers};
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::random::stable_hash;
use crate::report::Column;
use crate::setting::Scope;
use crate::setup::table::EXAMPLE;
use crate::setup::{Entry, Origin, SavedPlace, Scene, Setup, Version, line_of, read_toml, translated};
use serde::Deserialize;
use std::path::Path;
use std::sync::Arc;
use toml::{Spanned, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenLesson {
    /// `read_toml` checks it.
    #[serde(rename = "version")]
    _version: Option<Value>,
    title: Spanned<Value>,
    page: Vec<Spanned<WrittenPage>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenPage {
    scene: Option<Spanned<toml::Table>>,
    #[serde(default)]
    step: u64,
    say: Value,
    predict: Option<Spanned<String>>,
    goal: Option<Spanned<Goal>>,
    #[serde(default)]
    solution: Vec<String>,
    hint: Option<Value>,
    then: Option<Value>,
}

/// Reads only what comes before the pages.
pub fn title(source: &str) -> Result<Message> {
    let heading = source.split("[[page]]").next().unwrap_or_default();
    let (keys, _) = read_toml::<toml::Table>(heading)?;
    let title = keys.get("title").ok_or_else(|| msg!("file-prose"))?;
    translated(title)
}

impl Lesson {
    /// Reads a lesson file. Paths are taken from `folder`, and `load` reads the data file that a scene names.
    pub fn from_toml(
        name: &str,
        source: &str,
        folder: &Path,
        load: &dyn Fn(&mut Setup) -> Result<()>,
    ) -> Result<Self> {
        let (written, version) = read_toml::<WrittenLesson>(source)?;
        let file = LessonFile { source, folder, version, load };
        let mut pages: Vec<Page> = Vec::new();
        for page in written.page {
            pages.push(file.page(page, pages.last())?);
        }
        if pages.is_empty() {
            return Err(msg!("lesson-no-pages").into());
        }
        let title = file.prose(written.title.get_ref(), written.title.span().start)?;
        Ok(Self { name: name.to_owned(), title, pages })
    }
}

/// What every page of one file is read with.
struct LessonFile<'a> {
    source: &'a str,
    folder: &'a Path,
    version: Version,
    load: &'a dyn Fn(&mut Setup) -> Result<()>,
}

impl LessonFile<'_> {
    fn page(&self, written: Spanned<WrittenPage>, before: Option<&Page>) -> Result<Page> {
        let page_offset = written.span().start;
        let page = written.into_inner();
        let scene_offset = page.scene.as_ref().map_or(page_offset, |scene| scene.span().start);
        let scene_before = before.map(|before| before.scene.as_ref());
        let scene = self.scene(&page, scene_before).map_err(|error| self.locate(error, scene_offset))?;
        let scene_fingerprint = self.scene_fingerprint(&page, before);
        let fingerprint = stable_hash(&format!("{scene_fingerprint} {}", Self::written_task(&page))) as u32;
        let task = match (page.predict, page.goal) {
            (None, None) => Task::Read,
            (Some(name), None) => {
                let column = predicted_column(name.get_ref(), &scene);
                Task::Predict(column.map_err(|error| self.locate(error, name.span().start))?)
            }
            (None, Some(goal)) => {
                goal.get_ref().validate(&scene).map_err(|error| self.locate(error, goal.span().start))?;
                Task::Reach { goal: goal.into_inner(), solution: page.solution }
            }
            (Some(_), Some(_)) => return Err(self.locate(msg!("lesson-two-tasks").into(), page_offset)),
        };
        let say = self.prose(&page.say, page_offset)?;
        let hint = page.hint.map(|hint| self.prose(&hint, page_offset)).transpose()?;
        let then = page.then.map(|then| self.prose(&then, page_offset)).transpose()?;
        Ok(Page { scene: Arc::new(scene), say, task, hint, then, fingerprint, scene_fingerprint })
    }

    fn scene_fingerprint(&self, page: &WrittenPage, before: Option<&Page>) -> u64 {
        let below = before.map_or(0, |before| before.scene_fingerprint);
        let Some(scene) = &page.scene else { return below };
        let stands_alone = self.entries(page).is_ok_and(|entries| names_a_problem(&entries));
        stable_hash(&format!(
            "{} {}",
            if stands_alone { 0 } else { below },
            serde_json::json!(scene.get_ref())
        ))
    }

    fn written_task(page: &WrittenPage) -> String {
        let mut conditions = serde_json::json!(page.goal.as_ref().map(Spanned::get_ref));
        // A later release may know more conditions, which must not change it.
        if let Some(conditions) = conditions.as_object_mut() {
            conditions.retain(|_, value| !value.is_null());
            conditions.sort_keys();
        }
        format!("{} {} {conditions}", page.step, page.predict.as_ref().map_or("", |column| column.get_ref()))
    }

    /// A page that names no problem lays its settings over those of the page before.
    fn scene(&self, page: &WrittenPage, before: Option<&Scene>) -> Result<Scene> {
        let entries = self.entries(page)?;
        let mut setup = match before {
            Some(before) if !names_a_problem(&entries) => laid_over(before, entries.clone())?,
            _ => Setup::gather(None, entries.clone())?,
        };
        setup.about = None;
        setup.place = SavedPlace { focus: 0, cursor: page.step, reached: page.step };
        setup.version = self.version;
        (self.load)(&mut setup)?;
        let scene = Scene::build(setup, before)?;
        scene.refuse_unused(|unused| entries.contains(unused.entry))?;
        Ok(scene)
    }

    fn entries(&self, page: &WrittenPage) -> Result<Vec<Entry>> {
        let Some(scene) = &page.scene else { return Ok(Vec::new()) };
        let mut entries = Vec::new();
        for (key, value) in scene.get_ref() {
            entries.extend(Entry::from_toml(key, value, self.folder, Origin::User)?);
        }
        Ok(entries)
    }

    fn prose(&self, value: &Value, offset: usize) -> Result<Message> {
        translated(value).map_err(|error| self.locate(error, offset))
    }

    /// Says that `error` is in the line of byte `offset`.
    fn locate(&self, error: Error, offset: usize) -> Error {
        error.within(line_of(self.source, offset))
    }
}

fn names_a_problem(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| entry.setting == EXAMPLE || entry.setting.scope == Scope::Source)
}

fn laid_over(before: &Scene, entries: Vec<Entry>) -> Result<Setup> {
    let mut setup = before.setup.clone();
    // The old release's defaults are worked out anew for each page.
    setup.retain(|_, entry| entry.origin != Origin::Upgrade);
    setup.lay_over(entries)?;
    Ok(setup)
}

fn predicted_column(name: &str, scene: &Scene) -> Result<Column> {
    let problem = scene.problem_of(0);
    match column_named(name, problem) {
        Some(column) if holds_answers(column) => Ok(column),
        _ => {
            Err(msg!("check-unknown-column", name = name, columns = Message::list(answer_keys(problem)))
                .into())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Lang;
    use crate::setup::table::{FUNCTION, LR};

    /// `second_page` begins at line 7.
    fn lesson(second_page: &str) -> Result<Lesson> {
        let source = format!(
            "title = 'A'\n[[page]]\nsay = 'B'\nscene = {{ function = 'x^2', lr = 0.1 }}\n\
             [[page]]\nsay = 'C'\n{second_page}"
        );
        Lesson::from_toml("test", &source, Path::new(""), &|_| Ok(()))
    }

    fn refusal(second_page: &str) -> String {
        lesson(second_page).unwrap_err().sentence(Lang::En)
    }

    #[test]
    fn a_page_that_names_no_problem_keeps_that_of_the_page_before() {
        let lesson = lesson("scene = { lr = 0.3 }").unwrap();
        assert_eq!(lesson.pages[1].scene.setup.text(FUNCTION), Some("x^2"));
        assert_eq!(lesson.pages[1].scene.setup.text(LR), Some("0.3"));
    }

    #[test]
    fn a_pages_useless_setting_is_refused_with_its_line() {
        assert!(refusal("scene = { momentum = 0.5 }").starts_with("line 7"));
    }

    #[test]
    fn only_a_cell_that_is_worked_out_can_be_predicted() {
        assert!(matches!(lesson("predict = 'loss'").unwrap().pages[1].task, Task::Predict(Column::Loss)));
        assert!(refusal("predict = 'lr'").contains("x, gradient, loss"));
    }

    #[test]
    fn a_page_has_one_task() {
        assert!(refusal("predict = 'x'\ngoal = { after = 1 }").starts_with("line 5"));
    }
}
