//! The chart panel: title, axes, legend and notes around a canvas.

use super::canvas::{Canvas, place};
use super::layout::split_bottom;
use super::pen::{Pen, after, line, width};
use crate::message::{number, text::clip};
use crate::plot::{Axis, Chart, Point, Stage, Tone};
use crate::setup::View;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

/// The main chart's plotting area and axes, for turning a mouse position into a point.
#[derive(Clone, Debug)]
pub struct Target {
    pub area: Rect,
    pub axes: [Axis; 2],
}

impl Target {
    pub fn unit(&self, column: u16, row: u16) -> Option<Point> {
        let share = |at: u16, start: u16, length: u16| (f64::from(at - start) + 0.5) / f64::from(length);
        let inside = self.area.contains(Position::new(column, row));
        inside.then(|| {
            [share(column, self.area.x, self.area.width), 1.0 - share(row, self.area.y, self.area.height)]
        })
    }

    /// The roundest point in a cell.
    pub fn point(&self, column: u16, row: u16) -> Option<Point> {
        let (unit, cells) = (self.unit(column, row)?, [self.area.width, self.area.height]);
        Some([0, 1].map(|index| {
            let axis = &self.axes[index];
            let power = ((axis.high - axis.low) / f64::from(cells[index])).log10().floor() as i32;
            number::round_value(
                (axis.value(unit[index]) / number::round_value(1, power)).round() as i64,
                power,
            )
        }))
    }
}

pub fn draw(pen: &mut Pen, stage: &Stage, view: View, area: Rect, boxed: bool) -> Option<Target> {
    // The plotting area depends on the labels, which depend on its shape: so the shape is estimated.
    let margins = if boxed { [7, 5] } else { [4, 2] };
    let [columns, rows] = [area.width.saturating_sub(margins[0]), area.height.saturating_sub(margins[1])]
        .map(|cells| f64::from(cells.max(1)));
    let chart = stage.chart(view, columns / (2.0 * rows));
    let mut inside = area;
    if boxed {
        inside = pen.frame(area, &chart.title);
        notes(pen, &chart, area);
        inside = legend(pen, &chart, inside);
    }
    let plot = if chart.framed { axes(pen, &chart, inside) } else { inside };
    Canvas::draw(pen, &chart, plot);
    Some(Target { area: plot, axes: [chart.x, chart.y] })
}

/// Notes go on the bottom border, and a heat map's scale beside the title.
fn notes(pen: &mut Pen, chart: &Chart, area: Rect) {
    let mut words = String::new();
    for note in chart.notes.iter().map(|note| pen.say(note)) {
        if words.is_empty() || width(&words) + width(&note) + 6 <= area.width {
            words = if words.is_empty() { note } else { format!("{words}; {note}") };
        }
    }
    if !words.is_empty() {
        pen.on_border(line(area, usize::from(area.height.saturating_sub(1))), &words, Style::reset());
    }
    let Some(levels @ [lowest, .., highest]) = chart.field.as_ref().map(|field| field.levels.as_slice())
    else {
        return;
    };
    let (theme, [low, high]) =
        (pen.theme, [lowest, highest].map(|level| format!(" {} ", number::significant(*level, 4))));
    let room = after(
        Rect { width: area.width.saturating_sub(1), ..line(area, 0) },
        width(&pen.say(&chart.title)) + 4,
    );
    let swatches = if theme.paints() {
        room.width.saturating_sub(width(&low) + width(&high)).min(levels.len() as u16)
    } else {
        2
    };
    if swatches < 2 || room.width < width(&low) + width(&high) + swatches {
        return;
    }
    let mut room = pen.write_right(room, &high, Style::reset());
    for swatch in (0..swatches).rev() {
        let tone = Tone::Height((f32::from(swatch) + 0.5) / f32::from(swatches));
        room = if theme.paints() {
            pen.write_right(room, " ", Style::new().bg(theme.tone(tone)))
        } else {
            pen.write_right(room, ".", Style::reset())
        };
    }
    pen.write_right(room, &low, Style::reset());
}

