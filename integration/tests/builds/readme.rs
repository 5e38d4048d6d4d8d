//! The README's snippets, as a new user would copy them.

use std::fs;

use pickglass_testkit::root;

/// The fenced blocks in this language, in order.
pub fn snippets(language: &str) -> Vec<String> {
    let readme = fs::read_to_string(root().join("README.md"))
        .unwrap()
        .replace('\r', "");
    let blocks = readme.split("```").skip(1).step_by(2);
    let own = blocks.filter_map(|it| it.strip_prefix(language)?.strip_prefix('\n'));
    own.map(str::to_owned).collect()
}

/// The summary that it shows for basket, of which a build must print each line.
#[track_caller]
pub fn assert_summary_shown(output: &str) {
    let [summary] = &snippets("")[..] else {
        panic!("the README has one block of output");
    };
    for line in summary.lines().map(str::trim) {
        assert!(output.contains(line), "no `{line}` in {output}");
    }
}
