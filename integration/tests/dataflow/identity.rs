//! An association keeps its id through edits outside its members.

use std::collections::BTreeMap;

use pickglass_integration::Scratch;

const COUNTER: &str = "public class Counter {
  /*fields*/
  int count = 1;
  /*members*/
  Counter(long start) {
    count = 7;
  }
  Counter(char unused) {}
  Runnable later() {
    return new Runnable() {
      int runs;
      public void run() { runs++; }
    };
  }
  void step() {
    Runnable step = () -> count++;
    step.run();
  }
  int get() { return count; }
}";
const WATCH: &str = "public aspect Watch {
  /*advice*/
  after(): execution(Counter.new(long)) {}
  void around(Counter counter): execution(* step()) && this(counter) {
    counter.count = 0;
    proceed(counter);
  }
}";
const MAIN: &str =
    "public class Main { public static void main(String[] none) { new Counter(1L).step(); } }";

/// By id, the variable and the text of the def's and the use's lines.
fn associations(edits: &[(&str, &str)]) -> BTreeMap<String, String> {
    let edit = |text: &str| {
        edits
            .iter()
            .fold(text.to_owned(), |text, (mark, new)| text.replace(mark, new))
    };
    let mut scratch = Scratch::new();
    scratch
        .main_source("Counter.java", &edit(COUNTER))
        .main_source("Watch.aj", &edit(WATCH));
    scratch
        .test_source("Main.java", MAIN)
        .ajc(&[])
        .run_main("Main");
    let line = |at: &serde_json::Value| {
        let text = std::fs::read_to_string(scratch.path(at["file"].as_str().unwrap())).unwrap();
        text.lines()
            .nth(at["line"].as_u64().unwrap() as usize - 1)
            .unwrap()
            .to_owned()
    };
    let report = scratch.report();
    let pairs = report.associations().iter();
    pairs
        .map(|pair| {
            (
                pair["id"].to_string(),
                line(&pair["def"]) + &line(&pair["use"]),
            )
        })
        .collect()
}

#[test]
fn ids_survive_new_fields_constructors_lambdas_classes_and_advice() {
    let before = associations(&[]);
    let after = associations(&[
        ("/*fields*/", "int other = 2;\n"),
        (
            "/*members*/",
            "Counter() {\n}\n Counter(int n) {\n count = n;\n}\n Object first() {\n Runnable r = () -> {};\n return new Object() {};\n }",
        ),
        ("/*advice*/", "before(): execution(* first()) {}\n"),
    ]);
    assert_eq!(before.len(), 6, "{before:#?}");
    assert!(
        before
            .iter()
            .all(|(id, lines)| after.get(id) == Some(lines)),
        "{before:#?}\n{after:#?}"
    );
}
