//! Gathers the analyses' results, applies `[[ignore]]` and counts the scores.

mod advice;
mod by_test;
mod contracts;
mod gaps;
mod interference;
mod outputs;
mod pairs;
mod since;

use std::collections::{BTreeMap, BTreeSet};

use pickglass_record::{self as record, Ending, PointId, Run};

pub use self::advice::AdviceFindings;
pub use self::gaps::Gap;
pub use self::outputs::{CheckFinding, OutputFinding, StateFindings};
pub use self::pairs::Pair;
use crate::Id;
use crate::wire::{
    Association, Container, ContainerKind, Contracts, FORMAT, Interference, Line, LineFile,
    LineScores, Lines, Mutation, Outcome, Report, Score, Since, Strain, Summary, Test,
};

/// A report in the making.
pub struct Draft {
    cut_short: u32,
    tests: Vec<Test>,
    containers: Vec<Container>,
    /// For each point, who hit it: indices into the tests followed by the containers, ascending.
    hitters: Vec<Vec<u32>>,
    gaps: Vec<Gap>,
    lines: Option<BTreeMap<String, LineFile>>,
    associations: Option<Vec<Association>>,
    state: Option<StateFindings>,
    advice: Option<AdviceFindings>,
    interference: Option<Interference>,
    contracts: Option<Contracts>,
    mutation: Option<Mutation>,
    /// With the methods that have a changed line, named as in a gap.
    since: Option<(Since, BTreeSet<String>)>,
}

impl Draft {
    pub fn new(module: &str, run: &Run) -> Self {
        Self::of_modules(run, |_| module, |_| module)
    }

    /// Takes the module of each test and of each container, by its position in the run.
    pub fn of_modules<'a>(
        run: &Run,
        test: impl Fn(usize) -> &'a str,
        container: impl Fn(usize) -> &'a str,
    ) -> Self {
        let mut hitters = vec![Vec::new(); run.points.len()];
        let hits = (run.tests.iter().map(|test| &test.hits))
            .chain(run.containers.iter().map(|container| &container.hits));
        for (hitter, points) in (0..).zip(hits) {
            for point in points {
                // Only these are shown with their tests, and most hits are of lines.
                if matches!(
                    run.points[point.0 as usize],
                    record::Point::Pair { .. } | record::Point::Crossed(_)
                ) {
                    hitters[point.0 as usize].push(hitter);
                }
            }
        }
        Self {
            cut_short: run
                .jvms
                .iter()
                .filter(|jvm| jvm.ending != Ending::Finished)
                .count() as u32,
            tests: (run.tests.iter().enumerate())
                .map(|(at, it)| convert_test(test(at), it))
                .collect(),
            containers: (run.containers.iter().enumerate())
                .map(|(at, it)| convert_container(container(at), it))
                .collect(),
            hitters,
            gaps: Vec::new(),
            lines: None,
            associations: None,
            state: None,
            advice: None,
            interference: None,
            contracts: None,
            mutation: None,
            since: None,
        }
    }

    pub fn add_gap(&mut self, gap: Gap) {
        self.gaps.push(gap);
    }

    /// Gives the report its `lines` section: each file's name under the source roots, which keys it,
    /// its path in places, and its lines in order.
    pub fn set_lines<'a>(&mut self, files: impl IntoIterator<Item = (&'a str, String, Vec<Line>)>) {
        let files = files.into_iter().map(|(name, file, lines)| {
            let mut summary = LineScores::default();
            lines.iter().for_each(|line| summary.count(line));
            (
                file.clone(),
                LineFile {
                    id: Id::of("file", &[name]),
                    file,
                    summary,
                    lines,
                    ignored: None,
                },
            )
        });
        self.lines = Some(files.collect());
    }

    /// Gives the report its `state` section.
    pub fn set_state(&mut self, findings: StateFindings) {
        self.state = Some(findings);
    }

    /// Gives the report its `advice` section.
    pub fn set_advice(&mut self, findings: AdviceFindings) {
        self.advice = Some(findings);
    }

    /// Gives the report its `interference` section.
    pub fn set_interference(&mut self, section: Interference) {
        self.interference = Some(section);
    }

    /// Gives the report its `contracts` section.
    pub fn set_contracts(&mut self, section: Contracts) {
        self.contracts = Some(section);
    }

    /// Gives the report its `mutation` section.
    pub fn set_mutation(&mut self, mutation: Mutation) {
        self.mutation = Some(mutation);
    }

    /// Gives the report its `since` section, whose scores are still to be counted. `methods` are
    /// those with a changed line, named as in a gap.
    pub fn set_since(&mut self, since: Since, methods: BTreeSet<String>) {
        self.since = Some((since, methods));
    }

    /// The tests and the containers that hit any of these pairs or crossings.
    pub fn hitters(&self, points: &[PointId]) -> (Vec<Id>, Vec<Id>) {
        let mut hitters: Vec<usize> = points
            .iter()
            .flat_map(|point| &self.hitters[point.0 as usize])
            .map(|&hitter| hitter as usize)
            .collect();
        hitters.sort_unstable();
        hitters.dedup();
        let (tests, containers) =
            hitters.split_at(hitters.partition_point(|&hitter| hitter < self.tests.len()));
        let container = |&index: &usize| self.containers[index - self.tests.len()].id;
        (
            tests.iter().map(|&index| self.tests[index].id).collect(),
            containers.iter().map(container).collect(),
        )
    }

    /// `methods` is the number of methods in scope, and `ignores` has the reason for each ignored id.
    /// Also returns those of its ids that matched something.
    pub fn finish(self, methods: u32, ignores: &BTreeMap<Id, String>) -> (Report, BTreeSet<Id>) {
        let mut matched = BTreeSet::new();
        let mut reason = |id: Id| {
            let reason = ignores.get(&id)?;
            matched.insert(id);
            Some(reason.clone())
        };
        let mut gaps = self.gaps;
        let (state, state_scores) = (self.state)
            .map(|findings| {
                outputs::finish(
                    findings,
                    &self.tests,
                    &self.containers,
                    &mut gaps,
                    &mut reason,
                )
            })
            .unzip();
        let since =
            (self.since).map(|(since, methods)| since::with_gaps(since, &methods, &gaps, ignores));
        let (unmeasured, affected) = gaps::finish(gaps, &mut reason);
        let (lines, line_scores) = self
            .lines
            .map(|files| finish_lines(files, &mut reason))
            .unzip();
        let (dataflow, dataflow_scores) = self
            .associations
            .map(|pairs| pairs::finish(pairs, &mut reason))
            .unzip();
        let (advice, advice_scores) = (self.advice)
            .map(|findings| advice::finish(findings, &mut reason))
            .unzip();
        let mut interference = self.interference;
        let interference_scores =
            (interference.as_mut()).map(|it| interference::finish(it, &mut reason));
        let mut contracts = self.contracts;
        let contract_scores = contracts
            .as_mut()
            .map(|it| contracts::finish(it, &mut reason));
        let mut mutation = self.mutation;
        let mutation_scores = mutation.as_mut().map(|mutation| {
            (mutation.mutants.iter_mut()).for_each(|mutant| mutant.ignored = reason(mutant.id));
            mutation.tally()
        });
        let mut report = Report {
            format: FORMAT,
            summary: Summary {
                advice: advice_scores,
                contracts: contract_scores,
                dataflow: dataflow_scores,
                interference: interference_scores,
                lines: line_scores,
                mutation: mutation_scores,
                state: state_scores,
                unmeasured: Score {
                    numerator: affected,
                    denominator: methods.max(affected),
                },
            },
            cut_short: self.cut_short,
            absent_modules: Vec::new(),
            tests: self.tests,
            containers: self.containers,
            unmeasured,
            lines,
            dataflow,
            state,
            advice,
            interference,
            contracts,
            mutation,
            since: None,
        };
        if let Some(mut since) = since {
            since.count(&report);
            report.since = Some(since);
        }
        (report, matched)
    }
}

