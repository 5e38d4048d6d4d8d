//! Real Gradle builds that use the plugin.

#[path = "../builds/mod.rs"]
mod builds;
mod caching;
mod daemons;
mod hard_cases;
mod projects;

use std::fs;

use builds::basket::{self, JUNIT_5, JUNIT_6, TESTS};
use builds::{Build, Project, VERSION, contracts, kettle, mutation, readme, store};
use daemons::on_each_gradle;
use pickglass_integration::mutation::statuses;
use pickglass_testkit::{Jdk, full, jdks};

const OUTPUT: &str = "build/pickglass";

#[test]
fn kettle_gives_the_same_associations_as_under_maven_however_it_is_woven() {
    let ids = kettle::build_with_maven(&Project::example("kettle"), "inlined");
    on_each_gradle(|gradle| {
        let project = Project::example("kettle");
        for weaving in kettle::weavings() {
            gradle
                .run(
                    &project,
                    &format!("test --configuration-cache -Pweaving={weaving}"),
                )
                .succeeded()
                .summarizes(&["kettle"])
                .says("54/57");
            kettle::assert_woven(&project, "build/classes/aspectj/main", weaving);
            assert_eq!(kettle::assert_report(&project, OUTPUT), ids, "{weaving}");
        }
    });
}

#[test]
fn spring_boot_has_its_faults_found_and_its_matches_guarded() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        for boot in store::boots() {
            let project = Project::example("store");
            let options = format!("--configuration-cache -Pboot={boot}");
            let run = |tasks: &str| gradle.run(&project, &format!("{tasks} {options}"));
            let build = run("check").says("matches what is listed");
            store::assert_both_faults_found(&project, OUTPUT, build);
            store::assert_matches_guarded(&project, "pickglassMatches", "check", run);
        }
    });
}

#[test]
fn mutants_have_the_ids_and_verdicts_that_they_have_under_maven() {
    if !full() {
        return;
    }
    let kettles = kettle::WEAVINGS
        .iter()
        .map(|it| ("kettle", format!("weaving={it}")));
    let stores = store::boots()[..1]
        .iter()
        .map(|it| ("store", format!("boot={it}")));
    for (example, option) in kettles.chain(stores) {
        let operators = mutation::operators();
        let project = Project::example(example);
        project
            .maven(&format!("pickglass:mutate -D{option} -D{operators}"))
            .succeeded();
        let expected = mutation::mutants(&project, "target/pickglass");
        on_each_gradle(|gradle| {
            let project = Project::example(example);
            let tasks = format!("pickglassMutate --configuration-cache -P{option} -P{operators}");
            let assert_same = || {
                let found = mutation::mutants(&project, OUTPUT);
                assert_eq!(statuses(&found), statuses(&expected), "{option}");
            };
            gradle.run(&project, &tasks).succeeded().says("judging");
            assert_same();
            gradle
                .run(
                    &project,
                    &format!("{tasks} -Ppickglass.check.mutation.all=100"),
                )
                .failed()
                .says(":test UP-TO-DATE")
                .says("below the threshold of 100%")
                .never_says("judging");
            assert_same();
        });
    }
}

#[test]
fn the_readmes_snippets_are_all_the_set_up() {
    let [single, several] = &readme::snippets("kotlin")[..] else {
        panic!("the README has two snippets for Gradle");
    };
    let (settings, script) = single.split_once("// build.gradle.kts").unwrap();
    let own = r#"apply(plugin = "java")
        repositories { mavenCentral() }
        dependencies {
            "testImplementation"("org.junit.jupiter:junit-jupiter:6.1.3")
            "testRuntimeOnly"("org.junit.platform:junit-platform-launcher")
        }
        tasks.withType<Test> { useJUnitPlatform() }"#;
    on_each_gradle(|gradle| {
        let project = Project::example("basket");
        for file in ["build.gradle", "settings.gradle"] {
            fs::remove_file(project.path(file)).unwrap();
        }
        project.write(
            "settings.gradle.kts",
            format!("{settings}rootProject.name = \"basket\""),
        );
        project.write("build.gradle.kts", format!("{script}{own}"));
        project.write("pickglass.toml", &readme::snippets("toml")[0]);
        let build = gradle.run(&project, "check").failed();
        readme::assert_summary_shown(&build.says("below the threshold of 80%").output());
        basket::assert_report(&project, OUTPUT, &TESTS);
    });
    // Other tests build that example.
    let depot = fs::read_to_string(builds::example("depot/settings.gradle.kts")).unwrap();
    assert!(several.lines().skip(1).all(|line| depot.contains(line)));
}

#[test]
fn thresholds_fail_check_until_the_misses_are_ignored() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        let project = Project::example("basket");
        gradle
            .run(&project, "check")
            .succeeded()
            .summarizes(&["basket"])
            .says("meets the threshold of 75%");

        let strict = "check -Ppickglass.check.dataflow.all=100";
        gradle
            .run(&project, strict)
            .failed()
            .says(":test UP-TO-DATE")
            .summarizes(&["basket"])
            .says("below the threshold of 100%");
        basket::ignore_misses(&project, &basket::assert_report(&project, OUTPUT, &TESTS));
        gradle.run(&project, strict).succeeded().says("7/7");
    });
}

