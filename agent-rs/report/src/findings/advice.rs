//! Advice that matches nothing, that a call goes past, or that no test runs.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::pool::Pool;
use super::rank::{Candidate, Standing};
use super::stretches::Stretches;
use crate::message::counted;
use crate::names::{short_name, short_place};
use crate::wire::{
    Advice, Application, ApplicationStatus, Branch, Bypass, Finding, Mutant, Origin, Place, Report,
    Rule, Unmatched,
};

pub(super) fn findings<'a>(
    report: &'a Report,
    stretches: &mut Stretches<'a>,
    pool: &mut Pool<'a>,
) -> Vec<Candidate> {
    let Some(section) = &report.advice else {
        return Vec::new();
    };
    let mut bypasses = BTreeMap::<_, Vec<_>>::new();
    let mut idle = BTreeMap::<_, Vec<_>>::new();
    let mut active = BTreeMap::<_, Vec<_>>::new();
    for it in section
        .applications
        .iter()
        .filter(|it| it.ignored.is_none())
    {
        for bypass in &it.bypasses {
            let call = (&bypass.at, it.join_point.id);
            bypasses.entry(call).or_default().push((it, bypass));
        }
        match it.status {
            ApplicationStatus::Ran => active.entry(it.advice.id).or_default().push(it),
            ApplicationStatus::Bypassed => {}
            status => match stretches.around(&it.join_point.at) {
                Some(stretch) if status == ApplicationStatus::Unreached => {
                    stretch.applications.push(it.id)
                }
                _ => idle.entry(&it.advice.name).or_default().push(it),
            },
        }
    }

    let mut all = Vec::new();
    let mut with_body = |mut candidate: Candidate, advice: &Advice| {
        if advice.origin == Origin::Main && !active.contains_key(&advice.id) {
            stretches.give_body(&advice.at, &mut candidate.finding);
        }
        candidate
    };
    for item in section.unmatched.iter().filter(|it| it.ignored.is_none()) {
        let mut finding = no_match(item);
        let Advice { at, name, .. } = &item.advice;
        let is_own = |it: &Mutant| it.at == *at || format!("{}.{}", it.class, it.member) == *name;
        finding.add_mutants(&pool.mutants.take(&at.file, 0..=u32::MAX, is_own));
        all.push(with_body(Candidate::new(finding, [0; 3]), &item.advice));
    }
    all.extend((bypasses.values()).map(|it| with_body(bypassed(it), &it[0].0.advice)));
    all.extend(
        idle.values()
            .map(|it| with_body(not_run(it), &it[0].advice)),
    );
    all.extend(active.values().filter_map(|it| missed_branches(it)));
    all
}

fn no_match(item: &Unmatched) -> Finding {
    let advice = &item.advice;
    let title = format!("the advice `{}` matches nothing", short_name(&advice.name));
    let next_step = match (&item.reason, item.nearest.first()) {
        (Some(_), _) => "mend that cause, since the pointcut is not at fault".to_owned(),
        (None, Some(name)) => format!("correct its pointcut, which may mean `{name}`"),
        (None, None) => "correct its pointcut, or delete the advice".to_owned(),
    };
    let mut finding = Finding::new(
        Rule::UnmatchedAdvice,
        advice.id,
        &advice.at,
        title,
        next_step,
    );
    let near = item
        .nearest
        .iter()
        .map(|name| format!("a near name is `{name}`"));
    finding.notes = item.reason.iter().cloned().chain(near).collect();
    finding.ignore = Some(advice.id);
    finding.items.unmatched.push(advice.id);
    finding
}

