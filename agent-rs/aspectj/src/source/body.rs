//! Finds the calls to `proceed` in the body of around advice, and the conditions that guard them.

use std::ops::Range;

use super::Advice;
use super::stream::Stream;
use crate::Span;

/// Statements without braces nest this deep at most; past it, one is taken to reach the body's end.
const MAX_NESTING: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proceed {
    /// With its receiver and its arguments; and with its semicolon, if it is a void advice's whole `case ->`.
    pub call: Span,
    /// Whether its value is unused.
    pub is_statement: bool,
    /// Whether the code takes a type from it, as `var` does.
    pub gives_type: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Guard {
    /// The condition of an `if` or a `?:` that proceeds when it holds.
    Then(Span),
    /// The `else` before a branch that proceeds.
    Else(Span),
    /// The condition of an `if` that returns or throws before a later `proceed`, or of a `?:` that proceeds when it fails.
    Exit(Span),
    /// A `switch` statement, and a statement in it that is only `proceed`, or returns it.
    Case {
        switch: Span,
        statement: Span,
        returns: bool,
    },
}

struct Body<'t> {
    stream: Stream<'t>,
    offset: usize,
    /// As positions of tokens.
    calls: Vec<Range<usize>>,
}

impl<'t> Body<'t> {
    fn of(source: &'t str, advice: &Advice) -> Option<Self> {
        let stream = Stream::new(&source[advice.body.clone()]).ok()?;
        let is_join_point = |at| {
            (advice.formals.iter())
                .any(|it| it.name == stream.text(at) && it.type_name.ends_with("JoinPoint"))
        };
        let calls = (2..stream.len() + 1).filter_map(|open| {
            let name = open - 1;
            if stream.text(name) != "proceed" || stream.text(open) != "(" {
                return None;
            }
            let start = match stream.text(name - 1) {
                "." => Some(name - 2).filter(|&at| is_join_point(at))?,
                _ => Some(name).filter(|_| advice.name.is_none())?,
            };
            Some(start..stream.after(open))
        });
        let calls = calls.collect();
        Some(Self {
            stream,
            offset: advice.body.start,
            calls,
        })
    }

    fn span(&self, range: Range<usize>) -> Span {
        let span = self.stream.span(range);
        self.offset + span.start..self.offset + span.end
    }

    fn is_statement(&self, call: &Range<usize>) -> bool {
        let stream = &self.stream;
        let follows_head = || {
            let open = (1..call.start)
                .find(|&at| stream.after(at) == call.start && stream.text(at) == "(");
            open.is_some_and(|at| matches!(stream.text(at - 1), "if" | "while" | "for"))
        };
        stream.text(call.end) == ";"
            && match stream.text(call.start - 1) {
                "{" | "}" | ";" | "else" | "do" => true,
                ")" => follows_head(),
                ":" => {
                    let earlier = (0..call.start).rev().map(|at| stream.text(at));
                    earlier
                        .take_while(|it| !matches!(*it, ";" | "{" | "}"))
                        .all(|it| it != "?")
                }
                _ => false,
            }
    }

    /// Whether it is all that follows the arrow of a `case`.
    fn is_case(&self, call: &Range<usize>) -> bool {
        let stream = &self.stream;
        let earlier = (0..call.start).rev().map(|at| stream.text(at));
        let first = earlier
            .take_while(|it| !matches!(*it, ";" | "{" | "}"))
            .last();
        stream.text(call.start - 1) == ">"
            && stream.text(call.end) == ";"
            && matches!(first, Some("case" | "default"))
    }

