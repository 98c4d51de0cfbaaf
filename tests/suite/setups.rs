//! Setup files.

use crate::support::{Visualizer, call, call_in, perform_files};
use gradus::host::output;

const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/setup-v1.toml");

#[test]
fn a_version_1_file_always_opens_whole() {
    insta::assert_snapshot!(call(&format!("run --setup {VERSION_1} --digits 8")).out);
    let mut app = Visualizer::open("");
    perform_files(app.keys(&format!(":setup {VERSION_1}\n")))
        .shows("t = 4 / 6")
        .shows("Iterations: adam")
        .shows("Loss over time");
    assert_eq!((app.app.session.reached(), app.app.session.speed), (6, 5.0));
}

#[test]
fn saving_round_trips_live_changes_and_finds_its_data_after_a_move() {
    let folder = tempfile::tempdir().unwrap();
    let (old, new) = (folder.path().join("old"), folder.path().join("new"));
    std::fs::create_dir_all(old.join("saved")).unwrap();
    std::fs::write(old.join("my data.csv"), "x,y\n1,2\n2,5\n3,5\n").unwrap();
    let mut app =
        Visualizer::open(&format!("--data '{}/my data.csv' --batch 2 --schedule cosine", old.display()));
    app.keys("  + :optimizer=adam beta1=1/3\n  :steps=50\n:vs lr=0.01\n \t←←");
    perform_files(app.keys(&format!(":save {}/saved/a.toml\n", old.display()))).shows("Wrote");
    std::fs::rename(&old, &new).unwrap();
    let mut reopened = Visualizer::open("");
    perform_files(reopened.keys(&format!(":setup={}/saved/a.toml\n", new.display())));
    let standing = |app: &Visualizer| {
        let runs: Vec<_> = app
            .app
            .session
            .traces()
            .iter()
            .map(|run| format!("{:?} {:?} {:?}", run.plan.phases, run.plan.limits, run.row))
            .collect();
        (runs, app.app.session.place(), app.app.view)
    };
    assert_eq!(standing(&reopened), standing(&app));
}

#[test]
fn flags_win_over_a_file() {
    let run = call(&format!("run --setup {VERSION_1} --optimizer gd --steps 1 --format json")).json();
    assert_eq!(
        (run["runs"][0]["label"].as_str(), run["runs"][0]["rows"][0]["lr"].as_f64()),
        (Some("gd"), Some(0.125))
    );
}

#[test]
fn what_is_wrong_with_a_file_is_named_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let cases: [(&str, &[&str]); 6] = [
        ("", &["nothing in it"]),
        ("version = '1'\rstepz = 3", &["line 2", "Did you mean steps?"]),
        ("version = 3\nnew = 1", &["version 3"]),
        ("\nlr = 0,1", &["line 2", "^"]),
        ("beta1 = 0.5", &["no run uses"]),
        (&"#".repeat(1 << 21), &["1 MiB"]),
    ];
    for (text, words) in cases {
        std::fs::write(folder.path().join("a.toml"), text).unwrap();
        call_in(folder.path(), "run --setup a.toml", b"").refused(words);
    }
}

#[test]
fn a_failed_write_says_why_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.csv");
    std::fs::write(&path, "old").unwrap();
    let failed = output::write_atomically(path.to_str().unwrap(), |out| {
        out.write_all(b"half").and(Err(std::io::Error::other("the disk is full")))
    });
    assert!(failed.unwrap_err().sentence(Default::default()).contains("the disk is full"));
    assert_eq!(
        (std::fs::read_to_string(&path).unwrap().as_str(), std::fs::read_dir(folder.path()).unwrap().count()),
        ("old", 1)
    );
    perform_files(Visualizer::open("").keys(":export /no/such/folder.md\n")).shows("was not written");
}

/// Each file is as release 0.1 saved it, beside the settings that give its rows today.
#[test]
fn a_version_1_file_keeps_the_defaults_that_it_was_saved_under() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("d.csv"), "y;User ID;z\n1;7;1.250\n2;9;2.500\n4;8;3.125\n").unwrap();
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
    for (saved, settings) in cases {
        std::fs::write(folder.path().join("s.toml"), format!("version = 1\n{saved}")).unwrap();
        let rows = |settings: &str| {
            let runs = call_in(folder.path(), &format!("run {settings} --steps 4 --format json"), b"").json()
                ["runs"]
                .take();
            runs.as_array().unwrap().iter().map(|run| run["rows"].clone()).collect::<Vec<_>>()
        };
        assert_eq!(rows("--setup s.toml"), rows(settings), "{saved}");
    }
}

#[test]
fn a_worksheet_without_a_version_keeps_the_defaults_that_it_was_made_under() {
    let sheet = "# gradus run --function x^2 --start 3 --optimizer bfgs --lr 1 --steps 1\nt,x\n0,3\n1,0\n";
    assert_eq!(call_in(&std::env::temp_dir(), "check -", sheet.as_bytes()).status, 0);
    let present = format!("# gradus worksheet format 2\n{sheet}");
    assert_eq!(call_in(&std::env::temp_dir(), "check -", present.as_bytes()).status, 1);
}

#[test]
fn a_version_1_lesson_keeps_its_line_search_for_bfgs_alone() {
    let source = "version = 1\ntitle = 'T'\n[[page]]\nsay = 'a'\nscene = { function = 'x^4', optimizer = 'bfgs' }\n\
        [[page]]\nsay = 'b'\nscene = { optimizer = 'gd' }";
    let lesson =
        gradus::lesson::Lesson::from_toml("", source, std::path::Path::new(""), &|_| Ok(())).unwrap();
    let searches: Vec<_> =
        lesson.pages.iter().map(|page| page.scene.plans[0].tuning(0).line_search).collect();
    assert_eq!(searches, [Some(gradus::descent::LineSearch::Backtracking), None]);
}
