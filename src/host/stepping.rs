//! Computes the rows that an app lacks, a slice at a time.

use super::{Event, Priority, Runtime};
use crate::app::{Action, App, JobCache, StepJob};
use crate::cancel::CancelOnDrop;
use std::time::Duration;

/// Each job can lead to another, and a run that plays at full speed would otherwise never be drawn.
const MAX_IMMEDIATE_JOBS: usize = 3;
/// After a slice, a student's thread rests this many times as long as it worked.
const REST_FACTOR: u32 = 4;
const MAX_REST: Duration = Duration::from_millis(200);

/// In rough nanoseconds.
struct SteppingBudget {
    immediate: f64,
    slice: f64,
}

fn budget(priority: Priority) -> SteppingBudget {
    match priority {
        Priority::Full => SteppingBudget { immediate: 1e6, slice: 1.5e7 },
        Priority::Student => SteppingBudget { immediate: 1e5, slice: 4e6 },
    }
}

/// At most one slice is under way at a time.
#[derive(Default)]
pub struct Stepping {
    slice: Option<Slice>,
}

struct Slice {
    /// That of the rows which it extends.
    generation: u64,
    _work: CancelOnDrop,
}

impl Stepping {
    /// A slice of rows of this `generation` has come back.
    pub fn finish(&mut self, generation: u64) {
        self.slice.take_if(|slice| slice.generation == generation);
    }

    /// Small jobs are done at once, so that a key and its step make one frame. Others go to a thread.
    pub fn resume(&mut self, app: &mut App, cache: &JobCache, runtime: &Runtime) {
        self.slice.take_if(|slice| slice.generation != app.session().generation());
        if self.slice.is_some() {
            return;
        }
        let mut jobs_done = 0;
        while let Some(job) = app.step_job() {
            if job.cost() > budget(runtime.priority).immediate || jobs_done == MAX_IMMEDIATE_JOBS {
                self.slice = Some(Slice::begin(job, app, runtime));
                return;
            }
            app.update(Action::Stepped(job.run(f64::INFINITY)), cache);
            jobs_done += 1;
        }
    }
}

impl Slice {
    fn begin(job: StepJob, app: &App, runtime: &Runtime) -> Self {
        let scratch_bytes = app.session().plan().problem.scratch_bytes();
        let work = CancelOnDrop::default();
        let token = work.0.clone();
        let Runtime { clock, priority, post, .. } = runtime.clone();
        runtime.spawner.spawn(Box::new(move || {
            let began = clock.now();
            let Some(stepped) = priority.run(&token, scratch_bytes, || job.run(budget(priority).slice))
            else {
                return;
            };
            if priority == Priority::Student {
                clock.sleep((REST_FACTOR * clock.now().duration_since(began)).min(MAX_REST));
            }
            post(Event::Action(Action::Stepped(stepped)));
        }));
        Self { generation: app.session().generation(), _work: work }
    }
}
