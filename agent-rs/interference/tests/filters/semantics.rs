//! What the filter types and superimposition mean.

use pickglass_interference::{Class, Options, Verdict};

use crate::{check, concern, outcomes, try_check, word};

const LOG: &str = "f : Log = { [*.send] *.* }";
const AUTHORISE: &str = "f : Abort = { !c0 => [*.send] *.* }";
const FILTER: &str = "f : FilterProfanity = { [*.send] *.* }";
const ENCRYPT: &str = "f : EncryptString = { [*.send] *.* }";

/// Figures 11 to 13 of the paper, and the other pairs by direct enumeration of its four actions.
#[test]
fn the_papers_example_has_its_counts() {
    for (filters, allowed, refused) in [
        (&[LOG, ENCRYPT][..], 2, 2),
        (&[LOG, FILTER], 2, 2),
        (&[FILTER, ENCRYPT], 2, 2),
        (&[AUTHORISE, FILTER], 1, 2),
        (&[AUTHORISE, LOG], 1, 2),
        (&[AUTHORISE, ENCRYPT], 1, 2),
        (&[LOG, AUTHORISE, FILTER, ENCRYPT], 6, 16),
    ] {
        let found = check(&concern(filters));
        let finding = &found[0].finding;
        assert_eq!(
            (found.len(), finding.cases.len()),
            (1, 1 + usize::from(filters.contains(&AUTHORISE)))
        );
        assert_eq!(
            [true, false].map(|it| outcomes(finding, |_| it)),
            [allowed, refused]
        );
        let finals = finding
            .picture
            .stages
            .iter()
            .filter(|it| it.result.is_some());
        assert_eq!(
            finals.count() as u32,
            finding.cases.iter().map(|it| it.outcomes).sum()
        );
    }
}

#[test]
fn a_witness_says_what_differs_and_its_paths_end_apart() {
    let finding = &check(&concern(&[LOG, ENCRYPT, "f : Abort = { c0 => [*.send] }"]))[0].finding;
    assert_eq!(
        finding.classes,
        [Class::Spectative, Class::Invasive, Class::Regulative]
    );
    let finding = &check(&concern(&[LOG, ENCRYPT]))[0].finding;
    let Verdict::Interferes(witness) = &finding.verdict else {
        panic!()
    };
    assert_eq!(witness.orders, [[0, 1], [1, 0]]);
    assert_eq!(witness.difference.subject, "what is logged");
    assert_eq!(
        witness.difference.results,
        ["argument, send", "encrypted(argument), send"]
    );
    let ends = [0, 1].map(|path| {
        let steps = finding
            .picture
            .transitions
            .iter()
            .filter(|it| it.paths[path]);
        steps
            .filter_map(|it| finding.picture.stages[it.to].result.clone())
            .collect::<String>()
    });
    assert!(
        ends[0].ends_with("logged: argument, send")
            && ends[1].ends_with("logged: encrypted(argument), send"),
        "{ends:?}"
    );
}

#[test]
fn the_built_in_types() {
    for (one, other, expected) in [
        (
            "Dispatch = { [*.send] x.a }",
            "Dispatch = { [*.send] y.a }",
            "interferes",
        ),
        (
            "Dispatch = { c0 => [*.send] x.a }",
            "Send = { c1 => [*.send] x.a }",
            "commutes",
        ),
        (
            "Dispatch = { c0 => [*.send] x.a }",
            "Dispatch = { !c0 => [*.send] y.a }",
            "commutes",
        ),
        (
            "Dispatch = { <x.send> }",
            "Dispatch = { <y.send> }",
            "interferes",
        ),
        (
            "Error = { c0 ~> [*.send] }",
            "Exception = { c1 => [*.send] }",
            "commutes",
        ),
        (
            "Error = { c0 => [*.send] }",
            "Log = { [*.send] }",
            "interferes",
        ),
        (
            "Substitution = { [*.send] *.post }",
            "Log = { [*.post] }",
            "interferes",
        ),
        (
            "Substitution = { [*.send] x.* }",
            "Log = { [inner.send] }",
            "interferes",
        ),
        (
            "Before = { [*.send] x.a }",
            "Abort = { [*.send] }",
            "interferes",
        ),
        (
            "Before = { [*.send] x.a }",
            "Before = { [*.send] y.a }",
            "unknown",
        ),
        (
            "Before = { [*.send] x.a }",
            "After = { [*.send] y.a }",
            "unknown",
        ),
        (
            "After = { [*.send] x.a }",
            "After = { [*.send] y.a }",
            "unknown",
        ),
        (
            "After = { [*.send] x.a }",
            "EncryptString = { [*.send] }",
            "commutes",
        ),
        ("Meta = { [*.send] x.a }", "Log = { [*.send] }", "unknown"),
        ("Void = { [*.send] }", "Log = { [*.send] }", "none"),
    ] {
        for shortcuts in [true, false] {
            let text = concern(&[one, other].map(|it| format!("f : {it}")));
            let found = try_check(
                &text,
                "",
                Options {
                    shortcuts,
                    ..Options::default()
                },
            )
            .unwrap();
            let send = found.iter().find(|it| it.selector == "send");
            assert_eq!(
                send.map_or("none", |it| word(&it.finding)),
                expected,
                "{one} {other}"
            );
        }
    }
}

