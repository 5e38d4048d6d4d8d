//! Runs one worker to its end.
//!
//! A worker's arguments name three files: the tests' class path and the classes to work on, whose
//! entries end with a zero byte, and the one to answer in.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// The JVM reads options from these. The ones that matter are among the recorded flags already,
/// and the rest may attach Pickglass itself.
pub(crate) const OPTION_VARIABLES: [&str; 3] =
    ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} cannot be started: {cause}", java.display())]
    Start { java: PathBuf, cause: io::Error },
    #[error("the {job} JVM failed: {cause}")]
    Crashed { job: &'static str, cause: String },
    #[error("a worker JVM's files cannot be used: {0}")]
    Files(#[from] io::Error),
}

/// What it takes to start a JVM that sees the tests' classes.
#[derive(Clone, Copy, Debug)]
pub struct Jvm<'a> {
    pub java_home: &'a Path,
    pub class_path: &'a [PathBuf],
    /// pickglass.jar, which holds the workers.
    pub own_jar: &'a Path,
}

pub(crate) struct Job<'a> {
    /// For messages, such as `weaving`.
    pub name: &'static str,
    pub main_class: &'static str,
    pub flags: Vec<OsString>,
    pub directory: Option<&'a Path>,
}

impl Job<'_> {
    pub fn cut_short(&self) -> Error {
        Error::Crashed {
            job: self.name,
            cause: "its answer is cut short".to_owned(),
        }
    }
}

pub(crate) fn folder() -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("pickglass").tempdir()
}

impl Jvm<'_> {
    /// Gives the worker's answer. Its files are made in `folder`.
    pub(crate) fn run<'n>(
        &self,
        job: &Job,
        folder: &Path,
        names: impl Iterator<Item = &'n str>,
    ) -> Result<Vec<u8>, Error> {
        let [class_path, classes, answers] =
            ["class-path", "classes", "answers"].map(|name| folder.join(name));
        let entries = self.class_path.iter();
        let entries = entries.map(|entry| format!("{}\0", entry.display()));
        fs::write(&class_path, entries.collect::<String>())?;
        let names = names.flat_map(|name| [name, "\0"]);
        fs::write(&classes, names.collect::<String>())?;

        let java = self.java_home.join("bin/java");
        let mut command = Command::new(&java);
        for variable in OPTION_VARIABLES {
            command.env_remove(variable);
        }
        if let Some(directory) = job.directory {
            command.current_dir(directory);
        }
        let output = command
            .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"])
            .args(&job.flags)
            .arg("-cp")
            .arg(self.own_jar)
            .arg(job.main_class)
            .args([&class_path, &classes, &answers])
            .stdin(Stdio::null())
            .output()
            .map_err(|cause| Error::Start { java, cause })?;
        if !output.status.success() {
            let said = [output.stderr, output.stdout].concat();
            let said = String::from_utf8_lossy(&said);
            let lines = said.lines().filter(|line| !line.starts_with("WARNING:"));
            let start = lines.take(3).map(str::trim).collect::<Vec<_>>().join(" ");
            return Err(Error::Crashed {
                job: job.name,
                cause: format!("{}: {start}", output.status),
            });
        }
        Ok(fs::read(&answers)?)
    }
}
