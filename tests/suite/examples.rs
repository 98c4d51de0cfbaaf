//! Each bundled example shows what its line claims.

use crate::support::{Run, assert_above, assert_below, assert_close, scene};
use gradus::descent::Stop;
use gradus::descent::diagnosis::{LeastSquares, Status};
use gradus::objective::Quality;
use gradus::real::{distance, length};
use gradus::setup::examples;

/// The runs of an example that has exactly `N`.
fn example<const N: usize>(name: &str) -> [Run; N] {
    let plans = scene(&format!("--example {name}")).plans;
    assert_eq!(plans.len(), N, "the number of runs in {name}");
    std::array::from_fn(|index| Run::of_plan(&plans[index]))
}

impl Run {
    fn last_step(&self) -> u64 {
        self.history.len() - 1
    }

    /// The loss over all the data at step `t`, or at the last step if the run is shorter.
    fn loss(&self, t: u64) -> f64 {
        let row = self.history.measured(&self.plan, t.min(self.last_step())).next().unwrap();
        row.full_loss.unwrap()
    }

    fn final_loss(&self) -> f64 {
        self.loss(self.last_step())
    }

    fn optimum(&self) -> LeastSquares {
        LeastSquares::of(&self.plan.problem, &self.plan.tuning(0).terms).unwrap()
    }

    /// How far the loss is above the least possible, at worst, over the last five epochs.
    fn noise_floor(&self) -> f64 {
        let least = self.optimum().loss;
        let last_epochs = self.history.measured(&self.plan, self.last_step()).take(5);
        last_epochs.map(|row| row.full_loss.unwrap() - least).fold(0.0, f64::max)
    }

    /// The accuracy of a classifier, or the R² of a regression.
    fn quality(&self, theta: &[f64]) -> f64 {
        match self.plan.problem.fit().unwrap().quality(theta.into()) {
            Quality::Accuracy { right, of } => right as f64 / of as f64,
            Quality::RSquared(value) => value.unwrap(),
        }
    }

    /// The loss on the held-out rows at step `t`, or at the last step if the run is shorter.
    fn holdout_loss(&self, t: u64) -> f64 {
        let row = self.history.measured(&self.plan, t.min(self.last_step())).next().unwrap();
        row.holdout_loss.unwrap()
    }

    fn final_quality(&self) -> f64 {
        self.quality(self.final_theta())
    }

    /// The length of each layer's gradient at step `t`.
    fn layer_gradients(&self, t: u64) -> Vec<f64> {
        let gradient = self.history.row(t).unwrap().gradient;
        self.plan.problem.layers().into_iter().map(|layer| length(&gradient[layer])).collect()
    }

    /// The first step with a loss below `loss`, or `u64::MAX` if there is none.
    fn steps_to(&self, loss: f64) -> u64 {
        self.history.rows_from(0).find(|row| row.loss < loss).map_or(u64::MAX, |row| row.t)
    }

    #[track_caller]
    fn assert_ends_at(&self, point: &[f64]) {
        let end = self.final_theta();
        assert!(distance(end, point) < 0.01, "the run ends at {end:?}, not at {point:?}");
    }

    #[track_caller]
    fn assert_early_status(&self, status: Status) {
        for t in 2..10 {
            assert_eq!(Status::at(&self.plan, &self.history, t), status, "at step {t}");
        }
    }
}

#[test]
fn every_example_has_a_test_here() {
    let this_file = include_str!("examples.rs");
    for name in examples::names() {
        assert!(this_file.contains(&format!("example(\"{name}\")")), "{name} has no test");
    }
}

#[test]
fn two_points_goes_a_quarter_of_the_way_to_2_at_each_step() {
    let [run] = example("two-points");
    for t in 0..9 {
        let gap = 2.0 - run.theta(t)[0];
        let next_gap = 2.0 - run.theta(t + 1)[0];
        assert!((next_gap - 0.75 * gap).abs() < 1e-12, "step {t} takes the gap from {gap} to {next_gap}");
    }
}

#[test]
fn too_slow_is_not_halfway_after_100_steps() {
    let [run] = example("too-slow");
    assert_eq!(run.last_step(), 100);
    assert_below("the final θ", run.final_theta()[0], 1.0);
}

#[test]
fn overshoot_jumps_over_the_minimum_and_still_converges() {
    let [run] = example("overshoot");
    run.assert_early_status(Status::Overshooting);
    assert_eq!(run.stop, Stop::Converged);
}

#[test]
fn diverge_diverges_from_the_start() {
    let [run] = example("diverge");
    run.assert_early_status(Status::Diverging);
    assert_eq!(run.stop, Stop::Diverged);
}

#[test]
fn line_converges_to_the_least_squares_line() {
    let [run] = example("line");
    assert_eq!(run.stop, Stop::Converged);
    run.assert_ends_at(&run.optimum().theta);
}

