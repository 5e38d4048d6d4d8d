//! SARIF, Markdown and JaCoCo's XML, as their schemas and their readers take them.

use std::fs;

use pickglass_integration::mutation::PLAIN;
use pickglass_integration::{Report as Json, Scratch};
use pickglass_report::wire::{Finding, Place, Related};
use pickglass_report::{Report, SourceTexts, exports};
use pickglass_testkit::{full, jdk, join_paths, maven, run, versions};
use serde_json::{Value, json};

use super::readers::{self, rendered, sarif_schema, validate};
use super::{TANK, farm, measured_farm};

const HOSTILE: &str = "<img src=x> ]]> &amp; [a](//b.example) *c* @team #1 :x: | {0} ` \\";

const GATE: &str = "package farm.yard;
public class Gate {
  public static int open(int key, boolean force) {
    if (key > 0 && !force) {
      return 1;
    }
    switch (key) {
      case -1: return 2;
      case -2: return 3;
      default: return force ? 4 : 5;
    }
  }
  static class Latch {
    int close() { return 6; }
  }
  public static void main(String[] arguments) {
    open(1, false);
    open(-1, true);
    farm.Demo.main(arguments);
  }
}
";

fn output(project: &Scratch, name: &str) -> String {
    fs::read_to_string(project.project.output.join(name)).unwrap()
}

#[track_caller]
pub fn valid_sarif(text: &str) -> Value {
    let sarif = serde_json::from_str(text).unwrap();
    validate(&sarif_schema(), &sarif).unwrap_or_else(|error| panic!("{error}"));
    sarif
}

/// Each result's rule, file and line.
pub fn results(sarif: &Value) -> Vec<String> {
    let results = sarif["runs"][0]["results"].as_array().unwrap().iter();
    let mut all = Vec::from_iter(results.map(|it| {
        let at = &it["locations"][0]["physicalLocation"];
        let [rule, uri] =
            [&it["ruleId"], &at["artifactLocation"]["uri"]].map(|it| it.as_str().unwrap());
        format!("{rule} {uri}:{}", at["region"]["startLine"])
    }));
    all.sort();
    all
}

#[test]
fn sonar_reads_the_same_lines_from_our_xml_as_from_jacocos() {
    let mut project = Scratch::new();
    let demo = "package farm; public class Demo { public static void main(String[] a) { new Tank().level(); } }";
    (project.main_source("farm/Tank.java", TANK))
        .main_source("farm/Demo.java", demo)
        .main_source("farm/yard/Gate.java", GATE)
        .main_source("Bare.java", "class Bare {}")
        .javac(&[]);
    project.project.module = format!("{HOSTILE}\u{1}\u{ffff}\"");
    project.run_main("farm.yard.Gate");
    project.report();
    let agent = format!(
        "-javaagent:{}",
        maven::artifact(versions::JACOCO_AGENT).display()
    );
    run(project.plain_java().arg(agent).arg("farm.yard.Gate"));
    run((jdk().java().current_dir(project.root()).arg("-cp"))
        .arg(join_paths(&maven::classpath(&[versions::JACOCO_CLI])))
        .args("org.jacoco.cli.internal.Main report jacoco.exec --xml real.xml".split(' '))
        .args(["--classfiles", "target/classes"]));

    let files = [
        project.project.output.join("jacoco.xml"),
        project.path("real.xml"),
    ];
    let [ours, theirs] = files.each_ref().map(|file| {
        let mut lines = Vec::from_iter(
            readers::read(file)
                .succeeded()
                .stdout
                .lines()
                .map(str::to_owned),
        );
        lines.sort();
        let text = fs::read_to_string(file).unwrap();
        let options = roxmltree::ParsingOptions {
            allow_dtd: true,
            ..Default::default()
        };
        let document = roxmltree::Document::parse_with_options(&text, options).unwrap();
        let top = document.root_element();
        let totals = top.children().filter_map(|it| {
            let [kind, missed, covered] =
                ["type", "missed", "covered"].map(|key| it.attribute(key));
            matches!(kind?, "LINE" | "BRANCH").then(|| format!("{kind:?} {missed:?} {covered:?}"))
        });
        lines.extend(totals);
        (lines, top.attribute("name").unwrap().to_owned())
    });
    assert_eq!(ours.0, theirs.0);
    for line in [
        "farm/yard/Gate.java:4 ran 3/4",
        "farm/yard/Gate.java:10 missed 0/2",
        "/Bare.java:1 missed 0/0",
    ] {
        assert!(ours.0.iter().any(|it| it == line), "{line} in {ours:#?}");
    }
    assert_eq!(ours.1, format!("{HOSTILE}\\u{{1}}\\u{{ffff}}\""));

    project.file(
        "wrong.xml",
        output(&project, "jacoco.xml").replace("\"LINE\"", "\"PAIR\""),
    );
    assert!(
        readers::read(&project.path("wrong.xml"))
            .stderr
            .contains("PAIR")
    );
}

