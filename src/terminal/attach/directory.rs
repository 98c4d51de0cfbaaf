//! Where a user's classes can be found: a small file for each, in their data folder.

use crate::host::files::data_folder;
use serde::{Deserialize, Serialize};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

pub(super) const VERSION: u64 = 1;

#[derive(Deserialize, Serialize)]
pub struct Listing {
    pub(super) version: u64,
    /// It is elsewhere, since the path of a socket has to be short.
    pub(super) socket: PathBuf,
    pub port: u16,
    pub record: Option<String>,
}

pub(super) fn folder() -> Option<PathBuf> {
    Some(data_folder()?.join("running"))
}

/// The latest first. Some may have been killed.
pub fn classes() -> Vec<Listing> {
    let mut found = Vec::new();
    for file in folder().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten() {
        let listing =
            fs::read(file.path()).ok().and_then(|json| serde_json::from_slice::<Listing>(&json).ok());
        let modified = file.metadata().and_then(|metadata| metadata.modified()).ok();
        found.extend(listing.map(|listing| (modified, listing)));
    }
    found.sort_by_key(|(modified, _)| *modified);
    found.into_iter().rev().map(|(_, listing)| listing).collect()
}

impl Listing {
    pub fn is_running(&self) -> bool {
        self.connect().is_some()
    }

    /// After a restart, anyone could have made a folder of that name.
    pub(super) fn connect(&self) -> Option<UnixStream> {
        let owner = fs::symlink_metadata(self.socket.parent()?).ok()?.uid();
        if owner != rustix::process::geteuid().as_raw() {
            return None;
        }
        UnixStream::connect(&self.socket).ok()
    }
}
