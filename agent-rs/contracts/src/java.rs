//! The little that is read of the Java in a diagram. The JDK's compiler reads the rest.

use pickglass_program::{Token, tokens};

use crate::fault::{Fault, Result};
use crate::limits::MAX_BRACKETS;

/// Java that starts on a line of a file, and has that file's line breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Java {
    pub line: u32,
    pub text: String,
}

impl Java {
    pub fn new(line: u32, text: &str) -> Self {
        let text = text.to_owned();
        Self { line, text }
    }

    /// The compiler would blame such a slip on the code that we write around this.
    pub fn check_brackets(&self) -> Result<()> {
        let mut open = Vec::new();
        for token in tokens(&self.text) {
            let fault = |title: String| Fault::new(self.line + token.line - 1, title);
            match nesting(&token) {
                1 if open.len() == MAX_BRACKETS => {
                    return Err(fault(format!(
                        "brackets are nested more than {MAX_BRACKETS} deep"
                    )));
                }
                1 => open.push(token),
                -1 if open.pop().is_none() => {
                    return Err(fault(format!("this `{}` closes nothing", token.text)));
                }
                _ => {}
            }
        }
        open.pop().map_or(Ok(()), |it| {
            Err(Fault::new(
                self.line + it.line - 1,
                format!("this `{}` is never closed", it.text),
            ))
        })
    }
}

pub fn is_identifier(text: &str) -> bool {
    let is_part = |it: char| it.is_alphanumeric() || it == '_' || it == '$';
    text.starts_with(|it: char| !it.is_ascii_digit()) && text.chars().all(is_part)
}

/// The trimmed parts between the separators that are in no bracket or literal. None for no text.
pub fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    split_outside(text, separator, "([{", ")]}")
}

/// The same for declarations, where `<` can only be a bracket.
pub fn split_declarations(text: &str) -> Vec<&str> {
    split_outside(text, ",", "([{<", ")]}>")
}

fn split_outside<'a>(text: &'a str, separator: &str, open: &str, close: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for token in tokens(text) {
        depth += i32::from(open.contains(token.text)) - i32::from(close.contains(token.text));
        if depth == 0 && token.text == separator {
            parts.push(text[start..token.start].trim());
            start = token.end;
        }
    }
    if !text.trim().is_empty() {
        parts.push(text[start..].trim());
    }
    parts
}

/// The position of the bracket that closes the one at `open`.
pub fn closing(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..tokens.len()).find(|&at| {
        depth += nesting(&tokens[at]);
        depth == 0
    })
}

/// By how much a token deepens the brackets.
pub fn nesting(token: &Token) -> i32 {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// Splits `name(inside) rest`. Without brackets, all is the name. `None` if they do not close.
pub fn application(text: &str) -> Option<(&str, Option<&str>, &str)> {
    let Some(open) = text.find('(') else {
        return Some((text.trim(), None, ""));
    };
    let (name, rest) = text.split_at(open);
    let tokens = tokens(rest);
    let close = tokens[closing(&tokens, 0)?];
    let (inside, after) = (&rest[1..close.start], rest[close.end..].trim());
    (close.text == ")").then_some((name.trim(), Some(inside), after))
}

/// The words that follow no dot.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = "";
    tokens(text).into_iter().filter_map(move |token| {
        let follows_dot = std::mem::replace(&mut previous, token.text) == ".";
        (is_identifier(token.text) && !follows_dot).then_some(token.text)
    })
}

/// The names that statements declare, going by the word or type that stands before each.
pub fn declared(text: &str) -> Vec<&str> {
    const BEFORE_EXPRESSIONS: &[&str] = &[
        "return",
        "new",
        "else",
        "case",
        "throw",
        "assert",
        "yield",
        "do",
        "deploy",
        "instanceof",
    ];
    let tokens = tokens(text);
    let declarations = (1..tokens.len()).filter(|&at| {
        let before = tokens[at - 1];
        // `List<T> name`, and not `size > name`.
        let closes_type = matches!(before.text, ">" | "]")
            && at > 1
            && tokens[at - 2].end == before.start
            && before.end < tokens[at].start;
        let after = tokens.get(at + 1).map_or(";", |it| it.text);
        is_identifier(tokens[at].text)
            && (closes_type && tokens[at - 2].text != "-"
                || before.is_word() && !BEFORE_EXPRESSIONS.contains(&before.text))
            && matches!(after, "=" | ";" | ":" | "," | ")")
    });
    declarations.map(|at| tokens[at].text).collect()
}
