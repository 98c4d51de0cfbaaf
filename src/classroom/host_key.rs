//! The key by which students know the host.

use super::authorized_keys::unsupported_algorithm;
use crate::host::files::{io_error, read_text};
use crate::host::output::{not_written, written_beside};
use crate::message::{Error, Result};
use crate::msg;
use russh::keys::ssh_key::{self, LineEnding};
use russh::keys::{Algorithm, PrivateKey};
use std::io;
use std::path::Path;

/// The key at `path`, made and stored for its owner alone if there is none.
pub fn host_key(path: &Path) -> Result<PrivateKey> {
    let name = path.to_string_lossy();
    if path.exists() {
        let text = read_text(&name)?;
        return parse_host_key(&text).map_err(|error| error.within(&*name));
    }
    let failed =
        |error: ssh_key::Error| Error::from(msg!("class-bad-key", reason = error.to_string())).within(&*name);
    let key = PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519).map_err(failed)?;
    let text = key.to_openssh(LineEnding::LF).map_err(failed)?;
    match create_private_file(path, &text) {
        Ok(()) => Ok(key),
        // Another class has made one in the meantime.
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists && path.exists() => host_key(path),
        Err(error) => Err(not_written(io_error(&error), &name)),
    }
}

fn parse_host_key(text: &str) -> Result<PrivateKey> {
    let key = PrivateKey::from_openssh(text).map_err(|_| msg!("class-key-not-private"))?;
    if key.is_encrypted() {
        return Err(msg!("class-key-encrypted").into());
    }
    if let Some(why) = unsupported_algorithm(&key.algorithm()) {
        return Err(why.into());
    }
    Ok(key)
}

/// Fails if the file exists.
fn create_private_file(path: &Path, text: &str) -> io::Result<()> {
    written_beside(path, |out| out.write_all(text.as_bytes()))?.persist_noclobber(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_key_is_made_once_and_then_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("gradus").join("host_key");
        assert_eq!(host_key(&path).unwrap().public_key(), host_key(&path).unwrap().public_key());
    }

    #[test]
    fn classes_that_open_at_once_come_to_share_one_key() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("host_key");
        let keys = std::thread::scope(|scope| {
            let openings = [(); 8].map(|()| scope.spawn(|| host_key(&path).unwrap()));
            openings.map(|opening| opening.join().unwrap())
        });
        assert!(keys.iter().all(|key| key.public_key() == keys[0].public_key()));
    }
}
