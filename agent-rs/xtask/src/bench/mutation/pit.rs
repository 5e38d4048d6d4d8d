//! Runs PIT, and compares two files in the format of its mutations.xml.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use pickglass_integration::Scratch;
use pickglass_testkit::{join_paths, maven, versions};

pub const OUTPUT: &str = "target/pit";

/// What PIT uses when no operator is named.
pub const OUR_OPERATORS: &str = "CONDITIONALS_BOUNDARY,NEGATE_CONDITIONALS,INCREMENTS,INVERT_NEGS,MATH,\
    VOID_METHOD_CALLS,EMPTY_RETURNS,FALSE_RETURNS,TRUE_RETURNS,NULL_RETURNS,PRIMITIVE_RETURNS";

/// With a thread for each core, and otherwise PIT's defaults.
pub fn command(scratch: &Scratch, classes: &str) -> Command {
    let project = &scratch.project;
    let listed = |paths: &[PathBuf]| {
        paths
            .iter()
            .map(|it| it.display().to_string())
            .collect::<Vec<_>>()
            .join(",")
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut command = scratch.jdk.java();
    command
        .current_dir(scratch.root())
        .arg("-cp")
        .arg(join_paths(&maven::classpath(&versions::PIT)))
        .arg("org.pitest.mutationtest.commandline.MutationCoverageReport")
        .args(["--reportDir", OUTPUT, "--outputFormats", "XML"])
        .args(["--targetClasses", classes, "--threads", &cores.to_string()])
        .args(["--classPath", &listed(&project.classpath)])
        .args(["--mutableCodePaths", &listed(&project.classes)])
        .args(["--sourceDirs", &listed(&project.sources)]);
    command
}

/// Whether each mutant was detected, by its class, line and operator.
pub struct Verdicts(BTreeMap<[String; 3], Vec<bool>>);

impl Verdicts {
    pub fn read(folder: &Path) -> Result<Self> {
        let text = fs::read_to_string(folder.join("mutations.xml"))?;
        let document = roxmltree::Document::parse(&text)?;
        let mut verdicts: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for mutant in document
            .descendants()
            .filter(|it| it.has_tag_name("mutation"))
        {
            let field = |name| {
                let element = mutant.descendants().find(|it| it.has_tag_name(name));
                element
                    .and_then(|it| it.text())
                    .unwrap_or_default()
                    .to_owned()
            };
            let key = ["mutatedClass", "lineNumber", "mutator"].map(field);
            let is_detected = mutant.attribute("detected") == Some("true");
            verdicts.entry(key).or_default().push(is_detected);
        }
        Ok(Self(verdicts))
    }

    pub fn count(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    /// How many mutants both make, and on how many they agree. Neither file says which of a line's
    /// instructions a mutant changes, so a line counts where both make equally many there.
    pub fn compare(&self, other: &Self) -> (usize, usize) {
        let (mut shared, mut agreeing) = (0, 0);
        for (key, ours) in &self.0 {
            if let Some(theirs) = other.0.get(key).filter(|it| it.len() == ours.len()) {
                let detected = |all: &[bool]| all.iter().filter(|it| **it).count();
                let differing = detected(ours).abs_diff(detected(theirs));
                if differing > 0 {
                    eprintln!("{}: we detect {ours:?}, and PIT {theirs:?}", key.join(" "));
                }
                shared += ours.len();
                agreeing += ours.len() - differing;
            }
        }
        (shared, agreeing)
    }
}
