//! The map of advice to join points is the one that the weaver prints with `-showWeaveInfo`.

use std::collections::BTreeSet;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pickglass_integration::builds::{self, Build, MAIN};
use pickglass_integration::{Report, Scratch};
use pickglass_testkit::{full, jdk, run};
use serde_json::Value;

use crate::rows::{list, text};

const KINDS: [&str; 4] = [
    "before()",
    "after()",
    "after() returning",
    "after() throwing",
];

/// The load-time weaver speaks only of the classes that are loaded.
const LOAD_ALL: &str = r#"var root = java.nio.file.Path.of("target/classes");
  try (var files = java.nio.file.Files.walk(root)) {
    for (var file : files.toList()) {
      String name = root.relativize(file).toString().replace('/', '.');
      if (name.endsWith(".class")) Class.forName(name.replace(".class", ""), false, Fixtures.class.getClassLoader());
    }
  } catch (Exception failure) { throw new AssertionError(failure); }"#;

/// What both sides say of one application, in the weaver's words.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    join_point: String,
    at: String,
    kind: String,
    aspect: String,
    advice_at: String,
    has_residue: bool,
}

/// Advice has no name but the weaver's, which the report does not use.
fn plain(join_point: &str) -> String {
    match join_point.starts_with("adviceexecution") {
        true => "adviceexecution".to_owned(),
        false => join_point.to_owned(),
    }
}

/// For these the weaver gives a line that is not in the class file, or that of the first statement
/// where the report gives that of the `catch` or the constructor.
fn place(join_point: &str, at: &str) -> String {
    let kind = join_point.split('(').next().unwrap();
    let is_lineless = kind.ends_with("initialization")
        || ["exception-handler", "constructor-execution"].contains(&kind);
    let (file, _) = at.split_once(':').unwrap_or((at, ""));
    if is_lineless { file } else { at }.to_owned()
}

/// The weaver lists advice after the return of a method that has none, and weaves nothing.
fn leaves_no_code(entry: &Entry) -> bool {
    entry.kind == "afterreturning"
        && entry.join_point == "method-execution(void kinds.Shelf.refuse())"
}

fn printed(line: &str) -> Option<Entry> {
    let (join_point, rest) = line
        .split_once("Join point '")?
        .1
        .split_once("' in Type '")?;
    let (at, rest) = rest.split_once("' (")?.1.split_once(") advised by ")?;
    let (kind, rest) = rest.split_once(" advice from '")?;
    let (aspect, rest) = rest.split_once("' (")?;
    let (advice_at, rest) = rest.rsplit_once(')')?;
    // A compiled aspect is given as `Aspect.class:line(from Aspect.aj)`, and at load time with no line.
    let advice_at = advice_at.split('(').next()?.rsplit_once(':');
    Some(Entry {
        join_point: plain(join_point),
        at: place(join_point, at),
        kind: kind.to_lowercase(),
        aspect: aspect.to_owned(),
        advice_at: advice_at.map_or("", |(_, line)| line).to_owned(),
        has_residue: rest.contains("with runtime test"),
    })
}

fn reported(application: &Value) -> Entry {
    let (advice, join_point) = (&application["advice"], &application["joinPoint"]);
    let file = text(&join_point["at"]["file"]).rsplit('/').next().unwrap();
    Entry {
        join_point: plain(text(&join_point["name"])),
        at: place(
            text(&join_point["name"]),
            &format!("{file}:{}", join_point["at"]["line"]),
        ),
        kind: text(&advice["kind"]).replace('-', ""),
        aspect: text(&advice["name"]).rsplit_once('.').unwrap().0.to_owned(),
        advice_at: advice["at"]["line"].to_string(),
        has_residue: !list(&application["residues"]).is_empty(),
    }
}

/// Leaves out what the weaver does not tell: the line of advice that javac compiled, that of a
/// method that nobody wrote, and the test of a returned value's type.
fn comparable(entries: &[Entry], printed: &[Entry]) -> BTreeSet<Entry> {
    let aspects = printed.iter().filter(|it| it.advice_at.is_empty());
    let aspects: BTreeSet<_> = aspects.map(|it| &it.aspect).collect();
    let unwritten = printed.iter().filter(|it| it.at.ends_with(":1"));
    let unwritten: BTreeSet<_> = unwritten.map(|it| &it.join_point).collect();
    let compare = |entry: &Entry| {
        let mut entry = entry.clone();
        if aspects.contains(&entry.aspect) {
            entry.advice_at.clear();
        }
        if unwritten.contains(&entry.join_point) {
            entry.at.clear();
        }
        entry.has_residue &= entry.kind != "afterreturning";
        entry
    };
    entries.iter().map(compare).collect()
}

/// Builds and runs the project. Returns the report, and what the program printed.
#[track_caller]
fn check(scratch: &mut Scratch, build: Build) -> (Report, String) {
    // In the class that no weaver is given.
    let main = fs::read_to_string(scratch.path("src/test/java/Fixtures.java")).unwrap();
    scratch.test_source(
        "Fixtures.java",
        &main.replace("} }", &format!("{LOAD_ALL} }} }}")),
    );
    let compiled = build.apply(scratch, 17);
    let ran = run(build
        .java(scratch)
        .args(["-Dorg.aspectj.weaver.showWeaveInfo=true", MAIN]));
    let report = scratch.report();
    let said = compiled + &ran.output();
    scratch.file("weave-info.txt", &said);
    let printed: Vec<_> = said.lines().filter_map(printed).collect();
    let reported: Vec<_> = report.applications().iter().map(reported).collect();
    let [printed, reported] = [&printed, &reported].map(|all| comparable(all, &printed));
    let differences: Vec<_> = (printed
        .difference(&reported)
        .filter(|it| !leaves_no_code(it))
        .map(|it| format!("ajc only: {it:?}")))
    .chain(
        reported
            .difference(&printed)
            .map(|it| format!("ours only: {it:?}")),
    )
    .collect();
    assert!(!printed.is_empty(), "{build:?}: {said}");
    assert!(
        differences.is_empty(),
        "{build:?}\n{}",
        differences.join("\n")
    );
    (report, ran.stdout)
}

