//! Finding one's way in the page, in headless Chromium: by links, addresses and keys, in both themes.

use pickglass_report::html;
use pickglass_testkit::full;
use serde_json::json;

use crate::orders::ORDER;
use crate::reader::Reader;
use crate::sample::{self, TANK};
use crate::{everything, large};

const TITLES: &str = ".finding .title";

fn reader() -> Reader {
    Reader::of(&html::page(
        &everything::report(),
        "farm",
        &everything::sources(),
    ))
}

#[test]
fn the_first_screen_has_the_scores_and_five_findings_each_with_its_place_and_next_step() {
    if !full() {
        return;
    }
    let (report, sources) = large::project(20, 1);
    let mut reader = Reader::of(&large::page(&report, &sources));
    let lines = report.summary.lines.unwrap().all.percent_text().unwrap();
    assert!(
        reader.texts(".verdict")[0]
            .starts_with(&format!("The tests run {lines} of the lines, check "))
    );
    let shown = reader.texts(".finding");
    assert_eq!(shown.len(), 5);
    for (shown, finding) in shown.iter().zip(report.findings()) {
        let place = format!(
            "{}:{}",
            finding.at.file.rsplit('/').next().unwrap(),
            finding.at.line
        );
        let code = sources[&finding.at.file]
            .lines()
            .nth(finding.at.line as usize - 1);
        for part in [
            &finding.title[1..],
            &finding.next_step[1..],
            &place,
            code.unwrap().trim(),
        ] {
            assert!(
                shown.contains(&part.replace('`', "")),
                "no {part} in {shown}"
            );
        }
    }
    let fits = "findAll('.finding, .score').every((it) => it.getBoundingClientRect().bottom <= innerHeight)";
    assert_eq!(reader.ask(fits), true);
    reader.finish();
}

#[test]
fn a_finding_shows_its_pairs_and_mutants_and_has_an_address_by_its_id() {
    if !full() {
        return;
    }
    let findings = everything::report().findings();
    let at = |file, line| {
        findings
            .iter()
            .find(|it| it.at == sample::place(file, line) && !it.items.mutants.is_empty())
    };
    let mut reader = reader();
    reader.open(&format!("#view=finding&name={}", at(ORDER, 5).unwrap().id));
    assert!(
        reader
            .text("location.hash")
            .starts_with(&format!("#view=source&file={ORDER}&line=5&finding="))
    );
    assert_eq!(reader.texts(".chosen .number"), ["5"]);
    assert_eq!(
        reader.texts("#panel .diff code"),
        ["-", "+!"].map(|it| format!("{it}{}", sample::MARKUP))
    );
    reader.follow("#panel .step a");
    assert_eq!(reader.texts("h1"), ["shop.OrderTest.appliesCoupon"]);
    assert_eq!(
        reader.texts(TITLES),
        ["No test checks this value of Order.discount"]
    );

    reader.go("#view=findings&kind=missed-pair");
    reader.follow(TITLES);
    assert_eq!(
        reader.texts("#panel .pair-head a"),
        ["Guard.aj:2", "Tank.java:4"]
    );
    assert_eq!(reader.texts(".related .number"), ["4"]);

    for (kind, heading) in [
        ("contract-violation", "Filling is violated"),
        ("uncovered-contract", "Filling"),
        ("advice-interference", "A.one, B.two"),
    ] {
        reader.go(&format!("#view=findings&kind={kind}"));
        reader.follow(TITLES);
        reader.follow("#panel a[href*='&name=']");
        assert_eq!(reader.texts("h1"), [heading]);
    }
    reader.finish();
}

#[test]
fn a_reader_goes_by_module_package_class_and_line_and_every_filter_has_an_address() {
    if !full() {
        return;
    }
    let (report, sources) = large::project(2, 1);
    let json = String::from_utf8(report.to_json()).unwrap();
    let moved = |text: &str| {
        text.replace(
            "part0/src/main/java/org/acme/part0/group0/Utils1.",
            "libs/web/src/main/java/web/Utils1.",
        )
    };
    let report = serde_json::from_str(&moved(&json)).unwrap();
    let sources = sources.into_iter().map(|(file, text)| match moved(&file) {
        new if new == file => (file, text),
        new => (new, text.replace("org.acme.part0.group0", "web")),
    });
    let mut reader = Reader::of(&large::page(&report, &sources.collect()));
    let findings = report.findings();
    let own = Vec::from_iter(
        findings
            .iter()
            .filter(|it| it.at.file.starts_with("libs/web")),
    );

    reader.follow("[data-view=packages]");
    for (link, heading) in [
        ("module=libs/web", "libs/web"),
        ("name=web", "web"),
        ("Utils1.java", "libs/web/src/main/java/web/Utils1.java"),
    ] {
        reader.follow(&format!("td:first-child a[href$='{link}']"));
        assert_eq!(reader.texts("h1"), [heading]);
    }
    assert_eq!(reader.texts(".trail a"), ["Code", "libs/web", "web"]);
    reader.ask("allRows()");
    assert_eq!(reader.texts(".row .found a").len(), own.len());

    reader.go("#view=findings");
    reader.ask("findAll('[name=module]')[0].focus()");
    reader.press(&["ArrowDown"]);
    let count = |kept: usize| [format!("{kept} of {} findings", findings.len())];
    assert_eq!(reader.texts(".count"), count(own.len()));
    // Keys that are shortcuts elsewhere are text here.
    reader.press(&["Tab", "Tab", "n", "o", " ", "r", "u", "n", "s", " ", "/"]);
    let address = reader.text("location.hash");
    assert_eq!(address, "#view=findings&module=libs/web&text=no+runs+/");
    let unrun = own
        .iter()
        .filter(|it| it.title.starts_with("no test runs"))
        .count();
    let titles = reader.texts(TITLES);
    assert!(unrun > 0 && titles.len() == unrun, "{titles:?}");
    reader.open(&address);
    assert_eq!(reader.texts(TITLES), titles);
    assert_eq!(
        reader.texts("option:checked"),
        ["All", "All", "libs/web", "All"]
    );

    let warnings = own
        .iter()
        .filter(|it| it.severity.name() == "warning")
        .count();
    reader.go("#view=findings&status=warning&package=web");
    assert_eq!(reader.texts(".count"), count(warnings));
    reader.go("#view=findings&package=gone");
    assert_eq!(reader.texts(".count"), count(0));
    reader.go("#view=tests&text=utils1test+locale[20");
    assert_eq!(reader.texts(".count"), ["10 of 480 tests"]);
    reader.finish();
}

