//! With taint on, a program sees what it sees without the agent.

use pickglass_integration::Scratch;
use pickglass_testkit::{Jdk, jdk, jdks, run};

use crate::comments::Status;
use crate::mismatches::outputs;

/// Runs one of the programs in `java/` both ways. `signs` show that it printed what it is meant to.
#[track_caller]
fn check(jdk: &Jdk, class: &str, source: &str, javac_options: &[&str], signs: &[&str]) {
    let mut scratch = Scratch::on(jdk);
    scratch
        .main_source(&format!("{class}.java"), source)
        .javac(javac_options);
    let plain = run(scratch.plain_java().arg(class));
    for sign in signs {
        assert!(plain.stdout.contains(sign), "no {sign} in {plain}");
    }
    let measured = scratch.run_main(class);
    let (plain, measured) = (plain.output(), measured.output());
    let differences: Vec<_> = (plain.lines().zip(measured.lines()))
        .filter(|(plain, measured)| plain != measured)
        .take(20)
        .collect();
    assert!(
        plain == measured,
        "without the agent, then with it: {differences:#?}\nall of it:\n{measured}"
    );

    // A program that got no taint probes would pass too.
    let report = scratch.report();
    assert_eq!(report.unmeasured(), &[] as &[serde_json::Value]);
    let outputs = outputs(&report);
    assert!(outputs.iter().any(|it| it.status == Status::Unchecked));
}

const FAILURES: &str = include_str!("java/Failures.java");

#[test]
fn exception_messages_and_stack_traces() {
    let signs = ["because \"it.cells\" is null", "ArrayStoreException"];
    for jdk in jdks() {
        check(&jdk, "Failures", FAILURES, &[], &signs);
    }
}

/// A message then names a local by its slot, which must not move.
#[test]
fn exception_messages_without_the_names_of_locals() {
    let options = ["-g:source,lines"];
    check(jdk(), "Failures", FAILURES, &options, &["\"<local"]);
}

#[test]
fn reflection_serialized_bytes_and_calls_to_the_programs_methods() {
    let source = include_str!("java/Shapes.java");
    for jdk in jdks() {
        check(&jdk, "Shapes", source, &[], &["aced0005", "hashCode"]);
    }
}

#[test]
fn weakly_held_objects_are_collected() {
    let source = include_str!("java/Garbage.java");
    for jdk in jdks() {
        check(&jdk, "Garbage", source, &[], &["still held: [the control]"]);
    }
}

/// The lists take under half of the heap, and a label for each element would take more than all.
#[test]
fn labels_of_long_lived_containers_leave_the_heap_to_the_program() {
    let source = "import java.util.*;
      public class Cache {
        static int first;
        public static void main(String[] none) {
          first = 1;
          List<List<Integer>> kept = new ArrayList<>();
          for (int row = 0; row < 5000; row++) {
            List<Integer> list = new ArrayList<>(1000);
            for (int index = 0; index < 1000; index++) list.add(first + index % 100);
            kept.add(list);
          }
          System.out.print(kept.get(4999).get(999));
        }
      }";
    let mut scratch = Scratch::new();
    scratch.main_source("Cache.java", source).javac(&[]);
    for mut java in [scratch.plain_java(), scratch.java()] {
        assert_eq!(run(java.args(["-Xmx64m", "Cache"])).output(), "100");
    }
    assert_eq!(scratch.report().unmeasured(), &[] as &[serde_json::Value]);
}

/// The ballast takes nine tenths of the heap, and outlives many collections.
#[test]
fn a_nearly_full_heap_is_named_with_the_settings_that_help() {
    let source = "import java.util.*;
      public class Full {
        static int first;
        public static void main(String[] none) {
          first = 1;
          List<Integer> kept = new ArrayList<>();
          for (int index = 0; index < 1000; index++) kept.add(first + index % 100);
          byte[][] ballast = new byte[(int) (Runtime.getRuntime().maxMemory() * 0.9 / 4112)][];
          for (int index = 0; index < ballast.length; index++) ballast[index] = new byte[4096];
          for (int round = 0; round < 5; round++) {
            System.gc();
            new ArrayList<Integer>().add(first);
          }
          System.out.println(kept.get(999) + ballast[0][0]);
        }
      }";
    let mut scratch = Scratch::new();
    scratch.main_source("Full.java", source).javac(&[]);
    let ran = run(scratch.java().args(["-Xmx256m", "Full"]));
    assert_eq!(ran.stdout.trim(), "100", "{ran}");
    for words in ["heap is nearly full", "-Xmx", "`analyses`"] {
        assert_eq!(ran.stderr.matches(words).count(), 1, "{words} in {ran}");
    }
}
