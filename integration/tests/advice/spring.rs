//! Spring AOP, with both kinds of proxy and under the Spring of each Boot release.

use std::collections::BTreeSet;

use pickglass_integration::builds::add_fixtures;
use pickglass_integration::{Report, Scratch};
use pickglass_testkit::{Jdk, jdks, run, versions};
use serde_json::Value;

use crate::rows::{assert_rows, label, rows, short, text};

/// The test `alone` makes its own `Ledger`, and so neither runs advice nor goes past any.
const EXPECTED: &str = "
    Desk.book 1 @Transactional: ran proxied, proceeded, passed by booking in direct
    Desk.dial 1 @Retryable: ran proxied, proceeded, passed by lambda in direct
    Desk.mail 1 @Async: ran proxied, proceeded, passed by reference in direct
    Desk.rate 1 @Cacheable: ran proxied, proceeded, skipped, passed by rating in direct
    Ledger.erase 1 Audit.log: bypassed, tests dynamic, passed by erasure in settles
    Ledger.find 1 Audit.numbered: declined, tests dynamic
    Ledger.find 2 Audit.found: declined
    Ledger.find 3 Audit.looked: ran caps
    Ledger.freeze 1 Audit.log: unreached, tests dynamic
    Ledger.pay 1 Audit.log: ran caps fails pays, tests dynamic, passed by payment in settles
    Ledger.pay 2 Limits.cap: ran caps fails pays, proceeded, skipped, +refuse, +allow, passed by payment in settles
    Ledger.pay 3 Audit.failed: ran fails, passed by payment in settles
    Ledger.refund 1 Audit.log: bypassed, tests dynamic, passed by refund in settles
    Ledger.settle 1 Limits.cap: ran settles, proceeded, -refuse, +allow";

const PAIRS: &str = "
    aspect counted counted: missed
    aspect fresh logged: covered
    aspect fresh read: covered
    aspect logged logged: missed
    aspect logged read: covered
    aspect none counted: covered
    observation added observed: missed
    observation empty observed: covered";

/// The fixture, with the Spring that this release of Boot has.
fn bank(jdk: &Jdk, boot: &str) -> Scratch {
    let mut scratch = Scratch::on(jdk);
    add_fixtures(&mut scratch, "advice", &["bank"]);
    let jdbc = format!("org.springframework.boot:spring-boot-starter-jdbc:{boot}");
    scratch
        .test_source("bank/BankTest.java", include_str!("java/BankTest.java"))
        .test_source("bank/Advisors.java", include_str!("java/Advisors.java"))
        .libraries(&[&jdbc, versions::ASPECTJ_WEAVER, versions::SPRING_RETRY])
        .with_junit()
        .javac(&["-parameters"]);
    scratch
}

fn measure(scratch: &Scratch, proxies: &str) -> Report {
    scratch.pickglass("prepare").succeeded();
    let ran = run(scratch.java().arg(proxies).args(scratch.junit_arguments()));
    assert!(!ran.output().contains("Pickglass"), "{ran}");
    scratch.report()
}

/// Each advice with a method's name, as `Advisors.java` prints them.
fn map(report: &Report) -> BTreeSet<String> {
    let applications = report.applications().iter();
    applications
        .map(|it| {
            format!(
                "{} {} {}",
                short(&it["joinPoint"]["within"]),
                it["order"],
                short(&it["advice"]["name"])
            )
        })
        .collect()
}

#[test]
fn the_map_is_that_of_a_running_context_and_each_bypass_has_its_call_site() {
    for jdk in jdks() {
        for boot in versions::SPRING_BOOTS {
            let scratch = bank(&jdk, boot);
            for proxies in ["-Dsubclasses=true", "-Dsubclasses=false"] {
                let context = format!("{boot} {proxies}");
                let report = measure(&scratch, proxies);
                assert_rows(&rows(&scratch, &report), EXPECTED, &context);
                assert_eq!(report.unmeasured(), &[] as &[Value], "{context}");
                assert_treated_as_an_aspect(&scratch, &report);

                let advisors = run(scratch.plain_java().args([proxies, "bank.Advisors"])).stdout;
                let advisors = advisors
                    .lines()
                    .filter_map(|it| it.strip_prefix("advisor "));
                let mut advisors: BTreeSet<_> = advisors.map(str::to_owned).collect();
                // No proxy has it, which is the finding.
                advisors.insert("Ledger.erase 1 Audit.log".to_owned());
                assert_eq!(map(&report), advisors, "{context}");
            }
        }
    }
}

