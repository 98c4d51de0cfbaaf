//! The factor by which the learning rate changes with the step.

use crate::formula::{Formula, Tape};
use crate::message::{Error, Result};
use crate::msg;
use crate::real::Real;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Every name but `constant` stands for a formula.
const NAMED: [(&str, &str); 5] = [
    ("inverse", "1/(1+0.1t)"),
    ("exponential", "0.01^(t/T)"),
    ("step", "if(t<T/3, 1, if(t<2T/3, 0.1, 0.01))"),
    ("cosine", "(1+cos(pi*min(t,T)/T))/2"),
    ("warmup", "min(1, (t+1)/(0.1T))"),
];

#[derive(Clone, Debug)]
pub struct Schedule {
    /// The formula as understood.
    pub text: String,
    /// T, if the formula has one.
    pub horizon: Option<u64>,
    tape: Arc<Tape>,
}

impl Schedule {
    pub fn names() -> Vec<&'static str> {
        std::iter::once("constant").chain(NAMED.map(|(name, _)| name)).collect()
    }

    /// Reads a name or a formula in `t` and `T`. A constant rate has no schedule.
    pub fn parse(text: &str, horizon: u64) -> Result<Option<Self>> {
        let name = text.trim().to_lowercase();
        if name == "constant" {
            return Ok(None);
        }
        let source = NAMED.iter().find(|(known, _)| *known == name).map_or(text, |(_, formula)| formula);
        let inputs = ["t".to_owned(), "T".to_owned()];
        let unknown =
            |name: &str| Error::from(msg!("schedule-unknown", name = name, names = Self::names().join(", ")));
        let formula = Formula::parse(source, &[]).map_err(|error| {
            if name.chars().all(char::is_alphabetic) {
                unknown(text).suggest(text, Self::names())
            } else {
                error
            }
        })?;
        let formula = formula.over(&inputs).map_err(|name| unknown(&name))?;
        let horizon = formula.uses("T").then_some(horizon.max(1));
        Ok(Some(Self { text: formula.to_string(), horizon, tape: Arc::new(formula.compile()) }))
    }

    pub fn factor<R: Real>(&self, t: u64) -> R {
        self.tape.once(&[R::of(t as f64), R::of(self.horizon.unwrap_or(0) as f64)])
    }
}

impl PartialEq for Schedule {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, self.horizon) == (&other.text, other.horizon)
    }
}

impl Hash for Schedule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.text, self.horizon).hash(state);
    }
}
