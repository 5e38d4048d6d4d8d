//! The comments in which a fixture states what is expected of the outputs on a line.
//!
//! ```text
//! // state: STATUS [by TEST... | in TEST...] [, [perhaps] approximate] [, but truly STATUS]
//! ```
//!
//! `docs/development.md` says what each part means.

use std::collections::BTreeSet;
use std::fmt;

use serde::Deserialize;

const MARKER: &str = "// state:";

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Checked,
    Unchecked,
    Unexecuted,
    Unmeasured,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Exact,
    Approximate,
    /// The check is real, and a model of any grain may find it.
    Either,
}

/// A line of a file, which is named from the source root.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    /// The comment, after its marker.
    pub text: String,
    pub reported: Status,
    /// Differs from `reported` only in a blind spot.
    pub truth: Status,
    pub precision: Precision,
    /// The methods of all the tests that check it, or that execute it and do not, if any is named.
    pub tests: BTreeSet<String>,
}

/// Panics at a comment that cannot be read.
pub fn expectations<'a>(
    file: &'a str,
    text: &'a str,
) -> impl Iterator<Item = (Place, Expectation)> + 'a {
    (1..).zip(text.lines()).filter_map(move |(line, text)| {
        let (_, comment) = text.split_once(MARKER)?;
        let file = file.to_owned();
        let place = Place { file, line };
        let expectation = parse(comment.trim())
            .unwrap_or_else(|| panic!("{place}: cannot read `{MARKER}{comment}`"));
        Some((place, expectation))
    })
}

fn parse(text: &str) -> Option<Expectation> {
    let mut clauses = text.split(", ");
    let mut words = clauses.next()?.split(' ');
    let reported = status(words.next()?)?;
    let tests = match (reported, words.next()) {
        (_, None) => BTreeSet::new(),
        (Status::Checked, Some("by")) | (Status::Unchecked, Some("in")) => {
            words.map(str::to_owned).collect()
        }
        _ => return None,
    };
    let (mut precision, mut truth) = (Precision::Exact, reported);
    for clause in clauses {
        match (reported, clause) {
            (Status::Checked, "approximate") => precision = Precision::Approximate,
            (Status::Checked, "perhaps approximate") => precision = Precision::Either,
            (Status::Checked, "but truly unchecked") => truth = Status::Unchecked,
            (Status::Unchecked, "but truly checked") => truth = Status::Checked,
            _ => return None,
        }
    }
    Some(Expectation {
        text: text.to_owned(),
        reported,
        truth,
        precision,
        tests,
    })
}

fn status(word: &str) -> Option<Status> {
    serde_json::from_value(word.into()).ok()
}

#[test]
fn a_comment_is_read_whole_or_refused() {
    let read = parse("checked by one two, approximate, but truly unchecked").unwrap();
    assert_eq!(
        (read.reported, read.truth, read.precision),
        (Status::Checked, Status::Unchecked, Precision::Approximate)
    );
    assert_eq!(Vec::from_iter(read.tests), ["one", "two"]);
    for wrong in ["", "chekced", "unchecked by one", "unchecked, approximate"] {
        assert_eq!(parse(wrong), None, "{wrong}");
    }
}
