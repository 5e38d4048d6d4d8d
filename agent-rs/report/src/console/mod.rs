//! The summary that a build prints.

mod contracts;
mod excerpts;
mod findings;
pub mod interference;
pub mod mutation;
mod scores;
mod since;
mod state;

pub use self::contracts::violations;
pub use self::state::label_memory;
use crate::SourceTexts;
use crate::findings::FIRST;
use crate::message::{Message, counted, harmless};
use crate::wire::Report;

/// The scores, the most useful findings, and `location`, where the full report is.
pub fn summary(report: &Report, module: &str, sources: &SourceTexts<'_>, location: &str) -> String {
    let all = report.findings();
    let messages = (cut_short(report).into_iter())
        .chain(state::strained_tests(report))
        .chain(label_memory(report))
        .chain(contracts::unlisted_strings(report))
        .chain(
            all.iter()
                .take(FIRST)
                .map(|it| findings::message(it, sources)),
        )
        // Tests have no places, so nobody knows which of them a change touches.
        .chain(state::idle_tests(report).filter(|_| report.since.is_none()));

    let mut blocks = vec![scores::table(report, module)];
    blocks.extend(since::table(report));
    blocks.extend(messages.map(|it| it.to_string()));
    let lead = match all.len().saturating_sub(FIRST) {
        0 => "Report".to_owned(),
        more => counted(more, "more finding is", "more findings are") + " in the report",
    };
    blocks.push(format!("{lead}: {}\n", harmless(location)));
    blocks.join("\n\n")
}

/// The warning that the scores lack what a dead JVM never wrote down.
pub fn cut_short(report: &Report) -> Option<Message> {
    (report.cut_short > 0).then(|| {
        let jvms = counted(report.cut_short as usize, "test JVM was", "test JVMs were");
        Message::warning(format!("{jvms} cut short, so the scores may be too low"))
            .with_note("the tests that had finished count; what ran after them is lost")
    })
}
