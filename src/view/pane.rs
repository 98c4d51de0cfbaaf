//! Text in the chart's place: the worked step, and the summary.

use super::pen::{Pen, width, wrapped};
use crate::app::App;
use crate::descent::worked::Worked;
use crate::descent::{SavedRow, Stepper, Stop};
use crate::message::Message;
use crate::msg;
use crate::real::Precision;
use crate::report::{Summary, describe, explain};
use crate::studies::{Key, Studies};
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use std::sync::Arc;

/// The step from the cursor, written out.
pub fn worked(app: &App, studies: &Studies) -> Option<Arc<Worked>> {
    let (plan, row, fractions) =
        (app.session.plan().clone(), SavedRow::from(&app.session.row()), app.fractions);
    let (t, tuning) = (row.scalars.t, plan.tuning(row.scalars.t));
    let repeated = tuning.line_search.is_some() || tuning.optimizer.about().needs_batch || fractions;
    let cost = if repeated {
        plan.step_cost(t) * if fractions { 20.0 } else { 1.0 }
    } else {
        5.0 * tuning.optimizer.extra_cost(&plan.problem)
    };
    studies.get(Key::new("worked", (&plan, t, fractions)), cost, move || {
        Some(Worked::new(&plan, &row.row(), fractions))
    })
}

pub fn detail(app: &App) -> explain::Detail {
    explain::Detail { precision: Precision::new(app.fractions), hidden: app.hides_answer() }
}

fn show(
    pen: &mut Pen,
    area: Rect,
    title: &Message,
    lines: Option<Vec<String>>,
    scroll: usize,
    is_heading: impl Fn(&String) -> bool,
) {
    let inside = if area.width >= 64 && area.height >= 6 { pen.frame(area, title) } else { area }
        .inner(Margin::new(1, 0));
    let lines = lines.unwrap_or_else(|| vec![pen.say(&msg!("chart-computing"))]);
    let folded = |line: &String| {
        if width(line) <= inside.width { vec![line.clone()] } else { wrapped(line, inside.width) }
    };
    let lines: Vec<String> = lines.iter().flat_map(folded).collect();
    let first = pen.scrolling(inside, &lines, scroll);
    // A table's heading stays in sight above its rows, which are as wide as it is.
    let heading = lines[..first].iter().rfind(|line| is_heading(line));
    if let Some(heading) =
        heading.filter(|heading| lines.get(first + 1).map(|row| width(row)) == Some(width(heading)))
    {
        pen.write(inside, heading, Style::new());
    }
}

pub fn explanation(pen: &mut Pen, app: &App, studies: &Studies, area: Rect, scroll: usize) {
    let (plan, t, locale) = (app.session.plan(), app.session.cursor(), pen.locale);
    let lines = worked(app, studies).map(|worked| explain::lines(plan, &worked, detail(app), locale));
    let heading = pen.say(&msg!("explain-row")) + "  ";
    let is_heading = |line: &String| line.trim_start().starts_with(&heading);
    show(pen, area, &msg!("pane-explain", from = t, to = t + 1), lines, scroll, is_heading);
}

pub fn summary(pen: &mut Pen, app: &App, studies: &Studies, area: Rect, scroll: usize) {
    let (plan, row) = (app.session.plan().clone(), SavedRow::from(&app.session.row()));
    let (t, stop) = (row.scalars.t, app.session.dead_end().or(plan.limit_at(&row.row())));
    let mut lines: Vec<Message> =
        app.session.scene.notes.iter().cloned().chain(describe::columns(&plan.problem)).collect();
    lines.extend(describe::derivatives(&plan.problem, &plan.tuning(t).terms).into_iter().map(Message::from));
    let (key, cost) = (
        Key::new(("summary", &plan.problem), (&plan, t, stop)),
        4.0 * plan.problem.curvature_cost() + 10.0 * plan.step_cost(t) + 50.0 * t as f64,
    );
    let history = app.session.history().clone();
    let sentences = match app.hides_answer() {
        true => Some(Arc::new(vec![msg!("notice-hidden")])),
        false => studies.get(key, cost, move || {
            let mut summary = Summary::new(&Stepper::resume(&plan, &row.row()), stop);
            let at_rest =
                history.measured(&plan, t).take_while(|row| plan.limit_at(row) == Some(Stop::Converged));
            summary.ended_at = at_rest.last().map_or(t, |row| row.t);
            Some(summary.sentences())
        }),
    };
    let advice = match app.hides_answer() {
        true => Vec::new(),
        false => {
            app.counsel(studies).map_or(vec![msg!("remedy-trying")], |counsel| counsel.sentences.clone())
        }
    };
    let lines = sentences.or_else(|| studies.stand_in(key)).map(|sentences| {
        let said = |messages: &[Message]| messages.iter().map(|message| pen.say(message)).collect::<Vec<_>>();
        let advice = (!advice.is_empty()).then(|| said(&advice).join(" "));
        said(&sentences).into_iter().chain(advice).chain(said(&lines)).collect()
    });
    show(pen, area, &msg!("pane-summary"), lines, scroll, |_| false);
}
