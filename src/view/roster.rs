//! The teacher's list of students, with those who are stuck first.

use super::list;
use super::pen::{Pen, width};
use super::theme::Theme;
use crate::app::{App, Invitation, Presence, Seat, Sign};
use crate::message::text::{clip, pad_left, pad_right, tail};
use crate::message::{Message, number};
use crate::msg;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Span;

const MAX_NAME_WIDTH: usize = 22;
const MAX_PLACE_WIDTH: usize = 18;
const RATE_DIGITS: usize = 3;
const LOSS_DECIMALS: usize = 4;
const LOSS_WIDTH: usize = 9;
const GAP: &str = "  ";
/// The pointer and the space after it.
const INDENT_WIDTH: usize = 2;

/// A column of the roster. Where the screen is narrow, the later ones give way first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Name,
    Signs,
    Sees,
    Status,
    Step,
    Rate,
    Loss,
}

const LEFT_TO_RIGHT: [Topic; 7] =
    [Topic::Name, Topic::Signs, Topic::Sees, Topic::Rate, Topic::Step, Topic::Loss, Topic::Status];

pub fn draw(pen: &mut Pen, app: &App, area: Rect, selected: usize) {
    let Some(class) = app.class() else { return };
    let seats = class.seats();
    let present = seats.iter().filter(|seat| seat.is_present()).count();
    let inside = pen.padded_frame(area, &msg!("roster-title", present = present, count = seats.len()));
    let notes =
        class.invitation().map_or_else(Vec::new, |invitation| notes(pen, invitation, inside, seats.len()));
    let [heading_area, list_area, _, notes_area] =
        Layout::vertical([Length(1), Fill(1), Length(1), Length(notes.len() as u16)]).areas(inside);

    let columns = columns(pen, seats, usize::from(inside.width).saturating_sub(INDENT_WIDTH));
    let headings = columns.iter().map(|(topic, width)| topic.padded(&pen.say(&topic.heading()), *width));
    pen.paragraph(
        heading_area,
        &[format!("  {}", headings.collect::<Vec<_>>().join(GAP))],
        Style::new().bold(),
    );
    list::draw(pen, list_area, seats, selected, |pen, seat, style| {
        let style = if seat.is_present() { style } else { pen.theme.faint().patch(style) };
        let mut spans = Vec::new();
        for (topic, width) in &columns {
            spans.push(Span::raw(if spans.is_empty() { " " } else { GAP }));
            let style =
                if *topic == Topic::Signs { signs_style(pen.theme, seat).unwrap_or(style) } else { style };
            spans.push(Span::styled(topic.padded(&topic.cell(pen, seat), *width), style));
        }
        spans
    });
    pen.paragraph(notes_area, &notes, pen.theme.faint());
}

/// How to join and the first note, and as many more as the students leave room for.
fn notes(pen: &Pen, invitation: &Invitation, inside: Rect, seats: usize) -> Vec<String> {
    let spare = usize::from(inside.height).saturating_sub(seats + 2);
    let mut lines = pen.say_wrapped(
        &Message::List(vec![invitation.join.clone(), invitation.passcode.clone()]),
        inside.width,
    );
    for (index, note) in invitation.notes.iter().enumerate() {
        let note = pen.say_wrapped(note, inside.width);
        if index == 0 || lines.len() + note.len() <= spare {
            lines.extend(note);
        }
    }
    lines.truncate(spare.max(usize::from(inside.height / 3)));
    lines
}

/// Those that have anything in them and fit in `room`, each with its width. A number is never cut short.
fn columns(pen: &Pen, seats: &[Seat], mut room: usize) -> Vec<(Topic, usize)> {
    let mut by_need = LEFT_TO_RIGHT;
    by_need.sort();
    let mut columns = Vec::new();
    for topic in by_need {
        let widest = seats.iter().map(|seat| width(&topic.cell(pen, seat))).max().unwrap_or(0);
        let mut wanted = usize::from(widest.max(width(&pen.say(&topic.heading()))));
        if topic <= Topic::Signs {
            wanted = wanted.min(if topic == Topic::Name { room / 2 } else { room });
        }
        if (widest > 0 || topic == Topic::Name) && wanted <= room {
            columns.push((topic, wanted));
            room = room.saturating_sub(wanted + GAP.len());
        }
    }
    columns.sort_by_key(|(topic, _)| LEFT_TO_RIGHT.iter().position(|each| each == topic));
    columns
}

