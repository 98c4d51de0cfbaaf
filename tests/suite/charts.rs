//! The geometry of charts.

use crate::support::{CHART_ASPECT, Visualizer, assert_case_close, assert_close, plan};
use gradus::message::Lang;
use gradus::objective::{Evaluator, Plane, PlaneBasis};
use gradus::plot::{Chart, Layer, Point, Shape};
use gradus::setup::View;

fn marks(chart: &Chart, wanted: Shape) -> Vec<Point> {
    let mut points = Vec::new();
    for layer in &chart.layers {
        if let Layer::Mark { at, shape, .. } = layer
            && *shape == wanted
        {
            points.push(*at);
        }
    }
    points
}

fn minima(settings: &str, view: View) -> Vec<Point> {
    marks(&Visualizer::open(settings).chart(view), Shape::Minimum)
}

#[track_caller]
fn assert_current_point_is_in_its_cell(app: &Visualizer, size: [u16; 2]) {
    let frame = app.frame(size);
    let target = frame.target.unwrap();
    let cell = target.area.positions().find(|at| frame.cells[*at].symbol() == "◉").unwrap();
    let centre = target.unit(cell.x, cell.y).unwrap();

    // With one parameter the chart's height is the loss.
    let row = app.session().row();
    let point = [row.theta[0], *row.theta.get(1).unwrap_or(&row.loss)];

    for (axis, cells) in [target.area.width, target.area.height].into_iter().enumerate() {
        let offset = (target.axes[axis].unit(point[axis]) - centre[axis]).abs();
        let half_a_cell = 0.5 / f64::from(cells);
        assert!(offset <= half_a_cell + 1e-9, "{point:?} is outside its cell along axis {axis} at {size:?}");
    }
}

#[test]
fn a_mark_lies_in_the_cell_of_its_coordinates() {
    let cases = [
        ("", [80, 24]),
        ("--lr 0.7", [133, 41]),
        ("--example ravine", [80, 24]),
        ("--example himmelblau", [200, 60]),
    ];
    for (settings, size) in cases {
        let mut app = Visualizer::open(settings);
        for _ in 0..6 {
            app.keys(" ");
            assert_current_point_is_in_its_cell(&app, size);
        }
    }
}

#[test]
fn the_landing_mark_follows_the_rate() {
    let mut app = Visualizer::open("");
    assert_eq!(marks(&app.chart(View::Slice), Shape::Landing), [[0.5, 2.8125]]);
    app.keys("+++");
    assert_eq!(marks(&app.chart(View::Slice), Shape::Landing), [[2.0, 0.0]]);
}

/// Moves the start far to the left, and takes a step.
const LEAVE_THE_CHART: &str = "i←←←←←←←←←←←←←←←←←←←←i ";

#[test]
fn the_axes_hold_still_under_tuning() {
    let mut app = Visualizer::open("");
    let before = app.chart(View::Slice);
    for keys in ["+++++ ", LEAVE_THE_CHART] {
        let after = app.keys(keys).chart(View::Slice);
        assert_eq!([after.x.range(), after.y.range()], [before.x.range(), before.y.range()]);
    }
}

#[test]
fn a_run_that_diverges_is_kept_in_view() {
    for (settings, view) in [("--example diverge", View::Slice), ("--example ravine --lr 0.6", View::Contour)]
    {
        let mut app = Visualizer::open(settings);
        for t in 1..=60 {
            assert!(app.keys(" ").chart(view).present(0).is_some(), "{settings} is out of view at step {t}");
        }
    }
}

#[test]
fn a_run_that_leaves_the_chart_is_announced() {
    let chart = Visualizer::open("").keys(LEAVE_THE_CHART).chart(View::Slice);
    assert!(chart.present(0).is_none(), "the current point is still on the chart");
    assert!(chart.alert.is_some(), "nothing says that the run has left the chart");
}

