//! Times the engine on CSV files, for `peers.py` to set beside other tools. Prints one JSON object:
//! for each piece of work, its least time in milliseconds and an answer to compare.

use gradus::descent::Stepper;
use gradus::host::files::load_data;
use gradus::objective::Plane;
use gradus::setup::words::assignments;
use gradus::setup::{Entry, Origin, Scene, Setup};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::time::Instant;

fn setup(settings: &str) -> Setup {
    let entries = assignments(settings)
        .into_iter()
        .flatten()
        .map(|each| Entry::parse(each.setting, each.value, Origin::User));
    Setup::gather(None, entries.collect::<Result<_, _>>().expect("valid settings")).expect("valid settings")
}

fn loaded(path: &str) -> Setup {
    let mut setup = setup(&format!("data={path}"));
    load_data(&mut setup, &|source, _| source).expect("a readable file");
    setup
}

fn scene(data: &Setup, settings: &str) -> Scene {
    let mut setup = setup(&format!("data=loaded {settings}"));
    setup.table.clone_from(&data.table);
    Scene::open(setup).expect("a valid scene")
}

/// `work` does `units` units each time that it is called.
fn timed(units: f64, mut work: impl FnMut() -> Vec<f64>) -> Value {
    let once = |_| {
        let began = Instant::now();
        let answer = work();
        (1e3 * began.elapsed().as_secs_f64() / units, answer)
    };
    let (milliseconds, answer) = (0..5).map(once).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    json!({"ms": milliseconds, "answer": answer})
}

/// Each of the `units` includes one pass over all the rows for the full loss.
fn descent(data: &Setup, settings: &str, units: f64) -> Value {
    let scene = scene(data, settings);
    let first: Stepper = Stepper::start(&scene.plans[0]).expect("a valid start");
    timed(units, || {
        let mut stepper = first.clone();
        stepper.finish();
        stepper.row().theta.to_vec()
    })
}

fn landscape(data: &Setup) -> Value {
    let plan = &scene(data, "loss=logistic lr=0.1").plans[0];
    let along = |index: usize, count: usize| -3.0 + 6.0 * index as f64 / (count - 1) as f64;
    timed(1.0, || {
        let plane = Plane::new(&plan.problem, plan.tuning(0).terms, &vec![0.1; plan.problem.size()], [0, 1]);
        let line = |row: usize| {
            let mut plane = plane.clone();
            (0..160).map(|column| plane.at([along(column, 160), along(row, 80)])).sum()
        };
        (0..80).into_par_iter().map(line).collect()
    })
}

fn last_features(path: &str) -> Option<Vec<f64>> {
    let scene = scene(&loaded(path), "lr=0.1");
    let data = &scene.problem_of(0).fit()?.data;
    Some(data.rows().features(data.len() - 1).to_vec())
}

fn main() {
    let paths: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let [small, large, others @ ..] = &paths[..] else { return eprintln!("run by benches/peers.py") };
    let data = loaded(large);
    let mut results = json!({
        "half-mse": descent(&data, "lr=0.1 steps=20", 20.0),
        "hinge": descent(&data, "loss=hinge lr=0.1 steps=20", 20.0),
        "logistic": descent(&data, "loss=logistic lr=0.1 steps=20", 20.0),
        "sgd": descent(&data, "loss=hinge lr=0.001 batch=1 epochs=1", 1.0),
        "batches": descent(&data, "loss=hinge lr=0.01 batch=64 epochs=1", 1.0),
        "landscape": landscape(&loaded(small)),
    });
    for path in [large].into_iter().chain(others) {
        results[path] = timed(1.0, || last_features(path).unwrap_or_default());
    }
    println!("{results}");
}
