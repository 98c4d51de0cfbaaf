//! Bad input: what is wrong, where, and what to try.

use super::{Lang, Message, text};
use crate::msg;
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

pub type Result<T> = std::result::Result<T, Error>;

/// A message for the user, with any hints and the place that it is about. It is boxed to keep a
/// [`Result`] small.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    details: Box<ErrorDetails>,
}

#[derive(Clone, Debug, PartialEq)]
struct ErrorDetails {
    message: Message,
    location: Option<ErrorLocation>,
    hints: Vec<Message>,
}

/// The bytes `span` of the text `source`.
#[derive(Clone, Debug, PartialEq)]
struct ErrorLocation {
    source: String,
    span: Range<usize>,
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self { details: Box::new(ErrorDetails { message, location: None, hints: Vec::new() }) }
    }
}

impl Error {
    /// An error at the bytes `span` of `source`.
    pub fn at(source: &str, span: Range<usize>, message: Message) -> Self {
        let mut error = Self::from(message);
        error.details.location = Some(ErrorLocation { source: source.to_owned(), span });
        error
    }

    /// Replaces any hints that it has.
    pub fn hint(mut self, hint: Message) -> Self {
        self.details.hints = vec![hint];
        self
    }

    /// Adds a hint after any that it has.
    pub fn also(mut self, hint: Message) -> Self {
        self.details.hints.push(hint);
        self
    }

    /// Hints at the closest of `candidates`, if one is close enough to be a typo.
    pub fn suggest<'a>(self, typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match text::closest(typed, candidates) {
            Some(name) => self.hint(msg!("did-you-mean", name = name)),
            None => self,
        }
    }

    /// Says which setting, file or line the error belongs to.
    pub fn within(mut self, context: impl Into<Message>) -> Self {
        self.details.message = msg!("within", context = context, message = self.details.message.clone());
        self
    }

    /// The message and then the hints.
    pub fn sentence(&self, lang: Lang) -> String {
        let parts = std::iter::once(&self.details.message).chain(&self.details.hints);
        parts.map(|part| part.say(lang)).collect::<Vec<_>>().join(" ")
    }

    /// The offending text and a line of carets under the place. `spell` adapts text to the terminal.
    pub fn underlined(&self, spell: impl Fn(&str) -> String) -> Option<[String; 2]> {
        const MAX_PART_COLUMNS: usize = 30;
        let ErrorLocation { source, span } = self.details.location.as_ref()?;
        let shown = |part: &str| spell(&text::printable(part));
        let before = shown(&text::tail(source.get(..span.start)?, MAX_PART_COLUMNS));
        let place = shown(&text::clip(source.get(span.clone())?, MAX_PART_COLUMNS));
        let after = shown(&text::clip(source.get(span.end..)?, MAX_PART_COLUMNS));
        let carets = " ".repeat(before.width()) + &"^".repeat(place.width().max(1));
        Some([before + &place + &after, carets])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error() -> Error {
        Message::from("Wrong.").into()
    }

    #[test]
    fn a_hint_replaces_the_last_unless_it_is_added() {
        let error = error().hint("One.".into()).hint("Two.".into()).also("Three.".into());
        assert_eq!(error.sentence(Lang::En), "Wrong. Two. Three.");
    }

    #[test]
    fn a_typo_gets_a_suggestion() {
        assert_eq!(error().suggest("adan", ["gd", "adam"]).sentence(Lang::En), "Wrong. Did you mean adam?");
    }

    #[test]
    fn the_context_comes_first() {
        assert_eq!(error().within("--lr").sentence(Lang::En), "--lr: Wrong.");
    }

    #[test]
    fn an_empty_place_still_gets_a_caret() {
        let error = Error::at("x +", 3..3, "Wrong.".into());
        assert_eq!(error.underlined(str::to_owned).unwrap(), ["x +", "   ^"]);
    }

    #[test]
    fn a_long_source_is_cut_around_the_place() {
        let error = Error::at(&("a".repeat(100) + "?"), 100..101, "Wrong.".into());
        let [excerpt, _] = error.underlined(str::to_owned).unwrap();
        assert_eq!(excerpt, format!("…{}?", "a".repeat(29)));
    }
}
