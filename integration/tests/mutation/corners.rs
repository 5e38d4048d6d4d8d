//! Small programs in which a shortcut would misjudge an aspect mutant.

use std::fs;

use pickglass_integration::Scratch;
use pickglass_integration::mutation::{ANNOTATION_STYLE, CODE_STYLE, SPRING, Subject};
use pickglass_testkit::jdk;

use crate::aspects::status;
use crate::text;

const BELL: (&str, &str) = (
    "Bell.java",
    "class Bell { static String log = \"\"; static void ring() {} }",
);

/// These sources and one test, built as `subject` is, with the test's run recorded.
fn program(subject: Subject, sources: &[(&str, &str)], test: &str) -> Scratch {
    let mut scratch = Subject {
        folders: &[],
        ..subject
    }
    .sources(jdk());
    for (name, source) in sources {
        scratch.main_source(name, source);
    }
    let head = "import static org.junit.jupiter.api.Assertions.*; class OneTest { @org.junit.jupiter.api.Test";
    scratch.test_source(
        "OneTest.java",
        &format!("{head} void runs() {{ {test} }} }}"),
    );
    subject.record(&mut scratch).succeeded();
    scratch
}

#[test]
fn a_pointcut_whose_length_decides_an_undeclared_order_is_not_equivalent() {
    let aspect = |name: &str, pattern: &str| {
        format!(
            "aspect {name} {{ pointcut p(): execution(* {pattern}()); before(): p() {{ Bell.log += \"{name}\"; }} }}"
        )
    };
    let sources = [
        BELL,
        ("A.aj", &aspect("A", "ring")),
        ("B.aj", &aspect("B", "ri*")),
    ];
    let mut scratch = program(
        CODE_STYLE,
        &sources,
        r#"Bell.log = ""; Bell.ring(); assertEquals("BA", Bell.log);"#,
    );
    let mutants = scratch.mutate("--operators PWIW --targets A");
    assert_eq!(
        status(&mutants, "PWIW", "`execution(* ring*())`"),
        "equivalent"
    );
    assert_eq!(status(&mutants, "PWIW", "`execution(* *())`"), "killed");

    scratch.main_source("A.aj", &aspect("A", "*"));
    assert!(
        CODE_STYLE
            .record(&mut scratch)
            .output()
            .contains("but was: <AB>")
    );
}

#[test]
fn a_mutant_that_spoils_its_jvm_or_advises_itself_costs_no_other_verdict() {
    let sources = [
        BELL,
        (
            "A.aj",
            r#"aspect A {
            before(): execution(* ring()) { System.setProperty("tenant", "a"); }
            after(): execution(* ring()) { System.clearProperty("tenant"); } }"#,
        ),
        ("B.aj", "aspect B { before(): execution(* ring()) {} }"),
        (
            "C.aj",
            "aspect C { static void echo() { hush(); } static void hush() {} after(): execution(* *()) && within(Bell) { echo(); } before(): execution(* ring()) { echo(); } }",
        ),
    ];
    let scratch = program(
        CODE_STYLE,
        &sources,
        r#"Bell.ring(); assertNull(System.getProperty("tenant"));"#,
    );
    let mutants = scratch.mutate("--operators ABHA,PCLO --threads 1");
    let removals = mutants
        .iter()
        .filter(|it| it["operator"] == "ABHA" && it["class"] != "C");
    assert_eq!(
        removals.map(|it| text(&it["status"])).collect::<Vec<_>>(),
        ["survived", "killed", "survived"]
    );
    // As the stack unwinds, each of its frames runs the advice again.
    assert_eq!(status(&mutants, "PCLO", "`!within(Bell)`"), "timeout");
}

