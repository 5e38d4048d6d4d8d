//! Checks every line of a project's sources against its comment.
//!
//! A comment after code is `ran` or `missed`, then any branches as `taken/all`. A line without one
//! must have no code. Where the compilers differ, `javac: ...` or `ecj: ...` overrides what stands
//! before it, as in `// missed; ecj: ran`.

use pickglass_integration::Scratch;
use pickglass_integration::builds::Compiler;
use pickglass_testkit::files_under;

use crate::table::{Table, source};

pub fn check(scratch: &Scratch, compiler: Compiler, title: &str) -> Table {
    let report = scratch.report();
    let mut unmeasured = report.unmeasured().iter();
    assert_eq!(
        unmeasured.find(|item| item["analysis"] == "lines"),
        None,
        "{title}"
    );
    let table = Table::of(&report);
    let sources = &scratch.project.sources[0];
    let mut wrong = Vec::new();
    let mut with_code = 0;
    for (extension, compiler) in [("java", compiler), ("aj", Compiler::Ecj)] {
        for path in files_under(sources, extension) {
            let file = path.strip_prefix(sources).unwrap().to_str().unwrap();
            if file.starts_with("storm/") {
                continue;
            }
            for (number, line) in (1..).zip(source(scratch, file).lines()) {
                let (expected, shown) = (expectation(line, compiler), table.show(file, number));
                with_code += usize::from(expected != "none");
                if shown != expected {
                    wrong.push(format!("{file}:{number}: shows {shown}: {}", line.trim()));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{title}:\n{}", wrong.join("\n"));
    let reported = table
        .0
        .keys()
        .filter(|(file, _)| !file.starts_with("storm/"));
    assert_eq!(
        reported.count(),
        with_code,
        "{title}: lines that are not in the sources"
    );
    assert!(with_code > 0);
    table
}

fn expectation(line: &str, compiler: Compiler) -> &str {
    let own = match compiler {
        Compiler::Javac => "javac",
        Compiler::Ecj => "ecj",
    };
    let comment = line.trim().split_once(" // ").map(|(_, comment)| comment);
    let clauses = comment.into_iter().flat_map(|comment| comment.rsplit("; "));
    let mut applicable = clauses.filter_map(|clause| match clause.split_once(": ") {
        Some((name, expected)) => (name == own).then_some(expected),
        None => Some(clause),
    });
    applicable.next().unwrap_or("none")
}
