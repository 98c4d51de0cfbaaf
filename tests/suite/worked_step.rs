//! The arithmetic of a step, written out.

use crate::support::{Run, Visualizer, assert_case_close, assert_contains, call};
use gradus::descent::optimizer::OptimizerKind;
use gradus::descent::worked::WorkedStep;
use gradus::formula::Formula;
use gradus::real::{Precision, Real, values};

/// Each equation, evaluated from the rounded numbers that it shows, gives the result that it shows.
fn assert_adds_up(case: &str, worked: &WorkedStep, precision: Precision) {
    for equation in &worked.equations {
        for parameter in 0..2 {
            let Some(shown) = equation.numbers(parameter, precision) else { continue };
            let evaluated = Formula::constant(&shown).unwrap().value();
            assert_case_close(
                &format!("{shown} in {case}"),
                &[evaluated],
                &[equation.results[parameter].value()],
                2e-3,
            );
        }
    }
}

#[test]
fn every_worked_step_adds_up_and_ends_on_the_next_row() {
    let variants = [
        "momentum --momentum-form keras",
        "momentum --momentum-form average",
        "rmsprop --eps-inside",
        "adam --maximize",
        "gd --maximize",
        "gd --subject-to w+b<=1",
    ];
    for optimizer in OptimizerKind::names().into_iter().chain(variants) {
        let batch = if optimizer == "svrg" { "--batch 2" } else { "" };
        let run = Run::of(&format!(
            "--points '1,2; 2,3; 3.5,5' --lr 0.05 --steps 4 --optimizer {optimizer} {batch}"
        ));
        for t in 0..4 {
            for fractions in [false, true] {
                let worked = WorkedStep::new(&run.plan, &run.history.row(t).unwrap(), fractions);
                let landing = values(worked.landing.as_ref().unwrap());
                let case = format!("step {t} of {optimizer}");
                assert_eq!(landing, run.theta(t + 1), "{case}");
                assert_adds_up(&case, &worked, Precision::new(fractions));
            }
        }
    }
}

#[test]
fn it_accounts_for_points_outside_the_margin_and_for_the_l2_term() {
    let mut app = Visualizer::open("--example svm");
    app.keys(":goto 40\ne").shows("add nothing").shows("Σ/30");
    app.keys("↓↓↓").shows("(λ/2)‖w‖² =");
}

#[test]
fn it_accounts_for_a_penalty() {
    let mut app = Visualizer::open("--example on-a-line --penalty 10 --start 0,0");
    app.keys("e").shows("(μ/2)Σh² = 45, with gradient (−30, −30)");
}

#[test]
fn it_gives_adams_step_count() {
    Visualizer::open("--optimizer adam").keys("  e").shows("k = 3");
}

#[test]
fn a_rate_that_changes_gets_a_column_in_the_table() {
    Visualizer::open("").keys("  + ").shows("   γ│").hides("more column");
}

#[test]
fn it_shows_as_many_digits_as_are_asked_for() {
    let outcome = call("run --function x^2 --start 1234.5678 --lr 0.1 --steps 1 --digits 8 --explain");
    assert_contains(&outcome.stdout, "f = 1524157.65279684");
}

#[test]
fn its_heading_stays_in_sight_while_its_rows_scroll() {
    Visualizer::open("--generate line --rows 12").keys("e↓↓↓").shows("h − y").hides("  1  ");
}
