//! Builds that other tools of this kind are known to trip over.

use pickglass_testkit::full;

use crate::builds::basket;
use crate::builds::languages::{self, CAFE, LEDGER, LOMBOKS};
use crate::builds::vault::{self, VAULT};
use crate::builds::{Build, Project};
use crate::daemons::on_each_gradle;
use crate::{OUTPUT, append};

#[test]
fn every_finding_in_kotlin_is_on_a_real_line() {
    if full() {
        on_each_gradle(|gradle| {
            let project = Project::example(CAFE);
            gradle.run(&project, "pickglassMutate").succeeded();
            languages::assert_kotlin(&project, OUTPUT);
        });
    }
}

#[test]
fn generated_code_has_no_findings_and_can_be_woven_after_javac() {
    for lombok in LOMBOKS.iter().filter(|_| full()) {
        on_each_gradle(|gradle| {
            let project = Project::example(LEDGER);
            gradle
                .run(&project, &format!("pickglassMutate -Plombok={lombok}"))
                .succeeded();
            languages::assert_generated_code_left_out(&project, OUTPUT);
        });
    }
}

#[test]
fn tests_and_mutants_run_with_the_builds_module_path_flags_and_folder() {
    if full() {
        on_each_gradle(|gradle| {
            let project = Project::example(VAULT);
            let build = gradle.run(&project, "pickglassMutate --configuration-cache");
            build.succeeded().says("module path");
            vault::assert_report(&project, OUTPUT);
        });
    }
}

#[test]
fn forks_merge_and_jacoco_keeps_working_beside_the_agent() {
    if full() {
        on_each_gradle(|gradle| {
            let project = Project::example("basket");
            project.write(
                "src/test/java/shop/VoucherTest.java",
                basket::second_class("VoucherTest"),
            );
            let script = "apply plugin: 'jacoco'
                jacocoTestReport { reports { csv.required = true } }
                test { maxParallelForks = 2; forkEvery = 1 }";
            append(&project, "build.gradle", script);
            gradle.run(&project, "test jacocoTestReport").succeeded();
            basket::assert_report(&project, OUTPUT, &basket::with_second_test());
            basket::assert_jacoco(&project.read("build/reports/jacoco/test/jacocoTestReport.csv"));
        });
    }
}

#[test]
fn a_build_that_starts_before_another_has_reported_loses_none_of_its_tests() {
    if full() {
        on_each_gradle(|gradle| {
            let project = Project::example("basket");
            // Gradle itself empties the outputs of a task that it has never seen end.
            gradle.run(&project, "test").succeeded();
            let pause = "def (waiting, go) = [file('waiting'), file('go')]
                test.doLast { if (waiting.createNewFile()) while (!go.exists()) sleep 50 }";
            append(&project, "build.gradle", pause);
            let run = |class: &str| gradle.run(&project, &format!("test --tests *.{class}"));
            let (first, second) = (|| run("BasketTest"), || run("VoucherTest"));
            basket::assert_two_builds_lose_nothing(&project, OUTPUT, first, second);
            run("BasketTest").succeeded().never_says("another build");
            basket::assert_report(&project, OUTPUT, &basket::TESTS);
        });
    }
}

#[test]
fn recursion_goes_as_deep_as_without_the_agent() {
    if full() {
        on_each_gradle(|gradle| {
            let project = Project::example("basket");
            let script = project.read("build.gradle");
            basket::assert_recursion_goes_as_deep(&project, |options, is_skipped| {
                project.write(
                    "build.gradle",
                    format!("{script}test.jvmArgs '{options}'.split()"),
                );
                gradle.run(&project, &format!("test -Ppickglass.skip={is_skipped}"))
            });
        });
    }
}

#[test]
fn the_compilers_encoding_and_since_reach_the_report() {
    if full() {
        on_each_gradle(|gradle| {
            let project = Project::example("basket");
            append(
                &project,
                "build.gradle",
                "compileJava.options.encoding = 'latin1'",
            );
            basket::assert_encoding_and_since_are_passed_on(&project, OUTPUT, || {
                let build = gradle.run(&project, "check -Ppickglass.since=HEAD");
                build.never_says(":pickglassCheck UP-TO-DATE")
            });
        });
    }
}

#[test]
fn a_report_that_could_not_be_written_is_tried_again_by_the_next_build() {
    if full() {
        on_each_gradle(|gradle| {
            let project = Project::example("basket");
            // It is no output of the task, so Gradle sees no change when it has gone.
            let obstacle = format!("{OUTPUT}/previous.html");
            let script = format!("test.doLast {{ file('{obstacle}/x').mkdirs() }}");
            append(&project, "build.gradle", &script);
            gradle
                .run(&project, "test")
                .succeeded()
                .says("To try again");
            std::fs::remove_dir_all(project.path(&obstacle)).unwrap();
            let build = gradle.run(&project, "test").succeeded();
            build.says(":test UP-TO-DATE").summarizes(&["basket"]);
        });
    }
}
