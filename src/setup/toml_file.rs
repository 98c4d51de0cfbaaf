//! What setup files and lesson files share: TOML with a format version, and prose in several languages.

use super::Version;
use crate::message::{Error, Lang, Message, Result, number};
use crate::msg;
use serde::de::DeserializeOwned;
use toml::Value as TomlValue;

pub const MAX_FILE_BYTES: u64 = 1 << 20;

/// Reads a setup or lesson file, unless a later release wrote it.
pub fn read_toml<T: DeserializeOwned>(source: &str) -> Result<(T, Version)> {
    // The version comes first, as a later format may not fit `T` at all.
    let version = version_of(&deserialize(source)?)?;
    Ok((deserialize(source)?, version))
}

/// Reads a file of a format that has only had `version` so far.
pub fn read_versioned_toml<T: DeserializeOwned>(source: &str, version: u64) -> Result<T> {
    if let Some(written) = deserialize::<toml::Table>(source)?.get("version")
        && written.to_string() != version.to_string()
    {
        return Err(msg!("file-version", found = written.to_string(), known = version).into());
    }
    deserialize(source)
}

fn deserialize<T: DeserializeOwned>(source: &str) -> Result<T> {
    toml::from_str(source).map_err(|error| toml_error(source, &error))
}

fn version_of(file: &toml::Table) -> Result<Version> {
    if file.is_empty() {
        return Err(msg!("data-empty").into());
    }
    let Some(written) = file.get("version") else { return Ok(Version::Present) };
    match as_text(written, &[]).as_deref() {
        Some("1") => Ok(Version::One),
        Some("2") => Ok(Version::Present),
        _ => Err(msg!("file-version", found = written.to_string(), known = Version::Present as u64).into()),
    }
}

/// The parser's complaint, with its place underlined in its line.
fn toml_error(source: &str, error: &toml::de::Error) -> Error {
    let span = error.span().unwrap_or_default();
    let before = source.get(..span.start).unwrap_or_default();
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let line = source[line_start..].lines().next().unwrap_or_default();
    let start = span.start - line_start;
    let end = (span.end - line_start).min(line.len());
    let message = msg!("file-toml", reason = error.message());
    Error::at(line, start..end, message).within(line_of(source, span.start))
}

/// Names the line that byte `offset` is in.
pub fn line_of(source: &str, offset: usize) -> Message {
    let newlines = source.bytes().take(offset).filter(|byte| *byte == b'\n').count();
    msg!("file-line", line = 1 + newlines)
}

/// Prose: one text, or a table with one for each language. The first stands in for any that is missing.
pub fn translated(value: &TomlValue) -> Result<Message> {
    match translations(value) {
        Some(translations) if !translations.is_empty() => Ok(Message::Translated(translations)),
        _ => Err(msg!("file-prose").into()),
    }
}

fn translations(value: &TomlValue) -> Option<Vec<(Lang, String)>> {
    if let Some(prose) = value.as_str() {
        return Some(vec![(Lang::En, prose.trim().to_owned())]);
    }
    let mut translations = Vec::new();
    for (code, prose) in value.as_table()? {
        let lang = Lang::from_locale(code)?;
        translations.push((lang, prose.as_str()?.trim().to_owned()));
    }
    Some(translations)
}

/// A TOML value as the text that a flag would take. Lists are joined by `separators`, outermost first.
pub fn as_text(value: &TomlValue, separators: &[&str]) -> Option<String> {
    match value {
        TomlValue::String(text) => Some(text.clone()),
        TomlValue::Float(value) => Some(number::full(*value)),
        TomlValue::Integer(_) | TomlValue::Boolean(_) => Some(value.to_string()),
        TomlValue::Array(items) => {
            let (separator, inner_separators) = separators.split_first()?;
            let mut texts = Vec::new();
            for item in items {
                texts.push(as_text(item, inner_separators)?);
            }
            Some(texts.join(separator))
        }
        TomlValue::Datetime(_) | TomlValue::Table(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(source: &str) -> Result<(toml::Table, Version)> {
        read_toml(source)
    }

    #[test]
    fn a_file_with_no_version_has_the_present_one() {
        assert_eq!(read("lr = 1").unwrap().1, Version::Present);
        assert_eq!(read("version = 1").unwrap().1, Version::One);
    }

    #[test]
    fn a_later_version_is_refused() {
        assert!(read("version = 3").is_err());
    }

    #[test]
    fn a_syntax_error_shows_its_line() {
        let error = read("steps = 1\nlr = = 2\nl2 = 3").unwrap_err();
        assert!(error.sentence(Lang::En).starts_with("line 2"));
        assert_eq!(error.underlined(str::to_owned).unwrap()[0], "lr = = 2");
    }

    #[test]
    fn prose_in_an_unknown_language_is_refused() {
        let (file, _) = read("known.es = ' hola '\nunknown.xx = 'hola'").unwrap();
        assert_eq!(translated(&file["known"]).unwrap().say(Lang::Es), "hola");
        assert!(translated(&file["unknown"]).is_err());
    }
}
