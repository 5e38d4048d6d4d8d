//! A seeded pool of random tests of Kettle, which assert what the unchanged program gave.

use anyhow::Result;
use fastrand::Rng;
use pickglass_integration::Scratch;
use pickglass_testkit::run;

use super::kettle::{compile, kettle};

pub const CLASSES: usize = 200;
/// As in the paper, whose suites are made of whole files.
pub const TESTS_IN_A_CLASS: usize = 5;

const MOST_CALLS: usize = 10;
const CUPS: [i32; 6] = [0, 1, 2, 3, 4, 10];
const DEGREES: [i32; 4] = [0, 60, 100, 120];
const OBSERVERS: [&str; 4] = ["getWaterAmount", "getSize", "getStatus", "readTemperature"];

/// Stands for an expected value, until a run has given it.
const UNKNOWN: &str = "@value";

/// The class's `main` runs its tests with no framework.
pub fn class_name(number: usize) -> String {
    format!("kettle.Random{number}Test")
}

/// Kettle with the pool as its tests, compiled.
pub fn kettle_with_pool() -> Result<Scratch> {
    let mut random = Rng::with_seed(2010);
    let classes = Vec::from_iter((0..CLASSES).map(|number| class(number, &mut random)));

    let mut trial = kettle()?;
    let print =
        "static void assertEquals(String unknown, String value) { System.out.println(value); }";
    let calls = String::from_iter((0..CLASSES).map(|it| format!("{}.main(null);", class_name(it))));
    let all = format!("class All {{ public static void main(String[] none) {{ {calls} }} }}");
    write(
        &mut trial,
        classes.iter().map(|it| it.replace("// assertions", print)),
    );
    compile(trial.test_source("All.java", &all));
    let printed = run(trial.plain_java().arg("All")).stdout;

    let mut values = printed.lines();
    let mut scratch = kettle()?;
    let asserting = classes.iter().map(|text| {
        let mut parts = text.split(UNKNOWN);
        let head = parts.next().unwrap_or_default().to_owned();
        let text = parts.fold(head, |all, part| {
            all + values.next().expect("each observer printed a line") + part
        });
        text.replace(
            "assertEquals(",
            "org.junit.jupiter.api.Assertions.assertEquals(",
        )
    });
    write(&mut scratch, asserting);
    compile(&scratch);
    Ok(scratch)
}

fn write(scratch: &mut Scratch, classes: impl Iterator<Item = String>) {
    for (number, text) in classes.enumerate() {
        let file = format!("{}.java", class_name(number).replace('.', "/"));
        scratch.test_source(&file, &text);
    }
}

/// JUnit sees one test in it, since a suite takes the class whole.
fn class(number: usize, random: &mut Rng) -> String {
    let name = format!("Random{number}Test");
    let tests =
        String::from_iter((0..TESTS_IN_A_CLASS).map(|_| format!("{{\n{}}}\n", body(random))));
    format!(
        "package kettle;\npublic class {name} {{\n// assertions\n\
         @org.junit.jupiter.api.Test void all() {{\n{tests}}}\n\
         public static void main(String[] none) {{ new {name}().all(); }}\n}}\n"
    )
}

/// A constructor, and then any of the seven methods, each as likely as the others.
fn body(random: &mut Rng) -> String {
    let pick = |random: &mut Rng, values: &[i32]| values[random.usize(..values.len())];
    let arguments =
        Vec::from_iter((0..random.usize(1..=2)).map(|_| pick(random, &CUPS).to_string()));
    let calls = (0..random.usize(1..=MOST_CALLS)).map(|_| match random.usize(..7) {
        0 => format!("kettle.addWater({});\n", pick(random, &CUPS)),
        1 => format!("kettle.pourWater({});\n", pick(random, &CUPS)),
        2 => format!("kettle.setTemperature({});\n", pick(random, &DEGREES)),
        other => {
            let observer = OBSERVERS[other - 3];
            format!("assertEquals(\"{UNKNOWN}\", String.valueOf(kettle.{observer}()));\n")
        }
    });
    let calls = String::from_iter(calls);
    format!(
        "Kettle kettle = new Kettle({});\n{calls}",
        arguments.join(", ")
    )
}
