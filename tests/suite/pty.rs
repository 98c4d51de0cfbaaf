//! A program in a real pseudo-terminal.

use crate::emulator::{Emulator, Model};
use crate::wait::{LONG_TIMEOUT, TIMEOUT, poll_for};
use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

pub struct Pty {
    pub master: Box<dyn MasterPty + Send>,
    /// Everything that the program has written.
    pub bytes: Vec<u8>,
    pub terminal: Emulator,
    child: Box<dyn Child + Send + Sync>,
    writer: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
}

pub fn size([cols, rows]: [u16; 2]) -> PtySize {
    PtySize { rows, cols, pixel_width: 0, pixel_height: 0 }
}

/// Whether the shell's screen and the cursor are back.
pub fn is_restored(screen: &vt100::Screen) -> bool {
    !screen.alternate_screen() && !screen.hide_cursor()
}

/// A command for a UTF-8 terminal of 256 colours, unless `variables` say otherwise.
pub fn command(arguments: &[&str], variables: &[(&str, &str)]) -> CommandBuilder {
    let mut command = CommandBuilder::from_argv(arguments.iter().map(Into::into).collect());
    for name in ["NO_COLOR", "COLORTERM", "STY", "TMUX", "ZELLIJ", "GRADUS_PASSCODE"] {
        command.env_remove(name);
    }
    command.env("TERM", "xterm-256color");
    command.env("LC_ALL", "C.UTF-8");
    for (name, value) in variables {
        command.env(name, value);
    }
    command
}

/// Reads on a thread, since only a channel can be waited on with a timeout.
fn read_in_background(mut reader: Box<dyn Read + Send>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut buffer = [0; 1 << 16];
        while let Ok(count @ 1..) = reader.read(&mut buffer) {
            if sender.send(buffer[..count].to_vec()).is_err() {
                break;
            }
        }
    });
    receiver
}

impl Pty {
    /// In a terminal that answers no question.
    pub fn spawn(arguments: &[&str], variables: &[(&str, &str)], screen_size: [u16; 2]) -> Self {
        Self::spawn_in(Model::Mute, arguments, variables, screen_size)
    }

    pub fn spawn_in(
        model: Model,
        arguments: &[&str],
        variables: &[(&str, &str)],
        screen_size: [u16; 2],
    ) -> Self {
        let pair = native_pty_system().openpty(size(screen_size)).unwrap();
        let child = pair.slave.spawn_command(command(arguments, variables)).unwrap();
        let output = read_in_background(pair.master.try_clone_reader().unwrap());
        let writer = pair.master.take_writer().unwrap();
        Self {
            master: pair.master,
            bytes: Vec::new(),
            child,
            terminal: Emulator::new(model, screen_size),
            writer,
            output,
        }
    }

    pub fn process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.terminal.screen()
    }

    pub fn text(&self) -> String {
        self.screen().contents()
    }

    /// The word that follows `label` on the screen.
    #[track_caller]
    pub fn word_after(&self, label: &str) -> String {
        let text = self.text();
        let Some((_, rest)) = text.split_once(label) else { panic!("{label:?} is not on:\n{text}") };
        rest.split_whitespace().next().unwrap_or_default().to_owned()
    }

    pub fn send(&mut self, text: &str) -> &mut Self {
        self.writer.write_all(text.as_bytes()).unwrap();
        self
    }

    /// Takes one piece of output. False if none comes in time.
    pub fn read(&mut self, timeout: Duration) -> bool {
        let Ok(bytes) = self.output.recv_timeout(timeout) else { return false };
        let replies = self.terminal.process(&bytes);
        // The program may have ended.
        let _ = self.writer.write_all(replies.as_bytes());
        self.bytes.extend(bytes);
        true
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + TIMEOUT;
        while !holds(self) {
            let remaining = deadline.saturating_duration_since(Instant::now());
            if remaining.is_zero() || !self.read(remaining) {
                panic!("waited in vain for {what} on:\n{}", self.text());
            }
        }
        self
    }

    /// Waits until `text` is on the screen.
    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("{text:?}"), |pty| pty.text().contains(text))
    }

    /// Waits until `text` is not on the screen.
    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("{text:?} to go"), |pty| !pty.text().contains(text))
    }

    #[track_caller]
    pub fn shows_pictures(&mut self) -> &mut Self {
        self.wait_until("pictures", |pty| !pty.terminal.is_mid_frame && pty.terminal.has_pictures())
    }

    /// Reads until nothing has come for as long as `silence`.
    #[track_caller]
    pub fn wait_for_silence(&mut self, silence: Duration) {
        let deadline = Instant::now() + LONG_TIMEOUT;
        while self.read(silence) {
            assert!(Instant::now() < deadline, "the output never stopped on:\n{}", self.text());
        }
    }

    /// Closes the terminal, as a closed window or a lost SSH connection does. The program is left to itself.
    pub fn hang_up(&mut self) {
        // A writer that is dropped sends Enter, which an empty prompt takes without effect.
        self.send(":")
            .wait_until("the prompt", |pty| pty.text().lines().last().is_some_and(|line| line.trim() == ":"));
        // The reader lets go of the terminal on the frame that follows.
        self.output = mpsc::channel().1;
        self.writer = Box::new(std::io::sink());
        self.master = native_pty_system().openpty(size([1, 1])).unwrap().master;
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        poll_for("the program to exit", || self.child.try_wait().unwrap())
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}
