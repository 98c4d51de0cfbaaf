//! The rules of time: stepping, going back, tuning, restarting, and replaying.

use crate::support::{Visualizer, perform_files, rows, scene_from, seeded};
use gradus::app::{Action, Key, Notice};
use gradus::descent::Row;
use gradus::host::files::read_setup;
use gradus::setup::Scene;
use proptest::prelude::*;

#[test]
fn the_default_example_step_by_step() {
    let mut app = Visualizer::open("");
    app.shows("θ⁽¹⁾ = θ⁽⁰⁾ − γ·∇L = 0 − 0.1·(−5) = 0.5")
        .keys("   ")
        .shows("1.1563")
        .shows("0.8899")
        .shows("converging");
    assert_eq!(app.keys("←").theta(), [0.875]);
    app.shows("1.1563").press(Key::Home).shows("t = 0 /").press(Key::End).shows("t = 3 /");
}

#[test]
fn round_values_reach_each_kind_of_run() {
    for (presses, status) in
        [(1, "converging"), (3, "converged"), (6, "overshooting"), (7, "cycling"), (8, "diverging")]
    {
        let mut app = Visualizer::open("");
        assert!(
            app.keys(&"+".repeat(presses)).keys("   ").screen().lines().next().unwrap().ends_with(status),
            "{}",
            app.screen()
        );
    }
}

#[test]
fn a_change_discards_later_rows_and_changes_and_leaves_one_ghost() {
    let mut app = Visualizer::open("--at 4:lr=0.01");
    app.keys("     ←←←+++");
    assert_eq!(
        (app.app.session.reached(), app.app.session.ghosts().len(), app.app.session.plan().phases.len()),
        (2, 1, 2)
    );
    assert_eq!(app.keys(" ").theta(), [2.0]);
    assert_eq!(app.keys("r r r r").app.session.ghosts().len(), 3);
    assert_eq!(app.keys(" ").theta(), [2.0]);
    assert_eq!(app.keys("R ").theta(), [0.5]);
    assert!(app.app.session.ghosts().is_empty());
}

#[test]
fn the_panel_shows_the_settings_at_the_cursor() {
    Visualizer::open("").keys("  ++ ").shows("rate γ      0.3").keys("←←").shows("rate γ      0.1");
}

#[test]
fn the_timer_pauses_at_a_limit_and_on_moving_back_but_not_on_tuning() {
    let mut app = Visualizer::open("--steps 5");
    app.keys("p")
        .act(Action::Tick(2))
        .keys("+")
        .shows("playing")
        .act(Action::Tick(100))
        .shows("t = 5 / 5  paused");
    app.keys(" ")
        .shows("t = 6 / 5")
        .keys("p")
        .act(Action::Tick(1))
        .shows("playing")
        .keys("←")
        .shows("t = 6 / 5  paused");
}

#[test]
fn hiding_the_answer() {
    let mut app = Visualizer::open("");
    app.keys("  ←x")
        .hides("0.875")
        .hides("○")
        .hides("0.4")
        .shows("= ?")
        .keys("e")
        .hides("0.875")
        .keys(" ")
        .shows("0.8750");
    Visualizer::open("--optimizer momentum").keys(" x").hides("8.25").keys("e").hides("8.25");
}

#[test]
fn bad_input_leaves_the_run_untouched() {
    let mut app = Visualizer::open("");
    app.keys("  \n-1\n").shows("takes a number above 0");
    assert!(matches!(app.app.notice, Some(Notice::FieldFault(_))));
    app.keys(":start=1,2,3\n")
        .shows("start: takes 1 number")
        .keys(":beta1=0.5\n")
        .shows("no run uses")
        .keys(":function=sinn(x)\n")
        .shows("^^^^");
    assert_eq!(app.keys(" ").theta(), [1.15625]);
}

#[test]
fn stepping_back_and_on_draws_the_same_rows() {
    let mut app = Visualizer::open("--generate line --rows 7 --batch 2 --lr 0.1");
    let first = app.keys("nn ").theta();
    assert_eq!(app.app.session.cursor(), 9);
    assert_eq!(app.keys("←←←←←+-     ").theta(), first);
}

