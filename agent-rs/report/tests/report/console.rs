//! The console summary.

use std::collections::BTreeMap;

use pickglass_record::{Ending, PointId};
use pickglass_report::wire::Kind;
use pickglass_report::{Draft, Pair, Report, SourceTexts, console};

use crate::everything;
use crate::sample::{self, TANK, pair_id, place};

fn summary(report: &Report) -> String {
    console::summary(report, "farm", &sample::sources(), "out/report.html")
}

fn titles(summary: &str) -> Vec<&str> {
    summary
        .lines()
        .filter_map(|line| (line.strip_prefix("warning: ")).or(line.strip_prefix("note: ")))
        .collect()
}

#[test]
fn it_opens_with_the_scores_and_what_they_leave_out() {
    let text = summary(&sample::report());
    let expected = "\
Pickglass: farm, 3 tests (1 failed)
  def-use pairs        3/7   42.8%  leaves out 1 unpredicted
    class              2/5   40.0%
    observation        1/2   50.0%
    activation         0/0     n/a
    aspect             0/0     n/a
    multi-aspect       0/0     n/a
  lines                4/6   66.6%  leaves out 1 unmeasured member
  branches             1/2   50.0%  leaves out 1 unmeasured member
  unmeasured methods  1/10   10.0%  the report gives the reasons
";
    assert!(text.starts_with(expected), "{text}");
    assert!(text.ends_with("\nReport: out/report.html\n"), "{text}");
}

#[test]
fn misses_that_lines_hide_come_first_and_those_across_aspects_before_them() {
    let text = summary(&sample::report());
    let advised: Vec<_> = text
        .lines()
        .filter_map(|line| line.split_once("with id = \""))
        .map(|(_, rest)| &rest[..16])
        .collect();
    assert_eq!(
        advised,
        ["drain-guard", "fill-empty"].map(|key| pair_id(key).to_string()),
        "{text}"
    );
    assert_eq!(
        titles(&text)[2..],
        ["no test runs lines 6 to 7 of Tank.java"]
    );
    assert!(text.contains("--> src/farm/Tank.java:3"), "{text}");
    assert!(
        text.contains("after(Tank t): target(t) { log(t.level); }"),
        "{text}"
    );
}

#[test]
fn misses_are_spread_over_variables() {
    let mut draft = Draft::new("farm", &sample::run());
    let pairs = [
        ("1", "T.a", 1),
        ("2", "T.a", 2),
        ("3", "T.a", 3),
        ("4", "T.b", 4),
        ("5", "T.c", 5),
        ("6", "T.c", 6),
        ("7", "T.a", 7),
    ];
    draft.set_dataflow(pairs.map(|(key, variable, line)| Pair {
        key,
        variable,
        kind: Kind::Class,
        def: place(TANK, line),
        used: place(TANK, line),
        predicted: true,
        points: &[] as &[PointId],
    }));
    let text = summary(&draft.finish(1, &BTreeMap::new()).0);
    assert_eq!(
        titles(&text),
        ["T.a", "T.b", "T.c", "T.a", "T.c"]
            .map(|name| format!("no test reads this value of `{name}`"))
    );
    assert!(
        text.ends_with("2 more findings are in the report: out/report.html\n"),
        "{text}"
    );
}

#[test]
fn an_ignored_miss_is_not_shown() {
    let id = pair_id("fill-empty");
    assert!(summary(&sample::report()).contains(&id.to_string()));
    let text = summary(&sample::ignoring(&[id]));
    assert!(
        text.contains("1 ignored") && !text.contains(&id.to_string()),
        "{text}"
    );
}

#[test]
fn a_miss_keeps_its_places_when_the_source_is_missing_or_shorter() {
    for sources in [
        SourceTexts::new(),
        SourceTexts::from([(TANK, "class Tank {}")]),
    ] {
        let text = console::summary(&sample::report(), "farm", &sources, "report.html");
        assert!(
            text.contains("src/farm/Tank.java:3") && text.contains("src/farm/Guard.aj:2"),
            "{text}"
        );
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let source = "a\u{1b}[2J\u{9b}\u{202e}é\u{7}\n".repeat(8);
    let sources = SourceTexts::from([(TANK, source.as_str())]);
    let text = console::summary(
        &sample::report(),
        "farm\n[ERROR] \u{1b}[31m",
        &sources,
        "a\rb",
    );
    assert!(
        text.starts_with(r"Pickglass: farm\n[ERROR] \u{1b}[31m, 3 tests"),
        "{text}"
    );
    assert!(text.contains("[2J") && text.contains('é'), "{text}");
    assert!(
        !text.contains(
            |character: char| character != '\n' && character.is_control()
                || character == '\u{202e}'
        ),
        "{text:?}"
    );
}

#[test]
fn it_says_when_a_jvm_was_cut_short() {
    let mut run = sample::run();
    assert!(!summary(&sample::report()).contains("cut short"));
    run.jvms[0].ending = Ending::CutShort;
    let text = summary(&sample::draft(&run).finish(10, &BTreeMap::new()).0);
    assert!(text.contains("1 test JVM was cut short"), "{text}");
}

#[test]
fn a_value_that_only_an_ignored_pair_read_is_not_called_unread() {
    let text = summary(&sample::ignoring(
        &["fill-level", "fill-guard"].map(pair_id),
    ));
    assert!(
        titles(&text).contains(&"no test carries this value of `Tank.level` to this use"),
        "{text}"
    );
}

#[test]
fn names_and_messages_cannot_drive_the_terminal_or_forge_a_line() {
    let report = everything::with_text("\u{1b}[2J\r\n[ERROR] \u{9b}\u{202e}\u{200f}\u{2066}");
    let sources = everything::sources();
    let texts = [
        console::summary(&report, "farm", &sources, ""),
        console::mutation::summary(&report, "farm", &sources, ""),
        console::interference::listing(report.interference.as_ref().unwrap(), &sources),
    ];
    for text in texts {
        assert!(
            text.contains(r"\u{1b}[2J\r\n[ERROR] \u{9b}\u{202e}\u{200f}\u{2066}"),
            "{text}"
        );
        let is_harmful =
            |it: char| it != '\n' && it.is_control() || "\u{202e}\u{200f}\u{2066}".contains(it);
        assert!(
            !text.contains(is_harmful) && !text.contains("\n[ERROR]"),
            "{text:?}"
        );
    }
}

#[test]
fn it_leads_with_the_first_five_findings_of_any_kind() {
    let report = everything::report();
    let (findings, text) = (report.findings(), summary(&report));
    let first = Vec::from_iter(findings[..5].iter().map(|it| it.title.as_str()));
    assert_eq!(titles(&text)[..5], first);
    assert!(!text.contains(&findings[5].title), "{text}");
    let rest = format!("{} more findings are in the report", findings.len() - 5);
    assert!(text.contains(&rest), "{text}");
}

#[test]
fn with_since_it_adds_the_scores_of_the_changed_lines_and_keeps_to_their_findings() {
    let text = summary(&sample::changed(sample::report(), TANK, [6, 6]));
    let expected = "

On the lines changed since origin/main (0123456), to which the findings are limited
  def-use pairs  0/1    0.0%
  lines          0/1    0.0%

";
    assert!(
        text.contains("  lines                4/6") && text.contains(expected),
        "{text}"
    );
    assert_eq!(titles(&text), ["no test runs lines 6 to 7 of Tank.java"]);

    let text = summary(&sample::changed(sample::report(), TANK, [8, 8]));
    assert!(
        text.contains("No measured code has changed since origin/main"),
        "{text}"
    );
    assert_eq!(titles(&text), [""; 0]);
}
