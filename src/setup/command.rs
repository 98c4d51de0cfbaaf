//! The shell command that repeats a scene.

use super::{Entry, Scene};
use crate::message::text::printable;
use crate::setting::Value;

/// Besides letters and digits, what stands for itself inside `$'…'`.
const UNESCAPED_BYTES: &[u8] = b" .,;/-";

impl Scene {
    /// The arguments of the `gradus run` that gives these runs.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = vec!["run".to_owned()];
        arguments.extend(flags(&self.needed().as_flat_list()));
        arguments
    }

    pub fn command(&self) -> String {
        format!("gradus {}", shell_words(&self.arguments()))
    }
}

/// `entries` as the arguments of a command.
pub fn flags(entries: &[Entry]) -> Vec<String> {
    let mut arguments = Vec::new();
    for entry in entries {
        let flag = format!("--{}", entry.setting.name);
        match entry.value {
            Value::Flag(true) => arguments.push(flag),
            Value::Flag(false) => {}
            // On its own, such a value would be taken for another flag.
            _ if entry.text.starts_with("--") => arguments.push(format!("{flag}={}", entry.text)),
            _ => arguments.extend([flag, entry.text.clone()]),
        }
    }
    arguments
}

/// `arguments` on one line, quoted for a shell.
pub fn shell_words(arguments: &[String]) -> String {
    arguments.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// One shell word. A control character is written as an escape, so that it never reaches the terminal.
fn quoted(word: &str) -> String {
    if printable(word) == word {
        return shlex::try_quote(word).unwrap_or_default().into_owned();
    }
    let mut escaped = String::new();
    for byte in word.bytes() {
        if byte.is_ascii_alphanumeric() || UNESCAPED_BYTES.contains(&byte) {
            escaped.push(char::from(byte));
        } else {
            escaped += &format!("\\x{byte:02x}");
        }
    }
    format!("$'{escaped}'")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::{entries, scene};

    #[test]
    fn settings_come_in_the_order_of_the_table_and_rivals_last() {
        let scene = scene("lr=0.1 start=1 function=x*x --vs lr=0.2");
        let expected = ["run", "--function", "x*x", "--start", "1", "--lr", "0.1", "--vs", "lr=0.2"];
        assert_eq!(scene.arguments(), expected);
    }

    #[test]
    fn a_flag_is_written_only_if_it_is_on() {
        assert_eq!(flags(&entries("maximize standardize=no")), ["--maximize"]);
    }

    #[test]
    fn a_value_that_looks_like_a_flag_is_joined_to_its_own() {
        assert_eq!(flags(&entries("function=--x")), ["--function=--x"]);
    }

    #[test]
    fn a_control_character_is_escaped() {
        assert_eq!(quoted("a\x1b[2J b"), r"$'a\x1b\x5b2J b'");
    }
}
