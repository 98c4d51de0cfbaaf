//! Every key and what it does. The help and the hints at the foot of the screen are made from this.

use super::Key::{self, *};
use super::{App, Mode, Role};
use crate::message::Message;

#[derive(Clone, Copy, Debug, PartialEq)]
#[rustfmt::skip]
pub enum Command {
    Step, Back, Epoch, Play, Speed, Ends, Page,
    Select, Tune, Type, Restart, Restore, Hide,
    View, Explain, Summary, Sweep, Axes, Anchor, Scale, Focus, Fractions,
    Zoom, Fit, Pan, MoveStart, Mouse, Glyphs, Language,
    Open, Prompt, Help, Close, Quit, Interrupt, Suspend, Redraw,
    Nudge, Scroll, Pick, Take, Race,
    Proceed, Turn, Hint,
    Follow, Answer, Roster, Show, Remove,
}

/// Where a binding holds. One of a mode comes before a general one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[rustfmt::skip]
pub enum Context {
    General, Lesson, Student, Teacher,
    Pan, MoveStart, Sweep, Text, Diagnosis, Menu, Roster,
}

pub struct Binding {
    pub context: Context,
    /// Each with the direction that it stands for: across, and up.
    pub keys: &'static [(Key, [i8; 2])],
    pub command: Command,
    /// The catalogue's name for it.
    name: &'static str,
    /// Its place among the hints, if it is one.
    pub hint: Option<u8>,
}

const NONE: [i8; 2] = [0, 0];
const LESS: [i8; 2] = [-1, 0];
const MORE: [i8; 2] = [1, 0];
const ARROWS: &[(Key, [i8; 2])] = &[(Left, LESS), (Right, MORE), (Up, [0, 1]), (Down, [0, -1])];
const LINES: &[(Key, [i8; 2])] = &[(Up, LESS), (Down, MORE)];

macro_rules! bindings {
    ($($context:ident $keys:expr => $command:ident $name:literal $($hint:literal)?;)+) => {
        pub const BINDINGS: &[Binding] = &[$(Binding {
            context: Context::$context,
            keys: $keys,
            command: Command::$command,
            name: $name,
            hint: [$(Some($hint),)? None][0],
        }),+];
    };
}

