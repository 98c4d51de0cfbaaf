//! A program in a real pseudo-terminal.

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

pub struct Pty {
    pub master: Box<dyn MasterPty + Send>,
    pub child: Box<dyn Child + Send + Sync>,
    pub parser: vt100::Parser,
    pub bytes: Vec<u8>,
    writer: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
}

pub fn size([cols, rows]: [u16; 2]) -> PtySize {
    PtySize { rows, cols, pixel_width: 0, pixel_height: 0 }
}

pub fn emulator([columns, rows]: [u16; 2]) -> vt100::Parser {
    vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0)
}

pub fn command(arguments: &[&str], variables: &[(&str, &str)]) -> CommandBuilder {
    let mut command = CommandBuilder::from_argv(arguments.iter().map(Into::into).collect());
    ["NO_COLOR", "COLORTERM", "STY", "GRADUS_PASSCODE"].into_iter().for_each(|name| command.env_remove(name));
    [("TERM", "xterm-256color"), ("LC_ALL", "C.UTF-8")]
        .iter()
        .chain(variables)
        .for_each(|(name, value)| command.env(name, value));
    command
}

impl Pty {
    pub fn spawn(arguments: &[&str], variables: &[(&str, &str)], screen: [u16; 2]) -> Self {
        let pair = native_pty_system().openpty(size(screen)).unwrap();
        let child = pair.slave.spawn_command(command(arguments, variables)).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while reader
                .read(&mut buffer)
                .is_ok_and(|count| count > 0 && sender.send(buffer[..count].to_vec()).is_ok())
            {}
        });
        let (writer, parser) = (pair.master.take_writer().unwrap(), emulator(screen));
        Self { master: pair.master, child, parser, bytes: Vec::new(), writer, output }
    }

    pub fn send(&mut self, text: &str) -> &mut Self {
        self.writer.write_all(text.as_bytes()).unwrap();
        self
    }

    /// Takes one piece of output, if any comes in time.
    pub fn read(&mut self, within: Duration) -> bool {
        let Ok(bytes) = self.output.recv_timeout(within) else { return false };
        self.parser.process(&bytes);
        self.bytes.extend(bytes);
        true
    }

    pub fn text(&self) -> String {
        self.parser.screen().contents()
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            assert!(
                self.read(deadline.saturating_duration_since(Instant::now())),
                "waited in vain on:\n{}",
                self.text()
            );
        }
        self
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.until(|pty| pty.text().contains(text))
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}
