//! Every line on which Pickglass and JaCoCo disagree must have one of the causes in `docs/lines.md`.

use std::collections::BTreeMap;
use std::ops::Range;

use pickglass_integration::Scratch;
use pickglass_testkit::root;

use crate::jacoco::Opinion;
use crate::table::{Row, Table, source};

struct Difference<'a> {
    file: &'a str,
    line: u64,
    /// The file's lines, trimmed.
    source: &'a [&'a str],
    ours: Option<Row>,
    theirs: Option<Row>,
    opinion: &'a Opinion,
}

type Explains = fn(&Difference) -> bool;

/// Each with its name in the manual.
const CAUSES: [(&str, Explains); 10] = [
    ("An exception", is_exception),
    ("An exception", is_stored_exception),
    ("An initialiser", is_initializer),
    ("Closing a resource", is_closing),
    ("A jump through `finally`", is_jump_through_finally),
    ("A lambda in generated code", is_generated_lambda),
    ("A primitive in a record pattern", is_constant_test),
    ("A record pattern compiled by ajc", is_pattern_handler),
    ("Reflection", is_jacocos_field),
    ("A record compiled by ajc", is_implicit_constructor),
];

pub fn check(scratch: &Scratch, ours: &Table, opinion: &Opinion, title: &str) {
    let manual = std::fs::read_to_string(root().join("docs/lines.md")).unwrap();
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let mut unexplained = Vec::new();
    for (file, line) in ours.differing(&opinion.table) {
        let text = source(scratch, file);
        let source: Vec<_> = text.lines().map(str::trim).collect();
        let difference = Difference {
            file,
            line,
            source: &source,
            ours: ours.get(file, line),
            theirs: opinion.table.get(file, line),
            opinion,
        };
        match CAUSES.iter().find(|(_, explains)| explains(&difference)) {
            Some((cause, _)) => *counts.entry(cause).or_default() += 1,
            None => unexplained.push(format!(
                "{file}:{line}: {}, but JaCoCo has {}: {}",
                ours.show(file, line),
                opinion.table.show(file, line),
                difference.text(),
            )),
        }
    }
    let branches: u64 = ours.0.values().map(|row| row.branches).sum();
    println!(
        "{title}: {} lines, {branches} branches, differences {counts:?}",
        ours.0.len()
    );
    assert!(
        unexplained.is_empty(),
        "{title}:\n{}",
        unexplained.join("\n")
    );
    assert!(ours.0.values().any(|row| row.ran), "{title}: nothing ran");
    for cause in counts.keys() {
        assert!(
            manual.contains(&format!("| {cause} |")),
            "docs/lines.md does not list `{cause}`"
        );
    }
}

impl Difference<'_> {
    fn text(&self) -> &str {
        let line = self.source[self.line as usize - 1];
        line.split_once(" // ").map_or(line, |(code, _)| code)
    }

    /// The lines from the start of the method that holds this one to the start of the next.
    fn method(&self) -> Range<u64> {
        let starts = &self.opinion.method_starts[self.file];
        let first = starts.range(..=self.line).next_back().copied();
        let end = starts.range(self.line + 1..).next().copied();
        first.unwrap_or(1)..end.unwrap_or(self.source.len() as u64)
    }

    /// Whether one of these lines contains a text.
    fn any_has(&self, lines: Range<u64>, text: &str) -> bool {
        lines
            .into_iter()
            .any(|line| self.source[line as usize - 1].contains(text))
    }
}

/// We have more, and an exception passed through a line of this method that JaCoCo has not fully
/// credited. Where the line itself is in dispute, JaCoCo has credited none in between either.
fn is_exception(difference: &Difference) -> bool {
    let Difference {
        file,
        line,
        opinion,
        ours: Some(ours),
        theirs: Some(theirs),
        ..
    } = *difference
    else {
        return false;
    };
    let is_incomplete = |line| opinion.incomplete.contains(&(file.to_owned(), line));
    let is_uncredited = |line| is_incomplete(line) || opinion.table.get(file, line).is_none();
    ours.branches == theirs.branches
        && ours.taken >= theirs.taken
        && ours.ran
        && difference.method().any(|thrown| {
            opinion.thrown.contains(&(file.to_owned(), thrown))
                && is_incomplete(thrown)
                && (theirs.ran || (line.min(thrown)..line.max(thrown)).all(is_uncredited))
        })
}

