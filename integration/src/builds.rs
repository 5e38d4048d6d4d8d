//! The ways of compiling and weaving the fixtures.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pickglass_testkit::{Jdk, files_under, maven, root, run, versions};

use crate::Scratch;

/// The class that runs every fixture's `main`.
pub const MAIN: &str = "Fixtures";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Build {
    Javac,
    /// By ajc, which without aspects is ecj.
    Inlined,
    /// By `ajc -XnoInline`.
    Closures,
    AfterJavac,
    LoadTime,
}

#[derive(Clone, Copy, Debug)]
pub enum Compiler {
    Javac,
    Ecj,
}

/// A project with these files and folders of `fixtures/GROUP`.
pub fn project(jdk: &Jdk, group: &str, fixtures: &[&str]) -> Scratch {
    let mut scratch = Scratch::on(jdk);
    add_fixtures(&mut scratch, group, fixtures);
    let calls: String = classes_containing(&scratch, "static void main(")
        .iter()
        .map(|class| format!("{class}.main(none);"))
        .collect();
    let main =
        format!("public class {MAIN} {{ public static void main(String[] none) {{ {calls} }} }}");
    scratch.test_source(&format!("{MAIN}.java"), &main);
    scratch
}

pub fn add_fixtures(scratch: &mut Scratch, group: &str, fixtures: &[&str]) {
    let folder = root().join("integration/fixtures").join(group);
    for path in fixtures.iter().map(|fixture| folder.join(fixture)) {
        for file in if path.is_dir() {
            sources_under(&path)
        } else {
            vec![path]
        } {
            let name = file.strip_prefix(&folder).unwrap().to_str().unwrap();
            scratch.main_source(name, &fs::read_to_string(&file).unwrap());
        }
    }
}

fn sources_under(folder: &Path) -> Vec<PathBuf> {
    [files_under(folder, "java"), files_under(folder, "aj")].concat()
}

fn classes_containing(scratch: &Scratch, text: &str) -> Vec<String> {
    let sources = &scratch.project.sources[0];
    let files = files_under(sources, "java").into_iter();
    let files = files.filter(|file| fs::read_to_string(file).unwrap().contains(text));
    let class = |file: PathBuf| {
        let relative = file.strip_prefix(sources).unwrap().with_extension("");
        relative.to_str().unwrap().replace('/', ".")
    };
    files.map(class).collect()
}

impl Build {
    pub const WEAVING: [Build; 4] = [
        Build::Inlined,
        Build::Closures,
        Build::AfterJavac,
        Build::LoadTime,
    ];

    /// What compiles the `.java` files.
    pub fn compiler(self) -> Compiler {
        match self {
            Build::Inlined | Build::Closures => Compiler::Ecj,
            Build::Javac | Build::AfterJavac | Build::LoadTime => Compiler::Javac,
        }
    }

    /// Returns what ajc printed with `-showWeaveInfo`.
    pub fn apply(self, scratch: &mut Scratch, release: u32) -> String {
        scratch
            .project
            .classpath
            .push(maven::artifact(versions::ASPECTJ_RUNTIME));
        if let Compiler::Javac = self.compiler() {
            scratch.javac(&["--release", &release.to_string()]);
        }
        let project = &scratch.project;
        let aspects = files_under(&project.sources[0], "aj");
        let mut ajc = ajc(scratch, release);
        ajc.arg("-showWeaveInfo");
        match self {
            Build::Javac => String::new(),
            Build::Inlined | Build::Closures => {
                ajc.args((self == Build::Closures).then_some("-XnoInline"));
                let weaving = run(ajc.arg("-sourceroots").arg(&project.sources[0]));
                let tests = files_under(&scratch.path("src/test/java"), "java");
                run(scratch
                    .jdk
                    .javac(&project.test_classes[0], &project.classpath)
                    .args(tests));
                weaving.output()
            }
            Build::AfterJavac => {
                let unwoven = scratch.path("target/unwoven");
                fs::rename(&project.classes[0], &unwoven).unwrap();
                run(ajc.arg("-inpath").arg(unwoven).args(aspects)).output()
            }
            Build::LoadTime => {
                if !aspects.is_empty() {
                    run(ajc.arg("-outxml").args(aspects));
                }
                let annotated: String = classes_containing(scratch, "\n@Aspect")
                    .iter()
                    .map(|aspect| format!("<aspect name='{aspect}'/>"))
                    .collect();
                let weaver = format!("<weaver><exclude within='{MAIN}'/></weaver>");
                let settings = format!("<aspectj><aspects>{annotated}</aspects>{weaver}</aspectj>");
                scratch.file("target/classes/META-INF/aop.xml", settings);
                String::new()
            }
        }
    }

    /// `java` with assertions on and the agent, after the weaver if there is one.
    pub fn java(self, scratch: &Scratch) -> Command {
        let mut java = scratch.plain_java();
        if self == Build::LoadTime {
            java.arg(format!(
                "-javaagent:{}",
                maven::artifact(versions::ASPECTJ_WEAVER).display()
            ));
        }
        java.arg("-ea").args(scratch.agent_options());
        java
    }
}

/// The usual command, for another release than 17. ajc refuses to be given two.
fn ajc(scratch: &Scratch, release: u32) -> Command {
    let usual = scratch
        .jdk
        .ajc(&scratch.project.classes[0], &scratch.project.classpath);
    let mut ajc = Command::new(usual.get_program());
    ajc.args(usual.get_args().filter(|&argument| argument != "-17"))
        .arg(format!("-{release}"));
    ajc
}
