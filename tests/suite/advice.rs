//! Advice names a cause that holds, and offers only what helps.

use crate::support::{Visualizer, call, flowed, run, seeded};
use proptest::prelude::*;
use serde_json::{Value, json};

#[test]
fn each_cause_is_named_where_it_holds() {
    let cases = [
        ("--points '400e-9,1.2; 500e-9,1.5; 600e-9,1.8; 700e-9,2.1'", "unscaled", true),
        ("--points '1700000000,1; 1700000060,3; 1700000120,4' --lr 1e-19", "unscaled", true),
        ("--lr 0.8", "rate-high", true),
        ("--lr 0.9", "rate-high", true),
        ("--function x^2 --start 2 --lr 0.1 --at 5:lr=1e60", "rate-high", true),
        ("--function x^3-3x --start 3 --lr 1", "rate-high", true),
        ("--function x^2+y^2 --subject-to x+y>=2 --penalty 1000 --lr 0.1 --steps 500", "rate-high", true),
        ("--function x^2 --start 1 --optimizer rmsprop --lr 0.05 --steps 2000", "rate-high", true),
        ("--function exp(x^2) --start 2 --lr 0.1", "rate-high", true),
        ("--function exp(x)-2x --start -5 --optimizer newton", "rate-high", true),
        ("--function x^4 --start 1 --tol 0.1", "loose-tol", true),
        ("--function (x*y-1)^2 --start 2,1", "plateau", false),
        ("--lr 0.001 --steps 5", "rate-low", true),
        ("--lr 0.01 --schedule inverse", "rate-low", true),
        ("--function x^2+1000y^2 --start 1,1", "ill-conditioned", true),
        ("--function x+y", "unbounded", false),
        ("--function (x+y)^2+x", "unbounded", false),
        ("--function -x^2 --start 1 --lr 1", "unbounded", false),
        ("--function ln(x) --start 1 --maximize", "unbounded", false),
        ("--function x+y^2 --subject-to y>=1", "unbounded", false),
        ("--points '-1,0; -2,0; 1,1; 3,1' --loss logistic", "separable", true),
        ("--points '0,0; 0,1; 1,1; 1,1' --loss logistic --optimizer newton", "separable", true),
        ("--generate line --batch 1 --lr 0.1", "noise", true),
        ("--function abs(x-0.33) --start 2 --lr 0.4", "kink", true),
        ("--function 1-exp(-x^2) --start 5 --lr 0.4", "plateau", true),
        ("--function x^2+y^4/4-y^2 --start 1,0", "saddle", true),
        ("--function x-ln(x) --start 5 --lr 9", "domain", true),
        ("--points '1,1,2; 2,2,3; 3,3,5' --optimizer newton", "singular", true),
        (
            "--function (x-3)^2 --optimizer adamw --weight-decay 0.5 --lr 0.1 --steps 4000",
            "weight-decay",
            true,
        ),
        ("--function 1e-9*(x-100)^2 --start 0 --tol 1e-6", "loose-tol", true),
        ("--steps 3", "unfinished", true),
        ("--function (x-1)^2+4y^2 --start -5,-2 --optimizer adam --lr 0.3 --steps 50", "unfinished", true),
    ];
    let mut wrong = Vec::new();
    for (settings, cause, has_remedy) in cases {
        let advice = run(&format!("{settings} --last"))["summary"]["advice"].take();
        if advice["cause"] != cause || advice["args"].is_array() != has_remedy {
            wrong.push(format!("{settings}: {advice}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_cause_that_does_not_hold_is_not_named() {
    let cases = [
        ("--points '-1,-2; 0,0; 1,2; 2,4' --optimizer sgd --lr 0.01 --steps 40", "noise"),
        ("--function exp(x) --start 0", "unbounded"),
        ("--points '0,0; 1,1; 2,0; 3,1' --loss logistic --steps 5", "separable"),
    ];
    for (settings, cause) in cases {
        assert_ne!(run(settings)["summary"]["advice"]["cause"], cause, "{settings}");
    }
    assert!(run("")["summary"]["advice"].is_null());
}

#[test]
fn the_sentence_gives_the_remedy_and_its_result() {
    let settings = "--points '2001,5; 2002,8; 2003,12'";
    assert_eq!(run(settings)["summary"]["advice"], json!({"cause": "unscaled", "args": ["--standardize"]}));
    let steps = run(&format!("{settings} --standardize"))["summary"]["steps"].take();
    let out = call(&format!("run {settings} --last")).out;
    assert!(out.ends_with(&format!("With --standardize it converges in {steps} steps.\n")), "{out}");
}

#[test]
fn on_the_screen_one_key_races_the_remedy() {
    let mut app = Visualizer::open("--lr 0.9");
    let said = flowed(&app.keys("  d").screen());
    assert!(said.contains("With lr=0.4 it converges in 1 step. Press b"), "{said}");
    app.keys("b").shows("t = 0").shows("playing");
    assert_eq!(app.app.session.scene.labels, ["gd lr=0.9", "gd lr=0.4"]);
}

#[test]
fn on_the_screen_a_run_that_will_converge_gets_no_remedy_and_a_hidden_one_no_advice() {
    let mut app = Visualizer::open("");
    app.keys(" d").shows("Played on, it ends at step 54 (converged).").keys("b").shows("No remedy");
    Visualizer::open("--lr 0.9").keys("xd").hides("lr=0.4").keys("b").hides("lr=0.4");
}

#[rustfmt::skip]
const PROBLEMS: [&str; 16] = [
    "", "--example rosenbrock", "--example unscaled", "--example svm", "--example logistic", "--example disc", "--example noise-floor",
    "--function x^4-3x^2+x", "--function x*ln(x)+y^2", "--function abs(x)+abs(y-1) --start 2,3", "--function -cosh(x) --maximize",
    "--function 1-exp(-x^2-y^2) --start 3,3", "--points '1,1; 2,2; 3,3; 4,4; 9,9'", "--points '1e5,3; 2e5,1; 5e5,9' --loss huber",
    "--points '30,0; 50,0; 60,1; 90,1' --loss logistic", "--points '1,3; 2,5; 3,12' --model a*exp(b*x)",
];

#[rustfmt::skip]
const TUNINGS: [&str; 16] = [
    "", "--lr 1e-4", "--lr 0.3", "--lr 5", "--optimizer momentum", "--optimizer adam", "--optimizer rmsprop --lr 0.5", "--optimizer newton",
    "--optimizer bfgs", "--optimizer sgd", "--schedule cosine", "--line-search exact", "--l2 0.1", "--at 4:lr=3", "--vs lr=0.7", "--seed 2 --start random",
];

fn helps(before: &Value, after: &Value, sign: f64) -> bool {
    let loss = |run: &Value| sign * run["summary"]["loss"].as_f64().unwrap();
    let has_arrived = after["stop"] == "converged" || after["summary"]["point"].is_string();
    let is_sound = after["stop"] == "converged" || after["stop"] == "steps";
    is_sound && (loss(after) < loss(before) || has_arrived && after["summary"]["advice"].is_null())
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
        let done = call(&command);
        let runs = if done.status == 0 { done.json()["runs"].as_array().unwrap().clone() } else { Vec::new() };
        for before in runs {
            let Some(arguments) = before["summary"]["advice"]["args"].as_array() else { continue };
            let added = shlex::try_join(arguments.iter().map(|word| word.as_str().unwrap())).unwrap();
            let mended = call(&format!("{command} {added}")).json()["runs"].take();
            let after = if added.contains("--vs") { mended.as_array().unwrap().last().unwrap() } else { &mended[0] };
            let sign = if problem.contains("maximize") { -1.0 } else { 1.0 };
            prop_assert!(helps(&before, after, sign), "{command} {added}");
        }
    }
}
