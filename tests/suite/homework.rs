//! Checking tables worked by hand.

use crate::support::{
    Key, Outcome, Visualizer, assert_contains, assert_lacks, call, call_with_input, scene, seeded,
};
use gradus::check::{self, MistakeCause, Sheet};
use gradus::message::number::fixed;
use gradus::setup::Scene;
use proptest::prelude::{Strategy, any, prop, prop_assert, prop_assert_eq, proptest};
use serde_json::{Value, json};

fn check(table: &str, settings: &str) -> Outcome {
    call_with_input(&format!("check - {settings}"), table)
}

/// Null if the table is correct. The exit status must say the same as the JSON.
#[track_caller]
fn first_mistake(table: &str, settings: &str) -> Value {
    let outcome = check(table, &format!("{settings} --format json"));
    let mut verdict = outcome.json();
    outcome.assert_status(if verdict["correct"] == false { 1 } else { 0 });
    verdict["first_mistake"].take()
}

#[track_caller]
fn assert_correct(table: &str, settings: &str) {
    assert_eq!(first_mistake(table, settings), Value::Null, "{table}");
}

fn worksheet(settings: &str) -> String {
    call(&format!("run {settings} --worksheet")).stdout
}

#[test]
fn a_slip_in_arithmetic_is_found_with_its_place_and_the_right_value() {
    let table =
        "t,theta,gradient,loss\n0,0,-5,5\n1,0.5,-3.75,2.8125\n2,0.875,-2.8125,1.582\n3,1.15625,,0.892\n";
    let expected = json!({
        "t": 3, "column": "loss", "given": "0.892", "expected": 0.889892578125,
        "cause": "arithmetic", "also": [], "setting": null,
    });
    assert_eq!(first_mistake(table, ""), expected);
}

#[test]
fn a_doubled_step_has_two_possible_causes_and_a_setting_that_gives_it() {
    let mistake = first_mistake("t,theta\n0,0\n1,1\n2,1.5\n", "");
    assert_eq!(mistake["cause"], "loss-factor");
    assert_eq!(mistake["also"][0], "missing-mean");
    assert_eq!(mistake["setting"], "loss=mse");
}

#[test]
fn adam_without_its_bias_correction_is_recognised() {
    assert_eq!(first_mistake("t,theta\n0,0\n1,0.3162\n", "--optimizer adam")["cause"], "no-bias-correction");
}

#[test]
fn another_form_of_momentum_is_recognised() {
    let mistake = first_mistake("t,theta\n0,0\n1,0.05\n2,0.14375\n", "--optimizer momentum");
    assert_eq!(mistake["setting"], "momentum-form=average");
}

#[test]
fn another_optimizer_is_suggested_only_where_it_is_a_usual_mix_up() {
    let nesterov = "t,theta\n0,0\n1,0.95\n";
    assert_eq!(first_mistake(nesterov, "")["setting"], Value::Null);
    assert_eq!(first_mistake(nesterov, "--optimizer momentum")["setting"], "optimizer=nesterov");
}

#[test]
fn a_cell_that_is_cut_short_is_wrong_for_that_reason() {
    assert_eq!(first_mistake("t,theta\n3,1.15\n", "")["cause"], "truncated");
}

#[test]
fn a_cell_that_holds_words_is_wrong_for_that_reason() {
    assert_eq!(first_mistake("t,theta\n1,0.5\n2,no idea\n", "")["cause"], "not-a-number");
}

#[test]
fn brackets_for_a_minus_an_ellipsis_and_a_closing_remark_are_understood() {
    assert_correct("t,theta,gradient\n0,0,(5)\n3,1.15...,\nI think it converges\n", "");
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
        &call("run --steps 9 --format csv").stdout,
        &call("run --steps 9 --format markdown").stdout,
    ];
    for table in tables {
        assert_correct(table, "");
    }
}

#[test]
fn the_start_can_come_from_the_table() {
    assert_correct("t,x\n0,3\n1,2.4\n", "--function x^2 --lr 0.1");
}

#[test]
fn a_rate_is_not_guessed() {
    check("t,x\n0,3\n", "--function x^2").assert_refused(&["lr"]);
}

#[test]
fn a_start_is_not_guessed() {
    check("t,loss\n0,9\n", "--function x^2 --lr 0.1").assert_refused(&["start"]);
}