#[test]
fn a_class_that_only_another_aspect_advises_is_woven_again_where_a_mutant_reaches_it() {
    let sources = [
        BELL,
        (
            "Door.java",
            "class Door { static void open() { Bell.ring(); new Horn().blow(); } }",
        ),
        ("Gong.java", "class Gong { static void strike() {} }"),
        ("Horn.java", "class Horn { void blow() {} }"),
        (
            "Counting.aj",
            r#"aspect Counting {
            before(): call(* Bell.ring()) && within(Door) { Bell.log += "r"; }
            before(): call(* blow()) && target(Cloneable) { Bell.log += "b"; } }"#,
        ),
        // Its body is inlined in Gong, and Horn is Cloneable only if it is woven.
        (
            "Echoing.aj",
            r#"aspect Echoing {
            declare parents: Horn implements Cloneable;
            void around(): execution(* strike()) { Bell.log += "e"; Bell.ring(); } }"#,
        ),
    ];
    let test = r#"Bell.log = ""; Gong.strike(); assertEquals("e", Bell.log); Door.open(); assertTrue(Bell.log.endsWith("b"));"#;
    let scratch = program(CODE_STYLE, &sources, test);
    let mutants = scratch.mutate("--operators PCLO,ABHA --targets Counting --verify");
    assert_eq!(status(&mutants, "PCLO", "`!within(Door)`"), "killed");
    let removals = mutants.iter().filter(|it| it["operator"] == "ABHA");
    assert_eq!(
        removals.map(|it| text(&it["status"])).collect::<Vec<_>>(),
        ["survived", "killed"]
    );
}

#[test]
fn a_class_with_no_advice_is_woven_for_a_new_cflow_or_a_handler() {
    let sources = [
        BELL,
        (
            "Door.java",
            "class Door { static void open() { Bell.ring(); } }",
        ),
        (
            "Net.java",
            "class Net { static void hold() { try { throw new Error(); } catch (Error it) {} } }",
        ),
        ("Gong.java", "class Gong { static void strike() {} }"),
        (
            "A.aj",
            r#"aspect A {
            pointcut inDoor(): execution(* ring()) && cflow(execution(* open()));
            before(): execution(* strike()) && !within(Net) { Bell.log += "s"; }
            after(): handler(Error) { Bell.log += "h"; } }"#,
        ),
    ];
    let test = r#"Bell.log = ""; Door.open(); Net.hold(); assertEquals("", Bell.log);"#;
    let scratch = program(CODE_STYLE, &sources, test);
    let mutants = scratch.mutate("--operators PCCR,ABAR --verify");
    assert_eq!(
        status(&mutants, "PCCR", "strike())` becomes `inDoor()`"),
        "killed"
    );
    assert_eq!(
        status(&mutants, "ABAR", "`after` becomes `before`"),
        "killed"
    );
}

#[test]
fn an_aspect_with_no_source_is_woven_with_every_mutant() {
    let sources = [
        BELL,
        (
            "Audit.aj",
            "aspect Audit { before(): execution(* Bell.ring()) {} }",
        ),
        (
            "Chime.aj",
            r#"aspect Chime { before(): execution(* Bell.ring()) { Bell.log += "c"; } }"#,
        ),
    ];
    let test = r#"Bell.log = ""; Bell.ring(); assertEquals("c", Bell.log);"#;
    let scratch = program(CODE_STYLE, &sources, test);
    fs::remove_file(scratch.project.sources[0].join("Chime.aj")).unwrap();
    assert_eq!(
        status(&scratch.mutate("--operators ABHA"), "ABHA", "is removed"),
        "survived"
    );
}

#[test]
fn the_type_of_a_formal_is_the_imported_one_though_java_lang_has_its_name() {
    let sources = [
        (
            "m/Bell.java",
            r#"package m; public class Bell { public static String log = ""; static void ring() {} }"#,
        ),
        (
            "m/Record.java",
            "package m; public class Record { public void save() { Bell.ring(); } }",
        ),
        (
            "m/Draft.java",
            "package m; public class Draft extends Record { public void edit() { Bell.ring(); } }",
        ),
        (
            "a/Log.java",
            r#"package a; import m.Record; import org.aspectj.lang.annotation.*;
            @Aspect public class Log {
              @Before("execution(* ring()) && cflow(execution(* save()) && this(r))")
              public void log(Record r) { m.Bell.log += "x"; } }"#,
        ),
    ];
    let test = r#"m.Bell.log = ""; new m.Draft().edit(); assertEquals("", m.Bell.log);"#;
    let mutants = program(ANNOTATION_STYLE, &sources, test).mutate("--operators PCLO");
    assert_eq!(status(&mutants, "PCLO", "`!execution(* save())`"), "killed");
}

