//! The numbers, against what is worked by hand and against themselves.

use crate::support::{
    Run, assert_below, assert_case_close, assert_close, assert_contains, at_low_priority, call, last_row,
    numbers, plan, run, seeded, summary,
};
use gradus::descent::{Plan, Stepper, Stop};
use gradus::objective::{Evaluator, Loss};
use gradus::real::Real;
use proptest::prelude::{any, prop, prop_assert_eq, proptest};
use serde_json::{Value, json};

struct Evaluation {
    loss: f64,
    gradient: Vec<f64>,
}

#[test]
fn batches_by_hand() {
    let run = run("--points '1,2; 2,4; 3,6' --no-intercept --batch 2 --order cyclic --lr 0.1 --epochs 1");
    let rows = &run["rows"];
    assert_eq!(rows[0]["batch"], json!([1, 2]));
    assert_eq!(rows[1]["batch"], json!([3]));
    assert_eq!(rows[1]["gradient"], json!([-13.5]));
    assert_eq!(rows[1]["full_loss"], Value::Null);
    assert_eq!(rows[2]["epoch"], 1);
    assert_eq!(rows[2]["theta"], json!([1.85]));
}

#[test]
fn svrg_reaches_least_squares_without_noise() {
    let run = run("--generate line --optimizer svrg --batch 1 --lr 0.02 --epochs 100 --last");
    let least_squares = numbers(&run["summary"]["least_squares"]["theta"]);
    assert_close(&numbers(&last_row(&run)["theta"]), &least_squares, 1e-9);
}

/// At θ = 1: predictions 1 and −2, for targets 3 and −1 (+1 and −1 as classes).
fn evaluate_by_hand(loss: Loss) -> Evaluation {
    let (loss, slope) = match loss {
        Loss::HalfMse => (1.25, 0.0),
        Loss::Mse | Loss::HalfSse => (2.5, 0.0),
        Loss::Sse => (5.0, 0.0),
        Loss::Mae => (1.5, 0.5),
        Loss::Huber => (1.0, 0.5),
        Loss::Logistic => {
            let mean = ((1.0 + (-1f64).exp()).ln() + (1.0 + (-2f64).exp()).ln()) / 2.0;
            (mean, -0.253_673_632_707_115_1)
        }
        Loss::Hinge => (0.0, 0.0),
        // Both classes' weights are 1, so each has the probability ½.
        Loss::Softmax => return Evaluation { loss: 2f64.ln(), gradient: vec![0.75, -0.75] },
    };
    Evaluation { loss, gradient: vec![slope] }
}

#[test]
fn each_loss_by_hand() {
    for loss in Loss::ALL {
        let name = loss.name();
        let run = run(&format!("--points '1,3; -2,-1' --no-intercept --start 1 --steps 0 --loss {name}"));
        let row = &run["rows"][0];
        let expected = evaluate_by_hand(*loss);
        assert_case_close(name, &numbers(&row["loss"]), &[expected.loss], 1e-12);
        assert_case_close(name, &numbers(&row["gradient"]), &expected.gradient, 1e-12);
    }
}

#[test]
fn why_runs_stop() {
    let cases = [
        ("--lr 0.4", "converged"),
        ("--lr 0.4 --steps 3", "steps"),
        ("--lr 0.9", "diverged"),
        ("--function sqrt(x) --start 1 --lr 5", "undefined"),
        ("--function 1/x --start 1 --maximize --lr 1", "undefined"),
        ("--function exp(x^2) --start 2 --lr 1", "diverged"),
        ("--function (x+y)^2 --start 1,2 --optimizer newton", "singular"),
        ("--points '1,1,2; 2,2,3; 3,3,5' --optimizer newton", "singular"),
        ("--points '1e8,1; 2e8,3; 4e8,4' --optimizer newton --steps 1", "steps"),
        ("--function x --start 0 --line-search exact", "stalled"),
    ];
    for (settings, stop) in cases {
        assert_eq!(run(settings)["stop"], stop, "{settings}");
    }
}

#[test]
fn momentum_does_not_stop_as_it_passes_through_the_minimum() {
    assert_eq!(numbers(&run("--optimizer momentum --lr 0.4")["rows"][2]["theta"]), [3.8]);
}

#[test]
fn the_summary_gives_the_best_rate_and_the_limit() {
    assert_eq!(summary("")["rates"], json!({"best": 0.4, "limit": 0.8, "exact": true}));
}

#[test]
fn momentum_has_a_higher_limit_and_no_best_rate() {
    let rates = &summary("--optimizer momentum")["rates"];
    assert_close(&numbers(&rates["limit"]), &[1.52], 1e-12);
    assert_eq!(rates["best"], Value::Null);
}

#[test]
fn no_rates_are_given_where_curvature_does_not_decide_them() {
    for settings in ["--optimizer adam", "--batch 1", "--loss mae"] {
        assert_eq!(summary(settings)["rates"], Value::Null, "{settings}");
    }
}

