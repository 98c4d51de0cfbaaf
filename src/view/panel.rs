//! The hyperparameter panel. The rate is always in it; the rest folds or scrolls.
//! ratatui's `List` is not used: it has no pinned rows, and its items cannot hold a gauge or an input.

use super::gauge;
use super::layout::{PanelStyle, split_top};
use super::listing::Listing;
use super::pen::{Pen, after, last_line, line, scrolled, width, wrapped};
use super::target::GaugeTarget;
use crate::app::{App, JobCache, Mode, Notice, Session};
use crate::message::{Error, Message, number};
use crate::msg;
use crate::plot::{Ink, Outcome};
use crate::setting::Setting;
use crate::setup::table::{LR, STEPS};
use crate::setup::{Origin, layer_of};
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use std::ops::Range;

/// The first fields, which never scroll away.
const PINNED_FIELDS: usize = 2;
const MAX_LABEL_WIDTH: u16 = 12;
const GAUGE_HEIGHT: u16 = 2;
/// What goes under a field lines up with its label, after the pointer and a space.
const INDENT: u16 = 2;
/// The columns or rows of two opposite borders.
const BORDERS: u16 = 2;
const USUAL_FAULT_HEIGHT: u16 = 2;
const CURRENT_RATE_DIGITS: usize = 2;

/// How the lines inside the box are shared out.
#[derive(Debug, PartialEq)]
struct FieldLayout {
    /// The lines under the rate: the gauge, and then the forecast.
    gauge_height: u16,
    /// The fields in sight after the pinned ones.
    scrolling: Range<usize>,
}

impl FieldLayout {
    /// The gauge gives way to the pinned fields, the selected one and its fault.
    fn new(height: usize, field_count: usize, selected: usize, fault_height: usize, under_rate: u16) -> Self {
        let free_height = height.saturating_sub(PINNED_FIELDS + fault_height);
        let selected_height = usize::from(selected >= PINNED_FIELDS);
        let gauge_height = free_height.saturating_sub(selected_height).min(under_rate.into());
        let room = (free_height - gauge_height).max(1);
        let skipped = scrolled(selected.saturating_sub(PINNED_FIELDS), field_count - PINNED_FIELDS, room);
        let first = PINNED_FIELDS + skipped;
        Self { gauge_height: gauge_height as u16, scrolling: first..field_count.min(first + room) }
    }
}

/// With its borders, and with room for any fault that is to be shown in it.
pub fn natural_height(app: &App) -> u16 {
    let fault_height =
        if matches!(app.notice(), Some(Notice::FieldFault(_))) { USUAL_FAULT_HEIGHT } else { 0 };
    BORDERS
        + Listing::new(app, usize::MAX).settings.len() as u16
        + GAUGE_HEIGHT
        + u16::from(app.shows_forecast())
        + fault_height
}

/// Returns where the gauge is, if it is shown.
pub fn draw(
    pen: &mut Pen,
    app: &App,
    cache: &JobCache,
    area: Rect,
    style: PanelStyle,
) -> Option<GaugeTarget> {
    match style {
        PanelStyle::Boxed => draw_boxed(pen, app, cache, area),
        PanelStyle::Compact => {
            let rest = draw_in_one_line(pen, app, area, &Listing::new(app, PINNED_FIELDS + 1));
            draw_forecast(pen, app, cache, after(rest, INDENT + 1));
            None
        }
    }
}

/// Whether the panel in `area` shows the app's notice under a field; if not, the footer does.
pub fn shows_fault(pen: &Pen, app: &App, area: Rect, style: PanelStyle) -> bool {
    let Some(Notice::FieldFault(error)) = app.notice() else { return false };
    style.is_boxed() && fits_under_field(&fault_lines(pen, error, area), area)
}

/// The pinned fields and one more, which is the selected one unless that is pinned. Returns what is left
/// of `area`.
fn draw_in_one_line(pen: &mut Pen, app: &App, area: Rect, listing: &Listing) -> Rect {
    let Listing { settings, selected, .. } = listing;
    let mut shown = settings[..PINNED_FIELDS].to_vec();
    shown.extend(settings.get(PINNED_FIELDS.max(*selected)));
    if matches!(app.mode(), Mode::Field(_)) {
        // An input takes the rest of the line, so it goes last.
        shown.sort_by_key(|setting| *setting == app.selected());
    }
    let mut rest = area;
    for setting in shown {
        rest = draw_field(pen, app, setting, rest, 0);
    }
    rest
}

/// What the present settings come to. It is left out sooner than cut.
fn draw_forecast(pen: &mut Pen, app: &App, cache: &JobCache, area: Rect) {
    let Some(forecast) = app.charts(cache).forecast() else { return };
    let theme = pen.theme;
    let style = match forecast.outcome {
        Outcome::Converges { .. } => theme.ink(Ink::Minimum),
        Outcome::Unfinished { .. } | Outcome::StopsEarly { .. } => Style::new(),
        Outcome::Cycles | Outcome::Halts { .. } => theme.warning(),
        Outcome::Diverges => theme.ink(Ink::Boundary),
    };
    let words = pen.say(&forecast.outcome.words());
    if width(&words) <= area.width {
        pen.write(area, &words, style);
    }
}

