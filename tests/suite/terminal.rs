//! Journeys through the real binary in a pseudo-terminal.

use crate::pty::{self, Pty};
use crate::support::{
    DEFAULT_SIZE, Folder, GRADUS, assert_below, assert_contains, assert_lacks, final_theta,
};
use crate::wait::{Background, poll_for, poll_until};
use gradus::lesson;
use rustix::process::{Pid, Signal, kill_process};
use std::io::Read;
use std::time::Duration;

const ESC: &str = "\x1b";
const CTRL_C: &str = "\x03";
const CTRL_Z: &str = "\x1a";

/// Returns once the first frame is on the screen.
fn open(arguments: &[&str], variables: &[(&str, &str)]) -> Pty {
    let mut pty = Pty::spawn(&[&[GRADUS], arguments].concat(), variables, DEFAULT_SIZE);
    pty.shows("q quit");
    pty
}

#[track_caller]
fn assert_restored(pty: &mut Pty) {
    pty.wait_until("the shell's screen", |pty| pty::is_restored(pty.screen()));
    assert_eq!(pty.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    let flags = pty.master.get_termios().unwrap().local_flags;
    assert_contains(&format!("{flags:?}"), "ICANON");
}

/// With the mouse on, takes two steps, raises the rate to 0.4, takes the step that converges, and quits.
fn quit_after_tuning() -> Pty {
    let mut pty = open(&[], &[]);
    pty.send("M  +++ ").shows("converged");
    pty.send("q").shows("--steps 3");
    pty
}

#[test]
fn quitting_restores_the_terminal() {
    let mut pty = quit_after_tuning();
    assert_restored(&mut pty);
    assert_eq!(pty.wait_for_exit().exit_code(), 0);
}

#[test]
fn quitting_prints_a_command_that_replays() {
    let mut pty = quit_after_tuning();
    pty.wait_until("the whole command", |pty| pty.bytes.ends_with(b"\n"));
    let text = pty.text();
    let (_, settings) = text.split_once("gradus run").unwrap();
    assert_eq!(final_theta(settings), [2.0]);
}

#[test]
fn the_timer_plays_to_convergence_and_then_nothing_is_written() {
    let mut pty = open(&["--play", "--speed", "200"], &[]);
    pty.shows("t = 54 / 1000  paused  converged");
    pty.send("?").shows("Keys");
    pty.send(ESC).shows("q quit");
    pty.wait_for_silence(Duration::from_millis(200));
    assert!(!pty.read(Duration::from_millis(600)), "an idle screen is still being drawn");
}

#[test]
fn queued_keys_are_all_applied_and_drawn_together() {
    let mut pty = open(&["--lr", "0.001"], &[]);
    pty.send(&" ".repeat(500)).shows("t = 500 /");
    assert_below("the number of bytes written", pty.bytes.len(), 20_000);
}

#[test]
fn a_signal_restores_the_terminal() {
    let mut pty = open(&[], &[]);
    let pid = Pid::from_raw(pty.process_id().try_into().unwrap()).unwrap();
    kill_process(pid, Signal::TERM).unwrap();
    assert_restored(&mut pty);
    let status = pty.wait_for_exit();
    assert!(status.signal().is_some(), "it did not die of the signal: {status}");
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_fg_redraws() {
    let mut shell = Pty::spawn(&["sh", "-i"], &[("PS1", "ready> "), ("ENV", "")], DEFAULT_SIZE);
    shell.shows("ready>");
    shell.send(&format!("{GRADUS}\n")).shows("q quit");
    shell.send(" ").shows("t = 1 /");

    shell.send(CTRL_Z).shows("Stopped");
    assert!(!shell.screen().alternate_screen(), "the shell does not have its screen back");

    shell.send("fg\n").shows("t = 1 /").shows("Hyperparameters");
    shell.send(" ").shows("t = 2 /");
    shell.send("q").shows("--steps 2");
}

#[test]
fn the_process_ends_when_the_terminal_goes_even_if_sighup_never_comes() {
    let terminal = portable_pty::native_pty_system().openpty(pty::size(DEFAULT_SIZE)).unwrap();
    // The shell leads the session, so it gets the SIGHUP, and ignores it.
    let script = format!("trap '' HUP; {GRADUS}; true");
    let mut shell = terminal.slave.spawn_command(pty::command(&["sh", "-c", &script], &[])).unwrap();
    let mut reader = terminal.master.try_clone_reader().unwrap();
    Background::start(move || reader.read_exact(&mut [0; 500])).wait_for("the first frame").unwrap();

    drop(terminal);
    poll_for("the process to end", || shell.try_wait().unwrap());
}

#[test]
fn resizing_down_to_nothing_and_back() {
    let mut pty = open(&[], &[]);
    for size in [[0, 0], [1, 1], [300, 2], [39, 11], [40, 12], DEFAULT_SIZE] {
        pty.master.resize(pty::size(size)).unwrap();
        pty.send(" ");
    }
    pty.shows("t = 6 / 1000").shows("Hyperparameters");
}

/// Parts of escape sequences that set a style.
const BOLD: &str = "\x1b[1m";
const BASIC_RED: &str = "[31m";
const EXTENDED_COLOUR: &str = "38;";
const TRUE_COLOUR: &str = "38;2;";

/// What is written up to the first step, escape sequences and all.
fn raw_output(variables: &[(&str, &str)]) -> String {
    let mut pty = open(&["--example", "disc"], variables);
    pty.send(" ").shows("t = 1");
    // A read can end in the middle of a character.
    pty.wait_until("whole characters", |pty| str::from_utf8(&pty.bytes).is_ok());
    String::from_utf8(pty.bytes.clone()).unwrap()
}

#[test]
fn the_c_locale_without_colour_gets_ascii_and_bold_alone() {
    let output = raw_output(&[("LC_ALL", "C"), ("NO_COLOR", "1")]);
    assert!(output.is_ascii(), "{output:?}");
    assert_contains(&output, BOLD);
    assert_lacks(&output, EXTENDED_COLOUR);
    assert_lacks(&output, BASIC_RED);
}

#[test]
fn the_linux_console_gets_only_its_colours_and_characters() {
    let output = raw_output(&[("TERM", "linux")]);
    assert_lacks(&output, EXTENDED_COLOUR);
    let braille = '\u{2800}'..='\u{28ff}';
    let unsupported = output.chars().find(|c| braille.contains(c) || "◉╭∂⁽".contains(*c));
    assert_eq!(unsupported, None);
}

#[test]
fn true_colour_is_used_only_where_it_is_announced() {
    assert_contains(&raw_output(&[("COLORTERM", "truecolor")]), TRUE_COLOUR);
    assert_lacks(&raw_output(&[]), TRUE_COLOUR);
}

/// Opens the visualizer in `folder` on two piped rows, and takes two steps.
fn step_on_piped_data(folder: &Folder) -> Pty {
    let script = format!("cd {}; printf 'a;b\\n1;2,5\\n2;4\\n' | {GRADUS} --data -", folder.root().display());
    let mut pty = Pty::spawn(&["sh", "-c", &script], &[], DEFAULT_SIZE);
    pty.shows("Predicting b from a").send("  ");
    pty
}

#[test]
fn keys_work_after_piped_data() {
    step_on_piped_data(&Folder::new()).shows("t = 2 /");
}

#[test]
fn a_file_is_replaced_only_when_the_answer_is_yes() {
    let folder = Folder::new();
    folder.write("rows.csv", "old");
    let mut pty = step_on_piped_data(&folder);

    pty.send(":export rows.csv\r").shows("Replace it?");
    pty.send("n").shows("Nothing was written");
    assert_eq!(folder.read("rows.csv"), "old");

    pty.send(":export rows.csv\r").shows("Replace it?");
    pty.send("y").shows("Wrote rows.csv");
    assert_eq!(folder.read("rows.csv").lines().count(), 4);
}

#[test]
fn exported_rows_can_take_the_place_of_piped_data() {
    let folder = Folder::new();
    let mut pty = step_on_piped_data(&folder);
    pty.send(":export rows.csv\r").shows("Wrote rows.csv");
    pty.send(":data=rows.csv target=loss features=w\r").shows("Predicting loss from w");
}

#[test]
fn an_output_option_prints_rows_even_on_a_terminal() {
    let mut pty = Pty::spawn(&[GRADUS, "--steps", "1", "--format", "csv"], &[], DEFAULT_SIZE);
    pty.shows("1,0.5,-3.75,2.8125,0.1");
}

#[test]
fn a_click_moves_the_start_once_the_mouse_is_asked_for() {
    const CLICK_ON_THE_CHART: &str = "\x1b[<0;38;10M";
    let mut pty = open(&[], &[]);
    pty.send("M").shows("Mouse on");
    pty.send(CLICK_ON_THE_CHART);
    pty.wait_until("another gradient at step 0", |pty| {
        !pty.text().contains("-5.0000") && pty.text().contains("t = 0")
    });
}

#[test]
fn the_wheel_zooms() {
    const WHEEL_UP_ON_THE_CHART: &str = "\x1b[<64;22;10M";
    let mut pty = open(&[], &[]);
    assert_lacks(&pty.text(), "2.2");
    pty.send("M").shows("Mouse on");
    pty.send(&WHEEL_UP_ON_THE_CHART.repeat(10)).shows("2.2");
}

#[test]
fn a_lesson_resumes_where_it_was_left() {
    let folder = Folder::new();
    let home = folder.root().to_str().unwrap();
    let variables = [("XDG_DATA_HOME", home), ("HOME", home)];

    let mut first = open(&["lesson", "rate"], &variables);
    first.send("..").shows("3/5");
    first.send("q").shows("gradus run");
    first.wait_for_exit();

    open(&["lesson"], &variables).shows("The learning rate · 3/5");
}

#[test]
fn a_lesson_that_is_left_on_its_first_page_is_the_one_to_resume() {
    let folder = Folder::new();
    let home = folder.root().to_str().unwrap();
    let variables = [("XDG_DATA_HOME", home), ("HOME", home)];

    let mut first = open(&["lesson", "rate"], &variables);
    first.shows("1/5").send("q").shows("gradus run");
    first.wait_for_exit();

    open(&["lesson"], &variables).shows("The learning rate · 1/5");
}

#[test]
fn a_slow_change_says_so_and_can_be_given_up() {
    let mut pty = open(&["--generate", "wave", "--rows", "2000000", "--lr", "0.1"], &[]);
    let terms: Vec<String> = (1..=150).map(|k| format!("a{k}*sin(w{k}*x)")).collect();
    pty.send(&format!(":model={} optimizer=newton\r", terms.join("+"))).shows("Esc gives up");
    // Esc counts only once the notice has been up long enough to be read.
    poll_until("Esc to give the change up", || {
        pty.send(ESC).read(Duration::from_millis(200));
        !pty.text().contains("Esc gives up")
    });
    pty.send(" ").shows("t = 1 /").shows("h(x) = wx + b");
}

#[test]
fn keys_typed_during_a_change_follow_it_in_order() {
    let mut pty = open(&["--generate", "blobs", "--rows", "1000000", "--lr", "0.1"], &[]);
    pty.send(":loss=logistic\r  + ").shows("t = 3 /");
    pty.send("q").shows("--loss logistic --lr 0.1 --steps 3 --at '2:lr=0.2'");
}

#[test]
fn a_save_that_fails_as_the_program_quits_is_reported_and_is_an_error() {
    let folder = Folder::new();
    let mut pty = open(&[], &[]);
    pty.send(&format!(":save {}\rq", folder.path("missing/s.toml")));
    pty.wait_until("the command on the shell's screen", |pty| {
        !pty.screen().alternate_screen() && pty.text().contains("gradus run")
    });
    assert_contains(&pty.text().replace('\n', ""), "s.toml was not written");
    assert_eq!(pty.wait_for_exit().exit_code(), 2);
}

#[test]
fn instances_side_by_side_keep_each_others_progress() {
    let folder = Folder::new();
    let variables = [("XDG_DATA_HOME", folder.root().to_str().unwrap())];
    let names = lesson::names();
    let mut instances: Vec<Pty> =
        names.iter().map(|name| Pty::spawn(&[GRADUS, "lesson", name], &variables, DEFAULT_SIZE)).collect();

    // Separate loops, so that they all write at about the same time.
    for pty in &mut instances {
        pty.shows("· 1/");
    }
    for pty in &mut instances {
        pty.send(".q");
    }
    for pty in &mut instances {
        assert_eq!(pty.wait_for_exit().exit_code(), 0);
    }

    let progress = folder.read("gradus/progress.toml");
    for name in names {
        assert_contains(&progress, &format!("{name} = 1"));
    }
}

#[test]
fn quitting_at_the_question_whether_to_replace_a_file_says_that_it_was_not_written() {
    let existing = tempfile::NamedTempFile::new().unwrap();
    let mut pty = open(&[], &[]);
    pty.send(&format!(":save {}\r", existing.path().display())).shows("Replace it?");
    pty.send(CTRL_C).shows("was not written");
    assert_eq!(pty.wait_for_exit().exit_code(), 2);
}
