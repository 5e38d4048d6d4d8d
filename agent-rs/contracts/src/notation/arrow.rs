//! Lines such as `a -[#red]> b ++ : label`.

use super::label;
use crate::fault::{Fault, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Party {
    Outside,
    Named(String),
}

#[derive(Clone, Debug)]
pub struct Arrow {
    pub from: Party,
    pub to: Party,
    pub is_dotted: bool,
    /// `++`
    pub activates: bool,
    /// `--`
    pub deactivates: bool,
    /// `**`
    pub creates: bool,
    pub label: String,
}

impl Arrow {
    /// `None` if the line has no arrow.
    pub fn parse(text: &str, line: u32) -> Result<Option<Self>> {
        let (left, rest) = match (text.strip_prefix(['[', '?']), name(text)) {
            (Some(rest), _) => (Party::Outside, rest),
            (None, Some((name, rest))) => (Party::Named(name.to_owned()), rest),
            (None, None) => return Ok(None),
        };
        let Some((shaft, rest)) = Shaft::parse(rest.trim_start()) else {
            return Ok(None);
        };
        let (right, rest) = match (rest.strip_prefix([']', '?']), name(rest)) {
            (Some(rest), _) => (Party::Outside, rest),
            (None, Some((name, rest))) => (Party::Named(name.to_owned()), rest),
            (None, None) if rest.is_empty() || rest.starts_with(':') => {
                return Err(Fault::new(
                    line,
                    "this arrow has no participant on its right",
                ));
            }
            (None, None) => return Ok(None),
        };
        let (marks, label) = rest.split_once(':').unwrap_or((rest, ""));
        let marks = marks.split(['#', '[']).next().unwrap_or_default();
        if marks.contains(|it: char| !"+-*! \t".contains(it)) {
            let help = "write a message as `a -> b : method()`";
            return Err(Fault::new(line, "a colon must come before the label")
                .on(marks.trim())
                .with_help(help));
        }
        shaft.check(line)?;
        let (from, to) = if shaft.left.is_empty() {
            (left, right)
        } else {
            (right, left)
        };
        Ok(Some(Self {
            from,
            to,
            is_dotted: shaft.is_dotted,
            activates: marks.contains("++"),
            deactivates: marks.contains("--"),
            creates: marks.contains("**"),
            label: label::unstyled(label),
        }))
    }
}

struct Shaft<'a> {
    /// The heads.
    left: &'a str,
    right: &'a str,
    is_dotted: bool,
    is_crossed: bool,
}

impl<'a> Shaft<'a> {
    fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let take = |text: &'a str, marks: &[char]| {
            text.split_at(text.len() - text.trim_start_matches(marks).len())
        };
        let (tail, rest) = take(text, &['o', 'x']);
        let (left, rest) = take(rest, &['<', '/', '\\']);
        let (dashes, rest) = take(rest, &['-']);
        let style = rest.strip_prefix('[').and_then(|it| it.split_once(']'));
        let (more, rest) = take(style.map_or(rest, |it| it.1), &['-']);
        let (right, rest) = take(rest, &['>', '/', '\\']);
        let is_tip = rest.starts_with(['o', 'x']) && rest[1..].starts_with([' ', '\t', ']']);
        // In `a ->x : m()` it is the participant.
        let is_tip = is_tip && !rest[1..].trim_start().starts_with(':');
        let (tip, rest) = rest.split_at(usize::from(is_tip));
        let length = dashes.len() + more.len();
        let shaft = Self {
            left,
            right,
            is_dotted: length > 1,
            is_crossed: tip == "x" || tail == "x",
        };
        (length > 0 && left.len() + right.len() > 0 && tail.len() < 2)
            .then(|| (shaft, rest.trim_start()))
    }

    fn check(&self, line: u32) -> Result<()> {
        let kind = if !self.left.is_empty() && !self.right.is_empty() {
            "an arrow with two heads"
        } else if self.is_crossed {
            "a lost message"
        } else if !self.is_dotted && !matches!((self.left, self.right), ("<", _) | (_, ">")) {
            "an asynchronous message"
        } else {
            return Ok(());
        };
        let help = "a contract follows one thread: `->` is a call, and `-->` a return";
        Err(Fault::new(line, format!("a contract cannot have {kind}")).with_help(help))
    }
}

/// A participant's name, bare or in quotes, and what follows it.
pub fn name(text: &str) -> Option<(&str, &str)> {
    if let Some(quoted) = text.strip_prefix('"') {
        return quoted
            .split_once('"')
            .map(|(name, rest)| (name, rest.trim_start()));
    }
    let end = text.find(|it: char| !it.is_alphanumeric() && !"_.@".contains(it));
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    name.contains(|it| it != '.')
        .then(|| (name, rest.trim_start()))
}

/// Names between commas, and what follows them.
pub fn names(mut text: &str) -> (Vec<String>, &str) {
    let mut names = Vec::new();
    while let Some((name, rest)) = name(text) {
        names.push(name.to_owned());
        match rest.strip_prefix(',') {
            Some(rest) => text = rest.trim_start(),
            None => return (names, rest),
        }
    }
    (names, text)
}
