//! What gradus says about a run is true, whatever the units.

use crate::support::{Visualizer, assert_close, call, last, numbers, rows, run, scene, seeded};
use gradus::descent::Stop;
use gradus::descent::diagnosis::Status;
use proptest::prelude::*;
use serde_json::{Value, json};

#[test]
fn only_a_point_of_that_kind_is_named() {
    let cases = [
        ("x^2+3y^2 --start 1,1", json!("minimum")),
        ("x^2-y^2 --start 1,0", json!("saddle")),
        ("cos(x) --start 0", json!("maximum")),
        ("-x^2 --maximize", json!("maximum")),
        ("x^3 --start 1 --optimizer newton", json!("flat")),
        ("exp(x) --start 0 --optimizer newton", json!("flat")),
        ("x^2-abs(x) --start 0", json!("flat")),
        ("x^2-abs(x)/1e9 --start 0", json!("flat")),
        ("x^2+abs(x) --start 0", json!("minimum")),
        ("abs(x-3) --start 0 --lr 1", json!("minimum")),
        (
            "3x+3y --maximize --subject-to x+y<=4 --subject-to x>=0 --subject-to y>=0 --start 0,0",
            json!("maximum"),
        ),
        ("x^2*(1+y^2) --start 1,1", json!("flat")),
        ("y^2+x^3 --start 0.00001,1", json!("flat")),
        ("x --subject-to x^2+y^2=1 --start 1,0", json!("maximum")),
        ("x+y --subject-to x^2+y^2<=1", json!("minimum")),
        ("x*y --start 0,0", json!("saddle")),
        ("x*y --start 0,0 --subject-to x>=0 --subject-to y>=0", json!("flat")),
        ("y-x^2 --subject-to y>=0 --start 0,1", json!("saddle")),
        ("x*y --maximize --subject-to x+y=10", json!("maximum")),
        ("x^2+y^2 --subject-to x^2+y^2>=1 --start 3,4", json!("flat")),
        ("x^2+y^2 --subject-to x^2+y^2>=1 --start 1,2", json!("flat")),
        ("y+z^2-x^2 --subject-to y>=0 --start 0,1,1", json!("saddle")),
        ("y^2-e^x --start -20,1", Value::Null),
        ("y^2+1e-12*(x-100)^2 --start 0,1", Value::Null),
        ("y^2+1e-12*x --start 0,1", Value::Null),
        ("1e-9*(x-100)^2 --start 0 --tol 1e-6", Value::Null),
    ];
    for (settings, kind) in cases {
        assert_eq!(run(&format!("--function {settings}"))["summary"]["point"], kind, "{settings}");
    }
    assert!(!call("run --steps 3").out.contains("minimum"));
}

#[test]
fn a_slope_that_a_far_column_hides_in_rounding_is_not_taken_for_the_answer() {
    let points =
        "1.700000001e-3,1.700000001e10; 1.700000002e-3,1.70000000211e10; 1.700000003e-3,1.700000003e10";
    let found = run(&format!("--points '{points}' --optimizer momentum --last"));
    assert_eq!((&found["stop"], &found["summary"]["point"]), (&json!("steps"), &Value::Null));
    let far = run("--points '1700000001,0; 1700000002,1; 1700000003,0; 1700000004,1' --loss logistic --last");
    assert_eq!((&far["stop"], &far["summary"]["advice"]["cause"]), (&json!("steps"), &json!("unscaled")));
}

#[test]
fn a_tol_that_was_given_keeps_its_meaning() {
    let loose = run("--function 1e-9*(x-100)^2 --start 0 --tol 1e-6");
    assert_eq!((&loose["stop"], &loose["summary"]["steps"]), (&json!("converged"), &json!(0)));
    assert_eq!(run("--points '1,1e12; 2,3.1e12; 4,3.3e12' --optimizer newton --tol 1e-30")["stop"], "steps");
}

#[test]
fn runs_of_ordinary_scale_stop_where_the_gradient_passes_a_millionth() {
    for example in [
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
    ] {
        for optimizer in ["gd", "nesterov"] {
            let settings = format!("--example {example} --optimizer {optimizer}");
            assert_eq!(run(&settings)["rows"], run(&format!("{settings} --tol 1e-6"))["rows"], "{settings}");
        }
    }
}

#[test]
fn least_squares_is_without_the_penalty_and_ridge_is_with_it() {
    let summary = &run("--points '1,1; 2,3; 3,5' --l2 2")["summary"];
    assert_close(&numbers(&summary["least_squares"]["theta"]), &[2.0, -1.0], 1e-12);
    assert_close(&numbers(&summary["ridge"]["theta"]), &[0.5, 2.0], 1e-12);
    assert!(run("--points '1,1; 2,3; 3,5'")["summary"]["ridge"].is_null());
}

#[test]
fn least_squares_is_right_for_a_model_formula_on_a_far_column() {
    let summary =
        &run("--points '1700000000,1; 1700000001,3; 1700000002,5' --model a*x+2b --steps 0")["summary"];
    assert_close(&numbers(&summary["least_squares"]["theta"]), &[2.0, -1_699_999_999.5], 1e-12);
}

