//! The forecast, held to what the run then does.

use crate::support::Visualizer;
use gradus::plot::{Chart, Ink, Layer};
use gradus::setup::{View, examples};

fn has_forecast(chart: &Chart) -> bool {
    chart.layers.iter().any(|layer| matches!(layer.ink(), Some(Ink::Forecast(_))))
}

fn foreseen_steps(screen: &str) -> Option<u64> {
    screen.split_once("converges in ")?.1.split(' ').next()?.parse().ok()
}

#[test]
fn every_example_converges_when_the_forecast_says_and_no_sooner() {
    let mut checked = 0;
    for name in examples::names() {
        let mut app = Visualizer::open(&format!("--example {name}"));
        let Some(steps) = foreseen_steps(&app.keys("  ").screen()) else { continue };
        app.keys(&format!(":goto {}\n", 1 + steps)).shows("converges in 1 step").hides("converged");
        // That a model overfits matters more than that it has converged.
        let status = if name == "overfitting" { "overfitting" } else { "converged" };
        app.keys(" ").shows(status).hides("converges in");
        checked += 1;
    }
    assert!(checked >= 10, "only {checked} examples converge");
}

#[test]
fn it_answers_each_change_of_the_rate_before_any_step() {
    let mut app = Visualizer::open("");
    app.shows("converges in 54 steps");
    app.keys("+++").shows("converges in 1 step");
    app.keys("++++").shows("will repeat a cycle");
    app.keys("+").shows("will diverge").shows("t = 0 /");
}

#[test]
fn its_path_is_the_one_that_is_then_taken() {
    let line = |app: &Visualizer, wanted: Ink| {
        let found = app.chart(View::Contour).layers.into_iter().find_map(|layer| match layer {
            Layer::Line { points, ink, .. } if ink == wanted => Some(points),
            _ => None,
        });
        found.unwrap()
    };
    for settings in ["--example ravine --optimizer adam --at 9:lr=0.1", "--generate line --batch 4"] {
        let mut app = Visualizer::open(&format!("{settings} --steps 30"));
        let foreseen = line(app.keys("     "), Ink::Forecast(0));
        assert_eq!(foreseen, line(app.keys(":goto 30\n"), Ink::Run(0))[5..], "{settings}");
    }
}

#[test]
fn it_is_on_every_chart_until_it_is_turned_off_or_answers_are_hidden() {
    let cases = [
        (
            "--example line",
            [View::Contour, View::Surface, View::Slice, View::Data, View::Loss, View::Rate].to_vec(),
        ),
        ("--example logistic", vec![View::Data]),
        ("--generate blobs", vec![View::Data]),
    ];
    for (settings, views) in cases {
        for (keys, is_shown) in [("", true), ("u", false), ("uu", true), ("x", false), (":check\n", false)] {
            let mut app = Visualizer::open(settings);
            app.keys(keys);
            for view in &views {
                assert_eq!(has_forecast(&app.chart(*view)), is_shown, "{settings} {view:?} after {keys:?}");
            }
            assert_eq!(app.screen().contains("converge"), is_shown, "{settings} after {keys:?}");
        }
    }
}
