//! Lesson files.

use super::{Goal, Lesson, Page, Task};
use crate::check::column_named;
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::report::Column;
use crate::setting::Scope;
use crate::setup::table::EXAMPLE;
use crate::setup::{Entry, Origin, Place, Scene, Setup, Version, line_of, read_toml, translated};
use serde::Deserialize;
use std::path::Path;
use std::sync::Arc;
use toml::{Spanned, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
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

pub fn title(source: &str) -> Result<Message> {
    let heading = source.split("[[page]]").next().unwrap_or_default();
    translated(read_toml::<toml::Table>(heading)?.0.get("title").ok_or_else(|| msg!("file-prose"))?)
}

impl Lesson {
    /// `load` reads the data file that a scene names.
    pub fn from_toml(
        name: &str,
        source: &str,
        folder: &Path,
        load: &dyn Fn(&mut Setup) -> Result<()>,
    ) -> Result<Self> {
        let (written, version): (Written, _) = read_toml(source)?;
        let at = |offset: usize| move |error: Error| error.within(line_of(source, offset));
        let mut pages: Vec<Page> = Vec::new();
        for page in written.page {
            let (top, page) = (page.span().start, page.into_inner());
            let scene = scene(&page, pages.last().map(|last| &*last.scene), version, folder, load);
            let scene = scene.map_err(at(page.scene.as_ref().map_or(top, |scene| scene.span().start)))?;
            let task = match (page.predict, page.goal) {
                (None, None) => Task::Read,
                (Some(column), None) => {
                    Task::Predict(predicted(column.get_ref(), &scene).map_err(at(column.span().start))?)
                }
                (None, Some(goal)) => {
                    goal.get_ref().validate(&scene).map_err(at(goal.span().start))?;
                    Task::Reach { goal: goal.into_inner(), solution: page.solution }
                }
                (Some(_), Some(_)) => return Err(at(top)(msg!("lesson-two-tasks").into())),
            };
            let [hint, then] = [page.hint, page.then]
                .map(|prose| prose.as_ref().map(translated).transpose().map_err(at(top)));
            pages.push(Page {
                scene: Arc::new(scene),
                say: translated(&page.say).map_err(at(top))?,
                task,
                hint: hint?,
                then: then?,
            });
        }
        if pages.is_empty() {
            return Err(msg!("lesson-no-pages").into());
        }
        Ok(Self {
            name: name.to_owned(),
            title: translated(written.title.get_ref()).map_err(at(written.title.span().start))?,
            pages,
        })
    }
}

/// A page that names no problem lays its settings over those of the page before.
fn scene(
    page: &WrittenPage,
    before: Option<&Scene>,
    version: Version,
    folder: &Path,
    load: &dyn Fn(&mut Setup) -> Result<()>,
) -> Result<Scene> {
    let keys = page.scene.iter().flat_map(|scene| scene.get_ref());
    let entries = keys
        .map(|(key, value)| Entry::from_toml(key, value, folder, Origin::User))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let (own, is_new) = (
        entries.clone(),
        entries.iter().any(|entry| entry.setting == EXAMPLE || entry.setting.scope == Scope::Source),
    );
    let mut setup = match before.filter(|_| !is_new) {
        Some(before) => {
            let mut setup = before.setup.clone();
            setup.retain(|_, entry| entry.origin != Origin::Upgrade);
            setup.lay_over(entries).map(|()| setup)?
        }
        None => Setup::gather(None, entries)?,
    };
    (setup.about, setup.place) = (None, Place { focus: 0, cursor: page.step, reached: page.step });
    setup.version = version;
    load(&mut setup)?;
    let scene = Scene::build(setup, before)?;
    scene.refuse_unused(|unused| own.contains(unused.entry))?;
    Ok(scene)
}

fn predicted(name: &str, scene: &Scene) -> Result<Column> {
    let problem = scene.problem_of(0);
    let column = column_named(name, problem)
        .filter(|column| matches!(column, Column::Theta(_) | Column::Gradient(_) | Column::Loss));
    let keys = || {
        crate::report::Columns::new(problem.size(), false, false)
            .0
            .into_iter()
            .skip(1)
            .map(|column| column.key(problem))
    };
    column.ok_or_else(|| msg!("check-unknown-column", name = name, columns = Message::list(keys())).into())
}
