//! Whatever is wrong, the tests go on, and the agent says what it could not do.

use std::fs;
use std::process::Command;

use pickglass_integration::Scratch;
use pickglass_testkit::{jar, run, unzip};

use crate::recorded::Recorded;

fn hello() -> Scratch {
    let mut scratch = Scratch::new();
    let source = r#"package app; public class Hello { int n;
        public static void main(String[] a) { System.out.print("hello " + new Hello().n); } }"#;
    scratch.main_source("app/Hello.java", source).javac(&[]);
    scratch
}

/// Runs `app.Hello`, which must work as ever, and gives what the agent said.
#[track_caller]
fn complaint(command: &mut Command) -> String {
    let finished = run(command.arg("app.Hello"));
    assert_eq!(finished.stdout, "hello 0");
    finished.stderr
}

fn unmeasured(recorded: &Recorded) -> Vec<String> {
    let line = |item: &pickglass_record::Unmeasured| {
        let method = item.method.as_ref().map_or("*", |method| &method.name);
        format!("{} {}.{method}", item.analysis, item.class)
    };
    recorded.0.unmeasured.iter().map(line).collect()
}

#[test]
fn an_unsupported_platform_gets_one_line() {
    let scratch = hello();
    let said = complaint(scratch.java().args(["-Dos.name=Linux", "-Dos.arch=sparc"]));
    assert_eq!(
        said.lines().collect::<Vec<_>>(),
        [
            "warning: this pickglass.jar has no native library for linux-sparc; the tests run unmeasured"
        ]
    );
    assert!(Recorded::read(&scratch).0.jvms.is_empty());

    // A JVM that is too old must be able to load the classes that tell it so.
    unzip(&jar(), &scratch.path("jar"));
    for class in ["Agent", "Main", "JavaRelease"] {
        let bytes = fs::read(scratch.path(&format!("jar/dev/pickglass/{class}.class"))).unwrap();
        assert_eq!(bytes[6..8], [0, 52], "{class} is for Java 8");
    }
}

#[test]
fn the_native_library_finds_another_place_and_mends_its_cache() {
    let mut scratch = hello();
    scratch.file("file", "not a folder");
    let unusable = scratch.path("file/below");
    let temporary = format!("-Djava.io.tmpdir={}", unusable.display());
    let said = complaint(
        scratch
            .java()
            .env("PICKGLASS_CACHE", &unusable)
            .arg(&temporary),
    );
    assert!(!said.contains("Pickglass"), "{said}");
    assert_eq!(Recorded::read(&scratch).0.jvms.len(), 1);

    let nowhere = format!(
        "-javaagent:{}={}/project.toml",
        jar().display(),
        unusable.display()
    );
    let said = complaint(
        scratch
            .plain_java()
            .env("PICKGLASS_CACHE", &unusable)
            .args([temporary, nowhere]),
    );
    assert!(
        said.contains("PICKGLASS_CACHE to a writable folder that is not mounted noexec"),
        "{said}"
    );

    let cache = scratch.path("cache");
    assert_eq!(complaint(scratch.java().env("PICKGLASS_CACHE", &cache)), "");
    let library = fs::read_dir(&cache)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let whole = fs::read(&library).unwrap();
    fs::write(&library, &whole[..1000]).unwrap();
    assert_eq!(complaint(scratch.java().env("PICKGLASS_CACHE", &cache)), "");
    assert!(fs::read(&library).unwrap() == whole);
}

#[test]
fn wrong_settings_and_an_unwritable_record_are_said_once() {
    let mut scratch = hello();
    let said = complaint(scratch.java().arg("-Dpickglass.analysis=lines"));
    assert!(
        said.contains("`analyses`") && said.contains("the tests run unmeasured"),
        "{said}"
    );

    let said = complaint(scratch.java().args(scratch.agent_options()));
    assert!(said.contains("attached twice"), "{said}");
    assert_eq!(Recorded::read(&scratch).0.jvms.len(), 1);

    fs::remove_dir_all(&scratch.project.output).unwrap();
    scratch.file("target/pickglass", "not a folder");
    let said = complaint(&mut scratch.java());
    assert_eq!(
        said.matches("warning: Pickglass cannot").count(),
        1,
        "{said}"
    );
    assert!(said.contains("records"), "{said}");
}

