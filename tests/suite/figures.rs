//! Charts as files.

use crate::emulator::decode_png;
use crate::support::{Folder, assert_contains, assert_lacks};

/// The figure of three steps on data whose first column has markup in its name.
fn figure(file: &str, view: &str) -> Vec<u8> {
    let folder = Folder::new();
    let command = format!("plot -o {file} --data - --steps 3 --view {view}");
    folder.call_with_input(&command, "<b>&,y\n1,2\n2,5\n3,5\n").assert_status(0);
    std::fs::read(folder.path(file)).unwrap()
}

#[test]
fn an_svg_keeps_a_column_name_as_text() {
    let svg = String::from_utf8(figure("a.svg", "data")).unwrap();
    assert_contains(&svg, "&lt;b&gt;&amp;");
    assert_lacks(&svg, "<b>");
}

#[test]
fn an_svg_has_no_undefined_coordinate() {
    let svg = String::from_utf8(figure("a.svg", "data")).unwrap();
    assert_lacks(&svg, "NaN");
}

#[test]
fn a_surface_can_be_written_as_a_png() {
    assert_eq!(&figure("a.png", "surface")[..4], b"\x89PNG");
}

#[test]
fn a_gif_has_a_frame_for_each_row() {
    let gif = figure("a.gif", "loss");
    let frames = gif::DecodeOptions::new().read_info(gif.as_slice()).unwrap();
    assert_eq!(frames.into_iter().count(), 4);
}

#[test]
fn a_view_that_the_problem_does_not_have_is_refused() {
    Folder::new().call("plot -o a.svg --view contour").assert_refused(&["view", "slice"]);
}

#[test]
fn an_unknown_image_format_is_refused() {
    Folder::new().call("plot -o a.bmp").assert_refused(&["svg, png, pdf, gif"]);
}

fn plot(file: &str, options: &str) -> Vec<u8> {
    let folder = Folder::new();
    folder.call(&format!("plot -o {file} --steps 3 {options}")).assert_status(0);
    std::fs::read(folder.path(file)).unwrap()
}

#[test]
fn a_png_has_the_size_and_the_theme_that_were_asked_for() {
    for (theme, paper) in
        [("", [255, 255, 255]), ("--theme light", [255, 255, 255]), ("--theme dark", [18, 20, 26])]
    {
        let (pixels, width) = decode_png(&plot("a.png", &format!("--size 640x400 {theme}")));
        assert_eq!((width, pixels.len() / width, pixels[0]), (640, 400, paper));
    }
}

#[test]
fn a_pdf_is_a_page_of_that_size_with_its_font() {
    let pdf = String::from_utf8_lossy(&plot("a.pdf", "--example race --size 500x300")).replace(" [", "[");
    assert!(pdf.starts_with("%PDF-"));
    assert_contains(&pdf, "/MediaBox[0 0 500 300]");
    assert_contains(&pdf, "DejaVuSans");
}

#[test]
fn a_title_stays_text() {
    let svg = String::from_utf8(plot("a.svg", "--title '-1 < <b>\u{1b}'")).unwrap();
    assert_contains(&svg, ">-1 &lt; &lt;b&gt;");
    assert_lacks(&svg, "\u{1b}");
    assert_lacks(&svg, "Loss against");
}

#[test]
fn a_long_subtitle_wraps_and_loses_nothing() {
    let svg = String::from_utf8(plot("a.svg", "--example network --size 600x600")).unwrap();
    let line_of = |words: &str| svg.lines().position(|line| line.contains(words)).unwrap();
    assert!(line_of("t = 3") < line_of("R²"));
    assert_lacks(&svg, "…");
}

#[test]
fn every_view_can_be_drawn_on_the_smallest_and_the_thinnest_page() {
    for view in ["contour", "surface", "slice", "data", "loss", "sweep"] {
        for size in ["200x200", "200x3000", "3000x200"] {
            let svg =
                String::from_utf8(plot("a.svg", &format!("--example line --view {view} --size {size}")))
                    .unwrap();
            assert_lacks(&svg, "NaN");
        }
    }
}

#[test]
fn a_bad_size_or_theme_is_refused_by_name() {
    Folder::new().call("plot -o a.png --size 99999x10").assert_refused(&["size", "800x600"]);
    Folder::new().call("plot -o a.png --theme sepia").assert_refused(&["theme", "light"]);
}

#[test]
fn the_subtitle_of_a_race_has_each_runs_settings_and_only_what_they_share() {
    let noisy = String::from_utf8(plot("a.svg", "--example noise-floor --size 4000x400")).unwrap();
    assert_contains(&noisy, "gd, γ = 0.1, batch 1");
    let two_losses = String::from_utf8(plot("a.svg", "--example outliers")).unwrap();
    assert_lacks(&two_losses, "R²");
    assert_lacks(&two_losses, "Σ");
}
