//! A chart as an SVG picture, sized for a slide. All lengths are in pixels.

mod axes;
mod document;
mod field;
mod layers;
mod legend;
mod symbol;

use super::palette::{self, Rgb};
use super::{Chart, Ink, Point, Tone};
use crate::message::Lang;
use crate::message::text::clip;
use document::{PixelRect, SvgDocument, TextAnchor, TextStyle};

pub const WIDTH: f64 = 1280.0;
pub const HEIGHT: f64 = 720.0;
const PLOT_AREA: PixelRect = PixelRect { left: 130.0, top: 116.0, width: 1020.0, height: 466.0 };
pub const ASPECT: f64 = PLOT_AREA.width / PLOT_AREA.height;
/// Behind a chart with no axes. It reaches down to the legend.
const BACKDROP: PixelRect = PixelRect { top: 112.0, height: 538.0, ..PLOT_AREA };

const TEXT_COLOUR: Rgb = [32, 36, 44];
/// From the middle of a line of text down to its baseline.
const BASELINE_DROP: f64 = 6.0;

const TITLE_BASELINE: f64 = 46.0;
const TITLE_STYLE: TextStyle = TextStyle { size: 30, anchor: TextAnchor::Start, colour: TEXT_COLOUR };

const CAPTION_BASELINE: f64 = 76.0;
/// A caption fits on its line if its length times its font's size is no more.
const CAPTION_ROOM: usize = 2050;
const MIN_CAPTION_SIZE: usize = 13;
const MAX_CAPTION_SIZE: usize = 19;
const MAX_CAPTION_LENGTH: usize = 158;

const NOTES_BASELINE: f64 = 103.0;
const NOTES_STYLE: TextStyle = TextStyle { size: 17, anchor: TextAnchor::Start, colour: [100, 104, 112] };
const MAX_NOTES_LENGTH: usize = 115;

/// The picture, with `caption` under its title.
pub fn render(chart: &Chart, caption: &str, lang: Lang) -> String {
    let mut svg = SvgDocument::new(WIDTH, HEIGHT);
    draw_heading(&mut svg, chart, caption, lang);
    if let Some(field) = &chart.field {
        field::draw(&mut svg, chart, field);
    }
    if chart.has_axes {
        axes::draw(&mut svg, chart, lang);
    } else {
        svg.rectangle(BACKDROP, palette::tone(Tone::Height(0.0)));
    }
    layers::draw(&mut svg, chart);
    legend::draw(&mut svg, chart, lang);
    svg.finish()
}

fn draw_heading(svg: &mut SvgDocument, chart: &Chart, caption: &str, lang: Lang) {
    svg.text([PLOT_AREA.left, TITLE_BASELINE], TITLE_STYLE, &chart.title.say(lang));

    let caption_length = caption.chars().count().max(1);
    let size = (CAPTION_ROOM / caption_length).clamp(MIN_CAPTION_SIZE, MAX_CAPTION_SIZE);
    let caption_style = TextStyle { size, ..TITLE_STYLE };
    svg.text([PLOT_AREA.left, CAPTION_BASELINE], caption_style, &clip(caption, MAX_CAPTION_LENGTH));

    let notes: Vec<String> = chart.notes.iter().map(|note| note.say(lang)).collect();
    svg.text([PLOT_AREA.left, NOTES_BASELINE], NOTES_STYLE, &clip(&notes.join(" · "), MAX_NOTES_LENGTH));
}

fn pixel_x(unit: f64) -> f64 {
    PLOT_AREA.left + unit * PLOT_AREA.width
}

fn pixel_y(unit: f64) -> f64 {
    PLOT_AREA.top + (1.0 - unit) * PLOT_AREA.height
}

/// The pixel at a point in unit coordinates.
fn pixel([x, y]: Point) -> Point {
    [pixel_x(x), pixel_y(y)]
}

fn ink_colour(chart: &Chart, ink: Ink) -> Rgb {
    palette::ink(ink, chart.has_dark_background()).unwrap_or(TEXT_COLOUR)
}
