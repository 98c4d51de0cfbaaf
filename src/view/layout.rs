//! Where each part of the screen goes.

use super::table;
use crate::app::{App, Mode};
use crate::plot;
use crate::setup::View;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

const FOOTER_HEIGHT: u16 = 2;
const BORDERS_WIDTH: u16 = 2;
const HYPERPARAMETERS_WIDTH: u16 = 33;
const NARROW_HYPERPARAMETERS_WIDTH: u16 = 30;
const MIN_HYPERPARAMETERS_HEIGHT: u16 = 6;
const MAX_HYPERPARAMETERS_HEIGHT: u16 = 17;

/// The smallest body that has room for borders.
const MIN_BOXED_WIDTH: u16 = 64;
const MIN_BOXED_HEIGHT: u16 = 11;
const MIN_COMPACT_TABLE_WIDTH: u16 = 22;
/// For a table along the bottom of the body.
const MIN_TABLE_HEIGHT: u16 = 5;
const MIN_HEIGHT_FOR_TABLE_BELOW: u16 = 16;
/// From these widths on, text and a table of many columns each have room beside the other panels.
const MIN_WIDTH_FOR_TEXT_BESIDE: u16 = 130;
const MIN_WIDTH_FOR_WIDE_TABLE_BESIDE: u16 = 140;

const MIN_WIDTH_FOR_LINKED_CHARTS: u16 = 130;
const MIN_HEIGHT_FOR_LINKED_CHARTS: u16 = 34;
const MIN_LINKED_CHART_WIDTH: u16 = 42;
const MAX_LINKED_CHARTS: u16 = 3;
/// The most telling first.
const LINKED_VIEWS: [View; 5] = [View::Data, View::Loss, View::Contour, View::Rate, View::Slice];

/// The screen from top to bottom: the header, the banner, the body with its panels, and the footer.
pub struct ScreenLayout {
    pub header: Rect,
    pub banner: Rect,
    pub body: Rect,
    pub above_footer: Rect,
    pub panels: Panels,
}

/// How the body is shared out.
pub struct Panels {
    /// The main chart, or the text that takes its place.
    pub chart: Rect,
    pub linked_charts: Vec<LinkedChart>,
    pub table: Rect,
    pub hyperparameters: Rect,
    pub style: PanelStyle,
}

/// A small chart of another view, under the main one.
pub struct LinkedChart {
    pub view: View,
    pub area: Rect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PanelStyle {
    Boxed,
    /// Without borders, for a small screen.
    Compact,
}

/// What the panels have to hold.
#[derive(Clone, Copy)]
struct PanelNeeds {
    /// Whether text is in the chart's place.
    shows_text: bool,
    parameters: usize,
    /// With every column, and borders.
    table_width: u16,
}

impl ScreenLayout {
    pub fn new(app: &App, screen: Rect, header_height: u16, banner_height: u16) -> Self {
        let above_footer = Rect { height: screen.height.saturating_sub(FOOTER_HEIGHT), ..screen };
        let [header, banner, body] =
            Layout::vertical([Length(header_height), Length(banner_height), Fill(1)]).areas(above_footer);
        let needs = PanelNeeds {
            shows_text: matches!(app.mode(), Mode::Explain { .. } | Mode::Summary { .. }),
            parameters: app.session().plan().problem.size(),
            table_width: table::natural_width(app) + BORDERS_WIDTH,
        };
        let mut panels = Panels::new(body, needs);
        if body.width >= MIN_WIDTH_FOR_LINKED_CHARTS && body.height >= MIN_HEIGHT_FOR_LINKED_CHARTS {
            panels.link_charts(&other_views(app, needs));
        }
        Self { header, banner, body, above_footer, panels }
    }
}

/// The views that suit the problem and are not on the screen already.
fn other_views(app: &App, needs: PanelNeeds) -> Vec<View> {
    let mut suitable = plot::views(&app.session().scene().plans);
    if !needs.shows_text {
        suitable.retain(|view| *view != app.main_view());
    }
    LINKED_VIEWS.into_iter().filter(|view| suitable.contains(view)).collect()
}

impl Panels {
    fn new(body: Rect, needs: PanelNeeds) -> Self {
        // Beside the chart, it would take nearly half of the width.
        let is_table_wide = needs.parameters > 1 && needs.table_width > body.width * 9 / 20;
        if body.width < MIN_BOXED_WIDTH || body.height < MIN_BOXED_HEIGHT {
            Self::compact(body, needs)
        } else if needs.shows_text && body.width < MIN_WIDTH_FOR_TEXT_BESIDE {
            Self::text_above(body)
        } else if is_table_wide
            && body.width < MIN_WIDTH_FOR_WIDE_TABLE_BESIDE
            && body.height >= MIN_HEIGHT_FOR_TABLE_BELOW
        {
            Self::table_below(body)
        } else {
            Self::side_column(body, needs)
        }
    }

    /// The hyperparameters get one line. The table is beside a chart, or in two lines under text.
    fn compact(body: Rect, needs: PanelNeeds) -> Self {
        let [upper, hyperparameters] = Layout::vertical([Fill(1), Length(1)]).areas(body);
        let [chart, table] = if needs.shows_text {
            Layout::vertical([Fill(1), Length(2)]).areas(upper)
        } else {
            let table_width = needs.table_width.min(body.width * 3 / 5).max(MIN_COMPACT_TABLE_WIDTH);
            Layout::horizontal([Fill(1), Length(table_width)]).areas(upper)
        };
        Self { chart, linked_charts: Vec::new(), table, hyperparameters, style: PanelStyle::Compact }
    }

