//! Asks HotSpot to verify classes, and reads its own log to learn that it did.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;

use pickglass_classfile::ClassFile;
use pickglass_testkit::{Jdk, root, run, write_file};

/// Class files by internal name.
pub type Classes = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Verified,
    /// It linked, but HotSpot did not look at its code.
    Exempt,
    /// The error that linking threw.
    Failed(String),
}

pub enum Loader {
    /// The classes replace those of `java.base`, and the JVM boots from them.
    Boot,
    Library,
}

fn source(name: &str) -> PathBuf {
    root().join("integration/tests/verifier").join(name)
}

/// The verdict on each class that was not simply verified.
pub fn unverified(jdk: &Jdk, classes: &Classes, loader: Loader) -> BTreeMap<String, Verdict> {
    let scratch = tempfile::tempdir().unwrap();
    let [subjects, tools] = ["subjects", "tools"].map(|name| scratch.path().join(name));
    for (name, bytes) in classes {
        write_file(&subjects.join(format!("{name}.class")), bytes);
    }
    let names: Vec<_> = classes.keys().map(|name| name.replace('/', ".")).collect();
    write_file(&scratch.path().join("names"), names.join("\n"));
    let superclass = |bytes| Some(ClassFile::parse(bytes).ok()?.super_name()?.to_owned());
    let superclasses: Vec<_> = classes
        .values()
        .map(Vec::as_slice)
        .filter_map(superclass)
        .collect();
    write_file(
        &scratch.path().join("superclasses"),
        superclasses.join("\n"),
    );
    run(jdk.javac(&tools, &[]).arg(source("Link.java")));

    let mut java = jdk.java();
    java.current_dir(scratch.path())
        .args([
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:+BytecodeVerificationLocal",
        ])
        .args(["-Xshare:off", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"])
        .arg("-Xlog:class+init=info:file=log:none:filecount=0");
    if let Loader::Boot = loader {
        let (folder, sources) = (
            scratch.path().join("silent"),
            super::silent::sources(classes),
        );
        for (name, source) in &sources {
            write_file(&folder.join(name), source);
        }
        let mut javac = jdk.javac(&subjects, &[]);
        javac.current_dir(folder).arg("--patch-module=java.base=.");
        run(javac.args(sources.keys()));
        java.arg("--patch-module=java.base=subjects");
    }
    let failures = run(java.args(["-cp", "tools", "Link"])).stdout;
    let failures: BTreeMap<_, _> = failures
        .lines()
        .map(|line| line.split_once('\t').expect("a name and an error"))
        .collect();
    let log = fs::read(scratch.path().join("log")).unwrap();
    let log = String::from_utf8_lossy(&log);
    let examined: HashSet<_> = log
        .lines()
        .filter_map(|line| line.strip_prefix("End class verification for: "))
        .collect();

    let verdict = |name: &str| match failures.get(name) {
        Some(error) => Verdict::Failed(error.to_string()),
        None if examined.contains(name) => Verdict::Verified,
        None => Verdict::Exempt,
    };
    let verdicts = classes
        .keys()
        .cloned()
        .zip(names.iter().map(|name| verdict(name)));
    verdicts
        .filter(|each| each.1 != Verdict::Verified)
        .collect()
}
