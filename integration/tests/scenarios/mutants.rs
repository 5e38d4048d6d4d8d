//! Mutants in code that runs once, workers that crash, and marks that must outlast edits.

use std::fs;

use pickglass_integration::builds::Build;
use pickglass_integration::mutation::{Fate, PLAIN, SPRING, Subject};
use pickglass_testkit::{capture, files_under, full, jdk, run};

#[test]
fn a_mutant_in_an_initialiser_an_aspects_constructor_or_a_beans_set_up_has_a_real_builds_verdict() {
    for build in [Build::Javac, Build::AfterJavac]
        .into_iter()
        .filter(|_| full())
    {
        let folders = &["once/main", "once/test"];
        let subject = Subject {
            folders,
            build,
            ..SPRING
        };
        let mutants = subject.tested(jdk()).mutate("--operators MATH");
        let mut fates = Vec::new();
        for mutant in &mutants {
            let real = subject.fate(jdk(), mutant["diff"].as_str().unwrap());
            assert_eq!(
                Fate::claimed(mutant, &mutants),
                real,
                "{build:?} {mutant:#}"
            );
            fates.push(real);
        }
        assert_eq!(fates, [[Fate::Detected, Fate::Unnoticed]; 3].concat());
    }
}

#[test]
fn a_worker_that_crashes_is_heard() {
    if !full() {
        return;
    }
    let mut project = PLAIN.sources(jdk());
    let test = "package plain; class DoomTest { @org.junit.jupiter.api.Test void ends() throws Exception {
        String how = System.getProperty(\"doom\", \"\");
        if (!how.isEmpty()) System.err.println(\"last words before the \" + how);
        if (how.equals(\"exit\")) Runtime.getRuntime().halt(9);
        if (how.equals(\"signal\")) new ProcessBuilder(\"kill\", \"-9\", \"\" + ProcessHandle.current().pid()).start().waitFor();
    } }";
    project.test_source("plain/DoomTest.java", test);
    PLAIN.record(&mut project).succeeded();
    for (option, words) in [
        ("-Ddoom=exit", "last words before the exit"),
        ("-Ddoom=signal", "last words before the signal"),
        ("-XX:+NoSuchOption", "Unrecognized VM option 'NoSuchOption'"),
    ] {
        project.project.jvm_options = vec![option.to_owned()];
        let said = capture(&mut project.command("mutate"));
        assert!(
            !said.status.success() && said.stderr.contains(words),
            "{said}"
        );
    }
}

#[test]
fn an_ignored_mutant_stays_ignored_when_lines_shift() {
    if !full() {
        return;
    }
    let mut project = PLAIN.tested(jdk());
    let flags = "--operators CONDITIONALS_BOUNDARY,INVERT_NEGS";
    let before = project.mutate(flags);
    let survivor = before.iter().find(|it| it["status"] == "survived").unwrap();
    run(&mut project.command(&format!(
        "mark {} --reason same",
        survivor["id"].as_str().unwrap()
    )));

    for file in files_under(&project.project.sources[0], "java") {
        let source = fs::read_to_string(&file).unwrap();
        let shifted = source.replacen(" {\n", " {\n  int added() {\n    return 1;\n  }\n", 1);
        fs::write(file, format!("\n\n{shifted}")).unwrap();
    }
    PLAIN.record(&mut project).succeeded();
    let after = project.mutate(flags);
    let ignored = Vec::from_iter(after.iter().filter(|it| it["ignored"] == "same"));
    assert_eq!(
        Vec::from_iter(ignored.iter().map(|it| &it["id"])),
        [&survivor["id"]]
    );
    assert_eq!(
        ignored[0]["at"]["line"],
        survivor["at"]["line"].as_u64().unwrap() + 5
    );
}
