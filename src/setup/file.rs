//! Setup files: the settings as TOML, with where the scene stood.

use super::table::{self, DATA, EXAMPLE, POINTS, SETUP};
use super::toml_file::{as_text, line_of, read_toml, translated};
use super::{Entry, Origin, SavedPlace, Scene, Setup, Version};
use crate::message::{Error, Message, Result, text};
use crate::msg;
use crate::setting::{Scope, Setting, Value};
use std::collections::BTreeMap;
use std::path::Path;
use toml::{Spanned, Value as TomlValue};

/// As a path, it stands for standard input.
const STANDARD_INPUT: &str = "-";

impl Setup {
    /// Reads a setup file. Paths are taken from `folder`.
    pub fn from_toml(source: &str, folder: &Path, origin: Origin) -> Result<Self> {
        let (keys, version) = read_toml::<BTreeMap<Spanned<String>, TomlValue>>(source)?;
        let mut file = SetupFile::default();
        for (key, value) in &keys {
            let within_line = |error: Error| error.within(line_of(source, key.span().start));
            file.read_key(key.get_ref(), value, folder, origin).map_err(within_line)?;
        }
        let layer_below = file.stands_alone().then(Self::default);
        let mut setup = Self::gather(layer_below, file.entries)?;
        setup.about = file.about.or(setup.about);
        setup.place = file.place;
        setup.version = version;
        Ok(setup)
    }
}

/// What has been read of a setup file.
#[derive(Default)]
struct SetupFile {
    entries: Vec<Entry>,
    about: Option<Message>,
    place: SavedPlace,
}

impl SetupFile {
    fn read_key(&mut self, key: &str, value: &TomlValue, folder: &Path, origin: Origin) -> Result<()> {
        match key {
            "version" => {}
            "about" => self.about = Some(translated(value)?),
            "cursor" => self.place.cursor = as_count(value)?,
            "reached" => self.place.reached = as_count(value)?,
            // A file counts runs from 1.
            "focus" => self.place.focus = as_count(value)?.saturating_sub(1) as usize,
            _ => self.entries.extend(Entry::from_toml(key, value, folder, origin)?),
        }
        Ok(())
    }

    /// Whether it needs no example under it.
    fn stands_alone(&self) -> bool {
        let names_a_problem = self.entries.iter().any(|entry| entry.setting.scope == Scope::Source);
        let names_an_example = self.entries.iter().any(|entry| entry.setting == EXAMPLE);
        names_a_problem && !names_an_example
    }
}

fn as_count(value: &TomlValue) -> Result<u64> {
    match value {
        TomlValue::Integer(count) if *count >= 0 => Ok(*count as u64),
        _ => Err(msg!("file-value").into()),
    }
}

impl Entry {
    /// The entries that one key of a file stands for. Paths are taken from `folder`.
    pub fn from_toml(key: &str, value: &TomlValue, folder: &Path, origin: Origin) -> Result<Vec<Self>> {
        let setting = table::named(key)?;
        if setting == SETUP {
            return Err(msg!("file-nested").into());
        }
        let values = match value {
            TomlValue::Array(items) if setting.is_repeatable() => items.as_slice(),
            _ => std::slice::from_ref(value),
        };
        let mut entries = Vec::new();
        for value in values {
            let text = as_argument(setting, value, folder)?;
            entries.push(Self::parse(setting, &text, origin)?);
        }
        Ok(entries)
    }

    fn to_toml(&self) -> TomlValue {
        let native = match self.value {
            Value::Flag(on) => Some(TomlValue::Boolean(on)),
            Value::Count(count) => i64::try_from(count).ok().map(TomlValue::Integer),
            // A number that was typed as a formula, such as 1/3, stays one.
            Value::Number(_) => self.text.parse().ok().map(TomlValue::Float),
            Value::Choice(_) | Value::Text(_) | Value::Off | Value::Automatic => None,
        };
        native.unwrap_or_else(|| TomlValue::String(self.text.clone()))
    }
}

