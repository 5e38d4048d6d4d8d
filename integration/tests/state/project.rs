//! Lays fixtures out as a project, builds it and runs its tests.
//!
//! A file named `*Test.java` is a test. One in a folder named `library` stands for a dependency,
//! which is on the class path and no part of the project. The rest are main sources.

use std::collections::BTreeMap;
use std::fs;

use pickglass_integration::Scratch;
use pickglass_testkit::{Finished, Jdk, QUICK, capture, files_under, maven, run, versions};

use crate::comments::{self, Expectation, Place};
use crate::groups::{File, Group};

#[derive(Clone, Copy, Debug)]
pub enum Build {
    Javac,
    Ajc(&'static [&'static str]),
    WovenAtLoadTime,
}

#[derive(Clone, Copy, Debug)]
pub enum Runner {
    Junit4,
    Junit5,
    Junit6,
    TestNg,
}

pub struct Project {
    pub scratch: Scratch,
    pub group: Group,
    pub expected: BTreeMap<Place, Expectation>,
    pub test_classes: Vec<String>,
    aspects: Vec<String>,
    runner: Runner,
    weaver: Option<String>,
}

impl Project {
    pub fn new(group: Group, files: &[File], jdk: &Jdk, runner: Runner) -> Self {
        let mut scratch = Scratch::on(jdk);
        let (mut expected, mut test_classes, mut aspects) = (BTreeMap::new(), vec![], vec![]);
        for File { name, text } in files {
            let class = name.split('.').next().unwrap().replace('/', ".");
            expected.extend(comments::expectations(name, text));
            if name.ends_with(".aj") || text.contains("@Aspect") {
                aspects.push(class.clone());
            }
            if name.ends_with(".toml") {
                scratch.file(name, text);
            } else if name.contains("/library/") {
                scratch.file(&format!("library/src/{name}"), text);
            } else if name.ends_with("Test.java") {
                scratch.test_source(name, text);
                test_classes.push(class);
            } else {
                scratch.main_source(name, text);
            }
        }
        if !group.libraries.is_empty() {
            scratch.libraries(group.libraries);
        }
        match runner {
            Runner::Junit4 => drop(scratch.libraries(&[versions::JUNIT_4])),
            Runner::Junit5 => {
                let console = maven::artifact(versions::JUNIT_5_CONSOLE);
                scratch.project.classpath.push(console);
            }
            Runner::Junit6 => drop(scratch.with_junit()),
            Runner::TestNg => {}
        }
        Self {
            scratch,
            group,
            expected,
            test_classes,
            aspects,
            runner,
            weaver: None,
        }
    }

    pub fn build(&mut self, build: Build) -> &mut Self {
        self.build_library();
        match build {
            Build::Javac => drop(self.scratch.javac(&[])),
            Build::Ajc(options) => drop(self.scratch.ajc(options)),
            Build::WovenAtLoadTime => {
                let aspects: String = (self.aspects.iter())
                    .map(|name| format!("<aspect name=\"{name}\"/>"))
                    .collect();
                self.scratch.ajc(&["-XterminateAfterCompilation"]).file(
                    "target/classes/META-INF/aop.xml",
                    format!("<aspectj><aspects>{aspects}</aspects></aspectj>"),
                );
                let weaver = maven::artifact(versions::ASPECTJ_WEAVER);
                self.weaver = Some(format!("-javaagent:{}", weaver.display()));
            }
        }
        self
    }

    fn build_library(&mut self) {
        let (sources, classes) = (
            self.scratch.path("library/src"),
            self.scratch.path("library/classes"),
        );
        if fs::exists(&sources).unwrap() {
            let mut javac = self.scratch.jdk.javac(&classes, &[]);
            run(javac.args(files_under(&sources, "java")));
            self.scratch.project.classpath.push(classes);
        }
    }

    /// Runs the tests under the agent. They may fail.
    pub fn run_tests(&self) -> Finished {
        let mut java = self.scratch.java();
        java.args([QUICK, "-ea"])
            .args(self.group.jvm_options)
            .args(&self.weaver);
        match self.runner {
            Runner::Junit4 => java
                .arg("org.junit.runner.JUnitCore")
                .args(&self.test_classes),
            Runner::Junit5 | Runner::Junit6 => java
                .args(self.scratch.junit_arguments())
                .arg("--details=summary"),
            Runner::TestNg => java
                .args(["org.testng.TestNG", "-usedefaultlisteners", "false"])
                .args(["-testclass", &self.test_classes.join(",")]),
        };
        capture(&mut java)
    }

    /// Panics with every finding, each as `file:line: what`.
    #[track_caller]
    pub fn assert_none(&self, mut findings: Vec<(Place, String)>, context: &str) {
        findings.sort();
        let lines: Vec<_> = (findings.iter())
            .map(|(place, finding)| format!("{}/{place}: {finding}", self.group.name))
            .collect();
        assert!(
            lines.is_empty(),
            "{} mismatches among {} comments, {context}:\n{}",
            lines.len(),
            self.expected.len(),
            lines.join("\n")
        );
    }
}

/// Whether a test is one that a fixture means to fail.
pub fn is_meant_to_fail(method: &str) -> bool {
    method == "fails"
}
