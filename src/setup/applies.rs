//! Whether a setting applies to a run, and what would make it apply. Building a run, listing the panel and
//! refusing a useless setting all ask here.

use super::reader::Reader;
use super::table::{
    DATA, EPOCHS, FUNCTION, GENERATE, HIDDEN, HOLDOUT, MAXIMIZE, MODEL, POINTS, SCHEDULE, STEPS, SUBJECT_TO,
};
use super::{problem, start, tuning};
use crate::data::{DataShape, Split, TargetKind};
use crate::descent::optimizer::OptimizerKind;
use crate::descent::{Order, Schedule};
use crate::message::Message;
use crate::msg;
use crate::objective::Loss;
use crate::real::Real;
use crate::setting::{Condition, Setting, SettingValues, Value};

impl Reader<'_> {
    pub fn applies(&self, setting: &Setting) -> bool {
        self.meets(setting.applies, setting)
    }

    /// Whether `condition`, which is one of `setting`'s, holds.
    pub fn meets(&self, condition: Condition, setting: &Setting) -> bool {
        let also = |other: Condition| self.meets(other, setting);
        match condition {
            Condition::Always => true,
            Condition::Fit => !self.has(FUNCTION),
            Condition::IsTheDataSource => self.data_source() == Some(setting),
            Condition::DataFile => self.data_source() == Some(DATA),
            Condition::GeneratedData => self.data_source() == Some(GENERATE),
            Condition::GeneratedClasses => problem::shape(self).is_some_and(DataShape::can_have_many_classes),
            Condition::BuiltInModel => also(Condition::Fit) && !self.has(MODEL),
            Condition::HiddenLayers => self.given(HIDDEN).is_some_and(|entry| entry.value != Value::Off),
            Condition::DrawnWeights => also(Condition::HiddenLayers) && start::typed(self).is_none(),
            Condition::Minimised => also(Condition::Fit) && !self.flag(MAXIMIZE),
            Condition::Holdout => self.number(HOLDOUT).value() > 0.0,
            Condition::Classifier => problem::loss(self).targets() == TargetKind::TwoClasses,
            Condition::HuberLoss => problem::loss(self) == Loss::Huber,
            Condition::Constraints => self.has(SUBJECT_TO),
            Condition::Batches => self.batch_size().is_some(),
            Condition::NoBatches => self.batch_size().is_none(),
            Condition::RandomBatches => {
                tuning::batching(self).is_some_and(|batching| batching.order != Order::Cyclic)
            }
            Condition::Randomness => {
                // Every run of a race sees the first run's data.
                let draws_a_split =
                    problem::holdout(self).is_some_and(|holdout| holdout.split == Split::Shuffle);
                let draws_the_data = self.run == 0 && (also(Condition::GeneratedData) || draws_a_split);
                draws_the_data || start::is_random(self) || also(Condition::RandomBatches)
            }
            Condition::ScheduleWithHorizon => {
                let schedule = Schedule::parse(self.text(SCHEDULE).unwrap_or_default(), 1);
                matches!(schedule, Ok(Some(Schedule { horizon: Some(_), .. })))
            }
            Condition::OptimizerTakesIt => self.optimizer_kind().takes(setting),
            Condition::LengthInSteps => !also(Condition::LengthInEpochs),
            Condition::LengthInEpochs => self.given(EPOCHS).is_some() && self.given(STEPS).is_none(),
        }
    }

    /// Whether `setting` is given, with no regard to whether it applies.
    fn has(&self, setting: &Setting) -> bool {
        self.setup.entry(setting, self.run, self.t).is_some()
    }

    fn data_source(&self) -> Option<&'static Setting> {
        [POINTS, GENERATE, DATA].into_iter().find(|source| self.has(source))
    }
}

/// What would make `setting` apply.
pub fn needs(setting: &Setting) -> Message {
    let what = match setting.applies {
        Condition::BuiltInModel => return msg!("setting-needs-linear"),
        Condition::DrawnWeights => return msg!("setting-needs-drawn-weights"),
        Condition::GeneratedClasses => "generate blobs | spiral".to_owned(),
        Condition::HiddenLayers => "hidden".to_owned(),
        Condition::Minimised => return msg!("setting-needs-minimised-fit"),
        Condition::Holdout => "holdout".to_owned(),
        Condition::DataFile => "data".to_owned(),
        Condition::GeneratedData => "generate".to_owned(),
        Condition::Classifier => {
            let losses = Loss::ALL.iter().filter(|loss| loss.targets() == TargetKind::TwoClasses);
            one_of("loss", losses.map(|loss| loss.name()))
        }
        Condition::HuberLoss => "loss huber".to_owned(),
        Condition::Constraints => "subject-to".to_owned(),
        Condition::Batches | Condition::RandomBatches => "batch".to_owned(),
        Condition::NoBatches => "batch full".to_owned(),
        Condition::Randomness => "generate | batch | start random | hidden | holdout".to_owned(),
        Condition::ScheduleWithHorizon => "schedule (T)".to_owned(),
        Condition::OptimizerTakesIt => {
            let takers = OptimizerKind::ALL.iter().filter(|kind| kind.takes(setting));
            one_of("optimizer", takers.map(|kind| kind.about.name))
        }
        Condition::LengthInSteps => "steps".to_owned(),
        Condition::LengthInEpochs => "epochs".to_owned(),
        Condition::Always | Condition::Fit | Condition::IsTheDataSource => {
            "data | points | generate".to_owned()
        }
    };
    msg!("setting-needs", what = what)
}

fn one_of(setting: &str, values: impl Iterator<Item = &'static str>) -> String {
    format!("{setting} {}", values.collect::<Vec<_>>().join(" | "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Lang;
    use crate::setup::{table, testing};

    fn applies(name: &str, settings: &str) -> bool {
        let setup = testing::setup(settings);
        Reader { setup: &setup, run: 0, t: 0 }.applies(table::named(name).unwrap())
    }

    #[test]
    fn the_settings_of_a_fit_do_not_apply_to_a_function() {
        assert!(applies("batch", "points=1,2;3,4"));
        assert!(!applies("batch", "function=x^2"));
        assert!(!applies("delta", "function=x^2 loss=huber"));
    }

    #[test]
    fn sgd_has_batches_unless_they_are_switched_off() {
        assert!(applies("order", "points=1,2;3,4 optimizer=sgd"));
        assert!(!applies("order", "points=1,2;3,4 optimizer=sgd batch=full"));
    }

    #[test]
    fn the_seed_applies_wherever_something_is_drawn() {
        assert!(applies("seed", "function=x^2"));
        assert!(!applies("seed", "function=x^2 start=1"));
        assert!(applies("seed", "points=1,2;3,4 batch=1"));
        assert!(!applies("seed", "points=1,2;3,4 batch=1 order=cyclic"));
    }

    #[test]
    fn the_horizon_applies_to_a_schedule_with_a_length() {
        assert!(applies("horizon", "function=x^2 schedule=cosine"));
        assert!(!applies("horizon", "function=x^2 schedule=inverse"));
    }

    #[test]
    fn an_optimizers_setting_names_every_optimizer_that_takes_it() {
        assert!(needs(table::named("beta1").unwrap()).say(Lang::En).contains("optimizer adam | adamw"));
    }
}
