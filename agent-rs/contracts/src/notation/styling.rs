//! The lines that only change how a diagram is drawn.

use super::lines::{Line, Lines, is_end, keyword};
use crate::fault::{Fault, Result};

const ONE_LINE: &[&str] = &[
    "skinparam",
    "skin",
    "hide",
    "show",
    "autonumber",
    "scale",
    "box",
    "newpage",
    "ignore newpage",
    "mainframe",
    "destroy",
    "url",
    "footbox",
    "sprite",
    "!theme",
    "!pragma",
    "!option",
];
/// Each has its text on its own line, or else on those up to its `end`.
const CAPTIONS: &[&str] = &["header", "footer", "caption", "legend"];
const ALIGNMENTS: &[&str] = &["left", "right", "center", "top", "bottom"];
/// In practice these hold styles, but nothing says that they must.
const NOT_FOLLOWED: &[&str] = &["!include", "!define", "!undef", "!$"];

/// Whether `line` is styling. The lines that belong to it are taken too.
pub fn pass_over(line: Line, lines: &mut Lines, warnings: &mut Vec<Fault>) -> Result<bool> {
    let text = line.text;
    let starts = |word: &&str| keyword(text, word).is_some();
    if ["==", "...", "…", "||"]
        .iter()
        .any(|it| text.starts_with(it))
        || is_end(text, &["box"])
    {
        return Ok(true);
    }
    if ONE_LINE.iter().any(starts) {
        let opened =
            |text: &str| text.matches('{').count() as i64 - text.matches('}').count() as i64;
        let mut depth = opened(text);
        if depth > 0 && text.ends_with('{') {
            lines.until(line, "}", |text| {
                depth += opened(text);
                depth <= 0
            })?;
        }
        return Ok(true);
    }
    if keyword(text, "<style").is_some() {
        let is_last = |text: &str| text.to_lowercase().ends_with("</style>");
        if !is_last(text) {
            lines.until(line, "</style>", is_last)?;
        }
        return Ok(true);
    }
    for word in CAPTIONS {
        if let Some(rest) = keyword(unaligned(text), word) {
            if unaligned(rest).is_empty() {
                lines.until(line, &format!("end {word}"), |text| is_end(text, &[word]))?;
            }
            return Ok(true);
        }
    }
    if !text.starts_with('!') {
        return Ok(false);
    }
    let word = text.split_whitespace().next().unwrap_or(text);
    let fault = Fault::new(
        line.number,
        "Pickglass does not run PlantUML's preprocessor",
    )
    .on(word);
    if !NOT_FOLLOWED.iter().any(|it| word.starts_with(it)) || word == "!definelong" {
        return Err(fault.with_help("write the messages out, or share them with `ref`"));
    }
    warnings.push(
        fault.with_help("this line is taken for styling; messages that it adds are not checked"),
    );
    Ok(true)
}

fn unaligned(mut text: &str) -> &str {
    while let Some(rest) = ALIGNMENTS.iter().find_map(|it| keyword(text, it)) {
        text = rest;
    }
    text
}
