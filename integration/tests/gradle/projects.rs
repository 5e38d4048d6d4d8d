//! Builds of several projects.

use std::fs;

use pickglass_testkit::{full, root};
use serde_json::json;

use crate::builds::basket::{self, JUNIT_4, JUNIT_5, JUNIT_6, SECOND_TEST, TESTNG, TESTS};
use crate::builds::{AWKWARD, Build, Project, VERSION, depot, kettle, mutation};
use crate::daemons::on_each_gradle;
use crate::{OUTPUT, append};

#[test]
fn one_projects_tests_count_for_anothers_code_with_both_caches_and_isolated_projects() {
    const AGGREGATE: &str =
        "pickglassAggregate --build-cache -Dorg.gradle.unsafe.isolated-projects=true";
    on_each_gradle(|gradle| {
        let project = Project::example_in(AWKWARD, "depot");
        let cache = "buildCache { local { directory = file(\"cache\") } }";
        append(&project, "settings.gradle.kts", cache);
        gradle
            .run(&project, AGGREGATE)
            .succeeded()
            .summarizes(&["stock", depot::NAME]);
        depot::assert_reports(&project, OUTPUT, false);

        for module in depot::MODULES.into_iter().chain(["."]) {
            fs::remove_dir_all(project.path(module).join("build")).unwrap();
        }
        gradle
            .run(&project, AGGREGATE)
            .succeeded()
            .says("Reusing configuration cache")
            .says(":acceptance:test FROM-CACHE")
            .says(":stock:pickglassReport FROM-CACHE")
            .says(":pickglassAggregate FROM-CACHE")
            .summarizes(&["stock", depot::NAME]);
        depot::assert_reports(&project, OUTPUT, false);

        let tasks = "pickglassAggregate pickglassMutate --parallel --configuration-cache";
        gradle.run(&project, tasks).succeeded();
        depot::assert_reports(&project, OUTPUT, true);
    });
}

#[test]
fn an_aggregate_has_thresholds_and_failed_tests_and_names_the_projects_that_it_lacks() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        let project = Project::example("depot");
        depot::hold_aggregate_to(&project, 85);
        let build = gradle.run(&project, "check pickglassAggregate");
        build.succeeded().says("16/18 = 88.8%, which meets");
        depot::hold_aggregate_to(&project, 90);
        let build = gradle.run(&project, "pickglassAggregate");
        build.failed().says("below the threshold of 90%");
        let aggregate = || gradle.run(&project, "pickglassAggregate");
        depot::assert_stray_limits_are_refused(&project, aggregate);
        fs::remove_file(project.path("pickglass.toml")).unwrap();

        depot::break_acceptance(&project);
        gradle
            .run(&project, "pickglassAggregate --continue")
            .failed();
        depot::assert_outcomes(&project, OUTPUT, &["passed", "failed", "passed"]);

        gradle
            .run(&project, "pickglassAggregate -x :acceptance:test")
            .succeeded()
            .says("leaves out acceptance");
        let all = depot::assert_outcomes(&project, OUTPUT, &["passed"]);
        assert_eq!(all.json["absentModules"], json!(["acceptance"]));

        gradle
            .run(&project, "pickglassAggregate -Ppickglass.skip")
            .succeeded()
            .never_says("Pickglass");
    });
}

#[test]
fn an_aggregate_takes_no_project_for_untested_or_mutated_that_is_not() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        let project = Project::example("depot");
        let aggregate = |tasks: &str| {
            let build = gradle.run(&project, &format!("{tasks} --configuration-cache"));
            build.succeeded();
            project.report(&format!("{OUTPUT}/aggregate")).json
        };
        let mutated = aggregate(":stock:pickglassMutate pickglassAggregate");
        assert_eq!(mutated["mutation"]["partial"], true);

        // One project's tests leave no record, and the other's tests are not those of `test`.
        let script = "test.doLast { task -> new File(task.workingDir, 'build/pickglass/tests/test/records').deleteDir() }";
        append(&project, "stock/build.gradle", script);
        let [from, to] = ["test", "slow"].map(|it| project.path(&format!("acceptance/src/{it}")));
        fs::rename(from, to).unwrap();
        let suite = "testing.suites.register('slow', JvmTestSuite)";
        append(&project, "acceptance/build.gradle", suite);
        basket::write_module(&project, "api", &JUNIT_4);
        let junit = format!(
            "dependencies {{ testImplementation '{}' }}",
            JUNIT_4.coordinates
        );
        append(&project, "api/build.gradle", &junit);
        let absent = &aggregate("pickglassAggregate")["absentModules"];
        assert_eq!(*absent, json!(["acceptance", "stock"]));
    });
}

