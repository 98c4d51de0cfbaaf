//! Charts for unit tests, from settings as they are typed at the prompt.

use super::{Camera, Chart, ChartCache, ChartContext, Grain, Ink, Layer, Point, Shape, Trace};
use crate::descent::{History, Plan, Stepper};
use crate::jobs::JobQueue;
use crate::setup::testing::scene;
use crate::setup::{Scene, View};
use std::sync::Arc;

const ASPECT: f64 = 1.5;

/// The runs of a scene at step `t`, with the step after it computed.
pub struct ChartFixture {
    scene: Scene,
    histories: Vec<History>,
    t: u64,
    camera: Camera,
    cache: ChartCache,
}

impl ChartFixture {
    pub fn new(settings: &str, t: u64) -> Self {
        let scene = scene(settings);
        let histories = scene.plans.iter().map(|plan| history(plan, t + 1)).collect();
        let camera = Camera::new(&scene);
        Self { scene, histories, t, camera, cache: ChartCache::new(&JobQueue::Immediate) }
    }

    pub fn context(&self) -> ChartContext<'_> {
        let mut runs = Vec::new();
        for (plan, history) in self.scene.plans.iter().zip(&self.histories) {
            runs.push(Trace { plan, history, row: history.row(self.t).unwrap(), label: "run" });
        }
        ChartContext {
            runs,
            focus: 0,
            ghosts: Vec::new(),
            framing: &self.scene.plans,
            hidden: false,
            wants_forecast: false,
            is_explaining: false,
            grain: Grain::OF_A_FIGURE,
            camera: &self.camera,
            cache: &self.cache,
        }
    }

    pub fn chart(&self, view: View) -> Chart {
        self.context().chart(view, ASPECT)
    }
}

fn history(plan: &Arc<Plan>, steps: u64) -> History {
    let mut history = History::default().following(plan);
    let mut stepper = Stepper::<f64>::start(plan).unwrap();
    history.push(&stepper.row());
    for _ in 0..steps {
        assert!(stepper.advance().is_ok());
        history.push(&stepper.row());
    }
    history
}

/// Where `chart` has marks of one shape.
pub fn marks(chart: &Chart, wanted: Shape) -> Vec<Point> {
    let mut places = Vec::new();
    for layer in &chart.layers {
        if let Layer::Mark { at, shape, .. } = layer
            && *shape == wanted
        {
            places.push(*at);
        }
    }
    places
}

/// The points of each line that `chart` has in one ink.
pub fn lines(chart: &Chart, wanted: Ink) -> Vec<Vec<Point>> {
    let mut lines = Vec::new();
    for layer in &chart.layers {
        if let Layer::Line { points, ink, .. } = layer
            && *ink == wanted
        {
            lines.push(points.clone());
        }
    }
    lines
}
