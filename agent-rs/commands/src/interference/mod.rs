//! Turns the findings of interference into the report's section.

mod files;

use std::collections::{BTreeMap, BTreeSet};

use pickglass_interference::{Class, Finding, Picture, Verdict};
use pickglass_report::Id;
use pickglass_report::wire::{self, Origin, Place};

pub(crate) use self::files::{Request, check_files};

/// A join point, before it has a verdict or its advice has classes.
pub(crate) struct Shared {
    pub(crate) id: Id,
    pub(crate) name: String,
    pub(crate) at: Place,
    pub(crate) origin: Origin,
    pub(crate) advice: Vec<wire::SharedAdvice>,
}

#[derive(Default)]
pub(crate) struct Section {
    section: wire::Interference,
    groups: BTreeSet<Id>,
}

impl Section {
    /// `suggest` says what to declare for an order.
    pub(crate) fn add(
        &mut self,
        shared: Shared,
        finding: &Finding,
        suggest: impl Fn(&[usize]) -> String,
    ) {
        let Shared {
            id,
            name,
            at,
            origin,
            mut advice,
        } = shared;
        for (advice, class) in advice.iter_mut().zip(&finding.classes) {
            advice.class = match class {
                Class::Spectative => wire::AdviceClass::Spectative,
                Class::Regulative => wire::AdviceClass::Regulative,
                Class::Invasive => wire::AdviceClass::Invasive,
            };
        }
        let (verdict, word, witness, reason) = match &finding.verdict {
            Verdict::Commutes => (wire::Verdict::Commutes, "commutes", None, None),
            Verdict::Interferes(it) => (wire::Verdict::Interferes, "interferes", Some(it), None),
            Verdict::Unknown(it) => (wire::Verdict::Unknown, "unknown", None, Some(it.clone())),
        };
        // An id must not change when the weaver picks another order.
        let mut key = Vec::from_iter(advice.iter().map(|it| it.id.to_string()));
        key.sort();
        key.extend([word.to_owned(), finding.is_ordered.to_string()]);
        let group = Id::of("order", &Vec::from_iter(key.iter().map(String::as_str)));
        if self.groups.insert(group) {
            self.section.groups.push(drawn(group, &finding.picture));
        }
        let cases = finding.cases.iter().map(|it| wire::Case {
            conditions: by_name(&it.conditions),
            outcomes: it.outcomes,
            exact: it.is_exact,
        });
        self.section.join_points.push(wire::SharedJoinPoint {
            cases: cases.collect(),
            suggestion: witness
                .filter(|_| !finding.is_ordered)
                .map(|it| suggest(&it.orders[0])),
            witness: witness.map(|it| wire::Witness {
                conditions: by_name(&it.conditions),
                values: by_name(&it.difference.values),
                orders: (it.orders.each_ref())
                    .map(|order| order.iter().map(|&it| advice[it].name.clone()).collect()),
                subject: it.difference.subject.clone(),
                results: it.difference.results.clone(),
                examples: it.difference.examples.clone(),
            }),
            ordered: finding.is_ordered,
            ignored: None,
            id,
            name,
            at,
            origin,
            group,
            advice,
            verdict,
            reason,
        });
    }

    pub(crate) fn finish(self) -> wire::Interference {
        self.section
    }
}

/// Two things may read alike, as fields of two classes with one simple name do.
fn by_name<T: Clone>(items: &[(String, T)]) -> BTreeMap<String, T> {
    let mut all = BTreeMap::new();
    for (name, value) in items {
        let mut name = name.clone();
        while all.contains_key(&name) {
            name.push('\'');
        }
        all.insert(name, value.clone());
    }
    all
}

fn drawn(id: Id, picture: &Picture) -> wire::Group {
    let transitions = picture.transitions.iter().map(|it| wire::Transition {
        from: it.from as u32,
        to: it.to as u32,
        advice: it.advice.map(|it| it as u32),
        conditions: by_name(&it.conditions),
        paths: it.paths,
    });
    wire::Group {
        id,
        states: picture.stages.iter().map(|it| it.result.clone()).collect(),
        transitions: transitions.collect(),
        whole: picture.is_whole,
    }
}
