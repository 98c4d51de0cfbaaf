//! `run`, `sweep`, and the commands around them.

use crate::support::{
    GRADUS, Process, assert_contains, call, final_theta, last_row, numbers, run, unwrap_lines,
};
use crate::wait::Background;
use serde_json::json;
use std::io::Read;
use std::process::{Command, Stdio};

#[test]
fn the_default_example_has_the_rows_that_are_worked_by_hand() {
    let rows = json!([
        {"t": 0, "theta": [0.0], "gradient": [-5.0], "loss": 5.0, "lr": 0.1},
        {"t": 1, "theta": [0.5], "gradient": [-3.75], "loss": 2.8125, "lr": 0.1},
        {"t": 2, "theta": [0.875], "gradient": [-2.8125], "loss": 1.58203125, "lr": 0.1},
        {"t": 3, "theta": [1.15625], "gradient": [-2.109375], "loss": 0.889892578125, "lr": 0.1},
    ]);
    assert_eq!(run("--steps 3")["rows"], rows);
}

#[test]
fn the_default_example_in_every_format() {
    let forms = [
        "",
        "--format csv",
        "--format markdown",
        "--format latex --lr 0.39999",
        "--fractions --explain",
        "--batch 1 --lang es",
        "--glyphs ascii --digits 2",
    ];
    let transcript = |form: &str| format!("$ {form}\n{}", call(&format!("run --steps 3 {form}")).stdout);
    insta::assert_snapshot!(forms.map(transcript).join("\n"));
}

#[test]
fn keys_and_numbers_do_not_depend_on_the_language() {
    for format in ["json", "csv"] {
        let english = call(&format!("run --example svm --format {format}"));
        let portuguese = call(&format!("run --example svm --format {format} --lang pt"));
        assert_eq!(portuguese.stdout, english.stdout, "{format}");
    }
}

#[test]
fn an_error_is_in_the_chosen_language() {
    assert_contains(&call("run --lr -1 --lang es").stderr, "admite un número mayor que 0");
}

fn printed_steps(settings: &str) -> Vec<u64> {
    let run = run(settings);
    run["rows"].as_array().unwrap().iter().map(|row| row["t"].as_u64().unwrap()).collect()
}

#[test]
fn every_keeps_each_nth_row_and_the_last() {
    assert_eq!(printed_steps("--steps 5 --every 2"), [0, 2, 4, 5]);
    assert_eq!(printed_steps("--steps 4 --every 2"), [0, 2, 4]);
}

#[test]
fn last_keeps_only_the_last_row() {
    assert_eq!(printed_steps("--steps 5 --last"), [5]);
}

#[test]
fn a_step_out_of_the_domain_gives_no_row() {
    assert_eq!(printed_steps("--function sqrt(x) --start 1 --lr 5"), [0]);
}

#[test]
fn the_last_row_of_a_diverging_batch_run_has_the_full_loss() {
    let run = run("--batch 1 --lr 9");
    let row = last_row(&run);
    assert!(row["full_loss"].is_number(), "{row}");
}

#[test]
fn numbers_as_people_type_them() {
    let cases = [
        ("--lr 0,1", 0.5),
        ("--lr 1/4", 1.25),
        ("--start -2", -1.0),
        ("--start 0,5", 0.875),
        ("--function -x^2 --start 1 --lr 1", 3.0),
    ];
    for (settings, theta) in cases {
        assert_eq!(final_theta(&format!("{settings} --steps 1")), [theta], "{settings}");
    }
}

#[test]
fn lists_as_people_type_them() {
    let run = run("--points [(1,2),(2,4)] --start '0,5; -1,5' --steps 1e1");
    assert_eq!(numbers(&run["rows"][0]["theta"]), [0.5, -1.5]);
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
    for (settings, words) in cases {
        call(&format!("run {settings}")).assert_refused(words);
    }
}

#[test]
fn with_no_terminal_it_prints_and_a_reader_may_leave() {
    let mut command = Command::new(GRADUS);
    command.args(["--steps", "1e15"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = Process::spawn(&mut command);
    let stderr = process.read_stderr();

    let mut stdout = process.child.stdout.take().unwrap();
    let read_a_little_and_leave = Background::start(move || stdout.read_exact(&mut [0; 100]));
    read_a_little_and_leave.wait_for("the first rows").unwrap();

    assert_eq!(process.wait_for_exit().code(), Some(0));
    assert_eq!(stderr.wait_for("the end of standard error"), "");
}

#[test]
fn a_sweep_finds_the_best_rate() {
    let sweep = call("sweep --format json").json();
    assert_eq!(sweep["best"], json!({"lr": 0.4, "stop": "converged", "steps": 1, "loss": 0.0}));
}

#[test]
fn a_sweep_goes_on_to_a_rate_that_diverges() {
    let sweep = call("sweep --format json").json();
    let trials = sweep["rates"].as_array().unwrap();
    let too_high = trials.iter().find(|trial| trial["lr"] == 0.9).expect("0.9 is tried");
    assert_eq!(too_high["stop"], "diverged");
}

#[test]
fn a_sweep_tells_cycling_from_diverging() {
    let table = unwrap_lines(&call("sweep --from 0.8 --to 0.9 --steps 20").stdout);
    assert_contains(&table, "5.0000 cycling 0.9");
    assert_contains(&table, "diverging");
}

#[test]
fn a_sweep_as_csv_has_a_header_and_a_line_for_each_rate() {
    assert_eq!(call("sweep --from 0.1 --to 0.3 --format csv").stdout.lines().count(), 4);
}

#[test]
fn the_list_has_examples_and_lessons() {
    let list = call("list").stdout;
    assert_contains(&list, "rosenbrock");
    assert_contains(&list, "by-hand");
}

#[test]
fn completions_offer_the_values_of_a_setting() {
    for shell in ["bash", "zsh", "fish"] {
        let script = call(&format!("completions {shell}")).stdout;
        assert!(script.contains("rmsprop"), "{shell} is not offered rmsprop");
    }
}

#[test]
fn the_man_page_has_the_settings_and_the_options_of_commands() {
    let page = call("man").stdout;
    for word in [".TH", "subject\\-to", "worksheet", "max\\-students"] {
        assert_contains(&page, word);
    }
}

#[test]
fn the_help_is_in_the_chosen_language() {
    assert_contains(&call("run --help --lang pt").stdout, "taxa de aprendizado");
}
