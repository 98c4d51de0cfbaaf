//! An `authorized_keys` file, read as sshd reads it. A line that cannot be honoured lets nobody in, and
//! is named.

use crate::message::{Error, Message, text::clip};
use crate::msg;
use russh::keys::{Algorithm, PublicKey};

/// Options that only allow or forbid what this server never offers.
#[rustfmt::skip]
const HARMLESS_OPTIONS: [&str; 15] = [
    "agent-forwarding", "no-agent-forwarding", "port-forwarding", "no-port-forwarding", "x11-forwarding",
    "no-x11-forwarding", "user-rc", "no-user-rc", "permitopen", "permitlisten", "tunnel", "environment",
    "no-touch-required", "pty", "restrict",
];

#[derive(Default)]
pub struct AuthorizedKeys {
    pub keys: Vec<PublicKey>,
    /// Why each other line was passed over.
    pub complaints: Vec<Error>,
    pub has_malformed_lines: bool,
}

enum Refusal {
    Malformed,
    Unusable(Message),
}

impl AuthorizedKeys {
    pub fn read(text: &str) -> Self {
        let mut read = Self::default();
        for (line, number) in text.lines().map(str::trim).zip(1u64..) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let why = match key_on(line) {
                Ok(key) => {
                    read.keys.push(key);
                    continue;
                }
                Err(Refusal::Unusable(why)) => why,
                Err(Refusal::Malformed) => {
                    read.has_malformed_lines = true;
                    msg!("class-key-malformed")
                }
            };
            read.complaints.push(Error::from(why).within(msg!("file-line", line = number)));
        }
        read
    }
}

/// Whether gradus can sign or verify with this kind of key.
pub fn is_usable(algorithm: &Algorithm) -> bool {
    matches!(algorithm, Algorithm::Ed25519 | Algorithm::Ecdsa { .. })
}

fn key_on(line: &str) -> Result<PublicKey, Refusal> {
    let (options, key) = match leading_key(line) {
        Some(key) => (Vec::new(), key),
        None => {
            let (options, rest) = split_options(line).ok_or(Refusal::Malformed)?;
            (options, leading_key(rest).ok_or(Refusal::Malformed)?)
        }
    };
    if !is_usable(&key.algorithm()) {
        return Err(Refusal::Unusable(msg!("class-key-kind", kind = kind_of(&key.algorithm()))));
    }
    let has = |name: &str| options.iter().any(|option| option == name);
    let forbids_a_terminal = |option: &str| option == "restrict" && !has("pty");
    match options
        .iter()
        .find(|option| !HARMLESS_OPTIONS.contains(&option.as_str()) || forbids_a_terminal(option))
    {
        Some(option) => Err(Refusal::Unusable(msg!("class-key-limited", option = clip(option, 30)))),
        None => Ok(key),
    }
}

pub fn kind_of(algorithm: &Algorithm) -> String {
    if matches!(algorithm, Algorithm::Rsa { .. }) { "RSA".to_owned() } else { algorithm.to_string() }
}

fn leading_key(text: &str) -> Option<PublicKey> {
    let mut words = text.split_whitespace();
    PublicKey::from_openssh(&format!("{} {}", words.next()?, words.next()?)).ok()
}

/// The options' names in lower case, and what follows them. They end at the first space outside quotes.
fn split_options(line: &str) -> Option<(Vec<String>, &str)> {
    let mut names = Vec::new();
    let mut start = 0;
    let mut is_quoted = false;
    let mut previous = ' ';
    for (at, c) in line.char_indices() {
        if c == '"' && previous != '\\' {
            is_quoted = !is_quoted;
        } else if !is_quoted && (c == ',' || c.is_whitespace()) {
            names.push(line[start..at].split('=').next()?.to_lowercase());
            start = at + c.len_utf8();
            if c != ',' {
                return Some((names, &line[start..]));
            }
        }
        previous = c;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use russh::keys::PrivateKey;

    fn read(template: &str) -> (usize, Vec<String>) {
        let key = PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519)
            .unwrap()
            .public_key()
            .to_openssh()
            .unwrap();
        let read =
            AuthorizedKeys::read(&template.replace("TABBED", &key.replace(' ', " \t ")).replace("KEY", &key));
        (read.keys.len(), read.complaints.iter().map(|error| error.sentence(Default::default())).collect())
    }

    #[test]
    fn spacing_comments_and_harmless_options_do_not_matter() {
        let file = "# the class\n\n  TABBED\tana # at home\nno-X11-forwarding,environment=\"A=b \\\" c,from\"  KEY\nrestrict,pty KEY";
        assert_eq!(read(file), (3, Vec::new()));
    }

    #[test]
    fn a_limit_that_is_not_enforced_keeps_its_key_out() {
        for option in [
            "expiry-time=\"20200101\"",
            "From=\"10.0.0.1\"",
            "cert-authority",
            "command=\"ls\"",
            "no-pty",
            "restrict",
        ] {
            let (keys, complaints) = read(&format!("KEY\n{option} KEY"));
            let name = option.split('=').next().unwrap().to_lowercase();
            assert!(
                keys == 1 && complaints[0].starts_with("line 2") && complaints[0].contains(&name),
                "{complaints:?}"
            );
        }
    }

    #[test]
    fn a_bad_line_is_named_and_the_rest_are_kept() {
        let (keys, complaints) = read("ssh-ed25519 AAAA\nKEY\nfrom=\"open KEY");
        assert_eq!((keys, complaints.len()), (1, 2));
        assert!(complaints[1].starts_with("line 3"));
    }
}
