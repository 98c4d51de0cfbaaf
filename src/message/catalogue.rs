//! The languages, and their catalogues in `assets/messages`.

use super::Message;
use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use std::sync::OnceLock;

/// Fluent keeps numbers as floats, which would round a larger count.
const MAX_EXACT_COUNT: u64 = (1 << f64::MANTISSA_DIGITS) - 1;

/// A language that every message is translated into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Lang {
    #[default]
    En,
    Es,
    Pt,
}

impl Lang {
    pub const ALL: [Self; 3] = [Self::En, Self::Es, Self::Pt];

    pub fn code(self) -> &'static str {
        match self {
            Self::En => "en",
            Self::Es => "es",
            Self::Pt => "pt",
        }
    }

    /// Reads a language code or a locale such as `pt_BR.UTF-8`.
    pub fn from_locale(locale: &str) -> Option<Self> {
        let code = locale.split(['_', '-', '.', '@']).next()?;
        Self::ALL.into_iter().find(|lang| code.eq_ignore_ascii_case(lang.code()))
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    /// The text of its Fluent file.
    pub fn catalogue(self) -> &'static str {
        match self {
            Self::En => include_str!("../../assets/messages/en.ftl"),
            Self::Es => include_str!("../../assets/messages/es.ftl"),
            Self::Pt => include_str!("../../assets/messages/pt.ftl"),
        }
    }

    /// The catalogue, parsed when it is first needed.
    fn bundle(self) -> &'static FluentBundle<FluentResource> {
        static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; Lang::ALL.len()] =
            [const { OnceLock::new() }; Lang::ALL.len()];
        BUNDLES[self as usize].get_or_init(|| self.parse_catalogue())
    }

    fn parse_catalogue(self) -> FluentBundle<FluentResource> {
        let locales = self.code().parse().into_iter().collect();
        let mut bundle = FluentBundle::new_concurrent(locales);
        // Otherwise Fluent puts direction marks around each argument.
        bundle.set_use_isolating(false);
        let resource = match FluentResource::try_new(self.catalogue().into()) {
            Ok(resource) => resource,
            Err((valid_entries, _errors)) => valid_entries,
        };
        bundle.add_resource_overriding(resource);
        bundle
    }
}

/// The message `key` in `lang`, with its arguments filled in.
pub(super) fn translate(lang: Lang, key: &str, arguments: &[(&'static str, Message)]) -> String {
    let bundle = lang.bundle();
    let Some(pattern) = bundle.get_message(key).and_then(|message| message.value()) else {
        debug_assert!(false, "no message {key} in {lang:?}");
        return key.to_owned();
    };
    let mut values = FluentArgs::new();
    for (name, argument) in arguments {
        match argument {
            Message::Count(count) if *count <= MAX_EXACT_COUNT => values.set(*name, *count),
            other => values.set(*name, other.say(lang)),
        }
    }
    let mut errors = Vec::new();
    let text = bundle.format_pattern(pattern, Some(&values), &mut errors).into_owned();
    debug_assert!(errors.is_empty(), "{key}: {errors:?}");
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locale_is_read_by_its_language() {
        assert_eq!(Lang::from_locale("pt_BR.UTF-8"), Some(Lang::Pt));
        assert_eq!(Lang::from_locale("ES-mx"), Some(Lang::Es));
        assert_eq!(Lang::from_locale("C.UTF-8"), None);
    }

    #[test]
    fn the_first_language_follows_the_last() {
        assert_eq!(Lang::En.next(), Lang::Es);
        assert_eq!(Lang::ALL.last().unwrap().next(), Lang::En);
    }

    #[test]
    fn a_count_too_large_for_a_float_keeps_every_digit() {
        let text = translate(Lang::En, "did-you-mean", &[("name", Message::Count(9_007_199_254_740_993))]);
        assert_eq!(text, "Did you mean 9007199254740993?");
    }
}
