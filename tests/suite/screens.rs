//! What the screen looks like. After a deliberate change, review with `cargo insta review`.

use crate::support::{Visualizer, assert_contains, assert_lacks, general_key_help, unwrap_lines};
use gradus::message::Lang;
use gradus::setup::{Glyphs, examples};
use insta::assert_snapshot;

#[test]
fn the_default_screen() {
    let screen = Visualizer::open("").keys("   ").screen();
    assert_snapshot!("default", screen);
}

#[test]
fn a_large_screen() {
    let screen = Visualizer::open("--example line --view contour").keys("    ").screen_at([160, 48]);
    assert_snapshot!("large", screen);
}

#[test]
fn a_compact_screen() {
    let screen = Visualizer::open("").keys("   ").screen_at([40, 12]);
    assert_snapshot!("compact", screen);
}

#[test]
fn a_tiny_screen() {
    let screen = Visualizer::open("").screen_at([30, 6]);
    assert_snapshot!("tiny", screen);
}

#[test]
fn a_chart_in_ascii() {
    let screen = Visualizer::open("--lr 0.7").keys("gg   ").screen();
    assert_snapshot!("ascii", screen);
}

#[test]
fn a_chart_in_blocks() {
    let screen = Visualizer::open("").keys("g   ").screen();
    assert_snapshot!("blocks", screen);
}

#[test]
fn a_diverging_run() {
    let screen = Visualizer::open("--lr 0.9").keys("      ").screen();
    assert_snapshot!("diverging", screen);
}

#[test]
fn the_ghost_of_an_earlier_run() {
    let screen = Visualizer::open("").keys("    r++ ").screen();
    assert_snapshot!("ghost", screen);
}

#[test]
fn the_contour_view() {
    let screen =
        Visualizer::open("--example ravine --optimizer momentum --momentum 0.5").keys("   ").screen();
    assert_snapshot!("contour", screen);
}

#[test]
fn the_surface_view() {
    let screen = Visualizer::open("--example ravine").keys("gg   \t").screen();
    assert_snapshot!("surface", screen);
}

#[test]
fn a_constraint() {
    let screen = Visualizer::open("--example disc").keys("gg     ").screen();
    assert_snapshot!("constraint", screen);
}

#[test]
fn the_data_view() {
    let screen = Visualizer::open("--example line").keys("  ").screen();
    assert_snapshot!("data", screen);
}

#[test]
fn a_decision_boundary() {
    let screen = Visualizer::open("--example svm").keys(":goto 30\n").screen();
    assert_snapshot!("boundary", screen);
}

#[test]
fn the_data_view_with_two_features() {
    let screen = Visualizer::open("--points '1,2,3; 2,1,4; 3,5,9; 0,1,1' --view data").keys("   ").screen();
    assert_snapshot!("predicted", screen);
}

#[test]
fn the_losses_of_a_race() {
    let screen = Visualizer::open("--example batches --view loss").keys("     ").screen();
    assert_snapshot!("race", screen);
}

#[test]
fn the_rate_view() {
    let screen = Visualizer::open("--schedule cosine --steps 20 --view rate").keys("     ").screen();
    assert_snapshot!("rate", screen);
}

#[test]
fn the_sweep() {
    let screen = Visualizer::open("").keys("s").screen();
    assert_snapshot!("sweep", screen);
}

#[test]
fn the_worked_step_in_fractions() {
    let screen = Visualizer::open("").keys("  Fe").screen();
    assert_snapshot!("explain", screen);
}

#[test]
fn the_summary() {
    let screen = Visualizer::open("--example line").keys("  d").screen();
    assert_snapshot!("summary", screen);
}

#[test]
fn the_help() {
    let screen = Visualizer::open("").keys("?").screen();
    assert_snapshot!("help", screen);
}

#[test]
fn a_lesson_in_spanish() {
    let screen = Visualizer::open("").keys(":lesson by-hand\nl").screen();
    assert_snapshot!("lesson", screen);
}

#[track_caller]
fn assert_draws_at_any_size(app: &Visualizer) {
    for width in (0..90).step_by(3).chain([40, 64, 130]) {
        for height in (0..27).chain([40]) {
            let lines = app.screen_at([width, height]).lines().count();
            let expected = if width == 0 { 0 } else { usize::from(height) };
            assert_eq!(lines, expected, "the number of lines at {width}x{height}");
        }
    }
}

#[test]
fn the_default_screen_draws_at_any_size() {
    assert_draws_at_any_size(Visualizer::open("").keys("  "));
}

#[test]
fn the_worked_step_draws_at_any_size() {
    assert_draws_at_any_size(Visualizer::open("--example svm").keys(" e"));
}

