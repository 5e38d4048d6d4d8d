//! Generated filter modules, run by the engine and by a few lines that know nothing of graphs.

use std::collections::BTreeSet;

use fastrand::Rng;
use pickglass_interference::{Options, Verdict};

use crate::{check, concern, outcomes, try_check, word};

const TYPES: [&str; 8] = [
    "Log",
    "Log",
    "Abort",
    "FilterProfanity",
    "EncryptString",
    "Dispatch",
    "Substitution",
    "Error",
];
const SELECTORS: [&str; 2] = ["send", "post"];
const CONDITIONS: usize = 3;

struct Filter {
    kind: &'static str,
    guard: Option<(usize, bool)>,
    matched: &'static str,
    substitute: &'static str,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Message {
    selector: &'static str,
    argument: Vec<&'static str>,
    logged_selectors: BTreeSet<&'static str>,
    logged_arguments: BTreeSet<Vec<&'static str>>,
    end: &'static str,
}

impl Filter {
    fn text(&self) -> String {
        let guard = self.guard.map_or("True".to_owned(), |(it, value)| {
            format!("{}c{it}", if value { "" } else { "!" })
        });
        format!(
            "f : {} = {{ {guard} => [*.{}] *.{} }}",
            self.kind, self.matched, self.substitute
        )
    }

    fn apply(&self, message: &mut Message, values: u32) {
        let accepts = self
            .guard
            .is_none_or(|(it, value)| (values >> it & 1 == 1) == value)
            && ["*", message.selector].contains(&self.matched);
        match (self.kind, accepts) {
            ("Error", false) => message.end = "error",
            ("Log", true) => {
                message.logged_selectors.insert(message.selector);
                message.logged_arguments.insert(message.argument.clone());
            }
            ("Abort", true) => message.end = "aborted",
            ("FilterProfanity" | "EncryptString", true) => message.argument.push(self.kind),
            ("Substitution", true) => message.selector = self.substitute,
            ("Dispatch", true) => (message.selector, message.end) = (self.substitute, "dispatched"),
            _ => {}
        }
    }
}

fn run(modules: &[Vec<Filter>], order: &[usize], values: u32) -> Message {
    let mut message = Message {
        selector: "send",
        ..Message::default()
    };
    for filter in order.iter().flat_map(|it| &modules[*it]) {
        if message.end.is_empty() {
            filter.apply(&mut message, values);
        }
    }
    if message.end.is_empty() {
        message.end = "dispatched";
    }
    message
}

fn orders(count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |shorter, new| {
        let inserted = |order: &Vec<usize>, at| [&order[..at], &[new], &order[at..]].concat();
        shorter
            .iter()
            .flat_map(|order| (0..=new).map(move |at| inserted(order, at)))
            .collect()
    })
}

fn generate(random: &mut Rng) -> Vec<Vec<Filter>> {
    // Few types make sets that commute.
    let types: Vec<_> = (0..random.usize(1..5))
        .map(|_| random.choice(TYPES).unwrap())
        .collect();
    let filter = |random: &mut Rng| Filter {
        kind: random.choice(&types).unwrap(),
        guard: (random.u8(..3) > 0).then(|| (random.usize(..CONDITIONS), random.bool())),
        matched: random.choice(["send", "send", "*", "post"]).unwrap(),
        substitute: random.choice(SELECTORS).unwrap(),
    };
    (0..random.usize(2..6))
        .map(|_| (0..random.usize(1..3)).map(|_| filter(random)).collect())
        .collect()
}

