//! Where taint cannot follow a value or may have done harm, the report says so.

use pickglass_integration::Report;
use pickglass_testkit::jdk;

use crate::comments::Status;
use crate::groups::{File, Group};
use crate::mismatches::{measure, outputs};
use crate::project::{Build, Project, Runner};

/// A project of files that are named from their package, `app`.
fn project(files: &[(&str, &str)]) -> Project {
    let file = |&(name, text): &(&str, &str)| File {
        name: format!("app/{name}"),
        text: format!(
            "package app; import org.junit.jupiter.api.*; \
             import static org.junit.jupiter.api.Assertions.*; {text}"
        ),
    };
    let files: Vec<_> = files.iter().map(file).collect();
    let mut project = Project::new(Group::named("generated"), &files, jdk(), Runner::Junit6);
    project.build(Build::Javac);
    project
}

fn summary(project: &Project) -> String {
    project.scratch.pickglass("report").succeeded().output()
}

/// Five bytes each, which leave a method a few dozen short of the limit.
fn filler() -> String {
    "sum = same(sum);".repeat(13_095)
}

fn unmeasured_members(report: &Report) -> Vec<&str> {
    (report.unmeasured().iter())
        .filter(|item| item["analysis"] == "state")
        .map(|item| item["member"].as_str().unwrap_or("the whole class"))
        .collect()
}

const LARGE: &str = "class Large {
  static int argument, read, written, apart;
  private Large() {}
  static int huge(int input, int[] array) {
    int sum = input + read + array[0];
    FILLER
    written = sum; // state: unmeasured
    return sum; // state: unmeasured
  }
  static int through() {
    argument = 1; // state: unmeasured
    read = 2; // state: unmeasured
    apart = 5; // state: unchecked
    return huge(argument, new int[] {element()}); // state: checked, perhaps approximate
  }
  static int element() {
    return 4; // state: unmeasured
  }
  static int beside() {
    apart = 1; // state: checked
    return apart; // state: checked
  }
  private static int same(int value) { return value; }
}";

#[test]
fn a_method_too_large_and_the_values_that_pass_through_it_are_unmeasured() {
    let test = "class LargeTest {
      @Test void through() { assertEquals(7, Large.through()); }
      @Test void beside() { assertEquals(1, Large.beside()); }
    }";
    let large = LARGE.replace("FILLER", &filler());
    let project = project(&[("Large.java", &large), ("LargeTest.java", test)]);
    let report = measure(&project, "with a method too large");
    assert_eq!(unmeasured_members(&report), ["element", "huge", "through"]);
}

#[test]
fn what_a_test_too_large_asserts_is_not_called_unchecked() {
    let main = "class Small {
      private Small() {}
      static int one() {
        return 1; // state: unmeasured
      }
      static int two() {
        return 2; // state: unchecked
      }
    }";
    let test = format!(
        "class SmallTest {{
          @Test void huge() {{ int sum = Small.one(); {} assertEquals(1, sum); }}
          @Test void small() {{ Small.two(); }}
          private static int same(int value) {{ return value; }}
        }}",
        filler()
    );
    let project = project(&[("Small.java", main), ("SmallTest.java", &test)]);
    measure(&project, "with a test too large");
}

#[test]
fn what_a_test_puts_into_too_many_objects_is_unmeasured_in_that_test_alone() {
    let main = "class Mill {
      static int early, late, rare, apart;
      private Mill() {}
      static int[][] grind(int count) {
        early = 1; // state: checked
        late = 2; // state: unmeasured
        apart = 3; // state: unchecked
        int[][] sacks = {{early}, null};
        for (int index = 0; index < count; index++) sacks[1] = new int[] {late};
        rare = 4; // state: checked
        sacks[0] = new int[] {sacks[0][0], rare};
        return sacks; // state: checked
      }
      static int[] once() {
        apart = 5; // state: unchecked
        return new int[] {apart}; // state: unchecked
      }
    }";
    let test = "@TestMethodOrder(MethodOrderer.MethodName.class) class MillTest {
      @Test void first() {
        int[][] sacks = Mill.grind(100_000);
        assertArrayEquals(new int[] {1, 4}, sacks[0]);
        assertEquals(2, sacks[1][0]);
      }
      @Test void second() { Mill.once(); }
    }";
    let project = project(&[("Mill.java", main), ("MillTest.java", test)]);
    let report = measure(&project, "with a hundred thousand arrays");
    let reason = report.unmeasured()[0]["reason"].as_str().unwrap();
    assert!(reason.contains("more new arrays"), "{reason}");
}

