//! Ways of driving the product: as a command, as a library, and as an app with no terminal.

use gradus::app::{Action, App, Effect, Key, TerminalProfile};
use gradus::descent::{History, Plan, Stepper, Stop};
use gradus::message::{Lang, Locale, Result};
use gradus::setup::{Scene, Setup};
use gradus::studies::Studies;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

pub const GRADUS: &str = env!("CARGO_BIN_EXE_gradus");

/// The same cases on every run, unless PROPTEST_RNG_SEED and PROPTEST_CASES ask for others.
pub fn seeded(cases: u32) -> Config {
    let (usual, asked) = (Config::default(), |name| std::env::var_os(name).is_some());
    let rng_seed = if asked("PROPTEST_RNG_SEED") { usual.rng_seed } else { RngSeed::Fixed(1) };
    Config {
        cases: if asked("PROPTEST_CASES") { usual.cases } else { cases },
        rng_seed,
        failure_persistence: None,
        ..usual
    }
}

pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn words(line: &str) -> Vec<String> {
    shlex::split(line).unwrap()
}

pub fn call_in(folder: &Path, line: &str, input: &[u8]) -> Outcome {
    let mut command = Command::new(GRADUS);
    command
        .args(words(line))
        .current_dir(folder)
        .env("LC_ALL", "C.UTF-8")
        .env("TERM", "xterm")
        .env("XDG_DATA_HOME", folder);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input);
    let done = child.wait_with_output().unwrap();
    let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: done.status.code().unwrap(), out, err }
}

pub fn call(line: &str) -> Outcome {
    call_in(&std::env::temp_dir(), line, b"")
}

impl Outcome {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON: {}{}", self.out, self.err))
    }

    #[track_caller]
    pub fn refused(&self, words: &[&str]) {
        assert_eq!((self.status, self.out.as_str()), (2, ""), "{}", self.err);
        words.iter().for_each(|word| assert!(self.err.contains(word), "{word:?} is not in: {}", self.err));
    }
}

/// The first run of `gradus run SETTINGS`, as JSON.
pub fn run(settings: &str) -> Value {
    call(&format!("run {settings} --format json")).json()["runs"][0].take()
}

pub fn last(run: &Value) -> &Value {
    run["rows"].as_array().unwrap().last().unwrap()
}

pub fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(
        || vec![value.as_f64().unwrap()],
        |all| all.iter().map(|each| each.as_f64().unwrap()).collect(),
    )
}

#[track_caller]
pub fn assert_close(got: &[f64], wanted: &[f64], tolerance: f64) {
    let close = got.len() == wanted.len()
        && got.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= tolerance * (1.0 + b.abs()));
    assert!(close, "{got:?} is not {wanted:?}");
}

pub fn scene_from(arguments: Vec<String>) -> Result<Scene> {
    let words = gradus::cli::joined(["gradus".to_owned()].into_iter().chain(arguments));
    let matches = gradus::cli::command(Locale::default()).try_get_matches_from(words).unwrap();
    let mut setup = Setup::gather(
        None,
        gradus::cli::entries(matches.subcommand().map_or(&matches, |(_, inner)| inner))?,
    )?;
    gradus::host::files::load_data(&mut setup, &|source, _| source)?;
    Scene::open(setup)
}

pub fn scene(settings: &str) -> Scene {
    scene_from(words(settings)).unwrap_or_else(|error| panic!("{settings}: {}", error.sentence(Lang::En)))
}

/// Every row of a run, and why it ended.
pub fn rows(plan: &Arc<Plan>) -> (History, Stop) {
    let (mut stepper, mut history) = (Stepper::<f64>::start(plan).unwrap(), History::default());
    let stop = loop {
        history.push(&stepper.row());
        if let Some(stop) = stepper.run_to(stepper.t() + 1) {
            break stop;
        }
    };
    history.truncate(stepper.row().t);
    history.push(&stepper.row());
    (history, stop)
}

/// The app, with every job done on the spot.
pub struct Visualizer {
    pub app: App,
    pub studies: Studies,
    pub effects: Vec<Effect>,
}

impl Visualizer {
    pub fn open(settings: &str) -> Self {
        Self::of(scene(settings))
    }

    pub fn of(scene: Scene) -> Self {
        let mut opened = Self {
            app: App::new(Arc::new(scene), TerminalProfile::default()).unwrap(),
            studies: Studies::default(),
            effects: Vec::new(),
        };
        opened.catch_up();
        opened
    }

    pub fn catch_up(&mut self) {
        while let Some(job) = self.app.session.job() {
            self.app.update(Action::Stepped(job.run(f64::INFINITY)), &self.studies);
        }
    }

    pub fn act(&mut self, action: Action) -> &mut Self {
        self.effects.extend(self.app.update(action, &self.studies));
        self.catch_up();
        self
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        self.act(Action::Key(key))
    }

    /// A newline is Enter, and the arrows are themselves.
    pub fn keys(&mut self, text: &str) -> &mut Self {
        for c in text.chars() {
            let named = [
                ('\n', Key::Enter),
                ('\t', Key::Tab),
                ('\x1b', Key::Esc),
                ('←', Key::Left),
                ('→', Key::Right),
                ('↑', Key::Up),
                ('↓', Key::Down),
            ];
            self.press(named.into_iter().find(|(sign, _)| *sign == c).map_or(Key::Char(c), |(_, key)| key));
        }
        self
    }

    pub fn screen_at(&self, size: [u16; 2]) -> String {
        let cells = gradus::view::draw(&self.app, &self.studies, size).cells;
        let lines = cells.content.chunks(usize::from(cells.area.width.max(1)));
        lines
            .map(|line| {
                line.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n"
            })
            .collect()
    }

    pub fn screen(&self) -> String {
        self.screen_at([80, 24])
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "{text:?} is not on:\n{}", self.screen());
        self
    }

    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Self {
        assert!(!self.screen().contains(text), "{text:?} is on:\n{}", self.screen());
        self
    }

    pub fn theta(&self) -> Vec<f64> {
        self.app.session.row().theta.to_vec()
    }
}

/// A screen's words in reading order, so that wrapped text can be looked for.
pub fn flowed(text: &str) -> String {
    text.split_whitespace().filter(|word| !matches!(*word, "│" | "|")).collect::<Vec<_>>().join(" ")
}

/// Does the file work that the app has asked for.
pub fn perform_files(app: &mut Visualizer) -> &mut Visualizer {
    for effect in std::mem::take(&mut app.effects) {
        let Effect::File(effect) = effect else { continue };
        gradus::host::requests::perform(effect).into_iter().for_each(|action: Action| _ = app.act(action));
    }
    app
}