#[test]
fn a_standardized_fit_is_also_given_in_the_original_units() {
    let summary = summary("--points '10,25; 20,45; 40,85' --standardize");
    assert_close(&numbers(&summary["original_units"]), &[2.0, 5.0], 1e-5);
    assert_close(&numbers(&summary["r_squared"]), &[1.0], 1e-5);
}

#[test]
fn least_squares_is_exact_on_years() {
    let summary = summary("--points '2001,5; 2002,8; 2003,11; 2004,14' --steps 1");
    assert_close(&numbers(&summary["least_squares"]["theta"]), &[3.0, -5998.0], 1e-9);
}

#[test]
fn standardizing_is_suggested_for_years() {
    let output = call("run --points '2001,5; 2002,8; 2003,11' --last").stdout;
    assert_contains(&output, "With --standardize it converges");
}

#[test]
fn the_table_says_what_its_numbers_are() {
    let cases = [
        ("--lr 0.8", "cycles"),
        ("--batch 1 --steps 3", "over all the rows"),
        ("--function x --optimizer adam", "γ = 0.1"),
        ("--function -abs(x) --start 0", "or a kink"),
        ("--function x^2+y^2 --subject-to x+y=1 --penalty 9 --l2 1", "∂f/∂x = 2x + λx + μΣh·∂h/∂x"),
    ];
    for (settings, words) in cases {
        assert_contains(&call(&format!("run --last {settings}")).stdout, words);
    }
}

#[test]
fn the_automatic_rate_descends() {
    let problems = [
        "--points '1e6,3; 2e6,1; 5e6,9'",
        "--points '1e-4,3; 2e-4,1; 5e-4,9' --no-intercept",
        "--points '150,1; 180,1; 20,0; 60,0' --loss logistic",
        "--points '150,1; 180,1; 20,0; 60,0' --loss hinge",
        "--points '1500,3e5; 2000,4e5; 900,2e5' --loss mae",
        "--generate line --rows 300 --loss sse --batch 1",
        "--points '100,5; 200,9; 300,20' --model a*exp(b*x)",
        "--function (1-x)^2+100(y-x^2)^2",
        "--function x^4 --start 50",
        "--function sin(x) --start 0",
        "--function x*ln(x)",
        "--function abs(x-3)+abs(y)",
        "--function 1e6x^2+y^2",
        "--function x^2+y^2 --subject-to x+y=9 --penalty 1000",
    ];
    for problem in problems {
        for optimizer in ["gd", "momentum", "nesterov", "adam", "rmsprop", "adagrad"] {
            let settings = format!("{problem} --optimizer {optimizer} --steps 600");
            let run = Run::of(&settings);
            assert_eq!(run.stop, Stop::Steps, "{settings}");
            let loss_at = |t: u64| run.history.row(t).unwrap().full_loss.unwrap();
            assert_below(&format!("the last loss of {settings}"), loss_at(600), loss_at(0));
        }
    }
}

fn batches_drawn(order: &str) -> String {
    let run = run(&format!("--generate line --rows 5 --batch 3 --seed 7 --steps 3 --order {order}"));
    run["rows"].as_array().unwrap().iter().map(|row| row["batch"].to_string()).collect()
}

#[test]
fn random_draws_are_pinned() {
    let drawn = [
        batches_drawn("shuffle"),
        batches_drawn("random"),
        run("--function x+y --seed 7 --steps 0")["rows"][0]["theta"].to_string(),
        run("--generate blobs --steps 0")["rows"][0]["gradient"].to_string(),
    ];
    insta::assert_snapshot!(drawn.join("\n"));
}

fn last_gradient(settings: &str, threads: usize) -> Vec<f64> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| Run::of(settings).history.last().unwrap().gradient.to_vec())
}

#[test]
fn threads_change_no_digit() {
    for loss in ["mse --optimizer newton", "logistic", "hinge --model a*x1+tanh(b*x2)"] {
        let settings = format!("--generate blobs --rows 90000 --lr 0.1 --steps 2 --loss {loss}");
        assert_eq!(last_gradient(&settings, 1), last_gradient(&settings, 5), "{loss}");
    }
}

#[test]
fn rows_fetched_ahead_are_the_ones_that_are_listed() {
    let run = Run::of("--generate blobs --rows 300001 --batch 7 --lr 0.01 --epochs 1");
    for row in run.history.rows_from(0) {
        let batch = run.plan.batch(&row).unwrap();
        let losses = batch.iter().map(|at| run.contribution(row.theta, *at).loss.value());
        let mean = losses.sum::<f64>() / batch.len() as f64;
        assert_case_close(&format!("step {}", row.t), &[row.loss], &[mean], 1e-12);
    }
}

