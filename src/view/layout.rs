//! Where each part of the screen goes. The chart has the left, and all that the other panels do not need.

use super::panel;
use super::table::{self, TableForm};
use crate::app::{App, Mode};
use crate::plot;
use crate::setup::View;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

const FOOTER_HEIGHT: u16 = 2;
const BORDERS_WIDTH: u16 = 2;
const HYPERPARAMETERS_WIDTH: u16 = 33;
const MIN_HYPERPARAMETERS_HEIGHT: u16 = 6;
/// Its borders, the rate with its gauge and forecast, and two more.
const USUAL_HYPERPARAMETERS_HEIGHT: u16 = 8;
/// The hyperparameters grow until the table is this low.
const MIN_TABLE_HEIGHT: u16 = 7;
const MIN_STACKED_TABLE_HEIGHT: u16 = 12;

/// The smallest body that has room for borders.
const MIN_BOXED_WIDTH: u16 = 64;
const MIN_BOXED_HEIGHT: u16 = 11;
const MIN_COMPACT_TABLE_WIDTH: u16 = 22;
/// A table of several parameters has a line for each step if that leaves the chart this wide.
const MIN_CHART_WIDTH_BESIDE_WIDE_TABLE: u16 = 90;

/// In a narrower body, text or a network's diagram takes the whole width.
const MIN_WIDTH_FOR_TEXT_BESIDE: u16 = 116;
const MIN_HEIGHT_UNDER_TEXT: u16 = 5;
const MIN_HEIGHT_UNDER_DIAGRAM: u16 = 6;
const MIN_CHART_HEIGHT_OVER_TEXT: u16 = 11;
const MIN_SCROLLING_TEXT_HEIGHT: u16 = 14;
const TEXT_HEIGHT_LEAP: u16 = 4;

const MIN_WIDTH_FOR_LINKED_CHARTS: u16 = 96;
/// The heights of a body that has room for one, and for two.
const MIN_HEIGHTS_FOR_LINKED_CHARTS: [u16; 2] = [26, 42];
/// The most telling first. A fit shows its data beside its loss, whichever is in the main panel.
const LINKED_VIEWS: [View; 6] =
    [View::Data, View::Loss, View::Weights, View::Gradient, View::Contour, View::Rate];

/// The screen from top to bottom: the header, the banner, the body with its panels, and the footer.
pub struct ScreenLayout {
    pub header: Rect,
    pub banner: Rect,
    pub above_footer: Rect,
    pub panels: Panels,
}

/// How the body is shared out. A panel that is not shown has an empty area.
pub struct Panels {
    pub chart: Rect,
    pub linked_charts: Vec<LinkedChart>,
    pub table: Rect,
    pub table_form: TableForm,
    pub hyperparameters: Rect,
    pub chart_style: PanelStyle,
    /// Of the table and the hyperparameters.
    pub style: PanelStyle,
}

/// A small chart of another view, beside the main one.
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

/// What the panels have to hold. Widths and heights are with borders.
#[derive(Clone, Copy)]
struct PanelNeeds<'a> {
    shows_text: bool,
    /// A network's diagram needs width more than height.
    shows_network: bool,
    is_enlarged: bool,
    /// With every column.
    table_width: u16,
    /// None for one parameter, and for many.
    stacked_table_width: Option<u16>,
    hyperparameters_height: u16,
    other_views: &'a [View],
}

impl ScreenLayout {
    pub fn new(app: &App, screen: Rect, header_height: u16, banner_height: u16) -> Self {
        let above_footer = Rect { height: screen.height.saturating_sub(FOOTER_HEIGHT), ..screen };
        let [header, banner, body] =
            Layout::vertical([Length(header_height), Length(banner_height), Fill(1)]).areas(above_footer);
        let problem = &app.session().plan().problem;
        let has_several_parameters = problem.size() > 1 && !problem.has_many_parameters();
        let needs = PanelNeeds {
            shows_text: matches!(app.mode(), Mode::Explain { .. } | Mode::Summary { .. }),
            shows_network: app.main_view() == View::Network,
            is_enlarged: app.is_enlarged(),
            table_width: table::natural_width(app, TableForm::Wide) + BORDERS_WIDTH,
            stacked_table_width: has_several_parameters
                .then(|| table::natural_width(app, TableForm::Stacked) + BORDERS_WIDTH),
            hyperparameters_height: panel::natural_height(app),
            other_views: &other_views(app),
        };
        Self { header, banner, above_footer, panels: Panels::new(body, needs) }
    }
}