#[test]
fn fitting_brings_the_current_point_back() {
    let chart = Visualizer::open("").keys(LEAVE_THE_CHART).keys("w").chart(View::Slice);
    assert!(chart.present(0).is_some(), "the current point is still off the chart");
}

#[test]
fn every_mark_on_a_slice_lies_on_its_curve() {
    let cases = [("--example ravine", "      "), ("", "   :l2=2\n  "), ("--example noise-floor", "     ")];
    for (settings, keys) in cases {
        let chart = Visualizer::open(settings).keys(keys).chart(View::Slice);
        let Layer::Line { points: curve, .. } = &chart.layers[0] else { panic!("the curve is drawn first") };
        for layer in &chart.layers {
            let Layer::Mark { at, shape, .. } = layer else { continue };
            let [x, y] = chart.unit(*at);
            let is_near = |point: &Point| (chart.unit(*point)[0] - x).hypot(chart.unit(*point)[1] - y) < 0.01;
            assert!(
                matches!(shape, Shape::Beyond(_)) || curve.iter().any(is_near),
                "{shape:?} floats in [{settings}]"
            );
        }
    }
}

#[test]
fn the_arrow_shrinks_with_the_gradient() {
    let mut app = Visualizer::open("--function x^2+y^2 --start 3,1 --lr 0.1");
    let mut lengths = Vec::new();
    for _ in 0..12 {
        for layer in app.keys(" ").chart(View::Contour).layers {
            if let Layer::Arrow { from, to, .. } = layer {
                lengths.push((to[0] - from[0]).hypot(to[1] - from[1]));
            }
        }
    }
    assert!(lengths.len() == 12 && lengths.is_sorted_by(|before, after| after < before), "{lengths:?}");
}

#[test]
fn a_legend_lists_only_what_is_in_view() {
    let mut app = Visualizer::open("");
    app.shows("minimum").hides("earlier");
    app.keys("  r").shows("earlier");
    app.keys("m→→→→→→→→→→m").hides("minimum").hides("earlier").hides("tangent");
}

#[test]
fn the_loss_of_a_run_with_batches_is_drawn_within_its_first_epoch() {
    let chart = Visualizer::open("--example noise-floor").keys(":goto 20\n").chart(View::Loss);
    for run in 0..3 {
        assert_eq!(chart.present(run).map(|[t, _]| t), Some(20.0));
    }
}

#[test]
fn a_race_of_two_says_how_many_steps_each_took() {
    let chart = Visualizer::open("--example newton").keys(":goto 200\n").chart(View::Contour);
    let has_label = |wanted: &str| {
        chart.layers.iter().any(|layer| matches!(layer, Layer::Label { text, .. } if text == wanted))
    };
    assert!(["1", "3", "t = 6", "t = 163"].into_iter().all(has_label));
}

#[test]
fn a_saddle_is_shown_with_both_its_ways_down() {
    assert_eq!(minima("--example saddle", View::Surface).len(), 2);
}

#[test]
fn no_minimum_is_marked_outside_the_feasible_set() {
    let [[x, y]] = minima("--example disc", View::Contour)[..] else { panic!("there is one minimum") };
    assert_close(&[x.hypot(y)], &[1.0], 1e-6);
}

#[test]
fn contours_have_equal_scales() {
    let chart = Visualizer::open("--example himmelblau").chart(View::Contour);
    let width = chart.x.high - chart.x.low;
    let height = chart.y.high - chart.y.low;
    assert_close(&[width / height], &[CHART_ASPECT], 1e-9);
}

#[test]
fn contours_mark_every_minimum() {
    assert_eq!(minima("--example himmelblau", View::Contour).len(), 4);
}

#[test]
fn a_minimum_at_the_end_of_a_curved_valley_is_marked_in_its_place() {
    assert_close(&minima("--example rosenbrock", View::Contour).concat(), &[1.0, 1.0], 1e-5);
}