fn draw_boxed(pen: &mut Pen, app: &App, cache: &JobCache, area: Rect) -> Option<GaugeTarget> {
    let mut target = None;
    let theme = pen.theme;
    let mut rest = pen.frame(area, &msg!("panel-title"));
    // Two lines that only say that there is no gauge give way to settings.
    let is_crowded = natural_height(app) > area.height;
    let has_gauge = !is_crowded || app.hides_answer() || app.session().rates(cache).is_some();
    let gauge_height = if has_gauge { GAUGE_HEIGHT } else { 0 };
    let under_rate = gauge_height + u16::from(app.shows_forecast());
    let Listing { settings, selected, folded } =
        Listing::new(app, rest.height.saturating_sub(under_rate).into());
    let widest_label = settings.iter().map(|setting| width(&label(pen, setting))).max().unwrap_or(0);
    let fault = match app.notice() {
        Some(Notice::FieldFault(error)) => fault_lines(pen, error, area),
        _ => Vec::new(),
    };
    let layout = FieldLayout::new(rest.height.into(), settings.len(), selected, fault.len(), under_rate);

    for &setting in settings[..PINNED_FIELDS].iter().chain(&settings[layout.scrolling.clone()]) {
        draw_field(pen, app, setting, line(rest, 0), widest_label.min(MAX_LABEL_WIDTH));
        rest = split_top(rest, 1).1;
        if setting == app.selected() && fits_under_field(&fault, area) {
            let (fault_area, below) = split_top(rest, fault.len() as u16);
            pen.paragraph(after(fault_area, INDENT), &fault, theme.bad());
            rest = below;
        }
        if setting == LR {
            let (gauge_area, below) = split_top(rest, layout.gauge_height);
            let (gauge_area, forecast_area) = split_top(after(gauge_area, INDENT), gauge_height);
            target = gauge::draw(pen, app, cache, gauge_area);
            draw_forecast(pen, app, cache, forecast_area);
            rest = below;
        }
    }
    let unseen = folded + settings.len() - layout.scrolling.end;
    if unseen > 0 {
        let words = format!(" {} {} ", theme.either('▼', 'v'), pen.say(&msg!("panel-more", count = unseen)));
        pen.write_right(
            last_line(area).inner(Margin::new(1, 0)),
            &words,
            Style::reset().patch(theme.faint()),
        );
    }
    target
}

/// Draws a label, padded to `label_width`, and a value or an input. Returns what is left of `area`.
fn draw_field(pen: &mut Pen, app: &App, setting: &'static Setting, area: Rect, label_width: u16) -> Rect {
    let is_selected = setting == app.selected();
    let pointer = if is_selected { pen.theme.pointer() } else { ' ' };
    let style = if is_selected { pen.theme.accent() } else { Style::new() };
    let label = label(pen, setting);
    let after_label = pen.write(area, &format!("{pointer} {label} "), style);
    let value_area = after(after_label, label_width.saturating_sub(width(&label)));
    if is_selected && let Mode::Field(input) = app.mode() {
        pen.input(value_area, input);
        return after(value_area, value_area.width);
    }
    pen.write(value_area, &value(pen, app.session(), setting), style)
}

/// The setting's name and symbol. Only the rate, the steps and a layer have a translated name.
fn label(pen: &Pen, setting: &'static Setting) -> String {
    let name = if let Some(layer) = layer_of(setting) {
        msg!("panel-layer", number = layer + 1)
    } else if setting == LR || setting == STEPS {
        Message::new(format!("panel-{}", setting.name))
    } else {
        setting.name.into()
    };
    let name = pen.say(&name);
    let symbol = pen.locale.spell(setting.symbol.unwrap_or_default());
    if symbol.is_empty() || symbol == name { name } else { format!("{name} {symbol}") }
}

/// The value in force at the cursor. The rate also says whether it varies or was chosen automatically.
fn value(pen: &Pen, session: &Session, setting: &'static Setting) -> String {
    let row = session.row();
    let value = session.scene().in_force(setting, session.focus(), row.t).text;
    if setting != LR {
        return value;
    }
    let Some(entry) = session.scene().setup.entry(LR, session.focus(), row.t) else { return value };
    let tuning = session.plan().tuning(row.t);
    if tuning.schedule.is_some() || tuning.line_search.is_some() {
        let now = number::significant(row.rate, CURRENT_RATE_DIGITS);
        pen.say(&msg!("panel-rate-now", rate = value, now = now))
    } else if entry.origin == Origin::Automatic {
        pen.say(&msg!("panel-automatic", rate = value))
    } else {
        value
    }
}

fn fault_lines(pen: &Pen, error: &Error, panel: Rect) -> Vec<String> {
    let sentence = pen.locale.spell(&error.sentence(pen.locale.lang));
    wrapped(&sentence, panel.width.saturating_sub(BORDERS + INDENT))
}

/// Whether the box has room for the pinned fields, the selected one and its fault.
fn fits_under_field(fault: &[String], panel: Rect) -> bool {
    let needed = usize::from(BORDERS) + PINNED_FIELDS + 1 + fault.len();
    needed <= usize::from(panel.height)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fields_under_the_gauge_scroll_to_the_selected_one() {
        assert_eq!(FieldLayout::new(7, 10, 0, 0, 2), FieldLayout { gauge_height: 2, scrolling: 2..5 });
        assert_eq!(FieldLayout::new(7, 10, 6, 0, 2), FieldLayout { gauge_height: 2, scrolling: 5..8 });
    }

    #[test]
    fn the_gauge_gives_way_to_the_selected_field() {
        assert_eq!(FieldLayout::new(4, 10, 0, 0, 2).gauge_height, 2);
        assert_eq!(FieldLayout::new(4, 10, 6, 0, 2), FieldLayout { gauge_height: 1, scrolling: 6..7 });
    }

    #[test]
    fn the_gauge_gives_way_to_a_fault() {
        assert_eq!(FieldLayout::new(5, 10, 0, 3, 2).gauge_height, 0);
    }
}
