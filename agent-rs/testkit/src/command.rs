//! Runs a process to its end and keeps what it printed.

use std::fmt;
use std::process::{Command, ExitStatus, Stdio};

/// A process that has ended. Its `Display` is the command line and all output, for assertions.
#[derive(Clone, Debug)]
pub struct Finished {
    pub command: String,
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Standard output, then standard error.
    pub fn output(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    /// Panics with the output unless the process succeeded.
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert!(self.status.success(), "{self}");
        self
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}\nended with {}\n--- stdout\n{}\n--- stderr\n{}",
            self.command, self.status, self.stdout, self.stderr
        )
    }
}

/// Runs a command that may fail.
#[track_caller]
pub fn capture(command: &mut Command) -> Finished {
    let compiled = crate::hurried()
        .then(|| crate::warm::compile(command))
        .flatten();
    let output = match compiled.map_or_else(|| command.stdin(Stdio::null()).output(), Ok) {
        Ok(output) => output,
        Err(error) => panic!("cannot start {:?}: {error}", command.get_program()),
    };
    Finished {
        command: format!("{command:?}"),
        status: output.status,
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// Runs a command that must succeed; a failure shows its output.
#[track_caller]
pub fn run(command: &mut Command) -> Finished {
    capture(command).succeeded()
}
