//! An output keeps its key through edits outside its member, and where the source is missing.

use std::collections::BTreeMap;

use pickglass_integration::Scratch;
use pickglass_record::Run;

use crate::measured;

const COUNTER: &str = "public class Counter {
  /*fields*/
  int count = 1;
  /*members*/
  Counter(long start) {
    count = 7;
    count += start;
  }
  Runnable later() {
    return new Runnable() {
      int runs;
      public void run() { runs++; }
    };
  }
  int step() {
    Runnable step = () -> count++;
    if (count > 3) return 0;
    return count;
  }
}";
const WATCH: &str = "public aspect Watch {
  /*advice*/
  int around(Counter counter): execution(* step()) && this(counter) {
    counter.count = 0;
    return proceed(counter);
  }
}";

/// By key, the text of each output's line.
fn outputs(edits: &[(&str, &str)], with_sources: bool) -> BTreeMap<String, String> {
    let edit = |text: &str| {
        let edits = edits.iter();
        edits.fold(text.to_owned(), |text, (mark, new)| text.replace(mark, new))
    };
    let (counter, watch) = (edit(COUNTER), edit(WATCH));
    let mut scratch = Scratch::new();
    scratch
        .main_source("Counter.java", &counter)
        .main_source("Watch.aj", &watch)
        .ajc(&[]);
    let all = measured::outputs(&scratch, &Run::default(), with_sources).into_iter();
    all.map(|each| {
        let text = if each.file == "Watch.aj" {
            &watch
        } else {
            &counter
        };
        let line = text.lines().nth(each.output.at.line as usize - 1).unwrap();
        (each.output.key, line.trim().to_owned())
    })
    .collect()
}

#[test]
fn keys_survive_new_fields_constructors_lambdas_classes_and_advice() {
    let before = outputs(&[], true);
    assert_eq!(before.len(), 11, "{before:#?}");
    assert_eq!(before, outputs(&[], false));
    let members = "Counter() {\n count = 2;\n}\n Object first() {\n Runnable r = () -> count++;\n return new Object() {};\n }";
    let advice = "after(): execution(* step()) || execution(Counter.new(..)) {}\n Object around(): execution(* later()) { return proceed(); }\n";
    let after = outputs(
        &[
            ("/*fields*/", "int other = 2;\n"),
            ("/*members*/", members),
            ("/*advice*/", advice),
        ],
        true,
    );
    assert_eq!(after.len(), 17, "{after:#?}");
    assert!(
        (before.iter()).all(|(key, line)| after.get(key) == Some(line)),
        "{before:#?}\n{after:#?}"
    );
}
