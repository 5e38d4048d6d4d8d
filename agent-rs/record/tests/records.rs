//! Writing, damaging, reading and merging records.

use std::fs;
use std::path::{Path, PathBuf};

use pickglass_record::{
    Assertion, AssertionId, ClassId, Container, ContainerKind, Crossing, Definition, Ending, Error,
    Jvm, Loss, MemberName, Outcome, Point, PointId, Run, Site, Strain, Test, Writer, discard,
    discard_reported, mark_reported, read,
};
use tempfile::tempdir;

fn site(class: ClassId) -> Site {
    Site {
        class,
        method: 1,
        instruction: 300,
    }
}

fn test(name: &str, outcome: Outcome, hits: Vec<PointId>) -> Test {
    Test {
        name: name.into(),
        unique_id: format!("[{name}]"),
        outcome,
        shared: false,
        hits,
        strain: None,
    }
}

/// A record in which each test hits one class of its own. Also gives the length after each test.
fn record(folder: &Path, tests: &[(&str, &str, Outcome)]) -> (PathBuf, Vec<usize>) {
    let mut writer = Writer::create(folder, &Jvm::default()).unwrap();
    let mut lengths = Vec::new();
    for (name, class, outcome) in tests {
        let class = writer.class(class, class.as_bytes());
        let pair = Point::Pair {
            definition: Definition::Write(site(class)),
            used: site(class),
        };
        let hit = writer.point(pair);
        writer.test(&test(name, *outcome, vec![hit]));
        writer.flush().unwrap();
        lengths.push(fs::read(writer.path()).unwrap().len());
    }
    writer.finish();
    writer.flush().unwrap();
    (writer.path().to_owned(), lengths)
}

const TWO: &[(&str, &str, Outcome)] = &[("a", "X", Outcome::Passed), ("b", "Y", Outcome::Passed)];

fn classes_hit<'a>(run: &'a Run, test: &Test) -> Vec<&'a str> {
    let class = |hit: &PointId| match run.points[hit.0 as usize] {
        Point::Pair { definition, used } => {
            assert_eq!(definition, Definition::Write(used));
            run.classes[used.class.0 as usize].name.as_str()
        }
        other => panic!("{other:?} was never written"),
    };
    test.hits.iter().map(class).collect()
}

#[test]
fn merging_does_not_depend_on_the_order_of_the_files() {
    let first = [("b", "Z", Outcome::Failed), ("a", "Y", Outcome::Skipped)];
    let second = [("a", "X", Outcome::Passed), ("b", "Y", Outcome::Passed)];
    let [one, other] = [[first, second], [second, first]].map(|jvms| {
        let folder = tempdir().unwrap();
        for (index, tests) in jvms.iter().enumerate() {
            let (path, _) = record(folder.path(), tests);
            fs::rename(path, folder.path().join(format!("{index}.record"))).unwrap();
        }
        read(&[folder.path()]).unwrap()
    });
    assert_eq!(one, other);
    assert_eq!(
        (one.classes.len(), one.points.len(), one.jvms.len()),
        (3, 3, 2)
    );
    let tests: Vec<_> = one
        .tests
        .iter()
        .map(|it| (it.outcome, classes_hit(&one, it)))
        .collect();
    assert_eq!(
        tests,
        [
            (Outcome::Passed, vec!["X", "Y"]),
            (Outcome::Failed, vec!["Y", "Z"])
        ]
    );
}

fn assertion(line: u32) -> Assertion {
    Assertion {
        class: "shop/OrderTest".into(),
        method: "totals".into(),
        source_file: Some("OrderTest.java".into()),
        line: Some(line),
    }
}

