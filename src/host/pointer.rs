//! What the mouse does, by where the last frame put the chart and the gauge.

use super::Gesture;
use crate::app::Action;
use crate::view::{Frame, GaugeTarget, MouseTarget};
use ratatui::layout::Position;

#[derive(Default)]
pub struct Pointer {
    chart: Option<MouseTarget>,
    gauge: Option<GaugeTarget>,
    /// The gauge as it was when the button went down on it. A drag goes on even if the mouse slips off.
    held_gauge: Option<GaugeTarget>,
}

impl Pointer {
    pub fn see(&mut self, frame: &Frame) {
        self.chart = frame.target.clone();
        self.gauge = frame.gauge;
    }

    pub fn action(&mut self, column: u16, row: u16, gesture: Gesture) -> Option<Action> {
        if let Gesture::Click = gesture {
            self.held_gauge = self.gauge.filter(|gauge| gauge.bar.contains(Position::new(column, row)));
        }
        match (gesture, self.held_gauge) {
            (Gesture::Click | Gesture::Drag, Some(gauge)) => Some(Action::Slide(gauge.rate(column))),
            (Gesture::Click, None) => self.chart.as_ref()?.point(column, row).map(Action::Click),
            (Gesture::Drag, None) => None,
            (Gesture::Wheel(direction), _) => {
                self.chart.as_ref()?.unit(column, row).map(|at| Action::Wheel { at, direction })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ratatui::layout::Rect;

    fn rate(pointer: &mut Pointer, column: u16, row: u16, gesture: Gesture) -> Option<f64> {
        if let Some(Action::Slide(rate)) = pointer.action(column, row, gesture) { Some(rate) } else { None }
    }

    #[test]
    fn only_a_drag_that_began_on_the_gauge_moves_the_rate() {
        let gauge = GaugeTarget { bar: Rect::new(0, 5, 10, 1), highest_rate: 2.0 };
        let mut pointer = Pointer { gauge: Some(gauge), ..Pointer::default() };
        assert_eq!(rate(&mut pointer, 2, 5, Gesture::Click), Some(0.5));
        assert_eq!(rate(&mut pointer, 7, 9, Gesture::Drag), Some(1.5));
        assert_eq!(rate(&mut pointer, 2, 9, Gesture::Click), None);
        assert_eq!(rate(&mut pointer, 2, 5, Gesture::Drag), None);
    }
}
