//! The paper's two contracts, on the example as it is and with one fault at a time. Each copy has
//! packages and contracts of its own, so that one JVM runs them all.

use std::collections::BTreeMap;

use pickglass_integration::Scratch;
use pickglass_testkit::root;

use crate::project::{failed, place, text, texts};

/// The package, a text and what replaces it, then the contract and the line that catch that.
const FAULTS: [[&str; 5]; 16] = [
    ["app", "", "", "", ""],
    ["btree", "", "", "", ""],
    // The wrong order.
    [
        "app",
        "String user = userBox.getText();\n      String password = passwordBox.getText();",
        "String password = passwordBox.getText(), user = userBox.getText();",
        "Login",
        "dialog -> userBox : getText()",
    ],
    [
        "btree",
        "int index = findNode(key);",
        "int index = rank(key); if (children.get(index).isFull()) { splitChild(index); } index = findNode(key);",
        "Insertion",
        "node -> node : findNode(=key)",
    ],
    // The wrong object.
    [
        "app",
        "password = passwordBox.getText()",
        "password = userBox.getText()",
        "Login",
        "dialog -> passwordBox : getText()",
    ],
    [
        "btree",
        "children.get(index).insert(key)",
        "children.get(0).insert(key)",
        "Insertion",
        "[-> node : insert(=key)",
    ],
    // A wrong argument.
    [
        "app",
        "authority.verify(user, password)",
        "authority.verify(password, user)",
        "Login",
        "dialog -> authority : verify(=user, =password)",
    ],
    [
        "btree",
        "      insertKey(key);",
        "      insertKey(key + 1);",
        "Insertion",
        "node -> node : insertKey(=key)",
    ],
    // A wrong result.
    [
        "app",
        "return ok;",
        "return !ok;",
        "Login",
        "[<-- dialog : =ok",
    ],
    [
        "btree",
        "children.add(index + 1, sibling)",
        "children.add(index, sibling)",
        "Splitting",
        "assert parent.children.get(index + 1) == sibling : \"the sibling is not beside the child\";",
    ],
    // A missing call.
    [
        "app",
        "ok = authority.verify(user, password);",
        "ok = password.equals(\"engine\");",
        "Login",
        "dialog -> authority : verify(=user, =password)",
    ],
    [
        "btree",
        "if (children.get(index).isFull())",
        "if (key < 0)",
        "Splitting",
        "[-> parent : splitChild(=index)",
    ],
    // One repeat too many.
    [
        "app",
        "attempt < 3",
        "attempt <= 3",
        "Login",
        "loop 1..3 [!ok]",
    ],
    // A call under a false guard.
    [
        "app",
        "attempt < 3 && !ok",
        "attempt < 3",
        "Login",
        "loop 1..3 [!ok]",
    ],
    [
        "btree",
        "if (children.get(index).isFull())",
        "if (children.get(index).keys.size() > 1)",
        "Insertion",
        "opt [node.children.get(index).keys.size() == BNode.MAX_KEYS]",
    ],
    [
        "btree",
        "if (root.isFull())",
        "if (root.isFull() || keys().size() == 2)",
        "TreeInsertion",
        "opt [tree.root.keys.size() == BNode.MAX_KEYS]",
    ],
];

fn add_copy(scratch: &mut Scratch, number: usize, [package, from, to, ..]: [&str; 5]) {
    let is_own = |name: &str| {
        name.contains(&format!("/{package}/"))
            || name.ends_with(if package == "app" {
                "login.puml"
            } else {
                "btree.puml"
            })
    };
    let mut edits = usize::from(from.is_empty());
    for (name, mut text) in texts(&root().join("integration/contracts/src"))
        .into_iter()
        .filter(|it| is_own(&it.0))
    {
        if name.starts_with("main") && !from.is_empty() {
            edits += text.matches(from).count();
            text = text.replace(from, to);
        }
        for (stem, end) in [
            (package, ";"),
            (package, "."),
            ("Login", "("),
            ("Login", "\""),
            ("Insertion", "("),
            ("Splitting", "("),
        ] {
            text = text.replace(&format!("{stem}{end}"), &format!("{stem}{number}{end}"));
        }
        let name = name
            .replace(&format!("/{package}/"), &format!("/{package}{number}/"))
            .replace(".puml", &format!("{number}.puml"));
        scratch.file(&format!("src/{name}"), text);
    }
    assert_eq!(edits, 1, "{from}");
}

#[test]
fn the_correct_programs_pass_and_each_seeded_fault_is_caught_at_its_line() {
    let mut scratch = Scratch::new();
    for (number, fault) in FAULTS.into_iter().enumerate() {
        add_copy(&mut scratch, number, fault);
    }
    let run = scratch.with_junit().with_api().javac(&[]).run_junit();
    let report = scratch.report();

    // A fault may break several lines in turn. That which came first fails the test.
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for violation in report.list("/contracts/violations") {
        let test = report.test_name(&violation["test"]);
        assert!(failed(&report).contains(&test), "{violation}");
        found
            .entry(test.split('.').next().unwrap())
            .or_default()
            .push(place(&scratch, violation));
    }
    for (number, [package, from, _, contract, line]) in FAULTS.into_iter().enumerate() {
        let package = format!("{package}{number}");
        let places = found.remove(package.as_str()).unwrap_or_default();
        if from.is_empty() {
            assert!(
                !failed(&report)
                    .iter()
                    .any(|it| it.starts_with(&format!("{package}."))),
                "{run}"
            );
        } else {
            assert_eq!(
                places.first(),
                Some(&format!("{contract}{number}: {line}")),
                "{package}: {places:#?}"
            );
        }
    }

    let message = report
        .list("/contracts/violations")
        .iter()
        .find(|it| it["contract"] == "Login6")
        .unwrap();
    let expected = "contract Login6 is violated at src/test/contracts/login6.puml:15
  expected: `dialog -> authority : verify(=user, =password)`, with argument 1 equal to \"ada\"
  happened: argument 1 was \"loom\"
  where:    app6.LoginDialog.login(LoginDialog.java:20)
  the messages so far:
    Login6:9  [-> dialog : login()
    Login6:11  dialog -> userBox : getText()
    Login6:12  userBox --> dialog : ?user
    Login6:13  dialog -> passwordBox : getText()
    Login6:14  passwordBox --> dialog : ?password";
    assert_eq!(text(&message["message"]), expected);
    assert!(run.stdout.contains(expected), "{run}");
}
