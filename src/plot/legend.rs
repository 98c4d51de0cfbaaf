//! The legend entries, notes and words that several charts share.

use super::losses::full_loss;
use super::{Chart, ChartContext, Ink, LegendEntry, Shape, Trace};
use crate::descent::Stop;
use crate::descent::diagnosis::Status;
use crate::message::{Message, number};
use crate::msg;
use crate::objective::{Evaluator, Plane, Problem};
use std::mem;

/// A run with a greater loss is said to have diverged.
const MAX_SHOWN_LOSS: f64 = 1e90;
/// In rough nanoseconds.
const MAX_LOSS_COST: f64 = 2e4;
const LOSS_DIGITS: usize = 3;

/// The objective's name in a title.
pub fn objective_name(problem: &Problem) -> Message {
    if problem.fit().is_some() { msg!("chart-loss-word") } else { problem.symbol().into() }
}

/// Says so if the objective is drawn from a sample of the rows.
pub fn sample_note(problem: &Problem) -> Option<Message> {
    let size = Plane::sample_size(problem)?;
    Some(msg!("chart-sample", size = size, rows = problem.row_count()))
}

pub fn explain_forecast(chart: &mut Chart, context: &ChartContext) {
    if context.has_forecast() {
        chart.explain(Shape::Dashes, Ink::Forecast(context.focus), msg!("legend-forecast"));
    }
}

/// Completes the legend of a chart of parameter space. The marks of `paths` are explained around the
/// entries that it has, but a race has only its ranking.
pub fn explain_paths(chart: &mut Chart, context: &ChartContext) {
    if context.is_race() {
        replace_with_ranking(chart, context);
        let is_drawn = |run: usize| context.has_ground_for(context.runs[run].plan);
        chart.legend.retain(|entry| matches!(entry.ink, Ink::Run(run) if is_drawn(run)));
        return;
    }
    let own_entries = mem::take(&mut chart.legend);
    chart.explain(Shape::Present(0), Ink::Run(0), msg!("legend-now"));
    if !context.hidden {
        chart.explain(Shape::Landing, Ink::Landing, msg!("legend-next"));
    }
    explain_forecast(chart, context);
    chart.legend.extend(own_entries);
    if !context.ghosts.is_empty() {
        chart.explain(Shape::Dashes, Ink::Ghost, msg!("legend-ghost"));
    }
}

/// The legend of a race: best first, by the latest loss on all the data, or on the held-out rows if there
/// are any.
pub fn replace_with_ranking(chart: &mut Chart, context: &ChartContext) {
    let problem = context.problem();
    let losses: Vec<f64> = context.runs.iter().map(latest_loss).collect();
    let is_ranked = have_the_same_loss_function(&context.runs);
    let mut order: Vec<usize> = (0..context.runs.len()).collect();
    if is_ranked {
        let sign = problem.sign();
        order.sort_by(|a, b| (sign * losses[*a]).total_cmp(&(sign * losses[*b])));
    }

    chart.legend.clear();
    for (place, run) in order.into_iter().enumerate() {
        let trace = &context.runs[run];
        let name = if is_ranked { format!("{}. {}", place + 1, trace.label) } else { trace.label.to_owned() };
        let value = loss_in_words(trace, losses[run], problem);
        let shape = Shape::Present(run);
        chart.legend.push(LegendEntry { shape, ink: Ink::Run(run), words: name.into(), value: Some(value) });
    }
}

/// Different loss functions are different quantities, and have no ranking.
fn have_the_same_loss_function(runs: &[Trace]) -> bool {
    let function = |trace: &Trace| trace.plan.problem.fit().map(|fit| fit.loss);
    runs.iter().all(|trace| function(trace) == function(&runs[0]))
}

/// With batches, it is that of the epoch's start unless the present one is cheap to find.
fn latest_loss(trace: &Trace) -> f64 {
    let measured = trace.history.measured(trace.plan, trace.row.t).next();
    if let Some(loss) = measured.and_then(|row| row.holdout_loss) {
        return loss;
    }
    if trace.plan.problem.cost() < MAX_LOSS_COST {
        return full_loss(&mut Evaluator::new(&trace.plan.problem), trace.plan, &trace.row);
    }
    measured.and_then(|row| row.full_loss).unwrap_or(trace.row.loss)
}

fn loss_in_words(trace: &Trace, loss: f64, problem: &Problem) -> Message {
    if loss.abs() > MAX_SHOWN_LOSS {
        return Stop::Diverged.word();
    }
    if trace.is_diverging() {
        return Status::Diverging.word();
    }
    let loss = number::significant(loss, LOSS_DIGITS);
    if problem.has_holdout() {
        msg!("legend-held-out-loss", loss = loss)
    } else {
        format!("{}={loss}", problem.symbol()).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::testing::ChartFixture;
    use crate::setup::View;

    fn legend_inks(settings: &str) -> Vec<Ink> {
        let chart = ChartFixture::new(settings, 2).chart(View::Loss);
        chart.legend.iter().map(|entry| entry.ink).collect()
    }

    #[test]
    fn the_run_with_the_lowest_loss_is_ranked_first() {
        assert_eq!(legend_inks("function=x^2 start=1 lr=0.01 vs=\"lr=0.3\""), [Ink::Run(1), Ink::Run(0)]);
    }

    #[test]
    fn runs_with_different_loss_functions_keep_their_order() {
        let inks = legend_inks("generate=line lr=0.0001 vs=\"loss=huber lr=0.1\"");
        assert_eq!(inks, [Ink::Run(0), Ink::Run(1)]);
    }
}
