//! Runs the tests twice on the unchanged program, to learn what they reach and how long they take.

use std::time::Duration;

use pickglass_mutation::digest;
use pickglass_mutation::reach::{ClassRun, Hits, Reach};
use pickglass_workers::{Ending, Limits, Trouble};
use rustc_hash::FxHashMap;

use super::Stop;
use super::lane::{Lane, Loaded};
use super::stage::Stage;
use super::suite::Suite;
use crate::{Message, terminal};

/// A mutant is stuck when it has taken this many times both the steps and the time of the
/// baseline, and these besides. Steps do not depend on the machine's load, nor time on a busy wait.
const FACTOR: u32 = 10;
const SPARE_STEPS: u64 = 100_000;
const SPARE_TIME: Duration = Duration::from_millis(500);
/// Where it takes no steps, as in a sleep or a library's loop, only time can tell.
const PATIENCE: u32 = 3;

#[derive(Clone, Copy, Default)]
struct Cost {
    time: Duration,
    steps: u64,
}

#[derive(Default)]
struct Pass {
    runs: Vec<ClassRun>,
    units: Vec<Cost>,
    classes: Vec<Cost>,
    /// Each with its name and its message.
    failures: Vec<String>,
}

pub(super) struct Baseline {
    pub reach: Reach,
    /// Whether the tests need the project's classes on the JVM's own class path.
    pub is_flat: bool,
    /// For each unit, of it and all the classes that it uses.
    pub digests: Vec<u64>,
    /// The first pass's steps and the second's times.
    units: Vec<Cost>,
    classes: Vec<Cost>,
    /// What only the first pass spent.
    once: Cost,
}

impl Pass {
    /// A worker that is lost ends the pass, with a failure.
    fn run(lane: &mut Lane, stage: &Stage, suite: &Suite) -> Result<Self, Trouble> {
        let mut pass = Self {
            units: vec![Cost::default(); suite.units.len()],
            ..Self::default()
        };
        let numbers: FxHashMap<_, _> = suite
            .units
            .iter()
            .map(|it| it.selector.as_str())
            .zip(0_usize..)
            .collect();
        for class in &suite.classes {
            let name = &suite.units[class.start].class;
            let outcome = match lane.run(suite, &class.clone().collect::<Vec<_>>(), None, None) {
                Err(exit @ Trouble::Exited { .. }) => {
                    pass.failures.push(format!("{name}: {exit}"));
                    break;
                }
                other => other?,
            };
            let (mut run, mut shared) = (ClassRun::default(), Cost::default());
            for harvest in outcome.harvests {
                let unit = numbers.get(harvest.test.as_str()).copied();
                let cost = unit.map_or(&mut shared, |it| &mut pass.units[it]);
                cost.time += harvest.time;
                cost.steps += harvest
                    .hits
                    .iter()
                    .filter(|it| it.0 >= stage.first_method_slot)
                    .map(|it| it.1)
                    .sum::<u64>();
                match unit {
                    Some(unit) => run.tests.push((unit, harvest.hits)),
                    None => run.shared.extend(harvest.hits),
                }
            }
            run.shared = summed(run.shared);
            let numbered =
                |(slot, class): &(u32, String)| Some((*slot, stage.classes.get(class)?.number));
            run.initial = outcome.initial.iter().filter_map(numbered).collect();
            let named = |test: &str| numbers.get(test).map_or(name, |&it| &suite.units[it].name);
            pass.failures.extend(
                outcome
                    .failures
                    .iter()
                    .map(|it| format!("{}: {}", named(&it.test), it.message)),
            );
            pass.failures.extend(
                (outcome.ending != Ending::Done)
                    .then(|| format!("{name}: the JVM ran out of memory")),
            );
            if outcome.failures.is_empty() {
                let absent = class
                    .clone()
                    .filter(|unit| run.tests.iter().all(|it| it.0 != *unit));
                pass.failures.extend(absent.map(|it| {
                    format!(
                        "{}: it ran in the build, but not here",
                        suite.units[it].name
                    )
                }));
            }
            pass.runs.push(run);
            pass.classes.push(shared);
        }
        Ok(pass)
    }

