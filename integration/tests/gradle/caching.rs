//! What the plugin lets Gradle leave undone.

use std::collections::BTreeMap;
use std::fs;

use pickglass_testkit::full;

use crate::builds::basket::{self, MAIN, TESTS};
use crate::builds::{Build, Project, VERSION, mutation};
use crate::daemons::on_each_gradle;
use crate::{OUTPUT, append};

/// The files that stand directly in the folder of reports, but for the build's own.
fn reports(project: &Project) -> BTreeMap<String, Vec<u8>> {
    let files = fs::read_dir(project.path(OUTPUT)).unwrap();
    (files.map(|it| it.unwrap()).filter(|it| it.path().is_file()))
        .map(|it| {
            (
                it.file_name().into_string().unwrap(),
                fs::read(it.path()).unwrap(),
            )
        })
        .filter(|(name, _)| !name.starts_with('.') && !name.ends_with(".toml"))
        .collect()
}

#[test]
fn a_build_that_runs_no_test_configures_no_task() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        let project = Project::example("basket");
        project.edit(
            "build.gradle",
            "repositories {",
            "tasks.configureEach { println \"made $name\" }\nrepositories {",
        );
        gradle
            .run(&project, "classes")
            .succeeded()
            .says("made compileJava")
            .never_says("made pickglass")
            .never_says("made test");
    });
}

#[test]
fn another_checkout_takes_every_result_from_the_build_cache_and_still_hears_it() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        let cache = Project::empty("pickglass-cache-");
        let checkout = || {
            let project = Project::example("basket");
            let folder = serde_json::to_string(cache.root()).unwrap();
            let line = format!("buildCache {{ local {{ directory = new File({folder}) }} }}");
            append(&project, "settings.gradle", &line);
            project
        };
        let (first, second) = (checkout(), checkout());
        gradle.run(&first, "check --build-cache").succeeded();
        let page = second.path(OUTPUT).join("report.html");
        for state in ["FROM-CACHE", "UP-TO-DATE"] {
            gradle
                .run(&second, "check --build-cache --configuration-cache")
                .succeeded()
                .says(&format!(":pickglassReport {state}"))
                .says(&format!(":pickglassCheck {state}"))
                .summarizes(&["basket"])
                .says(page.to_str().unwrap())
                .says("meets the threshold of 75%");
            assert!(reports(&second) == reports(&first));
        }

        // A comment changes no class, and the page shows it.
        second.edit(MAIN, "A shopping basket", "A wicker basket");
        let build = gradle.run(&second, "test --build-cache").succeeded();
        build.says(":test UP-TO-DATE").says(":pickglassReport\n");
        assert!(reports(&second)["report.html"] != reports(&first)["report.html"]);
        second.edit(MAIN, "A wicker basket", "A shopping basket");

        gradle
            .run(&first, "pickglassMutate --build-cache")
            .succeeded();
        gradle
            .run(&second, "pickglassMutate --build-cache")
            .succeeded()
            .says(":pickglassMutate FROM-CACHE");
        mutation::assert_basket(&second, OUTPUT);
        assert!(reports(&second) == reports(&first));
    });
}

/// A plugin that had loaded the native library could not load it again in the same daemon.
#[test]
fn the_plugins_class_path_may_change_between_two_builds_of_one_daemon() {
    if !full() {
        return;
    }
    on_each_gradle(|gradle| {
        let project = Project::example("basket");
        let plugin = "plugins.getPlugin('dev.pickglass').class.classLoader";
        let line = format!(
            "println \"in ${{ProcessHandle.current().pid()}} by ${{System.identityHashCode({plugin})}}\""
        );
        append(&project, "build.gradle", &line);
        let script = project.read("build.gradle");
        assert!(script.contains(VERSION));
        let more = "buildscript { repositories { mavenCentral() }\n\
                    dependencies { classpath 'junit:junit:4.13.2' } }\n";
        let [first, second] = ["", more].map(|head| {
            project.write("build.gradle", format!("{head}{script}"));
            let build = gradle.run(&project, "check --rerun-tasks").succeeded();
            let output = build.summarizes(&["basket"]).output();
            basket::assert_report(&project, OUTPUT, &TESTS);
            let line = output.lines().find(|it| it.starts_with("in ")).unwrap();
            let (daemon, loader) = line.split_once(" by ").unwrap();
            (daemon.to_owned(), loader.to_owned())
        });
        assert!(
            first.0 == second.0 && first.1 != second.1,
            "{first:?} {second:?}"
        );
    });
}
