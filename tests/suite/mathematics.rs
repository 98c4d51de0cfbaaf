//! The numbers, against published tables and other implementations, and against themselves.

use crate::support::{assert_close, call, last, numbers, rows, run, scene, seeded};
use gradus::descent::Stop;
use gradus::descent::constraint::project;
use gradus::objective::{Evaluator, Loss};
use gradus::real::distance;
use proptest::prelude::*;
use serde_json::json;

/// Cases with a tolerance of 5.1 units are printed in Dive into Deep Learning (Zhang, Lipton, Li and
/// Smola), chapter 12. The exact line search is the closed form in Boyd and Vandenberghe, section 9.3.2.
/// The others were computed with PyTorch and SciPy.
#[test]
fn final_points_agree_with_other_implementations() {
    #[rustfmt::skip]
    let cases: &[(&str, &[f64], f64)] = &[
        ("--function 'x^2' --start 10 --lr 0.2 --steps 10", &[0.060466], 5.1e-7),
        ("--function 'x*cos(0.15pi*x)' --start 10 --lr 2 --steps 10", &[-1.528166], 5.1e-7),
        ("--function 'x*cos(0.15pi*x)' --start 10 --optimizer newton --steps 10", &[26.8341], 5.1e-5),
        ("--function '0.1x1^2+2x2^2' --start -5,-2 --lr 0.6 --steps 20 --optimizer momentum --momentum 0.5", &[0.007188, 0.002553], 5.1e-7),
        ("--function '0.1x1^2+2x2^2' --start -5,-2 --lr 0.4 --steps 20 --optimizer adagrad --eps 1e-06 --eps-inside", &[-2.382563, -0.158591], 5.1e-7),
        ("--function '(x^2+10y^2)/2' --start 10,1 --line-search exact --steps 3", &[5.477084898572503, -0.5477084898572503], 1e-06),
        ("VALLEY --lr 0.004 --steps 20 --optimizer gd --at 3:lr=0.001", &[-0.5844933291244743, 0.4800021736988745], 1e-08),
        ("VALLEY --lr 0.004 --steps 20 --optimizer momentum --at 7:lr=0.001", &[0.5014113740682119, 0.012673880136812834], 1e-08),
        ("VALLEY --lr 0.004 --steps 20 --optimizer nesterov", &[1.0295996412186892, 0.9904209073457726], 1e-08),
        ("VALLEY --lr 0.03 --steps 20 --optimizer adagrad", &[-0.6426879160181859, 0.6436611870456607], 1e-08),
        ("VALLEY --lr 0.03 --steps 20 --optimizer rmsprop", &[0.5600778799775126, 0.22673512688070135], 1e-08),
        ("VALLEY --lr 0.03 --steps 20 --optimizer adam", &[-0.621971573276715, 0.4283453779520396], 1e-08),
        ("VALLEY --lr 0.03 --steps 20 --optimizer adamw", &[-0.618367005305955, 0.42429966330049074], 1e-08),
        ("VALLEY --lr 0.004 --steps 20 --optimizer momentum --schedule '(1+cos(pi*t/T))/2'", &[0.5362489005675952, 0.046943610250202106], 1e-08),
        ("VALLEY --lr 0.05 --steps 20 --optimizer adam --beta1 0.7 --beta2 0.9 --eps 0.1", &[-0.28784871612737584, 0.18843278297680116], 1e-08),
        ("--function '-(x-4)^2-2y^2' --start -0.47,0.83 --lr 0.1 --steps 10 --optimizer adam --maximize", &[0.5213254825288542, -0.060958774540153096], 1e-08),
        ("VALLEY --lr 0.004 --steps 12 --optimizer momentum --momentum-form keras --at 5:lr=0.001", &[0.09376010064477544, -0.10177810041060592], 1e-09),
        ("VALLEY --lr 0.004 --steps 12 --optimizer momentum --momentum-form average --at 5:lr=0.001", &[-0.5811308309518619, 0.6319515127526951], 1e-09),
        ("VALLEY --steps 3 --optimizer newton", &[1.2495626224959568, 1.561037510956257], 1e-07),
        ("VALLEY --steps 8 --lr 1 --line-search backtracking", &[0.8780865996223703, 0.8774856831089601], 1e-09),
        ("BOWL --lr 0.1 --steps 5000 --tol 1e-06 --subject-to 'x^2+y^2<=1'", &[0.4801769043896907, 0.8771716710489119], 2e-05),
        ("BOWL --lr 0.1 --steps 5000 --tol 1e-06 --subject-to 'x^2+y^2=1'", &[0.48017690687202036, 0.8771716696900488], 2e-05),
        ("BOWL --lr 0.1 --steps 5000 --tol 1e-06 --subject-to 'x<=1' --subject-to '0.5>=y'", &[1.0000000000000273, 0.5000000000000625], 2e-05),
        ("BOWL --lr 0.1 --steps 5000 --tol 1e-06 --subject-to 'y>=x^2' --subject-to 'x+y<=2'", &[0.6000000039061323, 1.3999999960938665], 2e-05),
        ("BOWL --lr 0.1 --steps 5000 --tol 1e-06 --subject-to 'x^2/4+y^2<=1' --subject-to x-y=0.5", &[1.2717797887081348, 0.7717797887081348], 2e-05),
        ("BOWL --lr 0.01 --steps 40 --subject-to 'x^2+y^2<=1' --penalty 5", &[0.5694402024272309, 1.0139463531643167], 1e-08),
    ];
    for (settings, theta, tolerance) in cases {
        let settings = settings.replace("VALLEY", "--function (4-x)^2+20(y-x^2)^2 --start -0.47,0.83");
        let settings = settings.replace("BOWL", "--function (x-1.6)^2+2(y-1.9)^2 --start 0.2,0.4");
        assert_close(&numbers(&last(&run(&settings))["theta"]), theta, *tolerance);
    }
}

