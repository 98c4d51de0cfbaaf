//! What the screen looks like. After a deliberate change, review with `cargo insta review`.

use crate::support::{Visualizer, flowed};
use gradus::app::keymap::{BINDINGS, Context};
use gradus::message::Lang;
use gradus::setup::{Glyphs, examples};

#[test]
fn snapshots() {
    let cases = [
        ("default", "", "   ", [80, 24]),
        ("large", "--example line --view contour", "    ", [160, 48]),
        ("compact", "", "   ", [40, 12]),
        ("tiny", "", "", [30, 6]),
        ("ascii", "--lr 0.7", "gg   ", [80, 24]),
        ("blocks", "", "g   ", [80, 24]),
        ("diverging", "--lr 0.9", "      ", [80, 24]),
        ("ghost", "", "    r++ ", [80, 24]),
        ("contour", "--example ravine --optimizer momentum --momentum 0.5", "   ", [80, 24]),
        ("surface", "--example ravine", "gg   \t", [80, 24]),
        ("constraint", "--example disc", "gg     ", [80, 24]),
        ("data", "--example line", "  ", [80, 24]),
        ("boundary", "--example svm", ":goto 30\n", [80, 24]),
        ("predicted", "--points '1,2,3; 2,1,4; 3,5,9; 0,1,1' --view data", "   ", [80, 24]),
        ("race", "--example batches --view loss", "     ", [80, 24]),
        ("rate", "--schedule cosine --steps 20 --view rate", "     ", [80, 24]),
        ("sweep", "", "s", [80, 24]),
        ("explain", "", "  Fe", [80, 24]),
        ("summary", "--example line", "  d", [80, 24]),
        ("help", "", "?", [80, 24]),
        ("lesson", "", ":lesson by-hand\nl", [80, 24]),
    ];
    for (name, settings, keys, size) in cases {
        insta::assert_snapshot!(name, Visualizer::open(settings).keys(keys).screen_at(size));
    }
}

#[test]
fn no_size_panics() {
    for (settings, keys) in [
        ("", "  "),
        ("--example svm", " e"),
        ("--example race", " \t"),
        ("", ":lesson 2\n"),
        ("", ":check\n"),
        ("", "o"),
    ] {
        let mut app = Visualizer::open(settings);
        app.keys(keys);
        for (width, height) in (0..90)
            .step_by(3)
            .chain([40, 64, 130])
            .flat_map(|width| (0..27).chain([40]).map(move |height| (width, height)))
        {
            assert_eq!(
                app.screen_at([width, height]).lines().count(),
                if width == 0 { 0 } else { height.into() }
            );
        }
    }
}

#[test]
fn every_view_of_every_example_draws_in_ascii_with_all_three_panels() {
    for name in examples::names() {
        let mut app = Visualizer::open(&format!("--example {name}"));
        app.app.profile.glyphs = Glyphs::Ascii;
        app.keys("   ");
        for key in "\t\t\t\t\t\t".chars().chain(['e', 'd']) {
            let screen = app
                .keys(&key.to_string())
                .shows("Iterations")
                .shows("Hyperparameters")
                .shows("rate lr")
                .hides("computing")
                .screen();
            assert!(screen.is_ascii() && !screen.replace("? help", "").contains('?'), "{name}:\n{screen}");
        }
    }
}

#[test]
fn no_words_are_cut_off_in_any_language() {
    for lang in Lang::ALL {
        for name in examples::names() {
            let mut app = Visualizer::open(&format!("--example {name}"));
            app.app.profile.lang = lang;
            let about = app.app.session.scene.setup.about.clone().unwrap().say(lang);
            assert!(flowed(&app.screen()).contains(&about), "{}", app.screen());
            for key in "  \t\t\t\t\t".chars() {
                // A list may be abridged; a word may not.
                let screen = app.keys(&key.to_string()).screen().replace(", …", "");
                assert!(
                    !screen.lines().filter(|line| !line.contains(" = ")).any(|line| line.contains('…')),
                    "{screen}"
                );
            }
        }
        let mut app = Visualizer::open("");
        app.app.profile.lang = lang;
        let help = app.keys("?").screen();
        for binding in
            BINDINGS.iter().filter(|binding| binding.context == Context::General && binding.is_listed())
        {
            assert!(help.contains(&binding.help().say(lang)), "{help}");
        }
    }
}

#[test]
fn awkward_functions_draw() {
    for function in [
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
    ] {
        let mut app = Visualizer::open(&format!("--function '{function}' --start random"));
        "  \t\tw\tzy\t"
            .chars()
            .for_each(|key| _ = app.keys(&key.to_string()).hides("NaN").hides("computing"));
    }
}
