//! project.toml, pickglass.toml, properties, and the scope that they make.

use std::io::Write;
use std::path::PathBuf;

use pickglass_commands::project::Tool;
use pickglass_commands::scope::ClassIndex;
use pickglass_commands::{Analysis, Membership, Message, Project, Scope, Settings};
use tempfile::TempDir;

const PROJECT: &str = r#"format = 1
root = "."
directory = "group/module"
classes = ["classes"]
test-classes = ["test-classes"]
classpath = ["library.jar", "project.toml"]
"#;
const MODULE_SETTINGS: &str = "group/module/pickglass.toml";

struct Build(TempDir);

impl Build {
    fn with(files: &[(&str, &str)]) -> Self {
        let build = Self(tempfile::tempdir().unwrap());
        for (name, content) in [("project.toml", PROJECT)].iter().chain(files) {
            std::fs::create_dir_all(build.path(name).parent().unwrap()).unwrap();
            std::fs::write(build.path(name), content).unwrap();
        }
        build
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Each entry holds its own name.
    fn jar(&self, name: &str, entries: &[&str]) -> PathBuf {
        let mut jar = zip::ZipWriter::new(std::fs::File::create(self.path(name)).unwrap());
        for entry in entries {
            jar.start_file(*entry, zip::write::SimpleFileOptions::default())
                .unwrap();
            jar.write_all(entry.as_bytes()).unwrap();
        }
        jar.finish().unwrap();
        self.path(name)
    }

    fn project(&self) -> Result<Project, Message> {
        Project::load(&self.path("project.toml"))
    }

    fn settings(&self, properties: &[(&str, &str)]) -> Result<Settings, Message> {
        let properties: Vec<_> = properties
            .iter()
            .map(|&(key, value)| (key.to_owned(), value.to_owned()))
            .collect();
        Settings::load(&self.project()?, &properties)
    }

    fn scope(&self, properties: &[(&str, &str)]) -> Scope {
        Scope::open(
            &self.project().unwrap(),
            &self.settings(properties).unwrap(),
        )
        .unwrap()
    }
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T, Message>, parts: &[&str]) {
    let text = result.unwrap_err().to_string();
    assert!(
        parts.iter().all(|part| text.contains(part)),
        "expected {parts:?} in:\n{text}"
    );
}

fn running(settings: &Settings) -> Vec<&'static str> {
    Analysis::ALL
        .into_iter()
        .filter(|analysis| settings.runs(*analysis))
        .map(Analysis::name)
        .collect()
}

#[test]
fn a_project_has_defaults_and_paths_relative_to_its_file() {
    let text = "format = 1\ntool = 'gradle'\noutput = 'a/../out'\nencoding = 'Cp1252'\n[properties]\n'check.lines.all' = '1'\ncheck.dataflow.all = '2'";
    let build = Build::with(&[("project.toml", text)]);
    let project = build.project().unwrap();
    assert_eq!(
        (project.root.as_path(), project.directory.as_path()),
        (build.0.path(), build.0.path())
    );
    assert_eq!(project.records, [build.path("out/records")]);
    assert_eq!(
        (project.tool, project.encoding.clone().unwrap().name()),
        (Some(Tool::Gradle), "windows-1252")
    );
    let keys: Vec<_> = project.properties.iter().map(|(key, _)| key).collect();
    assert_eq!(keys, ["check.lines.all", "check.dataflow.all"]);
}

#[test]
fn an_encoding_may_have_the_name_that_java_gives_it() {
    let build = Build::with(&[("project.toml", "format = 1\nencoding = 'x-windows-874'")]);
    assert_eq!(
        build.project().unwrap().encoding.unwrap().name(),
        "windows-874"
    );
}

#[test]
fn a_top_level_key_in_a_table_gets_one_hint() {
    let build = Build::with(&[(MODULE_SETTINGS, "[check]\nexclude = []")]);
    let text = build.settings(&[]).unwrap_err().to_string();
    assert!(
        text.contains("move it above") && !text.contains("max-unmeasured"),
        "{text}"
    );
}

