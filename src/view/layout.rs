//! Where each part of the screen goes.

use super::table;
use crate::app::{App, Mode};
use crate::plot;
use crate::setup::View;
use ratatui::layout::Rect;

pub struct Layout {
    pub header: Rect,
    pub banner: Rect,
    pub above_footer: Rect,
    pub body: Rect,
    pub chart: Rect,
    pub linked: Vec<(View, Rect)>,
    pub table: Rect,
    pub panel: Rect,
    /// False on a small screen, which has no room for borders.
    pub boxed: bool,
}

const FOOTER: u16 = 2;
const PANEL_WIDTH: u16 = 33;

/// The top `height` rows of `area`, and the rest.
pub fn split_top(area: Rect, height: u16) -> (Rect, Rect) {
    let height = height.min(area.height);
    (Rect { height, ..area }, Rect { y: area.y + height, height: area.height - height, ..area })
}

pub fn split_bottom(area: Rect, height: u16) -> (Rect, Rect) {
    split_top(area, area.height.saturating_sub(height))
}

/// The rest of `area`, and its rightmost `width` columns.
pub fn split_right(area: Rect, width: u16) -> (Rect, Rect) {
    let rest = area.width.saturating_sub(width);
    (Rect { width: rest, ..area }, Rect { x: area.x + rest, width: area.width - rest, ..area })
}

impl Layout {
    pub fn new(app: &App, screen: Rect, header_height: u16, banner_height: u16) -> Self {
        let (above_footer, _) = split_bottom(screen, FOOTER);
        let (header, rest) = split_top(above_footer, header_height);
        let (banner, body) = split_top(rest, banner_height);
        let (boxed, reading) = (
            body.width >= 64 && body.height >= 11,
            matches!(app.mode, Mode::Explain { .. } | Mode::Summary { .. }),
        );
        let wanted = table::natural_width(app) + 2;
        let (chart, table, panel);
        if !boxed {
            let upper;
            (upper, panel) = split_bottom(body, 1);
            (chart, table) = if reading {
                split_bottom(upper, 2)
            } else {
                split_right(upper, wanted.min(body.width * 3 / 5).max(22))
            };
        } else if reading && body.width < 130 {
            let lower;
            (chart, lower) = split_bottom(body, (body.height / 4).max(5));
            (table, panel) = split_right(lower, PANEL_WIDTH);
        } else if app.session.plan().problem.size() > 1
            && wanted > body.width * 9 / 20
            && body.height >= 16
            && body.width < 140
        {
            let upper;
            (upper, table) = split_bottom(body, (body.height * 3 / 10).max(5));
            (chart, panel) = split_right(upper, PANEL_WIDTH - 3);
        } else {
            let side;
            (chart, side) = split_right(body, wanted.clamp(PANEL_WIDTH, (body.width / 2).max(PANEL_WIDTH)));
            (table, panel) = split_bottom(side, (body.height * 2 / 5).clamp(6, 17));
        }
        let mut layout =
            Self { header, banner, above_footer, body, chart, linked: Vec::new(), table, panel, boxed };
        if screen.width >= 130 && body.height >= 34 {
            layout.link_charts(app);
        }
        layout
    }

    /// Puts the most telling of the other views under the main one.
    fn link_charts(&mut self, app: &App) {
        let suitable = plot::views(&app.session.scene.plans);
        let main = Some(app.main_view())
            .filter(|_| !matches!(app.mode, Mode::Explain { .. } | Mode::Summary { .. }));
        let others = [View::Data, View::Loss, View::Contour, View::Rate, View::Slice].into_iter();
        let views: Vec<View> = others
            .filter(|view| suitable.contains(view) && Some(*view) != main)
            .take(usize::from(self.chart.width / 42).min(3))
            .collect();
        if views.is_empty() {
            return;
        }
        let mut strip;
        (self.chart, strip) = split_bottom(self.chart, self.chart.height * 7 / 20);
        for (view, left) in views.iter().rev().zip((1..=views.len() as u16).rev()) {
            let area;
            (strip, area) = split_right(strip, strip.width / left);
            self.linked.push((*view, area));
        }
    }
}
