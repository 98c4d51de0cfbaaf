//! The images that are sent, decoded again.

use crate::emulator::{CELL, Emulator, Model};
use crate::support::{Visualizer, assert_below};
use gradus::app::{ImageProtocol, ImageSupport, TerminalReport};
use gradus::host::Screen;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

const MODELS: [Model; 2] = [Model::Kitty, Model::Sixel];
const PAPER: [u8; 3] = [20, 22, 27];
const MEDIUM: [u16; 2] = [120, 36];

/// An app that draws in pixels, and the terminal that it has been sending them to.
struct PixelTerminal {
    app: Visualizer,
    model: Model,
    size: [u16; 2],
    screen: Screen,
    terminal: Emulator,
}

impl PixelTerminal {
    fn open(settings: &str, model: Model, size: [u16; 2]) -> Self {
        let protocol = if model == Model::Kitty { ImageProtocol::Kitty } else { ImageProtocol::Sixel };
        let images = Some(ImageSupport { protocol, cell: CELL.map(|side| side as u16) });
        let mut app = Visualizer::open(settings);
        app.hear(TerminalReport { images, background: Some(PAPER), has_true_colour: true });
        let mut this =
            Self { app, model, size, screen: Screen::default(), terminal: Emulator::new(model, size) };
        this.press("");
        this
    }

    /// Returns the bytes that the frame took.
    fn press(&mut self, keys: &str) -> usize {
        let mut bytes = String::new();
        self.screen.update(&self.app.keys(keys).frame(self.size).into(), &mut bytes);
        self.terminal.process(bytes.as_bytes());
        bytes.len()
    }

    #[track_caller]
    fn assert_as_if_drawn_afresh(&self, case: &str) {
        let mut bytes = String::new();
        Screen::default().update(&self.app.frame_with_nothing_kept(self.size).into(), &mut bytes);
        let mut fresh = Emulator::new(self.model, self.size);
        fresh.process(bytes.as_bytes());
        let text = |terminal: &Emulator| -> Vec<String> {
            terminal.screen().contents().lines().map(|line| line.trim_end().to_owned()).collect()
        };
        assert_eq!(text(&self.terminal), text(&fresh), "{case}");
        let pictures = self.terminal.pictures();
        assert!(pictures == fresh.pictures(), "the pictures differ: {case}");
        for [row, column] in pictures.into_keys() {
            let cell = self.terminal.screen().cell(row as u16, column as u16).unwrap();
            assert_eq!(cell.contents().trim(), "", "a picture covers text: {case}");
        }
    }

    fn has_colour(&self, wanted: [u8; 3]) -> bool {
        // Sixel gives colours in percent.
        let is_it =
            |pixel: &[u8; 3]| pixel.iter().zip(wanted).all(|(channel, wanted)| channel.abs_diff(wanted) <= 2);
        self.terminal.pictures().values().flatten().any(is_it)
    }
}

#[test]
fn after_any_keys_the_patched_picture_equals_one_drawn_afresh() {
    let keys = [
        " ",
        " ",
        "    ",
        "←",
        "+",
        "-",
        "\t",
        "r",
        "z",
        "Z",
        "w",
        "m→m",
        "?",
        "\x1b",
        "o",
        "e",
        "d",
        "s",
        "B",
        "u",
        "x",
        "g",
        "ggg",
        "l",
        "v",
        "↓",
        ":nonsense\n",
        ":goto 40\n",
    ];
    let scenes = [
        ("", MEDIUM),
        ("--example race", [80, 24]),
        ("--example svm", [100, 30]),
        ("--example disc", [50, 14]),
    ];
    for (seed, model) in MODELS.into_iter().enumerate() {
        let mut random = ChaCha8Rng::seed_from_u64(seed as u64);
        for (settings, size) in scenes {
            let mut terminal = PixelTerminal::open(settings, model, size);
            let mut pressed = Vec::new();
            for _ in 0..40 {
                let key = *keys.choose(&mut random).unwrap();
                pressed.push(key);
                terminal.press(key);
                terminal.assert_as_if_drawn_afresh(&format!("{model:?} [{settings}] after {pressed:?}"));
            }
        }
    }
}

#[test]
fn an_overlay_and_other_glyphs_leave_no_picture_behind() {
    for model in MODELS {
        let mut terminal = PixelTerminal::open("--example ravine", model, [80, 24]);
        let before = terminal.terminal.pictures();
        assert!(before.len() > 500, "{} cells have a picture", before.len());
        terminal.press("o");
        terminal.assert_as_if_drawn_afresh("the menu");
        terminal.press("\x1b");
        assert!(terminal.terminal.pictures() == before);
        terminal.press("g");
        assert!(!terminal.terminal.has_pictures());
    }
}

#[test]
fn a_step_takes_under_8_kilobytes_and_a_pause_none() {
    for model in MODELS {
        for settings in ["", "--example race"] {
            let mut terminal = PixelTerminal::open(settings, model, MEDIUM);
            let bytes: usize = (0..20).map(|_| terminal.press(" ")).sum();
            assert_below(&format!("the bytes a step in {model:?} [{settings}]"), bytes / 20, 8_000);
            assert_eq!(terminal.press(""), 0);
        }
    }
}

#[test]
fn four_runs_keep_four_colours_on_the_map_and_over_time() {
    let colours = [[95, 190, 255], [255, 165, 80], [110, 225, 135], [225, 150, 255]];
    for model in MODELS {
        for view in ["contour", "surface", "loss"] {
            let mut terminal = PixelTerminal::open(&format!("--example race --view {view}"), model, [80, 24]);
            terminal.press(":goto 25\n");
            assert!(
                colours.into_iter().chain([PAPER]).all(|colour| terminal.has_colour(colour)),
                "{model:?} {view}"
            );
        }
    }
}

#[test]
fn images_that_are_out_of_sight_do_not_pile_up_in_kitty() {
    let mut terminal = PixelTerminal::open("--lr 0.8", Model::Kitty, [80, 24]);
    for _ in 0..300 {
        terminal.press(" ");
    }
    assert_below("the number of images", terminal.terminal.kitty_image_count(), 60);
    terminal.assert_as_if_drawn_afresh("300 steps");
}
