//! Turns a report's items into findings: one for each cause, the most useful first.
//!
//! Every open output, pair and mutant goes to exactly one finding. The causes claim them from a
//! [`Pool`] in this order: code that never ran, an unchecked output, a read that never ran, a missed
//! def, and last the line itself.

mod advice;
mod contracts;
pub(crate) mod interference;
mod lines;
mod outputs;
mod pairs;
mod pool;
mod rank;
mod rules;
mod since;
mod stretches;

use rustc_hash::{FxHashMap, FxHashSet};

use self::pool::Pool;
use self::rank::Candidate;
use self::stretches::Stretches;
use crate::Id;
use crate::wire::{Finding, Items, Place, Related, Report, Rule, Test};

/// How many findings open the console's summary and the page.
pub(crate) const FIRST: usize = 5;

type Tests<'a> = FxHashMap<Id, &'a Test>;

impl Report {
    /// Everything that is worth doing, the most useful first. Ignored and unmeasured items are in none.
    /// With `since`, only violations and what touches a changed line.
    pub fn findings(&self) -> Vec<Finding> {
        let tests: Tests<'_> = self.tests.iter().map(|test| (test.id, test)).collect();
        let mut pool = Pool::new(self);
        let mut stretches = Stretches::new(self, &mut pool);
        let mut all = outputs::findings(self, &tests, &mut pool);
        stretches.claim_uses(&mut pool);
        all.extend(pairs::findings(&mut pool));
        all.extend(advice::findings(self, &mut stretches, &mut pool));
        all.extend(stretches.findings(&mut pool));
        all.extend(lines::findings(pool));
        all.extend(self.interference.iter().flat_map(interference::candidates));
        all.extend(contracts::findings(self, &tests));
        distinguish(&mut all);
        if let Some(since) = &self.since {
            since::retain(&mut all, self, since);
        }
        rank::order(all)
    }
}

/// Two modules may each have a class of one name, and then their items have the same ids.
fn distinguish(all: &mut [Candidate]) {
    let mut seen = FxHashSet::default();
    for Candidate { finding, .. } in all {
        while !seen.insert(finding.id) {
            finding.id = Id::of("finding", &[&finding.id.to_string(), &finding.at.file]);
        }
    }
}

impl Finding {
    /// `key` tells it from the others of its rule, and is free of line numbers where it can be.
    fn new(rule: Rule, key: impl ToString, at: &Place, title: String, next_step: String) -> Self {
        Self {
            id: Id::of("finding", &[rule.name(), &key.to_string()]),
            rule,
            severity: rule.severity(),
            at: at.clone(),
            last_line: None,
            title,
            label: String::new(),
            notes: Vec::new(),
            next_step,
            test: None,
            ignore: None,
            related: Vec::new(),
            items: Items::default(),
        }
    }

    fn relate(&mut self, at: &Place, label: impl Into<String>) {
        self.related.push(Related {
            at: at.clone(),
            label: label.into(),
        });
    }
}
