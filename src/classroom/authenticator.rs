//! Who may come in.

use super::authorized_keys::AuthorizedKeys;
use super::passcodes::random_passcode;
use crate::class_list::plain;
use crate::host::files::read_text;
use crate::message::{Error, Result, text};
use crate::record::{Ledger, ListedStudent};
use crate::sync::locked;
use russh::keys::ssh_key::sha2::{Digest, Sha256};
use russh::keys::{HashAlg, PublicKey};
use std::collections::{BTreeSet, HashMap};
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use subtle::ConstantTimeEq;

/// Of a name that is on no list.
const MAX_NAME_LENGTH: usize = 16;
/// Of a user name that is held against a list.
const MAX_USER_BYTES: usize = 512;

const WRONG_GUESS_DELAY: Duration = Duration::from_secs(1);
/// Each recent wrong guess from an address delays its next verdict by this, up to `MAX_BACKOFF`. A class
/// behind one address therefore waits a little, and is never locked out.
const BACKOFF_PER_GUESS: Duration = Duration::from_millis(100);
const MAX_BACKOFF: Duration = Duration::from_secs(3);
/// An address's wrong guesses are forgotten this long after the last.
const GUESS_MEMORY: Duration = Duration::from_secs(60);

/// Checks passcodes and public keys, and slows down guessing.
pub struct Authenticator {
    /// Empty if the class has one passcode for all.
    list: Vec<ListedStudent>,
    keys: Vec<PublicKey>,
    locks: Mutex<Locks>,
    /// Why some lines of the keys' file let nobody in.
    pub complaints: Vec<Error>,
    wrong_guesses: Mutex<HashMap<IpAddr, WrongGuesses>>,
}

/// What a removal changes.
struct Locks {
    /// The class's, if it has no list.
    passcode: Option<String>,
    removed: BTreeSet<String>,
    /// Fingerprints.
    shut_out_keys: BTreeSet<String>,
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

impl Credential {
    /// The fingerprint, if it is a key.
    pub fn key(&self) -> Option<String> {
        if let Self::Key(key) = self { Some(key.fingerprint(HashAlg::Sha256).to_string()) } else { None }
    }
}

impl Authenticator {
    /// With the record's passcodes. `authorized_keys` is the path of a file in OpenSSH's format.
    pub fn new(ledger: &Ledger, authorized_keys: Option<&str>) -> Result<Self> {
        let file = match authorized_keys {
            Some(path) => read_authorized_keys(path)?,
            None => AuthorizedKeys::default(),
        };
        let locks = Locks {
            passcode: ledger.passcode.clone(),
            removed: ledger.removed.clone(),
            shut_out_keys: ledger.shut_out_keys.clone(),
        };
        Ok(Self {
            list: ledger.list.clone(),
            keys: file.keys,
            locks: Mutex::new(locks),
            complaints: file.complaints,
            wrong_guesses: Mutex::default(),
        })
    }

    pub fn takes_keys(&self) -> bool {
        !self.keys.is_empty()
    }

    /// The name that `user` may ask for with this credential, if it is valid now.
    pub fn login_for(&self, user: &str, credential: &Credential) -> Option<String> {
        let locks = locked(&self.locks);
        if credential.key().is_some_and(|key| locks.shut_out_keys.contains(&key)) {
            return None;
        }
        if self.list.is_empty() {
            return self.proves(credential, locks.passcode.as_ref()?, |_| true).then(|| unlisted_name(user));
        }
        let typed = plain(&user[..user.floor_char_boundary(MAX_USER_BYTES)]);
        let mut called = self.list.iter().filter(|student| is_called(student, &typed));
        // On a list, a key is only for the student whom its comment names.
        let student = called.find(|student| {
            self.proves(credential, &student.passcode, |key| owner_of(key) == student.login)
        })?;
        (!locks.removed.contains(&student.login)).then(|| student.login.clone())
    }

    fn proves(
        &self,
        credential: &Credential,
        passcode: &str,
        is_theirs: impl Fn(&PublicKey) -> bool,
    ) -> bool {
        match credential {
            // Hashes are compared, so that it takes the same time whatever the lengths.
            Credential::Passcode(given) => given.ct_eq(&hash(passcode)).into(),
            Credential::Key(key) => {
                self.keys.iter().any(|known| known.key_data() == key.key_data() && is_theirs(known))
            }
        }
    }

    /// Shuts out a removed student, who may have a key. If they know the class's passcode, returns its new one.
    pub fn shut_out(&self, login: &str, key: Option<String>) -> Option<String> {
        let mut locks = locked(&self.locks);
        locks.shut_out_keys.extend(key);
        locks.removed.insert(login.to_owned());
        locks.passcode = self.list.is_empty().then(random_passcode);
        locks.passcode.clone()
    }

