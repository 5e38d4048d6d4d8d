//! A violation fails its own test in each framework, whatever deployed the contract.

use pickglass_integration::Scratch;
use pickglass_testkit::{Finished, capture, jdk, maven, versions};

use crate::project::{diagram, failed, lab, violations};

const SEALING: &str = "title <<always>> Sealing
participant \"lab.Desk\" as desk
participant \"lab.Stock\" as stock
[-> desk : swallow(..)
desk -> stock : seal()";

const VIOLATED: &str = "Sealing: desk -> stock : seal()";

const PRINTING: &str = "package lab;
public class Printing implements org.testng.ITestListener {
  public void onTestFailure(org.testng.ITestResult result) { System.out.println(result.getThrowable()); }
}";

/// `skip` ends a test as neither passed nor failed, in the middle of a scenario.
fn tests(head: &str, mark: &str, skip: &str) -> String {
    format!(
        "package lab;
        public class {head} {{
          {mark} public void testBreaks() {{ new Desk().swallow(() -> {{}}); }}
          {mark} public void testSkips() {{ dev.pickglass.api.Contracts.deploy(\"Waiting\"); {skip}; }}
          {mark} public void testKeeps() {{ new Desk().swallow(() -> new Stock().seal()); }}
        }}"
    )
}

#[track_caller]
fn assert_fails_only(scratch: &Scratch, run: &Finished, classes: &[&str]) {
    assert!(
        !run.status.success() && !run.stderr.contains("Pickglass"),
        "{run}"
    );
    assert!(
        run.output()
            .contains("contract Sealing is violated at src/test/contracts/sealing.puml:6"),
        "{run}"
    );
    let report = scratch.report();
    let names = Vec::from_iter(classes.iter().map(|it| format!("lab.{it}.testBreaks")));
    assert_eq!(failed(&report), names, "{run}");
    assert_eq!(
        violations(scratch, &report),
        names
            .into_iter()
            .map(|it| (it, VIOLATED.to_owned()))
            .collect()
    );
    assert_eq!(report.tests().len(), 3 * classes.len());
}

#[test]
fn junit_and_testng_fail_the_test_unless_violations_are_only_findings() {
    let mut scratch = lab(jdk());
    diagram(&mut scratch, "sealing", SEALING);
    diagram(
        &mut scratch,
        "waiting",
        "title Waiting\nparticipant Stock\n[-> Stock : open()",
    );
    scratch
        .project
        .classpath
        .push(maven::artifact(versions::JUNIT_5_CONSOLE));
    scratch
        .libraries(&[versions::TESTNG])
        .test_source(
            "lab/Five.java",
            &tests(
                "Five",
                "@org.junit.jupiter.api.Test",
                "org.junit.jupiter.api.Assumptions.abort()",
            ),
        )
        .test_source(
            "lab/Four.java",
            &tests(
                "Four",
                "@org.junit.Test(timeout = 600_000)",
                "org.junit.Assume.assumeTrue(false)",
            ),
        )
        .test_source(
            "lab/Three.java",
            &tests(
                "Three extends junit.framework.TestCase",
                "",
                "new Stock().open()",
            ),
        )
        .test_source(
            "lab/Ng.java",
            &tests(
                "Ng",
                "@org.testng.annotations.Test",
                "throw new org.testng.SkipException(\"later\")",
            ),
        )
        .test_source("lab/Printing.java", PRINTING)
        .javac(&[]);
    assert_fails_only(&scratch, &scratch.run_junit(), &["Five", "Four", "Three"]);
    let check = scratch.pickglass("check");
    assert_eq!(check.status.code(), Some(1), "{check}");
    assert!(
        check
            .stderr
            .contains("contract Sealing is violated in lab.Five.testBreaks"),
        "{check}"
    );
    for (main, classes) in [
        (
            "org.junit.runner.JUnitCore lab.Four lab.Three",
            &["Four", "Three"][..],
        ),
        ("junit.textui.TestRunner lab.Three", &["Three"]),
        (
            "org.testng.TestNG -usedefaultlisteners false -listener lab.Printing -testclass lab.Ng",
            &["Ng"],
        ),
    ] {
        assert_fails_only(
            &scratch,
            &capture(scratch.java().args(main.split(' '))),
            classes,
        );
    }

    scratch
        .property("contracts.fail", "false")
        .run_junit()
        .succeeded();
    assert_eq!(violations(&scratch, &scratch.report()).len(), 3);
    scratch.pickglass("check").succeeded();
}

const PACKING: &str = "title <<always>> Packing\nparticipant Crate\nparticipant Stock\n[-> Crate : pack(_)\nCrate -> Stock : seal()";

const DEPLOYING: &str = r#"package lab;
import dev.pickglass.api.*;
public aspect Deploying {
  void around(Desk desk) : execution(void Desk.serve(..)) && this(desk) {
    try (Deployment deployment = Contracts.deploy("Opening", desk.stock())) {
      proceed(desk);
    }
  }
}"#;

const BEANS: &str = r#"package lab;
import dev.pickglass.api.*;
import org.junit.jupiter.api.*;
import org.springframework.aop.framework.ProxyFactory;
class Beans {
  static Stock proxy(Stock target) {
    ProxyFactory factory = new ProxyFactory(target);
    factory.setProxyTargetClass(true);
    return (Stock) factory.getProxy();
  }
  Desk desk = new Desk();
  Stock target = new Stock(), bean = proxy(target), mock = org.mockito.Mockito.mock(Stock.class);
  @Test void aspectKept() { desk.serve(() -> desk.stock().open()); }
  @Test void aspectBroken() { desk.serve(() -> {}); }
  @Test @Deploy("Twice(bean)") void proxyKept() { desk.audit(() -> { bean.open(); bean.open(); }); }
  @Test @Deploy("Twice(bean)") void proxyBroken() { desk.audit(() -> bean.open()); }
  @Test @Deploy("Twice(target)") void targetKept() { desk.audit(() -> { bean.open(); bean.open(); }); }
  @Test @Deploy("Twice(mock)") void mockKept() { desk.audit(() -> { mock.open(); mock.open(); }); org.mockito.Mockito.verify(mock, org.mockito.Mockito.times(2)).open(); org.mockito.Mockito.verifyNoMoreInteractions(mock); }
  @Test void stubbingStartsNoScenario() { Crate crate = org.mockito.Mockito.mock(Crate.class); crate.pack(0); org.mockito.Mockito.verify(crate).pack(0); }
  @Test void spyKept() { Crate crate = org.mockito.Mockito.spy(new Crate(target)); crate.pack(1); org.mockito.Mockito.verify(crate).pack(1); }
  @Test void spyBroken() { org.mockito.Mockito.spy(new Crate(target)).pack(0); }
  @Test @Deploy("Twice(mock)") void mockBroken() { desk.audit(() -> mock.open()); }
}"#;

#[test]
fn an_aspect_deploys_and_calls_on_proxies_and_mocks_count_once() {
    let mut scratch = lab(jdk());
    std::fs::remove_file(scratch.path("src/main/java/lab/Tracing.aj")).unwrap();
    diagram(
        &mut scratch,
        "opening",
        "title Opening(lab.Stock stock)\n[-> stock : open()",
    );
    diagram(
        &mut scratch,
        "twice",
        "title Twice(lab.Stock stock)\nparticipant Desk\n[-> Desk : audit(..)\nloop 2\nDesk -> stock : open()\nend",
    );
    diagram(&mut scratch, "packing", PACKING);
    scratch
        .with_junit()
        .libraries(&[versions::SPRING_AOP, versions::MOCKITO]);
    let run = scratch
        .main_source("lab/Deploying.aj", DEPLOYING)
        .test_source("lab/Beans.java", BEANS)
        .ajc(&[])
        .run_junit();
    let report = scratch.report();
    assert_eq!(
        failed(&report),
        [
            "lab.Beans.aspectBroken",
            "lab.Beans.mockBroken",
            "lab.Beans.proxyBroken",
            "lab.Beans.spyBroken"
        ],
        "{run}"
    );
    assert_eq!(
        Vec::from_iter(violations(&scratch, &report).into_values()),
        [
            "Opening: [-> stock : open()",
            "Twice: Desk -> stock : open()",
            "Twice: Desk -> stock : open()",
            "Packing: Crate -> Stock : seal()"
        ]
    );
}

const POOLED: &str = r#"package lab;
import java.util.concurrent.*;
import org.junit.jupiter.api.*;
class Pooled {
  static final ExecutorService POOL = Executors.newSingleThreadExecutor();
  static final CyclicBarrier BOTH = new CyclicBarrier(2);
  @Test void makesTheThread() throws Exception { POOL.submit(() -> {}).get(); BOTH.await(); BOTH.await(); }
  @Test void violates() throws Exception { BOTH.await(); POOL.submit(() -> new Crate(null).pack(0)).get(); BOTH.await(); }
}"#;

#[test]
fn a_violation_in_a_pool_that_parallel_tests_share_fails_check_and_no_test() {
    let mut scratch = lab(jdk());
    diagram(&mut scratch, "packing", PACKING);
    scratch
        .with_junit()
        .test_source("lab/Pooled.java", POOLED)
        .javac(&[]);
    let run = capture(
        scratch
            .java()
            .args(crate::notation::PARALLEL)
            .args(scratch.junit_arguments()),
    );
    assert!(
        run.status.success() && run.stderr.contains("no test could be failed"),
        "{run}"
    );
    assert_eq!(scratch.pickglass("check").status.code(), Some(1));
}
