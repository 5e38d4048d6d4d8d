//! A text's tokens, with their brackets paired. Positions here count tokens.

use std::ops::Range;

use pickglass_program::{Token, tokens};

use super::{Formal, Problem};
use crate::Span;

pub(super) struct Stream<'t> {
    pub source: &'t str,
    tokens: Vec<Token<'t>>,
    /// For an opening bracket, its closing one. Any other token is its own.
    partners: Vec<usize>,
}

impl<'t> Stream<'t> {
    pub fn new(source: &'t str) -> Result<Self, Problem> {
        let tokens = tokens(source);
        let mut partners: Vec<_> = (0..tokens.len()).collect();
        let mut open = Vec::new();
        let problem = |token: &Token, what: &str| Problem {
            offset: token.start,
            reason: format!("this `{}` {what}", token.text),
        };
        for (at, token) in tokens.iter().enumerate() {
            match token.text {
                "(" | "[" | "{" => open.push(at),
                ")" | "]" | "}" => match open.pop() {
                    Some(start)
                        if matches!(
                            (tokens[start].text, token.text),
                            ("(", ")") | ("[", "]") | ("{", "}")
                        ) =>
                    {
                        partners[start] = at;
                    }
                    Some(start) => return Err(problem(&tokens[start], "is never closed")),
                    None => return Err(problem(token, "closes nothing")),
                },
                _ => {}
            }
        }
        match open.pop() {
            Some(start) => Err(problem(&tokens[start], "is never closed")),
            None => Ok(Self {
                source,
                tokens,
                partners,
            }),
        }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Empty past the end, and `"` for any literal.
    pub fn text(&self, at: usize) -> &'t str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    pub fn is_word(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(Token::is_word)
    }

    pub fn offset(&self, at: usize) -> usize {
        self.tokens
            .get(at)
            .map_or(self.source.len(), |token| token.start)
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        let start = self.offset(range.start);
        let last = self.tokens.get(range).and_then(<[_]>::last);
        start..last.map_or(start, |token| token.end)
    }

    /// The tokens as one word, without what stands between them.
    pub fn joined(&self, range: Range<usize>) -> String {
        range.map(|at| self.text(at)).collect()
    }

    /// The position after this token, or after the brackets that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.partners.get(at).unwrap_or(&at) + 1
    }

    /// What the brackets that open here hold.
    pub fn inside(&self, at: usize) -> Range<usize> {
        at + 1..self.after(at) - 1
    }

    /// The tokens of a range that are in none of its brackets.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.after(at)))
            .take_while(move |&at| at < range.end)
    }

    pub fn find(&self, range: Range<usize>, wanted: &[&str]) -> Option<usize> {
        self.outermost(range)
            .find(|&at| wanted.contains(&self.text(at)))
    }

    /// The position after a dotted name.
    pub fn after_name(&self, mut at: usize) -> usize {
        while self.text(at + 1) == "." && self.is_word(at + 2) {
            at += 2;
        }
        at + 1
    }

    /// The position after the annotation that starts here.
    pub fn after_annotation(&self, at: usize) -> usize {
        let end = self.after_name(at + 1);
        if self.text(end) == "(" {
            self.after(end)
        } else {
            end
        }
    }

    /// Splits at the commas that are outside brackets and type arguments.
    pub fn items(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut items, mut start, mut depth) = (Vec::new(), range.start, 0);
        for at in self.outermost(range.clone()) {
            depth += i64::from(self.text(at) == "<") - i64::from(self.text(at) == ">");
            if self.text(at) == "," && depth <= 0 {
                items.push(start..at);
                start = at + 1;
            }
        }
        items.push(start..range.end);
        items.retain(|item| !item.is_empty());
        items
    }

    /// The parameters in the parentheses that open here.
    pub fn formals(&self, open: usize) -> Vec<Formal> {
        let formal = |item: Range<usize>| {
            let mut start = item.start;
            while start < item.end && matches!(self.text(start), "@" | "final") {
                start = if self.text(start) == "@" {
                    self.after_annotation(start)
                } else {
                    start + 1
                };
            }
            Formal {
                name: self.text(item.end - 1).to_owned(),
                type_name: self.joined(start..item.end - 1),
                type_span: self.span(start..item.end - 1),
            }
        };
        self.items(self.inside(open))
            .into_iter()
            .map(formal)
            .collect()
    }

    pub fn problem(&self, at: usize, reason: impl Into<String>) -> Problem {
        Problem {
            offset: self.offset(at),
            reason: reason.into(),
        }
    }
}