#[test]
fn a_file_that_its_package_would_not_find_is_named_by_its_folder() {
    let project = measured_farm();
    let mut report: Report = serde_json::from_value(project.report().json).unwrap();
    let files = &mut report.lines.as_mut().unwrap().files;
    files[0].file = "src/elsewhere/Silo.java".to_owned();
    files.push(files[1].clone());
    files[2].file = format!("other/{}", files[1].file);
    let xml = String::from_utf8(exports::jacoco(&report, "all")).unwrap();
    let packages = xml
        .lines()
        .filter_map(|it| it.trim().strip_prefix("<package name="));
    assert_eq!(
        Vec::from_iter(packages),
        [
            "other/src/main/java/farm",
            "src/elsewhere",
            "src/main/java/farm"
        ]
        .map(|it| format!("\"{it}\">"))
    );
}

#[test]
fn sarif_and_markdown_hold_the_findings_and_users_text_stays_text() {
    let mut project = farm();
    let test = format!(
        "package farm;
         import org.junit.runners.Parameterized;
         @org.junit.runner.RunWith(Parameterized.class) public class TankTest {{
           @Parameterized.Parameter public String name;
           @Parameterized.Parameters(name = \"{{0}}\") public static Object[] all() {{ return new Object[] {{{HOSTILE:?}}}; }}
           @org.junit.Test public void demo() {{ Demo.main(new String[0]); }}
         }}"
    );
    (project.main_source("farm/Tank.java", &TANK.replace("größe", HOSTILE)))
        .test_source("farm/TankTest.java", &test)
        .with_junit()
        .javac(&[]);
    project.project.sources = vec![project.path("größe #1 50%")];
    fs::rename(project.path("src/main/java"), &project.project.sources[0]).unwrap();
    project.project.module = format!("{HOSTILE}\n# a");
    run(project
        .java()
        .args(["org.junit.runner.JUnitCore", "farm.TankTest"]));
    let report = project.report();

    let mut sarif = valid_sarif(&output(&project, "report.sarif"));
    let findings = report.list("/findings");
    let mut expected = Vec::from_iter(findings.iter().map(|it| {
        let file = it["at"]["file"].as_str().unwrap();
        let uri = file.replace("größe #1 50%", "gr%C3%B6%C3%9Fe%20%231%2050%25");
        format!(
            "{} {uri}:{}",
            it["rule"].as_str().unwrap(),
            it["at"]["line"]
        )
    }));
    expected.sort();
    assert!(
        expected
            .iter()
            .any(|it| it.starts_with("unchecked-output gr%C3"))
    );
    assert_eq!(results(&sarif), expected);
    let run = &sarif["runs"][0];
    for result in run["results"].as_array().unwrap() {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        // What GitHub requires beyond the schema.
        for key in ["shortDescription", "fullDescription", "help"] {
            assert!((1..=1024).contains(&rule[key]["text"].as_str().unwrap().len()));
        }
        let region = &result["locations"][0]["physicalLocation"]["region"];
        assert_eq!(
            (&region["startColumn"], &region["endLine"]),
            (&json!(3), &region["startLine"])
        );
    }
    sarif["runs"][0]["results"][0]["level"] = json!("grave");
    assert!(validate(&sarif_schema(), &sarif).is_err());

    let seen = rendered(&project.project.output.join("summary.md"));
    let titles = findings
        .iter()
        .map(|it| it["title"].as_str().unwrap().replace('`', ""));
    let others = [
        format!("Pickglass: {HOSTILE}\\n# a, 1 test\n"),
        format!("TankTest.demo[{}", HOSTILE.split('`').next().unwrap()),
        "|Def-use pairs|40.0% (2/5)\n".to_owned(),
        format!(
            "At größe #1 50%/farm/Tank.java:7: public int twice() {{ return level * 2; }} // {HOSTILE}\n"
        ),
    ];
    for part in titles.chain(others) {
        assert!(seen.contains(&part), "{part} in:\n{seen}");
    }
}

/// A report, and a finding to put any text into.
fn sample() -> (Scratch, Report, Finding) {
    let project = measured_farm();
    let report: Report = serde_json::from_value(project.report().json).unwrap();
    let finding = report.findings().remove(0);
    (project, report, finding)
}

#[test]
fn any_text_stays_text_and_no_export_outgrows_its_reader() {
    if !full() {
        return;
    }
    let pieces = "`,``,```, ,  ,a,1.,-,*,**,_,~~,\\,|,<b>,</b>,<!--,&lt;,[,],(,),](,![,{0},},#,#7,@a,a@b.example,\
                  www.b.example,http://b.example,:,:x:,.,$,=,>,é,\n,\r,\t,\u{0},\u{202e}";
    let pieces = Vec::from_iter(pieces.split(','));
    let mut random = fastrand::Rng::with_seed(3);
    let mut text =
        || String::from_iter((0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]));
    let (mut project, report, model) = sample();
    let (mut markdown, mut all) = (String::new(), Vec::new());
    for _ in 0..500 {
        let findings = Vec::from_iter((0..20).map(|_| Finding {
            title: format!("title {} end", text()),
            next_step: format!("{}end", text()),
            at: Place {
                file: format!("f{}", text()),
                line: 1,
            },
            related: vec![Related {
                at: model.at.clone(),
                label: text(),
            }],
            ..model.clone()
        }));
        markdown += &exports::markdown(&report, &findings, &text(), &SourceTexts::new());
        all.extend(findings);
    }
    // Backticks mark code, a reader takes a run of spaces for one, and the rest is spelled out.
    let visible = |text: &str| {
        let spelled = text.chars().map(|it| match it {
            '`' | ' ' => String::new(),
            '\n' | '\r' | '\t' | '\0' | '\u{202e}' => it.escape_default().to_string(),
            _ => it.to_string(),
        });
        String::from_iter(spelled)
    };
    let seen = rendered(&project.file("many.md", markdown).path("many.md"));
    let heading = model.rule.heading();
    let is_findings = |it: &&str| {
        [heading, "At ", "Next: "]
            .iter()
            .any(|start| it.starts_with(start))
    };
    let seen = Vec::from_iter(seen.lines().filter(is_findings));
    assert_eq!(seen.len(), all.len() * 3);
    for (lines, finding) in seen.chunks(3).zip(&all) {
        assert_eq!(
            visible(lines[0]),
            visible(&format!("{heading}: {}", finding.title))
        );
        assert_eq!(
            visible(lines[1]),
            visible(&format!("At {}:1", finding.at.file))
        );
        assert_eq!(
            visible(lines[2]),
            visible(&format!("Next: {}", finding.next_step))
        );
    }

    let sarif = |findings| {
        String::from_utf8(exports::sarif(&report, findings, &SourceTexts::new(), "")).unwrap()
    };
    let valid = valid_sarif(&sarif(&all[..300]));
    for result in valid["runs"][0]["results"].as_array().unwrap() {
        let text = result["message"]["text"].as_str().unwrap();
        assert!(!text.replace("\\]", "").contains("]("), "a link in {text}");
        assert!(
            !text.replace("{{", "").contains('{'),
            "a placeholder in {text}"
        );
    }

    let many = vec![model.clone(); 5_001];
    let cut: Value = serde_json::from_str(&sarif(&many)).unwrap();
    assert_eq!(results(&cut).len(), 5_000);
    assert!(
        cut["runs"][0]["invocations"]
            .to_string()
            .contains("first 5000 of 5001")
    );
    let long = "𝒳𝒳 ".repeat(50_000);
    let wordy = Finding {
        title: long.clone(),
        next_step: long.clone(),
        at: Place {
            file: long.clone(),
            line: 1,
        },
        ..model
    };
    let summary = exports::markdown(&report, &vec![wordy; 30], &long, &SourceTexts::new());
    let others = 30 - summary.matches("Next: ").count();
    assert!(summary.len() < 65_536 && (11..30).contains(&others));
    assert!(summary.contains(&format!("has {others} more")));
}

