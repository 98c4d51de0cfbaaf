//! What gradus says about a run is true, whatever the units.

use crate::support::{
    Run, Visualizer, assert_close, assert_contains, assert_lacks, call, last_row, numbers, run, seeded,
    summary,
};
use gradus::descent::Stop;
use gradus::descent::diagnosis::Status;
use proptest::prelude::{prop, prop_assert, prop_assert_eq, proptest};
use serde_json::Value;

/// The kind of point at which a run ends. `function` is a formula, followed by any other settings.
fn final_point(function: &str) -> Value {
    summary(&format!("--function {function}"))["point"].take()
}

#[test]
fn a_minimum_is_named() {
    assert_eq!(final_point("x^2+3y^2 --start 1,1"), "minimum");
    assert_eq!(final_point("x^2+abs(x) --start 0"), "minimum");
    assert_eq!(final_point("abs(x-3) --start 0 --lr 1"), "minimum");
    assert_eq!(final_point("x+y --subject-to x^2+y^2<=1"), "minimum");
}

#[test]
fn a_maximum_is_named() {
    assert_eq!(final_point("cos(x) --start 0"), "maximum");
    assert_eq!(final_point("-x^2 --maximize"), "maximum");
    assert_eq!(
        final_point("3x+3y --maximize --subject-to x+y<=4 --subject-to x>=0 --subject-to y>=0 --start 0,0"),
        "maximum"
    );
    assert_eq!(final_point("x --subject-to x^2+y^2=1 --start 1,0"), "maximum");
    assert_eq!(final_point("x*y --maximize --subject-to x+y=10"), "maximum");
}

#[test]
fn a_saddle_is_named() {
    assert_eq!(final_point("x^2-y^2 --start 1,0"), "saddle");
    assert_eq!(final_point("x*y --start 0,0"), "saddle");
    assert_eq!(final_point("y-x^2 --subject-to y>=0 --start 0,1"), "saddle");
    assert_eq!(final_point("y+z^2-x^2 --subject-to y>=0 --start 0,1,1"), "saddle");
}

#[test]
fn a_point_of_no_certain_kind_is_only_called_flat() {
    assert_eq!(final_point("x^3 --start 1 --optimizer newton"), "flat");
    assert_eq!(final_point("exp(x) --start 0 --optimizer newton"), "flat");
    assert_eq!(final_point("x^2-abs(x) --start 0"), "flat");
    assert_eq!(final_point("x^2-abs(x)/1e9 --start 0"), "flat");
    assert_eq!(final_point("x^2*(1+y^2) --start 1,1"), "flat");
    assert_eq!(final_point("y^2+x^3 --start 0.00001,1"), "flat");
    assert_eq!(final_point("x*y --start 0,0 --subject-to x>=0 --subject-to y>=0"), "flat");
    assert_eq!(final_point("x^2+y^2 --subject-to x^2+y^2>=1 --start 3,4"), "flat");
    assert_eq!(final_point("x^2+y^2 --subject-to x^2+y^2>=1 --start 1,2"), "flat");
}

#[test]
fn a_point_that_still_has_a_slope_is_not_named() {
    assert_eq!(final_point("y^2-e^x --start -20,1"), Value::Null);
    assert_eq!(final_point("y^2+1e-12*(x-100)^2 --start 0,1"), Value::Null);
    assert_eq!(final_point("y^2+1e-12*x --start 0,1"), Value::Null);
    assert_eq!(final_point("1e-9*(x-100)^2 --start 0 --tol 1e-6"), Value::Null);
}

#[test]
fn an_unfinished_run_does_not_speak_of_a_minimum() {
    assert_lacks(&call("run --steps 3").stdout, "minimum");
}

#[test]
fn a_slope_that_a_far_column_hides_in_rounding_is_not_taken_for_the_answer() {
    let points =
        "1.700000001e-3,1.700000001e10; 1.700000002e-3,1.70000000211e10; 1.700000003e-3,1.700000003e10";
    let run = run(&format!("--points '{points}' --optimizer momentum --last"));
    assert_eq!(run["stop"], "steps");
    assert_eq!(run["summary"]["point"], Value::Null);
}