#[test]
fn a_project_with_the_roots_group_and_name_is_in_the_aggregate_or_is_named() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        let project = Project::example("depot");
        project.edit("settings.gradle.kts", "\"depot\"", "\"acceptance\"");
        project.write("build.gradle", "allprojects { group = 'example' }");
        gradle.run(&project, "pickglassAggregate").succeeded();
        let all = project.report(&format!("{OUTPUT}/aggregate"));
        match all.json.get("absentModules") {
            Some(absent) => assert_eq!(*absent, json!(["acceptance"])),
            None => assert_eq!(all.tests().len(), 3),
        }
    });
}

/// Each loads the plugin apart. Two have one group and one name, and one has no variants at all.
#[test]
fn projects_may_apply_the_plugin_themselves() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        let project = Project::example("depot");
        let plugin = format!("id 'dev.pickglass' version '{VERSION}'");
        let settings = "settings.gradle.kts";
        project.edit(
            settings,
            &format!("plugins {{ id(\"dev.pickglass\") version \"{VERSION}\" }}"),
            "",
        );
        append(&project, settings, "include(\"old:api\", \"docs\")");
        project.write("docs/build.gradle", "plugins { id 'base' }");
        project.write("old/api/build.gradle", "plugins { id 'java' }\n");
        for module in depot::MODULES.into_iter().chain(["old/api"]) {
            let script = format!("{module}/build.gradle");
            project.edit(&script, "plugins {", &format!("plugins {{ {plugin};"));
            append(&project, &script, "group = 'example'");
        }
        gradle
            .run(&project, "test")
            .succeeded()
            .summarizes(&["stock"]);

        project.write("build.gradle", format!("plugins {{ {plugin} }}"));
        gradle.run(&project, "pickglassAggregate").succeeded();
        depot::assert_reports(&project, OUTPUT, false);
        let listed = project.read(&format!("{OUTPUT}/aggregate/project.toml"));
        assert_eq!(listed.matches("module.toml").count(), 4, "{listed}");
    });
}

#[test]
fn a_dependency_that_another_project_weaves_is_attributed_to_its_own_sources() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        let project = kettle::divided();
        fs::rename(
            project.path("build.gradle.kts"),
            project.path("woven/build.gradle.kts"),
        )
        .unwrap();
        let script = "woven/build.gradle.kts";
        project.edit(
            script,
            &format!("id(\"dev.pickglass\") version \"{VERSION}\""),
            "",
        );
        project.edit(script, "files(\"src/main/java\", ", "files(");
        project.edit(
            script,
            "    ajc(\"org",
            "    implementation(project(\":plain\"))\n    ajc(\"org",
        );
        append(
            &project,
            script,
            "val plain = configurations.detachedConfiguration(dependencies.project(\":plain\"))
            tasks.named<JavaExec>(\"compileAspectj\") {
                inputs.files(plain)
                argumentProviders.add(CommandLineArgumentProvider { listOf(\"-inpath\", plain.asPath) })
            }",
        );
        project.write("plain/build.gradle", "plugins { id 'java' }");
        let plugin =
            format!("plugins {{ id(\"dev.pickglass\") version \"{VERSION}\" }}\nrootProject");
        project.edit("settings.gradle.kts", "rootProject", &plugin);
        append(
            &project,
            "settings.gradle.kts",
            "include(\"plain\", \"woven\")",
        );

        gradle.run(&project, "test -Ppickglass.skip").succeeded();
        let unmeasured = project.class_files();
        gradle.run(&project, "pickglassAggregate").succeeded();
        kettle::assert_report(&project, &format!("{OUTPUT}/aggregate"));
        assert!(project.class_files() == unmeasured);
    });
}