#[test]
fn local_minimum_stops_in_the_shallower_dip() {
    let [run] = example("local-minimum");
    assert_eq!(run.stop, Stop::Converged);
    assert_above("the final x", run.final_theta()[0], 1.0);
    assert_above("the final loss", run.final_loss(), -1.0);
}

#[test]
fn plateau_crawls_and_then_drops() {
    let [run] = example("plateau");
    assert_above("the loss at step 25", run.loss(25), 0.99);
    assert_below("the length of the drop", run.steps_to(0.01) - run.steps_to(0.9), 8);
}

#[test]
fn ravine_bounces_between_the_walls_and_creeps_along_the_floor() {
    let [run] = example("ravine");
    for t in 0..9 {
        assert!(run.theta(t)[1] * run.theta(t + 1)[1] < 0.0, "y keeps its sign at step {t}");
    }
    assert_below("x at step 10", run.theta(10)[0], -1.5);
}

#[test]
fn saddle_nearly_stops_at_the_origin_and_then_slides_off() {
    let [run] = example("saddle");
    assert_below("the distance from the saddle at step 10", length(run.theta(10)), 0.05);
    run.assert_ends_at(&[0.0, 2f64.sqrt()]);
}

#[test]
fn rosenbrock_finds_the_valley_at_once_and_the_minimum_late() {
    let [run] = example("rosenbrock");
    assert_below("the step that reaches the valley", run.steps_to(5.0), 20);
    assert_above("the step that reaches the minimum", run.steps_to(1e-4), 500);
    run.assert_ends_at(&[1.0, 1.0]);
}

#[test]
fn himmelblau_reaches_another_minimum_from_another_start() {
    let [run] = example("himmelblau");
    run.assert_ends_at(&[3.0, 2.0]);
    Run::of("--example himmelblau --start -2,2").assert_ends_at(&[-2.805, 3.131]);
}

#[test]
fn beale_falls_quickly_and_then_crawls() {
    let [run] = example("beale");
    assert_below("the loss at step 10", run.loss(10), 0.25 * run.loss(0));
    assert_above("the step that reaches the minimum", run.steps_to(1e-4), 500);
    run.assert_ends_at(&[3.0, 0.5]);
}

#[test]
fn rastrigin_takes_the_nearest_minimum() {
    let [run] = example("rastrigin");
    run.assert_ends_at(&[0.995, 0.995]);
}

#[test]
fn unscaled_stalls_until_it_is_standardized() {
    let [raw, standardized] = example("unscaled");
    assert_above("the raw run's final loss", raw.final_loss(), 50.0 * raw.optimum().loss);
    standardized.assert_ends_at(&standardized.optimum().theta);
}

#[test]
fn outliers_drag_the_squared_loss_and_not_huber() {
    let [squared, huber] = example("outliers");
    let slope_error = |run: &Run| (run.final_theta()[0] - 1.0).abs();
    assert_above("the error in the squared loss's slope", slope_error(&squared), 0.5);
    assert_below("the error in Huber's slope", slope_error(&huber), 0.15);
}

#[test]
fn batches_that_are_small_get_close_sooner_but_jitter() {
    let [full, one_row, eight_rows] = example("batches");
    for small in [&one_row, &eight_rows] {
        let loss = small.loss(small.plan.step_of_epoch(2));
        assert_below("a small batch's loss after two epochs", loss, 0.3 * full.loss(2));
    }
    assert_above("the noise floor of single rows", one_row.noise_floor(), 5.0 * full.noise_floor());
}

#[test]
fn noise_floor_is_lowered_by_decay_and_by_svrg() {
    let [constant, decaying, svrg] = example("noise-floor");
    let limit = 0.02 * constant.noise_floor();
    assert_below("the decaying rate's noise floor", decaying.noise_floor(), limit);
    assert_below("SVRG's noise floor", svrg.noise_floor(), limit);
}

#[test]
fn escape_leaves_the_local_minimum_only_with_noise() {
    let [batch, sgd] = example("escape");
    assert_below("the distance that batch descent moves", distance(batch.final_theta(), batch.theta(0)), 0.5);
    assert_below("SGD's final loss", sgd.final_loss(), 0.3 * batch.final_loss());
}

#[test]
fn logistic_turns_the_boundary_until_it_parts_the_classes() {
    let [run] = example("logistic");
    assert_below("the first accuracy", run.quality(run.theta(0)), 0.6);
    let accuracy = run.quality(run.final_theta());
    assert!(accuracy >= 0.9, "the final accuracy is {accuracy}");
}

#[test]
fn svm_is_pushed_by_a_few_points_and_classifies_them_all() {
    let [run] = example("svm");
    let theta = run.final_theta();
    let rows = 0..run.plan.problem.row_count();
    let pushing = rows.filter(|row| !run.contribution(theta, *row).is_idle()).count();
    assert!((1..10).contains(&pushing), "{pushing} points push the boundary");
    assert_eq!(run.quality(theta), 1.0, "the final accuracy");
}

#[test]
fn network_fits_the_wave() {
    let [run] = example("network");
    assert_above("the final R²", run.quality(run.final_theta()), 0.95);
}

