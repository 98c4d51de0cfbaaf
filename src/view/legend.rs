//! What a chart's marks and colours stand for.

use super::layout::split_top;
use super::pen::{Pen, after, line, width};
use crate::message::number;
use crate::message::text::clip;
use crate::plot::{Chart, Ink, LegendEntry, Shape, Tone};
use ratatui::layout::Rect;
use ratatui::style::Style;

/// A lower chart has no legend.
const MIN_CHART_HEIGHT: u16 = 7;
const MAX_LINES: u16 = 8;
/// Behind the marks in the legend of a chart that is painted dark.
const DARK_BACKGROUND: Tone = Tone::Height(0.2);
const SCALE_DIGITS: usize = 4;
const MIN_SWATCHES: u16 = 2;

struct LabelledMark {
    shape: Shape,
    ink: Ink,
    /// With the spaces before and after it.
    label: String,
}

/// Draws the legend at the foot of a box's inside, and returns the rest of that.
pub fn draw(pen: &mut Pen, chart: &Chart, inside: Rect) -> Rect {
    let room = inside.width.saturating_sub(1);
    let mut lines = pack(entries(pen, chart, room), room);
    lines.truncate(max_lines(chart, inside.height).into());

    let mut area = inside;
    // With no notes to put there, the bottom border has room for a line of it.
    if chart.notes.is_empty() && !lines.is_empty() {
        area.height += 1;
    }
    let (rest, foot) = split_top(area, area.height.saturating_sub(lines.len() as u16));
    for (index, entries) in lines.iter().enumerate() {
        draw_line(pen, chart, entries, line(foot, index));
    }
    rest
}

fn entries(pen: &Pen, chart: &Chart, room: u16) -> Vec<LabelledMark> {
    let mut entries = Vec::new();
    for LegendEntry { shape, ink, words } in &chart.legend {
        let words = clip(&pen.say(words), room.saturating_sub(2).into());
        let label = if words.is_empty() { words } else { format!(" {words}  ") };
        entries.push(LabelledMark { shape: *shape, ink: *ink, label });
    }
    entries
}

/// Fills lines of `room` columns. Each entry takes one for its mark, and then its label.
fn pack(entries: Vec<LabelledMark>, room: u16) -> Vec<Vec<LabelledMark>> {
    let mut lines: Vec<Vec<LabelledMark>> = Vec::new();
    for entry in entries {
        let needed = 1 + width(entry.label.trim_end());
        match lines.last_mut() {
            Some(line) if line_width(line) + needed <= room => line.push(entry),
            _ => lines.push(vec![entry]),
        }
    }
    lines
}

fn line_width(entries: &[LabelledMark]) -> u16 {
    entries.iter().map(|entry| 1 + width(&entry.label)).sum()
}

fn max_lines(chart: &Chart, height: u16) -> u16 {
    if height < MIN_CHART_HEIGHT {
        return 0;
    }
    // A race's legend is its ranking, and may take more of the room.
    let is_race = chart.legend.iter().any(|entry| matches!(entry.shape, Shape::Present(1..)));
    let lines = if is_race { height / 3 } else { height / 5 };
    lines.clamp(1, MAX_LINES)
}

fn draw_line(pen: &mut Pen, chart: &Chart, entries: &[LabelledMark], area: Rect) {
    let theme = pen.theme;
    let is_dark = theme.paints_backgrounds() && chart.has_dark_background();
    let mut rest = pen.write(area, " ", Style::new());
    for LabelledMark { shape, ink, label } in entries {
        let mut style = Style::reset().patch(theme.ink(*ink, is_dark));
        if is_dark {
            style = style.bg(theme.tone(DARK_BACKGROUND));
        }
        rest = pen.write(rest, &theme.glyph(*shape).to_string(), style);
        let label = if width(label) > rest.width { label.trim_end() } else { label };
        rest = pen.write(rest, label, Style::reset());
    }
}

/// Draws a heat map's lowest and highest level, with the colours between them, at the right of the title.
pub fn draw_colour_scale(pen: &mut Pen, chart: &Chart, panel: Rect) {
    let Some(field) = &chart.field else { return };
    let [lowest, .., highest] = field.levels[..] else { return };
    let low = format!(" {} ", number::significant(lowest, SCALE_DIGITS));
    let high = format!(" {} ", number::significant(highest, SCALE_DIGITS));

    let before_corner = Rect { width: panel.width.saturating_sub(1), ..line(panel, 0) };
    // The title has a corner and a space before it, and a space and some border after it.
    let area = after(before_corner, width(&pen.say(&chart.title)) + 4);
    let room = area.width.saturating_sub(width(&low) + width(&high));
    if room < MIN_SWATCHES {
        return;
    }

    let mut rest = pen.write_right(area, &high, Style::reset());
    if pen.theme.paints_backgrounds() {
        let swatches = room.min(field.levels.len() as u16);
        for swatch in (0..swatches).rev() {
            let tone = Tone::Height((f32::from(swatch) + 0.5) / f32::from(swatches));
            rest = pen.write_right(rest, " ", Style::new().bg(pen.theme.tone(tone)));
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
        let entry = || LabelledMark { shape: Shape::Line, ink: Ink::Plain, label: " abc  ".into() };
        // "─ abc  ─ abc" takes twelve columns.
        assert_eq!(pack(vec![entry(), entry()], 12).len(), 1);
        assert_eq!(pack(vec![entry(), entry()], 11).len(), 2);
    }
}
