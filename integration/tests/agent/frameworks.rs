//! Each framework's tests: their names, outcomes and hits, and each of them once.

use pickglass_integration::Scratch;
use pickglass_testkit::{Finished, QUICK, capture, full, jdks, maven, versions};

use crate::recorded::{Recorded, add_marks};

const MARKS: &str = "once made before after one two three";

const JUPITER: &str = r#"package app;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
class Five {
  { Marks.made(); }
  @BeforeAll static void once() { Marks.once(); }
  @BeforeEach void before() { Marks.before(); }
  @AfterEach void after() { Marks.after(); }
  @Test void passes() { Marks.one(); }
  @Test void fails() { Marks.two(); Assertions.fail(); }
  @Test void assumes() { Marks.three(); Assumptions.abort(); }
  @Disabled @Test void disabled() { Marks.one(); }
  @ParameterizedTest @ValueSource(ints = {1, 2})
  void each(int n) { if (n == 1) Marks.one(); else Marks.two(); }
}
class Dynamic {
  @TestFactory Stream<DynamicNode> made() {
    Marks.made();
    return Stream.of(DynamicTest.dynamicTest("same", Marks::one),
        DynamicContainer.dynamicContainer("c", Stream.of(DynamicTest.dynamicTest("same", Marks::two))));
  }
  @Nested class Inner { @Test void nested() { Marks.three(); } }
}
@Disabled class Off { @Test void never() {} }
"#;

#[test]
fn junit_5_and_6() {
    for console in [versions::JUNIT_5_CONSOLE, versions::JUNIT_6_CONSOLE] {
        for jdk in jdks() {
            let mut scratch = Scratch::on(&jdk);
            scratch.project.classpath.push(maven::artifact(console));
            add_marks(&mut scratch, MARKS);
            scratch.test_source("app/Five.java", JUPITER).javac(&[]);
            let finished = capture(scratch.java().arg(QUICK).args(scratch.junit_arguments()));
            assert_owners(
                &scratch,
                &finished,
                &[
                    "app.Dynamic$Inner.nested Passed: three",
                    "app.Dynamic.made[1] Passed: one",
                    "app.Dynamic.made[2][1] Passed: two",
                    "app.Five.assumes Skipped: after before made three",
                    "app.Five.disabled Skipped: made",
                    "app.Five.each[1] Passed: after before made one",
                    "app.Five.each[2] Passed: after before made two",
                    "app.Five.fails Failed: after before made two",
                    "app.Five.passes Passed: after before made one",
                    "app.Off.never Skipped:",
                    "TestClass app.Dynamic: made",
                    "TestClass app.Five: once",
                ],
            );
        }
    }
}

const JUNIT_4: &str = r#"package app;
import org.junit.*;
public class Four {
  { Marks.made(); }
  @BeforeClass public static void once() { Marks.once(); }
  @Before public void before() { Marks.before(); }
  @After public void after() { Marks.after(); }
  @Test(timeout = 600_000) public void passes() { Marks.one(); }
  @Test public void fails() { Marks.two(); Assert.fail(); }
  @Test public void assumes() { Marks.three(); Assume.assumeTrue(false); }
  @Ignore @Test public void ignored() { Marks.one(); }
}"#;

const PARAMETERIZED: &str = r#"package app;
import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(Parameterized.class)
public class Each {
  @Parameterized.Parameters public static Object[] values() { return new Object[] {1, 2}; }
  @Parameterized.Parameter public int n;
  @org.junit.Test public void each() { if (n == 1) Marks.one(); else Marks.two(); }
}"#;

const JUNIT_3: &str = r#"package app;
public class Three extends junit.framework.TestCase {
  @Override protected void setUp() { Marks.before(); }
  public void testPasses() { Marks.one(); }
  public void testFails() { Marks.two(); fail(); }
  public void testThrows() { throw new IllegalStateException(); }
}"#;

const JUNIT_3_OWNERS: [&str; 3] = [
    "app.Three.testFails Failed: before two",
    "app.Three.testPasses Passed: before one",
    "app.Three.testThrows Failed: before",
];

#[test]
fn junit_4_and_3_give_the_same_alone_and_under_vintage() {
    let mut scratch = Scratch::new();
    add_marks(scratch.with_junit(), MARKS);
    scratch
        .test_source("app/Four.java", JUNIT_4)
        .test_source("app/Each.java", PARAMETERIZED)
        .test_source("app/Three.java", JUNIT_3)
        .javac(&[]);
    let four = [
        "app.Each.each[0] Passed: one",
        "app.Each.each[1] Passed: two",
        "app.Four.assumes Skipped: after before made three",
        "app.Four.fails Failed: after before made two",
        "app.Four.ignored Skipped:",
        "app.Four.passes Passed: after before made one",
    ];
    let all = [&four[..], &JUNIT_3_OWNERS, &["TestClass app.Four: once"]].concat();
    let core = [
        "org.junit.runner.JUnitCore",
        "app.Four",
        "app.Each",
        "app.Three",
    ];
    assert_owners(
        &scratch,
        &capture(scratch.java().arg(QUICK).args(core)),
        &all,
    );

    scratch.pickglass("prepare").succeeded();
    let vintage = capture(scratch.java().arg(QUICK).args(scratch.junit_arguments()));
    assert_owners(&scratch, &vintage, &all);

    scratch.pickglass("prepare").succeeded();
    let text_runner = capture(
        scratch
            .java()
            .args(["junit.textui.TestRunner", "app.Three"]),
    );
    assert_owners(&scratch, &text_runner, &JUNIT_3_OWNERS);
}

