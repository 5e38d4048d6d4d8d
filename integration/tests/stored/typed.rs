//! The files that users keep in their repositories, or that their own build tools write.

use std::path::{Path, PathBuf};

use pickglass_commands::settings::StateSettings;
use pickglass_commands::{Analysis, Project, Settings};
use pickglass_testkit::run;

use crate::samples::{MATCHES, PROJECT, RECORD, SETTINGS, folder, recorded};

#[test]
fn every_key_of_project_toml_keeps_its_meaning() {
    for (number, _) in PROJECT.samples() {
        let project = Project::load(&PROJECT.path(number)).unwrap();
        let build = &project.build;
        let shown = |path: &Path| {
            let names = path.strip_prefix(folder()).unwrap().iter();
            Vec::from_iter(names.map(|it| it.to_str().unwrap())).join("/")
        };
        let all = |paths: &[PathBuf]| Vec::from_iter(paths.iter().map(|it| shown(it))).join(" ");
        for (found, expected) in [
            (project.module.clone(), "the lift"),
            (format!("{:?}", project.tool), "Some(Gradle)"),
            (shown(&project.root), "top"),
            (shown(&project.directory), "top/lift"),
            (shown(&project.output), "out"),
            (all(&project.records), "out/unit out/slow"),
            (all(&project.classes), "main"),
            (all(&project.test_classes), "test"),
            (all(&project.sibling_classes), "shaft.jar"),
            (all(&project.sources), "src aspects"),
            (all(&project.test_sources), "test-src"),
            (shown(project.build_folder.as_ref().unwrap()), "made"),
            (all(&project.classpath), "test main lib/größe.jar"),
            (
                project.encoding.clone().unwrap().name().to_owned(),
                "Shift_JIS",
            ),
            (shown(build.java.as_ref().unwrap()), "jdk/bin/java"),
            (build.jvm_options.join("|"), "-Xmx1g|-Dname=a b"),
            (shown(build.working_directory.as_ref().unwrap()), "run"),
            (format!("{:?}", build.environment), r#"[("RULE", "a=b")]"#),
            (all(&build.runner_classpath), "lib/launcher.jar"),
            (all(&build.compile_classpath), "lib/provided.jar"),
            (all(&build.aspectj_tools), "lib/aspectjtools.jar"),
            (build.ajc_options.join("|"), "-XnoInline"),
            (all(&build.aspect_path), "lib/aspects.jar"),
            (project.absent_modules.join("|"), "shaft"),
            (
                format!("{:?}", project.properties),
                r#"[("check.lines.all", "80")]"#,
            ),
        ] {
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn every_key_of_pickglass_toml_is_taken() {
    for (_, sample) in SETTINGS.samples() {
        let mut scratch = recorded(&RECORD.newest().1);
        scratch.file("pickglass.toml", &sample);
        let project = Project::load(&scratch.project.write()).unwrap();
        let settings = Settings::load(&project, &[]).unwrap();
        assert!(!settings.skip && Analysis::ALL.iter().all(|it| settings.runs(*it)));
        assert_eq!(settings.state.max_label_bytes(), 64 << 20);
        let built_in = StateSettings::default().models().unwrap().len();
        assert_eq!(settings.state.models().unwrap().len(), built_in + 3);

        let checked = scratch.pickglass("check");
        assert_eq!(checked.status.code(), Some(1), "{checked}");
        let table: toml::Table = str::from_utf8(&sample).unwrap().parse().unwrap();
        for (analysis, scores) in table["check"].as_table().unwrap() {
            for score in scores.as_table().into_iter().flat_map(|it| it.keys()) {
                let name = format!("{analysis}.{score}");
                assert!(checked.output().contains(&name), "no {name} in {checked}");
            }
        }

        let listed = run(&mut scratch.command("mutate")).stdout;
        let [mutant] = Vec::from_iter(listed.lines())[..] else {
            panic!("not one mutant: {listed}");
        };
        assert!(mutant.contains("MATH") && mutant.contains("Lift.java:11"));
    }
}

#[test]
fn a_stored_list_of_matches_guards_the_same_pointcuts() {
    for (_, sample) in MATCHES.samples() {
        let mut scratch = recorded(&RECORD.newest().1);
        scratch.property("analyses", "advice");
        scratch.file("pickglass-matches.txt", &sample);
        scratch.pickglass("check").succeeded();

        let other = String::from_utf8(sample).unwrap().replace(".go(", ".ride(");
        scratch.file("pickglass-matches.txt", other);
        let checked = scratch.pickglass("check");
        let change =
            "- lift.Ceiling.around#1 no longer matches method-execution(int lift.Lift.ride(int))";
        assert!(checked.output().contains(change), "{checked}");
    }
}
