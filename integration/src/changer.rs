//! The programs in `changer/`, which change the values of outputs and know nothing of Pickglass.

use std::fs;
use std::path::PathBuf;

use pickglass_testkit::{cache, files_under, javac, maven, root, run, versions};

/// Their classes, and the libraries that they need apart from JUnit.
pub fn classpath() -> Vec<PathBuf> {
    let sources = files_under(&root().join("integration/src/changer"), "java");
    let text: Vec<u8> = (sources.iter().flat_map(|file| fs::read(file).unwrap())).collect();
    let mut classpath = maven::classpath(&[versions::ASM_TREE]);
    let classes = cache::entry(&format!("changer-{}", cache::fingerprint(text)), |folder| {
        let junit = [maven::artifact(versions::JUNIT_6_CONSOLE)];
        run(javac(folder, &[&classpath[..], &junit].concat())
            .args(["--release", "17"])
            .args(sources));
    });
    classpath.push(classes);
    classpath
}
