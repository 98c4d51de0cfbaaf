//! The app with no terminal. No other test file touches `App`, `Action`, `JobCache` or the keymap.

use super::{assert_contains, assert_lacks, scene};
use crate::wait::LONG_TIMEOUT;
use gradus::app::keymap::{BINDINGS, Context};
use gradus::app::{
    Action, Allowance, App, Command, Effect, JobCache, Key, Notice, Opened, Session, TerminalProfile,
    TerminalReport,
};
use gradus::host::requests;
use gradus::lesson::Lesson;
use gradus::message::Lang;
use gradus::plot::Chart;
use gradus::setup::{Glyphs, Scene, View};
use gradus::view::{self, Frame};
use std::sync::Arc;
use std::time::Instant;

pub const DEFAULT_SIZE: [u16; 2] = [80, 24];

/// The width of a test's chart over its height.
pub const CHART_ASPECT: f64 = 1.6;

/// The app, with every job done on the spot.
pub struct Visualizer {
    app: App,
    cache: JobCache,
    effects: Vec<Effect>,
}

/// Where in a lesson the app is.
#[derive(Debug, PartialEq)]
pub struct LessonPage<'a> {
    pub lesson: &'a str,
    pub index: usize,
}

/// Opening and setting up.
impl Visualizer {
    pub fn open(settings: &str) -> Self {
        Self::with_scene(scene(settings))
    }

    pub fn with_scene(scene: Scene) -> Self {
        let app = App::new(Arc::new(scene), TerminalProfile::default()).unwrap();
        let mut visualizer = Self { app, cache: JobCache::immediate(), effects: Vec::new() };
        visualizer.finish_stepping();
        visualizer
    }

    pub fn begin_lesson(&mut self, lesson: Lesson) {
        self.act(Action::Command(Command::Open(Opened::Lesson { lesson: Arc::new(lesson), page: 0 })));
    }

    pub fn set_lang(&mut self, lang: Lang) {
        let mut profile = self.app.profile();
        profile.lang = lang;
        self.app.set_profile(profile);
    }

    pub fn set_glyphs(&mut self, glyphs: Glyphs) {
        let mut profile = self.app.profile();
        profile.glyphs = glyphs;
        self.app.set_profile(profile);
    }

    pub fn hear(&mut self, report: TerminalReport) {
        self.act(Action::Terminal(report));
    }

    pub fn limit_history_steps(&mut self, steps: u64) {
        self.app.set_allowance(Allowance { steps, ..Allowance::LOCAL });
    }

    pub fn limit_history_bytes(&mut self, bytes: u64) {
        self.app.set_allowance(Allowance { bytes, ..Allowance::LOCAL });
    }
}

/// Input.
impl Visualizer {
    fn act(&mut self, action: Action) -> &mut Self {
        let effects = self.app.update(action, &self.cache);
        self.effects.extend(effects);
        self.finish_stepping();
        self
    }

    fn finish_stepping(&mut self) {
        let deadline = Instant::now() + LONG_TIMEOUT;
        while let Some(job) = self.app.step_job() {
            assert!(Instant::now() < deadline, "the app never stops asking for steps");
            let stepped = job.run(f64::INFINITY);
            self.app.update(Action::Stepped(stepped), &self.cache);
        }
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        self.act(Action::Key(key))
    }

    /// Presses a key for each character. A newline is Enter, and an arrow is its arrow key.
    pub fn keys(&mut self, text: &str) -> &mut Self {
        for character in text.chars() {
            self.press(key_for(character));
        }
        self
    }

    /// The timer asks for `steps` more steps.
    pub fn tick(&mut self, steps: u64) -> &mut Self {
        self.act(Action::Tick(steps))
    }

    pub fn click(&mut self, point: [f64; 2]) -> &mut Self {
        self.act(Action::Click(point))
    }

    /// Does the file work that the app has asked for.
    pub fn perform_file_effects(&mut self) -> &mut Self {
        for effect in std::mem::take(&mut self.effects) {
            let Effect::File(effect) = effect else { continue };
            if let Some(action) = requests::perform(effect) {
                self.act(action);
            }
        }
        self
    }

    pub fn discard_effects(&mut self) {
        self.effects.clear();
    }
}

fn key_for(character: char) -> Key {
    match character {
        '\n' => Key::Enter,
        '\t' => Key::Tab,
        '\x1b' => Key::Esc,
        '←' => Key::Left,
        '→' => Key::Right,
        '↑' => Key::Up,
        '↓' => Key::Down,
        _ => Key::Char(character),
    }
}

/// What the help should say of each key that works in every mode.
pub fn general_key_help(lang: Lang) -> Vec<String> {
    let general =
        BINDINGS.iter().filter(|binding| binding.context == Context::General && binding.is_listed());
    general.map(|binding| binding.help().say(lang)).collect()
}

/// State.
impl Visualizer {
    pub fn session(&self) -> &Session {
        self.app.session()
    }

    pub fn scene(&self) -> &Scene {
        self.session().scene()
    }

    pub fn theta(&self) -> Vec<f64> {
        self.session().row().theta.to_vec()
    }

    /// The index of the run that the table shows.
    pub fn focus(&self) -> usize {
        self.session().focus()
    }

    pub fn is_playing(&self) -> bool {
        self.session().is_playing()
    }

    pub fn speed(&self) -> f64 {
        self.session().speed()
    }

    pub fn lang(&self) -> Lang {
        self.app.profile().lang
    }

    pub fn view(&self) -> View {
        self.app.view()
    }

    pub fn has_field_error(&self) -> bool {
        matches!(self.app.notice(), Some(Notice::FieldFault(_)))
    }

    pub fn lesson_page(&self) -> Option<LessonPage<'_>> {
        let course = self.app.course()?;
        Some(LessonPage { lesson: &course.lesson().name, index: course.index() })
    }

    pub fn is_page_done(&self) -> bool {
        self.app.course().expect("a lesson is open").is_done()
    }
}

/// Output.
impl Visualizer {
    pub fn chart(&self, view: View) -> Chart {
        self.app.charts(&self.cache).chart(view, CHART_ASPECT)
    }

    pub fn frame(&self, size: [u16; 2]) -> Frame {
        view::draw(&self.app, &self.cache, size)
    }

    pub fn frame_with_nothing_kept(&self, size: [u16; 2]) -> Frame {
        view::draw(&self.app, &JobCache::immediate(), size)
    }

    pub fn screen_at(&self, size: [u16; 2]) -> String {
        let cells = self.frame(size).cells;
        let width = usize::from(cells.area.width.max(1));
        let mut screen = String::new();
        for row in cells.content.chunks(width) {
            let line: String = row.iter().map(|cell| cell.symbol()).collect();
            screen += line.trim_end();
            screen.push('\n');
        }
        screen
    }

    pub fn screen(&self) -> String {
        self.screen_at(DEFAULT_SIZE)
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert_contains(&self.screen(), text);
        self
    }

    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Self {
        assert_lacks(&self.screen(), text);
        self
    }
}
