//! What `input.rs` offers, for a console that gives events and not bytes.

use crate::app::{Action, Key};
use crate::host::{Event, Gesture, Post, Window};
use crossterm::event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use std::io;
use std::time::Duration;

pub const READS_REPLIES: bool = false;

/// Not zero: a poll with no time left returns without looking.
const TOGETHER: Duration = Duration::from_micros(100);
const MAX_TOGETHER: usize = 4096;

/// Posts events from a thread of its own.
pub fn listen(post: Post) -> io::Result<()> {
    std::thread::spawn(move || {
        while let Ok(first) = event::read() {
            // Keys that arrived together are posted together, to be drawn once.
            let mut events = translated(first);
            for _ in 0..MAX_TOGETHER {
                let Some(next) = waiting_event() else { break };
                events.extend(translated(next));
            }
            post(Event::Input(events));
        }
        post(Event::Closed);
    });
    Ok(())
}

fn waiting_event() -> Option<event::Event> {
    if event::poll(TOGETHER).ok()? { event::read().ok() } else { None }
}

fn translated(event: event::Event) -> Vec<Event> {
    match event {
        // Windows also reports releases.
        event::Event::Key(key) if key.kind != KeyEventKind::Release => {
            keys(key).into_iter().map(Event::from).collect()
        }
        event::Event::Paste(text) => vec![Event::Action(Action::Paste(text))],
        event::Event::Resize(columns, rows) => vec![Event::Resize(Window::new([columns, rows], [0; 2]))],
        event::Event::Mouse(mouse) => crate::gesture_of!(mouse),
        _ => Vec::new(),
    }
}

fn keys(event: KeyEvent) -> Vec<Key> {
    let held = |modifier| event.modifiers.contains(modifier);
    crate::keys_of!(
        KeyCode,
        Esc,
        event.code,
        held(KeyModifiers::CONTROL),
        held(KeyModifiers::ALT),
        KeyCode::F(1)
    )
}