#[test]
fn every_shortcut_agrees_with_plain_enumeration_and_both_with_direct_runs() {
    let mut verdicts = Vec::new();
    for seed in 0..100 {
        let modules = generate(&mut Rng::with_seed(seed));
        let texts = modules
            .iter()
            .map(|it| it.iter().map(Filter::text).collect::<Vec<_>>().join("; "));
        let text = concern(&texts.collect::<Vec<_>>());
        let expected = |values| {
            BTreeSet::from_iter(
                orders(modules.len())
                    .iter()
                    .map(|it| run(&modules, it, values)),
            )
            .len()
        };
        let expected: Vec<_> = (0..1 << CONDITIONS).map(expected).collect();
        for shortcuts in [true, false] {
            let found = try_check(
                &text,
                "",
                Options {
                    shortcuts,
                    ..Options::default()
                },
            )
            .unwrap();
            let named = |name: &str| found.iter().find(|it| it.selector == name);
            // `*` stands in for a selector that no pattern names.
            let Some(join_point) =
                named("send").or(named("*").filter(|_| !text.contains("[*.send]")))
            else {
                assert_eq!(expected, [1; 1 << CONDITIONS], "{text}");
                continue;
            };
            if join_point.selector == "*" {
                continue;
            }
            let finding = &join_point.finding;
            for (values, &count) in expected.iter().enumerate() {
                let value = |name: &str| values >> name[1..].parse::<usize>().unwrap() & 1 == 1;
                assert_eq!(
                    outcomes(finding, value) as usize,
                    count,
                    "{values} {shortcuts} {text}"
                );
            }
            assert_eq!(
                word(finding) == "commutes",
                expected.iter().all(|it| *it == 1),
                "{text}"
            );
            if let Verdict::Interferes(witness) = &finding.verdict {
                let bits = witness
                    .conditions
                    .iter()
                    .map(|(name, value)| u32::from(*value) << name[1..].parse::<u32>().unwrap());
                let number = |it: &usize| join_point.modules[*it].name[1..].parse().unwrap();
                let [one, other] = (witness.orders.each_ref()).map(|order| {
                    run(
                        &modules,
                        &order.iter().map(number).collect::<Vec<_>>(),
                        bits.clone().sum(),
                    )
                });
                assert!(one != other, "{witness:?} {text}");
            }
            verdicts.push(word(finding));
        }
    }
    for verdict in ["commutes", "interferes"] {
        assert!(verdicts.iter().filter(|it| **it == verdict).count() > 30);
    }
}

#[test]
fn twelve_modules_with_a_condition_each_are_decided() {
    let sets: [(&dyn Fn(usize) -> &'static str, &str); 6] = [
        (&|_| "Log", "commutes"),
        (&|_| "EncryptString", "commutes"),
        (&|_| "Abort", "commutes"),
        (
            &|it| ["Log", "Abort", "FilterProfanity", "EncryptString"][it % 4],
            "interferes",
        ),
        (&|it| if it == 0 { "Abort" } else { "Log" }, "interferes"),
        (
            &|it| {
                if it == 11 {
                    "FilterProfanity"
                } else {
                    "EncryptString"
                }
            },
            "interferes",
        ),
    ];
    for (kind, expected) in sets {
        let filters: Vec<_> = (0..12)
            .map(|it| format!("f : {} = {{ !c{it} => [*.send] }}", kind(it)))
            .collect();
        let finding = &check(&concern(&filters))[0].finding;
        assert_eq!(word(finding), expected, "{filters:?}");
        assert_eq!(finding.cases[0].is_exact, expected == "commutes");
    }
}

#[test]
fn a_join_point_past_the_limit_is_unknown_and_the_others_are_decided() {
    let mut filters = vec![
        "f : Log = { [*.small] }".to_owned(),
        "f : Abort = { [*.small] }".to_owned(),
    ];
    // They commute, which no shortcut can show.
    filters.extend((0..8).map(|it| format!("f : Substitution = {{ c{it} => [*.large] *.large }}")));
    let found = try_check(
        &concern(&filters),
        "",
        Options {
            max_states: 500,
            shortcuts: true,
        },
    )
    .unwrap();
    assert!(
        matches!(&found[0].finding.verdict, Verdict::Unknown(it) if it.contains("more than 500 states"))
    );
    assert_eq!(
        (found[1].selector.as_str(), word(&found[1].finding)),
        ("small", "interferes")
    );
}
