//! What contracts cost: a suite with them beside the same suite without, and a monitor's memory.

use std::fs;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use pickglass_integration::Scratch;
use pickglass_integration::suites::{self, Checkout, Status};
use pickglass_testkit::{files_under, jdk, root, run};

use super::table::{Figures, Target, of_rounds};

pub const SUITE: &str = "contracts";

const DIAGRAM: &str = "src/test/contracts/options.puml";

/// Two of the methods that Commons CLI calls most, on any option and in any order.
const OPTIONS: &str = "@startuml
title Options
note over Any : var String name; int named
loop
  participant \"org.apache.commons.cli.Option\" as Any
  alt
    [-> Any : getLongOpt()
    [<-- Any : =Any.longOption
  else
    [-> Any : getOpt()
    [<-- Any : ?name
    note over Any : <<monitor>> named += name == null ? 0 : 1;
  end
end
@enduml
";

const EXTENSION: &str =
    "public class Deploying implements org.junit.jupiter.api.extension.BeforeEachCallback {
  public void beforeEach(org.junit.jupiter.api.extension.ExtensionContext context) {
    if (Boolean.getBoolean(\"deploy\")) dev.pickglass.api.Contracts.deploy(\"Options\");
  }
}";

/// Prints the heap in use at two points of one scenario, the second after a hundred times as many events.
const LONG_SCENARIO: &str = "package app;
public class Long {
  public static void main(String[] none) {
    dev.pickglass.api.Contracts.deploy(\"Reading\");
    TextBox box = () -> new String(\"typed\");
    for (int round = 1; round <= 10_000_000; round++) {
      box.getText();
      if (round == 100_000 || round == 10_000_000) {
        System.gc();
        System.out.println(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
      }
    }
  }
}";

const READING: &str = "@startuml
title Reading
participant \"app.TextBox\" as box
note over box : var String text
loop
  [-> box : getText()
  [<-- box : ?text
end
@enduml
";

#[derive(Clone, Copy, PartialEq)]
enum Use {
    None,
    Untriggered,
    Deployed,
}

pub fn bench(rounds: usize) -> Result<String> {
    let mut cli = commons_cli()?;
    let mut example = example()?;
    // The run with none is made twice, which shows how far identical runs differ.
    let uses = [Use::None, Use::Untriggered, Use::Deployed, Use::None];
    of_rounds(rounds, |number| {
        let mut seconds = [0.0; 4];
        for at in (0..uses.len()).cycle().skip(number).take(uses.len()) {
            seconds[at] = suite_seconds(&mut cli, uses[at])?;
        }
        let [none, untriggered, deployed, again] = seconds;
        let mut dense = [0.0; 2];
        for at in [number % 2, 1 - number % 2] {
            dense[at] = example_seconds(&mut example, at == 1)?;
        }
        let figures: Figures = vec![
            ("seconds, Commons CLI with none", none, None),
            ("  the same again, over that", again / none, None),
            ("  never triggered, over that", untriggered / none, None),
            (
                "  deployed in every test",
                deployed / none,
                Some(Target::AtMost(1.5)),
            ),
            ("seconds, the B-tree with none", dense[0], None),
            (
                "  deployed on each insertion",
                dense[1] / dense[0],
                Some(Target::AtMost(1.5)),
            ),
            (
                "heap after 100 times the events",
                heap_growth(&example)?,
                Some(Target::AtMost(1.01)),
            ),
        ];
        Ok(figures)
    })
}

fn commons_cli() -> Result<Checkout> {
    let suite = suites::ALL
        .iter()
        .find(|it| it.coordinates.contains("commons-cli"));
    let mut checkout = suite.context("Commons CLI is no suite")?.check_out(jdk());
    let services =
        "target/test-classes/META-INF/services/org.junit.jupiter.api.extension.Extension";
    let scratch = checkout
        .scratch
        .with_api()
        .file("Deploying.java", EXTENSION)
        .file(services, "Deploying");
    run(jdk()
        .javac(&scratch.project.test_classes[0], &scratch.project.classpath)
        .arg("-proc:none")
        .arg(scratch.path("Deploying.java")));
    Ok(checkout)
}

fn suite_seconds(checkout: &mut Checkout, how: Use) -> Result<f64> {
    let analyses = "lines,dataflow,state,advice,interference";
    let analyses = format!(
        "{analyses}{}",
        if how == Use::None { "" } else { ",contracts" }
    );
    checkout
        .scratch
        .file(DIAGRAM, OPTIONS)
        .property("analyses", &analyses)
        .pickglass("prepare")
        .succeeded();
    let mut options = checkout.scratch.agent_options().to_vec();
    options.push("-Djunit.jupiter.extensions.autodetection.enabled=true".to_owned());
    options.push(format!("-Ddeploy={}", how == Use::Deployed));
    let start = Instant::now();
    run(&mut checkout.command(&options, &[]));
    let seconds = start.elapsed().as_secs_f64();

    let report = checkout.scratch.report();
    if how != Use::None {
        ensure!(
            report.list("/contracts/violations").is_empty(),
            "the contract was violated"
        );
        let items = report.list("/contracts/contracts/0/items").iter();
        let most = items
            .filter_map(|it| Some(it["tests"].as_array()?.len()))
            .max()
            .unwrap_or(0);
        let passed = checkout.outcomes().count(Status::Successful);
        ensure!(
            (most * 2 > passed) == (how == Use::Deployed),
            "{most} of {passed} tests covered the contract"
        );
    }
    Ok(seconds)
}

/// The example, in which nearly every call is a message, with its B-tree test repeated.
fn example() -> Result<Scratch> {
    let mut scratch = Scratch::new();
    let folder = root().join("integration/contracts");
    for file in ["java", "puml"]
        .iter()
        .flat_map(|it| files_under(&folder.join("src"), it))
    {
        let mut text = fs::read_to_string(&file)?;
        if file.ends_with("BTreeTest.java") {
            text = text.replace("@Test", "@org.junit.jupiter.api.RepeatedTest(1000)");
        }
        scratch.file(&file.strip_prefix(&folder)?.to_string_lossy(), text);
    }
    scratch
        .file("src/test/contracts/reading.puml", READING)
        .test_source("app/Long.java", LONG_SCENARIO);
    scratch.with_junit().with_api().javac(&[]);
    Ok(scratch)
}

fn example_seconds(scratch: &mut Scratch, has_contracts: bool) -> Result<f64> {
    let analyses = format!(
        "lines,dataflow,state,advice,interference{}",
        if has_contracts { ",contracts" } else { "" }
    );
    scratch
        .property("analyses", &analyses)
        .pickglass("prepare")
        .succeeded();
    let start = Instant::now();
    run(scratch
        .java()
        .args(scratch.junit_arguments())
        .arg("--details=none"));
    let seconds = start.elapsed().as_secs_f64();
    if has_contracts {
        let report = scratch.report();
        ensure!(
            report
                .list("/contracts/contracts")
                .iter()
                .filter(|it| it["deployed"] == true)
                .count()
                == 4,
            "a contract was not deployed"
        );
    }
    Ok(seconds)
}

fn heap_growth(scratch: &Scratch) -> Result<f64> {
    let said = run(scratch.java().args([
        "-Dpickglass.analyses=contracts",
        "-XX:+UseSerialGC",
        "-XX:-UseTLAB",
        "app.Long",
    ]));
    ensure!(said.stderr.is_empty(), "{said}");
    let bytes = said
        .stdout
        .lines()
        .map(str::parse)
        .collect::<Result<Vec<f64>, _>>()?;
    Ok(bytes[1] / bytes[0])
}