#[test]
fn a_classifier_on_a_far_column_has_not_converged_and_is_called_unscaled() {
    let run = run("--points '1700000001,0; 1700000002,1; 1700000003,0; 1700000004,1' --loss logistic --last");
    assert_eq!(run["stop"], "steps");
    assert_eq!(run["summary"]["advice"]["cause"], "unscaled");
}

#[test]
fn a_loose_tol_that_was_given_stops_the_run_at_once() {
    let run = run("--function 1e-9*(x-100)^2 --start 0 --tol 1e-6");
    assert_eq!(run["stop"], "converged");
    assert_eq!(run["summary"]["steps"], 0);
}

#[test]
fn a_tol_that_was_given_below_rounding_is_never_met() {
    assert_eq!(run("--points '1,1e12; 2,3.1e12; 4,3.3e12' --optimizer newton --tol 1e-30")["stop"], "steps");
}

#[test]
fn runs_of_ordinary_scale_stop_where_the_gradient_passes_a_millionth() {
    let examples = [
        "two-points",
        "overshoot",
        "line",
        "local-minimum",
        "plateau",
        "ravine",
        "saddle",
        "himmelblau",
        "logistic",
        "newton",
        "disc",
        "on-a-line",
    ];
    for example in examples {
        for optimizer in ["gd", "nesterov"] {
            let settings = format!("--example {example} --optimizer {optimizer}");
            assert_eq!(run(&settings)["rows"], run(&format!("{settings} --tol 1e-6"))["rows"], "{settings}");
        }
    }
}

#[test]
fn least_squares_is_without_the_penalty_and_ridge_is_with_it() {
    let penalized = summary("--points '1,1; 2,3; 3,5' --l2 2");
    assert_close(&numbers(&penalized["least_squares"]["theta"]), &[2.0, -1.0], 1e-12);
    assert_close(&numbers(&penalized["ridge"]["theta"]), &[0.5, 2.0], 1e-12);
    assert_eq!(summary("--points '1,1; 2,3; 3,5'")["ridge"], Value::Null);
}

#[test]
fn least_squares_is_right_for_a_model_formula_on_a_far_column() {
    let summary = summary("--points '1700000000,1; 1700000001,3; 1700000002,5' --model a*x+2b --steps 0");
    assert_close(&numbers(&summary["least_squares"]["theta"]), &[2.0, -1_699_999_999.5], 1e-12);
}

#[test]
fn a_local_limit_is_given_to_two_digits_and_promises_no_divergence() {
    let output = call("run --function x^4+x^2+x --start 1 --last").stdout;
    assert_contains(&output, "the limit about 0.52;");
    assert_lacks(&output, "diverge");
}

#[test]
fn a_local_limit_is_not_given_where_it_says_nothing() {
    let summary = summary("--points '30,0; 50,1; 60,0; 90,1' --loss logistic --start 5,0 --steps 0");
    assert_eq!(summary["rates"], Value::Null);
}

#[test]
fn a_run_that_will_converge_is_never_shown_as_diverging() {
    let cases = [
        "--example logistic --lr 10",
        "--optimizer momentum --lr 1.4 --start 1.9",
        "--lr 1.5 --schedule inverse",
    ];
    for settings in cases {
        let mut app = Visualizer::open(settings);
        for _ in 0..40 {
            app.hides("diverg").keys(" ");
        }
        assert_eq!(run(settings)["stop"], "converged", "{settings}");
    }
}

#[test]
fn a_run_that_diverges_is_shown_so_from_its_first_step() {
    for settings in ["--lr 0.801", "--function x^4 --start 2 --lr 0.2", "--optimizer momentum --lr 1.6"] {
        let run = Run::of(&format!("{settings} --steps 3"));
        assert_eq!(Status::at(&run.plan, &run.history, 1), Status::Diverging, "{settings}");
    }
}

#[test]
fn a_rival_with_another_seed_has_a_random_start_of_its_own() {
    let race = call("run --function x^4-3x^2+x --vs seed=3 --steps 0 --format json").json();
    let first_start = &last_row(&race["runs"][0])["theta"];
    let rival_start = &last_row(&race["runs"][1])["theta"];
    let alone = run("--function x^4-3x^2+x --seed 3 --steps 0");
    assert_eq!(rival_start, &last_row(&alone)["theta"]);
    assert_ne!(rival_start, first_start);
}

