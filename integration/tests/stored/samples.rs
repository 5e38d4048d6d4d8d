//! Where the samples are, and the project that they were made from.

use std::fs;
use std::path::PathBuf;

use pickglass_integration::Scratch;
use pickglass_testkit::{files_under, maven, root, versions};
use serde_json::Value;

/// A stored format. Its samples are `NAME-NUMBER.EXTENSION`.
#[derive(Clone, Copy)]
pub struct Format {
    name: &'static str,
    extension: &'static str,
}

/// Of the JVM that ran the tests.
pub const RECORD: Format = Format::new("tests", "record");
/// Of a second JVM, which had the load-time weaver, a module path and no test framework.
pub const WEAVER_RECORD: Format = Format::new("weaver", "record");
pub const HISTORY: Format = Format::new("history", "jsonl");
pub const REPORT: Format = Format::new("report", "json");
pub const PROJECT: Format = Format::new("project", "toml");
pub const MATCHES: Format = Format::new("matches", "txt");
/// pickglass.toml states no format, so its samples are just counted.
pub const SETTINGS: Format = Format::new("settings", "toml");

/// In a project.
pub const RECORDS: &str = "target/pickglass/records";
pub const HISTORY_FILE: &str = "target/pickglass/mutation/history.jsonl";

pub fn folder() -> PathBuf {
    root().join("integration/stored")
}

impl Format {
    const fn new(name: &'static str, extension: &'static str) -> Self {
        Self { name, extension }
    }

    pub fn path(self, number: u64) -> PathBuf {
        folder().join(format!("{}-{number}.{}", self.name, self.extension))
    }

    /// Each with its number, oldest first.
    pub fn samples(self) -> Vec<(u64, Vec<u8>)> {
        let numbered = |path: PathBuf| {
            let (name, number) = path.file_stem()?.to_str()?.split_once('-')?;
            let number = number.parse().ok().filter(|_| name == self.name)?;
            Some((number, fs::read(&path).unwrap()))
        };
        let files = files_under(&folder(), self.extension).into_iter();
        let mut samples = Vec::from_iter(files.filter_map(numbered));
        samples.sort();
        assert!(!samples.is_empty(), "there is no sample of {}", self.name);
        samples
    }

    pub fn newest(self) -> (u64, Vec<u8>) {
        self.samples().pop().unwrap()
    }
}

/// The sources and the settings, not compiled.
pub fn lift() -> Scratch {
    let (mut scratch, project) = (Scratch::new(), folder().join("lift"));
    for extension in ["java", "aj", "puml", "toml"] {
        for file in files_under(&project, extension) {
            let name = file.strip_prefix(&project).unwrap().to_str().unwrap();
            scratch.file(name, fs::read(&file).unwrap());
        }
    }
    scratch.project.module = "lift".to_owned();
    scratch
}

/// The project, compiled and woven.
pub fn built() -> Scratch {
    let mut scratch = lift();
    let tools = maven::artifact(versions::ASPECTJ_TOOLS);
    scratch.project.aspectj_tools.push(tools);
    (scratch.with_junit().libraries(&[versions::SPRING_CONTEXT])).ajc(&[]);
    scratch
}

/// The project with a stored run of its tests, and with the main classes that the records hold. It takes no compiler.
pub fn recorded(record: &[u8]) -> Scratch {
    let mut scratch = lift();
    scratch.file(&format!("{RECORDS}/tests.record"), record);
    let read = |bytes: &[u8]| pickglass_record::parse(bytes, "sample".as_ref()).unwrap();
    let excluded = read(&WEAVER_RECORD.newest().1).bystanders;
    for class in read(record).classes.iter().chain(&excluded) {
        scratch.file(
            &format!("target/classes/{}.class", class.name),
            &class.bytes,
        );
    }
    scratch
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
