//! What has no requirements, and what is unmeasured.

use pickglass_integration::{Report, Scratch};

fn measure(class: &str, main: &str, options: &[&str]) -> Report {
    let main =
        format!("public class Main {{ public static void main(String[] none) {{ {main} }} }}");
    let mut scratch = Scratch::new();
    scratch
        .main_source("Meter.java", class)
        .test_source("Main.java", &main);
    scratch.javac(options).run_main("Main");
    scratch.report()
}

fn unmeasured(report: &Report) -> Vec<String> {
    let own = report
        .unmeasured()
        .iter()
        .filter(|item| item["analysis"] == "dataflow");
    own.map(|item| {
        format!(
            "{}: {}",
            item["member"].as_str().unwrap(),
            item["reason"].as_str().unwrap()
        )
    })
    .collect()
}

#[test]
fn a_write_by_test_code_ends_the_def_and_requires_nothing() {
    let class = "public class Meter {
        int level = 1;
        static int total = 1;
        int[] cells = {1};
        int inherited = 1;
        int kept = 1;
        int read() { return level + total + cells[0] + inherited + kept; }
    }";
    let main = "Meter meter = new Meter() {{ inherited = 2; }};
        meter.level = 2; Meter.total = 2; meter.cells[0] = meter.kept; meter.read();";
    let report = measure(class, main, &[]);
    let pairs = report.associations().iter();
    let found: Vec<_> = pairs
        .map(|pair| {
            (
                pair["variable"].as_str().unwrap(),
                pair["status"].as_str().unwrap(),
            )
        })
        .collect();
    let expected = [
        ("Meter.cells", "missed"),
        ("Meter.inherited", "missed"),
        ("Meter.kept", "covered"),
        ("Meter.level", "missed"),
        ("Meter.total", "missed"),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_variable_past_a_limit_is_unmeasured_and_the_rest_are_not() {
    let methods = |count: usize, text: &str| -> String {
        (0..count)
            .map(|n| text.replace('#', &n.to_string()) + "\n")
            .collect()
    };
    let class = format!(
        "public class Meter {{\nint written, paired, full;\n{}{}{}{}int get() {{ return written + full; }}\n}}",
        methods(251, "void write#() { written = #; }"),
        methods(101, "void set#() { paired = #; }"),
        methods(100, "int get#() { return paired; }"),
        methods(250, "void fill#() { full = #; }"),
    );
    let main = "Meter meter = new Meter(); meter.fill249(); meter.write250(); meter.get();";
    let report = measure(&class, main, &[]);
    let expected = [
        "paired: it has 10200 def-use pairs, and the limit is 10000",
        "written: it is written in more than 250 places",
    ];
    assert_eq!(unmeasured(&report), expected);
    assert_eq!(report.associations().len(), 251);
    assert_eq!(report.covered_pairs("Meter.full"), [(704, 705)]);
}

#[test]
fn a_write_in_a_method_too_large_for_probes_makes_its_variable_unmeasured() {
    let class = format!(
        "public class Meter {{\nint level = 1, other = 1;\nvoid huge() {{\n{}}}\nint get() {{ return level + other; }}\n}}",
        "level = 2;\n".repeat(200) + &"level = level + 2;".repeat(6000),
    );
    let report = measure(
        &class,
        "Meter meter = new Meter(); meter.huge(); meter.get();",
        &[],
    );
    let reasons = unmeasured(&report);
    assert!(reasons[0].starts_with("huge: with probes"), "{reasons:?}");
    assert_eq!(
        reasons[1..],
        ["level: it is written in Meter.huge, which has no probes"]
    );
    let variables: Vec<_> = report
        .associations()
        .iter()
        .map(|pair| &pair["variable"])
        .collect();
    assert_eq!(variables, ["Meter.other"]);
}

#[test]
fn code_without_line_numbers_is_unmeasured() {
    let class = "public class Meter { int level = 1; int get() { return level; } }";
    let report = measure(class, "new Meter().get();", &["-g:none"]);
    let reason = "it was compiled without line numbers; compile with -g";
    assert_eq!(
        unmeasured(&report),
        [format!("<init>: {reason}"), format!("get: {reason}")]
    );
    assert!(report.associations().is_empty());
}
