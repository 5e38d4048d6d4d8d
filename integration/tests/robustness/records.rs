//! Records that end too soon.

use std::fs;

use pickglass_integration::Report;
use pickglass_testkit::{files_under, run};

use super::{Paused, assert_says, reported, tests, walk};

#[test]
fn a_jvm_that_is_killed_in_a_test_keeps_the_tests_before() {
    let project = walk();
    drop(Paused::start(&project));
    let printed = project.pickglass("report");
    assert_says(&printed, 0, &["1 test JVM was cut short"]);
    assert!(!printed.stderr.contains("still running"), "{printed}");
    assert_eq!(reported(&project), ["first"]);
    let report = Report::read(&project.project.output);
    assert_eq!(report.json["summary"]["state"]["all"]["numerator"], 1);
    for export in ["summary.md", "report.sarif"] {
        let text = fs::read_to_string(project.project.output.join(export)).unwrap();
        assert!(text.contains("1 test JVM was cut short"), "{text}");
    }

    project.pickglass("prepare").succeeded();
    assert_eq!(
        fs::read_dir(project.project.output.join("records"))
            .unwrap()
            .count(),
        0
    );
}

#[test]
fn a_truncated_record_costs_only_what_it_lacks() {
    let project = walk();
    run(&mut tests(&project, &[], "walk.StepsTest"));
    let record = files_under(&project.project.output, "record").remove(0);
    run(&mut tests(&project, &[], "walk.OtherTest"));
    let whole = fs::read(&record).unwrap();
    let in_second_test = whole
        .windows(16)
        .position(|it| it == b"StepsTest.second")
        .unwrap();
    // The last two end within the first frame, and before the first byte.
    for (length, expected) in [
        (whole.len() - 1, &["first", "second", "third"][..]),
        (in_second_test, &["first", "third"]),
        (30, &["third"]),
        (0, &["third"]),
    ] {
        fs::write(&record, &whole[..length]).unwrap();
        assert_says(
            &project.pickglass("report"),
            0,
            &["1 test JVM was cut short"],
        );
        assert_eq!(reported(&project), expected, "{length} bytes");
    }
}
