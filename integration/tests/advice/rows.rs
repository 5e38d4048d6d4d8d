//! A report's applications as short lines of text.

use std::fs;

use pickglass_integration::{Report, Scratch};
use serde_json::Value;

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// `Audit.log`, from `bank.Audit.log`.
pub fn short(name: &Value) -> &str {
    let name = text(name);
    name.rmatch_indices('.')
        .nth(1)
        .map_or(name, |(dot, _)| &name[dot + 1..])
}

/// Sorted. Lines of source go by the comments that end them.
pub fn rows(scratch: &Scratch, report: &Report) -> Vec<String> {
    let mut rows: Vec<_> = (report.applications().iter())
        .map(|application| row(scratch, report, application))
        .collect();
    rows.sort();
    rows
}

#[track_caller]
pub fn assert_rows(found: &[String], expected: &str, context: &str) {
    let expected: Vec<_> = expected.trim().lines().map(str::trim).collect();
    assert!(found == expected, "{context}:\n{}", found.join("\n"));
}

fn row(scratch: &Scratch, report: &Report, application: &Value) -> String {
    let tests = |item: &Value| {
        let ids = list(&item["tests"]).iter();
        let mut names: Vec<_> = ids
            .map(|id| report.test_name(id).rsplit('.').next().unwrap())
            .collect();
        names.sort_unstable();
        names.join(" ")
    };
    let advice = &application["advice"];
    let (kind, _) = text(&application["joinPoint"]["name"])
        .split_once('(')
        .unwrap();
    let mut parts = vec![format!(
        "{}{} {} {}: {} {}",
        short(&application["joinPoint"]["within"]),
        format!(" {kind}").replace(" method-execution", ""),
        application["order"],
        short(&advice["name"]),
        text(&application["status"]),
        tests(application),
    )];
    parts.extend((list(&application["residues"]).iter()).map(|it| format!("tests {}", text(it))));
    let seen = ["proceeded", "skipped"].into_iter();
    parts.extend((seen.filter(|it| application["around"][it] == true)).map(str::to_owned));
    for branch in list(&application["branches"]) {
        let line = branch.get("to").filter(|it| !it.is_null());
        let label = label(scratch, &advice["at"], line.unwrap_or(&branch["line"]));
        let sign = if branch["taken"] == true { '+' } else { '-' };
        parts.push(format!("{sign}{label}"));
    }
    for bypass in list(&application["bypasses"]) {
        let label = label(scratch, &bypass["at"], &bypass["at"]["line"]);
        parts.push(format!("passed by {label} in {}", tests(bypass)));
    }
    let parts: Vec<_> = parts.iter().map(|part| part.trim()).collect();
    parts.join(", ")
}

pub fn label(scratch: &Scratch, place: &Value, line: &Value) -> String {
    let source = fs::read_to_string(scratch.path(text(&place["file"]))).unwrap();
    let line = source.lines().nth(line.as_u64().unwrap() as usize - 1);
    let line = line.unwrap().trim();
    line.split_once("// ").map_or(line, |it| it.1).to_owned()
}
