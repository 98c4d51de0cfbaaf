//! Text under the chart or in its place: the worked step, and the summary.

use super::pen::{Pen, width, wrapped};
use super::scroll;
use crate::app::{App, JobCache, Mode};
use crate::message::Message;
use crate::msg;
use crate::real::Precision;
use crate::report::{describe, explain};
use ratatui::layout::{Margin, Rect, Size};
use ratatui::style::Style;

/// A smaller pane has no border.
const MIN_BOXED_SIZE: Size = Size::new(64, 6);

pub fn detail(app: &App) -> explain::Detail {
    explain::Detail {
        precision: Precision::new(app.shows_fractions()),
        hidden: app.hides_answer(),
        pick: app.camera().pick(),
    }
}

/// The text that is open, wrapped ahead of drawing because the layout needs its height.
pub struct TextPane {
    title: Message,
    lines: Vec<String>,
    scroll: usize,
    is_boxed: bool,
}

impl TextPane {
    /// None unless the worked step or the diagnosis is open. `area` is the most that it may have.
    pub fn new(pen: &Pen, app: &App, cache: &JobCache, area: Rect) -> Option<Self> {
        let t = app.session().cursor();
        let (title, lines, scroll) = match *app.mode() {
            Mode::Explain { scroll } => {
                (msg!("pane-explain", from = t, to = t + 1), worked_lines(pen, app, cache), scroll)
            }
            Mode::Summary { scroll } => (msg!("pane-summary"), summary_lines(pen, app, cache), scroll),
            _ => return None,
        };
        let is_boxed = area.width >= MIN_BOXED_SIZE.width && area.height >= MIN_BOXED_SIZE.height;
        let margins = if is_boxed { 4 } else { 2 };
        Some(Self {
            title,
            lines: wrap_long_lines(lines, area.width.saturating_sub(margins)),
            scroll,
            is_boxed,
        })
    }

    /// With its borders.
    pub fn height(&self) -> u16 {
        u16::try_from(self.lines.len() + 2).unwrap_or(u16::MAX)
    }

    /// Returns the scroll limit.
    pub fn draw(&self, pen: &mut Pen, area: Rect) -> usize {
        let inside =
            if self.is_boxed { pen.padded_frame(area, &self.title) } else { area.inner(Margin::new(1, 0)) };
        let position = scroll::draw(pen, inside, &self.lines, self.scroll);
        let heading_start = pen.say(&msg!("explain-row")) + "  ";
        if let Some(heading) = pinned_heading(&self.lines, position.first_line, &heading_start) {
            pen.write(inside, heading, Style::new());
        }
        position.limit
    }
}

fn worked_lines(pen: &Pen, app: &App, cache: &JobCache) -> Vec<String> {
    match app.session().worked_step(app.shows_fractions(), cache) {
        Some(worked) => explain::lines(app.session().plan(), &worked, detail(app), pen.locale),
        None => vec![pen.say(&msg!("chart-computing"))],
    }
}

/// How the run went, what to do about it, and then notes on the problem.
fn summary_lines(pen: &Pen, app: &App, cache: &JobCache) -> Vec<String> {
    let mut lines = Vec::new();
    if app.hides_answer() {
        lines.push(pen.say(&msg!("notice-hidden")));
    } else {
        // Both are asked for at once, so that neither job waits for another frame.
        let sentences = app.session().summary(cache);
        let advice = advice(app, cache);
        let Some(sentences) = sentences else { return vec![pen.say(&msg!("chart-computing"))] };
        lines.extend(sentences.iter().map(|sentence| pen.say(sentence)));
        if !advice.is_empty() {
            lines.push(pen.say_joined(&advice, " "));
        }
    }
    lines.extend(problem_notes(app).iter().map(|note| pen.say(note)));
    lines
}

fn advice(app: &App, cache: &JobCache) -> Vec<Message> {
    match app.session().counsel(cache) {
        Some(counsel) => counsel.sentences.clone(),
        None => vec![msg!("remedy-trying")],
    }
}

fn problem_notes(app: &App) -> Vec<Message> {
    let plan = app.session().plan();
    let terms = &plan.tuning(app.session().row().t).terms_in_gradient();
    let mut notes = app.session().scene().notes.clone();
    notes.extend(describe::columns(&plan.problem));
    notes.extend(describe::derivatives(&plan.problem, terms).into_iter().map(Message::from));
    notes
}

/// A line that fits keeps all its spaces, since it may be a row of a table.
fn wrap_long_lines(lines: Vec<String>, max_width: u16) -> Vec<String> {
    let mut fitting = Vec::new();
    for line in lines {
        if width(&line) <= max_width {
            fitting.push(line);
        } else {
            fitting.extend(wrapped(&line, max_width));
        }
    }
    fitting
}

/// The heading of a table that is scrolled partly out of sight, to be written over `first_line`.
/// A table's rows are known by being as wide as its heading.
fn pinned_heading<'a>(lines: &'a [String], first_line: usize, heading_start: &str) -> Option<&'a str> {
    let heading = lines[..first_line].iter().rfind(|line| line.trim_start().starts_with(heading_start))?;
    let line_below = lines.get(first_line + 1)?;
    if width(line_below) == width(heading) { Some(heading) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_stays_in_sight_only_above_its_own_rows() {
        let lines = [" row  x", "   1  5", "   2  6", "   3  7", "sum = 18"].map(String::from);
        assert_eq!(pinned_heading(&lines, 0, "row  "), None);
        assert_eq!(pinned_heading(&lines, 2, "row  "), Some(" row  x"));
        assert_eq!(pinned_heading(&lines, 3, "row  "), None);
    }

    #[test]
    fn a_line_that_fits_keeps_its_spaces() {
        assert_eq!(wrap_long_lines(vec!["a  ".into(), "bb cc".into()], 3), ["a  ", "bb", "cc"]);
    }
}