/// The values less their mean. The first is subtracted beforehand, so that a far origin costs no digits.
fn centred(values: &[f64]) -> Vec<f64> {
    let shifted: Vec<f64> = values.iter().map(|value| value - values[0]).collect();
    let mean = shifted.iter().sum::<f64>() / values.len() as f64;
    shifted.iter().map(|value| value - mean).collect()
}

fn sum_of_products(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

struct BestLine {
    slope: f64,
    r_squared: f64,
}

/// Least squares by the textbook formula.
fn best_line(x: &[f64], y: &[f64]) -> BestLine {
    let x = centred(x);
    let y = centred(y);
    let slope = sum_of_products(&x, &y) / sum_of_products(&x, &x);
    let residuals: Vec<f64> = x.iter().zip(&y).map(|(x, y)| y - slope * x).collect();
    let r_squared = 1.0 - sum_of_products(&residuals, &residuals) / sum_of_products(&y, &y);
    BestLine { slope, r_squared }
}

fn assert_verdict_is_true(settings: &str, best: &BestLine) {
    let run = run(settings);
    let summary = &run["summary"];
    let has_converged = run["stop"] == "converged";

    assert_eq!(summary["least_squares"]["unique"], true, "{settings}");
    if settings.contains("standardize") {
        assert!(has_converged, "a standardized run does not converge: {settings}");
    } else {
        let slope = numbers(&summary["least_squares"]["theta"])[0];
        assert!(
            (slope / best.slope - 1.0).abs() < 1e-9,
            "the slope is {slope}, not {}: {settings}",
            best.slope
        );
    }

    let is_the_answer = best.r_squared - numbers(&summary["r_squared"])[0] < 1e-5;
    if !is_the_answer {
        assert!(!has_converged, "it claims to converge away from the answer: {settings}");
        assert_eq!(summary["point"], Value::Null, "{settings}");
    }
    if has_converged {
        assert_eq!(summary["point"], "minimum", "{settings}");
    }
}

const ORIGINS: [f64; 5] = [0.0, 0.0, -3.0, 2e3, 1.7e9];
const OPTIMIZERS: [&str; 7] =
    ["gd", "momentum", "adam", "newton", "bfgs", "gd --standardize", "gd --line-search exact"];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_unit_or_origin_of_a_column_makes_a_verdict_false(
        noise in prop::collection::vec(-0.4..0.4f64, 4..9),
        [x_power, y_power] in [-12..12, -12..12],
        [x_origin, y_origin] in prop::array::uniform2(prop::sample::select(ORIGINS.to_vec())),
        optimizer in prop::sample::select(OPTIMIZERS.to_vec()),
    ) {
        let mut x = Vec::new();
        let mut y = Vec::new();
        for (position, noise) in (1..).map(f64::from).zip(noise) {
            x.push((x_origin + position) * 10f64.powi(x_power));
            y.push((y_origin + position + noise) * 10f64.powi(y_power));
        }
        let points: Vec<String> = x.iter().zip(&y).map(|(x, y)| format!("{x:e},{y:e}")).collect();
        let settings = format!("--points {} --optimizer {optimizer} --last", points.join(";"));
        assert_verdict_is_true(&settings, &best_line(&x, &y));
    }

    #[test]
    fn no_unit_of_a_function_changes_where_it_converges(
        [height, width] in [-15..15, -6..6],
        shape in prop::sample::select(vec!["U^2", "cosh(U)", "exp(U)-U", "1-exp(-U^2)"]),
        optimizer in prop::sample::select(vec!["gd", "bfgs", "gd --line-search exact"]),
    ) {
        let function = shape.replace('U', &format!("(x/1e{width}-3)"));
        let settings = format!("--function 1e{height}*({function}) --start 3.5e{width} --optimizer {optimizer}");
        let run = Run::of(&settings);
        let miss = (run.final_theta()[0] / 10f64.powi(width) - 3.0).abs();
        // A fixed rate can land on the very limit of a bell, where it closes in too slowly to arrive.
        let is_slow = optimizer == "gd" && shape.starts_with("1-exp") && miss > 1e-6;
        if !is_slow {
            prop_assert_eq!(run.stop, Stop::Converged, "{}", settings);
        }
        if run.stop == Stop::Converged {
            prop_assert!(miss < 1e-3, "it converges {miss} from the minimum: {settings}");
        }
    }
}
