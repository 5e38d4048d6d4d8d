//! report.html: the page's assets and a compact copy of the report, in one file.
//!
//! The data is split into blocks, which the page inflates and parses only when a view needs them.
//! Those of the first screen come before the script and all others after it, so that a browser
//! shows that screen while it is still reading the rest. `assets/data.js` has their types.

mod advice;
mod blocks;
mod contracts;
mod files;
mod findings;
mod interference;
mod mutation;
mod numbers;
mod overview;
mod packages;
mod pairs;
mod state;
mod tests;

use serde_json::json;

use self::numbers::Numbers;
use crate::SourceTexts;
use crate::findings::FIRST;
use crate::wire::Report;

const PAGE: &str = include_str!("../../assets/page.html");
const STYLE: &str = concat!(
    include_str!("../../assets/report.css"),
    include_str!("../../assets/findings.css"),
    include_str!("../../assets/source.css"),
    include_str!("../../assets/diagrams.css"),
);
const SCRIPT: &str = concat!(
    include_str!("../../assets/data.js"),
    include_str!("../../assets/blocks.js"),
    include_str!("../../assets/elements.js"),
    include_str!("../../assets/filters.js"),
    include_str!("../../assets/highlight.js"),
    include_str!("../../assets/findings.js"),
    include_str!("../../assets/packages.js"),
    include_str!("../../assets/pairs.js"),
    include_str!("../../assets/outputs.js"),
    include_str!("../../assets/roster.js"),
    include_str!("../../assets/tests.js"),
    include_str!("../../assets/tables.js"),
    include_str!("../../assets/advice.js"),
    include_str!("../../assets/matrix.js"),
    include_str!("../../assets/transitions.js"),
    include_str!("../../assets/interference.js"),
    include_str!("../../assets/sequence.js"),
    include_str!("../../assets/contracts.js"),
    include_str!("../../assets/mutants.js"),
    include_str!("../../assets/search.js"),
    include_str!("../../assets/overview.js"),
    include_str!("../../assets/rows.js"),
    include_str!("../../assets/source.js"),
    include_str!("../../assets/main.js"),
);

/// The whole page. It refers to no other file and to no address.
pub fn page(report: &Report, module: &str, sources: &SourceTexts<'_>) -> String {
    let numbers = Numbers::new(report);
    let all = report.findings();
    let files = files::Files::new(report, &all, &numbers, sources);

    let mut page = PAGE.replace("/* report.css */", STYLE);
    let overview = overview::pack(report, module, &all, &files, &numbers);
    blocks::push_plain(&mut page, "overview", &overview);
    let first = Vec::from_iter(all.iter().take(FIRST).map(|it| numbers.place(&it.at).0));
    let (early, late): (Vec<_>, Vec<_>) =
        (0..numbers.files.len()).partition(|it| first.contains(it));
    early
        .iter()
        .for_each(|&file| files.push_block(&mut page, file));
    page.extend(["<script>\n\"use strict\";\n", SCRIPT, "</script>\n"]);

    blocks::push(&mut page, "findings", &findings::rows(&all, &numbers));
    blocks::push(&mut page, "tests", &tests::pack(report, &numbers));
    pairs::push_blocks(&mut page, report, &numbers);
    state::push_blocks(&mut page, report, &numbers);
    let aspects = json!({
        "advice": report.advice.as_ref().map(|it| advice::pack(it, &numbers)),
        "interference": report.interference.as_ref().map(|it| interference::pack(it, &numbers)),
        "contracts": report.contracts.as_ref().map(|it| contracts::pack(it, &numbers)),
    });
    blocks::push(&mut page, "aspects", &aspects);
    let mutants = report
        .mutation
        .as_ref()
        .map(|it| mutation::pack(it, &numbers));
    blocks::push(&mut page, "mutants", &mutants);
    blocks::push(&mut page, "unmeasured", &report.unmeasured);
    late.iter()
        .for_each(|&file| files.push_block(&mut page, file));
    page + "</body>\n</html>\n"
}
