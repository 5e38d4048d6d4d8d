//! Line and branch coverage through the real agent and report.
//!
//! Each program under `fixtures/lines` states in comments what every one of its lines must show.
//! The plain ones must show the same when the aspects in `storm` advise all that they can.

mod differences;
mod expectations;
mod jacoco;
mod table;

use pickglass_integration::Scratch;
use pickglass_integration::builds::{self, Build, Compiler};
use pickglass_integration::suites::{COMMONS_CLI, COMMONS_LANG};
use pickglass_testkit::{Jdk, files_under, full, jdk, jdks, maven, root, run, versions};

use table::Table;

const WATCHING: &str = "storm/Watching.aj";
const WRAPPING: &str = "storm/Wrapping.aj";
const ANNOTATED: &str = "storm/Annotated.java";

fn plain_fixtures(release: u32) -> Vec<&'static str> {
    let folders = [(8, "java8"), (17, "java17"), (21, "java21")].into_iter();
    folders
        .filter(|&(least, _)| least <= release)
        .map(|(_, folder)| folder)
        .collect()
}

fn check(jdk: &Jdk, release: u32, build: Build, fixtures: &[&str]) {
    let mut scratch = builds::project(jdk, "lines", fixtures);
    build.apply(&mut scratch, release);
    run(build.java(&scratch).arg(builds::MAIN));
    expectations::check(
        &scratch,
        build.compiler(),
        &format!("{build:?}, Java {release}"),
    );
}

/// The newest language level of each JDK.
fn check_plain(build: Build, storms: &[&str]) {
    for jdk in jdks() {
        check(
            &jdk,
            jdk.release,
            build,
            &[&plain_fixtures(jdk.release), storms].concat(),
        );
    }
}

fn check_unwoven(build: Build) {
    let mut targets = vec![(jdk().clone(), 8)];
    targets.extend(jdks().into_iter().map(|jdk| (jdk.clone(), jdk.release)));
    for (jdk, release) in targets {
        let mut scratch = builds::project(&jdk, "lines", &plain_fixtures(release));
        build.apply(&mut scratch, release);
        let java = |options: &[String]| {
            run(scratch
                .plain_java()
                .args(options)
                .args(["-ea", builds::MAIN]));
        };
        java(&scratch.agent_options());
        let title = format!("{build:?}, Java {release}");
        let ours = expectations::check(&scratch, build.compiler(), &title);
        if release > 8 || full() {
            differences::check(&scratch, &ours, &jacoco::measure(&scratch, java), &title);
        }
    }
}

#[test]
fn javacs_code_gives_the_expected_lines_and_agrees_with_jacoco() {
    check_unwoven(Build::Javac);
}

#[test]
fn ecjs_code_gives_the_expected_lines_and_agrees_with_jacoco() {
    check_unwoven(Build::Inlined);
}

#[test]
fn before_and_after_advice_add_nothing() {
    check_plain(Build::Inlined, &[WATCHING]);
    check_plain(Build::AfterJavac, &[WATCHING]);
}

#[test]
fn around_advice_adds_nothing() {
    check_plain(Build::Inlined, &[WRAPPING]);
    check_plain(Build::LoadTime, &[WRAPPING]);
    if full() {
        check_plain(Build::Closures, &[WRAPPING, WATCHING]);
        check_plain(Build::AfterJavac, &[WRAPPING, WATCHING]);
    }
}

#[test]
fn annotation_style_advice_adds_nothing() {
    check_plain(Build::AfterJavac, &[ANNOTATED]);
    if full() {
        check_plain(Build::Closures, &[ANNOTATED]);
        check_plain(Build::LoadTime, &[ANNOTATED]);
    }
}

