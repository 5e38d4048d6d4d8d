//! Projects for `mutate`, and the real builds that its verdicts are held against.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use pickglass_testkit::{
    Finished, Jdk, QUICK, capture, files_under, full, maven, root, run, unzip, versions,
};
use serde_json::Value;

use crate::builds::Build;
use crate::{Report, Scratch, command_line};

/// A fixture's sources, and how they are built.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    /// Folders of `fixtures/mutation`. Those whose names end in `test` hold the tests.
    pub folders: &'static [&'static str],
    pub build: Build,
    pub libraries: &'static [&'static str],
}

pub const CODE_STYLE: Subject = Subject {
    folders: &["exchange/main", "exchange/code", "exchange/code-test"],
    build: Build::Inlined,
    libraries: &[],
};

pub const ANNOTATION_STYLE: Subject = Subject {
    folders: &[
        "exchange/main",
        "exchange/annotated",
        "exchange/annotated-test",
    ],
    build: Build::AfterJavac,
    libraries: &[],
};

pub const SPRING: Subject = Subject {
    folders: &["exchange/main", "exchange/spring", "exchange/spring-test"],
    build: Build::Javac,
    libraries: &[versions::SPRING_CONTEXT, versions::ASPECTJ_WEAVER],
};

pub const PLAIN: Subject = Subject {
    folders: &["plain/main", "plain/test"],
    build: Build::Javac,
    libraries: &[],
};

pub const HOSTILE: Subject = Subject {
    folders: &["hostile/main", "hostile/test"],
    ..PLAIN
};

/// The sources of Commons Lang, with aspects and tests of our own.
pub fn lang_with_aspects(jdk: &Jdk) -> Scratch {
    let ours = Subject {
        folders: &["lang/aspects", "lang/test"],
        ..CODE_STYLE
    };
    let scratch = ours.sources(jdk);
    let sources = maven::artifact(&format!("{}:sources", versions::COMMONS_LANG));
    unzip(&sources, &scratch.project.sources[0]);
    scratch
}

/// By id.
pub fn statuses(mutants: &[Value]) -> BTreeMap<&str, &str> {
    let pairs = (mutants.iter()).map(|it| it["id"].as_str().zip(it["status"].as_str()));
    pairs.map(Option::unwrap).collect()
}

/// What a build and all its tests make of a mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    DoesNotBuild,
    Detected,
    Unnoticed,
}

impl Fate {
    /// A duplicate has that of the mutant which its reason names.
    #[track_caller]
    pub fn claimed(mutant: &Value, all: &[Value]) -> Self {
        match mutant["status"].as_str().unwrap() {
            "killed" | "timeout" => Self::Detected,
            "survived" | "uncovered" | "equivalent" => Self::Unnoticed,
            "anomalous" => Self::DoesNotBuild,
            "duplicate" => {
                let is_twin = |it: &&Value| {
                    mutant["reason"]
                        .as_str()
                        .unwrap()
                        .contains(it["id"].as_str().unwrap())
                };
                Self::claimed(all.iter().find(is_twin).unwrap(), all)
            }
            _ => panic!("not judged: {mutant:#}"),
        }
    }
}

impl Subject {
    pub fn sources(self, jdk: &Jdk) -> Scratch {
        let mut scratch = Scratch::on(jdk);
        scratch.with_junit();
        if !self.libraries.is_empty() {
            scratch.libraries(self.libraries);
        }
        scratch
            .project
            .aspectj_tools
            .push(maven::artifact(versions::ASPECTJ_TOOLS));
        for name in self.folders {
            let folder = root().join("integration/fixtures/mutation").join(name);
            for file in [files_under(&folder, "java"), files_under(&folder, "aj")].concat() {
                let (path, text) = (
                    file.strip_prefix(&folder).unwrap().to_str().unwrap(),
                    fs::read_to_string(&file).unwrap(),
                );
                match name.ends_with("test") {
                    true => scratch.test_source(path, &text),
                    false => scratch.main_source(path, &text),
                };
            }
        }
        scratch
    }

    /// Built, and with its tests recorded.
    pub fn tested(self, jdk: &Jdk) -> Scratch {
        let mut scratch = self.sources(jdk);
        self.record(&mut scratch).succeeded();
        scratch
    }

    pub fn record(self, scratch: &mut Scratch) -> Finished {
        assert!(self.compile(scratch), "the fixture does not build");
        scratch
            .property("analyses", "lines")
            .pickglass("prepare")
            .succeeded();
        capture(
            self.java(scratch)
                .args(scratch.agent_options())
                .args(scratch.junit_arguments()),
        )
    }

