//! What is wrong with a contract stops the build before the tests.

use pickglass_testkit::{capture, jdk};

use crate::project::{CONTRACTS, diagram, lab};

const HEAD: &str =
    "participant \"lab.Desk\" as desk\nparticipant \"lab.Stock\" as stock\n[-> desk : serve(..)";

/// What follows [`HEAD`] from line 6 on, the line at fault, and what is said of it.
type Case<'a> = (&'a str, u32, &'a [&'a str]);

#[track_caller]
fn assert_refused(cases: &[Case]) {
    let mut scratch = lab(jdk());
    for (number, (body, ..)) in cases.iter().enumerate() {
        diagram(
            &mut scratch,
            &format!("c{number}"),
            &format!("title C{number}\n{HEAD}\n{body}"),
        );
    }
    let prepare = scratch.javac(&[]).pickglass("prepare");
    assert_eq!(prepare.status.code(), Some(2), "{prepare}");
    let errors = Vec::from_iter(prepare.stderr.split("error: ").skip(1));
    for (number, (body, line, words)) in cases.iter().enumerate() {
        let place = format!("{CONTRACTS}/c{number}.puml:{line}:");
        let error = errors
            .iter()
            .find(|it| it.contains(&place))
            .unwrap_or_else(|| panic!("no {place} for `{body}` in {prepare}"));
        assert!(words.iter().all(|it| error.contains(it)), "{body}: {error}");
    }
    assert_eq!(errors.len(), cases.len(), "{prepare}");
}

#[test]
fn the_notation_is_checked() {
    let deep = format!(
        "{}desk -> stock : open()\n{}",
        "opt true\n".repeat(33),
        "end\n".repeat(33)
    );
    assert_refused(&[
        (
            "desk -> stok : open()",
            6,
            &["there is no participant `stok`", "the nearest is `stock`"],
        ),
        ("lop 1..2", 6, &["the nearest is `loop`"]),
        (
            "par\ndesk -> stock : open()\nend",
            6,
            &["cannot have a `par` fragment"],
        ),
        ("loop\ndesk -> stock : open()", 6, &["has no `end`"]),
        (
            "desk -> stock : take(item)",
            6,
            &["`=expression` requires a value"],
        ),
        (
            "stock --> desk",
            6,
            &["no call from `desk` to `stock` runs here"],
        ),
        (
            "note over desk\nWhy\n<<monitor>>\nassert false;\nend note",
            8,
            &["must start with `<<monitor>>`"],
        ),
        (
            "note over desk\n<<monitor>>\nif (true) {\nend note",
            8,
            &["this `{` is never closed"],
        ),
        (
            &format!(
                "opt {}true{}\ndesk -> stock : open()\nend",
                "(".repeat(101),
                ")".repeat(101)
            ),
            6,
            &["more than 100 deep"],
        ),
        (&deep, 38, &["more than 32 deep"]),
    ]);
    assert_refused(&[(
        "ref over desk : C9",
        6,
        &["there is no contract `C9`", "the nearest is `C0`"],
    )]);
    assert_refused(&[("ref over desk, stock : C0", 6, &["C0"])]);
}

#[test]
fn names_are_checked_against_the_classes() {
    assert_refused(&[
        (
            "desk -> stock : opn()",
            6,
            &["`opn`", "the nearest is `open`"],
        ),
        ("desk -> stock : take(_)", 6, &["take", "2"]),
        (
            "participant \"lab.Stokc\" as other\ndesk -> other : open()",
            6,
            &["`lab.Stokc`", "the nearest is `lab.Stock`"],
        ),
        (
            "participant \"java.util.List\" as list\ndesk -> list : ad(..)",
            7,
            &["the nearest is `add`"],
        ),
    ]);
}

