//! A class outlives its teacher's terminal, and the teacher comes back to it.

use crate::class::{Class, TEACHERS_SIZE};
use crate::emulator::Model;
use crate::pty::{Pty, is_restored};
use crate::support::{Folder, GRADUS, assert_lacks};
use crate::wait::poll_until;
use serde_json::Value;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

fn attach_in(model: Model, folder: &Folder) -> Pty {
    Pty::spawn_in(model, &[GRADUS, "attach"], &[("XDG_DATA_HOME", &folder.path(""))], TEACHERS_SIZE)
}

fn attach(class: &Class) -> Pty {
    attach_in(Model::Mute, &class.folder)
}

#[tokio::test(flavor = "multi_thread")]
async fn students_work_on_after_a_hang_up_and_the_teacher_returns_to_the_same_screen() {
    let mut class = Class::begin(&[]);
    let mut ana = class.join("ana").await;
    let before = class.teacher.shows("1 here").send("  \t").shows("Data and model").shows("t = 2").text();
    class.teacher.hang_up();
    ana.shows("not connected").await;
    ana.send("  ").await;
    ana.shows("t = 4").await;
    let mut bia = class.join("bia").await;
    bia.shows("t = 2").await;

    let mut teacher = attach(&class);
    teacher.shows("2 here");
    let top = |screen: &str| screen.lines().skip(2).take(10).collect::<String>();
    teacher.wait_until("the screen as it was", |pty| top(&pty.text()) == top(&before));
    bia.hides("not connected").await;
    teacher.send(" ");
    bia.shows("t = 3").await;

    teacher.send("qy").shows("gradus marks");
    ana.assert_sent_away("The class has ended").await;
    assert!(teacher.wait_for_exit().success() && is_restored(teacher.screen()));
    assert!(class.teacher.wait_for_exit().success());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_poll_takes_answers_while_the_teacher_is_away() {
    let mut class = Class::begin(&[]);
    let mut ana = class.join("ana").await;
    class.teacher.send(":poll Which way? | up | down\r").shows("0 answers").hang_up();
    ana.shows("not connected").await;
    ana.send("b\r").await;
    attach(&class).shows("1 answer.").send(":reveal b\r").shows("Right: 1 of 1");
    ana.shows("is right").await;
}

#[test]
fn the_seat_goes_to_the_latest_terminal_and_the_first_can_take_it_back_but_not_end_the_class() {
    let mut class = Class::begin(&[]);
    let mut second = attach(&class);
    second.shows("t = 0").send(" ").shows("t = 1");
    class.teacher.shows("brings it back").send("\x03qy ");
    assert_lacks(&class.teacher.text(), "t = ");
    class.teacher.send("\r").shows("t = 1");
    second.shows("goes on without this terminal");
    assert!(second.wait_for_exit().success() && is_restored(second.screen()));
}

#[test]
fn a_terminal_that_attaches_is_asked_what_it_can_show_and_may_hang_up_too() {
    let mut class = Class::begin(&[]);
    class.teacher.hang_up();
    attach_in(Model::Kitty, &class.folder).shows_pictures().send(" ").shows("t = 1");
    let mut third = attach(&class);
    third.shows("t = 1");
    assert!(!third.terminal.has_pictures());
}

#[test]
fn the_socket_is_in_a_folder_of_the_teachers_alone_and_goes_with_the_class() {
    let mut class = Class::begin(&[]);
    let listing = fs::read_dir(class.folder.path("gradus/running")).unwrap().next().unwrap().unwrap().path();
    let contents: Value = serde_json::from_slice(&fs::read(&listing).unwrap()).unwrap();
    let socket_folder = Path::new(contents["socket"].as_str().unwrap()).parent().unwrap();
    assert_eq!(fs::metadata(socket_folder).unwrap().mode() & 0o777, 0o700);
    class.teacher.send("qy").wait_for_exit();
    assert!(!socket_folder.exists() && !listing.exists());
    class.folder.call("attach").assert_refused(&["no class"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_class_ends_by_itself_only_with_neither_teacher_nor_students() {
    const SEVERAL_TIMES_ITS_PATIENCE: std::time::Duration = std::time::Duration::from_secs(2);

    let mut class = Class::begin(&["--end-after", "0.005"]);
    tokio::time::sleep(SEVERAL_TIMES_ITS_PATIENCE).await;
    let mut ana = class.join("ana").await;
    class.teacher.hang_up();
    tokio::time::sleep(SEVERAL_TIMES_ITS_PATIENCE).await;
    ana.send(" ").await;
    ana.shows("t = 1").await;
    ana.drop_connection().await;
    assert!(class.teacher.wait_for_exit().success());
    poll_until("the listing to go", || {
        fs::read_dir(class.folder.path("gradus/running")).unwrap().count() == 0
    });
}
