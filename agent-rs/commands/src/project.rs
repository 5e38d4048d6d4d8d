//! project.toml: what a build tool tells Pickglass about one module.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use pickglass_report::message::Excerpt;

use crate::document::Entry;
use crate::{Message, paths};

/// The version of project.toml that this release reads.
const FORMAT: f64 = 1.0;

const KEYS: &[&str] = &[
    "format",
    "module",
    "tool",
    "root",
    "directory",
    "output",
    "records",
    "classes",
    "test-classes",
    "sibling-classes",
    "sources",
    "test-sources",
    "build-folder",
    "classpath",
    "encoding",
    "java",
    "jvm-options",
    "working-directory",
    "environment",
    "runner-classpath",
    "compile-classpath",
    "aspectj-tools",
    "ajc-options",
    "aspect-path",
    "modules",
    "absent-modules",
    "properties",
];

/// The build tool that wrote project.toml. It only decides how advice is worded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Maven,
    Gradle,
}

/// How the build compiles and runs the tests, which only `mutate` needs to know in full.
#[derive(Clone, Debug, Default)]
pub struct Build {
    pub java: Option<PathBuf>,
    pub jvm_options: Vec<String>,
    pub working_directory: Option<PathBuf>,
    /// The variables that the build adds.
    pub environment: Vec<(String, String)>,
    /// What the build tool adds to the tests' class path, such as JUnit's launcher.
    pub runner_classpath: Vec<PathBuf>,
    /// What the compiler sees and the tests do not.
    pub compile_classpath: Vec<PathBuf>,
    pub aspectj_tools: Vec<PathBuf>,
    pub ajc_options: Vec<String>,
    pub aspect_path: Vec<PathBuf>,
}

/// One module, or an aggregate of several. Every path is absolute.
#[derive(Clone, Debug)]
pub struct Project {
    /// project.toml itself.
    pub file: PathBuf,
    pub module: String,
    pub tool: Option<Tool>,
    /// The build's top folder. Places are relative to it.
    pub root: PathBuf,
    /// The module's folder.
    pub directory: PathBuf,
    /// Where reports go.
    pub output: PathBuf,
    /// Never empty. The agent writes to the first; a report reads all.
    pub records: Vec<PathBuf>,
    /// Folders and jars of main classes.
    pub classes: Vec<PathBuf>,
    pub test_classes: Vec<PathBuf>,
    /// The main classes of the build's other modules that the tests can use.
    pub sibling_classes: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    /// Where assertions are looked for.
    pub test_sources: Vec<PathBuf>,
    /// Where the build writes, so that a source in it is a generated one.
    pub build_folder: Option<PathBuf>,
    /// The tests' class path.
    pub classpath: Vec<PathBuf>,
    /// Of the sources; or its name, if we cannot decode it. Java knows more encodings than we do,
    /// and one that serves only to show text must not stop a build.
    pub encoding: Result<&'static Encoding, String>,
    pub build: Build,
    /// Overrides of settings: each key without `pickglass.`, and its text.
    pub properties: Vec<(String, String)>,
    /// Those of an aggregate, none of which is one itself.
    pub modules: Vec<Project>,
    /// The names of the modules that an aggregate lacks, since their tests were not measured. A
    /// module may name itself.
    pub absent_modules: Vec<String>,
}

impl Project {
    pub fn load(file: &Path) -> Result<Self, Message> {
        let (project, modules) = Self::read(file)?;
        match modules.is_empty() {
            true => Ok(project),
            false => project.with_modules(&modules),
        }
    }

    /// Also gives the files of its modules.
    pub(crate) fn read(file: &Path) -> Result<(Self, Vec<PathBuf>), Message> {
        let shown = file.display().to_string();
        Self::of(&Entry::read(file, shown.clone())?, file, shown)
    }

    /// The module in the current folder, of which nothing is known but the build's top folder.
    pub(crate) fn here(root: &Path) -> Result<Self, Message> {
        let document = Entry::parse(b"format = 1", String::new())?;
        Ok(Self {
            root: paths::absolute(root)?,
            ..Self::of(&document, Path::new("project.toml"), String::new())?.0
        })
    }

    /// Whether the build made a source file, and not by copying one from `src`, as delombok and
    /// templates do. `name` is its package's path and its name.
    pub(crate) fn has_generated(&self, source: &Path, name: &str) -> bool {
        let folders = |parent: PathBuf| {
            let entries = std::fs::read_dir(parent).into_iter().flatten().flatten();
            entries.map(|it| it.path())
        };
        self.members().iter().any(|module| {
            let is_made =
                |it: &PathBuf| source.starts_with(it) && !module.directory.starts_with(it);
            module.build_folder.as_ref().is_some_and(is_made)
                && !(folders(module.directory.join("src")).flat_map(folders))
                    .any(|root| root.join(name).exists())
        })
    }

