//! Checking tables worked by hand.

use crate::support::{Visualizer, call, call_in, seeded};
use gradus::check::{self, Cause, Sheet};
use gradus::message::number::fixed;
use proptest::prelude::*;
use serde_json::{Value, json};

fn verdict(table: &str, settings: &str) -> Value {
    let done = call_in(&std::env::temp_dir(), &format!("check - {settings} --format json"), table.as_bytes());
    assert_eq!(done.status, i32::from(done.json()["correct"] == false));
    done.json()["first_mistake"].take()
}

#[test]
fn the_first_mistake_and_its_cause() {
    let mistake = verdict(
        "t,theta,gradient,loss\n0,0,-5,5\n1,0.5,-3.75,2.8125\n2,0.875,-2.8125,1.582\n3,1.15625,,0.892\n",
        "",
    );
    assert_eq!(
        mistake,
        json!({"t": 3, "column": "loss", "given": "0.892", "expected": 0.889892578125, "cause": "arithmetic", "also": [], "setting": null})
    );
    let mistake = verdict("t,theta\n0,0\n1,1\n2,1.5\n", "");
    assert_eq!(
        [&mistake["cause"], &mistake["also"][0], &mistake["setting"]],
        ["loss-factor", "missing-mean", "loss=mse"]
    );
    assert_eq!(verdict("t,theta\n0,0\n1,0.3162\n", "--optimizer adam")["cause"], "no-bias-correction");
    assert_eq!(
        verdict("t,theta\n0,0\n1,0.05\n2,0.14375\n", "--optimizer momentum")["setting"],
        "momentum-form=average"
    );
}

#[test]
fn tables_as_students_write_them() {
    let tables = [
        "t;theta\n1;1/2\n2;0,875\n3;37/32\n",
        "paso\tθ\tpérdida\n1\t0\t5\n2\t0,50\t2,81\n",
        "theta\n0.5\n0.88\n",
        "```\nt,theta,Remarks\n0,0,easy\n1,0.5,\n```",
        "t  θ  ∇L\n0  0  −5\n10  1.887  -0.28\n",
        "Homework 1\n\n| t | theta |\n|--:|--:|\n| 0 | 0 |\n| 1 | .5 |\n",
        &call("run --steps 9 --format csv").out,
        &call("run --steps 9 --format markdown").out,
    ];
    tables.into_iter().for_each(|table| assert_eq!(verdict(table, ""), Value::Null, "{table}"));
    assert_eq!(verdict("t,x\n0,3\n1,2.4\n", "--function x^2 --lr 0.1"), Value::Null);
}

#[test]
fn nothing_is_guessed() {
    let check = |table: &str, settings: &str| {
        call_in(&std::env::temp_dir(), &format!("check - {settings}"), table.as_bytes())
    };
    check("t,x\n0,3\n", "--function x^2").refused(&["lr"]);
    check("t,loss\n0,9\n", "--function x^2 --lr 0.1").refused(&["start"]);
    check("t,thetta\n0,0\n", "").refused(&["Did you mean theta?"]);
    check("t,theta\n0,0\n1,0,5\n", "").refused(&["line 3", "semicolons"]);
    check("t,theta\n0,0\n1,\n", "").refused(&["only the start"]);
}

#[test]
fn a_worksheet_carries_its_settings_back_to_check() {
    let sheet = call("run --function 'x^2 + 3' --start 4 --lr 1/4 --worksheet").out;
    assert!(
        sheet.ends_with("t,x,gradient,loss\n0,4,,\n1,,,\n2,,,\n3,,,\n") && !sheet.contains("2x"),
        "{sheet}"
    );
    assert_eq!(verdict(&sheet.replace("1,,,\n2,,,\n3,,,", "1,2,4,7\n2,1,,\n3,0.5,,"), ""), Value::Null);
    assert_eq!(verdict(&sheet.replace("1,,,", "1,6,,"), "")["cause"], "sign");
}

#[test]
fn the_worksheet_on_the_screen() {
    let mut app = Visualizer::open("");
    app.keys(":check\n")
        .hides("0.5")
        .keys("-5\t5\t1\n")
        .shows("A factor of 2")
        .keys("\u{8}")
        .press(gradus::app::Key::Backspace)
        .keys("1/2\n")
        .shows("Unfinished")
        .keys("↓7/8↓37/32\n")
        .shows("Correct: 6 cells");
}

