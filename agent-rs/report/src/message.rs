//! Messages to the user, rendered as rustc renders its own.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// Names a place, says what is wrong in the user's terms, and gives the next step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    severity: Severity,
    title: String,
    excerpts: Vec<Excerpt>,
    footnotes: Vec<(Severity, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Severity {
    Error,
    Warning,
    Note,
    Help,
}

/// The part of a user's text that a message points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Excerpt {
    /// Marked stretches of `text`. Only the marked lines are shown.
    Text {
        /// Absent for text that has no file, such as a property.
        path: Option<String>,
        text: String,
        marks: Vec<Mark>,
    },
    /// A place whose text is not at hand.
    Place { path: String, line: Option<u32> },
}

/// A stretch of an excerpt to underline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// In bytes.
    pub span: Range<usize>,
    pub label: String,
    /// Whether this is the place that the message is about, rather than context.
    pub primary: bool,
}

impl Message {
    pub fn error(title: impl Into<String>) -> Self {
        Self::new(Severity::Error, title.into())
    }

    pub fn warning(title: impl Into<String>) -> Self {
        Self::new(Severity::Warning, title.into())
    }

    pub fn note(title: impl Into<String>) -> Self {
        Self::new(Severity::Note, title.into())
    }

    fn new(severity: Severity, title: String) -> Self {
        Self {
            severity,
            title,
            excerpts: Vec::new(),
            footnotes: Vec::new(),
        }
    }

    #[must_use]
    pub fn at(mut self, excerpt: Excerpt) -> Self {
        self.excerpts.push(excerpt);
        self
    }

    #[must_use]
    pub fn with_note(mut self, text: impl Into<String>) -> Self {
        self.footnotes.push((Severity::Note, text.into()));
        self
    }

    #[must_use]
    pub fn with_help(mut self, text: impl Into<String>) -> Self {
        self.footnotes.push((Severity::Help, text.into()));
        self
    }

    /// The first line alone, for callers that have one line to spend.
    pub fn title(&self) -> &str {
        &self.title
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut group =
            Group::with_title(self.severity.level().primary_title(harmless(&self.title)));
        for excerpt in &self.excerpts {
            group = match excerpt {
                Excerpt::Text { path, text, marks } => group.element(
                    Snippet::source(harmless_source(text))
                        .path(path.as_deref().map(harmless))
                        .line_numbering(path.is_some())
                        .annotations(marks.iter().map(|mark| {
                            let kind = if mark.primary {
                                AnnotationKind::Primary
                            } else {
                                AnnotationKind::Context
                            };
                            let label = (!mark.label.is_empty()).then(|| harmless(&mark.label));
                            kind.span(mark.span.clone()).label(label)
                        })),
                ),
                Excerpt::Place { path, line } => {
                    let origin = Origin::path(harmless(path));
                    group.element(match line {
                        Some(line) => origin.line(*line as usize),
                        None => origin,
                    })
                }
            };
        }
        for (severity, text) in &self.footnotes {
            group = group.element(severity.level().message(harmless(text)));
        }
        formatter.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Message {}

impl Severity {
    fn level(self) -> Level<'static> {
        match self {
            Self::Error => Level::ERROR,
            Self::Warning => Level::WARNING,
            Self::Note => Level::NOTE,
            Self::Help => Level::HELP,
        }
    }
}

/// Spells out the characters that could drive a terminal, forge a line of a log or reorder text.
pub fn harmless(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for character in text.chars() {
        if is_harmful(character) {
            result.extend(character.escape_default());
        } else {
            result.push(character);
        }
    }
    result
}

/// Like [`harmless`], but keeps the layout and every byte offset, which marks depend on.
fn harmless_source(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for character in text.chars() {
        if is_harmful(character) && !matches!(character, '\n' | '\r' | '\t') {
            result.extend(std::iter::repeat_n('?', character.len_utf8()));
        } else {
            result.push(character);
        }
    }
    result
}

fn is_harmful(character: char) -> bool {
    // These are Unicode's line and paragraph separators, and all its bidirectional controls.
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `1 test`, `2 tests`: a number with its noun.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
