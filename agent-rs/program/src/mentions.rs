//! Finds the line that names a field or says `return`, in a statement that runs over several.
//!
//! Line tables mark only statements, calls and a few operators. So a read gets the line of the
//! last such mark before it, and a write the line on which its value's expression ends.

use std::ops::Range;

use crate::tokens::tokens;

/// No statement is followed further than this many tokens.
const MAX_STATEMENT: usize = 2000;

pub(crate) struct Mentions {
    source: String,
    tokens: Vec<(Range<u32>, u32)>,
}

impl Mentions {
    pub fn new(source: String) -> Self {
        let spans = tokens(&source).into_iter().map(|token| {
            (
                token.start as u32..(token.start + token.text.len()) as u32,
                token.line,
            )
        });
        Mentions {
            tokens: spans.collect(),
            source,
        }
    }

    /// The first line from `line` on, within its statement, that reads `field`.
    pub fn read(&self, field: &str, line: u32) -> Option<u32> {
        let own = self.on(line);
        let ends = |at: usize| at + 1 >= own.end && matches!(self.text(at), ";" | "{" | "}" | "");
        let mut statement = (own.start..own.start + MAX_STATEMENT).take_while(|&at| !ends(at));
        let found = statement
            .find(|&at| self.names(at, field) && (at < own.end || !self.is_overwritten(at)))?;
        Some(self.tokens[found].1)
    }

    /// The nearest line up to `line` that assigns `field`, in a statement that reaches `line`.
    pub fn write(&self, field: &str, line: u32) -> Option<u32> {
        let own = self.on(line);
        let mut earlier = (own.start.saturating_sub(MAX_STATEMENT)..own.end).rev();
        let found = earlier.find(|&at| self.names(at, field) && self.is_assigned(at))?;
        self.reaches(found, own.start).then(|| self.tokens[found].1)
    }

    /// The line on which the `return` statement begins that is under way on `line`.
    pub fn return_keyword(&self, line: u32) -> Option<u32> {
        let own = self.on(line);
        let earlier = (own.start.saturating_sub(MAX_STATEMENT)..own.end).rev();
        let mut keywords = earlier.filter(|&at| self.text(at) == "return");
        let found = keywords.find(|&at| self.reaches(at, own.start))?;
        Some(self.tokens[found].1)
    }

    /// Whether the statement that holds one token goes on to a later one.
    fn reaches(&self, from: usize, to: usize) -> bool {
        let mut depth = 0;
        (from..to).all(|at| {
            match self.text(at) {
                "(" | "{" | "[" => depth += 1,
                ")" | "}" | "]" => depth -= 1,
                _ => {}
            }
            depth > 0 || depth == 0 && self.text(at) != ";"
        })
    }

    fn on(&self, line: u32) -> Range<usize> {
        let before = |line| self.tokens.partition_point(|token| token.1 < line);
        before(line)..before(line + 1)
    }

    fn text(&self, at: usize) -> &str {
        let span = self.tokens.get(at).map_or(0..0, |token| token.0.clone());
        &self.source[span.start as usize..span.end as usize]
    }

    fn names(&self, at: usize, field: &str) -> bool {
        self.text(at) == field && self.text(at + 1) != "("
    }

    fn is_overwritten(&self, at: usize) -> bool {
        self.text(at + 1) == "=" && self.text(at + 2) != "="
    }

    /// By `=`, a compound assignment, or either on one of its elements.
    fn is_assigned(&self, mut at: usize) -> bool {
        let mut depth = 0;
        while !self.text(at).is_empty() && (depth > 0 || self.text(at + 1) == "[") {
            at += 1;
            depth += i32::from(self.text(at) == "[") - i32::from(self.text(at) == "]");
        }
        let marks: String = (at + 1..at + 5).map(|next| self.text(next)).collect();
        let compound = [
            "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", ">>>=",
        ];
        self.is_overwritten(at) || compound.iter().any(|operator| marks.starts_with(operator))
    }
}
