//! Makes a module's contracts ready for its test JVMs.
//!
//! Compiling them takes a second or two, so `prepare` leaves the result beside project.toml. An
//! agent that finds none there, or one of other classes, makes its own.

mod compiling;
mod faults;
mod files;

use std::fs;
use std::path::Path;

use pickglass_contracts::{Bundle, Library};

pub(crate) use self::files::{FOLDER, folder};
use crate::files::write_atomically;
use crate::{Message, Project, Scope, Settings, terminal};

const BUNDLE: &str = "contracts.bin";

/// `None` if the module has no contracts. `java` must have the JDK's compiler. An agent does not
/// repeat the warnings that were given when the bundle was made.
pub(crate) fn bundle(
    project: &Project,
    scope: &Scope,
    java: &Path,
    own_jar: &Path,
    is_agent: bool,
) -> Result<Option<Bundle>, Vec<Message>> {
    let diagrams = files::diagrams(project).map_err(|it| vec![it])?;
    // With the library, a test may name a contract that it should hear is missing.
    if diagrams.is_empty() && !files::has_api(project) {
        return Ok(None);
    }
    let stamp = files::stamp(project, &diagrams, own_jar).to_le_bytes();
    let path = project.file.with_file_name(BUNDLE);
    let kept = fs::read(&path).unwrap_or_default();
    if let Some((bundle, warnings)) = kept
        .strip_prefix(&stamp)
        .and_then(|it| postcard::from_bytes::<(Bundle, Vec<_>)>(it).ok())
    {
        faults::warnings(&warnings, project)
            .iter()
            .filter(|_| !is_agent)
            .for_each(terminal::tell);
        return Ok(Some(bundle));
    }
    let mut warnings = Vec::new();
    let compiled = compiling::compile(project, scope, &diagrams, (java, own_jar), &mut warnings);
    faults::warnings(&warnings, project)
        .iter()
        .for_each(terminal::tell);
    let bundle = compiled?;
    let bytes = postcard::to_extend(&(&bundle, &warnings), stamp.to_vec())
        .expect("memory takes any bundle");
    // In a folder that is read-only, each JVM compiles for itself.
    let _ = write_atomically(&path, &bytes);
    Ok(Some(bundle))
}

/// Before the classes are compiled, it finds only the faults of the notation.
pub(crate) fn prepare(
    project: &Project,
    settings: &Settings,
    own_jar: &Path,
    is_uncompiled: bool,
) -> Result<(), Vec<Message>> {
    if is_uncompiled {
        let diagrams = files::diagrams(project).map_err(|it| vec![it])?;
        let read = Library::read(&diagrams, &mut Vec::new());
        return read.map(drop).map_err(|it| faults::errors(&it, project));
    }
    if !folder(project).exists() && !files::has_api(project) {
        return Ok(());
    }
    let scope = Scope::open(project, settings).map_err(|it| vec![it])?;
    let own = || std::env::current_exe().unwrap_or_else(|_| "java".into());
    let java = project.build.java.clone().unwrap_or_else(own);
    bundle(project, &scope, &java, own_jar, false).map(drop)
}
