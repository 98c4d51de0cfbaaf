//! The result of a run against its learning rate.

mod request;

use super::axis::{MAX_LINEAR_RATIO, MIN_LOG_SHARE};
use super::{Axis, Chart, ChartContext, Ink, Interval, Octant, Point, Shape};
use crate::descent::Stop;
use crate::descent::sweep::{Sweep, Trial};
use crate::message::{Message, number};
use crate::msg;
use crate::objective::Problem;
pub use request::SweepRequest;

/// With fewer converged trials, their losses are compared instead of their steps.
const MIN_CONVERGED_TO_COMPARE_STEPS: usize = 3;
/// A loss that has grown by no more than this share is not worse.
const LOSS_TOLERANCE: f64 = 1e-9;
// Room for the failures, which are marked at the top.
const LOG_HEADROOM_FACTOR: f64 = 2.0;
const LINEAR_PADDING: f64 = 0.12;
const RATE_MARGIN_FACTOR: f64 = 1.2;
const LOSS_DIGITS: usize = 2;
const PICKED_SHAPE: Shape = Shape::Present(0);

#[derive(Clone, Copy, Debug, PartialEq)]
enum SweepOutcome {
    Converged,
    Unfinished,
    /// It broke down, or ended worse than it began.
    Failed,
}

impl SweepOutcome {
    const ALL: [Self; 3] = [Self::Converged, Self::Unfinished, Self::Failed];

    /// `sign` is 1 for an objective that is minimized, and −1 for one that is maximized.
    fn of(trial: &Trial, start_loss: f64, sign: f64) -> Self {
        let is_worse = sign * (trial.loss - start_loss) > LOSS_TOLERANCE * start_loss.abs();
        match trial.stop {
            Stop::Converged if !is_worse => Self::Converged,
            Stop::Steps if !is_worse => Self::Unfinished,
            _ => Self::Failed,
        }
    }

    fn shape(self) -> Shape {
        match self {
            Self::Converged => Shape::Visited,
            Self::Unfinished => Shape::Landing,
            Self::Failed => Shape::Beyond(Octant::North),
        }
    }

    fn ink(self) -> Ink {
        match self {
            Self::Converged => Ink::Run(0),
            Self::Unfinished => Ink::Plain,
            Self::Failed => Ink::Negative,
        }
    }

    fn words(self) -> Message {
        match self {
            Self::Converged => msg!("stop-converged"),
            Self::Unfinished => msg!("stop-steps"),
            Self::Failed => msg!("legend-worse"),
        }
    }
}

/// A trial as it is shown.
struct SweepPoint {
    rate: f64,
    /// Its steps or its loss.
    height: f64,
    outcome: SweepOutcome,
}

impl SweepPoint {
    fn has_failed(&self) -> bool {
        self.outcome == SweepOutcome::Failed
    }

    /// A failure is at the top of `y`, and nothing is below its foot.
    fn place(&self, y: &Axis) -> Point {
        let height = if self.has_failed() { y.high } else { self.height.max(y.low) };
        [self.rate, height]
    }
}

pub fn chart(context: &ChartContext) -> Chart {
    let title = msg!("chart-sweep");
    if context.hidden {
        return Chart::blank(title, msg!("gauge-hidden"));
    }
    let Some(sweep) = context.sweep().filter(|sweep| !sweep.trials.is_empty()) else {
        return Chart::waiting(title);
    };
    let converged = sweep.trials.iter().filter(|trial| trial.stop == Stop::Converged).count();
    let by_steps = converged >= MIN_CONVERGED_TO_COMPARE_STEPS;
    let points = sweep_points(context, &sweep, by_steps);
    let label = if by_steps { msg!("axis-steps") } else { context.problem().symbol().into() };

    let mut chart = Chart::new(title, rate_axis(&points), height_axis(&points, label));
    draw_trials(&mut chart, &points);
    if let Some(picked) = context.camera.picked_trial.or(sweep.best)
        && let Some(point) = points.get(picked)
    {
        draw_picked(&mut chart, point);
        chart.explain(PICKED_SHAPE, Ink::Landing, describe_trial(context.problem(), &sweep, picked));
    }
    for outcome in SweepOutcome::ALL {
        chart.explain(outcome.shape(), outcome.ink(), outcome.words());
    }
    chart
}

