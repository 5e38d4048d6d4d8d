//! Has the load-time weaver weave classes that no test loaded.
//!
//! `dev.pickglass.WeavingWorker` writes an answer for each class that it meets: a kind byte, then
//! the name and the content, each after its length as a big-endian `u32`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use pickglass_record::Weaver;

use crate::class_path::write_manifest_jar;
use crate::jvm::{self, Error, Job, Jvm};

const WORKER: &str = "dev.pickglass.WeavingWorker";
const WOVEN: u8 = 0;

/// By internal name, the woven class file or why there is none. It also holds the classes that
/// the weaver generated, and those that had to be loaded on the way.
pub type Woven = BTreeMap<String, Result<Vec<u8>, String>>;

impl Jvm<'_> {
    /// Weaves the classes with these internal names as a recorded JVM did. None of the project's
    /// code runs.
    pub fn weave<'n>(
        &self,
        weaver: &Weaver,
        names: impl Iterator<Item = &'n str>,
    ) -> Result<Woven, Error> {
        let folder = jvm::folder()?;
        let agent = folder.path().join("agent.jar");
        // A jar can name only one agent class.
        let manifest = format!("Premain-Class: {WORKER}\nCan-Retransform-Classes: true\n");
        write_manifest_jar(&agent, &manifest)?;
        let mut attach = OsString::from("-javaagent:");
        attach.push(&agent);
        let flags = weaver.flags.iter().map(OsString::from);
        let job = Job {
            name: "weaving",
            main_class: WORKER,
            flags: flags.chain([attach]).collect(),
            // A build may have removed the tests' working folder since. Flags that need it then fail.
            directory: Some(Path::new(&weaver.directory)).filter(|it| it.is_dir()),
        };
        parse(&self.run(&job, folder.path(), names)?).ok_or_else(|| job.cut_short())
    }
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
