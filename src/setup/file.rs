//! Setup files: the settings as TOML, with a format version.

use super::table::{self, DATA, EXAMPLE, POINTS, SETUP};
use super::{Entry, Origin, Place, Scene, Setup, Version};
use crate::message::{Error, Lang, Message, Result, number, text};
use crate::msg;
use crate::setting::{Scope, Setting, ValueKind};
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::path::Path;
use toml::{Spanned, Value};

pub const MAX_FILE_BYTES: u64 = 1 << 20;

pub fn line_of(source: &str, offset: usize) -> Message {
    msg!("file-line", line = 1 + source.bytes().take(offset).filter(|byte| *byte == b'\n').count())
}

pub fn toml_error(source: &str, error: &toml::de::Error) -> Error {
    let (message, span) = (msg!("file-toml", reason = error.message()), error.span().unwrap_or_default());
    let start = source.get(..span.start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
    let line = source.get(start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
    Error::at(line, span.start - start..(span.end - start).min(line.len()), message)
        .within(line_of(source, span.start))
}

/// Reads a setup or lesson file, unless a later release wrote it.
pub fn read_toml<T: DeserializeOwned>(source: &str) -> Result<(T, Version)> {
    let outline: toml::Table = toml::from_str(source).map_err(|error| toml_error(source, &error))?;
    let version = match outline.get("version").map(|version| (version, as_text(version, &[]))) {
        None if outline.is_empty() => return Err(msg!("data-empty").into()),
        None => Version::Present,
        Some((_, Some(text))) if text == "1" => Version::One,
        Some((_, Some(text))) if text == "2" => Version::Present,
        Some((other, _)) => {
            return Err(
                msg!("file-version", found = other.to_string(), known = Version::Present as u64).into()
            );
        }
    };
    Ok((toml::from_str(source).map_err(|error| toml_error(source, &error))?, version))
}

/// Prose: one text, or a table with one for each language. The first stands in for any that is missing.
pub fn translated(value: &Value) -> Result<Message> {
    let wrong = || Error::from(msg!("file-prose"));
    let version = |(code, prose): (&String, &Value)| {
        Some((Lang::from_locale(code)?, prose.as_str()?.trim().to_owned()))
    };
    let versions = match value {
        Value::String(prose) => vec![(Lang::En, prose.trim().to_owned())],
        other => other.as_table().and_then(|table| table.iter().map(version).collect()).ok_or_else(wrong)?,
    };
    if versions.is_empty() { Err(wrong()) } else { Ok(Message::Translated(versions)) }
}

/// A TOML value as the text that a flag would take. Lists are joined by `separators`, outermost first.
fn as_text(value: &Value, separators: &[&str]) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Float(value) => Some(number::full(*value)),
        Value::Integer(_) | Value::Boolean(_) => Some(value.to_string()),
        Value::Array(items) => {
            let (separator, inner) = separators.split_first()?;
            Some(items.iter().map(|item| as_text(item, inner)).collect::<Option<Vec<_>>>()?.join(separator))
        }
        Value::Datetime(_) | Value::Table(_) => None,
    }
}

impl Entry {
    /// The entries that one key of a file stands for. Paths are taken from `folder`.
    pub fn from_toml(key: &str, value: &Value, folder: &Path, origin: Origin) -> Result<Vec<Self>> {
        let setting = table::named(key)?;
        let values = match (setting.kind, value) {
            _ if setting == SETUP => return Err(msg!("file-nested").into()),
            (ValueKind::Repeated(_), Value::Array(items)) => items.as_slice(),
            _ => std::slice::from_ref(value),
        };
        let entry = |value: &Value| {
            let separators: &[&str] = if setting == POINTS { &["; ", ","] } else { &["; "] };
            let text = as_text(value, separators)
                .ok_or_else(|| Error::from(msg!("file-value")).within(setting.name))?;
            let text = if setting == DATA && text != "-" {
                folder.join(text).to_string_lossy().into_owned()
            } else {
                text
            };
            Self::parse(setting, &text, origin)
        };
        values.iter().map(entry).collect()
    }
}

impl Setup {
    pub fn from_toml(source: &str, folder: &Path, origin: Origin) -> Result<Self> {
        let (keys, version): (BTreeMap<Spanned<String>, Value>, _) = read_toml(source)?;
        let (mut entries, mut about, mut place) = (Vec::new(), None, Place::default());
        for (key, value) in &keys {
            let count = || {
                value
                    .as_integer()
                    .and_then(|count| u64::try_from(count).ok())
                    .ok_or_else(|| Error::from(msg!("file-value")))
            };
            let read = match key.get_ref().as_str() {
                "version" => Ok(()),
                "about" => translated(value).map(|prose| about = Some(prose)),
                "cursor" => count().map(|count| place.cursor = count),
                "reached" => count().map(|count| place.reached = count),
                "focus" => count().map(|count| place.focus = count.saturating_sub(1) as usize),
                name => Entry::from_toml(name, value, folder, origin).map(|read| entries.extend(read)),
            };
            read.map_err(|error| error.within(line_of(source, key.span().start)))?;
        }
        let stands_alone = entries.iter().any(|entry| entry.setting.scope == Scope::Source)
            && entries.iter().all(|entry| entry.setting != EXAMPLE);
        let setup = Self::gather(stands_alone.then(Self::default), entries)?;
        Ok(Self { about: about.or(setup.about.clone()), place, version, ..setup })
    }
}

fn as_value(setting: &Setting, text: String) -> Value {
    let plain = match setting.kind {
        ValueKind::Flag => text.parse().ok().map(Value::Boolean),
        ValueKind::Count { .. } => text.parse().ok().map(Value::Integer),
        ValueKind::Number(_) => text.parse().ok().map(Value::Float),
        _ => None,
    };
    plain.unwrap_or(Value::String(text))
}

impl Scene {
    /// The scene as a setup file. `data` is the data file's path as seen from where it will be saved.
    pub fn to_toml(&self, place: Place, data: Option<&str>) -> String {
        let mut table = toml::Table::new();
        table.insert("version".into(), (Version::Present as i64).into());
        for (setting, text) in self.needed().listed() {
            let value = as_value(setting, data.filter(|_| setting == DATA).map_or(text, str::to_owned));
            match (setting.kind, table.entry(setting.name).or_insert(Value::Array(Vec::new()))) {
                (ValueKind::Repeated(_), Value::Array(items)) => items.push(value),
                (_, slot) => *slot = value,
            }
        }
        let counts = [
            ("cursor", place.cursor, 0),
            ("reached", place.reached, place.cursor),
            ("focus", place.focus as u64 + 1, 1),
        ];
        table.extend(
            counts
                .into_iter()
                .filter(|(_, count, usual)| count > usual)
                .map(|(key, count, _)| (key.into(), (count as i64).into())),
        );
        if let Some(Message::Translated(versions)) = &self.setup.about {
            let versions =
                versions.iter().map(|(lang, prose)| (lang.code().to_owned(), text::printable(prose).into()));
            table.insert("about".into(), Value::Table(versions.collect()));
        }
        table.to_string()
    }
}
