//! Building scenes and finishing runs in this process.

use gradus::cli;
use gradus::descent::{History, Plan, Stepper, Stop};
use gradus::host::files::load_data;
use gradus::message::{Lang, Locale, Result};
use gradus::objective::Contribution;
use gradus::real::{Real, Traced};
use gradus::setup::{Scene, Setup};
use ndarray::Array1;
use std::sync::Arc;

pub fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The scene of a command line that starts with the program's name.
pub fn scene_from(command: &str) -> Result<Scene> {
    let words = cli::join_option_values(shlex::split(command).unwrap());
    let matches = cli::command(Locale::default()).try_get_matches_from(words).unwrap();
    let flags = match matches.subcommand() {
        Some((_, of_subcommand)) => of_subcommand,
        None => &matches,
    };
    let mut setup = Setup::gather(None, cli::entries(flags)?)?;
    load_data(&mut setup, &|source, _| source)?;
    Scene::open(setup)
}

#[track_caller]
pub fn scene(settings: &str) -> Scene {
    match scene_from(&format!("gradus {settings}")) {
        Ok(scene) => scene,
        Err(error) => panic!("{settings}: {}", error.sentence(Lang::En)),
    }
}

/// The plan of the first run.
#[track_caller]
pub fn plan(settings: &str) -> Arc<Plan> {
    scene(settings).plans[0].clone()
}

/// Every row of a finished run, and why it ended.
pub struct Run {
    pub plan: Arc<Plan>,
    pub history: History,
    pub stop: Stop,
}

impl Run {
    #[track_caller]
    pub fn of(settings: &str) -> Self {
        Self::of_plan(&plan(settings))
    }

    pub fn of_plan(plan: &Arc<Plan>) -> Self {
        let mut stepper = Stepper::<f64>::start(plan).unwrap();
        let mut history = History::default();
        let stop = loop {
            history.push(&stepper.row());
            if let Some(stop) = stepper.run_to(stepper.t() + 1) {
                break stop;
            }
        };
        // The stepper's final row replaces any that was stored for the same step.
        history.truncate(stepper.row().t);
        history.push(&stepper.row());
        Self { plan: plan.clone(), history, stop }
    }

    pub fn theta(&self, t: u64) -> &[f64] {
        self.history.row(t).unwrap().theta
    }

    pub fn final_theta(&self) -> &[f64] {
        self.history.last().unwrap().theta
    }

    /// One data row's part in the loss and the gradient at `theta`.
    pub fn contribution(&self, theta: &[f64], row: usize) -> Contribution {
        let theta: Array1<Traced> = theta.iter().copied().map(Traced::of).collect();
        let huber_delta = Traced::of(1.0);
        self.plan.problem.fit().unwrap().contribution(huber_delta, theta.view(), row).unwrap()
    }
}
