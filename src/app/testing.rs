//! Drives an app in unit tests, with all rows and requests computed on the spot.

use super::{Action, App, Effect, JobCache, Key, TerminalProfile};
use crate::setup::testing::scene;
use std::sync::Arc;

pub struct Driver {
    pub app: App,
    pub cache: JobCache,
}

impl Driver {
    pub fn new(settings: &str) -> Self {
        Self::of(App::new(Arc::new(scene(settings)), TerminalProfile::default()).unwrap())
    }

    pub fn of(app: App) -> Self {
        let mut driver = Self { app, cache: JobCache::immediate() };
        driver.catch_up();
        driver
    }

    fn catch_up(&mut self) {
        while let Some(job) = self.app.step_job() {
            self.app.update(Action::Stepped(job.run(f64::INFINITY)), &self.cache);
        }
    }

    pub fn update(&mut self, action: Action) -> Vec<Effect> {
        let effects = self.app.update(action, &self.cache);
        self.catch_up();
        effects
    }

    pub fn press(&mut self, key: Key) -> Vec<Effect> {
        self.update(Action::Key(key))
    }

    /// `\n` is Enter and `\t` is Tab.
    pub fn type_keys(&mut self, text: &str) -> Vec<Effect> {
        let mut effects = Vec::new();
        for c in text.chars() {
            effects.extend(self.press(match c {
                '\n' => Key::Enter,
                '\t' => Key::Tab,
                _ => Key::Char(c),
            }));
        }
        effects
    }

    pub fn enter(&mut self, line: &str) -> Vec<Effect> {
        self.type_keys(&format!(":{line}\n"))
    }

    pub fn theta(&self) -> Vec<f64> {
        self.app.session().row().theta.to_vec()
    }
}