fn sweep_points(context: &ChartContext, sweep: &Sweep, by_steps: bool) -> Vec<SweepPoint> {
    let first_row = context.focused().history.row(0);
    let start_loss = first_row.and_then(|row| row.full_loss).unwrap_or(f64::INFINITY);
    let mut points = Vec::new();
    for trial in &sweep.trials {
        let height = if by_steps { trial.steps as f64 } else { trial.loss };
        let outcome = SweepOutcome::of(trial, start_loss, context.problem().sign());
        points.push(SweepPoint { rate: trial.rate, height, outcome });
    }
    points
}

fn rate_axis(points: &[SweepPoint]) -> Axis {
    let rates = Interval::of(points.iter().map(|point| point.rate));
    let low = rates.low / RATE_MARGIN_FACTOR;
    let high = rates.high * RATE_MARGIN_FACTOR;
    Axis { low, high, ..Axis::logarithmic(rates, "γ") }
}

fn height_axis(points: &[SweepPoint], label: Message) -> Axis {
    let heights = Interval::of(points.iter().filter(|point| !point.has_failed()).map(|point| point.height));
    let Interval { low, high } = heights;
    if low > 0.0 && high > MAX_LINEAR_RATIO * low {
        return Axis::logarithmic(
            Interval::new(low.max(MIN_LOG_SHARE * high), LOG_HEADROOM_FACTOR * high),
            label,
        );
    }
    Axis::linear(heights.padded(LINEAR_PADDING), label)
}

/// A mark for each trial, on a line that has a gap at each failure.
fn draw_trials(chart: &mut Chart, points: &[SweepPoint]) {
    const GAP: Point = [f64::NAN, f64::NAN];
    let line = points.iter().map(|point| if point.has_failed() { GAP } else { point.place(&chart.y) });
    chart.line(line.collect(), Ink::Faint);
    for point in points {
        chart.mark(point.place(&chart.y), point.outcome.shape(), point.outcome.ink());
    }
}

fn draw_picked(chart: &mut Chart, point: &SweepPoint) {
    chart.dashes(vec![[point.rate, chart.y.low], [point.rate, chart.y.high]], Ink::Landing);
    chart.mark(point.place(&chart.y), PICKED_SHAPE, Ink::Landing);
}

fn describe_trial(problem: &Problem, sweep: &Sweep, index: usize) -> Message {
    let trial = &sweep.trials[index];
    let words = if Some(index) == sweep.best { msg!("chart-picked-best") } else { msg!("chart-picked") };
    let loss = format!("{} = {}", problem.symbol(), number::significant(trial.loss, LOSS_DIGITS));
    words
        .with("rate", trial.rate)
        .with("result", trial.result())
        .with("steps", trial.steps)
        .with("loss", loss)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trial_that_ends_worse_than_it_began_has_failed() {
        let trial = Trial { rate: 1.0, stop: Stop::Steps, hopeless: None, steps: 100, loss: 5.0 };
        assert_eq!(SweepOutcome::of(&trial, 4.0, 1.0), SweepOutcome::Failed);
        assert_eq!(SweepOutcome::of(&trial, 5.0, 1.0), SweepOutcome::Unfinished);
        assert_eq!(SweepOutcome::of(&trial, 4.0, -1.0), SweepOutcome::Unfinished);
    }

    #[test]
    fn a_failure_does_not_stretch_the_axis() {
        let points = [
            SweepPoint { rate: 0.1, height: 10.0, outcome: SweepOutcome::Converged },
            SweepPoint { rate: 0.2, height: 20.0, outcome: SweepOutcome::Converged },
            SweepPoint { rate: 5.0, height: 1e9, outcome: SweepOutcome::Failed },
        ];
        assert!(height_axis(&points, "J".into()).high < 25.0);
    }
}
