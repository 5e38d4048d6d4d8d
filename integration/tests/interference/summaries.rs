//! The summaries of Spring's interceptors, against the interceptors themselves.

use std::collections::{BTreeMap, BTreeSet};

use pickglass_integration::Scratch;
use pickglass_integration::builds::add_fixtures;
use pickglass_testkit::{full, versions};
use serde_json::json;

use crate::{join_points, text, verdict};

#[test]
fn a_verdict_is_what_a_context_does_with_the_aspect_outside_and_inside() {
    for boot in &versions::SPRING_BOOTS[..if full() { 2 } else { 1 }] {
        let mut scratch = Scratch::new();
        add_fixtures(&mut scratch, "interference", &["springs"]);
        let jdbc = format!("org.springframework.boot:spring-boot-starter-jdbc:{boot}");
        scratch.libraries(&[&jdbc, versions::ASPECTJ_WEAVER, versions::SPRING_RETRY]);
        let printed = scratch
            .property("analyses", "interference")
            .javac(&[])
            .run_main("springs.Services")
            .stdout;
        let report = scratch.report();
        let by_method: BTreeMap<_, _> = (join_points(&report).iter())
            .map(|it| (text(&it["name"]).rsplit(['.', '(']).nth(1).unwrap(), it))
            .collect();
        let mut verdicts = Vec::new();
        for (method, join_point) in by_method.iter().filter(|it| it.0.contains("And")) {
            let runs: BTreeSet<_> = printed
                .lines()
                .filter(|it| it.starts_with(method))
                .collect();
            let expected = ["", "commutes ordered", "interferes ordered"][runs.len()];
            assert_eq!(verdict(join_point), expected, "{runs:#?} {join_point:#}");
            verdicts.push(runs.len());
        }
        verdicts.sort_unstable();
        assert_eq!(verdicts, [[1; 6].as_slice(), &[2; 9]].concat());

        let others = ["tied", "stale", "ranked", "unranked"].map(|it| verdict(by_method[it]));
        assert_eq!(
            others,
            [
                "interferes",
                "interferes",
                "interferes ordered",
                "interferes"
            ]
        );
        assert_eq!(
            by_method["stale"]["witness"]["conditions"]["the commit fails"],
            true
        );
        let placed = ["labelled", "unheeded", "level"].map(|it| verdict(by_method[it]));
        assert_eq!(placed, ["interferes ordered", "interferes", "interferes"]);
        assert_eq!(
            by_method["tied"]["witness"]["results"],
            json!(["twice", "once"])
        );
        let suggestion = text(&by_method["unranked"]["suggestion"]);
        assert!(
            suggestion.contains("`@EnableCaching(order = ")
                && suggestion.contains(")` on `springs.Services.Level`"),
            "{suggestion}"
        );
    }
}

#[test]
fn spring_7_retries_as_often_as_the_simulation_does_and_async_is_outermost() {
    let mut scratch = Scratch::new();
    add_fixtures(&mut scratch, "interference", &["resilient"]);
    let jdbc = format!(
        "org.springframework.boot:spring-boot-starter-jdbc:{}",
        versions::SPRING_BOOTS[0]
    );
    scratch.libraries(&[&jdbc, versions::ASPECTJ_WEAVER]);
    let scratch = scratch.property("analyses", "interference").javac(&[]);
    let printed = scratch.run_main("resilient.Jobs").stdout;
    assert!(
        printed.contains("counted 3, on the caller's thread: false"),
        "{printed}"
    );
    let report = scratch.report();
    let of = |method| {
        let mut all = join_points(&report).iter();
        all.find(|it| text(&it["name"]).contains(method)).unwrap()
    };
    assert_eq!(verdict(of("retried")), "interferes ordered");
    let dot = std::fs::read_to_string(scratch.project.output.join("interference.dot")).unwrap();
    assert!(
        dot.contains("run 3 of") && !dot.contains("run 4 of"),
        "{dot}"
    );
    assert_eq!(verdict(of("handedOn")), "commutes ordered");
}