#[test]
fn a_saddle_a_pole_and_an_inflection_are_not_marked_as_minima() {
    let cases = [
        ("--function x^2-y^2", View::Contour),
        ("--function 1/x --start -1", View::Slice),
        ("--function x^3", View::Slice),
    ];
    for (settings, view) in cases {
        let marked = minima(settings, view);
        assert!(marked.is_empty(), "{settings} has minima at {marked:?}");
    }
}

#[test]
fn a_plane_agrees_with_the_objective() {
    for loss in ["half-mse", "sse --l2 0.3", "huber", "hinge", "logistic --model a*tanh(b*x1+c*x2)"] {
        let plan = plan(&format!("--generate blobs --rows 70 --loss {loss}"));
        let terms = plan.tuning(0).terms;
        let basis = PlaneBasis::Parameters { anchor: vec![9.0, 0.3, 9.0], axes: [2, 0] };
        let height = Plane::new(&plan.problem, terms, basis.into()).at([-0.4, 1.1]);
        let value = Evaluator::new(&plan.problem).value(&terms, &[1.1, 0.3, -0.4]);
        assert_case_close(loss, &[height], &[value], 1e-12);
    }
}

#[test]
fn a_plane_keeps_its_digits_near_zero_loss() {
    let plan = plan("--points '1000,2001; 2000,4001; 3000,6001'");
    let basis = PlaneBasis::Parameters { anchor: vec![0.0; 2], axes: [0, 1] };
    let mut plane = Plane::new(&plan.problem, plan.tuning(0).terms, basis.into());
    let height = plane.at([2.0, 1.000001]);
    assert_close(&[1e12 * height], &[0.5], 1e-4);
}

#[test]
fn a_large_landscape_says_that_it_is_a_sample() {
    let chart = Visualizer::open("--generate blobs --rows 10001 --loss hinge --steps 3").chart(View::Slice);
    let notes: Vec<String> = chart.notes.iter().map(|note| note.say(Lang::En)).collect();
    assert!(notes.iter().any(|note| note == "from 10000 of 10001 rows"), "{notes:?}");
}

fn arrowhead_count(app: &Visualizer) -> usize {
    let chart = app.chart(View::Contour);
    chart.layers.iter().filter(|layer| matches!(layer, Layer::Arrow { .. })).count()
}

#[test]
fn no_arrow_is_drawn_from_rounding_noise() {
    let mut app = Visualizer::open(
        "--function (x-2)^2+(y-1)^2 --subject-to x^2+y^2<=1 --start 0,0 --penalty 10 --lr 0.02",
    );
    assert_eq!(arrowhead_count(&app), 1);
    app.keys(":goto 400\n");
    assert_eq!(arrowhead_count(&app), 0);
}

#[test]
fn a_pole_does_not_flatten_a_surface() {
    let screen = Visualizer::open("--function 1/(x*y) --start 1,1 --view surface --zoom 0.3").screen();
    let (_, height_range) = screen.split_once("f, ").unwrap();
    let lowest: f64 = height_range.split(' ').next().unwrap().parse().unwrap();
    assert!((-50.0..0.0).contains(&lowest), "the surface starts at {lowest}:\n{screen}");
}

#[test]
fn the_dip_that_noise_escapes_from_takes_a_good_part_of_the_chart() {
    let chart = Visualizer::open("--example escape").chart(View::Slice);
    let Layer::Line { points: curve, .. } = &chart.layers[0] else { panic!("the curve is drawn first") };
    let heights = |from: f64, to: f64| {
        curve.iter().filter(move |[w, _]| (from..to).contains(w)).map(|at| chart.unit(*at)[1])
    };
    let bottom = heights(4.0, 4.8).fold(1.0, f64::min);
    for rim in [heights(3.4, 4.0), heights(4.8, 5.4)] {
        assert!(rim.fold(0.0, f64::max) > bottom + 0.12);
    }
}
