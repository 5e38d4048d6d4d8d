//! The whole job on another platform's JVM, under an emulator, held against this machine's.
//!
//! `PICKGLASS_OTHER_JAVA` names that JVM's `java`, and the jar must hold its platform's library.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pickglass_integration::builds::Build;
use pickglass_integration::mutation::{ANNOTATION_STYLE, CODE_STYLE, SPRING, Subject};
use pickglass_integration::{ProjectFile, Report, Scratch};
use pickglass_testkit::{jar, jdk, maven, run, versions, write_file};
use serde_json::Value;

use crate::builds::{Project, example};

/// Copies a compiled project, with its jars, so that it names all its files by relative paths.
fn portable(scratch: &Scratch, folder: &Path) -> ProjectFile {
    let copy = |file: &PathBuf| match file.strip_prefix(scratch.root()) {
        Ok(own) => own.to_owned(),
        Err(_) => {
            let name = file.file_name().unwrap();
            fs::copy(file, folder.join(name)).unwrap();
            name.into()
        }
    };
    let all = |files: &[PathBuf]| Vec::from_iter(files.iter().map(copy));
    run(Command::new("cp")
        .arg("-R")
        .arg(scratch.path("."))
        .arg(folder));
    copy(&jar());
    copy(&maven::artifact(versions::ASPECTJ_WEAVER));
    let project = &scratch.project;
    ProjectFile {
        classes: all(&project.classes),
        test_classes: all(&project.test_classes),
        sources: all(&project.sources),
        test_sources: all(&project.test_sources),
        classpath: all(&project.classpath),
        aspectj_tools: all(&project.aspectj_tools),
        properties: BTreeMap::from([("mutation.operators".into(), "ABHA,MATH".into())]),
        ..ProjectFile::new("portable", Path::new("."))
    }
}

fn job(java: &Path, scratch: &Scratch, build: Build) -> Value {
    // Windows's western code page has all of these, and the last is not as in Unicode.
    let folder = Project::empty("a b, größe €-");
    let project = portable(scratch, folder.root());
    let text = toml::to_string(&project).unwrap();
    write_file(&folder.path("project.toml"), text);
    let java = || {
        let mut command = Command::new(java);
        command.current_dir(folder.root());
        command
    };
    let pickglass = |name| run(java().args(["-jar", "pickglass.jar", name, "project.toml"]));
    let settings = run(java().args(["-XshowSettings:properties", "-version"])).stderr;
    let (_, separator) = settings.split_once("path.separator = ").unwrap();
    let class_path = project.classpath.iter().map(|it| it.to_str().unwrap());
    let weaver = maven::artifact(versions::ASPECTJ_WEAVER);
    let weaver = format!("-javaagent:{}", weaver.file_name().unwrap().display());
    let mut junit = scratch.junit_arguments();
    junit.pop();
    let name = folder.root().file_name().unwrap().display();

    pickglass("prepare");
    run(java()
        .args((build == Build::LoadTime).then_some(weaver))
        .arg("--enable-native-access=ALL-UNNAMED")
        .arg(format!("-javaagent:pickglass.jar=../{name}/project.toml"))
        .arg("-cp")
        .arg(Vec::from_iter(class_path).join(&separator[..1]))
        .args(junit)
        .arg("--scan-class-path=target/test-classes"));
    pickglass("report");
    pickglass("mutate");
    let report = Report::read(&folder.path("target/pickglass"));
    assert!(report.mutants().iter().any(|it| it["status"] == "killed"));
    report.json
}

/// Each value that is neither a list nor an object, by its JSON pointer.
fn leaves(pointer: String, value: &Value, found: &mut BTreeMap<String, String>) {
    match value {
        Value::Array(items) => (items.iter().enumerate())
            .for_each(|(index, it)| leaves(format!("{pointer}/{index}"), it, found)),
        Value::Object(fields) => {
            (fields.iter())
                // `mutate` puts tests into batches by how long they took.
                .filter(|(name, _)| *name != "testsRun")
                .for_each(|(name, it)| leaves(format!("{pointer}/{name}"), it, found))
        }
        _ => drop(found.insert(pointer, value.to_string())),
    }
}

fn assert_same(scratch: &Scratch, build: Build) {
    let other = std::env::var_os("PICKGLASS_OTHER_JAVA").expect("PICKGLASS_OTHER_JAVA is set");
    let [here, there] = [jdk().home.join("bin/java"), other.into()].map(|java| {
        let mut found = BTreeMap::new();
        leaves(String::new(), &job(&java, scratch, build), &mut found);
        found
    });
    let differences: BTreeMap<_, _> = (here.keys().chain(there.keys()))
        .map(|pointer| (pointer, (here.get(pointer), there.get(pointer))))
        .filter(|(_, (here, there))| here != there)
        .collect();
    assert!(differences.is_empty(), "{differences:#?}");
    eprintln!("{} values agree", here.len());
}

fn assert_subject_same(subject: Subject) {
    let mut scratch = subject.sources(jdk());
    // For the workers that weave and match what no test loads.
    scratch.main_source("exchange/Unused.java", "package exchange; class Unused {}");
    subject.record(&mut scratch).succeeded();
    fs::remove_dir_all(&scratch.project.output).unwrap();
    assert_same(&scratch, subject.build);
}

#[test]
#[ignore = "needs PICKGLASS_OTHER_JAVA"]
fn compile_time_weaving() {
    assert_subject_same(CODE_STYLE);
}

#[test]
#[ignore = "needs PICKGLASS_OTHER_JAVA"]
fn load_time_weaving() {
    assert_subject_same(Subject {
        build: Build::LoadTime,
        ..ANNOTATION_STYLE
    });
}

#[test]
#[ignore = "needs PICKGLASS_OTHER_JAVA"]
fn spring() {
    assert_subject_same(SPRING);
}

#[test]
#[ignore = "needs PICKGLASS_OTHER_JAVA"]
fn contracts() {
    let mut scratch = Scratch::new();
    run(Command::new("cp")
        .arg("-R")
        .arg(example("contracts").join("src"))
        .arg(scratch.root()));
    scratch.with_junit().with_api().javac(&[]);
    assert_same(&scratch, Build::Javac);
}