/// Writes the legend at the foot of `area`, and returns the rest.
fn legend(pen: &mut Pen, chart: &Chart, area: Rect) -> Rect {
    let (most_lines, room) = (
        if area.height < 7 { 0 } else { usize::from(area.height / 6).clamp(1, 6) },
        area.width.saturating_sub(1),
    );
    let (mut lines, mut used) = (Vec::new(), u16::MAX);
    for (shape, ink, words) in &chart.legend {
        let words = clip(&pen.say(words), usize::from(room.saturating_sub(2)));
        let words = if words.is_empty() { words } else { format!(" {words}  ") };
        if used.saturating_add(width(words.trim_end()) + 1) > room {
            lines.push(Vec::new());
            used = 0;
        }
        used += 1 + width(&words);
        lines.last_mut().into_iter().for_each(|line| line.push((*shape, *ink, words.clone())));
    }
    lines.truncate(most_lines);
    let (rest, foot) = split_bottom(area, lines.len() as u16);
    let dark = chart.field.is_some() || !chart.framed;
    for (index, entries) in lines.into_iter().enumerate() {
        let (mut space, theme) = (after(line(foot, index), 1), pen.theme);
        for (shape, ink, words) in entries {
            let on_heat = dark && theme.paints();
            let style = if on_heat {
                theme.ink(ink, true).bg(theme.tone(Tone::Height(0.2)))
            } else {
                theme.ink(ink, false)
            };
            space = pen.write(space, &theme.glyph(shape).to_string(), style);
            space = pen.write(
                space,
                if width(&words) > space.width { words.trim_end() } else { &words },
                Style::new(),
            );
        }
    }
    rest
}

/// Draws the axes in `area`, and returns the plotting area.
fn axes(pen: &mut Pen, chart: &Chart, area: Rect) -> Rect {
    let (theme, rows) = (pen.theme, area.height.saturating_sub(2));
    let (ticks, name) = (chart.y.ticks(usize::from(rows / 3 + 1).min(8)), pen.say(&chart.y.label));
    let gutter = ticks
        .iter()
        .map(|(_, label)| width(label))
        .max()
        .unwrap_or(0)
        .max(if width(&name) <= 5 { width(&name) } else { 0 })
        .max(2)
        .min(area.width / 3);
    let plot = Rect { height: rows, ..after(area, gutter + 1) };
    if plot.is_empty() {
        return plot;
    }
    (plot.y..plot.bottom()).for_each(|y| pen.put(plot.x - 1, y, theme.either('│', '|'), theme.faint()));
    (plot.x..plot.right()).for_each(|x| pen.put(x, plot.bottom(), theme.either('─', '-'), theme.faint()));
    pen.put(plot.x - 1, plot.bottom(), theme.either('└', '+'), theme.faint());
    let mut top_is_free = true;
    for (value, label) in ticks {
        let row = place(1.0 - chart.y.unit(value), rows.into());
        let space = Rect { width: gutter, ..line(area, row) };
        top_is_free &= row > 0;
        pen.clear(space);
        pen.write_right(space, &label, theme.faint());
        pen.put(plot.x - 1, space.y, theme.either('┤', '+'), theme.faint());
    }
    // A name that has no room above the ticks goes at the far end of the other axis's line.
    let (foot, across) = (line(area, usize::from(rows)), pen.say(&chart.x.label));
    if top_is_free && width(&name) <= gutter {
        pen.write_right(Rect { width: gutter, ..line(area, 0) }, &name, Style::new().bold());
    } else if width(&name) <= gutter {
        pen.write_right(Rect { width: gutter, ..foot }, &name, Style::new().bold());
    }
    let mut labels = line(area, usize::from(rows) + 1);
    if width(&name) > gutter {
        labels = pen.write(
            labels,
            &format!("{}{} ", theme.either('↑', '^'), clip(&name, usize::from(area.width / 3))),
            Style::new().bold(),
        );
    }
    labels = pen.write_right(
        labels,
        &format!(" {}", clip(&across, usize::from(area.width / 3))),
        Style::new().bold(),
    );
    for (value, label) in chart.x.ticks(usize::from(plot.width / 7).min(10)) {
        let x = plot.x + place(chart.x.unit(value), plot.width.into()) as u16;
        let start = x.saturating_sub(width(&label) / 2).min(labels.right().saturating_sub(width(&label)));
        if start >= labels.x
            && start + width(&label) <= labels.right()
            && (start..start + width(&label)).contains(&x)
        {
            pen.put(x, plot.bottom(), theme.either('┬', '+'), theme.faint());
            labels = after(pen.write(after(labels, start - labels.x), &label, theme.faint()), 1);
        }
    }
    plot
}
