//! Charts in pixels: the bytes and the time of a frame, patched and sent whole.

use crate::emulator::Model;
use crate::pty::Pty;
use crate::{LARGE_SCREEN, MEDIUM_SCREEN, SETTLED, Timings, open_in};
use std::time::Instant;

/// Ctrl-L, after which the whole screen is sent again.
const REDRAW: &str = "\x0c";
const RIGHT: &str = "\x1b[C";
/// Most of what moves does so in a run's first steps.
const EARLY_STEPS: usize = 20;

struct Measured {
    timings: Timings,
    /// Of each key's frame.
    bytes: Vec<usize>,
}

impl Measured {
    fn mean_bytes(&self, keys: usize) -> usize {
        self.bytes[..keys].iter().sum::<usize>() / keys
    }
}

/// Presses each key once the frame of the one before has come whole. `is_done` is given the key's number.
fn measure(pty: &mut Pty, keys: &[String], is_done: impl Fn(&Pty, usize) -> bool) -> Measured {
    let mut measured = Measured { timings: Timings::default(), bytes: Vec::new() };
    pty.wait_for_silence(SETTLED);
    for (number, key) in keys.iter().enumerate() {
        let before = pty.bytes.len();
        let began = Instant::now();
        pty.send(key).wait_until("a frame", |pty| !pty.terminal.is_mid_frame && is_done(pty, number + 1));
        measured.timings.record_since(began);
        measured.bytes.push(pty.bytes.len() - before);
    }
    measured
}

fn steps(model: Model, settings: &str, size: [u16; 2], count: usize, key: &str) -> Measured {
    let mut pty = open_in(model, settings, size);
    let has_step =
        |pty: &Pty, t| pty.screen().contents_between(0, 0, 0, size[0]).contains(&format!("t = {t} /"));
    measure(&mut pty, &vec![key.to_owned(); count], has_step)
}

/// For keys that each change a picture.
fn pictures(model: Model, settings: &str, first: &str, keys: &[&str]) -> Measured {
    let mut pty = open_in(model, settings, MEDIUM_SCREEN);
    pty.send(first).wait_for_silence(SETTLED);
    let before = pty.terminal.picture_frames;
    let keys: Vec<String> = keys.repeat(100 / keys.len()).into_iter().map(str::to_owned).collect();
    measure(&mut pty, &keys, |pty, number| pty.terminal.picture_frames >= before + number)
}

pub fn run() {
    for model in [Model::Kitty, Model::Sixel] {
        for settings in ["", "--example race"] {
            for (way, key) in [("patched", " ".to_owned()), ("whole", format!(" {REDRAW}"))] {
                let measured = steps(model, settings, MEDIUM_SCREEN, 200, &key);
                let [early, all] = [EARLY_STEPS, 200].map(|keys| measured.mean_bytes(keys));
                println!(
                    "{model:?} [{settings}] {way}: {}; {early} bytes a step at first, {all} in all",
                    measured.timings
                );
            }
        }
        for name in ["rosenbrock", "logistic", "network", "noise-floor", "batches", "diverge"] {
            let measured = steps(model, &format!("--example {name}"), MEDIUM_SCREEN, 100, " ");
            println!("{model:?} [{name}]: {}; {} bytes a step", measured.timings, measured.mean_bytes(100));
        }
        for settings in
            ["--example ravine --lr 0.499", "--generate blobs --rows 100000 --loss logistic --lr 0.01"]
        {
            let measured = steps(model, settings, MEDIUM_SCREEN, 400, " ");
            println!(
                "{model:?} [{settings}]: {}; {} bytes a step",
                measured.timings,
                measured.mean_bytes(400)
            );
        }
        let measured = steps(model, "--example race", LARGE_SCREEN, 100, " ");
        println!("{model:?} 200x60 [race]: {}; {} bytes a step", measured.timings, measured.mean_bytes(100));
        let tuning = pictures(model, "--example ravine --lr 0.3", "", &["+", "-"]);
        println!("{model:?} tuning the ravine: {}; {} bytes a key", tuning.timings, tuning.mean_bytes(100));
        let turning = pictures(model, "--example saddle --view surface", "m", &[RIGHT]);
        println!(
            "{model:?} turning a surface: {}; {} bytes a frame",
            turning.timings,
            turning.mean_bytes(100)
        );
    }
}
