//! Each line search keeps the promise in its name.

use crate::support::{Run, assert_case_close, assert_close, final_theta, last_row, numbers, run, seeded};
use gradus::real::dot;
use proptest::prelude::{prop, prop_assert, proptest};

#[test]
fn an_exact_search_finds_the_nearest_minimum_from_any_rate() {
    let cases = [
        ("(e^x-2)^2 --start 2", 2f64.ln()),
        ("cosh(x-1) --start 40", 1.0),
        ("x^2+e^(x^2) --start 3", 0.0),
        ("-cos(x)-exp(-(x+20)^2) --start 3", 0.0),
        ("-cos(50x) --start 0.06", 0.0),
        ("x-ln(x) --start 30", 1.0),
        ("abs(x-3) --start 100", 3.0),
    ];
    for (function, nearest) in cases {
        for rate in ["1e-9", "1", "1e6"] {
            let settings = format!("--function {function} --line-search exact --lr {rate} --steps 1");
            assert_case_close(&settings, &final_theta(&settings), &[nearest], 1e-9);
        }
    }
}

#[test]
fn a_search_that_cannot_move_has_stalled_unless_it_rests_on_the_answer() {
    let cases = [
        ("--function (1-x)^2+100(y-x^2)^2 --start -1.2,1 --optimizer bfgs --steps 500", "converged"),
        ("--function 1e15*((x-0.3)^2+exp(x)) --start 2 --line-search exact", "converged"),
        ("--function abs(x-0.3) --start 2 --line-search exact", "converged"),
        ("--function 5abs(x-3y)+(x-1)^2+y^2 --start 3.3,1 --line-search exact", "stalled"),
        ("--function x^4-x^2 --start 0.1 --optimizer newton --line-search wolfe", "stalled"),
        ("--function 1e-30*(x-9)^2 --start 1 --line-search backtracking", "stalled"),
    ];
    for (settings, stop) in cases {
        assert_eq!(run(settings)["stop"], stop, "{settings}");
    }
}

#[test]
fn bfgs_does_not_leap_onto_a_plateau() {
    let fit = run("--points '0,2; 1,4; 2,8; 3,16; 4,32' --model a*exp(b*x) --optimizer bfgs --start 1,1");
    assert_close(&numbers(&last_row(&fit)["theta"]), &[2.0, 2f64.ln()], 1e-6);
    assert_eq!(fit["stop"], "converged");
    assert_eq!(fit["summary"]["point"], "minimum");
}

const FUNCTIONS: [&str; 3] =
    ["(1-x)^2+100(y-x^2)^2", "exp(x+3y)+exp(x-3y)+exp(-x)", "sin(3x)+cos(2y)+x^2/9+y^2/9"];

/// Wolfe's c₁, and his c₂ with room for rounding.
const SUFFICIENT_DECREASE: f64 = 1e-4;
const CURVATURE: f64 = 0.9001;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_wolfe_step_meets_the_strong_conditions(
        function in prop::sample::select(FUNCTIONS.to_vec()),
        optimizer in prop::sample::select(vec!["gd", "bfgs"]),
        x in -2.0..2.0f64,
        y in -2.0..2.0f64,
        power in -6..4,
    ) {
        let settings = format!(
            "--function {function} --start {x},{y} --optimizer {optimizer} \
             --line-search wolfe --lr 1e{power} --steps 8 --tol 1e-5"
        );
        let history = Run::of(&settings).history;
        for (before, after) in history.rows_from(0).zip(history.rows_from(1)) {
            let step: Vec<f64> = after.theta.iter().zip(before.theta).map(|(to, from)| to - from).collect();
            let slope_before = dot(before.gradient, &step);
            let slope_after = dot(after.gradient, &step);
            let has_fallen = after.loss <= before.loss + SUFFICIENT_DECREASE * slope_before;
            let has_flattened = slope_after.abs() <= CURVATURE * slope_before.abs();
            prop_assert!(has_fallen, "the loss falls too little at step {} of {settings}", after.t);
            prop_assert!(has_flattened, "the slope is still steep at step {} of {settings}", after.t);
        }
    }
}
