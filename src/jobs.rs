//! Results that the screen wants but must not wait for: landscapes, sweeps, curvatures. Asking for one
//! returns it if it is known or cheap, and otherwise leaves a job for the host.

use crate::sync::locked;
use std::any::TypeId;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, Mutex};

/// A request that costs no more is computed on the spot.
const MAX_IMMEDIATE_COST: f64 = 1.5e6;
const MAX_RESULTS_OF_A_SUBJECT: usize = 4;
const MAX_RESULTS: usize = 16;

/// The inputs of a computation. Two requests with the same hash have the same result, so derive `Hash`,
/// with floats wrapped in [`Bits`].
pub trait Request: Hash + Send + 'static {
    type Output: Clone + Send + 'static;

    /// In rough nanoseconds.
    fn cost(&self) -> f64;

    fn compute(self) -> Self::Output;

    /// Results about the same subject can stand in for each other for a moment.
    fn subject(&self) -> impl Hash {}
}

/// Floats that are hashed by their bits.
#[derive(Clone, Debug)]
pub struct Bits<T>(pub T);

impl<T: AsRef<[f64]>> Hash for Bits<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for value in self.0.as_ref() {
            value.to_bits().hash(state);
        }
    }
}

/// A field of a request that follows from its other fields, or does not bear on its result.
#[derive(Clone, Debug)]
pub struct NotInKey<T>(pub T);

impl<T> Hash for NotInKey<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T> Deref for Bits<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Deref for NotInKey<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// What a request is known by. It is only a hash, so that a kept result holds on to no data set.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct RequestKey {
    subject: u64,
    whole: u64,
}

impl RequestKey {
    pub fn of<R: Request>(request: &R) -> Self {
        Self { subject: hashed((TypeId::of::<R>(), request.subject())), whole: hashed(request) }
    }
}