    /// Text takes the whole width, above the table and the hyperparameters.
    fn text_above(body: Rect) -> Self {
        let lower_height = (body.height / 4).max(MIN_TABLE_HEIGHT);
        let [chart, lower] = Layout::vertical([Fill(1), Length(lower_height)]).areas(body);
        let [table, hyperparameters] =
            Layout::horizontal([Fill(1), Length(HYPERPARAMETERS_WIDTH)]).areas(lower);
        Self::boxed(chart, table, hyperparameters)
    }

    /// The table takes the whole width, below the chart and the hyperparameters.
    fn table_below(body: Rect) -> Self {
        let table_height = (body.height * 3 / 10).max(MIN_TABLE_HEIGHT);
        let [upper, table] = Layout::vertical([Fill(1), Length(table_height)]).areas(body);
        let [chart, hyperparameters] =
            Layout::horizontal([Fill(1), Length(NARROW_HYPERPARAMETERS_WIDTH)]).areas(upper);
        Self::boxed(chart, table, hyperparameters)
    }

    /// The table and the hyperparameters share a column on the chart's right.
    fn side_column(body: Rect, needs: PanelNeeds) -> Self {
        let side_width = needs.table_width.min(body.width / 2).max(HYPERPARAMETERS_WIDTH);
        let [chart, side] = Layout::horizontal([Fill(1), Length(side_width)]).areas(body);
        let hyperparameters_height =
            (body.height * 2 / 5).clamp(MIN_HYPERPARAMETERS_HEIGHT, MAX_HYPERPARAMETERS_HEIGHT);
        let [table, hyperparameters] =
            Layout::vertical([Fill(1), Length(hyperparameters_height)]).areas(side);
        Self::boxed(chart, table, hyperparameters)
    }

    fn boxed(chart: Rect, table: Rect, hyperparameters: Rect) -> Self {
        Self { chart, linked_charts: Vec::new(), table, hyperparameters, style: PanelStyle::Boxed }
    }

    /// Puts as many of `views` as fit in a strip under the main chart.
    fn link_charts(&mut self, views: &[View]) {
        let count =
            (self.chart.width / MIN_LINKED_CHART_WIDTH).min(MAX_LINKED_CHARTS).min(views.len() as u16);
        if count == 0 {
            return;
        }
        let strip_height = self.chart.height * 7 / 20;
        let [chart, strip] = Layout::vertical([Fill(1), Length(strip_height)]).areas(self.chart);
        self.chart = chart;
        // Equal widths, with any odd columns going to the charts on the left.
        let widths = (0..count).rev().map(|from_right| Length((strip.width + from_right) / count));
        let areas = Layout::horizontal(widths).split(strip);
        self.linked_charts =
            views.iter().zip(areas.iter()).rev().map(|(&view, &area)| LinkedChart { view, area }).collect();
    }
}

impl PanelStyle {
    pub fn is_boxed(self) -> bool {
        self == Self::Boxed
    }
}

/// The top `height` rows of `area`, and the rest. For taking rows one after another, without a solver.
pub fn split_top(area: Rect, height: u16) -> (Rect, Rect) {
    let top = Rect { height: height.min(area.height), ..area };
    let rest = Rect { y: top.bottom(), height: area.height - top.height, ..area };
    (top, rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE_PARAMETER: PanelNeeds = PanelNeeds { shows_text: false, parameters: 1, table_width: 36 };

    #[test]
    fn a_narrow_table_goes_beside_the_chart() {
        let panels = Panels::new(Rect::new(0, 0, 80, 20), ONE_PARAMETER);
        assert_eq!(panels.chart, Rect::new(0, 0, 44, 20));
        assert_eq!(panels.table, Rect::new(44, 0, 36, 12));
        assert_eq!(panels.hyperparameters, Rect::new(44, 12, 36, 8));
    }

    #[test]
    fn a_wide_table_goes_below_the_chart() {
        let needs = PanelNeeds { parameters: 2, table_width: 60, ..ONE_PARAMETER };
        assert_eq!(Panels::new(Rect::new(0, 0, 80, 20), needs).table, Rect::new(0, 14, 80, 6));
    }

    #[test]
    fn text_takes_the_whole_width() {
        let needs = PanelNeeds { shows_text: true, ..ONE_PARAMETER };
        assert_eq!(Panels::new(Rect::new(0, 0, 80, 20), needs).chart, Rect::new(0, 0, 80, 15));
    }

    #[test]
    fn a_small_body_has_no_borders() {
        let style = |width, height| Panels::new(Rect::new(0, 0, width, height), ONE_PARAMETER).style;
        assert_eq!(style(64, 11), PanelStyle::Boxed);
        assert_eq!(style(63, 11), PanelStyle::Compact);
        assert_eq!(style(64, 10), PanelStyle::Compact);
    }

    #[test]
    fn linked_charts_share_the_width_of_the_main_one() {
        let mut panels = Panels::boxed(Rect::new(0, 0, 85, 40), Rect::ZERO, Rect::ZERO);
        panels.link_charts(&LINKED_VIEWS);
        let areas: Vec<Rect> = panels.linked_charts.iter().map(|linked| linked.area).collect();
        assert_eq!(areas, [Rect::new(43, 26, 42, 14), Rect::new(0, 26, 43, 14)]);
    }
}