    fn total(&self) -> Cost {
        let all = || self.units.iter().chain(&self.classes);
        Cost {
            time: all().map(|it| it.time).sum(),
            steps: all().map(|it| it.steps).sum(),
        }
    }
}

fn summed(mut hits: Hits) -> Hits {
    hits.sort_unstable();
    (hits.chunk_by(|a, b| a.0 == b.0))
        .map(|same| (same[0].0, same.iter().map(|it| it.1).sum()))
        .collect()
}

impl Baseline {
    pub fn run(lane: &mut Lane, stage: &Stage, suite: &Suite) -> Result<Self, Stop> {
        let broken = |trouble: Trouble| {
            Message::error(format!("the tests cannot be run in a worker: {trouble}"))
        };
        let mut first_pass = |is_flat| {
            lane.load(stage, &[], is_flat)
                .and_then(|()| Pass::run(lane, stage, suite))
                .map_err(broken)
        };
        let mut first = first_pass(false)?;
        let in_own_loader = first.failures.first().cloned();
        if let Some(failure) = &in_own_loader {
            first = first_pass(true)?;
            if !first.failures.is_empty() {
                return Err(Stop::TestsFail(first.failures));
            }
            terminal::tell(
                &Message::note("a test needs the project on the JVM's own class path or module path, so each reload takes a new JVM")
                    .with_note(format!("in a class loader of its own: {failure}")),
            );
        }
        let mut second = Pass::run(lane, stage, suite).map_err(broken)?;
        // Tests that cannot be repeated are run in a new loader whenever they fail.
        if second.failures.is_empty() {
            lane.loaded = Loaded::Shared;
        }
        second.runs.resize(first.runs.len(), ClassRun::default());
        second
            .classes
            .extend_from_slice(&first.classes[second.classes.len()..]);

        let reach = Reach::new(
            [&first.runs, &second.runs],
            suite.units.len(),
            &stage.owners,
            &stage.references,
        );
        let digests = (suite.units.iter().enumerate()).map(|(number, unit)| {
            let mut classes: Vec<_> = reach
                .classes_used_by(number)
                .map(|it| stage.digests[it])
                .collect();
            classes.sort_unstable();
            digest(&(unit, classes))
        });
        let timed = if second.failures.is_empty() {
            &second
        } else {
            &first
        };
        let costs = |steps: &[Cost], times: &[Cost]| {
            steps
                .iter()
                .zip(times)
                .map(|(a, b)| Cost {
                    steps: a.steps,
                    time: b.time,
                })
                .collect()
        };
        let (cold, warm) = (first.total(), second.total());
        Ok(Self {
            is_flat: in_own_loader.is_some(),
            digests: digests.collect(),
            units: costs(&first.units, &timed.units),
            classes: costs(&first.classes, &timed.classes),
            once: Cost {
                time: cold.time.saturating_sub(warm.time),
                steps: cold.steps.saturating_sub(warm.steps),
            },
            reach,
        })
    }

    pub fn time(&self, unit: usize) -> Duration {
        self.units[unit].time
    }

    /// Of these units, which ascend, once all is loaded.
    fn cost(&self, suite: &Suite, units: &[usize]) -> Cost {
        let classes = units
            .chunk_by(|&a, &b| suite.class_of[a] == suite.class_of[b])
            .map(|same| self.classes[suite.class_of[same[0]]]);
        let all = classes.chain(units.iter().map(|&it| self.units[it]));
        all.fold(Cost::default(), |sum, it| Cost {
            time: sum.time + it.time,
            steps: sum.steps + it.steps,
        })
    }

    pub fn expected_time(&self, suite: &Suite, units: &[usize]) -> Duration {
        self.cost(suite, units).time
    }

    pub fn limits(&self, suite: &Suite, units: &[usize], is_warm: bool, grace: Duration) -> Limits {
        let cost = self.cost(suite, units);
        let loading = if is_warm {
            Duration::ZERO
        } else {
            self.once.time
        };
        Limits {
            steps: (cost.steps + self.once.steps) * u64::from(FACTOR) + SPARE_STEPS,
            time: cost.time * FACTOR + SPARE_TIME,
            patience: (cost.time + loading) * PATIENCE + grace,
        }
    }
}
