//! The rules of time: stepping, going back, tuning and restarting.

use crate::support::{Key, Visualizer};

fn ghost_count(app: &Visualizer) -> usize {
    app.session().ghosts().len()
}

#[test]
fn the_default_example_step_by_step() {
    let mut app = Visualizer::open("");
    app.shows("θ⁽¹⁾ = θ⁽⁰⁾ − γ·∇L = 0 − 0.1·(−5) = 0.5");
    app.keys("   ").shows("1.1563").shows("0.8899").shows("converging");
}

#[test]
fn going_back_keeps_the_later_rows() {
    let mut app = Visualizer::open("");
    app.keys("   ←").shows("1.1563");
    assert_eq!(app.theta(), [0.875]);
    app.press(Key::Home).shows("t = 0 /");
    app.press(Key::End).shows("t = 3 /");
}

#[test]
fn round_values_reach_each_kind_of_run() {
    let cases = [(1, "converging"), (3, "converged"), (6, "overshooting"), (7, "cycling"), (8, "diverging")];
    for (presses, status) in cases {
        let screen = Visualizer::open("").keys(&"+".repeat(presses)).keys("   ").screen();
        let header = screen.lines().next().unwrap();
        assert!(header.ends_with(status), "{presses} presses do not give {status:?}:\n{screen}");
    }
}

/// Five steps, three back, and the rate raised to 0.4, with a change still to come at step 4.
fn retuned_at_step_2() -> Visualizer {
    let mut app = Visualizer::open("--at 4:lr=0.01");
    app.keys("     ←←←+++");
    app
}

#[test]
fn a_change_discards_later_rows_and_changes() {
    let app = retuned_at_step_2();
    assert_eq!(app.session().reached(), 2);
    assert_eq!(app.session().plan().phases.len(), 2);
}

#[test]
fn several_changes_at_one_step_leave_one_ghost() {
    assert_eq!(ghost_count(&retuned_at_step_2()), 1);
}

#[test]
fn a_change_applies_to_the_next_step() {
    assert_eq!(retuned_at_step_2().keys(" ").theta(), [2.0]);
}

fn restarted_four_times() -> Visualizer {
    let mut app = retuned_at_step_2();
    app.keys(" r r r r");
    app
}

#[test]
fn only_three_ghosts_are_kept() {
    assert_eq!(ghost_count(&restarted_four_times()), 3);
}

#[test]
fn restarting_keeps_the_new_rate() {
    assert_eq!(restarted_four_times().keys(" ").theta(), [2.0]);
}

#[test]
fn restoring_keeps_neither_the_new_rate_nor_a_ghost() {
    let mut app = restarted_four_times();
    assert_eq!(app.keys(" R ").theta(), [0.5]);
    assert_eq!(ghost_count(&app), 0);
}

#[test]
fn the_panel_shows_the_settings_at_the_cursor() {
    let mut app = Visualizer::open("");
    app.keys("  ++ ").shows("rate γ    0.3");
    app.keys("←←").shows("rate γ    0.1");
}

#[test]
fn the_timer_plays_on_through_tuning() {
    Visualizer::open("--steps 5").keys("p").tick(2).keys("+").shows("playing");
}

fn played_to_the_limit() -> Visualizer {
    let mut app = Visualizer::open("--steps 5");
    app.keys("p").tick(2).keys("+").tick(100);
    app
}

#[test]
fn the_timer_pauses_at_a_limit() {
    played_to_the_limit().shows("t = 5 / 5  paused");
}

#[test]
fn a_key_steps_on_past_a_limit() {
    played_to_the_limit().keys(" ").shows("t = 6 / 5");
}

#[test]
fn the_timer_plays_past_a_limit_until_a_move_back() {
    let mut app = played_to_the_limit();
    app.keys(" p").tick(1).shows("playing");
    app.keys("←").shows("t = 6 / 5  paused");
}

#[test]
fn a_hidden_answer_is_nowhere_until_the_step_is_taken() {
    let mut app = Visualizer::open("");
    app.keys("  ←x").hides("0.875").hides("○").hides("0.4").shows("= ?");
    app.keys("e").hides("0.875");
    app.keys(" ").shows("0.8750");
}

#[test]
fn hiding_the_answer_hides_the_next_velocity() {
    let mut app = Visualizer::open("--optimizer momentum");
    app.keys(" x").hides("8.25");
    app.keys("e").hides("8.25");
}

#[test]
fn bad_input_leaves_the_run_untouched() {
    let mut app = Visualizer::open("");
    app.keys("  \n-1\n").shows("takes a number above 0");
    assert!(app.has_field_error(), "the error is not under its field:\n{}", app.screen());
    app.keys(":start=1,2,3\n").shows("start: takes 1 number");
    app.keys(":beta1=0.5\n").shows("no run uses");
    app.keys(":function=sinn(x)\n").shows("^^^^");
    assert_eq!(app.keys(" ").theta(), [1.15625]);
}

