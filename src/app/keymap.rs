//! Every key and its command. The help and the hints at the foot of the screen are made from this.

use super::Key::{
    self, BackTab, Char, Ctrl, Down, End, Enter, Esc, F1, Home, Left, PageDown, PageUp, Right, Tab, Up,
};
use super::{Arrow, Command, LineKind, ModeName, StudentCommand, TeacherCommand, Travel, ViewChange};
use crate::direction::Direction::{Backward, Forward};
use crate::message::Message;
use Context::{
    Diagnosis, General, Lesson, ManyParameters, Menu, MoveStart, Network, Pan, Poll, Roster, Student, Sweep,
    Teacher, Text,
};

/// Where a binding holds. One of a mode comes before a general one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Context {
    General,
    Lesson,
    /// The problem has too many parameters to show, or is a network.
    ManyParameters,
    Network,
    Student,
    /// A student who follows is being asked for a vote.
    Poll,
    Teacher,
    Pan,
    MoveStart,
    Sweep,
    Text,
    Diagnosis,
    Menu,
    Roster,
}

type Keys = &'static [(Key, Command)];

/// Keys that share a line in the help.
pub struct Binding {
    pub context: Context,
    pub keys: Keys,
    /// They work too, and a hint has no room for them.
    pub more_keys: Keys,
    /// Its words are `key-NAME` and `hint-NAME` in the catalogues. With none, it is not listed.
    name: Option<&'static str>,
    /// Its priority among the hints, if it is one. The lowest is the last to be left out.
    pub hint: Option<u8>,
}

const fn bind(context: Context, name: &'static str, keys: Keys) -> Binding {
    Binding { name: Some(name), ..unlisted(context, keys) }
}

const fn unlisted(context: Context, keys: Keys) -> Binding {
    Binding { context, keys, more_keys: &[], name: None, hint: None }
}

const SCROLL_KEYS: Keys = &[(Up, Command::Scroll(Backward)), (Down, Command::Scroll(Forward))];
const LIST_KEYS: Keys = &[(Up, Command::MoveSelection(-1)), (Down, Command::MoveSelection(1))];
const LIST_PAGE_KEYS: Keys = &[(PageUp, Command::MoveSelection(-10)), (PageDown, Command::MoveSelection(10))];

