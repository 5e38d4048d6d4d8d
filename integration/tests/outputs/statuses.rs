//! How points add up, in a record that is written here for a real class.

use std::fs;

use pickglass_classfile::ClassFile;
use pickglass_integration::Scratch;
use pickglass_record::{
    AssertionId, ClassId, Container, ContainerKind, Loss, MethodName, Outcome, Point, PointId,
    RecordedClass, Run, Site, Test, Unmeasured,
};
use pickglass_state::outputs::candidates;
use pickglass_state::{Check, Execution, Owner, Status};

use crate::measured;

const SOURCE: &str = "package shop;
class Cases {
  int copied;
  void tidy(Runnable work) { try { work.run(); } finally { copied = 1; } }
  int guessed() { return 1; }
  int inSetUp() { return 1; }
  int lostButChecked() { return 1; }
  int lost() { return 1; }
  int large() { return 1; }
  int ran() { return 1; }
  int idle() { return 1; }
}";

#[test]
fn a_check_wins_over_a_loss_and_a_loss_over_an_execution() {
    let mut scratch = Scratch::new();
    scratch.main_source("shop/Cases.java", SOURCE).javac(&[]);
    let bytes = fs::read(scratch.path("target/classes/shop/Cases.class")).unwrap();
    let class = ClassFile::parse(&bytes).unwrap();
    let site = |name: &str, copy: usize| {
        let method = class.methods().iter().find(|it| it.name() == name).unwrap();
        Site {
            class: ClassId(0),
            method: method.index().0,
            instruction: candidates(&class, method, &method.code().unwrap().unwrap())[copy].0,
        }
    };
    let executed = |output, depth| Point::Executed { output, depth };
    let checked = |output, by, approximate| Point::Checked {
        output,
        by: AssertionId(by),
        approximate,
    };
    let lost = |output, why| Point::Lost { output, why };
    let of_test = [
        executed(site("tidy", 0), 3),
        executed(site("tidy", 1), 2),
        checked(site("tidy", 0), 0, true),
        checked(site("tidy", 1), 0, false),
        checked(site("tidy", 1), 1, true),
        checked(site("guessed", 0), 0, true),
        lost(site("lostButChecked", 0), Loss::Unprobed),
        executed(site("lost", 0), 1),
        lost(site("lost", 0), Loss::Memory),
        executed(site("ran", 0), 1),
    ];
    let of_container = [
        executed(site("tidy", 0), 5),
        checked(site("inSetUp", 0), 1, false),
        checked(site("lostButChecked", 0), 1, false),
    ];
    let points = [&of_test[..], &of_container].concat();
    let hits: Vec<_> = (0..points.len() as u32).map(PointId).collect();
    let (test_hits, container_hits) = hits.split_at(of_test.len());
    let unprobed = |analysis: &str, name: &str| Unmeasured {
        analysis: analysis.to_owned(),
        class: class.name().to_owned(),
        method: Some(MethodName {
            name: name.to_owned(),
            descriptor: "()I".to_owned(),
        }),
        reason: "it is too large".to_owned(),
    };
    let run = Run {
        classes: vec![RecordedClass {
            name: class.name().to_owned(),
            bytes: bytes.clone(),
        }],
        points,
        tests: vec![Test {
            name: "shop.CasesTest.all".to_owned(),
            unique_id: "all".to_owned(),
            outcome: Outcome::Passed,
            shared: false,
            hits: test_hits.to_vec(),
            strain: None,
        }],
        containers: vec![Container {
            kind: ContainerKind::TestClass,
            name: "shop.CasesTest".to_owned(),
            during: Vec::new(),
            hits: container_hits.to_vec(),
        }],
        unmeasured: vec![unprobed("state", "large"), unprobed("dataflow", "ran")],
        ..Run::default()
    };

    let outputs = measured::outputs(&scratch, &run, true);
    let outputs: Vec<_> = outputs.into_iter().map(|each| each.output).collect();
    let verdicts = (outputs.iter()).map(|it| (&*it.name, it.status, it.approximate));
    assert_eq!(
        Vec::from_iter(verdicts),
        [
            ("shop.Cases.copied", Status::Checked, false),
            ("shop.Cases.guessed", Status::Checked, true),
            ("shop.Cases.inSetUp", Status::Checked, false),
            ("shop.Cases.lostButChecked", Status::Checked, false),
            ("shop.Cases.lost", Status::Unmeasured, false),
            ("shop.Cases.large", Status::Unmeasured, false),
            ("shop.Cases.ran", Status::Unchecked, false),
            ("shop.Cases.idle", Status::Unexecuted, false),
        ]
    );
    let reasons = Vec::from_iter(outputs.iter().filter_map(|it| it.reason.as_deref()));
    assert!(
        matches!(reasons[..], [memory, "it is too large"] if memory.contains("max-label-memory")),
        "{reasons:?}"
    );
    let (test, container) = (Owner::Test(0), Owner::Container(0));
    assert_eq!(outputs[4].lost_by, [test]);
    assert_eq!(
        outputs[0].executed_by,
        [(test, 2), (container, 5)].map(|(owner, depth)| Execution { owner, depth })
    );
    assert_eq!(
        outputs[0].checked_by,
        [(0, false), (1, true)].map(|(by, approximate)| Check {
            owner: test,
            by: AssertionId(by),
            approximate
        })
    );
}
