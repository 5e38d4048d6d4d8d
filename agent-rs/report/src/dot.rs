//! The transition systems of interference, in Graphviz's language.

use std::fmt::Write;

use crate::findings::interference::conditions;
use crate::wire::Interference;

/// Of a transition that is on neither of a witness's paths, on the first, on the second, and on both.
const STYLES: [&str; 4] = [
    "",
    ", color=red, penwidth=2",
    ", color=blue, penwidth=2, style=dashed",
    ", color=purple, penwidth=2",
];

/// One graph for each group.
pub fn graphs(section: &Interference) -> String {
    let mut text = String::new();
    for (group, members) in section.grouped() {
        let part = if group.whole {
            ""
        } else {
            " (not all of it is drawn)"
        };
        let _ = writeln!(text, "digraph \"{}\" {{", group.id);
        let _ = writeln!(
            text,
            "  label={};",
            quoted(&format!("{}{part}", members[0].name))
        );
        let _ = writeln!(
            text,
            "  rankdir=LR;\n  node [shape=circle, label=\"\", width=0.2];"
        );
        for (number, result) in group.states.iter().enumerate() {
            let _ = match result {
                Some(it) => writeln!(text, "  s{number} [shape=box, label={}];", quoted(it)),
                None => writeln!(text, "  s{number};"),
            };
        }
        for it in &group.transitions {
            let label = match it.advice {
                Some(advice) => members[0].advice[advice as usize].name.clone(),
                None => conditions(&it.conditions).unwrap_or_default(),
            };
            let style = STYLES[usize::from(it.paths[0]) + 2 * usize::from(it.paths[1])];
            let _ = writeln!(
                text,
                "  s{} -> s{} [label={}{style}];",
                it.from,
                it.to,
                quoted(&label)
            );
        }
        text.push_str("}\n");
    }
    text
}

/// Graphviz reads escapes such as `\N`, and HTML's entities, in every label.
fn quoted(text: &str) -> String {
    let text = text
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;");
    format!("\"{}\"", text.replace(char::is_control, " "))
}
