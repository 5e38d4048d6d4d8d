//! Reads a pointcut's operators and designators, and keeps where each stands.

use crate::Span;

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    All {
        parts: Vec<Expression>,
        operators: Vec<Span>,
    },
    Any {
        parts: Vec<Expression>,
        operators: Vec<Span>,
    },
    Not(Box<Expression>),
    /// In parentheses.
    Group(Box<Expression>),
    /// `cflow`, `cflowbelow`, or a per-clause that takes a pointcut.
    Flow {
        name: Span,
        inner: Box<Expression>,
    },
    /// Any other designator, or a named pointcut. The operand is all between the parentheses.
    Primitive {
        name: Span,
        operand: Span,
    },
}

const TAKING_POINTCUTS: [&str; 6] = [
    "cflow",
    "cflowbelow",
    "perthis",
    "pertarget",
    "percflow",
    "percflowbelow",
];

impl Expression {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut parser = Parser { text, rest: text };
        let expression = parser.any(0)?;
        match parser.rest.trim().is_empty() {
            true => Ok(expression),
            false => Err(parser.expected("`&&`, `||` or the end")),
        }
    }

    pub fn children(&self) -> &[Expression] {
        match &self.form {
            Form::All { parts, .. } | Form::Any { parts, .. } => parts,
            Form::Not(inner) | Form::Group(inner) | Form::Flow { inner, .. } => {
                std::slice::from_ref(inner)
            }
            Form::Primitive { .. } => &[],
        }
    }

    /// This and all inside it, in the order in which they start.
    pub fn nodes(&self) -> Vec<&Expression> {
        let (mut found, mut waiting) = (Vec::new(), vec![self]);
        while let Some(node) = waiting.pop() {
            found.push(node);
            waiting.extend(node.children().iter().rev());
        }
        found
    }

    /// The name and the operand of each primitive.
    pub fn primitives<'t>(&self, text: &'t str) -> impl Iterator<Item = (&'t str, &'t str)> {
        self.nodes()
            .into_iter()
            .filter_map(|node| match &node.form {
                Form::Primitive { name, operand } => {
                    Some((&text[name.clone()], &text[operand.clone()]))
                }
                _ => None,
            })
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

pub(crate) fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || "_$.".contains(character)
}

impl Parser<'_> {
    fn end(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn next_start(&self) -> usize {
        self.text.len() - self.rest.trim_start().len()
    }

    fn expected(&self, expected: &'static str) -> Error {
        let position = self.text[..self.next_start()].chars().count() + 1;
        Error::Expected { expected, position }
    }

    fn take(&mut self, mark: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(mark);
        rest.map(|rest| self.rest = rest).is_some()
    }

    /// Spring also takes the operators as words.
    fn take_operator(&mut self, mark: &str, word: &str) -> Option<Span> {
        let start = self.next_start();
        let after_word = (self.rest.trim_start().strip_prefix(word))
            .filter(|rest| rest.starts_with(char::is_whitespace));
        let is_taken = after_word.map(|rest| self.rest = rest).is_some() || self.take(mark);
        is_taken.then(|| start..self.end())
    }

    fn any(&mut self, depth: usize) -> Result<Expression, Error> {
        let (mut parts, mut operators) = (vec![self.all(depth)?], Vec::new());
        while let Some(operator) = self.take_operator("||", "or") {
            operators.push(operator);
            parts.push(self.all(depth)?);
        }
        Ok(joined(parts, |parts| Form::Any { parts, operators }))
    }

    fn all(&mut self, depth: usize) -> Result<Expression, Error> {
        let (mut parts, mut operators) = (vec![self.unary(depth)?], Vec::new());
        while let Some(operator) = self.take_operator("&&", "and") {
            operators.push(operator);
            parts.push(self.unary(depth)?);
        }
        Ok(joined(parts, |parts| Form::All { parts, operators }))
    }

    fn unary(&mut self, depth: usize) -> Result<Expression, Error> {
        if depth > MAX_NESTING {
            return Err(Error::TooDeep);
        }
        let start = self.next_start();
        let form = if self.take_operator("!", "not").is_some() {
            Form::Not(Box::new(self.unary(depth + 1)?))
        } else if self.take("(") {
            Form::Group(self.group(depth)?)
        } else {
            let name = self.name()?;
            match TAKING_POINTCUTS.contains(&&self.text[name.clone()]) {
                true => Form::Flow {
                    name,
                    inner: self.group(depth)?,
                },
                false => Form::Primitive {
                    name,
                    operand: self.operand()?,
                },
            }
        };
        Ok(Expression {
            span: start..self.end(),
            form,
        })
    }

    /// Also takes the parenthesis after it.
    fn name(&mut self) -> Result<Span, Error> {
        let (start, rest) = (self.next_start(), self.rest.trim_start());
        let sign = usize::from(rest.starts_with('@'));
        let length = rest[sign..].find(|it| !is_name_part(it));
        let length = length.map_or(rest.len(), |length| sign + length);
        if length == 0 {
            return Err(self.expected("a pointcut"));
        }
        self.rest = &rest[length..];
        match self.take("(") {
            true => Ok(start..start + length),
            false => Err(self.expected("`(`")),
        }
    }

    fn group(&mut self, depth: usize) -> Result<Box<Expression>, Error> {
        let inner = self.any(depth + 1)?;
        match self.take(")") {
            true => Ok(Box::new(inner)),
            false => Err(self.expected("`)`")),
        }
    }

    /// All up to the parenthesis that closes the open one.
    fn operand(&mut self) -> Result<Span, Error> {
        let mut open = 1;
        let length = self.rest.find(|character| {
            open += i64::from(character == '(') - i64::from(character == ')');
            open == 0
        });
        let Some(length) = length else {
            self.rest = "";
            return Err(self.expected("`)`"));
        };
        let start = self.end();
        self.rest = &self.rest[length + 1..];
        Ok(start..start + length)
    }
}

fn joined(mut parts: Vec<Expression>, join: impl FnOnce(Vec<Expression>) -> Form) -> Expression {
    match parts.len() {
        1 => parts.remove(0),
        count => Expression {
            span: parts[0].span.start..parts[count - 1].span.end,
            form: join(parts),
        },
    }
}