fn hashed(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A request that was too dear to compute on the spot.
pub struct Job {
    pub key: RequestKey,
    pub cost: f64,
    /// Computes the result, and leaves it where the next frame finds it.
    pub run: Box<dyn FnOnce() + Send>,
}

/// Where dear requests go.
#[derive(Clone)]
pub enum JobQueue {
    /// They are computed on the spot too, as for a file or a test.
    Immediate,
    Deferred(Arc<Mutex<Vec<Job>>>),
}

impl JobQueue {
    pub fn deferred() -> Self {
        Self::Deferred(Arc::default())
    }

    /// The jobs that were asked for since the last call, cheapest first.
    pub fn take(&self) -> Vec<Job> {
        let Self::Deferred(jobs) = self else { return Vec::new() };
        let mut jobs = std::mem::take(&mut *locked(jobs));
        jobs.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        jobs
    }
}

/// The latest results of one type of request.
pub struct Memo<R: Request> {
    results: Arc<Mutex<Results<R::Output>>>,
    queue: JobQueue,
}

impl<R: Request> Memo<R> {
    pub fn new(queue: &JobQueue) -> Self {
        Self { results: Arc::new(Mutex::new(Results(Vec::new()))), queue: queue.clone() }
    }

    /// None while the result is still to be computed.
    pub fn get(&self, request: R) -> Option<R::Output> {
        self.get_by_key(RequestKey::of(&request), request)
    }

    /// As `get`, but until the right result is ready, the latest about the same subject.
    pub fn get_or_stand_in(&self, request: R) -> Option<R::Output> {
        let key = RequestKey::of(&request);
        self.get_by_key(key, request).or_else(|| locked(&self.results).latest_about(key.subject))
    }

    fn get_by_key(&self, key: RequestKey, request: R) -> Option<R::Output> {
        if let Some(known) = locked(&self.results).find(key) {
            return Some(known);
        }
        let cost = request.cost();
        if let JobQueue::Deferred(jobs) = &self.queue
            && cost > MAX_IMMEDIATE_COST
        {
            let results = self.results.clone();
            let run = move || {
                let output = request.compute();
                locked(&results).keep(key, output);
            };
            locked(jobs).push(Job { key, cost, run: Box::new(run) });
            return None;
        }
        let output = request.compute();
        locked(&self.results).keep(key, output.clone());
        Some(output)
    }
}

/// The most recently used is last.
struct Results<T>(Vec<(RequestKey, T)>);

impl<T: Clone> Results<T> {
    fn find(&mut self, wanted: RequestKey) -> Option<T> {
        let index = self.0.iter().position(|(key, _)| *key == wanted)?;
        self.0[index..].rotate_left(1);
        self.0.last().map(|(_, output)| output.clone())
    }

    fn latest_about(&self, subject: u64) -> Option<T> {
        let (_, output) = self.0.iter().rfind(|(key, _)| key.subject == subject)?;
        Some(output.clone())
    }

    fn keep(&mut self, key: RequestKey, output: T) {
        let alike: Vec<usize> =
            (0..self.0.len()).filter(|index| self.0[*index].0.subject == key.subject).collect();
        if alike.len() >= MAX_RESULTS_OF_A_SUBJECT {
            self.0.remove(alike[0]);
        } else if self.0.len() >= MAX_RESULTS {
            self.0.remove(0);
        }
        self.0.push((key, output));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Hash)]
    struct Square {
        subject: &'static str,
        number: Bits<[f64; 1]>,
        cost: NotInKey<f64>,
    }

    impl Request for Square {
        type Output = f64;

        fn cost(&self) -> f64 {
            *self.cost
        }

        fn compute(self) -> f64 {
            self.number[0] * self.number[0]
        }

        fn subject(&self) -> impl Hash {
            self.subject
        }
    }

    fn cheap(number: f64) -> Square {
        Square { subject: "first", number: Bits([number]), cost: NotInKey(1.0) }
    }

    fn dear(number: f64) -> Square {
        Square { cost: NotInKey(1e9 * number), ..cheap(number) }
    }

    #[test]
    fn a_cheap_request_is_answered_on_the_spot() {
        let queue = JobQueue::deferred();
        assert_eq!(Memo::new(&queue).get(cheap(3.0)), Some(9.0));
        assert!(queue.take().is_empty());
    }

    #[test]
    fn a_dear_request_is_answered_once_its_job_has_run() {
        let queue = JobQueue::deferred();
        let memo = Memo::new(&queue);
        assert_eq!(memo.get(dear(3.0)), None);
        for job in queue.take() {
            (job.run)();
        }
        assert_eq!(memo.get(dear(3.0)), Some(9.0));
        assert!(queue.take().is_empty());
    }

    #[test]
    fn an_immediate_queue_defers_nothing() {
        assert_eq!(Memo::new(&JobQueue::Immediate).get(dear(3.0)), Some(9.0));
    }

    #[test]
    fn jobs_come_cheapest_first() {
        let queue = JobQueue::deferred();
        let memo = Memo::new(&queue);
        memo.get(dear(3.0));
        memo.get(dear(2.0));
        assert_eq!(queue.take().iter().map(|job| job.cost).collect::<Vec<_>>(), [2e9, 3e9]);
    }

    #[test]
    fn only_a_result_about_the_same_subject_stands_in() {
        let memo = Memo::new(&JobQueue::deferred());
        memo.get(cheap(2.0));
        assert_eq!(memo.get_or_stand_in(dear(3.0)), Some(4.0));
        assert_eq!(memo.get_or_stand_in(Square { subject: "second", ..dear(3.0) }), None);
    }

    #[test]
    fn the_result_that_was_used_least_recently_is_forgotten() {
        let memo = Memo::new(&JobQueue::deferred());
        for number in [1.0, 2.0, 3.0, 4.0, 1.0, 5.0] {
            memo.get(cheap(number));
        }
        assert_eq!(memo.get(dear(1.0)), Some(1.0));
        assert_eq!(memo.get(dear(2.0)), None);
    }
}
