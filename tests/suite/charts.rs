//! The geometry of charts, the worked step, and figures.

use crate::support::{Visualizer, assert_close, call_in, rows, scene};
use gradus::descent::optimizer::Optimizer;
use gradus::descent::worked::Worked;
use gradus::formula::Formula;
use gradus::objective::{Evaluator, Plane};
use gradus::plot::{Chart, Layer, Point, Shape};
use gradus::real::{Real, values};
use gradus::setup::View;

fn chart(app: &Visualizer, view: View) -> Chart {
    app.app.stage(&app.studies).chart(view, 1.6)
}

fn marks(chart: &Chart, wanted: Shape) -> Vec<Point> {
    chart
        .layers
        .iter()
        .filter_map(|layer| {
            if let Layer::Mark { at, shape, .. } = layer { (*shape == wanted).then_some(*at) } else { None }
        })
        .collect()
}

#[test]
fn a_mark_lies_in_the_cell_of_its_coordinates() {
    for (settings, size) in [
        ("", [80, 24]),
        ("--lr 0.7", [133, 41]),
        ("--example ravine", [80, 24]),
        ("--example himmelblau", [200, 60]),
    ] {
        let mut app = Visualizer::open(settings);
        for _ in 0..6 {
            let frame = gradus::view::draw(&app.keys(" ").app.clone(), &app.studies, size);
            let (target, row) = (frame.target.unwrap(), app.app.session.row());
            let cell = target.area.positions().find(|at| frame.cells[*at].symbol() == "◉").unwrap();
            let (centre, point) = (
                target.unit(cell.x, cell.y).unwrap(),
                [row.theta[0], *row.theta.get(1).unwrap_or(&row.loss)],
            );
            for (axis, cells) in [target.area.width, target.area.height].into_iter().enumerate() {
                assert!(
                    (target.axes[axis].unit(point[axis]) - centre[axis]).abs()
                        <= 0.5 / f64::from(cells) + 1e-9
                );
            }
        }
    }
}

#[test]
fn the_landing_mark_follows_the_rate_while_the_axes_hold_still() {
    let mut app = Visualizer::open("");
    let before = chart(&app, View::Slice);
    let after = chart(app.keys("+++"), View::Slice);
    assert_eq!(
        (marks(&before, Shape::Landing), marks(&after, Shape::Landing)),
        (vec![[0.5, 2.8125]], vec![[2.0, 0.0]])
    );
    let later = chart(app.keys("+++++      "), View::Slice);
    assert_eq!((before.x.range(), before.y.range()), (later.x.range(), later.y.range()));
    assert!(later.present(0).is_none() && later.alert.is_some());
    assert!(chart(app.keys("w"), View::Slice).present(0).is_some());
}

#[test]
fn contours_have_equal_scales_and_mark_true_minima_only() {
    let himmelblau = chart(&Visualizer::open("--example himmelblau"), View::Contour);
    assert_close(
        &[(himmelblau.x.high - himmelblau.x.low) / (himmelblau.y.high - himmelblau.y.low)],
        &[1.6],
        1e-9,
    );
    assert_eq!(marks(&himmelblau, Shape::Minimum).len(), 4);
    assert_close(
        &marks(&chart(&Visualizer::open("--example rosenbrock"), View::Contour), Shape::Minimum).concat(),
        &[1.0, 1.0],
        1e-5,
    );
    for (settings, view) in [
        ("--function x^2-y^2", View::Contour),
        ("--function 1/x --start -1", View::Slice),
        ("--function x^3", View::Slice),
    ] {
        assert!(marks(&chart(&Visualizer::open(settings), view), Shape::Minimum).is_empty(), "{settings}");
    }
}

#[test]
fn a_plane_agrees_with_the_objective_and_keeps_its_digits_near_zero_loss() {
    for loss in ["half-mse", "sse --l2 0.3", "huber", "hinge", "logistic --model a*tanh(b*x1+c*x2)"] {
        let plan = &scene(&format!(
            "--generate blobs --rows 70 --loss '{}",
            loss.replacen(' ', "' ", 1) + if loss.contains(' ') { "" } else { "'" }
        ))
        .plans[0];
        let terms = plan.tuning(0).terms;
        let height = Plane::new(&plan.problem, terms, &[9.0, 0.3, 9.0], [2, 0]).at([-0.4, 1.1]);
        assert_close(&[height], &[Evaluator::new(&plan.problem).value(&terms, &[1.1, 0.3, -0.4])], 1e-12);
    }
    let plan = &scene("--points '1000,2001; 2000,4001; 3000,6001'").plans[0];
    assert_close(
        &[1e12 * Plane::new(&plan.problem, plan.tuning(0).terms, &[0.0; 2], [0, 1]).at([2.0, 1.000001])],
        &[0.5],
        1e-4,
    );
}

