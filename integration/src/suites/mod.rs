//! Published test suites, set up as their own builds would. The tests and the benchmark share them.

pub mod kernel;
mod outcomes;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use pickglass_testkit::{Jdk, cache, files_under, javac, maven, run, unzip, versions, write_file};

pub use self::outcomes::{Outcome, Outcomes, Status};
use crate::Scratch;

/// A library whose classes, sources and compiled tests are all on Maven Central.
#[derive(Clone, Copy, Debug)]
pub struct Suite {
    pub name: &'static str,
    pub coordinates: &'static str,
    libraries: &'static [&'static str],
    /// Surefire's `argLine` in the library's POM.
    jvm_options: &'static [&'static str],
    encoding: &'static str,
    /// How the names of the test classes end that the POM keeps Surefire from running.
    excluded: Option<&'static str>,
}

pub const COMMONS_CLI: Suite = Suite {
    name: "commons-cli",
    coordinates: versions::COMMONS_CLI,
    libraries: versions::COMMONS_CLI_TEST_LIBRARIES,
    jvm_options: &[],
    encoding: "UTF-8",
    excluded: None,
};

pub const COMMONS_CODEC: Suite = Suite {
    name: "commons-codec",
    coordinates: versions::COMMONS_CODEC,
    libraries: versions::COMMONS_CODEC_TEST_LIBRARIES,
    // Its POM sets no heap. Tests of gigabytes skip themselves in this one, and in a heap of 6 GB
    // one of them runs and exhausts it, with no agent.
    jvm_options: &["-Xmx4g"],
    excluded: Some("PerformanceTest"),
    ..COMMONS_CLI
};

pub const COMMONS_LANG: Suite = Suite {
    name: "commons-lang",
    coordinates: versions::COMMONS_LANG,
    libraries: versions::COMMONS_LANG_TEST_LIBRARIES,
    jvm_options: &[
        "-Xmx512m",
        "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "--add-opens=java.base/java.util=ALL-UNNAMED",
        "--add-opens=java.base/java.time=ALL-UNNAMED",
        "--add-opens=java.base/java.time.chrono=ALL-UNNAMED",
    ],
    encoding: "ISO-8859-1",
    excluded: None,
};

pub const ALL: [Suite; 3] = [COMMONS_CLI, COMMONS_CODEC, COMMONS_LANG];

/// A suite unpacked into a scratch project, ready to run.
pub struct Checkout {
    pub name: &'static str,
    jvm_options: &'static [&'static str],
    pub scratch: Scratch,
}

impl Suite {
    pub fn check_out(self, jdk: &Jdk) -> Checkout {
        let mut scratch = Scratch::named(jdk, &format!("pickglass-{}-", self.name));
        let part = |classifier| maven::artifact(&format!("{}:{classifier}", self.coordinates));
        let main = maven::artifact(self.coordinates);
        let test_classes = scratch.project.test_classes[0].clone();
        unzip(&main, &scratch.project.classes[0]);
        unzip(&part("sources"), &scratch.project.sources[0]);
        unzip(&part("tests"), &test_classes);
        // Tests also open their resources by their paths in the library's own checkout.
        let resources = scratch.path("src/test/resources");
        unzip(&part("tests"), &resources);
        let classes = files_under(&test_classes, "class").into_iter();
        let is_excluded = |file: &PathBuf| {
            let name = file.with_extension("");
            (self.excluded).is_some_and(|end| name.to_string_lossy().ends_with(end))
        };
        for file in [
            files_under(&resources, "class"),
            classes.filter(is_excluded).collect(),
        ]
        .concat()
        {
            fs::remove_file(file).expect("it was just unpacked");
        }
        scratch.file("hosts", "127.0.0.1 localhost\n");

        // Naming the library keeps out the other version of it that a test dependency asks for.
        let mut libraries = maven::classpath(&[&[self.coordinates], self.libraries].concat());
        libraries.retain(|jar| *jar != main);
        let runner = compile_runner(&libraries);
        scratch.project.classpath.extend(libraries);
        scratch.project.classpath.push(runner);
        self.name.clone_into(&mut scratch.project.module);
        self.encoding.clone_into(&mut scratch.project.encoding);
        Checkout {
            name: self.name,
            jvm_options: self.jvm_options,
            scratch,
        }
    }
}

impl Checkout {
    /// The JVM, with these options, that runs the tests with these unique ids, or else all of them.
    pub fn command(&self, options: &[String], only: &[&str]) -> Command {
        let mut command = self.scratch.plain_java();
        command
            .args(options)
            .args(self.jvm_options())
            .arg("SuiteRunner")
            .arg(self.outcomes_file())
            .arg(&self.scratch.project.test_classes[0])
            .args(only);
        command
    }

    /// Those that the tests need.
    pub fn jvm_options(&self) -> Vec<String> {
        // `URL.equals` looks host names up, and no outcome or timing should hang on a network.
        let all = self
            .jvm_options
            .iter()
            .chain(&["-Djdk.net.hosts.file=hosts"]);
        all.map(|&it| it.to_owned()).collect()
    }

    /// The outcomes of the last [`Checkout::command`] that ran.
    pub fn outcomes(&self) -> Outcomes {
        Outcomes::read(&self.outcomes_file())
    }

    fn outcomes_file(&self) -> PathBuf {
        self.scratch.path("target/outcomes")
    }
}

fn compile_runner(libraries: &[PathBuf]) -> PathBuf {
    const SOURCE: &str = include_str!("SuiteRunner.java");
    // Each JUnit gets its own, since the two versions' classes differ.
    let fingerprint = cache::fingerprint(format!("{SOURCE}{libraries:?}"));
    cache::entry(&format!("suite-runner-{fingerprint}"), |folder| {
        let source = folder.join("SuiteRunner.java");
        write_file(&source, SOURCE);
        run(javac(folder, libraries)
            .args(["--release", "17", "-proc:none"])
            .arg(source));
    })
}
