//! A figure's legend, in lines under its horizontal axis.

use super::document::{PixelRect, SvgDocument, TextAnchor, TextStyle};
use super::symbol::SvgSymbol;
use super::{BASELINE_DROP, PLOT_AREA, TEXT_COLOUR, ink_colour};
use crate::message::Lang;
use crate::message::text::clip;
use crate::plot::palette::{self, Rgb};
use crate::plot::{Chart, LegendEntry, Point, Tone};

const LEFT: f64 = PLOT_AREA.left + 22.0;
const RIGHT: f64 = PLOT_AREA.right() + 40.0;
const TOP: f64 = 650.0;
/// From the legend's top to the middle of its first line, and from its last line to its bottom.
const VERTICAL_MARGIN: f64 = 19.0;
const LINE_HEIGHT: f64 = 26.0;

const SYMBOL_WIDTH: f64 = 30.0;
/// From the centre of a symbol to its words.
const WORDS_OFFSET: f64 = 19.0;
const GAP_AFTER_WORDS: f64 = 22.0;
const FONT_SIZE: usize = 18;
const MEAN_CHARACTER_WIDTH: f64 = 10.2;
const MAX_WORDS_LENGTH: usize = 90;

const DARK_BACKGROUND: Tone = Tone::Height(0.15);
const TEXT_ON_DARK: Rgb = [240, 240, 240];

struct PlacedEntry<'a> {
    entry: &'a LegendEntry,
    words: String,
    /// The centre of its symbol.
    at: Point,
}

/// If the marks that it explains have a dark background, so has the legend.
pub fn draw(svg: &mut SvgDocument, chart: &Chart, lang: Lang) {
    let entries = lay_out(&chart.legend, lang);
    let Some(last) = entries.last() else { return };
    let is_dark = chart.has_dark_background();
    if is_dark {
        let [_, last_line] = last.at;
        let height = last_line + VERTICAL_MARGIN - TOP;
        svg.rectangle(PixelRect { top: TOP, height, ..PLOT_AREA }, palette::tone(DARK_BACKGROUND));
    }
    let colour = if is_dark { TEXT_ON_DARK } else { TEXT_COLOUR };
    let style = TextStyle { size: FONT_SIZE, anchor: TextAnchor::Start, colour };
    for PlacedEntry { entry, words, at: [x, y] } in entries {
        svg.symbol([x, y], &SvgSymbol::of(entry.shape), ink_colour(chart, entry.ink));
        svg.text([x + WORDS_OFFSET, y + BASELINE_DROP], style, &words);
    }
}

fn lay_out(legend: &[LegendEntry], lang: Lang) -> Vec<PlacedEntry<'_>> {
    let mut placed = Vec::new();
    let mut x = LEFT;
    let mut y = TOP + VERTICAL_MARGIN;
    for entry in legend {
        let words = clip(&entry.words.say(lang), MAX_WORDS_LENGTH);
        let width = SYMBOL_WIDTH + words_width(&words);
        if x + width > RIGHT {
            x = LEFT;
            y += LINE_HEIGHT;
        }
        placed.push(PlacedEntry { entry, words, at: [x, y] });
        x += width;
    }
    placed
}

/// With the gap after them.
fn words_width(words: &str) -> f64 {
    if words.is_empty() { 0.0 } else { GAP_AFTER_WORDS + MEAN_CHARACTER_WIDTH * words.chars().count() as f64 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::{Ink, Shape};

    #[test]
    fn an_entry_that_does_not_fit_begins_a_new_line() {
        // Each takes 460 of a line's 1038 pixels.
        let entry = LegendEntry { shape: Shape::Line, ink: Ink::Plain, words: "x".repeat(40).into() };
        let legend = vec![entry; 3];
        let places: Vec<Point> = lay_out(&legend, Lang::default()).iter().map(|placed| placed.at).collect();
        assert_eq!(places, [[152.0, 669.0], [612.0, 669.0], [152.0, 695.0]]);
    }
}