#[test]
fn a_race_draws_at_any_size() {
    assert_draws_at_any_size(Visualizer::open("--example race").keys(" \t"));
}

#[test]
fn a_lesson_draws_at_any_size() {
    assert_draws_at_any_size(Visualizer::open("").keys(":lesson 2\n"));
}

#[test]
fn the_worksheet_draws_at_any_size() {
    assert_draws_at_any_size(Visualizer::open("").keys(":check\n"));
}

#[test]
fn the_menu_draws_at_any_size() {
    assert_draws_at_any_size(Visualizer::open("").keys("o"));
}

#[test]
fn every_view_of_every_example_draws_in_ascii_with_all_three_panels() {
    for name in examples::names() {
        let mut app = Visualizer::open(&format!("--example {name}"));
        app.set_glyphs(Glyphs::Ascii);
        app.keys("   ");
        for key in ["\t"; 6].into_iter().chain(["e", "d"]) {
            app.keys(key);
            app.shows("Iterations").shows("Hyperparameters").shows("rate lr").hides("computing");
            let screen = app.screen();
            assert!(screen.is_ascii(), "{name} is not in ASCII:\n{screen}");
            // A character with no ASCII spelling comes out as a question mark.
            assert_lacks(&screen.replace("? help", ""), "?");
        }
    }
}

#[test]
fn no_words_of_an_example_are_cut_off_in_any_language() {
    for lang in Lang::ALL {
        for name in examples::names() {
            let mut app = Visualizer::open(&format!("--example {name}"));
            app.set_lang(lang);
            let about = app.scene().setup.about.as_ref().unwrap().say(lang);
            assert_contains(&unwrap_lines(&app.screen()), &about);
            for key in [" "; 2].into_iter().chain(["\t"; 5]) {
                assert_no_word_is_cut_off(&app.keys(key).screen());
            }
        }
    }
}

/// A list or an equation may be abridged; a word may not.
#[track_caller]
fn assert_no_word_is_cut_off(screen: &str) {
    for line in screen.replace(", …", "").lines() {
        let is_equation = line.contains(" = ");
        assert!(is_equation || !line.contains('…'), "{line:?} is cut off in:\n{screen}");
    }
}

#[test]
fn the_help_lists_every_general_key_whole_in_any_language() {
    for lang in Lang::ALL {
        let mut app = Visualizer::open("");
        app.set_lang(lang);
        let help = app.keys("?").screen();
        for words in general_key_help(lang) {
            assert_contains(&help, &words);
        }
    }
}

#[test]
fn awkward_functions_draw() {
    let functions = [
        "1/x",
        "tan(x)",
        "0x",
        "ln(x)",
        "sqrt(x*y)",
        "1/(x^2+y^2)",
        "0x+0y",
        "exp(x^2*y^2)",
        "x",
        "sign(x)+y",
    ];
    for function in functions {
        let mut app = Visualizer::open(&format!("--function '{function}' --start random"));
        for key in [" ", " ", "\t", "\t", "w", "\t", "z", "y", "\t"] {
            app.keys(key).hides("NaN").hides("computing");
        }
    }
}

#[test]
fn the_panel_folds_what_does_nothing_until_the_selection_reaches_it() {
    let mut app = Visualizer::open("--l2 0.5");
    app.shows("l2 λ").hides("line-search").hides("schedule").shows("12 more");
    app.keys("↓↓↓").shows("▶ batch").shows("schedule");
}

#[test]
fn one_key_gives_the_chart_the_whole_screen_and_tuning_goes_on() {
    let mut app = Visualizer::open("");
    app.keys("B+++").hides("Iterations").shows("rate γ 0.4").shows("converges in 1 step");
    assert!(app.frame([80, 24]).target.unwrap().area.width > 70);
    app.keys("B").shows("Iterations");
}

#[test]
fn a_fit_has_its_data_beside_its_loss_where_both_fit() {
    for settings in ["", "--example line", "--example logistic"] {
        let screen = Visualizer::open(settings).screen_at([100, 32]);
        assert!(screen.contains("Data and") && screen.contains("Loss "), "{screen}");
    }
}

#[test]
fn typed_points_are_seen_at_once() {
    Visualizer::open("").keys(":points=\"1,2; 2,5; 3,5\"\n").shows("Data and model");
}

#[test]
fn the_header_keeps_a_gap_after_its_formula_at_any_width() {
    let mut app = Visualizer::open("--function x^2+2y^2+3x*y^2/70+0.125 --steps 2000000 --lr 0.001");
    app.keys(":goto 12345\n");
    for lang in Lang::ALL {
        app.set_lang(lang);
        for width in 40..110 {
            let screen = app.screen_at([width, 24]);
            let header = screen.lines().next().unwrap();
            assert!(header.contains("  t = 12345"), "{header}");
        }
    }
}
