//! A class's record: what it keeps, what it survives, and the marks that come of it.

use crate::class::{Class, PASSCODE};
use crate::student::{self, is_passcode_accepted};
use crate::support::{Folder, assert_contains, assert_lacks, fixture, unwrap_lines};
use crate::wait::poll_until;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::MetadataExt;

const RECORD: &str = "term/record.jsonl";
const LESSON: &str = r#"title = "Ours"
[[page]]
scene = { data = "points.csv", no-intercept = true, lr = 0.1 }
say = "Where to?"
predict = "theta"
[[page]]
say = "Now converge."
goal = { status = "converged", within = 1 }
solution = ["lr=0.4", "goto 1"]
"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("class.txt", "Ana García\nRui\nEva\n");
    folder.write("points.csv", "x,y\n1,2\n2,4\n");
    folder.write("ours.toml", LESSON);
    folder
}

/// With its record in `term`. A word with a dot in it is a file of the folder.
fn recorded(folder: Folder, options: &str) -> Class {
    let words = format!("--record ./term {options}");
    let in_folder = |word: &str| if word.contains('.') { folder.path(word) } else { word.to_owned() };
    let words: Vec<String> = words.split_whitespace().map(in_folder).collect();
    Class::begin_in(folder, &words.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Once the record has `last_words`.
fn killed(mut class: Class, last_words: &str) -> Folder {
    poll_until(last_words, || class.folder.read(RECORD).contains(last_words));
    kill_process(Pid::from_raw(class.teacher.process_id() as i32).unwrap(), Signal::KILL).unwrap();
    class.teacher.wait_for_exit();
    class.folder
}

fn passcodes(folder: &Folder) -> Vec<String> {
    let printed = folder.call("passcodes term --format json").json();
    printed["students"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["passcode"].as_str().unwrap().to_owned())
        .collect()
}

fn marks(folder: &Folder) -> Value {
    folder.call("marks term --format json").json()["students"].take()
}

#[tokio::test(flavor = "multi_thread")]
async fn after_kill_9_the_record_alone_brings_back_the_passcodes_the_scene_and_every_copy_and_page() {
    let mut class = recorded(folder(), "--students class.txt --lesson ours.toml");
    let codes = passcodes(&class.folder);
    let mut ana = class.join_with("ana-garcia", &codes[0]).await;
    ana.send("0.5\r\r:lr=0.2\r").await;
    ana.shows("Now converge").await;
    class.teacher.send(":function=x^4 start=1 lr=0.01\r   :say Back soon.\r").shows("Back soon");
    let mut rui = class.join_with("rui", &codes[1]).await;
    rui.send(":lr=0.02\r:goto 7\r").await;
    rui.shows("t = 7").await;
    let folder = killed(class, "\"cursor\":7");
    folder.call("attach").assert_refused(&["gradus serve --record"]);

    let mut class = recorded(folder, "");
    class.teacher.shows("x⁴").shows("t = 3").shows("Back soon");
    let mut ana = class.join_with("Ana García", &codes[0]).await;
    ana.shows("Ours · 2/2").await;
    ana.send(" ").await;
    ana.shows("1.0000").await;
    let mut rui = class.join_with("rui", &codes[1]).await;
    rui.shows("t = 7").await;
    rui.shows("0.02").await;
    assert!(!is_passcode_accepted(&mut student::connect(class.port).await, "eve", PASSCODE).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_torn_last_entry_is_told_of_and_loses_nothing_before_it() {
    let class = recorded(folder(), "");
    let mut ana = class.join("ana").await;
    ana.send(":goto 5\r").await;
    poll_until("step 5", || class.folder.read(RECORD).contains("\"cursor\":5"));
    ana.send(":goto 9\r").await;
    let folder = killed(class, "\"cursor\":9");
    let whole = folder.read(RECORD);
    folder.write(RECORD, &whole[..whole.len() - 10]);

    let class = recorded(folder, "");
    assert_contains(&unwrap_lines(&class.teacher.text()), "last entry was cut short");
    class.join("ana").await.shows("t = 5").await;
    assert_eq!(class.folder.call("marks term").stderr.lines().count(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_open_poll_and_a_removal_outlast_a_crash() {
    let mut class = recorded(folder(), "");
    let mut ana = class.join("ana").await;
    let _eve = class.join("eve").await;
    class.teacher.send(":remove eve\r").shows("everyone else stays").send(" :poll\r");
    let new_passcode = class.teacher.word_after("passcode ")[..8].to_owned();
    ana.shows("Poll:").await;
    ana.send("7/8\r").await;

    let mut class = recorded(killed(class, "voted"), "");
    assert!(!is_passcode_accepted(&mut student::connect(class.port).await, "eve", PASSCODE).await);
    let mut ana = class.join_with("ana", &new_passcode).await;
    class.teacher.shows("1 answer.").send(" ");
    ana.shows("Your answer, 7/8, is right").await;
}

#[tokio::test(flavor = "multi_thread")]
#[cfg(target_os = "linux")]
async fn a_record_that_cannot_grow_is_told_of_stays_whole_and_catches_up() {
    use rustix::process::{Resource, Rlimit, prlimit};

    let mut class = recorded(folder(), "");
    let mut ana = class.join("ana").await;
    poll_until("the joining", || class.folder.read(RECORD).contains("joined"));
    let before = class.folder.read(RECORD);
    let server = Pid::from_raw(class.teacher.process_id() as i32);
    let limit_to = |current| prlimit(server, Resource::Fsize, Rlimit { current, maximum: None }).unwrap();
    limit_to(Some(before.len() as u64 + 20));
    ana.send(":goto 5\r").await;
    ana.shows("t = 5").await;
    class.teacher.shows("The record cannot be written");
    assert!(class.folder.read(RECORD).starts_with(&before));

    limit_to(None);
    class.teacher.shows("nothing is missing");
    recorded(killed(class, "\"cursor\":5"), "").join("ana").await.shows("t = 5").await;
}

#[test]
fn the_default_record_is_its_owners_alone_and_one_record_serves_one_class() {
    let class = Class::begin(&[]);
    let record = fs::read_dir(class.folder.path("gradus/classes")).unwrap().next().unwrap().unwrap().path();
    let modes =
        [record.clone(), record.join("record.jsonl")].map(|path| fs::metadata(path).unwrap().mode() & 0o777);
    assert_eq!(modes, [0o700, 0o600]);
    let second = format!("serve --headless --listen 127.0.0.1:0 --record {}", record.display());
    class.folder.call(&second).assert_refused(&["gradus attach"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_host_with_nowhere_to_keep_a_record_opens_and_says_so_to_both_sides() {
    let folder = Folder::new();
    folder.write("gradus", "in the way");
    let class = Class::begin_in(folder, &["--headless"]);
    assert_contains(&class.teacher.text(), "no record");
    class.join("ana").await.shows("No record").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn passcodes_that_were_printed_beforehand_open_only_their_own_name() {
    let folder = folder();
    folder.call("passcodes term --students class.txt").assert_status(0);
    let codes = passcodes(&folder);
    let mut class = recorded(folder, "");
    assert!(!is_passcode_accepted(&mut student::connect(class.port).await, "rui", &codes[2]).await);
    let mut first = class.join_with("rui", &codes[1]).await;
    first.shows("Recorded for the teacher").await;
    first.send("  ").await;
    first.shows("t = 2").await;
    class.join_with("rui", &codes[1]).await.shows("t = 2").await;
    first.assert_sent_away("another terminal").await;
    assert_lacks(&class.teacher.send("k").shows("not come").text(), &codes[0]);
}

#[tokio::test(flavor = "multi_thread")]
#[cfg(target_os = "linux")]
async fn a_name_from_elsewhere_gets_none_of_its_work_until_the_teacher_lets_it_in() {
    let mut class = recorded(folder(), "");
    let mut ana = class.join("ana").await;
    ana.send("    ").await;
    ana.shows("t = 4").await;
    ana.drop_connection().await;

    let mut connection = student::connect_from([127, 0, 0, 2].into(), class.port).await;
    assert!(is_passcode_accepted(&mut connection, "ana", PASSCODE).await);
    let mut claimant =
        student::Student::sit_down(connection, crate::emulator::Model::Mute, [80, 24], &[]).await;
    claimant.shows("here as ana-2").await;
    claimant.shows("t = 0").await;
    class
        .teacher
        .shows("1 asks for a name")
        .send("k")
        .shows("asks to be ana")
        .send("a")
        .shows("127.0.0.2")
        .send("y");
    claimant.shows("t = 4").await;
    class.teacher.shows("1 of 1 here");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_headless_course_keeps_each_students_page_and_a_teachers_new_subject_calls_them_in() {
    let class = recorded(folder(), "--headless --lesson ours.toml --lesson slope");
    let mut ana = class.join("ana").await;
    ana.send("0.5\r\r").await;
    let class = recorded(killed(class, "},\"page\":{\"lesson\":\"ours.toml\",\"page\":2"), "--headless");
    class.join("ana").await.shows("Ours · 2/2").await;
    class.join("rui").await.shows("Ours · 1/2").await;

    let class = recorded(killed(class, "rui"), "--function x^4");
    let mut ana = class.join("ana").await;
    ana.shows("x⁴").await;
    ana.send("f").await;
    ana.shows("Ours · 2/2").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_roster_and_the_marks_say_who_came_who_was_right_and_who_reached_the_goal() {
    let mut class = recorded(folder(), "--students class.txt");
    let codes = passcodes(&class.folder);
    let mut ana = class.join_with("ana-garcia", &codes[0]).await;
    let mut rui = class.join_with("rui", &codes[1]).await;
    class.teacher.send(":poll Which way? | up | down\r");
    for (student, vote) in [(&mut ana, "a\r"), (&mut rui, "b\r")] {
        student.shows("Which way?").await;
        student.send(vote).await;
    }
    class.teacher.shows("2 answers").send(":reveal a\r:assign One step. status=converged within=1\r");
    for (student, keys) in [(&mut ana, ":lr=0.4\r "), (&mut rui, " !")] {
        student.shows("One step.").await;
        student.send(keys).await;
    }
    class.teacher.shows("Done: 1.").shows("1 hand is up").send("k").shows("▶ Rui         hand up, wrong");
    rui.shows("Your hand is up").await;
    class.teacher.send("a");
    rui.hides("Your hand is up").await;
    class.teacher.send("kqy").wait_for_exit();

    let marks = marks(&class.folder);
    let column =
        |name: &str| marks.as_array().unwrap().iter().map(|row| row[name].clone()).collect::<Value>();
    assert_eq!(column("score"), json!([1.0, 0.0, null]));
    assert_eq!(column("cause"), json!([null, null, "absent"]));
    assert_eq!(column("poll_1"), json!(["A", "B", null]));
    assert_eq!(column("goal_1"), json!(["done", null, null]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_record_of_format_one_opens_whole() {
    let folder = folder();
    fs::create_dir(folder.path("term")).unwrap();
    fs::copy(fixture("record-v1.jsonl"), folder.path(RECORD)).unwrap();
    let printed = folder.call("marks term --format csv");
    assert_eq!(printed.stdout, fs::read_to_string(fixture("record-v1.csv")).unwrap());
    assert_lacks(&printed.stderr, "could not be read");

    let mut class = recorded(folder, "");
    class.teacher.shows("t = 1").shows("One step.");
    let mut ana = class.join_with("ana", "kq7m2x4p").await;
    ana.shows("Done.").await;
}
