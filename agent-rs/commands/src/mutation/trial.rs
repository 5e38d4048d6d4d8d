//! Runs tests on one mutant, and makes sure that what goes wrong is the mutant's doing.
//!
//! A failure counts only if the same tests pass without the mutant: in the same class loader where
//! mutants share one, or else in a new one. So neither state that an earlier mutant left, nor a
//! test that depends on another, nor a fault of the worker's, can pass for a kill.

use std::path::Path;
use std::time::Duration;

use pickglass_report::Id;
use pickglass_report::wire::MutantStatus;
use pickglass_workers::{Ending, Trouble};

use super::baseline::Baseline;
use super::history::Verdict;
use super::lane::{Lane, Loaded};
use super::stage::Stage;
use super::suite::Suite;
use crate::settings::MutationSettings;

/// Quick tests go to the worker together, up to this much of the baseline's time.
const LONGEST_BATCH: Duration = Duration::from_millis(20);
/// A kill by tests this quick is repeated, in case another worker's files or ports caused it.
const QUICK: Duration = Duration::from_millis(100);
const KILLERS_KEPT: usize = 5;

#[derive(Clone, Copy, Default)]
pub(super) struct Subject<'a> {
    pub slot: Option<u32>,
    /// The folders that stand before the stage's classes, with the mutation and without.
    pub overlays: &'a [&'a Path],
    pub original: &'a [&'a Path],
    pub needs_own_loader: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Run {
    Passed {
        is_reached: bool,
    },
    Failed(Vec<Id>),
    TimedOut,
    /// It took the JVM down, which fails a real build too.
    Crashed(String),
}

/// Units, ascending.
type Batch = Vec<usize>;

pub(super) struct Court<'a> {
    pub stage: &'a Stage,
    pub suite: &'a Suite,
    pub baseline: &'a Baseline,
    pub chosen: &'a MutationSettings,
}