/// JaCoCo has a multiple of our branches on a field's declaration.
fn is_initializer(difference: &Difference) -> bool {
    let (Some(ours), Some(theirs)) = (difference.ours, difference.theirs) else {
        return false;
    };
    let text = difference.text();
    ["private ", "protected ", "public "]
        .iter()
        .any(|modifier| text.starts_with(modifier))
        && text.contains(" = ")
        && ours.ran == theirs.ran
        && theirs.branches > ours.branches
        && theirs.branches.is_multiple_of(ours.branches)
}

/// Only JaCoCo has code on a closing brace, in a method with a try-with-resources.
fn is_closing(difference: &Difference) -> bool {
    difference.ours.is_none()
        && difference.text() == "}"
        && difference.any_has(difference.method().start..difference.line, "try (")
}

/// Only we have a `break` or a `continue` that has a `finally` below it.
fn is_jump_through_finally(difference: &Difference) -> bool {
    difference.theirs.is_none()
        && ["break", "continue"]
            .iter()
            .any(|word| difference.text().starts_with(word))
        && difference.any_has(difference.line..difference.method().end, "finally {")
}

/// Only JaCoCo has a lambda that follows the annotation with no measured method in between.
fn is_generated_lambda(difference: &Difference) -> bool {
    difference.ours.is_none()
        && difference.text().contains("->")
        && difference.any_has(difference.method().start..difference.line, "@Generated")
}

/// Only JaCoCo has code on line 1, the package's declaration, of a file with a record.
fn is_implicit_constructor(difference: &Difference) -> bool {
    difference.ours.is_none()
        && difference.line == 1
        && difference.text().starts_with("package ")
        && difference.any_has(1..difference.source.len() as u64, "record ")
}

/// JaCoCo has two more branches for each `int` in a record pattern, of which it took one at most.
fn is_constant_test(difference: &Difference) -> bool {
    let (Some(ours), Some(theirs)) = (difference.ours, difference.theirs) else {
        return false;
    };
    let text = difference.text();
    let tests = (text.matches("(int ").count() + text.matches(", int ").count()) as u64;
    (text.starts_with("case ") || text.contains(" instanceof "))
        && ours.ran == theirs.ran
        && theirs.branches == ours.branches + 2 * tests
        && (ours.taken..=ours.taken + tests).contains(&theirs.taken)
}

/// The recorder sees where an exception is made, not where it is thrown. Commons Lang's tests hand
/// one that they made earlier to these calls, which throw it.
fn is_stored_exception(difference: &Difference) -> bool {
    let calls = [
        "eraseType(",
        "asRuntimeException(",
        "rethrow(",
        "after.accept(",
    ];
    let plain = |ran| {
        Some(Row {
            ran,
            taken: 0,
            branches: 0,
        })
    };
    (difference.ours, difference.theirs) == (plain(true), plain(false))
        && calls.iter().any(|call| difference.text().contains(call))
}

/// Only JaCoCo has code, which never ran, on a closing brace below a record pattern.
fn is_pattern_handler(difference: &Difference) -> bool {
    difference.ours.is_none()
        && difference.theirs.is_some_and(|theirs| !theirs.ran)
        && difference.text() == "}"
        && difference.any_has(difference.method().start..difference.line, ") -> ")
        && difference.any_has(difference.method().start..difference.line, "case ")
}

/// JaCoCo has more, at or just below a test for a dollar sign in a field's name.
fn is_jacocos_field(difference: &Difference) -> bool {
    let (Some(ours), Some(theirs)) = (difference.ours, difference.theirs) else {
        return false;
    };
    let tests = [
        r#"field.getName().contains("$")"#,
        "field.getName().indexOf(ClassUtils.INNER_CLASS",
    ];
    let nearby = difference.line.max(2) - 1..difference.line + 1;
    ours.branches == theirs.branches
        && ours.taken <= theirs.taken
        && theirs.ran
        && tests
            .iter()
            .any(|test| difference.any_has(nearby.clone(), test))
}
