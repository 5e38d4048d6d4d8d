//! The lines of a file that are neither blank nor comments.

use crate::fault::{Fault, Result};

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub number: u32,
    /// Trimmed.
    pub text: &'a str,
}

pub struct Lines<'a>(std::vec::IntoIter<Line<'a>>);

impl<'a> Lines<'a> {
    /// PlantUML knows a block comment only at either end of a line, which spares Java's `'/'`.
    pub fn new(text: &'a str) -> Result<Self> {
        let (mut lines, mut comment) = (Vec::new(), None);
        for (number, mut text) in (1..).zip(text.lines().map(str::trim)) {
            if let (None, Some(rest)) = (comment, text.strip_prefix("/'")) {
                (comment, text) = (Some(number), rest);
            }
            if comment.is_some() {
                let Some((_, rest)) = text.split_once("'/") else {
                    continue;
                };
                (comment, text) = (None, rest.trim());
            }
            if let Some((before, _)) = text.strip_suffix("'/").and_then(|it| it.rsplit_once("/'")) {
                text = before.trim();
            }
            if !text.is_empty() && !text.starts_with('\'') {
                lines.push(Line { number, text });
            }
        }
        match comment {
            Some(line) => Err(Fault::new(line, "this comment has no `'/`")),
            None => Ok(Self(lines.into_iter())),
        }
    }

    /// The lines between `start` and the next that `is_last`, which messages call `last`.
    pub fn until(
        &mut self,
        start: Line,
        last: &str,
        mut is_last: impl FnMut(&str) -> bool,
    ) -> Result<Vec<Line<'a>>> {
        let mut body = Vec::new();
        for line in self.take_while(|line| keyword(line.text, "@enduml").is_none()) {
            if is_last(line.text) {
                return Ok(body);
            }
            body.push(line);
        }
        Err(Fault::new(
            start.number,
            format!("no `{last}` follows this line"),
        ))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        self.0.next()
    }
}

/// What follows `word`, if the text starts with that word in any letter case.
pub fn keyword<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(word.len())?;
    let is_whole = !rest.starts_with(|it: char| it.is_alphanumeric() || it == '_');
    (head.eq_ignore_ascii_case(word) && is_whole).then(|| rest.trim())
}

/// Whether the text is `end` and one of the words, with or without a space.
pub fn is_end(text: &str, words: &[&str]) -> bool {
    text.split_at_checked(3).is_some_and(|(head, rest)| {
        head.eq_ignore_ascii_case("end")
            && words.iter().any(|it| rest.trim().eq_ignore_ascii_case(it))
    })
}