/// Losses and answers printed in Google's Machine Learning Crash Course, and in the labs of Ng's
/// Machine Learning Specialization.
#[test]
fn published_fits() {
    let cars = run(
        "--points '3.5,18; 3.69,15; 3.44,18; 3.43,16; 4.34,15; 4.42,14; 2.37,24' --loss mse --lr 0.01 --steps 5",
    );
    assert_close(
        &[numbers(&last(&cars)["theta"]), numbers(&last(&cars)["loss"])].concat(),
        &[3.4, 1.01, 42.17],
        2.5e-3,
    );
    let houses = run("--points (1,300),(2,500) --lr 0.01 --steps 10000 --last");
    assert_close(&numbers(&last(&houses)["theta"]), &[199.9929, 100.0116], 5.1e-7);
    let classes = run(
        "--points '0.5,1.5,0; 1,1,0; 1.5,0.5,0; 3.0,0.5,1; 2,2,1; 1.0,2.5,1' --loss logistic --lr 0.1 --steps 1001 --last",
    );
    assert_close(&numbers(&last(&classes)["loss"]), &[0.1590977666870457], 1e-11);
}

#[test]
fn batches_by_hand_and_svrg_without_noise() {
    let rows =
        run("--points '1,2; 2,4; 3,6' --no-intercept --batch 2 --order cyclic --lr 0.1 --epochs 1")["rows"]
            .take();
    assert_eq!(
        [&rows[0]["batch"], &rows[1]["batch"], &rows[1]["gradient"]],
        [&json!([1, 2]), &json!([3]), &json!([-13.5])]
    );
    assert_eq!(
        [&rows[1]["full_loss"], &rows[2]["epoch"], &rows[2]["theta"]],
        [&json!(null), &json!(1), &json!([1.85])]
    );
    let svrg = run("--generate line --optimizer svrg --batch 1 --lr 0.02 --epochs 100 --last");
    assert_close(&numbers(&last(&svrg)["theta"]), &numbers(&svrg["summary"]["least_squares"]["theta"]), 1e-9);
}