#[test]
fn a_run_that_fails_says_why_and_can_be_stepped_back() {
    let mut app = Visualizer::open("--function sqrt(x) --start 1 --lr 0.9");
    app.keys("     ").shows("t = 1 /").shows("undefined").shows("no value").keys("←").shows("t = 0 /");
    Visualizer::open("--lr 0.9").keys(":goto 9999\n").shows("diverged").shows("off the chart");
}

#[test]
fn a_race_keeps_pace_by_rows_seen_and_can_change_live() {
    let mut app = Visualizer::open("--generate line --rows 12 --lr 0.1");
    let steps =
        |app: &Visualizer| app.app.session.traces().iter().map(|trace| trace.row.t).collect::<Vec<_>>();
    assert_eq!(steps(app.keys(":vs batch=1\n  :vs batch=5\n")), [2, 24, 6]);
    assert_eq!(steps(app.keys("v ")), [2, 25, 6]);
    assert_eq!(steps(app.keys(":drop\n")), [2, 6]);
}

#[test]
fn a_full_history_says_so_and_pauses() {
    let mut app = Visualizer::open("--steps 1000000 --speed max");
    app.app.session.allowance.steps = 5_000;
    app.keys("p").shows("t = 5000 /").shows("history is full").shows("paused");
}

const SCENES: [&str; 11] = [
    "--example network",
    "--example noise-floor",
    "",
    "--example svm",
    "--example disc",
    "--example race",
    "--example batches",
    "--function 'x^4-3x^2+ln(x+3)' --schedule cosine --steps 12",
    "--points '1,2,3; 2,0,1; 3,1,7' --batch 2 --epochs 3 --schedule step --vs optimizer=adam",
    "--points '1,2; 2,3; 4,9' --model 'a*exp(b*x)' --optimizer bfgs",
    "--function 'sin(x)+y*z' --maximize --at 3:optimizer=rmsprop",
];

#[rustfmt::skip]
const LINES: [&str; 44] = [
    "vs seed=3", "vs momentum=0.5", "vs batch=1 order=cyclic", "vs standardize", "vs start=random", "optimizer=bfgs", "optimizer=gd",
    "order=random", "tol=auto", "tol=", "subject-to=", "model=", "loss=huber delta=2", "points=1,2; 3,5",
    "lr=1/3", "lr=auto", "lr=50", "optimizer=adam", "optimizer=newton", "optimizer=sgd", "optimizer=svrg", "optimizer=nesterov",
    "batch=2", "batch=full", "schedule=cosine", "schedule=1-t/T", "steps=7", "epochs=2", "tol=0.1", "l2=0.5", "penalty=3",
    "line-search=exact", "loss=hinge", "standardize", "start=random", "seed=4", "vs lr=0.01", "vs optimizer=adagrad", "drop",
    "goto 30", "function=abs(x)/y", "subject-to=x>=1", "example=ravine", "at 2:lr=0.02",
];

fn moves() -> impl Strategy<Value = Vec<Action>> {
    let characters: Vec<char> = "      nnp<>++--rRxeddbbscayvFzZwmigl?,.t".chars().collect();
    let named = vec![
        Key::Left,
        Key::Right,
        Key::Up,
        Key::Down,
        Key::Down,
        Key::Home,
        Key::End,
        Key::PageUp,
        Key::Tab,
        Key::Tab,
        Key::Esc,
    ];
    let line = |line: &'static str| {
        [Key::Esc, Key::Char(':')]
            .into_iter()
            .chain(line.chars().map(Key::Char))
            .chain([Key::Enter])
            .map(Action::Key)
            .collect()
    };
    prop_oneof![
        8 => prop::sample::select(characters).prop_map(|c| vec![Action::Key(Key::Char(c))]),
        4 => prop::sample::select(named).prop_map(|key| vec![Action::Key(key)]),
        3 => prop::sample::select(LINES.to_vec()).prop_map(line),
        1 => (1u64..20).prop_map(|steps| vec![Action::Tick(steps)]),
        1 => (-3.0..3.0, -3.0..3.0).prop_map(|(x, y)| vec![Action::Click([x, y])]),
    ]
}

