//! A class on loopback: the real server, with its teacher in a pseudo-terminal.

use crate::pty::Pty;
use crate::student::{self, Connection, Student};
use crate::support::{DEFAULT_SIZE, Folder, GRADUS};

pub const PASSCODE: &str = "open-sesame";
pub const HOST_KEY: &str = "keys/host";
pub const TEACHERS_SIZE: [u16; 2] = [100, 30];

pub struct Class {
    pub teacher: Pty,
    pub port: u16,
    /// It is also the teacher's data folder.
    pub folder: Folder,
}

impl Class {
    pub fn begin(options: &[&str]) -> Self {
        Self::begin_in(Folder::new(), options)
    }

    pub fn begin_in(folder: Folder, options: &[&str]) -> Self {
        let host_key = folder.path(HOST_KEY);
        let arguments =
            [&[GRADUS, "serve", "--listen", "127.0.0.1:0", "--host-key", &host_key], options].concat();
        let variables = [("GRADUS_PASSCODE", PASSCODE), ("XDG_DATA_HOME", &folder.path(""))];
        let mut teacher = Pty::spawn(&arguments, &variables, TEACHERS_SIZE);
        teacher.shows("SHA256:").shows("0.0.0.0:");
        let port = teacher.word_after("ssh -p ").parse().unwrap();
        Self { teacher, port, folder }
    }

    /// Returns once the student has a first frame.
    pub async fn join(&self, name: &str) -> Student {
        self.join_with(name, PASSCODE).await
    }

    pub async fn join_with(&self, name: &str, passcode: &str) -> Student {
        let mut student = Student::join(self.port, name, passcode, DEFAULT_SIZE, &[]).await;
        student.shows("t = ").await;
        student
    }

    pub async fn log_in(&self, name: &str) -> Connection {
        student::log_in(self.port, name, PASSCODE).await
    }
}