    fn of(document: &Entry, file: &Path, shown: String) -> Result<(Self, Vec<PathBuf>), Message> {
        let file = paths::absolute(file)?;
        let folder = file.parent().unwrap_or(&file).to_owned();
        let entries = document.table()?;
        let find = |key: &str| entries.iter().find(|entry| entry.key == key);

        // A later format may have other keys, so its number is the more useful complaint.
        if let Some(format) = find("format")
            && format.number()? != FORMAT
        {
            return Err(format
                .invalid("1 for this version of Pickglass")
                .with_help("use the same version of the build plugin and of pickglass.jar"));
        }
        if let Some(unknown) = entries
            .iter()
            .find(|entry| !KEYS.contains(&entry.key.as_str()))
        {
            return Err(unknown.unknown_key(KEYS));
        }
        if find("format").is_none() {
            return Err(Message::error("the key `format` is missing")
                .at(Excerpt::Place {
                    path: shown,
                    line: None,
                })
                .with_help("start the file with `format = 1`"));
        }

        let resolve = |entry: &Entry| Ok::<_, Message>(paths::clean(&folder.join(entry.string()?)));
        let path = |key| find(key).map(resolve).transpose();
        let path_list = |key| match find(key) {
            Some(entry) => entry.list()?.iter().map(resolve).collect(),
            None => Ok(Vec::new()),
        };

        let directory = path("directory")?.unwrap_or_else(|| folder.clone());
        let output = path("output")?.unwrap_or_else(|| folder.join("pickglass"));
        let mut records = path_list("records")?;
        if records.is_empty() {
            records.push(output.join("records"));
        }
        let mut properties = Vec::new();
        if let Some(table) = find("properties") {
            read_properties(table, &mut properties)?;
        }
        let strings = |key| find(key).map_or(Ok(Vec::new()), Entry::strings);
        let variable = |text: String| {
            let (name, value) = text.split_once('=').unwrap_or((&text, ""));
            (name.to_owned(), value.to_owned())
        };
        let modules = path_list("modules")?;
        let project = Self {
            build: Build {
                java: path("java")?,
                jvm_options: strings("jvm-options")?,
                working_directory: path("working-directory")?,
                environment: strings("environment")?.into_iter().map(variable).collect(),
                runner_classpath: path_list("runner-classpath")?,
                compile_classpath: path_list("compile-classpath")?,
                aspectj_tools: path_list("aspectj-tools")?,
                ajc_options: strings("ajc-options")?,
                aspect_path: path_list("aspect-path")?,
            },
            module: match find("module") {
                Some(entry) => entry.string()?.to_owned(),
                None => directory
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
            },
            tool: find("tool").map(read_tool).transpose()?,
            root: path("root")?.unwrap_or_else(|| directory.clone()),
            classes: path_list("classes")?,
            test_classes: path_list("test-classes")?,
            sibling_classes: path_list("sibling-classes")?,
            sources: path_list("sources")?,
            test_sources: path_list("test-sources")?,
            build_folder: path("build-folder")?,
            classpath: path_list("classpath")?,
            encoding: encoding_named(find("encoding").map_or(Ok("UTF-8"), Entry::string)?),
            file,
            directory,
            output,
            records,
            properties,
            modules: Vec::new(),
            absent_modules: strings("absent-modules")?,
        };
        Ok((project, modules))
    }
}

/// Whether a class path has Spring's proxies, going by the names of its jars.
pub(crate) fn has_spring_aop(mut class_path: impl Iterator<Item = PathBuf>) -> bool {
    class_path
        .any(|jar| (jar.file_name()).is_some_and(|it| it.to_string_lossy().contains("spring-aop")))
}

fn read_tool(entry: &Entry) -> Result<Tool, Message> {
    Ok([Tool::Maven, Tool::Gradle][entry.one_of("tool", &["maven", "gradle"])?])
}

fn encoding_named(name: &str) -> Result<&'static Encoding, String> {
    // With no byte order mark, Java's UTF-16 is big-endian, and the web's is not.
    if name.eq_ignore_ascii_case("UTF-16") {
        return Ok(encoding_rs::UTF_16BE);
    }
    // Java puts `x-` before the names that IANA has not registered, as in `x-windows-949`.
    [name, name.trim_start_matches("x-")]
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
        .ok_or_else(|| name.to_owned())
}

/// A dotted key means the same with and without quotes, though TOML nests the latter.
fn read_properties(table: &Entry, properties: &mut Vec<(String, String)>) -> Result<(), Message> {
    for entry in table.table()? {
        if entry.is_table() {
            read_properties(entry, properties)?;
        } else {
            let key = entry
                .name
                .strip_prefix("properties.")
                .unwrap_or(&entry.name);
            properties.push((key.to_owned(), entry.string()?.to_owned()));
        }
    }
    Ok(())
}
