//! Asks a terminal what it can do, and gathers the answers.

use super::Window;
use super::input::Reply;
use crate::app::{ImageProtocol, ImageSupport, TerminalReport};
use crate::plot::palette::Rgb;
use std::mem;
use std::ops::RangeInclusive;

/// A terminal passes over those that it does not know. One that prints them has its screen cleared next.
const FIRST_QUESTIONS: &str = concat!(
    // Whether it could show an image of one pixel by kitty's protocol. A multiplexer that we have not
    // recognised takes this for a title, so the title is saved before it and put back after.
    "\x1b[22;2t\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[23;2t",
    // Its name, and its background colour.
    "\x1b[>q\x1b]11;?\x1b\\",
    // Whether it keeps the colour (1, 2, 3), and whether it has the capability RGB.
    "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[0m\x1bP+q524742\x1b\\",
);
const CELL_SIZE_QUESTION: &str = "\x1b[16t";
/// Some terminals scroll at this one, so only xterm is asked, which may have as few as 16.
const SIXEL_COLOURS_QUESTION: &str = "\x1b[?1;1;0S";
pub const READY_QUESTION: &str = "\x1b[5n";
const ATTRIBUTES_QUESTION: &str = "\x1b[c";

/// They answer for themselves, whatever the terminal around them can show.
const MULTIPLEXERS: [&str; 3] = ["tmux", "screen", "zellij"];
const MIN_SIXEL_COLOURS: u32 = 256;
const CELL_WIDTHS: RangeInclusive<u16> = 4..=100;
const CELL_HEIGHTS: RangeInclusive<u16> = 8..=200;
/// kitty scales an image to its cells, so it can do without their size.
const USUAL_CELL: [u16; 2] = [10, 20];

#[derive(Default)]
pub struct Inquiry {
    /// Those that are yet to be sent.
    questions: String,
    /// Rounds that were sent, and whose last answer has not come.
    open_rounds: u32,
    /// Whether the first questions, and any that followed from them, have been answered.
    has_answered_all: bool,
    has_kitty_graphics: bool,
    has_sixel: bool,
    has_true_colour: bool,
    name: String,
    background: Option<Rgb>,
    cell: Option<[u16; 2]>,
    sixel_colours: Option<u32>,
    /// Whether it has said anything at all.
    pub has_spoken: bool,
    /// Whether it answers [`READY_QUESTION`].
    pub confirms: bool,
}

impl Inquiry {
    pub fn begin(&mut self) {
        self.questions = [FIRST_QUESTIONS, CELL_SIZE_QUESTION, READY_QUESTION].concat();
    }

    /// A new font changes the size of the cells. Until the terminal has said so, the window is believed.
    pub fn resize(&mut self, before: Window, now: Window) {
        if self.cell.is_some() && (self.has_kitty_graphics || self.has_sixel) && self.questions.is_empty() {
            self.questions += CELL_SIZE_QUESTION;
        }
        if self.cell.is_some() && now.cell.is_some() && now.cell != before.cell {
            self.cell = now.cell;
        }
    }

    pub fn has_questions(&self) -> bool {
        !self.questions.is_empty()
    }

    /// What is to be sent now.
    pub fn take_questions(&mut self) -> Option<String> {
        if !self.has_questions() {
            return None;
        }
        self.open_rounds += 1;
        Some(mem::take(&mut self.questions) + ATTRIBUTES_QUESTION)
    }

