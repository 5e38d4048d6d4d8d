//! Generated advice, really woven and run in every order.

use std::process::Command;

use pickglass_integration::Scratch;
use pickglass_integration::builds::Build;
use pickglass_testkit::{full, run, versions};
use serde_json::Value;

use crate::generator::Generator;
use crate::{join_points, text};

const IMPORTS: &str =
    "import org.aspectj.lang.*; import org.aspectj.lang.annotation.*; import world.World;";
const BASE: &str = "public class Base extends world.World {
    public int work(int x, String s) { return perform(x, s); }
    public int go(int x, String s) { return work(x, s); }
  }";

/// `PICKGLASS_SETS=FIRST..END` chooses other seeds.
fn seeds(usual: u64, wide: u64) -> std::ops::Range<u64> {
    let chosen = std::env::var("PICKGLASS_SETS").ok().map(|text| {
        let (first, end) = text.split_once("..").unwrap();
        first.parse().unwrap()..end.parse().unwrap()
    });
    chosen.unwrap_or(0..if full() { wide } else { usual })
}

/// Each as the digits of its aspects.
fn orders(count: usize) -> &'static [&'static str] {
    match count {
        2 => &["01", "10"],
        _ => &["012", "021", "102", "120", "201", "210"],
    }
}

fn project() -> Scratch {
    let mut scratch = Scratch::new();
    scratch
        .property("analyses", "interference")
        .main_source("world/World.java", include_str!("java/World.java"))
        .test_source("world/Trials.java", include_str!("java/Trials.java"));
    scratch
}

fn add_set(scratch: &mut Scratch, package: &str, file: &str, aspects: &str) {
    let head = format!("package {package};\n");
    let aspects = aspects.replace("PACKAGE", package);
    scratch
        .main_source(&format!("{package}/Base.java"), &format!("{head}{BASE}"))
        .main_source(
            &format!("{package}/{file}"),
            &format!("{head}{IMPORTS}\n{aspects}"),
        );
}

#[test]
fn aspectj_does_as_each_verdict_says() {
    for &build in &Build::WEAVING[..if full() { 4 } else { 1 }] {
        let mut scratch = project();
        let sets: Vec<_> = seeds(20, 60)
            .map(|seed| (format!("s{seed}"), Generator::new(seed).aspects(false)))
            .collect();
        for (name, aspects) in &sets {
            add_set(&mut scratch, name, "All.aj", &aspects.join("\n"));
            for order in orders(aspects.len()) {
                let list: Vec<_> = order.chars().map(|it| format!("A{it}")).collect();
                let all = format!(
                    "{}\naspect Order {{ declare precedence: {}; }}",
                    aspects.join("\n"),
                    list.join(", ")
                );
                add_set(&mut scratch, &format!("{name}o{order}"), "All.aj", &all);
            }
        }
        build.apply(&mut scratch, 17);
        compare(&mut scratch, &sets, |scratch| build.java(scratch));
    }
}

#[test]
fn spring_does_as_each_verdict_says() {
    let mut scratch = project();
    let sets: Vec<_> = seeds(20, 150)
        .map(|seed| (format!("s{seed}"), Generator::new(seed).aspects(true)))
        .collect();
    for (name, aspects) in &sets {
        add_set(&mut scratch, name, "All.java", &aspects.join("\n"));
    }
    scratch
        .libraries(&[versions::SPRING_AOP, versions::ASPECTJ_WEAVER])
        .javac(&["-parameters"]);
    compare(&mut scratch, &sets, |scratch| {
        let mut java = scratch.java();
        java.arg("-Dspring=true");
        java
    });
}

fn compare(
    scratch: &mut Scratch,
    sets: &[(String, Vec<String>)],
    java: impl Fn(&Scratch) -> Command,
) {
    let trials = |scratch: &mut Scratch, lines: Vec<String>| {
        scratch.file("trials.txt", lines.join("\n"));
        let printed = run(java(scratch).args(["world.Trials", "trials.txt"])).stdout;
        printed.lines().map(str::to_owned).collect::<Vec<_>>()
    };
    let all_orders = sets
        .iter()
        .map(|(name, aspects)| format!("{name}\t{}", orders(aspects.len()).join(" ")));
    let disagreements = trials(scratch, all_orders.collect());
    let report = scratch.report();
    let plain = scratch.property("interference.shortcuts", "false").report();
    let (mut witnesses, mut verdicts) = (Vec::new(), Vec::new());
    for ((name, aspects), disagreements) in sets.iter().zip(disagreements) {
        let of = |package: &str, all: &[Value]| {
            all.iter()
                .find(|it| text(&it["name"]).contains(&format!(" {package}.Base.work(")))
                .cloned()
        };
        let found = of(name, join_points(&report)).unwrap();
        let context = format!(
            "{}\n{} {} {}",
            aspects.join("\n"),
            found["verdict"],
            found["reason"],
            found["witness"]
        );
        assert_eq!(found["ordered"], false, "{context}");
        assert_eq!(
            found["verdict"],
            of(name, join_points(&plain)).unwrap()["verdict"],
            "{context}"
        );
        if let Some(declared) = of(
            &format!("{name}o{}", orders(aspects.len())[1]),
            join_points(&report),
        ) {
            assert_eq!(
                (&declared["verdict"], &declared["ordered"]),
                (&found["verdict"], &Value::Bool(true)),
                "{context}"
            );
        }
        match text(&found["verdict"]) {
            "commutes" => assert_eq!(disagreements, "0", "{context}"),
            "interferes" => witnesses.push((name, found["witness"].clone(), context)),
            _ => println!(
                "{disagreements} scripts disagree on {}\n{}",
                found["reason"],
                aspects.join("\n")
            ),
        }
        verdicts.push(text(&found["verdict"]).to_owned());
    }

    let lines = witnesses.iter().map(|(name, witness, _)| {
        let digit = |it: &Value| text(it).split(".A").nth(1).unwrap()[..1].to_owned();
        let orders = [0, 1].map(|it| {
            witness["orders"][it]
                .as_array()
                .unwrap()
                .iter()
                .map(digit)
                .collect::<String>()
        });
        let inputs = ["conditions", "values"]
            .iter()
            .flat_map(|it| witness[it].as_object().unwrap());
        let inputs = inputs.map(|(name, value)| {
            format!("\t{name}\t{}", value.as_str().unwrap_or(&value.to_string()))
        });
        format!(
            "{name}\t{}\t{}{}",
            orders.join(" "),
            text(&witness["subject"]),
            inputs.collect::<String>()
        )
    });
    for (seen, (_, witness, context)) in trials(scratch, lines.collect()).iter().zip(&witnesses) {
        let (one, other) = seen.split_once('\t').unwrap();
        assert_ne!(one, other, "{context}");
        let subject = text(&witness["subject"]);
        if !["what is", "how it", "`the contents"]
            .iter()
            .any(|it| subject.starts_with(it))
        {
            assert_eq!(witness["examples"], Value::from([one, other]), "{context}");
        }
    }
    let share =
        |verdict| verdicts.iter().filter(|it| *it == verdict).count() * 100 / verdicts.len();
    println!(
        "of {} sets: {:?}%",
        sets.len(),
        ["commutes", "interferes", "unknown"].map(|it| (it, share(it)))
    );
    assert!(share("commutes") >= 20 && share("interferes") >= 20 && share("unknown") <= 10);
}
