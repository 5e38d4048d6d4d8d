//! A pointcut's text, with the way back from it to the file.

use std::ops::Range;

use super::Problem;
use super::stream::Stream;
use crate::{Error, Expression, Span};

/// Text that is gathered from code, or from string literals.
#[derive(Clone, Debug, Default)]
pub(super) struct Gathered {
    pub text: String,
    /// For each byte: where it is written, and the number of the stretch of source that holds it.
    pub origins: Vec<(Span, usize)>,
    /// Whether some of it comes from a constant, which others may use too.
    pub is_shared: bool,
}

impl Gathered {
    pub fn push(&mut self, character: char, origin: Span, stretch: usize) {
        self.text.push(character);
        self.origins.resize(self.text.len(), (origin, stretch));
    }

    /// `None` if the span is empty, or is not written in one place.
    pub fn locate(&self, span: &Span) -> Option<Span> {
        let all = self.origins.get(span.clone())?;
        let (first, last) = (all.first()?, all.last()?);
        (all.iter().all(|it| it.1 == first.1)).then_some(first.0.start..last.0.end)
    }
}

/// The spans of its tree are in its own [text](Self::text).
#[derive(Clone, Debug)]
pub struct Written {
    gathered: Gathered,
    pub tree: Expression,
    /// Whether it stands in string literals.
    pub is_quoted: bool,
}

impl Written {
    pub(super) fn in_code(stream: &Stream, range: Range<usize>) -> Result<Self, Problem> {
        let mut gathered = Gathered::default();
        // The same with its literals blanked, since those of an `if()` may hold parentheses.
        let mut plain = String::new();
        let mut end = stream.offset(range.start);
        for at in range.clone() {
            let span = stream.span(at..at + 1);
            if end < span.start {
                gathered.push(' ', end..span.start, 0);
                plain.push(' ');
            }
            for (offset, character) in stream.source[span.clone()].char_indices() {
                let start = span.start + offset;
                gathered.push(character, start..start + character.len_utf8(), 0);
            }
            match stream.text(at) {
                "\"" => plain.push_str(&"_".repeat(span.len())),
                text => plain.push_str(text),
            }
            end = span.end;
        }
        Self::parse(gathered, &plain, false, stream.offset(range.start))
    }

    pub(super) fn in_strings(gathered: Gathered, offset: usize) -> Result<Self, Problem> {
        let plain = gathered.text.clone();
        Self::parse(gathered, &plain, true, offset)
    }

    fn parse(
        gathered: Gathered,
        plain: &str,
        is_quoted: bool,
        offset: usize,
    ) -> Result<Self, Problem> {
        match Expression::parse(plain) {
            Ok(tree) => Ok(Self {
                gathered,
                tree,
                is_quoted,
            }),
            Err(Error::Expected { expected, position }) => {
                let at = plain.char_indices().nth(position - 1);
                let origin = at.map_or(gathered.origins.last(), |(at, _)| gathered.origins.get(at));
                Err(Problem {
                    offset: origin.map_or(offset, |(span, _)| span.start),
                    reason: format!("{expected} is expected in this pointcut"),
                })
            }
            Err(error) => Err(Problem {
                offset,
                reason: format!("this pointcut cannot be read: {error}"),
            }),
        }
    }

    /// On one line, without comments, quotation marks or escapes.
    pub fn text(&self) -> &str {
        &self.gathered.text
    }

    /// Where a span of the text stands in the file. `None` if it is not written in one place.
    pub fn locate(&self, span: &Span) -> Option<Span> {
        self.gathered.locate(span)
    }

    /// Whether some of it comes from a constant, which other pointcuts may use too.
    pub fn is_shared(&self) -> bool {
        self.gathered.is_shared
    }
}
