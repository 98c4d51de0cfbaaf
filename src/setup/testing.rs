//! Setups and scenes for unit tests, from settings as they are typed at the prompt.

use super::words::parse_entries;
use super::{Entry, Origin, Scene, Setup};

pub fn entries(settings: &str) -> Vec<Entry> {
    parse_entries(settings, Origin::User).unwrap()
}

pub fn entry(setting: &str) -> Entry {
    entries(setting).remove(0)
}

pub fn setup(settings: &str) -> Setup {
    Setup::gather(None, entries(settings)).unwrap()
}

pub fn scene(settings: &str) -> Scene {
    Scene::open(setup(settings)).unwrap()
}
