//! Generated runs read back as they were written, however their tests are spread over JVMs.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use pickglass_record::{ClassId, Jvm, Outcome, Point, Site, Test, Writer, read};

/// A class's number, then a method and an instruction. The numbers need every length of varint.
type Hit = (u8, u16, u32);

fn stretch(class: ClassId, (_, method, instruction): Hit) -> Point {
    let start = Site {
        class,
        method,
        instruction,
    };
    Point::Stretch {
        start,
        end: !instruction,
    }
}

#[test]
fn each_test_has_the_hits_that_any_jvm_wrote_for_it() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let folder = tempfile::tempdir().unwrap();
        let mut expected = BTreeMap::<String, (Outcome, BTreeSet<Hit>)>::new();
        for _ in 0..random.usize(1..4) {
            let mut writer = Writer::create(folder.path(), &Jvm::default()).unwrap();
            let mut classes = BTreeMap::new();
            for _ in 0..random.usize(..6) {
                let name = random.choice(["", "a", "größe[1]", "\0\r\n"]).unwrap();
                let outcomes = [Outcome::Skipped, Outcome::Passed, Outcome::Failed];
                let outcome = random.choice(outcomes).unwrap();
                let known = expected.entry(name.to_owned());
                let known = known.or_insert((outcome, BTreeSet::new()));
                known.0 = known.0.max(outcome);
                let hits = (0..random.usize(..200)).map(|_| {
                    let hit = (
                        random.u8(..5),
                        random.u16(..) >> random.u8(..16),
                        random.u32(..) >> random.u8(..32),
                    );
                    known.1.insert(hit);
                    // Two classes have each name.
                    let class = (classes.entry(hit.0))
                        .or_insert_with(|| writer.class(&format!("C{}", hit.0 / 2), &[hit.0]));
                    writer.point(stretch(*class, hit))
                });
                let test = Test {
                    name: name.to_owned(),
                    unique_id: name.to_owned(),
                    outcome,
                    shared: false,
                    hits: hits.collect(),
                    strain: None,
                };
                writer.test(&test);
            }
            writer.flush().unwrap();
        }

        let run = read(&[folder.path()]).unwrap();
        let hit = |point: Point| {
            let Point::Stretch { start, .. } = point else {
                panic!("{point:?}");
            };
            let class = run.classes[start.class.0 as usize].bytes[0];
            let hit = (class, start.method, start.instruction);
            assert_eq!(point, stretch(start.class, hit));
            hit
        };
        let found = run.tests.iter().map(|test| {
            let hits = test.hits.iter().map(|it| hit(run.points[it.0 as usize]));
            (test.name.clone(), (test.outcome, hits.collect()))
        });
        assert_eq!(BTreeMap::from_iter(found), expected, "seed {seed}");
    }
}
