//! What the local terminal and the classroom share: the loop, an app's timer and jobs, and frames as
//! bytes. Also files, which only the local terminal and the commands use.

mod change;
mod event;
mod event_loop;
mod exchange;
pub(crate) mod export;
pub mod files;
mod flow;
mod images;
mod input;
mod inquiry;
pub mod output;
mod pointer;
pub(crate) mod progress;
pub mod requests;
mod runtime;
mod screen;
mod stepping;
#[cfg(test)]
mod testing;
mod timer;
mod worker;

use crate::app::{Action, App, Command, Effect, JobCache, Key};
use crate::view;
use change::{Change, Changed};
pub use event::{Event, Gesture, Mailbox, Post, Window};
pub use event_loop::{Link, Parting, serve};
pub use exchange::{LAST_REPLY_PATIENCE, Output};
pub use images::Rendered;
use pointer::Pointer;
#[cfg(test)]
pub use runtime::Clock;
pub use runtime::{Priority, Runtime, at_low_priority};
pub use screen::{ENTER, LEAVE, Screen};
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};
use stepping::Stepping;
use timer::{Tick, Timer};
pub use worker::Worker;

/// The shortest time between two frames that no key asked for.
const FRAME_INTERVAL: Duration = Duration::from_millis(33);

/// The name of the threads that work for students. A fault in one ends that student's session alone.
pub const STUDENT_THREAD: &str = "student";

/// How long a frame waits for a change of settings, so that a quick one shows no notice.
const CHANGE_PATIENCE: Duration = Duration::from_millis(10);

/// Runs one viewer's app, and keeps all that is slow off the thread that calls it.
pub struct Host {
    app: App,
    window: Window,
    runtime: Runtime,
    worker: Worker,
    /// The cache that the frame on the screen was drawn from. Keys refer to what that frame shows.
    frame_cache: Arc<JobCache>,
    stepping: Stepping,
    timer: Timer,
    /// While one is under way, `app` is as it was before, and actions wait their turn.
    change: Option<Change>,
    pointer: Pointer,
    /// How far the text on the screen can be scrolled. None once that may have changed.
    scroll_limit: Option<usize>,
}

impl Host {
    pub fn new(app: App, window: Window, runtime: Runtime) -> Self {
        let worker = Worker::new(runtime.clone());
        let mut host = Self {
            app,
            window,
            frame_cache: worker.cache().clone(),
            worker,
            runtime,
            stepping: Stepping::default(),
            timer: Timer::default(),
            change: None,
            pointer: Pointer::default(),
            scroll_limit: None,
        };
        host.resume_stepping();
        host
    }

    pub fn app(&self) -> &App {
        &self.app
    }

    pub fn into_app(self) -> App {
        self.app
    }

    pub fn size(&self) -> [u16; 2] {
        self.window.size
    }

    pub fn resize(&mut self, window: Window) {
        self.window = window;
        self.scroll_limit = None;
    }

    /// Takes in whatever other threads have finished.
    fn wake(&mut self) -> Vec<Effect> {
        self.scroll_limit = None;
        self.finish_change(Duration::ZERO)
    }

    fn point(&mut self, column: u16, row: u16, gesture: Gesture) -> Vec<Effect> {
        match self.pointer.action(column, row, gesture) {
            Some(action) if self.app.uses_mouse() => self.act(action),
            _ => Vec::new(),
        }
    }

    fn act(&mut self, action: Action) -> Vec<Effect> {
        let mut effects = self.finish_change(Duration::ZERO);
        effects.extend(self.route(action));
        effects
    }

    /// Passes on word from the class, which never asks anything of a host.
    pub fn hear(&mut self, action: Action) {
        self.route(action);
    }

    /// Gives up any change that is under way, with the keys behind it.
    pub fn replace_app(&mut self, app: App) {
        self.change = None;
        self.app = app;
        self.scroll_limit = None;
        self.resume_stepping();
    }

    fn route(&mut self, action: Action) -> Vec<Effect> {
        if let Some(change) = &mut self.change {
            if let Action::Key(key @ (Key::Esc | Key::Ctrl('c'))) = action
                && change.has_been_noticed(self.runtime.clock.now())
            {
                return self.give_up_change(key);
            }
            change.waiting.push(action);
            return Vec::new();
        }
        match self.app.command_for(&action) {
            Some(command) if command.impact().rebuilds => self.begin_change(action),
            Some(Command::Scroll(_)) => self.scroll(action),
            _ => self.update(action),
        }
    }

    fn route_all(&mut self, actions: Vec<Action>) -> Vec<Effect> {
        let mut effects = Vec::new();
        for action in actions {
            effects.extend(self.route(action));
        }
        effects
    }

