//! Coverage policies: what counts in a part of a diagram.

use crate::fault::{Fault, Result};
use crate::limits::MAX_STRING_LENGTH;

/// The names that need no definition. A deployment that names none has the first.
pub const BUILT_IN: [(&str, &str); 2] = [("default", "strings 2, fragments"), ("off", "")];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    /// The k of k-message strings: 1 for single messages, 0 for not even those.
    pub strings: usize,
    pub fragments: bool,
    pub by_context: bool,
}

impl Policy {
    /// From a list such as `strings 3, fragments, by context`.
    pub fn parse(text: &str, line: u32) -> Result<Self> {
        let mut policy = Self::default();
        for part in text.split(',').map(str::trim) {
            let folded = part.to_lowercase();
            match Vec::from_iter(folded.split_whitespace())[..] {
                [] => {}
                ["fragments"] => policy.fragments = true,
                ["messages"] => policy.strings = policy.strings.max(1),
                ["by", "context"] => policy.by_context = true,
                ["strings", length] => {
                    let length = length.parse().ok();
                    let length = length.filter(|it| (1..=MAX_STRING_LENGTH).contains(it));
                    let title = format!("a string has from 1 to {MAX_STRING_LENGTH} messages");
                    policy.strings = length.ok_or_else(|| Fault::new(line, title).on(part))?;
                }
                _ => {
                    let known = ["messages", "strings 2", "fragments", "by context"];
                    let title = format!("a policy cannot ask for `{part}`");
                    return Err(Fault::unknown(line, title, part, known));
                }
            }
        }
        Ok(policy)
    }
}
