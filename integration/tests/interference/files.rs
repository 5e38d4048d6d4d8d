//! The `interference` command, on the example in `integration/filters`.

use std::fs;
use std::path::Path;

use pickglass_integration::{Report, command_line};
use pickglass_testkit::{Finished, capture, jdk, root};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::join_points;

const FILES: [&str; 4] = [
    "Logging.cps",
    "Authorisation.cps",
    "Profanity.cps",
    "Encryption.cps",
];

fn example(save: impl Fn(String) -> Vec<u8>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in FILES {
        let text = fs::read_to_string(root().join("integration/filters").join(name)).unwrap();
        fs::write(folder.path().join(name), save(text)).unwrap();
    }
    folder
}

fn interference(folder: &Path, options: &[&str]) -> Finished {
    capture(
        command_line(jdk())
            .current_dir(folder)
            .arg("interference")
            .args(FILES)
            .args(options),
    )
}

#[test]
fn the_papers_example_however_it_is_saved() {
    let clean = example(String::into_bytes);
    let printed = interference(clean.path(), &["--json"]).succeeded().stdout;
    let document: Value = serde_json::from_str(&printed).unwrap();
    let case = |allowed, outcomes| json!({ "conditions": { "isAllowed": allowed }, "outcomes": outcomes, "exact": true });
    assert_eq!(
        document["interference"]["joinPoints"][0]["cases"],
        json!([case(true, 6), case(false, 16)])
    );

    let windows = |text: String| {
        format!(
            "\u{feff}{}\r\n\r\n",
            text.replace("{\n", "{ // größer\r\n")
                .replace("Log =", "LOG =")
        )
    };
    let wide = |text: String| {
        windows(text)
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    for folder in [example(|it| windows(it).into_bytes()), example(wide)] {
        assert_eq!(interference(folder.path(), &["--json"]).stdout, printed);
    }

    let listing = interference(clean.path(), &["--pairs", "--output", "out"])
        .succeeded()
        .stdout;
    assert!(
        listing.contains("`isAllowed` is false: 16 outcomes")
            && listing.contains("constraints pre("),
        "{listing}"
    );
    assert_eq!(
        join_points(&Report::read(&clean.path().join("out"))).len(),
        1 + 6
    );
    let dot = fs::read_to_string(clean.path().join("out/interference.dot")).unwrap();
    assert_eq!(dot.matches("shape=box").count(), 6 + 16 + 3 * 2 + 3 * 3);
}

#[test]
fn each_fault_has_its_line_and_column_and_a_rule_adds_a_type() {
    let folder = example(|it| {
        it.replace("EncryptString", "Zip")
            .replace(": Log", ": Lgo")
            .into_bytes()
    });
    let refused = interference(folder.path(), &[]);
    assert_eq!(
        (refused.status.code(), refused.stdout.as_str()),
        (Some(2), "")
    );
    for part in [
        "unknown filter type `Lgo`",
        "Logging.cps:4:13",
        "a near name is `Log`",
        "Encryption.cps:4:17",
    ] {
        assert!(refused.stderr.contains(part), "{refused}");
    }
    let rules = "filter Lgo { accept Log; }\nfilter Zip { accept Encrypt }";
    fs::write(folder.path().join("own.rules"), rules).unwrap();
    assert!(
        interference(folder.path(), &["--rules", "own.rules"])
            .stderr
            .contains("own.rules:2:29")
    );
    fs::write(
        folder.path().join("own.rules"),
        rules.replace("t }", "t; }"),
    )
    .unwrap();
    assert!(
        interference(folder.path(), &["--rules", "own.rules"])
            .stdout
            .contains("16 outcomes")
    );
}
