//! What stands on an arrow, a fragment or a `ref`. To PlantUML all of it is free text.

use pickglass_program::tokens;

use super::lines::keyword;
use crate::fault::{Fault, Result, nearest};
use crate::java;

/// Creole's marks, and the HTML tags that PlantUML knows.
const WRAPPERS: &[&str] = &["**", "//", "\"\"", "__", "~~"];
const TAGS: &[&str] = &["b", "i", "u", "color", "font", "size", "back"];

/// What a label asks of an argument or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern<'a> {
    Any,
    Equals(&'a str),
    Store(&'a str),
}

pub struct CallLabel<'a> {
    /// Empty if there is only a stereotype.
    pub method: &'a str,
    pub arguments: Vec<Pattern<'a>>,
    pub takes_more: bool,
    pub is_direct: bool,
    pub creates: bool,
}

pub struct ReturnLabel<'a> {
    pub throws: Option<&'a str>,
    pub value: Pattern<'a>,
}

pub struct RefLabel<'a> {
    pub contract: &'a str,
    pub arguments: &'a str,
    pub policy: Option<&'a str>,
    pub context: Option<&'a str>,
}

/// The least and most rounds of a loop.
pub type Bounds = (u32, Option<u32>);

/// The text without line breaks, and without the styling around it.
pub fn unstyled(text: &str) -> String {
    let text = without_breaks(text);
    let mut rest = text.trim();
    let is_tag = |tag: &str| TAGS.iter().any(|it| keyword(tag, it).is_some());
    loop {
        let wrapped = WRAPPERS
            .iter()
            .find_map(|it| rest.strip_prefix(it)?.strip_suffix(it));
        let opened = rest.strip_prefix('<').and_then(|it| it.split_once('>'));
        let closed = rest.strip_suffix('>').and_then(|it| it.rsplit_once("</"));
        let opened = opened.filter(|it| is_tag(it.0)).map(|it| it.1);
        let closed = closed.filter(|it| is_tag(it.1)).map(|it| it.0);
        match wrapped.or(opened).or(closed) {
            Some(inner) => rest = inner.trim(),
            None => return rest.to_owned(),
        }
    }
}

/// `\n` is a line break to PlantUML, but in a literal it is Java's.
pub fn without_breaks(text: &str) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for token in tokens(text) {
        if token.text == "\\" && text[token.end..].starts_with('n') {
            result.extend([&text[copied..token.start], " "]);
            copied = token.end + 1;
        }
    }
    result + &text[copied..]
}

/// The name in a leading `<<name>>`, and all that follows it.
pub fn leading_stereotype(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.strip_prefix("<<")?.split_once(">>")?;
    Some((name.trim(), rest))
}

/// `None` for a stereotype of the user's own. One that is nearly ours is taken for a slip.
pub fn known_stereotype(
    name: &str,
    known: &[&'static str],
    line: u32,
) -> Result<Option<&'static str>> {
    let folded = name.to_lowercase();
    match nearest(name, known.iter().copied()) {
        Some(word) if word == folded => Ok(Some(word)),
        Some(word)
            if word.len() > 3 && name.len() < 12 && strsim::osa_distance(word, &folded) == 1 =>
        {
            Err(Fault::unknown(
                line,
                format!("there is no stereotype `<<{name}>>`"),
                name,
                [word],
            ))
        }
        _ => Ok(None),
    }
}

/// The known stereotypes at either end of a text, and the text between all of them.
pub fn stereotypes<'a>(
    mut text: &'a str,
    known: &[&'static str],
    line: u32,
) -> Result<(Vec<&'static str>, &'a str)> {
    let mut found = Vec::new();
    loop {
        let trailing = text.strip_suffix(">>").and_then(|it| it.rsplit_once("<<"));
        let trailing = trailing.map(|(rest, name)| (name.trim(), rest));
        let Some((name, rest)) = leading_stereotype(text).or(trailing) else {
            return Ok((found, text));
        };
        found.extend(known_stereotype(name, known, line)?);
        text = rest.trim();
    }
}

/// The expression of a value binding, if the label is one.
pub fn binding(label: &str) -> Option<&str> {
    let (name, rest) = leading_stereotype(label)?;
    name.eq_ignore_ascii_case("bind").then(|| rest.trim())
}

/// Whether a label says that its arrow creates the receiver.
pub fn is_creation(label: &str) -> bool {
    keyword(label, "new").is_some() || label.to_lowercase().contains("<<create>>")
}

pub fn call(label: &str, line: u32) -> Result<CallLabel<'_>> {
    let (marks, text) = stereotypes(label, &["direct", "create", "bind"], line)?;
    let form = || {
        Fault::new(
            line,
            "write a call as `method(=expected, ?variable, _, ..)`",
        )
        .on(text)
    };
    let (method, inside, _) = java::application(text)
        .filter(|it| it.2.is_empty())
        .ok_or_else(form)?;
    let mut parts = java::split(inside.unwrap_or(".."), ",");
    let takes_more = parts.pop_if(|last| matches!(*last, ".." | "...")).is_some();
    Ok(CallLabel {
        method,
        arguments: parts
            .iter()
            .map(|it| pattern(it, line))
            .collect::<Result<_>>()?,
        takes_more,
        is_direct: marks.contains(&"direct"),
        creates: is_creation(label),
    })
}