#[test]
fn the_keyboard_alone_reaches_a_finding_steps_through_a_file_and_searches() {
    if !full() {
        return;
    }
    let mut reader = Reader::of(&html::page(&sample::report(), "farm", &sample::sources()));
    let focused = "document.activeElement.id || document.activeElement.textContent";
    reader.press(&["Tab"]);
    assert_eq!(reader.text(focused), "skip");
    reader.press(&["Enter", "Tab"]);
    assert_eq!(reader.text(focused), "3 tests");
    assert_eq!(
        reader.text("getComputedStyle(document.activeElement).outlineStyle"),
        "solid"
    );
    reader.press(&["j", "j", "j", "k"]);
    assert_eq!(reader.text(focused), reader.texts(TITLES)[1]);
    reader.press(&["Enter"]);
    assert_eq!(reader.text(focused), "panel");
    let mut lines = reader.texts(".chosen .number");
    for key in ["n", "n", "n", "p"] {
        reader.press(&[key]);
        lines.extend(reader.texts(".chosen .number"));
    }
    assert_eq!(lines, ["2", "3", "6", "2", "6"]);
    reader.press(&["Escape"]);
    assert_eq!(reader.texts("#panel h2")[0], "3 findings in Tank");
    reader.press(&["Enter"]);
    assert_eq!(
        reader.texts("#panel h2"),
        ["No test runs lines 6 to 7 of Tank.java"]
    );

    reader.press(&["/", "d", "r", "a", "i", "n", "Enter", "Enter"]);
    assert_eq!(reader.texts("h1"), ["farm.TankTest.drains"]);
    reader.ask("navigate(() => history.back())");
    assert_eq!(reader.texts("h1"), ["Search: drain"]);
    reader.finish();
}

#[test]
fn with_since_the_first_screen_is_about_the_changed_lines() {
    if !full() {
        return;
    }
    let report = sample::changed(sample::report(), TANK, [4, 4]);
    let mut reader = Reader::of(&html::page(&report, "farm", &sample::sources()));
    assert_eq!(
        reader.texts(".verdict, .since"),
        [
            "On the changed lines, the tests run 100.0% of the lines and cover 50.0% of the def-use pairs.",
            "± Findings are limited to the lines changed since origin/main (0123456).",
        ]
    );
    assert_eq!(
        reader.texts(".score strong"),
        ["50.0%", "100.0%", "42.8%", "66.6%", "50.0%"]
    );
    assert_eq!(reader.texts(TITLES).len(), 1);
    reader.follow(TITLES);
    assert_eq!(reader.texts(".row:has(.change[title]) .number"), ["4"]);
    assert_eq!(reader.browser.accessibility_faults(), json!([]));
    reader.finish();
}

#[test]
fn every_view_passes_axe_in_both_themes_and_fits_a_narrow_window() {
    if !full() {
        return;
    }
    let mut reader = reader();
    let mut addresses = reader.one_address_of_each_view();
    assert!(addresses.len() > 30, "{addresses:#?}");
    addresses.push("#view=search&name=a".to_owned());
    let mut faults = Vec::new();
    for (theme, width) in [("light", 1280), ("dark", 360)] {
        reader.browser.prefer(theme);
        reader.browser.resize(width, 800);
        for address in &addresses {
            reader.go(address);
            let found = reader.browser.accessibility_faults();
            let fits = reader.ask("document.documentElement.scrollWidth <= innerWidth");
            if found != json!([]) || fits != true {
                faults.push(format!("{theme} {address}: fits {fits}, {found:#}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));

    let background = "getComputedStyle(document.body).backgroundColor";
    let dark = reader.text(background);
    reader.ask("byId('theme').focus()");
    reader.press(&["Enter"]);
    assert_eq!(
        [dark, reader.text(background)],
        ["rgb(17, 20, 24)", "rgb(246, 247, 249)"]
    );

    // The check can fail.
    reader.ask("findAll('h1')[0].style.color = '#eee'");
    assert!(
        reader
            .browser
            .accessibility_faults()
            .to_string()
            .contains("color-contrast")
    );
    reader.finish();
}
