//! The real binary asking its terminal what it can do.

use crate::emulator::Model;
use crate::pty::{self, Pty};
use crate::support::{DEFAULT_SIZE, GRADUS, assert_lacks};
use std::time::Duration;

const KITTY_REPLIES: &str = "\x1b_Gi=31;OK\x1b\\\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[6;19;9t\x1b[?62c";
const QUIET: Duration = Duration::from_millis(300);
const CTRL_Z: &str = "\x1a";

fn open(model: Model, arguments: &[&str], variables: &[(&str, &str)]) -> Pty {
    let mut pty = Pty::spawn_in(model, &[&[GRADUS], arguments].concat(), variables, DEFAULT_SIZE);
    pty.shows("q quit");
    pty
}

fn shell(model: Model) -> Pty {
    let mut shell = Pty::spawn_in(model, &["sh", "-i"], &[("PS1", "ready> "), ("ENV", "")], DEFAULT_SIZE);
    shell.shows("ready>");
    shell
}

fn wait_for_prompt(shell: &mut Pty) -> &mut Pty {
    shell.wait_until("the prompt", |shell| shell.text().trim_end().ends_with("ready>"))
}

fn written(pty: &Pty) -> String {
    String::from_utf8_lossy(&pty.bytes).into_owned()
}

#[test]
fn pixels_are_chosen_unasked_and_g_switches() {
    for model in [Model::Kitty, Model::Sixel] {
        let mut pty = open(model, &[], &[]);
        pty.shows_pictures().send("g").shows("glyphs=braille");
        pty.wait_until("the pictures to go", |pty| !pty.terminal.has_pictures());
        pty.send("ggg").shows_pictures().wait_for_silence(QUIET);
        assert!(!pty.read(QUIET), "a paused screen is still being drawn");
    }
}

#[test]
fn braille_is_kept_if_it_was_asked_for_and_so_is_no_colour() {
    for mut pty in
        [open(Model::Kitty, &["--glyphs", "braille"], &[]), open(Model::Kitty, &[], &[("NO_COLOR", "1")])]
    {
        pty.wait_for_silence(QUIET);
        assert_eq!(pty.terminal.picture_frames, 0);
    }
}

#[test]
fn a_terminal_without_images_gets_its_true_colours_and_is_told_why_not_pixels() {
    let mut pty = open(Model::Plain, &[], &[]);
    pty.wait_until("true colour", |pty| written(pty).contains("38;2;"));
    pty.send(":glyphs=pixels\r").shows("has not said that it shows images");
    assert_eq!(pty.terminal.picture_frames, 0);
}

#[test]
fn under_tmux_nothing_is_asked() {
    let pty = open(Model::Kitty, &[], &[("TMUX", "/tmp/socket,1,0")]);
    assert_lacks(&written(&pty), "\x1b_G");
    assert_lacks(&written(&pty), "\x1b[c");
}

#[test]
fn late_replies_in_pieces_bring_pixels_and_press_no_key() {
    let mut pty = open(Model::Mute, &[], &[]);
    pty.send(" :lr=0.").shows(":lr=0.");
    for piece in KITTY_REPLIES.as_bytes().chunks(3) {
        pty.send(str::from_utf8(piece).unwrap());
        pty.read(Duration::from_millis(10));
    }
    pty.shows_pictures().send("4\r ").shows("t = 2 / 1000  paused  converged");
}

#[test]
fn a_reply_that_comes_after_quitting_does_not_reach_the_shell() {
    let mut shell = shell(Model::Mute);
    shell.send(&format!("{GRADUS}\n")).shows("q quit").send("q");
    shell.read(Duration::from_millis(100));
    shell.send(KITTY_REPLIES).shows("--steps 0");
    wait_for_prompt(&mut shell).send("echo $((6 * 7))\n").shows("42");
    assert_lacks(&shell.text(), "Gi=31");
}

#[test]
fn suspending_and_quitting_leave_no_image_and_no_reply() {
    for model in [Model::Kitty, Model::Sixel] {
        let mut shell = shell(model);
        shell.send(&format!("{GRADUS} --example race --play --speed 50 --steps 100000\n")).shows_pictures();
        shell.send(CTRL_Z).shows("Stopped").send("echo $((6 * 7))\n").shows("42");
        assert!(!shell.terminal.has_pictures());
        shell.send("fg\n").shows_pictures().send("q").shows("gradus run");
        wait_for_prompt(&mut shell).send("echo $((7 * 8))x\n").shows("56x");
        assert!(pty::is_restored(shell.screen()) && !shell.terminal.has_pictures());
        assert_lacks(&shell.text(), "[0n");
    }
}

#[test]
fn an_xterm_gets_its_pictures_again_when_its_window_comes_back() {
    let mut pty = open(Model::Mute, &[], &[]);
    pty.send("\x1bP>|XTerm(379)\x1b\\\x1b[6;19;9t\x1b[?62;4c");
    pty.wait_until("a second question", |pty| written(pty).contains("\x1b[?1;1;0S"));
    pty.send("\x1b[?1;0;256S\x1b[?62;4c").shows_pictures().wait_for_silence(QUIET);
    assert!(written(&pty).contains("\x1b[?1004h"), "it was not asked to report the focus");
    let before = pty.terminal.picture_frames;
    pty.send("\x1b[O\x1b[I").wait_until("the pictures again", |pty| pty.terminal.picture_frames > before);
    pty.shows("t = 0 /");
}

#[test]
fn a_smaller_window_keeps_no_picture_beyond_it() {
    let mut pty = open(Model::Kitty, &[], &[]);
    pty.shows_pictures().master.resize(pty::size([39, 11])).unwrap();
    pty.wait_until("the pictures to go", |pty| !pty.terminal.has_pictures());
}

#[test]
fn a_slow_link_falls_back_to_cells_with_no_key_lost() {
    let mut pty = open(Model::Kitty, &["--example", "race"], &[]);
    pty.shows_pictures().wait_for_silence(QUIET);
    pty.send("\t").send(&" ".repeat(9));
    // Nothing is read meanwhile, so the terminal is that long in answering.
    std::thread::sleep(Duration::from_secs(4));
    pty.shows("too slow for pixels").shows("t = 9 /");
    pty.wait_until("the pictures to go", |pty| !pty.terminal.has_pictures());
}

#[test]
fn the_gauge_can_be_dragged() {
    let mut pty = open(Model::Plain, &[], &[]);
    pty.send("M").shows("Mouse on");
    let text = pty.text();
    let (row, line) = text.lines().enumerate().find(|(_, line)| line.contains('━')).unwrap();
    let column = line.chars().position(|c| c == '━').unwrap();
    pty.send(&format!("\x1b[<0;{};{}M", column + 1, row + 1)).shows("crawls");
    pty.send(&format!("\x1b[<32;80;{}M", row + 3)).shows("will diverge");
}
