//! The results that charts are made from, kept between frames.

use super::data::QualityRequest;
use super::draw::Backdrops;
use super::forecast::ForecastRequest;
use super::landscape::{LandscapeRequest, PrincipalRequest};
use super::network::IdleRequest;
use super::region::RegionRequest;
use super::slice::SliceRequest;
use super::surface::ReliefRequest;
use super::sweep::SweepRequest;
use crate::jobs::{JobQueue, Memo};

pub struct ChartCache {
    pub(super) regions: Memo<RegionRequest>,
    pub(super) slices: Memo<SliceRequest>,
    pub(super) landscapes: Memo<LandscapeRequest>,
    pub(super) principal_planes: Memo<PrincipalRequest>,
    pub(super) idle_units: Memo<IdleRequest>,
    pub(super) reliefs: Memo<ReliefRequest>,
    pub(super) qualities: Memo<QualityRequest>,
    pub(super) sweeps: Memo<SweepRequest>,
    pub(super) forecasts: Memo<ForecastRequest>,
    pub(crate) backdrops: Backdrops,
}

impl ChartCache {
    pub fn new(queue: &JobQueue) -> Self {
        Self {
            regions: Memo::new(queue),
            slices: Memo::new(queue),
            landscapes: Memo::new(queue),
            principal_planes: Memo::new(queue),
            idle_units: Memo::new(queue),
            reliefs: Memo::new(queue),
            qualities: Memo::new(queue),
            sweeps: Memo::new(queue),
            forecasts: Memo::new(queue),
            backdrops: Backdrops::default(),
        }
    }
}
