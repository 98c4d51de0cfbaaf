//! The results that charts are made from, kept between frames.

use super::data::QualityRequest;
use super::frame::FrameRequest;
use super::landscape::LandscapeRequest;
use super::slice::CurveRequest;
use super::surface::ReliefRequest;
use super::sweep::SweepRequest;
use crate::jobs::{JobQueue, Memo};

pub struct ChartCache {
    pub(super) frames: Memo<FrameRequest>,
    pub(super) curves: Memo<CurveRequest>,
    pub(super) landscapes: Memo<LandscapeRequest>,
    pub(super) reliefs: Memo<ReliefRequest>,
    pub(super) qualities: Memo<QualityRequest>,
    pub(super) sweeps: Memo<SweepRequest>,
}

impl ChartCache {
    pub fn new(queue: &JobQueue) -> Self {
        Self {
            frames: Memo::new(queue),
            curves: Memo::new(queue),
            landscapes: Memo::new(queue),
            reliefs: Memo::new(queue),
            qualities: Memo::new(queue),
            sweeps: Memo::new(queue),
        }
    }
}