#[test]
fn a_framework_in_a_loader_of_its_own_is_heard() {
    let mut scratch = Scratch::new();
    add_marks(scratch.libraries(&[versions::JUNIT_4]), MARKS);
    let launcher = r#"
        public class Isolated {
          public static void main(String[] arguments) throws Exception {
            var urls = new java.util.ArrayList<java.net.URL>();
            for (String entry : System.getProperty("java.class.path").split(java.io.File.pathSeparator))
              urls.add(new java.io.File(entry).toURI().toURL());
            var loader = new java.net.URLClassLoader(urls.toArray(new java.net.URL[0]), null);
            Thread.currentThread().setContextClassLoader(loader);
            loader.loadClass("org.junit.runner.JUnitCore")
                .getMethod("main", String[].class)
                .invoke(null, (Object) new String[] {"app.Three"});
          }
        }"#;
    scratch
        .test_source("app/Three.java", JUNIT_3)
        .test_source("Isolated.java", launcher)
        .javac(&[]);
    assert_owners(
        &scratch,
        &capture(scratch.java().arg("Isolated")),
        &JUNIT_3_OWNERS,
    );
}

const TESTNG: &str = r#"package app;
import org.testng.*;
import org.testng.annotations.*;
public class Ng {
  @BeforeClass public void once() { Marks.once(); }
  @BeforeMethod public void before() { Marks.before(); }
  @AfterMethod public void after() { Marks.after(); }
  @Test(timeOut = 600_000) public void passes() { Marks.one(); }
  @Test public void fails() { Marks.two(); Assert.fail(); }
  @Test public void skips() { Marks.three(); throw new SkipException("no"); }
  @Test(dependsOnMethods = "fails") public void depends() { Marks.one(); }
  @DataProvider public Object[][] values() { return new Object[][] {{1}, {2}}; }
  @Test(dataProvider = "values") public void each(int n) { if (n == 1) Marks.one(); else Marks.two(); }
  @Test(invocationCount = 2) public void twice() {}
}"#;

const FACTORY: &str = r#"package app;
import org.testng.annotations.*;
public class Made {
  final int n;
  @DataProvider public static Object[][] values() { return new Object[][] {{1}, {2}}; }
  @Factory(dataProvider = "values") public Made(int n) { this.n = n; }
  @Test public void each() { if (n == 1) Marks.one(); else Marks.two(); }
}"#;

fn testng_project(libraries: &[&str]) -> Scratch {
    let mut scratch = Scratch::new();
    add_marks(scratch.libraries(libraries), MARKS);
    scratch
        .test_source("app/Ng.java", TESTNG)
        .test_source("app/Made.java", FACTORY)
        .javac(&[]);
    scratch
}

fn run_testng(scratch: &Scratch) -> Finished {
    let main = [
        "org.testng.TestNG",
        "-usedefaultlisteners",
        "false",
        "-testclass",
        "app.Ng,app.Made",
    ];
    capture(scratch.java().arg(QUICK).args(main))
}

const TESTNG_OWNERS: [&str; 11] = [
    "app.Made.each[0] Passed: one",
    "app.Made.each[1] Passed: two",
    "app.Ng.depends Skipped:",
    "app.Ng.each[0] Passed: after before one",
    "app.Ng.each[1] Passed: after before two",
    "app.Ng.fails Failed: after before two",
    "app.Ng.passes Passed: after before one",
    "app.Ng.skips Skipped: after before three",
    "app.Ng.twice[0] Passed: after before",
    "app.Ng.twice[1] Passed: after before",
    "TestClass app.Ng: once",
];

#[test]
fn testng() {
    let older: &[&str] = if full() {
        &["org.testng:testng:7.4.0"]
    } else {
        &[]
    };
    for version in [versions::TESTNG].iter().chain(older) {
        let scratch = testng_project(&[version]);
        assert_owners(&scratch, &run_testng(&scratch), &TESTNG_OWNERS);
    }
}

#[test]
fn testng_under_the_platform_counts_each_test_once() {
    let scratch = {
        let mut scratch =
            testng_project(&[versions::TESTNG, "org.junit.support:testng-engine:1.1.0"]);
        // The engine asks for an older platform than the console's.
        scratch
            .project
            .classpath
            .insert(0, maven::artifact(versions::JUNIT_6_CONSOLE));
        scratch
    };
    let finished = capture(scratch.java().arg(QUICK).args(scratch.junit_arguments()));
    assert_owners(
        &scratch,
        &finished,
        &[
            "app.Made.each[0] Passed: one",
            "app.Made.each[1] Passed: two",
            "app.Ng.depends Skipped:",
            "app.Ng.each[0] Passed: one",
            "app.Ng.each[1] Passed: two",
            "app.Ng.fails Failed: two",
            "app.Ng.passes Passed: one",
            "app.Ng.skips Skipped: three",
            "app.Ng.twice[0] Passed:",
            "app.Ng.twice[1] Passed:",
            "TestClass app.Ng: after before once",
        ],
    );
}

#[track_caller]
fn assert_owners(scratch: &Scratch, finished: &Finished, expected: &[&str]) {
    assert!(!finished.output().contains("Pickglass"), "{finished}");
    assert_eq!(Recorded::read(scratch).owners(), expected, "{finished}");
}
