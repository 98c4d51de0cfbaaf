//! A network that learns the spiral: played at full speed, and with a long history.

use crate::emulator::Model;
use crate::pty::Pty;
use crate::{MEDIUM_SCREEN, SETTLED, Timings, open_in, peak_megabytes, time_jumps};
use std::time::{Duration, Instant};

const SPIRAL: &str = "--generate spiral --rows 250 --hidden 8,8 --optimizer adam --batch 10";
const STEPS_AN_EPOCH: f64 = 25.0;

fn shown_step(pty: &Pty) -> u64 {
    let text = pty.text();
    let (_, rest) = text.split_once("t = ").unwrap();
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

/// The keys open the prompt and close it.
fn playing(model: Model, view: &str) {
    let settings = format!("{SPIRAL} --steps 9000000 --speed max --view {view}");
    let mut pty = open_in(model, &settings, MEDIUM_SCREEN);
    pty.wait_for_silence(SETTLED);
    let began = Instant::now();
    pty.send("p").shows("playing");
    let mut keys = Timings::default();
    for _ in 0..100 {
        for (key, is_open) in [(":", true), ("\r", false)] {
            let pressed = Instant::now();
            pty.send(key).wait_until("the prompt", |pty| pty.text().contains("q quit") != is_open);
            keys.record_since(pressed);
            pty.wait_until("a while", |_| pressed.elapsed() > Duration::from_millis(23));
        }
    }
    pty.send("p").shows("paused");
    let epochs_a_second = shown_step(&pty) as f64 / STEPS_AN_EPOCH / began.elapsed().as_secs_f64();
    println!("the spiral in {model:?}, {view}: {epochs_a_second:.0} epochs a second; keys: {keys}");
}

fn long_history(view: &str) {
    const LENGTH: u64 = 1_000_000;
    let mut pty = open_in(Model::Plain, &format!("{SPIRAL} --steps {LENGTH} --view {view}"), MEDIUM_SCREEN);
    pty.send(&format!(":goto {LENGTH}\r")).shows(&format!("t = {LENGTH} /"));
    let jumps = time_jumps(&mut pty, LENGTH);
    println!("going to any of a million steps, {view}: {jumps}; {:.0} MB", peak_megabytes(&pty));
}

pub fn run() {
    for view in ["network", "contour", "loss"] {
        playing(Model::Plain, view);
        playing(Model::Kitty, view);
        long_history(view);
    }
}
