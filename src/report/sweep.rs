//! A sweep of learning rates as a table.

use super::describe::{self, RateOrigin};
use super::{Format, ReportOptions, TableWriter};
use crate::descent::sweep::{Sweep, Trial};
use crate::descent::{Plan, Stop};
use crate::message::{Lang, Message, number};
use crate::msg;
use serde_json::{Value, json};
use std::io::{self, Write};

/// How much wider than its digits each column is.
const COLUMN_MARGIN: usize = 8;

/// Which rate did best, in a sentence.
pub fn verdict(sweep: &Sweep) -> Message {
    let Some(best) = sweep.best else { return msg!("sweep-none") };
    let Trial { rate, stop, steps, loss, .. } = sweep.trials[best];
    if stop == Stop::Converged {
        msg!("sweep-fastest", rate = rate, steps = steps)
    } else {
        msg!("sweep-furthest", rate = rate, steps = steps, loss = loss)
    }
}

/// Writes a row for each rate.
pub fn write(plan: &Plan, sweep: &Sweep, options: ReportOptions, out: &mut dyn Write) -> io::Result<()> {
    let ReportOptions { format, locale, .. } = options;
    if format == Format::Json {
        return writeln!(out, "{}", to_json(plan, sweep));
    }
    if format != Format::Csv {
        TableWriter::caption(format, locale, &caption(plan, locale.lang), out)?;
    }
    let width = options.number_width(COLUMN_MARGIN);
    let columns = headings(plan, format).map(|heading| (heading.say(locale.lang), width));
    let mut table = TableWriter::open(format, locale, &columns, out)?;
    for trial in &sweep.trials {
        table.row(&cells(trial, options), out)?;
    }
    table.close(out)
}

fn caption(plan: &Plan, lang: Lang) -> Vec<String> {
    let tuning = plan.tuning(0);
    let mut lines = describe::formulas(&plan.problem, &tuning.terms);
    lines.push(describe::tuning(plan, tuning, RateOrigin::Varied));
    lines.iter().map(|line| line.say(lang)).collect()
}

fn headings(plan: &Plan, format: Format) -> [Message; 4] {
    if format == Format::Csv {
        ["lr", "steps", "loss", "stop"].map(Message::from)
    } else {
        ["lr".into(), msg!("sweep-steps"), plan.problem.symbol().into(), msg!("sweep-result")]
    }
}

fn cells(trial: &Trial, options: ReportOptions) -> [String; 4] {
    let rate = number::full(trial.rate);
    let steps = trial.steps.to_string();
    if options.format == Format::Csv {
        [rate, steps, number::full(trial.loss), trial.stop.name().to_owned()]
    } else {
        [rate, steps, number::cell(trial.loss, options.digits), options.locale.say(&trial.result())]
    }
}

fn to_json(plan: &Plan, sweep: &Sweep) -> Value {
    let rates: Vec<Value> = sweep.trials.iter().map(trial_to_json).collect();
    let best = sweep.best.map(|best| &rates[best]);
    json!({"parameters": plan.problem.names, "rates": rates, "best": best})
}

fn trial_to_json(trial: &Trial) -> Value {
    json!({"lr": trial.rate, "stop": trial.stop.name(), "steps": trial.steps, "loss": trial.loss})
}