#[test]
fn a_misspelt_column_gets_a_suggestion() {
    check("t,thetta\n0,0\n", "").assert_refused(&["Did you mean theta?"]);
}

#[test]
fn a_decimal_comma_among_separating_commas_is_refused() {
    check("t,theta\n0,0\n1,0,5\n", "").assert_refused(&["line 3", "semicolons"]);
}

#[test]
fn a_table_with_only_the_start_is_refused() {
    check("t,theta\n0,0\n1,\n", "").assert_refused(&["only the start"]);
}

const PARABOLA: &str = "--function 'x^2 + 3' --start 4 --lr 1/4";
const TWO_PARAMETERS: &str = "--points '1,2; 3,5' --lr 0.1";

#[test]
fn a_worksheet_gives_the_start_and_not_the_derivative() {
    let sheet = worksheet(PARABOLA);
    assert!(sheet.ends_with("t,x,gradient,loss\n0,4,,\n1,,,\n2,,,\n3,,,\n"), "{sheet}");
    assert_lacks(&sheet, "2x");
}

#[test]
fn a_worksheet_carries_its_settings_back_to_check() {
    let sheet = worksheet(PARABOLA);
    assert_correct(&sheet.replace("1,,,\n2,,,\n3,,,", "1,2,4,7\n2,1,,\n3,0.5,,"), "");
    assert_eq!(first_mistake(&sheet.replace("1,,,", "1,6,,"), "")["cause"], "sign");
}

/// Only the first step is filled in, and it is twice as long as it should be.
fn begun_worksheet() -> String {
    worksheet(TWO_PARAMETERS).replace("1,,,", "1,1.7,0.7,")
}

#[test]
fn a_flag_is_laid_over_the_worksheets_settings() {
    let begun = begun_worksheet();
    assert_eq!(first_mistake(&begun, "")["cause"], "loss-factor");
    let verdict = check(&begun, "--loss mse --steps 1 --format json").json();
    assert_eq!(verdict["correct"], true);
}

#[test]
fn blank_cells_are_counted() {
    let verdict = check(&begun_worksheet(), "--loss mse --steps 1 --format json").json();
    assert_eq!(verdict["blank"], 16);
}

/// The first mistake's cause, step and column, as in `sign 1 theta`.
fn cause_and_place(table: &str, settings: &str) -> String {
    let mistake = first_mistake(table, settings);
    format!("{} {} {}", mistake["cause"], mistake["t"], mistake["column"]).replace('"', "")
}

#[test]
fn a_worksheet_that_lacks_a_parameter_is_unfinished() {
    let sheet = worksheet(TWO_PARAMETERS);
    assert_eq!(cause_and_place(&sheet, ""), "unfinished 1 w");
    assert_eq!(cause_and_place(&sheet.replace("1,,", "1,0.85,"), ""), "unfinished 1 b");
}

#[test]
fn a_teacher_who_names_the_problem_anew_still_gets_the_worksheets_length() {
    let one_step = worksheet(TWO_PARAMETERS).replace("1,,,", "1,0.85,0.35,");
    assert_eq!(cause_and_place(&one_step, TWO_PARAMETERS), "unfinished 2 w");
}

#[test]
fn a_table_needs_every_step_that_is_asked_for() {
    assert_eq!(cause_and_place("t,theta\n1,0.5\n3,1.15625\n", "--steps 3"), "unfinished 2 theta");
    assert_eq!(cause_and_place("t,theta\n1,0\n2,0.5\n", "--steps 2"), "unfinished 3 theta");
    assert_correct("t,theta\n1,0.5\n2,0.875\n", "--steps 2");
}

#[test]
fn a_mistake_is_named_before_a_missing_step() {
    assert_eq!(cause_and_place("t,theta\n1,-0.5\n", "--steps 3"), "sign 1 theta");
}

#[test]
fn an_unfinished_sheet_is_not_told_the_answer() {
    let verdict = check("t,theta\n1,0.5\n", "--steps 2").stdout;
    assert_contains(&verdict, "Unfinished");
    assert_lacks(&verdict, "0.875");
}