    /// With a process for each compiler, as a build tool would have it.
    fn compile(self, scratch: &mut Scratch) -> bool {
        let runtime = maven::artifact(versions::ASPECTJ_RUNTIME);
        if self.build != Build::Javac && !scratch.project.classpath.contains(&runtime) {
            scratch.project.classpath.push(runtime);
        }
        let (project, jdk) = (&scratch.project, &scratch.jdk);
        let (classes, unwoven) = (&project.classes[0], scratch.path("target/unwoven"));
        let [java, aspects] =
            ["java", "aj"].map(|extension| files_under(&project.sources[0], extension));
        let succeeds = |command: &mut Command| capture(command).status.success();
        let javac = |output: &Path| {
            succeeds(
                jdk.javac(output, &project.classpath)
                    .args(["--release", "17", "-parameters"])
                    .args(&java),
            )
        };
        let mut ajc = jdk.ajc(classes, &project.classpath);
        let is_built = match self.build {
            Build::Inlined => succeeds(ajc.args(&java).args(&aspects)),
            Build::Closures => succeeds(ajc.arg("-XnoInline").args(&java).args(&aspects)),
            Build::AfterJavac => javac(&unwoven) && succeeds(ajc.arg("-inpath").arg(&unwoven)),
            Build::Javac | Build::LoadTime => javac(classes),
        };
        let tests = files_under(&project.test_sources[0], "java");
        let is_built = is_built
            && succeeds(
                jdk.javac(&project.test_classes[0], &project.classpath)
                    .args(["--release", "17"])
                    .args(tests),
            );
        if self.build == Build::LoadTime {
            let aspects =
                "<aspect name='exchange.Tracing'/><aspect name='exchange.Tracing$Counting'/>";
            let weaver = "<weaver><include within='exchange..*'/></weaver>";
            scratch.file(
                "target/classes/META-INF/aop.xml",
                format!("<aspectj><aspects>{aspects}</aspects>{weaver}</aspectj>"),
            );
        }
        is_built
    }

    fn java(self, scratch: &Scratch) -> Command {
        let mut java = scratch.plain_java();
        java.args(QUICK.split(' '));
        if self.build == Build::LoadTime {
            java.arg(format!(
                "-javaagent:{}",
                maven::artifact(versions::ASPECTJ_WEAVER).display()
            ));
        }
        java
    }

    /// Patches a new copy of the sources, builds it and runs its tests, all without Pickglass.
    pub fn fate(self, jdk: &Jdk, diff: &str) -> Fate {
        let mut scratch = self.sources(jdk);
        apply(scratch.root(), diff);
        if !self.compile(&mut scratch) {
            return Fate::DoesNotBuild;
        }
        let log = scratch.path("tests.log");
        let passes = passes_in_time(self.java(&scratch).args(scratch.junit_arguments()), &log);
        let said = String::from_utf8_lossy(&fs::read(log).unwrap()).into_owned();
        // The load-time weaver and Spring meet a broken aspect only once the tests have begun.
        let is_refused = ["] error ", "SEVERE:", "BeanCreationException"]
            .iter()
            .any(|it| said.contains(it));
        match passes {
            _ if is_refused && !said.contains("NullPointerException") => Fate::DoesNotBuild,
            true => Fate::Unnoticed,
            false => Fate::Detected,
        }
    }
}

/// Holds a seeded sample of the mutants, which takes each status in turn, against what `build` makes
/// of their diffs. `PICKGLASS_MUTANTS` sets its size.
#[track_caller]
pub fn assert_sample_agrees(mutants: &[Value], size: usize, build: impl Fn(&str) -> Fate) {
    const SEED: u64 = 26;
    let size = std::env::var("PICKGLASS_MUTANTS")
        .map_or(if full() { size * 3 } else { size }, |it| {
            it.parse().unwrap()
        });
    let mut sample: Vec<_> = mutants.iter().collect();
    sample.sort_by_cached_key(|it| {
        let mut hasher = DefaultHasher::new();
        (SEED, it["id"].as_str()).hash(&mut hasher);
        hasher.finish()
    });
    let mut earlier = Vec::new();
    sample.sort_by_cached_key(|it| {
        earlier.push(&it["status"]);
        earlier
            .iter()
            .filter(|status| ***status == it["status"])
            .count()
    });
    let wrong = sample.iter().take(size).filter_map(|mutant| {
        let real = build(mutant["diff"].as_str().unwrap());
        (real != Fate::claimed(mutant, mutants)).then(|| format!("{real:?}, but {mutant:#}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    eprintln!(
        "real builds agree on {} of {} mutants",
        size.min(mutants.len()),
        mutants.len()
    );
}

pub fn apply(folder: &Path, diff: &str) {
    fs::write(folder.join("mutant.diff"), diff).unwrap();
    run(Command::new("patch")
        .args(["-p1", "--fuzz=0", "--input=mutant.diff"])
        .current_dir(folder));
}

/// A run that takes over half a minute is killed, and has not passed.
pub fn passes_in_time(command: &mut Command, log: &Path) -> bool {
    let output = fs::File::create(log).unwrap();
    let mut child = command
        .stdin(Stdio::null())
        .stdout(output.try_clone().unwrap())
        .stderr(output)
        .spawn()
        .unwrap();
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < Duration::from_secs(30) {
        std::thread::sleep(Duration::from_millis(5));
    }
    let _ = child.kill();
    child.wait().unwrap().success()
}

impl Scratch {
    /// The jar's command line, with these arguments, which hold no spaces, before `project.toml`.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = command_line(&self.jdk);
        command
            .current_dir(self.root())
            .args(arguments.split_whitespace())
            .arg(self.project.write());
        command
    }

    /// Runs `mutate`, which must succeed, and gives the mutants of its report.
    #[track_caller]
    pub fn mutate(&self, flags: &str) -> Vec<Value> {
        run(&mut self.command(&format!("mutate {flags}")));
        Report::read(&self.project.output).mutants().to_vec()
    }
}
