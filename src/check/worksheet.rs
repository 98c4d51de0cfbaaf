//! The problem with an empty table, to fill in and hand back to `check`.

use crate::descent::Row;
use crate::message::{Message, number};
use crate::msg;
use crate::real::Real;
use crate::report::{Column, Columns, Format, Grid, Options, describe};
use crate::setup::{Scene, Version};
use std::io::{self, Write};

/// The steps of a worksheet whose length was not given.
pub const DEFAULT_STEPS: u64 = 3;
pub const MAX_STEPS: u64 = 1_000;
/// Comes before the version, in every language. Release 0.1 wrote no such line.
const FORMAT_LINE: &str = "gradus worksheet format";

/// Everything that a student needs in order to begin.
pub fn problem(scene: &Scene, run: usize) -> Vec<Message> {
    let (plan, mut lines) = (&scene.plans[run], describe::run(scene, run));
    let answers: Vec<Message> =
        describe::derivatives(&plan.problem, &plan.tuning(0).terms).into_iter().map(Message::from).collect();
    lines.retain(|line| !answers.contains(line));
    if let Some(data) = plan.problem.fit().map(|fit| &fit.data).filter(|data| data.len() <= 20) {
        let point = |(x, y): (ndarray::ArrayView1<f64>, &f64)| {
            format!(
                "({})",
                x.iter().chain([y]).map(|value| number::brief(*value)).collect::<Vec<_>>().join(", ")
            )
        };
        lines.push(msg!(
            "worksheet-points",
            points = Message::list(data.x().rows().into_iter().zip(data.y()).map(point))
        ));
    } else if plan.problem.fit().is_some() {
        lines.push(msg!("worksheet-many-points", rows = plan.epoch_length(), command = scene.command()));
    }
    lines.extend(plan.tuning(0).terms.penalty.map(|_| msg!("explain-penalty")));
    lines
}

pub fn write(scene: &Scene, Options { format, locale, .. }: Options, out: &mut dyn Write) -> io::Result<()> {
    let (plan, format) = (
        &scene.plans[0],
        if matches!(format, Format::Markdown | Format::Latex) { format } else { Format::Csv },
    );
    let mut lines: Vec<String> = problem(scene, 0)
        .iter()
        .chain([&msg!("worksheet-instructions")])
        .map(|line| line.say(locale.lang))
        .collect();
    if format == Format::Csv {
        lines.push(format!("{FORMAT_LINE} {}", Version::Present as u8));
        lines.push(scene.command());
    }
    Grid::caption(format, locale, &lines, out)?;
    let columns = Columns::new(plan.problem.size(), plan.has_batches(), false).0;
    let columns: Vec<Column> =
        columns.into_iter().filter(|column| !matches!(column, Column::Epoch | Column::FullLoss)).collect();
    let heading = |column: &Column| {
        if format == Format::Csv {
            column.key(&plan.problem)
        } else {
            column.heading(&plan.problem).say(locale.lang)
        }
    };
    let mut grid = Grid::open(
        format,
        locale,
        &columns.iter().map(|column| (heading(column), 10)).collect::<Vec<_>>(),
        out,
    )?;
    for t in 0..=plan.length().min(MAX_STEPS) {
        let row = Row { t, seen: plan.seen_at(t), ..Row::default() };
        let cell = |column: &Column| match column {
            Column::Theta(index) if t == 0 => number::full(plan.start[*index].value()),
            _ => column.label(plan, &row, 20),
        };
        grid.row(&columns.iter().map(cell).collect::<Vec<_>>(), out)?;
    }
    grid.close(out)
}

/// The arguments of the command that a worksheet was made with, if `source` is one.
pub fn arguments(source: &str) -> Option<Vec<String>> {
    let line = source.lines().find(|line| line.trim_start_matches('"').starts_with("# gradus run "))?;
    let quoted = line
        .strip_prefix('"')
        .and_then(|rest| rest.rsplit_once('"'))
        .map(|(inside, _)| inside.replace("\"\"", "\""));
    shlex::split(
        quoted.as_deref().unwrap_or(line).trim_start_matches("# ").trim_end_matches([',', ';', '\t']),
    )
}

pub fn version(source: &str) -> Version {
    if source.contains(FORMAT_LINE) { Version::Present } else { Version::One }
}
