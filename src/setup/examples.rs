//! The bundled examples: setup files in `assets/examples`, in the order of their file names.

use super::{Origin, Setup};
use crate::message::{Error, Result};
use crate::msg;
use include_dir::{Dir, include_dir};
use std::path::Path;

pub const DEFAULT: &str = "two-points";
static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/examples");

/// The name and the text of each `NN-name.toml` in `folder`.
pub fn bundled(folder: &'static Dir) -> Vec<(&'static str, &'static str)> {
    let mut files: Vec<_> = folder
        .files()
        .filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
        .collect();
    files.sort_unstable();
    files.into_iter().filter_map(|(stem, source)| Some((stem.split_once('-')?.1, source))).collect()
}

pub fn names() -> Vec<&'static str> {
    bundled(&EXAMPLES).into_iter().map(|(name, _)| name).collect()
}

pub fn named(name: &str) -> Result<Setup> {
    let found = bundled(&EXAMPLES).into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let unknown = || Error::from(msg!("example-unknown", name = name)).suggest(name, names());
    Setup::from_toml(found.ok_or_else(unknown)?.1, Path::new(""), Origin::Example)
}