#[test]
fn the_worksheet_on_the_screen() {
    let mut app = Visualizer::open("");
    app.keys(":check\n").hides("0.5");
    app.keys("-5\t5\t1\n").shows("A factor of 2");
    // A control character is not typed into the cell, so one Backspace empties it.
    app.keys("\u{8}").press(Key::Backspace);
    app.keys("1/2\n").shows("Unfinished");
    app.keys("↓7/8↓37/32\n").shows("Correct: 6 cells");
}

/// Fitting a line by descent.
#[derive(Clone, Debug)]
struct Exercise {
    points: Vec<(f64, f64)>,
    rate: f64,
}

/// How a student works an exercise.
struct Habits {
    /// The decimals that they write.
    digits: usize,
    /// Whether they go on from what they wrote, or from the full value.
    carries_rounding: bool,
    slip: Option<MistakeCause>,
}

impl Habits {
    fn carry(&self, value: f64) -> f64 {
        if self.carries_rounding { fixed(value, self.digits).parse().unwrap() } else { value }
    }
}

impl Exercise {
    fn scene(&self) -> Scene {
        let points: Vec<String> = self.points.iter().map(|(x, y)| format!("{x},{y}")).collect();
        scene(&format!("--points {} --lr {}", points.join(";"), self.rate))
    }

    /// The mean of `term(error, x)` over the points, for the line wx + b.
    fn mean(&self, w: f64, b: f64, term: fn(f64, f64) -> f64) -> f64 {
        let sum: f64 = self.points.iter().map(|(x, y)| term(w * x + b - y, *x)).sum();
        sum / self.points.len() as f64
    }

    fn worked_table(&self, habits: &Habits) -> String {
        let factor = match habits.slip {
            Some(MistakeCause::LossFactor) => 2.0,
            Some(MistakeCause::MissingMean) => self.points.len() as f64,
            Some(MistakeCause::Sign) => -1.0,
            _ => 1.0,
        };
        let mut table = String::from("t,w,b,grad_w,grad_b,loss\n");
        let mut w = 0.0;
        let mut b = 0.0;
        for t in 0..5 {
            let loss = self.mean(w, b, |error, _| error.powi(2)) / 2.0;
            let grad_w = habits.carry(factor * self.mean(w, b, |error, x| error * x));
            let next_w = habits.carry(w - self.rate * grad_w);
            let w_for_b = if habits.slip == Some(MistakeCause::SequentialUpdate) { next_w } else { w };
            let grad_b = habits.carry(factor * self.mean(w_for_b, b, |error, _| error));

            let cells = [w, b, grad_w, grad_b, loss].map(|value| fixed(value, habits.digits));
            table += &format!("{t},{}\n", cells.join(","));
            w = next_w;
            b = habits.carry(b - self.rate * grad_b);
        }
        table
    }

    /// The causes that are given for the first mistake in the student's table, if it has one.
    fn causes_found(&self, habits: &Habits) -> Option<Vec<MistakeCause>> {
        let scene = self.scene();
        let sheet = Sheet::read(&self.worked_table(habits), None, scene.problem_of(0)).unwrap();
        let mistake = check::check(&scene, &sheet, None).unwrap().mistake?;
        Some(mistake.causes)
    }
}

fn exercises() -> impl Strategy<Value = Exercise> {
    let point = (5..40, 10..90).prop_map(|(x, y)| (f64::from(x) / 10.0, f64::from(y) / 10.0));
    let rate = (2..12).prop_map(|hundredths| f64::from(hundredths) / 100.0);
    (prop::collection::vec(point, 3..6), rate).prop_map(|(points, rate)| Exercise { points, rate })
}

const SLIPS: [MistakeCause; 4] =
    [MistakeCause::LossFactor, MistakeCause::MissingMean, MistakeCause::Sign, MistakeCause::SequentialUpdate];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn honest_rounding_passes(exercise in exercises(), digits in 1usize..8, carries_rounding in any::<bool>()) {
        let habits = Habits { digits, carries_rounding, slip: None };
        prop_assert_eq!(exercise.causes_found(&habits), None);
    }

    #[test]
    fn a_planted_slip_is_named(
        exercise in exercises(),
        digits in 3usize..8,
        slip in prop::sample::select(SLIPS.to_vec()),
    ) {
        let habits = Habits { digits, carries_rounding: false, slip: Some(slip) };
        let causes = exercise.causes_found(&habits).unwrap_or_default();
        prop_assert!(causes.contains(&slip), "{slip:?} is not among {causes:?}");
    }
}