fn bits(row: Row) -> Vec<u64> {
    [row.theta, row.gradient, &[row.loss, row.rate]].concat().into_iter().map(f64::to_bits).collect()
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn after_any_actions_the_printed_command_and_the_saved_file_give_the_same_rows(
        settings in prop::sample::select(SCENES.to_vec()),
        moves in prop::collection::vec((moves(), 0u16..170, 0u16..50), 1..40),
    ) {
        let mut app = Visualizer::open(settings);
        app.app.session.allowance.steps = 2_000;
        for (actions, width, height) in moves {
            actions.into_iter().for_each(|action| _ = app.act(action));
            app.screen_at([width, height]);
        }
        let session = app.app.session.clone();
        let command = session.scene.lasting(session.reached()).unwrap().command();
        let replayed = scene_from(shlex::split(&command).unwrap().split_off(1));
        let replayed = replayed.unwrap_or_else(|error| panic!("{command}: {error:?}"));
        let (focused, _) = rows(&replayed.plans[session.focus]);
        prop_assert_eq!(focused.len(), session.reached() + 1, "{}", command);
        for t in 0..focused.len() {
            prop_assert_eq!(bits(focused.row(t).unwrap()), bits(session.history().row(t).unwrap()), "row {} of {}", t, command);
        }

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved.toml").display().to_string();
        app.effects.clear();
        perform_files(app.keys(&format!("\x1b:save {path}\n")));
        let saved = std::fs::read_to_string(&path).unwrap_or_else(|_| panic!("{command}: {:?}", app.app.notice));
        let mut reopened = Visualizer::of(Scene::open(read_setup(&path).unwrap()).unwrap());
        reopened.catch_up();
        prop_assert_eq!(reopened.app.session.place(), session.place(), "{}", saved);
        for (opened, original) in reopened.app.session.traces().iter().zip(session.traces()) {
            for t in 0..=original.row.t.min(opened.row.t) {
                prop_assert_eq!(bits(opened.history.row(t).unwrap()), bits(original.history.row(t).unwrap()), "row {} of {}", t, saved);
            }
        }
    }
}

#[test]
fn a_rival_whose_settings_nothing_uses_is_refused() {
    let mut app = Visualizer::open("");
    assert_eq!(app.keys(":vs momentum=0.5\n").shows("no run uses").app.session.scene.plans.len(), 1);
}

#[test]
fn ghosts_give_way_to_the_run_within_one_allowance() {
    let mut app = Visualizer::open("--steps 1000000");
    app.app.session.allowance.bytes = 100_000;
    let held = |app: &Visualizer| {
        let session = &app.app.session;
        session.ghosts().iter().map(|ghost| ghost.history.bytes()).sum::<u64>() + session.history().bytes()
    };
    assert_eq!(app.keys(":goto 500\nr:goto 500\nr:goto 500\n").app.session.ghosts().len(), 2);
    assert!(held(app.keys(":goto 1400\n")) <= 100_000);
    assert_eq!(app.app.session.cursor(), 1400);
}

#[test]
fn the_screen_tells_no_half_truths() {
    Visualizer::open("").keys(":goto 200\nd").shows("Converged after 54 steps");
    let points = "--points '1,2,-1; 2,1,-1; 2,3,-1; 3,2,-1; 4,5,1; 5,4,1; 5,6,1; 6,5,1'";
    Visualizer::open(&format!("{points} --loss hinge --l2 0.1 --lr 0.1"))
        .keys(":goto 5000\n")
        .shows("wandering");
    Visualizer::open("--function 7.913x^2+0.08y^2 --start 1,1 --lr 0.128")
        .shows("0.125")
        .shows("limit 0.126");
    Visualizer::open("--example ravine --vs optimizer=nesterov")
        .keys(":goto 30\n")
        .shows("nesterov diverging");
    let mut singular = Visualizer::open("--example line --loss mae --optimizer newton");
    singular.keys(" ").shows("no inverse").shows("q quit");
}

#[test]
fn another_loss_restarts_a_playing_run_and_plays_on() {
    let mut app = Visualizer::open("--example line");
    app.keys("  p:loss=huber\n");
    assert_eq!((app.app.session.cursor(), app.app.session.playing), (0, true));
}

#[test]
fn settings_that_come_with_a_new_problem_reach_every_run() {
    let mut app = Visualizer::open("--generate line --lr 0.1 --vs batch=1");
    app.keys("v:generate=blobs loss=hinge\n");
    let losses: Vec<_> =
        app.app.session.scene.plans.iter().map(|plan| plan.problem.fit().unwrap().loss.name()).collect();
    assert_eq!(losses, ["hinge"; 2]);
}
