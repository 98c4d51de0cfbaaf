//! What each key's command does.

use super::keymap::Command;
use super::{App, Choice, Effect, Mode, Notice, Question, Role};
use crate::message::{Message, Result, number};
use crate::msg;
use crate::plot;
use crate::setup::table::LR;
use crate::setup::{Glyphs, View};
use crate::studies::Studies;
use tui_input::Input;

const SPEEDS: [f64; 11] = [0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 200.0, 1_000.0, 10_000.0, f64::INFINITY];
const PAGE: u64 = 10;

/// The item `by` places from `current`, going round.
pub fn cycled<T: PartialEq + Clone>(items: &[T], current: &T, by: i8) -> T {
    let at = items.iter().position(|item| item == current).map_or(0, |at| at as i64 + i64::from(by));
    items[at.rem_euclid(items.len() as i64) as usize].clone()
}

impl App {
    pub(super) fn run_command(&mut self, command: Command, way: [i8; 2], studies: &Studies) -> Result<()> {
        use Command::*;
        let (by, covered) =
            (way[0], matches!(self.mode, Mode::Help { .. } | Mode::Open { .. } | Mode::Roster { .. }));
        match command {
            Quit if covered => self.mode = Mode::Normal,
            Step | Back | Epoch | Play | Speed | Ends | Page | Tune | Type | Restart | Restore if covered => {
            }
            Step | Epoch | Play if self.course.as_ref().is_some_and(|course| course.question().is_some()) => {
                self.remark(msg!("lesson-answer-first"))
            }
            Step | Back | Epoch | Play | Speed | Ends | Page => self.travel(command, by),
            Select => self.selected = cycled(&self.session.panel_rows(), &self.selected, by),
            Tune => self.tune(by > 0).unwrap_or_else(|error| self.notice = Some(Notice::FieldFault(error))),
            Type => self.mode = Mode::Field(Input::default()),
            Restart => self.restart()?,
            Restore => self.open(self.session.opening.clone())?,
            Hide => {
                self.take_own_copy();
                self.session.hidden ^= true;
            }
            View | Axes | Anchor | Scale | Zoom | Fit => self.look_around(command, by, studies),
            Focus => {
                self.take_own_copy();
                self.session.set_focus((self.session.focus + 1) % self.session.scene.plans.len());
            }
            Fractions => self.fractions ^= true,
            Explain => self.toggle(Mode::Explain { scroll: 0 }),
            Summary => self.toggle(Mode::Summary { scroll: 0 }),
            Help => self.toggle(Mode::Help { scroll: 0 }),
            Pan => self.toggle(Mode::Pan),
            MoveStart => self.toggle(Mode::MoveStart),
            Roster => self.toggle(Mode::Roster { selected: 0 }),
            Sweep if self.hides_answer() => self.remark(msg!("notice-hidden")),
            Sweep => {
                self.camera.picked = None;
                self.toggle(Mode::Sweep);
            }
            Open => self.toggle(Mode::Open { choices: Choice::all(), selected: 0 }),
            Prompt => self.mode = Mode::Prompt(Input::default()),
            Answer => self.mode = Mode::Answer(Input::default()),
            Close => self.mode = Mode::Normal,
            Mouse | Glyphs | Language => self.change_look(command),
            Quit if self.class.is_some() => self.mode = Mode::Confirm(Question::Leave),
            Quit | Interrupt => self.quit(),
            Suspend if self.role() == Some(Role::Teacher) => self.remark(msg!("class-no-suspend")),
            Suspend => self.effects.push(Effect::Suspend),
            Redraw => self.effects.push(Effect::Redraw),
            Nudge => self.nudge(way.map(f64::from), studies)?,
            Scroll | Pick => self.pick(by, studies),
            Take => self.take(studies)?,
            Race => self.race_the_remedy(studies)?,
            Proceed => self.proceed()?,
            Turn => self.turn_page(by)?,
            Hint => self.give_hint(),
            Follow => self.toggle_following(),
            Show | Remove => self.act_on_seat(command == Show),
        }
        Ok(())
    }

    /// Quits at once, unless that would end a class.
    pub(super) fn quit(&mut self) {
        if self.role() == Some(Role::Teacher) {
            self.mode = Mode::Confirm(Question::Leave);
        } else {
            self.effects.push(Effect::Quit);
        }
    }

    fn toggle(&mut self, mode: Mode) {
        self.mode = if std::mem::discriminant(&self.mode) == std::mem::discriminant(&mode) {
            Mode::Normal
        } else {
            mode
        };
    }

    /// The chart in the main panel.
    pub fn main_view(&self) -> View {
        if matches!(self.mode, Mode::Sweep) { View::Sweep } else { self.view }
    }

