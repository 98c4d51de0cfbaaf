//! The top of the screen: the formulas, and where the run stands.

use super::pen::{Pen, after, line, width, wrapped};
use crate::app::App;
use crate::descent::diagnosis::Status;
use crate::message::Message;
use crate::msg;
use crate::plot::Ink;
use crate::report::describe;
use ratatui::layout::Rect;
use ratatui::style::Style;

/// The room kept for the status, so that the formulas stay put as it changes.
const STATUS_WIDTH: u16 = 40;

pub struct Header {
    /// The first shares its line with the status.
    lines: Vec<String>,
    place: String,
    status: (String, Style),
}

impl Header {
    pub fn new(app: &App, pen: &Pen, screen: Rect) -> Self {
        let (session, plan) = (&app.session, app.session.plan());
        let mut formulas: Vec<String> =
            describe::formulas(&plan.problem, &plan.tuning(session.cursor()).terms)
                .iter()
                .map(|line| pen.say(line))
                .collect();
        let (beside, full) = (screen.width.saturating_sub(STATUS_WIDTH + 1), screen.width - 2);
        // Where not everything fits, the loss comes before the model.
        if screen.height < 18 && plan.problem.fit().is_some() && width(&formulas.join("   ")) > full {
            formulas.remove(0);
        }
        let mut lines = vec![String::new()];
        for formula in formulas {
            let room = if lines.len() == 1 { beside } else { full };
            match lines.last_mut() {
                Some(last) if last.is_empty() && width(&formula) <= room => *last = formula,
                Some(last) if !last.is_empty() && width(last) + 3 + width(&formula) <= room => {
                    *last = format!("{last}   {formula}")
                }
                _ => lines.extend(shortened(wrapped(&formula, full), if screen.height < 18 { 1 } else { 2 })),
            }
        }
        lines.truncate(if screen.height < 18 { 2 } else { 4 });
        let status = (pen.say(&session.status()), status_style(pen, &session.status()));
        let place = places(app, pen)
            .into_iter()
            .find(|place| width(place) + width(&status.0) + 4 <= screen.width - width(&lines[0]));
        Self { lines, place: place.unwrap_or_else(|| format!("t = {}", session.cursor())), status }
    }

    pub fn height(&self) -> u16 {
        self.lines.len() as u16
    }

    pub fn draw(&self, pen: &mut Pen, area: Rect) {
        pen.paragraph(after(area, 1), &self.lines, Style::new());
        let rest = pen.write_right(line(area, 0), &format!("  {} ", self.status.0), self.status.1);
        pen.write_right(rest, &self.place, Style::new());
    }
}

fn shortened(mut lines: Vec<String>, most: usize) -> Vec<String> {
    if lines.len() > most {
        let tail = lines.split_off(most - 1).join(" ");
        lines.push(tail);
    }
    lines
}

/// Ways of saying where the run is, the fullest first.
fn places(app: &App, pen: &Pen) -> Vec<String> {
    let (session, plan) = (&app.session, app.session.plan());
    let motion = pen.say(&match (session.playing, session.speed.is_finite()) {
        (true, true) => msg!("header-playing", speed = session.speed),
        (true, false) => msg!("header-playing-max"),
        (false, _) if session.is_waiting() => msg!("header-computing"),
        (false, _) => msg!("header-paused"),
    });
    let (t, length) = (session.cursor(), plan.length());
    let epoch = plan.has_batches().then(|| {
        format!(
            "t = {t} / {length}  {}  {motion}",
            pen.say(&msg!("header-epoch", epoch = plan.epoch(&session.row())))
        )
    });
    epoch.into_iter().chain([format!("t = {t} / {length}  {motion}"), format!("t = {t}  {motion}")]).collect()
}

fn status_style(pen: &Pen, status: &Message) -> Style {
    match Status::ALL.iter().find(|known| known.word() == *status) {
        Some(Status::Converged | Status::Converging | Status::Improving) => pen.theme.good(),
        Some(Status::Overshooting | Status::Cycling | Status::Crawling | Status::Wandering) => {
            pen.theme.ink(Ink::Gradient, false).bold()
        }
        Some(Status::Starting | Status::Sampling) => Style::new().bold(),
        Some(Status::Diverging) | None => pen.theme.bad(),
    }
}
