//! The hyperparameter panel. The rate and the run's length are always in it; the rest scrolls.

use super::gauge;
use super::layout::split_top;
use super::pen::{Pen, after, line, scrolled, width, wrapped};
use crate::app::{App, Mode, Notice};
use crate::message::{Message, number};
use crate::msg;
use crate::setting::Setting;
use crate::setup::Origin;
use crate::setup::table::LR;
use crate::studies::Studies;
use ratatui::layout::Rect;
use ratatui::style::Style;

const PINNED: usize = 2;

fn label(pen: &Pen, setting: &'static Setting) -> String {
    let name = if setting == LR || [crate::setup::table::STEPS].contains(&setting) {
        Message::new(format!("panel-{}", setting.name))
    } else {
        setting.name.into()
    };
    let (name, symbol) = (pen.say(&name), pen.locale.spell(setting.symbol.unwrap_or_default()));
    if symbol.is_empty() || symbol == name { name } else { format!("{name} {symbol}") }
}

fn value(pen: &Pen, app: &App, setting: &'static Setting) -> String {
    let (session, row) = (&app.session, app.session.row());
    let (value, tuning) =
        (session.scene.in_force(setting, session.focus, row.t).text, session.plan().tuning(row.t));
    match session.scene.setup.entry(setting, session.focus, row.t).filter(|_| setting == LR) {
        Some(_) if tuning.schedule.is_some() || tuning.line_search.is_some() => {
            pen.say(&msg!("panel-rate-now", rate = value, now = number::significant(row.rate, 2)))
        }
        Some(entry) if entry.origin == Origin::Automatic => pen.say(&msg!("panel-automatic", rate = value)),
        _ => value,
    }
}

fn field(pen: &mut Pen, app: &App, setting: &'static Setting, area: Rect, label_width: u16) -> Rect {
    let (selected, label) = (setting == app.selected, label(pen, setting));
    let (pointer, style) =
        if selected { (pen.theme.pointer(), pen.theme.accent()) } else { (' ', Style::new()) };
    let rest = after(
        pen.write(area, &format!("{pointer} {label} "), style),
        label_width.saturating_sub(width(&label)),
    );
    match &app.mode {
        Mode::Field(input) if selected => {
            pen.input(rest, input);
            after(rest, rest.width)
        }
        _ => pen.write(rest, &value(pen, app, setting), style),
    }
}

pub fn draw(pen: &mut Pen, app: &App, studies: &Studies, area: Rect, boxed: bool) {
    let rows = app.session.panel_rows();
    let selected = rows.iter().position(|setting| *setting == app.selected).unwrap_or(0);
    if !boxed {
        let shown =
            rows.iter().enumerate().filter(|(index, _)| *index < PINNED || *index == selected.max(PINNED));
        let mut order: Vec<_> = shown.map(|(_, setting)| *setting).collect();
        order.sort_by_key(|setting| *setting == app.selected && matches!(app.mode, Mode::Field(_)));
        order.into_iter().fold(area, |rest, setting| field(pen, app, setting, rest, 0));
        return;
    }
    let mut rest = pen.frame(area, &msg!("panel-title"));
    let label_width = rows.iter().map(|setting| width(&label(pen, setting))).max().unwrap_or(0).min(12);
    let fault = match &app.notice {
        Some(Notice::FieldFault(error)) => {
            wrapped(&pen.locale.spell(&error.sentence(pen.locale.lang)), rest.width.saturating_sub(2))
        }
        _ => Vec::new(),
    };
    let needed = (PINNED + fault.len() + usize::from(selected >= PINNED)) as u16;
    let gauge_height = rest.height.saturating_sub(needed).min(2);
    let room =
        usize::from(rest.height.saturating_sub(gauge_height)).saturating_sub(PINNED + fault.len()).max(1);
    let first = PINNED + scrolled(selected.saturating_sub(PINNED), rows.len() - PINNED, room);
    let visible = (0..PINNED).chain(first..rows.len().min(first + room));
    for setting in visible.map(|index| rows[index]) {
        field(pen, app, setting, line(rest, 0), label_width);
        rest = split_top(rest, 1).1;
        if setting == app.selected && fits_under_field(area, &fault) {
            let under;
            (under, rest) = split_top(rest, fault.len() as u16);
            pen.paragraph(after(under, 2), &fault, pen.theme.bad());
        }
        if setting == LR {
            let under;
            (under, rest) = split_top(rest, gauge_height);
            gauge::draw(pen, app, studies, after(under, 2));
        }
    }
    if first + room < rows.len() {
        pen.put(
            area.right().saturating_sub(3),
            area.bottom().saturating_sub(1),
            pen.theme.either('▼', 'v'),
            pen.theme.faint(),
        );
    }
}

fn fits_under_field(area: Rect, fault: &[String]) -> bool {
    fault.len() + PINNED + 3 <= area.height.into()
}

/// Whether the panel in `area` can show `error` under its field; if not, the footer does.
pub fn shows_fault(pen: &Pen, error: &crate::message::Error, area: Rect, boxed: bool) -> bool {
    boxed
        && fits_under_field(
            area,
            &wrapped(&pen.locale.spell(&error.sentence(pen.locale.lang)), area.width.saturating_sub(4)),
        )
}
