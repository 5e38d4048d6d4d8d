//! What the agent says on standard error.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use crate::{Message, terminal};

/// Says something once, however often it happens.
pub fn warn(text: &str) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .insert(text.to_owned())
    {
        terminal::tell(&Message::warning(text));
    }
}

/// Turns a panic into words for a message.
pub fn catch_fault<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let literal = panic.downcast_ref::<&str>().copied();
        let text = literal.or(panic.downcast_ref::<String>().map(String::as_str));
        format!(
            "Pickglass failed through a fault of its own: {}",
            text.unwrap_or("no message")
        )
    })
}
