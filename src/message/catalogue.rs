//! The languages, and their catalogues in `assets/messages`.

use super::Message;
use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use std::sync::OnceLock;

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
        ["en", "es", "pt"][self as usize]
    }

    /// Reads a language code or a locale such as `pt_BR.UTF-8`.
    pub fn from_locale(locale: &str) -> Option<Self> {
        let code = locale.split(['_', '-', '.', '@']).next()?;
        Self::ALL.into_iter().find(|lang| code.eq_ignore_ascii_case(lang.code()))
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    pub fn catalogue(self) -> &'static str {
        match self {
            Self::En => include_str!("../../assets/messages/en.ftl"),
            Self::Es => include_str!("../../assets/messages/es.ftl"),
            Self::Pt => include_str!("../../assets/messages/pt.ftl"),
        }
    }

    fn bundle(self) -> &'static FluentBundle<FluentResource> {
        static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; 3] = [const { OnceLock::new() }; 3];
        BUNDLES[self as usize].get_or_init(|| {
            let mut bundle = FluentBundle::new_concurrent(self.code().parse().into_iter().collect());
            bundle.set_use_isolating(false);
            let resource = FluentResource::try_new(self.catalogue().into()).unwrap_or_else(|(read, _)| read);
            bundle.add_resource_overriding(resource);
            bundle
        })
    }
}

pub(super) fn word(lang: Lang, key: &str, arguments: &[(&'static str, Message)]) -> String {
    let bundle = lang.bundle();
    let Some(pattern) = bundle.get_message(key).and_then(|message| message.value()) else {
        debug_assert!(false, "no message {key} in {lang:?}");
        return key.to_owned();
    };
    let mut values = FluentArgs::new();
    for (name, argument) in arguments {
        match argument {
            // Fluent keeps numbers as floats, which would round a larger count.
            Message::Count(count) if *count < 1 << 53 => values.set(*name, *count),
            other => values.set(*name, other.say(lang)),
        }
    }
    let mut errors = Vec::new();
    let text = bundle.format_pattern(pattern, Some(&values), &mut errors).into_owned();
    debug_assert!(errors.is_empty(), "{key}: {errors:?}");
    text
}
