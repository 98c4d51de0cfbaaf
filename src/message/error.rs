//! Bad input: what is wrong, where, and what to try.

use super::{Lang, Message, text};
use crate::msg;
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    message: Message,
    place: Option<(String, Range<usize>)>,
    hints: Vec<Message>,
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self(Box::new(Details { message, place: None, hints: Vec::new() }))
    }
}

impl Error {
    /// An error at the bytes `span` of `source`.
    pub fn at(source: &str, span: Range<usize>, message: Message) -> Self {
        let mut error = Self::from(message);
        error.0.place = Some((source.to_owned(), span));
        error
    }

    pub fn hint(mut self, hint: Message) -> Self {
        self.0.hints = vec![hint];
        self
    }

    /// Adds a hint after any that it has.
    pub fn also(mut self, hint: Message) -> Self {
        self.0.hints.push(hint);
        self
    }

    /// Hints at the closest of `candidates`, if one is close enough to be a slip.
    pub fn suggest<'a>(self, typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match text::closest(typed, candidates) {
            Some(name) => self.hint(msg!("did-you-mean", name = name)),
            None => self,
        }
    }

    /// Says which setting, file or line the error belongs to.
    pub fn within(mut self, context: impl Into<Message>) -> Self {
        self.0.message = msg!("within", context = context, message = self.0.message.clone());
        self
    }

    pub fn sentence(&self, lang: Lang) -> String {
        let parts = [&self.0.message].into_iter().chain(&self.0.hints);
        parts.map(|part| part.say(lang)).collect::<Vec<_>>().join(" ")
    }

    /// The offending text and a line of carets under the place. `spell` adapts text to the terminal.
    pub fn underlined(&self, spell: impl Fn(&str) -> String) -> Option<[String; 2]> {
        const CONTEXT: usize = 30;
        let (source, span) = self.0.place.as_ref()?;
        let shown = |part: &str| spell(&text::printable(part));
        let before = shown(&text::tail(source.get(..span.start)?, CONTEXT));
        let place = shown(&text::clip(source.get(span.clone())?, CONTEXT));
        let after = shown(&text::clip(source.get(span.end..)?, CONTEXT));
        let carets = " ".repeat(before.width()) + &"^".repeat(place.width().max(1));
        Some([before + &place + &after, carets])
    }
}