#[cfg(unix)]
#[test]
fn a_record_that_fills_the_disk_is_said_once() {
    let mut scratch = hello();
    let big = |name: &str| {
        format!(
            "class {name} {{ static String text() {{ return \"{}\"; }} }}",
            "x".repeat(60_000)
        )
    };
    let main = r#"class Main { public static void main(String[] a) { System.out.print(A.text() == B.text()); } }"#;
    scratch
        .main_source("Main.java", &[main, &big("A"), &big("B")].join("\n"))
        .javac(&[]);
    // The native library must be in the cache before the limit applies.
    assert_eq!(complaint(&mut scratch.java()), "");
    let java = scratch.java();
    let finished = run(Command::new("sh")
        .args(["-c", r#"ulimit -f 40 && exec "$@""#, "sh"])
        .arg(java.get_program())
        .args(java.get_args())
        .args(["-XX:-UsePerfData", "Main"]));
    assert_eq!(finished.stdout, "true");
    assert_eq!(
        finished.stderr.matches("Pickglass cannot write").count(),
        1,
        "{finished}"
    );
}

#[test]
fn the_settings_choose_the_analyses_and_the_classes() {
    let scratch = hello();
    let recorded_with = |property: &str| {
        scratch.pickglass("prepare").succeeded();
        assert_eq!(
            complaint(scratch.java().arg(format!("-Dpickglass.{property}"))),
            ""
        );
        let recorded = Recorded::read(&scratch);
        (
            recorded.0.jvms.len(),
            recorded.0.classes.len(),
            recorded.all_methods().len(),
            recorded.pairs().len(),
        )
    };
    assert_eq!(recorded_with("analyses=lines"), (1, 1, 2, 0));
    assert_eq!(recorded_with("analyses=dataflow"), (1, 1, 0, 1));
    assert_eq!(recorded_with("include=**"), (1, 1, 2, 1));
    assert_eq!(recorded_with("exclude=app.*"), (1, 0, 0, 0));
    assert_eq!(recorded_with("skip"), (0, 0, 0, 0));
}

#[test]
fn an_unreadable_class_reaches_the_jvm_unchanged() {
    let mut scratch = hello();
    let driver = r#"public class Driver { public static void main(String[] a) throws Exception {
        try { Class.forName("app.Cut"); } catch (ClassFormatError refused) { System.out.println(refused); }
        app.Hello.main(a); } }"#;
    scratch
        .test_source("Driver.java", driver)
        .main_source("app/Cut.java", "package app; class Cut {}")
        .javac(&[]);
    let whole = fs::read(scratch.path("target/classes/app/Cut.class")).unwrap();
    scratch.file("target/classes/app/Cut.class", &whole[..whole.len() - 9]);
    let plain = run(scratch.plain_java().arg("Driver"));
    assert!(plain.stdout.contains("ClassFormatError"), "{plain}");
    assert_eq!(scratch.run_main("Driver").output(), plain.output());
    let recorded = Recorded::read(&scratch);
    assert_eq!(
        unmeasured(&recorded),
        [
            "advice app/Cut.*",
            "dataflow app/Cut.*",
            "lines app/Cut.*",
            "state app/Cut.*"
        ]
    );
    assert_eq!(recorded.pairs(), ["main <- Default"]);
    assert!(
        scratch
            .report()
            .unmeasured()
            .iter()
            .any(|item| item["class"] == "app.Cut")
    );
}

#[test]
fn a_method_with_no_room_for_probes_is_left_alone() {
    let mut scratch = Scratch::new();
    // Each increment takes 10 bytes, which leaves 2 of the 65,535 that a method may have.
    let source = format!(
        "package app; public class Large {{ int n;
           void large() {{ int two = 2; {} }}
           void write() {{ n = n - 6550; }}
           int read() {{ return n; }}
           public static void main(String[] a) {{
             var it = new Large(); it.large(); it.write(); System.out.print(it.read()); }} }}",
        "n++;".repeat(6553)
    );
    scratch.main_source("app/Large.java", &source).javac(&[]);
    let ran = scratch.run_main("app.Large");
    assert_eq!(ran.stdout, "3");
    // Not even the few bytes fit that would report the values which enter it.
    assert!(
        (ran.stderr).starts_with("warning: Pickglass cannot follow app.Large.large"),
        "{ran}"
    );
    let recorded = Recorded::read(&scratch);
    assert_eq!(
        unmeasured(&recorded),
        [
            "dataflow app/Large.large",
            "lines app/Large.large",
            "state app/Large.large"
        ]
    );
    assert_eq!(
        recorded.definitions_seen()["read"],
        ["write".to_owned()].into()
    );
}

/// `java` with another agent, whose `premain` has this body, attached before ours.
fn after_another_agent(scratch: &mut Scratch, body: &str) -> Command {
    let early = format!(
        "import java.lang.instrument.*;
         public class Early {{ public static void premain(String a, Instrumentation jvm) throws Exception {{ {body} }} }}"
    );
    let manifest = "Premain-Class: Early\nCan-Retransform-Classes: true\n";
    scratch
        .test_source("Early.java", &early)
        .javac(&[])
        .file("manifest", manifest);
    run(scratch
        .jdk
        .tool("jar")
        .args(["cfm", "early.jar", "manifest"])
        .current_dir(scratch.root()));
    let mut command = scratch.plain_java();
    command
        .arg("-javaagent:early.jar")
        .args(scratch.agent_options());
    command
}

#[test]
fn a_class_that_loaded_before_the_agent_is_unmeasured() {
    let mut scratch = hello();
    assert_eq!(
        complaint(&mut after_another_agent(&mut scratch, "new app.Hello();")),
        ""
    );
    assert_eq!(
        unmeasured(&Recorded::read(&scratch)),
        [
            "advice app/Hello.*",
            "dataflow app/Hello.*",
            "lines app/Hello.*",
            "state app/Hello.*"
        ]
    );
}

#[test]
fn no_shadows_are_added_where_they_cannot_be_hidden() {
    let mut scratch = hello();
    let spoil_the_patch = r#"
        byte[] other = Early.class.getResourceAsStream("Early.class").readAllBytes();
        jvm.addTransformer(new ClassFileTransformer() {
          public byte[] transform(ClassLoader l, String name, Class<?> c, java.security.ProtectionDomain d, byte[] b) {
            return "jdk/internal/reflect/Reflection".equals(name) ? other : null;
          }
        }, true);
        Runtime.getRuntime().addShutdownHook(new Thread(() ->
            System.err.print("fields: " + app.Hello.class.getDeclaredFields().length)));"#;
    let said = complaint(&mut after_another_agent(&mut scratch, spoil_the_patch));
    assert!(
        said.starts_with("warning: def-use and state coverage are not measured"),
        "{said}"
    );
    assert!(said.ends_with("fields: 1"), "{said}");
    let recorded = Recorded::read(&scratch);
    assert_eq!(
        unmeasured(&recorded),
        ["dataflow app/Hello.*", "state app/Hello.*"]
    );
    assert_eq!(recorded.all_methods(), ["<init>", "main"]);
}