    /// The position after the statement that starts here.
    fn after_statement(&self, at: usize, depth: usize) -> usize {
        let stream = &self.stream;
        let inner = |at| self.after_statement(at, depth + 1);
        match stream.text(at) {
            _ if depth > MAX_NESTING => stream.len(),
            "{" => stream.after(at),
            "if" => match inner(stream.after(at + 1)) {
                end if stream.text(end) == "else" => inner(end + 1),
                end => end,
            },
            "for" | "while" | "switch" | "synchronized" => inner(stream.after(at + 1)),
            "do" => stream.after(inner(at + 1) + 1) + 1,
            "try" | "catch" | "finally" => {
                let block = stream.find(at..stream.len(), &["{"]);
                match block.map_or(stream.len(), |block| stream.after(block)) {
                    end if matches!(stream.text(end), "catch" | "finally") => inner(end),
                    end => end,
                }
            }
            _ => stream
                .find(at..stream.len(), &[";", "}"])
                .map_or(stream.len(), |end| end + 1),
        }
    }

    fn proceeds_in(&self, range: Range<usize>) -> bool {
        self.calls.iter().any(|call| range.contains(&call.start))
    }

    fn guards_of_if(&self, at: usize) -> Vec<Guard> {
        let stream = &self.stream;
        let condition = self.span(stream.inside(at + 1));
        let start = stream.after(at + 1);
        let then = start..self.after_statement(start, 0);
        let end = self.after_statement(at, 0);
        let leaves = then
            .clone()
            .any(|at| matches!(stream.text(at), "return" | "throw"));
        let mut found = Vec::new();
        if self.proceeds_in(then.clone()) {
            found.push(Guard::Then(condition));
        } else if leaves && self.proceeds_in(then.end..stream.len()) {
            found.push(Guard::Exit(condition));
        }
        if self.proceeds_in(then.end..end) {
            found.push(Guard::Else(self.span(then.end..then.end + 1)));
        }
        found
    }

    /// Of a `?:` that is all that is returned or assigned from here.
    fn guard_of_value(&self, start: usize) -> Option<Guard> {
        let stream = &self.stream;
        let end = stream.find(start..stream.len(), &[";", ")", "}"])?;
        let question = stream.find(start..end, &["?"])?;
        let colon = stream.find(question..end, &[":"])?;
        let condition = self.span(start..question);
        match self.proceeds_in(question..colon) {
            true => Some(Guard::Then(condition)),
            false => self
                .proceeds_in(colon..end)
                .then_some(Guard::Exit(condition)),
        }
    }

    fn guards_of_switch(&self, at: usize) -> Vec<Guard> {
        let stream = &self.stream;
        let switch = at..self.after_statement(at, 0);
        let inside = self
            .calls
            .iter()
            .filter(|call| switch.contains(&call.start));
        let guards = inside.filter_map(|call| {
            let returns = stream.text(call.start - 1) == "return" && stream.text(call.end) == ";";
            (returns || self.is_statement(call) || self.is_case(call)).then(|| Guard::Case {
                switch: self.span(switch.clone()),
                statement: self.span(call.start - usize::from(returns)..call.end + 1),
                returns,
            })
        });
        guards.collect()
    }
}

pub fn proceeds(source: &str, advice: &Advice) -> Vec<Proceed> {
    let Some(body) = Body::of(source, advice) else {
        return Vec::new();
    };
    let is_void = advice.name.is_none() && advice.result.as_deref() == Some("void");
    let proceed = |call: &Range<usize>| Proceed {
        call: body.span(call.start..call.end + usize::from(is_void && body.is_case(call))),
        is_statement: body.is_statement(call),
        gives_type: body.stream.text(call.end) == "."
            || body.stream.text(call.start.saturating_sub(3)) == "var",
    };
    body.calls.iter().map(proceed).collect()
}

pub fn guards(source: &str, advice: &Advice) -> Vec<Guard> {
    let Some(body) = Body::of(source, advice) else {
        return Vec::new();
    };
    let guards = (1..body.stream.len()).flat_map(|at| match body.stream.text(at) {
        "if" => body.guards_of_if(at),
        "return" => Vec::from_iter(body.guard_of_value(at + 1)),
        "=" if body.stream.is_word(at - 1) && body.stream.text(at + 1) != "=" => {
            Vec::from_iter(body.guard_of_value(at + 1))
        }
        "switch" if matches!(body.stream.text(at - 1), "{" | "}" | ";") => {
            body.guards_of_switch(at)
        }
        _ => Vec::new(),
    });
    guards.collect()
}
