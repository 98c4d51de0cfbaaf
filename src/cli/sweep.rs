//! `gradus sweep`

use super::arguments::{FROM, TO};
use super::progress::Progress;
use super::{Call, run};
use crate::descent::sweep::{Sweep, round_rates};
use crate::descent::{Limits, Plan};
use crate::message::Result;
use crate::msg;
use crate::real::Real;
use crate::report::{Format, sweep};
use crate::setup::table::{AT, VS};
use std::process::ExitCode;

pub fn sweep(call: &mut Call) -> Result<ExitCode> {
    if let Some(setting) = [AT, VS].into_iter().find(|setting| call.text(setting.name).is_some()) {
        return Err(msg!("sweep-one-run", name = setting.name).into());
    }
    let scene = call.scene()?;
    let (options, first) = (run::options(call)?, &scene.plans[0]);
    let [from, to] = [call.option(FROM)?, call.option(TO)?]
        .map(|entry| entry.and_then(|entry| entry.number()).map(Real::value));
    // Without a tolerance no rate could be said to converge sooner than another.
    let plan = Plan {
        limits: Limits { tol: Some(first.limits.tol_or_default()), ..first.limits },
        ..Plan::clone(first)
    };
    let rates = round_rates(&plan, plan.tuning(0), from, to);
    if rates.is_empty() {
        return Err(msg!("sweep-empty").into());
    }
    call.tell(&scene.notes);
    let progress = Progress::counting(rates.len() as u64);
    let Some(found) = Sweep::run(&plan, plan.tuning(0), &rates, |done| progress.set(done)) else {
        return Err(msg!("sweep-none").into());
    };
    drop(progress);
    let (verdict, in_table) = (sweep::verdict(&found), options.format == Format::Table);
    let delivered = call.deliver(|out| {
        sweep::write(&plan, &found, options, out)?;
        if in_table { writeln!(out, "\n{}", options.locale.say(&verdict)) } else { Ok(()) }
    });
    call.tell(if in_table { &[] } else { std::slice::from_ref(&verdict) });
    delivered
}
