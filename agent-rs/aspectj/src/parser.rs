//! Reads a pointcut's text.

use crate::{Designator, Pointcut, Signature, TypePattern};

/// How deep operators and parentheses may nest. ajc writes `a || b || c` as `(a || (b || c))`.
const MAX_NESTING: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{expected} is expected at character {position}")]
    Expected {
        expected: &'static str,
        position: usize,
    },
    #[error("it nests more than {MAX_NESTING} deep")]
    TooDeep,
}

impl std::str::FromStr for Pointcut {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut parser = Parser { text, rest: text };
        let pointcut = parser.any(0)?;
        match parser.rest.trim().is_empty() {
            true => Ok(pointcut),
            false => Err(parser.expected("`&&`, `||` or the end")),
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || "_$.".contains(character)
}

fn is_pattern_part(character: char) -> bool {
    is_name_part(character) || "*+".contains(character)
}

impl<'a> Parser<'a> {
    fn expected(&self, expected: &'static str) -> Error {
        let read = &self.text[..self.text.len() - self.rest.trim_start().len()];
        let position = read.chars().count() + 1;
        Error::Expected { expected, position }
    }

    fn take(&mut self, mark: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(mark);
        rest.map(|rest| self.rest = rest).is_some()
    }

    /// Spring also takes the operators as words.
    fn take_operator(&mut self, mark: &str, word: &str) -> bool {
        let after_word = (self.rest.trim_start().strip_prefix(word))
            .filter(|rest| rest.starts_with(char::is_whitespace));
        after_word.map(|rest| self.rest = rest).is_some() || self.take(mark)
    }

    fn any(&mut self, depth: usize) -> Result<Pointcut, Error> {
        let mut parts = vec![self.all(depth)?];
        while self.take_operator("||", "or") {
            parts.push(self.all(depth)?);
        }
        Ok(joined(parts, Pointcut::Any))
    }

    fn all(&mut self, depth: usize) -> Result<Pointcut, Error> {
        let mut parts = vec![self.unary(depth)?];
        while self.take_operator("&&", "and") {
            parts.push(self.unary(depth)?);
        }
        Ok(joined(parts, Pointcut::All))
    }

    fn unary(&mut self, depth: usize) -> Result<Pointcut, Error> {
        if depth > MAX_NESTING {
            return Err(Error::TooDeep);
        }
        if self.take_operator("!", "not") {
            return Ok(Pointcut::Not(Box::new(self.unary(depth + 1)?)));
        }
        if self.take("(") {
            return self.group(depth);
        }
        let start = self.rest.trim_start();
        let sign = usize::from(start.starts_with('@'));
        let length = start[sign..].find(|it| !is_name_part(it));
        let (name, rest) = start.split_at(length.map_or(start.len(), |length| sign + length));
        if name.is_empty() {
            return Err(self.expected("a pointcut"));
        }
        self.rest = rest;
        if !self.take("(") {
            return Err(self.expected("`(`"));
        }
        if matches!(name, "cflow" | "cflowbelow") {
            return Ok(Pointcut::Flow(Box::new(self.group(depth)?)));
        }
        Ok(primitive(name, self.operand()?.trim()))
    }

    fn group(&mut self, depth: usize) -> Result<Pointcut, Error> {
        let inner = self.any(depth + 1)?;
        match self.take(")") {
            true => Ok(inner),
            false => Err(self.expected("`)`")),
        }
    }

    /// All up to the parenthesis that closes the open one.
    fn operand(&mut self) -> Result<&'a str, Error> {
        let mut open = 1;
        let end = self.rest.find(|character| {
            open += i64::from(character == '(') - i64::from(character == ')');
            open == 0
        });
        let Some(end) = end else {
            self.rest = "";
            return Err(self.expected("`)`"));
        };
        let operand = &self.rest[..end];
        self.rest = &self.rest[end + 1..];
        Ok(operand)
    }
}