impl Court<'_> {
    /// Orders units by how likely they are to kill a mutant of `class`: those that have killed its
    /// neighbours, then those of the test class named after it, and the quickest first.
    pub fn likeliest_first(&self, units: &mut [usize], class: &str, killers: &[Id]) {
        let simple = class
            .rsplit(['.', '/'])
            .next()
            .and_then(|it| it.split('$').next())
            .unwrap_or(class);
        units.sort_by_cached_key(|&number| {
            let unit = &self.suite.units[number];
            let last_kill = killers
                .iter()
                .rev()
                .position(|id| unit.tests.iter().any(|test| test.0 == *id));
            let is_namesake = unit
                .class
                .rsplit('.')
                .next()
                .is_some_and(|it| it.contains(simple));
            (
                last_kill.unwrap_or(usize::MAX),
                !is_namesake,
                self.baseline.time(number),
            )
        });
    }

    /// Also tells whether a survivor's switch was ever asked.
    pub fn judge(&self, lane: &mut Lane, subject: Subject, units: &[usize]) -> (Verdict, bool) {
        if units.is_empty() {
            return (Verdict::new(MutantStatus::Uncovered), true);
        }
        lane.retire_worn();
        let mut attempt = || {
            let result = self.try_judge(lane, subject, units);
            if lane.loaded == Loaded::Own {
                lane.loaded = Loaded::Nothing;
            }
            result.inspect_err(|_| lane.stop_runner())
        };
        let result = attempt().or_else(|_| attempt());
        result.unwrap_or_else(|trouble| {
            (
                Verdict::because(MutantStatus::Error, trouble.to_string()),
                true,
            )
        })
    }

    fn batches(&self, units: &[usize]) -> Vec<Batch> {
        let (mut batches, mut room, mut left) =
            (Vec::<Batch>::new(), Duration::ZERO, Duration::ZERO);
        let mut whole_classes = Vec::new();
        for &unit in units {
            let class = self.suite.class_of[unit];
            if self.suite.units[unit].needs_its_class {
                if !whole_classes.contains(&class) {
                    whole_classes.push(class);
                    batches.push(self.suite.classes[class].clone().collect());
                    left = Duration::ZERO;
                }
                continue;
            }
            let time = self.baseline.time(unit);
            let fits = |batch: &&mut Batch| {
                !self.chosen.matrix
                    && time < left
                    && self.suite.units[batch[0]].framework == self.suite.units[unit].framework
            };
            match batches.last_mut().filter(fits) {
                Some(batch) => batch.push(unit),
                None => {
                    batches.push(vec![unit]);
                    (left, room) = (
                        room,
                        (room * 3 + Duration::from_millis(1)).min(LONGEST_BATCH),
                    );
                }
            }
            left = left.saturating_sub(time);
        }
        batches.iter_mut().for_each(|batch| batch.sort_unstable());
        batches
    }

    fn try_judge(
        &self,
        lane: &mut Lane,
        subject: Subject,
        units: &[usize],
    ) -> Result<(Verdict, bool), Trouble> {
        let batches = self.batches(units);
        let mut verdict = Verdict::new(MutantStatus::Survived);
        let (mut was_reached, mut first_in_loader) = (false, 0);
        for (at, batch) in batches.iter().enumerate() {
            let wanted = if subject.needs_own_loader {
                Loaded::Own
            } else {
                Loaded::Shared
            };
            if lane.loaded != wanted {
                self.load(lane, subject.overlays, wanted)?;
                first_in_loader = at;
            }
            verdict.tests_run += self.suite.tests_of(batch).count() as u32;
            let run = match self.run(lane, subject.slot, batch)? {
                passed @ Run::Passed { .. } => passed,
                failed => self.confirm(lane, subject, &batches[first_in_loader..=at], failed)?,
            };
            match run {
                Run::Passed { is_reached } => {
                    was_reached |= is_reached;
                    continue;
                }
                Run::Failed(killers) => {
                    verdict.killed_by.extend(killers);
                    verdict.status = MutantStatus::Killed;
                }
                Run::Crashed(reason) => {
                    verdict.killed_by.extend(self.suite.tests_of(batch));
                    (verdict.status, verdict.reason) = (MutantStatus::Killed, Some(reason));
                }
                Run::TimedOut => {
                    verdict.killed_by.extend(self.suite.tests_of(batch));
                    if verdict.status != MutantStatus::Killed {
                        verdict.status = MutantStatus::Timeout;
                    }
                }
            }
            if !self.chosen.matrix {
                verdict.killed_by.truncate(KILLERS_KEPT);
                break;
            }
        }
        verdict.killed_by.sort_unstable();
        verdict.killed_by.dedup();
        verdict.covered_by = self
            .chosen
            .matrix
            .then(|| self.suite.tests_of(&batches.concat()).collect());
        Ok((verdict, was_reached))
    }

    /// `so_far` are the batches that have run in the mutant's loader. The last of them went wrong.
    fn confirm(
        &self,
        lane: &mut Lane,
        subject: Subject,
        so_far: &[Batch],
        run: Run,
    ) -> Result<Run, Trouble> {
        let batch = &so_far[so_far.len() - 1];
        let is_passed = |run: Run| matches!(run, Run::Passed { .. });
        if lane.loaded == Loaded::Shared {
            if is_passed(self.run(lane, None, batch)?) {
                let is_quick = self.baseline.expected_time(self.suite, batch) < QUICK;
                if !is_quick
                    || run == Run::TimedOut
                    || !is_passed(self.run(lane, subject.slot, batch)?)
                {
                    return Ok(run);
                }
            }
        } else if !matches!(run, Run::Crashed(_)) && self.control(lane, subject, so_far)? {
            return Ok(run);
        }

        // Start again from nothing, with as many tests as these need to pass.
        let classes = batch.chunk_by(|&a, &b| self.suite.class_of[a] == self.suite.class_of[b]);
        let classes = classes
            .map(|same| {
                self.suite.classes[self.suite.class_of[same[0]]]
                    .clone()
                    .collect()
            })
            .collect();
        let all = self
            .suite
            .classes
            .iter()
            .map(|it| it.clone().collect())
            .collect();
        for batches in [vec![batch.clone()], classes, all] {
            if self.control(lane, subject, &batches)? {
                self.load(lane, subject.overlays, Loaded::Own)?;
                let run = self.run_all(lane, subject.slot, &batches);
                lane.loaded = Loaded::Nothing;
                return run;
            }
        }
        let name = &self.suite.units[batch[0]].name;
        Err(Trouble::Fault(format!(
            "{name} and the tests around it now fail without the mutant too"
        )))
    }

    /// Whether these pass without the mutant, in a new loader.
    fn control(
        &self,
        lane: &mut Lane,
        subject: Subject,
        batches: &[Batch],
    ) -> Result<bool, Trouble> {
        self.load(lane, subject.original, Loaded::Own)?;
        let passes = matches!(self.run_all(lane, None, batches)?, Run::Passed { .. });
        lane.loaded = if passes && subject.original.is_empty() {
            Loaded::Shared
        } else {
            Loaded::Nothing
        };
        // An earlier mutant may have spoilt the whole JVM.
        if !passes {
            lane.stop_runner();
        }
        Ok(passes)
    }

    fn load(&self, lane: &mut Lane, overlays: &[&Path], loaded: Loaded) -> Result<(), Trouble> {
        lane.load(self.stage, overlays, self.baseline.is_flat)?;
        lane.loaded = loaded;
        Ok(())
    }

    fn run_all(
        &self,
        lane: &mut Lane,
        slot: Option<u32>,
        batches: &[Batch],
    ) -> Result<Run, Trouble> {
        for batch in batches {
            match self.run(lane, slot, batch)? {
                Run::Passed { .. } => {}
                failed => return Ok(failed),
            }
        }
        Ok(Run::Passed { is_reached: true })
    }

    fn run(&self, lane: &mut Lane, slot: Option<u32>, batch: &[usize]) -> Result<Run, Trouble> {
        let is_warm = batch
            .iter()
            .all(|&it| lane.warm.contains(&self.suite.class_of[it]));
        let limits = self
            .baseline
            .limits(self.suite, batch, is_warm, self.chosen.timeout);
        let outcome = match lane.run(self.suite, batch, slot, Some(limits)) {
            Err(Trouble::Hung) => return Ok(Run::TimedOut),
            Err(Trouble::Exited { code, .. }) => {
                return Ok(Run::Crashed(format!(
                    "it ends the JVM, with exit code {code}"
                )));
            }
            other => other?,
        };
        Ok(match outcome.ending {
            Ending::Stuck => Run::TimedOut,
            Ending::OutOfMemory => {
                lane.stop_runner();
                Run::Crashed("it exhausts the JVM's memory".to_owned())
            }
            Ending::Done if outcome.failures.is_empty() => Run::Passed {
                is_reached: outcome.is_reached,
            },
            Ending::Done => Run::Failed(
                outcome
                    .failures
                    .iter()
                    .flat_map(|it| self.suite.failed_tests(batch, it))
                    .collect(),
            ),
        })
    }
}
