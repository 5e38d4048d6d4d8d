//! All that the commands print. A closed pipe, as after `| head`, is no reason to fail.

use std::io::{self, Write};

use crate::Message;

/// Prints a command's result to standard output.
pub(crate) fn show(text: &str) {
    let mut output = io::stdout().lock();
    // The JVM ends the process, and knows nothing of Rust's buffer.
    let _ = output
        .write_all(text.as_bytes())
        .and_then(|()| output.flush());
}

/// Prints to standard error, over the line before if `is_passing`.
pub(crate) fn update(line: &str, is_passing: bool) {
    let text = if is_passing {
        format!("\r{line}\x1b[K")
    } else {
        format!("{line}\n")
    };
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Prints an error, a warning or a note to standard error.
pub(crate) fn tell(message: &Message) {
    // `eprintln!` would panic on a closed stream.
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}
