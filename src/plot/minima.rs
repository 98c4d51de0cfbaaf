//! Marks a chart's minima, and tells the best of them from the rest.

use super::{Chart, ChartContext, Ink, Interval, Point, Shape};
use crate::message::number;
use crate::msg;

/// Losses that differ by no more than this share of the chart's heights are equal.
const EQUAL_SHARE: f64 = 1e-6;
/// More minima than this have no values beside them.
const MAX_LABELLED: usize = 20;
const VALUE_DIGITS: usize = 3;

/// A minimum as it lies on a chart.
#[derive(Clone, Copy, Debug)]
pub struct MinimumMark {
    pub at: Point,
    pub loss: f64,
}

/// Adds the legend's entries too. `heights` is the range of the objective on the chart.
pub fn draw(chart: &mut Chart, context: &ChartContext, minima: &[MinimumMark], heights: Interval) {
    let problem = context.problem();
    // In a race, every colour is some run's.
    let ink = if context.is_race() { Ink::Plain } else { Ink::Minimum };
    let in_view: Vec<&MinimumMark> = minima.iter().filter(|minimum| chart.contains(minimum.at)).collect();
    let signed = Interval::of(in_view.iter().map(|minimum| problem.sign() * minimum.loss));
    let tolerance = EQUAL_SHARE * heights.width();
    let are_unequal = signed.width() > tolerance;
    for minimum in &in_view {
        let is_worse = problem.sign() * minimum.loss > signed.low + tolerance;
        chart.mark(minimum.at, if is_worse { Shape::LocalMinimum } else { Shape::Minimum }, ink);
        if are_unequal && in_view.len() <= MAX_LABELLED {
            let loss = if minimum.loss.abs() < tolerance { 0.0 } else { minimum.loss };
            chart.label(
                minimum.at,
                number::significant(loss, VALUE_DIGITS),
                if is_worse { Ink::Plain } else { ink },
            );
        }
    }
    match (are_unequal, problem.maximize) {
        (false, false) => chart.explain(Shape::Minimum, ink, msg!("legend-minimum")),
        (false, true) => chart.explain(Shape::Minimum, ink, msg!("legend-maximum")),
        (true, false) => {
            chart.explain(Shape::Minimum, ink, msg!("legend-lowest"));
            chart.explain(Shape::LocalMinimum, ink, msg!("legend-local-minimum"));
        }
        (true, true) => {
            chart.explain(Shape::Minimum, ink, msg!("legend-highest"));
            chart.explain(Shape::LocalMinimum, ink, msg!("legend-local-maximum"));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::plot::Shape;
    use crate::plot::testing::{ChartFixture, marks};
    use crate::setup::View;

    #[test]
    fn only_the_deepest_of_unequal_minima_has_the_full_mark() {
        let chart = ChartFixture::new("example=rastrigin", 0).chart(View::Contour);
        let [[x, y]] = marks(&chart, Shape::Minimum)[..] else { panic!("one minimum is the lowest") };
        assert!(x.hypot(y) < 1e-4);
        assert!(marks(&chart, Shape::LocalMinimum).len() >= 3);
    }

    #[test]
    fn of_maxima_it_is_the_highest() {
        let chart = ChartFixture::new("function=x^2-x^4/4-0.4x maximize start=2.1 lr=0.1 zoom=0.3", 0)
            .chart(View::Slice);
        let [[x, _]] = marks(&chart, Shape::Minimum)[..] else { panic!("one maximum is the highest") };
        assert!(x < 0.0);
    }
}
