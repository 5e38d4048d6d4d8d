//! Runs rewritten classes, with the classes in `java/` beside them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use pickglass_testkit::{cache, files_under, javac, jdk, jdks, join_paths, root, run, write_file};

/// The classes in `java/`, compiled with or without local variable tables.
pub fn fixtures(with_variables: bool) -> PathBuf {
    static COMPILED: LazyLock<PathBuf> = LazyLock::new(|| {
        let sources = files_under(&root().join("agent-rs/instrument/tests"), "java");
        let mut key = jdk().version.clone().into_bytes();
        key.extend(sources.iter().flat_map(|path| fs::read(path).unwrap()));
        let name = format!("instrument-fixtures-{}", cache::fingerprint(key));
        cache::entry(&name, |folder| {
            let release = ["--release", "17"];
            run(javac(&folder.join("true"), &[])
                .args(release)
                .args(&sources));
            let mut plain = jdk().tool("javac");
            run(plain
                .args(release)
                .arg("-d")
                .arg(folder.join("false"))
                .args(&sources));
        })
    });
    COMPILED.join(with_variables.to_string())
}

/// What `java` prints with `bytes` as the class `name`. Every JDK's output, in turn.
pub fn outputs(name: &str, bytes: &[u8], arguments: &[&str]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    write_file(&folder.path().join(format!("{name}.class")), bytes);
    let classpath = join_paths(&[Path::to_owned(folder.path()), fixtures(true)]);
    let output = |jdk: &pickglass_testkit::Jdk| {
        run(jdk.java().arg("-cp").arg(&classpath).args(arguments)).output()
    };
    jdks().iter().map(output).collect()
}

/// Checks the outcome of `Subject.run` for each argument, and the probes that ran.
#[track_caller]
pub fn check(subject: &[u8], cases: &[(i32, &str)]) {
    let numbers: Vec<_> = cases.iter().map(|case| case.0.to_string()).collect();
    let numbers = numbers.iter().map(String::as_str);
    let arguments: Vec<_> = std::iter::once("Call").chain(numbers).collect();
    let expected: Vec<_> = cases.iter().map(|case| case.1).collect();
    for output in outputs("Subject", subject, &arguments) {
        assert_eq!(output.lines().collect::<Vec<_>>(), expected);
    }
}
