//! What `attach` offers, on a system where closing the console ends the class.

use super::{Detachment, Switchboard};
use crate::message::Result;
use crate::msg;
use std::sync::Arc;

pub struct Door;

pub struct Listing {
    pub port: u16,
    pub record: Option<String>,
}

impl Door {
    pub fn open(_switchboard: &Arc<Switchboard>, _port: u16, _record: Option<String>) -> Result<Self> {
        Ok(Self)
    }
}

impl Listing {
    pub fn is_running(&self) -> bool {
        false
    }
}

pub fn classes() -> Vec<Listing> {
    Vec::new()
}

pub fn attach(_class: &Listing, _settings: String) -> Result<Detachment> {
    Err(msg!("attach-none").into())
}
