//! Finds the `/*@launch {{ … }} */` comments of a source file, and what each stands before.

use std::ops::RangeInclusive;

use pickglass_classfile::{ClassFile, Method};
use pickglass_program::{AdviceKind, Token, line_breaks, simple_name, tokens};
use pickglass_record::ContractFile;

use super::body_lines;
use super::region::Region;
use crate::fault::{Fault, Result};
use crate::java::{self, Java};

const TYPE_WORDS: &[&str] = &["class", "interface", "enum", "record", "aspect"];

pub struct Source<'a> {
    pub path: &'a str,
    pub text: &'a str,
    tokens: Vec<Token<'a>>,
    /// With slashes.
    pub package: String,
    pub imports: Vec<Java>,
}

pub enum Position {
    Head(Head),
    Body(Region),
}

pub struct Head {
    name: String,
    pub parameters: Vec<String>,
    lines: RangeInclusive<u32>,
}

impl Head {
    pub fn fits(&self, class: &ClassFile, method: &Method) -> bool {
        let is_named = match method.name() {
            "<init>" => simple_name(class.name()) == self.name,
            name => name == self.name || AdviceKind::of_woven_name(name).is_some(),
        };
        is_named
            && !method.access().is_bridge()
            && body_lines(class, method)
                .iter()
                .any(|it| self.lines.contains(it))
    }
}

impl<'a> Source<'a> {
    pub fn read(file: &'a ContractFile) -> Self {
        let (path, text) = (file.path.as_str(), file.text.as_str());
        let mut source = Self {
            path,
            text,
            tokens: tokens(text),
            package: String::new(),
            imports: Vec::new(),
        };
        for statement in source.tokens.split(|it| it.text == ";") {
            match statement {
                [word, name @ ..] if word.text == "package" => {
                    source.package =
                        String::from_iter(name.iter().map(|it| it.text)).replace('.', "/");
                }
                [word, name @ ..] if word.text == "import" => {
                    let parts = name.iter().map(|it| {
                        if it.text == "static" {
                            "static "
                        } else {
                            it.text
                        }
                    });
                    source
                        .imports
                        .push(Java::new(word.line, &String::from_iter(parts)));
                }
                _ => break,
            }
        }
        source
    }

    pub fn blocks(&self) -> Result<Vec<(Java, Position)>> {
        let mut blocks = Vec::new();
        // The open braces, by their positions.
        let mut open = Vec::new();
        for (next, token) in self.tokens.iter().enumerate() {
            let (start, line) = next.checked_sub(1).map_or((0, 1), |it| {
                (self.tokens[it].end, self.tokens[it].last_line(self.text))
            });
            for java in launches(&self.text[start..token.start], line)? {
                let position = match open.last() {
                    None => Err("a launch block must stand before a method, or inside one"),
                    Some(&brace) if self.opens_type(brace) => self.head(next).map(Position::Head),
                    Some(_) => self.body(next, &open).map(Position::Body),
                };
                let position = position.map_err(|title| Fault::new(java.line, title))?;
                blocks.push((java, position));
            }
            match token.text {
                "{" => open.push(next),
                "}" => drop(open.pop()),
                _ => {}
            }
        }
        Ok(blocks)
    }

    /// The tokens between a brace and the start of its statement or declaration, without brackets.
    fn header(&self, brace: usize) -> Vec<&str> {
        let mut depth = 0;
        let before = self.tokens[..brace].iter().rev().map_while(|it| {
            let is_outside = depth == 0;
            depth -= java::nesting(it);
            let ends = depth < 0 || is_outside && matches!(it.text, ";" | "}");
            (!ends).then_some(is_outside.then_some(it.text))
        });
        before.flatten().collect()
    }

    fn opens_type(&self, brace: usize) -> bool {
        // From the brace backwards.
        let header = self.header(brace);
        let is_declared = (1..header.len()).any(|at| {
            TYPE_WORDS.contains(&header[at])
                && java::is_identifier(header[at - 1])
                && header.get(at + 1) != Some(&".")
        });
        let mut name = header
            .iter()
            .skip(1)
            .take_while(|it| java::is_identifier(it) || ".<>,?".contains(**it));
        is_declared || header.first() == Some(&")") && name.any(|it| *it == "new")
    }

