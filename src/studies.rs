//! Results that the screen wants but must not wait for: landscapes, sweeps, curvatures. Asking for
//! one returns it if it is known or cheap, and otherwise leaves a job for the host.

use crate::sync::locked;
use std::any::Any;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

/// Costs are rough nanoseconds. Up to this, a study is done on the spot.
const ON_THE_SPOT: f64 = 1.5e6;
const KEPT_OF_A_KIND: usize = 4;
const KEPT: usize = 48;

/// What a study is about. Two with the same `kind` can stand in for each other for a moment.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Key {
    kind: u64,
    details: u64,
}

impl Key {
    pub fn new(kind: impl Hash, details: impl Hash) -> Self {
        Self { kind: hashed(kind), details: hashed(details) }
    }
}

pub fn hashed(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Floats in a form that can be hashed.
pub fn bits(values: &[f64]) -> Vec<u64> {
    values.iter().map(|value| value.to_bits()).collect()
}

pub struct Job {
    pub key: Key,
    pub cost: f64,
    pub run: Box<dyn FnOnce() + Send>,
}

/// Most recently used last.
type Results = Mutex<Vec<(Key, Arc<dyn Any + Send + Sync>)>>;

#[derive(Default)]
pub struct Studies {
    results: Arc<Results>,
    /// None when every study is done on the spot, as for a file or a test.
    wanted: Option<Mutex<Vec<Job>>>,
}

fn keep(results: &Results, key: Key, value: Arc<dyn Any + Send + Sync>) {
    let mut results = locked(results);
    let alike: Vec<usize> = (0..results.len()).filter(|at| results[*at].0.kind == key.kind).collect();
    if alike.len() >= KEPT_OF_A_KIND || results.len() >= KEPT {
        results.remove(if alike.len() >= KEPT_OF_A_KIND { alike[0] } else { 0 });
    }
    results.push((key, value));
}

impl Studies {
    pub fn deferring() -> Self {
        Self { results: Arc::default(), wanted: Some(Mutex::default()) }
    }

    fn known<T: Send + Sync + 'static>(&self, key: Key) -> Option<Arc<T>> {
        let mut results = locked(&self.results);
        let at = results.iter().position(|(known, _)| *known == key)?;
        results[at..].rotate_left(1);
        results.last()?.1.clone().downcast().ok()
    }

    /// The result of `work`, unless that is still to be done or gives none.
    pub fn get<T, W>(&self, key: Key, cost: f64, work: W) -> Option<Arc<T>>
    where
        T: Send + Sync + 'static,
        W: FnOnce() -> Option<T> + Send + 'static,
    {
        if let Some(known) = self.known(key) {
            return Some(known);
        }
        let results = self.results.clone();
        let run = move || {
            if let Some(value) = work() {
                keep(&results, key, Arc::new(value));
            }
        };
        match &self.wanted {
            Some(wanted) if cost > ON_THE_SPOT => locked(wanted).push(Job { key, cost, run: Box::new(run) }),
            _ => run(),
        }
        self.known(key)
    }

    /// The latest result of the same kind, to show until the right one is ready.
    pub fn stand_in<T: Send + Sync + 'static>(&self, key: Key) -> Option<Arc<T>> {
        locked(&self.results).iter().rfind(|(known, _)| known.kind == key.kind)?.1.clone().downcast().ok()
    }

    /// The jobs asked for since the last call, cheapest first.
    pub fn take_jobs(&self) -> Vec<Job> {
        let mut jobs =
            self.wanted.as_ref().map_or_else(Vec::new, |wanted| std::mem::take(&mut *locked(wanted)));
        jobs.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        jobs
    }
}
