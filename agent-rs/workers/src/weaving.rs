//! Has the load-time weaver weave classes that no test loaded.
//!
//! `dev.pickglass.WeavingWorker` reads two lists, whose entries end with a zero byte, and writes
//! an answer for each class that it meets: a kind byte, then the name and the content, each after
//! its length as a big-endian `u32`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pickglass_record::Weaver;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const WORKER: &str = "dev.pickglass.WeavingWorker";
const WOVEN: u8 = 0;

/// The JVM reads options from these. The ones that matter are among the recorded flags already,
/// and the rest may attach Pickglass itself.
const OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

/// By internal name, the woven class file or why there is none. It also holds the classes that
/// the weaver generated, and those that had to be loaded on the way.
pub type Woven = BTreeMap<String, Result<Vec<u8>, String>>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} cannot be started: {cause}", java.display())]
    Start { java: PathBuf, cause: io::Error },
    #[error("the weaving JVM failed: {0}")]
    Crashed(String),
    #[error("the weaving JVM's files cannot be used: {0}")]
    Files(#[from] io::Error),
}

/// A JVM that weaves as a recorded one did.
#[derive(Clone, Copy, Debug)]
pub struct Weaving<'a> {
    pub java_home: &'a Path,
    pub weaver: &'a Weaver,
    pub class_path: &'a [PathBuf],
    /// pickglass.jar, which holds the worker.
    pub own_jar: &'a Path,
}

impl Weaving<'_> {
    /// Weaves the classes with these internal names. None of the project's code runs.
    pub fn weave<'n>(&self, names: impl Iterator<Item = &'n str>) -> Result<Woven, Error> {
        let folder = tempfile::Builder::new().prefix("pickglass").tempdir()?;
        let [agent, class_path, classes, answers] =
            ["agent.jar", "class-path", "classes", "answers"].map(|name| folder.path().join(name));
        write_agent(&agent)?;
        let entries = self
            .class_path
            .iter()
            .map(|entry| format!("{}\0", entry.display()));
        fs::write(&class_path, entries.collect::<String>())?;
        fs::write(
            &classes,
            names.flat_map(|name| [name, "\0"]).collect::<String>(),
        )?;

        let java = self.java_home.join("bin/java");
        let mut attach = OsString::from("-javaagent:");
        attach.push(&agent);
        let mut command = Command::new(&java);
        for variable in OPTION_VARIABLES {
            command.env_remove(variable);
        }
        // A build may have removed the tests' working folder since. Flags that need it then fail.
        if Path::new(&self.weaver.directory).is_dir() {
            command.current_dir(&self.weaver.directory);
        }
        let output = command
            .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"])
            .args(&self.weaver.flags)
            .arg(attach)
            .arg("-cp")
            .arg(self.own_jar)
            .arg(WORKER)
            .args([&class_path, &classes, &answers])
            .stdin(Stdio::null())
            .output()
            .map_err(|cause| Error::Start { java, cause })?;
        if !output.status.success() {
            let said = [output.stderr, output.stdout].concat();
            let said = String::from_utf8_lossy(&said);
            let lines = said.lines().filter(|line| !line.starts_with("WARNING:"));
            let start = lines.take(3).map(str::trim).collect::<Vec<_>>().join(" ");
            return Err(Error::Crashed(format!("{}: {start}", output.status)));
        }
        parse(&fs::read(&answers)?).ok_or_else(|| Error::Crashed("its answer is cut short".into()))
    }
}

/// A jar that holds only a manifest, since a jar can name only one agent class.
fn write_agent(path: &Path) -> io::Result<()> {
    let mut jar = ZipWriter::new(File::create(path)?);
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    jar.start_file("META-INF/MANIFEST.MF", stored)?;
    write!(
        jar,
        "Premain-Class: {WORKER}\nCan-Retransform-Classes: true\n"
    )?;
    jar.finish()?;
    Ok(())
}

fn parse(mut answers: &[u8]) -> Option<Woven> {
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let mut woven = Woven::new();
    while let Some((kind, rest)) = answers.split_first() {
        let (name, rest) = part(rest)?;
        let (content, rest) = part(rest)?;
        let answer = if *kind == WOVEN {
            Ok(content.to_vec())
        } else {
            Err(text(content))
        };
        woven.insert(text(name), answer);
        answers = rest;
    }
    Some(woven)
}

fn part(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u32::from_be_bytes(*length) as usize)
}