#[test]
fn each_loss_by_hand() {
    // Predictions 1 and −2 for targets 3 and −1 (+1 and −1 as classes).
    let logistic = ((1.0 + (-1f64).exp()).ln() + (1.0 + (-2f64).exp()).ln()) / 2.0;
    let expected = [
        (1.25, 0.0),
        (2.5, 0.0),
        (2.5, 0.0),
        (5.0, 0.0),
        (1.5, 0.5),
        (1.0, 0.5),
        (logistic, -0.253_673_632_707_115_1),
        (0.0, 0.0),
    ];
    for (loss, (value, slope)) in Loss::ALL.iter().zip(expected) {
        let row =
            &run(&format!("--points '1,3; -2,-1' --no-intercept --start 1 --steps 0 --loss {}", loss.name()))
                ["rows"][0];
        assert_close(&[numbers(&row["loss"]), numbers(&row["gradient"])].concat(), &[value, slope], 1e-12);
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
    assert_eq!(numbers(&run("--optimizer momentum --lr 0.4")["rows"][2]["theta"]), [3.8]);
}

#[test]
fn the_summary_gives_rates_least_squares_and_multipliers() {
    assert_eq!(run("")["summary"]["rates"], json!({"best": 0.4, "limit": 0.8, "exact": true}));
    assert_close(&numbers(&run("--optimizer momentum")["summary"]["rates"]["limit"]), &[1.52], 1e-12);
    assert!(
        ["--optimizer adam", "--batch 1", "--loss mae"]
            .iter()
            .all(|settings| run(settings)["summary"]["rates"].is_null())
    );
    let scaled = &run("--points '10,25; 20,45; 40,85' --standardize")["summary"];
    assert_close(
        &[numbers(&scaled["original_units"]), numbers(&scaled["r_squared"])].concat(),
        &[2.0, 5.0, 1.0],
        1e-5,
    );
    let years = run("--points '2001,5; 2002,8; 2003,11; 2004,14' --steps 1");
    assert_close(&numbers(&years["summary"]["least_squares"]["theta"]), &[3.0, -5998.0], 1e-9);
    assert!(
        call("run --points '2001,5; 2002,8; 2003,11' --last").out.contains("With --standardize it converges")
    );
    let held = run("--function x^2+y^2 --subject-to 2x+2y>=4 --subject-to x<=9");
    assert_close(&numbers(&held["summary"]["constraints"][0]["multiplier"]), &[1.0], 1e-5);
    assert_eq!(held["summary"]["constraints"][1]["active"], false);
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
        let out = call(&format!("run --last {settings}")).out;
        assert!(out.contains(words), "{settings}: {out}");
    }
    assert!(run("--optimizer momentum")["summary"]["rates"]["best"].is_null());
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
    for (problem, optimizer) in problems.iter().flat_map(|problem| {
        ["gd", "momentum", "nesterov", "adam", "rmsprop", "adagrad"].map(|name| (problem, name))
    }) {
        let (history, stop) =
            rows(&scene(&format!("{problem} --optimizer {optimizer} --steps 600")).plans[0]);
        let [first, end] = [0, 600].map(|t| history.row(t).and_then(|row| row.full_loss));
        assert!(stop == Stop::Steps && end < first, "{problem} {optimizer}: {first:?} to {end:?}");
    }
}

#[test]
fn projection_onto_a_corner_where_the_curvature_cancels() {
    let start = &run("--function x+y --subject-to x^2+y^2>=4 --subject-to -1<=x<=1 --start 2,0 --steps 0")["rows"]
        [0]["theta"];
    assert_close(&numbers(start).into_iter().map(f64::abs).collect::<Vec<_>>(), &[1.0, 3f64.sqrt()], 1e-12);
}

