//! Each bundled example shows what its line claims.

use crate::support::{assert_close, rows, scene};
use gradus::descent::diagnosis::{LeastSquares, Status};
use gradus::descent::{History, Plan, Stop};
use gradus::objective::Quality;
use gradus::real::{distance, length};
use gradus::setup::examples;
use std::sync::Arc;

struct Run {
    plan: Arc<Plan>,
    history: History,
    stop: Stop,
}

impl Run {
    fn theta(&self, t: u64) -> &[f64] {
        self.history.row(t).unwrap().theta
    }

    fn end(&self) -> &[f64] {
        self.history.last().unwrap().theta
    }

    fn loss(&self, t: u64) -> f64 {
        self.history.measured(&self.plan, t.min(self.history.len() - 1)).next().unwrap().full_loss.unwrap()
    }

    fn optimum(&self) -> LeastSquares {
        LeastSquares::of(&self.plan.problem, &self.plan.tuning(0).terms).unwrap()
    }

    /// How far the loss is above the least possible, at worst, over the last five epochs.
    fn floor(&self) -> f64 {
        let last = self.history.measured(&self.plan, self.history.len() - 1).take(5);
        last.map(|row| row.full_loss.unwrap() - self.optimum().loss).fold(0.0, f64::max)
    }

    fn quality(&self, theta: &[f64]) -> f64 {
        match self.plan.problem.fit().unwrap().quality(theta) {
            Quality::Accuracy { right, of } => right as f64 / of as f64,
            Quality::RSquared(value) => value.unwrap(),
        }
    }

    fn first_below(&self, loss: f64) -> u64 {
        self.history.rows_from(0).find(|row| row.loss < loss).map_or(u64::MAX, |row| row.t)
    }

    fn ends_at(&self, point: &[f64]) -> bool {
        distance(self.end(), point) < 0.01
    }
}

fn runs(name: &str) -> Vec<Run> {
    let run = |plan: &Arc<Plan>| {
        let (history, stop) = rows(plan);
        Run { plan: plan.clone(), history, stop }
    };
    scene(&format!("--example {name}")).plans.iter().map(run).collect()
}

#[test]
fn every_example_shows_its_point() {
    for name in examples::names() {
        let runs = runs(name);
        let (run, end) = (&runs[0], u64::MAX);
        let always = |status: Status| (2..10).all(|t| Status::at(&run.plan, &run.history, t) == status);
        let holds = match name {
            "two-points" => {
                (0..9).all(|t| (2.0 - run.theta(t + 1)[0] - 0.75 * (2.0 - run.theta(t)[0])).abs() < 1e-12)
            }
            "too-slow" => run.history.len() == 101 && run.end()[0] < 1.0,
            "overshoot" => always(Status::Overshooting) && run.stop == Stop::Converged,
            "diverge" => always(Status::Diverging) && run.stop == Stop::Diverged,
            "line" => run.stop == Stop::Converged && run.ends_at(&run.optimum().theta),
            "local-minimum" => run.stop == Stop::Converged && run.end()[0] > 1.0 && run.loss(end) > -1.0,
            "plateau" => run.loss(25) > 0.99 && run.first_below(0.01) - run.first_below(0.9) < 8,
            "ravine" => {
                (0..9).all(|t| run.theta(t)[1] * run.theta(t + 1)[1] < 0.0) && run.theta(10)[0] < -1.5
            }
            "saddle" => length(run.theta(10)) < 0.05 && run.ends_at(&[0.0, 2f64.sqrt()]),
            "rosenbrock" => {
                run.first_below(5.0) < 20 && run.first_below(1e-4) > 500 && run.ends_at(&[1.0, 1.0])
            }
            "himmelblau" => {
                run.ends_at(&[3.0, 2.0]) && self::runs("himmelblau --start -2,2")[0].ends_at(&[-2.805, 3.131])
            }
            "beale" => {
                run.loss(10) < 0.25 * run.loss(0) && run.first_below(1e-4) > 500 && run.ends_at(&[3.0, 0.5])
            }
            "rastrigin" => run.ends_at(&[0.995, 0.995]),
            "unscaled" => {
                run.loss(end) > 50.0 * run.optimum().loss && runs[1].ends_at(&runs[1].optimum().theta)
            }
            "outliers" => (run.end()[0] - 1.0).abs() > 0.5 && (runs[1].end()[0] - 1.0).abs() < 0.15,
            "batches" => {
                runs[1..].iter().all(|small| small.loss(small.plan.step_of_epoch(2)) < 0.3 * run.loss(2))
                    && runs[1].floor() > 5.0 * run.floor()
            }
            "noise-floor" => runs[1..].iter().all(|settling| settling.floor() < 0.02 * run.floor()),
            "escape" => distance(run.end(), run.theta(0)) < 0.5 && runs[1].loss(end) < 0.3 * run.loss(end),
            "logistic" => run.quality(run.theta(0)) < 0.6 && run.quality(run.end()) >= 0.9,
            "svm" => {
                let (fit, row) = (run.plan.problem.fit().unwrap(), run.history.last().unwrap());
                let pushes = |(x, y): &(&[f64], f64)| fit.share(1.0, row.theta, x, *y).slope != 0.0;
                (1..10).contains(&fit.data.rows().iter().filter(pushes).count())
                    && run.quality(run.end()) == 1.0
            }
            "network" => run.quality(run.end()) > 0.95,
            "newton" => run.history.len() > 100 && runs[1].history.len() < 10 && runs[1].ends_at(run.end()),
            "race" => runs[1..].iter().all(|rival| rival.first_below(0.1) < run.first_below(0.1)),
            "disc" => run.stop == Stop::Converged && (length(run.end()) - 1.0).abs() < 1e-9,
            "on-a-line" => {
                assert_close(run.history.last().unwrap().gradient, &[4.0, 4.0], 1e-5);
                run.history.rows_from(0).all(|row| (row.theta[0] + row.theta[1] - 3.0).abs() < 1e-9)
            }
            _ => false,
        };
        assert!(
            holds,
            "{name}: {:?}",
            runs.iter().map(|run| (run.history.len(), run.end().to_vec(), run.loss(end))).collect::<Vec<_>>()
        );
    }
}
