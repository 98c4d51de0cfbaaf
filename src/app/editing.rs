//! Changing settings and opening scenes. A change that is refused leaves everything as it was.

use super::viewpoint::NOMINAL_ASPECT;
use super::workspace::EditOutcome;
use super::{App, Arrow, Command, Course, FileEffect, JobCache, Mode, Notice, Opened, Workspace};
use crate::direction::Direction;
use crate::lesson::{self, Lesson};
use crate::message::text::folded;
use crate::message::{Result, number};
use crate::msg;
use crate::plot::Point;
use crate::real::{self, Real, Traced};
use crate::setting::Value;
use crate::setup::table::{EXAMPLE, GLYPHS, LR, ROWS, SETUP, START};
use crate::setup::{Edit, Entry, Scene, Setup, View};
use std::sync::Arc;

/// What a student may make beyond the problem that was handed out.
const MAX_STUDENT_ROWS: u64 = 10_000;
const MAX_STUDENT_CHARACTERS: usize = 1_000;
const MAX_STUDENT_PARAMETERS: usize = 2_000;
/// How far `+` and `-` move the start.
const START_STRIDE: f64 = 0.5;
/// An arrow moves the start by a round number, at most this share of the chart.
const NUDGE_SHARE: f64 = 1.0 / 16.0;

