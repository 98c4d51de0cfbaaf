//! The foot of the screen: the next step's arithmetic, then a notice, a prompt or the keys.

use super::pen::{Pen, after, wrapped};
use super::{arithmetic, hints};
use crate::app::{App, JobCache, Mode, Notice, Question, Role};
use crate::descent::worked::WorkedStep;
use crate::message::{Error, Message};
use crate::msg;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::widgets::Clear;
use tui_input::Input;

/// A question, a notice or some guidance, which takes the place of the keys.
struct FooterText {
    lines: Vec<String>,
    style: Style,
}

/// `fault_shown` says that the panel has the notice under one of its fields.
pub fn draw(pen: &mut Pen, app: &App, cache: &JobCache, screen: Rect, fault_shown: bool) {
    let width = screen.width - 2;
    let mut worked = app.session().worked_step(app.shows_fractions(), cache);
    if matches!(app.mode(), Mode::Worksheet(_)) {
        // It would give an answer away.
        worked = None;
    }
    let notice = match app.notice() {
        Some(notice) if !fault_shown && !repeats_obstacle(notice, worked.as_deref()) => Some(notice),
        _ => None,
    };
    let text = footer_text(pen, app, notice, width);

    // Long text grows upwards, over the panels.
    let text_height = text.as_ref().map_or(1, |text| text.lines.len()).min(usize::from(screen.height / 2));
    let [_, arithmetic_row, text_rows] =
        Layout::vertical([Fill(1), Length(1), Length(text_height as u16)]).areas(screen);
    pen.render(Clear, arithmetic_row.union(text_rows));
    if let Some(worked) = worked {
        let next_step = arithmetic::next_step(pen.locale, app, &worked, width);
        pen.write(after(arithmetic_row, 1), &next_step, Style::new());
    }
    let area = after(text_rows, 1);
    match (text, app.mode()) {
        (Some(text), _) => pen.paragraph(area, &text.lines, text.style),
        (None, Mode::Prompt(input)) if app.open_poll().is_some() => {
            draw_prompt(pen, area, ":", &with_answer_hidden(input));
        }
        (None, Mode::Prompt(input)) => draw_prompt(pen, area, ":", input),
        (None, Mode::Answer(input)) => {
            let label = if app.open_poll().is_some() { msg!("prompt-vote") } else { msg!("prompt-answer") };
            let label = pen.say(&label) + " ";
            draw_prompt(pen, area, &label, input);
        }
        (None, _) => hints::draw(pen, app, area),
    }
}

/// Whether `notice` only says why no step can be taken, as the line of arithmetic does already.
fn repeats_obstacle(notice: &Notice, worked: Option<&WorkedStep>) -> bool {
    let Some(WorkedStep { landing: Err(stop), .. }) = worked else { return false };
    *notice == Notice::Obstacle(*stop)
}

fn footer_text(pen: &Pen, app: &App, notice: Option<&Notice>, width: u16) -> Option<FooterText> {
    let theme = pen.theme;
    let said = |message: &Message, style: Style| FooterText { lines: pen.say_wrapped(message, width), style };
    match (app.mode(), notice) {
        (Mode::Confirm(question), _) => Some(said(&question_words(app, question), theme.accent())),
        (_, Some(Notice::Greeting(messages))) => {
            let lines = messages.iter().flat_map(|message| pen.say_wrapped(message, width)).collect();
            Some(FooterText { lines, style: Style::new().bold() })
        }
        (_, Some(Notice::Remark(messages))) => {
            let lines = wrapped(&pen.say_joined(messages, " "), width);
            Some(FooterText { lines, style: Style::new().bold() })
        }
        (_, Some(Notice::Obstacle(stop))) => Some(said(&stop.obstacle(), Style::new().bold())),
        (_, Some(Notice::Fault(error) | Notice::FieldFault(error))) => {
            Some(FooterText { lines: error_lines(pen, error, width), style: theme.bad() })
        }
        (Mode::Field(_), None) => Some(said(&app.selected().help(), theme.faint())),
        (Mode::Worksheet(_), None) => Some(said(&msg!("worksheet-keys"), theme.faint())),
        (_, None) => None,
    }
}

/// Only the sentence is wrapped, since the underline after it has to stay beneath its text.
fn error_lines(pen: &Pen, error: &Error, width: u16) -> Vec<String> {
    let explanation = pen.locale.explain(error);
    let mut lines = wrapped(&explanation[0], width);
    lines.extend_from_slice(&explanation[1..]);
    lines
}

fn question_words(app: &App, question: &Question) -> Message {
    match question {
        Question::Replace(file) => msg!("ask-replace", path = &file.path),
        Question::Leave if app.role() == Some(Role::Teacher) => msg!("ask-end-class"),
        Question::Leave => msg!("ask-leave"),
        Question::Admit { name, address, .. } => msg!("ask-admit", name = name, address = address),
        Question::Remove(name) => msg!("ask-remove", name = name),
    }
}

/// The teacher's screen is projected, and votes can be changed until Enter is pressed.
fn with_answer_hidden(input: &Input) -> Input {
    const REVEAL: &str = "reveal";
    let Some((before, answer)) = input.value().split_once(REVEAL) else { return input.clone() };
    let stars: String = answer.chars().map(|c| if c == ' ' { c } else { '*' }).collect();
    Input::new(format!("{before}{REVEAL}{stars}")).with_cursor(input.cursor())
}

fn draw_prompt(pen: &mut Pen, area: Rect, label: &str, input: &Input) {
    let rest = pen.write(area, label, pen.theme.accent());
    pen.input(rest, input);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_to_a_poll_is_not_shown_as_it_is_typed() {
        assert_eq!(with_answer_hidden(&"reveal 0.4".into()).value(), "reveal ***");
    }
}
