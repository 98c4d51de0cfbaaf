//! Where the learning rate stands between crawling and diverging, for this very problem.

use super::pen::{Pen, line, width};
use crate::app::App;
use crate::descent::diagnosis::{Curvature, Rates};
use crate::message::{Message, number};
use crate::msg;
use crate::plot::Ink;
use crate::studies::{Key, Studies, bits};
use ratatui::layout::Rect;
use ratatui::style::Style;

/// The bar runs from zero to this many times the limit.
const REACH: f64 = 1.25;

fn rates(app: &App, studies: &Studies) -> Option<Rates> {
    let (plan, row) = (app.session.plan(), app.session.row());
    let (problem, tuning, theta) = (plan.problem.clone(), plan.tuning(row.t), row.theta.to_vec());
    let terms = Curvature::limits_rate(&problem, tuning).then_some(tuning.terms)?;
    let key =
        Key::new(("curvature", &problem), (terms, (!problem.is_quadratic(&terms)).then(|| bits(&theta))));
    let found = studies.get(key, problem.curvature_cost(), move || {
        Some(Curvature::at(&problem, &terms, ndarray::aview1(&theta)))
    });
    (*found.or_else(|| studies.stand_in(key))?)?.rates(&plan.problem, tuning)
}

/// `is_scheduled` says that the rate will not stay as it is, and may yet come back under the limit.
fn zone(rate: f64, Rates { best, limit, exact }: Rates, is_scheduled: bool) -> (Message, Ink) {
    let (known, best) = (best.is_some(), best.unwrap_or(0.0));
    match rate / limit {
        share if (!exact || is_scheduled) && share > 1.0 - 1e-9 => (msg!("zone-over-limit"), Ink::Gradient),
        _ if !exact => (msg!("zone-under-limit"), Ink::Run(0)),
        share if share > 1.0 + 1e-9 => (msg!("zone-diverges"), Ink::Boundary),
        share if share > 1.0 - 1e-9 => (msg!("zone-cycles"), Ink::Boundary),
        _ if !known => (msg!("zone-stable"), Ink::Run(0)),
        _ if rate > 1.1 * best => (msg!("zone-overshoots"), Ink::Gradient),
        _ if rate > 0.8 * best => (msg!("zone-best"), Ink::Minimum),
        _ if rate > 0.1 * best => (msg!("zone-safe"), Ink::Run(0)),
        _ => (msg!("zone-crawls"), Ink::Faint),
    }
}

/// Two lines: the bar with the zone's name, and what its landmarks are.
pub fn draw(pen: &mut Pen, app: &App, studies: &Studies, area: Rect) {
    let (theme, rate) = (pen.theme, app.session.row().rate);
    let Some(rates) = rates(app, studies).filter(|_| !app.hides_answer()) else {
        let lines = match app.hides_answer() {
            true => super::pen::wrapped(&pen.say(&msg!("gauge-hidden")), area.width),
            false => vec![pen.say(&msg!("gauge-none")), pen.say(&msg!("gauge-try-sweep"))],
        };
        pen.paragraph(area, &lines, theme.faint());
        return;
    };
    let is_scheduled = app.session.plan().tuning(app.session.cursor()).schedule.is_some();
    let (name, ink) = zone(rate, rates, is_scheduled);
    let bar = Rect { width: area.width.saturating_sub(12).min(36), ..line(area, 0) };
    pen.write(super::pen::after(line(area, 0), bar.width + 1), &pen.say(&name), theme.ink(ink, false));
    let cell =
        |rate: f64| bar.x + super::canvas::place(rate / (REACH * rates.limit), bar.width.into()) as u16;
    for x in (bar.x..bar.right()).filter(|_| bar.height > 0) {
        let (_, ink) = zone(
            (f64::from(x - bar.x) + 0.5) / f64::from(bar.width) * REACH * rates.limit,
            rates,
            is_scheduled,
        );
        pen.put(
            x,
            bar.y,
            if x > cell(rates.limit) { theme.either('┄', '.') } else { theme.either('━', '=') },
            theme.ink(ink, false),
        );
    }
    let (best, limit) = (theme.either('┿', '|'), theme.either('╳', 'X'));
    let marks = [
        (rates.best, best, theme.good()),
        (Some(rates.limit), limit, if rates.exact { theme.bad() } else { theme.ink(Ink::Gradient, false) }),
        (Some(rate), theme.either('●', 'O'), Style::reset().bold()),
    ];
    for (at, glyph, style) in marks.into_iter().filter(|_| !bar.is_empty()) {
        at.into_iter().for_each(|at| pen.put(cell(at), bar.y, glyph, style));
    }
    let landmarks = |(digits, marked, with_best): (usize, bool, bool)| {
        let digits = if rates.exact { digits } else { 2 };
        let named = |glyph: char, words: Message, rate: f64| {
            let words = pen.say(&words.with("rate", rate));
            if marked { format!("{glyph} {words}") } else { words }
        };
        // Neither may be rounded up to a rate that diverges.
        let most = number::cut_to(rates.limit, digits);
        let shown = rates.best.and_then(|best| number::significant(best, digits).parse().ok());
        let best = shown
            .filter(|shown| with_best && *shown < most)
            .map(|rate| named(best, msg!("gauge-best"), rate));
        let limit =
            named(limit, if rates.exact { msg!("gauge-limit") } else { msg!("gauge-local-limit") }, most);
        best.into_iter().chain([limit]).collect::<Vec<_>>().join("  ")
    };
    let forms = [
        (3, true, true),
        (3, false, true),
        (2, true, true),
        (2, false, true),
        (3, true, false),
        (2, false, false),
    ]
    .map(landmarks);
    let fitting = forms.iter().find(|form| width(form) <= area.width).unwrap_or(&forms[5]);
    pen.write(line(area, 1), fitting, theme.faint());
}