#[test]
fn advice_from_outside_the_measured_classes_adds_nothing() {
    let fixtures = [&plain_fixtures(17)[..], &[ANNOTATED]].concat();
    let mut scratch = builds::project(jdk(), "lines", &fixtures);
    scratch.property("exclude", "storm.**");
    Build::Inlined.apply(&mut scratch, 17);
    run(Build::Inlined.java(&scratch).arg(builds::MAIN));
    expectations::check(&scratch, Compiler::Ecj, "an excluded aspect");
}

const WOVEN: [&str; 3] = ["java8/Steps.java", "annotated", "aspects"];

#[test]
fn woven_programs_give_the_same_lines_however_they_are_woven() {
    for jdk in jdks() {
        for build in Build::WEAVING {
            check(&jdk, 17, build, &WOVEN);
        }
    }
}

#[test]
fn two_weaves_of_one_class_count_once() {
    let mut scratch = builds::project(jdk(), "lines", &WOVEN);
    for build in [Build::Inlined, Build::Closures] {
        build.apply(&mut scratch, 17);
        run(build.java(&scratch).arg(builds::MAIN));
    }
    let records = pickglass_record::read(&[scratch.project.output.join("records")]).unwrap();
    let doors = records
        .classes
        .iter()
        .filter(|class| class.name == "aspects/Door");
    assert_eq!(doors.count(), 2);
    expectations::check(&scratch, Compiler::Ecj, "two weaves");
}

/// JaCoCo shows the around advice as missed, and has no lines for the two bodies.
#[test]
fn kettles_tests_cover_its_around_advice_and_the_bodies_that_it_wraps() {
    let kettle = root().join("integration/kettle/src");
    for build in [Build::Inlined, Build::Closures] {
        let mut scratch = Scratch::new();
        scratch.with_junit();
        for (from, to) in [
            ("main/java", "main"),
            ("main/aspect", "main"),
            ("test/java", "test"),
        ] {
            for file in ["java", "aj"]
                .iter()
                .flat_map(|kind| files_under(&kettle.join(from), kind))
            {
                let name = file.strip_prefix(kettle.join(from)).unwrap().display();
                scratch.file(
                    &format!("src/{to}/java/{name}"),
                    std::fs::read(&file).unwrap(),
                );
            }
        }
        build.apply(&mut scratch, 17);
        scratch.run_junit().succeeded();
        let table = Table::of(&scratch.report());
        for (file, text, expected) in [
            ("Kettle.java", "// K17", "ran"),
            ("Kettle.java", "// K20", "ran"),
            ("HeatControl.aj", "// H17", "ran 2/2"),
            ("HeatControl.aj", "// H18", "ran"),
            ("HeatControl.aj", "// H24", "ran 2/2"),
            ("HeatControl.aj", "// H25", "ran"),
            ("HeatControl.aj", "proceed(", "ran"),
            ("HeatControl.aj", "// H2\n", "none"),
        ] {
            let file = format!("kettle/{file}");
            let source = table::source(&scratch, &file);
            let lines = (1..).zip(source.split_inclusive('\n'));
            let mut shown: Vec<_> = lines
                .filter(|(_, line)| line.contains(text))
                .map(|(number, _)| table.show(&file, number))
                .collect();
            shown.dedup();
            assert_eq!(shown, [expected], "{build:?}: `{text}` in {file}");
        }
    }
}