pub const BINDINGS: &[Binding] = &[
    bind(General, "step", &[(Char(' '), Command::Travel(Travel::Step))])
        .or(&[(Right, Command::Travel(Travel::Step))])
        .hint(10),
    bind(General, "back", &[(Left, Command::Travel(Travel::Back))]).hint(14),
    bind(General, "epoch", &[(Char('n'), Command::Travel(Travel::Epoch))]),
    bind(General, "play", &[(Char('p'), Command::Travel(Travel::TogglePlay))]).hint(13),
    bind(
        General,
        "speed",
        &[
            (Char('<'), Command::Travel(Travel::Speed(Backward))),
            (Char('>'), Command::Travel(Travel::Speed(Forward))),
        ],
    ),
    bind(
        General,
        "ends",
        &[(Home, Command::Travel(Travel::End(Backward))), (End, Command::Travel(Travel::End(Forward)))],
    ),
    bind(
        General,
        "page",
        &[
            (PageUp, Command::Travel(Travel::Page(Backward))),
            (PageDown, Command::Travel(Travel::Page(Forward))),
        ],
    ),
    bind(
        General,
        "select",
        &[(Up, Command::SelectSetting(Backward)), (Down, Command::SelectSetting(Forward))],
    ),
    bind(General, "tune", &[(Char('+'), Command::Tune(Forward)), (Char('-'), Command::Tune(Backward))])
        .or(&[(Char('='), Command::Tune(Forward))])
        .hint(12),
    bind(General, "type", &[(Enter, Command::BeginLine(LineKind::Field))]),
    bind(General, "restart", &[(Char('r'), Command::Restart)]).hint(15),
    bind(General, "restore", &[(Char('R'), Command::Restore)]),
    bind(General, "hide", &[(Char('x'), Command::ToggleHidden)]),
    bind(General, "forecast", &[(Char('u'), Command::ToggleForecast)]),
    bind(General, "enlarge", &[(Char('B'), Command::ToggleEnlarged)]).hint(20),
    bind(General, "view", &[(Tab, Command::ChangeView(ViewChange::Cycle(Forward)))])
        .or(&[(BackTab, Command::ChangeView(ViewChange::Cycle(Backward)))])
        .hint(16),
    bind(General, "explain", &[(Char('e'), Command::Toggle(ModeName::Explain))]).hint(18),
    bind(General, "summary", &[(Char('d'), Command::Toggle(ModeName::Summary))]),
    bind(General, "sweep", &[(Char('s'), Command::Toggle(ModeName::Sweep))]),
    bind(General, "axes", &[(Char('c'), Command::ChangeView(ViewChange::NextAxes))]),
    bind(General, "anchor", &[(Char('a'), Command::ChangeView(ViewChange::Anchor))]),
    bind(General, "scale", &[(Char('y'), Command::ChangeView(ViewChange::ToggleLog))]),
    bind(General, "focus", &[(Char('v'), Command::NextFocus)]),
    bind(General, "fractions", &[(Char('F'), Command::ToggleFractions)]),
    bind(
        General,
        "zoom",
        &[
            (Char('z'), Command::ChangeView(ViewChange::Zoom(Forward))),
            (Char('Z'), Command::ChangeView(ViewChange::Zoom(Backward))),
        ],
    ),
    bind(General, "fit", &[(Char('w'), Command::ChangeView(ViewChange::Fit))]),
    bind(General, "look", &[(Char('m'), Command::Toggle(ModeName::Pan))]),
    bind(General, "move-start", &[(Char('i'), Command::Toggle(ModeName::MoveStart))]),
    bind(General, "mouse", &[(Char('M'), Command::ToggleMouse)]),
    bind(General, "glyphs", &[(Char('g'), Command::NextGlyphs)]),
    bind(General, "language", &[(Char('l'), Command::NextLanguage)]),
    bind(General, "open", &[(Char('o'), Command::Toggle(ModeName::Menu))]).hint(19),
    bind(General, "prompt", &[(Char(':'), Command::BeginLine(LineKind::Prompt))]),
    bind(General, "help", &[(Char('?'), Command::Toggle(ModeName::Help))])
        .or(&[(Char('h'), Command::Toggle(ModeName::Help)), (F1, Command::Toggle(ModeName::Help))])
        .hint(9),
    bind(General, "close", &[(Esc, Command::Close)]),
    bind(General, "quit", &[(Char('q'), Command::Quit)]).hint(11),
    unlisted(General, &[(Ctrl('c'), Command::Interrupt)]),
    unlisted(General, &[(Ctrl('z'), Command::Suspend)]),
    unlisted(General, &[(Ctrl('l'), Command::Redraw)]),
    bind(
        ManyParameters,
        "parameter",
        &[
            (Char('['), Command::ChangeView(ViewChange::PickParameter(Backward))),
            (Char(']'), Command::ChangeView(ViewChange::PickParameter(Forward))),
        ],
    )
    .hint(6),
    bind(
        Network,
        "row",
        &[
            (Char('{'), Command::ChangeView(ViewChange::PickRow(Backward))),
            (Char('}'), Command::ChangeView(ViewChange::PickRow(Forward))),
        ],
    )
    .hint(7),
    bind(Lesson, "proceed", &[(Enter, Command::Proceed)]).hint(1),
    bind(
        Lesson,
        "turn",
        &[(Char(','), Command::TurnPage(Backward)), (Char('.'), Command::TurnPage(Forward))],
    )
    .hint(3),
    bind(Lesson, "hint", &[(Char('t'), Command::Hint)]).hint(2),
    bind(Student, "follow", &[(Char('f'), Command::Student(StudentCommand::ToggleFollowing))]).hint(4),
    bind(Student, "hand", &[(Char('!'), Command::Student(StudentCommand::ToggleHand))]).hint(8),
    unlisted(Poll, &[(Enter, Command::BeginLine(LineKind::Answer))]),
    bind(Teacher, "roster", &[(Char('k'), Command::Toggle(ModeName::Roster))]).hint(4),
    bind(
        Pan,
        "pan",
        &[
            (Left, Command::ChangeView(ViewChange::Pan(Arrow::Left))),
            (Right, Command::ChangeView(ViewChange::Pan(Arrow::Right))),
            (Up, Command::ChangeView(ViewChange::Pan(Arrow::Up))),
            (Down, Command::ChangeView(ViewChange::Pan(Arrow::Down))),
        ],
    )
    .hint(0),
    bind(
        Pan,
        "zoom",
        &[
            (Char('+'), Command::ChangeView(ViewChange::Zoom(Forward))),
            (Char('-'), Command::ChangeView(ViewChange::Zoom(Backward))),
        ],
    )
    .or(&[(Char('='), Command::ChangeView(ViewChange::Zoom(Forward)))])
    .hint(1),
    bind(
        MoveStart,
        "nudge",
        &[
            (Left, Command::NudgeStart(Arrow::Left)),
            (Right, Command::NudgeStart(Arrow::Right)),
            (Up, Command::NudgeStart(Arrow::Up)),
            (Down, Command::NudgeStart(Arrow::Down)),
        ],
    )
    .hint(0),
    bind(
        Sweep,
        "pick",
        &[
            (Left, Command::ChangeView(ViewChange::PickRate(Backward))),
            (Right, Command::ChangeView(ViewChange::PickRate(Forward))),
        ],
    )
    .hint(0),
    bind(Sweep, "take", &[(Enter, Command::TakeRate)]).hint(1),
    bind(Text, "scroll", SCROLL_KEYS).hint(0),
    bind(Diagnosis, "scroll", SCROLL_KEYS).hint(0),
    unlisted(Diagnosis, &[(Char('b'), Command::RaceRemedy)]),
    bind(Menu, "pick", LIST_KEYS).or(LIST_PAGE_KEYS).hint(0),
    bind(Menu, "choose", &[(Enter, Command::OpenMenuItem)]).hint(1),
    bind(Roster, "pick", LIST_KEYS).or(LIST_PAGE_KEYS).hint(0),
    bind(Roster, "show", &[(Enter, Command::Teacher(TeacherCommand::ShowSelected))]).hint(1),
    bind(Roster, "attend", &[(Char('a'), Command::Teacher(TeacherCommand::AttendToSelected))]).hint(1),
    bind(Roster, "remove", &[(Char('x'), Command::Teacher(TeacherCommand::RemoveSelected))]).hint(2),
];

