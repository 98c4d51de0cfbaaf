//! All that one viewer's frames have asked to be computed.

use super::advice::CounselRequest;
use super::queries::{AccuracyRequest, CurvatureRequest, SummaryRequest, WorkedRequest};
use crate::jobs::{Job, JobQueue, Memo};
use crate::plot::ChartCache;

pub struct JobCache {
    queue: JobQueue,
    pub(super) charts: ChartCache,
    pub(super) worked_steps: Memo<WorkedRequest>,
    pub(super) summaries: Memo<SummaryRequest>,
    pub(super) accuracies: Memo<AccuracyRequest>,
    pub(super) counsel: Memo<CounselRequest>,
    pub(super) curvatures: Memo<CurvatureRequest>,
}

impl JobCache {
    /// Computes everything on the spot, as a file or a test needs.
    pub fn immediate() -> Self {
        Self::new(JobQueue::Immediate)
    }

    /// Leaves dear work for whoever takes its jobs.
    pub fn deferring() -> Self {
        Self::new(JobQueue::deferred())
    }

    fn new(queue: JobQueue) -> Self {
        Self {
            charts: ChartCache::new(&queue),
            worked_steps: Memo::new(&queue),
            summaries: Memo::new(&queue),
            accuracies: Memo::new(&queue),
            counsel: Memo::new(&queue),
            curvatures: Memo::new(&queue),
            queue,
        }
    }

    /// The jobs that were asked for since the last call, cheapest first.
    pub fn take_jobs(&self) -> Vec<Job> {
        self.queue.take()
    }
}
