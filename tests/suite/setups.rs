//! Setup files.

use crate::support::{Folder, Visualizer, assert_contains, call, call_with_input, fixture, write_atomically};
use gradus::descent::LineSearch;
use gradus::lesson::Lesson;
use gradus::message::Lang;
use serde_json::Value;
use std::path::Path;
use std::{fs, io};

const VERSION_1: &str = "setup-v1.toml";

#[test]
fn a_version_1_file_always_opens_whole() {
    insta::assert_snapshot!(call(&format!("run --setup {} --digits 8", fixture(VERSION_1))).stdout);
}

#[test]
fn a_version_1_file_restores_the_screen() {
    let mut app = Visualizer::open("");
    app.keys(&format!(":setup {}\n", fixture(VERSION_1))).perform_file_effects();
    app.shows("t = 4 / 6").shows("Iterations: adam").shows("Loss over time");
    assert_eq!(app.session().reached(), 6);
    assert_eq!(app.speed(), 5.0);
}

/// Each run's settings and current row.
fn describe_runs(app: &Visualizer) -> Vec<String> {
    let runs = app.session().traces();
    runs.iter().map(|run| format!("{:?} {:?} {:?}", run.plan.phases, run.plan.limits, run.row)).collect()
}

#[test]
fn saving_round_trips_live_changes_and_finds_its_data_after_a_move() {
    let folder = Folder::new();
    let old = folder.path("old");
    let new = folder.path("new");
    fs::create_dir_all(folder.path("old/saved")).unwrap();
    folder.write("old/my data.csv", "x,y\n1,2\n2,5\n3,5\n");

    let mut app = Visualizer::open(&format!("--data '{old}/my data.csv' --batch 2 --schedule cosine"));
    app.keys("  + :optimizer=adam beta1=1/3\n  :steps=50\n:vs lr=0.01\n \t←←");
    app.keys(&format!(":save {old}/saved/a.toml\n")).perform_file_effects().shows("Wrote");
    fs::rename(&old, &new).unwrap();

    let mut reopened = Visualizer::open("");
    reopened.keys(&format!(":setup={new}/saved/a.toml\n")).perform_file_effects();
    assert_eq!(describe_runs(&reopened), describe_runs(&app));
    assert_eq!(reopened.session().place(), app.session().place());
    assert_eq!(reopened.view(), app.view());
}

#[test]
fn flags_win_over_a_file() {
    let output =
        call(&format!("run --setup {} --optimizer gd --steps 1 --format json", fixture(VERSION_1))).json();
    let run = &output["runs"][0];
    assert_eq!(run["label"], "gd");
    assert_eq!(run["rows"][0]["lr"], 0.125);
}

#[test]
fn what_is_wrong_with_a_file_is_named_with_its_line() {
    let cases: [(&str, &[&str]); 6] = [
        ("", &["nothing in it"]),
        ("version = '1'\rstepz = 3", &["line 2", "Did you mean steps?"]),
        ("version = 3\nnew = 1", &["version 3"]),
        ("\nlr = 0,1", &["line 2", "^"]),
        ("beta1 = 0.5", &["no run uses"]),
        (&"#".repeat(1 << 21), &["1 MiB"]),
    ];
    let folder = Folder::new();
    for (text, words) in cases {
        folder.write("a.toml", text);
        folder.call("run --setup a.toml").assert_refused(words);
    }
}

#[test]
fn a_failed_write_says_why_and_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("kept.csv", "old");
    let result = write_atomically(&folder.path("kept.csv"), |out| {
        out.write_all(b"half")?;
        Err(io::Error::other("the disk is full"))
    });
    assert_contains(&result.unwrap_err().sentence(Lang::En), "the disk is full");
    assert_eq!(folder.read("kept.csv"), "old");
    assert_eq!(folder.file_names(), ["kept.csv"]);
}

#[test]
fn a_failed_export_is_reported_on_the_screen() {
    Visualizer::open("").keys(":export /no/such/folder.md\n").perform_file_effects().shows("was not written");
}

fn rows_of_each_run(folder: &Folder, settings: &str) -> Vec<Value> {
    let output = folder.call(&format!("run {settings} --steps 4 --format json")).json();
    output["runs"].as_array().unwrap().iter().map(|run| run["rows"].clone()).collect()
}

/// Each file is as release 0.1 saved it, beside the settings that give its rows today.
#[test]
fn a_version_1_file_keeps_the_defaults_that_it_was_saved_under() {
    let cases = [
        (
            "data = 'd.csv'\nstart = '1; 2; 3'\nlr = 0.001",
            "--data d.csv --start 1,2,3 --lr 0.001 --decimal point --target z --features 'y,User ID'",
        ),
        (
            "function = 'x^4+y^2'\nstart = '2; 1'\noptimizer = 'bfgs'\nlr = 1\nvs = ['optimizer=gd lr=0.01']",
            "--function x^4+y^2 --start 2,1 --optimizer bfgs --line-search backtracking --vs 'optimizer=gd lr=0.01 line-search=none'",
        ),
        ("function = 'x^4'\nlr = 0.01\nvs = ['seed=3']", "--function x^4 --lr 0.01 --vs lr=0.01"),
        ("points = '1,2; 2,4'\nlr = 0.1\nvs = ['seed=0']", "--points '1,2; 2,4' --lr 0.1 --vs lr=0.1"),
    ];
    let folder = Folder::new();
    folder.write("d.csv", "y;User ID;z\n1;7;1.250\n2;9;2.500\n4;8;3.125\n");
    for (saved, settings) in cases {
        folder.write("s.toml", format!("version = 1\n{saved}"));
        assert_eq!(
            rows_of_each_run(&folder, "--setup s.toml"),
            rows_of_each_run(&folder, settings),
            "{saved}"
        );
    }
}

#[test]
fn a_worksheet_without_a_version_keeps_the_defaults_that_it_was_made_under() {
    let sheet = "# gradus run --function x^2 --start 3 --optimizer bfgs --lr 1 --steps 1\nt,x\n0,3\n1,0\n";
    call_with_input("check -", sheet).assert_status(0);
    call_with_input("check -", format!("# gradus worksheet format 2\n{sheet}")).assert_status(1);
}

#[test]
fn a_version_1_lesson_keeps_its_line_search_for_bfgs_alone() {
    let source = "version = 1\ntitle = 'T'\n\
        [[page]]\nsay = 'a'\nscene = { function = 'x^4', optimizer = 'bfgs' }\n\
        [[page]]\nsay = 'b'\nscene = { optimizer = 'gd' }";
    let lesson = Lesson::from_toml("", source, Path::new(""), &|_| Ok(())).unwrap();
    let searches: Vec<_> =
        lesson.pages.iter().map(|page| page.scene.plans[0].tuning(0).line_search).collect();
    assert_eq!(searches, [Some(LineSearch::Backtracking), None]);
}
