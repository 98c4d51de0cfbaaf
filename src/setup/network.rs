//! A network as the settings describe it.

use super::entry::parse_number;
use super::problem;
use super::reader::Reader;
use super::table::{ACTIVATION, HIDDEN, INIT, NO_INTERCEPT};
use crate::data::Dataset;
use crate::message::{Error, Result, text::clip};
use crate::msg;
use crate::objective::network::{Activation, Init, MAX_HIDDEN_LAYERS, MAX_NETWORK_PARAMETERS};
use crate::objective::{Loss, Network};
use crate::real::Real;
use crate::setting::{SettingValues, Value};

const MAX_QUOTED_COLUMNS: usize = 40;

/// None for a linear model of one output.
pub(super) fn build(reader: &Reader, data: &Dataset) -> Result<Option<Network>> {
    let hidden = hidden_widths(reader)?;
    let outputs =
        if problem::loss(reader) == Loss::Softmax { data.classes.as_ref().map_or(1, Vec::len) } else { 1 };
    if hidden.is_empty() && outputs == 1 {
        return Ok(None);
    }
    let widths = [&[data.width()], hidden.as_slice(), &[outputs]].concat();
    let network = Network::new(&widths, activation(reader), !reader.flag(NO_INTERCEPT));
    if network.parameter_count() > MAX_NETWORK_PARAMETERS {
        let message = msg!("network-too-large", shape = network.outline(), count = network.parameter_count());
        return Err(message.with("limit", MAX_NETWORK_PARAMETERS).into());
    }
    Ok(Some(network))
}

fn activation(reader: &Reader) -> Activation {
    Activation::named(reader.choice(ACTIVATION)).unwrap_or(Activation::Tanh)
}

pub(super) fn hidden_widths(reader: &Reader) -> Result<Vec<usize>> {
    match reader.value(HIDDEN) {
        Some(Value::Text(text)) => parse_widths(&text).map_err(|error| error.within(HIDDEN.name)),
        _ => Ok(Vec::new()),
    }
}

/// `8,8`, also with semicolons, spaces or brackets.
fn parse_widths(text: &str) -> Result<Vec<usize>> {
    let refusal = || {
        Error::from(msg!(
            "hidden-form",
            text = clip(text, MAX_QUOTED_COLUMNS),
            limit = MAX_NETWORK_PARAMETERS
        ))
    };
    let mut widths = Vec::new();
    for word in text.trim_matches(['(', ')', '[', ']']).split([',', ';', ' ']).filter(|word| !word.is_empty())
    {
        let width = word.parse().ok().filter(|width| (1..=MAX_NETWORK_PARAMETERS).contains(width));
        widths.push(width.ok_or_else(refusal)?);
    }
    if widths.is_empty() {
        return Err(refusal());
    }
    if widths.len() > MAX_HIDDEN_LAYERS {
        return Err(msg!("hidden-too-deep", limit = MAX_HIDDEN_LAYERS).into());
    }
    Ok(widths)
}

/// The text of `init`, whether it was given or not.
pub(super) fn init_text<'a>(reader: &Reader<'a>) -> &'a str {
    reader.text(INIT).unwrap_or(Init::default_name(activation(reader)))
}

pub(super) fn init(reader: &Reader) -> Result<Init> {
    let text = init_text(reader);
    let deviation = || parse_number(text).ok().map(Real::value).filter(|deviation| *deviation >= 0.0);
    Init::named(text).or_else(|| deviation().map(Init::Deviation)).ok_or_else(|| {
        let error = Error::from(msg!("init-form", text = clip(text, MAX_QUOTED_COLUMNS)));
        error.suggest(text, Init::NAMES).within(INIT.name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_are_read_as_people_write_them() {
        for text in ["8,4", "8, 4", "8; 4", "(8, 4)", "[8 4]", "8,4,"] {
            assert_eq!(parse_widths(text).unwrap(), [8, 4], "{text}");
        }
    }

    #[test]
    fn a_layer_needs_a_whole_number_of_units() {
        for text in ["0", "8,0", "-3", "2.5", "x", ",", "99999999999999999999", "1,1,1,1,1,1,1,1,1,1,1,1,1"] {
            assert!(parse_widths(text).is_err(), "{text}");
        }
    }
}