#[test]
fn proceed_is_found_in_a_case_and_in_a_conditional_value() {
    let sources = [
        ("Bell.java", "class Bell { static int rung; static void ring(int n) { rung += n; } static int half(int n) { return n / 2; } }"),
        ("A.aj", "aspect A {
            void around(int n): execution(* ring(int)) && args(n) { switch (n) { case 1 -> proceed(n); default -> {} } }
            int around(int n): execution(* half(int)) && args(n) { return n > 0 ? proceed(n) : 7; } }"),
    ];
    let test = "Bell.rung = 0; Bell.ring(1); Bell.ring(2); assertEquals(1, Bell.rung); assertEquals(7, Bell.half(0)); assertEquals(2, Bell.half(4));";
    let mutants = program(CODE_STYLE, &sources, test).mutate("--operators APSR,APER");
    assert_eq!(
        mutants
            .iter()
            .map(|it| text(&it["status"]))
            .collect::<Vec<_>>(),
        ["killed"; 4]
    );
}

#[test]
fn a_declared_annotation_is_seen_only_where_the_real_build_sees_it() {
    let caller = |name: &str| format!("class {name} {{ static void go() {{ Bell.ring(); }} }}");
    let sources = [
        ("Abbey.java", &*caller("Abbey")),
        BELL,
        ("Church.java", &caller("Church")),
        (
            "Mark.java",
            "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @interface Mark {}",
        ),
        (
            "A.aj",
            r#"aspect A { declare @method: void Bell.ring(): @Mark; after(): call(@Mark * ring()) { Bell.log += "m"; } }"#,
        ),
    ];
    let test = r#"Bell.log = ""; Abbey.go(); Church.go(); assertEquals("m", Bell.log);"#;
    let mutants = program(CODE_STYLE, &sources, test).mutate("--operators PWAR,POPL");
    assert_eq!(status(&mutants, "PWAR", "`call(* ring())`"), "killed");
    assert_eq!(status(&mutants, "POPL", "ring(..)"), "equivalent");
}

#[test]
fn spring_can_advise_a_subtype_that_is_made_at_run_time() {
    let sources = [
        (
            "p/Repo.java",
            "package p; public interface Repo extends java.util.function.Supplier<String> {}",
        ),
        (
            "p/Log.java",
            r#"package p; import org.aspectj.lang.annotation.*;
            @Aspect public class Log { public int calls; @Before("within(p.Repo+)") public void count() { calls++; } }"#,
        ),
    ];
    let test = "var made = java.lang.reflect.Proxy.newProxyInstance(p.Repo.class.getClassLoader(), new Class<?>[] {p.Repo.class}, (o, m, a) -> null);
        var factory = new org.springframework.aop.aspectj.annotation.AspectJProxyFactory(made);
        var log = new p.Log(); factory.addAspect(log); factory.<p.Repo>getProxy().get(); assertEquals(1, log.calls);";
    let mutants = program(SPRING, &sources, test).mutate("--operators PSWR");
    assert_eq!(status(&mutants, "PSWR", "`within(p.Repo)`"), "killed");
}

#[test]
fn spring_lets_go_of_the_class_loaders_of_earlier_mutants() {
    const FILE: &str = "src/test/java/exchange/SpringTest.java";
    let counting = r#"@org.junit.jupiter.api.AfterAll
        static void countLoaders() throws Exception {
          var all = (java.util.Map<Object, Object>) System.getProperties().computeIfAbsent("loaders", key -> new java.util.WeakHashMap<>());
          all.put(SpringTest.class.getClassLoader(), 1);
          System.gc();
          try (var out = new java.io.FileWriter("alive", true)) { out.write(all.keySet().toArray().length + " "); }
        }
        @Test"#;
    let mut scratch = SPRING.sources(jdk());
    let source = fs::read_to_string(scratch.path(FILE)).unwrap();
    SPRING
        .record(scratch.file(FILE, source.replace("@Test", counting)))
        .succeeded();
    scratch.mutate("--operators advice --threads 1");
    let alive = fs::read_to_string(scratch.path("alive")).unwrap();
    let alive: Vec<u32> = alive
        .split_whitespace()
        .map(|it| it.parse().unwrap())
        .collect();
    assert!(
        alive.len() >= 12 && alive.iter().all(|&it| it <= 3),
        "{alive:?}"
    );
}
