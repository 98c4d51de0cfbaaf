//! What the banner says of the class: whose run this is, and what the teacher has asked or said.

use super::pen::Pen;
use crate::app::{App, Assignment, Class, Role, Seat, Sign};
use crate::message::Message;
use crate::msg;
use crate::plot::Ink;
use ratatui::style::Style;
use ratatui::text::Span;

/// Nothing for a visitor, who has no class to hear about.
pub fn standing(app: &App, pen: &Pen, class: &Class) -> Vec<Span<'static>> {
    let theme = pen.theme;
    let is_teacher_away = class.bulletin().is_some_and(|bulletin| bulletin.is_teacher_away);
    let status = match (class.role(), class.showing()) {
        (Role::Visitor, _) => return Vec::new(),
        (Role::Teacher, Some(name)) => msg!("class-showing", name = name),
        (Role::Teacher, None) => invitation_and_attendance(class),
        (Role::Following, _) if app.open_poll().is_some() => msg!("class-following-briefly"),
        (Role::Following, Some(name)) => msg!("class-following-shown", name = name),
        (Role::Following, None) => msg!("class-following"),
        (Role::Own, _) => msg!("class-own"),
    };
    let style = if class.role() == Role::Own { theme.warning() } else { theme.ink(Ink::Momentum) };
    let mut lines = vec![Span::styled(pen.say(&status), style.bold())];
    let mut calls = calls_for_the_teacher(class.seats());
    calls.extend(class.is_hand_raised().then(|| msg!("class-hand-raised")));
    calls.extend((is_teacher_away && class.role() != Role::Teacher).then(|| msg!("class-teacher-away")));
    if !calls.is_empty() {
        lines.push(Span::styled(pen.say_joined(&calls, " "), theme.request()));
    }
    if let Some(trouble) = class.record_trouble() {
        let trouble = msg!("record-trouble", reason = trouble.sentence(pen.locale.lang));
        lines.push(Span::styled(pen.say(&trouble), theme.bad()));
    }
    lines
}

fn invitation_and_attendance(class: &Class) -> Message {
    let mut parts = Vec::new();
    if let Some(invitation) = class.invitation() {
        parts.push(invitation.join.clone());
        parts.push(invitation.passcode.clone());
    }
    parts.push(msg!("class-present", count = class.seats().iter().filter(|seat| seat.is_present()).count()));
    Message::List(parts)
}

/// They name nobody, since this screen is projected.
fn calls_for_the_teacher(seats: &[Seat]) -> Vec<Message> {
    let hands = seats.iter().filter(|seat| seat.signs.contains(&Sign::Hand)).count();
    let claims = seats.iter().filter_map(Seat::claim).count();
    let mut calls = Vec::new();
    calls.extend((hands > 0).then(|| msg!("class-hands", count = hands)));
    calls.extend((claims > 0).then(|| msg!("class-claims", count = claims)));
    calls.extend((hands + claims > 0).then(|| msg!("class-see-roster")));
    calls
}

/// The assignment, and the line to all.
pub fn from_the_teacher(app: &App, pen: &Pen, class: &Class) -> Vec<Span<'static>> {
    let Some(bulletin) = class.bulletin() else { return Vec::new() };
    let mut lines = Vec::new();
    let is_own = class.role() == Role::Own;
    match (app.assignment(), bulletin.assignment()) {
        _ if class.poll().is_some() || class.showing().is_some() => {}
        (Some(own), _) if is_own => {
            lines.extend(assignment_lines(pen, own, None));
            if let (Some(goal), true) = (lines.last_mut(), own.goal.is_some() && app.has_missed_its_goal()) {
                let missed = pen.say(&msg!("class-goal-missed"));
                *goal = Span::styled(format!("{} {missed}", goal.content), pen.theme.warning());
            }
        }
        (_, Some(set)) if class.role() == Role::Teacher => {
            let done = class.seats().iter().filter(|seat| seat.has_done_the_task).count();
            lines.extend(assignment_lines(pen, set, Some(done)));
        }
        // A lesson's next page is where it was meant to lead.
        (_, Some(_)) if is_own && app.course().is_none() => {
            lines.push(Span::styled(pen.say(&msg!("class-off-assignment")), pen.theme.faint()));
        }
        _ => {}
    }
    if let Some(line) = &bulletin.announcement {
        lines.push(Span::styled(pen.say(&msg!("class-announcement", line = line)), pen.theme.accent()));
    }
    lines
}

/// The teacher is told how many have `done` it.
fn assignment_lines(pen: &Pen, assignment: &Assignment, done: Option<usize>) -> Vec<Span<'static>> {
    let theme = pen.theme;
    let mut lines = Vec::new();
    if !assignment.text.is_empty() {
        lines.push(Span::styled(pen.say(&(&assignment.text).into()), Style::new()));
    }
    let Some(goal) = &assignment.goal else { return lines };
    let goal = pen.say(&msg!("class-goal", goal = goal.words()));
    lines.push(match done {
        Some(count) => Span::styled(
            format!("{goal} {}", pen.say(&msg!("class-done-count", count = count))),
            theme.request(),
        ),
        None if assignment.is_done => {
            let done = pen.say(&msg!("lesson-goal-met"));
            Span::styled(format!("{} {done} {goal}", theme.either('✓', '*')), theme.good())
        }
        None => Span::styled(goal, theme.request()),
    });
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::class_testing::Pair;
    use crate::app::{ClassNews, Presence, Roster, TerminalProfile};
    use ratatui::layout::Rect;

    fn said(app: &App) -> Vec<String> {
        let pen = Pen::new(Rect::ZERO, TerminalProfile::default());
        let class = app.class().unwrap();
        let lines = standing(app, &pen, class).into_iter().chain(from_the_teacher(app, &pen, class));
        lines.map(|line| line.content.into_owned()).collect()
    }

    #[test]
    fn a_student_who_is_away_is_not_counted_as_present() {
        let seat = |presence| Seat::new("ana", "Ana", presence);
        let seats = vec![seat(Presence::Following), seat(Presence::Away), seat(Presence::Absent)].into();
        let mut pair = Pair::new();
        pair.tell_teacher(ClassNews::Roster(Roster { seats, poll: 0, votes: Vec::new() }));
        assert_eq!(said(&pair.teacher.app), ["1 here"]);
    }

    #[test]
    fn an_assignment_and_a_line_reach_a_student_on_their_own_copy() {
        let mut pair = Pair::new();
        pair.teach(":assign Be quick. status=converged within=5\n");
        pair.teach(":say Two minutes.\n");
        assert_eq!(
            said(&pair.student.app)[1..],
            ["Be quick.", "Goal: converged, by step 5.", "Teacher: Two minutes."]
        );
        pair.teach(":say\n");
        pair.student.type_keys("   ");
        assert_eq!(
            said(&pair.student.app)[2..],
            ["Goal: converged, by step 5. Not with this run; r starts again."]
        );
    }
}
