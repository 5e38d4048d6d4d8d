//! A killed JVM, a full disk, a read-only folder, a truncated record and two builds at once: no
//! finished result is lost, and no half-written report replaces a good one.

#![cfg(unix)]

mod disk;
mod overlap;
mod records;

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use pickglass_integration::{Report, Scratch};
use pickglass_testkit::Finished;

const STEPS: &str = "package walk;
public class Steps {
  public static int first() { return 1; }
  public static int second() { return 2; }
  public static int third() { return 3 + first(); }
}
";

/// With `-Dpause`, its second test waits for the end of its standard input.
const TEST: &str = "package walk;
@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
public class StepsTest {
  @org.junit.Test public void first() { org.junit.Assert.assertEquals(1, Steps.first()); }
  @org.junit.Test public void second() throws Exception {
    if (System.getProperty(\"pause\") != null) {
      System.out.println(\"paused\");
      System.in.read();
    }
    org.junit.Assert.assertEquals(2, Steps.second());
  }
}
";

const OTHER_TEST: &str = "package walk;
public class OtherTest {
  @org.junit.Test public void third() { Steps.third(); }
}
";

const REPORTS: [&str; 5] = [
    "jacoco.xml",
    "report.html",
    "report.json",
    "report.sarif",
    "summary.md",
];

fn walk() -> Scratch {
    let mut project = Scratch::new();
    (project.main_source("walk/Steps.java", STEPS))
        .test_source("walk/StepsTest.java", TEST)
        .test_source("walk/OtherTest.java", OTHER_TEST)
        .with_junit()
        .javac(&[]);
    project
}

fn tests(project: &Scratch, options: &[&str], class: &str) -> Command {
    let mut java = project.java();
    java.args(options)
        .args(["org.junit.runner.JUnitCore", class]);
    java
}

/// A JVM that has finished its first test, and is in the middle of its second.
struct Paused(Child);

impl Paused {
    fn start(project: &Scratch) -> Self {
        let mut command = tests(project, &["-Dpause"], "walk.StepsTest");
        let mut jvm = Self((command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()).unwrap());
        let mut lines = BufReader::new(jvm.0.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with("paused")));
        jvm
    }

    fn resume(mut self) {
        assert!(self.0.wait().unwrap().success());
    }
}

/// With SIGKILL.
impl Drop for Paused {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// The methods of the tests in the report.
fn reported(project: &Scratch) -> Vec<String> {
    let report = Report::read(&project.project.output);
    let names = report.tests().iter().map(|it| it["name"].as_str().unwrap());
    let mut methods = Vec::from_iter(names.map(|it| it.rsplit('.').next().unwrap().to_owned()));
    methods.sort();
    methods
}

/// Every file in the output folder itself but the lock, hidden ones too.
fn shelf(project: &Scratch) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(&project.project.output)
        .unwrap()
        .map(Result::unwrap);
    let files = entries.filter(|it| it.path().is_file() && it.file_name() != ".lock");
    (files.map(|it| {
        (
            it.file_name().into_string().unwrap(),
            fs::read(it.path()).unwrap(),
        )
    }))
    .collect()
}

fn names(project: &Scratch) -> Vec<String> {
    shelf(project).into_keys().collect()
}

#[track_caller]
fn assert_says(finished: &Finished, code: i32, parts: &[&str]) {
    assert_eq!(finished.status.code(), Some(code), "{finished}");
    for part in parts {
        assert!(
            finished.output().contains(part),
            "no `{part}` in {finished}"
        );
    }
}
