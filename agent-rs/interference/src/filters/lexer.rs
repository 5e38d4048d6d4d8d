//! The tokens of `.cps` files and of rule files, read one at a time.

use std::ops::Range;

use super::Problem;

/// The longer ones first.
const SIGNS: [&str; 10] = ["=>", "~>", "<-", "->", "::", "??", "==", "$=", "~=", "@="];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Literal,
    Sign,
    /// A comment or a literal that never ends.
    Unclosed,
    End,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Word {
    pub text: String,
    pub span: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Tokens<'t> {
    source: &'t str,
    pub kind: Kind,
    /// Of the token in hand.
    pub text: &'t str,
    start: usize,
    /// Where the token before it ends.
    passed: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(source: &'t str) -> Self {
        let mut tokens = Self {
            source,
            kind: Kind::End,
            text: "",
            start: 0,
            passed: 0,
        };
        tokens.advance();
        tokens
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn advance(&mut self) {
        self.passed = self.span().end;
        let mut rest = self.source[self.passed..].trim_start();
        while let Some(after) = (rest.strip_prefix("//"))
            .map(|it| it.find(['\n', '\r']).map_or("", |end| &it[end..]))
            .or_else(|| Some(rest.strip_prefix("/*")?.split_once("*/")?.1))
        {
            rest = after.trim_start();
        }
        let is_name_part = |it: char| it.is_alphanumeric() || it == '_';
        let (kind, length) = match rest.chars().next() {
            None => (Kind::End, 0),
            Some('/') if rest.starts_with("/*") => (Kind::Unclosed, 2),
            Some(quote @ ('"' | '\'')) => literal_length(rest, quote)
                .map_or((Kind::Unclosed, 1), |length| (Kind::Literal, length)),
            Some(first) if is_name_part(first) => (
                Kind::Name,
                rest.find(|it| !is_name_part(it)).unwrap_or(rest.len()),
            ),
            Some(first) => {
                let long = SIGNS.iter().find(|it| rest.starts_with(**it));
                (Kind::Sign, long.map_or(first.len_utf8(), |it| it.len()))
            }
        };
        (self.kind, self.text) = (kind, &rest[..length]);
        self.start = self.source.len() - rest.len();
    }

    pub fn peek(mut self) -> Self {
        self.advance();
        self
    }

    /// Whether the token is this sign, or this keyword in any case.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn accept(&mut self, text: &str) -> bool {
        let is_there = self.is(text);
        if is_there {
            self.advance();
        }
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Problem> {
        match self.accept(text) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{text}`"))),
        }
    }

    pub fn expected(&self, what: &str) -> Problem {
        match self.kind {
            Kind::Unclosed if self.text == "/*" => {
                Problem::new(self.span(), "this comment is never closed")
            }
            Kind::Unclosed => Problem::new(self.span(), "this quote is never closed"),
            Kind::End => Problem::new(
                self.passed..self.passed,
                format!("{what} is expected, but the file ends"),
            ),
            _ => {
                let found: String = self.text.chars().take(40).collect();
                Problem::new(self.span(), format!("{what} is expected, not `{found}`"))
            }
        }
    }

    pub fn name(&mut self, what: &str) -> Result<Word, Problem> {
        match self.kind {
            Kind::Name => Ok(self.take()),
            _ => Err(self.expected(what)),
        }
    }

    /// Names joined by `.` or `::`, given with dots.
    pub fn dotted(&mut self, what: &str) -> Result<Word, Problem> {
        let mut word = self.name(what)?;
        while self.accept(".") || self.accept("::") {
            let part = self.name("a name")?;
            word.text.extend([".", &part.text]);
            word.span.end = part.span.end;
        }
        Ok(word)
    }

    /// The token in hand. A literal comes without its quotes.
    pub fn take(&mut self) -> Word {
        let quotes = usize::from(self.kind == Kind::Literal);
        let word = Word {
            text: self.text[quotes..self.text.len() - quotes].to_owned(),
            span: self.span(),
        };
        self.advance();
        word
    }

    /// Items with commas between them.
    pub fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let mut items = vec![item(self)?];
        while self.accept(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }
}

fn literal_length(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let mut inside = text.char_indices().skip(1).take_while(|it| it.1 != '\n');
    let end = inside.find(|&(_, character)| {
        let ends = character == quote && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        ends
    });
    end.map(|(at, _)| at + 1)
}
