//! Has the project's Spring match its aspects against its beans.
//!
//! `dev.pickglass.MatchingWorker` ends each answer with the byte 1, and parts its strings with
//! zero bytes. The first string is the kind of answer.

use crate::jvm::{self, Error, Job, Jvm};

/// Class names here have dots.
#[derive(Debug, Default)]
pub struct Matched {
    /// As the agent's runtime describes them.
    pub chains: Vec<Vec<String>>,
    /// The aspects that are declared as beans.
    pub beans: Vec<String>,
    /// A class, a method's name or nothing, and what Spring said of it.
    pub failures: Vec<[String; 3]>,
}

impl Jvm<'_> {
    /// Looks for aspects and beans among the classes with these internal names.
    pub fn match_beans<'n>(&self, names: impl Iterator<Item = &'n str>) -> Result<Matched, Error> {
        let job = Job {
            name: "matching",
            main_class: "dev.pickglass.MatchingWorker",
            flags: vec!["--enable-native-access=ALL-UNNAMED".into()],
            directory: None,
        };
        let answers = self.run(&job, jvm::folder()?.path(), names)?;
        let mut matched = Matched::default();
        for answer in String::from_utf8_lossy(&answers).split_terminator('\u{1}') {
            let (kind, parts) = answer.split_once('\0').ok_or_else(|| job.cut_short())?;
            let parts: Vec<_> = parts.split('\0').map(str::to_owned).collect();
            match kind {
                "chain" => matched.chains.push(parts),
                "bean" => matched.beans.extend(parts),
                _ => (matched.failures).push(parts.try_into().map_err(|_| job.cut_short())?),
            }
        }
        Ok(matched)
    }
}
