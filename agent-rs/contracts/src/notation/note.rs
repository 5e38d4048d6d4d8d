//! The notes that mean something to a contract.

use pickglass_program::tokens;

use super::lines::{Line, Lines, is_end, keyword};
use super::{arrow, label};
use crate::fault::{Fault, Result};
use crate::java::{self, Java};
use crate::policy::Policy;

const KINDS: &[&str] = &["monitor", "import", "cover", "policy", "use"];

#[derive(Debug)]
pub enum Note {
    /// `over` is the participant beside which it is drawn.
    Variables {
        over: Option<String>,
        java: Java,
    },
    Block {
        over: Option<String>,
        java: Java,
    },
    Imports(Vec<Java>),
    Goal {
        name: String,
        values: Vec<String>,
    },
    Policy {
        name: String,
        policy: Policy,
    },
    Use(String),
}

impl Note {
    /// `None` for an ordinary note.
    pub fn read(line: Line, rest: &str, lines: &mut Lines) -> Result<Option<Self>> {
        let (place, java) = text(line, rest, lines)?;
        let beside = ["over ", " of "].iter().find_map(|it| place.split_once(it));
        let over = beside
            .and_then(|it| arrow::name(it.1.trim()))
            .map(|it| it.0.to_owned());
        if java
            .text
            .strip_prefix("var")
            .is_some_and(|it| it.starts_with(char::is_whitespace))
        {
            return Ok(Some(Self::Variables {
                over,
                java: variables(java)?,
            }));
        }
        let (written, body) = label::leading_stereotype(&java.text).unwrap_or_default();
        let Some(kind) = label::known_stereotype(written, KINDS, java.line)? else {
            // Passing over a block would turn its checks off.
            let slip = java
                .text
                .lines()
                .position(|it| it.to_lowercase().contains("<<monitor"));
            let title = "a block's note must start with `<<monitor>>`, with no styling or caption";
            return slip.map_or(Ok(None), |at| Err(Fault::new(java.line + at as u32, title)));
        };
        let named = |example: &str| {
            let parts = body.split_once(':').filter(|it| !it.0.trim().is_empty());
            let form = || Fault::new(java.line, format!("write this as `<<{kind}>> {example}`"));
            parts
                .map(|(name, rest)| (name.trim().to_owned(), rest))
                .ok_or_else(form)
        };
        Ok(Some(match kind {
            "monitor" => Self::Block {
                over,
                java: Java::new(java.line, body),
            },
            "import" => Self::Imports(imports(java.line, body)),
            "cover" => {
                let (name, values) = named("name: 0, 1, 2")?;
                let values = java::split(values, ",")
                    .into_iter()
                    .filter(|it| !it.is_empty());
                let values = values.map(|it| it.trim_matches('"').to_owned()).collect();
                Self::Goal { name, values }
            }
            "policy" => {
                let (name, rest) = named("name: strings 3, fragments")?;
                Self::Policy {
                    name,
                    policy: Policy::parse(rest, java.line)?,
                }
            }
            _ => Self::Use(body.trim().to_owned()),
        }))
    }
}

/// Where the note is drawn, and its text.
fn text<'a>(line: Line, rest: &'a str, lines: &mut Lines) -> Result<(&'a str, Java)> {
    let mut is_quoted = false;
    let colon = rest.find(|it| {
        is_quoted ^= it == '"';
        it == ':' && !is_quoted
    });
    if let Some(colon) = colon {
        let text = label::without_breaks(rest[colon + 1..].trim());
        return Ok((&rest[..colon], Java::new(line.number, &text)));
    }
    let body = lines.until(line, "end note", |it| {
        is_end(it, &["note", "hnote", "rnote"])
    })?;
    let mut java = Java::new(body.first().unwrap_or(&line).number, "");
    let mut at = java.line;
    for line in body {
        java.text.extend((at..line.number).map(|_| '\n'));
        java.text.push_str(line.text);
        at = line.number;
    }
    Ok((rest, java))
}

/// Java's declarations, from ones that each may start with `var` and may end with the line.
fn variables(mut java: Java) -> Result<Java> {
    let written = std::mem::take(&mut java.text);
    let tokens = tokens(&written);
    let (mut copied, mut depth) = (0, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += java::nesting(token);
        if token.text != "var" || depth != 0 {
            continue;
        }
        if tokens
            .get(at + 2)
            .is_none_or(|it| matches!(it.text, "=" | ";"))
        {
            let fault = Fault::new(
                java.line + token.line - 1,
                "a monitoring variable needs a type and a name",
            );
            return Err(fault.with_help("write it as `var int count = 0`"));
        }
        java.text.push_str(&written[copied..token.start]);
        java.text.push_str(if at > 0 && tokens[at - 1].text != ";" {
            ";"
        } else {
            ""
        });
        copied = token.end;
    }
    java.text.push_str(&written[copied..]);
    Ok(java)
}

fn imports(first: u32, body: &str) -> Vec<Java> {
    let on_line = |(line, text): (u32, &str)| {
        let names = text
            .split([',', ';'])
            .map(str::trim)
            .filter(|it| !it.is_empty());
        Vec::from_iter(names.map(|it| Java::new(line, keyword(it, "import").unwrap_or(it))))
    };
    (first..).zip(body.lines()).flat_map(on_line).collect()
}
