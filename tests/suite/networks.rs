//! Networks and softmax, from the command line to the screen.

use crate::support::{
    Folder, Key, Run, Visualizer, assert_above, assert_below, assert_close, assert_contains, call,
    call_with_input, numbers, plan, run, run_on_table, summary,
};
use gradus::descent::{History, Stepper};
use gradus::plot::Ink;
use gradus::setup::View;
use serde_json::Value;

/// A 1-2-1 relu network on the point (2, 1): z = (1, −1), h = 2, and δ = (2, 0) behind the output's 1.
const BY_HAND: &str =
    "--points 2,1 --hidden 2 --activation relu --start 0.5,-0.5,0,0,2,3,0 --lr 0.1 --steps 1";
const HEADER: &str = "t,w1_1_1,w1_2_1,b1_1,b1_2,w2_1_1,w2_1_2,b2_1,z1_1,z1_2,delta1_1,delta1_2,grad_w1_1_1";

fn first_mistake(cells_of_row_0: &str, row_1: &str) -> Value {
    let sheet = format!("{HEADER}\n0,0.5,-0.5,0,0,2,3,0,{cells_of_row_0}\n1,{row_1},,,,,\n");
    call_with_input(&format!("check - {BY_HAND} --format json"), sheet).json()["first_mistake"].take()
}

#[test]
fn a_step_worked_by_hand_has_these_numbers() {
    let rows = &run(BY_HAND)["rows"];
    assert_eq!(numbers(&rows[0]["gradient"]), [4.0, 0.0, 2.0, 0.0, 1.0, 0.0, 1.0]);
    assert_close(&numbers(&rows[1]["theta"]), &[0.1, -0.5, -0.2, 0.0, 1.9, 3.0, -0.1], 1e-15);
}

#[test]
fn a_step_worked_by_hand_is_marked_cell_by_cell() {
    let landing = "0.1,-0.5,-0.2,0,1.9,3,-0.1";
    assert_eq!(first_mistake("1,-1,2,0,4", landing), Value::Null);
    assert_eq!(first_mistake("1,-1.5,2,0,4", landing)["column"], "z1_2");
    assert_eq!(first_mistake("1,-1,2,3,4", landing)["cause"], "no-activation-slope");
    assert_eq!(first_mistake("1,-1,1.9,0,3.8", landing)["cause"], "updated-weights");
}

#[test]
fn a_networks_step_is_filled_in_and_marked_on_the_screen() {
    let mut app = Visualizer::open(BY_HAND);
    app.keys(":check\n").shows("z1_1").shows("∂L/∂b2_1").shows("b2_1⁽¹⁾");
    app.keys("1\t7\n").shows("✗z1_2");
    app.press(Key::Backspace).keys("-1\n").hides("✗z1_2");
    for size in [[0, 0], [20, 6], [40, 12], [200, 60]] {
        app.screen_at(size);
    }
}

#[test]
fn the_worked_step_follows_the_picked_weight_and_row() {
    let mut app = Visualizer::open("--points '2,1; 3,5' --hidden 2 --lr 0.1");
    let screen = |app: &Visualizer| app.screen_at([140, 50]);
    assert_contains(&screen(app.keys("e")), "w1_1_1 weighs");
    assert_contains(&screen(app.keys("]")), "w1_2_1 weighs");
    assert_contains(&screen(app.keys("}")), "Row 2, with y = 5");
}

#[test]
fn layers_and_units_are_added_and_removed_from_the_panel() {
    let mut app = Visualizer::open("--generate xor --hidden 3");
    let select = |app: &mut Visualizer, row: &str| {
        for _ in 0..30 {
            if !app.screen().contains(row) {
                app.keys("↓");
            }
        }
        app.shows(row);
    };
    select(&mut app, "▶ hidden");
    app.keys("+").shows("2-3-3-1").keys("-").shows("2-3-1");
    select(&mut app, "▶   layer 1");
    app.keys("+").shows("2-4-1").keys("--").shows("2-2-1");
}

#[test]
fn with_no_rate_given_every_optimizer_learns() {
    for optimizer in ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam", "bfgs", "gd --batch 10"] {
        let summary = summary(&format!("--generate moons --rows 100 --hidden 8 --optimizer {optimizer}"));
        assert_above(optimizer, summary["accuracy"].as_f64().unwrap(), 0.95);
    }
}

#[test]
fn softmax_takes_its_classes_from_text_in_sorted_order() {
    let table = "x,kind\n0,b\n0.1,b\n5,c\n5.1,c\n-5,a\n-5.2,a\n";
    let output = run_on_table(table, "--loss softmax --last --format json").json();
    assert_eq!(output["data"]["classes"], serde_json::json!(["a", "b", "c"]));
    assert_eq!(output["runs"][0]["summary"]["accuracy"], 1.0);
}

