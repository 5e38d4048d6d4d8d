//! What is at a limit is read, and what is just past it is refused in words that give the limit.

use pickglass_contracts::limits::{
    MAX_BRACKETS, MAX_DIAGRAMS, MAX_FILE_BYTES, MAX_NESTING, MAX_PARTICIPANTS, MAX_SCOPES,
};

use crate::read;

fn diagram(name: &str, body: &str) -> String {
    format!("@startuml\ntitle {name}\nparticipant A\n[-> A : run()\n{body}\n@enduml\n")
}

#[track_caller]
fn assert_limit(limit: usize, text: impl Fn(usize) -> String) {
    assert_eq!(read(&text(limit)).err(), None);
    let faults = read(&text(limit + 1)).unwrap_err();
    assert!(faults[0].title.contains(&limit.to_string()), "{faults:?}");
}

#[test]
fn the_limits_of_one_diagram() {
    let with = |body: String| diagram("Sale", &body);
    assert_limit(MAX_NESTING, |depth| {
        with("opt a\n".repeat(depth) + "A -> A : m()\n" + &"end\n".repeat(depth))
    });
    assert_limit(MAX_BRACKETS, |depth| {
        let guard = "f(".repeat(depth) + &")".repeat(depth);
        with(format!("opt {guard}\nA -> A : m()\nend"))
    });
    assert_limit(MAX_PARTICIPANTS, |count| {
        with(
            (1..count)
                .map(|it| format!("participant P{it}\n"))
                .collect(),
        )
    });
    assert_limit(MAX_SCOPES, |count| {
        with(String::from_iter(
            (0..count).map(|it| format!("note over A : var int v{it}\n")),
        ))
    });
    assert_limit(MAX_FILE_BYTES, |bytes| {
        with(" ".repeat(bytes - with(String::new()).len()))
    });
}

/// Checking this for recursion must not take time with a high power of its length.
#[test]
fn diagrams_that_each_refer_to_the_next() {
    assert_limit(MAX_DIAGRAMS, |count| {
        let links = (1..count).map(|it| {
            let body = format!("ref over A : C{}", it + 1);
            diagram(&format!("C{it}"), &body)
        });
        String::from_iter(links) + &diagram(&format!("C{count}"), "")
    });
}

#[test]
fn a_long_circle_of_diagrams_is_found_from_each_of_them() {
    let circle = |body: &dyn Fn(usize) -> String| {
        let diagrams = (0..50).map(|it| {
            let body = body((it + 1) % 50);
            format!("@startuml\ntitle C{it}\nparticipant A\n{body}\n@enduml\n")
        });
        let faults = read(&String::from_iter(diagrams)).unwrap_err();
        assert_eq!(faults.len(), 50);
        faults[49].title.clone()
    };
    let endless = circle(&|next| format!("[-> A : run()\nref over A : C{next}"));
    assert!(endless.contains("`C49` can never end"), "{endless}");
    let silent = circle(&|next| format!("opt\nref over A : C{next}\nend"));
    assert!(silent.contains("no call or guard"), "{silent}");
}
