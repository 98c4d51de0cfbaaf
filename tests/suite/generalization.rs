//! Held-out rows, features made from columns, and `l1`.

use crate::support::{
    Visualizer, assert_below, assert_close, assert_contains, call, call_with_input, final_theta, numbers,
    run, run_on_table, seeded, summary,
};
use proptest::prelude::{prop, prop_assert_eq, prop_assert_ne, proptest};
use serde_json::{Value, json};

const MODELS: [&str; 7] = [
    "",
    "--standardize --degree 2",
    "--features 'x1,x1*x2' --l1 0.1",
    "--hidden 3 --standardize --optimizer adam",
    "--hidden 2,2 --activation relu --batch 3",
    "--model 'a*x1+tanh(b*x2)'",
    "--loss huber --optimizer bfgs",
];

fn rows_of(points: &[[i8; 3]], settings: &str) -> Vec<Value> {
    let points: Vec<String> = points.iter().map(|[x1, x2, y]| format!("{x1},{x2},{y}")).collect();
    run(&format!("--points '{}' --steps 6 {settings}", points.join("; ")))["rows"].as_array().unwrap().clone()
}

fn fitted_parts(rows: &[Value]) -> Vec<[Value; 4]> {
    rows.iter().map(|row| ["theta", "gradient", "loss", "lr"].map(|key| row[key].clone())).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_fit_is_that_of_the_fitted_rows_alone(
        points in prop::collection::vec([-50i8..50, -50i8..50, -50i8..50], 12),
        model in prop::sample::select(MODELS.to_vec()),
    ) {
        let with_holdout = rows_of(&points, &format!("{model} --holdout 0.25 --split last"));
        prop_assert_eq!(fitted_parts(&with_holdout), fitted_parts(&rows_of(&points[..9], model)));
    }

    #[test]
    fn changing_a_drawn_held_out_row_changes_the_held_out_loss_alone(
        points in prop::collection::vec([-50i8..50, -50i8..50, -50i8..50], 8),
        model in prop::sample::select(MODELS.to_vec()),
        seed in 0..100,
    ) {
        let settings = format!("{model} --holdout 0.25 --seed {seed}");
        let original = rows_of(&points, &settings);
        let mut without_effect = 0;
        for changed in 0..points.len() {
            let mut points = points.clone();
            points[changed] = [70, -90, 120];
            let rows = rows_of(&points, &settings);
            if fitted_parts(&rows) == fitted_parts(&original) {
                without_effect += 1;
                prop_assert_ne!(&rows[0]["holdout_loss"], &original[0]["holdout_loss"]);
            }
        }
        prop_assert_eq!(without_effect, 2);
    }
}

#[test]
fn the_held_out_loss_leaves_out_what_the_weights_are_charged() {
    // 2x misses the last point by 1.
    let run = run(
        "--points '1,2; 2,4; 3,7' --no-intercept --start 2 --l1 1 --l2 1 --holdout 0.3 --split last --steps 0",
    );
    assert_eq!(run["rows"][0]["holdout_loss"], 0.5);
    assert_eq!(run["rows"][0]["loss"], 2.0 + 2.0);
}

#[test]
fn products_come_by_degree_and_labels_in_their_columns_place() {
    let table = "a,kind,b,y\n1,red,2,1\n2,blue,1,3\n4,green,5,2\n3,red,1,1\n";
    let features = |settings: &str| {
        run_on_table(table, &format!("{settings} --steps 0 --format json")).json()["data"]["features"].take()
    };
    assert_eq!(features("--degree 2"), json!(["a", "b", "a^2", "a*b", "b^2"]));
    assert_eq!(features("--features a,kind,b"), json!(["a", "kind=green", "kind=red", "b"]));
}

#[test]
fn a_formula_may_be_the_target() {
    let outcome = run_on_table("x,price\n0,1\n1,10\n2,100\n", "--target log10(price) --last --format json");
    assert_close(&numbers(&outcome.json()["runs"][0]["rows"][0]["theta"]), &[1.0, 0.0], 1e-5);
}

