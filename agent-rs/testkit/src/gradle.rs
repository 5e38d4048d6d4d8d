//! Finds or installs Gradle.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::jdk::SHORT_RUN;
use crate::versions::{GRADLE, GradleRelease, OLDER_GRADLE};
use crate::{cache, capture, conda, jdk, run, unzip};

const OLDEST_MAJOR_VERSION: u32 = 8;

/// An installed Gradle.
#[derive(Clone, Debug)]
pub struct Gradle {
    pub launcher: PathBuf,
    pub version: String,
}

/// The Gradle on the `PATH` if it is version 8 or later, or else the pinned one.
pub fn current() -> &'static Gradle {
    static CURRENT: LazyLock<Gradle> =
        LazyLock::new(|| on_path().unwrap_or_else(|| install(GRADLE)));
    &CURRENT
}

/// The pinned Gradle 8. It does not run on JDK 25, so its command uses JDK 17.
pub fn older() -> Gradle {
    install(OLDER_GRADLE)
}

/// The current Gradle, and in full mode also the older one.
pub fn all() -> Vec<Gradle> {
    std::iter::once(current().clone())
        .chain(crate::full().then(older))
        .collect()
}

impl Gradle {
    /// `gradle` with plain output. It leaves a daemon behind unless given `--no-daemon`.
    pub fn command(&self) -> Command {
        let home = match major_version(&self.version) {
            Some(OLDEST_MAJOR_VERSION) => crate::Jdk::of_release(17).home,
            _ => jdk().home.clone(),
        };
        let mut command = Command::new(&self.launcher);
        command
            .arg("--console=plain")
            .arg(format!("-Dorg.gradle.jvmargs={}", SHORT_RUN.join(" ")))
            .env("JAVA_HOME", home);
        command
    }
}

fn major_version(version: &str) -> Option<u32> {
    version.split('.').next()?.parse().ok()
}

fn on_path() -> Option<Gradle> {
    let launcher = which::which("gradle").ok()?;
    let banner = capture(Command::new(&launcher).arg("--version")).stdout;
    let version = banner
        .lines()
        .find_map(|line| line.strip_prefix("Gradle "))?
        .to_owned();
    (major_version(&version)? >= OLDEST_MAJOR_VERSION).then_some(Gradle { launcher, version })
}

fn install(release: GradleRelease) -> Gradle {
    // Its only dependency is a JDK, and there is one already.
    let home = conda::install("gradle", release.conda_version, &["--no-deps"])
        .unwrap_or_else(|| download(release));
    Gradle {
        launcher: which::which(home.join("bin/gradle")).expect("Gradle has a launcher"),
        version: release.version.to_owned(),
    }
}

fn download(release: GradleRelease) -> PathBuf {
    let name = format!("gradle-{}", release.version);
    let entry = cache::entry(&name, |folder| {
        eprintln!("installing {name} into {}", folder.display());
        let archive = folder.join("distribution.zip");
        run(Command::new("curl")
            .args([
                "--fail",
                "--location",
                "--silent",
                "--show-error",
                "--output",
            ])
            .arg(&archive)
            .arg(format!(
                "https://services.gradle.org/distributions/{name}-bin.zip"
            )));
        unpack_distribution(&archive, release, folder);
    });
    entry.join(name)
}

fn unpack_distribution(archive: &Path, release: GradleRelease, folder: &Path) {
    let checksum = cache::sha256(fs::read(archive).expect("the download is readable"));
    assert!(
        checksum == release.sha256,
        "the download of Gradle {} has the SHA-256 {checksum}, not the published {}",
        release.version,
        release.sha256
    );
    unzip(archive, folder);
    fs::remove_file(archive).expect("the cache is writable");
    // `jar` does not restore permissions.
    #[cfg(unix)]
    fs::set_permissions(
        folder.join(format!("gradle-{}/bin/gradle", release.version)),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .expect("the distribution has a launcher");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::write_file;

    fn distribution(folder: &Path) -> PathBuf {
        let content = folder.join("content");
        write_file(
            &content.join(format!("gradle-{}/bin/gradle", GRADLE.version)),
            "#!/bin/sh\n",
        );
        let archive = folder.join("distribution.zip");
        run(jdk()
            .tool("jar")
            .arg("cfM")
            .arg(&archive)
            .arg(".")
            .current_dir(content));
        archive
    }

    #[test]
    fn a_distribution_with_the_right_checksum_gets_a_runnable_launcher() {
        let folder = tempfile::tempdir().unwrap();
        let archive = distribution(folder.path());
        let sha256 = cache::sha256(fs::read(&archive).unwrap()).leak();
        unpack_distribution(&archive, GradleRelease { sha256, ..GRADLE }, folder.path());
        let launcher = folder
            .path()
            .join(format!("gradle-{}/bin/gradle", GRADLE.version));
        assert!(which::which(launcher).is_ok());
    }

    #[test]
    #[should_panic(expected = "not the published")]
    fn a_distribution_with_another_checksum_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        unpack_distribution(&distribution(folder.path()), GRADLE, folder.path());
    }
}
