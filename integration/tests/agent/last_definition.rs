//! Which write a read is paired with. Each case reads through a method of its own name.

use pickglass_integration::Scratch;
use pickglass_testkit::{jdks, run};

use crate::recorded::Recorded;

const BOX: &str = r#"package app;
public class Box implements Cloneable, java.io.Serializable {
  public int value;
  public static long total;
  public void first() { value = 1; }
  public void second() { value = 2; }
  public static void add() { total = 1; }
  public Box copy() throws Exception { return (Box) clone(); }
  public int fresh() { return value; }
  public int perObject() { return value; }
  public int cloned() { return value; }
  public int afterTestWrite() { return value; }
  public int afterReflection() { return value; }
  public int afterFailedReflection() { return value; }
  public int deserialized() { return value; }
  public int afterOutsider() { return value; }
  public static long freshStatic() { return total; }
  public static long writtenStatic() { return total; }
  public static long afterStaticReflection() { return total; }
}
class Outsider {
  static class Sub extends Box {}
  static void outside(Sub box) { box.value = 3; }
  static int throughSubclass(Sub box) { return box.value; }
}"#;

const DRIVER: &str = r#"package app;
import java.io.*;
public class Driver {
  static Box written() { Box box = new Box(); box.first(); return box; }
  public static void main(String[] arguments) throws Exception {
    new Box().fresh();
    Box box = written();
    new Box().second();
    box.perObject();
    box.copy().cloned();

    var bytes = new ByteArrayOutputStream();
    new ObjectOutputStream(bytes).writeObject(box);
    ((Box) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).deserialized();

    box.value = 5;
    box.afterTestWrite();
    box = written();
    try { Box.class.getField("value").set(box, "text"); } catch (IllegalArgumentException expected) {}
    box.afterFailedReflection();
    Box.class.getField("value").setInt(box, 6);
    box.afterReflection();

    Box.freshStatic();
    Box.add();
    Box.writtenStatic();
    Box.class.getField("total").set(null, 7L);
    Box.afterStaticReflection();

    // Long enough for the JIT compilers to fold the links.
    for (int round = 0; round < 200_000; round++) {
      var sub = new Outsider.Sub();
      if (round == 199_999) sub.second(); else sub.first();
      Outsider.throughSubclass(sub);
      Outsider.outside(sub);
      sub.afterOutsider();
    }
  }
}"#;

#[test]
fn each_object_keeps_its_own_last_def_and_untracked_writes_cover_nothing() {
    for jdk in jdks() {
        let mut scratch = Scratch::on(&jdk);
        scratch
            .main_source("app/Box.java", BOX)
            .test_source("app/Driver.java", DRIVER)
            .javac(&[]);
        // Without the class-data archive, the JDK's classes come to be patched with no frames.
        for options in [["-Xbatch", "-Xshare:auto"], ["-Xcheck:jni", "-Xshare:off"]] {
            scratch.pickglass("prepare").succeeded();
            assert_eq!(
                run(scratch.java().args(options).arg("app.Driver")).output(),
                ""
            );
            assert_eq!(
                Recorded::read(&scratch).pairs(),
                [
                    "afterFailedReflection <- first",
                    "afterOutsider <- outside",
                    "cloned <- first",
                    "fresh <- Default",
                    "freshStatic <- Default",
                    "perObject <- first",
                    "throughSubclass <- first second",
                    "writtenStatic <- add",
                ]
            );
        }
    }
}

#[test]
fn one_class_in_two_loaders_has_two_sets_of_statics_and_pins_neither_loader() {
    let mut scratch = Scratch::new();
    let counter = r#"package app;
        class State { static int shared; int own; }
        public class Counter {
          static final State STATE = new State();
          public static void write() { State.shared = 1; STATE.own = 1; }
          public static int written() { return State.shared + STATE.own; }
          public static int untouched() { return State.shared + STATE.own; }
        }"#;
    let driver = r#"
        import java.net.*;
        public class Driver {
          static ClassLoader loader() throws Exception {
            return new URLClassLoader(new URL[] {new java.io.File("target/classes").toURI().toURL()}, null);
          }
          static void call(ClassLoader loader, String method) throws Exception {
            loader.loadClass("app.Counter").getMethod(method).invoke(null);
          }
          static java.lang.ref.Reference<ClassLoader> useTwo() throws Exception {
            ClassLoader first = loader(), second = loader();
            call(first, "write");
            call(second, "untouched");
            call(first, "written");
            return new java.lang.ref.WeakReference<>(first);
          }
          public static void main(String[] arguments) throws Exception {
            var first = useTwo();
            for (int round = 0; round < 50 && first.get() != null; round++) { System.gc(); Thread.sleep(20); }
            System.out.print(first.get() == null ? "collected" : "pinned");
          }
        }"#;
    scratch
        .main_source("app/Counter.java", counter)
        .test_source("Driver.java", driver)
        .javac(&[]);
    let finished = run(scratch
        .java()
        .args(["-XX:SoftRefLRUPolicyMSPerMB=0", "Driver"]));
    assert_eq!(finished.output(), "collected");
    let recorded = Recorded::read(&scratch);
    let seen = recorded.definitions_seen();
    assert!(
        seen["written"].contains("write") && !seen["written"].contains("Default"),
        "{seen:?}"
    );
    assert!(
        seen["untouched"].contains("Default") && !seen["untouched"].contains("write"),
        "{seen:?}"
    );
    assert_eq!(recorded.0.classes.len(), 2, "each content is stored once");
}

#[test]
fn links_survive_racing_threads_and_a_full_stack() {
    let mut scratch = Scratch::new();
    let deep = r#"package app;
        class Other { int value; static int count; void write() { value = 1; count = 1; } }
        public class Deep {
          static int racing(Other other) { return other.value + Other.count; }
          static int onFullStack(Other other) { return other.value + Other.count; }
          static void descend(Other other) {
            try { descend(other); } catch (StackOverflowError full) { onFullStack(other); }
          }
          public static void main(String[] arguments) throws Exception {
            Other other = new Other();
            other.write();
            Thread[] threads = new Thread[8];
            for (int i = 0; i < threads.length; i++) (threads[i] = new Thread(() -> racing(other))).start();
            for (Thread thread : threads) thread.join();
            descend(other);
            onFullStack(other);
          }
        }"#;
    scratch.main_source("app/Deep.java", deep).javac(&[]);
    assert_eq!(scratch.run_main("app.Deep").output(), "");
    assert_eq!(
        Recorded::read(&scratch).pairs(),
        ["onFullStack <- write", "racing <- write"]
    );
}
