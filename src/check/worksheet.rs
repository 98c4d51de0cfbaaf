//! The problem with an empty table, to fill in and hand back to `check`.

use crate::data::class_of;
use crate::descent::optimizer::Optimizer;
use crate::descent::{Plan, Row};
use crate::message::{Lang, Message, number};
use crate::msg;
use crate::objective::{Fit, Loss};
use crate::real::Real;
use crate::report::describe::Derivatives;
use crate::report::{Column, Format, ReportOptions, TableWriter, describe};
use crate::setup::{Scene, Version};
use std::io::{self, Write};

/// The steps of a worksheet whose length was not given.
pub const DEFAULT_STEPS: u64 = 3;
pub const MAX_STEPS: u64 = 1_000;
/// Of the data, and of a batch.
pub const MAX_LISTED_ROWS: usize = 20;
const CELL_WIDTH: usize = 10;
/// Comes before the version, in every language. Release 0.1 wrote no such line.
const FORMAT_LINE: &str = "gradus worksheet format";

/// Everything that a student needs in order to begin.
pub fn problem(scene: &Scene, run: usize) -> Vec<Message> {
    let plan = &scene.plans[run];
    let mut lines = describe::run(scene, run, Derivatives::Withheld);
    let optimizer = &plan.tuning(0).optimizer;
    // Textbooks write these in several ways, and what they start from is zero.
    if matches!(
        optimizer,
        Optimizer::Momentum(_)
            | Optimizer::Nesterov(_)
            | Optimizer::Adagrad(_)
            | Optimizer::Rmsprop(_)
            | Optimizer::Adamw(_)
            | Optimizer::Adam(_)
    ) {
        let rule = optimizer.equations().join("; ").replace(['{', '}'], "");
        lines.push(msg!("worksheet-rule", rule = rule));
    }
    if plan.has_batches() {
        lines.push(msg!("worksheet-batches"));
    }
    if let Some(fit) = plan.problem.fit() {
        if fit.data.len() <= MAX_LISTED_ROWS {
            lines.push(msg!("worksheet-points", points = Message::list(points(fit))));
        } else {
            lines.push(msg!("worksheet-many-points", rows = plan.epoch_length(), command = scene.command()));
        }
    }
    if plan.problem.network().is_some() {
        lines.push(msg!("worksheet-network"));
    }
    if plan.tuning(0).terms.penalty.is_some() {
        lines.push(msg!("explain-penalty"));
    }
    lines
}

/// Each row as `(x₁, x₂, y)`.
fn points(fit: &Fit) -> Vec<String> {
    let data = &fit.data;
    let mut points = Vec::new();
    for (features, target) in data.x().rows().into_iter().zip(data.y()) {
        let mut numbers: Vec<String> = features.iter().map(|feature| number::brief(*feature)).collect();
        numbers.push(match &data.classes {
            Some(names) if fit.loss == Loss::Softmax => names[class_of(*target)].clone(),
            _ => number::brief(*target),
        });
        points.push(format!("({})", numbers.join(", ")));
    }
    points
}

/// Writes the first run's worksheet: as Markdown or LaTeX if that is asked for, and otherwise as CSV.
pub fn write(scene: &Scene, options: ReportOptions, out: &mut dyn Write) -> io::Result<()> {
    let is_for_print = matches!(options.format, Format::Markdown | Format::Latex);
    let format = if is_for_print { options.format } else { Format::Csv };
    let caption = caption(scene, format, options.locale.lang);
    write_under(&caption, &scene.plans[0], ReportOptions { format, ..options }, out)
}

/// Writes `caption`, and then the empty table.
pub fn write_under(
    caption: &[String],
    plan: &Plan,
    options: ReportOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    let ReportOptions { format, locale, .. } = options;
    let is_for_print = format != Format::Csv;
    TableWriter::caption(format, locale, caption, out)?;

    let columns = Column::of_worksheet(plan);
    let mut headings = Vec::new();
    for column in &columns {
        let heading = if is_for_print {
            column.heading(&plan.problem).say(locale.lang)
        } else {
            column.key(&plan.problem)
        };
        headings.push((heading, CELL_WIDTH));
    }
    let mut table = TableWriter::open(format, locale, &headings, out)?;
    for t in 0..=plan.length().min(MAX_STEPS) {
        table.row(&given_cells(plan, &columns, t), out)?;
    }
    table.close(out)
}

fn caption(scene: &Scene, format: Format, lang: Lang) -> Vec<String> {
    let mut lines: Vec<String> = problem(scene, 0).iter().map(|line| line.say(lang)).collect();
    lines.push(msg!("worksheet-instructions").say(lang));
    // `check` reads these two back.
    if format == Format::Csv {
        lines.push(format!("{FORMAT_LINE} {}", Version::Present as u8));
        lines.push(scene.command());
    }
    lines
}

/// Row `t` with only what the student is given: the step, its batch, and the start.
pub fn given_cells(plan: &Plan, columns: &[Column], t: u64) -> Vec<String> {
    let row = Row { t, seen: plan.seen_at(t), ..Row::default() };
    let mut cells = Vec::new();
    for column in columns {
        cells.push(match column {
            Column::Theta(index) if t == 0 => number::full(plan.start[*index].value()),
            _ => column.label(plan, &row, MAX_LISTED_ROWS),
        });
    }
    cells
}

/// The arguments of the command that a worksheet was made with, if `source` is one.
pub fn arguments(source: &str) -> Option<Vec<String>> {
    let line = source.lines().find(|line| line.trim_start_matches('"').starts_with("# gradus run "))?;
    let comment = unquoted_field(line).unwrap_or_else(|| line.to_owned());
    // A spreadsheet pads the line with empty cells.
    shlex::split(comment.trim_start_matches("# ").trim_end_matches([',', ';', '\t']))
}

/// The text of the quoted CSV field that `line` begins with.
fn unquoted_field(line: &str) -> Option<String> {
    let (inside, _) = line.strip_prefix('"')?.rsplit_once('"')?;
    Some(inside.replace("\"\"", "\""))
}

pub fn version(source: &str) -> Version {
    if source.contains(FORMAT_LINE) { Version::Present } else { Version::One }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn said(settings: &str) -> String {
        problem(&scene(settings), 0).iter().map(|line| line.say(Lang::En) + "\n").collect()
    }

    #[test]
    fn the_problem_gives_no_derivative_away() {
        assert!(!said("function=x^2").contains('∂'));
    }

    #[test]
    fn a_few_points_are_listed() {
        assert!(said("points=1,2;3,4.5").contains("(1, 2), (3, 4.5)"));
    }

    #[test]
    fn the_command_outlives_a_spreadsheet() {
        let expected = ["gradus", "run", "--points", "1,2; 3,4"];
        assert_eq!(arguments("t\n# gradus run --points '1,2; 3,4';;;\n").unwrap(), expected);
        assert_eq!(arguments(r##""# gradus run --points ""1,2; 3,4""",,"##).unwrap(), expected);
    }
}
