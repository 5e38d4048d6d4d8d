//! The program under test cannot tell that the agent is there.

use pickglass_integration::Scratch;
use pickglass_testkit::{QUICK, jdks, maven, run, versions};

use crate::recorded::Recorded;

const INSPECTED: &str = r#"package app;
import java.io.*;
import java.util.*;
public class Inspected implements Serializable {
  record Pair(int left, String right) implements Serializable {}
  static class Failing { static int value = 1 / Integer.parseInt("0"); }
  public int count = 3;
  static String label = "label";
  Inspected next;
  int[] cells;
  static void show(Runnable action) {
    try { action.run(); } catch (RuntimeException | Error thrown) { thrown.printStackTrace(System.out); }
  }
  public static void main(String[] arguments) throws Exception {
    Inspected it = new Inspected();
    for (Class<?> type : List.of(Inspected.class, Pair.class)) {
      System.out.println(Arrays.toString(type.getDeclaredFields()) + Arrays.toString(type.getFields()));
      System.out.println(type.getDeclaredMethods().length + " " + ObjectStreamClass.lookup(type).getSerialVersionUID());
    }
    var bytes = new ByteArrayOutputStream();
    new ObjectOutputStream(bytes).writeObject(List.of(it, new Pair(1, label)));
    System.out.println(HexFormat.of().formatHex(bytes.toByteArray()));
    show(() -> System.out.println(it.next.count));
    show(() -> it.next.count = 1);
    show(() -> it.next.next.count++);
    show(() -> it.cells[0] = 1);
    show(() -> Other.read(null));
    show(() -> Other.write(null));
    show(() -> System.out.println(Failing.value));
    System.out.println(Object.class.getModule().isOpen("java.lang", Inspected.class.getModule()));
    System.out.println(Object.class.getModule().isExported("jdk.internal.misc", Inspected.class.getModule()));
  }
}
class Other {
  static int read(Inspected inspected) { return inspected.count; }
  static void write(Inspected inspected) { inspected.count = 2; }
}"#;

/// On JDK 25 this also shows that loading the native library prints no warning.
#[test]
fn reflection_serialization_and_exceptions_are_as_without_the_agent() {
    for jdk in jdks() {
        let mut scratch = Scratch::on(&jdk);
        scratch
            .main_source("app/Inspected.java", INSPECTED)
            .javac(&[]);
        let plain = run(scratch.plain_java().arg("app.Inspected"));
        assert!(
            plain.stdout.contains("because \"inspected\" is null"),
            "{plain}"
        );
        let deny = (jdk.release >= 24).then_some("--illegal-native-access=deny");
        let measured = run(scratch.java().args(deny).arg("app.Inspected"));
        assert_eq!(
            (measured.stdout, measured.stderr),
            (plain.stdout, plain.stderr)
        );
        assert!(
            Recorded::read(&scratch)
                .definitions_seen()
                .contains_key("main")
        );
    }
}

#[test]
fn a_named_module_needs_no_flags() {
    for jdk in jdks() {
        let mut scratch = Scratch::on(&jdk);
        let main = "package app; public class Main { int n; void write() { n = 1; } int read() { return n; }
            public static void main(String[] a) { var it = new Main(); it.write(); it.read();
            System.out.print(Main.class.getModule()); } }";
        scratch
            .main_source("module-info.java", "module app {}")
            .main_source("app/Main.java", main)
            .javac(&[]);
        let finished = run(jdk
            .java()
            .args(scratch.agent_options())
            .arg("--module-path")
            .arg(&scratch.project.classes[0])
            .args(["--module", "app/app.Main"]));
        assert_eq!(finished.output(), "module app");
        assert_eq!(Recorded::read(&scratch).pairs(), ["read <- write"]);
    }
}

const ACCOUNT: &str = "package app; public final class Account { int balance;
    public void open() { balance = 1; }
    public int beforeMocking() { return balance; }
    public int spied() { return balance; }
    public int afterMocking() { return balance; }
    public int mocked() { return balance; }
    public static int rate() { return 1; } }";

