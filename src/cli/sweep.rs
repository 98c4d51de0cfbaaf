//! `gradus sweep`

use super::Call;
use super::arguments::{FROM, TO};
use super::progress::Progress;
use crate::descent::Plan;
use crate::descent::sweep::{Sweep, round_rates};
use crate::message::Result;
use crate::msg;
use crate::real::Real;
use crate::report::{self, Format};
use crate::setting::Setting;
use crate::setup::table::{AT, VS};
use std::process::ExitCode;

pub fn sweep(call: &mut Call) -> Result<ExitCode> {
    for setting in [AT, VS] {
        if call.text(setting.name).is_some() {
            return Err(msg!("sweep-one-run", name = setting.name).into());
        }
    }
    let scene = call.scene()?;
    let options = call.report_options()?;
    let mut plan = Plan::clone(&scene.plans[0]);
    // Without a tolerance no rate could be said to converge sooner than another.
    plan.limits.tol = Some(plan.limits.tol_or_default());
    let rates = round_rates(&plan, plan.tuning(0), rate_option(call, FROM)?, rate_option(call, TO)?);
    if rates.is_empty() {
        return Err(msg!("sweep-empty").into());
    }
    call.tell(&scene.notes);
    let sweep = try_rates(&plan, &rates)?;
    let verdict = report::sweep::verdict(&sweep);
    // A plain table ends with the verdict. The other formats leave it to standard error.
    let is_plain_table = options.format == Format::Table;
    let written = call.write_output(|out| {
        report::sweep::write(&plan, &sweep, options, out)?;
        if is_plain_table {
            writeln!(out, "\n{}", options.locale.say(&verdict))?;
        }
        Ok(())
    });
    if !is_plain_table {
        call.tell(&[verdict]);
    }
    written?;
    Ok(ExitCode::SUCCESS)
}

fn rate_option(call: &Call, option: &'static Setting) -> Result<Option<f64>> {
    let Some(entry) = call.option(option)? else { return Ok(None) };
    Ok(entry.number().map(Real::value))
}

fn try_rates(plan: &Plan, rates: &[f64]) -> Result<Sweep> {
    let progress = Progress::counting(rates.len() as u64);
    let sweep = Sweep::run(plan, plan.tuning(0), rates, |done| progress.set(done));
    sweep.ok_or_else(|| msg!("sweep-none").into())
}