fn bypassed(skipped: &[(&Application, &Bypass)]) -> Candidate {
    let (first, bypass) = skipped[0];
    let names = (skipped.iter()).map(|(it, _)| format!("`{}`", short_name(&it.advice.name)));
    let names = Vec::from_iter(names).join(" and ");
    let method = short_name(&first.join_point.within);
    let calls = first
        .bypasses
        .iter()
        .filter(|it| it.at.file == bypass.at.file);
    let number = calls.filter(|it| it.at.line < bypass.at.line).count();
    let mut finding = Finding::new(
        Rule::BypassedAdvice,
        format!("{} {} {number}", first.join_point.id, bypass.at.file),
        &bypass.at,
        format!("this call to `{method}` skips {names}"),
        "move the method to another bean or call it on the proxy; it must be neither private nor final".to_owned(),
    );
    finding.label = match bypass.tests.len() {
        0 => "goes past the proxy outside the tests".to_owned(),
        tests => format!("goes past the proxy in {}", counted(tests, "test", "tests")),
    };
    finding.relate(&first.join_point.at, "advised");
    finding.ignore = Some(first.id);
    finding.items.applications = skipped.iter().map(|(it, _)| it.id).collect();
    Candidate {
        // A call in a test says nothing of what happens in production.
        standing: match bypass.origin {
            Origin::Test => Standing::Minor,
            _ => Standing::Usual,
        },
        ..Candidate::new(finding, [bypass.origin as i64, 0, 0])
    }
}

fn not_run(applications: &[&Application]) -> Candidate {
    let first = applications[0];
    let name = short_name(&first.advice.name);
    let title = match applications.len() {
        1 => format!("no test runs `{name}` at this join point"),
        count => format!("no test runs `{name}` at {count} of its join points"),
    };
    let label = |it: &Application| match it.status {
        ApplicationStatus::Declined => "reached, but the pointcut's condition was always false",
        _ => "not reached",
    };
    let at = &first.join_point.at;
    let next_step = match first.status {
        ApplicationStatus::Declined => format!(
            "add a test that reaches {} while the pointcut's condition holds",
            short_place(at)
        ),
        _ => format!(
            "add a test that reaches this join point at {}",
            short_place(at)
        ),
    };
    let mut finding = Finding::new(
        Rule::UnreachedAdvice,
        &first.advice.name,
        at,
        title,
        next_step,
    );
    finding.label = label(first).to_owned();
    finding.notes.push(first.join_point.name.clone());
    finding.ignore = Some(first.id);
    for it in &applications[1..] {
        finding.relate(&it.join_point.at, label(it));
    }
    if first.advice.origin != Origin::Library && first.advice.at != *at {
        finding.relate(&first.advice.at, "the advice");
    }
    finding.items.applications = applications.iter().map(|it| it.id).collect();
    Candidate::new(finding, [-(applications.len() as i64), 0, 0])
}

/// A branch that the advice takes nowhere is already a finding of line coverage.
fn missed_branches(applications: &[&Application]) -> Option<Candidate> {
    let branches = applications
        .iter()
        .flat_map(|it| it.branches.iter().enumerate());
    let taken = FxHashSet::from_iter(branches.filter(|it| it.1.taken).map(|it| it.0));
    let missed = |it: &Application| -> Option<Branch> {
        let mut branches = it.branches.iter().enumerate();
        Some(
            *branches
                .find(|(index, it)| !it.taken && taken.contains(index))?
                .1,
        )
    };
    let gaps = Vec::from_iter(applications.iter().filter_map(|it| Some((it, missed(it)?))));
    let &(first, branch) = gaps.first()?;
    let at = Place {
        file: first.advice.at.file.clone(),
        line: branch.line,
    };
    let count = counted(gaps.len(), "join point", "join points");
    let title = format!(
        "at {count}, `{}` misses a branch that it takes elsewhere",
        short_name(&first.advice.name)
    );
    let next_step = format!(
        "add a test that reaches {} and takes the other branch at {}",
        short_place(&first.join_point.at),
        short_place(&at)
    );
    let mut finding = Finding::new(
        Rule::MissedAdviceBranch,
        first.advice.id,
        &at,
        title,
        next_step,
    );
    for (it, branch) in &gaps {
        finding.relate(
            &it.join_point.at,
            format!("here it misses a branch of line {}", branch.line),
        );
        finding.items.applications.push(it.id);
    }
    Some(Candidate::new(finding, [-(gaps.len() as i64), 0, 0]))
}
