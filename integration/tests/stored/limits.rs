//! The table in `docs/limits.md` is what the code has, and files past their limits are refused.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use pickglass_commands::Project;
use pickglass_integration::command_line;
use pickglass_testkit::{capture, files_under, root};

use crate::samples::{HISTORY_FILE, RECORD, recorded};

const TOML_NESTING: &str = "the TOML library's";

/// Constants of a `limits.rs` that no valid input can pass, or from which a stated one is computed.
const UNSTATED: [&str; 4] = [
    "MAX_STRING_BYTES",
    "MAX_ARRAY_DIMENSIONS",
    "MAX_LINKS",
    "STEP_BITS",
];

/// Each row's comment and its value.
fn table() -> Vec<(String, u64)> {
    let page = fs::read_to_string(root().join("docs/limits.md")).unwrap();
    let table = page.split("\n\n").find(|it| it.starts_with("| Of |"));
    let rows = table.unwrap().lines().skip(2).map(|row| {
        let comment = row.split_once("<!--").and_then(|it| it.1.split_once("-->"));
        let value = row.split('|').nth(3).unwrap().trim().replace(',', "");
        let (number, unit) = value.split_once(' ').unwrap_or((&value, ""));
        let shift = ["", "KiB", "MiB", "GiB"].iter().position(|it| *it == unit);
        let value = number.parse::<u64>().unwrap() << (10 * shift.unwrap());
        (comment.expect(row).0.trim().to_owned(), value)
    });
    rows.collect()
}

fn stated(constant: &str) -> u64 {
    let row = table().into_iter().find(|it| it.0.ends_with(constant));
    row.unwrap().1
}

fn source(name: &str) -> PathBuf {
    let folder = match name.ends_with(".java") {
        true => "jvm-shim/src/runtime/java/java/lang",
        false => "agent-rs",
    };
    root().join(folder).join(name)
}

/// Of a constant in Rust or Java, or of a field in a struct expression.
fn value(source: &str, name: &str) -> u64 {
    let after = |mark: String| source.rsplit_once(&mark).map(|it| it.1);
    let rest = (after(format!("const {name}: ")).and_then(|it| Some(it.split_once(" = ")?.1)))
        .or_else(|| after(format!("final int {name} = ")))
        .or_else(|| after(format!("  {name}: ")))
        .unwrap_or_else(|| panic!("there is no constant {name}"));
    evaluate(source, rest.split([';', ',']).next().unwrap())
}

fn evaluate(source: &str, expression: &str) -> u64 {
    let part = |text: &str| evaluate(source, text.trim_matches(['(', ')']));
    if let Some((left, right)) = expression.split_once(" - ") {
        part(left) - part(right)
    } else if let Some((left, right)) = expression.split_once(" << ") {
        part(left) << part(right)
    } else if let Some(alias) = expression.strip_suffix("::BITS as usize") {
        let width = source.split_once(&format!("type {alias} = u")).unwrap().1;
        part(width.split(';').next().unwrap())
    } else {
        let number = expression.trim_end_matches(".0").replace('_', "").parse();
        number.unwrap_or_else(|_| value(source, expression))
    }
}

#[test]
fn each_row_has_the_value_of_its_constant() {
    for (comment, stated) in table().into_iter().filter(|it| it.0 != TOML_NESTING) {
        let (file, name) = comment.split_once(' ').unwrap();
        let text = fs::read_to_string(source(file)).expect(file);
        assert_eq!(value(&text, name), stated, "{comment}");
    }
}

#[test]
fn each_constant_of_a_file_of_limits_has_a_row() {
    let (crates, table) = (root().join("agent-rs"), table());
    let mut files = files_under(&crates, "rs");
    files.retain(|it| it.ends_with("limits.rs") && it.iter().any(|part| part == "src"));
    assert!(files.len() >= 5);
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        let names = text.split("const ").skip(1);
        for name in names.map(|it| it.split(':').next().unwrap()) {
            let is_own = |(path, own): (&str, &str)| source(path) == file && own == name;
            let has_row = (table.iter().filter_map(|it| it.0.split_once(' '))).any(is_own);
            assert!(has_row || UNSTATED.contains(&name), "{name} in {file:?}");
        }
    }
}

#[test]
fn toml_nests_as_deep_as_is_stated() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |depth: u64| {
        let file = folder.path().join("project.toml");
        let [open, close] = ["[", "]"].map(|it| it.repeat(depth as usize));
        fs::write(&file, format!("deep = {open}\n{close}")).unwrap();
        Project::load(&file).unwrap_err().to_string()
    };
    let limit = stated(TOML_NESTING);
    assert!(refusal(limit).contains("unknown key `deep`"));
    assert!(refusal(limit + 1).contains("max recursion depth"));
}

/// It holds only zeros, which take no room on disk.
fn make_too_large(file: &Path, constant: &str) -> String {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    let limit = stated(constant);
    File::create(file).unwrap().set_len(limit + 1).unwrap();
    format!("past the limit of {} MiB", limit >> 20)
}

#[test]
fn a_file_past_its_limit_is_refused() {
    for (file, constant, arguments) in [
        ("pickglass.toml", "MAX_TOML_BYTES", "report"),
        ("pickglass-matches.txt", "MAX_MATCHES_BYTES", "check"),
        (HISTORY_FILE, "MAX_HISTORY_BYTES", "mutate"),
        ("report.json", "MAX_REPORT_BYTES", "merge report.json"),
    ] {
        let scratch = recorded(&RECORD.newest().1);
        scratch.project.write();
        let words = make_too_large(&scratch.path(file), constant);
        let mut command = command_line(&scratch.jdk);
        let ended = capture((command.current_dir(scratch.root())).args(arguments.split(' ')));
        assert_eq!(ended.status.code(), Some(2), "{ended}");
        let name = file.rsplit('/').next().unwrap();
        assert!(
            ended.stderr.contains(name) && ended.stderr.contains(&words),
            "{ended}"
        );
    }
}

#[test]
fn a_class_past_its_limit_is_unmeasured() {
    let scratch = recorded(&RECORD.newest().1);
    let class = scratch.path("target/classes/lift/Vast.class");
    let words = make_too_large(&class, "MAX_CLASS_BYTES");
    let report = scratch.report();
    let gap = report
        .unmeasured()
        .iter()
        .find(|it| it["class"] == "lift.Vast");
    assert!(gap.unwrap()["reason"].as_str().unwrap().contains(&words));
}
