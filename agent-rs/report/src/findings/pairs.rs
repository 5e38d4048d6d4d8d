//! A def with the uses that no test let it reach.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::pool::{Pool, survived};
use super::rank::{Candidate, Standing};
use crate::names::{short_name, short_place};
use crate::wire::{Association, Finding, Kind, Rule, Status};

/// What is known of all the pairs of one def.
#[derive(Clone, Copy, Default)]
struct Def {
    /// How many uses it can reach, and how many of those it missed.
    uses: usize,
    missed: usize,
    /// Whether any test read the value, even in an ignored or unpredicted pair.
    is_read: bool,
    /// The least id of its pairs, which stays when some of them get covered.
    key: Option<crate::Id>,
}

pub(super) fn findings(pool: &mut Pool<'_>) -> Vec<Candidate> {
    let mut defs = FxHashMap::<_, Def>::default();
    for pair in pool.report.associations() {
        let def = defs.entry((&pair.variable, &pair.def)).or_default();
        let is_required = pair.predicted && pair.ignored.is_none();
        def.uses += usize::from(is_required);
        def.missed += usize::from(is_required && pair.status == Status::Missed);
        def.is_read |= pair.status == Status::Covered;
        if pair.predicted {
            def.key = Some(def.key.map_or(pair.id, |key| key.min(pair.id)));
        }
    }
    let mut candidates = Vec::new();
    for mut on_line in std::mem::take(&mut pool.pairs.0).into_values() {
        on_line.sort_by_key(|it| &it.variable);
        for missed in on_line.chunk_by_mut(|a, b| a.variable == b.variable) {
            let def = defs[&(&missed[0].variable, &missed[0].def)];
            candidates.push(missed_def(def, missed, pool));
        }
    }
    candidates
}

fn missed_def<'a>(def: Def, missed: &mut [&'a Association], pool: &mut Pool<'a>) -> Candidate {
    missed.sort_by_key(|it| Reverse(weight(it, pool)));
    let first = missed[0];
    let variable = short_name(&first.variable);
    let title = match (def.missed, def.uses) {
        _ if !def.is_read => format!("no test reads this value of `{variable}`"),
        (1, 1) => format!("no test carries this value of `{variable}` to this use"),
        (missed, uses) => {
            format!("no test carries this value of `{variable}` to {missed} of its {uses} uses")
        }
    };
    let (from, to) = (short_place(&first.def), short_place(&first.used));
    let next_step =
        format!("add a test that runs {from} and then {to}, with no other write between");
    let key = def.key.unwrap_or(first.id);
    let mut finding = Finding::new(Rule::MissedPair, key, &first.def, title, next_step);
    finding.label = "def".to_owned();
    finding.ignore = Some(first.id);
    add_uses(&mut finding, missed, pool);
    if def.missed > missed.len() {
        let others = def.missed - missed.len();
        let note =
            format!("no test runs {others} of those uses at all, which is a finding of its own");
        finding.notes.push(note);
    }
    let mutants = pool.mutants.take_at(&first.def, survived);
    finding.add_mutants(&mutants);

    let (is_hidden, crossings) = weight(first, pool);
    // Among equals, a def whose value no test ever reads says more than one with a use left over.
    let order = [-i64::from(crossings), i64::from(def.is_read), 0];
    Candidate {
        standing: match (mutants.is_empty(), is_hidden) {
            (false, _) => Standing::Confirmed,
            (true, true) => Standing::Usual,
            (true, false) => Standing::Minor,
        },
        topic: Some(first.variable.clone()),
        ..Candidate::new(finding, order)
    }
}

/// Gives a finding at a def that def's missed uses, the most telling first.
pub(super) fn add_uses(finding: &mut Finding, missed: &mut [&Association], pool: &Pool<'_>) {
    missed.sort_by_key(|it| Reverse(weight(it, pool)));
    for pair in missed {
        let kind = match pair.kind {
            Kind::Class => String::new(),
            kind => format!(", {}", kind.name()),
        };
        let what = match pool.is_hidden(pair) {
            true => "ran, but never with that value",
            false => "missed",
        };
        finding.relate(&pair.used, format!("use{kind}: {what} (id {})", pair.id));
        finding.items.pairs.push(pair.id);
    }
}

/// Greater is more useful. A pair that crosses an aspect's border is the hardest to see in the source.
fn weight(pair: &Association, pool: &Pool<'_>) -> (bool, u8) {
    let crossings = match pair.kind {
        Kind::Class | Kind::Aspect => 0,
        Kind::Observation | Kind::Activation => 1,
        Kind::MultiAspect => 2,
    };
    (pool.is_hidden(pair), crossings)
}
