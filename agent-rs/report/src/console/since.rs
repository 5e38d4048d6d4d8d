//! The scores over the changed lines.

use super::scores::columns;
use crate::message::harmless;
use crate::wire::Report;

/// Each with the label that it has in the table of the whole project.
const SCORES: [(&str, &str); 9] = [
    ("dataflow.all", "def-use pairs"),
    ("state.all", "checked outputs"),
    ("advice.all", "advice at join points"),
    ("advice.matched", "advice that matches"),
    ("interference.all", "advice in a safe order"),
    ("contracts.all", "contract coverage"),
    ("lines.all", "lines"),
    ("lines.branches", "branches"),
    ("mutation.all", "mutants killed"),
];

pub(super) fn table(report: &Report) -> Option<String> {
    let since = report.since.as_ref()?;
    let base = format!(
        "{} ({})",
        harmless(&since.reference),
        harmless(&since.short_commit())
    );
    if since.is_idle() {
        return Some(format!("No measured code has changed since {base}"));
    }
    let scores = SCORES
        .iter()
        .filter_map(|(name, label)| Some((*label, since.summary.score(name)?)));
    let unmeasured = Some(since.summary.unmeasured).filter(|it| it.numerator > 0);
    let rows = (scores.chain(unmeasured.map(|it| ("unmeasured methods", it))))
        .filter(|(_, score)| score.denominator > 0)
        .map(|(label, score)| (label.to_owned(), score, String::new()));
    let heading = format!("On the lines changed since {base}, to which the findings are limited");
    Some(columns(heading, rows.collect()))
}
