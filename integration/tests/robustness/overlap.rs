//! Two builds at once in one folder.

use std::fs::{self, File};
use std::process::Stdio;
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use pickglass_testkit::{capture, files_under, full, run};

use super::{Paused, REPORTS, assert_says, names, reported, shelf, tests, walk};

#[test]
fn a_build_that_starts_during_anothers_tests_loses_none_of_them() {
    let project = walk();
    run(&mut tests(&project, &[], "walk.OtherTest"));
    let paused = Paused::start(&project);

    let warning = ["1 test JVM is still running", "no record is removed"];
    assert_says(&project.pickglass("prepare"), 0, &warning);
    assert_says(
        &project.pickglass("report"),
        0,
        &["still running", "finished so far"],
    );
    assert_eq!(reported(&project), ["first", "third"]);
    // An agent that starts removes the records that have been reported on.
    run(project.java().arg("-version"));
    paused.resume();
    let printed = project.pickglass("report").succeeded();
    assert!(!printed.output().contains("test JVM"), "{printed}");
    assert_eq!(reported(&project), ["first", "second", "third"]);

    assert_eq!(project.pickglass("prepare").succeeded().output(), "");
    assert!(files_under(&project.project.output, "record").is_empty());
}

#[test]
fn reports_that_race_leave_one_whole_set() {
    if !full() {
        return;
    }
    let mut project = walk();
    run(&mut tests(&project, &[], "walk.StepsTest"));
    // Each build has its own settings, and so its own version of every report.
    let mut sets = Vec::new();
    let mut commands = ["lines", "dataflow,state"].map(|analyses| {
        project.property("analyses", analyses).report();
        sets.push(shelf(&project));
        let own = project.path(&format!("{analyses}.toml"));
        fs::rename(project.project.write(), &own).unwrap();
        let mut command = pickglass_integration::command_line(&project.jdk);
        command.arg("report").arg(own);
        command
    });
    assert_eq!(
        (sets[0].len(), sets[1].len()),
        (REPORTS.len(), REPORTS.len() - 1)
    );

    // Both are let go at once, and neither may touch a report before its turn.
    for _ in 0..10 {
        let before = shelf(&project);
        let lock = File::create(project.project.output.join(".lock")).unwrap();
        lock.lock().unwrap();
        scope(|scope| {
            let builds = commands.each_mut().map(|it| scope.spawn(|| run(it)));
            sleep(Duration::from_millis(700));
            let is_held = builds.iter().all(|it| !it.is_finished()) && shelf(&project) == before;
            drop(lock);
            assert!(is_held);
        });
        assert!(sets.contains(&shelf(&project)), "{:?}", names(&project));
    }
}

#[test]
fn a_report_that_is_killed_as_it_writes_leaves_no_part_of_one() {
    if !full() {
        return;
    }
    let project = walk();
    run(&mut tests(&project, &[], "walk.OtherTest"));
    project.report();
    let old = shelf(&project);
    run(&mut tests(&project, &[], "walk.StepsTest"));
    let output = &project.project.output;
    let is_staging = || {
        let mut entries = fs::read_dir(output).unwrap().flatten();
        entries.any(|it| it.path().extension().is_some_and(|it| it == "tmp"))
    };
    let mut seen = Vec::new();
    while !is_staging() {
        assert!(
            seen.len() < 200,
            "no kill came while the reports were being written"
        );
        old.iter()
            .for_each(|(name, bytes)| fs::write(output.join(name), bytes).unwrap());
        let mut report = project
            .command("report")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while !is_staging() && report.try_wait().unwrap().is_none() {}
        report.kill().unwrap();
        report.wait().unwrap();
        seen.push(shelf(&project));
    }
    project.report();
    assert_eq!(names(&project), REPORTS);
    assert_eq!(reported(&project), ["first", "second"]);
    let new = shelf(&project);
    for left in seen {
        let is_of = |set: &_| {
            let set: &std::collections::BTreeMap<_, _> = set;
            (REPORTS.iter()).all(|name| left.get(*name).is_none_or(|it| set.get(*name) == Some(it)))
        };
        assert!(is_of(&old) || is_of(&new), "{:?}", left.keys());
    }
}

#[test]
fn two_mutation_runs_keep_all_their_verdicts_in_one_history() {
    if !full() {
        return;
    }
    let mut project = walk();
    // The slow run's tests wait for a file, so that the other runs from start to end meanwhile.
    let slow = "package walk; public class SlowTest { @org.junit.Test public void second() throws Exception {
      if (Steps.second() != 2) {
        new java.io.File(\"waiting\").createNewFile();
        while (!new java.io.File(\"go\").exists()) Thread.sleep(20);
      }
    } }";
    project.test_source("walk/SlowTest.java", slow).javac(&[]);
    for class in ["walk.SlowTest", "walk.OtherTest"] {
        run(&mut tests(&project, &[], class));
    }
    project
        .property("mutation.history", "history.jsonl")
        .property("mutation.timeout", "300");
    let mut slow = project.command("mutate --operators PRIMITIVE_RETURNS --threads 1");
    scope(|scope| {
        let slow = scope.spawn(|| run(&mut slow));
        let start = Instant::now();
        while !project.path("waiting").exists() && !slow.is_finished() {
            assert!(start.elapsed() < Duration::from_secs(200));
            sleep(Duration::from_millis(20));
        }
        let same_folder = capture(&mut project.command("mutate"));
        let records = project.project.output.join("records");
        project.project.output = project.path("target/other");
        fs::create_dir_all(project.path("target/other/records")).unwrap();
        for record in files_under(&records, "record") {
            fs::copy(
                &record,
                project
                    .path("target/other/records")
                    .join(record.file_name().unwrap()),
            )
            .unwrap();
        }
        let other_folder = capture(&mut project.command("mutate --operators MATH"));
        let was_waiting = !slow.is_finished();
        project.file("go", "");
        assert_says(&same_folder, 2, &["another run of `mutate`"]);
        assert!(
            other_folder.status.success() && was_waiting,
            "{other_folder}"
        );
    });
    let history = fs::read_to_string(project.path("history.jsonl")).unwrap();
    assert_eq!(history.lines().count(), 1 + 3 + 1, "{history}");
}

#[test]
fn a_build_that_starts_during_anothers_report_waits_until_the_records_are_read() {
    if !full() {
        return;
    }
    let project = walk();
    run(&mut tests(&project, &[], "walk.StepsTest"));
    // `report` reads this first, and stays in it for as long as it is open.
    let pipe = project.project.output.join("records/0.record");
    run(std::process::Command::new("mkfifo").arg(&pipe));
    let (mut report, mut prepare) = (project.command("report"), project.command("prepare"));
    scope(|scope| {
        scope.spawn(|| run(&mut report));
        let open = File::create(&pipe).unwrap();
        let prepare = scope.spawn(|| run(&mut prepare));
        sleep(Duration::from_secs(3));
        let has_waited = !prepare.is_finished();
        drop(open);
        assert!(has_waited);
    });
    assert_eq!(reported(&project), ["first", "second"]);
    assert!(files_under(&project.project.output, "record").is_empty());
}
