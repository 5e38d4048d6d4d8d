//! The benchmark's figures, each beside its target.

use anyhow::Result;
use clap::ValueEnum;
use pickglass_integration::suites::{COMMONS_CODEC, COMMONS_LANG, kernel};

use super::measure::{Cost, Round};
use super::runs::Run::{self, Dataflow, Jacoco, Long, Plain, State};

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    Under(f64),
}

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

    fn figure(&mut self, label: &str, run: Run, figure: impl Fn(&Cost) -> f64) {
        let label = format!("{label}, {}", run.name());
        self.add(&label, None, |round| round.get(&run).map(&figure));
    }

    /// A ratio is taken within each round, so that both of its sides met the same machine.
    fn ratio(
        &mut self,
        label: &str,
        (over, under): (Run, Run),
        target: Option<Target>,
        figure: impl Fn(&Cost) -> f64,
    ) {
        let label = format!("{label}, {} / {}", over.name(), under.name());
        self.add(&label, target, |round| {
            Some(figure(round.get(&over)?) / figure(round.get(&under)?))
        });
    }
}

/// One round's rows, each with its label and its target.
pub type Figures = Vec<(&'static str, f64, Option<Target>)>;

/// The table of a benchmark whose rounds all give the same rows.
pub fn of_rounds(rounds: usize, round: impl FnMut(usize) -> Result<Figures>) -> Result<String> {
    let rounds = (0..rounds).map(round).collect::<Result<Vec<_>>>()?;
    let rows = (rounds[0].iter().enumerate()).map(|(at, &(label, _, target))| {
        row(label, rounds.iter().map(|it| it[at].1).collect(), target)
    });
    Ok(Vec::from_iter([heading()].into_iter().chain(rows)).join("\n"))
}

fn heading() -> String {
    format!(
        "{:34}{:>9}{:>9}{:>9}  target",
        "", "median", "least", "most"
    )
}

pub fn render(suite: &str, rounds: &[Round]) -> String {
    let mut table = Table {
        rounds,
        rows: vec![heading()],
    };
    let is_kernel = suite == kernel::NAME;
    let on_suites = |limit| (!is_kernel).then_some(Target::AtMost(limit));
    let (time, memory) = (|cost: &Cost| cost.seconds, |cost: &Cost| cost.mebibytes);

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
            Some(round.get(&run)?.report_seconds / round.get(&Plain)?.seconds)
        });
    }
    table.rows.join("\n")
}

fn row(label: &str, mut figures: Vec<f64>, target: Option<Target>) -> String {
    figures.sort_by(f64::total_cmp);
    let last = figures.len() - 1;
    let median = f64::midpoint(figures[last / 2], figures[last.div_ceil(2)]);
    let verdict = |met| if met { "met" } else { "MISSED" };
    let target = match target {
        Some(Target::AtLeast(limit)) => {
            format!("  at least {limit:.2}: {}", verdict(median >= limit))
        }
        Some(Target::AtMost(limit)) => {
            format!("  at most {limit:.2}: {}", verdict(median <= limit))
        }
        Some(Target::Under(limit)) => format!("  under {limit:.2}: {}", verdict(median < limit)),
        None => String::new(),
    };
    format!(
        "{label:34}{median:9.3}{:9.3}{:9.3}{target}",
        figures[0], figures[last]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(figures: &[f64], target: Target) -> String {
        let row = row("", figures.to_vec(), Some(target));
        row.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_kernel_is_judged_by_the_time_in_its_tests_and_only_runs_made_have_rows() {
        let cost = |seconds, part| Cost {
            seconds,
            part_seconds: [part; 3],
            mebibytes: 1.0,
            ..Cost::default()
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

    #[test]
    fn the_median_decides_whether_a_target_is_met() {
        assert_eq!(
            words(&[3.0, 1.0, 1.1], Target::AtMost(1.1)),
            "1.100 1.000 3.000 at most 1.10: met"
        );
        assert_eq!(
            words(&[1.4, 1.0], Target::AtMost(1.1)),
            "1.200 1.000 1.400 at most 1.10: MISSED"
        );
        assert_eq!(
            words(&[0.1], Target::Under(0.1)),
            "0.100 0.100 0.100 under 0.10: MISSED"
        );
    }
}
