//! A small run with one of everything.

use std::collections::BTreeMap;

use pickglass_record::{
    ClassId, Container, ContainerKind, Definition, Ending, Jvm, Outcome, Point, PointId, Run, Site,
    Test,
};
use pickglass_report::wire::{Kind, Line, Place, Since};
use pickglass_report::{Draft, Gap, Id, Pair, Report, SourceTexts};

pub const TANK: &str = "src/farm/Tank.java";
pub const GUARD: &str = "src/farm/Guard.aj";
pub const MARKUP: &str = "</script><!--<script><img src=x onerror=alert(1)>";

const TANK_TEXT: &str = r#"class Tank {
  void fill() { level = 9; } // </script><!--<script><img src=x onerror=alert(1)>
  void drain() { level = 0; }
  int level() { return level; }
  boolean empty() { return level == 0 ? true : false; }
  void open() { valve = "open"; }
  String valve() { return valve; }
}
"#;
const GUARD_TEXT: &str = "aspect Guard {\n  after(Tank t): target(t) { log(t.level); }\n}\n";

pub fn sources() -> SourceTexts<'static> {
    SourceTexts::from([(TANK, TANK_TEXT), (GUARD, GUARD_TEXT)])
}

pub fn place(file: &str, line: u32) -> Place {
    Place {
        file: file.to_owned(),
        line,
    }
}

pub fn test(name: &str, outcome: Outcome, hits: &[u32]) -> Test {
    let hits = hits.iter().copied().map(PointId).collect();
    Test {
        name: name.to_owned(),
        unique_id: format!("[test:{name}]"),
        outcome,
        shared: false,
        hits,
        strain: None,
    }
}

pub fn run_of(points: u32, tests: Vec<Test>) -> Run {
    let point = |instruction| Point::Pair {
        definition: Definition::Default,
        used: Site {
            class: ClassId(0),
            method: 0,
            instruction,
        },
    };
    let jvms = vec![Jvm {
        ending: Ending::Finished,
        ..Jvm::default()
    }];
    Run {
        points: (0..points).map(point).collect(),
        tests,
        jvms,
        ..Run::default()
    }
}

pub fn run() -> Run {
    let tests = vec![
        test("farm.TankTest.drains", Outcome::Failed, &[1]),
        test("farm.TankTest.fills", Outcome::Passed, &[0, 4]),
        test(
            &format!("farm.TankTest.odd{MARKUP}"),
            Outcome::Passed,
            &[0, 3],
        ),
    ];
    let initializer = Container {
        kind: ContainerKind::Initializer,
        name: "farm.Tank".to_owned(),
        during: Vec::new(),
        hits: vec![PointId(2)],
    };
    Run {
        containers: vec![initializer],
        ..run_of(5, tests)
    }
}

pub fn gap(analysis: &str, member: &str, methods: &[&str]) -> Gap {
    Gap {
        class: "farm.Tank".to_owned(),
        member: Some(member.to_owned()),
        key: member.to_owned(),
        analysis: analysis.to_owned(),
        at: place(TANK, 8),
        reason: "it is too large".to_owned(),
        methods: methods.iter().map(|&method| method.to_owned()).collect(),
    }
}

/// Three of seven required pairs are covered, and one more ran unpredicted.
pub fn draft(run: &Run) -> Draft {
    let mut draft = Draft::new("farm", run);
    let pair = |key, variable, kind, def, (file, line), points| Pair {
        key,
        variable,
        kind,
        def: place(TANK, def),
        used: place(file, line),
        predicted: key != "surprise",
        points,
    };
    let (level, valve) = ("farm.Tank.level", "farm.Tank.valve");
    draft.set_dataflow([
        pair("open-valve", valve, Kind::Class, 6, (TANK, 7), &[]),
        pair(
            "fill-level",
            level,
            Kind::Class,
            2,
            (TANK, 4),
            &[PointId(0), PointId(4)],
        ),
        pair("fill-empty", level, Kind::Class, 2, (TANK, 5), &[]),
        pair(
            "fill-guard",
            level,
            Kind::Observation,
            2,
            (GUARD, 2),
            &[PointId(2)],
        ),
        pair("drain-level", level, Kind::Class, 3, (TANK, 4), &[]),
        pair(
            "drain-empty",
            level,
            Kind::Class,
            3,
            (TANK, 5),
            &[PointId(1)],
        ),
        pair("drain-guard", level, Kind::Observation, 3, (GUARD, 2), &[]),
        pair("surprise", level, Kind::Class, 1, (TANK, 4), &[PointId(3)]),
    ]);
    let line = |line| Line {
        line,
        ran: line < 6,
        branches_taken: u32::from(line == 5),
        branches_missed: u32::from(line == 5),
    };
    draft.set_lines([(
        "farm/Tank.java",
        TANK.to_owned(),
        (2..=7).map(line).collect(),
    )]);
    draft.add_gap(gap("lines", "huge", &["huge"]));
    draft
}

pub fn ignoring(ids: &[Id]) -> Report {
    let reasons: BTreeMap<_, _> = ids
        .iter()
        .map(|&id| (id, "cannot happen".to_owned()))
        .collect();
    draft(&run()).finish(10, &reasons).0
}

pub fn report() -> Report {
    ignoring(&[])
}

pub fn pair_id(key: &str) -> Id {
    Id::of("association", &[key])
}

/// The report as it would be with `since`, if these lines of one file had changed.
pub fn changed(mut report: Report, file: &str, lines: [u32; 2]) -> Report {
    let mut since = Since {
        reference: "origin/main".to_owned(),
        commit: "0123456789".repeat(4),
        files: BTreeMap::from([(file.to_owned(), vec![lines])]),
        ..Since::default()
    };
    since.count(&report);
    report.since = Some(since);
    report
}