    fn update(&mut self, action: Action) -> Vec<Effect> {
        if let Action::Stepped(stepped) = &action {
            self.stepping.finish(stepped.generation);
        }
        self.scroll_limit = None;
        let effects = self.app.update(action, &self.frame_cache);
        self.resume_stepping();
        effects
    }

    /// Keeps the scroll within the text, so that the first key the other way moves it.
    fn scroll(&mut self, action: Action) -> Vec<Effect> {
        // Keys can come faster than frames.
        let limit = self.scroll_limit.unwrap_or_else(|| self.draw().scroll_limit);
        // The screen may have grown since the last key.
        self.app.limit_scroll(limit);
        let effects = self.update(action);
        self.app.limit_scroll(limit);
        self.scroll_limit = Some(limit);
        effects
    }

    fn resume_stepping(&mut self) {
        self.stepping.resume(&mut self.app, &self.frame_cache, &self.runtime);
    }

    fn begin_change(&mut self, action: Action) -> Vec<Effect> {
        let cache = self.frame_cache.clone();
        self.change = Some(Change::begin(self.app.clone(), action, cache, &self.runtime));
        self.app.show_working();
        self.finish_change(CHANGE_PATIENCE)
    }

    /// Takes the changed app if it is ready, and then whatever has waited for it.
    fn finish_change(&mut self, patience: Duration) -> Vec<Effect> {
        let Some(change) = &self.change else { return Vec::new() };
        let Changed { app, mut effects } = match change.result(patience) {
            Ok(changed) => changed,
            Err(RecvTimeoutError::Timeout) => return Vec::new(),
            Err(RecvTimeoutError::Disconnected) => return vec![Effect::Quit],
        };
        self.app = app;
        self.scroll_limit = None;
        let waiting = self.end_change();
        self.resume_stepping();
        effects.extend(self.route_all(waiting));
        effects
    }

    /// What was typed since was meant for the changed run, so it is dropped too.
    fn give_up_change(&mut self, key: Key) -> Vec<Effect> {
        let mut waiting = self.end_change();
        waiting.retain(|action| !action.is_typed());
        if key != Key::Esc {
            waiting.push(Action::Key(key));
        }
        self.app.stop_showing_working();
        self.route_all(waiting)
    }

    /// Returns the actions that waited for it.
    fn end_change(&mut self) -> Vec<Action> {
        self.change.take().map(|change| change.waiting).unwrap_or_default()
    }

    /// Gives the app the steps that are due. None while it is not playing.
    fn run_timer(&mut self, now: Instant) -> Option<Tick> {
        let (Some(speed), None) = (self.app.timer_speed(), &self.change) else {
            self.timer.stop();
            return None;
        };
        let tick = self.timer.tick(now, speed);
        if tick.steps > 0 {
            self.update(Action::Tick(tick.steps.into()));
        }
        Some(tick)
    }

    fn draw(&self) -> view::Frame {
        view::draw(&self.app, &self.frame_cache, self.window.size)
    }

    /// The viewer is shown a frame that `worker`'s owner has drawn for them.
    pub fn show_frame_of(&mut self, worker: &Worker) {
        self.frame_cache = worker.cache().clone();
        self.scroll_limit = None;
    }

    /// Draws the app, and starts on what the frame had to go without.
    pub fn frame(&mut self) -> Rendered {
        self.frame_cache = self.worker.cache().clone();
        let frame = self.draw();
        self.pointer.see(&frame);
        self.scroll_limit = Some(frame.scroll_limit);
        self.worker.start_next_job(self.app.session().plan().problem.scratch_bytes());
        frame.into()
    }
}

#[cfg(test)]
mod tests {
    use super::testing::Bench;
    use super::*;
    use crate::app::Notice;
    use crate::msg;

    /// A step costs enough that going far is work for a thread.
    const FAR: &str = ":goto 900000\n";

    fn rate(bench: &Bench) -> f64 {
        bench.host.app.session().row().rate
    }

    fn text(bench: &mut Bench) -> String {
        bench.host.frame().cells.content.iter().map(|cell| cell.symbol()).collect()
    }

    #[test]
    fn keys_wait_their_turn_behind_a_slow_change() {
        let mut bench = Bench::new("function=x^2 start=8 lr=0.25");
        bench.type_keys(":lr=0.125\n ");
        assert_eq!(bench.host.app.notice(), Some(&Notice::Remark(vec![msg!("notice-working")])));
        assert_eq!(bench.host.app.session().cursor(), 0);
        bench.finish_work();
        assert_eq!(bench.host.app.session().row().theta, [6.0]);
    }

