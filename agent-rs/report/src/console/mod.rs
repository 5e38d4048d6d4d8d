//! The summary that a build prints.

mod advice;
mod contracts;
mod excerpts;
pub mod interference;
pub mod mutation;
mod pairs;
mod scores;
mod state;

pub use self::contracts::violations;
use self::pairs::USES_SHOWN;
pub use self::state::label_memory;
use crate::message::{Message, counted, harmless};
use crate::wire::Report;
use crate::{SourceTexts, misses, unchecked};

const DEFS_SHOWN: usize = 3;
const OUTPUTS_SHOWN: usize = 3;

/// The scores, the most useful misses, and `location`, where the full report is.
pub fn summary(report: &Report, module: &str, sources: &SourceTexts<'_>, location: &str) -> String {
    let mut messages: Vec<_> = (cut_short(report).into_iter())
        .chain(state::strained_tests(report))
        .chain(label_memory(report))
        .collect();
    messages.extend(
        report
            .contracts
            .iter()
            .flat_map(|it| contracts::findings(report, it, sources)),
    );

    let findings = report
        .advice
        .as_ref()
        .map(|it| advice::findings(it, sources));
    let (of_advice, more_advice) = findings.unwrap_or_default();
    messages.extend(of_advice);
    let findings = (report.interference.as_ref()).map(|it| interference::findings(it, sources));
    let (of_orders, more_orders) = findings.unwrap_or_default();
    messages.extend(of_orders);

    let defs = misses::rank(report);
    let shown = &defs[..defs.len().min(DEFS_SHOWN)];
    messages.extend(shown.iter().map(|def| pairs::missed_def(def, sources)));
    let missed = defs.iter().map(|def| def.missed.len()).sum::<usize>();
    let more_pairs = missed
        - shown
            .iter()
            .map(|def| def.missed.len().min(USES_SHOWN))
            .sum::<usize>();

    let outputs = unchecked::outputs(report);
    let (shown, more_outputs) = outputs.split_at(outputs.len().min(OUTPUTS_SHOWN));
    messages.extend((shown.iter()).map(|output| state::unchecked_output(output, report, sources)));
    messages.extend(state::idle_tests(report));

    let mut blocks = vec![scores::table(report, module)];
    blocks.extend(messages.iter().map(Message::to_string));
    let lead = remainder(more_advice + more_orders, more_pairs, more_outputs.len());
    blocks.push(format!("{lead}: {}\n", harmless(location)));
    blocks.join("\n\n")
}

/// The words before the report's location, which count what the summary had no room for.
fn remainder(advice: usize, pairs: usize, outputs: usize) -> String {
    let parts: Vec<_> = [
        (advice, "more finding on advice", "more findings on advice"),
        (pairs, "more missed pair", "more missed pairs"),
        (outputs, "more unchecked output", "more unchecked outputs"),
    ]
    .into_iter()
    .filter(|(count, ..)| *count > 0)
    .map(|(count, one, many)| counted(count, one, many))
    .collect();
    match advice + pairs + outputs {
        0 => "Report".to_owned(),
        1 => format!("{} is in the report", parts[0]),
        _ => format!("{} are in the report", parts.join(" and ")),
    }
}

/// The warning that the scores lack what a dead JVM never wrote down.
pub fn cut_short(report: &Report) -> Option<Message> {
    (report.cut_short > 0).then(|| {
        let jvms = counted(report.cut_short as usize, "test JVM was", "test JVMs were");
        Message::warning(format!("{jvms} cut short, so the scores may be too low"))
            .with_note("the tests that had finished count; what ran after them is lost")
    })
}
