//! The chart panel: title, axes, legend and notes around a canvas.

use super::canvas::{Canvas, place};
use super::layout::split_bottom;
use super::pen::{Pen, after, line, width};
use crate::message::{number, text::clip};
use crate::plot::{Axis, Chart, ChartContext, Point, Shape, Tone};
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

pub fn draw(pen: &mut Pen, stage: &ChartContext, view: View, area: Rect, boxed: bool) -> Option<Target> {
    // The plotting area depends on the labels, which depend on its shape: so the shape is estimated.
    let margins = if boxed { [6, 3 + u16::from(stage.runs.len() > 1) * 2] } else { [4, 2] };
    let [columns, rows] = [area.width.saturating_sub(margins[0]), area.height.saturating_sub(margins[1])]
        .map(|cells| f64::from(cells.max(1)));
    let chart = stage.chart(view, columns / (2.0 * rows));
    let mut inside = area;
    if boxed {
        inside = pen.frame(area, &chart.title);
        inside = legend(pen, &chart, inside);
        notes(pen, &chart, area);
    }
    let plot = if chart.framed { axes(pen, &chart, inside) } else { inside };
    Canvas::draw(pen, &chart, plot);
    Some(Target { area: plot, axes: [chart.x, chart.y] })
}

/// Notes go on the bottom border, and a heat map's scale beside the title.
fn notes(pen: &mut Pen, chart: &Chart, area: Rect) {
    let mut words = String::new();
    for note in chart.alert.iter().chain(&chart.notes).map(|note| pen.say(note)) {
        if words.is_empty() || width(&words) + width(&note) + 6 <= area.width {
            words = if words.is_empty() { note } else { format!("{words}; {note}") };
        }
    }
    if !words.is_empty() {
        let edge = line(area, usize::from(area.height.saturating_sub(1)));
        let rule = pen.theme.either('─', '-').to_string().repeat(edge.width.saturating_sub(2).into());
        pen.write(after(edge, 1), &rule, Style::reset().patch(pen.theme.faint()));
        pen.on_border(edge, &words, Style::reset());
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
    // A race's legend is its ranking, and may take more of the room.
    let is_race = chart.legend.iter().any(|(shape, ..)| matches!(shape, Shape::Present(1..)));
    let (most_lines, room) = (
        if area.height < 7 { 0 } else { usize::from(area.height / if is_race { 3 } else { 5 }).clamp(1, 8) },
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
    // With no notes to put there, the bottom border has room for a line of it.
    let on_border = u16::from(chart.notes.is_empty() && !lines.is_empty());
    let (rest, foot) = split_bottom(Rect { height: area.height + on_border, ..area }, lines.len() as u16);
    let dark = chart.field.is_some() || !chart.framed;
    for (index, entries) in lines.into_iter().enumerate() {
        let (mut space, theme) = (pen.write(line(foot, index), " ", Style::new()), pen.theme);
        for (shape, ink, words) in entries {
            let on_heat = dark && theme.paints();
            let style = if on_heat {
                theme.ink(ink, true).bg(theme.tone(Tone::Height(0.2)))
            } else {
                theme.ink(ink, false)
            };
            space = pen.write(space, &theme.glyph(shape).to_string(), Style::reset().patch(style));
            space = pen.write(
                space,
                if width(&words) > space.width { words.trim_end() } else { &words },
                Style::reset(),
            );
        }
    }
    rest
}

/// Draws the axes in `area`, and returns the plotting area.
fn axes(pen: &mut Pen, chart: &Chart, area: Rect) -> Rect {
    // A heat map's own edge serves as the horizontal axis, which saves a row where rows are few.
    let ruled = chart.field.is_none() || area.height > 16;
    let (theme, rows) = (pen.theme, area.height.saturating_sub(1 + u16::from(ruled)));
    let (ticks, name) = (chart.y.ticks(usize::from(rows / 2).min(8)), pen.say(&chart.y.label));
    let widest = ticks
        .iter()
        .map(|(_, label)| width(label))
        .chain(Some(width(&name)).filter(|width| *width <= 5))
        .max();
    let gutter = widest.unwrap_or(0).max(2).min(area.width / 3);
    let plot = Rect { height: rows, ..after(area, gutter + 1) };
    if plot.is_empty() {
        return plot;
    }
    (plot.y..plot.bottom()).for_each(|y| pen.put(plot.x - 1, y, theme.either('│', '|'), theme.faint()));
    let (beside, named_on_top) =
        (|row: usize| Rect { width: gutter, ..line(area, row) }, width(&name) <= gutter && rows > 3);
    for (value, label) in ticks {
        let row = place(1.0 - chart.y.unit(value), rows.into());
        if row > 0 || !named_on_top {
            pen.clear(beside(row));
            pen.write_right(beside(row), &label, theme.faint());
            pen.put(plot.x - 1, beside(row).y, theme.either('┤', '+'), theme.faint());
        }
    }
    let labels = line(area, usize::from(area.height - 1));
    let labels = if named_on_top {
        pen.write_right(beside(0), &name, Style::new().bold());
        labels
    } else {
        pen.write(
            labels,
            &format!("{}{} ", theme.either('↑', '^'), clip(&name, usize::from(area.width / 3))),
            Style::new().bold(),
        )
    };
    horizontal_axis(pen, &chart.x, plot, labels, ruled);
    plot
}

fn horizontal_axis(pen: &mut Pen, axis: &Axis, plot: Rect, labels: Rect, ruled: bool) {
    let (theme, name) = (pen.theme, clip(&pen.say(&axis.label), usize::from(plot.width / 2)));
    let rule = |pen: &mut Pen, x: u16, fancy: char, plain: char| {
        if ruled {
            pen.put(x, plot.bottom(), theme.either(fancy, plain), theme.faint());
        }
    };
    rule(pen, plot.x - 1, '└', '+');
    (plot.x..plot.right()).for_each(|x| rule(pen, x, '─', '-'));
    let mut labels = pen.write_right(labels, &format!(" {name}"), Style::new().bold());
    let widest = axis.ticks(6).iter().map(|(_, label)| width(label)).max().unwrap_or(1);
    for (value, label) in axis.ticks(usize::from(plot.width / (widest + 4)).min(10)) {
        let x = plot.x + place(axis.unit(value), plot.width.into()) as u16;
        let start = x.saturating_sub(width(&label) / 2).min(labels.right().saturating_sub(width(&label)));
        if start >= labels.x
            && start + width(&label) <= labels.right()
            && (start..start + width(&label)).contains(&x)
        {
            rule(pen, x, '┬', '+');
            labels = after(pen.write(after(labels, start - labels.x), &label, theme.faint()), 1);
        }
    }
}
