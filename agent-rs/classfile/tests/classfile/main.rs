//! Judges the reader and the writer by real class files and by the JDK's tools.

mod corpus;
mod javap;
mod malformed;
mod reading;

use std::sync::LazyLock;

/// The bytes of one of the classes in `java/`, by its internal name.
fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(fixtures().join(format!("{name}.class"))).unwrap()
}

fn fixtures() -> &'static std::path::Path {
    use pickglass_testkit::{cache, files_under, javac, jdk, root, run};
    static COMPILED: LazyLock<std::path::PathBuf> = LazyLock::new(|| {
        let sources = files_under(&root().join("agent-rs/classfile/tests"), "java");
        let mut key = jdk().version.clone().into_bytes();
        key.extend(sources.iter().flat_map(|path| std::fs::read(path).unwrap()));
        let name = format!("classfile-fixtures-{}", cache::fingerprint(key));
        cache::entry(&name, |folder| {
            run(javac(folder, &[]).args(&sources));
        })
    });
    &COMPILED
}
