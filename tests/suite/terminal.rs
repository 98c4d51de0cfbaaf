//! Journeys through the real binary in a pseudo-terminal.

use crate::pty::{self, PATIENCE, Pty};
use crate::support::{self, GRADUS};
use rustix::process::{Pid, Signal, kill_process};
use std::io::Read;
use std::time::{Duration, Instant};

fn gradus(arguments: &[&str], variables: &[(&str, &str)]) -> Pty {
    let mut pty = Pty::spawn(&[&[GRADUS], arguments].concat(), variables, [80, 24]);
    pty.shows("q quit");
    pty
}

#[track_caller]
fn assert_restored(pty: &mut Pty) {
    pty.until(|pty| !pty.parser.screen().alternate_screen() && !pty.parser.screen().hide_cursor());
    assert_eq!(pty.parser.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    assert!(format!("{:?}", pty.master.get_termios().unwrap().local_flags).contains("ICANON"));
}

#[test]
fn quitting_restores_the_terminal_and_prints_a_command_that_replays() {
    let mut pty = gradus(&[], &[]);
    pty.send("M  +++ ").shows("converged").send("q").shows("--steps 3");
    assert_restored(&mut pty);
    assert!(pty.child.wait().unwrap().success());
    let text = pty.text();
    let command = &text[text.find("gradus run").unwrap() + "gradus run".len()..];
    assert_eq!(support::numbers(&support::last(&support::run(command))["theta"]), [2.0]);
}

#[test]
fn the_timer_plays_to_convergence_and_then_nothing_is_written() {
    let mut pty = gradus(&["--play", "--speed", "200"], &[]);
    pty.shows("t = 54 / 1000  paused  converged").send("?").shows("Keys").send("\x1b").shows("q quit");
    while pty.read(Duration::from_millis(200)) {}
    assert!(!pty.read(Duration::from_millis(600)));
}

#[test]
fn queued_keys_are_all_applied_and_drawn_together() {
    let mut pty = gradus(&["--lr", "0.001"], &[]);
    pty.send(&" ".repeat(500)).shows("t = 500 /");
    assert!(pty.bytes.len() < 20_000, "{} bytes", pty.bytes.len());
}

#[test]
fn a_signal_restores_the_terminal() {
    let mut pty = gradus(&[], &[]);
    kill_process(Pid::from_raw(pty.child.process_id().unwrap() as i32).unwrap(), Signal::TERM).unwrap();
    assert_restored(&mut pty);
    assert!(pty.child.wait().unwrap().signal().is_some());
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_fg_redraws() {
    let mut pty = Pty::spawn(&["sh", "-i"], &[("PS1", "ready> "), ("ENV", "")], [80, 24]);
    pty.shows("ready>")
        .send(&format!("{GRADUS}\n"))
        .shows("q quit")
        .send(" ")
        .shows("t = 1 /")
        .send("\x1a")
        .shows("Stopped");
    assert!(!pty.parser.screen().alternate_screen());
    pty.send("fg\n")
        .shows("t = 1 /")
        .shows("Hyperparameters")
        .send(" ")
        .shows("t = 2 /")
        .send("q")
        .shows("--steps 2");
}

#[test]
fn the_process_ends_when_the_terminal_goes_even_if_sighup_never_comes() {
    let pair = portable_pty::native_pty_system().openpty(pty::size([80, 24])).unwrap();
    // The shell leads the session, so it gets the SIGHUP, and ignores it.
    let mut child = pair
        .slave
        .spawn_command(pty::command(&["sh", "-c", &format!("trap '' HUP; {GRADUS}; true")], &[]))
        .unwrap();
    pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 500]).unwrap();
    drop(pair);
    let began = Instant::now();
    while child.try_wait().unwrap().is_none() {
        assert!(began.elapsed() < PATIENCE, "still running");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn resizing_down_to_nothing_and_back() {
    let mut pty = gradus(&[], &[]);
    for size in [[0, 0], [1, 1], [300, 2], [39, 11], [40, 12], [80, 24]] {
        pty.master.resize(pty::size(size)).unwrap();
        pty.send(" ");
    }
    pty.shows("t = 6 / 1000").shows("Hyperparameters");
}

#[test]
fn a_poor_terminal_gets_only_what_it_can_show() {
    let output = |variables| {
        String::from_utf8(gradus(&["--example", "disc"], variables).send(" ").shows("t = 1").bytes.clone())
            .unwrap()
    };
    let plain = output(&[("LC_ALL", "C"), ("NO_COLOR", "1")]);
    assert!(
        plain.is_ascii() && plain.contains("\x1b[1m") && !plain.contains("38;") && !plain.contains("[31m")
    );
    let console = output(&[("TERM", "linux")]);
    assert!(
        !console.contains("38;")
            && !console.contains(|c| ('\u{2800}'..='\u{28ff}').contains(&c) || "◉╭∂⁽".contains(c))
    );
    assert!(output(&[("COLORTERM", "truecolor")]).contains("38;2;") && !output(&[]).contains("38;2;"));
}

#[test]
fn keys_work_after_piped_data_and_files_are_replaced_only_when_asked() {
    let folder = tempfile::tempdir().unwrap();
    let (path, script) = (
        folder.path().join("rows.csv"),
        format!("cd {}; printf 'a;b\\n1;2,5\\n2;4\\n' | {GRADUS} --data -", folder.path().display()),
    );
    std::fs::write(&path, "old").unwrap();
    let mut pty = Pty::spawn(&["sh", "-c", &script], &[], [80, 24]);
    pty.shows("Predicting b from a")
        .send("  :export rows.csv\r")
        .shows("Replace it?")
        .send("n")
        .shows("Nothing was written");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    pty.send(":export rows.csv\r").shows("Replace it?").send("y").shows("Wrote rows.csv");
    assert_eq!(std::fs::read_to_string(&path).unwrap().lines().count(), 4);
    pty.send(":data=rows.csv target=loss features=w\r").shows("Predicting loss from w");
}

#[test]
fn an_output_option_prints_rows_even_on_a_terminal() {
    Pty::spawn(&[GRADUS, "--steps", "1", "--format", "csv"], &[], [80, 24]).shows("1,0.5,-3.75,2.8125,0.1");
}

#[test]
fn a_click_moves_the_start_once_the_mouse_is_asked_for() {
    let mut pty = gradus(&[], &[]);
    pty.send("M")
        .shows("Mouse on")
        .send("\x1b[<0;38;10M")
        .until(|pty| !pty.text().contains("-5.0000") && pty.text().contains("t = 0"));
}

#[test]
fn the_wheel_zooms() {
    let mut pty = gradus(&[], &[]);
    assert!(!pty.text().contains("2.2"));
    pty.send("M").shows("Mouse on").send(&"\x1b[<64;22;10M".repeat(10)).shows("2.2");
}

#[test]
fn a_lesson_resumes_where_it_was_left() {
    let folder = tempfile::tempdir().unwrap();
    let open = |arguments: &[&str]| {
        gradus(
            arguments,
            &[("XDG_DATA_HOME", folder.path().to_str().unwrap()), ("HOME", folder.path().to_str().unwrap())],
        )
    };
    open(&["lesson", "rate"]).send("..").shows("3/5").send("q").shows("gradus run").child.wait().unwrap();
    open(&["lesson"]).shows("The learning rate · 3/5");
}

#[test]
fn a_slow_change_says_so_and_can_be_given_up() {
    let mut pty = gradus(&["--generate", "wave", "--rows", "2000000", "--lr", "0.1"], &[]);
    let terms: Vec<String> = (1..=150).map(|k| format!("a{k}*sin(w{k}*x)")).collect();
    pty.send(&format!(":model={} optimizer=newton\r", terms.join("+"))).shows("Esc gives up");
    // Esc counts only once the notice has been up long enough to be read.
    while pty.text().contains("Esc gives up") {
        pty.send("\x1b").read(Duration::from_millis(200));
    }
    pty.send(" ").shows("t = 1 /").shows("h(x) = wx + b");
}

#[test]
fn keys_typed_during_a_change_follow_it_in_order() {
    let mut pty = gradus(&["--generate", "blobs", "--rows", "1000000", "--lr", "0.1"], &[]);
    pty.send(":loss=logistic\r  + ")
        .shows("t = 3 /")
        .send("q")
        .shows("--loss logistic --lr 0.1 --steps 3 --at '2:lr=0.2'");
}

#[test]
fn a_save_that_fails_as_the_program_quits_is_reported_and_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let mut pty = gradus(&[], &[]);
    pty.send(&format!(":save {}/missing/s.toml\rq", folder.path().display()));
    pty.until(|pty| !pty.parser.screen().alternate_screen() && pty.text().contains("gradus run"));
    assert!(pty.text().replace('\n', "").contains("s.toml was not written"), "{}", pty.text());
    assert_eq!(pty.child.wait().unwrap().exit_code(), 2);
}

#[test]
fn instances_side_by_side_keep_each_others_progress() {
    let folder = tempfile::tempdir().unwrap();
    let home = [("XDG_DATA_HOME", folder.path().to_str().unwrap())];
    let names = gradus::lesson::names();
    let mut open: Vec<Pty> =
        names.iter().map(|name| Pty::spawn(&[GRADUS, "lesson", name], &home, [80, 24])).collect();
    for pty in &mut open {
        pty.shows("· 1/");
    }
    for pty in &mut open {
        pty.send(".q");
    }
    for pty in &mut open {
        assert!(pty.child.wait().unwrap().success());
    }
    let progress = std::fs::read_to_string(folder.path().join("gradus/progress.toml")).unwrap();
    assert!(names.iter().all(|name| progress.contains(&format!("{name} = 1"))), "{progress}");
}

#[test]
fn quitting_at_the_question_whether_to_replace_a_file_says_that_it_was_not_written() {
    let old = tempfile::NamedTempFile::new().unwrap();
    let mut pty = gradus(&[], &[]);
    pty.send(&format!(":save {}\r", old.path().display()))
        .shows("Replace it?")
        .send("\x03")
        .shows("was not written");
    assert_eq!(pty.child.wait().unwrap().exit_code(), 2);
}
