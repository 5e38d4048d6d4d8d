//! Installing as a team would, into an empty local repository. These are slow, so only `--full` runs them.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use pickglass_testkit::{Finished, capture, full, gradle, jar, jdk, maven, root, run};
use tempfile::TempDir;

use crate::builds::basket::{self, TESTS};
use crate::builds::{Build, Project, VERSION, kettle};

const VENDORED: &str = "vendor/pickglass";

/// A machine with no Rust, whose local Maven repository starts empty.
struct Machine {
    folder: TempDir,
}

impl Machine {
    fn new() -> Self {
        let folder = TempDir::with_prefix("pickglass-machine-").unwrap();
        let machine = Self { folder };
        // Rust may share a folder with the other programs.
        let programs = machine.path("bin");
        fs::create_dir(&programs).unwrap();
        for folder in std::env::split_paths(&std::env::var_os("PATH").unwrap()) {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                let link = programs.join(&name);
                if !(name.starts_with("cargo") || name.starts_with("rust") || link.is_symlink()) {
                    symlink(entry.path(), link).unwrap();
                }
            }
        }
        let search = "command -v cargo || command -v rustc || command -v rustup";
        capture(machine.isolate(Command::new("sh").args(["-c", search]))).failed();

        // Before anything is installed, make sure that it cannot reach the user's own repository.
        let mut idle = maven::command();
        let idle = idle.arg("--debug").current_dir(&machine.folder);
        let local = machine.path("local");
        capture(machine.isolate(idle)).says(&format!("local repository at {}", local.display()));
        assert!(!machine.artifacts().exists());
        machine
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn artifacts(&self) -> PathBuf {
        self.path("local/dev/pickglass")
    }

    fn local_option(&self) -> String {
        format!("-Dmaven.repo.local={}", self.path("local").display())
    }

    fn isolate<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command
            .env("PATH", self.path("bin"))
            .env("PICKGLASS_CACHE", self.path("cache"))
            .env("MAVEN_OPTS", self.local_option())
            .env("MAVEN_SKIP_RC", "1")
            .env_remove("MAVEN_ARGS")
    }

    fn maven(&self, project: &Project) -> Finished {
        let mut command = maven::command();
        run(self.isolate(command.arg("verify").current_dir(project.root())))
    }

    fn gradle(&self, project: &Project) -> Finished {
        let mut command = gradle::current().command();
        command.args(["--no-daemon", &self.local_option(), "check"]);
        run(self.isolate(command.current_dir(project.root())))
    }
}

/// The block of code in the manual that holds these words.
fn snippet(words: &str) -> String {
    let manual = fs::read_to_string(root().join("docs/distribution.md")).unwrap();
    let mut blocks = manual.split("```").skip(1).step_by(2);
    let block = blocks.find(|it| it.contains(words)).expect(words);
    block.split_once('\n').unwrap().1.to_owned()
}

/// A copy of an example, with a copy of the repository where the manual puts it.
fn vendored(example: &str) -> Project {
    let project = Project::example(example);
    fs::create_dir(project.path("vendor")).unwrap();
    run(Command::new("cp")
        .arg("-R")
        .arg(jar().with_file_name("repository"))
        .arg(project.path(VENDORED)));
    project
}

fn assert_contracts_hold(project: &Project, output: &str, build: Finished) {
    build.says("`contracts.values` is 3/3");
    let report = project.report(output);
    assert!(report.list("/contracts/violations").is_empty());
}

#[test]
fn maven_needs_only_a_copy_of_the_repository() {
    if !full() {
        return;
    }
    let machine = Machine::new();
    let [basket, contracts] = ["basket", "contracts"].map(vendored);
    for project in [&basket, &contracts] {
        let repositories = snippet("<pluginRepositories>");
        project.edit("pom.xml", "<build>", &format!("{repositories}<build>"));
    }
    machine.maven(&basket).summarizes(&["basket"]);
    basket::assert_report(&basket, "target/pickglass", &TESTS);
    assert_contracts_hold(&contracts, "target/pickglass", machine.maven(&contracts));

    for name in ["pickglass", "pickglass-api", "pickglass-maven-plugin"] {
        let folder = machine.artifacts().join(name).join(VERSION);
        let origins = fs::read_to_string(folder.join("_remote.repositories")).unwrap();
        assert!(origins.contains(".jar>pickglass="), "{origins}");
    }
}

#[test]
fn gradle_needs_only_a_copy_of_the_repository() {
    if !full() {
        return;
    }
    let machine = Machine::new();
    let replace_line = |project: &Project, file: &str, words: &str| {
        let text = project.read(file);
        let line = text.lines().find(|it| it.contains("mavenLocal")).unwrap();
        project.edit(file, line, &snippet(words));
    };
    let contracts = vendored("contracts");
    replace_line(&contracts, "settings.gradle", "pluginManagement");
    replace_line(&contracts, "build.gradle", "rootDir");
    assert_contracts_hold(&contracts, "build/pickglass", machine.gradle(&contracts));

    let kettle = vendored("kettle");
    replace_line(&kettle, "settings.gradle.kts", "pluginManagement");
    let central = "repositories { mavenCentral() }";
    kettle.edit("build.gradle.kts", central, &snippet("rootDir"));
    machine.gradle(&kettle).summarizes(&["kettle"]);
    kettle::assert_report(&kettle, "build/pickglass");
    assert!(!machine.artifacts().exists());
}

/// It builds what is committed, from nothing.
#[test]
fn a_fresh_clone_installs_by_the_readme() {
    if !full() {
        return;
    }
    let machine = Machine::new();
    let clone = machine.path("clone");
    run(Command::new("git")
        .arg("clone")
        .arg(format!("file://{}", root().display()))
        .arg(&clone));
    let readme = fs::read_to_string(clone.join("README.md")).unwrap();
    let mut lines = readme.lines();
    let install = lines.find(|it| it.starts_with("cargo xtask install"));
    run(machine
        .isolate(Command::new("sh").args(["-c", install.unwrap()]))
        .current_dir(&clone)
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("JAVA_HOME", &jdk().home)
        // The usual cache would come to name files of this test's local repository.
        .env("PICKGLASS_TEST_CACHE", machine.path("tools"))
        .env_remove("CARGO_TARGET_DIR"));
    fs::remove_dir_all(clone).unwrap();

    let project = Project::example("basket");
    machine.maven(&project).summarizes(&["basket"]);
    basket::assert_report(&project, "target/pickglass", &TESTS);
    machine.gradle(&project).summarizes(&["basket"]);
    basket::assert_report(&project, "build/pickglass", &TESTS);
}
