//! The gradient's length against time, so that vanishing and exploding are seen.

use super::{PADDING, empty_chart, logarithmic_range, series_points, time_axis};
use crate::descent::Series;
use crate::msg;
use crate::plot::{Axis, Chart, ChartContext, Ink, Interval, Layer, LegendEntry, Point, Shape, legend};
use crate::real::Real;
use crate::setup::View;

/// Over more steps with batches, one layer's noise would hide the others.
const MAX_NOISY_STEPS: u64 = 200;
const PEAKS: usize = 60;

/// Each layer has a line. A race has each run's first layer, and its last one dashed.
pub fn gradient_chart(context: &ChartContext) -> Chart {
    let mut lines = Vec::new();
    let mut shows_peaks = false;
    for (run, trace) in context.back_to_front() {
        let count = trace.plan.problem.layers().len();
        for index in (0..count).rev().filter(|index| !context.is_race() || [0, count - 1].contains(index)) {
            let ink =
                if context.is_race() || count == 1 { Ink::Run(run) } else { Ink::Layer { index, of: count } };
            let mut points = series_points(context, View::Gradient, &trace, Series::Gradient(index));
            if trace.plan.has_batches() && count > 1 && trace.row.t > MAX_NOISY_STEPS {
                points = peaks(&points);
                shows_peaks = true;
            }
            lines.push(LayerLine { run, index, ink, points });
        }
    }
    let lengths: Vec<f64> = lines.iter().flat_map(|line| &line.points).map(|[_, length]| *length).collect();
    let label = format!("‖∇{}‖", context.problem().symbol());
    let y = match logarithmic_range(&lengths) {
        Some(positive) if context.camera.log != Some(false) => Axis::logarithmic(positive, label),
        _ => Axis::linear(Interval::of(lengths).including(0.0).padded(PADDING), label),
    };
    let has_layers = lines.iter().any(|line| line.index > 0);
    let title = if has_layers { msg!("chart-gradient-layers") } else { msg!("chart-gradient") };
    let mut chart = empty_chart(context, View::Gradient, title, time_axis(context, &[]), y);
    if let Some(clip) = context.focused().tuning().clip {
        chart.dashes([chart.x.low, chart.x.high].map(|x| [x, clip.value()]).to_vec(), Ink::Faint);
        chart.explain(Shape::Dashes, Ink::Faint, msg!("legend-clip"));
    }
    for line in lines {
        line.draw(&mut chart, context);
    }
    if context.is_race() {
        legend::replace_with_ranking(&mut chart, context);
        chart.notes.splice(0..0, has_layers.then(|| msg!("chart-first-and-last")));
    }
    chart.notes.extend(shows_peaks.then(|| msg!("chart-peaks")));
    chart
}

/// The highest point of each stretch.
fn peaks(points: &[Point]) -> Vec<Point> {
    // A power of two keeps the stretches where they are while the run grows.
    let stretch = (points.len() / PEAKS).next_power_of_two();
    points
        .chunks(stretch)
        .filter_map(|points| points.iter().max_by(|a, b| a[1].total_cmp(&b[1])).copied())
        .collect()
}

/// The gradient's length in one layer of one run.
struct LayerLine {
    run: usize,
    index: usize,
    ink: Ink,
    points: Vec<Point>,
}

impl LayerLine {
    fn draw(self, chart: &mut Chart, context: &ChartContext) {
        let Self { run, index, ink, points } = self;
        if let Some(&last) = points.last() {
            let is_a_layer = matches!(ink, Ink::Layer { .. });
            let shape = if is_a_layer || index > 0 { Shape::Visited } else { Shape::Present(run) };
            let marked_at = chart.mark_or_point_to(last, shape, ink);
            if is_a_layer {
                chart.label(marked_at, (index + 1).to_string(), ink);
                let words =
                    if index == 0 { msg!("legend-first-layer") } else { (index + 1).to_string().into() };
                chart.legend.insert(0, LegendEntry { shape, ink, words, value: None });
            }
        }
        chart.layers.push(Layer::Line { points, ink, dashed: context.is_race() && index > 0 });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::testing::{ChartFixture, lines};
    use crate::real::length;

    #[test]
    fn each_layer_has_a_line_of_its_own_gradients_length() {
        let fixture = ChartFixture::new("generate=xor hidden=3,2 lr=0.1", 5);
        let chart = fixture.chart(View::Gradient);
        let gradient = fixture.context().focused().row.gradient;
        for (index, layer) in [0..9, 9..17, 17..20].into_iter().enumerate() {
            assert_eq!(lines(&chart, Ink::Layer { index, of: 3 })[0][5], [5.0, length(&gradient[layer])]);
        }
        assert!(chart.y.log);
    }

    #[test]
    fn a_long_run_with_batches_shows_its_peaks_and_says_so() {
        let says_so = |t: u64| {
            let fixture = ChartFixture::new("generate=xor hidden=2 batch=5 lr=0.1", t);
            gradient_chart(&fixture.context()).notes.contains(&msg!("chart-peaks"))
        };
        assert!(says_so(500) && !says_so(100));

        let zigzag: Vec<Point> = (0..120).map(|t| [f64::from(t), f64::from(t % 2)]).collect();
        assert_eq!(peaks(&zigzag).iter().map(|[_, length]| *length).collect::<Vec<_>>(), [1.0; 60]);
    }
}