#[test]
fn the_compilers_errors_are_on_the_diagrams_lines() {
    assert_refused(&[
        (
            "opt stock.lefd > 0\ndesk -> stock : open()\nend",
            6,
            &["there is no field `lefd`", "the nearest is `left`"],
        ),
        (
            "note over desk : var int count\ndesk -> stock : take(_, =cuont)",
            7,
            &["the nearest is `count`"],
        ),
        (
            "note over desk\n<<monitor>>\nint a = 1;\nString b = a;\nend note",
            9,
            &["int cannot be converted to"],
        ),
        (
            "loop 1..2 [stock.left]\ndesk -> stock : open()\nend",
            6,
            &["long cannot be converted to boolean"],
        ),
        (
            "opt true\nnote over desk : var int inner\ndesk -> stock : open()\nend\ndesk -> stock : take(_, =inner)",
            10,
            &["`inner`"],
        ),
    ]);
}

#[test]
fn what_would_be_misread_at_run_time_is_refused() {
    let mut scratch = lab(jdk());
    let mut refusal = |name: &str, body: &str, main: &str| {
        diagram(&mut scratch, name, body);
        let prepare = scratch
            .test_source("lab/Main.java", main)
            .javac(&[])
            .pickglass("prepare");
        assert_eq!(prepare.status.code(), Some(2), "{prepare}");
        prepare.stderr
    };
    let shadowing = "package lab;\nclass Main {\nint count;\nRunnable later(int count) { return () -> {\n/*@launch {{ assert count > 0; }} */\ntoString(); }; }}";
    let said = refusal("one", &format!("title One\n{HEAD}"), shadowing);
    assert!(
        said.contains("Main.java:5:") && said.contains("does not capture `count`"),
        "{said}"
    );
    let said = refusal(
        "one",
        &format!("title One\n{HEAD}\nnote over desk : <<monitor>> Runnable it = desk::helper;"),
        "",
    );
    assert!(
        said.contains("`::helper` must be written as a lambda"),
        "{said}"
    );
    let closed = "participant \"lab.far.Queue\" as queue\nopt queue.head != null && desk.served > 0\ndesk -> stock : open()\nend";
    let said = refusal("one", &format!("title One\n{HEAD}\n{closed}"), "");
    assert!(
        said.contains("`head` gives a `lab.far.Queue.Node`, which is not public"),
        "{said}"
    );
    let both = "alt\nref over stock : Two\nelse\ndesk -> stock : open()\nend\n@enduml\n@startuml\ntitle Two\nparticipant Stock\n[-> Stock : open()";
    let said = refusal("one", &format!("title One\n{HEAD}\n{both}"), "");
    assert!(
        said.contains("nothing tells the message of line 7 from that of line 9"),
        "{said}"
    );
}

#[test]
fn an_agent_stops_at_a_wrong_launch_block_and_does_not_use_what_was_prepared_before() {
    let mut scratch = lab(jdk());
    diagram(&mut scratch, "serving", &format!("title Serving\n{HEAD}"));
    let main = "package lab;\npublic class Main {\n/*@launch {{ deploy Serving; }} */\npublic static void main(String[] none) { System.out.print(1); new Desk().serve(() -> {}); }}";
    scratch.test_source("lab/Main.java", main).javac(&[]);
    // Libraries that only the compiler had.
    let importing = main.replace(
        "lab;",
        "lab; import gone.*; import gone.Getter; import static gone.Getter.*;",
    );
    scratch
        .test_source("lab/Main.java", &importing)
        .pickglass("prepare")
        .succeeded();
    assert_eq!(scratch.run_main("lab.Main").output(), "1");

    scratch.test_source("lab/Main.java", &main.replace("Serving", "Servings"));
    let run = capture(scratch.java().arg("lab.Main"));
    assert_eq!(
        (run.status.code(), run.stdout.as_str()),
        (Some(2), ""),
        "{run}"
    );
    assert!(
        run.stderr.contains("src/test/java/lab/Main.java:3:")
            && run.stderr.contains("the nearest is `Serving`"),
        "{run}"
    );

    scratch.file(
        &format!("{CONTRACTS}/serving.puml"),
        b"@startuml\ntitle Gr\xf6\xdfe\n@enduml\n",
    );
    let prepare = scratch.pickglass("prepare");
    assert!(
        prepare.stderr.contains("not in UTF-8") && prepare.stderr.contains("serving.puml:2"),
        "{prepare}"
    );
}
