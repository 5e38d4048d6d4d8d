//! What the console says of interference.

use super::findings::message;
use crate::SourceTexts;
use crate::findings::interference::{conditions, findings};
use crate::message::{counted, harmless};
use crate::wire::{Interference, SharedJoinPoint, Verdict};

/// How many of a join point's cases are listed.
const CASES_SHOWN: usize = 16;

/// Every verdict with its cases, and then every warning.
pub fn listing(section: &Interference, sources: &SourceTexts<'_>) -> String {
    let count = counted(
        section.join_points.len(),
        "shared join point",
        "shared join points",
    );
    let mut blocks = vec![format!("Pickglass: {count}")];
    let groups = section.grouped();
    let is_alike =
        |a: &&SharedJoinPoint, b: &&SharedJoinPoint| (&a.cases, &a.reason) == (&b.cases, &b.reason);
    for members in groups.iter().flat_map(|it| it.1.chunk_by(is_alike)) {
        let it = members[0];
        let names = Vec::from_iter(members.iter().map(|it| it.name.as_str())).join(", ");
        let advice = Vec::from_iter(it.advice.iter().map(|it| it.name.as_str())).join(", ");
        let verdict = match it.verdict {
            Verdict::Commutes => "commutes".to_owned(),
            Verdict::Interferes => "interferes".to_owned(),
            Verdict::Unknown => format!("unknown: {}", it.reason.as_deref().unwrap_or_default()),
        };
        let mut lines = vec![format!(
            "{names} ({advice}): {verdict}{}",
            if it.ordered {
                "; its order is declared"
            } else {
                ""
            }
        )];
        lines.extend(it.cases.iter().take(CASES_SHOWN).map(|case| {
            let outcomes = counted(case.outcomes as usize, "outcome", "outcomes");
            let exactness = if case.exact { "" } else { " (not exact)" };
            format!(
                "  {}: {outcomes}{exactness}",
                conditions(&case.conditions).unwrap_or("always".to_owned())
            )
        }));
        lines.extend(
            (it.cases.len() > CASES_SHOWN)
                .then(|| format!("  and {} more cases", it.cases.len() - CASES_SHOWN)),
        );
        blocks.push(Vec::from_iter(lines.iter().map(|it| harmless(it))).join("\n"));
    }
    blocks.extend(findings(section).map(|it| message(&it, sources).to_string()));
    blocks.join("\n\n") + "\n"
}