#[test]
fn rows_fetched_ahead_on_another_thread_are_the_same_rows() {
    let plan = plan("--generate blobs --rows 700000 --loss hinge --batch 3 --lr 0.01 --epochs 2");
    let stop_and_theta = || {
        let mut stepper = Stepper::<f64>::start(&plan).unwrap();
        let stop = stepper.finish();
        (stop, stepper.row().theta.to_vec())
    };
    let on_one_thread = at_low_priority(1, stop_and_theta);
    assert_eq!(stop_and_theta(), on_one_thread);
}

#[test]
fn settings_that_cannot_apply_are_refused() {
    let cases = [
        ("--function x^2 --batch 2", "batch"),
        ("--beta1 0.5", "adam"),
        ("--delta 2", "huber"),
        ("--optimizer svrg", "batch"),
        ("--horizon 5", "horizon"),
        ("--batch 1 --line-search exact", "full"),
        ("--function x^2 --optimizer adam --subject-to x>=1", "penalty"),
        ("--function ln(x) --start -1", "no value"),
        ("--function x^2 --subject-to x>=2 --subject-to x<=1", "no point"),
        ("--function x^2 --subject-to x^2<=-1 --penalty 1", "no point"),
        ("--model m*z+b", "no feature"),
        ("--at 3:start=1", "start"),
        ("--schedule 1/t", "t = 0"),
        ("--vs lr=0.2 --vs rho=0.5", "rho"),
    ];
    for (settings, word) in cases {
        call(&format!("run {settings}")).assert_refused(&[word]);
    }
}

#[test]
fn the_limit_on_runs_is_named() {
    call(&format!("run {}", "--vs lr=0.2 ".repeat(16))).assert_refused(&["16"]);
}

/// At `theta` moved by `shift` along `axis`.
fn evaluate(plan: &Plan, theta: &[f64], axis: usize, shift: f64) -> Evaluation {
    let mut moved = theta.to_vec();
    moved[axis] += shift;
    let mut gradient = theta.to_vec();
    let loss =
        Evaluator::new(&plan.problem).value_and_gradient(&plan.tuning(0).terms, &moved, None, &mut gradient);
    Evaluation { loss, gradient }
}

fn assert_derivatives_match_differences(plan: &Plan, theta: &[f64]) {
    const H: f64 = 1e-7;
    let difference = |before: &f64, after: &f64| (after - before) / (2.0 * H);
    let hessian = Evaluator::new(&plan.problem).hessian(&plan.tuning(0).terms, theta.into(), None);
    for axis in 0..theta.len() {
        let before = evaluate(plan, theta, axis, -H);
        let here = evaluate(plan, theta, axis, 0.0);
        let after = evaluate(plan, theta, axis, H);
        assert_close(&[here.gradient[axis]], &[difference(&before.loss, &after.loss)], 1e-5);

        let slopes = before.gradient.iter().zip(&after.gradient);
        let curvatures: Vec<f64> = slopes.map(|(before, after)| difference(before, after)).collect();
        assert_close(&hessian.row(axis).to_vec(), &curvatures, 1e-5);
    }
}

/// The data rows of all the batches in `epoch`, sorted.
fn rows_used(run: &Run, epoch: u64) -> Vec<usize> {
    let steps = run.history.rows_from(0).filter(|row| run.plan.epoch(row) == epoch);
    let mut used: Vec<usize> = steps.flat_map(|row| run.plan.batch(&row).unwrap()).collect();
    used.sort_unstable();
    used
}

const MODELS: [&str; 3] = ["", "--model a*tanh(b*x1)+c*x2", "--subject-to w1^2+b<=0.1 --penalty 2"];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn derivatives_on_data_agree_with_finite_differences(
        loss in prop::sample::select(Loss::names()),
        model in prop::sample::select(MODELS.to_vec()),
        rows in 2u64..80,
        theta in prop::collection::vec(-1.0..1.0f64, 6),
    ) {
        // A softmax has a weight for each class, and no formula.
        let model = if loss == "softmax" { "" } else { model };
        let plan = plan(&format!("--generate blobs --rows {rows} --lr 1 --l2 0.1 --loss {loss} {model}"));
        assert_derivatives_match_differences(&plan, &theta[..plan.problem.size()]);
    }

    #[test]
    fn each_row_is_used_once_an_epoch(
        rows in 1usize..400,
        batch in 1u64..50,
        seed in any::<u64>(),
        order in "shuffle|cyclic",
    ) {
        let run = Run::of(&format!(
            "--generate line --rows {rows} --batch {batch} --seed {seed} --order {order} --lr 0.01 --epochs 2"
        ));
        prop_assert_eq!(run.history.len(), run.plan.length() + 1);
        for epoch in 0..2 {
            prop_assert_eq!(rows_used(&run, epoch), (0..rows).collect::<Vec<_>>());
        }
    }
}
