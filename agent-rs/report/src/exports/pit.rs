//! The mutants, for the readers of PIT's reports.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use rustc_hash::FxHashMap;

use super::for_xml;
use crate::Id;
use crate::wire::{Mutant, MutantStatus, Report};

/// As PIT's mutations.xml. Its readers count every mutant, so it has only those of the score.
pub fn pit(report: &Report) -> Vec<u8> {
    let names: FxHashMap<_, _> = report
        .tests
        .iter()
        .map(|it| (it.id, it.name.as_str()))
        .collect();
    let scored = report
        .mutants()
        .iter()
        .filter(|it| it.ignored.is_none() && (it.status.is_detected() || it.status.is_missed()));
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 1);
    let write = |writer: &mut Writer<Vec<u8>>| {
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let root = writer
            .create_element("mutations")
            .with_attribute(("partial", "true"));
        root.write_inner_content(|writer| {
            scored
                .enumerate()
                .try_for_each(|(index, it)| pit_mutant(writer, it, index, &names))
        })?;
        Ok::<_, io::Error>(())
    };
    write(&mut writer).expect("a vector takes all that is written");
    writer.into_inner()
}

fn pit_mutant(
    writer: &mut Writer<Vec<u8>>,
    mutant: &Mutant,
    index: usize,
    names: &FxHashMap<Id, &str>,
) -> io::Result<()> {
    let status = match mutant.status {
        MutantStatus::Killed => "KILLED",
        MutantStatus::Timeout => "TIMED_OUT",
        MutantStatus::Uncovered => "NO_COVERAGE",
        _ => "SURVIVED",
    };
    let text = |writer: &mut Writer<Vec<u8>>, name: &str, text: &str| {
        writer
            .create_element(name)
            .write_text_content(BytesText::new(&for_xml(text)))
            .map(drop)
    };
    let joined = |tests: &mut dyn Iterator<Item = &Id>| {
        tests
            .filter_map(|it| names.get(it).copied())
            .collect::<Vec<_>>()
            .join("|")
    };
    let (detected, tests_run) = (
        mutant.status.is_detected().to_string(),
        mutant.tests_run.to_string(),
    );
    let attributes = [
        ("detected", detected.as_str()),
        ("status", status),
        ("numberOfTestsRun", &tests_run),
    ];
    let element = writer
        .create_element("mutation")
        .with_attributes(attributes);
    element.write_inner_content(|writer| {
        text(
            writer,
            "sourceFile",
            mutant.at.file.rsplit('/').next().unwrap_or_default(),
        )?;
        text(writer, "mutatedClass", &mutant.class)?;
        text(writer, "mutatedMethod", &mutant.member)?;
        text(
            writer,
            "methodDescription",
            mutant.descriptor.as_deref().unwrap_or("()V"),
        )?;
        text(writer, "lineNumber", &mutant.at.line.to_string())?;
        text(writer, "mutator", &pit_mutator(&mutant.operator))?;
        writer
            .create_element("indexes")
            .write_inner_content(|it| text(it, "index", &index.to_string()))?;
        writer
            .create_element("blocks")
            .write_inner_content(|it| text(it, "block", "0"))?;
        match &mutant.covered_by {
            Some(covering) => {
                text(
                    writer,
                    "killingTests",
                    &joined(&mut mutant.killed_by.iter()),
                )?;
                text(
                    writer,
                    "succeedingTests",
                    &joined(&mut covering.iter().filter(|it| !mutant.killed_by.contains(it))),
                )?;
                text(writer, "coveringTests", &joined(&mut covering.iter()))?;
            }
            None => text(
                writer,
                "killingTest",
                &joined(&mut mutant.killed_by.iter().take(1)),
            )?,
        }
        text(writer, "description", &mutant.description)
    })?;
    Ok(())
}

/// PIT's class for the operators that it has, by which its readers know them.
fn pit_mutator(operator: &str) -> String {
    let class = match operator {
        "CONDITIONALS_BOUNDARY" => "ConditionalsBoundaryMutator",
        "NEGATE_CONDITIONALS" => "NegateConditionalsMutator",
        "REMOVE_CONDITIONALS_EQUAL_ELSE" => "RemoveConditionalMutator_EQUAL_ELSE",
        "REMOVE_CONDITIONALS_ORDER_ELSE" => "RemoveConditionalMutator_ORDER_ELSE",
        "INCREMENTS" => "IncrementsMutator",
        "INVERT_NEGS" => "InvertNegsMutator",
        "MATH" => "MathMutator",
        "VOID_METHOD_CALLS" => "VoidMethodCallMutator",
        "EMPTY_RETURNS" => "returns.EmptyObjectReturnValsMutator",
        "FALSE_RETURNS" => "returns.BooleanFalseReturnValsMutator",
        "TRUE_RETURNS" => "returns.BooleanTrueReturnValsMutator",
        "NULL_RETURNS" => "returns.NullReturnValsMutator",
        "PRIMITIVE_RETURNS" => "returns.PrimitiveReturnsMutator",
        own => return format!("dev.pickglass.{own}"),
    };
    format!("org.pitest.mutationtest.engine.gregor.mutators.{class}")
}
