//! Every lesson can be played to its end, and a teacher can write one.

use crate::support::{Folder, LessonPage, Visualizer, assert_contains, fixture, read_lesson, unwrap_lines};
use gradus::lesson::{self, Page, Task};
use gradus::message::{Lang, Message, number};
use gradus::report::Column;

/// The prose is in every language, and fits on the screen beside the three panels.
#[track_caller]
fn assert_shown_whole(app: &Visualizer, prose: &Message) {
    let Message::Translated(versions) = prose else { panic!("{prose:?} is not translated") };
    assert_eq!(versions.len(), 3, "the number of languages of {prose:?}");
    let screen = app.screen();
    assert_contains(&unwrap_lines(&screen), &unwrap_lines(&prose.say(app.lang())));
    assert_eq!(screen.matches('╭').count(), 3, "the number of panels on:\n{screen}");
}

/// Tries to step past the question and gives a wrong answer, and then gives the right one.
fn predict(app: &mut Visualizer, column: Column, place: &str) {
    let session = app.session();
    let next_row = session.history().row(session.cursor() + 1).unwrap();
    let answer = column.number(&next_row).unwrap();

    app.keys(&format!(" \n{}\n", answer + 0.37));
    assert!(!app.is_page_done(), "{place} takes a wrong answer");
    app.keys(&format!("\n{}\n", number::fixed(answer, 3)));
}

fn play_page(app: &mut Visualizer, page: &Page, place: &str) {
    assert_shown_whole(app, &page.say);
    let is_only_read = matches!(page.task, Task::Read);
    assert_eq!(app.is_page_done(), is_only_read, "whether {place} is done on arrival");

    if let Some(hint) = &page.hint {
        app.keys("t");
        assert_shown_whole(app, hint);
    }
    match &page.task {
        Task::Read => {}
        Task::Predict(column) => predict(app, *column, place),
        Task::Reach { solution, .. } => {
            for line in solution {
                app.keys(&format!(":{line}\n"));
            }
        }
    }
    assert!(app.is_page_done(), "{place} is not done:\n{}", app.screen());
    if let Some(conclusion) = &page.then {
        assert_shown_whole(app, conclusion);
    }
}

fn play_every_lesson(lang: Lang) {
    let mut app = Visualizer::open("");
    app.set_lang(lang);
    app.keys(":lesson 1\n");
    for name in lesson::names() {
        for (index, page) in lesson::named(name).unwrap().pages.iter().enumerate() {
            assert_eq!(app.lesson_page(), Some(LessonPage { lesson: name, index }));
            play_page(&mut app, page, &format!("page {} of {name} in {lang:?}", index + 1));
            app.keys("\n");
        }
    }
    assert_eq!(app.lesson_page(), None, "the course does not end in {lang:?}");
}

#[test]
fn every_lesson_plays_to_its_end_in_every_language() {
    for lang in Lang::ALL {
        play_every_lesson(lang);
    }
}

#[test]
fn a_wrong_prediction_is_diagnosed() {
    let mut app = Visualizer::open("");
    app.keys(":lesson by-hand\n").hides("0.5");
    app.keys("\n1\n").shows("A factor of 2");
    app.keys("\n-0,5\n").shows("A sign is reversed");
}

#[test]
fn a_page_can_be_skipped_after_wrong_answers_and_come_back_to() {
    let mut app = Visualizer::open("");
    app.keys(":lesson by-hand\n").keys("\n1\n").keys("\n-0,5\n");
    app.keys(".").shows("2/5");
    app.keys(",").keys("0.5\n").shows("Right.").shows("0.5000");
}

#[test]
fn a_version_1_lesson_file_opens_with_its_data() {
    let mut app = Visualizer::open("");
    app.begin_lesson(read_lesson(&fixture("lesson-v1.toml")).unwrap());
    // Turn the first page, answer and turn the second, and reach the goal of the third.
    app.keys("\n").keys("\n2.9\n\n").keys(":lr=1\n ");
    assert!(app.is_page_done(), "{}", app.screen());
}

#[test]
fn errors_in_a_lesson_file_give_the_line() {
    let cases = [
        ("sya = 1", "sya"),
        ("predict = 'w'", "theta"),
        ("goal = { status = 'done' }", "converged"),
        ("scene = { lr = -1 }", "lr"),
        ("goal = {", "valid"),
    ];
    let folder = Folder::new();
    for (line, word) in cases {
        folder.write("own.toml", format!("title = 'Own'\n\n[[page]]\nsay = 'Hello'\n{line}"));
        folder.call("lesson own.toml").assert_refused(&["own.toml: line 5", word]);
    }
}

#[test]
fn the_setting_that_a_page_asks_for_is_in_the_panel_at_80_by_24() {
    let pages = [
        ("momentum", ".", "momentum β"),
        ("constraints", "...", "penalty μ"),
        ("batches", "...", "│  batch "),
        ("svm", "...", "l2 λ"),
    ];
    for (lesson, keys, label) in pages {
        Visualizer::open("").keys(&format!(":lesson {lesson}\n{keys}")).shows(label);
    }
}

#[test]
fn a_page_has_no_forecast_until_it_is_tuned_or_asked_for() {
    let mut app = Visualizer::open("");
    app.keys(":lesson slope\n").hides("forecast").keys("+").shows("forecast");
    app.keys("R").hides("forecast").keys("u").shows("converges in");
}

#[test]
fn the_saddle_lesson_has_a_surface_that_is_lower_in_front_than_at_its_centre() {
    let screen = Visualizer::open("").keys(":lesson stopping\n...\t").screen();
    let (_, heights) = screen.split_once("height: f, ").unwrap();
    let ends: Vec<f64> = heights.split(' ').take(3).filter_map(|word| word.parse().ok()).collect();
    assert!(ends[0] < -0.5 && ends[1] < 5.0, "{screen}");
}
