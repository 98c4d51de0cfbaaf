//! Advice names a cause that holds, and offers only what helps.

use crate::support::{Visualizer, assert_contains, call, seeded, summary, unwrap_lines};
use proptest::prelude::{prop, prop_assert, proptest};
use serde_json::{Value, json};

#[derive(Debug, PartialEq)]
enum Remedy {
    Offered,
    None,
}

#[track_caller]
fn assert_advice(settings: &str, cause: &str, remedy: Remedy) {
    let advice = &summary(&format!("{settings} --last"))["advice"];
    assert_eq!(advice["cause"], cause, "{settings}");
    let given = if advice["args"].is_array() { Remedy::Offered } else { Remedy::None };
    assert_eq!(given, remedy, "the remedy for {settings} in {advice}");
}

#[test]
fn unscaled_data_is_named() {
    assert_advice("--points '400e-9,1.2; 500e-9,1.5; 600e-9,1.8; 700e-9,2.1'", "unscaled", Remedy::Offered);
    assert_advice(
        "--points '1700000000,1; 1700000060,3; 1700000120,4' --lr 1e-19",
        "unscaled",
        Remedy::Offered,
    );
}

#[test]
fn a_rate_that_is_too_high_is_named() {
    assert_advice("--lr 0.8", "rate-high", Remedy::Offered);
    assert_advice("--lr 0.9", "rate-high", Remedy::Offered);
    assert_advice("--function x^2 --start 2 --lr 0.1 --at 5:lr=1e60", "rate-high", Remedy::Offered);
    assert_advice("--function x^3-3x --start 3 --lr 1", "rate-high", Remedy::Offered);
    assert_advice(
        "--function x^2+y^2 --subject-to x+y>=2 --penalty 1000 --lr 0.1 --steps 500",
        "rate-high",
        Remedy::Offered,
    );
    assert_advice(
        "--function x^2 --start 1 --optimizer rmsprop --lr 0.05 --steps 2000",
        "rate-high",
        Remedy::Offered,
    );
    assert_advice("--function exp(x^2) --start 2 --lr 0.1", "rate-high", Remedy::Offered);
    assert_advice("--function exp(x)-2x --start -5 --optimizer newton", "rate-high", Remedy::Offered);
}

#[test]
fn a_loose_tolerance_is_named() {
    assert_advice("--function x^4 --start 1 --tol 0.1", "loose-tol", Remedy::Offered);
    assert_advice("--function 1e-9*(x-100)^2 --start 0 --tol 1e-6", "loose-tol", Remedy::Offered);
}

#[test]
fn a_plateau_is_named() {
    assert_advice("--function (x*y-1)^2 --start 2,1", "plateau", Remedy::None);
    assert_advice("--function 1-exp(-x^2) --start 5 --lr 0.4", "plateau", Remedy::Offered);
}

#[test]
fn a_rate_that_is_too_low_is_named() {
    assert_advice("--lr 0.001 --steps 5", "rate-low", Remedy::Offered);
    assert_advice("--lr 0.01 --schedule inverse", "rate-low", Remedy::Offered);
}

#[test]
fn ill_conditioning_is_named() {
    assert_advice("--function x^2+1000y^2 --start 1,1", "ill-conditioned", Remedy::Offered);
}

#[test]
fn an_unbounded_function_is_named_and_has_no_remedy() {
    assert_advice("--function x+y", "unbounded", Remedy::None);
    assert_advice("--function (x+y)^2+x", "unbounded", Remedy::None);
    assert_advice("--function -x^2 --start 1 --lr 1", "unbounded", Remedy::None);
    assert_advice("--function ln(x) --start 1 --maximize", "unbounded", Remedy::None);
    assert_advice("--function x+y^2 --subject-to y>=1", "unbounded", Remedy::None);
}

#[test]
fn separable_classes_are_named() {
    assert_advice("--points '-1,0; -2,0; 1,1; 3,1' --loss logistic", "separable", Remedy::Offered);
    assert_advice(
        "--points '0,0; 0,1; 1,1; 1,1' --loss logistic --optimizer newton",
        "separable",
        Remedy::Offered,
    );
}

#[test]
fn the_noise_of_batches_is_named() {
    assert_advice("--generate line --batch 1 --lr 0.1", "noise", Remedy::Offered);
}

#[test]
fn a_kink_is_named() {
    assert_advice("--function abs(x-0.33) --start 2 --lr 0.4", "kink", Remedy::Offered);
}

#[test]
fn a_saddle_is_named() {
    assert_advice("--function x^2+y^4/4-y^2 --start 1,0", "saddle", Remedy::Offered);
}

#[test]
fn leaving_the_domain_is_named() {
    assert_advice("--function x-ln(x) --start 5 --lr 9", "domain", Remedy::Offered);
}

#[test]
fn a_singular_hessian_is_named() {
    assert_advice("--points '1,1,2; 2,2,3; 3,3,5' --optimizer newton", "singular", Remedy::Offered);
}

#[test]
fn weight_decay_is_named() {
    assert_advice(
        "--function (x-3)^2 --optimizer adamw --weight-decay 0.5 --lr 0.1 --steps 4000",
        "weight-decay",
        Remedy::Offered,
    );
}

#[test]
fn an_unfinished_run_is_named() {
    assert_advice("--steps 3", "unfinished", Remedy::Offered);
    assert_advice(
        "--function (x-1)^2+4y^2 --start -5,-2 --optimizer adam --lr 0.3 --steps 50",
        "unfinished",
        Remedy::Offered,
    );
}