#[test]
fn methods_that_cannot_be_measured_stay_outside_the_figures() {
    // Each statement takes 9 bytes, and the probes of its branch would take 12 more.
    let statements = "    if (value > 0) value--;\n".repeat(7000);
    let large = format!(
        "public class Large {{\n  static void huge(int value) {{\n{statements}  }}\n  \
         public static void main(String[] arguments) {{ huge(Bare.one()); }}\n}}\n"
    );
    let mut scratch = Scratch::new();
    scratch.main_source("Bare.java", "class Bare { static int one() { return 1; } }");
    scratch.main_source("Large.java", &large).javac(&[]);
    let mut without_lines = scratch.jdk.tool("javac");
    without_lines
        .args(["-g:source", "-d"])
        .arg(&scratch.project.classes[0]);
    run(without_lines.arg(scratch.project.sources[0].join("Bare.java")));
    scratch.run_main("Large");

    let report = scratch.report();
    let unmeasured = report
        .unmeasured()
        .iter()
        .filter(|item| item["analysis"] == "lines");
    let mut members: Vec<_> = unmeasured
        .map(|item| item["member"].as_str().unwrap())
        .collect();
    members.sort_unstable();
    assert_eq!(members, ["<init>", "huge", "one"]);
    let table = Table::of(&report);
    let shown: Vec<_> = table
        .0
        .iter()
        .map(|((_, line), row)| (*line, row.ran))
        .collect();
    assert_eq!(shown, [(1, false), (7004, true)]);
}

/// The unique ids of the test classes whose paths do not hang on chance, threads or the clock, since
/// each tool has a run of its own. Lines and branch totals are still compared for every class.
fn repeatable_tests(scratch: &Scratch) -> Vec<String> {
    let folder = &scratch.project.test_classes[0];
    let unrepeatable = ["Random", "Thread", "/concurrent/", "/time/", "Concurrency"];
    let names = files_under(folder, "class").into_iter().filter_map(|file| {
        Some(
            file.strip_prefix(folder)
                .ok()?
                .to_str()?
                .strip_suffix("Test.class")?
                .to_owned(),
        )
    });
    names
        .filter(|name| !name.contains('$') && !name.contains("/Abstract"))
        .filter(|name| !unrepeatable.iter().any(|part| name.contains(part)))
        .map(|name| {
            format!(
                "[engine:junit-jupiter]/[class:{}Test]",
                name.replace('/', ".")
            )
        })
        .collect()
}

#[test]
fn real_suites_agree_with_jacoco() {
    let suites = [COMMONS_CLI]
        .into_iter()
        .chain(full().then_some(COMMONS_LANG));
    for suite in suites {
        let checkout = suite.check_out(jdk());
        let scratch = &checkout.scratch;
        let classes = repeatable_tests(scratch);
        let classes: Vec<_> = classes.iter().map(String::as_str).collect();
        let tests = |options: &[String]| drop(run(&mut checkout.command(options, &classes)));
        tests(&scratch.agent_options());
        let ours = Table::of(&scratch.report());
        differences::check(scratch, &ours, &jacoco::measure(scratch, tests), suite.name);
    }
}

#[test]
fn weaving_a_real_library_changes_none_of_its_lines() {
    let measure = |storm: Option<&str>| {
        let mut checkout = COMMONS_CLI.check_out(jdk());
        let scratch = &mut checkout.scratch;
        if let Some(storm) = storm {
            builds::add_fixtures(scratch, "lines", &[storm]);
            let woven = scratch.path("target/woven");
            let unwoven = std::mem::replace(&mut scratch.project.classes[0], woven.clone());
            scratch.project.classpath.retain(|entry| *entry != unwoven);
            let mut ajc = scratch.jdk.ajc(&woven, &[]);
            run(ajc
                .arg("-inpath")
                .arg(unwoven)
                .arg(scratch.project.sources[0].join(storm)));
            scratch
                .project
                .classpath
                .extend([woven, maven::artifact(versions::ASPECTJ_RUNTIME)]);
        }
        run(&mut checkout.command(&checkout.scratch.agent_options(), &[]));
        let mut table = Table::of(&checkout.scratch.report());
        table.0.retain(|(file, _), _| !file.starts_with("storm/"));
        table
    };
    let plain = measure(None);
    assert!(plain.0.len() > 1000);
    let woven = measure(Some(WRAPPING));
    let changes: Vec<_> = plain
        .differing(&woven)
        .map(|(file, line)| (file, line, plain.show(file, line), woven.show(file, line)))
        .collect();
    assert_eq!(changes, []);
}
