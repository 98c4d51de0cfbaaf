//! The teacher's list of students.

use super::list;
use super::pen::Pen;
use crate::app::{App, Invitation, Seat, Session, Standing};
use crate::message::text::{clip, pad_left, pad_right};
use crate::message::{Message, number};
use crate::msg;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Span;

const NAME_WIDTH: usize = 16;
const SEES_WIDTH: usize = 12;
const RATE_WIDTH: usize = 7;
const STEP_WIDTH: usize = 7;
const LOSS_WIDTH: usize = 10;
const RATE_DIGITS: usize = 3;
const LOSS_DECIMALS: usize = 4;

pub fn draw(pen: &mut Pen, app: &App, area: Rect, selected: usize) {
    let Some(class) = app.class() else { return };
    let inside = pen.padded_frame(area, &msg!("roster-title"));
    let messages = class.invitation().into_iter().flat_map(Invitation::lines);
    let invitation: Vec<String> =
        messages.flat_map(|message| pen.say_wrapped(&message, inside.width)).collect();
    // With a blank line under it.
    let invitation_height = (invitation.len() as u16 + 1).min(inside.height / 2);
    let [invitation_area, heading_area, list_area] =
        Layout::vertical([Length(invitation_height), Length(1), Fill(1)]).areas(inside);

    pen.paragraph(invitation_area, &invitation, Style::new());
    let heading = format!("  {}", RosterRow::heading().text(pen));
    pen.paragraph(heading_area, &[heading], Style::new().bold());
    list::draw(pen, list_area, class.seats(), selected, |pen, seat, style| {
        let row = RosterRow::of(seat, app.session());
        vec![Span::styled(format!(" {}", row.text(pen)), style)]
    });
}

/// One line of the roster. A `Table` would cut digits off a number that is wider than its column;
/// here the rest of the line moves along.
struct RosterRow {
    name: Message,
    sees: Message,
    rate: Message,
    t: Message,
    loss: Message,
    status: Message,
}

impl RosterRow {
    fn heading() -> Self {
        Self {
            name: msg!("roster-name"),
            sees: msg!("roster-sees"),
            rate: "γ".into(),
            t: "t".into(),
            loss: "L".into(),
            status: msg!("roster-status"),
        }
    }

    /// A student with no run of their own stands where the teacher does.
    fn of(seat: &Seat, teachers_run: &Session) -> Self {
        let sees = if !seat.connected {
            msg!("roster-away")
        } else if seat.following {
            msg!("roster-following")
        } else {
            msg!("roster-own")
        };
        let run = seat.own.clone().unwrap_or_else(|| Standing::of(teachers_run));
        Self {
            name: (&seat.name).into(),
            sees,
            rate: number::significant(run.rate, RATE_DIGITS).into(),
            t: run.t.into(),
            loss: number::fitted(run.loss, LOSS_DECIMALS, LOSS_WIDTH).into(),
            status: run.status,
        }
    }

    fn text(&self, pen: &Pen) -> String {
        let name = pad_right(&clip(&pen.say(&self.name), NAME_WIDTH), NAME_WIDTH);
        let sees = pad_right(&pen.say(&self.sees), SEES_WIDTH);
        let rate = pad_left(&pen.say(&self.rate), RATE_WIDTH);
        let t = pad_left(&pen.say(&self.t), STEP_WIDTH);
        let loss = pad_left(&pen.say(&self.loss), LOSS_WIDTH);
        let status = pen.say(&self.status);
        format!("{name} {sees} {rate} {t} {loss}  {status}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::TerminalProfile;

    #[test]
    fn a_long_name_is_clipped_and_a_long_number_is_not() {
        let pen = Pen::new(Rect::ZERO, TerminalProfile::default());
        let row =
            RosterRow { name: "a".repeat(30).into(), t: 123_456_789_u64.into(), ..RosterRow::heading() };
        let text = row.text(&pen);
        assert!(text.starts_with(&format!("{}… ", "a".repeat(15))), "{text}");
        assert!(text.contains(" 123456789 "), "{text}");
    }
}
