//! The benchmark's figures, each beside its target.

use pickglass_integration::suites::COMMONS_LANG;

use super::measure::Round;

#[derive(Clone, Copy)]
enum Target {
    AtMost(f64),
    Under(f64),
}

/// A ratio is taken within each round, so that both of its sides met the same machine.
pub fn render(suite: &str, rounds: &[Round]) -> String {
    let row = |label: &str, target: Option<Target>, figure: fn(&Round) -> f64| {
        row(label, rounds.iter().map(figure).collect(), target)
    };
    // A short suite's report is mostly the start of a JVM, so only the long one has a target.
    let report_target = (suite == COMMONS_LANG.name).then_some(Target::Under(0.10));
    [
        format!(
            "{:34}{:>9}{:>9}{:>9}  target",
            "", "median", "least", "most"
        ),
        row("seconds, plain", None, |round| round.plain.seconds),
        row("seconds, JaCoCo", None, |round| round.jacoco.seconds),
        row("seconds, Pickglass", None, |round| round.pickglass.seconds),
        row("seconds, report", None, |round| round.report_seconds),
        row("peak MiB, plain", None, |round| round.plain.mebibytes),
        row("time, JaCoCo / plain", None, |round| {
            round.jacoco.seconds / round.plain.seconds
        }),
        row("time, Pickglass / plain", None, |round| {
            round.pickglass.seconds / round.plain.seconds
        }),
        row(
            "time, Pickglass / JaCoCo",
            Some(Target::AtMost(1.10)),
            |round| round.pickglass.seconds / round.jacoco.seconds,
        ),
        row("peak memory, JaCoCo / plain", None, |round| {
            round.jacoco.mebibytes / round.plain.mebibytes
        }),
        row(
            "peak memory, Pickglass / plain",
            Some(Target::AtMost(1.25)),
            |round| round.pickglass.mebibytes / round.plain.mebibytes,
        ),
        row("time, report / plain tests", report_target, |round| {
            round.report_seconds / round.plain.seconds
        }),
    ]
    .join("\n")
}

fn row(label: &str, mut figures: Vec<f64>, target: Option<Target>) -> String {
    figures.sort_by(f64::total_cmp);
    let last = figures.len() - 1;
    let median = f64::midpoint(figures[last / 2], figures[last.div_ceil(2)]);
    let verdict = |met| if met { "met" } else { "MISSED" };
    let target = match target {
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
