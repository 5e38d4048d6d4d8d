//! Under load-time weaving, the classes on disk are not the program. Those that no test loaded are
//! woven now, so that the denominator does not depend on the tests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pickglass_program::closure_host;
use pickglass_record::{Run, Weaver};
use pickglass_workers::Jvm;
use rustc_hash::FxHashSet;

use crate::Project;

/// How a module's tests were woven.
pub(crate) struct Weaving<'a> {
    java_home: &'a str,
    weaver: &'a Weaver,
    class_path: Vec<PathBuf>,
    own_jar: &'a Path,
}

impl<'a> Weaving<'a> {
    /// `None` if no JVM of the run had the weaver.
    pub(crate) fn of(run: &'a Run, project: &Project, own_jar: &'a Path) -> Option<Self> {
        let (jvm, weaver) = (run.jvms.iter()).find_map(|jvm| Some((jvm, jvm.weaver.as_ref()?)))?;
        // The JVM's own class path comes second: Surefire's is one jar, which it deletes afterwards.
        let class_path = match project.classpath.is_empty() {
            true => std::env::split_paths(&weaver.class_path).collect(),
            false => project.classpath.clone(),
        };
        Some(Self {
            java_home: &jvm.java_home,
            weaver,
            class_path,
            own_jar,
        })
    }

    /// Gives internal names with class files. A class that cannot be woven goes to `unmeasured`
    /// with the reason.
    pub(crate) fn weave(
        &self,
        unloaded: &BTreeSet<String>,
        loaded: &FxHashSet<String>,
        is_measured: impl Fn(&str) -> bool,
        unmeasured: &mut Vec<(String, String)>,
    ) -> Vec<(String, Vec<u8>)> {
        if unloaded.is_empty() {
            return Vec::new();
        }
        let worker = Jvm {
            java_home: Path::new(self.java_home),
            class_path: &self.class_path,
            own_jar: self.own_jar,
        };
        let names = || unloaded.iter().map(String::as_str);
        let answers = worker.weave(self.weaver, names()).unwrap_or_else(|error| {
            names()
                .map(|name| (name.to_owned(), Err(error.to_string())))
                .collect()
        });

        // The order of loading decides whether a class gets closures, so a recorded class's new
        // ones are no part of the program that ran.
        let is_new = |name: &str| match closure_host(name) {
            Some(host) if loaded.contains(host) => unloaded.contains(name),
            _ => !loaded.contains(name),
        };
        let mut woven = Vec::new();
        for (name, answer) in answers {
            if is_measured(&name) && is_new(&name) {
                match answer {
                    Ok(bytes) => woven.push((name, bytes)),
                    Err(why) => unmeasured.push((
                        name,
                        format!("no test loaded it, and it cannot be woven: {why}"),
                    )),
                }
            }
        }
        woven
    }
}
