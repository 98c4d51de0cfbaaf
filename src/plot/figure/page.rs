//! What surrounds a chart in a figure: its heading, the axes' names, the colour scale and the legend.

use super::FigureOptions;
use crate::message::text::printable;
use crate::message::{Lang, number};
use crate::plot::draw::{
    Anchor, DrawStyle, Drawing, PixelRect, Plot, TICK_SIZE, TextStyle, TickRoom, font, marks,
};
use crate::plot::{Chart, Ink, LegendEntry, Point, Tone};

/// A page with this many pixels has a scale of 1, and any other has one in proportion to its sides.
const PIXELS_AT_SCALE_ONE: f64 = 500_000.0;
/// Smaller text could not be read.
const MIN_SCALE: f64 = 0.7;
/// A long thin page is scaled as if it were no thinner than this.
const MIN_SIDE_AT_SCALE_ONE: f64 = 400.0;

// At a scale of 1.
const MARGIN: f64 = 18.0;
const TITLE_SIZE: f64 = 21.0;
const CAPTION_SIZE: f64 = 13.5;
const NAME_SIZE: f64 = 15.0;
const LEGEND_SIZE: f64 = 13.5;
/// Under the plotting area: the numbers, and then the name.
const X_AXIS_HEIGHT: f64 = 44.0;
const Y_NAME_WIDTH: f64 = 26.0;
const HEADING_GAP: f64 = 12.0;
const SAMPLE_WIDTH: f64 = 25.0;
const ENTRY_GAP: f64 = 18.0;
const SCALE_GAP: f64 = 12.0;
const SCALE_WIDTH: f64 = 13.0;
const LEVEL_GAP: f64 = 5.0;

/// From one line to the next, in sizes of its font.
const LINE_SPACING: f64 = 1.45;
/// The share of the page's height that the title, the caption and the legend may each have.
const MAX_TEXT_SHARE: f64 = 0.2;
const LEVEL_DIGITS: usize = 6;

pub struct Page {
    style: DrawStyle,
    size: Point,
    /// The plotting area.
    room: PixelRect,
}

/// A line of the heading.
struct HeadingLine {
    text: String,
    size: f64,
    ink: Ink,
}

struct PlacedEntry<'a> {
    entry: &'a LegendEntry,
    words: String,
    left: f64,
    line: usize,
}

impl Page {
    pub fn new(options: &FigureOptions, chart: &Chart, caption: &str) -> Self {
        let [width, height] = options.size.map(f64::from);
        let by_area = (width * height / PIXELS_AT_SCALE_ONE).sqrt();
        let scale = by_area.min(width.min(height) / MIN_SIDE_AT_SCALE_ONE).max(MIN_SCALE);
        let style = DrawStyle { palette: options.palette(), scale };
        let mut page =
            Self { style, size: [width, height], room: PixelRect::between([0.0; 2], [width, height]) };

        let heading: f64 =
            page.heading(options, chart, caption).iter().map(|line| LINE_SPACING * line.size).sum();
        let legend_lines = page.legend(chart, options.lang).last().map_or(0, |entry| entry.line + 1);
        let legend = legend_lines as f64 * LINE_SPACING * LEGEND_SIZE * scale;
        let mut top_left = [MARGIN * scale, (MARGIN + HEADING_GAP) * scale + heading];
        let mut bottom_right =
            [width - MARGIN * scale - page.scale_width(chart), height - MARGIN * scale - legend];
        if chart.has_axes {
            bottom_right[1] -= X_AXIS_HEIGHT * scale;
            // One more digit is allowed for, which the chart may need once it has its true shape.
            let numbers = Plot::gutter_width(chart, bottom_right[1] - top_left[1], scale);
            top_left[0] += Y_NAME_WIDTH * scale + numbers + font::width(".0", TICK_SIZE * scale);
        }
        page.room = PixelRect::between(top_left, bottom_right);
        page
    }

    pub fn aspect(&self) -> f64 {
        self.room.aspect()
    }

    pub fn draw(&self, options: &FigureOptions, chart: &Chart, caption: &str) -> Drawing {
        let mut drawing = Drawing::default();
        drawing.rectangle(PixelRect::between([0.0; 2], self.size), self.style.palette.paper);
        let mut top = self.scaled(MARGIN);
        for HeadingLine { text, size, ink } in self.heading(options, chart, caption) {
            let middle = top + LINE_SPACING * size / 2.0;
            drawing.text([self.scaled(MARGIN), middle], self.text_style(size, ink), &text);
            top += LINE_SPACING * size;
        }
        let plot = Plot::new(chart, self.room, self.style);
        plot.draw_scenery(&mut drawing, TickRoom { top: 0.0, right: self.size[0] });
        plot.draw_action(&mut drawing);
        if chart.has_axes {
            self.draw_axis_names(chart, options.lang, &mut drawing);
        }
        self.draw_colour_scale(levels(chart), &mut drawing);
        self.draw_legend(chart, options.lang, &mut drawing);
        drawing
    }

    fn scaled(&self, length: f64) -> f64 {
        length * self.style.scale
    }

    fn text_style(&self, size: f64, ink: Ink) -> TextStyle {
        TextStyle { size, anchor: Anchor::Start, colour: self.style.palette.ink(ink) }
    }

    fn text_width(&self) -> f64 {
        self.size[0] - 2.0 * self.scaled(MARGIN)
    }

    fn max_lines(&self, size: f64) -> usize {
        ((MAX_TEXT_SHARE * self.size[1] / (LINE_SPACING * size)) as usize).max(1)
    }

