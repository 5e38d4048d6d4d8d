//! The expected values follow from the sources in `integration/stored/lift`.

use pickglass_record::{ContainerKind, Ending, Loss, Point};
use serde_json::Value;

use crate::samples::{RECORD, RECORDS, WEAVER_RECORD, recorded, text};

/// Each item as `show` has it, if `show` wants it.
fn shown(items: &[Value], show: impl Fn(&Value) -> Option<String>) -> Vec<String> {
    let mut shown = Vec::from_iter(items.iter().filter_map(show));
    shown.sort();
    shown
}

#[test]
fn every_kind_of_frame_is_read() {
    for ((_, tests), (_, weaver)) in RECORD.samples().iter().zip(WEAVER_RECORD.samples()) {
        let mut scratch = recorded(tests);
        scratch.file(&format!("{RECORDS}/weaver.record"), weaver);
        let run = pickglass_record::read(&[scratch.path(RECORDS)]).unwrap();
        assert_eq!(run.jvms.len(), 2);
        for jvm in &run.jvms {
            assert_eq!(jvm.ending, Ending::Finished);
            assert!(jvm.java_home.ends_with("/jdk"), "{jvm:?}");
        }
        let weaver = run.jvms.iter().find_map(|it| it.weaver.as_ref()).unwrap();
        assert_eq!(weaver.flags, ["-javaagent:weaver.jar"]);
        assert_eq!(weaver.class_path, "target/classes");
        let flags = Vec::from_iter(run.jvms.iter().flat_map(|it| &it.module_flags));
        assert_eq!(flags, ["--module-path=modules"]);

        let classes = Vec::from_iter(run.classes.iter().map(|it| &it.name[5..]));
        let names = ["Ceiling", "Door", "Fares", "Lift", "Mezzanine", "Sign"];
        assert_eq!(classes, names);
        assert_eq!(run.bystanders[0].name, "lift/Porter");
        assert_eq!(run.chains[0].method.name, "single");
        assert_eq!(run.unmeasured[0].class, "lift/Sign");
        assert_eq!(run.contract_files[0].path, "src/test/contracts/trip.puml");
        let is_set_up = |it: &pickglass_record::Container| {
            (it.kind, &*it.name) == (ContainerKind::TestClass, "lift.LiftTest")
        };
        assert!(run.containers.iter().any(is_set_up));
        let is_lost = |it: &Point| matches!(it, Point::Lost { why, .. } if *why == Loss::Unprobed);
        assert!(run.points.iter().any(is_lost));
    }
}

#[test]
fn a_report_is_made_from_a_stored_record() {
    for (_, record) in RECORD.samples() {
        let scratch = recorded(&record);
        let said = scratch.pickglass("report").succeeded();
        assert!(!said.output().contains("damaged"), "{said}");
        let report = pickglass_integration::Report::read(&scratch.project.output);
        assert_eq!(
            shown(report.tests(), |it| {
                let strain = it["strain"].as_str().unwrap_or("-");
                Some(format!(
                    "{} {} {strain}",
                    text(&it["name"]),
                    text(&it["outcome"])
                ))
            }),
            [
                "lift.FaresTest.goesPastTheProxy passed -",
                "lift.FaultTest.overflows failed stack-overflow",
                "lift.FaultTest.violates failed -",
                "lift.LiftTest.rests skipped -",
                "lift.LiftTest.rises passed -",
                "lift.LiftTest.shows passed -",
            ]
        );

        // No test asks for a floor above the ninth.
        let mut files = report.list("/lines/files").iter();
        let ceiling = files.find(|it| text(&it["file"]).ends_with("Ceiling.aj"));
        let lines = ceiling.unwrap()["lines"].as_array().unwrap();
        let line = |number: u64| lines.iter().find(|it| it["line"] == number).unwrap();
        assert_eq!([5, 6, 8].map(|it| &line(it)["ran"]), [true, false, true]);
        assert_eq!(line(5)["branchesMissed"], 1);

        assert_eq!(
            report.covered_pairs("lift.Lift.floor"),
            [(5, 9), (13, 9), (13, 14), (13, 27)]
        );
        assert_eq!(
            report.tests_covering("lift.Lift.floor", (13, 9)),
            ["lift.FaultTest.violates"]
        );

        let output = |name: &str| report.outputs().iter().find(|it| it["name"] == name);
        let check = &output("lift.Lift.go").unwrap()["checkedBy"][0];
        assert_eq!(report.test_name(&check["test"]), "lift.LiftTest.rises");
        assert_eq!(check["at"]["line"], 19);
        assert_eq!(output("lift.Door.closed").unwrap()["status"], "unchecked");
        assert_eq!(output("lift.Sign.of").unwrap()["status"], "unmeasured");

        assert_eq!(
            shown(report.applications(), |it| {
                let (name, status) = (text(&it["advice"]["name"]), text(&it["status"]));
                Some(format!(
                    "{name} {status} {}",
                    it["bypasses"][0]["at"]["line"]
                ))
            }),
            [
                "@Cacheable ran 12",
                "lift.Ceiling.around#1 ran null",
                "lift.Mezzanine.around#1 ran null"
            ]
        );
        let shared = report.list("/interference/joinPoints");
        assert_eq!(shared[0]["verdict"], "interferes");

        let [violation] = report.list("/contracts/violations") else {
            panic!("not one violation");
        };
        assert_eq!(
            report.test_name(&violation["test"]),
            "lift.FaultTest.violates"
        );
        assert_eq!(violation["at"]["line"], 9);
        assert_eq!(
            shown(report.list("/contracts/contracts/0/items"), |it| {
                (it["kind"] == "value")
                    .then(|| format!("{} {}", text(&it["name"]), text(&it["status"])))
            }),
            ["high = false covered", "high = true missed"]
        );
    }
}
