//! Under load-time weaving, the classes on disk are not the program. Those that no test loaded are
//! woven now, so that the denominator does not depend on the tests.

use std::path::{Path, PathBuf};

use pickglass_record::Run;
use pickglass_workers::Jvm;

use crate::{Membership, Project, Scope};

/// Takes and gives internal names with class files. A class that cannot be woven goes to
/// `unmeasured` with the reason. If no JVM of the run had the weaver, nothing changes.
pub(crate) fn weave(
    unloaded: Vec<(String, Vec<u8>)>,
    run: &Run,
    project: &Project,
    scope: &Scope,
    own_jar: &Path,
    unmeasured: &mut Vec<(String, String)>,
) -> Vec<(String, Vec<u8>)> {
    let weaving_jvm = run
        .jvms
        .iter()
        .find_map(|jvm| Some((jvm, jvm.weaver.as_ref()?)));
    let Some((jvm, weaver)) = weaving_jvm.filter(|_| !unloaded.is_empty()) else {
        return unloaded;
    };
    // The JVM's own class path comes second: Surefire's is one jar, which it deletes afterwards.
    let class_path: Vec<PathBuf> = if project.classpath.is_empty() {
        std::env::split_paths(&weaver.class_path).collect()
    } else {
        project.classpath.clone()
    };
    let worker = Jvm {
        java_home: Path::new(&jvm.java_home),
        class_path: &class_path,
        own_jar,
    };
    let names = || unloaded.iter().map(|(name, _)| name.as_str());
    let answers = worker.weave(weaver, names()).unwrap_or_else(|error| {
        names()
            .map(|name| (name.to_owned(), Err(error.to_string())))
            .collect()
    });

    let is_recorded = |name: &str| {
        run.classes
            .binary_search_by(|class| class.name.as_str().cmp(name))
            .is_ok()
    };
    // The order of loading decides whether a class gets closures, so a recorded class's new ones
    // are no part of the program that ran.
    let is_new = |name: &str| match name.rsplit_once("$AjcClosure") {
        Some((host, _)) if is_recorded(host) => names().any(|asked| asked == name),
        _ => !is_recorded(name),
    };
    let mut woven = Vec::new();
    for (name, answer) in answers {
        if scope.membership(&name) == Membership::Measured && is_new(&name) {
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
