//! `run`, `sweep`, and the commands around them.

use crate::support::{GRADUS, call, last, numbers, run};
use serde_json::json;
use std::io::Read;
use std::process::{Command, Stdio};

#[test]
fn the_default_example_in_every_format() {
    let rows = json!([
        {"t": 0, "theta": [0.0], "gradient": [-5.0], "loss": 5.0, "lr": 0.1},
        {"t": 1, "theta": [0.5], "gradient": [-3.75], "loss": 2.8125, "lr": 0.1},
        {"t": 2, "theta": [0.875], "gradient": [-2.8125], "loss": 1.58203125, "lr": 0.1},
        {"t": 3, "theta": [1.15625], "gradient": [-2.109375], "loss": 0.889892578125, "lr": 0.1},
    ]);
    assert_eq!(run("--steps 3")["rows"], rows);
    let forms = [
        "",
        "--format csv",
        "--format markdown",
        "--format latex --lr 0.39999",
        "--fractions --explain",
        "--batch 1 --lang es",
        "--glyphs ascii --digits 2",
    ];
    insta::assert_snapshot!(
        forms.map(|form| format!("$ {form}\n{}", call(&format!("run --steps 3 {form}")).out)).join("\n")
    );
}

#[test]
fn keys_and_numbers_do_not_depend_on_the_language() {
    for format in ["json", "csv"] {
        assert_eq!(
            call(&format!("run --example svm --format {format} --lang pt")).out,
            call(&format!("run --example svm --format {format}")).out
        );
    }
    assert!(call("run --lr -1 --lang es").err.contains("admite un número mayor que 0"));
}

#[test]
fn every_and_last() {
    let steps = |settings| {
        run(settings)["rows"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["t"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (steps("--steps 5 --every 2"), steps("--steps 4 --every 2"), steps("--steps 5 --last")),
        (vec![0, 2, 4, 5], vec![0, 2, 4], vec![5])
    );
    assert_eq!(steps("--function sqrt(x) --start 1 --lr 5"), [0]);
    assert!(last(&run("--batch 1 --lr 9"))["full_loss"].is_number());
}

#[test]
fn numbers_as_people_type_them() {
    for (settings, theta) in [
        ("--lr 0,1", 0.5),
        ("--lr 1/4", 1.25),
        ("--start -2", -1.0),
        ("--start 0,5", 0.875),
        ("--function -x^2 --start 1 --lr 1", 3.0),
    ] {
        assert_eq!(numbers(&last(&run(&format!("{settings} --steps 1")))["theta"]), [theta], "{settings}");
    }
    assert_eq!(
        numbers(&run("--points [(1,2),(2,4)] --start '0,5; -1,5' --steps 1e1")["rows"][0]["theta"]),
        [0.5, -1.5]
    );
}

#[test]
fn bad_input_names_the_setting_and_what_it_takes() {
    let cases: [(&str, &[&str]); 11] = [
        ("--lr -1", &["lr", "above 0"]),
        ("--lr nan", &["lr"]),
        ("--start 1,2,3", &["start", "1 number"]),
        ("--steps 10.000", &["steps", "thousands"]),
        ("--steps 10,000", &["steps"]),
        ("--points '1,2; 3'", &["points", "point 2"]),
        ("--points '1,2; x,4'", &["points", "\"x\""]),
        ("--optimizer adan", &["Did you mean adam?"]),
        ("--lr --steps 3", &["--lr", "needs a value"]),
        ("--stpes 3", &["Did you mean --steps?"]),
        ("--at lr=1", &["at", "5:lr=0.01"]),
    ];
    cases.into_iter().for_each(|(settings, words)| call(&format!("run {settings}")).refused(words));
}

#[test]
fn with_no_terminal_it_prints_and_a_reader_may_leave() {
    let mut child = Command::new(GRADUS)
        .args(["--steps", "1e15"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), done.stderr), (Some(0), vec![]));
}

#[test]
fn a_sweep_finds_the_best_rate() {
    let sweep = call("sweep --format json").json();
    assert_eq!(sweep["best"], json!({"lr": 0.4, "stop": "converged", "steps": 1, "loss": 0.0}));
    assert!(
        sweep["rates"]
            .as_array()
            .unwrap()
            .iter()
            .any(|trial| trial["lr"] == 0.9 && trial["stop"] == "diverged")
    );
    let table = crate::support::flowed(&call("sweep --from 0.8 --to 0.9 --steps 20").out);
    assert!(table.contains("5.0000 cycling 0.9") && table.contains("diverging"), "{table}");
    assert_eq!(call("sweep --from 0.1 --to 0.3 --format csv").out.lines().count(), 4);
}

#[test]
fn lists_completions_and_the_manual() {
    assert!(["rosenbrock", "by-hand"].iter().all(|name| call("list").out.contains(name)));
    assert!(
        ["bash", "zsh", "fish"]
            .iter()
            .all(|shell| call(&format!("completions {shell}")).out.contains("rmsprop"))
    );
    assert!(
        [".TH", "subject\\-to", "worksheet", "max\\-students"]
            .iter()
            .all(|word| call("man").out.contains(word))
    );
    assert!(call("run --help --lang pt").out.contains("taxa de aprendizado"));
}
