//! Advice of every kind, whose verdicts stand in the comments of `fixtures/interference/orders`.

use std::collections::BTreeMap;
use std::fs;

use pickglass_integration::Scratch;
use pickglass_integration::builds::{Build, MAIN, project};
use pickglass_testkit::{full, jdk, run};

use crate::{join_points, text, verdict};

fn shop(build: Build) -> Scratch {
    let mut scratch = project(jdk(), "interference", &["orders"]);
    build.apply(scratch.property("analyses", "interference"), 17);
    run(build.java(&scratch).arg(MAIN));
    scratch
}

#[test]
fn each_verdict_is_as_its_comment_says_and_only_undeclared_interference_fails() {
    let mut ids = Vec::new();
    for &build in &Build::WEAVING[..if full() { 4 } else { 1 }] {
        let mut scratch = shop(build);
        let report = scratch.report();
        let found: BTreeMap<_, _> = join_points(&report)
            .iter()
            .map(|it| (it["at"]["line"].as_u64().unwrap(), it))
            .collect();
        let source = fs::read_to_string(scratch.path("src/main/java/orders/Shop.java")).unwrap();
        let expected = (1..)
            .zip(source.lines())
            .filter_map(|(number, line)| Some((number, line.split_once("// order: ")?)));
        let wrong = expected.clone().filter_map(|(number, (code, wanted))| {
            // After javac, a method's place is the first line of its body.
            let it = found.get(&number).or(found.get(&(number + 1)));
            let is_right = it.is_some_and(|it| {
                let details = [&it["witness"]["subject"], &it["reason"]]
                    .map(|it| it.as_str().unwrap_or_default())
                    .concat();
                // Where the words depend on which advice the weaver put first, ` | ` parts them.
                (wanted.strip_prefix(&verdict(it)))
                    .is_some_and(|rest| rest.split(" | ").any(|it| details.contains(it.trim())))
            });
            (!is_right).then(|| {
                format!(
                    "{code}{wanted}: {:?}",
                    it.map(|it| (verdict(it), it["witness"].to_string(), &it["reason"]))
                )
            })
        });
        assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "", "{build:?}");
        assert_eq!(found.len(), expected.count());
        assert_eq!(report.json.get("advice"), None);
        ids.push(
            found
                .values()
                .map(|it| [&it["id"], &it["group"]].map(|it| text(it).to_owned()))
                .collect::<Vec<_>>(),
        );
        assert_eq!(ids.last(), ids.first());
        if build == Build::Inlined {
            assert_check_fails_until_all_is_declared_or_accepted(&mut scratch);
        }
    }
}

fn assert_check_fails_until_all_is_declared_or_accepted(scratch: &mut Scratch) {
    let summary = scratch.pickglass("report").succeeded().output();
    for part in [
        "the order of advice is not declared",
        "`declare precedence: orders.",
        "leaves out 12 unknown",
    ] {
        assert!(summary.contains(part), "{summary}");
    }
    let dot = fs::read_to_string(scratch.project.output.join("interference.dot")).unwrap();
    assert!(
        dot.contains("color=red") && dot.contains("color=blue") && dot.contains(r#"\"first\""#),
        "{dot}"
    );

    let threshold = "[check]\ninterference.all = 100\n";
    let failed = scratch.file("pickglass.toml", threshold).pickglass("check");
    assert_eq!(failed.status.code(), Some(1), "{failed}");

    let report = scratch.report();
    let of = |method: &str| {
        join_points(&report)
            .iter()
            .find(|it| text(&it["name"]).contains(method))
            .unwrap()
    };
    let declaration = text(&of(".written(")["suggestion"]).trim_matches('`');
    let accepted = [
        ".dozenAndOne(",
        ".keyed(",
        ".nulled(",
        ".cleared(",
        ".targetless(",
    ]
    .map(|it| {
        format!(
            "[[ignore]]\nid = {}\nreason = 'any will do'\n",
            of(it)["group"]
        )
    })
    .concat();
    scratch.main_source(
        "orders/Chosen.aj",
        &format!("package orders; aspect Chosen {{ {declaration} }}"),
    );
    scratch
        .file("pickglass.toml", threshold.to_owned() + &accepted)
        .pickglass("prepare")
        .succeeded();
    Build::Inlined.apply(scratch, 17);
    scratch.run_main(MAIN);
    scratch.pickglass("check").succeeded();
}

#[test]
fn precedence_in_aop_xml_orders_a_join_point() {
    let mut scratch = Scratch::new();
    let main = "public class Main { static int x; static void m() {} public static void main(String[] none) { m(); System.out.print(x); } }";
    let aspect = |name, value| {
        format!("aspect {name} {{ before(): execution(* Main.m()) {{ Main.x = {value}; }} }}")
    };
    scratch
        .main_source("Main.java", main)
        .main_source("Both.aj", &(aspect("One", 1) + &aspect("Two", 2)));
    Build::LoadTime.apply(scratch.property("analyses", "interference"), 17);
    for (precedence, last) in [("One, Two", "2"), ("Two, One", "1")] {
        let declaration = format!("<concrete-aspect name='Ranking' precedence='{precedence}'/>");
        let settings = format!("<aspectj><aspects>{declaration}</aspects></aspectj>");
        scratch.file("target/classes/META-INF/aop.xml", settings);
        scratch.pickglass("prepare").succeeded();
        assert_eq!(run(Build::LoadTime.java(&scratch).arg("Main")).stdout, last);
        assert_eq!(
            verdict(&join_points(&scratch.report())[0]),
            "interferes ordered"
        );
    }
}
