//! Whatever is done in the visualizer, the printed command and the saved file give the same rows again.

use crate::support::{Folder, Key, Run, Visualizer, read_setup, scene_from, seeded};
use gradus::descent::History;
use gradus::setup::Scene;
use proptest::prelude::{Strategy, prop, prop_oneof, proptest};

const SCENES: [&str; 16] = [
    "--generate xor --rows 30 --hidden 3,2 --steps 300",
    "--generate spiral --rows 30 --classes 3 --hidden 5 --holdout 0.3 --batch 4 --optimizer adam --vs hidden=2",
    "--points '1,2; 2,3; 4,9; 5,9' --hidden 2 --activation relu --batch 1",
    "--example lasso",
    "--example overfitting",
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
const LINES: [&str; 62] = [
    "hidden=3", "hidden=none", "vs hidden=2,2", "vs degree=2", "degree=3", "holdout=0.3", "patience=2", "l1=0.1", "clip=0.5",
    "loss=softmax", "activation=relu", "init=zeros", "optimizer=coordinate", "view=network", "view=gradient", "view=weights",
    "goto 280", "check",
    "vs seed=3", "vs momentum=0.5", "vs batch=1 order=cyclic", "vs standardize", "vs start=random", "optimizer=bfgs", "optimizer=gd",
    "order=random", "tol=auto", "tol=", "subject-to=", "model=", "loss=huber delta=2", "points=1,2; 3,5",
    "lr=1/3", "lr=auto", "lr=50", "optimizer=adam", "optimizer=newton", "optimizer=sgd", "optimizer=svrg", "optimizer=nesterov",
    "batch=2", "batch=full", "schedule=cosine", "schedule=1-t/T", "steps=7", "epochs=2", "tol=0.1", "l2=0.5", "penalty=3",
    "line-search=exact", "loss=hinge", "standardize", "start=random", "seed=4", "vs lr=0.01", "vs optimizer=adagrad", "drop",
    "goto 30", "function=abs(x)/y", "subject-to=x>=1", "example=ravine", "at 2:lr=0.02",
];

/// A key that is listed more often is pressed more often.
const CHARACTERS: &str = "      nnp<>++--rRxeddbbscayvFzZwmigl?,.t[]{}";
const NAMED_KEYS: [Key; 11] = [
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

#[derive(Clone, Debug)]
enum Input {
    Key(Key),
    PromptLine(&'static str),
    Tick { steps: u64 },
    Click([f64; 2]),
}

impl Input {
    fn give_to(self, app: &mut Visualizer) {
        match self {
            Self::Key(key) => app.press(key),
            Self::PromptLine(line) => app.press(Key::Esc).keys(&format!(":{line}\n")),
            Self::Tick { steps } => app.tick(steps),
            Self::Click(point) => app.click(point),
        };
    }
}

fn inputs() -> impl Strategy<Value = Input> {
    let characters: Vec<Key> = CHARACTERS.chars().map(Key::Char).collect();
    prop_oneof![
        8 => prop::sample::select(characters).prop_map(Input::Key),
        4 => prop::sample::select(NAMED_KEYS.to_vec()).prop_map(Input::Key),
        3 => prop::sample::select(LINES.to_vec()).prop_map(Input::PromptLine),
        1 => (1u64..20).prop_map(|steps| Input::Tick { steps }),
        1 => (-3.0..3.0, -3.0..3.0).prop_map(|(x, y)| Input::Click([x, y])),
    ]
}

fn row_bits(history: &History, t: u64) -> Vec<u64> {
    let row = history.row(t).unwrap();
    let numbers = [row.theta, row.gradient, &[row.loss, row.rate]].concat();
    numbers.into_iter().map(f64::to_bits).collect()
}

fn assert_command_replays(app: &Visualizer) {
    let session = app.session();
    let command = app.scene().lasting(session.reached()).unwrap().command();
    let scene = scene_from(&command).unwrap_or_else(|error| panic!("{command}: {error:?}"));
    let replayed = Run::of_plan(&scene.plans[app.focus()]).history;
    assert_eq!(replayed.len(), session.reached() + 1, "the number of rows of {command}");
    for t in 0..replayed.len() {
        assert_eq!(row_bits(&replayed, t), row_bits(session.history(), t), "row {t} of {command}");
    }
}

fn assert_saved_file_reopens(app: &mut Visualizer) {
    let original = app.session().clone();
    let folder = Folder::new();
    let path = folder.path("saved.toml");
    app.discard_effects();
    app.press(Key::Esc).keys(&format!(":save {path}\n")).perform_file_effects();
    let Ok(saved) = std::fs::read_to_string(&path) else { panic!("nothing was saved:\n{}", app.screen()) };

    let reopened = Visualizer::with_scene(Scene::open(read_setup(&path).unwrap()).unwrap());
    assert_eq!(reopened.session().place(), original.place(), "{saved}");
    for (after, before) in reopened.session().traces().iter().zip(original.traces()) {
        for t in 0..=before.row.t.min(after.row.t) {
            assert_eq!(row_bits(after.history, t), row_bits(before.history, t), "row {t} of {saved}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn after_any_input_the_printed_command_and_the_saved_file_give_the_same_rows(
        settings in prop::sample::select(SCENES.to_vec()),
        inputs_and_sizes in prop::collection::vec((inputs(), 0u16..170, 0u16..50), 1..40),
    ) {
        let mut app = Visualizer::open(settings);
        app.limit_history_steps(2_000);
        for (input, width, height) in inputs_and_sizes {
            input.give_to(&mut app);
            // Drawing must not panic, in any state or at any size.
            app.screen_at([width, height]);
        }
        assert_command_replays(&app);
        assert_saved_file_reopens(&mut app);
    }
}
