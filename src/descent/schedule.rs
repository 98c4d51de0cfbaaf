//! The factor by which the learning rate changes with the step.

use crate::formula::{Formula, Tape};
use crate::message::{Error, Result};
use crate::msg;
use crate::real::Real;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

const CONSTANT: &str = "constant";

struct NamedSchedule {
    name: &'static str,
    formula: &'static str,
}

const NAMED: [NamedSchedule; 5] = [
    NamedSchedule { name: "inverse", formula: "1/(1+0.1t)" },
    NamedSchedule { name: "exponential", formula: "0.01^(t/T)" },
    NamedSchedule { name: "step", formula: "if(t<T/3, 1, if(t<2T/3, 0.1, 0.01))" },
    NamedSchedule { name: "cosine", formula: "(1+cos(pi*min(t,T)/T))/2" },
    NamedSchedule { name: "warmup", formula: "min(1, (t+1)/(0.1T))" },
];

/// γ(t) = γ·factor(t), where the factor is a formula in the step t and the horizon T.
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
        let mut names = vec![CONSTANT];
        names.extend(NAMED.map(|schedule| schedule.name));
        names
    }

    /// Reads a name or a formula in `t` and `T`. A constant rate has no schedule.
    pub fn parse(text: &str, horizon: u64) -> Result<Option<Self>> {
        let name = text.trim().to_lowercase();
        if name == CONSTANT {
            return Ok(None);
        }
        let named = NAMED.iter().find(|schedule| schedule.name == name);
        let is_a_word = name.chars().all(char::is_alphabetic);
        let formula = match Formula::parse(named.map_or(text, |schedule| schedule.formula), &[]) {
            Ok(formula) => formula,
            Err(_) if is_a_word => return Err(unknown_name(text).suggest(text, Self::names())),
            Err(error) => return Err(error),
        };
        let formula = formula.over(&["t".to_owned(), "T".to_owned()]).map_err(|name| unknown_name(&name))?;
        let horizon = formula.uses("T").then_some(horizon.max(1));
        Ok(Some(Self { text: formula.to_string(), horizon, tape: Arc::new(formula.compile()) }))
    }

    pub fn factor<R: Real>(&self, t: u64) -> R {
        let horizon = self.horizon.unwrap_or(0);
        self.tape.once(&[R::of(t as f64), R::of(horizon as f64)])
    }
}

fn unknown_name(name: &str) -> Error {
    Error::from(msg!("schedule-unknown", name = name, names = Schedule::names().join(", ")))
}

/// The tape follows from the text.
impl PartialEq for Schedule {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.horizon == other.horizon
    }
}

impl Hash for Schedule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
        self.horizon.hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_step_schedule_falls_tenfold_at_each_third_of_the_horizon() {
        let schedule = Schedule::parse(" Step ", 30).unwrap().unwrap();
        assert_eq!([9, 10, 20].map(|t| schedule.factor::<f64>(t)), [1.0, 0.1, 0.01]);
    }

    #[test]
    fn the_horizon_matters_only_to_a_formula_that_has_it() {
        assert_eq!(Schedule::parse("inverse", 10).unwrap(), Schedule::parse("inverse", 20).unwrap());
        assert_ne!(Schedule::parse("cosine", 10).unwrap(), Schedule::parse("cosine", 20).unwrap());
    }

    #[test]
    fn a_formula_may_use_no_other_name() {
        assert!(Schedule::parse("1/(1+k)", 10).is_err());
    }
}