    #[test]
    fn esc_gives_up_a_change_that_has_been_noticed_with_the_keys_behind_it() {
        let mut bench = Bench::new("function=x^2 lr=0.25");
        bench.type_keys(":lr=0.125\n ");
        bench.clock.sleep(Duration::from_secs(1));
        bench.press(Key::Esc);
        bench.finish_work();
        assert_eq!((rate(&bench), bench.host.app.session().cursor()), (0.25, 0));
        assert_eq!(bench.host.app.notice(), None);
    }

    #[test]
    fn an_esc_that_was_typed_ahead_does_not() {
        let mut bench = Bench::new("function=x^2 lr=0.25");
        bench.type_keys(":lr=0.125\n");
        bench.press(Key::Esc);
        bench.finish_work();
        assert_eq!(rate(&bench), 0.125);
    }

    #[test]
    fn a_change_whose_thread_fails_ends_the_session() {
        let mut bench = Bench::new("function=x^2");
        bench.type_keys("+");
        drop(bench.take_work());
        assert!(matches!(bench.events.try_recv(), Ok(Event::Wake)));
        assert!(matches!(bench.host.wake()[..], [Effect::Quit]));
    }

    #[test]
    fn a_slice_of_a_run_that_was_restarted_is_cancelled() {
        let mut bench = Bench::new("function=x^2 lr=1e-9");
        bench.type_keys(FAR);
        bench.finish_work();
        let [slice] = <[_; 1]>::try_from(bench.take_work()).ok().unwrap();
        bench.type_keys("r");
        bench.finish_work();
        slice();
        assert!(bench.events.try_recv().is_err());
    }

    #[test]
    fn rows_that_arrive_after_a_change_of_plan_are_dropped() {
        let mut bench = Bench::new("function=x^2 start=8 lr=1e-9");
        bench.type_keys(FAR);
        bench.finish_work();
        let stale = bench.do_work();
        assert!(matches!(stale[..], [Event::Action(Action::Stepped(_))]));
        bench.type_keys(":start=4 lr=0.25\n");
        bench.finish_work();
        for event in stale {
            bench.deliver(event);
        }
        bench.type_keys(" ");
        assert_eq!(bench.host.app.session().row().theta, [2.0]);
    }

    /// Draws frames and does their jobs until they ask for none.
    fn settle(bench: &mut Bench) {
        bench.host.frame();
        while !bench.do_work().is_empty() {
            bench.host.frame();
        }
    }

    /// The sweep has been asked for, and its job is returned undone.
    fn sweeping() -> (Bench, runtime::Work) {
        let mut bench = Bench::new("function=x^2 steps=100000");
        settle(&mut bench);
        bench.type_keys("s");
        assert!(text(&mut bench).contains("computing"));
        let [job] = <[_; 1]>::try_from(bench.take_work()).ok().unwrap();
        (bench, job)
    }

    #[test]
    fn a_frame_has_what_its_job_computed() {
        let (mut bench, job) = sweeping();
        bench.host.frame();
        job();
        assert!(!text(&mut bench).contains("computing"));
    }

    #[test]
    fn a_dear_job_that_no_frame_wants_is_cancelled() {
        let (mut bench, job) = sweeping();
        bench.press(Key::Esc);
        bench.host.frame();
        job();
        bench.type_keys("s");
        assert!(text(&mut bench).contains("computing"));
    }

    #[test]
    fn keys_pick_from_a_sweep_that_another_has_drawn() {
        let (drawer, job) = sweeping();
        job();
        let mut follower =
            Host::new(drawer.host.app.clone(), drawer.host.window, drawer.host.runtime.clone());
        follower.show_frame_of(&drawer.host.worker);
        follower.act(Action::Key(Key::Left));
        assert!(follower.app.camera().picked_trial.is_some());
    }

    #[test]
    fn up_scrolls_at_once_however_often_down_was_pressed() {
        let mut bench = Bench::new("function=x^2");
        bench.type_keys("?");
        let top = text(&mut bench);
        for _ in 0..200 {
            bench.press(Key::Down);
        }
        let bottom = text(&mut bench);
        assert_ne!(bottom, top);
        bench.press(Key::Up);
        assert_ne!(text(&mut bench), bottom);
    }

    #[test]
    fn down_scrolls_even_before_the_help_has_been_drawn() {
        let mut bench = Bench::new("function=x^2");
        bench.host.frame();
        bench.type_keys("?");
        bench.press(Key::Down);
        assert!(matches!(bench.host.app.mode(), crate::app::Mode::Help { scroll: 1 }));
    }
}