fn signs_style(theme: Theme, seat: &Seat) -> Option<Style> {
    match seat.signs.first()? {
        _ if !seat.is_present() => None,
        Sign::Claims { .. } | Sign::Hand => Some(theme.request().bold()),
        Sign::Wrong => Some(theme.bad()),
        Sign::Idle { .. } if seat.presence == Presence::Following => Some(theme.faint()),
        Sign::SawSolution | Sign::TookHint | Sign::Idle { .. } => Some(theme.warning()),
        Sign::Right | Sign::Done => Some(theme.good()),
        Sign::NoAnswer | Sign::Trying | Sign::Reading | Sign::Answered => None,
    }
}

impl Topic {
    fn heading(self) -> Message {
        match self {
            Self::Name => msg!("roster-name"),
            Self::Signs => msg!("roster-signs"),
            Self::Sees => msg!("roster-sees"),
            Self::Status => msg!("roster-status"),
            Self::Step => "t".into(),
            Self::Rate => "γ".into(),
            Self::Loss => "L".into(),
        }
    }

    fn cell(self, pen: &Pen, seat: &Seat) -> String {
        match (self, &seat.presence) {
            (Self::Name, _) => pen.say(&clip(&seat.name, MAX_NAME_WIDTH).into()),
            (Self::Signs, _) => pen.say(&Message::list(seat.signs.iter().map(Sign::words))),
            (Self::Sees, Presence::Own(run)) => pen.say(&tail(&pen.say(&run.place), MAX_PLACE_WIDTH).into()),
            (Self::Sees, Presence::Following) => pen.say(&msg!("roster-following")),
            (Self::Sees, Presence::Away) => pen.say(&msg!("roster-away")),
            (Self::Sees, Presence::Removed) => pen.say(&msg!("roster-removed")),
            (Self::Sees, Presence::Absent) => pen.say(&msg!("roster-absent")),
            (Self::Status, Presence::Own(run)) => pen.say(&run.status),
            (Self::Step, Presence::Own(run)) => run.t.to_string(),
            (Self::Rate, Presence::Own(run)) => number::significant(run.rate, RATE_DIGITS),
            (Self::Loss, Presence::Own(run)) => number::fitted(run.loss, LOSS_DECIMALS, LOSS_WIDTH),
            (Self::Status | Self::Step | Self::Rate | Self::Loss, _) => String::new(),
        }
    }

    fn padded(self, cell: &str, width: usize) -> String {
        if self >= Self::Step { pad_left(cell, width) } else { pad_right(&clip(cell, width), width) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::class_testing::{LESSON, Pair};
    use crate::app::{ClassNews, Key, Roster};

    /// The teacher's screen at 80×24 with a lesson open, after `downs` presses of the arrow.
    fn rows(downs: usize) -> Vec<String> {
        let mut pair = Pair::hosting(LESSON);
        pair.student.type_keys("4\n");
        let presence = pair.student.app.work().presence();
        let seat = |number| Seat {
            signs: vec![Sign::Wrong, Sign::TookHint],
            ..Seat::new("", &format!("student {number}"), presence.clone())
        };
        let mut seats: Vec<Seat> = (0..40).map(seat).collect();
        seats[1] = Seat::new("", "a follower", Presence::Following);
        pair.tell_teacher(ClassNews::Roster(Roster { seats: seats.into(), poll: 0, votes: Vec::new() }));
        pair.teach("k");
        for _ in 0..downs {
            pair.teacher.press(Key::Down);
        }
        let cells = crate::view::draw(&pair.teacher.app, &pair.teacher.cache, [80, 24]).cells;
        let rows =
            cells.content.chunks(80).map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>());
        rows.map(|row| row.replace('│', " ").split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }

    #[test]
    fn a_small_screen_with_a_lesson_lists_many_and_only_an_own_run_has_numbers() {
        let rows = rows(0);
        assert_eq!(rows[2], "▶ student 0 wrong, took a hint ours 1/2 0.25 1 16.0000 converging");
        assert_eq!(rows[3], "a follower your run");
        assert!(rows[18].starts_with("student 16 "), "{rows:#?}");
    }

    #[test]
    fn it_scrolls_to_the_last() {
        assert!(rows(60).iter().any(|row| row.starts_with("▶ student 39 ")));
    }
}