#[test]
fn a_large_landscape_says_that_it_is_a_sample() {
    let notes =
        chart(&Visualizer::open("--generate blobs --rows 10001 --loss hinge --steps 3"), View::Slice).notes;
    assert!(notes.iter().any(|note| note.say(Default::default()) == "from 10000 of 10001 rows"));
}

#[test]
fn every_worked_step_adds_up_and_ends_on_the_next_row() {
    let forms = [
        "momentum --momentum-form keras",
        "momentum --momentum-form average",
        "rmsprop --eps-inside",
        "adam --maximize",
        "gd --maximize",
        "gd --subject-to w+b<=1",
    ];
    for optimizer in Optimizer::ALL.iter().map(|optimizer| optimizer.name()).chain(forms) {
        let batch = if optimizer == "svrg" { "--batch 2" } else { "" };
        let plan = &scene(&format!(
            "--points '1,2; 2,3; 3.5,5' --lr 0.05 --steps 4 --optimizer {optimizer} {batch}"
        ))
        .plans[0];
        let (history, _) = rows(plan);
        for (t, fractions) in (0..4).flat_map(|t| [(t, false), (t, true)]) {
            let worked = Worked::new(plan, &history.row(t).unwrap(), fractions);
            assert_eq!(
                values(worked.landing.as_ref().unwrap()),
                history.row(t + 1).unwrap().theta,
                "{optimizer}"
            );
            for (equation, index) in
                worked.equations.iter().flat_map(|equation| [(equation, 0), (equation, 1)])
            {
                let Some(numbers) = equation.numbers(index, gradus::real::Precision::new(fractions)) else {
                    continue;
                };
                assert_close(
                    &[Formula::constant(&numbers).unwrap().value()],
                    &[equation.results[index].value()],
                    2e-3,
                );
            }
        }
    }
}

#[test]
fn the_worked_step_accounts_for_every_term() {
    Visualizer::open("--example svm")
        .keys(":goto 40\ne")
        .shows("add nothing")
        .shows("Σ/30")
        .keys("↓↓↓")
        .shows("(λ/2)‖w‖² =");
    Visualizer::open("--example on-a-line --penalty 10 --start 0,0")
        .keys("e")
        .shows("(μ/2)Σh² = 45, with gradient (−30, −30)");
    Visualizer::open("--optimizer adam").keys("  e").shows("k = 3");
    Visualizer::open("").keys("  + ").shows("   γ│").hides("more column");
}

#[test]
fn figures_in_each_format_keep_a_column_name_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let plot = |file: &str, more: &str| {
        let done = call_in(
            folder.path(),
            &format!("plot -o {file} --data - --steps 3 {more}"),
            b"<b>&,y\n1,2\n2,5\n3,5\n",
        );
        assert_eq!(done.status, 0, "{}", done.err);
        std::fs::read(folder.path().join(file)).unwrap()
    };
    let svg = String::from_utf8(plot("a.svg", "--view data")).unwrap();
    assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>") && !svg.contains("NaN"));
    assert!(plot("a.png", "--view surface").starts_with(b"\x89PNG"));
    let gif = plot("a.gif", "--view loss");
    assert_eq!(gif::DecodeOptions::new().read_info(gif.as_slice()).unwrap().into_iter().count(), 4);
    call_in(folder.path(), "plot -o a.svg --view contour", b"").refused(&["view", "slice"]);
    call_in(folder.path(), "plot -o a.bmp", b"").refused(&["svg, png, gif"]);
}

#[test]
fn no_arrow_is_drawn_from_rounding_noise() {
    let mut app = Visualizer::open(
        "--function (x-2)^2+(y-1)^2 --subject-to x^2+y^2<=1 --start 0,0 --penalty 10 --lr 0.02",
    );
    let arrows = |app: &Visualizer| {
        (0..8).flat_map(|way| marks(&chart(app, View::Contour), Shape::Arrowhead(way))).count()
    };
    assert_eq!((arrows(&app), arrows(app.keys(":goto 400\n"))), (1, 0));
}

#[test]
fn the_worked_step_follows_the_digits_and_keeps_its_heading_in_sight() {
    let out =
        crate::support::call("run --function x^2 --start 1234.5678 --lr 0.1 --steps 1 --digits 8 --explain")
            .out;
    assert!(out.contains("f = 1524157.65279684"), "{out}");
    Visualizer::open("--generate line --rows 12").keys("e↓↓↓").shows("h − y").hides("  1  ");
}

#[test]
fn a_pole_does_not_flatten_a_surface() {
    let app = Visualizer::open("--function 1/(x*y) --start 1,1 --view surface --zoom 0.3");
    let heights =
        app.screen().split("f, ").nth(1).unwrap().split(' ').next().unwrap().parse::<f64>().unwrap();
    assert!((-50.0..0.0).contains(&heights), "{}", app.screen());
}
