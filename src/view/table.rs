//! The iteration table.

use super::pen::{Pen, after, line, width};
use crate::app::App;
use crate::message::{Locale, number, text};
use crate::msg;
use crate::report::{Column, Columns};
use ratatui::layout::Rect;
use ratatui::style::Style;

const DECIMALS: usize = 4;

/// The columns with their widths, the most needed first.
fn columns(app: &App, locale: Locale, with_rate: bool) -> Vec<(Column, u16)> {
    let (plan, axes) = (app.session.plan(), app.camera.axes);
    let mut columns = Columns::new(plan.problem.size(), plan.has_batches(), with_rate).0;
    columns.sort_by_key(|column| match column {
        Column::Step => 0,
        Column::Theta(index) if *index == axes[0] => 1,
        Column::Loss => 2,
        Column::Theta(index) if axes.contains(index) => 3,
        Column::Gradient(index) if axes.contains(index) => 4,
        Column::Rate => 5,
        Column::Batch => 6,
        Column::FullLoss => 7,
        Column::Theta(_) => 8,
        Column::Epoch => 9,
        Column::Gradient(_) => 10,
    });
    let sized = |column: Column| {
        let least = match column {
            Column::Step => width(&app.session.reached().to_string()).max(3),
            Column::Epoch => 3,
            Column::Batch => plan
                .phases
                .iter()
                .filter_map(|phase| phase.tuning.batching)
                .map(|batching| batching.size)
                .max()
                .map_or(0, |size| {
                    if size <= 3 { size as u16 * (1 + width(&plan.epoch_length().to_string())) } else { 6 }
                }),
            Column::Rate => {
                if plan.problem.size() == 1 {
                    5
                } else {
                    6
                }
            }
            _ => 8,
        };
        (column, 1 + least.max(width(&locale.say(&column.heading(&plan.problem))).min(12)))
    };
    columns.into_iter().take(40).map(sized).collect()
}

/// The width at which nothing is left out, the rate included, so that tuning moves no panel.
pub fn natural_width(app: &App) -> u16 {
    1 + columns(app, app.profile.locale(), true).iter().map(|(_, width)| width).sum::<u16>()
}

/// The first row to show. The table turns half a page at a time, since moving every row on every step
/// would send all of it again.
fn first_row(cursor: u64, height: u64) -> u64 {
    let leap = if height < 6 { 1 } else { height / 2 };
    (cursor + 1).saturating_sub(height).div_ceil(leap) * leap
}

pub fn draw(pen: &mut Pen, app: &App, area: Rect, boxed: bool) {
    let (session, theme) = (&app.session, pen.theme);
    let (plan, racing) = (session.plan(), session.scene.plans.len() > 1);
    let title = if racing {
        msg!("table-title-of", run = &session.scene.labels[session.focus])
    } else {
        msg!("table-title")
    };
    let inside = if boxed { pen.frame(area, &title) } else { area };
    let (mut room, all) = (
        inside.width.saturating_sub(1),
        Columns::new(plan.problem.size(), plan.has_batches(), plan.rate_varies()).0.len(),
    );
    let mut shown = columns(app, pen.locale, plan.rate_varies());
    shown.retain(|(_, width)| room.checked_sub(*width).inspect(|left| room = *left).is_some());
    shown.sort();
    let spare = (room.saturating_sub(1) / shown.len().max(1) as u16).min(4);
    shown.iter_mut().skip(1).for_each(|(_, width)| *width += spare);
    if boxed && shown.len() < all {
        let words = pen.say(&msg!("table-more-columns", count = all - shown.len()));
        pen.on_border(line(area, usize::from(area.height.saturating_sub(1))), &words, theme.faint());
    }
    let cells = |cell: &dyn Fn(Column, usize) -> String| -> String {
        shown
            .iter()
            .map(|(column, width)| {
                text::pad_left(
                    &text::clip(&cell(*column, usize::from(width - 1)), usize::from(width - 1)),
                    (*width).into(),
                )
            })
            .collect()
    };
    let headings = cells(&|column, _| pen.say(&column.heading(&plan.problem)));
    pen.write(after(line(inside, 0), 1), &headings, Style::new().bold());
    let (cursor, height) = (session.cursor(), u64::from(inside.height.saturating_sub(1)));
    let last = if app.hides_answer() { cursor } else { session.reached() };
    let rows = session
        .history()
        .rows_from(first_row(cursor, height.max(1)).min(cursor))
        .take_while(|row| row.t <= last);
    for (row, index) in rows.zip(1..=height as usize) {
        let text = cells(&|column, width| match column.number(&row) {
            Some(rate) if column == Column::Rate => (1..=4)
                .rev()
                .map(|digits| number::significant(rate, digits))
                .find(|text| text.len() <= width)
                .unwrap_or_else(|| number::scientific(rate, 0)),
            Some(value) => number::fitted(value, DECIMALS, width),
            None => column.label(plan, &row, 3),
        });
        let (pointer, style) = match row.t.cmp(&cursor) {
            std::cmp::Ordering::Equal => {
                (theme.pointer(), theme.ink(crate::plot::Ink::Run(session.focus), false).bold())
            }
            std::cmp::Ordering::Less => (' ', Style::new()),
            std::cmp::Ordering::Greater => (' ', theme.faint()),
        };
        pen.write(line(inside, index), &format!("{pointer}{text}"), style);
    }
}
