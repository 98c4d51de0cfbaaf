//! All that a viewer can ask for, by key, by mouse or at the prompt.

use super::{Key, ModeName};
use crate::check::Answer;
use crate::direction::Direction;
use crate::lesson::Lesson;
use crate::message::Message;
use crate::plot::Point;
use crate::setting::Scope;
use crate::setup::{Edit, Scene, Setup};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Command {
    // The run.
    Travel(Travel),
    NextFocus,
    ToggleHidden,
    Edit(Vec<Edit>),
    /// Moves the selected setting to its next value.
    Tune(Direction),
    /// Takes the rate that is picked on the sweep.
    TakeRate,
    SetRate(f64),
    /// Moves the start by this much along the chart's axes.
    ShiftStart(Point),
    NudgeStart(Arrow),
    StartAt(Point),
    Restart,
    /// Opens the scene again as it was before any tuning.
    Restore,
    DropRun,
    RaceRemedy,
    Open(Opened),
    /// One that is offered or bundled, or else a file.
    OpenLesson(String),
    /// Opens what is selected in the menu.
    OpenMenuItem,

    // How it is shown.
    ChangeView(ViewChange),
    ToggleFractions,
    ToggleForecast,
    /// Gives the chart the whole screen, or takes it back.
    ToggleEnlarged,
    ToggleMouse,
    NextGlyphs,
    NextLanguage,

    // Modes, lists and typed lines.
    Toggle(ModeName),
    Close,
    SelectSetting(Direction),
    Scroll(Direction),
    /// Moves by this many lines in the menu or the roster.
    MoveSelection(isize),
    BeginLine(LineKind),
    /// Begins an answer with its first character.
    BeginAnswerWith(char),
    /// A key for the line or the worksheet that is being typed in.
    Type(Key),
    CompleteLine,
    SubmitLine,
    /// Does what a line at the prompt says.
    RunLine(String),
    /// Answers the question that is open, with yes or no.
    Confirm(bool),
    Say(Message),

    // Lessons and homework.
    /// Answers, turns a finished page, or else types a value.
    Proceed,
    TurnPage(Direction),
    Hint,
    Predict(Answer),
    OpenWorksheet,
    CheckWorksheet,

    // Files.
    Save(String),
    Export(String),
    ReadSetup(String),

    // The class.
    Student(StudentCommand),
    Teacher(TeacherCommand),

    // The program.
    /// Asks first in a class.
    Quit,
    /// Asks first only if it would end a class.
    Interrupt,
    Suspend,
    Redraw,
}

/// Moving the cursor, and the timer that moves it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Travel {
    Step,
    Back,
    Epoch,
    Page(Direction),
    /// To the first row, or to the last that was reached.
    End(Direction),
    To(u64),
    TogglePlay,
    Speed(Direction),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViewChange {
    Cycle(Direction),
    NextAxes,
    /// Holds the parameters that are not on the axes where they now are.
    Anchor,
    ToggleLog,
    Zoom(Direction),
    /// Zooms around a point in unit coordinates.
    Wheel {
        at: Point,
        direction: Direction,
    },
    Fit,
    Pan(Arrow),
    PickRate(Direction),
    /// The parameter that the table, the slice and a network's worked step follow.
    PickParameter(Direction),
    PickRow(Direction),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrow {
    Left,
    Right,
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    Prompt,
    Field,
    Answer,
}

#[derive(Clone, Debug)]
pub enum Opened {
    Scene(Arc<Scene>),
    /// Its data is already read, and it is yet to be built.
    Setup(Box<Setup>),
    Lesson {
        lesson: Arc<Lesson>,
        page: usize,
    },
}

#[derive(Clone, Debug)]
pub enum StudentCommand {
    ToggleFollowing,
    /// Swaps the student's copy with the one before it.
    ReturnToEarlierCopy,
    TakeAssignment,
    Vote(String),
    ToggleHand,
}

#[derive(Clone, Debug)]
pub enum TeacherCommand {
    /// With words for the class, a goal, both or neither.
    Assign(String),
    Recall,
    /// Puts a line on every screen; an empty one takes it off.
    Say(String),
    /// Opens a poll on a column or a question, or withdraws the one that is open.
    TogglePoll(String),
    /// Ends the poll, with this as its right answer.
    Reveal(String),
    Show(String),
    Remove(String),
    Admit(String),
    /// Lowers a hand, or lets in a student who waits for that.
    AttendToSelected,
    ShowSelected,
    /// Asks first.
    RemoveSelected,
}

/// What must be seen to before a command is run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    /// It changes the run, so a student who follows the teacher is first given a copy of their own.
    pub forks: bool,
    /// It may build or check runs, which takes as long as the data is large, so a host runs it on a thread.
    pub rebuilds: bool,
}

impl Command {
    /// A command that only picks another to run leaves the forking to that one.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn impact(&self) -> Impact {
        match self {
            Self::Edit(edits) => {
                let forks = edits.iter().any(|edit| edit.setting().scope != Scope::Presentation);
                Impact { forks, rebuilds: true }
            }
            Self::ShiftStart(_)
            | Self::NudgeStart(_)
            | Self::StartAt(_)
            | Self::Restart
            | Self::Restore
            | Self::DropRun
            | Self::RaceRemedy
            | Self::Open(_)
            | Self::TurnPage(_)
            | Self::Predict(_) => Impact { forks: true, rebuilds: true },
            Self::Travel(_) | Self::NextFocus | Self::ToggleHidden => Impact { forks: true, rebuilds: false },
            Self::Tune(_)
            | Self::TakeRate
            | Self::SetRate(_)
            | Self::OpenLesson(_)
            | Self::OpenMenuItem
            | Self::SubmitLine
            | Self::RunLine(_)
            | Self::Proceed
            | Self::CheckWorksheet => Impact { forks: false, rebuilds: true },
            Self::ChangeView(_)
            | Self::ToggleFractions
            | Self::ToggleForecast
            | Self::ToggleEnlarged
            | Self::ToggleMouse
            | Self::NextGlyphs
            | Self::NextLanguage
            | Self::Toggle(_)
            | Self::Close
            | Self::SelectSetting(_)
            | Self::Scroll(_)
            | Self::MoveSelection(_)
            | Self::BeginLine(_)
            | Self::BeginAnswerWith(_)
            | Self::Type(_)
            | Self::CompleteLine
            | Self::Confirm(_)
            | Self::Say(_)
            | Self::Hint
            | Self::OpenWorksheet
            | Self::Save(_)
            | Self::Export(_)
            | Self::ReadSetup(_)
            | Self::Student(_)
            | Self::Teacher(_)
            | Self::Quit
            | Self::Interrupt
            | Self::Suspend
            | Self::Redraw => Impact { forks: false, rebuilds: false },
        }
    }
}

impl Arrow {
    /// One unit across, or one up.
    pub fn unit(self) -> Point {
        match self {
            Self::Left => [-1.0, 0.0],
            Self::Right => [1.0, 0.0],
            Self::Up => [0.0, 1.0],
            Self::Down => [0.0, -1.0],
        }
    }
}
