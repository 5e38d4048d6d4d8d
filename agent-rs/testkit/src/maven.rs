//! Maven artifacts by their coordinates, `group:artifact:version[:classifier]`.
//!
//! `mvn` does the fetching, so the user's mirrors and local repository apply. The resolved paths are
//! remembered, so only the first call starts a JVM.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::versions::MAVEN_DEPENDENCY_PLUGIN;
use crate::{QUICK, cache, jdk, run, unzip, write_file};

/// `mvn` in batch mode, on the default JDK.
pub fn command() -> Command {
    let mvn = which::which("mvn").expect("Maven is needed: put `mvn` on the PATH");
    let own_options = std::env::var("MAVEN_OPTS").unwrap_or_default();
    let mut command = Command::new(mvn);
    command
        .args(["--batch-mode", "--no-transfer-progress"])
        .env("MAVEN_OPTS", format!("{QUICK} {own_options}"))
        .env("JAVA_HOME", &jdk().home);
    command
}

/// One jar, without its dependencies.
pub fn artifact(coordinates: &str) -> PathBuf {
    const ALONE: &str = "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId>\
                         </exclusion></exclusions>";
    resolve(&dependency(coordinates, ALONE)).remove(0)
}

/// These jars and all that they need at run time.
pub fn classpath(coordinates: &[&str]) -> Vec<PathBuf> {
    let dependencies: String = coordinates
        .iter()
        .map(|each| dependency(each, ""))
        .collect();
    resolve(&dependencies)
}

/// A folder with the contents of one jar. It is shared: do not write to it.
pub fn unpacked(coordinates: &str) -> PathBuf {
    cache::entry(&coordinates.replace(':', "-"), |folder| {
        unzip(&artifact(coordinates), folder);
    })
}

fn dependency(coordinates: &str, exclusions: &str) -> String {
    let (group, artifact, version, classifier) = match coordinates.split(':').collect::<Vec<_>>()[..]
    {
        [group, artifact, version] => (group, artifact, version, ""),
        [group, artifact, version, classifier] => (group, artifact, version, classifier),
        _ => panic!("`{coordinates}` is not group:artifact:version[:classifier]"),
    };
    format!(
        "<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId>\
         <version>{version}</version><classifier>{classifier}</classifier>{exclusions}</dependency>"
    )
}

fn resolve(dependencies: &str) -> Vec<PathBuf> {
    let folder = cache::folder()
        .join("maven")
        .join(cache::fingerprint(dependencies));
    let list = folder.join("classpath");
    if let Some(paths) = remembered(&list) {
        return paths;
    }
    // Before 3.9, two Maven processes that download into one local repository can corrupt it.
    let _lock = cache::lock("maven");
    if let Some(paths) = remembered(&list) {
        return paths;
    }
    write_file(
        &folder.join("pom.xml"),
        format!(
            "<project><modelVersion>4.0.0</modelVersion><groupId>dev.pickglass</groupId>\
             <artifactId>fetch</artifactId><version>0</version><packaging>pom</packaging>\
             <dependencies>{dependencies}</dependencies></project>"
        ),
    );
    run(command()
        .arg(format!("{MAVEN_DEPENDENCY_PLUGIN}:build-classpath"))
        .args(["-Dmdep.outputFile=unfinished", "-DoutputEncoding=UTF-8"])
        .current_dir(&folder));
    // Readers take no lock, so the list appears whole or not at all.
    fs::rename(folder.join("unfinished"), &list).expect("Maven wrote the class path");
    remembered(&list).expect("the jars that Maven listed exist")
}

fn remembered(list: &Path) -> Option<Vec<PathBuf>> {
    let paths: Vec<_> = std::env::split_paths(&fs::read_to_string(list).ok()?).collect();
    paths.iter().all(|path| path.is_file()).then_some(paths)
}
