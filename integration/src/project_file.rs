//! `project.toml`, and the two ways of handing it to the jar.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use pickglass_testkit::{Jdk, jar, write_file};
use serde::Serialize;

/// What a build plugin would write.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct ProjectFile {
    pub format: u32,
    pub module: String,
    pub root: PathBuf,
    pub directory: PathBuf,
    pub output: PathBuf,
    pub classes: Vec<PathBuf>,
    pub test_classes: Vec<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sibling_classes: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    pub test_sources: Vec<PathBuf>,
    pub classpath: Vec<PathBuf>,
    pub encoding: String,
    pub jvm_options: Vec<String>,
    pub aspectj_tools: Vec<PathBuf>,
    pub properties: BTreeMap<String, String>,
}

impl ProjectFile {
    /// A single module at `root`, with no classes yet.
    pub fn new(module: &str, root: &Path) -> Self {
        Self {
            format: 1,
            module: module.to_owned(),
            root: root.to_owned(),
            directory: root.to_owned(),
            output: root.join("target/pickglass"),
            classes: Vec::new(),
            test_classes: Vec::new(),
            sibling_classes: Vec::new(),
            sources: Vec::new(),
            test_sources: Vec::new(),
            classpath: Vec::new(),
            encoding: "UTF-8".to_owned(),
            jvm_options: Vec::new(),
            aspectj_tools: Vec::new(),
            properties: BTreeMap::new(),
        }
    }

    /// Writes `project.toml` into `directory` and returns its path.
    pub fn write(&self) -> PathBuf {
        let path = self.directory.join("project.toml");
        write_file(&path, toml::to_string(self).expect("the paths are Unicode"));
        path
    }
}

/// The JVM options that attach the agent.
pub fn agent_options(project_file: &Path) -> [String; 2] {
    [
        "--enable-native-access=ALL-UNNAMED".to_owned(),
        format!("-javaagent:{}={}", jar().display(), project_file.display()),
    ]
}

/// `java -jar pickglass.jar`, to which the caller adds the arguments.
pub fn command_line(jdk: &Jdk) -> Command {
    let mut command = jdk.java();
    command.arg("-jar").arg(jar());
    command
}
