//! Every lesson can be played to its end, and a teacher can write one.

use crate::support::{Visualizer, call_in, flowed};
use gradus::lesson::{self, Task};
use gradus::message::{Lang, Message, number};

fn is_done(app: &Visualizer) -> bool {
    app.app.course.as_ref().unwrap().done
}

#[track_caller]
fn assert_whole(app: &mut Visualizer, prose: &Message) {
    assert!(matches!(prose, Message::Translated(versions) if versions.len() == 3));
    let screen = app.screen();
    assert!(flowed(&screen).contains(&flowed(&prose.say(app.app.profile.lang))), "{screen}");
    assert!(screen.matches('╭').count() == 3, "the three panels are not all there:\n{screen}");
}

#[test]
fn every_lesson_plays_to_its_end_in_every_language() {
    for lang in Lang::ALL {
        let mut app = Visualizer::open("");
        app.app.profile.lang = lang;
        app.keys(":lesson 1\n");
        for name in lesson::names() {
            for (index, page) in lesson::named(name).unwrap().pages.iter().enumerate() {
                let place = format!("{name}, page {}", index + 1);
                assert_eq!(
                    app.app.course.as_ref().map(|course| (course.lesson.name.as_str(), course.index)),
                    Some((name, index))
                );
                assert_whole(&mut app, &page.say);
                assert_eq!(is_done(&app), matches!(page.task, Task::Read), "{place} on arrival");
                page.hint.iter().for_each(|hint| assert_whole(app.keys("t"), hint));
                match &page.task {
                    Task::Read => {}
                    Task::Predict(column) => {
                        let session = &app.app.session;
                        let answer =
                            column.number(&session.history().row(session.cursor() + 1).unwrap()).unwrap();
                        assert!(
                            !is_done(app.keys(&format!(" \n{}\n", answer + 0.37))),
                            "{place} takes a wrong answer"
                        );
                        app.keys(&format!("\n{}\n", number::fixed(answer, 3)));
                    }
                    Task::Reach { solution, .. } => {
                        solution.iter().for_each(|line| _ = app.keys(&format!(":{line}\n")))
                    }
                }
                assert!(is_done(&app), "{place}:\n{}", app.screen());
                page.then.iter().for_each(|then| assert_whole(&mut app, then));
                app.keys("\n");
            }
        }
        assert!(app.app.course.is_none());
    }
}

#[test]
fn a_wrong_prediction_is_diagnosed_and_pages_can_be_skipped() {
    let mut app = Visualizer::open("");
    app.keys(":lesson by-hand\n")
        .hides("0.5")
        .keys("\n1\n")
        .shows("A factor of 2")
        .keys("\n-0,5\n")
        .shows("A sign is reversed");
    app.keys(".").shows("2/5").keys(",0.5\n").shows("Right.").shows("0.5000");
}

#[test]
fn a_version_1_lesson_file_opens_with_its_data() {
    let lesson = gradus::host::files::read_lesson(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/lesson-v1.toml"
    ))
    .unwrap();
    let mut app = Visualizer::open("");
    app.app.begin_lesson(lesson.into(), 0).unwrap();
    assert!(is_done(app.keys("\n\n2.9\n\n:lr=1\n ")));
}

#[test]
fn errors_in_a_lesson_file_give_the_line() {
    let folder = tempfile::tempdir().unwrap();
    for (page, words) in [
        ("sya = 1", "sya"),
        ("predict = 'w'", "theta"),
        ("goal = { status = 'done' }", "converged"),
        ("scene = { lr = -1 }", "lr"),
        ("goal = {", "valid"),
    ] {
        std::fs::write(
            folder.path().join("own.toml"),
            format!("title = 'Own'\n\n[[page]]\nsay = 'Hello'\n{page}"),
        )
        .unwrap();
        call_in(folder.path(), "lesson own.toml", b"").refused(&["own.toml: line 5", words]);
    }
}