/// Def-use coverage counts the advice as an aspect's, and labels pass through the proxy both ways.
#[track_caller]
fn assert_treated_as_an_aspect(scratch: &Scratch, report: &Report) {
    let label = |place: &Value| label(scratch, place, &place["line"]);
    let pairs: Vec<_> = (report.associations().iter())
        .filter(|it| it["kind"] != "class")
        .map(|it| {
            assert_eq!(it["predicted"], true, "{it}");
            let (kind, status) = (text(&it["kind"]), text(&it["status"]));
            format!(
                "{kind} {} {}: {status}",
                label(&it["def"]),
                label(&it["use"])
            )
        })
        .collect();
    let pairs = Vec::from_iter(BTreeSet::from_iter(pairs));
    assert_rows(&pairs, PAIRS, "");
    for (wanted, status) in [
        ("logged", "checked"),
        ("counted", "unchecked"),
        ("observed", "unchecked"),
        ("found", "checked"),
    ] {
        let output = report
            .outputs()
            .iter()
            .find(|it| label(&it["at"]) == wanted);
        assert_eq!(output.expect(wanted)["status"], status, "{wanted}");
    }
}

#[test]
fn the_retry_of_spring_7() {
    let source = r#"package app;
      import org.springframework.context.annotation.*;
      import org.springframework.resilience.annotation.*;
      @EnableResilientMethods public class Mailer {
        @Retryable public void send() {}
        public void sendAll() {
          send(); // self
        }
        public static void main(String[] none) {
          try (var context = new AnnotationConfigApplicationContext(Mailer.class)) {
            context.getBean(Mailer.class).send();
            context.getBean(Mailer.class).sendAll();
          }
        }
      }"#;
    let mut scratch = Scratch::new();
    scratch
        .libraries(&[versions::SPRING_CONTEXT])
        .main_source("app/Mailer.java", source);
    scratch.javac(&[]).run_main("app.Mailer");
    let expected = "Mailer.send 1 @Retryable: ran, proceeded, passed by self in";
    assert_rows(&rows(&scratch, &scratch.report()), expected, "");
}

const CORNERS: &str = "
    Catalogue.isEmpty 1 corners.Stamp: ran, proceeded
    Catalogue.size 1 corners.Stamp: ran, proceeded
    Object.toString 1 Watch.inherited: ran, tests dynamic
    Safe.code 1 Watch.all: bypassed, passed by library in
    Safe.destroy 1 Watch.all: bypassed, passed by closing in
    Safe.oil 1 Watch.named: bypassed, passed by private in
    Safe.open 1 Watch.all: ran
    Safe.turn 1 Watch.all: bypassed, passed by direct in
    Watch$Vault.shut 1 corners.Stamp: ran, proceeded
    Watch$Vault.shut 2 Watch.all: ran";

#[test]
fn spies_nested_proxies_and_advisors_that_would_notice_a_question() {
    let mut scratch = Scratch::new();
    add_fixtures(&mut scratch, "advice", &["corners"]);
    let jdbc = format!(
        "org.springframework.boot:spring-boot-starter-jdbc:{}",
        versions::SPRING_BOOTS[0]
    );
    scratch
        .test_source("corners/Corners.java", include_str!("java/Corners.java"))
        .libraries(&[&jdbc, versions::ASPECTJ_WEAVER, versions::MOCKITO])
        .javac(&[]);
    let plain = run(scratch.plain_java().arg("corners.Corners")).stdout;
    assert_eq!(
        Vec::from_iter(plain.lines()),
        ["true", "2 made", "asked of size"]
    );
    for spied in [None, Some("spied")] {
        scratch.pickglass("prepare").succeeded();
        let ran = run(scratch.java().arg("corners.Corners").args(spied));
        assert_eq!(ran.stdout, plain);
        assert!(!ran.stderr.contains("Pickglass"), "{ran}");
        let report = scratch.report();
        let mut found = rows(&scratch, &report);
        // A spy answers `toString` itself, from a class of its own.
        found.retain(|row| spied.is_none() || !row.contains(".toString"));
        let expected = CORNERS
            .lines()
            .filter(|row| spied.is_none() || !row.contains(".toString"));
        assert_rows(
            &found,
            &Vec::from_iter(expected).join("\n"),
            &format!("{spied:?}"),
        );
        let mut places = report.applications().iter().map(|it| &it["joinPoint"]);
        let size = places
            .find(|it| it["within"] == "corners.Catalogue.size")
            .unwrap();
        assert_eq!(
            label(&scratch, &size["at"], &size["at"]["line"]),
            "abstract"
        );
    }
}
