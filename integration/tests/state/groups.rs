//! The folders under `fixtures/state`. The fixtures of a group are built together and share a JVM.

use std::fs;
use std::path::{Path, PathBuf};

use pickglass_testkit::{files_under, root, versions};

/// Narrows the tests to the fixtures whose name, such as `jdk/lists`, contains its value.
const FILTER_VARIABLE: &str = "PICKGLASS_FIXTURE";

#[derive(Clone, Copy, Debug)]
pub struct Group {
    pub name: &'static str,
    pub libraries: &'static [&'static str],
    pub jvm_options: &'static [&'static str],
}

impl Group {
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            libraries: &[],
            jvm_options: &[],
        }
    }
}

pub const PAPER: Group = Group::named("paper");
pub const LANGUAGE: Group = Group::named("language");
pub const JDK: Group = Group::named("jdk");
pub const JUPITER: Group = Group::named("jupiter");
pub const JUNIT_4: Group = Group::named("junit4");
pub const SETTINGS: Group = Group::named("settings");

pub const TESTNG: Group = Group {
    libraries: &[versions::TESTNG],
    ..Group::named("testng")
};

pub const LIBRARIES: Group = Group {
    // Hamcrest stands before Truth, which brings an older one.
    libraries: &[
        versions::HAMCREST,
        versions::ASSERTJ,
        versions::TRUTH,
        versions::MOCKITO,
        versions::GSON,
        versions::JACKSON,
        versions::SPRING_AOP,
    ],
    ..Group::named("libraries")
};

pub const WEB: Group = Group {
    libraries: versions::SPRING_WEB_TESTS,
    ..Group::named("web")
};

pub const ASPECTJ: Group = Group {
    libraries: &[versions::ASPECTJ_RUNTIME],
    ..Group::named("aspectj")
};

pub const TROUBLE: Group = Group {
    jvm_options: &["-Xmx64m"],
    ..Group::named("trouble")
};

/// A file of a group, named from the group's folder.
#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub text: String,
}

impl Group {
    /// `None` where the filter leaves none of its fixtures.
    pub fn files(self) -> Option<Vec<File>> {
        let all = root().join("integration/fixtures/state");
        let word = std::env::var(FILTER_VARIABLE).unwrap_or_default();
        let chosen = |folder: &Path| -> Vec<PathBuf> {
            let sources = ["java", "aj"].map(|kind| files_under(folder, kind));
            let is_chosen = |path: &PathBuf| {
                let name = relative(path, &all);
                let fixture: Vec<_> = name.split('/').take(2).collect();
                fixture.join("/").contains(&word)
            };
            sources.into_iter().flatten().filter(is_chosen).collect()
        };
        assert!(
            !chosen(&all).is_empty(),
            "{FILTER_VARIABLE}: no fixture's name contains `{word}`"
        );
        let folder = all.join(self.name);
        let sources = chosen(&folder);
        if sources.is_empty() {
            assert!(!word.is_empty(), "{} is empty", folder.display());
            return None;
        }
        let read = |path: PathBuf| File {
            name: relative(&path, &folder),
            text: fs::read_to_string(&path).unwrap(),
        };
        let settings = files_under(&folder, "toml");
        Some(sources.into_iter().chain(settings).map(read).collect())
    }
}

fn relative(path: &Path, folder: &Path) -> String {
    let path = path.strip_prefix(folder).unwrap();
    path.to_str().unwrap().replace('\\', "/")
}
