//! A disk that takes no more, and a folder that takes nothing.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use pickglass_testkit::{Finished, capture, files_under, full, run};

use super::{REPORTS, assert_says, names, reported, shelf, tests, walk};

fn under(wrapper: &[&str], command: &Command) -> Finished {
    let mut wrapped = Command::new(wrapper[0]);
    wrapped
        .args(&wrapper[1..])
        .arg(command.get_program())
        .args(command.get_args());
    capture(wrapped.current_dir(command.get_current_dir().unwrap_or("/".as_ref())))
}

/// A write that would take a file past so many blocks of 512 bytes fails, part of the way through,
/// as on a full disk. The native library must already be in its cache.
fn with_room(blocks: usize, command: &Command) -> Finished {
    let script = format!(r#"ulimit -f {blocks} && JAVA_TOOL_OPTIONS=-XX:-UsePerfData exec "$@""#);
    under(&["sh", "-c", &script, "sh"], command)
}

/// Root writes where it likes, unless it gives that right up.
fn bound_by_modes(command: &Command) -> Finished {
    match run(Command::new("id").arg("-u")).stdout.trim() {
        "0" => under(
            &[
                "setpriv",
                "--bounding-set=-dac_override",
                "--inh-caps=-dac_override",
            ],
            command,
        ),
        _ => under(&["env"], command),
    }
}

#[test]
fn a_report_that_does_not_fit_leaves_the_good_one_and_says_that_it_is_old() {
    let project = walk();
    run(&mut tests(&project, &[], "walk.OtherTest"));
    project.report();
    let good = shelf(&project);
    assert_eq!(names(&project), REPORTS);

    run(&mut tests(&project, &[], "walk.StepsTest"));
    // There is room for every report but the page.
    let blocks = good["report.html"].len() / 512 - 1;
    assert!(good["report.json"].len() * 4 < blocks * 512);
    let failed = with_room(blocks, &project.command("report"));
    assert_says(
        &failed,
        2,
        &["cannot write", "report.html", "are the old ones"],
    );
    assert!(shelf(&project) == good);
    project.report();
    assert_eq!(reported(&project), ["first", "second"]);

    // In a build, `prepare` has put the good one aside.
    let good = shelf(&project);
    project.pickglass("prepare").succeeded();
    run(&mut tests(&project, &[], "walk.OtherTest"));
    assert_says(
        &with_room(blocks, &project.command("report")),
        2,
        &["previous.html"],
    );
    project.pickglass("prepare").succeeded();
    let kept = shelf(&project);
    assert_eq!(names(&project), ["previous.html", "previous.json"]);
    assert!(
        kept["previous.html"] == good["report.html"]
            && kept["previous.json"] == good["report.json"]
    );
}

#[test]
fn a_record_that_does_not_fit_keeps_its_finished_tests_and_fails_none() {
    if !full() {
        return;
    }
    let mut project = walk();
    let many = String::from_iter(
        (100..200).map(|it| format!("@org.junit.Test public void t{it}() {{ Steps.first(); }}")),
    );
    (project.test_source(
        "walk/Many.java",
        &format!("package walk; public class Many {{ {many} }}"),
    ))
    .javac(&[]);
    run(&mut tests(&project, &[], "walk.Many"));
    let record = files_under(&project.project.output, "record").remove(0);
    let half = fs::metadata(&record).unwrap().len() as usize / 1024;
    fs::remove_file(record).unwrap();

    let finished = with_room(half, &tests(&project, &[], "walk.Many"));
    assert_says(
        &finished,
        0,
        &["OK (100 tests)", "the rest of this run is not recorded"],
    );
    assert_says(
        &project.pickglass("report"),
        0,
        &["1 test JVM was cut short"],
    );
    assert!((30..60).contains(&reported(&project).len()));
}

#[test]
fn a_read_only_folder_keeps_its_report_and_fails_no_test() {
    let project = walk();
    run(&mut tests(&project, &[], "walk.StepsTest"));
    project.report();
    let good = shelf(&project);
    let output = &project.project.output;
    let set_mode = |mode| {
        for folder in [output, &output.join("records")] {
            fs::set_permissions(folder, Permissions::from_mode(mode)).unwrap();
        }
    };
    set_mode(0o555);
    let [report, prepare, tested] = [
        project.command("report"),
        project.command("prepare"),
        tests(&project, &[], "walk.OtherTest"),
    ]
    .map(|command| bound_by_modes(&command));
    set_mode(0o755);
    assert_says(
        &report,
        2,
        &["cannot write", "Permission denied", "are the old ones"],
    );
    assert_says(&prepare, 2, &["Permission denied", "are the old ones"]);
    assert_says(
        &tested,
        0,
        &[
            "OK (1 test)",
            "Permission denied",
            "the tests run unmeasured",
        ],
    );
    assert!(shelf(&project) == good);
    project.report();
    assert_eq!(reported(&project), ["first", "second"]);
}

#[test]
fn settings_that_do_not_fit_stay_as_they_were() {
    let mut project = walk();
    run(&mut tests(&project, &[], "walk.StepsTest"));
    let listed = run(&mut project.command("mutate --list")).stdout;
    let mark = project.command(&format!("mark {} --reason same", &listed[..16]));
    let settings = "# a comment that is worth keeping\n".repeat(100);
    let (real, link) = (
        project.path("shared/all.toml"),
        project.path("pickglass.toml"),
    );
    project.file("shared/all.toml", &settings);
    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();

    assert_says(
        &with_room(2, &mark),
        2,
        &["cannot write", "the file is unchanged"],
    );
    assert_eq!(fs::read_to_string(&real).unwrap(), settings);
    assert_eq!(fs::read_dir(project.path("shared")).unwrap().count(), 1);

    with_room(100, &mark).succeeded();
    assert!(link.is_symlink() && fs::read_to_string(&real).unwrap().contains("[[ignore]]"));
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn a_history_that_does_not_fit_keeps_its_verdicts() {
    if !full() {
        return;
    }
    let project = walk();
    run(&mut tests(&project, &[], "walk.StepsTest"));
    project.mutate("--operators MATH");
    // Verdicts on mutants that are gone make the history the largest file that a run writes.
    let file = project.project.output.join("mutation/history.jsonl");
    let mut history = fs::read_to_string(&file).unwrap();
    let entry = history.lines().nth(1).unwrap().to_owned();
    let id = entry.split('"').nth(3).unwrap();
    history.extend((0..10_000).map(|it| entry.replace(id, &format!("{it:016x}")) + "\n"));
    while history.len() % 512 < 300 {
        history += &(entry.replace(id, &format!("{:016x}", history.len())) + "\n");
    }
    fs::write(&file, &history).unwrap();
    let verdicts = || {
        let text = fs::read_to_string(&file).unwrap();
        text.lines().filter(|it| it.ends_with('}')).count()
    };
    let (before, mutate) = (verdicts(), project.command("mutate --threads 1"));

    let rewriting = with_room(history.len() / 512, &mutate);
    assert_says(&rewriting, 2, &["cannot write", "history.jsonl"]);
    assert!(fs::read_to_string(&file).unwrap() == history);
    assert_eq!(names(&project), ["previous.html", "previous.json"]);

    let appending = with_room(history.len() / 512 + 1, &mutate);
    assert_says(
        &appending,
        2,
        &["history.jsonl", "the verdicts in it are kept"],
    );
    assert!(verdicts() >= before);
    let mutants = project.mutate("");
    assert_eq!(verdicts(), before + mutants.len() - 1);
    assert!(files_under(&project.project.output, "tmp").is_empty());
}
