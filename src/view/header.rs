//! The top of the screen: the formulas, and where the run stands.

use super::layout::split_top;
use super::pen::{Pen, after, line, width, wrapped};
use super::theme::Theme;
use crate::app::{App, Session};
use crate::descent::diagnosis::Status;
use crate::message::Message;
use crate::msg;
use crate::report::describe;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;

/// The room kept for the status, so that the formulas stay put as it changes.
const STATUS_WIDTH: u16 = 40;
/// The blank columns on the first line: one at each end, and two each before the progress and the status.
const BLANKS_WIDTH: u16 = 6;
/// On a lower screen the formulas get half as many lines.
const MIN_HEIGHT_FOR_FULL_HEADER: u16 = 18;
const FORMULA_GAP: &str = "   ";

/// The header's text, wrapped ahead of drawing because the layout needs its height.
pub struct Header {
    /// The first shares its line with the progress and the status.
    formula_lines: Vec<String>,
    progress: String,
    status: String,
    status_style: Style,
}

impl Header {
    pub fn new(app: &App, pen: &Pen, screen: Rect) -> Self {
        let session = app.session();
        let formula_lines = pack_formulas(formulas(pen, session, screen), screen.as_size());
        let status_message = session.status();
        let status = pen.say(&status_message);
        let used = width(&formula_lines[0]) + width(&status) + BLANKS_WIDTH;
        let progress = progress_forms(pen, session)
            .into_iter()
            .find(|form| used + width(form) <= screen.width)
            .unwrap_or_else(|| format!("t = {}", session.cursor()));
        Self { formula_lines, progress, status, status_style: status_style(pen.theme, &status_message) }
    }

    pub fn height(&self) -> u16 {
        self.formula_lines.len() as u16
    }

    pub fn draw(&self, pen: &mut Pen, area: Rect) {
        let rest = pen.write_right(line(area, 0), &format!("  {} ", self.status), self.status_style);
        let rest = pen.write_right(rest, &format!("  {}", self.progress), Style::new());
        // The first formula is cut short of a status that is longer than the room kept for it.
        pen.write(after(rest, 1), &self.formula_lines[0], Style::new());
        let (_, below) = split_top(area, 1);
        pen.paragraph(after(below, 1), &self.formula_lines[1..], Style::new());
    }
}

fn formulas(pen: &Pen, session: &Session, screen: Rect) -> Vec<String> {
    let plan = session.plan();
    let described = describe::formulas(&plan.problem, &plan.tuning(session.cursor()).terms);
    let mut formulas: Vec<String> = described.iter().map(|formula| pen.say(formula)).collect();
    // A fit's first formula is its model, which gives way to the loss where not everything fits.
    if screen.height < MIN_HEIGHT_FOR_FULL_HEADER
        && plan.problem.fit().is_some()
        && width(&formulas.join(FORMULA_GAP)) > screen.width - 2
    {
        formulas.remove(0);
    }
    formulas
}

/// Puts formulas side by side where they fit. There is always a first line, if only for the status.
fn pack_formulas(formulas: Vec<String>, screen: Size) -> Vec<String> {
    let first_line_width = screen.width.saturating_sub(STATUS_WIDTH + 1);
    let full_width = screen.width - 2;
    let max_lines_each = if screen.height < MIN_HEIGHT_FOR_FULL_HEADER { 1 } else { 2 };
    let mut lines = vec![String::new()];
    for formula in formulas {
        let last = lines.len() - 1;
        let room = if last == 0 { first_line_width } else { full_width };
        let gap = if lines[last].is_empty() { "" } else { FORMULA_GAP };
        if width(&lines[last]) + width(gap) + width(&formula) <= room {
            lines[last].push_str(gap);
            lines[last].push_str(&formula);
        } else {
            lines.extend(wrapped_to_at_most(&formula, full_width, max_lines_each));
        }
    }
    lines.truncate(2 * max_lines_each);
    lines
}

/// The last line takes all that is left, so that it is drawn with an ellipsis.
fn wrapped_to_at_most(text: &str, width: u16, max_lines: usize) -> Vec<String> {
    let mut lines = wrapped(text, width);
    if lines.len() > max_lines {
        let rest = lines.split_off(max_lines - 1).join(" ");
        lines.push(rest);
    }
    lines
}

/// Ways of saying how far the run has come, the fullest first.
fn progress_forms(pen: &Pen, session: &Session) -> Vec<String> {
    let plan = session.plan();
    let t = session.cursor();
    let length = plan.length();
    let playback = pen.say(&playback(session));
    let mut forms = Vec::new();
    if plan.has_batches() {
        let epoch = pen.say(&msg!("header-epoch", epoch = plan.epoch(&session.row())));
        forms.push(format!("t = {t} / {length}  {epoch}  {playback}"));
    }
    forms.push(format!("t = {t} / {length}  {playback}"));
    forms.push(format!("t = {t}  {playback}"));
    forms
}

fn playback(session: &Session) -> Message {
    if session.is_playing() && session.speed().is_finite() {
        msg!("header-playing", speed = session.speed())
    } else if session.is_playing() {
        msg!("header-playing-max")
    } else if session.is_waiting() {
        msg!("header-computing")
    } else {
        msg!("header-paused")
    }
}

fn status_style(theme: Theme, status: &Message) -> Style {
    match Status::ALL.iter().find(|known| known.word() == *status) {
        Some(Status::Converged | Status::Converging | Status::Improving) => theme.good(),
        Some(
            Status::Overshooting
            | Status::Cycling
            | Status::Crawling
            | Status::Wandering
            | Status::Overfitting,
        ) => theme.warning().bold(),
        Some(Status::Starting | Status::Sampling) => Style::new().bold(),
        Some(Status::Diverging) | None => theme.bad(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn formulas() -> Vec<String> {
        vec!["y = ax".into(), "L = a²".into()]
    }

    #[test]
    fn formulas_share_the_first_line_if_they_leave_room_for_the_status() {
        assert_eq!(pack_formulas(formulas(), Size::new(56, 24)), ["y = ax   L = a²"]);
        assert_eq!(pack_formulas(formulas(), Size::new(55, 24)), ["y = ax", "L = a²"]);
    }

    #[test]
    fn the_narrowest_screen_has_the_status_on_a_line_of_its_own() {
        assert_eq!(pack_formulas(formulas(), Size::new(40, 12)), ["", "y = ax   L = a²"]);
    }

    #[test]
    fn the_last_line_allowed_takes_the_rest() {
        assert_eq!(wrapped_to_at_most("aaa bbb ccc", 3, 2), ["aaa", "bbb ccc"]);
    }
}
