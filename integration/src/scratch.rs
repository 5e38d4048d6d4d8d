//! A throwaway project, built and run with no build tool.

use std::path::{Path, PathBuf};
use std::process::Command;

use pickglass_testkit::{
    Finished, Jdk, QUICK, capture, files_under, hurried, jdk, join_paths, maven, run, versions,
    write_file,
};
use tempfile::TempDir;

use crate::{ProjectFile, Report, agent_options, command_line};

const MAIN_SOURCES: &str = "src/main/java";
const TEST_SOURCES: &str = "src/test/java";
const MAIN_CLASSES: &str = "target/classes";
const TEST_CLASSES: &str = "target/test-classes";

/// A project in a temporary folder, laid out as Maven would. A failing test leaves the folder behind.
///
/// Add sources, compile with [`Scratch::javac`] or [`Scratch::ajc`], run, then read the report.
pub struct Scratch {
    folder: TempDir,
    /// Compiles and runs everything.
    pub jdk: Jdk,
    /// Written afresh for each command, so a test may change it between them.
    pub project: ProjectFile,
}

impl Default for Scratch {
    fn default() -> Self {
        Self::new()
    }
}

impl Scratch {
    pub fn new() -> Self {
        Self::on(jdk())
    }

    pub fn on(jdk: &Jdk) -> Self {
        Self::named(jdk, "pickglass-")
    }

    /// A project whose folder's name starts with `prefix`, for tests of awkward paths.
    pub fn named(jdk: &Jdk, prefix: &str) -> Self {
        let folder = TempDir::with_prefix(prefix).expect("the temporary folder is writable");
        let root = folder.path();
        for part in [MAIN_SOURCES, TEST_SOURCES, MAIN_CLASSES, TEST_CLASSES] {
            std::fs::create_dir_all(root.join(part)).expect("the temporary folder is writable");
        }
        let project = ProjectFile {
            classes: vec![root.join(MAIN_CLASSES)],
            test_classes: vec![root.join(TEST_CLASSES)],
            sources: vec![root.join(MAIN_SOURCES)],
            test_sources: vec![root.join(TEST_SOURCES)],
            classpath: vec![root.join(TEST_CLASSES), root.join(MAIN_CLASSES)],
            ..ProjectFile::new("scratch", root)
        };
        Self {
            folder,
            jdk: jdk.clone(),
            project,
        }
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    /// Writes any file, such as `pickglass.toml` or `target/classes/META-INF/aop.xml`.
    pub fn file(&mut self, relative: &str, content: impl AsRef<[u8]>) -> &mut Self {
        write_file(&self.path(relative), content);
        self
    }

    /// Adds a main source file, such as `shop/Order.java` or `shop/Audit.aj`.
    pub fn main_source(&mut self, name: &str, text: &str) -> &mut Self {
        self.file(&format!("{MAIN_SOURCES}/{name}"), text)
    }

    pub fn test_source(&mut self, name: &str, text: &str) -> &mut Self {
        self.file(&format!("{TEST_SOURCES}/{name}"), text)
    }

    /// Puts Maven artifacts, and all that they need, on the class path.
    pub fn libraries(&mut self, coordinates: &[&str]) -> &mut Self {
        self.project.classpath.extend(maven::classpath(coordinates));
        self
    }

    /// Puts JUnit 6 on the class path, with the Vintage engine and JUnit 4.
    pub fn with_junit(&mut self) -> &mut Self {
        self.project
            .classpath
            .push(maven::artifact(versions::JUNIT_6_CONSOLE));
        self
    }

    /// Puts `pickglass-api` on the class path.
    pub fn with_api(&mut self) -> &mut Self {
        let api = pickglass_testkit::jar().with_file_name("pickglass-api.jar");
        self.project.classpath.push(api);
        self
    }

    /// Overrides a setting, as `-Dpickglass.KEY=VALUE` would.
    pub fn property(&mut self, key: &str, value: &str) -> &mut Self {
        self.project
            .properties
            .insert(key.to_owned(), value.to_owned());
        self
    }

    /// Compiles the main sources, then the test sources, with javac.
    #[track_caller]
    pub fn javac(&mut self, options: &[&str]) -> &mut Self {
        self.javac_folder(MAIN_SOURCES, MAIN_CLASSES, options);
        self.javac_folder(TEST_SOURCES, TEST_CLASSES, options);
        self
    }

    /// Compiles and weaves the main sources with ajc, then compiles the test sources with javac.
    #[track_caller]
    pub fn ajc(&mut self, options: &[&str]) -> &mut Self {
        run(self
            .jdk
            .ajc(&self.path(MAIN_CLASSES), &self.project.classpath)
            .args(options)
            .arg("-sourceroots")
            .arg(self.path(MAIN_SOURCES)));
        self.project
            .classpath
            .push(maven::artifact(versions::ASPECTJ_RUNTIME));
        self.javac_folder(TEST_SOURCES, TEST_CLASSES, &[]);
        self
    }

    /// `java` with the class path and no agent. Add JVM options, then the main class.
    pub fn plain_java(&self) -> Command {
        let mut command = self.jdk.java();
        command
            .current_dir(self.root())
            .args(hurried().then_some(QUICK))
            .arg("-cp")
            .arg(join_paths(&self.project.classpath));
        command
    }

    /// The JVM options that attach the agent to this project.
    pub fn agent_options(&self) -> [String; 2] {
        agent_options(&self.project.write())
    }

    /// [`Scratch::plain_java`] with the agent.
    pub fn java(&self) -> Command {
        let mut command = self.plain_java();
        command.args(self.agent_options());
        command
    }

    /// Runs a main class under the agent. It must succeed.
    #[track_caller]
    pub fn run_main(&self, class: &str) -> Finished {
        run(self.java().arg(class))
    }

    /// The main class and arguments with which JUnit's console launcher runs every test class.
    pub fn junit_arguments(&self) -> Vec<String> {
        vec![
            "org.junit.platform.console.ConsoleLauncher".to_owned(),
            "execute".to_owned(),
            "--disable-banner".to_owned(),
            "--disable-ansi-colors".to_owned(),
            "--fail-if-no-tests".to_owned(),
            "--include-classname=.*".to_owned(),
            format!("--scan-class-path={}", self.path(TEST_CLASSES).display()),
        ]
    }

    /// Runs every test under the agent. Tests may fail; add `.succeeded()` where none should.
    #[track_caller]
    pub fn run_junit(&self) -> Finished {
        capture(self.java().args(self.junit_arguments()))
    }

    /// Runs `prepare`, `report` or `check`, which may fail.
    #[track_caller]
    pub fn pickglass(&self, subcommand: &str) -> Finished {
        capture(
            command_line(&self.jdk)
                .current_dir(self.root())
                .arg(subcommand)
                .arg(self.project.write()),
        )
    }

    /// Runs `report`, which must succeed, and reads what it wrote.
    #[track_caller]
    pub fn report(&self) -> Report {
        self.pickglass("report").succeeded();
        Report::read(&self.project.output)
    }

    #[track_caller]
    fn javac_folder(&self, sources: &str, classes: &str, options: &[&str]) {
        let sources = files_under(&self.path(sources), "java");
        if !sources.is_empty() {
            run(self
                .jdk
                .javac(&self.path(classes), &self.project.classpath)
                .args(options)
                .args(sources));
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.folder.disable_cleanup(true);
            eprintln!("the project is kept in {}", self.root().display());
        }
    }
}
