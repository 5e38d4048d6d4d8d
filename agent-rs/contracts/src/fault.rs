//! What is wrong with a contract or a launch block, and where.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// As in a place.
    pub file: String,
    pub line: u32,
    /// The part of the line to point at, if not all of it.
    pub word: Option<String>,
    pub title: String,
    pub help: Option<String>,
}

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    pub(crate) fn new(line: u32, title: impl Into<String>) -> Self {
        Self {
            file: String::new(),
            line,
            word: None,
            title: title.into(),
            help: None,
        }
    }

    /// For a name that is none of the `known`. `title` says so.
    pub(crate) fn unknown<'a>(
        line: u32,
        title: impl Into<String>,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self {
            help: nearest(name, known).map(|it| format!("the nearest is `{it}`")),
            ..Self::new(line, title).on(name)
        }
    }

    pub(crate) fn on(mut self, word: &str) -> Self {
        self.word = Some(word.to_owned());
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(match self.help {
            Some(first) => format!("{first}; {}", help.into()),
            None => help.into(),
        });
        self
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        if self.file.is_empty() {
            file.clone_into(&mut self.file);
        }
        self
    }
}

pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The distance takes time with the product of the lengths.
    let folded = |text: &str| String::from_iter(text.to_lowercase().chars().take(200));
    let name = folded(name);
    let distance = |other: &str| strsim::osa_distance(&name, &folded(other));
    known.into_iter().min_by_key(|it| (distance(it), *it))
}
