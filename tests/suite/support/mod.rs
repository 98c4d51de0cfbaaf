//! Ways of driving the product: as a command, as a library, and as an app with no terminal.

mod assertions;
mod command;
mod library;
mod visualizer;

pub use assertions::{
    assert_above, assert_below, assert_case_close, assert_close, assert_contains, assert_lacks, seeded,
    unwrap_lines,
};
pub use command::{
    Folder, GRADUS, Outcome, Process, call, call_with_input, chosen_columns, final_theta, last_row, numbers,
    run, run_on_table, summary,
};
pub use gradus::app::Key;
pub use gradus::host::at_low_priority;
pub use gradus::host::files::{read_lesson, read_setup};
pub use gradus::host::output::write_atomically;
pub use library::{Run, fixture, plan, scene, scene_from};
pub use visualizer::{CHART_ASPECT, DEFAULT_SIZE, LessonPage, Visualizer, general_key_help};
