//! Lines and branches in JaCoCo's XML, for Sonar, Codecov and their like.
//!
//! It has no `sessioninfo`, whose times would make equal reports differ, and which Codecov takes as
//! a reason to refuse a report after twelve hours.

use std::collections::BTreeMap;
use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::for_xml;
use crate::Id;
use crate::names::file_name;
use crate::wire::{LineFile, LineScores, Report};

const DOCUMENT_TYPE: &str = r#"report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd""#;
const ORIGIN: &str = " Written by Pickglass, which counts each line as one instruction. ";

type Xml = Writer<Vec<u8>>;

/// It is whole whatever `since` says, for its readers work out the changed lines themselves.
pub fn jacoco(report: &Report, module: &str) -> Vec<u8> {
    let files = Vec::from_iter(report.line_files().iter().filter(|it| it.ignored.is_none()));
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 1);
    let write = |writer: &mut Xml| {
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        writer.write_event(Event::DocType(BytesText::from_escaped(DOCUMENT_TYPE)))?;
        writer.write_event(Event::Comment(BytesText::from_escaped(ORIGIN)))?;
        named(writer, "report", module, &files, |writer| {
            let mut packages = packages(&files).into_iter();
            packages.try_for_each(|(name, files)| {
                named(writer, "package", name, &files, |writer| {
                    files.iter().try_for_each(|file| source_file(writer, file))
                })
            })
        })
    };
    write(&mut writer).expect("a vector takes all that is written");
    writer.into_inner()
}

/// Readers take the file whose path ends in the package and the name. So a file that lies outside
/// its package's folder, or has a namesake in another module, gets its own folder as its package.
fn packages<'a>(files: &[&'a LineFile]) -> BTreeMap<&'a str, Vec<&'a LineFile>> {
    let mut namesakes = BTreeMap::<_, Vec<_>>::new();
    for &file in files {
        namesakes.entry(name_in_roots(file)).or_default().push(file);
    }
    let mut packages = BTreeMap::<_, Vec<_>>::new();
    for (name, files) in namesakes {
        for &file in &files {
            let path = if files.len() == 1 { name } else { &file.file };
            let package = path.rsplit_once('/').map_or("", |(folder, _)| folder);
            packages.entry(package).or_default().push(file);
        }
    }
    packages
}

/// The end of a file's path that is its package's path and its name, which its id is made from.
fn name_in_roots(file: &LineFile) -> &str {
    let mut ends = (file.file.match_indices('/')).map(|(slash, _)| &file.file[slash + 1..]);
    (ends.find(|end| Id::of("file", &[end]) == file.id)).unwrap_or(&file.file)
}

fn source_file(writer: &mut Xml, file: &LineFile) -> io::Result<()> {
    let name = file_name(&file.file);
    named(writer, "sourcefile", name, &[file], |writer| {
        file.lines.iter().try_for_each(|line| {
            // Codecov reads all five, and has no defaults.
            let numbers = [
                ("nr", line.line),
                ("mi", u32::from(!line.ran)),
                ("ci", u32::from(line.ran)),
                ("mb", line.branches_missed),
                ("cb", line.branches_taken),
            ];
            empty(
                writer,
                "line",
                &numbers.map(|(key, it)| (key, it.to_string())),
            )
        })
    })
}

/// An element with its content, and then the counters of these files.
fn named(
    writer: &mut Xml,
    element: &str,
    name: &str,
    files: &[&LineFile],
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let mut scores = LineScores::default();
    (files.iter().flat_map(|it| &it.lines)).for_each(|line| scores.count(line));
    let counters = [
        ("INSTRUCTION", scores.all),
        ("BRANCH", scores.branches),
        ("LINE", scores.all),
    ];
    let element = writer.create_element(element);
    let element = element.with_attribute(("name", for_xml(name).as_str()));
    element.write_inner_content(|writer| {
        content(writer)?;
        let mut counters = counters.iter().filter(|(_, it)| it.denominator > 0);
        counters.try_for_each(|(kind, score)| {
            let attributes = [
                ("type", (*kind).to_owned()),
                ("missed", (score.denominator - score.numerator).to_string()),
                ("covered", score.numerator.to_string()),
            ];
            empty(writer, "counter", &attributes)
        })
    })?;
    Ok(())
}

fn empty(writer: &mut Xml, element: &str, attributes: &[(&str, String)]) -> io::Result<()> {
    let attributes = attributes.iter().map(|(key, value)| (*key, value.as_str()));
    let element = writer.create_element(element).with_attributes(attributes);
    element.write_empty().map(drop)
}
