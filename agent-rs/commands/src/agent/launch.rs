//! What the agent is told when its JVM starts, and what of that the record keeps.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use pickglass_record::{Jvm, Weaver};
use zip::ZipArchive;

const WEAVER_AGENT: &str = "org/aspectj/weaver/loadtime/Agent.class";
const OWN_AGENT: &str = "dev/pickglass/Agent.class";

/// How the flags start that change what the weaver does, or that it needs in order to run.
const WEAVER_FLAGS: &[&str] = &[
    "-Dorg.aspectj.",
    "-Daj.",
    "--add-opens=",
    "--add-exports=",
    "--enable-preview",
    "--sun-misc-unsafe-memory-access=",
];

/// The same for the flags that make up a JVM's modules. The first says that it has a module path.
const MODULE_FLAGS: &[&str] = &[
    "--module-path=",
    "--patch-module=",
    "--add-modules=",
    "--add-reads=",
    "--add-opens=",
    "--add-exports=",
];

#[derive(Clone, Debug)]
pub struct Launch {
    /// project.toml.
    pub project: PathBuf,
    /// The JVM's `pickglass.*` system properties, each key without that prefix.
    pub properties: Vec<(String, String)>,
    pub java_home: String,
    pub java_version: String,
    pub class_path: String,
    /// pickglass.jar.
    pub own_jar: PathBuf,
    /// The JVM's options, each with its value in the same string.
    pub arguments: Vec<String>,
}

impl Launch {
    pub(super) fn jvm(&self, analyses: Vec<String>) -> Jvm {
        Jvm {
            java_home: self.java_home.clone(),
            java_version: self.java_version.clone(),
            analyses,
            weaver: self.weaver(),
            module_flags: self.module_flags(),
            ..Jvm::default()
        }
    }

    /// The weaver reads every aop.xml when the next agent starts. If that is not this one, it never
    /// sees the file that keeps it out of our classes.
    pub(super) fn order_warning(&self) -> Option<&'static str> {
        let agents = Vec::from_iter(
            self.arguments
                .iter()
                .filter(|it| it.starts_with("-javaagent:")),
        );
        if agents.len() < 3 {
            return None;
        }
        let own = agents.iter().position(|it| has_entry(it, OWN_AGENT))?;
        agents[..own.checked_sub(1)?].iter().any(|it| has_entry(it, WEAVER_AGENT)).then_some(
            "an agent stands between the AspectJ weaver and Pickglass, so a pointcut that matches every class \
             advises Pickglass too; put the weaver's -javaagent last, or Pickglass's first",
        )
    }

    fn module_flags(&self) -> Vec<String> {
        let has_path = (self.arguments.iter()).any(|it| it.starts_with(MODULE_FLAGS[0]));
        let is_related =
            |it: &&String| has_path && MODULE_FLAGS.iter().any(|flag| it.starts_with(flag));
        self.arguments.iter().filter(is_related).cloned().collect()
    }

    fn weaver(&self) -> Option<Weaver> {
        let agent = self
            .arguments
            .iter()
            .find(|argument| has_entry(argument, WEAVER_AGENT))?;
        let related =
            |argument: &&String| WEAVER_FLAGS.iter().any(|flag| argument.starts_with(flag));
        Some(Weaver {
            flags: self
                .arguments
                .iter()
                .filter(related)
                .chain([agent])
                .cloned()
                .collect(),
            directory: std::env::current_dir()
                .unwrap_or_default()
                .display()
                .to_string(),
            class_path: self.class_path.clone(),
        })
    }
}

/// Goes by the jar's contents, since builds copy an agent under any name.
fn has_entry(argument: &str, name: &str) -> bool {
    let Some(agent) = argument.strip_prefix("-javaagent:") else {
        return false;
    };
    let jar = agent.split_once('=').map_or(agent, |(jar, _)| jar);
    let archive = File::open(jar)
        .ok()
        .and_then(|file| ZipArchive::new(BufReader::new(file)).ok());
    archive.is_some_and(|archive| archive.index_for_name(name).is_some())
}