#[test]
fn a_corner_is_projected_onto_exactly() {
    let start = |region: &str, from: &str| {
        numbers(
            &run(&format!("--function x+y+z --subject-to {region} --start {from} --steps 0"))["rows"][0]["theta"],
        )
    };
    assert_close(&start("|x|+|y|+|z|<=1", "3,1,-0.5"), &[1.0, 0.0, 0.0], 1e-14);
    assert_close(&start("|x|+|y|+|z|<=1", "1,-0.8,0.1"), &[0.6, -0.4, 0.0], 1e-14);
    assert_close(&start("max(x,max(y,z))<=0.5", "3,2,0"), &[0.5, 0.5, 0.0], 1e-14);
    let held = run("--function (x-3)^2+(y-1)^2 --subject-to |x|+|y|<=1");
    assert_close(&numbers(&held["summary"]["constraints"][0]["multiplier"]), &[4.0], 1e-9);
}

#[test]
fn a_region_with_too_many_faces_is_refused_as_such_and_takes_a_penalty() {
    let terms = |form: &str| {
        (1..=14).map(|index| form.replace('#', &index.to_string())).collect::<Vec<_>>().join("+")
    };
    let settings = format!("--function {} --subject-to {}<=1", terms("(x#-1)^2"), terms("abs(x#)"));
    call(&format!("run {settings}")).refused(&["cannot project", "penalty"]);
    assert_eq!(run(&format!("{settings} --penalty 1 --steps 5"))["stop"], "steps");
}

#[test]
fn random_draws_are_pinned() {
    let batches = |order: &str| {
        run(&format!("--generate line --rows 5 --batch 3 --seed 7 --steps 3 --order {order}"))["rows"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["batch"].to_string())
            .collect::<String>()
    };
    let drawn = [
        batches("shuffle"),
        batches("random"),
        run("--function x+y --seed 7 --steps 0")["rows"][0]["theta"].to_string(),
        run("--generate blobs --steps 0")["rows"][0]["gradient"].to_string(),
    ];
    insta::assert_snapshot!(drawn.join("\n"));
}

#[test]
fn threads_change_no_digit() {
    for loss in ["mse --optimizer newton", "logistic", "hinge --model a*x1+tanh(b*x2)"] {
        let last_row = |threads: usize| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                rows(
                    &scene(&format!("--generate blobs --rows 90000 --lr 0.1 --steps 2 --loss {loss}")).plans
                        [0],
                )
                .0
                .last()
                .unwrap()
                .gradient
                .to_vec()
            })
        };
        assert_eq!(last_row(1), last_row(5));
    }
}

#[test]
fn rows_fetched_ahead_are_the_ones_that_are_listed() {
    let plan = &scene("--generate blobs --rows 300001 --batch 7 --lr 0.01 --epochs 1").plans[0];
    let ((history, _), fit) = (rows(plan), plan.problem.fit().unwrap());
    for row in history.rows_from(0) {
        let (batch, data) = (plan.batch(&row).unwrap(), fit.data.rows());
        let losses = batch.iter().map(|at| fit.share(1.0, row.theta, data.features(*at), data.y[*at]).loss);
        assert_close(&[row.loss], &[losses.sum::<f64>() / batch.len() as f64], 1e-12);
    }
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
    cases.into_iter().for_each(|(settings, word)| call(&format!("run {settings}")).refused(&[word]));
    call(&format!("run {}", "--vs lr=0.2 ".repeat(16))).refused(&["16"]);
}