#[test]
fn clipping_shortens_the_step_and_not_the_rows_gradient() {
    let rows = &run("--function 3x+4y --start 0,0 --lr 1 --clip 1 --steps 1")["rows"];
    assert_eq!(numbers(&rows[0]["gradient"]), [3.0, 4.0]);
    assert_close(&numbers(&rows[1]["theta"]), &[-0.6, -0.8], 1e-15);
}

#[test]
fn a_networks_own_troubles_are_named_and_mended() {
    let cases = [
        ("--generate xor --hidden 4 --init zeros", "symmetric"),
        ("--generate circle --hidden 4,4,4,4,4,4 --activation sigmoid --lr 0.2", "vanishing"),
        ("--generate wave --hidden 6,6,6 --activation relu --init 1 --lr 0.05", "dead"),
    ];
    for (settings, cause) in cases {
        let before = summary(&format!("{settings} --steps 300"));
        assert_eq!(before["advice"]["cause"], cause);
        let remedy = before["advice"]["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let after = summary(&format!("{settings} --steps 300 {}", remedy.collect::<Vec<_>>().join(" ")));
        assert_below(cause, after["loss"].as_f64().unwrap(), 0.8 * before["loss"].as_f64().unwrap());
    }
}

#[test]
fn the_number_of_threads_changes_no_digit() {
    let final_theta = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let settings = "--generate spiral --classes 3 --rows 3000 --hidden 30,30 --lr 0.1 --steps 3";
        pool.install(|| Run::of(settings).final_theta().to_vec())
    };
    assert_eq!(final_theta(1), final_theta(5));
}

#[test]
fn a_history_of_checkpoints_gives_every_row_back_exactly() {
    let plan = plan(
        "--generate spiral --rows 50 --hidden 8,8 --optimizer adam --batch 7 --holdout 0.2 --at 700:lr=0.002",
    );
    let mut stepper: Stepper = Stepper::start(&plan).unwrap();
    let mut whole = History::default();
    let mut thinned = History::default().following(&plan);
    for _ in 0..2_000 {
        whole.push(&stepper.row());
        thinned.push(&stepper.row());
        stepper.advance().unwrap();
    }
    assert_below("the memory with checkpoints", thinned.bytes(), whole.bytes() / 20);
    for t in (0..2_000).rev().step_by(37) {
        thinned.turn_to(t);
        assert_eq!(format!("{:?}", thinned.row(t)), format!("{:?}", whole.row(t)));
    }
}

#[test]
fn work_that_needs_a_hessian_says_where_its_limit_is() {
    let large = "run --generate xor --rows 20 --hidden 40,40 --steps 1 --last";
    call(&format!("{large} --optimizer newton")).assert_refused(&["Hessian", "1000", "1801"]);
    assert_contains(&call(&format!("{large} --format table")).stdout, "at most 1000 parameters");
}

#[test]
fn a_network_that_cannot_be_is_refused_by_its_cause() {
    call("run --generate xor --hidden 4,0").assert_refused(&["hidden", "4,0"]);
    call("run --generate xor --hidden 200,200").assert_refused(&["2-200-200-1", "20000"]);
    call("run --generate blobs --classes 1").assert_refused(&["classes", "2"]);
    call("run --points '1,5; 2,5' --loss softmax").assert_refused(&["two classes"]);
    call("run --function x^2 --hidden 3").assert_refused(&["hidden"]);
}

#[test]
fn a_network_crawls_only_when_it_gains_next_to_nothing() {
    Visualizer::open("--example xor").keys(":goto 300\n").shows("improving");
    Visualizer::open("--example vanishing --lr 0.2 --steps 500").keys(":goto 300\n").shows("crawling");
}

/// Of a 2-2-1 network with the columns `header`, where the start is w = (0.32, −0.24, −1.49, −0.61, 1.98, 0.34).
fn cause_in(header: &str, rows: &str) -> Value {
    let settings = "--points 1,2,1 --hidden 2 --lr 0.1 --start 0.32,-0.24,-1.49,-0.61,0,0,1.98,0.34,0";
    let verdict =
        call_with_input(&format!("check - {settings} --format json"), format!("t,{header}\n{rows}"));
    verdict.json()["first_mistake"]["cause"].take()
}

