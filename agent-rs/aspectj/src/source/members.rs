//! Cuts a file into types, and types into members.

use std::ops::Range;

use super::stream::Stream;
use super::strings::Constants;
use super::{Problem, SourceFile, Type, annotation_style, code_style};

const MAX_NESTED_TYPES: usize = 100;
const MODIFIERS: [&str; 10] = [
    "public",
    "protected",
    "private",
    "static",
    "final",
    "abstract",
    "strictfp",
    "privileged",
    "sealed",
    "synchronized",
];

/// Positions count tokens.
pub(super) struct Member {
    pub start: usize,
    /// The `@` of each.
    pub annotations: Vec<usize>,
    /// From after the annotations and modifiers to the body or the semicolon.
    pub head: Range<usize>,
    pub end: usize,
}

impl Member {
    fn at(stream: &Stream, start: usize, limit: usize) -> Self {
        let (mut at, mut annotations) = (start, Vec::new());
        loop {
            match stream.text(at) {
                "@" if stream.text(at + 1) != "interface" => {
                    annotations.push(at);
                    at = stream.after_annotation(at);
                }
                "@" => at += 1,
                "non" if stream.text(at + 1) == "-" => at += 2,
                word if MODIFIERS.contains(&word) => at += 1,
                _ => break,
            }
        }
        let at = at.min(limit);
        let mut last = stream.find(at..limit, &["{", ";", "="]);
        if let Some(value) = last.filter(|&it| stream.text(it) == "=") {
            last = stream.find(value..limit, &[";"]);
        }
        Self {
            start,
            annotations,
            head: at..last.unwrap_or(limit),
            end: last.map_or(limit, |last| stream.after(last)),
        }
    }

    fn is_type(&self, stream: &Stream) -> bool {
        matches!(
            stream.text(self.head.start),
            "class" | "interface" | "enum" | "record" | "aspect"
        ) && stream.is_word(self.head.start + 1)
            && stream.text(self.head.end) == "{"
    }
}

fn members(stream: &Stream, range: Range<usize>) -> Vec<Member> {
    let (mut found, mut at) = (Vec::new(), range.start);
    while at < range.end {
        let member = Member::at(stream, at, range.end);
        at = member.end;
        found.push(member);
    }
    found
}

pub(super) fn read(text: &str) -> Result<SourceFile, Problem> {
    let stream = Stream::new(text)?;
    let mut file = SourceFile::default();
    let mut types = Vec::new();
    for member in members(&stream, 0..stream.len()) {
        let name = member.head.start + 1..member.head.end;
        match stream.text(member.head.start) {
            "package" => file.package = stream.joined(name),
            "import" => {
                let start = name.start + usize::from(stream.text(name.start) == "static");
                file.imports.push(stream.joined(start..name.end));
            }
            _ if member.is_type(&stream) => {
                let package = file.package.split('.').filter(|it| !it.is_empty());
                let prefix: String = package.flat_map(|part| [part, "/"]).collect();
                gather(&stream, member, &prefix, 0, &mut types)?;
            }
            _ => {}
        }
    }
    let constants = Constants::new(&stream, types.iter().flat_map(|(.., members)| members));
    for (name, header, members) in &types {
        let mut found = Type {
            name: name.clone(),
            is_abstract: stream
                .find(header.start..header.head.start, &["abstract"])
                .is_some(),
            ..Type::default()
        };
        let mut results = vec![
            code_style::read_header(&stream, header, &mut found),
            annotation_style::read_header(&constants, header, &mut found),
        ];
        for member in members {
            results.push(code_style::read_member(&stream, member, &mut found));
            results.push(annotation_style::read_member(
                &constants, member, &mut found,
            ));
        }
        file.problems
            .extend(results.into_iter().filter_map(Result::err));
        file.types.push(found);
    }
    Ok(file)
}

/// Adds a type and those in it, each with its name, its header and its other members.
fn gather(
    stream: &Stream,
    header: Member,
    prefix: &str,
    depth: usize,
    types: &mut Vec<(String, Member, Vec<Member>)>,
) -> Result<(), Problem> {
    if depth > MAX_NESTED_TYPES {
        let reason = format!("types nest more than {MAX_NESTED_TYPES} deep");
        return Err(stream.problem(header.start, reason));
    }
    let name = format!("{prefix}{}", stream.text(header.head.start + 1));
    let all = members(stream, stream.inside(header.head.end)).into_iter();
    let (nested, own): (Vec<_>, _) = all.partition(|member| member.is_type(stream));
    let prefix = format!("{name}$");
    types.push((name, header, own));
    (nested.into_iter()).try_for_each(|it| gather(stream, it, &prefix, depth + 1, types))
}
