//! A monitor keeps nothing of the events that it has seen.

use pickglass_testkit::{jdk, run};

use crate::project::{contract, diagram, lab};

const LONG: &str = "title Long(lab.Stock stock)
participant Desk
note over Desk : var long rounds; String item
[-> Desk : answer(..)
loop
  Desk -> stock : take(?item, _)
  ref over stock : Short
  note over Desk : <<monitor>> rounds++;
end
[<-- Desk : =rounds";

const MAIN: &str = r#"package lab;
public class Main {
  public static void main(String[] none) {
    Stock stock = new Stock();
    dev.pickglass.api.Contracts.deploy("Long", stock);
    new Desk().answer(() -> {
      for (int round = 0; round < 1_000_000; round++) {
        stock.take(new String("nut"), 0);
        stock.open();
      }
      return 1_000_000;
    });
  }
}"#;

#[test]
fn four_million_events_fit_in_a_heap_of_eight_megabytes() {
    let mut scratch = lab(jdk());
    diagram(&mut scratch, "long", LONG);
    diagram(
        &mut scratch,
        "short",
        "title Short\nparticipant Stock\n[-> Stock : open()",
    );
    scratch
        .test_source("lab/Main.java", MAIN)
        .property("analyses", "contracts")
        .javac(&[]);
    let run = run(scratch.java().args(["-Xmx8m", "lab.Main"]));
    assert_eq!(run.stderr, "");
    let report = scratch.report();
    assert!(report.list("/contracts/violations").is_empty());
    let messages = &contract(&report, "Long")["summary"]["messages"];
    assert_eq!([&messages["numerator"], &messages["denominator"]], [4, 4]);
}