#[test]
fn a_timeout_names_the_slowdown_and_the_settings_only_while_taint_is_on() {
    let main = "class Slow { static void rest() throws Exception { Thread.sleep(60_000); } }";
    let test = "class SlowTest {
      @Timeout(value = 50, unit = java.util.concurrent.TimeUnit.MILLISECONDS)
      @Test void hurried() throws Exception { Slow.rest(); }
      @Test void wrong() { new Slow(); assertEquals(1, 2); }
    }";
    let mut project = project(&[("Slow.java", main), ("SlowTest.java", test)]);
    project.run_tests();
    let with_taint = summary(&project);
    for words in [
        "1 test timed out",
        "slowdown",
        "SlowTest.hurried",
        "`state.exclude`",
        "`analyses`",
    ] {
        assert!(with_taint.contains(words), "no {words} in\n{with_taint}");
    }

    project.scratch.property("analyses", "lines,dataflow");
    project.scratch.pickglass("prepare").succeeded();
    project.run_tests();
    let without = summary(&project);
    assert!(without.contains("2 tests"), "{without}");
    assert!(!without.contains("slowdown"), "{without}");
}

/// Every sum is of another subset of the outputs, and all are kept, so no label can be forgotten.
#[test]
fn reaching_the_bound_on_labels_is_reported_and_makes_nothing_unchecked() {
    let writes: String = (0..64)
        .map(|index| format!("last = 1; all[{index}] = last;\n"))
        .collect();
    let main = format!(
        "class Subsets {{
          static int last;
          private Subsets() {{}}
          static int[] sums(int count) {{
            int[] all = new int[64], sums = new int[count];
            {writes}
            var random = new java.util.Random(1);
            for (int index = 0; index < count; index++)
              for (int term = 0; term < 8; term++) sums[index] += all[random.nextInt(64)];
            return sums;
          }}
          static int late() {{
            last = 2;
            int first = last;
            last = 3;
            return first + last;
          }}
        }}"
    );
    let test = "class SubsetsTest { @Test void sums() {
      int total = 0;
      for (int sum : Subsets.sums(30_000)) total += sum;
      assertEquals(240_005, total + Subsets.late());
    } }";
    let mut project = project(&[("Subsets.java", &main), ("SubsetsTest.java", test)]);
    let mut run = |megabytes: &str| {
        project
            .scratch
            .property("state.max-label-memory", megabytes);
        project.scratch.pickglass("prepare").succeeded();
        project.run_tests().succeeded();
        (project.scratch.report(), summary(&project))
    };

    let (roomy, words) = run("256");
    assert_eq!(roomy.json["state"]["labelMemoryReached"], false);
    assert!(!words.contains("max-label-memory"), "{words}");
    assert_eq!(roomy.json["summary"]["state"]["all"]["numerator"], 68);

    let (tight, words) = run("1");
    assert_eq!(tight.json["state"]["labelMemoryReached"], true);
    assert!(words.contains("`state.max-label-memory`"), "{words}");
    let outputs = outputs(&tight);
    assert_eq!(outputs.len(), 68);
    for output in outputs {
        assert!(
            matches!(output.status, Status::Checked | Status::Unmeasured),
            "{output:?}"
        );
    }
}