#[test]
fn the_mutants_fit_strykers_schema_and_sarifs() {
    if !full() {
        return;
    }
    let project = PLAIN.tested(jdk());
    project.mutate("--matrix");
    let schema = readers::mutation_schema();
    let mut document = readers::json(&project.project.output.join("mutation-testing-report.json"));
    validate(&schema, &document).unwrap_or_else(|error| panic!("{error}"));
    document["files"]["src/main/java/plain/Till.java"]["mutants"][0]["status"] =
        json!("Equivalent");
    assert!(validate(&schema, &document).is_err());
    let results = results(&valid_sarif(&output(&project, "report.sarif")));
    assert!(results.iter().any(|it| it.starts_with("surviving-mutant ")));

    let json = Json::read(&project.project.output).json;
    let mut report: Report = serde_json::from_value(json).unwrap();
    (report.tests.iter_mut()).for_each(|it| it.name = format!("{HOSTILE}\0"));
    let xml = String::from_utf8(exports::pit(&report)).unwrap();
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let mut texts = xml.descendants().filter_map(|it| it.text());
    assert!(texts.any(|it| it.contains("<img src=x> ]]> &amp;")));
}

#[test]
fn every_output_shows_a_source_in_its_declared_encoding() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
    let crlf = TANK.replace('\n', "\r\n");
    let (before, after) = crlf.split_once("größe").unwrap();
    let with = |word: &[u8]| [before.as_bytes(), word, after.as_bytes()].concat();
    let cases = [
        ("ISO-8859-1", with(b"gr\xf6\xdfe"), "größe"),
        // The second byte of the first character is a backslash's.
        ("Shift_JIS", with(b"\x95\x5c\x8e\xa6"), "表示"),
        (
            "UTF-8",
            format!("\u{feff}{}", TANK.replace('\n', "\r")).into_bytes(),
            "größe",
        ),
        ("UTF-16LE", utf16(&crlf, u16::to_le_bytes), "größe"),
        (
            "UTF-16",
            utf16(&format!("\u{feff}{crlf}"), u16::to_le_bytes),
            "größe",
        ),
        // With no byte order mark, Java reads this as big-endian.
        ("UTF-16", utf16(TANK, u16::to_be_bytes), "größe"),
    ];
    let mut project = measured_farm();
    for (encoding, bytes, word) in cases {
        project.project.encoding = encoding.to_owned();
        let printed = project
            .file("src/main/java/farm/Tank.java", bytes)
            .pickglass("report")
            .succeeded();
        let line = format!("public int twice() {{ return level * 2; }} // {word}");
        assert!(
            printed.stdout.contains(&format!("{line}\n")),
            "{encoding}: {printed}"
        );
        assert!(
            output(&project, "summary.md").contains(&format!("`{line}`")),
            "{encoding}"
        );
        assert!(output(&project, "report.html").contains(word), "{encoding}");
        let end = format!("\"endColumn\":{},\"endLine\":7", line.chars().count() + 3);
        assert!(
            output(&project, "report.sarif").contains(&end),
            "{encoding}"
        );
    }
}
