//! The fixtures under `fixtures/dataflow`, built every way that they can be. The report must list
//! exactly the pairs that their comments state, and a random driver must run exactly those that
//! are stated to be feasible.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use pickglass_integration::{Report, Scratch};
use pickglass_testkit::{Jdk, files_under, jdk, jdks, maven, root, run, versions};

use crate::expected;

#[derive(Clone, Copy, Debug)]
enum Build {
    Javac(&'static [&'static str]),
    Ajc(&'static [&'static str]),
    /// Compiled without weaving, then woven by `ajc -inpath`.
    WovenAfterwards,
    WovenAtLoadTime,
}

struct Fixtures {
    scratch: Scratch,
    /// Each file's name under the source root, and its text.
    sources: Vec<(String, String)>,
}

impl Fixtures {
    fn new(group: &str, jdk: &Jdk) -> Self {
        let all = root().join("integration/fixtures/dataflow");
        let folder = all.join(group);
        let read = |path: PathBuf| {
            let name = path
                .strip_prefix(&folder)
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/");
            (name, fs::read_to_string(&path).unwrap())
        };
        let files = ["java", "aj"]
            .into_iter()
            .flat_map(|kind| files_under(&folder, kind));
        let sources: Vec<_> = files.map(read).collect();
        let mut scratch = Scratch::on(jdk);
        for (name, text) in &sources {
            scratch.main_source(name, text);
        }
        scratch.test_source(
            "RandomDriver.java",
            &fs::read_to_string(all.join("RandomDriver.java")).unwrap(),
        );
        scratch.libraries(&[versions::ASPECTJ_RUNTIME]);
        Fixtures { scratch, sources }
    }

    /// The names of the top-level types whose source has one of these phrases.
    fn types(&self, phrases: &[&str]) -> Vec<String> {
        let chosen = self
            .sources
            .iter()
            .filter(|(_, text)| phrases.iter().any(|phrase| text.contains(phrase)));
        chosen
            .map(|(name, _)| name.split('.').next().unwrap().replace('/', "."))
            .collect()
    }

    fn compile_unwoven(&mut self) {
        match self.sources.iter().any(|(name, _)| name.ends_with(".aj")) {
            true => self.scratch.ajc(&["-XterminateAfterCompilation"]),
            false => self.scratch.javac(&[]),
        };
    }

    fn measure(&mut self, build: Build) -> Report {
        let classes = self.scratch.path("target/classes");
        let aspects = self.types(&[" aspect ", "@Aspect"]);
        let mut weaver = None;
        match build {
            Build::Javac(options) => {
                let driver = self.scratch.path("src/test/java/RandomDriver.java");
                let sources = files_under(&self.scratch.path("src/main/java"), "java");
                run(self
                    .scratch
                    .jdk
                    .javac(&classes, &[])
                    .args(options)
                    .args(sources));
                run(self
                    .scratch
                    .jdk
                    .javac(&self.scratch.path("target/test-classes"), &[])
                    .arg(driver));
            }
            Build::Ajc(options) => drop(self.scratch.ajc(options)),
            Build::WovenAfterwards => {
                self.compile_unwoven();
                let unwoven = self.scratch.path("unwoven");
                fs::rename(&classes, &unwoven).unwrap();
                run(self
                    .scratch
                    .jdk
                    .ajc(&classes, &[])
                    .arg("-inpath")
                    .arg(unwoven));
            }
            Build::WovenAtLoadTime => {
                self.compile_unwoven();
                let list: String = aspects
                    .iter()
                    .map(|name| format!("<aspect name=\"{name}\"/>"))
                    .collect();
                self.scratch.file(
                    "target/classes/META-INF/aop.xml",
                    format!("<aspectj><aspects>{list}</aspects></aspectj>"),
                );
                weaver = Some(format!(
                    "-javaagent:{}",
                    maven::artifact(versions::ASPECTJ_WEAVER).display()
                ));
            }
        }
        // The driver loads the classes itself, afresh for each round.
        let mut driven = self.types(&["\npublic class ", "; public class "]);
        driven.retain(|name| !aspects.contains(name));
        let classpath = self
            .scratch
            .project
            .classpath
            .iter()
            .filter(|&entry| *entry != classes);
        let classpath = pickglass_testkit::join_paths(&classpath.cloned().collect::<Vec<_>>());
        let mut java = self.scratch.jdk.java();
        java.args(weaver)
            .args(self.scratch.agent_options())
            .arg("-cp")
            .arg(classpath);
        run(java.arg("RandomDriver").arg(&classes).args(driven));
        self.scratch.report()
    }
}

/// Gives the ids of the associations.
fn check(group: &str, jdk: &Jdk, build: Build) -> BTreeSet<String> {
    let mut fixtures = Fixtures::new(group, jdk);
    let report = fixtures.measure(build);
    let (stated, reported) = (
        expected::stated(&fixtures.sources),
        expected::reported(&report),
    );
    let lacking: Vec<_> = stated.difference(&reported).collect();
    let extra: Vec<_> = reported.difference(&stated).collect();
    assert!(!stated.is_empty());
    assert!(
        lacking.is_empty() && extra.is_empty(),
        "{build:?}\nstated only: {lacking:#?}\nreported only: {extra:#?}"
    );
    assert_eq!(
        report.unmeasured(),
        &[] as &[serde_json::Value],
        "{build:?}"
    );
    report
        .associations()
        .iter()
        .map(|pair| pair["id"].to_string())
        .collect()
}

fn check_alike(group: &str, builds: &[Build]) {
    let ids = builds
        .iter()
        .map(|&build| (build, check(group, jdk(), build)));
    for pair in ids.collect::<Vec<_>>().windows(2) {
        assert!(
            pair[0].1 == pair[1].1,
            "{:?} and {:?} give different ids",
            pair[0].0,
            pair[1].0
        );
    }
}

#[test]
fn plain_java() {
    for jdk in jdks() {
        check("java", &jdk, Build::Javac(&[]));
    }
}

/// At that target, nested classes reach private fields through accessors.
#[test]
fn plain_java_for_java_8() {
    check("java", jdk(), Build::Javac(&["--release", "8"]));
}

#[test]
fn plain_java_compiled_by_ajc() {
    check("java", jdk(), Build::Ajc(&[]));
}

#[test]
fn code_style_aspects_however_woven() {
    let builds = [
        Build::Ajc(&[]),
        Build::Ajc(&["-XnoInline"]),
        Build::WovenAfterwards,
        Build::WovenAtLoadTime,
    ];
    check_alike("code-style", &builds);
}

#[test]
fn inter_type_fields_with_mangled_names() {
    check("code-style", jdk(), Build::Ajc(&["-Xset:itdVersion=1"]));
}

#[test]
fn annotation_style_aspects_however_woven() {
    let builds = [
        Build::Ajc(&[]),
        Build::Ajc(&["-XnoInline"]),
        Build::WovenAfterwards,
        Build::WovenAtLoadTime,
    ];
    check_alike("annotation-style", &builds);
}