#[test]
fn each_project_of_a_cached_parallel_build_in_an_awkward_folder_gets_its_own_report() {
    if !full() {
        return;
    }
    const TESTED: [&str; 4] = ["junit4", "junit5", "junit6", "testng"];
    const CACHED: &str = "check --parallel --configuration-cache --build-cache";
    on_each_gradle(|gradle| {
        let project = Project::empty(AWKWARD);
        write_projects(&project);
        let assert_reports = || {
            for module in ["junit4", "junit5", "testng"] {
                basket::assert_report(&project, &format!("{module}/{OUTPUT}"), &TESTS);
            }
            let both_tasks = basket::with_second_test();
            basket::assert_report(&project, &format!("junit6/{OUTPUT}"), &both_tasks);
            assert!(
                !project
                    .path("untested/build/pickglass/report.json")
                    .exists()
            );
        };
        gradle
            .run(&project, CACHED)
            .succeeded()
            .summarizes(&TESTED)
            .says("meets the threshold of 75%")
            .never_says("recorded nothing");
        assert_reports();
        assert!(project.path("junit4/build/own-option.log").exists());

        for module in TESTED {
            fs::remove_dir_all(project.path(module).join("build")).unwrap();
        }
        gradle
            .run(&project, CACHED)
            .succeeded()
            .says("Reusing configuration cache")
            .says(":junit6:test FROM-CACHE")
            .says(":junit6:integrationTest FROM-CACHE")
            .summarizes(&TESTED);
        assert_reports();

        gradle
            .run(&project, ":junit6:integrationTest")
            .succeeded()
            .summarizes(&["junit6"]);
        basket::assert_report(&project, &format!("junit6/{OUTPUT}"), &[SECOND_TEST]);

        gradle
            .run(&project, "pickglassMutate --parallel")
            .succeeded();
        for module in TESTED {
            mutation::assert_basket(&project, &format!("{module}/{OUTPUT}"));
        }
    });
}

fn write_projects(project: &Project) {
    let platform = "dependencies { testRuntimeOnly 'org.junit.platform:junit-platform-launcher' }
        test.useJUnitPlatform()";
    let second_task = format!(
        "{platform}
        test.exclude '**/*IT.class'
        tasks.register('integrationTest', Test) {{
            testClassesDirs = sourceSets.test.output.classesDirs
            classpath = sourceSets.test.runtimeClasspath
            useJUnitPlatform()
            include '**/*IT.class'
        }}
        check.dependsOn 'integrationTest'"
    );
    // The other builds use the local repository; this one, what `cargo xtask dist` wrote.
    let repository = root().join("target/dist/repository");
    let mut settings = format!(
        "pluginManagement {{ repositories {{ maven {{ url = new File({}).toURI() }} }} }}\n",
        serde_json::to_string(&repository).unwrap()
    );
    settings += "buildCache { local { directory = file('cache') } }\n";
    for (name, framework, script) in [
        (
            "junit4",
            &JUNIT_4,
            "test.jvmArgs = ['-Xlog:gc:file=build/own-option.log']",
        ),
        ("junit5", &JUNIT_5, platform),
        ("junit6", &JUNIT_6, &second_task),
        ("testng", &TESTNG, "test.useTestNG()"),
        ("untested", &JUNIT_4, ""),
    ] {
        basket::write_module(project, name, framework);
        let library = framework.coordinates;
        project.write(
            &format!("{name}/build.gradle"),
            format!(
                "plugins {{ id 'dev.pickglass' version '{VERSION}'; id 'java-library' }}
                repositories {{ mavenCentral() }}
                dependencies {{ testImplementation '{library}' }}
                {script}"
            ),
        );
        settings += &format!("include '{name}'\n");
    }
    project.write(
        "junit6/src/test/java/shop/VoucherIT.java",
        basket::second_class("VoucherIT"),
    );
    fs::remove_dir_all(project.path("untested/src/test")).unwrap();
    project.write("settings.gradle", settings);
    project.write("pickglass.toml", basket::source("pickglass.toml"));
}