fn joined(mut parts: Vec<Pointcut>, join: fn(Vec<Pointcut>) -> Pointcut) -> Pointcut {
    match parts.len() {
        1 => parts.remove(0),
        _ => join(parts),
    }
}

fn primitive(designator: &str, operand: &str) -> Pointcut {
    let member = |designator| Pointcut::Member(designator, signature(operand));
    match designator {
        "execution" => member(Designator::Execution),
        "call" => member(Designator::Call),
        "get" => member(Designator::Get),
        "set" => member(Designator::Set),
        "initialization" => member(Designator::Initialization),
        "preinitialization" => member(Designator::PreInitialization),
        "withincode" => member(Designator::WithinCode),
        "handler" => Pointcut::Handler(type_pattern(operand)),
        "staticinitialization" => Pointcut::StaticInitialization(type_pattern(operand)),
        "adviceexecution" => Pointcut::AdviceExecution,
        "lock" if operand.is_empty() => Pointcut::Lock,
        "unlock" if operand.is_empty() => Pointcut::Unlock,
        "within" => Pointcut::Within(type_pattern(operand)),
        "bean" => Pointcut::Bean(operand.to_owned()),
        "args" | "@args" | "if" => Pointcut::Other,
        _ if designator.starts_with('@') || matches!(designator, "this" | "target") => {
            Pointcut::Typed {
                designator: designator.to_owned(),
                name: operand.to_owned(),
            }
        }
        _ => {
            let (owner, name) = designator.rsplit_once('.').unzip();
            Pointcut::Reference {
                owner: owner.map(str::to_owned),
                name: name.unwrap_or(designator).to_owned(),
            }
        }
    }
}

fn type_pattern(text: &str) -> TypePattern {
    let name = text.trim_end_matches('+');
    let is_plain = !name.is_empty() && name.chars().all(is_pattern_part);
    TypePattern {
        name: is_plain.then(|| name.to_owned()),
        subtypes: text.ends_with('+'),
    }
}

/// The text outside parentheses and type arguments, in which each of those is a space or nothing.
fn outline(text: &str) -> String {
    let mut depth = 0_usize;
    let mut kept = String::new();
    for character in text.chars() {
        match character {
            '(' | '<' => {
                kept.extend((depth == 0 && character == '(').then_some(' '));
                depth += 1;
            }
            ')' | '>' => depth = depth.saturating_sub(1),
            _ => kept.extend((depth == 0).then_some(character)),
        }
    }
    kept
}

/// What stands before a parameter list, and the list.
fn split_parameters(text: &str) -> (&str, &str) {
    let text = text.split(" throws ").next().unwrap_or(text).trim_end();
    let mut depth = 0;
    let start = text.strip_suffix(')').and_then(|_| {
        text.rfind(|character| {
            depth += i64::from(character == ')') - i64::from(character == '(');
            depth == 0
        })
    });
    start.map_or((text, ""), |at| {
        (&text[..at], &text[at + 1..text.len() - 1])
    })
}

fn signature(text: &str) -> Signature {
    let (head, parameters) = split_parameters(text);
    let (head, parameters) = (outline(head), outline(parameters));
    let path = head.split_whitespace().next_back().unwrap_or("*");
    let (declaring, name) = path.rsplit_once('.').unwrap_or(("", path));
    let parameters = parameters.split(',').map(str::trim);
    let (open, listed): (Vec<_>, Vec<_>) =
        (parameters.filter(|it| !it.is_empty())).partition(|it| *it == "..");
    let annotations = head
        .split_whitespace()
        .filter_map(|it| it.strip_prefix('@'));
    Signature {
        annotations: (annotations.filter(|it| !it.is_empty()).map(str::to_owned)).collect(),
        // In `a.b..*(..)`, the dots go on to any type.
        declaring: match declaring.strip_suffix('.') {
            Some(package) => type_pattern(&format!("{package}..*")),
            None => type_pattern(declaring),
        },
        name: name.to_owned(),
        parameters: listed.len(),
        is_open: !open.is_empty(),
    }
}