fn builds() -> &'static [Build] {
    match full() {
        true => &Build::WEAVING,
        false => &[Build::Inlined, Build::LoadTime],
    }
}

fn with_builds<T: Copy>(cases: impl Iterator<Item = T>) -> impl Iterator<Item = (T, Build)> {
    cases.flat_map(|case| builds().iter().map(move |&build| (case, build)))
}

/// Tries every case before it fails.
fn each<T>(cases: impl Iterator<Item = T>, check: impl Fn(T)) {
    let results = cases.map(|case| catch_unwind(AssertUnwindSafe(|| check(case))));
    assert_eq!(results.filter(Result::is_err).count(), 0, "cases failed");
}

/// An aspect with this advice, one to a line. Each prints its line and its join point when it runs.
fn check_kinds(advice: &[String], build: Build) {
    let mut scratch = builds::project(jdk(), "advice", &["kinds"]);
    let mut source = "package kinds; public aspect Probe { pointcut here(): within(Shelf); \
        static void say(int line, org.aspectj.lang.JoinPoint.StaticPart at) { System.out.println(\
        \"ran \" + line + ' ' + at.getKind() + ' ' + at.getSourceLocation()); }\n"
        .to_owned();
    for (line, head) in (2..).zip(advice) {
        let end = if head.contains("around") {
            "return proceed();"
        } else {
            ""
        };
        source += &format!("{head} && here() {{ say({line}, thisJoinPointStaticPart); {end} }}\n");
    }
    scratch.main_source("kinds/Probe.aj", &(source + "}"));
    let (report, output) = check(&mut scratch, build);

    let said: BTreeSet<_> = (output.lines().filter_map(|it| it.strip_prefix("ran ")))
        .map(|it| {
            let [line, kind, at] = it.split(' ').collect::<Vec<_>>()[..] else {
                panic!("{it}")
            };
            format!("{line} {kind} {}", place(kind, at))
        })
        .collect();
    let ran = report
        .applications()
        .iter()
        .filter(|it| it["status"] == "ran");
    let ran: BTreeSet<_> = (ran.map(reported))
        .map(|it| {
            let kind = it.join_point.split('(').next().unwrap();
            format!("{} {kind} {}", it.advice_at, it.at)
        })
        .collect();
    let (ours, its) = (&ran - &said, &said - &ran);
    assert!(
        ran == said,
        "{build:?}: ours only: {ours:#?}, the advice's only: {its:#?}"
    );
    assert_eq!(report.unmeasured(), &[] as &[Value], "{build:?}");
}

#[test]
fn each_kind_of_advice_on_each_kind_of_join_point() {
    let movable = [
        "execution(* *(..))",
        "call(* *(..))",
        "call(*.new(..))",
        "get(* *)",
        "set(!final * *)",
    ];
    let fixed = [
        "execution(new(..))",
        "set(final * *)",
        "initialization(new(..))",
        "preinitialization(new(..))",
        "staticinitialization(*)",
    ];
    let mut advice = vec!["before(): handler(*)".to_owned()];
    for pointcut in movable.iter().chain(&fixed) {
        advice.extend(KINDS.map(|kind| format!("{kind}: {pointcut}")));
    }
    let around = movable.map(|pointcut| format!("Object around(): {pointcut}"));
    let aspects = [[&around[..], &advice].concat(), advice];
    each(with_builds(aspects.iter()), |(advice, build)| {
        check_kinds(advice, build)
    });
}

/// Then only the code tells an execution from the statement that begins or ends it.
#[test]
fn advice_whose_pointcut_names_no_kind() {
    each(with_builds(KINDS.into_iter()), |(kind, build)| {
        check_kinds(&[format!("{kind}: !handler(*)")], build);
    });
}

#[test]
fn the_fixtures_of_every_analysis() {
    // javac cannot compile code that uses what an aspect introduces.
    let by_ajc = &Build::WEAVING[..if full() { 2 } else { 1 }];
    let groups = [
        ("advice", &["forms", "gate"][..], builds()),
        (
            "lines",
            &["java8/Steps.java", "aspects", "annotated"],
            builds(),
        ),
        ("lines", &["java8", "java17", "storm"], builds()),
        ("outputs", &["aspects", "annotated"], by_ajc),
        ("dataflow/code-style", &["."], by_ajc),
        ("dataflow/annotation-style", &["."], by_ajc),
        ("state/aspectj", &["."], by_ajc),
    ];
    let cases = groups[..if full() { groups.len() } else { 2 }]
        .iter()
        .flat_map(|group| group.2.iter().map(move |build| (group, *build)));
    each(cases, |((group, fixtures, _), build)| {
        let mut scratch = builds::project(jdk(), group, fixtures);
        check(scratch.with_junit(), build);
    });
}