#[test]
fn a_cause_that_does_not_hold_is_not_named() {
    let cases = [
        ("--points '-1,-2; 0,0; 1,2; 2,4' --optimizer sgd --lr 0.01 --steps 40", "noise"),
        ("--function exp(x) --start 0", "unbounded"),
        ("--points '0,0; 1,1; 2,0; 3,1' --loss logistic --steps 5", "separable"),
    ];
    for (settings, cause) in cases {
        assert_ne!(summary(settings)["advice"]["cause"], cause, "{settings}");
    }
}

#[test]
fn a_run_that_converges_gets_no_advice() {
    assert_eq!(summary("")["advice"], Value::Null);
}

#[test]
fn the_sentence_gives_the_remedy_and_its_result() {
    let settings = "--points '2001,5; 2002,8; 2003,12'";
    assert_eq!(summary(settings)["advice"], json!({"cause": "unscaled", "args": ["--standardize"]}));
    let steps = &summary(&format!("{settings} --standardize"))["steps"];
    let output = call(&format!("run {settings} --last")).stdout;
    assert!(output.ends_with(&format!("With --standardize it converges in {steps} steps.\n")), "{output}");
}

#[test]
fn on_the_screen_one_key_races_the_remedy() {
    let mut app = Visualizer::open("--lr 0.9");
    app.keys("  d");
    assert_contains(&unwrap_lines(&app.screen()), "With lr=0.4 it converges in 1 step. Press b");
    app.keys("b").shows("t = 0").shows("playing");
    assert_eq!(app.scene().labels, ["gd lr=0.9", "gd lr=0.4"]);
}

#[test]
fn on_the_screen_a_run_that_will_converge_gets_no_remedy() {
    let mut app = Visualizer::open("");
    app.keys(" d").shows("Played on, it ends at step 54 (converged).");
    app.keys("b").shows("No remedy");
}

#[test]
fn on_the_screen_a_hidden_run_gets_no_advice() {
    let mut app = Visualizer::open("--lr 0.9");
    app.keys("xd").hides("lr=0.4");
    app.keys("b").hides("lr=0.4");
}

const PROBLEMS: [&str; 16] = [
    "",
    "--example rosenbrock",
    "--example unscaled",
    "--example svm",
    "--example logistic",
    "--example disc",
    "--example noise-floor",
    "--function x^4-3x^2+x",
    "--function x*ln(x)+y^2",
    "--function abs(x)+abs(y-1) --start 2,3",
    "--function -cosh(x) --maximize",
    "--function 1-exp(-x^2-y^2) --start 3,3",
    "--points '1,1; 2,2; 3,3; 4,4; 9,9'",
    "--points '1e5,3; 2e5,1; 5e5,9' --loss huber",
    "--points '30,0; 50,0; 60,1; 90,1' --loss logistic",
    "--points '1,3; 2,5; 3,12' --model a*exp(b*x)",
];

const TUNINGS: [&str; 16] = [
    "",
    "--lr 1e-4",
    "--lr 0.3",
    "--lr 5",
    "--optimizer momentum",
    "--optimizer adam",
    "--optimizer rmsprop --lr 0.5",
    "--optimizer newton",
    "--optimizer bfgs",
    "--optimizer sgd",
    "--schedule cosine",
    "--line-search exact",
    "--l2 0.1",
    "--at 4:lr=3",
    "--vs lr=0.7",
    "--seed 2 --start random",
];

/// A remedy helps if the run ends soundly, and either gets further or arrives with no more advice.
fn helps(problem: &str, before: &Value, after: &Value) -> bool {
    let loss = |run: &Value| run["summary"]["loss"].as_f64().unwrap();
    let has_converged = after["stop"] == "converged";
    if !has_converged && after["stop"] != "steps" {
        return false;
    }
    let sign = if problem.contains("maximize") { -1.0 } else { 1.0 };
    if sign * loss(after) < sign * loss(before) {
        return true;
    }
    let has_arrived = has_converged || after["summary"]["point"].is_string();
    has_arrived && after["summary"]["advice"].is_null()
}

/// The flags that the advice on `run` offers to add.
fn remedy_flags(run: &Value) -> Option<String> {
    let words = run["summary"]["advice"]["args"].as_array()?;
    Some(shlex::try_join(words.iter().map(|word| word.as_str().unwrap())).unwrap())
}

/// The run that `flags` change, or the one that they add.
fn remedied_run(command: &str, flags: &str) -> Value {
    let output = call(&format!("{command} {flags}")).json();
    let runs = output["runs"].as_array().unwrap();
    let run = if flags.contains("--vs") { runs.last() } else { runs.first() };
    run.unwrap().clone()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn every_remedy_that_is_offered_helps_when_it_is_applied(
        problem in prop::sample::select(PROBLEMS.to_vec()),
        [first, second] in prop::array::uniform2(prop::sample::select(TUNINGS.to_vec())),
        limit in prop::sample::select(vec!["", "", "--steps 20", "--tol 1e-3"]),
    ) {
        let command = format!("run {problem} {first} {second} {limit} --last --format json");
        let outcome = call(&command);
        // Some of the settings cannot go together.
        if outcome.status != 0 {
            return Ok(());
        }
        for before in outcome.json()["runs"].as_array().unwrap() {
            let Some(flags) = remedy_flags(before) else { continue };
            let after = remedied_run(&command, &flags);
            prop_assert!(helps(problem, before, &after), "{flags} does not help {command}");
        }
    }
}
