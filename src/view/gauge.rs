//! Where the learning rate stands between crawling and diverging, for this very problem.
//! ratatui's `LineGauge` is not used: it has two colours and no marks, and this bar has several of each.

use super::canvas::place;
use super::pen::{Pen, after, line, width};
use super::target::GaugeTarget;
use super::theme::Theme;
use crate::app::{App, JobCache};
use crate::descent::diagnosis::Rates;
use crate::message::{Message, number};
use crate::msg;
use crate::plot::Ink;
use ratatui::layout::Rect;
use ratatui::style::Style;

/// The bar runs from zero to this many times the limit.
const BAR_RANGE: f64 = 1.25;
const MAX_BAR_WIDTH: u16 = 36;
/// The room kept for the zone's name, with the space before it.
const ZONE_NAME_WIDTH: u16 = 12;
/// A rate this close to the limit, relatively, is at the limit.
const LIMIT_TOLERANCE: f64 = 1e-9;
// Where the zones under the limit begin, in multiples of the best rate.
const SAFE_FROM: f64 = 0.1;
const BEST_FROM: f64 = 0.8;
const OVERSHOOTS_FROM: f64 = 1.1;
/// For landmarks that hold only around the current point.
const LOCAL_DIGITS: usize = 2;

/// A way of writing the landmarks under the bar.
#[derive(Clone, Copy)]
struct CaptionForm {
    digits: usize,
    with_marks: bool,
    with_best: bool,
}

/// The fullest first.
const CAPTION_FORMS: [CaptionForm; 5] = [
    CaptionForm { digits: 3, with_marks: true, with_best: true },
    CaptionForm { digits: 3, with_marks: false, with_best: true },
    CaptionForm { digits: 2, with_marks: true, with_best: true },
    CaptionForm { digits: 2, with_marks: false, with_best: true },
    CaptionForm { digits: 3, with_marks: true, with_best: false },
];
const SHORTEST_CAPTION: CaptionForm = CaptionForm { digits: 2, with_marks: false, with_best: false };

/// What a learning rate does to the run.
#[derive(Clone, Copy, Debug, PartialEq)]
enum RateZone {
    Crawls,
    Safe,
    Best,
    Overshoots,
    Cycles,
    Diverges,
    /// Under the limit, where no best rate is known.
    Stable,
    /// Under a limit that holds only around the current point.
    UnderLimit,
    /// Over the limit for now: it or the rate will change.
    OverLimit,
}

struct Gauge {
    rates: Rates,
    /// Whether the rate will change, and so may yet come back under the limit.
    is_scheduled: bool,
}

/// Two lines: the bar with the zone's name, and what its landmarks are.
pub fn draw(pen: &mut Pen, app: &App, cache: &JobCache, area: Rect) -> Option<GaugeTarget> {
    let theme = pen.theme;
    // Asked for even while hidden, so that they are ready when the answer is shown.
    let rates = app.session().rates(cache);
    if app.hides_answer() {
        let lines = pen.say_wrapped(&msg!("gauge-hidden"), area.width);
        pen.paragraph(area, &lines, theme.faint());
        return None;
    }
    let Some(rates) = rates else {
        let lines = [pen.say(&msg!("gauge-none")), pen.say(&msg!("gauge-try-sweep"))];
        pen.paragraph(area, &lines, theme.faint());
        return None;
    };

    let is_scheduled = app.session().plan().tuning(app.session().cursor()).schedule.is_some();
    let gauge = Gauge { rates, is_scheduled };
    let rate = app.session().row().rate;
    let top = line(area, 0);
    let bar = Rect { width: area.width.saturating_sub(ZONE_NAME_WIDTH).min(MAX_BAR_WIDTH), ..top };
    if !bar.is_empty() {
        gauge.draw_bar(pen, bar);
        gauge.draw_marks(pen, bar, rate);
    }
    let zone = gauge.zone(rate);
    pen.write(after(top, bar.width + 1), &pen.say(&zone.name()), theme.ink(zone.ink()));
    pen.write(line(area, 1), &gauge.fitting_caption(pen, area.width), theme.faint());
    (!bar.is_empty()).then_some(GaugeTarget { bar, highest_rate: BAR_RANGE * rates.limit })
}

impl RateZone {
    fn name(self) -> Message {
        match self {
            Self::Crawls => msg!("zone-crawls"),
            Self::Safe => msg!("zone-safe"),
            Self::Best => msg!("zone-best"),
            Self::Overshoots => msg!("zone-overshoots"),
            Self::Cycles => msg!("zone-cycles"),
            Self::Diverges => msg!("zone-diverges"),
            Self::Stable => msg!("zone-stable"),
            Self::UnderLimit => msg!("zone-under-limit"),
            Self::OverLimit => msg!("zone-over-limit"),
        }
    }

    fn ink(self) -> Ink {
        match self {
            Self::Crawls => Ink::Faint,
            Self::Safe | Self::Stable | Self::UnderLimit => Ink::Run(0),
            Self::Best => Ink::Minimum,
            Self::Overshoots | Self::OverLimit => Ink::Gradient,
            Self::Cycles | Self::Diverges => Ink::Boundary,
        }
    }
}