#[test]
fn a_local_limit_is_given_to_two_digits_and_not_at_all_where_it_says_nothing() {
    let local = call("run --function x^4+x^2+x --start 1 --last");
    assert!(local.out.contains("the limit about 0.52;") && !local.out.contains("diverge"), "{}", local.out);
    assert!(
        run("--points '30,0; 50,1; 60,0; 90,1' --loss logistic --start 5,0 --steps 0")["summary"]["rates"]
            .is_null()
    );
}

#[test]
fn a_run_that_will_converge_is_never_shown_as_diverging() {
    for settings in [
        "--example logistic --lr 10",
        "--optimizer momentum --lr 1.4 --start 1.9",
        "--lr 1.5 --schedule inverse",
    ] {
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
        let plan = &scene(&format!("{settings} --steps 3")).plans[0];
        assert_eq!(Status::at(plan, &rows(plan).0, 1), Status::Diverging, "{settings}");
    }
}

/// The slope, and the sum of squares about the mean that it leaves, by the textbook formula.
fn by_hand(points: &[(f64, f64)]) -> (f64, f64) {
    let count = points.len() as f64;
    let mean = |value: fn(&(f64, f64)) -> f64| {
        points.iter().map(|point| value(point) - value(&points[0])).sum::<f64>() / count
    };
    let (mean_x, mean_y) = (mean(|point| point.0), mean(|point| point.1));
    let centred: Vec<(f64, f64)> =
        points.iter().map(|(x, y)| (x - points[0].0 - mean_x, y - points[0].1 - mean_y)).collect();
    let sum = |term: &dyn Fn(f64, f64) -> f64| centred.iter().map(|(x, y)| term(*x, *y)).sum::<f64>();
    let slope = sum(&|x, y| x * y) / sum(&|x, _| x * x);
    (slope, 1.0 - sum(&|x, y| (y - slope * x).powi(2)) / sum(&|_, y| y * y))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_unit_or_origin_of_a_column_makes_a_verdict_false(
        noise in prop::collection::vec(-0.4..0.4f64, 4..9),
        [x_unit, y_unit] in [-12..12, -12..12],
        [x_origin, y_origin] in prop::array::uniform2(prop::sample::select(vec![0.0, 0.0, -3.0, 2e3, 1.7e9])),
        optimizer in prop::sample::select(vec!["gd", "momentum", "adam", "newton", "bfgs", "gd --standardize", "gd --line-search exact"]),
    ) {
        let point = |(noise, x): (&f64, i32)| {
            ((x_origin + f64::from(x)) * 10f64.powi(x_unit), (y_origin + f64::from(x) + noise) * 10f64.powi(y_unit))
        };
        let points: Vec<(f64, f64)> = noise.iter().zip(1..).map(point).collect();
        let list: Vec<String> = points.iter().map(|(x, y)| format!("{x:e},{y:e}")).collect();
        let settings = format!("--points {} --optimizer {optimizer} --last", list.join(";"));
        let found = run(&settings);
        let (summary, (slope, best)) = (&found["summary"], by_hand(&points));
        prop_assert_eq!(&summary["least_squares"]["unique"], true, "{}", settings);
        if !optimizer.contains("standardize") {
            prop_assert!((numbers(&summary["least_squares"]["theta"])[0] / slope - 1.0).abs() < 1e-9, "{settings}");
        }
        let is_the_answer = best - numbers(&summary["r_squared"])[0] < 1e-5;
        prop_assert!(is_the_answer || found["stop"] != "converged" && summary["point"].is_null(), "{settings}");
        prop_assert!(found["stop"] != "converged" || summary["point"] == "minimum", "{settings}");
        prop_assert!(found["stop"] == "converged" || !optimizer.contains("standardize"), "{settings}");
    }

    #[test]
    fn no_unit_of_a_function_changes_where_it_converges(
        [height, width] in [-15..15, -6..6],
        shape in prop::sample::select(vec!["U^2", "cosh(U)", "exp(U)-U", "1-exp(-U^2)"]),
        optimizer in prop::sample::select(vec!["gd", "bfgs", "gd --line-search exact"]),
    ) {
        let function = shape.replace('U', &format!("(x/1e{width}-3)"));
        let settings = format!("--function 1e{height}*({function}) --start 3.5e{width} --optimizer {optimizer}");
        let plan = &scene(&settings).plans[0];
        let (history, stop) = rows(plan);
        let miss = (history.last().unwrap().theta[0] / 10f64.powi(width) - 3.0).abs();
        // A fixed rate can land on the very limit of a bell, where it closes in too slowly to arrive.
        let may_be_slow = optimizer == "gd" && shape.starts_with("1-exp");
        prop_assert!(if stop == Stop::Converged { miss < 1e-3 } else { may_be_slow && miss > 1e-6 }, "{settings}");
    }
}

#[test]
fn a_rival_with_another_seed_has_a_random_start_of_its_own() {
    let race = call("run --function x^4-3x^2+x --vs seed=3 --steps 0 --format json").json();
    assert_eq!(
        last(&race["runs"][1])["theta"],
        last(&run("--function x^4-3x^2+x --seed 3 --steps 0"))["theta"]
    );
    assert_ne!(last(&race["runs"][0])["theta"], last(&race["runs"][1])["theta"]);
}
