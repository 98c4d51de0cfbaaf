//! A sweep of learning rates as a table.

use super::{Format, Grid, Options, describe};
use crate::descent::sweep::{Sweep, Trial};
use crate::descent::{Plan, Stop};
use crate::message::{Message, number};
use crate::msg;
use serde_json::json;
use std::io::{self, Write};

pub fn verdict(sweep: &Sweep) -> Message {
    match sweep.best.map(|best| sweep.trials[best]) {
        Some(Trial { rate, stop: Stop::Converged, steps, .. }) => {
            msg!("sweep-fastest", rate = rate, steps = steps)
        }
        Some(Trial { rate, steps, loss, .. }) => {
            msg!("sweep-furthest", rate = rate, steps = steps, loss = loss)
        }
        None => msg!("sweep-none"),
    }
}

pub fn write(
    plan: &Plan,
    sweep: &Sweep,
    Options { format, locale, digits, .. }: Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    if format == Format::Json {
        let trial = |trial: &Trial| json!({"lr": trial.rate, "stop": trial.stop.name(), "steps": trial.steps, "loss": trial.loss});
        let (rates, best) = (
            sweep.trials.iter().map(trial).collect::<Vec<_>>(),
            sweep.best.map(|best| trial(&sweep.trials[best])),
        );
        return writeln!(out, "{}", json!({"parameters": plan.problem.names, "rates": rates, "best": best}));
    }
    let headings = match format {
        Format::Csv => ["lr", "steps", "loss", "stop"].map(Message::from),
        _ => ["lr".into(), msg!("sweep-steps"), plan.problem.symbol().into(), msg!("sweep-result")],
    };
    if format != Format::Csv {
        let mut formulas = describe::formulas(&plan.problem, &plan.tuning(0).terms);
        formulas.push(describe::tuning(plan, plan.tuning(0), describe::Rate::Varied));
        Grid::caption(
            format,
            locale,
            &formulas.iter().map(|line| line.say(locale.lang)).collect::<Vec<_>>(),
            out,
        )?;
    }
    let mut grid = Grid::open(
        format,
        locale,
        &headings.map(|heading| (heading.say(locale.lang), digits.max(4) + 8)),
        out,
    )?;
    for trial in &sweep.trials {
        let (loss, stop) = match format {
            Format::Csv => (number::full(trial.loss), trial.stop.name().to_owned()),
            _ => (number::cell(trial.loss, digits), locale.say(&trial.result())),
        };
        grid.row(&[number::full(trial.rate), trial.steps.to_string(), loss, stop], out)?;
    }
    grid.close(out)
}
