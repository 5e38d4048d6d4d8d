//! The words with which a violation fails its test.

use std::fmt::Write;

use pickglass_record::Violation;

use crate::library::Library;

pub fn describe(violation: &Violation, library: &Library) -> String {
    let Violation {
        contract,
        file,
        line,
        expected,
        happened,
        ..
    } = violation;
    let mut text = format!(
        "contract {contract} is violated at {file}:{line}\n  expected: {expected}\n  happened: {happened}"
    );
    if let Some(site) = &violation.site {
        let file = site.source_file.as_deref().unwrap_or("Unknown Source");
        let line = site.line.map(|it| format!(":{it}")).unwrap_or_default();
        let _ = write!(
            text,
            "\n  where:    {}.{}({file}{line})",
            site.class.replace('/', "."),
            site.method
        );
    }
    text += if violation.trace.is_empty() {
        "\n  no message came before it"
    } else {
        "\n  the messages so far:"
    };
    if violation.omitted > 0 {
        let _ = write!(text, "\n    ({} earlier ones)", violation.omitted);
    }
    for traced in &violation.trace {
        let label = library
            .named(&traced.contract, 0)
            .map(|it| library.contracts[it].spell(traced.line));
        let _ = write!(
            text,
            "\n    {}:{}  {}",
            traced.contract,
            traced.line,
            label.unwrap_or_default()
        );
    }
    text
}
