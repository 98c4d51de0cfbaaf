//! Who may come in, and the host's own key.

use crate::host::files::{io_error, read_text};
use crate::message::{Error, Result};
use crate::msg;
use crate::studies::locked;
use rand::seq::IndexedRandom;
use russh::keys::ssh_key::{AuthorizedKeys, LineEnding, sha2::Digest, sha2::Sha256};
use russh::keys::{Algorithm, PrivateKey, PublicKey};
use std::collections::HashMap;
use std::io::Write;
use std::net::IpAddr;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use subtle::ConstantTimeEq;

const WRONG_GUESS: Duration = Duration::from_secs(1);
/// Each recent wrong guess from an address delays its next verdict by this, up to the cap. A class
/// behind one address therefore waits a little, and is never locked out.
const FOR_EACH_GUESS: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(3);
const REMEMBERED: Duration = Duration::from_secs(60);

pub struct Door {
    /// Hashed, so that comparing takes the same time whatever the lengths.
    passcode: Vec<u8>,
    keys: Vec<PublicKey>,
    guesses: Mutex<HashMap<IpAddr, (u32, Instant)>>,
}

fn bad_key(path: &str) -> impl Fn(russh::keys::ssh_key::Error) -> Error {
    move |error| Error::from(msg!("class-bad-key", reason = error.to_string())).within(path)
}

/// Eight characters that cannot be mistaken for each other on a projector: 39 bits.
pub fn random_passcode() -> String {
    (0..8)
        .filter_map(|_| b"abcdefghjkmnpqrstuvwxyz23456789".choose(&mut rand::rng()).copied().map(char::from))
        .collect()
}

impl Door {
    pub fn new(passcode: &str, authorized_keys: Option<&str>) -> Result<Self> {
        let read = |path: &str| {
            let text = read_text(path)?;
            AuthorizedKeys::new(&text)
                .map(|entry| entry.map(|entry| entry.public_key().clone()).map_err(bad_key(path)))
                .collect::<Result<Vec<_>>>()
        };
        let keys = authorized_keys.map(read).transpose()?.unwrap_or_default();
        Ok(Self { passcode: Sha256::digest(passcode).to_vec(), keys, guesses: Mutex::default() })
    }

    pub fn takes_keys(&self) -> bool {
        !self.keys.is_empty()
    }

    pub fn knows(&self, key: &PublicKey) -> bool {
        self.keys.iter().any(|known| known.key_data() == key.key_data())
    }

    pub async fn admits(&self, from: IpAddr, passcode: &str) -> bool {
        let right: bool = Sha256::digest(passcode).as_slice().ct_eq(&self.passcode).into();
        let earlier = {
            let mut guesses = locked(&self.guesses);
            guesses.retain(|_, (_, last)| last.elapsed() < REMEMBERED);
            let earlier = guesses.get(&from).map_or(0, |(count, _)| *count);
            if !right {
                guesses.insert(from, (earlier.saturating_add(1), Instant::now()));
            }
            earlier
        };
        tokio::time::sleep(
            (FOR_EACH_GUESS * earlier.min(1_000)).min(LONGEST_WAIT)
                + if right { Duration::ZERO } else { WRONG_GUESS },
        )
        .await;
        right
    }
}

/// The key at `path`, made and stored for its owner alone if there is none.
pub fn host_key(path: &Path) -> Result<PrivateKey> {
    let name = path.to_string_lossy();
    if path.exists() {
        return PrivateKey::from_openssh(read_text(&name)?).map_err(bad_key(&name));
    }
    let key = PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519).map_err(bad_key(&name))?;
    let text = key.to_openssh(LineEnding::LF).map_err(bad_key(&name))?;
    let store = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // A temporary file is made with mode 0600.
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.persist_noclobber(path).map_err(|failure| failure.error)
    };
    store().map(|_| key).map_err(|error| io_error(&error).within(msg!("file-not-written", path = &*name)))
}
