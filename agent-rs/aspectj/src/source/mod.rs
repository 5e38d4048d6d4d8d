//! Reads the aspects of a `.aj` or `.java` file. All else is passed over by its brackets, so the
//! version of Java does not matter. Every span is in the file's text, unless it is in a [`Written`].

mod annotation_style;
mod body;
mod code_style;
mod members;
mod stream;
mod strings;
mod written;

pub use body::{Guard, Proceed, guards, proceeds};
pub use pickglass_program::AdviceKind;
pub use written::Written;

use crate::Span;

#[derive(Clone, Debug, Default)]
pub struct SourceFile {
    /// With dots, as are the imports, which may end in `.*`.
    pub package: String,
    pub imports: Vec<String>,
    pub types: Vec<Type>,
    /// What could not be read, and is therefore missing.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub offset: usize,
    pub reason: String,
}

/// An aspect, or any other named type, which may hold pointcuts.
#[derive(Clone, Debug, Default)]
pub struct Type {
    /// The internal name, such as `shop/Outer$Audit`.
    pub name: String,
    pub is_aspect: bool,
    pub is_abstract: bool,
    pub per_clause: Option<Written>,
    pub pointcuts: Vec<NamedPointcut>,
    pub advice: Vec<Advice>,
    pub declarations: Vec<Declaration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formal {
    pub name: String,
    pub type_name: String,
    pub type_span: Span,
}

#[derive(Clone, Debug)]
pub struct NamedPointcut {
    pub name: String,
    pub formals: Vec<Formal>,
    /// `None` if it is abstract or empty.
    pub definition: Option<Written>,
}

#[derive(Clone, Debug)]
pub struct Advice {
    pub kind: AdviceKind,
    /// The method's. Code-style advice has none.
    pub name: Option<String>,
    /// What makes it advice: all of it in code style, and else the annotation.
    pub whole: Span,
    /// `before`, `after` or `around`; or the annotation's name.
    pub keyword: Span,
    pub formals: Vec<Formal>,
    /// What a change of its kind must rewrite, besides the keyword.
    pub style: Style,
    /// The return type of around advice.
    pub result: Option<String>,
    pub pointcut: Written,
    /// With the braces.
    pub body: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Style {
    Code {
        /// From the end of the formals to that of `returning(..)` or `throwing(..)`. May be empty.
        clause: Span,
        /// The word `returning` or `throwing`, if it binds a value.
        binding: Option<Span>,
    },
    Annotation {
        /// The element name `pointcut`, where that is used for `value`.
        pointcut: Option<Span>,
        /// The element name `returning` or `throwing`.
        binding: Option<Span>,
    },
}

#[derive(Clone, Debug)]
pub struct Declaration {
    /// The statement, or the annotation.
    pub whole: Span,
    pub kind: Declared,
    /// That of `declare soft`. The others' change no code.
    pub pointcut: Option<Written>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Declared {
    Precedence(Vec<Span>),
    /// Spring's `@Order`, with its value.
    Order(Span),
    Soft,
    /// With the word `error` or `warning`, or the annotation's name.
    Message {
        keyword: Span,
        is_error: bool,
    },
    /// `declare @type` and its kin.
    Annotation,
}

impl SourceFile {
    pub fn parse(text: &str) -> Self {
        members::read(text).unwrap_or_else(|problem| Self {
            problems: vec![problem],
            ..Self::default()
        })
    }
}