impl Binding {
    const fn or(self, more_keys: Keys) -> Self {
        Self { more_keys, ..self }
    }

    const fn hint(self, priority: u8) -> Self {
        Self { hint: Some(priority), ..self }
    }

    /// The command of its first key.
    pub fn command(&self) -> &'static Command {
        &self.keys[0].1
    }

    pub fn all_keys(&self) -> impl Iterator<Item = &'static (Key, Command)> + use<> {
        self.keys.iter().chain(self.more_keys)
    }

    pub fn is_listed(&self) -> bool {
        self.name.is_some()
    }

    pub fn help(&self) -> Message {
        Message::new(format!("key-{}", self.name.unwrap_or_default()))
    }

    pub fn short_help(&self) -> Message {
        Message::new(format!("hint-{}", self.name.unwrap_or_default()))
    }
}

/// The command of `key` in the first of `contexts` that has one.
pub(super) fn lookup(contexts: &[Context], key: Key) -> Option<Command> {
    for context in contexts {
        let bindings = BINDINGS.iter().filter(|binding| binding.context == *context);
        if let Some((_, command)) = bindings.flat_map(Binding::all_keys).find(|(bound, _)| *bound == key) {
            return Some(command.clone());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn no_key_has_two_meanings_in_one_context() {
        let mut seen = HashSet::new();
        for binding in BINDINGS {
            for (key, _) in binding.all_keys() {
                assert!(seen.insert((binding.context, *key)), "{key:?} in {:?}", binding.context);
            }
        }
    }

    #[test]
    fn a_modes_key_comes_before_the_general_one() {
        assert!(matches!(lookup(&[Sweep, General], Enter), Some(Command::TakeRate)));
        assert!(matches!(lookup(&[Sweep, General], Char('r')), Some(Command::Restart)));
    }
}
