//! Finds JDKs, and the class files of their `java.base`.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::versions::JAVA_RELEASES;
use crate::{cache, conda, files_under, run};

/// Keeps a short-lived JVM from spending its time in the optimising compiler.
pub const QUICK: &str = "-XX:TieredStopAtLevel=1";

pub(crate) const SHORT_RUN: [&str; 2] = [QUICK, "-XX:+UseSerialGC"];

/// An installed JDK.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jdk {
    pub home: PathBuf,
    /// The feature release, such as 17.
    pub release: u32,
    /// The whole version, such as `17.0.15`.
    pub version: String,
}

/// The JDK at `JAVA_HOME`, or else the one whose `java` is on the `PATH`.
pub fn jdk() -> &'static Jdk {
    static DEFAULT: LazyLock<Jdk> = LazyLock::new(|| {
        let home = match env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            Some(home) => PathBuf::from(home),
            None => home_of_java_on_path(),
        };
        Jdk::at(&home)
            .unwrap_or_else(|| panic!("{} is not a JDK: set JAVA_HOME to one", home.display()))
    });
    &DEFAULT
}

/// The default JDK, and in full mode also each other one of [`JAVA_RELEASES`].
pub fn jdks() -> Vec<Jdk> {
    let others = JAVA_RELEASES
        .into_iter()
        .filter(|&release| crate::full() && release != jdk().release)
        .map(Jdk::of_release);
    std::iter::once(jdk().clone()).chain(others).collect()
}

impl Jdk {
    /// An installed JDK of this release, or else one from conda-forge.
    pub fn of_release(release: u32) -> Jdk {
        installed_homes()
            .iter()
            .filter_map(|home| Jdk::at(home))
            .find(|jdk| jdk.release == release)
            .or_else(|| {
                let prefix = conda::install("openjdk", &release.to_string(), &[])?;
                // Some of conda-forge's builds have no `release` file.
                let home = prefix.join("lib/jvm");
                let version = property_of(&home.join("bin/java"), "java.version");
                Some(Jdk {
                    home,
                    release,
                    version,
                })
            })
            .unwrap_or_else(|| {
                panic!("no JDK {release} found: install one and set JAVA_HOME_{release} to it")
            })
    }

    /// A command for one of the JDK's programs, such as `javap`.
    pub fn tool(&self, name: &str) -> Command {
        Command::new(self.home.join("bin").join(name))
    }

    pub fn java(&self) -> Command {
        self.tool("java")
    }

    /// A folder with the class files of `java.base`, laid out by package.
    pub fn java_base(&self) -> PathBuf {
        let home = cache::fingerprint(self.home.as_os_str().as_encoded_bytes());
        let entry = cache::entry(&format!("java.base-{}-{home}", self.version), |folder| {
            run(self
                .tool("jimage")
                .args(["extract", "--include", "regex:/java.base/.*", "--dir"])
                .arg(folder)
                .arg(self.home.join("lib/modules")));
        });
        entry.join("java.base")
    }

    /// Every class file in [`Jdk::java_base`], `module-info.class` included.
    pub fn java_base_classes(&self) -> Vec<PathBuf> {
        files_under(&self.java_base(), "class")
    }

    fn at(home: &Path) -> Option<Jdk> {
        which::which(home.join("bin/javac")).ok()?;
        let description = fs::read_to_string(home.join("release")).ok()?;
        let version = description
            .lines()
            .find_map(|line| line.strip_prefix("JAVA_VERSION="))?
            .trim_matches('"');
        Some(Jdk {
            home: home.to_owned(),
            release: version.split(['.', '-']).next()?.parse().ok()?,
            version: version.to_owned(),
        })
    }
}

// The `java` on the PATH may be a version manager's script, so only it knows where its JDK is.
fn home_of_java_on_path() -> PathBuf {
    property_of(Path::new("java"), "java.home").into()
}

fn property_of(java: &Path, name: &str) -> String {
    run(Command::new(java).args(["-XshowSettings:properties", "-version"]))
        .stderr
        .lines()
        .find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "))
        .unwrap_or_else(|| panic!("{} does not report its {name}", java.display()))
        .to_owned()
}

fn installed_homes() -> Vec<PathBuf> {
    let mut homes = vec![jdk().home.clone()];
    // Also matches GitHub's JAVA_HOME_25_X64.
    homes.extend(
        env::vars_os()
            .filter(|(name, _)| name.as_encoded_bytes().starts_with(b"JAVA_HOME_"))
            .map(|(_, home)| PathBuf::from(home)),
    );
    let user = env::home_dir().unwrap_or_default();
    for parent in [
        PathBuf::from("/usr/lib/jvm"),
        PathBuf::from("/Library/Java/JavaVirtualMachines"),
        user.join(".sdkman/candidates/java"),
        user.join(".jdks"),
    ] {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        let mut found: Vec<_> = entries
            .flat_map(|entry| [entry.path(), entry.path().join("Contents/Home")])
            .collect();
        found.sort();
        homes.extend(found);
    }
    homes
}
