//! What the program says: messages as data, worded later in each viewer's language.

mod catalogue;
mod error;
pub mod number;
mod spelling;
pub mod text;

pub use catalogue::Lang;
pub use error::{Error, Result};
pub use spelling::{Charset, Locale};
use std::borrow::Cow;

/// Builds a [`Message`] from a catalogue key and named arguments.
#[macro_export]
macro_rules! msg {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::message::Message::new($key)$(.with(stringify!($name), $value))*
    };
}

/// Something to say, in no language yet.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// An entry of the catalogues, and the values of its placeholders.
    Keyed {
        key: Cow<'static, str>,
        arguments: Vec<(&'static str, Message)>,
    },
    /// The same in every language: mathematics, or what a user wrote.
    Text(String),
    /// A whole number, which can select a plural form.
    Count(u64),
    List(Vec<Message>),
    /// Prose from an example or a lesson, which carries its own translations.
    Translated(Vec<(Lang, String)>),
}

impl Message {
    pub fn new(key: impl Into<Cow<'static, str>>) -> Self {
        Self::Keyed { key: key.into(), arguments: Vec::new() }
    }

    /// Gives the placeholder `name` its value.
    pub fn with(mut self, name: &'static str, value: impl Into<Message>) -> Self {
        if let Self::Keyed { arguments, .. } = &mut self {
            arguments.push((name, value.into()));
        }
        self
    }

    /// A comma-separated list, which ends in `…` if it is long.
    pub fn list<T: Into<Message>>(items: impl IntoIterator<Item = T>) -> Self {
        const MAX_ITEMS: usize = 24;
        let mut items: Vec<Message> = items.into_iter().take(MAX_ITEMS + 1).map(Into::into).collect();
        if let Some(excess) = items.get_mut(MAX_ITEMS) {
            *excess = "…".into();
        }
        Self::List(items)
    }

    pub fn say(&self, lang: Lang) -> String {
        match self {
            Self::Keyed { key, arguments } => catalogue::translate(lang, key, arguments),
            Self::Text(text) => text.clone(),
            Self::Count(count) => count.to_string(),
            Self::List(items) => items.iter().map(|item| item.say(lang)).collect::<Vec<_>>().join(", "),
            Self::Translated(versions) => {
                let version = versions.iter().find(|(language, _)| *language == lang).or(versions.first());
                version.map(|(_, prose)| text::printable(prose)).unwrap_or_default()
            }
        }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self::Text(text::printable(text))
    }
}

impl From<&String> for Message {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<u64> for Message {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl From<usize> for Message {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<f64> for Message {
    fn from(value: f64) -> Self {
        Self::Text(number::brief(value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_can_be_the_argument_of_another() {
        let message = msg!("within", context = 3usize, message = msg!("did-you-mean", name = "adam"));
        assert_eq!(message.say(Lang::En), "3: Did you mean adam?");
    }

    #[test]
    fn a_list_is_cut_after_twenty_four_items() {
        assert!(Message::list(1..=24usize).say(Lang::En).ends_with("23, 24"));
        assert!(Message::list(1..=99usize).say(Lang::En).ends_with("23, 24, …"));
    }

    #[test]
    fn prose_falls_back_to_its_first_translation() {
        let prose = Message::Translated(vec![(Lang::Es, "hola".into()), (Lang::En, "hello".into())]);
        assert_eq!(prose.say(Lang::En), "hello");
        assert_eq!(prose.say(Lang::Pt), "hola");
    }
}
