//! An `authorized_keys` file, read as sshd reads it. A line that cannot be honoured lets nobody in, and
//! is named.

use crate::message::text::clip;
use crate::message::{Error, Message};
use crate::msg;
use russh::keys::{Algorithm, PublicKey};

/// Options that only allow or forbid what this server never offers.
#[rustfmt::skip]
const HARMLESS_OPTIONS: [&str; 15] = [
    "agent-forwarding", "no-agent-forwarding", "port-forwarding", "no-port-forwarding", "x11-forwarding",
    "no-x11-forwarding", "user-rc", "no-user-rc", "permitopen", "permitlisten", "tunnel", "environment",
    "no-touch-required", "pty", "restrict",
];
const MAX_OPTION_NAME_WIDTH: usize = 30;

#[derive(Default)]
pub struct AuthorizedKeys {
    pub keys: Vec<PublicKey>,
    /// Why each other line was passed over.
    pub complaints: Vec<Error>,
    pub has_malformed_lines: bool,
}

impl AuthorizedKeys {
    pub fn read(text: &str) -> Self {
        let mut file = Self::default();
        for (index, line) in text.lines().enumerate() {
            let line = line.trim();
            if !line.is_empty() && !line.starts_with('#') {
                file.add_line(line, index + 1);
            }
        }
        file
    }

    fn add_line(&mut self, line: &str, number: usize) {
        let Some(line) = KeyLine::parse(line) else {
            self.has_malformed_lines = true;
            self.complain(msg!("class-key-malformed"), number);
            return;
        };
        match line.objection() {
            Some(why) => self.complain(why, number),
            None => self.keys.push(line.key),
        }
    }

    fn complain(&mut self, why: Message, line_number: usize) {
        self.complaints.push(Error::from(why).within(msg!("file-line", line = line_number)));
    }
}

/// Why gradus cannot sign or verify with this kind of key. None if it can.
pub fn unsupported_algorithm(algorithm: &Algorithm) -> Option<Message> {
    let kind = match algorithm {
        Algorithm::Ed25519 | Algorithm::Ecdsa { .. } => return None,
        Algorithm::Rsa { .. } => "RSA".to_owned(),
        _ => algorithm.to_string(),
    };
    Some(msg!("class-key-kind", kind = kind))
}

/// `[options] algorithm key [comment]`
struct KeyLine {
    /// Only their names, in lower case.
    options: Vec<String>,
    key: PublicKey,
}

impl KeyLine {
    fn parse(line: &str) -> Option<Self> {
        if let Some(key) = leading_key(line) {
            return Some(Self { options: Vec::new(), key });
        }
        let (options, rest) = split_options(line)?;
        Some(Self { options, key: leading_key(rest)? })
    }

    /// Why the line cannot be honoured, if it cannot.
    fn objection(&self) -> Option<Message> {
        if let Some(why) = unsupported_algorithm(&self.key.algorithm()) {
            return Some(why);
        }
        let limit = self.options.iter().find(|option| !self.is_harmless(option))?;
        Some(msg!("class-key-limited", option = clip(limit, MAX_OPTION_NAME_WIDTH)))
    }

    fn is_harmless(&self, option: &str) -> bool {
        let forbids_a_terminal = option == "restrict" && !self.options.iter().any(|other| other == "pty");
        HARMLESS_OPTIONS.contains(&option) && !forbids_a_terminal
    }
}

fn leading_key(text: &str) -> Option<PublicKey> {
    let mut words = text.split_whitespace();
    let algorithm = words.next()?;
    let base64 = words.next()?;
    let mut key = PublicKey::from_openssh(&format!("{algorithm} {base64}")).ok()?;
    key.set_comment(words.collect::<Vec<_>>().join(" "));
    Some(key)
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
            let option = &line[start..at];
            let name = option.split_once('=').map_or(option, |(name, _)| name);
            names.push(name.to_lowercase());
            start = at + c.len_utf8();
            if c.is_whitespace() {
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
    use crate::message::Lang;
    use russh::keys::PrivateKey;

    /// The number of keys and the complaints, with a key in place of each KEY and TABBED.
    fn read(template: &str) -> (usize, Vec<String>) {
        let private_key = PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519).unwrap();
        let key = private_key.public_key().to_openssh().unwrap();
        let text = template.replace("TABBED", &key.replace(' ', " \t ")).replace("KEY", &key);
        let file = AuthorizedKeys::read(&text);
        (file.keys.len(), file.complaints.iter().map(|error| error.sentence(Lang::En)).collect())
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
            assert_eq!(keys, 1);
            assert!(complaints[0].starts_with("line 2") && complaints[0].contains(&name), "{complaints:?}");
        }
    }

    #[test]
    fn a_bad_line_is_named_and_the_rest_are_kept() {
        let (keys, complaints) = read("ssh-ed25519 AAAA\nKEY\nfrom=\"open KEY");
        assert_eq!((keys, complaints.len()), (1, 2));
        assert!(complaints[1].starts_with("line 3"));
    }
}