#[test]
fn newton_needs_a_handful_of_steps_where_descent_needs_a_hundred() {
    let [descent, newton] = example("newton");
    assert_above("the number of descent's rows", descent.history.len(), 100);
    assert_below("the number of Newton's rows", newton.history.len(), 10);
    newton.assert_ends_at(descent.final_theta());
}

#[test]
fn race_is_lost_by_plain_descent() {
    let [descent, momentum, rmsprop, adam] = example("race");
    let descent_steps = descent.steps_to(0.1);
    assert_below("the step at which momentum gets near", momentum.steps_to(0.1), descent_steps);
    assert_below("the step at which RMSProp gets near", rmsprop.steps_to(0.1), descent_steps);
    assert_below("the step at which Adam gets near", adam.steps_to(0.1), descent_steps);
}

#[test]
fn disc_converges_on_the_rim() {
    let [run] = example("disc");
    assert_eq!(run.stop, Stop::Converged);
    assert_below("the distance from the rim", (length(run.final_theta()) - 1.0).abs(), 1e-9);
}

#[test]
fn on_a_line_stays_on_it_until_the_gradient_is_at_a_right_angle() {
    let [run] = example("on-a-line");
    assert_close(run.history.last().unwrap().gradient, &[4.0, 4.0], 1e-5);
    for row in run.history.rows_from(0) {
        let excess = row.theta[0] + row.theta[1] - 3.0;
        assert!(excess.abs() < 1e-9, "step {} is {excess} off the line", row.t);
    }
}

#[test]
fn overfitting_is_better_on_its_own_points_and_worse_on_the_others() {
    let [wild, tame] = example("overfitting");
    assert_below("the loss at degree 9", wild.final_loss(), tame.final_loss());
    assert_above("its held-out loss", wild.holdout_loss(100), 10.0 * tame.holdout_loss(100));
    assert_eq!(Status::at(&wild.plan, &wild.history, wild.last_step()), Status::Overfitting);
    assert_ne!(Status::at(&tame.plan, &tame.history, tame.last_step()), Status::Overfitting);
}

#[test]
fn early_stopping_ends_100_steps_after_the_best() {
    let [run] = example("early-stopping");
    assert_eq!(run.stop, Stop::Early);
    let best = run.holdout_loss(run.last_step() - 100);
    assert!((0..=run.last_step()).all(|t| run.holdout_loss(t) >= best));
    assert_above("the first held-out loss", run.holdout_loss(0), 2.0 * best);
    assert_above("the last", run.holdout_loss(run.last_step()), 2.0 * best);
}

#[test]
fn lasso_zeroes_five_weights_and_ridge_none() {
    let [lasso, ridge] = example("lasso");
    let zeros = |run: &Run| run.final_theta()[..6].iter().filter(|weight| **weight == 0.0).count();
    assert_eq!([zeros(&lasso), zeros(&ridge)], [5, 0]);
}

#[test]
fn three_classes_are_mostly_parted_by_a_linear_model() {
    let [run] = example("three-classes");
    assert!(!run.plan.problem.has_hidden_layers());
    assert_eq!(run.plan.problem.size(), 3 * 3);
    assert_above("the accuracy", run.final_quality(), 0.85);
}

#[test]
fn xor_is_parted_by_the_network_and_not_by_a_line() {
    let [run] = example("xor");
    assert_eq!(run.final_quality(), 1.0);
    assert_below("a line's accuracy", Run::of("--example xor --hidden none").final_quality(), 0.7);
}

#[test]
fn spiral_is_learnt_also_where_it_is_held_out() {
    let [run] = example("spiral");
    let held_out = run.plan.problem.fit().unwrap().holdout_quality(run.final_theta().into());
    assert_above("the held-out accuracy", held_out.unwrap().accuracy().unwrap(), 0.97);
}

#[test]
fn zero_start_never_moves_a_weight() {
    let [zeros, drawn] = example("zero-start");
    for row in zeros.history.rows_from(0) {
        assert!(zeros.plan.problem.weights().all(|weight| row.gradient[weight] == 0.0));
    }
    assert_above("the accuracy from random weights", drawn.final_quality(), 0.95);
}

#[test]
fn vanishing_leaves_each_layer_less_gradient_than_the_next() {
    let [run] = example("vanishing");
    for t in 0..=run.last_step() {
        let lengths = run.layer_gradients(t);
        assert!(lengths.is_sorted(), "at step {t} they are {lengths:?}");
        assert_below("the first layer's gradient", lengths[0], 1e-3 * lengths[6]);
    }
}

#[test]
fn clipping_learns_at_the_rate_that_explodes_without_it() {
    let [clipped, free] = example("clipping");
    assert_eq!(free.stop, Stop::Diverged);
    assert_above("the last gradient", free.layer_gradients(free.last_step())[0], 1e10);
    assert_above("R² with clipping", clipped.final_quality(), 0.9);
}
