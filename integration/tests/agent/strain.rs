//! The failures that the agent may have caused, as each framework reports them.
//!
//! A test's name says how it ends: it is `slow`, is too `deep`, `fails` otherwise, or `passes`.
//! The slow ones wait for ever or sleep past their limit, so no outcome depends on the machine.

use pickglass_integration::Scratch;
use pickglass_record::{Outcome, Strain};
use pickglass_testkit::{QUICK, capture, maven, versions};

use crate::recorded::Recorded;

const WORK: &str = r#"package app;
public class Work {
  public static void hang() throws InterruptedException { Thread.sleep(Long.MAX_VALUE); }
  public static int recurse() { return recurse() + 1; }
  public static void recurseAndWrap() {
    try { recurse(); } catch (StackOverflowError error) { throw new Error(new Exception(error)); }
  }
  public static void throwCycle() {
    RuntimeException first = new RuntimeException();
    throw (RuntimeException) first.initCause(new RuntimeException(first));
  }
}"#;

const JUPITER: &str = r#"package app;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class Five {
  @Test @Timeout(value = 1, unit = MILLISECONDS) void slow() throws Exception { Work.hang(); }
  @Test @Timeout(value = 1, unit = MILLISECONDS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void slowOnItsOwnThread() throws Exception { Work.hang(); }
  @Test void slowAsserted() { assertTimeout(ofMillis(1), () -> Thread.sleep(20)); }
  @Test void slowWithAMessage() { assertTimeout(ofMillis(1), () -> Thread.sleep(20), "two\nlines"); }
  @Test void slowPreemptively() { assertTimeoutPreemptively(ofMillis(1), Work::hang); }
  @Test void slowAmongOthers() { assertAll(() -> fail(), this::slowPreemptively); }
  @Test void deep() { Work.recurse(); }
  @Test void deepInACause() { Work.recurseAndWrap(); }
  @Test void deepWhereAnotherWasExpected() { assertThrows(Exception.class, Work::recurse); }
  @Test void deepAndSlow() { assertAll(this::deep, this::slowPreemptively); }
  @Test void passesExpectingIt() { assertThrows(StackOverflowError.class, Work::recurse); }
  @Test @Timeout(600) void failsInTime() { fail(); }
  @Test void failsOnSuchText() { assertEquals("", "execution timed out after 1 ms"); }
  @Test void failsWithACycle() { Work.throwCycle(); }
}"#;

const JUNIT_4: &str = r#"package app;
import org.junit.*;
public class Four {
  @Test(timeout = 1) public void slow() throws Exception { Work.hang(); }
  @Test public void deep() { Work.recurseAndWrap(); }
  @Test(expected = StackOverflowError.class) public void passes() { Work.recurse(); }
  @Test(timeout = 600_000) public void fails() { Assert.fail(); }
  public static class Ruled {
    @Rule public org.junit.rules.Timeout limit = org.junit.rules.Timeout.millis(1);
    @Test public void slow() throws Exception { Work.hang(); }
  }
}"#;

const JUNIT_3: &str = r#"package app;
import java.util.concurrent.*;
public class Three extends junit.framework.TestCase {
  public void testSlow() throws Exception { new CompletableFuture<>().get(1, TimeUnit.MILLISECONDS); }
  public void testDeep() { Work.recurse(); }
  public void testFails() { fail(); }
}"#;

const TESTNG: &str = r#"package app;
import org.testng.annotations.*;
public class Ng {
  @Test(timeOut = 1) public void slow() throws Exception { Work.hang(); }
  @Test(invocationTimeOut = 1, invocationCount = 2) public void slowInAll() throws Exception { Work.hang(); }
  @Test public void deep() { Work.recurseAndWrap(); }
  @Test(timeOut = 600_000) public void deepOnItsOwnThread() { Work.recurse(); }
  @Test(expectedExceptions = StackOverflowError.class) public void passes() { Work.recurse(); }
  @Test(timeOut = 600_000) public void fails() { org.testng.Assert.fail(); }
}"#;

#[test]
fn jupiter() {
    for console in [versions::JUNIT_5_CONSOLE, versions::JUNIT_6_CONSOLE] {
        let mut scratch = Scratch::new();
        scratch.project.classpath.push(maven::artifact(console));
        compile(&mut scratch, &[("Five", JUPITER)]);
        check(&scratch, &scratch.junit_arguments(), 14);
    }
}

#[test]
fn junit_4_and_3_alone_and_under_vintage() {
    let mut scratch = Scratch::new();
    compile(
        scratch.with_junit(),
        &[("Four", JUNIT_4), ("Three", JUNIT_3)],
    );
    let core = "org.junit.runner.JUnitCore app.Four app.Four$Ruled app.Three";
    check(&scratch, &words(core), 8);
    check(&scratch, &scratch.junit_arguments(), 8);
    check(&scratch, &words("junit.textui.TestRunner app.Three"), 3);
}

#[test]
fn testng() {
    let mut scratch = Scratch::new();
    compile(scratch.libraries(&[versions::TESTNG]), &[("Ng", TESTNG)]);
    let main = "org.testng.TestNG -usedefaultlisteners false -testclass app.Ng";
    check(&scratch, &words(main), 6);
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(str::to_owned).collect()
}

fn compile(scratch: &mut Scratch, tests: &[(&str, &str)]) {
    for (name, text) in tests {
        scratch.test_source(&format!("app/{name}.java"), text);
    }
    scratch.main_source("app/Work.java", WORK).javac(&[]);
}

#[track_caller]
fn check(scratch: &Scratch, arguments: &[String], count: usize) {
    scratch.pickglass("prepare").succeeded();
    let finished = capture(scratch.java().arg(QUICK).args(arguments));
    assert!(!finished.output().contains("Pickglass could"), "{finished}");
    let tests = Recorded::read(scratch).0.tests;
    assert_eq!(tests.len(), count, "{finished}");
    for test in tests {
        let method = test.name.rsplit('.').next().unwrap().to_lowercase();
        let expected = match &method.trim_start_matches("test")[..4] {
            "slow" => (Outcome::Failed, Some(Strain::Timeout)),
            "deep" => (Outcome::Failed, Some(Strain::StackOverflow)),
            "fail" => (Outcome::Failed, None),
            _ => (Outcome::Passed, None),
        };
        assert_eq!((test.outcome, test.strain), expected, "{}", test.name);
    }
}
