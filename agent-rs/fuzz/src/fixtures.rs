//! The project's own files, as seeds and as the surroundings of an input.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use pickglass_program::SourceText;
use pickglass_record::Run;
use pickglass_testkit::{files_under, javac, root, run};

/// The folders of `integration` that hold no build's output.
const SOURCES: [&str; 7] = [
    "fixtures",
    "filters",
    "stored",
    "basket/src",
    "contracts/src",
    "kettle/src",
    "store/src",
];

pub const LAB: &str = "integration/fixtures/contracts/notation/main";

/// The stored sample of a run.
pub static RECORD: LazyLock<Vec<u8>> =
    LazyLock::new(|| read(&root().join("integration/stored/tests-3.record")));

pub static RUN: LazyLock<Run> = LazyLock::new(|| {
    let run = pickglass_record::parse(&RECORD, "sample".as_ref()).expect("it is a record");
    pickglass_record::merge(vec![run])
});

/// The classes that the fixtures' diagrams name.
pub static CONTRACTED: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    compiled(|output| {
        let mut command = javac(output, &[]);
        for folder in [LAB, "integration/contracts/src/main"] {
            command.args(files_under(&root().join(folder), "java"));
        }
        command
    })
});

/// The sources of the stored run.
pub struct Sources;

impl SourceText for Sources {
    fn text(&self, file: &str) -> Option<String> {
        const FILES: [(&str, &str); 2] = [
            (
                "lift/Ceiling.aj",
                include_str!("../../../integration/stored/lift/src/main/java/lift/Ceiling.aj"),
            ),
            (
                "lift/Lift.java",
                include_str!("../../../integration/stored/lift/src/main/java/lift/Lift.java"),
            ),
        ];
        let found = FILES.into_iter().find(|it| it.0 == file);
        found.map(|it| it.1.to_owned())
    }
}

pub fn read(path: &Path) -> Vec<u8> {
    fs::read(path).unwrap_or_else(|cause| panic!("cannot read {}: {cause}", path.display()))
}

pub fn text(path: &Path) -> String {
    String::from_utf8(read(path)).expect("the fixtures are in UTF-8")
}

/// Of every fixture with this extension.
pub fn texts(extension: &str) -> Vec<String> {
    let folders = SOURCES.map(|it| root().join("integration").join(it));
    let files = folders.iter().flat_map(|it| files_under(it, extension));
    files.map(|it| text(&it)).collect()
}

/// The class files that a compiler writes into the folder that it is given.
pub fn compiled(compiler: impl FnOnce(&Path) -> Command) -> Vec<Vec<u8>> {
    let output = tempfile::tempdir().expect("the temporary folder is writable");
    run(&mut compiler(output.path()));
    let files = files_under(output.path(), "class");
    files.iter().map(|it| read(it)).collect()
}
