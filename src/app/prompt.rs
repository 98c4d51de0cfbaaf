//! The `:` prompt: a few commands, and any setting.

use super::{App, ClassEffect, Effect, FileEffect, Mode, Output, Role, Worksheet};
use crate::lesson;
use crate::message::{Error, Result};
use crate::msg;
use crate::setting::ValueKind;
use crate::setup::table::{self, SPEED, STEPS, VIEW};
use crate::setup::{Entry, Origin, Scene, examples};
use std::sync::Arc;

const COMMANDS: [&str; 7] = ["goto", "save", "export", "lesson", "check", "drop", "quit"];
const CLASS_COMMANDS: [&str; 6] = ["assign", "recall", "poll", "roster", "show", "remove"];

/// `line` with its last word completed, as far as that is certain.
pub fn completed(line: &str) -> String {
    let (before, word) = line.split_at(line.rfind([' ', '=']).map_or(0, |at| at + 1));
    let owner = before.trim_end_matches([' ', '=']).rsplit(' ').next().unwrap_or_default();
    let candidates: Vec<String> = match (owner, table::named(owner).map(|setting| setting.kind)) {
        ("example", _) => examples::names().into_iter().map(String::from).collect(),
        ("lesson", _) => lesson::names().into_iter().map(String::from).collect(),
        (_, Ok(ValueKind::Choice(names))) => names().into_iter().map(String::from).collect(),
        _ => table::all()
            .iter()
            .map(|setting| format!("{}=", setting.name))
            .chain(COMMANDS.map(|name| format!("{name} ")))
            .collect(),
    };
    let mut matching = candidates.iter().filter(|candidate| candidate.starts_with(word));
    let first = matching.next().map_or(word, String::as_str);
    let shared = matching
        .map(|other| first.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count())
        .min()
        .unwrap_or(first.len());
    format!("{before}{}", &first[..shared])
}

impl App {
    /// Does what a line typed at the prompt says.
    pub fn enter_line(&mut self, line: &str) -> Result<()> {
        let line = line.trim().trim_start_matches(':');
        let (word, rest) = line.split_once([' ', '=']).unwrap_or((line, ""));
        let argument = rest.trim_matches([' ', '=']).trim_matches(['"', '\'']);
        let needed = || {
            Some(argument.to_owned())
                .filter(|text| !text.is_empty())
                .ok_or_else(|| Error::from(msg!("prompt-needs", command = word)))
        };
        let teaching = self.class.as_ref().is_some_and(|class| class.role == Role::Teacher);
        match word {
            "" => {}
            "goto" => {
                let step = Entry::parse(STEPS, argument, Origin::User).ok().and_then(|entry| entry.count());
                let step = step.ok_or_else(|| msg!("prompt-goto"))?;
                self.take_own_copy();
                self.session.playing = false;
                self.session.go_to(step.min(u64::MAX / 2));
            }
            "save" => self.write(needed()?, Output::Setup(Arc::new(self.scene_to_save()?))),
            "export" => self.write(needed()?, Output::Export(Box::new(self.clone()))),
            "setup" => self.effects.push(Effect::File(FileEffect::OpenSetup(needed()?))),
            "lesson" => match lesson::named(&needed()?) {
                Err(_) if argument.contains(['.', '/', '\\']) => {
                    self.effects.push(Effect::File(FileEffect::OpenLesson(needed()?)))
                }
                found => self.begin_lesson(Arc::new(found?), 0)?,
            },
            "check" => self.mode = Mode::Worksheet(Box::new(Worksheet::new(&self.session)?)),
            "earlier" => self.return_to_earlier_copy()?,
            "drop" => self.drop_run()?,
            "q" | "quit" => self.quit(),
            "assign" if teaching => self.assign(),
            "recall" if teaching => self.recall(),
            "poll" if teaching => self.toggle_poll(argument)?,
            "roster" if teaching => self.mode = Mode::Roster { selected: 0 },
            "show" if teaching => self.effects.push(Effect::Class(ClassEffect::Show(needed()?))),
            "remove" if teaching => self.effects.push(Effect::Class(ClassEffect::Remove(needed()?))),
            _ if CLASS_COMMANDS.contains(&word) => {
                return Err(msg!("prompt-teacher-only", command = word).into());
            }
            _ => {
                let unknown = |error: Error| {
                    if table::named(word).is_err() {
                        error.suggest(
                            word,
                            COMMANDS.into_iter().chain(table::all().iter().map(|setting| setting.name)),
                        )
                    } else {
                        error
                    }
                };
                self.apply(&crate::setup::Edit::parse_all(
                    &crate::setup::words::assignments(line).map_err(unknown)?,
                )?)?;
            }
        }
        Ok(())
    }

    fn write(&mut self, path: String, output: Output) {
        self.effects.push(Effect::File(FileEffect::Write { path, output, replace: false }));
    }

    /// The scene with the cursor, the view and the speed as they now are.
    fn scene_to_save(&self) -> Result<Scene> {
        let (mut scene, speed) = (Scene::clone(&self.session.scene), self.session.speed);
        scene.setup.place = self.session.place();
        scene.setup.set(0, 0, Entry::parse(VIEW, self.view.name(), Origin::User)?)?;
        scene.setup.set(
            0,
            0,
            Entry::parse(
                SPEED,
                &if speed.is_finite() { speed.to_string() } else { "max".into() },
                Origin::User,
            )?,
        )?;
        Ok(scene)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn completion_goes_as_far_as_is_certain() {
        assert_eq!(
            ["opt", "lr=1 optimizer=ada", "example ros", "é"].map(super::completed),
            ["optimizer=", "lr=1 optimizer=ada", "example rosenbrock", "é"]
        );
    }
}