/// The views that suit the problem and are not on the screen already.
fn other_views(app: &App) -> Vec<View> {
    let suitable = plot::views(&app.session().scene().plans);
    let mut views = LINKED_VIEWS.to_vec();
    if app.main_view() == View::Network {
        // It has the data in it, where that can be drawn.
        views.rotate_left(1);
    }
    if app.main_view() == View::Data && !suitable.contains(&View::Contour) {
        views.insert(0, View::Slice);
    }
    views.retain(|view| suitable.contains(view) && *view != app.main_view());
    views
}

impl Panels {
    fn new(body: Rect, needs: PanelNeeds) -> Self {
        if needs.is_enlarged {
            Self::enlarged(body)
        } else if body.width < MIN_BOXED_WIDTH || body.height < MIN_BOXED_HEIGHT {
            Self::compact(body, needs)
        } else if needs.shows_text && body.width < MIN_WIDTH_FOR_TEXT_BESIDE {
            Self::stacked(body, MIN_HEIGHT_UNDER_TEXT)
        } else if needs.shows_network && body.width < MIN_WIDTH_FOR_TEXT_BESIDE {
            Self::stacked(body, MIN_HEIGHT_UNDER_DIAGRAM)
        } else {
            Self::side_column(body, needs)
        }
    }

    /// Takes room from the chart for text that needs `height`, and returns it. Where the chart would be too
    /// low to read, the text gets it all.
    pub fn make_room_for_text(&mut self, height: u16) -> Rect {
        let spare = self.chart.height.saturating_sub(MIN_CHART_HEIGHT_OVER_TEXT);
        let has_room = spare >= height.min(MIN_SCROLLING_TEXT_HEIGHT);
        // In leaps, so that one more line seldom moves the chart.
        let height = height.min(spare).next_multiple_of(TEXT_HEIGHT_LEAP).min(spare);
        let chart_height = if has_room { self.chart.height - height } else { 0 };
        let text;
        (self.chart, text) = split_top(self.chart, chart_height);
        text
    }

    /// One line stays for the hyperparameters, which can be tuned as ever.
    fn enlarged(body: Rect) -> Self {
        let [chart, hyperparameters] = Layout::vertical([Fill(1), Length(1)]).areas(body);
        Self { style: PanelStyle::Compact, ..Self::boxed(chart, Rect::ZERO, hyperparameters) }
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
        let style = PanelStyle::Compact;
        Self { style, chart_style: style, ..Self::boxed(chart, table, hyperparameters) }
    }

    /// Text or a diagram takes the whole width, above the table and the hyperparameters.
    fn stacked(body: Rect, min_lower_height: u16) -> Self {
        let lower_height = (body.height / 4).max(min_lower_height);
        let [chart, lower] = Layout::vertical([Fill(1), Length(lower_height)]).areas(body);
        let [table, hyperparameters] =
            Layout::horizontal([Fill(1), Length(HYPERPARAMETERS_WIDTH)]).areas(lower);
        Self::boxed(chart, table, hyperparameters)
    }

    /// The linked charts, the table and the hyperparameters share a column on the chart's right.
    fn side_column(body: Rect, needs: PanelNeeds) -> Self {
        let is_too_wide = body.width < needs.table_width + MIN_CHART_WIDTH_BESIDE_WIDE_TABLE;
        let (table_form, table_width) = match needs.stacked_table_width {
            Some(width) if is_too_wide => (TableForm::Stacked, width),
            _ => (TableForm::Wide, needs.table_width.min(body.width / 2)),
        };
        let linked_count = linked_chart_count(body).min(needs.other_views.len());
        let min_width = if linked_count > 0 { body.width / 3 } else { 0 };
        let side_width = table_width.max(min_width).max(HYPERPARAMETERS_WIDTH);
        let [chart, mut side] = Layout::horizontal([Fill(1), Length(side_width)]).areas(body);

        // Their height does not follow the other two panels', so that tuning resizes no chart.
        let linked_height = if linked_count > 1 { body.height * 27 / 100 } else { body.height * 2 / 5 };
        let mut linked_charts = Vec::new();
        for &view in &needs.other_views[..linked_count] {
            let area;
            (area, side) = split_top(side, linked_height);
            linked_charts.push(LinkedChart { view, area });
        }
        let mut max_height = side.height.saturating_sub(MIN_TABLE_HEIGHT).max(MIN_HYPERPARAMETERS_HEIGHT);
        if table_form == TableForm::Stacked {
            let beyond_table = side.height.saturating_sub(MIN_STACKED_TABLE_HEIGHT);
            max_height = max_height.min(beyond_table.max(USUAL_HYPERPARAMETERS_HEIGHT));
        }
        let hyperparameters_height = needs.hyperparameters_height.min(max_height);
        let [table, hyperparameters] =
            Layout::vertical([Fill(1), Length(hyperparameters_height)]).areas(side);
        Self { linked_charts, table_form, ..Self::boxed(chart, table, hyperparameters) }
    }

