//! Text in the chart's place: the worked step, and the summary.

use super::pen::{Pen, width, wrapped};
use super::scroll;
use crate::app::{App, JobCache};
use crate::message::Message;
use crate::msg;
use crate::real::Precision;
use crate::report::{describe, explain};
use ratatui::layout::{Margin, Rect, Size};
use ratatui::style::Style;

/// A smaller pane has no border.
const MIN_BOXED_SIZE: Size = Size::new(64, 6);

pub fn detail(app: &App) -> explain::Detail {
    explain::Detail { precision: Precision::new(app.shows_fractions()), hidden: app.hides_answer() }
}

/// Returns the scroll limit.
pub fn draw_explanation(pen: &mut Pen, app: &App, cache: &JobCache, area: Rect, scroll: usize) -> usize {
    let t = app.session().cursor();
    let inside = draw_border(pen, area, &msg!("pane-explain", from = t, to = t + 1));
    let lines = match app.session().worked_step(app.shows_fractions(), cache) {
        Some(worked) => explain::lines(app.session().plan(), &worked, detail(app), pen.locale),
        None => vec![pen.say(&msg!("chart-computing"))],
    };
    let lines = wrap_long_lines(lines, inside.width);
    let position = scroll::draw(pen, inside, &lines, scroll);

    let heading_start = pen.say(&msg!("explain-row")) + "  ";
    if let Some(heading) = pinned_heading(&lines, position.first_line, &heading_start) {
        pen.write(inside, heading, Style::new());
    }
    position.limit
}

/// Returns the scroll limit.
pub fn draw_summary(pen: &mut Pen, app: &App, cache: &JobCache, area: Rect, scroll: usize) -> usize {
    let inside = draw_border(pen, area, &msg!("pane-summary"));
    let lines = wrap_long_lines(summary_lines(pen, app, cache), inside.width);
    scroll::draw(pen, inside, &lines, scroll).limit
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
    let terms = &plan.tuning(app.session().row().t).terms;
    let mut notes = app.session().scene().notes.clone();
    notes.extend(describe::columns(&plan.problem));
    notes.extend(describe::derivatives(&plan.problem, terms).into_iter().map(Message::from));
    notes
}

/// Draws a box if there is room for one, and returns the area for the text.
fn draw_border(pen: &mut Pen, area: Rect, title: &Message) -> Rect {
    if area.width >= MIN_BOXED_SIZE.width && area.height >= MIN_BOXED_SIZE.height {
        pen.padded_frame(area, title)
    } else {
        area.inner(Margin::new(1, 0))
    }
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
