//! The mutants, for Stryker's viewer and dashboard.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::columns;
use crate::SourceTexts;
use crate::wire::{Mutant, MutantStatus, Report};

/// In mutation-testing-report-schema, which Stryker's viewer and dashboard read.
pub fn mutation_testing_report(report: &Report, sources: &SourceTexts<'_>) -> Vec<u8> {
    let mut files = BTreeMap::new();
    for mutants in report.mutants().chunk_by(|a, b| a.at.file == b.at.file) {
        let path = mutants[0].at.file.as_str();
        let source = sources.get(path).copied().unwrap_or_default();
        let lines: Vec<_> = source.lines().collect();
        let mutants: Vec<_> = mutants
            .iter()
            .map(|it| elements_mutant(it, &lines))
            .collect();
        files.insert(
            path,
            json!({ "language": "java", "source": source, "mutants": mutants }),
        );
    }
    let tests: Vec<_> = report
        .tests
        .iter()
        .map(|it| json!({ "id": it.id, "name": it.name }))
        .collect();
    let document = json!({
        "schemaVersion": "2",
        "thresholds": { "high": 80, "low": 60 },
        "framework": { "name": "Pickglass", "version": env!("CARGO_PKG_VERSION") },
        "files": files,
        "testFiles": { "": { "tests": tests } },
    });
    format!("{document}\n").into_bytes()
}

fn elements_mutant(mutant: &Mutant, lines: &[&str]) -> Value {
    let line = mutant.at.line.max(1);
    let [start, end] = columns(lines.get(line as usize - 1).copied().unwrap_or_default());
    let status = match mutant.status {
        _ if mutant.ignored.is_some() => "Ignored",
        MutantStatus::Killed => "Killed",
        MutantStatus::Timeout => "Timeout",
        MutantStatus::Survived => "Survived",
        MutantStatus::Uncovered => "NoCoverage",
        MutantStatus::Equivalent | MutantStatus::Duplicate => "Ignored",
        MutantStatus::Anomalous => "CompileError",
        MutantStatus::Error => "RuntimeError",
    };
    let mut value = json!({
        "id": mutant.id,
        "mutatorName": mutant.operator,
        "description": mutant.description,
        "location": {
            "start": { "line": line, "column": start },
            "end": { "line": line, "column": end },
        },
        "status": status,
        "killedBy": mutant.killed_by,
        "testsCompleted": mutant.tests_run,
    });
    if let Some(reason) = mutant.ignored.as_ref().or(mutant.reason.as_ref()) {
        value["statusReason"] = json!(reason);
    }
    if let Some(tests) = &mutant.covered_by {
        value["coveredBy"] = json!(tests);
    }
    value
}
