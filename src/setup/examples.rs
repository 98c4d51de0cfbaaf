//! The bundled examples: setup files in `assets/examples`, in the order of their file names.

use super::{Origin, Setup};
use crate::message::{Error, Result};
use crate::msg;
use include_dir::{Dir, File, include_dir};
use std::path::Path;

pub(super) const DEFAULT: &str = "two-points";
static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/examples");

/// A file `NN-name.toml` that is compiled into the program.
pub struct BundledFile {
    pub name: &'static str,
    pub source: &'static str,
}

impl BundledFile {
    /// Those in `folder`, in the order of their numbers.
    pub fn all_in(folder: &'static Dir) -> Vec<Self> {
        let mut files: Vec<&File> = folder.files().collect();
        files.sort_by_key(|file| file.path().file_stem());
        files.into_iter().filter_map(Self::of).collect()
    }

    fn of(file: &'static File) -> Option<Self> {
        let stem = file.path().file_stem()?.to_str()?;
        let (_number, name) = stem.split_once('-')?;
        Some(Self { name, source: file.contents_utf8()? })
    }
}

pub fn names() -> Vec<&'static str> {
    BundledFile::all_in(&EXAMPLES).iter().map(|file| file.name).collect()
}

pub fn named(name: &str) -> Result<Setup> {
    let files = BundledFile::all_in(&EXAMPLES);
    let Some(file) = files.iter().find(|file| file.name.eq_ignore_ascii_case(name)) else {
        return Err(Error::from(msg!("example-unknown", name = name)).suggest(name, names()));
    };
    Setup::from_toml(file.source, Path::new(""), Origin::Example)
}
