//! Setups and scenes for unit tests, from settings as they are typed at the prompt.

use super::words::assignments;
use super::{Entry, Origin, Scene, Setup};

pub fn setup(settings: &str) -> Setup {
    let assignments = assignments(settings).unwrap();
    let entries =
        assignments.iter().map(|each| Entry::parse(each.setting, each.value, Origin::User).unwrap());
    Setup::gather(None, entries.collect()).unwrap()
}

pub fn scene(settings: &str) -> Scene {
    Scene::open(setup(settings)).unwrap()
}