impl App {
    pub(super) fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        let entries: Vec<Entry> = edits.iter().filter_map(Edit::entry).cloned().collect();
        if let Some(entry) = entries.iter().find(|entry| entry.setting == SETUP) {
            return self.request_file(FileEffect::OpenSetup(entry.text.clone()));
        }
        if entries.iter().any(|entry| entry.setting == EXAMPLE) {
            return self.open_example(Setup::gather(None, entries)?);
        }
        let old = self.session().scene().clone();
        let edited = old.edited(edits, self.session().edit_point())?;
        self.refuse_if_too_large(&edited.setup)?;
        if edited.setup.wanted_file().is_some() {
            return self.request_file(FileEffect::Load(Box::new(edited.setup)));
        }
        let scene = edited.build()?;
        self.refuse_if_too_many_parameters(&scene)?;
        let outcome = self.workspace.take_edited(scene, edits)?;
        let notes = &self.workspace.session.scene().notes;
        match outcome {
            EditOutcome::Nothing => {}
            EditOutcome::NewNotes => self.controls.notify(Notice::Remark(notes.clone())),
            EditOutcome::NewProblem => self.controls.reset(notes),
        }
        for entry in &entries {
            self.profile.set(entry);
            if entry.setting == GLYPHS && self.profile.glyphs != self.profile.glyphs_in_use() {
                self.controls.remark(msg!("notice-no-pixels"));
            }
        }
        Ok(())
    }

    /// A student shares the host's memory, and may not make a problem much larger than the one handed out.
    fn refuse_if_too_large(&self, setup: &Setup) -> Result<()> {
        if self.is_remote() && is_much_larger(setup, &self.session().opening().setup) {
            let refusal =
                msg!("class-too-large", rows = MAX_STUDENT_ROWS, characters = MAX_STUDENT_CHARACTERS);
            return Err(refusal.into());
        }
        Ok(())
    }

    fn refuse_if_too_many_parameters(&self, scene: &Scene) -> Result<()> {
        let most_in = |scene: &Scene| scene.plans.iter().map(|plan| plan.problem.size()).max().unwrap_or(0);
        let limit = most_in(self.session().opening()).max(MAX_STUDENT_PARAMETERS);
        if self.is_remote() && most_in(scene) > limit {
            return Err(msg!("class-too-many-parameters", limit = limit).into());
        }
        Ok(())
    }

    /// Moves the selected setting to the nearest value that the run can take.
    pub(super) fn tune(&mut self, direction: Direction, cache: &JobCache) -> Result<()> {
        let setting = self.selected();
        if setting == START {
            return self.run(Command::ShiftStart([START_STRIDE * direction.sign() as f64, 0.0]), cache);
        }
        let at = self.session().edit_point();
        let mut first_refusal = None;
        for entry in self.session().scene().neighbours(setting, at.run, at.t, direction) {
            match self.run(Command::Edit(vec![entry.into()]), cache) {
                Ok(()) => return Ok(()),
                Err(error) => first_refusal = first_refusal.or(Some(error)),
            }
        }
        first_refusal.map_or(Ok(()), Err)
    }

    pub(super) fn take_rate(&mut self, cache: &JobCache) -> Result<()> {
        let Some(sweep) = self.charts(cache).sweep() else { return Ok(()) };
        let picked = self.camera().picked_trial.or(sweep.best);
        let Some(trial) = picked.and_then(|index| sweep.trials.get(index)) else { return Ok(()) };
        self.controls.close();
        self.set_rate(trial.rate, cache)
    }

    pub(super) fn set_rate(&mut self, rate: f64, cache: &JobCache) -> Result<()> {
        self.controls.select(LR);
        self.run(Command::Edit(vec![Edit::set(LR, Value::Number(Traced::of(rate)))]), cache)
    }

    pub(super) fn nudge_start(&mut self, arrow: Arrow, cache: &JobCache) -> Result<()> {
        let is_slice = self.workspace.viewpoint.view == View::Slice || self.session().plan().start.len() == 1;
        let chart =
            self.charts(cache).chart(if is_slice { View::Slice } else { View::Contour }, NOMINAL_ASPECT);
        let [x_stride, y_stride] =
            [&chart.x, &chart.y].map(|axis| number::round_below(NUDGE_SHARE * (axis.high - axis.low)));
        let [across, up] = arrow.unit();
        self.shift_start([across * x_stride, if is_slice { 0.0 } else { up * y_stride }])
    }

    pub(super) fn shift_start(&mut self, by: Point) -> Result<()> {
        let start = &self.session().plan().start;
        let moved = [0, 1].map(|axis| shifted(start[self.camera().axes[axis]].value(), by[axis]));
        self.move_start(&moved)
    }

    /// `point` is on the main chart. The height of a slice is the loss, which cannot be chosen.
    pub(super) fn start_at(&mut self, point: Point) -> Result<()> {
        self.move_start(if self.main_view() == View::Slice { &point[..1] } else { &point })
    }

    /// Restarts from `coordinates` along the chart's axes. The axes hold still, so that the move can be seen.
    fn move_start(&mut self, coordinates: &[f64]) -> Result<()> {
        let mut start = real::values(&self.session().plan().start);
        // With one parameter, both axes name it, and only the first counts.
        for (parameter, value) in self.camera().axes.iter().zip(coordinates).take(start.len()) {
            start[*parameter] = *value;
        }
        let text = start.into_iter().map(number::full).collect::<Vec<_>>().join("; ");
        let framing = self.session().framing().to_vec();
        self.edit(&[Edit::set(START, Value::Text(text))])?;
        self.workspace.session.set_framing(framing);
        Ok(())
    }

    pub(super) fn race_remedy(&mut self, cache: &JobCache) -> Result<()> {
        if self.hides_answer() {
            return Err(msg!("notice-hidden").into());
        }
        let rival = self.session().remedy(cache).ok_or_else(|| msg!("remedy-none"))?;
        self.workspace.race(rival)?;
        self.controls.close();
        Ok(())
    }

    pub(super) fn open(&mut self, opened: Opened) -> Result<()> {
        match opened {
            Opened::Scene(scene) => self.open_scene(scene),
            Opened::Setup(setup) => {
                self.open_scene(Arc::new(Scene::build(*setup, Some(self.session().scene()))?))
            }
            Opened::Lesson { lesson, page } => self.open_lesson(lesson, page),
        }
    }

    /// Leaves any lesson.
    fn open_scene(&mut self, scene: Arc<Scene>) -> Result<()> {
        self.workspace = Workspace::new(scene, self.allowance)?;
        self.controls.reset(&self.workspace.session.scene().notes);
        Ok(())
    }

    fn open_example(&mut self, setup: Setup) -> Result<()> {
        self.refuse_if_too_large(&setup)?;
        if setup.wanted_file().is_some() {
            return self.request_file(FileEffect::Load(Box::new(setup)));
        }
        self.open_scene(Arc::new(Scene::open(setup)?))
    }

    fn open_lesson(&mut self, lesson: Arc<Lesson>, page: usize) -> Result<()> {
        let course = Course::new(lesson, page);
        self.open_scene(course.page().scene.clone())?;
        self.controls.clear_notice();
        if !self.is_remote() {
            self.request_file(FileEffect::Remember {
                lesson: course.lesson().name.clone(),
                page: course.index(),
            })?;
        }
        self.workspace.course = Some(course);
        Ok(())
    }

    pub(super) fn open_menu_item(&mut self, cache: &JobCache) -> Result<()> {
        let Mode::Menu { items, selected } = self.mode() else { return Ok(()) };
        let item = &items[*selected];
        let name = item.name.clone();
        self.run(
            if item.is_lesson {
                Command::OpenLesson(name)
            } else {
                Command::RunLine(format!("example {name}"))
            },
            cache,
        )
    }

    /// A student goes on from the page that they had come to.
    pub(super) fn open_lesson_named(&mut self, name: String, cache: &JobCache) -> Result<()> {
        let is_called =
            |lesson: &&Arc<Lesson>| [lesson.short_name(), lesson.id()].map(folded).contains(&folded(&name));
        let offered = self.offered.iter().find(is_called).cloned();
        let lesson = match offered.map_or_else(|| lesson::named(&name).map(Arc::new), Ok) {
            Ok(lesson) => lesson,
            Err(_) if name.contains(['.', '/', '\\']) => {
                return self.request_file(FileEffect::OpenLesson(name));
            }
            Err(error) => return Err(error),
        };
        let page = self.progress.pages.get(lesson.id()).map_or(0, |page| page.saturating_sub(1));
        self.run(Command::Open(Opened::Lesson { lesson, page }), cache)
    }

    /// A lesson or an assignment stays, as far as it was done.
    pub(super) fn restore(&mut self) -> Result<()> {
        let course = self.workspace.course.clone();
        let assignment = self.workspace.assignment.clone();
        self.open_scene(self.session().opening().clone())?;
        self.workspace.assignment = assignment;
        self.workspace.course = course;
        Ok(())
    }

    pub(super) fn turn_page(&mut self, direction: Direction) -> Result<()> {
        let Some(course) = self.course() else { return Ok(()) };
        if let Some(page) = course.neighbouring_page(direction, &self.offered)? {
            return self.open(page);
        }
        self.workspace.course = None;
        self.controls.remark(msg!("lesson-finished"));
        Ok(())
    }
}

