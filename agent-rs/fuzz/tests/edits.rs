//! Gives each target its seeds with a few seeded edits, and the inputs that once made it fail.

use std::panic::catch_unwind;
use std::process::Command;

use fastrand::Rng;
use pickglass_fuzz::{aspectj, class, contracts, filters, record, report};
use pickglass_testkit::{files_under, full, root, run};

/// Changes a byte, or deletes, repeats or moves in a stretch of another seed.
fn edit(input: &mut Vec<u8>, other: &[u8], is_text: bool, random: &mut Rng) {
    let mut stretch = |bytes: &[u8]| {
        let start = random.usize(..bytes.len());
        start..bytes.len().min(start + random.usize(1..12))
    };
    let (own, foreign) = (stretch(input), &other[stretch(other)]);
    let marks = [
        "é", "\u{a0}", "\n", "\"", "'", "(", ")", "{", "}", "/*", "@",
    ];
    match random.u8(..if is_text { 6 } else { 3 }) {
        0 => input[own.start] ^= 1 << random.u8(..7),
        1 => input[own.start] = input[own.start].wrapping_add_signed(random.i8(-2..=2)),
        2 => input[own.start] = foreign[0],
        3 if own.len() < input.len() => drop(input.drain(own)),
        4 => drop(input.splice(own, random.choice(marks).unwrap().bytes())),
        _ => drop(input.splice(own.start..own.start, foreign.iter().copied())),
    }
}

fn exercise(name: &str, seeds: Vec<Vec<u8>>, check: fn(&[u8]) -> bool, quick_rounds: u64) {
    let folder = root().join("agent-rs/fuzz/findings");
    for file in files_under(&folder, name) {
        let input = std::fs::read(&file).unwrap();
        assert!(catch_unwind(|| check(&input)).is_ok(), "{}", file.display());
    }
    let rounds = quick_rounds * if full() { 30 } else { 1 };
    let is_text = seeds.iter().all(|it| str::from_utf8(it).is_ok());
    let accepted = (0..rounds).filter(|&round| {
        let mut random = Rng::with_seed(round);
        let [input, other] = [(); 2].map(|()| random.choice(&seeds).unwrap());
        let mut input = input.clone();
        for _ in 0..random.usize(1..=2) {
            edit(&mut input, other, is_text, &mut random);
        }
        catch_unwind(|| check(&input)).unwrap_or_else(|_| panic!("round {round} of {name}"))
    });
    // Else the edits would reach only the refusals, or none of them.
    let accepted = accepted.count() as u64;
    assert!(accepted > rounds / 10, "{accepted} of {rounds}");
    assert!(accepted < rounds || name == "report");
}

#[test]
fn class_files() {
    exercise("class", class::seeds(), class::check, 100);
}

#[test]
fn records() {
    exercise("record", record::seeds(), record::check, 100);
}

#[test]
fn aspects_and_pointcuts() {
    exercise("aspectj", aspectj::seeds(), aspectj::check, 300);
}

#[test]
fn filters_and_rules() {
    exercise("filters", filters::seeds(), filters::check, 200);
}

#[test]
fn diagrams_and_launch_blocks() {
    exercise("contracts", contracts::seeds(), contracts::check, 300);
}

#[test]
#[ignore = "`reports` runs it, since the harness cannot capture what the command prints"]
fn printed_reports() {
    exercise("report", report::seeds(), report::check, 15);
}

#[test]
fn reports() {
    let mut this = Command::new(std::env::current_exe().unwrap());
    let ran = run(this.args(["--ignored", "--exact", "printed_reports"]));
    assert!(ran.stdout.contains("Pickglass: "), "{ran}");
}