    fn boxed(chart: Rect, table: Rect, hyperparameters: Rect) -> Self {
        Self {
            chart,
            linked_charts: Vec::new(),
            table,
            table_form: TableForm::Wide,
            hyperparameters,
            chart_style: PanelStyle::Boxed,
            style: PanelStyle::Boxed,
        }
    }
}

fn linked_chart_count(body: Rect) -> usize {
    if body.width < MIN_WIDTH_FOR_LINKED_CHARTS {
        return 0;
    }
    MIN_HEIGHTS_FOR_LINKED_CHARTS.iter().filter(|height| body.height >= **height).count()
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

    const ONE_PARAMETER: PanelNeeds = PanelNeeds {
        shows_text: false,
        shows_network: false,
        is_enlarged: false,
        table_width: 36,
        stacked_table_width: None,
        hyperparameters_height: 8,
        other_views: &[View::Data, View::Loss],
    };
    const TWO_PARAMETERS: PanelNeeds =
        PanelNeeds { table_width: 60, stacked_table_width: Some(36), ..ONE_PARAMETER };

    fn panels(width: u16, height: u16, needs: PanelNeeds) -> Panels {
        Panels::new(Rect::new(0, 0, width, height), needs)
    }

    #[test]
    fn a_narrow_table_goes_beside_the_chart() {
        let panels = panels(80, 20, ONE_PARAMETER);
        assert_eq!(panels.chart, Rect::new(0, 0, 44, 20));
        assert_eq!(panels.table, Rect::new(44, 0, 36, 12));
        assert_eq!(panels.hyperparameters, Rect::new(44, 12, 36, 8));
    }

    #[test]
    fn a_wide_table_is_stacked_until_the_chart_can_spare_the_room() {
        assert_eq!(panels(80, 20, TWO_PARAMETERS).table_form, TableForm::Stacked);
        assert_eq!(panels(80, 20, TWO_PARAMETERS).chart, Rect::new(0, 0, 44, 20));
        assert_eq!(panels(160, 44, TWO_PARAMETERS).table_form, TableForm::Wide);
    }

    #[test]
    fn text_leaves_the_chart_in_view_where_there_is_room() {
        let needs = PanelNeeds { shows_text: true, ..ONE_PARAMETER };
        let heights = |width, height, text_height| {
            let mut panels = panels(width, height, needs);
            let text = panels.make_room_for_text(text_height);
            [panels.chart.height, text.height]
        };
        assert_eq!(heights(80, 20, 7), [0, 15]);
        assert_eq!(heights(120, 33, 7), [25, 8]);
        assert_eq!(heights(120, 33, 500), [11, 22]);
    }

    #[test]
    fn a_small_body_has_no_borders() {
        let style = |width, height| panels(width, height, ONE_PARAMETER).style;
        assert_eq!(style(64, 11), PanelStyle::Boxed);
        assert_eq!(style(63, 11), PanelStyle::Compact);
        assert_eq!(style(64, 10), PanelStyle::Compact);
    }

    #[test]
    fn linked_charts_take_the_room_that_a_table_would_leave_empty() {
        let count = |width, height| panels(width, height, ONE_PARAMETER).linked_charts.len();
        assert_eq!([count(80, 21), count(120, 33), count(160, 45)], [0, 1, 2]);
        assert_eq!(panels(160, 45, ONE_PARAMETER).chart.height, 45);
    }

    #[test]
    fn a_longer_list_of_hyperparameters_moves_no_chart() {
        let areas = |hyperparameters_height| {
            let panels = panels(120, 33, PanelNeeds { hyperparameters_height, ..ONE_PARAMETER });
            [panels.chart, panels.linked_charts[0].area]
        };
        assert_eq!(areas(8), areas(20));
    }
}
