//! Who may come in, and the host's own key.

use super::authorized_keys::{AuthorizedKeys, is_usable, kind_of};
use crate::host::files::{io_error, read_text};
use crate::message::{Error, Result};
use crate::msg;
use crate::sync::locked;
use rand::seq::IndexedRandom;
use russh::keys::ssh_key::{LineEnding, sha2::Digest, sha2::Sha256};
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

pub struct Authenticator {
    /// Hashed, so that comparing takes the same time whatever the lengths.
    passcode: Mutex<Vec<u8>>,
    keys: Mutex<Vec<PublicKey>>,
    /// Why some lines of the keys' file let nobody in.
    pub complaints: Vec<Error>,
    guesses: Mutex<HashMap<IpAddr, (u32, Instant)>>,
}

/// What a student was let in with.
#[derive(Clone, Debug)]
pub enum Credential {
    /// Its hash.
    Passcode(Vec<u8>),
    Key(Box<PublicKey>),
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

impl Authenticator {
    pub fn new(passcode: &str, authorized_keys: Option<&str>) -> Result<Self> {
        let mut read = AuthorizedKeys::default();
        if let Some(path) = authorized_keys {
            read = AuthorizedKeys::read(&read_text(path)?);
            read.complaints = read.complaints.into_iter().map(|complaint| complaint.within(path)).collect();
        }
        // With not one key in it, it is most likely the wrong file.
        if read.has_malformed_lines && read.keys.is_empty() {
            return Err(read.complaints.swap_remove(0));
        }
        Ok(Self {
            passcode: Mutex::new(Sha256::digest(passcode).to_vec()),
            keys: Mutex::new(read.keys),
            complaints: read.complaints,
            guesses: Mutex::default(),
        })
    }

    pub fn takes_keys(&self) -> bool {
        !locked(&self.keys).is_empty()
    }

    pub fn accepts(&self, credential: &Credential) -> bool {
        match credential {
            Credential::Passcode(hash) => hash.ct_eq(&locked(&self.passcode)).into(),
            Credential::Key(key) => locked(&self.keys).iter().any(|known| known.key_data() == key.key_data()),
        }
    }

    /// Shuts out a removed student, who knows the passcode and may have a key. Returns the new passcode.
    pub fn shut_out(&self, credential: &Credential) -> String {
        if let Credential::Key(key) = credential {
            locked(&self.keys).retain(|known| known.key_data() != key.key_data());
        }
        let passcode = random_passcode();
        *locked(&self.passcode) = Sha256::digest(&passcode).to_vec();
        passcode
    }

    pub async fn admits(&self, from: IpAddr, passcode: &str) -> Option<Credential> {
        let credential = Credential::Passcode(Sha256::digest(passcode).to_vec());
        let right = self.accepts(&credential);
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
        right.then_some(credential)
    }
}

/// The key at `path`, made and stored for its owner alone if there is none.
pub fn host_key(path: &Path) -> Result<PrivateKey> {
    let name = path.to_string_lossy();
    if path.exists() {
        let key = PrivateKey::from_openssh(read_text(&name)?)
            .map_err(|_| Error::from(msg!("class-key-not-private")).within(&*name))?;
        let fault = if key.is_encrypted() {
            msg!("class-key-encrypted")
        } else if !is_usable(&key.algorithm()) {
            msg!("class-key-kind", kind = kind_of(&key.algorithm()))
        } else {
            return Ok(key);
        };
        return Err(Error::from(fault).within(&*name));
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