#[test]
fn checks_keep_their_classes_and_assertions_through_a_merge() {
    let folder = tempdir().unwrap();
    let jvms = [
        ("a", ["Y", "X"], [30, 10], Some(Strain::Timeout)),
        ("a", ["Z", "Y"], [20, 30], None),
        ("b", ["X", "Z"], [10, 20], None),
    ];
    for (name, classes, lines, strain) in jvms {
        let mut writer = Writer::create(folder.path(), &Jvm::default()).unwrap();
        let mut hits = Vec::new();
        for (class, line) in classes.into_iter().zip(lines) {
            let output = site(writer.class(class, class.as_bytes()));
            let (by, approximate) = (writer.assertion(&assertion(line)), line == 20);
            let (depth, why) = (line as u8, Loss::Unprobed);
            hits.push(writer.point(Point::Executed { output, depth }));
            hits.push(writer.point(Point::Checked {
                output,
                by,
                approximate,
            }));
            hits.extend((class == "X").then(|| writer.point(Point::Lost { output, why })));
        }
        writer.test(&Test {
            strain,
            ..test(name, Outcome::Failed, hits)
        });
        writer.flush().unwrap();
    }
    let run = read(&[folder.path()]).unwrap();
    assert_eq!(run.assertions, [10, 20, 30].map(assertion));
    let class = |site: Site| &run.classes[site.class.0 as usize].name;
    let describe = |hit: &PointId| match run.points[hit.0 as usize] {
        Point::Executed { output, depth } => format!("{} ran at {depth}", class(output)),
        Point::Checked {
            output,
            by,
            approximate,
        } => {
            let line = run.assertions[by.0 as usize].line.unwrap();
            format!("{} by {line} {approximate}", class(output))
        }
        Point::Lost { output, why } => format!("{} {why:?}", class(output)),
        other => panic!("{other:?} was never written"),
    };
    let hits = |test: &Test| Vec::from_iter(test.hits.iter().map(describe)).join(", ");
    assert_eq!(
        Vec::from_iter(run.tests.iter().map(hits)),
        [
            "X ran at 10, Y ran at 30, Z ran at 20, X by 10 false, Y by 30 false, Z by 20 true, X Unprobed",
            "X ran at 10, Z ran at 20, X by 10 false, Z by 20 true, X Unprobed",
        ]
    );
    assert_eq!(
        Vec::from_iter(run.tests.iter().map(|test| test.strain)),
        [Some(Strain::Timeout), None]
    );
}

#[test]
fn crossings_keep_their_meaning_through_a_merge() {
    let folder = tempdir().unwrap();
    let bypass = |line| Crossing::Bypassed {
        bean: "shop/Order".into(),
        method: MemberName {
            class: "shop/Order".into(),
            name: "pay".into(),
            descriptor: "()V".into(),
        },
        from: assertion(line),
    };
    for (name, lines) in [("a", [30, 10]), ("b", [20, 30])] {
        let mut writer = Writer::create(folder.path(), &Jvm::default()).unwrap();
        writer.bystander("shop/OrderTest", b"woven");
        let hits = lines.map(|line| writer.crossing(&bypass(line)));
        writer.test(&test(name, Outcome::Passed, hits.into()));
        writer.flush().unwrap();
    }
    let run = read(&[folder.path()]).unwrap();
    assert_eq!((run.bystanders.len(), run.crossings.len()), (1, 3));
    for (test, lines) in run.tests.iter().zip([[10, 30], [20, 30]]) {
        let crossings = test
            .hits
            .iter()
            .map(|hit| match run.points[hit.0 as usize] {
                Point::Crossed(id) => run.crossings[id.0 as usize].clone(),
                other => panic!("{other:?} was never written"),
            });
        assert_eq!(Vec::from_iter(crossings), lines.map(bypass));
    }
}

#[test]
fn a_check_by_an_undescribed_assertion_is_damage() {
    let folder = tempdir().unwrap();
    let mut writer = Writer::create(folder.path(), &Jvm::default()).unwrap();
    let output = site(writer.class("X", b"x"));
    let hit = writer.point(Point::Checked {
        output,
        by: AssertionId(0),
        approximate: false,
    });
    writer.test(&test("a", Outcome::Passed, vec![hit]));
    writer.flush().unwrap();
    assert!(matches!(
        read(&[folder.path()]).unwrap().jvms[0].ending,
        Ending::Damaged { .. }
    ));
}

#[test]
fn a_test_in_format_1_is_read() {
    let folder = tempdir().unwrap();
    let mut frame = b"\x09\0\0\0\x04\x01a\x03[a]\x01\0\0".to_vec();
    frame.extend(crc32fast::hash(&frame).to_le_bytes());
    let bytes = [&b"pickglass record\x01\0\0\0"[..], &frame].concat();
    fs::write(folder.path().join("1.record"), bytes).unwrap();
    assert_eq!(
        read(&[folder.path()]).unwrap().tests,
        [test("a", Outcome::Passed, Vec::new())]
    );
}

