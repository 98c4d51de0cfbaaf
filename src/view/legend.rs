//! What a chart's marks and colours stand for.

use super::pen::{Pen, line, width};
use super::theme::Theme;
use crate::message::number;
use crate::message::text::clip;
use crate::plot::{Chart, Ink, LegendEntry, Shape, Tone};
use ratatui::layout::Rect;
use ratatui::style::Style;

/// A lower chart has no legend.
const MIN_CHART_HEIGHT: u16 = 5;
/// A legend may have one line for so many of the chart's.
const ROWS_FOR_A_LINE: u16 = 7;
const MAX_LINES: u16 = 8;
/// A mark and a space.
const MARK_WIDTH: u16 = 2;
const GAP: u16 = 2;
/// The room kept for an entry's value, such as `f=0.00399`, with the space before it.
const VALUE_WIDTH: u16 = 10;
const USUAL_WIDTH: u16 = 52;
const SCALE_DIGITS: usize = 4;
const MIN_SWATCHES: u16 = 2;

/// How a legend is set. It does not depend on which entries are in view, or on a race's order and values,
/// so that the chart keeps its size from step to step.
#[derive(Debug, PartialEq)]
pub struct LegendLayout {
    pub lines: u16,
    has_values: bool,
}

impl LegendLayout {
    /// For the inside of a chart's box.
    pub fn new(pen: &Pen, entries: &[LegendEntry], inside: Rect) -> Self {
        let widths: Vec<u16> = entries.iter().map(|entry| entry_width(&pen.say(&entry.words))).collect();
        if entries.iter().any(|entry| entry.value.is_some()) {
            return Self::of_ranking(&widths, inside);
        }
        let lines = pack(widths.iter().map(|width| ((), *width)), room(inside)).len() as u16;
        Self { lines: lines.min(max_lines(inside)), has_values: false }
    }

    /// What the legend of one run on a map takes.
    pub fn usual_lines(inside: Rect) -> u16 {
        USUAL_WIDTH.div_ceil(room(inside).max(1)).min(max_lines(inside)).max(1)
    }

    /// `widths` are those of the entries without their values, which are left out if they take too many lines.
    pub fn of_ranking(widths: &[u16], inside: Rect) -> Self {
        let with_values: Vec<u16> = widths.iter().map(|width| width + VALUE_WIDTH).collect();
        let lines = lines_in_any_order(&with_values, room(inside));
        if lines <= max_lines(inside) {
            return Self { lines, has_values: true };
        }
        // The names are needed even if they take more than their share.
        Self { lines: lines_in_any_order(widths, room(inside)).min(2 * max_lines(inside)), has_values: false }
    }

    /// Draws the entries that the chart shows in `area`.
    pub fn draw(&self, pen: &mut Pen, chart: &Chart, area: Rect) {
        let room = room(area);
        let mut entries = Vec::new();
        for entry in chart.legend.iter().filter(|entry| chart.shows(entry)) {
            let mut words = pen.say(&entry.words);
            if self.has_values
                && let Some(value) = &entry.value
            {
                words = format!("{words} {}", pen.say(value));
            }
            let words = clip(&words, room.saturating_sub(MARK_WIDTH).into());
            let width = entry_width(&words);
            entries.push(((entry, words), width));
        }
        for (index, entries) in pack(entries, room).into_iter().enumerate() {
            let mut rest = pen.write(line(area, index), " ", Style::new());
            for (entry, words) in entries {
                let style = Style::reset().patch(pen.theme.ink(entry.ink));
                rest = pen.write(rest, &sample(pen.theme, entry).to_string(), style);
                if !words.is_empty() {
                    rest = pen.write(rest, &format!(" {words}"), Style::reset());
                    rest = pen.write(rest, &" ".repeat(GAP.min(rest.width).into()), Style::reset());
                }
            }
        }
    }
}

/// In pixels, a forecast is not dashed.
fn sample(theme: Theme, entry: &LegendEntry) -> char {
    let is_solid = theme.images().is_some() && matches!(entry.ink, Ink::Forecast(_));
    theme.glyph(if is_solid { Shape::Line } else { entry.shape })
}

/// With the gap after it. One without words stands close to the next.
pub fn entry_width(words: &str) -> u16 {
    if words.is_empty() { 1 } else { MARK_WIDTH + width(words) + GAP }
}

fn room(area: Rect) -> u16 {
    area.width.saturating_sub(1)
}

fn max_lines(inside: Rect) -> u16 {
    if inside.height < MIN_CHART_HEIGHT { 0 } else { (inside.height / ROWS_FOR_A_LINE).clamp(1, MAX_LINES) }
}

fn lines_in_any_order(widths: &[u16], room: u16) -> u16 {
    let total: u32 = widths.iter().copied().map(u32::from).sum();
    if total <= u32::from(room + GAP) {
        return 1;
    }
    let widest = widths.iter().copied().max().unwrap_or(1);
    (widths.len() as u16).div_ceil(((room + GAP) / widest).max(1))
}

/// Fills lines of `room` columns with items of the given widths. The last of a line needs no gap after it.
fn pack<T>(items: impl IntoIterator<Item = (T, u16)>, room: u16) -> Vec<Vec<T>> {
    let mut lines: Vec<Vec<T>> = Vec::new();
    let mut used = 0;
    for (item, width) in items {
        match lines.last_mut() {
            Some(line) if used + width <= room + GAP => {
                line.push(item);
                used += width;
            }
            _ => {
                lines.push(vec![item]);
                used = width;
            }
        }
    }
    lines
}

/// Draws a heat map's lowest and highest level, with the colours between them, at the right of `area`.
pub fn draw_colour_scale(pen: &mut Pen, chart: &Chart, area: Rect) {
    let Some(field) = &chart.field else { return };
    let [lowest, .., highest] = field.levels[..] else { return };
    let low = format!(" {} ", number::significant(lowest, SCALE_DIGITS));
    let high = format!(" {} ", number::significant(highest, SCALE_DIGITS));
    let room = area.width.saturating_sub(width(&low) + width(&high));
    if room < MIN_SWATCHES {
        return;
    }

    let mut rest = pen.write_right(area, &high, Style::reset());
    if pen.theme.paints_backgrounds() {
        let swatches = usize::from(room).min(field.levels.len());
        for swatch in (0..swatches).rev() {
            rest =
                pen.write_right(rest, " ", Style::new().bg(pen.theme.tone(Tone::of_band(swatch, swatches))));
        }
    } else {
        rest = pen.write_right(rest, "..", Style::reset());
    }
    pen.write_right(rest, &low, Style::reset());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_entry_of_a_line_needs_no_spaces_after_it() {
        // "─ abc  ─ abc" takes twelve columns.
        let entries = [((), entry_width("abc")); 2];
        assert_eq!(pack(entries, 12).len(), 1);
        assert_eq!(pack(entries, 11).len(), 2);
    }

    #[test]
    fn a_ranking_gives_up_its_values_before_it_starves_the_chart() {
        let widths = ["1. gd", "2. momentum", "3. rmsprop", "4. adam"].map(entry_width);
        let layout = |width, height| LegendLayout::of_ranking(&widths, Rect::new(0, 0, width, height));
        assert_eq!(layout(90, 30), LegendLayout { lines: 1, has_values: true });
        assert_eq!(layout(50, 20), LegendLayout { lines: 2, has_values: true });
        assert_eq!(layout(50, 12), LegendLayout { lines: 1, has_values: false });
    }
}