    fn heading(&self, options: &FigureOptions, chart: &Chart, caption: &str) -> Vec<HeadingLine> {
        let title = options
            .title
            .as_deref()
            .map_or_else(|| chart.title.say(options.lang), |title| printable(title).to_string());
        let mut subtitle = vec![caption.to_owned()];
        subtitle.extend(chart.notes.iter().map(|note| note.say(options.lang)));
        let mut lines = Vec::new();
        for (text, size, ink) in
            [(title, TITLE_SIZE, Ink::Plain), (subtitle.join("; "), CAPTION_SIZE, Ink::Faint)]
        {
            let size = self.scaled(size);
            let wrapped = font::wrap(&text, size, self.text_width(), self.max_lines(size));
            lines.extend(wrapped.into_iter().map(|text| HeadingLine { text, size, ink }));
        }
        lines
    }

    fn draw_axis_names(&self, chart: &Chart, lang: Lang, drawing: &mut Drawing) {
        let size = self.scaled(NAME_SIZE);
        let style = TextStyle { anchor: Anchor::Middle, ..self.text_style(size, Ink::Plain) };
        let room = self.room;
        let x_name = font::wrap(&chart.x.label.say(lang), size, room.width, 1).concat();
        let y_name = font::wrap(&chart.y.label.say(lang), size, room.height, 1).concat();
        let under_numbers = room.bottom() + self.scaled(X_AXIS_HEIGHT) - 0.8 * size;
        drawing.text([room.left + room.width / 2.0, under_numbers], style, &x_name);
        let beside_numbers = [self.scaled(MARGIN) + size / 2.0, room.top + room.height / 2.0];
        if font::width(&y_name, size) <= self.scaled(Y_NAME_WIDTH) {
            drawing.text(beside_numbers, style, &y_name);
        } else {
            drawing.upward_text(beside_numbers, style, &y_name);
        }
    }

    fn scale_width(&self, chart: &Chart) -> f64 {
        // As with the gutter, the levels may change a little with the chart's shape.
        let label_width =
            |level: &f64| font::width(&format!("{}0", level_label(*level)), self.scaled(TICK_SIZE));
        let widest = levels(chart).iter().map(label_width).reduce(f64::max);
        widest.map_or(0.0, |widest| widest + self.scaled(SCALE_GAP + SCALE_WIDTH + LEVEL_GAP))
    }

    /// Bands of colour from the bottom up, with each level written where two of them meet.
    fn draw_colour_scale(&self, levels: &[f64], drawing: &mut Drawing) {
        if levels.is_empty() {
            return;
        }
        let bands = levels.len() + 1;
        let band_height = self.room.height / bands as f64;
        let left = self.room.right() + self.scaled(SCALE_GAP);
        let right = left + self.scaled(SCALE_WIDTH);
        let style = self.text_style(self.scaled(TICK_SIZE), Ink::Faint);
        let label_period = (style.size / band_height).ceil() as usize;
        for band in 0..bands {
            let bottom = self.room.bottom() - band as f64 * band_height;
            let top = bottom - band_height;
            let colour = self.style.palette.tone(Tone::of_band(band, bands));
            drawing.rectangle(PixelRect::between([left, top], [right, bottom]), colour);
            if let Some(level) = levels.get(band)
                && band.is_multiple_of(label_period)
            {
                drawing.text([right + self.scaled(LEVEL_GAP), top], style, &level_label(*level));
            }
        }
    }

    fn legend<'a>(&self, chart: &'a Chart, lang: Lang) -> Vec<PlacedEntry<'a>> {
        let size = self.scaled(LEGEND_SIZE);
        let sample_width = self.scaled(SAMPLE_WIDTH);
        let mut placed = Vec::new();
        let mut left = 0.0;
        let mut line = 0;
        for entry in chart.legend.iter().filter(|entry| chart.shows(entry)) {
            let words = font::wrap(&entry.say(lang), size, self.text_width() - sample_width, 1).concat();
            let width = sample_width + font::width(&words, size);
            if left > 0.0 && left + width > self.text_width() {
                left = 0.0;
                line += 1;
            }
            let gap = if words.is_empty() { 0.0 } else { self.scaled(ENTRY_GAP) };
            placed.push(PlacedEntry { entry, words, left, line });
            left += width + gap;
        }
        placed.retain(|entry| entry.line < self.max_lines(size));
        placed
    }

    fn draw_legend(&self, chart: &Chart, lang: Lang, drawing: &mut Drawing) {
        let style = self.text_style(self.scaled(LEGEND_SIZE), Ink::Plain);
        let top = self.room.bottom() + if chart.has_axes { self.scaled(X_AXIS_HEIGHT) } else { 0.0 };
        for PlacedEntry { entry, words, left, line } in self.legend(chart, lang) {
            let left = self.scaled(MARGIN) + left;
            let middle = top + (line as f64 + 0.7) * LINE_SPACING * style.size;
            let centre = [left + 0.4 * self.scaled(SAMPLE_WIDTH), middle];
            marks::draw_sample(centre, entry.shape, entry.ink, self.style, drawing);
            drawing.text([left + self.scaled(SAMPLE_WIDTH), middle], style, &words);
        }
    }
}

fn levels(chart: &Chart) -> &[f64] {
    chart.field.as_ref().map_or(&[], |field| &field.levels)
}

fn level_label(level: f64) -> String {
    number::significant(level, LEVEL_DIGITS)
}