/// The reason for which an item is ignored, if it is.
type Reason<'a> = dyn FnMut(Id) -> Option<String> + 'a;

fn finish_lines(files: BTreeMap<String, LineFile>, reason: &mut Reason<'_>) -> (Lines, LineScores) {
    let mut files: Vec<_> = files.into_values().collect();
    let mut scores = LineScores::default();
    for file in &mut files {
        file.ignored = reason(file.id);
        if file.ignored.is_none() {
            file.lines.iter().for_each(|line| scores.count(line));
        }
    }
    (Lines { files }, scores)
}

fn convert_test(module: &str, test: &record::Test) -> Test {
    Test {
        id: Id::of_test(module, &test.unique_id),
        name: test.name.clone(),
        unique_id: test.unique_id.clone(),
        module: module.to_owned(),
        shared: test.shared,
        outcome: match test.outcome {
            record::Outcome::Passed => Outcome::Passed,
            record::Outcome::Failed => Outcome::Failed,
            record::Outcome::Skipped => Outcome::Skipped,
        },
        strain: test.strain.map(|strain| match strain {
            record::Strain::Timeout => Strain::Timeout,
            record::Strain::StackOverflow => Strain::StackOverflow,
        }),
    }
}

fn convert_container(module: &str, container: &record::Container) -> Container {
    let (kind, key) = match container.kind {
        record::ContainerKind::Initializer => (ContainerKind::Initializer, "initializer"),
        record::ContainerKind::TestClass => (ContainerKind::TestClass, "test-class"),
        record::ContainerKind::Jvm => (ContainerKind::Jvm, "jvm"),
    };
    Container {
        id: Id::of("container", &[module, key, &container.name]),
        kind,
        name: container.name.clone(),
        module: module.to_owned(),
    }
}
