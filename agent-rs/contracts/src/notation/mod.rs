//! Reads PlantUML into statements. Styling, comments and ordinary notes end here.

mod arrow;
mod header;
pub mod label;
mod lines;
mod note;
mod styling;

pub use arrow::{Arrow, Party};
pub use header::{Declaration, Title};
pub use note::Note;

use crate::fault::{Fault, Result};
use lines::{Line, Lines, keyword};

const KEYWORDS: &[&str] = &[
    "participant",
    "actor",
    "title",
    "note",
    "loop",
    "opt",
    "alt",
    "else",
    "end",
    "ref",
    "return",
    "create",
    "activate",
    "deactivate",
    "skinparam",
    "autonumber",
];
const UNSUPPORTED: &[&str] = &[
    "par",
    "par2",
    "break",
    "critical",
    "group",
    "partition",
    "also",
];

#[derive(Debug)]
pub struct Diagram {
    /// That of `@startuml`.
    pub line: u32,
    pub statements: Vec<(u32, Statement)>,
}

#[derive(Debug)]
pub enum Statement {
    Title(Title),
    Participant(Declaration),
    /// The next message to this participant creates it.
    Create(Declaration),
    Arrow(Arrow),
    Return(String),
    Activate(String),
    Deactivate(String),
    AutoActivate(bool),
    Note(Note),
    Ref {
        over: Vec<String>,
        label: String,
    },
    Open(Fragment, String),
    Else(String),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragment {
    Loop,
    Opt,
    Alt,
}

/// The diagrams of a file whose lines end in `\n`.
pub fn read(text: &str, warnings: &mut Vec<Fault>) -> Result<Vec<Diagram>> {
    let mut lines = Lines::new(text)?;
    let mut diagrams = Vec::new();
    while let Some(start) = lines.find(|line| keyword(line.text, "@startuml").is_some()) {
        let mut statements = Vec::new();
        loop {
            let unclosed = || Fault::new(start.number, "this diagram has no `@enduml`");
            let line = lines.next().ok_or_else(unclosed)?;
            if keyword(line.text, "@enduml").is_some() {
                break;
            } else if keyword(line.text, "@startuml").is_some() {
                return Err(unclosed());
            }
            let read = statement(line, &mut lines, warnings)?;
            statements.extend(read.map(|it| (line.number, it)));
        }
        diagrams.push(Diagram {
            line: start.number,
            statements,
        });
    }
    if diagrams.is_empty() {
        let help = "put the diagram between `@startuml` and `@enduml`";
        return Err(Fault::new(1, "this file has no diagram").with_help(help));
    }
    Ok(diagrams)
}

fn statement(
    line: Line,
    lines: &mut Lines,
    warnings: &mut Vec<Fault>,
) -> Result<Option<Statement>> {
    // These only say where to draw what follows.
    let text = line.text.trim_start_matches(['&', '/']).trim_start();
    let anchored = text.strip_prefix('{').and_then(|it| it.split_once('}'));
    let text = anchored.map_or(text, |(_, rest)| rest.trim_start());
    if let Some(arrow) = Arrow::parse(text, line.number)? {
        // A hidden arrow only moves its neighbours.
        let is_hidden = text
            .split(':')
            .next()
            .is_some_and(|it| it.contains("-[hidden]"));
        return Ok((!is_hidden).then_some(Statement::Arrow(arrow)));
    }
    if styling::pass_over(line, lines, warnings)? {
        return Ok(None);
    }
    let (word, rest) = text.split_at(
        text.find(|it: char| !it.is_alphanumeric())
            .unwrap_or(text.len()),
    );
    let (folded, rest) = (word.to_lowercase(), rest.trim());
    let name = || arrow::name(rest).map(|(name, _)| name.to_owned());
    let named =
        || name().ok_or_else(|| Fault::new(line.number, format!("`{word}` needs a participant")));
    Ok(Some(match folded.as_str() {
        "title" => Statement::Title(Title::read(line, rest, lines)?),
        "create" => Statement::Create(Declaration::created(line, rest, lines)?),
        _ if header::is_kind(word) => {
            Statement::Participant(Declaration::read(line, word, rest, lines)?)
        }
        "note" | "hnote" | "rnote" => {
            return Ok(Note::read(line, rest, lines)?.map(Statement::Note));
        }
        "ref" => reference(line, rest, lines)?,
        "return" => Statement::Return(label::unstyled(without_colours(rest))),
        "activate" => Statement::Activate(named()?),
        "deactivate" => Statement::Deactivate(name().unwrap_or_default()),
        "autoactivate" => Statement::AutoActivate(!rest.eq_ignore_ascii_case("off")),
        "loop" => Statement::Open(Fragment::Loop, fragment_label(rest)),
        "opt" => Statement::Open(Fragment::Opt, fragment_label(rest)),
        "alt" => Statement::Open(Fragment::Alt, fragment_label(rest)),
        "else" => Statement::Else(fragment_label(rest)),
        "end" => Statement::End,
        _ if UNSUPPORTED.contains(&folded.as_str()) => {
            let title = format!("a contract cannot have a `{folded}` fragment");
            let fault = Fault::unknown(line.number, title, word, ["loop", "opt", "alt"]);
            return Err(fault.with_help("it can have `loop`, `opt`, `alt` and `ref`"));
        }
        _ if word.is_empty() || rest.contains(['>', '-']) && rest.contains(':') => {
            let help = "write a call as `a -> b : method()`, and a return as `b --> a`";
            return Err(Fault::new(line.number, "this line cannot be read").with_help(help));
        }
        _ => {
            let title = format!("no line of a contract starts with `{word}`");
            return Err(Fault::unknown(
                line.number,
                title,
                word,
                KEYWORDS.iter().copied(),
            ));
        }
    }))
}

fn fragment_label(rest: &str) -> String {
    label::unstyled(without_colours(rest))
}

fn without_colours(mut text: &str) -> &str {
    while text.starts_with('#') {
        text = text
            .split_once(char::is_whitespace)
            .map_or("", |it| it.1)
            .trim_start();
    }
    text
}

fn reference(line: Line, rest: &str, lines: &mut Lines) -> Result<Statement> {
    let form = || {
        Fault::new(
            line.number,
            "write this as `ref over a, b : Contract(arguments)`",
        )
    };
    let rest = keyword(without_colours(rest), "over").ok_or_else(form)?;
    let (over, rest) = arrow::names(rest);
    let label = match rest.strip_prefix(':') {
        Some(label) => label.to_owned(),
        None => {
            let body = lines.until(line, "end ref", |it| lines::is_end(it, &["ref", ""]))?;
            Vec::from_iter(body.iter().map(|it| it.text)).join(" ")
        }
    };
    let label = label::unstyled(&label);
    match over.is_empty() || label.is_empty() {
        true => Err(form()),
        false => Ok(Statement::Ref { over, label }),
    }
}