    fn travel(&mut self, command: Command, by: i8) {
        self.take_own_copy();
        let (t, session) = (self.session.edit_step(), &mut self.session);
        match (command, by > 0) {
            (Command::Step, _) => session.forward(1),
            (Command::Back, _) => session.back(1),
            (Command::Epoch, _) => session.go_to(
                session.plan().step_of_epoch(session.plan().seen_at(t) / session.plan().epoch_length() + 1),
            ),
            (Command::Play, _) => session.set_playing(!session.playing),
            (Command::Ends, true) => session.go_to(session.reached()),
            (Command::Ends, false) => session.back(t),
            (Command::Page, true) => session.go_to((t + PAGE).min(session.reached()).max(t)),
            (Command::Page, false) => session.back(PAGE),
            (_, faster) => {
                let mut speeds = SPEEDS.into_iter();
                let next = if faster {
                    speeds.find(|speed| *speed > session.speed)
                } else {
                    speeds.rfind(|speed| *speed < session.speed)
                };
                session.speed = next.unwrap_or(session.speed);
                session.set_playing(session.playing);
                let speed = session.speed;
                self.remark(if speed.is_finite() {
                    msg!("notice-speed", speed = speed)
                } else {
                    msg!("notice-speed-max")
                });
            }
        }
    }

    fn look_around(&mut self, command: Command, by: i8, studies: &Studies) {
        let (stage, view, mut camera) = (self.stage(studies), self.view, self.camera.clone());
        let (row, size) = (stage.focused().row, stage.focused().row.theta.len());
        match command {
            Command::View => {
                self.view = cycled(&plot::views(&self.session.scene.plans), &view, by);
                if !matches!(self.mode, Mode::Pan | Mode::MoveStart) {
                    self.mode = Mode::Normal;
                }
            }
            Command::Axes if matches!(view, View::Loss | View::Rate) => {
                camera.clock = Some(stage.next_clock())
            }
            Command::Axes => camera.next_axes(view, size),
            Command::Anchor => camera.anchor = Some(row.theta.to_vec()),
            Command::Scale => camera.log = Some(!camera.log.unwrap_or_else(|| stage.chart(view, 1.5).y.log)),
            Command::Fit => camera.fit(view, &stage.focused()),
            _ => {
                // Zooming keeps the present point where it is.
                let chart = stage.chart(if view == View::Surface { View::Contour } else { view }, 1.5);
                camera.zoom(
                    view,
                    if by > 0 { 1.6 } else { 0.625 },
                    chart.present(stage.focus).map_or([0.5; 2], |point| chart.unit(point)),
                );
            }
        }
        self.camera = camera;
    }

    fn change_look(&mut self, command: Command) {
        match command {
            Command::Mouse => {
                self.mouse ^= true;
                self.effects.push(Effect::Mouse(self.mouse));
                self.remark(if self.mouse { msg!("notice-mouse-on") } else { msg!("notice-mouse-off") });
            }
            Command::Glyphs => {
                self.profile.glyphs = cycled(Glyphs::ALL, &self.profile.glyphs, 1);
                self.remark(Message::from(format!("glyphs={}", self.profile.glyphs.name())));
            }
            _ => self.profile.lang = self.profile.lang.next(),
        }
    }

    fn nudge(&mut self, way: [f64; 2], studies: &Studies) -> Result<()> {
        match (&self.mode, self.view) {
            (Mode::Pan, View::Surface) => {
                let [turn, tilt] = self.camera.angles;
                self.camera.angles =
                    [(turn + 15.0 * way[0]) % 360.0, (tilt + 10.0 * way[1]).clamp(5.0, 85.0)];
            }
            (Mode::Pan, view) => self.camera.pan(view, way.map(|share| 0.125 * share)),
            (_, view) => {
                let flat = view == View::Slice || self.session.plan().start.len() == 1;
                let chart = self.stage(studies).chart(if flat { View::Slice } else { View::Contour }, 1.5);
                let strides =
                    [&chart.x, &chart.y].map(|axis| number::round_below((axis.high - axis.low) / 16.0));
                return self.shift_start([way[0] * strides[0], if flat { 0.0 } else { way[1] * strides[1] }]);
            }
        }
        Ok(())
    }

    fn pick(&mut self, by: i8, studies: &Studies) {
        let moved =
            |at: usize, count: usize| at.saturating_add_signed(by.into()).min(count.saturating_sub(1));
        let seats = self.class.as_ref().map_or(0, |class| class.seats.len());
        match &mut self.mode {
            Mode::Explain { scroll } | Mode::Summary { scroll } | Mode::Help { scroll } => {
                *scroll = moved(*scroll, 25)
            }
            Mode::Open { choices, selected } => *selected = moved(*selected, choices.len()),
            Mode::Roster { selected } => *selected = moved(*selected, seats),
            _ => {
                let sweep = plot::sweep_study(&self.stage(studies));
                self.camera.picked = sweep
                    .map(|sweep| moved(self.camera.picked.or(sweep.best).unwrap_or(0), sweep.trials.len()));
            }
        }
    }

    fn take(&mut self, studies: &Studies) -> Result<()> {
        if let Mode::Open { choices, selected } = &self.mode {
            let Choice { name, is_lesson, .. } = choices[*selected];
            return self.enter_line(&format!("{} {name}", if is_lesson { "lesson" } else { "example" }));
        }
        let sweep = plot::sweep_study(&self.stage(studies));
        let Some(trial) =
            sweep.and_then(|sweep| sweep.trials.get(self.camera.picked.or(sweep.best)?).copied())
        else {
            return Ok(());
        };
        self.mode = Mode::Normal;
        self.apply(&[crate::setup::Edit::set(
            LR,
            crate::setting::Value::Number(crate::real::Real::of(trial.rate)),
        )])
    }
}