#[test]
fn a_proximal_step_stops_a_weight_at_zero_and_adam_does_not() {
    let settings = "--points '1,0.1; -1,-0.1' --no-intercept --start 1 --l1 0.5 --lr 0.3 --steps 20";
    assert_eq!(final_theta(settings), [0.0]);
    assert_ne!(final_theta(&format!("{settings} --optimizer adam")), [0.0]);
}

#[test]
fn the_remedy_for_overfitting_lowers_the_held_out_loss() {
    let wild = "--generate wave --rows 24 --seed 7 --noise 0.2 --holdout 0.5 --degree 9 --standardize --optimizer bfgs";
    let before = summary(wild);
    assert_eq!(before["advice"]["cause"], "overfit");
    let remedy = before["advice"]["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
    let after = summary(&format!("{wild} {}", remedy.collect::<Vec<_>>().join(" ")));
    let held_out = |summary: &Value| summary["holdout"]["loss"].as_f64().unwrap();
    assert_below("the held-out loss with the remedy", held_out(&after), 0.1 * held_out(&before));
}

#[test]
fn the_screen_tells_held_out_rows_and_the_best_step() {
    let mut app = Visualizer::open("--example early-stopping");
    app.keys("p").tick(1000).shows("t = 201").shows("held out").shows("best step").shows("Stopped early");
}

#[test]
fn a_race_of_degrees_has_each_runs_own_parameters() {
    let race = call("run --generate wave --degree 3 --vs degree=1 --steps 1 --last --format json").json();
    let sizes = [0, 1].map(|run| numbers(&race["runs"][run]["rows"][0]["theta"]).len());
    assert_eq!(sizes, [4, 2]);
    assert_contains(
        &call("run --generate wave --degree 3 --vs degree=1 --steps 1 --format csv").stdout,
        "w3",
    );
}

#[test]
fn settings_that_leave_nothing_to_fit_are_refused_by_their_cause() {
    call("run --points '1,2; 3,4' --holdout 0.9").assert_refused(&["holdout", "leaves none"]);
    call("run --generate line --degree 500").assert_refused(&["degree", "at most 30"]);
    call("run --generate line --patience 3").assert_refused(&["patience", "holdout"]);

    let labels: String = (0..600).map(|row| format!("n{},{row},{}\n", row / 2, row % 7)).collect();
    run_on_table(format!("town,x,y\n{labels}"), "--features town,x").assert_refused(&["town", "100"]);
}

#[test]
fn a_label_that_only_a_held_out_row_has_changes_no_feature() {
    let fit_with = |label: &str| {
        let table = format!("x,c,y\n1,m,2\n2,n,3\n3,m,7\n4,n,8\n5,{label},9\n");
        let settings = "--features x,c --holdout 0.2 --split last --steps 5 --last --format json";
        run_on_table(table, settings).json()["runs"][0]["rows"][0]["theta"].take()
    };
    assert_eq!(fit_with("a"), fit_with("m"));
    assert_eq!(fit_with("z"), fit_with("m"));
}

#[test]
fn a_class_that_is_wholly_held_out_is_named_and_is_no_overfitting() {
    let table = "x,kind\n1,a\n2,a\n3,b\n4,b\n5,c\n6,c\n";
    let outcome = run_on_table(table, "--loss softmax --holdout 0.3 --split last --last --format json");
    assert_contains(&outcome.stderr, "cannot be learnt: c.");
    assert_ne!(outcome.json()["runs"][0]["summary"]["advice"]["cause"], "overfit");
}

#[test]
fn a_table_may_end_where_the_run_stops_early() {
    let settings = "--points '1,1; 2,2; 3,-9' --holdout 0.3 --split last --patience 1 --lr 0.1 --steps 3";
    call_with_input(&format!("check - {settings}"), "t,w,b\n0,0,0\n1,0.25,0.15\n").assert_status(0);
}

#[test]
fn nothing_is_held_out_from_a_climb() {
    call("run --generate wave --holdout 0.3 --maximize").assert_refused(&["holdout", "maximize"]);
}
