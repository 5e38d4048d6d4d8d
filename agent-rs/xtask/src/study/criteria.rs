//! Wedyan and Ghosh's experiment: what suites that satisfy each criterion cost, and what they kill.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use fastrand::Rng;
use pickglass_integration::{Report, Scratch};
use serde_json::Value;

use super::pool::{self, CLASSES, TESTS_IN_A_CLASS};
use super::share;

const SUITES: usize = 1000;
/// The count of the example's `associations.tsv`.
const FEASIBLE_PAIRS: usize = 54;

/// Each with the paper's name for it.
const CRITERIA: [(&str, &str); 7] = [
    ("observation", "all-uses-observation"),
    ("activation", "all-uses-activation"),
    ("class", "all-uses-class"),
    ("aspect", "all-uses-aspect"),
    ("multi-aspect", "all-uses-multiple-aspects"),
    ("all", "all-uses-state"),
    ("lines", "all-nodes"),
];

/// The operators that the paper has too.
const OF_THE_PAPER: [&str; 7] = ["AOIS", "AOIU", "LOI", "ASRS", "ROR", "COI", "AORB"];

/// What one class of the pool covers, by criterion.
type Covered = BTreeMap<String, BTreeSet<String>>;

struct Mutant {
    operator: String,
    /// The classes that kill it.
    killers: BTreeSet<usize>,
}

pub fn study() -> Result<()> {
    let scratch = pool::kettle_with_pool()?;
    let covered = Vec::from_iter((0..CLASSES).map(|it| cover(&scratch, it)));
    let mutants = mutate(&scratch)?;
    let is_of_paper = |it: &&Mutant| OF_THE_PAPER.contains(&it.operator.as_str());
    let groups = [
        Vec::from_iter(&mutants),
        mutants.iter().filter(is_of_paper).collect(),
    ];
    println!(
        "{} tests kill {} mutants, {} of them by the paper's Java operators. Scores are shares of these",
        CLASSES * TESTS_IN_A_CLASS,
        groups[0].len(),
        groups[1].len()
    );
    println!(
        "\n{:27}{:>9}{:>7}{:>16}{:>16}{:>12}",
        "", "required", "tests", "all: mean least", "the paper's", "as many"
    );
    let mut random = Rng::with_seed(2010);
    for (criterion, name) in CRITERIA {
        let of_class = |at: usize| covered[at].get(criterion).into_iter().flatten();
        let required = BTreeSet::from_iter((0..CLASSES).flat_map(of_class));
        ensure!(
            criterion != "all" || required.len() == FEASIBLE_PAIRS,
            "the pool covers {} pairs",
            required.len()
        );
        let (mut sizes, mut scores) = (Vec::new(), [const { Vec::new() }; 3]);
        for _ in 0..SUITES {
            let mut order = Vec::from_iter(0..CLASSES);
            random.shuffle(&mut order);
            let mut missing = required.clone();
            let last = order.iter().position(|&at| {
                of_class(at).for_each(|it| _ = missing.remove(it));
                missing.is_empty()
            });
            let size = last.expect("the pool covers what it covers") + 1;
            sizes.push((size * TESTS_IN_A_CLASS) as f64);
            scores[0].push(score(&groups[0], &order[..size]));
            scores[1].push(score(&groups[1], &order[..size]));
            // A larger suite kills more, whatever it covers.
            random.shuffle(&mut order);
            scores[2].push(score(&groups[0], &order[..size]));
        }
        let mean = |all: &[f64]| all.iter().sum::<f64>() / SUITES as f64;
        let least = |all: &[f64]| all.iter().copied().fold(100.0, f64::min);
        let [all, paper, chance] = &scores;
        println!(
            "{name:27}{:9}{:7.0}{:10.1}{:6.1}{:10.1}{:6.1}{:12.1}",
            required.len(),
            mean(&sizes),
            mean(all),
            least(all),
            mean(paper),
            least(paper),
            mean(chance)
        );
    }
    Ok(())
}

fn score(mutants: &[&Mutant], suite: &[usize]) -> f64 {
    let is_killed = |it: &&&Mutant| suite.iter().any(|class| it.killers.contains(class));
    share(mutants.iter().filter(is_killed).count(), mutants.len())
}

/// report.json does not say which tests ran a line, so each class gets a run of its own.
fn cover(scratch: &Scratch, class: usize) -> Covered {
    scratch.run_main(&pool::class_name(class));
    let report = scratch.report();
    let mut covered = Covered::new();
    let pairs = report.associations().iter();
    for pair in pairs.filter(|it| it["status"] == "covered") {
        for criterion in [pair["kind"].as_str().unwrap_or_default(), "all"] {
            let known = covered.entry(criterion.to_owned()).or_default();
            known.insert(pair["id"].to_string());
        }
    }
    for file in report.list("/lines/files") {
        let lines = file["lines"].as_array().into_iter().flatten();
        let ran = lines.filter(|it| it["ran"] == true);
        (covered.entry("lines".to_owned()).or_default())
            .extend(ran.map(|it| format!("{}:{}", file["file"], it["line"])));
    }
    covered
}

/// The mutants that fail a test of the pool. One that hangs would take each test's time limit.
fn mutate(scratch: &Scratch) -> Result<Vec<Mutant>> {
    const OPERATORS: &str = "--operators pointcut,declare,advice,java,java-extended";
    scratch.run_junit().succeeded();
    let all = scratch.mutate(OPERATORS);
    let having = |status: &'static str| all.iter().filter(move |it| it["status"] == status);
    ensure!(having("error").count() == 0, "a mutant was not judged");
    println!(
        "{} mutants hang, and {} are left alive",
        having("timeout").count(),
        having("survived").chain(having("uncovered")).count()
    );
    let ids = Vec::from_iter(having("killed").filter_map(|it| it["id"].as_str()));
    let killed = scratch.mutate(&format!("{OPERATORS} --matrix --only {}", ids.join(",")));
    let report = Report::read(&scratch.project.output);
    let class_of = |test: &Value| {
        let name = report.test_name(test);
        (0..CLASSES).find(|&it| name.starts_with(&format!("{}.", pool::class_name(it))))
    };
    let is_chosen = |it: &&Value| ids.iter().any(|id| it["id"] == *id);
    let with_killers = killed.iter().filter(is_chosen).map(|mutant| {
        let tests = mutant["killedBy"].as_array().into_iter().flatten();
        let killers = BTreeSet::from_iter(tests.filter_map(class_of));
        ensure!(!killers.is_empty(), "no test is named for {mutant:#}");
        let operator = mutant["operator"].as_str().unwrap_or_default().to_owned();
        Ok(Mutant { operator, killers })
    });
    with_killers.collect()
}
