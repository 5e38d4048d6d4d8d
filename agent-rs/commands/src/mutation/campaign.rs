//! Takes the verdicts that still hold from the history, and shares the rest out among the workers.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use pickglass_mutation::{aspects, digest};
use pickglass_program::Program;
use pickglass_report::Id;
use pickglass_report::message::counted;
use pickglass_report::wire::{Mutant, MutantStatus};
use pickglass_workers::Trouble;

use super::aspects::{Case, Seen, as_duplicate, effort};
use super::catalogue::{Body, Candidate, Catalogue};
use super::history::{Appender, Entry, History, Verdict};
use super::lane::Lane;
use super::preparation::{Aspects, Preparation, join};
use super::progress::Progress;
use super::selection::Selection;
use super::setting::Setting;
use super::stage::Stage;
use super::suite::Suite;
use super::trial::Court;
use super::{Stop, java};
use crate::{Message, terminal};

/// The verdicts that need no JVM.
struct Memory<'a> {
    history: &'a History,
    may_reuse: bool,
    whole: u64,
}

impl Memory<'_> {
    fn earlier(&self, id: Id) -> Option<&Entry> {
        self.history.last(id).filter(|_| self.may_reuse)
    }

    fn recall(&self, job: &[&Candidate], at: usize, seen: &Seen) -> Option<Verdict> {
        java::without_tests(job[at], &job[..at]).or_else(|| {
            let verdict = &self
                .earlier(job[at].shown.id)
                .filter(|it| it.whole == self.whole)?
                .verdict;
            // The mutant that it was a duplicate of may not be chosen this time, or the reverse.
            as_duplicate(&verdict.signatures, seen)
                .or_else(|| (verdict.status != MutantStatus::Duplicate).then(|| verdict.clone()))
        })
    }

    /// `None` unless every mutant of the job has one.
    fn recall_all(&self, job: &[&Candidate]) -> Option<Vec<Mutant>> {
        let mut seen = Seen::default();
        (0..job.len())
            .map(|at| Some(judged(job[at], self.recall(job, at, &seen)?, &mut seen)))
            .collect()
    }
}

fn judged(candidate: &Candidate, verdict: Verdict, seen: &mut Seen) -> Mutant {
    if verdict.status != MutantStatus::Duplicate {
        seen.extend(
            verdict
                .signatures
                .iter()
                .map(|&it| (it, candidate.shown.id)),
        );
    }
    let Verdict {
        status,
        killed_by,
        covered_by,
        tests_run,
        reason,
        ..
    } = verdict;
    Mutant {
        status,
        killed_by,
        covered_by,
        tests_run,
        reason,
        ..candidate.shown.clone()
    }
}

/// Gives the mutants with their verdicts, and what `verify` has against them.
pub(super) fn run(
    setting: &Setting,
    program: &Program,
    catalogue: &Catalogue,
    selection: &Selection,
    suite: &Suite,
    history: &History,
) -> Result<(Vec<Mutant>, Vec<Message>), Stop> {
    let chosen = setting.chosen;
    let memory = Memory {
        history,
        may_reuse: chosen.reuse && !chosen.verify && !chosen.survivors && chosen.only.is_empty(),
        whole: digest(&(setting.surroundings, &setting.compiled, &suite.units)),
    };
    let (mut mutants, mut jobs) = (Vec::new(), Vec::new());
    for job in &selection.jobs {
        match memory.recall_all(job).filter(|_| !chosen.verify) {
            Some(all) => mutants.extend(all),
            None => jobs.push(job),
        }
    }
    let total: usize = jobs.iter().map(|it| it.len()).sum();
    if total == 0 {
        return Ok((mutants, Vec::new()));
    }
    let threads = chosen
        .threads
        .unwrap_or_else(default_threads)
        .min(jobs.len());
    terminal::update(
        &format!(
            "Pickglass: judging {} with {}",
            counted(total, "mutant", "mutants"),
            counted(threads, "worker", "workers")
        ),
        false,
    );

    let tested = setting.tested()?;
    let candidates: Vec<_> = jobs.iter().copied().flatten().copied().collect();
    let switches = candidates.iter().filter_map(|it| match &it.body {
        Body::Java(mutant) => Some((it.shown.id, mutant)),
        Body::Aspect(..) => None,
    });
    let stage = Stage::new(setting, &tested, program, &switches.collect::<Vec<_>>())?;
    let mut lanes = (0..threads)
        .map(|it| Lane::new(setting, it))
        .collect::<Result<Vec<_>, _>>()?;
    let preparation = Preparation {
        setting,
        program,
        files: &catalogue.files,
        tested: &tested,
        candidates: &candidates,
    };
    let (baseline, aspects) = preparation.run(&mut lanes, &stage, suite)?;
    if let Some(Ok(aspects)) = &aspects {
        // So that no worker is left alone with a long one at the end.
        jobs.sort_by_cached_key(|job| {
            Reverse(job.iter().map(|it| effort(aspects, it)).sum::<usize>())
        });
    }
    let campaign = Campaign {
        court: Court {
            stage: &stage,
            suite,
            baseline: &baseline,
            chosen,
        },
        aspects,
        memory,
        surroundings: setting.surroundings,
        appender: history.appender()?,
        progress: Progress::new(total),
    };

    let next = AtomicUsize::new(0);
    let work = |mut lane: Lane| {
        let mut findings = Findings::default();
        while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            campaign
                .judge_job(&mut lane, job, &mut findings)
                .inspect_err(|_| next.store(jobs.len(), Ordering::Relaxed))?;
        }
        Ok::<_, Message>(findings)
    };
    let mut disagreements = Vec::new();
    thread::scope(|scope| {
        let spawn = |lane| scope.spawn(|| work(lane));
        for thread in lanes.into_iter().map(spawn).collect::<Vec<_>>() {
            let findings = join(thread)?;
            mutants.extend(findings.mutants);
            disagreements.extend(findings.disagreements);
        }
        Ok::<_, Message>(())
    })?;
    Ok((mutants, disagreements))
}