#[test]
fn an_unchecked_output_fails_check_unless_state_coverage_is_off() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        let project = Project::example("basket");
        basket::drop_voucher_assertions(&project);
        let build = gradle.run(&project, "check -Ppickglass.check.state.executed=100");
        basket::assert_voucher_unchecked(&project, OUTPUT, build);

        gradle
            .run(&project, "check -Ppickglass.analyses=lines,dataflow")
            .succeeded()
            .never_says("no test checks");
        assert_eq!(project.report(OUTPUT).json.get("state"), None);
    });
}

#[test]
fn each_run_is_reported_afresh_whatever_its_outcome() {
    on_each_gradle(|gradle| {
        let project = Project::example("basket");
        basket::break_one_test(&project);
        gradle
            .run(&project, "test")
            .failed()
            .says("There were failing tests")
            .summarizes(&["basket"]);
        basket::assert_one_test_failed(&basket::assert_report(&project, OUTPUT, &TESTS));

        // One test misses the threshold, which `test` does not enforce.
        gradle
            .run(&project, "test --tests *.emptyBasketIsFree")
            .succeeded()
            .summarizes(&["basket"]);
        basket::assert_report(&project, OUTPUT, &TESTS[..1]);

        fs::remove_file(project.path(OUTPUT).join("report.json")).unwrap();
        gradle
            .run(&project, "pickglassReport")
            .succeeded()
            .summarizes(&["basket"]);
        basket::assert_report(&project, OUTPUT, &TESTS[..1]);

        // Those records are still there, and must not be taken for this build's.
        append(&project, "build.gradle", "test.onlyIf { false }");
        for arguments in ["check", "check -x test"] {
            gradle
                .run(&project, arguments)
                .succeeded()
                .never_says("Pickglass");
        }
    });
}

#[test]
fn a_settings_error_stops_the_build_unless_pickglass_is_skipped() {
    on_each_gradle(|gradle| {
        let project = Project::example("basket");
        let results = project.path("build/test-results/test/TEST-shop.BasketTest.xml");
        project.edit("pickglass.toml", "[check]", "[chek]");
        let build = gradle.run(&project, "test").failed().says("`check`");
        assert_eq!(build.output().matches("pickglass.toml:2").count(), 1);
        assert!(!results.exists());
        fs::remove_dir_all(project.path(OUTPUT)).unwrap();

        gradle
            .run(&project, "check pickglassReport -Ppickglass.skip")
            .succeeded()
            .never_says("Pickglass");
        assert!(results.exists() && !project.path(OUTPUT).exists());
    });
}

#[test]
fn an_agent_that_is_kept_out_gets_advice_and_no_score() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        let project = Project::example("basket");
        // An action that comes before the plugin's in the script runs after it.
        project.edit(
            "build.gradle",
            &format!("version '{VERSION}'"),
            &format!("version '{VERSION}' apply false"),
        );
        append(
            &project,
            "build.gradle",
            "tasks.test.doFirst { jvmArgumentProviders.clear() }\napply plugin: 'dev.pickglass'",
        );
        gradle
            .run(&project, "test")
            .succeeded()
            .says("recorded nothing")
            .says("jvmArgumentProviders")
            .summarizes(&[]);
        assert!(!project.path(OUTPUT).join("report.json").exists());
    });
}

#[test]
fn the_tests_jvm_may_be_another_than_gradles() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        let project = Project::example("basket");
        basket::write_module(&project, ".", &JUNIT_5);
        project.edit("build.gradle", JUNIT_6.coordinates, JUNIT_5.coordinates);
        let script = project.read("build.gradle");
        for jdk in jdks().into_iter().chain([Jdk::of_release(11)]) {
            let java = jdk.home.join("bin/java");
            let choice = format!("test.executable = '{}'", java.display());
            let release = "compileJava.options.release = 11\ncompileTestJava.options.release = 11";
            project.write("build.gradle", format!("{script}{release}\n{choice}"));
            let build = gradle.run(&project, "test").succeeded();
            let results = project.read("build/test-results/test/TEST-shop.BasketTest.xml");
            assert!(results.contains(r#"tests="4" skipped="0" failures="0""#));
            if jdk.release < 17 {
                build.says("needs Java 17 or later").summarizes(&[]);
            } else {
                build
                    .summarizes(&["basket"])
                    .never_says("restricted method");
                basket::assert_report(&project, OUTPUT, &TESTS);
            }
        }
    });
}

fn append(project: &Project, file: &str, line: &str) {
    project.write(file, format!("{}{line}\n", project.read(file)));
}

#[test]
fn contracts_fail_their_tests_and_a_wrong_one_stops_the_build() {
    on_each_gradle(|gradle| {
        contracts::assert_contracts_checked(OUTPUT, |project| {
            gradle.run(project, "check --configuration-cache")
        });
    });
}
