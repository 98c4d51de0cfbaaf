//! Each weight as a stem, so that those which `l1` has made zero are seen to be.

use super::{Axis, Chart, ChartContext, Ink, Interval, Layer, LegendEntry, Point, Shape, Trace};
use crate::message::text::{clip, subscripted};
use crate::msg;
use crate::setup::View;

const PADDING: f64 = 0.12;
/// The runs of a race stand side by side within this share of a weight's place.
const SPREAD: f64 = 0.55;
/// More weights have no names, and still more no marks.
const MAX_NAMED: usize = 12;
const MAX_MARKED: usize = 150;
const MAX_NAME_WIDTH: usize = 8;

pub fn chart(context: &ChartContext) -> Chart {
    let count = context.runs.iter().map(|trace| trace.plan.problem.weights().count()).max().unwrap_or(0);
    let values = context.runs.iter().flat_map(weights_of);
    let x = Axis { whole: true, ..Axis::linear([0.5, count as f64 + 0.5], msg!("axis-weight")) };
    let y = Axis::linear(Interval::of(values).including(0.0).padded(PADDING), "w");
    let camera = context.camera;
    let mut chart = Chart::new(
        msg!("chart-weights"),
        camera.visible_x(View::Weights, x),
        camera.visible_y(View::Weights, y),
    );
    chart.dashes(vec![[chart.x.low, 0.0], [chart.x.high, 0.0]], Ink::Faint);
    for (run, trace) in context.runs.iter().enumerate() {
        let offset = SPREAD * ((run as f64 + 0.5) / context.runs.len() as f64 - 0.5);
        let tips: Vec<Point> =
            weights_of(trace).zip(1..).map(|(weight, place)| [f64::from(place) + offset, weight]).collect();
        let zeros = tips.iter().filter(|[_, weight]| *weight == 0.0).count();
        let words = msg!("legend-zeros", zeros = zeros, weights = tips.len());
        let words =
            if context.is_race() { msg!("within", context = trace.label, message = words) } else { words };
        chart.legend.push(LegendEntry { shape: Shape::Present(run), ink: Ink::Run(run), words, value: None });
        draw_stems(&mut chart, tips, run);
    }
    if count <= MAX_NAMED {
        name_weights(&mut chart, &context.focused());
    }
    chart
}

fn weights_of<'a>(trace: &'a Trace) -> impl Iterator<Item = f64> + 'a {
    trace.plan.problem.weights().map(|weight| trace.row.theta[weight])
}

fn draw_stems(chart: &mut Chart, tips: Vec<Point>, run: usize) {
    let ink = Ink::Run(run);
    if tips.len() > MAX_MARKED {
        chart.layers.push(Layer::Dots { points: tips, ink });
        return;
    }
    chart.segments(tips.iter().map(|&[x, weight]| [[x, 0.0], [x, weight]]).collect::<Vec<_>>(), ink);
    for tip in tips {
        chart.mark(tip, if tip[1] == 0.0 { Shape::Zero } else { Shape::Present(run) }, ink);
    }
}

/// A linear model's weights go by their features.
fn name_weights(chart: &mut Chart, trace: &Trace) {
    let problem = &trace.plan.problem;
    let names = problem.fit().filter(|fit| fit.is_linear()).map_or(&problem.names, |fit| &fit.data.features);
    let height = chart.y.value(0.03);
    for (weight, place) in problem.weights().zip(1..) {
        chart.inscribe(
            [f64::from(place), height],
            subscripted(&clip(&names[weight], MAX_NAME_WIDTH)),
            Ink::Faint,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Lang;
    use crate::plot::testing::{ChartFixture, marks};

    #[test]
    fn only_an_exact_zero_is_marked_and_counted_as_one() {
        let settings = "points=1,0,2;-1,0,-2;0,1,0.01;0,-1,-0.01 lr=0.5 l1=0.1 vs=l1=0 l2=0.1";
        let chart = ChartFixture::new(settings, 20).chart(View::Weights);
        assert_eq!(marks(&chart, Shape::Zero).len(), 1);
        let words: Vec<String> = chart.legend.iter().map(|entry| entry.say(Lang::En)).collect();
        assert_eq!(words, ["run: 1 of 2 exactly zero", "run: 0 of 2 exactly zero"]);
    }
}
