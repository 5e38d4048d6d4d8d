//! Runs each analysis, and hands its results to the report with places for file names.

use pickglass_record::Run;
use pickglass_report::Draft;
use pickglass_report::wire::Line;
use rustc_hash::FxHashMap;

use super::gaps::Gaps;

pub(super) fn add_lines(draft: &mut Draft, run: &Run, gaps: &Gaps<'_>) {
    let coverage = pickglass_lines::measure(gaps.program, run);
    draft.set_lines(coverage.files.iter().map(|file| {
        let lines = file.lines.iter().map(|line| Line {
            line: line.line,
            ran: line.ran,
            branches_taken: line.branches_taken,
            branches_missed: line.branches_missed,
        });
        (
            file.file.as_str(),
            gaps.sources.path(&file.file),
            lines.collect(),
        )
    }));
    if coverage.unmeasured.is_empty() {
        return;
    }

    // The analysis describes its methods, but ids and the unmeasured share need their keys.
    let mut methods = FxHashMap::<_, Vec<_>>::default();
    for method in gaps
        .program
        .methods()
        .filter(|&method| gaps.method_key(method).is_some())
    {
        let (class, name, line) = gaps.describe(method);
        methods
            .entry((class.file.name(), name, line))
            .or_default()
            .push(method);
    }
    let analysis = pickglass_lines::ANALYSIS;
    for item in &coverage.unmeasured {
        match item
            .member
            .as_deref()
            .and_then(|name| methods.get(&(item.class.as_str(), name, item.line)))
        {
            Some(found) => found
                .iter()
                .for_each(|&method| draft.add_gap(gaps.of_method(analysis, method, &item.reason))),
            None => draft.add_gap(gaps.of_class(analysis, &item.class, &item.reason)),
        }
    }
}