pub fn result(label: &str, line: u32) -> Result<ReturnLabel<'_>> {
    let (_, text) = stereotypes(label, &["bind"], line)?;
    let (throws, value) = match keyword(text, "throws") {
        Some(rest) => {
            let (name, value) = rest.split_at(rest.find(['?', '=']).unwrap_or(rest.len()));
            let name = Some(name.trim()).filter(|it| !it.is_empty());
            (name.or(Some("java.lang.Throwable")), value)
        }
        None => (None, text),
    };
    let value = if value.is_empty() {
        Pattern::Any
    } else {
        pattern(value, line)?
    };
    Ok(ReturnLabel { throws, value })
}

fn pattern(text: &str, line: u32) -> Result<Pattern<'_>> {
    let after = |mark| {
        text.strip_prefix(mark)
            .map(str::trim)
            .filter(|it| !it.is_empty())
    };
    match (after('='), after('?')) {
        (Some(expression), _) => Ok(Pattern::Equals(expression)),
        (_, Some(name)) if java::is_identifier(name) => Ok(Pattern::Store(name)),
        _ if text == "_" => Ok(Pattern::Any),
        _ if text == ".." => Err(Fault::new(line, "`..` can only end the arguments")
            .with_help("`_` stands for one value")),
        _ => {
            let help = "`=expression` requires a value, `?variable` stores it, and `_` takes any";
            Err(Fault::new(
                line,
                format!("`{text}` does not say what to do with the value"),
            )
            .on(text)
            .with_help(help))
        }
    }
}

pub fn reference(label: &str, line: u32) -> Result<RefLabel<'_>> {
    let form = || {
        Fault::new(
            line,
            "write this as `Contract(arguments) <<use>> policy <<context>> name`",
        )
    };
    let head = &label[..label.find("<<").unwrap_or(label.len())];
    let parts = match head.contains('(') {
        true => java::application(label).ok_or_else(form)?,
        false => (head.trim(), None, &label[head.len()..]),
    };
    let (contract, arguments, mut rest) = parts;
    let mut used = RefLabel {
        contract,
        arguments: arguments.unwrap_or_default(),
        policy: None,
        context: None,
    };
    while !rest.is_empty() {
        let (name, after) = leading_stereotype(rest).ok_or_else(form)?;
        let (value, others) = after.split_at(after.find("<<").unwrap_or(after.len()));
        match known_stereotype(name, &["use", "context"], line)? {
            Some("use") => used.policy = Some(value.trim()),
            Some(_) => used.context = Some(value.trim().trim_matches('"')),
            None => {}
        }
        rest = others;
    }
    Ok(used)
}

/// The Java in a guard. Words in quotes are only a caption.
pub fn guard(label: &str) -> Option<&str> {
    let text = label.trim();
    let text = text
        .strip_prefix('[')
        .and_then(|it| it.strip_suffix(']'))
        .unwrap_or(text)
        .trim();
    let is_caption = matches!(tokens(text)[..], [only] if only.text == "\"");
    (!text.is_empty() && !text.eq_ignore_ascii_case("else") && !is_caption).then_some(text)
}

/// Splits a loop's label into its bounds, if it has any, and the rest.
pub fn bounds(label: &str, line: u32) -> Result<(Option<Bounds>, &str)> {
    fn digits(text: &str) -> (&str, &str) {
        let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
        (&text[..text.len() - rest.len()], rest.trim_start())
    }
    let number = |text: &str| {
        let title = "this number of rounds is too large";
        let number = text.parse::<i32>().map(i32::cast_unsigned);
        number.map_err(|_| Fault::new(line, title).on(text))
    };
    let (least, rest) = digits(label);
    let (most, rest) = match rest.strip_prefix("..").map(str::trim_start) {
        _ if least.is_empty() => return Ok((None, label)),
        Some(rest) => digits(rest.strip_prefix('*').unwrap_or(rest)),
        None if rest.is_empty()
            || rest.starts_with(['[', '"'])
            || keyword(rest, "times").is_some() =>
        {
            (least, rest)
        }
        None => return Ok((None, label)),
    };
    let (least, most) = (
        number(least)?,
        (!most.is_empty()).then(|| number(most)).transpose()?,
    );
    if most.is_some_and(|most| most < least.max(1)) {
        return Err(Fault::new(
            line,
            "this loop's most rounds are none, or fewer than its least",
        ));
    }
    Ok((Some((least, most)), keyword(rest, "times").unwrap_or(rest)))
}
