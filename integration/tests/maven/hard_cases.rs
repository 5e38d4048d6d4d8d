//! Builds that other tools of this kind are known to trip over.

use std::fs;

use pickglass_testkit::{capture, full, maven};

use super::OUTPUT;
use crate::builds::languages::{self, CAFE, LEDGER, LOMBOKS};
use crate::builds::vault::{self, VAULT};
use crate::builds::{Build, Project, basket, mutation};

#[test]
fn every_finding_in_kotlin_is_on_a_real_line() {
    if full() {
        let project = Project::example(CAFE);
        project.maven("pickglass:mutate").succeeded();
        languages::assert_kotlin(&project, OUTPUT);
    }
}

#[test]
fn generated_code_has_no_findings_and_can_be_woven_after_javac() {
    for lombok in LOMBOKS.iter().filter(|_| full()) {
        let (project, option) = (Project::example(LEDGER), format!("-Dlombok={lombok}"));
        project
            .maven(&format!("pickglass:mutate {option}"))
            .succeeded();
        languages::assert_generated_code_left_out(&project, OUTPUT);
        mutation::assert_maven_agrees(LEDGER, &option, &mutation::mutants(&project, OUTPUT), 1);
    }
}

#[test]
fn tests_and_mutants_run_with_the_builds_module_path_flags_and_folder() {
    for is_patched in [false, true].into_iter().filter(|_| full()) {
        let project = Project::example(VAULT);
        if is_patched {
            fs::remove_file(project.path("src/test/java/module-info.java")).unwrap();
        }
        project
            .maven("pickglass:mutate")
            .succeeded()
            .says("module path");
        vault::assert_report(&project, OUTPUT);
    }
}

#[test]
fn a_build_that_starts_before_another_has_reported_loses_none_of_its_tests() {
    if full() {
        let project = Project::example("basket");
        let pause = "<plugins><plugin><artifactId>maven-antrun-plugin</artifactId><version>3.1.0</version>\
            <configuration><target><touch file='waiting'/>\
            <waitfor maxwait='10' maxwaitunit='minute'><available file='go'/></waitfor>\
            </target></configuration></plugin>";
        project.edit("pom.xml", "<plugins>", pause);
        // `Project::maven` lets only one run at a time.
        let second = || {
            let mut command = maven::command();
            capture(
                command
                    .current_dir(project.root())
                    .args(["test", "-Dtest=VoucherTest"]),
            )
        };
        let first = || project.maven("test antrun:run -Dtest=BasketTest");
        basket::assert_two_builds_lose_nothing(&project, OUTPUT, first, second);
    }
}

#[test]
fn recursion_goes_as_deep_as_without_the_agent() {
    if full() {
        let project = Project::example("basket");
        let pom = project.read("pom.xml");
        basket::assert_recursion_goes_as_deep(&project, |options, is_skipped| {
            let line = format!("<properties><argLine>{options}</argLine>");
            project.write("pom.xml", pom.replace("<properties>", &line));
            project.maven(&format!("test -Dpickglass.skip={is_skipped}"))
        });
    }
}

#[test]
fn the_compilers_encoding_and_since_reach_the_report() {
    if full() {
        let project = Project::example("basket");
        let compiler = "<version>3.16.0</version>";
        let encoding = "<configuration><encoding>latin1</encoding></configuration>";
        project.edit("pom.xml", compiler, &format!("{compiler}{encoding}"));
        basket::assert_encoding_and_since_are_passed_on(&project, OUTPUT, || {
            project.maven("verify -Dpickglass.since=HEAD")
        });
    }
}

#[test]
fn a_build_of_one_module_leaves_no_threshold_to_an_aggregate() {
    if full() {
        let project = Project::example("basket");
        let build = "verify -Dpickglass.check.aggregate=true -Dpickglass.check.dataflow.all=90";
        project.maven(build).failed().says("below the threshold");
    }
}
