//! A run so far as a file: its rows, or a picture, as the file's extension says.

use super::output::write_atomically;
use crate::app::App;
use crate::message::{Error, Locale, Message, Result, number};
use crate::msg;
use crate::plot::Trace;
use crate::plot::figure::{self, Kind, Picture};
use crate::real::Real;
use crate::report::{self, Format, Options, describe};
use crate::studies::Studies;
use std::path::Path;

const MAX_FRAMES: u64 = 60;

fn extension(path: &str) -> String {
    Path::new(path)
        .extension()
        .map(|extension| extension.to_string_lossy().to_lowercase())
        .unwrap_or_default()
}

pub fn format_of(path: &str) -> Option<Format> {
    Format::of_extension(&extension(path))
}

pub fn picture_kind(path: &str) -> Result<Kind> {
    Kind::named(&extension(path))
        .ok_or_else(|| Error::from(msg!("file-extension", extensions = "svg, png, gif")).within(path))
}

pub fn write(path: &str, app: App) -> Result<()> {
    let Some(format) = format_of(path) else {
        let unknown = |_| {
            Error::from(msg!("file-extension", extensions = "csv, json, md, tex, txt, svg, png, gif"))
                .within(path)
        };
        return write_picture(path, picture_kind(path).map_err(unknown)?, app);
    };
    let scene = app.session.scene.lasting(app.session.reached())?;
    let options = Options {
        fractions: app.fractions,
        ..Options::new(format, Locale { lang: app.profile.lang, ..Locale::default() })
    };
    write_atomically(path, |out| report::write(&scene, options, out, &|_, _| ()).map(drop))
}

/// The main chart at the cursor; for a GIF, on the way there too.
pub fn write_picture(path: &str, kind: Kind, mut app: App) -> Result<()> {
    let (studies, last, lang) = (Studies::default(), app.session.cursor(), app.profile.lang);
    // Every early step, then ever longer leaps, since less and less happens.
    let frames = last.min(MAX_FRAMES);
    let step_of = |frame: u64| {
        frame + ((last - frames) as f64 * (frame as f64 / frames.max(1) as f64).powi(4)).round() as u64
    };
    let picture = |t: u64| {
        app.session.go_to(t);
        let (plan, mut parts) = (app.session.plan(), Vec::new());
        parts.extend(
            describe::formulas(&plan.problem, &plan.tuning(t).terms).iter().map(|line| line.say(lang)),
        );
        let rate = |run: &Trace| {
            format!("{} {}", run.label, number::significant(run.plan.tuning(run.row.t).rate.value(), 4))
        };
        parts.push(match &app.session.traces()[..] {
            [_] => describe::tuning(plan, plan.tuning(t), describe::Rate::Given).say(lang),
            runs => format!("γ: {}", runs.iter().map(rate).collect::<Vec<_>>().join(", ")),
        });
        parts.insert(0, Message::from(format!("t = {t}")).say(lang));
        Picture::new(&app.stage(&studies), app.main_view(), parts.join(";  "))
    };
    let pictures: Vec<Picture> =
        (if kind == Kind::Gif { 0 } else { frames }..=frames).map(step_of).map(picture).collect();
    write_atomically(path, |out| figure::write(kind, &pictures, lang, out))
}
