//! What the Maven and Gradle tests share: copies of the examples, and what their reports must say.
//!
//! The builds take the plugins from the local Maven repository, where `cargo xtask test` puts them.

pub mod basket;
pub mod contracts;
pub mod depot;
pub mod kettle;
pub mod languages;
pub mod mutation;
pub mod readme;
pub mod store;
pub mod vault;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use pickglass_integration::Report;
use pickglass_testkit::{Finished, Jdk, cache, capture, files_under, jdk, maven, root, write_file};
use serde_json::Value;
use tempfile::TempDir;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A folder name with every character that has broken an agent's command line.
pub const AWKWARD: &str = "a b,c=d'e (f) größe-";

/// A user's project in a temporary folder. A failing test leaves the folder behind.
pub struct Project {
    folder: TempDir,
    pub jdk: Jdk,
}

impl Project {
    pub fn empty(prefix: &str) -> Self {
        Self {
            folder: TempDir::with_prefix(prefix).unwrap(),
            jdk: jdk().clone(),
        }
    }

    pub fn example(name: &str) -> Self {
        Self::example_in("pickglass-", name)
    }

    pub fn example_in(prefix: &str, name: &str) -> Self {
        let project = Self::empty(prefix);
        copy_sources(&example(name), project.root());
        project
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        write_file(&self.path(relative), content);
    }

    #[track_caller]
    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative))
            .unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    #[track_caller]
    pub fn edit(&self, relative: &str, from: &str, to: &str) {
        let text = self.read(relative);
        assert!(text.contains(from), "{relative} has no `{from}`");
        self.write(relative, text.replace(from, to));
    }

    /// Runs `mvn` with these arguments, which hold no spaces.
    pub fn maven(&self, arguments: &str) -> Finished {
        // Before 3.9, two Maven processes that download into one local repository can corrupt it.
        let _lock = cache::lock("maven");
        capture(
            maven::command()
                .current_dir(self.root())
                .env("JAVA_HOME", &self.jdk.home)
                .args(arguments.split(' ')),
        )
    }

    /// Every class file in the project, with its bytes.
    pub fn class_files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let files = files_under(self.root(), "class").into_iter();
        let files = files.filter(|it| !it.starts_with(self.path(".gradle")));
        let files: BTreeMap<_, _> = files
            .map(|it| (it.clone(), fs::read(it).unwrap()))
            .collect();
        assert!(!files.is_empty());
        files
    }

    /// The report in an output folder, which must hold the page too.
    #[track_caller]
    pub fn report(&self, output: &str) -> Report {
        assert!(
            self.read(&format!("{output}/report.html"))
                .contains("<html")
        );
        Report::read(&self.path(output))
    }

    /// An association as its variable's simple name and the labels of its def and its use.
    pub fn pair(&self, association: &Value) -> String {
        let variable = text(&association["variable"]).rsplit('.').next().unwrap();
        let (definition, used) = (&association["def"], &association["use"]);
        format!("{variable} {} {}", self.label(definition), self.label(used))
    }

    /// Each association's kind, by [`Project::pair`]. All must have been predicted.
    #[track_caller]
    pub fn kinds(&self, report: &Report) -> BTreeMap<String, String> {
        let mut kinds = BTreeMap::new();
        for association in report.associations() {
            assert_eq!(association["predicted"], true, "{association}");
            let kind = text(&association["kind"]).to_owned();
            let repeated = kinds.insert(self.pair(association), kind);
            assert_eq!(repeated, None, "{association}");
        }
        kinds
    }

    /// The pairs with this status, sorted.
    pub fn pairs(&self, report: &Report, status: &str) -> Vec<String> {
        let mut pairs: Vec<_> = (report.associations().iter())
            .filter(|association| association["status"] == status)
            .map(|association| self.pair(association))
            .collect();
        pairs.sort();
        pairs
    }

    /// The labels of the field writes and returns for which `is_wanted` holds, sorted.
    pub fn outputs(&self, report: &Report, is_wanted: impl Fn(&Value) -> bool) -> Vec<String> {
        let mut labels: Vec<_> = (report.outputs().iter())
            .filter(|output| output["kind"] != "constructor" && is_wanted(output))
            .map(|output| self.label(&output["at"]))
            .collect();
        labels.sort();
        labels
    }

    /// The comment that ends a place's line. Reading it also shows that the place's path is right.
    fn label(&self, place: &Value) -> String {
        let line = self.line(place);
        (line.split_once("// ").map_or(&*line, |(_, label)| label)).to_owned()
    }

    #[track_caller]
    fn line(&self, place: &Value) -> String {
        let source = self.read(text(&place["file"]));
        let number = place["line"].as_u64().unwrap() as usize;
        let line = number.checked_sub(1).and_then(|it| source.lines().nth(it));
        line.unwrap_or_else(|| panic!("there is no {place}"))
            .to_owned()
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.folder.disable_cleanup(true);
            eprintln!("the project is kept in {}", self.root().display());
        }
    }
}

/// An example's `associations.tsv`.
pub struct Expected {
    pub kinds: BTreeMap<String, String>,
    /// Sorted.
    pub feasible: Vec<String>,
}

impl Expected {
    pub fn of(name: &str) -> Self {
        let table = fs::read_to_string(example(name).join("associations.tsv")).unwrap();
        let (mut kinds, mut feasible) = (BTreeMap::new(), Vec::new());
        for row in table.lines().skip(1) {
            let cells: Vec<_> = row.split('\t').collect();
            let pair = cells[..3].join(" ");
            if cells[4] == "yes" {
                feasible.push(pair.clone());
            }
            kinds.insert(pair, cells[3].to_owned());
        }
        feasible.sort();
        Self { kinds, feasible }
    }
}

/// Assertions on what a build printed.
pub trait Build: Sized {
    fn failed(self) -> Self;
    fn says(self, words: &str) -> Self;
    fn never_says(self, words: &str) -> Self;
    /// The build printed one summary for each of these modules, and no other.
    fn summarizes(self, modules: &[&str]) -> Self;
}

impl Build for Finished {
    #[track_caller]
    fn failed(self) -> Self {
        assert!(!self.status.success(), "{self}");
        self
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(self.output().contains(words), "no `{words}` in {self}");
        self
    }

    #[track_caller]
    fn never_says(self, words: &str) -> Self {
        assert!(!self.output().contains(words), "`{words}` in {self}");
        self
    }

    #[track_caller]
    fn summarizes(self, modules: &[&str]) -> Self {
        let output = self.output();
        let lines: Vec<_> = output.lines().collect();
        let mut summarized: Vec<_> = (lines.windows(2))
            .filter(|pair| pair[1].trim_start().starts_with("def-use pairs"))
            .filter_map(|pair| pair[0].split_once("Pickglass: ")?.1.split(',').next())
            .collect();
        let mut expected = modules.to_vec();
        summarized.sort_unstable();
        expected.sort_unstable();
        assert_eq!(summarized, expected, "{self}");
        self
    }
}

pub fn example(name: &str) -> PathBuf {
    root().join("integration").join(name)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Copies a folder without what a build in it has left.
fn copy_sources(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name();
        if entry.file_type().unwrap().is_file() {
            fs::copy(entry.path(), to.join(name)).unwrap();
        } else if !["target", "build", ".gradle", ".kotlin"].contains(&name.to_str().unwrap()) {
            copy_sources(&entry.path(), &to.join(name));
        }
    }
}
