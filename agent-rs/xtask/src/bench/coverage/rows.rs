//! The figures of a suite's runs, and their targets.

use clap::ValueEnum;
use pickglass_integration::suites::{COMMONS_CODEC, COMMONS_LANG, kernel};

use super::round::{Measured, Round};
use super::runs::Run::{self, Dataflow, Jacoco, Long, Narrow, Plain, State};
use crate::bench::table::{Target, heading, row};

struct Table<'a> {
    rounds: &'a [Round],
    rows: Vec<String>,
}

impl Table<'_> {
    /// Adds no row for a run that was not made.
    fn add(&mut self, label: &str, target: Option<Target>, figure: impl Fn(&Round) -> Option<f64>) {
        let figures: Option<Vec<_>> = self.rounds.iter().map(figure).collect();
        self.rows
            .extend(figures.map(|figures| row(label, figures, target)));
    }

    fn figure(&mut self, label: &str, run: Run, figure: impl Fn(&Measured) -> f64) {
        let label = format!("{label}, {}", run.name());
        self.add(&label, None, |round| round.get(&run).map(&figure));
    }

    /// A ratio is taken within each round, so that both of its sides met the same machine.
    fn ratio(
        &mut self,
        label: &str,
        (over, under): (Run, Run),
        target: Option<Target>,
        figure: impl Fn(&Measured) -> f64,
    ) {
        let label = format!("{label}, {} / {}", over.name(), under.name());
        self.add(&label, target, |round| {
            Some(figure(round.get(&over)?) / figure(round.get(&under)?))
        });
    }
}

pub fn render(suite: &str, rounds: &[Round]) -> String {
    let mut table = Table {
        rounds,
        rows: vec![heading()],
    };
    let is_kernel = suite == kernel::NAME;
    let on_suites = |limit| (!is_kernel).then_some(Target::AtMost(limit));
    let (time, memory) = (
        |cost: &Measured| cost.jvm.seconds,
        |cost: &Measured| cost.jvm.mebibytes,
    );

    for &run in Run::value_variants() {
        table.figure("seconds", run, time);
    }
    for run in [Dataflow, State] {
        table.figure("seconds of report", run, |cost| cost.report_seconds);
    }
    for &run in Run::value_variants() {
        table.figure("peak MiB", run, memory);
    }

    table.ratio("time", (Jacoco, Plain), None, time);
    table.ratio("time", (Dataflow, Plain), None, time);
    table.ratio("time", (Dataflow, Jacoco), on_suites(1.0), time);
    table.ratio("time", (Dataflow, Narrow), None, time);
    let is_bound_by_cpu = suite == COMMONS_CODEC.name;
    let limit = if is_bound_by_cpu { 6.0 } else { 1.5 };
    table.ratio("time", (State, Plain), on_suites(limit), time);
    table.ratio("time", (Long, State), None, time);
    if is_kernel {
        // The start of the JVM and of JUnit would flatter the ratio.
        let target = Some(Target::AtMost(15.0));
        table.ratio("time in tests", (State, Plain), target, |cost| {
            cost.part_seconds.iter().sum()
        });
        for (index, part) in kernel::PARTS.iter().enumerate() {
            let label = format!("  {part}");
            table.ratio(&label, (State, Plain), None, |cost| {
                cost.part_seconds[index]
            });
        }
    }

    table.ratio("peak memory", (Jacoco, Plain), None, memory);
    table.ratio("peak memory", (Dataflow, Plain), on_suites(1.25), memory);
    table.ratio("peak memory", (State, Plain), on_suites(2.0), memory);
    let bounded = Some(Target::Under(10.0));
    table.ratio("peak memory", (Long, State), bounded, memory);

    for run in [Dataflow, State] {
        // A short suite's report is mostly the start of a JVM, so only the long one has a target.
        let target = (suite == COMMONS_LANG.name).then_some(Target::Under(0.10));
        let label = format!("report of {} / plain tests", run.name());
        table.add(&label, target, |round| {
            Some(round.get(&run)?.report_seconds / round.get(&Plain)?.jvm.seconds)
        });
    }
    table.rows.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::cost::Cost;

    #[test]
    fn the_kernel_is_judged_by_the_time_in_its_tests_and_only_runs_made_have_rows() {
        let cost = |seconds, part| Measured {
            jvm: Cost {
                seconds,
                mebibytes: 1.0,
            },
            part_seconds: [part; 3],
            ..Measured::default()
        };
        let round = Round::from([(Plain, cost(6.0, 1.0)), (State, cost(51.0, 16.0))]);
        let table = render(kernel::NAME, &[round]);
        let judged: Vec<_> = table.lines().filter(|row| row.contains(": ")).collect();
        assert!(
            matches!(judged[..], [row] if row.contains("16.000") && row.ends_with("MISSED")),
            "{table}"
        );
        assert!(!table.contains("JaCoCo") && !table.contains("long"));
    }
}
