//! The result of a run against its learning rate.

use super::axis::{extent, padded};
use super::{Axis, Chart, ChartContext, Ink, Point, Shape, Trace, trail};
use crate::descent::sweep::{Sweep, Trial, round_rates};
use crate::descent::{Limits, Plan, Stop, Tuning};
use crate::jobs::Request;
use crate::message::{Message, number};
use crate::msg;
use crate::real::Traced;
use std::sync::Arc;

/// The work that a sweep on the screen may take, in rough nanoseconds.
const BUDGET: f64 = 4e9;
const ABOUT_THIS_MANY_RATES: f64 = 30.0;

/// A run at each of many rates.
#[derive(Hash)]
pub struct SweepRequest {
    /// Its rate is 1, so that tuning the rate asks for no new sweep.
    plan: Plan,
}

impl SweepRequest {
    /// For the settings at the cursor, with no more steps than the budget allows.
    fn new(trace: &Trace) -> Self {
        let tuning = Tuning { rate: Traced::ONE, ..trace.plan.tuning(trace.row.t).clone() };
        let plan = trace.plan.with_tuning(tuning);
        let epochs = (BUDGET / epoch_cost(&plan)).max(2.0) as u64;
        let steps = plan.length().min(plan.step_of_epoch(epochs));
        let limits = Limits { steps: Some(steps), epochs: None, tol: Some(plan.limits.tol_or_default()) };
        Self { plan: Plan { limits, ..plan } }
    }
}

impl Request for SweepRequest {
    /// None if the run cannot start.
    type Output = Option<Arc<Sweep>>;

    fn cost(&self) -> f64 {
        let epochs = self.plan.length() as f64 / self.plan.step_of_epoch(1) as f64;
        epoch_cost(&self.plan) * epochs.max(1.0)
    }

    fn compute(self) -> Self::Output {
        let tuning = self.plan.tuning(0);
        let rates = round_rates(&self.plan, tuning, None, None);
        Sweep::run(&self.plan, tuning, &rates, |_| ()).map(Arc::new)
    }
}

/// The cost of one epoch at every rate.
fn epoch_cost(plan: &Plan) -> f64 {
    ABOUT_THIS_MANY_RATES * plan.usual_step_cost(0) * plan.step_of_epoch(1) as f64
}

impl ChartContext<'_> {
    /// The sweep for the settings at the cursor. It holds the best rate, so there is none while answers
    /// are hidden.
    pub fn sweep(&self) -> Option<Arc<Sweep>> {
        if self.hidden {
            return None;
        }
        self.cache.sweeps.get(SweepRequest::new(&self.focused())).flatten()
    }
}

pub fn chart(stage: &ChartContext) -> Chart {
    if stage.hidden {
        return Chart { alert: Some(msg!("gauge-hidden")), ..trail::waiting(msg!("chart-sweep")) };
    }
    let Some(sweep) = stage.sweep().filter(|sweep| !sweep.trials.is_empty()) else {
        return trail::waiting(msg!("chart-sweep"));
    };
    let (problem, trials) = (stage.problem(), &sweep.trials);
    let by_steps = trials.iter().filter(|trial| trial.stop == Stop::Converged).count() >= 3;
    let start_loss = stage.focused().history.row(0).and_then(|row| row.full_loss).unwrap_or(f64::INFINITY);
    let worsened = |trial: &Trial| problem.sign() * (trial.loss - start_loss) > 1e-9 * start_loss.abs();
    let failed = |trial: &Trial| !matches!(trial.stop, Stop::Converged | Stop::Steps) || worsened(trial);
    let height = |trial: &Trial| if by_steps { trial.steps as f64 } else { trial.loss };
    let heights = extent(trials.iter().filter(|trial| !failed(trial)).map(height));
    let label: Message = if by_steps { msg!("axis-steps") } else { problem.symbol().into() };
    let y = match heights {
        [low, high] if low > 0.0 && high > 30.0 * low => {
            Axis::logarithmic([low.max(1e-16 * high), 2.0 * high], label)
        }
        _ => Axis::linear(padded(heights, 0.12), label),
    };
    let [low, high] = extent(trials.iter().map(|trial| trial.rate));
    let mut chart = Chart::new(
        msg!("chart-sweep"),
        Axis { low: low / 1.2, high: high * 1.2, ..Axis::logarithmic([low, high], "γ") },
        y,
    );
    let place = |trial: &Trial| -> Point {
        [trial.rate, if failed(trial) { chart.y.high } else { height(trial).max(chart.y.low) }]
    };
    let points: Vec<Point> = trials.iter().map(place).collect();
    chart.line(
        trials
            .iter()
            .zip(&points)
            .map(|(trial, point)| if failed(trial) { [f64::NAN; 2] } else { *point })
            .collect(),
        Ink::Faint,
    );
    let kinds = [
        (Shape::Visited, Ink::Run(0), msg!("stop-converged")),
        (Shape::Landing, Ink::Plain, msg!("stop-steps")),
        (Shape::Beyond(2), Ink::Negative, msg!("legend-worse")),
    ];
    for (trial, point) in trials.iter().zip(&points) {
        let (shape, ink, _) =
            kinds[if failed(trial) { 2 } else { usize::from(trial.stop != Stop::Converged) }];
        chart.mark(*point, shape, ink);
    }
    chart.legend = kinds.to_vec();
    if let Some(picked) = stage.camera.picked.or(sweep.best).filter(|picked| *picked < trials.len()) {
        let Trial { rate, steps, loss, .. } = trials[picked];
        chart.dashes(vec![[rate, chart.y.low], [rate, chart.y.high]], Ink::Landing);
        chart.mark(points[picked], Shape::Present(0), Ink::Landing);
        let words = if Some(picked) == sweep.best { msg!("chart-picked-best") } else { msg!("chart-picked") };
        let result = trials[picked].result();
        let loss = format!("{} = {}", problem.symbol(), number::significant(loss, 2));
        chart.legend.insert(
            0,
            (
                Shape::Present(0),
                Ink::Landing,
                words.with("rate", rate).with("result", result).with("steps", steps).with("loss", loss),
            ),
        );
    }
    chart
}