fn is_much_larger(setup: &Setup, given: &Setup) -> bool {
    let rows = |setup: &Setup| setup.entry(ROWS, 0, 0).and_then(Entry::count).unwrap_or(0);
    let characters =
        |setup: &Setup| setup.script(0).at(0).iter().map(|entry| entry.text.len()).sum::<usize>();
    rows(setup) > rows(given).max(MAX_STUDENT_ROWS)
        || characters(setup) > characters(given) + MAX_STUDENT_CHARACTERS
}

/// `value + by`, without the rounding errors that repeated moves would gather.
fn shifted(value: f64, by: f64) -> f64 {
    let sum: f64 = number::significant(value + by, 10).parse().unwrap_or(0.0);
    if sum.abs() < 1e-9 * by.abs() { 0.0 } else { sum }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::Action;
    use crate::app::testing::Driver;
    use crate::setup::testing::setup;

    #[test]
    fn a_shifted_start_stays_round() {
        assert_eq!(shifted(0.1, 0.2), 0.3);
        assert_eq!(shifted(0.1 + 0.2, -0.3), 0.0);
    }

    #[test]
    fn a_click_on_a_slice_moves_only_its_parameter() {
        let mut driver = Driver::new("function=x^2+y^2 start=1,2 view=slice");
        driver.update(Action::Click([3.0, 40.0]));
        assert_eq!(driver.theta(), [3.0, 2.0]);
    }

    #[test]
    fn a_refused_line_leaves_the_run_as_it_was() {
        let mut driver = Driver::new("function=x^2 start=8 lr=0.25");
        driver.type_keys(" ");
        driver.enter("start=1 momentum=0.5");
        assert!(matches!(driver.app.notice(), Some(Notice::Fault(_))));
        assert_eq!(driver.theta(), [4.0]);
    }

    #[test]
    fn a_students_data_may_be_as_large_as_the_teachers() {
        let rows = |count: u64| setup(&format!("generate=line rows={count}"));
        assert!(!is_much_larger(&rows(10_000), &rows(20)));
        assert!(is_much_larger(&rows(10_001), &rows(20)));
        assert!(!is_much_larger(&rows(50_000), &rows(50_000)));
    }
}