/// Each worker may take a quarter of the machine's memory, as any JVM does.
fn default_threads() -> usize {
    thread::available_parallelism()
        .map_or(1, usize::from)
        .min(8)
}

#[derive(Default)]
struct Findings {
    mutants: Vec<Mutant>,
    disagreements: Vec<Message>,
}

struct Campaign<'a> {
    court: Court<'a>,
    /// `None` if no aspect mutant is to be judged.
    aspects: Option<Result<Aspects<'a>, Trouble>>,
    memory: Memory<'a>,
    surroundings: u64,
    appender: Appender,
    progress: Progress,
}

impl Campaign<'_> {
    fn judge_job(
        &self,
        lane: &mut Lane,
        job: &[&Candidate],
        findings: &mut Findings,
    ) -> Result<(), Message> {
        let (mut seen, mut killers) = (Seen::default(), Vec::new());
        let first = findings.mutants.len();
        for (at, &candidate) in job.iter().enumerate() {
            let id = candidate.shown.id;
            killers.extend(
                self.memory
                    .history
                    .last(id)
                    .and_then(|it| it.verdict.killed_by.first()),
            );
            let verdict = match self.memory.recall(job, at, &seen) {
                Some(verdict) => verdict,
                None => {
                    let (verdict, key) = self.judge(lane, candidate, &seen, &killers);
                    if verdict.status != MutantStatus::Error {
                        self.appender.add(&Entry {
                            id,
                            whole: self.memory.whole,
                            key,
                            verdict: verdict.clone(),
                        })?;
                    }
                    verdict
                }
            };
            killers.extend(verdict.killed_by.first());
            if self.court.chosen.verify {
                let twin = verdict.signatures.iter().find_map(|it| seen.get(it));
                let twin = findings.mutants[first..]
                    .iter()
                    .find(|it| Some(&it.id) == twin);
                findings.disagreements.extend(self.verify(
                    lane,
                    candidate,
                    twin.map_or(verdict.status, |it| it.status),
                ));
            }
            findings.mutants.push(judged(candidate, verdict, &mut seen));
            self.progress.advance();
        }
        Ok(())
    }

    fn case<'c>(
        &'c self,
        id: Id,
        file: usize,
        mutant: &'c aspects::Mutant,
    ) -> Result<Case<'c>, Trouble> {
        let Aspects {
            workshop,
            original,
            findings,
        } = self
            .aspects
            .as_ref()
            .expect("it is made for aspect mutants")
            .as_ref()
            .map_err(Trouble::clone)?;
        Ok(Case {
            court: &self.court,
            workshop,
            original,
            file: &workshop.files[file],
            mutant,
            finding: findings.get(&id),
            bystanders: &original.bystanders[file],
        })
    }

    fn judge(
        &self,
        lane: &mut Lane,
        candidate: &Candidate,
        seen: &Seen,
        killers: &[Id],
    ) -> (Verdict, u64) {
        match &candidate.body {
            Body::Java(_) => java::judge(
                &self.court,
                lane,
                candidate,
                killers,
                self.memory.earlier(candidate.shown.id),
                self.surroundings,
            ),
            // A pointcut can reach any class, so its verdict depends on them all.
            Body::Aspect(file, mutant) => {
                let mut attempt = || {
                    self.case(candidate.shown.id, *file, mutant)?
                        .judge(lane, seen, killers)
                };
                let verdict = attempt().or_else(|_| attempt());
                (
                    verdict
                        .unwrap_or_else(|it| Verdict::because(MutantStatus::Error, it.to_string())),
                    self.memory.whole,
                )
            }
        }
    }

    fn verify(
        &self,
        lane: &mut Lane,
        candidate: &Candidate,
        fast: MutantStatus,
    ) -> Option<Message> {
        if matches!(fast, MutantStatus::Error | MutantStatus::Duplicate) {
            return None;
        }
        let full = match &candidate.body {
            Body::Java(_) => java::verify(&self.court, lane, candidate)?,
            Body::Aspect(file, mutant) => (self
                .case(candidate.shown.id, *file, mutant)
                .and_then(|it| it.verify(lane)))
            .unwrap_or_else(|it| Verdict::because(MutantStatus::Error, it.to_string())),
        };
        let outcome = |status| match status {
            MutantStatus::Timeout => MutantStatus::Killed,
            MutantStatus::Uncovered | MutantStatus::Equivalent => MutantStatus::Survived,
            other => other,
        };
        let shown = &candidate.shown;
        (outcome(fast) != outcome(full.status)).then(|| {
            Message::error(format!(
                "mutant {} is {}, but with all the tests, and without shortcuts, it is {}",
                shown.id,
                fast.name(),
                full.status.name()
            ))
            .with_note(format!(
                "{}:{}, {}: {}",
                shown.at.file, shown.at.line, shown.operator, shown.description
            ))
            .with_help(full.reason.unwrap_or_else(|| {
                "unless a test is flaky, this is a fault of Pickglass: please report it".to_owned()
            }))
        })
    }
}
