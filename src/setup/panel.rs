//! Which settings the hyperparameter panel lists, what they read, and what `+` and `-` would make them.

use super::reader::Reader;
use super::table::{
    self, BATCH, HIDDEN, HORIZON, INIT, LINE_SEARCH, LOSS, OPTIMIZER, SGD, START, STEPS, TOL,
};
use super::{Entry, Origin, Scene, layer_rows, network};
use crate::descent::Tolerance;
use crate::direction::Direction;
use crate::objective::Network;
use crate::real::Precision;
use crate::setting::{Setting, Value};

/// No more of a start's coordinates would fit.
const MAX_SHOWN_COORDINATES: usize = 12;

impl Scene {
    /// The settings that bear on `run` at step `t`. The first two are the rate and the run's length.
    pub fn panel_rows(&self, run: usize, t: u64) -> Vec<&'static Setting> {
        let reader = Reader { setup: &self.setup, run, t };
        let mut listed = Vec::new();
        for &setting in table::all() {
            if let Some(row) = setting.panel
                && reader.meets(row.when, setting)
                && reader.applies(setting)
            {
                let order = if self.is_idle(setting, run, t) { row.order_when_folded } else { row.order };
                listed.push((order, setting));
            }
        }
        listed.sort_by_key(|(order, _)| *order);
        let mut rows = Vec::new();
        for (_, setting) in listed {
            rows.push(setting);
            if setting == OPTIMIZER {
                rows.extend(reader.optimizer_kind().about.settings);
            }
            if setting == HIDDEN {
                rows.extend(&layer_rows::LAYER_ROWS[..self.hidden_widths(run).len()]);
            }
        }
        rows
    }

    fn hidden_widths(&self, run: usize) -> Vec<usize> {
        let layers = self.problem_of(run).network().map(Network::hidden_layers).unwrap_or_default();
        layers.iter().map(|layer| layer.units).collect()
    }

    /// `entry` as a setup takes it: for a layer's row, that is `hidden` with the layer resized.
    pub fn entry_for_row(&self, entry: Entry, run: usize) -> Entry {
        let mut widths = self.hidden_widths(run);
        let width = layer_rows::layer_of(entry.setting).and_then(|layer| widths.get_mut(layer));
        let (Some(width), Some(units)) = (width, entry.count()) else { return entry };
        *width = units as usize;
        layer_rows::entry_of(&widths)
    }

    /// The value of `setting` for `run` at step `t`, whether it was given or not.
    pub fn in_force(&self, setting: &'static Setting, run: usize, t: u64) -> Entry {
        if let Some(value) = self.as_planned(setting, run, t) {
            return Entry::new(setting, value, Origin::Default);
        }
        let given = self.setup.entry(setting, run, t).cloned();
        given.or_else(|| Entry::default_of(setting)).unwrap_or_else(|| {
            let unset = if setting.is_flag() { Value::Flag(false) } else { Value::Off };
            Entry::new(setting, unset, Origin::Default)
        })
    }

    /// Whether the panel may leave `setting` out, because it does nothing to `run` at step `t`.
    pub fn is_idle(&self, setting: &'static Setting, run: usize, t: u64) -> bool {
        if !setting.panel.is_some_and(|row| row.folds) {
            return false;
        }
        if setting == START {
            return self.setup.entry(START, run, t).is_none();
        }
        let entry = self.in_force(setting, run, t);
        if setting == LOSS && self.setup.entry(LOSS, run, t).is_none() {
            return true;
        }
        matches!(entry.value, Value::Off | Value::Automatic | Value::Flag(false))
            || setting.default == Some(&entry.text)
    }

    /// For the few settings whose default depends on others, the value that the plan came to.
    fn as_planned(&self, setting: &Setting, run: usize, t: u64) -> Option<Value> {
        let plan = &self.plans[run];
        let tuning = plan.tuning(t);
        let reader = Reader { setup: &self.setup, run, t };
        if let Some(layer) = layer_rows::layer_of(setting) {
            self.hidden_widths(run).get(layer).map(|units| Value::Count(*units as u64))
        } else if setting == LOSS {
            Some(Value::Choice(plan.problem.fit()?.loss.name()))
        } else if setting == INIT {
            Some(Value::Text(network::init_text(&reader).to_owned()))
        } else if setting == STEPS {
            plan.limits.steps.map(Value::Count)
        } else if setting == TOL {
            plan.limits.tol.map(|tol| match tol {
                Tolerance::Automatic => Value::Automatic,
                Tolerance::Given(length) => Value::Number(length),
            })
        } else if setting == BATCH {
            tuning.batching.map(|batching| Value::Count(batching.size))
        } else if setting == LINE_SEARCH {
            tuning.line_search.map(|search| Value::Choice(search.name()))
        } else if setting == HORIZON {
            tuning.schedule.as_ref()?.horizon.map(Value::Count)
        } else if setting == START {
            let shown = plan.start.iter().take(MAX_SHOWN_COORDINATES).map(|at| at.shown(Precision::DEFAULT));
            Some(Value::Text(shown.collect::<Vec<_>>().join("; ")))
        } else {
            None
        }
    }

    /// What `+` or `-` should try for `setting`, nearest first.
    pub fn neighbours(
        &self,
        setting: &'static Setting,
        run: usize,
        t: u64,
        direction: Direction,
    ) -> Vec<Entry> {
        if setting == HIDDEN {
            return layer_rows::with_another_depth(self.hidden_widths(run), direction).into_iter().collect();
        }
        let plan = &self.plans[run];
        let mut current = self.in_force(setting, run, t).value;
        if current == Value::Choice(SGD) {
            current = Value::Choice(plan.tuning(t).optimizer.name());
        }
        let values = setting.neighbours(&current, direction, plan.epoch_length());
        values
            .into_iter()
            .map(|value| self.entry_for_row(Entry::new(setting, value, Origin::User), run))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn names(settings: &str) -> Vec<&'static str> {
        scene(settings).panel_rows(0, 0).into_iter().map(|setting| setting.name).collect()
    }

    #[test]
    fn a_function_has_no_rows_about_data() {
        let expected =
            ["lr", "steps", "optimizer", "schedule", "l2", "line-search", "tol", "start", "l1", "clip"];
        assert_eq!(names("function=x^2"), expected);
    }

    #[test]
    fn an_optimizers_own_settings_follow_it() {
        let rows = names("points=1,2;3,4 optimizer=nesterov batch=1 epochs=3");
        assert_eq!(rows[..6], ["lr", "epochs", "optimizer", "momentum", "batch", "order"]);
        assert!(rows.contains(&"seed") && !rows.contains(&"line-search"));
    }

    #[test]
    fn a_default_that_comes_from_the_optimizer_is_shown() {
        assert_eq!(scene("function=x^2 optimizer=bfgs").in_force(LINE_SEARCH, 0, 0).text, "wolfe");
        assert_eq!(scene("points=1,2;3,4 optimizer=sgd").in_force(BATCH, 0, 0).text, "1");
    }

    #[test]
    fn sgd_is_left_as_gd_would_be() {
        let next = scene("points=1,2;3,4 optimizer=sgd").neighbours(OPTIMIZER, 0, 0, Direction::Forward);
        assert_eq!(next[0].text, "momentum");
    }

    #[test]
    fn every_tuned_value_reads_back_the_same_from_its_text() {
        let scene = scene("points=1,2;3,4;5,7 optimizer=adamw batch=2 loss=huber schedule=cosine");
        for setting in scene.panel_rows(0, 0) {
            for direction in [Direction::Forward, Direction::Backward] {
                let mut value = scene.in_force(setting, 0, 0).value;
                for _ in 0..100 {
                    let Some(next) = setting.neighbours(&value, direction, 3).into_iter().next() else {
                        break;
                    };
                    let entry = Entry::new(setting, next.clone(), Origin::User);
                    assert_eq!(Entry::parse(setting, &entry.text, Origin::User), Ok(entry));
                    value = next;
                }
            }
        }
    }
}