#[test]
fn a_containers_frames_add_up() {
    let folder = tempdir().unwrap();
    let mut writer = Writer::create(folder.path(), &Jvm::default()).unwrap();
    let class = writer.class("X", b"x");
    for end in [302, 301] {
        let hits = vec![writer.point(Point::Stretch {
            start: site(class),
            end,
        })];
        let (kind, during) = (ContainerKind::Initializer, vec![end.to_string()]);
        writer.container(&Container {
            kind,
            name: "X".into(),
            during,
            hits,
        });
    }
    writer.flush().unwrap();
    let containers = read(&[folder.path()]).unwrap().containers;
    assert_eq!(containers.len(), 1);
    assert_eq!(containers[0].hits, [PointId(0), PointId(1)]);
    assert_eq!(containers[0].during, ["301", "302"]);
}

#[test]
fn a_record_cut_anywhere_keeps_its_finished_tests() {
    let folder = tempdir().unwrap();
    let (path, lengths) = record(folder.path(), TWO);
    let bytes = fs::read(&path).unwrap();
    assert_eq!(
        read(&[folder.path()]).unwrap().jvms[0].ending,
        Ending::Finished
    );
    for cut in 0..bytes.len() {
        fs::write(&path, &bytes[..cut]).unwrap();
        let run = read(&[folder.path()]).unwrap();
        let finished = lengths.iter().filter(|length| **length <= cut).count();
        assert_eq!(
            (run.tests.len(), run.points.len()),
            (finished, finished),
            "cut at {cut}"
        );
        assert_eq!(run.jvms[0].ending, Ending::CutShort, "cut at {cut}");
    }
}

#[test]
fn damage_to_any_byte_of_a_test_is_found_and_keeps_the_tests_before() {
    let folder = tempdir().unwrap();
    let (path, lengths) = record(folder.path(), TWO);
    let bytes = fs::read(&path).unwrap();
    for place in lengths[0]..lengths[1] {
        let mut damaged = bytes.clone();
        damaged[place] ^= 0x41;
        fs::write(&path, damaged).unwrap();
        let run = read(&[folder.path()]).unwrap();
        assert_eq!(run.tests.len(), 1, "damage at {place}");
        let Ending::Damaged { file, offset } = &run.jvms[0].ending else {
            panic!("damage at {place} went unnoticed");
        };
        assert_eq!(file, &path);
        assert!((lengths[0]..=place).contains(offset));
    }
}

#[test]
fn a_hit_on_an_undescribed_point_is_damage() {
    let folder = tempdir().unwrap();
    let mut writer = Writer::create(folder.path(), &Jvm::default()).unwrap();
    writer.test(&test("a", Outcome::Passed, vec![PointId(7)]));
    writer.flush().unwrap();
    assert!(matches!(
        read(&[folder.path()]).unwrap().jvms[0].ending,
        Ending::Damaged { .. }
    ));
}

#[test]
fn an_unknown_kind_of_frame_is_passed_over() {
    let folder = tempdir().unwrap();
    let (path, lengths) = record(folder.path(), TWO);
    let expected = read(&[folder.path()]).unwrap();
    let mut frame = vec![2, 0, 0, 0, 200, b'h', b'i'];
    frame.extend(crc32fast::hash(&frame).to_le_bytes());
    let mut bytes = fs::read(&path).unwrap();
    bytes.splice(lengths[0]..lengths[0], frame);
    fs::write(&path, bytes).unwrap();
    assert_eq!(read(&[folder.path()]).unwrap(), expected);
}

#[test]
fn a_newer_format_and_a_foreign_file_are_refused() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("1.record");
    fs::write(&path, b"pickglass record\x04\0\0\0").unwrap();
    let error = read(&[folder.path()]).unwrap_err();
    assert!(
        error.to_string().contains("1.record has record format 4"),
        "{error}"
    );
    fs::write(&path, b"something else").unwrap();
    assert!(matches!(
        read(&[folder.path()]),
        Err(Error::NotARecord { .. })
    ));
}

#[test]
fn only_reported_records_are_discarded_as_reported() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    record(folder, &TWO[..1]);
    mark_reported(&pickglass_record::ended(folder).unwrap()).unwrap();
    record(folder, &TWO[1..]);
    assert_eq!(read(&[folder]).unwrap().tests.len(), 2);
    discard_reported(folder).unwrap();
    let names: Vec<_> = read(&[folder])
        .unwrap()
        .tests
        .into_iter()
        .map(|it| it.name)
        .collect();
    assert_eq!(names, ["b"]);

    fs::write(folder.join("notes.txt"), "mine").unwrap();
    discard(folder).unwrap();
    assert_eq!(read(&[folder]).unwrap(), Run::default());
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}