    fn head(&self, next: usize) -> Result<Head, &'static str> {
        const NO_METHOD: &str =
            "a launch block in a class must stand right before a method that has a body";
        let (mut at, mut list) = (next, None);
        while self.tokens.get(at).ok_or(NO_METHOD)?.text != "{" {
            match self.tokens[at].text {
                ";" | "=" | "}" => return Err(NO_METHOD),
                "(" => {
                    let close = java::closing(&self.tokens, at).ok_or(NO_METHOD)?;
                    let name = self.tokens[next..at]
                        .rsplit(|it| it.text == "@")
                        .next()
                        .unwrap_or_default();
                    let is_annotation = name.len() < at - next
                        && name.iter().skip(1).step_by(2).all(|it| it.text == ".");
                    list = list.or((!is_annotation && at > next).then_some((at, close)));
                    at = close;
                }
                _ => {}
            }
            at += 1;
        }
        let (open, close) = list.filter(|_| !self.opens_type(at)).ok_or(NO_METHOD)?;
        let end = java::closing(&self.tokens, at).ok_or(NO_METHOD)?;
        let parameters =
            java::split_declarations(&self.text[self.tokens[open].end..self.tokens[close].start]);
        let name = |text: &str| {
            Some(
                tokens(text)
                    .into_iter()
                    .rfind(Token::is_word)?
                    .text
                    .to_owned(),
            )
        };
        Ok(Head {
            name: self.tokens[open - 1].text.to_owned(),
            parameters: parameters
                .into_iter()
                .filter_map(name)
                .filter(|it| it != "this")
                .collect(),
            lines: self.tokens[next].line..=self.tokens[end].line,
        })
    }

    /// Goes past what compiles to nothing: labels, opening braces, and variables with no value.
    fn first_code(&self, mut at: usize) -> usize {
        loop {
            let rest = &self.tokens[at..];
            let is_declared =
                |it: &&Token| java::is_identifier(it.text) || ".<>,?[]".contains(it.text);
            let length = rest.iter().take_while(is_declared).count();
            let words = [0, 1, length].map(|it| rest.get(it).map_or("", |it| it.text));
            at += match words {
                ["{" | ";", ..] => 1,
                ["try", "{", _] => 2,
                [
                    "return" | "break" | "continue" | "throw" | "yield" | "assert" | "case"
                    | "default",
                    ..,
                ] => return at,
                [_, ":", ":"] if length == 1 && rest.get(2).is_some_and(|it| it.text != ":") => 2,
                [.., ";"] if length > 1 => length + 1,
                _ => return at,
            };
        }
    }

    /// The names that the method around a line declares before it.
    pub fn declared_before(&self, line: u32) -> Vec<&str> {
        let before = &self.tokens[..self.tokens.partition_point(|it| it.line < line)];
        let mut open = Vec::new();
        for (at, token) in before.iter().enumerate() {
            match token.text {
                "{" => open.push(at),
                "}" => drop(open.pop()),
                _ => {}
            }
        }
        let body = open
            .into_iter()
            .rev()
            .take_while(|it| !self.opens_type(*it))
            .last();
        let head = body.and_then(|it| {
            before[..it]
                .iter()
                .rfind(|it| matches!(it.text, ";" | "{" | "}"))
        });
        let span = head.zip(before.last());
        span.map_or(Vec::new(), |(head, last)| {
            java::declared(&self.text[head.end..last.end])
        })
    }

    fn body(&self, next: usize, open: &[usize]) -> Result<Region, &'static str> {
        let (previous, first) = (self.tokens[next - 1], self.tokens[next]);
        if !matches!(previous.text, "{" | "}" | ";" | ":") {
            return Err("a launch block in a body must stand between statements");
        }
        if previous.line == first.line {
            return Err(
                "a launch block in a body must not share a line with the code on both its sides",
            );
        }
        // A surplus `)` ends the block before its time.
        let close = java::closing(&self.tokens, open[open.len() - 1])
            .filter(|&close| close >= next)
            .ok_or("the block around this has no end")?;
        let last = if close == next {
            first.line
        } else {
            self.tokens[close - 1].last_line(self.text)
        };
        let mut depth = 0;
        let statement_end = self.tokens[next..=close].iter().find(|it| {
            let is_end = depth == 0 && matches!(it.text, ";" | "{" | "}");
            depth += java::nesting(it);
            is_end
        });
        // Such a statement has no code of its own before its block's.
        let code = self.first_code(next);
        let is_bare =
            code > next || matches!(first.text, "try" | "do" | "while" | "for" | "synchronized");
        let in_method = open.iter().rev().take_while(|it| !self.opens_type(**it));
        let headers = in_method.map(|it| self.header(*it));
        Ok(Region {
            lines: first.line..=last,
            last_start: statement_end
                .filter(|_| !is_bare)
                .map_or(last, |it| it.line),
            starts_with_loop: self
                .tokens
                .get(code)
                .is_some_and(|it| matches!(it.text, "while" | "do" | "for")),
            is_in_lambda: headers.into_iter().any(|it| {
                it.starts_with(&[">", "-"]) && !matches!(it.last(), Some(&"case" | &"default"))
            }),
        })
    }
}

/// The launch blocks among the comments and blanks between two tokens.
fn launches(mut gap: &str, mut line: u32) -> Result<Vec<Java>> {
    let mut found = Vec::new();
    while let Some(start) = gap.find('/') {
        line += line_breaks(&gap[..start]);
        let is_block = gap[start..].starts_with("/*");
        let inside = gap.get(start + 2..).unwrap_or_default();
        let (comment, rest) = inside.split_at(
            inside
                .find(if is_block { "*/" } else { "\n" })
                .unwrap_or(inside.len()),
        );
        let lines = comment
            .split('\n')
            .map(|it| it.trim().trim_start_matches('*'));
        let text = Vec::from_iter(lines).join("\n");
        let after = text
            .trim_start()
            .strip_prefix("@launch")
            .filter(|it| !it.starts_with(char::is_alphanumeric))
            .filter(|it| is_block || it.trim_start().starts_with('{'));
        if let Some(after) = after {
            let body = after
                .trim()
                .strip_prefix("{{")
                .and_then(|it| it.strip_suffix("}}"))
                .filter(|_| is_block);
            let body = body.ok_or_else(|| {
                Fault::new(
                    line,
                    "write a launch block as `/*@launch {{ statements }} */`",
                )
            })?;
            found.push(Java::new(
                line + line_breaks(text.split("{{").next().unwrap_or_default()),
                body,
            ));
        }
        line += line_breaks(comment);
        gap = rest.strip_prefix("*/").unwrap_or(rest);
    }
    Ok(found)
}