#[test]
fn a_wrong_project_file_is_refused_with_its_line() {
    for (text, parts) in [
        (
            "format = 1\ntest_classes = []",
            &["project.toml:2", "nearest valid one is `test-classes`"][..],
        ),
        (
            "shards = 3\nformat = 2",
            &["project.toml:2", "`format` must be 1"],
        ),
        ("module = 'a'", &["`format` is missing"]),
        (
            "format = 1\nclasses = 'out'",
            &["must be a list", r#"classes = ["out"]"#],
        ),
        ("format = 1\ntool = 'mavn'", &["`maven`"]),
        (
            "format = 1\nencoding = 850",
            &["project.toml:2", "must be a string"],
        ),
    ] {
        assert_says(Build::with(&[("project.toml", text)]).project(), parts);
    }
}

#[test]
fn the_documented_sample_is_accepted_however_it_is_saved() {
    let manual = include_str!("../../../docs/settings.md").replace("\r\n", "\n");
    let sample = manual
        .split("```toml\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    assert!(sample.contains("[[ignore]]"));
    let spelled_out = "analyses = ['state', 'advice', 'interference', 'contracts', 'lines', 'dataflow']\n\
        [check]\nstate = { all = 70 }\nmutation = { all = 60 }\n[mutation]\noperators = ['java', 'PWIW']\nshard = '1/4'";
    for text in [
        sample,
        &format!("\u{feff}{}", sample.replace('\n', "\r\n")),
        spelled_out,
        "",
    ] {
        assert_eq!(
            running(
                &Build::with(&[(MODULE_SETTINGS, text)])
                    .settings(&[])
                    .unwrap()
            ),
            [
                "lines",
                "dataflow",
                "state",
                "advice",
                "interference",
                "contracts"
            ]
        );
    }
}

#[test]
fn nearer_files_override_and_properties_override_them() {
    let (lines, dataflow) = ("analyses = ['lines']", "analyses = ['dataflow']");
    let inherited = Build::with(&[
        ("pickglass.toml", lines),
        (MODULE_SETTINGS, "skip = false"),
        ("other/pickglass.toml", dataflow),
    ]);
    assert_eq!(running(&inherited.settings(&[]).unwrap()), ["lines"]);
    let overridden = Build::with(&[
        ("pickglass.toml", lines),
        ("group/pickglass.toml", dataflow),
    ]);
    assert_eq!(running(&overridden.settings(&[]).unwrap()), ["dataflow"]);
    let by_project = Build::with(&[
        (MODULE_SETTINGS, dataflow),
        (
            "project.toml",
            &format!("{PROJECT}[properties]\nanalyses = 'lines'"),
        ),
    ]);
    assert_eq!(running(&by_project.settings(&[]).unwrap()), ["lines"]);
    assert_eq!(
        running(
            &by_project
                .settings(&[("analyses", "contracts, DataFlow")])
                .unwrap()
        ),
        ["dataflow", "contracts"]
    );
}

#[test]
fn a_mistake_in_a_file_is_shown_in_place() {
    let build = Build::with(&[(
        MODULE_SETTINGS,
        "\u{feff}# größe\r\n[check]\r\ndataflow = { multi_aspect = 100 }\r\n",
    )]);
    let expected = "\
error: unknown key `check.dataflow.multi_aspect`
 --> group/module/pickglass.toml:3:14
  |
3 | dataflow = { multi_aspect = 100 }
  |              ^^^^^^^^^^^^
  |
  = help: the nearest valid one is `multi-aspect`
  = note: valid here: all, class, observation, activation, aspect, multi-aspect";
    assert_eq!(build.settings(&[]).unwrap_err().to_string(), expected);
}

#[test]
fn each_kind_of_mistake_names_its_line_and_its_cure() {
    for (text, parts) in [
        (
            "\nanalysis = []",
            &[":2:", "nearest valid one is `analyses`"][..],
        ),
        ("excludes = []", &["nearest valid one is `exclude`"]),
        (
            "analyses = [\n'lines',\n'data-flow']",
            &[":3:", "nearest valid one is `dataflow`"],
        ),
        ("analyses = []", &["at least one analysis"]),
        ("include = ['com/acme/**']", &["with dots"]),
        ("max-unmeasured = 1", &["`check.max-unmeasured`"]),
        (
            "[check]\nmaxUnmeasured = 1",
            &[":2:", "nearest valid one is `max-unmeasured`"],
        ),
        ("[check]\nexclude = []", &["top-level key"]),
        ("[check]\ndataflow = 80", &["dataflow = { all = 80 }"]),
        (
            "[check]\nlines.all = '80%'",
            &["must be a number", "this is a string"],
        ),
        ("[check]\nlines.all = 101", &["from 0 to 100"]),
        ("[check]\nlines.all = nan", &["from 0 to 100"]),
        ("[mutation]\nshard = '0/4'", &["counted from 1"]),
        ("[state]\nall = 70", &[":2:", "`check.state.all`"]),
        (
            "[state]\nassertion = []",
            &["nearest valid one is `assertions`"],
        ),
        (
            "[state]\nassertions = ['verify']",
            &[":2:", "with their classes"],
        ),
        ("[state]\nmax-label-memory = -1", &["a number of megabytes"]),
        ("[state.model]\nflow = 'add'", &["double brackets"]),
        (
            "\n[[state.model]]\ntype = 'a.B'\nflow = 'add'",
            &[":2:", "has no `methods`"],
        ),
        ("[[state.model]]\ntype = 'a/B'", &[":2:", "with dots"]),
        (
            "[[state.model]]\nflow = 'take_first'",
            &[":2:", "nearest valid one is `take-first`"],
        ),
        ("[[state.model]]\ntype = []", &[":2:", "a class's name"]),
        ("[[state.model]]\ndescriptor = 'int'", &[":2:", "`(I)V`"]),
        (
            "[[state.model]]\ntype = 'a.B'\nmethods = 'm'\nflow = 'add'\nreads = 'size'",
            &[":5:", "`reads` has no effect without"],
        ),
        (
            "[[state.model]]\ntype = 'a.B'\nmethods = 'm'\nflow = 'check'\narguments = 2",
            &[":5:", "without `message`"],
        ),
        ("[ignore]\nid = 'x'", &["double brackets"]),
        (
            "[[ignore]]\nid = '3f9c'\nreason = 'r'",
            &[":2:", "16 hex digits"],
        ),
        (
            "\n[[ignore]]\nid = '3f9c1a7e52d08b64'",
            &[":2:", "has no `reason`"],
        ),
        ("skip =\u{a0}true", &["U+00A0"]),
        ("include = [“a.B”]", &["U+201C"]),
        ("skip = 'yes'", &["true or false"]),
        ("skip = true\nskip = true", &[":2:", "not valid TOML"]),
        ("include = [\"a", &[":1:", "not valid TOML"]),
    ] {
        assert_says(Build::with(&[(MODULE_SETTINGS, text)]).settings(&[]), parts);
    }
}

#[test]
fn a_mistake_in_a_property_gets_the_same_help() {
    let build = Build::with(&[]);
    for (key, value, parts) in [
        (
            "check.dataflw.all",
            "80",
            &[
                "-Dpickglass.check.dataflw.all=80",
                "nearest valid one is `dataflow`",
            ][..],
        ),
        (
            "analyses",
            "lines,dataflo",
            &["nearest valid one is `dataflow`"],
        ),
        ("check.lines.all", "most", &["must be a number"]),
        ("check.lines", "80", &["pickglass.check.lines.all=80"]),
        ("skip", "maybe", &["true or false"]),
        ("", "", &["unknown key"]),
    ] {
        assert_says(build.settings(&[(key, value)]), parts);
    }
}

#[test]
fn skip_works_while_the_settings_are_broken_and_can_be_undone() {
    let broken = Build::with(&[(MODULE_SETTINGS, "nonsense")]);
    assert!(broken.settings(&[("skip", "")]).unwrap().skip);
    let skipping = Build::with(&[("pickglass.toml", "skip = true")]);
    assert!(skipping.settings(&[]).unwrap().skip);
    assert!(!skipping.settings(&[("skip", "false")]).unwrap().skip);
}

#[test]
fn the_scope_sorts_classes() {
    use Membership::{Bystander, Measured, Outside};
    let classes = [
        "classes/a/Order.class",
        "classes/a/gen/Stub.class",
        "classes/a/gen/Stub$1.class",
        "classes/b/Tool.class",
        "test-classes/a/OrderTest.class",
    ];
    let build = Build::with(&classes.map(|name| (name, "")));
    let (plain, chosen) = (
        build.scope(&[]),
        build.scope(&[("include", "a.**,java.**"), ("exclude", "**.Stub")]),
    );
    for (name, by_default, when_chosen) in [
        ("a/Order", Measured, Measured),
        ("a/Order$AjcClosure1", Measured, Measured),
        ("a/gen/Stub$1", Measured, Bystander),
        ("b/Tool", Measured, Bystander),
        ("a/OrderTest", Bystander, Bystander),
        ("a/FromLibrary", Outside, Measured),
        ("a/Order$MockitoMock$x1", Outside, Outside),
        ("a/FromLibrary$$SpringCGLIB$$0", Outside, Outside),
        ("java/lang/String", Outside, Outside),
    ] {
        assert_eq!(
            (plain.membership(name), chosen.membership(name)),
            (by_default, when_chosen),
            "{name}"
        );
    }
}

#[test]
fn include_reaches_classes_on_the_class_path() {
    let build = Build::with(&[("classes/a/Order.class", "")]);
    build.jar("library.jar", &["a/Shared.class", "z/Other.class"]);
    let names = |properties| -> Vec<_> {
        let classes = build
            .scope(properties)
            .read_measured(&build.project().unwrap(), |_| true);
        classes.into_iter().map(|(name, _)| name).collect()
    };
    assert_eq!(names(&[]), ["a/Order"]);
    assert_eq!(names(&[("include", "a.*")]), ["a/Order", "a/Shared"]);
}

#[test]
fn an_index_holds_each_class_once() {
    let build = Build::with(&[
        ("classes/a/First.class", "from the folder"),
        ("classes/a/notes.txt", ""),
    ]);
    let versioned = [
        "META-INF/versions/21/a/Both.class",
        "META-INF/versions/11/a/New.class",
        "META-INF/versions/9/module-info.class",
    ];
    let plain = [
        "a/Both.class",
        "a/First.class",
        "a/package-info.class",
        "module-info.class",
    ];
    let jar = build.jar("library.jar", &[&versioned[..], &plain].concat());
    let index = ClassIndex::open(&[build.path("absent"), build.path("classes"), jar]).unwrap();
    let mut names: Vec<_> = index.names().collect();
    names.sort_unstable();
    assert_eq!(names, ["a/Both", "a/First", "a/New"]);
    assert_eq!(index.bytes("a/Both").unwrap(), b"a/Both.class");
    assert_eq!(index.bytes("a/First").unwrap(), b"from the folder");
    assert_says(
        ClassIndex::open(&[build.path("project.toml")]),
        &["cannot read the classes in", "project.toml"],
    );
}