#[rustfmt::skip]
const REGIONS: [&str; 14] = [
    "|x|+|y|<=1", "max(x,y)<=0.5", "min(x,2y)>=1", "abs(x-1)+y^2<=1", "max(abs(x),abs(y))<=2 --subject-to y>=abs(x)",
    "x^2+y^2<=1", "x^2+y^2=1", "x^2/9+4y^2<=1 --subject-to x-y=0.5", "y<=x^2", "x*y>=1", "y=sin(3x)", "x^2+y^2>=4 --subject-to -1<=x<=1",
    "x>=0 --subject-to y>=0 --subject-to x+y<=1 --subject-to 2x+2y<=2", "exp(x)+y^4<=3",
];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn derivatives_on_data_agree_with_finite_differences(
        loss in prop::sample::select(Loss::names()),
        model in prop::sample::select(vec!["", "--model a*tanh(b*x1)+c*x2", "--subject-to w1^2+b<=0.1 --penalty 2"]),
        rows in 2u64..80,
        theta in prop::collection::vec(-1.0..1.0f64, 3),
    ) {
        let plan = &scene(&format!("--generate blobs --rows {rows} --lr 1 --l2 0.1 --loss {loss} {model}")).plans[0];
        let (mut evaluator, terms) = (Evaluator::new(&plan.problem), plan.tuning(0).terms);
        let hessian = evaluator.hessian(&terms, &theta, None);
        let mut at = |axis: usize, h: f64| {
            let (mut moved, mut gradient) = (theta.clone(), theta.clone());
            moved[axis] += h;
            [vec![evaluator.gradient(&terms, &moved, None, &mut gradient)], gradient].concat()
        };
        for axis in 0..3 {
            let differences: Vec<f64> = at(axis, 1e-7).iter().zip(at(axis, -1e-7)).map(|(after, before)| (after - before) / 2e-7).collect();
            assert_close(&[&[at(axis, 0.0)[1 + axis]], &hessian[3 * axis..3 * axis + 3]].concat(), &differences, 1e-5);
        }
    }

    #[test]
    fn each_row_is_used_once_an_epoch(length in 1usize..400, size in 1u64..50, seed in any::<u64>(), order in "shuffle|cyclic") {
        let plan = &scene(&format!("--generate line --rows {length} --batch {size} --seed {seed} --order {order} --lr 0.01 --epochs 2")).plans[0];
        let (history, _) = rows(plan);
        prop_assert_eq!(history.len(), plan.length() + 1);
        for epoch in 0..2 {
            let mut used: Vec<usize> = history.rows_from(0).filter(|row| plan.epoch(row) == epoch).flat_map(|row| plan.batch(&row).unwrap()).collect();
            used.sort_unstable();
            prop_assert_eq!(used, (0..length).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_projected_point_is_feasible_and_locally_nearest(region in prop::sample::select(REGIONS.to_vec()), x in -12..12, y in -12..12) {
        let problem = scene(&format!("--function x+y --lr 1 --subject-to {region}")).plans[0].problem.clone();
        let (mut evaluator, target) = (Evaluator::new(&problem), [f64::from(x) / 2.0, f64::from(y) / 2.0]);
        let mut nearest = target;
        prop_assert!(project(&mut evaluator, &mut nearest, None).is_some());
        for (index, constraint) in problem.constraints.iter().enumerate() {
            let excess: f64 = evaluator.constraint(index, &nearest).0;
            prop_assert!(excess < 1e-9 && (!constraint.equality || excess > -1e-9));
        }
        for [dx, dy] in [[1e-3, 0.0], [-1e-3, 0.0], [0.0, 1e-3], [0.0, -1e-3]] {
            let mut neighbour = [nearest[0] + dx, nearest[1] + dy];
            project(&mut evaluator, &mut neighbour, None).unwrap();
            prop_assert!(distance(&neighbour, &target) >= distance(&nearest, &target) - 1e-9);
        }
    }
}

#[test]
fn rows_fetched_ahead_on_another_thread_are_the_same_rows() {
    let plan = &scene("--generate blobs --rows 700000 --loss hinge --batch 3 --lr 0.01 --epochs 2").plans[0];
    let end = || {
        let mut stepper = gradus::descent::Stepper::<f64>::start(plan).unwrap();
        (stepper.finish(), stepper.row().theta.to_vec())
    };
    assert_eq!(end(), gradus::host::at_low_priority(1, end));
}
