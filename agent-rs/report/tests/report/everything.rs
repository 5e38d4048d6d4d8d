//! The samples of all the analyses, as one report.

use pickglass_report::wire::{Mutant, MutantStatus, Place};
use pickglass_report::{Id, Report, SourceTexts};

use crate::large::add_mutants;
use crate::orders::ORDER;
use crate::sample::{MARKUP, TANK, place};
use crate::{advice, contracts, interference, orders, sample};

pub fn mutant(key: &str, member: &str, at: Place, status: MutantStatus) -> Mutant {
    let (class, member) = member.rsplit_once('.').unwrap();
    Mutant {
        id: Id::of("mutant", &[key]),
        operator: "MATH".to_owned(),
        fault_types: Vec::new(),
        at,
        class: class.to_owned(),
        in_aspect: false,
        member: member.to_owned(),
        descriptor: None,
        description: format!("`{key}` is negated"),
        diff: Some(format!("--- a\n+++ b\n@@ -999 +999 @@\n-{key}\n+!{key}\n")),
        status,
        killed_by: Vec::new(),
        covered_by: None,
        tests_run: 2,
        reason: None,
        ignored: None,
    }
}

pub fn report() -> Report {
    let mut all = sample::report();
    let (shop, advised) = (orders::report(), advice::ignoring(&[]));
    let (shared, drawn) = (interference::ignoring(&[]), contracts::ignoring(&[]));
    let mut state = shop.state.unwrap();
    let mut idle = state.by_test[0].clone();
    idle.tests = all.tests.iter().map(|it| it.id).collect();
    state.by_test.push(idle);
    all.tests.extend(shop.tests);
    all.containers.extend(shop.containers);
    (all.state, all.summary.state) = (Some(state), shop.summary.state);
    (all.advice, all.summary.advice) = (advised.advice, advised.summary.advice);
    (all.interference, all.summary.interference) =
        (shared.interference, shared.summary.interference);
    (all.contracts, all.summary.contracts) = (drawn.contracts, drawn.summary.contracts);
    all.lines.as_mut().unwrap().files[0].lines[0].branches_missed = 1;
    let mutants = vec![
        mutant(
            MARKUP,
            "shop.Order.coupon",
            place(ORDER, 5),
            MutantStatus::Survived,
        ),
        mutant(
            "level",
            "farm.Tank.level",
            place(TANK, 4),
            MutantStatus::Survived,
        ),
        mutant(
            "total",
            "shop.Order.total",
            place(ORDER, 7),
            MutantStatus::Killed,
        ),
    ];
    add_mutants(&mut all, mutants);
    all
}

/// With another text wherever the samples have markup in a name or a message.
pub fn with_text(text: &str) -> Report {
    let json = String::from_utf8(report().to_json()).unwrap();
    let quoted = serde_json::to_string(text).unwrap();
    serde_json::from_str(&json.replace(MARKUP, &quoted[1..quoted.len() - 1])).unwrap()
}

pub fn sources() -> SourceTexts<'static> {
    sample::sources()
        .into_iter()
        .chain(orders::sources())
        .collect()
}