    pub fn let_back(&self, login: &str, key: Option<&str>) {
        let mut locks = locked(&self.locks);
        locks.removed.remove(login);
        locks.shut_out_keys.retain(|shut_out| Some(shut_out.as_str()) != key);
    }

    /// The credential, if `passcode` is right. The answer comes late to an address that has been guessing.
    pub async fn check_passcode(&self, from: IpAddr, user: &str, passcode: &str) -> Option<Credential> {
        let credential = Credential::Passcode(hash(passcode));
        let is_right = self.login_for(user, &credential).is_some();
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

/// The part of a user name that is safe to show on the teacher's screen.
fn unlisted_name(user: &str) -> String {
    let is_safe = |c: &char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    let name: String = user.chars().filter(is_safe).take(MAX_NAME_LENGTH).collect();
    if name.is_empty() { "student".to_owned() } else { text::folded(&name) }
}

/// By their login, or by their name however it is spaced or accented. A login may end in a number that the name lacks.
fn is_called(student: &ListedStudent, typed: &str) -> bool {
    student.login == typed || student.login.starts_with(typed) && plain(&student.name) == typed
}

/// `ana-garcia` for `ana.garcia@laptop`.
fn owner_of(key: &PublicKey) -> String {
    plain(key.comment().as_str_lossy().split('@').next().unwrap_or_default())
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

    fn open_to_all() -> Authenticator {
        let mut ledger = Ledger::default();
        ledger.passcode = Some("secret".into());
        Authenticator::new(&ledger, None).unwrap()
    }

    /// The record also has a passcode for all, from before it had a list.
    fn with_a_list() -> Authenticator {
        let listed = |login: &str, name: &str| ListedStudent {
            login: login.into(),
            name: name.into(),
            passcode: format!("of {name}"),
        };
        let list = vec![listed("jose-sa", "José Sá"), listed("jose-sa-2", "Jose Sa"), listed("ana", "Ana")];
        Authenticator { list, ..open_to_all() }
    }

    fn login(authenticator: &Authenticator, user: &str, passcode: &str) -> Option<String> {
        authenticator.login_for(user, &Credential::Passcode(hash(passcode)))
    }

    #[test]
    fn a_name_on_no_list_is_short_and_has_no_controls() {
        let name = |user| login(&open_to_all(), user, "secret").unwrap();
        assert_eq!(name("José.m\x1b[2J"), "josé.m2j");
        assert_eq!(name("abcdefghijklmnopqrstuvwxyz"), "abcdefghijklmnop");
    }

    #[test]
    fn on_a_list_a_name_opens_only_to_its_own_passcode() {
        let authenticator = with_a_list();
        assert_eq!(login(&authenticator, "José.Sá", "of José Sá").unwrap(), "jose-sa");
        assert_eq!(login(&authenticator, "Jose Sa", "of Jose Sa").unwrap(), "jose-sa-2");
        for (user, passcode) in
            [("ana", "of José Sá"), ("ana", "secret"), ("eve", "of Ana"), ("", "of Ana"), ("an", "of Ana")]
        {
            assert_eq!(login(&authenticator, user, passcode), None, "{user} {passcode}");
        }
    }

    #[test]
    fn on_a_list_a_key_is_only_for_the_student_whom_it_names() {
        let private =
            russh::keys::PrivateKey::random(&mut rand::rng(), russh::keys::Algorithm::Ed25519).unwrap();
        let line = format!("{} Ana@laptop", private.public_key().to_openssh().unwrap());
        let authenticator = Authenticator { keys: AuthorizedKeys::read(&line).keys, ..with_a_list() };
        let key = Credential::Key(private.public_key().clone().into());
        assert_eq!(
            ["ana", "jose-sa"].map(|user| authenticator.login_for(user, &key)),
            [Some("ana".into()), None]
        );
    }

    #[test]
    fn on_a_list_a_removal_shuts_out_one_student_until_they_are_let_back() {
        let authenticator = with_a_list();
        assert_eq!(authenticator.shut_out("ana", None), None);
        assert!(login(&authenticator, "ana", "of Ana").is_none());
        assert!(login(&authenticator, "jose-sa", "of José Sá").is_some());
        authenticator.let_back("ana", None);
        assert!(login(&authenticator, "ana", "of Ana").is_some());
    }

    #[test]
    fn wrong_guesses_delay_only_their_own_address_and_only_so_far() {
        let authenticator = open_to_all();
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
        let authenticator = open_to_all();
        let new = authenticator.shut_out("eve", None).unwrap();
        assert!(login(&authenticator, "ana", "secret").is_none());
        assert!(login(&authenticator, "ana", &new).is_some());
    }
}