/// Descent on a line as a student does it, rounding what they write and, if `carried`, going on from that.
fn worked(points: &[(f64, f64)], rate: f64, digits: usize, carried: bool, slip: Option<Cause>) -> String {
    let (mut theta, mut table, count) =
        ([0.0; 2], String::from("t,w,b,grad_w,grad_b,loss\n"), points.len() as f64);
    let kept = |value: f64| if carried { fixed(value, digits).parse().unwrap() } else { value };
    let slope = |[w, b]: [f64; 2], index: usize| {
        points.iter().map(|(x, y)| (w * x + b - y) * [*x, 1.0][index]).sum::<f64>() / count
    };
    let factor = [(Cause::LossFactor, 2.0), (Cause::MissingMean, count), (Cause::Sign, -1.0)]
        .into_iter()
        .find(|(cause, _)| Some(*cause) == slip)
        .map_or(1.0, |(_, factor)| factor);
    for t in 0..5 {
        let loss =
            points.iter().map(|(x, y)| (theta[0] * x + theta[1] - y).powi(2)).sum::<f64>() / (2.0 * count);
        let first = kept(factor * slope(theta, 0));
        let w = kept(theta[0] - rate * first);
        let second = kept(
            factor * slope(if slip == Some(Cause::SequentialUpdate) { [w, theta[1]] } else { theta }, 1),
        );
        table += &format!(
            "{t},{}\n",
            [theta[0], theta[1], first, second, loss].map(|value| fixed(value, digits)).join(",")
        );
        theta = [w, kept(theta[1] - rate * second)];
    }
    table
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn honest_rounding_passes_and_a_planted_slip_is_named(
        points in prop::collection::vec((5..40, 10..90), 3..6),
        rate in 2..12,
        digits in 1usize..8,
        carried in any::<bool>(),
        slip in prop::sample::select(vec![Cause::LossFactor, Cause::MissingMean, Cause::Sign, Cause::SequentialUpdate]),
    ) {
        let (points, rate) = (points.into_iter().map(|(x, y)| (f64::from(x) / 10.0, f64::from(y) / 10.0)).collect::<Vec<_>>(), f64::from(rate) / 100.0);
        let list = points.iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(";");
        let scene = crate::support::scene(&format!("--points {list} --lr {rate}"));
        let mistake = |table: String| check::check(&scene, &Sheet::read(&table, None, scene.problem_of(0)).unwrap(), None).unwrap().mistake;
        prop_assert!(mistake(worked(&points, rate, digits, carried, None)).is_none());
        prop_assert!(mistake(worked(&points, rate, digits.max(3), false, Some(slip))).unwrap().causes.contains(&slip));
    }
}

#[test]
fn another_optimizer_is_suggested_only_where_it_is_a_usual_mix_up() {
    let nesterov = "t,theta\n0,0\n1,0.95\n";
    assert_eq!(verdict(nesterov, "")["setting"], Value::Null);
    assert_eq!(verdict(nesterov, "--optimizer momentum")["setting"], "optimizer=nesterov");
}

#[test]
fn blank_cells_are_counted_and_a_flag_is_laid_over_the_worksheet() {
    let sheet = call("run --points '1,2; 3,5' --lr 0.1 --worksheet").out;
    let check = |table: &str, flags: &str| {
        call_in(&std::env::temp_dir(), &format!("check - {flags}"), table.as_bytes())
    };
    let begun = sheet.replace("1,,,", "1,1.7,0.7,");
    assert_eq!(check(&begun, "--format json").json()["first_mistake"]["cause"], "loss-factor");
    let marked = check(&begun, "--loss mse --steps 1 --format json").json();
    assert_eq!((marked["correct"].as_bool(), marked["blank"].as_u64()), (Some(true), Some(16)));
}

#[test]
fn a_sheet_that_lacks_a_parameter_up_to_its_last_step_is_unfinished() {
    let problem = "--points '1,2; 3,5' --lr 0.1";
    let sheet = call(&format!("run {problem} --worksheet")).out;
    let place = |table: &str, settings: &str| {
        let mistake = verdict(table, settings);
        format!("{} {} {}", mistake["cause"], mistake["t"], mistake["column"]).replace('"', "")
    };
    assert_eq!(place(&sheet, ""), "unfinished 1 w");
    assert_eq!(place(&sheet.replace("1,,", "1,0.85,"), ""), "unfinished 1 b");
    // A teacher who names the problem anew still gets the worksheet's length.
    assert_eq!(place(&sheet.replace("1,,,", "1,0.85,0.35,"), problem), "unfinished 2 w");
    assert_eq!(place("t,theta\n1,0.5\n3,1.15625\n", "--steps 3"), "unfinished 2 theta");
    assert_eq!(place("t,theta\n1,-0.5\n", "--steps 3"), "sign 1 theta");
    assert_eq!(place("t,theta\n1,0\n2,0.5\n", "--steps 2"), "unfinished 3 theta");
    assert_eq!(verdict("t,theta\n1,0.5\n2,0.875\n", "--steps 2"), Value::Null);
}

#[test]
fn an_unfinished_sheet_is_not_told_the_answer() {
    let done = call_in(&std::env::temp_dir(), "check - --steps 2", b"t,theta\n1,0.5\n");
    assert!(done.out.contains("Unfinished") && !done.out.contains("0.875"), "{}", done.out);
}

#[test]
fn a_cell_that_is_cut_short_or_holds_words_is_wrong_for_that_reason() {
    assert_eq!(verdict("t,theta\n3,1.15\n", "")["cause"], "truncated");
    assert_eq!(verdict("t,theta\n1,0.5\n2,no idea\n", "")["cause"], "not-a-number");
    assert_eq!(verdict("t,theta,gradient\n0,0,(5)\n3,1.15...,\nI think it converges\n", ""), Value::Null);
}
