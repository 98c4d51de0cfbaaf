//! Who may come in.

use super::authorized_keys::AuthorizedKeys;
use crate::host::files::read_text;
use crate::message::{Error, Result};
use crate::sync::locked;
use rand::seq::IndexedRandom;
use russh::keys::PublicKey;
use russh::keys::ssh_key::sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use subtle::ConstantTimeEq;

/// Characters that cannot be mistaken for each other on a projector. Eight of them make 39 bits.
const PASSCODE_ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";
const PASSCODE_LENGTH: usize = 8;

const WRONG_GUESS_DELAY: Duration = Duration::from_secs(1);
/// Each recent wrong guess from an address delays its next verdict by this, up to `MAX_BACKOFF`. A class
/// behind one address therefore waits a little, and is never locked out.
const BACKOFF_PER_GUESS: Duration = Duration::from_millis(100);
const MAX_BACKOFF: Duration = Duration::from_secs(3);
/// An address's wrong guesses are forgotten this long after the last.
const GUESS_MEMORY: Duration = Duration::from_secs(60);

/// Checks passcodes and public keys, and slows down guessing.
pub struct Authenticator {
    /// Hashed, so that comparing takes the same time whatever the lengths.
    passcode_hash: Mutex<Vec<u8>>,
    keys: Mutex<Vec<PublicKey>>,
    /// Why some lines of the keys' file let nobody in.
    pub complaints: Vec<Error>,
    wrong_guesses: Mutex<HashMap<IpAddr, WrongGuesses>>,
}

struct WrongGuesses {
    count: u32,
    last: Instant,
}

/// What a student was let in with.
#[derive(Clone, Debug)]
pub enum Credential {
    /// Its hash.
    Passcode(Vec<u8>),
    Key(Box<PublicKey>),
}

impl Authenticator {
    /// `authorized_keys` is the path of a file in OpenSSH's format.
    pub fn new(passcode: &str, authorized_keys: Option<&str>) -> Result<Self> {
        let file = match authorized_keys {
            Some(path) => read_authorized_keys(path)?,
            None => AuthorizedKeys::default(),
        };
        Ok(Self {
            passcode_hash: Mutex::new(hash(passcode)),
            keys: Mutex::new(file.keys),
            complaints: file.complaints,
            wrong_guesses: Mutex::default(),
        })
    }

    pub fn takes_keys(&self) -> bool {
        !locked(&self.keys).is_empty()
    }

    /// Whether the credential is valid now.
    pub fn accepts(&self, credential: &Credential) -> bool {
        match credential {
            Credential::Passcode(hash) => hash.ct_eq(&locked(&self.passcode_hash)).into(),
            Credential::Key(key) => locked(&self.keys).iter().any(|known| known.key_data() == key.key_data()),
        }
    }

    /// Shuts out a removed student, who knows the passcode and may have a key. Returns the new passcode.
    pub fn shut_out(&self, credential: &Credential) -> String {
        if let Credential::Key(key) = credential {
            locked(&self.keys).retain(|known| known.key_data() != key.key_data());
        }
        let passcode = random_passcode();
        *locked(&self.passcode_hash) = hash(&passcode);
        passcode
    }

    /// The credential, if `passcode` is right. The answer comes late to an address that has been guessing.
    pub async fn check_passcode(&self, from: IpAddr, passcode: &str) -> Option<Credential> {
        let credential = Credential::Passcode(hash(passcode));
        let is_right = self.accepts(&credential);
        let delay = self.record_guess(from, is_right);
        tokio::time::sleep(delay).await;
        is_right.then_some(credential)
    }

    /// Returns how long the verdict on this guess must wait.
    fn record_guess(&self, from: IpAddr, is_right: bool) -> Duration {
        let mut wrong_guesses = locked(&self.wrong_guesses);
        wrong_guesses.retain(|_, guesses| guesses.last.elapsed() < GUESS_MEMORY);
        let earlier = wrong_guesses.get(&from).map_or(0, |guesses| guesses.count);
        let backoff = BACKOFF_PER_GUESS.saturating_mul(earlier).min(MAX_BACKOFF);
        if is_right {
            return backoff;
        }
        wrong_guesses.insert(from, WrongGuesses { count: earlier.saturating_add(1), last: Instant::now() });
        backoff + WRONG_GUESS_DELAY
    }
}

fn hash(passcode: &str) -> Vec<u8> {
    Sha256::digest(passcode).to_vec()
}

pub fn random_passcode() -> String {
    let mut passcode = String::new();
    for _ in 0..PASSCODE_LENGTH {
        if let Some(&byte) = PASSCODE_ALPHABET.choose(&mut rand::rng()) {
            passcode.push(char::from(byte));
        }
    }
    passcode
}

fn read_authorized_keys(path: &str) -> Result<AuthorizedKeys> {
    let mut file = AuthorizedKeys::read(&read_text(path)?);
    file.complaints = file.complaints.into_iter().map(|complaint| complaint.within(path)).collect();
    // With not one key in it, it is most likely the wrong file.
    if file.has_malformed_lines && file.keys.is_empty() {
        return Err(file.complaints.swap_remove(0));
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_guesses_delay_only_their_own_address_and_only_so_far() {
        let authenticator = Authenticator::new("secret", None).unwrap();
        let guesser = IpAddr::from([192, 0, 2, 1]);
        let neighbour = IpAddr::from([192, 0, 2, 2]);
        let mut delays = Vec::new();
        for _ in 0..50 {
            delays.push(authenticator.record_guess(guesser, false).as_millis());
        }
        assert_eq!(delays[..3], [1_000, 1_100, 1_200]);
        assert_eq!(authenticator.record_guess(guesser, true), Duration::from_secs(3));
        assert_eq!(authenticator.record_guess(neighbour, true), Duration::ZERO);
    }

    #[test]
    fn shutting_a_student_out_changes_the_passcode() {
        let authenticator = Authenticator::new("secret", None).unwrap();
        let old = Credential::Passcode(hash("secret"));
        assert!(authenticator.accepts(&old));
        let new = Credential::Passcode(hash(&authenticator.shut_out(&old)));
        assert!(!authenticator.accepts(&old));
        assert!(authenticator.accepts(&new));
    }
}
