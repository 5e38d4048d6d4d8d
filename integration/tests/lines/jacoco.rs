//! A second opinion: JaCoCo's report, with the JVM's own account of where exceptions passed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use pickglass_integration::Scratch;
use pickglass_testkit::{join_paths, maven, root, run, versions};
use roxmltree::{Document, Node, ParsingOptions};

use crate::table::{Row, Table};

const RECORDER_SETTINGS: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<configuration version="2.0">
  <event name="jdk.JavaExceptionThrow">
    <setting name="enabled">true</setting>
    <setting name="stackTrace">true</setting>
  </event>
</configuration>"#;

#[derive(Default)]
pub struct Opinion {
    pub table: Table,
    /// The lines with an instruction that JaCoCo takes for missed.
    pub incomplete: BTreeSet<(String, u64)>,
    /// The lines in the stack trace of any exception.
    pub thrown: BTreeSet<(String, u64)>,
    /// For each file, the first line of each method of its named classes, lambdas apart.
    pub method_starts: BTreeMap<String, BTreeSet<u64>>,
}

/// `run_program` gets the JVM options to run with.
pub fn measure(scratch: &Scratch, run_program: impl Fn(&[String])) -> Opinion {
    let agent = maven::artifact(versions::JACOCO_AGENT);
    fs::write(scratch.path("exceptions.jfc"), RECORDER_SETTINGS).unwrap();
    run_program(&[
        format!("-javaagent:{}", agent.display()),
        "-XX:-OmitStackTraceInFastThrow".to_owned(),
        "-XX:StartFlightRecording:settings=exceptions.jfc,filename=exceptions.jfr".to_owned(),
    ]);
    run(scratch
        .jdk
        .java()
        .current_dir(scratch.root())
        .arg("-cp")
        .arg(join_paths(&maven::classpath(&[versions::JACOCO_CLI])))
        .args([
            "org.jacoco.cli.internal.Main",
            "report",
            "jacoco.exec",
            "--xml",
            "jacoco.xml",
        ])
        .arg("--classfiles")
        .arg(&scratch.project.classes[0]));
    let mut opinion = Opinion::default();
    let sources = opinion.read_report(&fs::read_to_string(scratch.path("jacoco.xml")).unwrap());

    let lister = root().join("integration/tests/lines/ThrownLines.java");
    let frames = run(scratch
        .jdk
        .java()
        .arg(lister)
        .arg(scratch.path("exceptions.jfr")))
    .stdout;
    for (class, line) in frames.lines().filter_map(|frame| frame.split_once(' ')) {
        if let Some(file) = sources.get(&class.replace('.', "/")) {
            opinion
                .thrown
                .extend(line.parse().map(|line| (file.clone(), line)));
        }
    }
    opinion
}

impl Opinion {
    /// Returns each class's source file.
    fn read_report(&mut self, xml: &str) -> BTreeMap<String, String> {
        let options = ParsingOptions {
            allow_dtd: true,
            ..ParsingOptions::default()
        };
        let document = Document::parse_with_options(xml, options).unwrap();
        let text = |node: Node, name: &str| node.attribute(name).unwrap().to_owned();
        let number = |node: Node, name: &str| text(node, name).parse::<u64>().unwrap();
        let in_package = |node: Node, name: &str| {
            format!(
                "{}/{}",
                text(node.parent().unwrap(), "name"),
                text(node, name)
            )
        };
        let mut sources = BTreeMap::new();
        for node in document.descendants() {
            match node.tag_name().name() {
                "class" => {
                    _ = sources.insert(text(node, "name"), in_package(node, "sourcefilename"))
                }
                "method" if node.has_attribute("line") => {
                    let class = text(node.parent().unwrap(), "name");
                    let is_local = class
                        .split('$')
                        .any(|part| part.starts_with(char::is_numeric));
                    if !is_local && !text(node, "name").starts_with("lambda$") {
                        let starts = self.method_starts.entry(sources[&class].clone());
                        starts.or_default().insert(number(node, "line"));
                    }
                }
                "line" => {
                    let key = (
                        in_package(node.parent().unwrap(), "name"),
                        number(node, "nr"),
                    );
                    if number(node, "mi") > 0 {
                        self.incomplete.insert(key.clone());
                    }
                    let row = Row {
                        ran: number(node, "ci") > 0,
                        taken: number(node, "cb"),
                        branches: number(node, "cb") + number(node, "mb"),
                    };
                    self.table.0.insert(key, row);
                }
                _ => {}
            }
        }
        sources
    }
}
