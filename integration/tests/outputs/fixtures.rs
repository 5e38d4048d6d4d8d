//! The programs under `fixtures/outputs`, built every way that they can be.
//!
//! A comment after code lists the line's outputs: `field NAME`, `return` or `new`, each after
//! `missed` if `main` does not execute it. A line without one must have none. The plain programs
//! must give the same, under the same keys, when aspects advise all that they can.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use pickglass_integration::Scratch;
use pickglass_integration::builds::{self, Build};
use pickglass_state::{Kind, Status};
use pickglass_testkit::{Jdk, files_under, full, jdk, jdks, run};

use crate::measured::{self, Measured};

const PLAIN: &[&str] = &["java8", "java17"];
const CODE_STYLE_STORM: &[&str] = &["storm/Watching.aj", "storm/Wrapping.aj"];
const ANNOTATED_STORM: &[&str] = &["storm/Annotated.java"];

/// Each output's description, by its key.
type Keys = BTreeMap<String, String>;

fn stated(scratch: &Scratch) -> BTreeSet<String> {
    let root = &scratch.project.sources[0];
    let mut all = BTreeSet::new();
    for path in [files_under(root, "java"), files_under(root, "aj")].concat() {
        let file = path.strip_prefix(root).unwrap().display();
        for (number, line) in (1..).zip(fs::read_to_string(&path).unwrap().lines()) {
            let comment = line.trim().split_once(" // ").map(|(_, comment)| comment);
            let outputs = comment.into_iter().flat_map(|comment| comment.split(", "));
            all.extend(outputs.map(|output| format!("{file}:{number}: {output}")));
        }
    }
    all
}

fn describe(Measured { file, output }: &Measured) -> String {
    let status = match output.status {
        Status::Unexecuted => "missed ",
        Status::Unmeasured => "unmeasured ",
        Status::Checked | Status::Unchecked => "",
    };
    let what = match output.kind {
        Kind::Field => format!("field {}", output.name.rsplit('.').next().unwrap()),
        Kind::Return => "return".to_owned(),
        Kind::Constructor => "new".to_owned(),
    };
    format!("{file}:{}: {status}{what}", output.at.line)
}

struct Case<'a> {
    jdk: &'a Jdk,
    release: u32,
    build: Build,
    fixtures: &'a [&'a str],
    storm: &'a [&'a str],
}

impl Case<'_> {
    fn new<'a>(build: Build, fixtures: &'a [&'a str], storm: &'a [&'a str]) -> Case<'a> {
        Case {
            jdk: jdk(),
            release: 17,
            build,
            fixtures,
            storm,
        }
    }

    fn title(&self) -> String {
        format!(
            "{:?} for {} with {:?}",
            self.build, self.release, self.storm
        )
    }

    fn check(&self) -> Keys {
        let mut scratch = builds::project(self.jdk, "outputs", self.fixtures);
        let stated = stated(&scratch);
        builds::add_fixtures(&mut scratch, "lines", self.storm);
        self.build.apply(&mut scratch, self.release);
        run(self.build.java(&scratch).arg(builds::MAIN));
        let outputs = measured::outputs(&scratch, &measured::record(&scratch), true);
        let found: BTreeSet<_> = outputs.iter().map(describe).collect();
        assert!(
            !stated.is_empty() && stated == found,
            "{}\nstated only: {:#?}\nfound only: {:#?}",
            self.title(),
            Vec::from_iter(stated.difference(&found)),
            Vec::from_iter(found.difference(&stated)),
        );
        let keyed = |each: &Measured| (each.output.key.clone(), describe(each));
        let keys: Keys = outputs.iter().map(keyed).collect();
        assert_eq!((keys.len(), outputs.len()), (found.len(), found.len()));
        keys
    }
}

fn check_alike<'a>(cases: impl IntoIterator<Item = Case<'a>>) {
    let all: Vec<_> = (cases.into_iter())
        .map(|case| (case.title(), BTreeSet::from_iter(case.check())))
        .collect();
    let ((first, expected), others) = all.split_first().unwrap();
    for (title, keys) in others {
        assert!(
            keys == expected,
            "only {first}: {:#?}\nonly {title}: {:#?}",
            Vec::from_iter(expected.difference(keys)),
            Vec::from_iter(keys.difference(expected)),
        );
    }
}

#[test]
fn plain_java_from_either_compiler() {
    let jdks = jdks();
    check_alike(jdks.iter().flat_map(|jdk| {
        [Build::Javac, Build::Inlined].map(|build| Case {
            jdk,
            release: jdk.release,
            ..Case::new(build, PLAIN, &[])
        })
    }));
}

/// At that target, nested classes reach private members through accessors.
#[test]
fn plain_java_for_java_8() {
    let builds = [(Build::Javac, 17), (Build::Javac, 8), (Build::Inlined, 8)];
    check_alike(builds.map(|(build, release)| Case {
        release,
        ..Case::new(build, &["java8"], &[])
    }));
}

fn check_storm(storm: &[&str], usual: &[Build]) {
    let builds = if full() { &Build::WEAVING } else { usual };
    let woven = builds.iter().map(|&build| Case::new(build, PLAIN, storm));
    check_alike(woven.chain([Case::new(Build::Javac, PLAIN, &[])]));
}

#[test]
fn plain_java_under_code_style_advice_of_every_kind() {
    check_storm(CODE_STYLE_STORM, &[Build::Inlined, Build::LoadTime]);
}

#[test]
fn plain_java_under_annotation_style_advice_of_every_kind() {
    check_storm(ANNOTATED_STORM, &[Build::Closures]);
}

#[test]
fn aspects_however_woven() {
    check_alike(Build::WEAVING.map(|build| Case::new(build, &["aspects", "annotated"], &[])));
}