#[test]
fn a_slope_or_a_gradient_may_be_rounded_on_the_way() {
    // 1 − 0.16² is kept as 0.97.
    assert_eq!(cause_in("a1_1,z2_1,delta2_1,delta1_1", "0,-0.16,-0.65,-1.65,-3.17"), Value::Null);
    assert_eq!(cause_in("a1_1,z2_1,delta2_1,delta1_1", "0,-0.16,-0.65,-1.65,-3.15"), "arithmetic");

    let weights = "w1_1_1,w1_1_2,w1_2_1,w1_2_2,b1_1,b1_2,w2_1_1,w2_1_2,b2_1";
    let steps = "1,0.6387,0.3974,-1.4890,-0.6080,0.3187,0.0010,1.9538,0.1764,0.1651\n\
        2,0.6203,0.3606,-1.4893,-0.6085,0.3003,0.0007,1.8757,0.2587,0.0821";
    assert_eq!(cause_in(weights, steps), Value::Null);
}

#[test]
fn a_slip_is_named_after_rounded_intermediates_too() {
    let cause = |deltas: &str| {
        cause_in("a1_1,a1_2,z2_1,delta2_1,delta1_1", &format!("0,-0.1586,-0.9912,-0.6510,{deltas}"))
    };
    assert_eq!(cause("1.6510,3.1868"), "sign");
    assert_eq!(cause("-3.3020,-6.3735"), "loss-factor");
    assert_eq!(cause("-1.6510,-3.2690"), "no-activation-slope");
    assert_eq!(cause("-1.6510,-3.1446"), "updated-weights");
}

#[test]
fn a_wrong_softmax_sheet_is_marked_wrong() {
    let sheet = "t,w1_1_1,b1_3\n0,0,0\n1,7,7\n";
    call_with_input("check - --points '1,0; 2,1; 3,2' --loss softmax --lr 0.1", sheet).assert_status(1);
}

#[test]
fn a_start_does_not_stand_in_the_way_of_another_shape() {
    let mut app = Visualizer::open("--generate xor --hidden 1 --start 1,2,3,4,5 --vs hidden=2");
    assert_eq!(app.scene().plans[1].start.len(), 9);
    app.keys(":hidden=3\n").shows("2-3-1");
}

#[test]
fn a_pick_that_an_edit_has_left_behind_does_not_keep_the_scene_from_being_saved() {
    let cases = [
        ("--generate xor --hidden 3 --worked-weight w1_3_1", "hidden=2"),
        ("--generate xor --hidden 3 --worked-row 5", "batch=2"),
        ("--generate blobs --axes w1,b", "no-intercept"),
    ];
    for (settings, edit) in cases {
        let folder = Folder::new();
        let line = format!(":{edit}\n:save {}\n", folder.path("saved.toml"));
        Visualizer::open(settings).keys(&line).perform_file_effects();
        assert_eq!(folder.file_names(), ["saved.toml"], "{settings}");
    }
}

#[test]
fn axes_matter_only_to_what_draws_a_chart() {
    call("run --function x^2 --axes x,y --steps 1").assert_status(0);
    Folder::new().call("plot -o a.svg --function x^2+y^2 --axes x,w").assert_refused(&["axes", "w"]);
}

#[test]
fn a_softmax_at_rest_has_converged_however_long_it_has_rested() {
    for steps in [3_000, 4_000, 5_000, 6_000] {
        let summary = summary(&format!("--generate blobs --classes 3 --l1 0.05 --steps {steps}"));
        assert_eq!(summary["point"], "minimum", "after {steps} steps");
        assert_eq!(summary["rates"], Value::Null);
    }
}

#[test]
fn a_target_far_from_1_is_named_and_scaling_it_helps() {
    let table = "x,y\n1,410000\n2,455000\n3,430000\n4,520000\n5,580000\n";
    let summary = |settings: &str| {
        let settings = format!("--hidden 4 --standardize --last --format json {settings}");
        run_on_table(table, &settings).json()["runs"][0]["summary"].take()
    };
    assert_eq!(summary("")["advice"]["cause"], "large-target");
    assert_above("R²", summary("--target y/100000")["r_squared"].as_f64().unwrap(), 0.8);
}

#[test]
fn a_networks_principal_plane_has_only_the_run_that_it_goes_through() {
    let mut app = Visualizer::open("--example zero-start --view contour");
    let runs_in_legend = |app: &Visualizer| -> Vec<Ink> {
        app.chart(View::Contour).legend.iter().map(|entry| entry.ink).collect()
    };
    assert_eq!(runs_in_legend(&app), [Ink::Run(0)]);
    assert_eq!(runs_in_legend(app.keys("v")), [Ink::Run(1)]);
}