#[test]
fn mockitos_inline_mocks_retransform_a_measured_class() {
    const MOCKITO: &str = "org.mockito:mockito-core:5.24.0";
    let driver = r#"package app;
        import static org.mockito.Mockito.*;
        public class Driver {
          public static void main(String[] arguments) {
            Account real = new Account();
            real.open();
            real.beforeMocking();
            Account mock = mock(Account.class);
            when(mock.mocked()).thenReturn(7);
            Account spy = spy(new Account());
            spy.open();
            try (var statics = mockStatic(Account.class)) {
              statics.when(Account::rate).thenReturn(9);
              System.out.print(mock.mocked() + " " + spy.spied() + " " + Account.rate() + " " + real.afterMocking());
            }
          }
        }"#;
    for jdk in jdks() {
        let mut scratch = Scratch::on(&jdk);
        scratch
            .libraries(&[MOCKITO])
            .main_source("app/Account.java", ACCOUNT)
            .test_source("app/Driver.java", driver)
            .javac(&[]);
        let mockito = format!("-javaagent:{}", maven::artifact(MOCKITO).display());
        let finished = run(scratch.java().args([QUICK, &mockito, "app.Driver"]));
        assert_eq!(finished.stdout, "7 1 9 1");
        assert!(!finished.stderr.contains("Pickglass"), "{finished}");
        let recorded = Recorded::read(&scratch);
        assert_eq!(
            recorded.pairs(),
            [
                "afterMocking <- open",
                "beforeMocking <- open",
                "spied <- open"
            ]
        );
        assert_eq!(
            (recorded.0.classes.len(), &recorded.0.unmeasured[..]),
            (1, &[][..])
        );
    }
}

#[test]
fn another_agent_can_redefine_a_class_with_the_original_bytes_or_with_ours() {
    const BYTE_BUDDY: &str = "net.bytebuddy:byte-buddy-agent:1.18.17";
    let driver = r#"package app;
        import java.lang.instrument.*;
        public class Driver implements ClassFileTransformer {
          static byte[] probed;
          public byte[] transform(ClassLoader l, String name, Class<?> c, java.security.ProtectionDomain d, byte[] bytes) {
            if ("app/Account".equals(name)) probed = bytes;
            return null;
          }
          public static void main(String[] arguments) throws Exception {
            Instrumentation jvm = net.bytebuddy.agent.ByteBuddyAgent.getInstrumentation();
            jvm.addTransformer(new Driver(), true);
            Account account = new Account();
            account.open();
            jvm.redefineClasses(new ClassDefinition(Account.class, probed));
            account.beforeMocking();
            jvm.redefineClasses(new ClassDefinition(Account.class, Account.class.getResourceAsStream("Account.class").readAllBytes()));
            account.afterMocking();
          }
        }"#;
    let mut scratch = Scratch::new();
    scratch
        .libraries(&[BYTE_BUDDY])
        .main_source("app/Account.java", ACCOUNT)
        .test_source("app/Driver.java", driver)
        .javac(&[]);
    let agent = format!("-javaagent:{}", maven::artifact(BYTE_BUDDY).display());
    assert_eq!(
        run(scratch.java().args([&agent, "app.Driver"])).output(),
        ""
    );
    let recorded = Recorded::read(&scratch);
    assert_eq!(
        recorded.pairs(),
        ["afterMocking <- open", "beforeMocking <- open"]
    );
    assert_eq!(recorded.0.classes.len(), 1);
}

#[test]
fn jacoco_runs_beside_it_in_either_order() {
    let mut scratch = Scratch::new();
    let driver = "package app; public class Driver { public static void main(String[] a) {
        var account = new Account(); account.open(); account.spied(); } }";
    scratch
        .main_source("app/Account.java", ACCOUNT)
        .test_source("app/Driver.java", driver)
        .javac(&[]);
    let jacoco = [format!(
        "-javaagent:{}=append=false",
        maven::artifact(versions::JACOCO_AGENT).display()
    )];
    let ours = scratch.agent_options();
    for options in [[&jacoco[..], &ours].concat(), [&ours[..], &jacoco].concat()] {
        scratch.pickglass("prepare").succeeded();
        assert_eq!(
            run(scratch.plain_java().args(options).arg("app.Driver")).output(),
            ""
        );
        assert_eq!(Recorded::read(&scratch).pairs(), ["spied <- open"]);
        let theirs = std::fs::read(scratch.path("jacoco.exec")).unwrap();
        assert!(String::from_utf8_lossy(&theirs).contains("app/Account"));
    }
}
