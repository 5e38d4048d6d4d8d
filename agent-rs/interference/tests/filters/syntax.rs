//! Both syntaxes, and what is said of faults.

use pickglass_interference::Options;
use pickglass_interference::filters::Direction;

use crate::{check, concern, outcomes, try_check};

#[test]
fn the_papers_syntax() {
    let found = check(
        "concern Guarding {
           filtermodule Door { inputfilters: note: Log = { [*.open] *.* } }
           superimposition {
             filtermodules doors = { d | ClassByName{ d, 'Door' } };
             superimposition doors <- Door;
           }
         }
         filtermodule Lock {
           externals key: Key;
           condition fits = key.fits();
           inputfilters: lock: Abort = { !fits => [*.open] *.* }
         }",
    );
    assert_eq!(
        [true, false].map(|it| outcomes(&found[0].finding, |name| name == "fits" && it)),
        [1, 2]
    );
}

#[test]
fn the_legacy_syntax() {
    let found = check(
        "/* größer */ concern Audit(a : T; b : U) in shop.audit {
           filtermodule Trail(?book, ??methods) {
             internals one, two : shop.Buffer;
             externals book : ?book = shop.Book.instance();
             conditions on : book.enabled(); full : one.isFull(partial);
             inputfilters
               first : log = { (on | False) & !full => {[*.??methods], [refund]} book.record };
               second : Dispatch(target = one) = { True ~> [*.*], <two.flush> two.* } // the last
             outputfilters out : Send = { [*.pay] one.pay };
           }
           filtermodule Seal { inputfilters s : EncryptString = { [*.pay] } outputfilters o : Log = { [*.pay] } }
           superimposition {
             conditions live : shop.Mode.live();
             selectors carts = { C | isClassWithName(C, \"shop.Cart\") }; all = { * : shop.Cart };
             filtermodules live => carts <- { Trail(shop.Book, {'pay', 'ship'}), shop.audit.Audit::Seal };
             annotations carts <- shop.Audited;
           }
           implementation in Java by shop.Buffer as \"Buffer.java\" { char quote = '\"'; } }",
    );
    let seen: Vec<_> = found
        .iter()
        .map(|it| {
            (
                it.class.as_deref().unwrap(),
                it.selector.as_str(),
                it.direction,
            )
        })
        .collect();
    assert_eq!(
        seen,
        [
            ("shop.Cart", "pay", Direction::Input),
            ("shop.Cart", "pay", Direction::Output)
        ]
    );
    let count = |on: &[&str]| outcomes(&found[0].finding, |it| on.contains(&it));
    assert_eq!(
        [
            count(&["live", "on"]),
            count(&["live", "on", "full"]),
            count(&["on"])
        ],
        [2, 1, 1]
    );
}

/// Each text has `§` where its fault is.
#[test]
fn a_fault_has_its_place_and_its_cause() {
    let filter = |text: &str| concern(&[text]);
    let nested = format!(
        "f : Log = {{ {}§{}c0 => [*.a] }}",
        "(".repeat(101),
        "(".repeat(100_000)
    );
    for (text, rules, expected) in [
        (
            "§".to_owned(),
            "",
            "`concern` or `filtermodule` is expected, but the file ends",
        ),
        (
            filter("f : §Lgo = { [*.a] }"),
            "",
            "unknown filter type `Lgo`",
        ),
        (
            filter("f : Log = { [*.a §}"),
            "",
            "`]` is expected, not `}`",
        ),
        (
            filter("f : Log = { §nope => [*.a] }"),
            "",
            "there is no condition named `nope`",
        ),
        (
            filter("f : Log = { [*.a] } §g : Log = { [*.a] }"),
            "",
            "a `;` between two filters",
        ),
        (
            filter("f : Log = §(selector == 'a')"),
            "",
            "canonical syntax",
        ),
        (filter("f : Log = { [*.a] } §/* open"), "", "never closed"),
        (filter(&nested), "", "nests more than 100 deep"),
        (
            "filtermodule M {}".repeat(200) + "filtermodule §N {}",
            "",
            "more than 200 modules",
        ),
        (
            filter("").replace("<- M0", "<- §M9"),
            "",
            "there is no filter module named `M9`",
        ),
        (
            filter("").replace("M0; }", "M0; constraints pre(§M0, M0); }"),
            "",
            "circle",
        ),
        (
            filter("").replace("M0; }", "M0; constraints §skip(M0, M0); }"),
            "",
            "the constraint `skip`",
        ),
        (
            filter(""),
            "filter A { accept §Nothing; }",
            "there is no action named `Nothing`",
        ),
        (
            filter(""),
            "action A { creator message -§pc-> message; }",
            "Pickglass's own",
        ),
        (filter(""), "action A { eraser §message; }", "can be erased"),
        (
            filter(""),
            "action A { reader message §argument; }",
            "an edge",
        ),
    ] {
        let place = text.find('§').or(rules.find('§')).unwrap();
        let problem = try_check(
            &text.replace('§', ""),
            &rules.replace('§', ""),
            Options::default(),
        )
        .unwrap_err();
        assert!(
            problem.message.contains(expected) && problem.span.start == place,
            "{problem:?} {expected}"
        );
    }
}

#[test]
fn no_damage_to_a_file_is_a_panic() {
    let text = concern(&[
        "f : Meta = { c0 & !c1 => {[x.a], <y.*>} x.b }",
        "f : Error = { True ~> [*.a] }",
    ]);
    let mut random = fastrand::Rng::with_seed(1);
    let refused = (0..500).filter(|_| {
        let mut damaged = text.clone();
        let start = random.usize(..text.len());
        let end = text.len().min(start + random.usize(..4));
        damaged.replace_range(
            start..end,
            random
                .choice(["", "'", "{", "}", "é", "*", "?", ";", "/*"])
                .unwrap(),
        );
        try_check(&damaged, "", Options::default()).is_err_and(|it| damaged.get(it.span).is_some())
    });
    assert!(refused.count() > 250);
}
