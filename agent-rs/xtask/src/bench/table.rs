//! The benchmark's figures, each beside its target.

use anyhow::Result;

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    Under(f64),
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

pub fn heading() -> String {
    format!(
        "{:42}{:>9}{:>9}{:>9}  target",
        "", "median", "least", "most"
    )
}

pub fn row(label: &str, mut figures: Vec<f64>, target: Option<Target>) -> String {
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
        "{label:42}{median:9.3}{:9.3}{:9.3}{target}",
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