#[test]
fn a_users_rule_has_all_four_kinds_of_element() {
    // It wraps an argument once, so two commute; and it passes over an encrypted one.
    let rules = "filter Zip { accept Zip; }
        action Zip {
          reader message -selector-> 'send';
          eraser message -argument-> old;
          embargo old -zipped-> any;
          embargo old -encrypted-> any;
          creator message -argument-> new, new -zipped-> old;
        }
        filter Pick { accept Pick; }
        action Pick { reader message -logged-> it; creator message -picked-> it; }";
    let zip = "f : ZIP = { [*.send] }";
    let verdict = |filters: &[&str]| {
        try_check(&concern(filters), rules, Options::default())
            .unwrap()
            .remove(0)
            .finding
            .verdict
    };
    assert!(matches!(
        verdict(&[zip, &format!("{zip}; {zip}")]),
        Verdict::Commutes
    ));
    let Verdict::Interferes(witness) = verdict(&[zip, ENCRYPT]) else {
        panic!()
    };
    assert_eq!(
        witness.difference.results,
        ["encrypted(zipped(argument))", "encrypted(argument)"]
    );
    assert!(
        matches!(verdict(&[LOG, "f : Pick = { [*.send] }"]), Verdict::Unknown(it) if it.contains("several ways"))
    );
}

#[test]
fn constraints_order_modules() {
    let with = |constraints: &str| {
        let text = concern(&[LOG, LOG, ENCRYPT])
            .replace("M2; }", &format!("M2; constraints {constraints} }}"));
        check(&text).remove(0).finding
    };
    for (constraints, is_ordered) in [
        ("pre(M0, M2);", false),
        ("pre(M0, M2); pre(C.M1, C::M2);", true),
    ] {
        let finding = with(constraints);
        assert_eq!(
            (word(&finding), finding.is_ordered),
            ("interferes", is_ordered)
        );
    }
}

#[test]
fn modules_meet_on_their_classes_and_otherwise_in_pairs() {
    let modules: String = [LOG, FILTER, ENCRYPT]
        .iter()
        .enumerate()
        .map(|(n, it)| format!("filtermodule M{n} {{ inputfilters {it} }}"))
        .collect();
    let meetings = |bindings: &str| {
        let text = format!("concern C {{ {modules} superimposition {{ selectors
            a = {{ C | isClassWithNameInList(C, ['A', 'B']) }}; b = {{ * = B }}; q = {{ C | classHasAnnotationWithName(C, 'Q') }};
            filtermodules {bindings} }} }}");
        let found = check(&text).into_iter().map(|it| {
            it.class.unwrap_or("*".to_owned())
                + &it
                    .modules
                    .iter()
                    .map(|it| &it.name[1..])
                    .collect::<String>()
        });
        found.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(meetings(""), "*01 *02 *12");
    assert_eq!(meetings("a <- M0, M1; b <- M2;"), "A01 B012");
    assert_eq!(meetings("a <- M0; b <- M1; q <- M2;"), "B01 *02 *12");
}
