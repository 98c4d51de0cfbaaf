//! The plane that holds most of a path in many parameters: that of its two principal directions.

use crate::cancel;
use crate::descent::{History, Plan, Row, Stepper};
use crate::jobs::{NotInKey, Request, RequestKey};
use crate::objective::PlaneBasis;
use crate::plot::{ChartContext, Interval, Trace};
use crate::real::{difference, distance, dot, length, moved};
use nalgebra::DMatrix;
use std::hash::Hash;
use std::sync::Arc;

/// For looking ahead along all the runs, so that the plane holds still while they play. In rough nanoseconds.
const BUDGET: f64 = 4e8;
const MIN_STEPS_AHEAD: u64 = 4;
const SAMPLES: u32 = 96;
/// A path is not followed once its loss is so many times its first.
const MAX_RISE: f64 = 100.0;
/// A direction that holds a smaller share of the first one's spread is rounding.
const MIN_SPREAD: f64 = 1e-12;

pub struct PrincipalPlane {
    pub key: RequestKey,
    /// Its origin is where the focused run's path ends.
    pub basis: Arc<PlaneBasis>,
    /// Of the paths, along each direction.
    pub ranges: [Interval; 2],
    /// The share of the paths' spread that lies in the plane. None if they do not move.
    pub share: Option<f64>,
    /// The step at which the focused run's path ends.
    pub last_step: u64,
    /// The greatest length of the gradient on the way.
    pub steepest: f64,
}

impl PrincipalPlane {
    /// Until it is ready, an earlier one of the same problem.
    pub fn of(context: &ChartContext) -> Option<Arc<Self>> {
        let comparable = context.back_to_front().filter(|(_, trace)| context.has_ground_for(trace.plan));
        let paths = comparable.map(|(_, trace)| PathRequest::new(&trace, context.runs.len()));
        context.cache.principal_planes.get_or_stand_in(PrincipalRequest { paths: paths.collect() })
    }
}

#[derive(Hash)]
pub struct PrincipalRequest {
    /// That of the run in focus is last.
    paths: Vec<PathRequest>,
}

/// A run up to step `end`. Its rows up to `known` are in its history.
#[derive(Hash)]
struct PathRequest {
    plan: Arc<Plan>,
    known: u64,
    end: u64,
    history: NotInKey<History>,
}

struct PathSample {
    t: u64,
    theta: Vec<f64>,
    steepness: f64,
}

impl PathRequest {
    fn new(trace: &Trace, runs: usize) -> Self {
        let Trace { plan, row, .. } = *trace;
        let ahead = ((BUDGET / (runs as f64 * plan.mean_step_cost(0))) as u64).max(MIN_STEPS_AHEAD);
        let mut known = 0;
        let mut end = plan.length().min(ahead).max(1);
        if row.t > end {
            // Only its first three bits count, so that a new plane is seldom needed.
            let stride = 1 << row.t.ilog2().saturating_sub(2);
            known = row.t - row.t % stride;
            end = known + stride.min(ahead);
        }
        Self { plan: plan.clone(), known, end, history: NotInKey(trace.history.clone()) }
    }

    /// Ever further apart, since a path moves most at first.
    fn samples(&self) -> Vec<PathSample> {
        let step_of =
            |sample: u32| (self.end as f64 * (f64::from(sample) / f64::from(SAMPLES)).powi(3)).round() as u64;
        let mut samples: Vec<PathSample> = Vec::new();
        let (Some(first), Some(known)) = (self.history.row(0), self.history.row(self.known)) else {
            return samples;
        };
        let mut stepper = Stepper::<f64>::resume(&self.plan, &known);
        for t in (0..=SAMPLES).map(step_of) {
            while stepper.t() < t {
                cancel::checkpoint();
                let Ok(()) = stepper.advance() else { break };
            }
            let row: Row = if t < self.known {
                self.history.row(self.history.quick_step_near(t, self.known)).unwrap_or(first)
            } else {
                stepper.row()
            };
            if samples.len() > 1 && row.loss.abs() > MAX_RISE * first.loss.abs() && !self.plan.has_batches() {
                break;
            }
            if samples.last().is_none_or(|last| last.t < row.t) {
                samples.push(PathSample {
                    t: row.t,
                    theta: row.theta.to_vec(),
                    steepness: length(row.gradient),
                });
            }
        }
        samples
    }
}

impl Request for PrincipalRequest {
    type Output = Arc<PrincipalPlane>;

    fn cost(&self) -> f64 {
        let stepping =
            |path: &PathRequest| (path.end - path.known) as f64 * path.plan.mean_step_cost(path.known);
        let samples = f64::from(SAMPLES) * self.paths.len() as f64;
        let decomposing = samples.powi(2) * (samples + self.paths[0].plan.problem.size() as f64);
        self.paths.iter().map(stepping).sum::<f64>() + decomposing
    }

    fn compute(self) -> Arc<PrincipalPlane> {
        let paths: Vec<Vec<PathSample>> = self.paths.iter().map(PathRequest::samples).collect();
        let focused = &paths[paths.len() - 1];
        let last = &focused[focused.len() - 1];
        let spread = Spread::of(&paths);
        let basis = PlaneBasis::Directions {
            directions: spread.directions(&difference(&last.theta, &focused[0].theta)),
            origin: last.theta.clone(),
        };
        let points: Vec<[f64; 2]> =
            paths.iter().flatten().map(|sample| basis.point_of(&sample.theta)).collect();
        Arc::new(PrincipalPlane {
            key: RequestKey::of(&self),
            ranges: [0, 1].map(|axis| Interval::of(points.iter().map(|point| point[axis]))),
            share: spread.share_in(&basis),
            basis: Arc::new(basis),
            last_step: last.t,
            steepest: Interval::of(focused.iter().map(|sample| sample.steepness)).high,
        })
    }