bindings! {
    General &[(Char(' '), NONE), (Right, NONE)] => Step "step" 10;
    General &[(Left, NONE)] => Back "back" 14;
    General &[(Char('n'), NONE)] => Epoch "epoch";
    General &[(Char('p'), NONE)] => Play "play" 13;
    General &[(Char('<'), LESS), (Char('>'), MORE)] => Speed "speed";
    General &[(Home, LESS), (End, MORE)] => Ends "ends";
    General &[(PageUp, LESS), (PageDown, MORE)] => Page "page";
    General LINES => Select "select";
    General &[(Char('+'), MORE), (Char('-'), LESS), (Char('='), MORE)] => Tune "tune" 12;
    General &[(Enter, NONE)] => Type "type";
    General &[(Char('r'), NONE)] => Restart "restart" 15;
    General &[(Char('R'), NONE)] => Restore "restore";
    General &[(Char('x'), NONE)] => Hide "hide";
    General &[(Tab, MORE), (BackTab, LESS)] => View "view" 16;
    General &[(Char('e'), NONE)] => Explain "explain" 18;
    General &[(Char('d'), NONE)] => Summary "summary";
    General &[(Char('s'), NONE)] => Sweep "sweep";
    General &[(Char('c'), NONE)] => Axes "axes";
    General &[(Char('a'), NONE)] => Anchor "anchor";
    General &[(Char('y'), NONE)] => Scale "scale";
    General &[(Char('v'), NONE)] => Focus "focus";
    General &[(Char('F'), NONE)] => Fractions "fractions";
    General &[(Char('z'), MORE), (Char('Z'), LESS)] => Zoom "zoom";
    General &[(Char('w'), NONE)] => Fit "fit";
    General &[(Char('m'), NONE)] => Pan "look";
    General &[(Char('i'), NONE)] => MoveStart "move-start";
    General &[(Char('M'), NONE)] => Mouse "mouse";
    General &[(Char('g'), NONE)] => Glyphs "glyphs";
    General &[(Char('l'), NONE)] => Language "language";
    General &[(Char('o'), NONE)] => Open "open" 19;
    General &[(Char(':'), NONE)] => Prompt "prompt";
    General &[(Char('?'), NONE), (Char('h'), NONE), (F1, NONE)] => Help "help" 9;
    General &[(Esc, NONE)] => Close "close";
    General &[(Char('q'), NONE)] => Quit "quit" 11;
    General &[(Ctrl('c'), NONE)] => Interrupt "";
    General &[(Ctrl('z'), NONE)] => Suspend "";
    General &[(Ctrl('l'), NONE)] => Redraw "";
    Lesson &[(Enter, NONE)] => Proceed "proceed" 1;
    Lesson &[(Char(','), LESS), (Char('.'), MORE)] => Turn "turn" 3;
    Lesson &[(Char('t'), NONE)] => Hint "hint" 2;
    Student &[(Char('f'), NONE)] => Follow "follow" 4;
    Student &[(Enter, NONE)] => Answer "";
    Teacher &[(Char('k'), NONE)] => Roster "roster" 4;
    Pan ARROWS => Nudge "pan" 0;
    Pan &[(Char('+'), MORE), (Char('-'), LESS), (Char('='), MORE)] => Zoom "zoom" 1;
    MoveStart ARROWS => Nudge "nudge" 0;
    Sweep &[(Left, LESS), (Right, MORE)] => Pick "pick" 0;
    Sweep &[(Enter, NONE)] => Take "take" 1;
    Text LINES => Scroll "scroll" 0;
    Diagnosis LINES => Scroll "scroll" 0;
    Diagnosis &[(Char('b'), NONE)] => Race "";
    Menu &[(Up, LESS), (Down, MORE), (PageUp, [-10, 0]), (PageDown, [10, 0])] => Pick "pick" 0;
    Menu &[(Enter, NONE)] => Take "choose" 1;
    Roster LINES => Pick "pick" 0;
    Roster &[(Enter, NONE)] => Show "show" 1;
    Roster &[(Char('x'), NONE)] => Remove "remove" 2;
}

impl Binding {
    pub fn is_listed(&self) -> bool {
        !self.name.is_empty()
    }

    pub fn help(&self) -> Message {
        Message::new(format!("key-{}", self.name))
    }

    pub fn short_help(&self) -> Message {
        Message::new(format!("hint-{}", self.name))
    }
}

impl App {
    /// The contexts whose bindings hold now, the most particular first.
    pub fn contexts(&self) -> Vec<Context> {
        let own = match self.mode {
            Mode::Pan => Some(Context::Pan),
            Mode::MoveStart => Some(Context::MoveStart),
            Mode::Sweep => Some(Context::Sweep),
            Mode::Explain { .. } | Mode::Help { .. } => Some(Context::Text),
            Mode::Summary { .. } => Some(Context::Diagnosis),
            Mode::Open { .. } => Some(Context::Menu),
            Mode::Roster { .. } => Some(Context::Roster),
            _ => None,
        };
        let role = self.class.as_ref().and_then(|class| match class.role {
            Role::Teacher => Some(Context::Teacher),
            Role::Following | Role::Own => Some(Context::Student),
            Role::Visitor => None,
        });
        [own, role, self.course.as_ref().map(|_| Context::Lesson), Some(Context::General)]
            .into_iter()
            .flatten()
            .collect()
    }

    pub(super) fn command_for(&self, key: Key) -> Option<(Command, [i8; 2])> {
        let in_context = |context: Context| {
            let applies = |binding: &&Binding| {
                binding.context == context
                    && (binding.command != Command::Answer || self.open_poll().is_some())
            };
            BINDINGS.iter().filter(applies).find_map(|binding| {
                Some((binding.command, binding.keys.iter().find(|(its, _)| *its == key)?.1))
            })
        };
        self.contexts().into_iter().find_map(in_context)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_in_one_context() {
        let mut seen = std::collections::HashSet::new();
        for binding in BINDINGS {
            for (key, _) in binding.keys {
                assert!(seen.insert((binding.context as u8, *key)), "{key:?} in {:?}", binding.context);
            }
        }
    }
}
