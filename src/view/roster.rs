//! The teacher's list of students.

use super::layout::split_top;
use super::pen::{Pen, line, scrolled, wrapped};
use crate::app::{App, Seat, Standing};
use crate::message::text::{clip, pad_left, pad_right};
use crate::message::{Message, number};
use crate::msg;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

pub fn draw(pen: &mut Pen, app: &App, area: Rect, selected: usize) {
    let Some(class) = &app.class else { return };
    let inside = pen.frame(area, &msg!("roster-title")).inner(Margin::new(1, 0));
    let invitation: Vec<String> = class
        .invitation
        .iter()
        .flat_map(crate::app::Invitation::lines)
        .flat_map(|line| wrapped(&pen.say(&line), inside.width))
        .collect();
    let (top, list) = split_top(inside, (invitation.len() as u16 + 1).min(inside.height / 2));
    pen.paragraph(top, &invitation, Style::new());
    let row = |[name, sees, rate, t, loss, status]: [Message; 6]| {
        let [name, sees, rate, t, loss, status] =
            [name, sees, rate, t, loss, status].map(|cell| pen.say(&cell));
        format!(
            "{} {} {} {} {}  {status}",
            pad_right(&clip(&name, 16), 16),
            pad_right(&sees, 12),
            pad_left(&rate, 7),
            pad_left(&t, 7),
            pad_left(&loss, 10)
        )
    };
    let of_seat = |seat: &Seat| {
        let sees = if !seat.connected {
            msg!("roster-away")
        } else if seat.following {
            msg!("roster-following")
        } else {
            msg!("roster-own")
        };
        let run = seat.own.clone().unwrap_or_else(|| Standing::of(&app.session));
        row([
            (&seat.name).into(),
            sees,
            number::significant(run.rate, 3).into(),
            run.t.into(),
            number::fitted(run.loss, 4, 10).into(),
            run.status,
        ])
    };
    let height = usize::from(list.height.saturating_sub(1));
    let first = scrolled(selected, class.seats.len(), height);
    let heading = row([
        msg!("roster-name"),
        msg!("roster-sees"),
        "γ".into(),
        "t".into(),
        "L".into(),
        msg!("roster-status"),
    ]);
    let lines: Vec<String> = class.seats.iter().skip(first).take(height).map(of_seat).collect();
    pen.write(line(list, 0), &format!("  {heading}"), Style::new().bold());
    for (index, words) in lines.iter().enumerate() {
        let (pointer, style) = if first + index == selected {
            (pen.theme.pointer(), pen.theme.accent())
        } else {
            (' ', Style::new())
        };
        pen.write(line(list, index + 1), &format!("{pointer} {words}"), style);
    }
}