impl Gauge {
    fn zone(&self, rate: f64) -> RateZone {
        let Rates { best, limit, exact } = self.rates;
        let share_of_limit = rate / limit;
        if share_of_limit > 1.0 - LIMIT_TOLERANCE {
            return if !exact || self.is_scheduled {
                RateZone::OverLimit
            } else if share_of_limit > 1.0 + LIMIT_TOLERANCE {
                RateZone::Diverges
            } else {
                RateZone::Cycles
            };
        }
        if !exact {
            return RateZone::UnderLimit;
        }
        match best {
            None => RateZone::Stable,
            Some(best) if rate > OVERSHOOTS_FROM * best => RateZone::Overshoots,
            Some(best) if rate > BEST_FROM * best => RateZone::Best,
            Some(best) if rate > SAFE_FROM * best => RateZone::Safe,
            Some(_) => RateZone::Crawls,
        }
    }

    /// The screen column of `rate`. One that is off the scale is at the bar's end.
    fn column(&self, bar: Rect, rate: f64) -> u16 {
        bar.x + place(rate / (BAR_RANGE * self.rates.limit), bar.width.into()) as u16
    }

    fn draw_bar(&self, pen: &mut Pen, bar: Rect) {
        let theme = pen.theme;
        let limit_column = self.column(bar, self.rates.limit);
        for x in bar.left()..bar.right() {
            let rate = (f64::from(x - bar.x) + 0.5) / f64::from(bar.width) * BAR_RANGE * self.rates.limit;
            let glyph = if x > limit_column { theme.either('┄', '.') } else { theme.either('━', '=') };
            pen.put(x, bar.y, glyph, theme.ink(self.zone(rate).ink()));
        }
    }

    fn draw_marks(&self, pen: &mut Pen, bar: Rect, rate: f64) {
        let theme = pen.theme;
        if let Some(best) = self.rates.best {
            pen.put(self.column(bar, best), bar.y, best_mark(theme), theme.good());
        }
        let limit_style = if self.rates.exact { theme.bad() } else { theme.warning() };
        pen.put(self.column(bar, self.rates.limit), bar.y, limit_mark(theme), limit_style);
        pen.put(self.column(bar, rate), bar.y, theme.either('●', 'O'), Style::reset().bold());
    }

    fn fitting_caption(&self, pen: &Pen, room: u16) -> String {
        for form in CAPTION_FORMS {
            let caption = self.caption(pen, form);
            if width(&caption) <= room {
                return caption;
            }
        }
        self.caption(pen, SHORTEST_CAPTION)
    }

    fn caption(&self, pen: &Pen, form: CaptionForm) -> String {
        let digits = if self.rates.exact { form.digits } else { LOCAL_DIGITS };
        // Neither landmark may be rounded up to a rate that diverges.
        let limit = number::cut_to(self.rates.limit, digits);
        let mut parts = Vec::new();
        if form.with_best
            && let Some(best) = self.rates.best
            && let Ok(best) = number::significant(best, digits).parse::<f64>()
            && best < limit
        {
            parts.push(form.label(best_mark(pen.theme), pen.say(&msg!("gauge-best").with("rate", best))));
        }
        let limit_name = if self.rates.exact { msg!("gauge-limit") } else { msg!("gauge-local-limit") };
        parts.push(form.label(limit_mark(pen.theme), pen.say(&limit_name.with("rate", limit))));
        parts.join("  ")
    }
}

impl CaptionForm {
    fn label(self, mark: char, words: String) -> String {
        if self.with_marks { format!("{mark} {words}") } else { words }
    }
}

fn best_mark(theme: Theme) -> char {
    theme.either('┿', '|')
}

fn limit_mark(theme: Theme) -> char {
    theme.either('╳', 'X')
}

#[cfg(test)]
mod tests {
    use super::RateZone::{Best, Crawls, Cycles, Diverges, OverLimit, Overshoots, Safe, UnderLimit};
    use super::*;
    use crate::app::TerminalProfile;

    /// For x², whose curvature is 2.
    const PARABOLA: Gauge =
        Gauge { rates: Rates { best: Some(0.5), limit: 1.0, exact: true }, is_scheduled: false };

    #[test]
    fn a_growing_rate_passes_through_every_zone() {
        let zones = [0.01, 0.2, 0.5, 0.9, 1.0, 1.1].map(|rate| PARABOLA.zone(rate));
        assert_eq!(zones, [Crawls, Safe, Best, Overshoots, Cycles, Diverges]);
    }

    #[test]
    fn a_scheduled_rate_is_not_said_to_diverge() {
        assert_eq!(Gauge { is_scheduled: true, ..PARABOLA }.zone(1.1), OverLimit);
    }

    #[test]
    fn a_local_limit_has_only_two_zones() {
        let gauge = Gauge { rates: Rates { exact: false, ..PARABOLA.rates }, ..PARABOLA };
        assert_eq!([0.5, 1.1].map(|rate| gauge.zone(rate)), [UnderLimit, OverLimit]);
    }

    #[test]
    fn no_landmark_is_rounded_up_past_the_limit() {
        let pen = Pen::new(Rect::ZERO, TerminalProfile::default());
        let gauge = Gauge { rates: Rates { best: Some(0.6666), limit: 0.6667, exact: true }, ..PARABOLA };
        let caption = gauge.fitting_caption(&pen, 80);
        assert!(caption.contains("0.666") && !caption.contains("0.667"), "{caption}");
    }
}