/// `value` as it would be written after the setting's flag.
fn as_argument(setting: &Setting, value: &TomlValue, folder: &Path) -> Result<String> {
    let separators: &[&str] = if setting == POINTS { &["; ", ","] } else { &["; "] };
    let Some(text) = as_text(value, separators) else {
        return Err(Error::from(msg!("file-value")).within(setting.name));
    };
    if setting == DATA && text != STANDARD_INPUT {
        return Ok(folder.join(text).to_string_lossy().into_owned());
    }
    Ok(text)
}

impl Scene {
    /// The scene as a setup file. `data` is the data file's path as seen from where it will be saved.
    pub fn to_toml(&self, place: SavedPlace, data: Option<&str>) -> String {
        self.to_toml_table(place, data).to_string()
    }

    /// The same, to be a part of another file.
    pub fn to_toml_table(&self, place: SavedPlace, data: Option<&str>) -> toml::Table {
        let mut file = toml::Table::new();
        file.insert("version".into(), TomlValue::Integer(Version::Present as i64));
        for entry in self.needed().as_flat_list() {
            let value = match data {
                Some(path) if entry.setting == DATA => path.into(),
                _ => entry.to_toml(),
            };
            write_setting(&mut file, entry.setting, value);
        }
        write_place(&mut file, place);
        if let Some(Message::Translated(translations)) = &self.setup.about {
            let mut about = toml::Table::new();
            for (lang, prose) in translations {
                about.insert(lang.code().into(), text::printable(prose).into());
            }
            file.insert("about".into(), about.into());
        }
        file
    }
}

/// The values of a repeatable setting are gathered in a list.
fn write_setting(file: &mut toml::Table, setting: &Setting, value: TomlValue) {
    if !setting.is_repeatable() {
        file.insert(setting.name.into(), value);
    } else if let Some(TomlValue::Array(earlier)) = file.get_mut(setting.name) {
        earlier.push(value);
    } else {
        file.insert(setting.name.into(), TomlValue::Array(vec![value]));
    }
}

/// Leaves out what goes without saying.
fn write_place(file: &mut toml::Table, place: SavedPlace) {
    if place.cursor > 0 {
        file.insert("cursor".into(), TomlValue::Integer(place.cursor as i64));
    }
    if place.reached > place.cursor {
        file.insert("reached".into(), TomlValue::Integer(place.reached as i64));
    }
    if place.focus > 0 {
        file.insert("focus".into(), TomlValue::Integer(place.focus as i64 + 1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Lang;
    use crate::setup::testing::scene;

    const SAVED: &str = r#"version = 2
points = "1,2;3,4"
no-intercept = true
lr = "1/30"
l2 = 0.5
steps = 9
vs = ["lr=0.01"]
cursor = 3
focus = 2
"#;

    fn read(source: &str) -> Result<Setup> {
        Setup::from_toml(source, Path::new("folder"), Origin::File)
    }

    #[test]
    fn each_value_is_saved_in_its_own_toml_type() {
        let scene = scene("points=1,2;3,4 steps=9 l2=0,5 lr=1/30 no-intercept --vs lr=0.01");
        assert_eq!(scene.to_toml(SavedPlace { focus: 1, cursor: 3, reached: 3 }, None), SAVED);
    }

    #[test]
    fn a_saved_file_reads_back_to_itself() {
        let setup = read(SAVED).unwrap();
        let place = setup.place;
        assert_eq!(Scene::open(setup).unwrap().to_toml(place, None), SAVED);
    }

    #[test]
    fn points_may_be_a_list_of_lists() {
        assert_eq!(read("points = [[1, 2], [3, 4.5]]").unwrap().text(POINTS), Some("1,2; 3,4.5"));
    }

    #[test]
    fn a_data_file_is_found_from_the_setup_files_folder() {
        assert_eq!(read("data = 'a.csv'").unwrap().text(DATA), Path::new("folder").join("a.csv").to_str());
        assert_eq!(read("data = '-'").unwrap().text(DATA), Some("-"));
    }

    #[test]
    fn a_bad_value_is_reported_with_its_line() {
        assert!(read("lr = 1\ncursor = -1").unwrap_err().sentence(Lang::En).starts_with("line 2"));
    }
}
