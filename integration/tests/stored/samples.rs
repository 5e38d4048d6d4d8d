//! Where the samples are, and the project that they were made from.

use std::fs;
use std::path::PathBuf;

use pickglass_integration::Scratch;
use pickglass_testkit::{files_under, root};

/// A stored format. Its samples are `NAME-NUMBER.EXTENSION`.
#[derive(Clone, Copy)]
pub struct Format {
    name: &'static str,
    extension: &'static str,
}

/// Of the JVM that ran the tests.
pub const RECORD: Format = Format::new("tests", "record");
/// Of a second JVM, which had the load-time weaver and no test framework.
pub const WEAVER_RECORD: Format = Format::new("weaver", "record");
pub const HISTORY: Format = Format::new("history", "jsonl");
pub const REPORT: Format = Format::new("report", "json");
pub const PROJECT: Format = Format::new("project", "toml");
pub const MATCHES: Format = Format::new("matches", "txt");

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

    /// `written` is the number that this build has just put in a file of this format.
    #[track_caller]
    pub fn assert_has_sample(self, written: u64) {
        assert!(
            self.path(written).is_file(),
            "this build writes format {written}, and {} is missing: see `Stored samples` in docs/development.md",
            self.path(written).display()
        );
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

pub fn record_format(record: &[u8]) -> u64 {
    let number = record.strip_prefix(b"pickglass record").unwrap();
    u32::from_le_bytes(*number.first_chunk().unwrap()).into()
}

/// The number after `key`.
pub fn number_after(key: &str, file: &[u8]) -> u64 {
    let rest = str::from_utf8(file).unwrap().split_once(key).unwrap().1;
    let mut numbers = rest.split(|it: char| !it.is_ascii_digit());
    numbers.find(|it| !it.is_empty()).unwrap().parse().unwrap()
}