    /// A round that asks only for the answer that ends it.
    pub fn last_question(&mut self) -> &'static str {
        self.open_rounds += 1;
        ATTRIBUTES_QUESTION
    }

    pub fn is_xterm(&self) -> bool {
        self.name.starts_with("xterm(")
    }

    pub fn is_waiting(&self) -> bool {
        self.open_rounds > 0
    }

    pub fn hear(&mut self, reply: Reply) {
        self.has_spoken = true;
        match reply {
            Reply::KittyGraphics => self.has_kitty_graphics = true,
            Reply::Name(name) => self.name = name.to_lowercase(),
            Reply::Background(colour) => self.background = Some(colour),
            Reply::TrueColour => self.has_true_colour = true,
            Reply::CellSize(size) => self.cell = Some(size),
            Reply::SixelColours(count) => self.sixel_colours = Some(count),
            Reply::Ready => self.confirms = true,
            Reply::Attributes { has_sixel } => {
                self.open_rounds = self.open_rounds.saturating_sub(1);
                if has_sixel && !self.has_sixel && self.is_xterm() {
                    self.questions += SIXEL_COLOURS_QUESTION;
                }
                self.has_sixel = has_sixel;
                self.has_answered_all |= !self.is_waiting() && !self.has_questions();
            }
        }
    }

    /// None while the first answers are still to come.
    pub fn report(&self, window: Window) -> Option<TerminalReport> {
        if !self.has_answered_all {
            return None;
        }
        let has_true_colour = self.has_true_colour || self.has_kitty_graphics;
        Some(TerminalReport { images: self.images(window), background: self.background, has_true_colour })
    }

    fn images(&self, window: Window) -> Option<ImageSupport> {
        if MULTIPLEXERS.iter().any(|name| self.name.starts_with(name)) {
            return None;
        }
        let is_credible =
            |[width, height]: &[u16; 2]| CELL_WIDTHS.contains(width) && CELL_HEIGHTS.contains(height);
        let cell = self.cell.filter(is_credible).or(window.cell.filter(is_credible));
        if self.has_kitty_graphics {
            let cell = cell.unwrap_or(USUAL_CELL);
            let reductions = (1..=4).map(|divisor| cell.map(|side| side / divisor)).filter(is_credible);
            let mut choices = reductions.map(|cell| ImageSupport { protocol: ImageProtocol::Kitty, cell });
            return choices.find(|images| images.fits(window.size));
        }
        let has_enough_colours = self.sixel_colours.is_none_or(|count| count >= MIN_SIXEL_COLOURS);
        let images = ImageSupport { protocol: ImageProtocol::Sixel, cell: cell? };
        (self.has_sixel && has_enough_colours && images.fits(window.size)).then_some(images)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Window = Window { size: [120, 36], cell: Some([9, 18]) };
    const SIXEL: Reply = Reply::Attributes { has_sixel: true };
    const NO_SIXEL: Reply = Reply::Attributes { has_sixel: false };

    fn after(replies: &[Reply]) -> Inquiry {
        let mut inquiry = Inquiry::default();
        inquiry.begin();
        for reply in replies {
            inquiry.take_questions();
            inquiry.hear(reply.clone());
        }
        inquiry
    }

    fn images(replies: &[Reply], window: Window) -> Option<(ImageProtocol, [u16; 2])> {
        let images = after(replies).report(window).unwrap().images?;
        Some((images.protocol, images.cell))
    }

    #[test]
    fn nothing_is_reported_until_the_last_answer() {
        assert_eq!(after(&[Reply::KittyGraphics]).report(WINDOW), None);
    }

    #[test]
    fn kitty_graphics_come_before_sixel() {
        assert_eq!(images(&[Reply::KittyGraphics, SIXEL], WINDOW), Some((ImageProtocol::Kitty, [9, 18])));
        assert_eq!(images(&[NO_SIXEL], WINDOW), None);
    }

    #[test]
    fn sixel_needs_the_size_of_a_cell_from_the_terminal_or_its_window() {
        assert_eq!(images(&[SIXEL], WINDOW), Some((ImageProtocol::Sixel, [9, 18])));
        assert_eq!(
            images(&[Reply::CellSize([10, 20]), SIXEL], WINDOW),
            Some((ImageProtocol::Sixel, [10, 20]))
        );
        assert_eq!(images(&[Reply::CellSize([0, 0]), SIXEL], Window { cell: None, ..WINDOW }), None);
    }

    #[test]
    fn a_smaller_font_counts_before_the_terminal_has_answered_again() {
        let mut inquiry = after(&[Reply::CellSize([9, 18]), SIXEL]);
        let smaller = Window { size: [240, 72], cell: Some([5, 9]) };
        inquiry.resize(WINDOW, smaller);
        assert!(inquiry.take_questions().is_some());
        assert_eq!(inquiry.report(smaller).unwrap().images.unwrap().cell, [5, 9]);
    }

    #[test]
    fn a_multiplexer_is_not_believed() {
        assert_eq!(images(&[Reply::Name("tmux 3.5".into()), SIXEL], WINDOW), None);
    }

    #[test]
    fn an_xterm_with_sixteen_colours_stays_in_cells() {
        let xterm = |colours| [Reply::Name("XTerm(379)".into()), SIXEL, Reply::SixelColours(colours), SIXEL];
        assert_eq!(images(&xterm(16), WINDOW), None);
        assert!(images(&xterm(256), WINDOW).is_some());
    }

    #[test]
    fn a_huge_screen_gets_coarser_pictures_or_none() {
        let huge = Window { size: [250, 80], cell: Some([20, 40]) };
        assert_eq!(images(&[Reply::KittyGraphics, NO_SIXEL], huge), Some((ImageProtocol::Kitty, [10, 20])));
        assert_eq!(images(&[SIXEL], huge), None);
    }
}