    fn subject(&self) -> impl Hash {
        self.paths.last().map(|path| &path.plan.problem)
    }
}

/// The samples less their mean, in columns. Each is weighed by the length of path that it stands for, so that
/// resting somewhere counts for nothing.
struct Spread(DMatrix<f64>);

impl Spread {
    fn of(paths: &[Vec<PathSample>]) -> Self {
        let mut weighed: Vec<(f64, &[f64])> = Vec::new();
        for path in paths {
            for (index, sample) in path.iter().enumerate() {
                let neighbours = [index.saturating_sub(1), (index + 1).min(path.len() - 1)];
                let reach: f64 =
                    neighbours.iter().map(|other| distance(&sample.theta, &path[*other].theta)).sum();
                weighed.push((reach, &sample.theta));
            }
        }
        let total: f64 = weighed.iter().map(|(reach, _)| reach).sum::<f64>().max(f64::MIN_POSITIVE);
        let mut mean = vec![0.0; weighed[0].1.len()];
        for (reach, theta) in &weighed {
            mean = moved(&mean, theta, reach / total);
        }
        let mut columns = DMatrix::from_fn(mean.len(), weighed.len(), |parameter, sample| {
            let (reach, theta) = weighed[sample];
            (reach / total).sqrt() * (theta[parameter] - mean[parameter])
        });
        // Only its shape matters, and a diverging path's squares would overflow.
        columns /= columns.amax().max(f64::MIN_POSITIVE);
        Self(columns)
    }

    /// The first points along `travelled`. A path that does not span a plane gets parameters' own directions.
    fn directions(&self, travelled: &[f64]) -> [Vec<f64>; 2] {
        let eigen = self.0.tr_mul(&self.0).symmetric_eigen();
        let mut order: Vec<usize> = (0..eigen.eigenvalues.len()).collect();
        order.sort_by(|a, b| eigen.eigenvalues[*b].total_cmp(&eigen.eigenvalues[*a]));
        order.retain(|index| eigen.eigenvalues[*index] > MIN_SPREAD * eigen.eigenvalues.max());
        let principal = order
            .into_iter()
            .map(|index| (&self.0 * eigen.eigenvectors.column(index)).normalize().data.into());
        let size = self.0.nrows();
        let of_parameters =
            (0..size).map(|own| (0..size).map(|parameter| f64::from(parameter == own)).collect());
        let mut candidates = principal.chain(of_parameters);

        let first: Vec<f64> = candidates.next().unwrap_or_default();
        let across = candidates.map(|other: Vec<f64>| moved(&other, &first, -dot(&other, &first)));
        let second = across.into_iter().find(|across| length(across) > 0.5).unwrap_or_default();
        // The path begins on the left, and below its mean.
        let start: Vec<f64> = self.0.column(0).iter().map(|entry| -entry).collect();
        [turned_along(&first, travelled), turned_along(&second, &start)]
    }

    fn share_in(&self, basis: &PlaneBasis) -> Option<f64> {
        let in_plane: f64 =
            self.0.column_iter().map(|column| length(&basis.components_of(column.as_slice())).powi(2)).sum();
        let total = self.0.norm_squared();
        (total > 0.0).then(|| in_plane / total)
    }
}

/// Of length 1, and at no obtuse angle to `way`.
fn turned_along(direction: &[f64], way: &[f64]) -> Vec<f64> {
    let factor = (1.0 / length(direction)).copysign(dot(direction, way));
    direction.iter().map(|entry| factor * entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::testing::ChartFixture;

    fn plane(settings: &str, t: u64) -> Arc<PrincipalPlane> {
        PrincipalPlane::of(&ChartFixture::new(settings, t).context()).unwrap()
    }

    const NINE: &str = "function=a^2+10b^2+c^2+d^2+f^2+g^2+h^2+k^2+5m^2 lr=0.02 steps=200";

    #[test]
    fn a_path_with_two_curvatures_lies_wholly_in_its_plane() {
        let plane = plane(&format!("{NINE} start=1,1,1,1,1,1,1,1,0"), 0);
        assert!(plane.share.unwrap() > 1.0 - 1e-12);
        let start = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0];
        assert!(distance(&plane.basis.theta_at(plane.basis.point_of(&start)), &start) < 1e-9);
    }

    #[test]
    fn with_three_some_of_it_is_lost() {
        let share = plane(&format!("{NINE} start=1,9,1,1,1,1,1,1,9"), 0).share.unwrap();
        assert!((0.9..0.9999).contains(&share), "{share}");
    }

    #[test]
    fn a_run_that_never_moves_still_has_a_plane() {
        let plane = plane(&format!("{NINE} start=0"), 0);
        assert_eq!(plane.share, None);
        assert_eq!(length(&plane.basis.theta_at([3.0, 4.0])), 5.0);
    }

    #[test]
    fn it_holds_still_until_the_run_passes_its_length() {
        let last_step = |t: u64| plane(&format!("{NINE} start=1"), t).last_step;
        assert_eq!([0, 200, 201, 223].map(last_step), [200, 200, 224, 224]);
    }
}