#[test]
fn stepping_back_and_on_draws_the_same_rows() {
    let mut app = Visualizer::open("--generate line --rows 7 --batch 2 --lr 0.1");
    let first = app.keys("nn ").theta();
    assert_eq!(app.session().cursor(), 9);
    assert_eq!(app.keys("←←←←←+-     ").theta(), first);
}

#[test]
fn a_run_that_leaves_the_domain_says_why_and_can_be_stepped_back() {
    let mut app = Visualizer::open("--function sqrt(x) --start 1 --lr 0.9");
    app.keys("     ").shows("t = 1 /").shows("undefined").shows("no value");
    app.keys("←").shows("t = 0 /");
}

#[test]
fn a_run_that_has_diverged_says_so() {
    Visualizer::open("--lr 0.9").keys(":goto 9999\n").shows("diverged").shows("◉").hides("off the chart");
}

fn step_of_each_run(app: &Visualizer) -> Vec<u64> {
    app.session().traces().iter().map(|trace| trace.row.t).collect()
}

/// Two steps on twelve rows, against batches of one and of five that are added on the way.
fn race_of_batches() -> Visualizer {
    let mut app = Visualizer::open("--generate line --rows 12 --lr 0.1");
    app.keys(":vs batch=1\n  :vs batch=5\n");
    app
}

#[test]
fn a_race_keeps_pace_by_rows_seen() {
    assert_eq!(step_of_each_run(&race_of_batches()), [2, 24, 6]);
}

#[test]
fn a_key_takes_one_step_of_the_run_in_focus() {
    assert_eq!(step_of_each_run(race_of_batches().keys("v ")), [2, 25, 6]);
}

#[test]
fn drop_removes_the_run_in_focus() {
    assert_eq!(step_of_each_run(race_of_batches().keys("v :drop\n")), [2, 6]);
}

#[test]
fn a_rival_whose_settings_nothing_uses_is_refused() {
    let mut app = Visualizer::open("");
    app.keys(":vs momentum=0.5\n").shows("no run uses");
    assert_eq!(app.scene().plans.len(), 1);
}

#[test]
fn a_full_history_says_so_and_pauses() {
    let mut app = Visualizer::open("--steps 1000000 --speed max");
    app.limit_history_steps(5_000);
    app.keys("p").shows("t = 5000 /").shows("history is full").shows("paused");
}

#[test]
fn ghosts_give_way_to_the_run_within_one_allowance() {
    // Of about 1,560 rows.
    const MAX_BYTES: u64 = 112_500;
    let mut app = Visualizer::open("--steps 1000000");
    app.limit_history_bytes(MAX_BYTES);
    app.keys(":goto 500\nr:goto 500\nr:goto 500\n");
    assert_eq!(ghost_count(&app), 2);

    app.keys(":goto 1400\n");
    let session = app.session();
    let ghost_bytes: u64 = session.ghosts().iter().map(|ghost| ghost.history.bytes()).sum();
    let bytes = ghost_bytes + session.history().bytes();
    assert!(bytes <= MAX_BYTES, "the run and its ghosts hold {bytes} bytes");
    assert_eq!(session.cursor(), 1400);
}

#[test]
fn the_summary_past_convergence_gives_the_step_at_which_it_converged() {
    Visualizer::open("").keys(":goto 200\nd").shows("Converged after 54 steps");
}

#[test]
fn a_run_that_circles_a_kink_is_called_wandering() {
    let points = "--points '1,2,-1; 2,1,-1; 2,3,-1; 3,2,-1; 4,5,1; 5,4,1; 5,6,1; 6,5,1'";
    let mut app = Visualizer::open(&format!("{points} --loss hinge --l2 0.1 --lr 0.1"));
    app.keys(":goto 5000\n").shows("wandering");
}

#[test]
fn the_best_rate_and_the_limit_get_enough_digits_to_differ() {
    Visualizer::open("--function 7.913x^2+0.08y^2 --start 1,1 --lr 0.128")
        .shows("0.125")
        .shows("limit 0.126");
}

#[test]
fn a_rival_that_diverges_is_named() {
    Visualizer::open("--example ravine --vs optimizer=nesterov")
        .keys(":goto 30\n")
        .shows("nesterov diverging");
}

#[test]
fn a_singular_hessian_is_explained_and_the_hints_stay() {
    let mut app = Visualizer::open("--example line --loss mae --optimizer newton");
    app.keys(" ").shows("no inverse").shows("q quit");
}

#[test]
fn another_loss_restarts_a_playing_run_and_plays_on() {
    let mut app = Visualizer::open("--example line");
    app.keys("  p:loss=huber\n");
    assert_eq!(app.session().cursor(), 0);
    assert!(app.is_playing(), "the timer has stopped");
}

#[test]
fn settings_that_come_with_a_new_problem_reach_every_run() {
    let mut app = Visualizer::open("--generate line --lr 0.1 --vs batch=1");
    app.keys("v:generate=blobs loss=hinge\n");
    let losses: Vec<_> =
        app.scene().plans.iter().map(|plan| plan.problem.fit().unwrap().loss.name()).collect();
    assert_eq!(losses, ["hinge"; 2]);
}
