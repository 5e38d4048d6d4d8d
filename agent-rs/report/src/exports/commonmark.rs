//! Puts text into a line of Markdown so that it stays text.
//!
//! Backslashes are not enough: GitHub finds addresses, mentions and emoji in text after it has read
//! the escapes. It leaves code spans alone, so every word that is not plain goes into one.

use crate::message::harmless;

/// A code span that shows exactly this text.
pub(super) fn code(text: &str) -> String {
    let text = harmless(text);
    let longest_run = text.split(|it| it != '`').map(str::len).max();
    let fence = "`".repeat(longest_run.unwrap_or(0) + 1);
    // CommonMark 6.1: one space is taken from each end, unless there are only spaces.
    let is_padded = text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']);
    match text.trim_matches(' ') {
        "" => format!("`{text:1}`"),
        _ if is_padded => format!("{fence} {text} {fence}"),
        _ => format!("{fence}{text}{fence}"),
    }
}

/// A finding's text, in which backticks enclose code. It must not start a line.
pub(super) fn prose(text: &str) -> String {
    let (mut result, mut span) = (String::new(), String::new());
    // Two spans that touched would read as other spans, so they become one.
    let mut push = |part: &str, is_code: bool| {
        if is_code {
            span.push_str(part);
            return;
        }
        if !span.is_empty() {
            result.push_str(&code(&std::mem::take(&mut span)));
        }
        result.push_str(part);
    };
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let enclosed = rest.strip_prefix('`').and_then(|it| it.split_once('`'));
        if let Some((inside, after)) = enclosed.filter(|(inside, _)| !inside.is_empty()) {
            push(inside, true);
            rest = after;
            continue;
        }
        let length = match first {
            ' ' | '`' => 1,
            _ => rest.find([' ', '`']).unwrap_or(rest.len()),
        };
        let (word, after) = rest.split_at(length);
        let stem = word.trim_end_matches([',', '.', ';', ':']);
        if !stem.is_empty() {
            push(stem, !is_plain(stem));
        }
        if stem.len() < word.len() {
            push(&word[stem.len()..], false);
        }
        rest = after;
    }
    push("", false);
    result
}

fn is_plain(word: &str) -> bool {
    let is_inert = |it: char| it.is_alphanumeric() || " ,.;'()-%…".contains(it);
    word.chars().all(is_inert) && !word.to_lowercase().contains("www")
}
