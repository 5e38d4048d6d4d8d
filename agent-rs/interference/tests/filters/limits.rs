//! What is at a limit is read, and what is just past it is refused in words that give the limit.

use pickglass_interference::Options;

use crate::try_check;

#[track_caller]
fn assert_limit(limit: usize, text: impl Fn(usize) -> String) {
    let check = |count| try_check(&text(count), "", Options::default());
    assert_eq!(check(limit).err(), None);
    let problem = check(limit + 1).unwrap_err();
    assert!(problem.message.contains(&limit.to_string()), "{problem:?}");
}

/// The pattern so many times, with its `#` as the number.
fn each(count: usize, pattern: &str, between: &str) -> String {
    let items = (0..count).map(|it| pattern.replace('#', &it.to_string()));
    Vec::from_iter(items).join(between)
}

fn module(declarations: &str, elements: &str) -> String {
    format!(
        "filtermodule M {{ conditions {declarations} inputfilters f : Log = {{ {elements} }} }}"
    )
}

#[test]
fn the_limits_of_one_module() {
    assert_limit(1_000, |count| module("", &each(count, "[*.s#]", ",")));
    assert_limit(1_000, |count| module(&each(count, "c# : m#;", ""), "[*.*]"));
    assert_limit(1_000, |count| {
        module("c : m;", &(each(count, "c", "&") + " => [*.*]"))
    });
    assert_limit(100, |depth| {
        module("c : m;", &("!".repeat(depth) + "c => [*.*]"))
    });
}

#[test]
fn the_limits_of_a_superimposition() {
    let with = |block: String| {
        "filtermodule M(??names) { inputfilters f : Log = { [*.??names] } }".to_owned()
            + &format!("superimposition {{ {block} }}")
    };
    assert_limit(1_000, |count| {
        with(format!("self <- M({{ {} }});", each(count, "s#", ",")))
    });
    assert_limit(1_000, |count| with(each(count, "s# = { * = K };", "")));
    assert_limit(200, |count| {
        with(format!("annotations self <- {};", each(count, "A", ",")))
    });
}

#[test]
fn modules_that_meet_at_too_many_join_points_are_refused_before_any_is_checked() {
    let text = format!(
        "{} superimposition {{ s = {{ C | isClassWithNameInList(C, [{}]) }}; s <- M, M; }}",
        module("", &each(250, "[*.s#]", ",")),
        each(1_000, "'K#'", ",")
    );
    let problem = try_check(&text, "", Options::default()).unwrap_err();
    assert_eq!(
        (&*problem.message, &text[problem.span]),
        ("the modules meet at more than 250000 join points", "M")
    );
}
