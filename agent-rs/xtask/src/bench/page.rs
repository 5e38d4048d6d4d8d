//! How soon report.html shows its views, for a project as large as Commons Lang and one ten times that.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pickglass_testkit::browser::Browser;
use pickglass_testkit::run;
use serde_json::json;

use super::table::{Figures, Target, of_rounds};
use crate::workspace::Workspace;

pub const SUITE: &str = "page";

/// The source files of Commons Lang.
const FILES: u32 = 250;

/// `shown` gives the time of the first frame in which the view has such an element and waits for nothing.
const WATCH: &str = "
const shown = (selector) => new Promise(function look(resolve) {
  const isShown = document.querySelector(`main[aria-busy=false] ${selector}`);
  requestAnimationFrame(() => (isShown ? resolve(performance.now() / 1000) : look(resolve)));
});
const firstScreen = shown('.finding .step');
async function secondsTo(address, selector) {
  const start = performance.now() / 1000;
  location.hash = address;
  return (await shown(selector)) - start;
}";

struct Cost {
    megabytes: f64,
    writing: f64,
    first_screen: f64,
    source: f64,
    findings: f64,
    search: f64,
}

pub fn bench(workspace: &Workspace, rounds: usize) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let mut browser = Browser::start();
    browser.call(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({ "source": WATCH }),
    );
    let small = write(workspace, FILES, folder.path())?;
    let large = write(workspace, 10 * FILES, folder.path())?;
    // The browser's first page pays for its fonts.
    browser.open(&small.0, "");
    of_rounds(rounds, |_| {
        let (one, ten) = (
            measure(&mut browser, &small)?,
            measure(&mut browser, &large)?,
        );
        let first_screen = ten.first_screen / one.first_screen;
        let figures: Figures = vec![
            ("megabytes, as large as Lang", one.megabytes, None),
            ("  ten times that", ten.megabytes, None),
            ("seconds to write it", one.writing, None),
            ("  ten times as large", ten.writing, None),
            ("seconds to the first screen", one.first_screen, None),
            ("  ten times as large", ten.first_screen, None),
            (
                "  that over the smaller's",
                first_screen,
                Some(Target::Under(3.0)),
            ),
            ("then to a finding's source", one.source, None),
            ("  ten times as large", ten.source, None),
            ("then to the list of findings", one.findings, None),
            ("  ten times as large", ten.findings, None),
            ("then to a first search", one.search, None),
            ("  ten times as large", ten.search, None),
        ];
        Ok(figures)
    })
}

/// The page, and the seconds that it took to make from a finished report.
fn write(workspace: &Workspace, files: u32, folder: &Path) -> Result<(PathBuf, f64)> {
    let page = folder.join(format!("{files}.html"));
    let mut cargo = workspace.cargo();
    cargo.args([
        "run",
        "--release",
        "--package=pickglass-report",
        "--example=large",
    ]);
    let seconds = run(cargo.arg(files.to_string()).arg(&page))
        .stdout
        .trim()
        .parse()?;
    Ok((page, seconds))
}

fn measure(browser: &mut Browser, (page, writing): &(PathBuf, f64)) -> Result<Cost> {
    browser.open(page, "");
    let mut seconds = |script| {
        browser
            .evaluate(script)
            .as_f64()
            .context("the page gave no time")
    };
    let cost = Cost {
        megabytes: page.metadata()?.len() as f64 / 1e6,
        writing: *writing,
        first_screen: seconds("firstScreen")?,
        source: seconds("secondsTo(document.querySelector('.finding a').hash, '.row.chosen')")?,
        findings: seconds("secondsTo('#view=findings', '.filters')")?,
        search: seconds("secondsTo('#view=search&name=utils17', 'table')")?,
    };
    ensure!(browser.errors().is_empty(), "{:?}", browser.errors());
    Ok(cost)
}
