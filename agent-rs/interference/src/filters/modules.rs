//! Parses concerns and their filter modules, in the paper's syntax and in Compose*'s legacy one.
//!
//! The paper's listings differ in small things: a colon after a section's keyword, `condition` for
//! `conditions`, `=` for `:`, and modules outside any concern.

use super::lexer::{Kind, Tokens, Word};
use super::limits::MAX_NESTING;
use super::syntax::{
    Concern, Definition, Direction, Element, File, Filter, Guard, Message, Module, Pattern,
};
use super::{Problem, superimposition};

const SECTIONS: [&str; 6] = [
    "internals",
    "externals",
    "conditions",
    "condition",
    "inputfilters",
    "outputfilters",
];

pub(super) fn file(tokens: &mut Tokens) -> Result<File, Problem> {
    let mut file = File::default();
    let mut loose = Concern::default();
    loop {
        if tokens.accept("concern") {
            let (concern, is_last) = concern(tokens)?;
            file.concerns.push(concern);
            if is_last {
                break;
            }
        } else if !member(tokens, &mut loose)? {
            return Err(tokens.expected("`concern` or `filtermodule`"));
        }
        if tokens.kind == Kind::End {
            break;
        }
    }
    file.concerns.push(loose);
    Ok(file)
}

/// Also says whether it ends in embedded code. That is in another language, and ends the file.
fn concern(tokens: &mut Tokens) -> Result<(Concern, bool), Problem> {
    let mut concern = Concern {
        name: tokens.name("the concern's name")?.text,
        ..Concern::default()
    };
    if tokens.accept("(") {
        while !tokens.accept(")") {
            tokens.name("a parameter")?;
            tokens.expect(":")?;
            tokens.dotted("a type")?;
            tokens.accept(";");
        }
    }
    if tokens.accept("in") {
        tokens.dotted("a namespace")?;
    }
    tokens.expect("{")?;
    while member(tokens, &mut concern)? {}
    if tokens.accept("implementation") {
        if tokens.accept("in") {
            return Ok((concern, true));
        }
        tokens.expect("by")?;
        tokens.dotted("a class")?;
        tokens.expect(";")?;
    }
    match tokens.accept("}") {
        true => Ok((concern, false)),
        false => Err(tokens.expected("`filtermodule`, `superimposition` or `}`")),
    }
}

fn member(tokens: &mut Tokens, concern: &mut Concern) -> Result<bool, Problem> {
    if tokens.accept("filtermodule") {
        concern.modules.push(module(tokens)?);
    } else if tokens.accept("superimposition") {
        superimposition::block(tokens, concern)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}

fn module(tokens: &mut Tokens) -> Result<Module, Problem> {
    let mut module = Module {
        name: tokens.name("the module's name")?,
        parameters: Vec::new(),
        internals: Vec::new(),
        externals: Vec::new(),
        conditions: Vec::new(),
        filters: Vec::new(),
    };
    if tokens.accept("(") {
        module.parameters = tokens.list(|it| Ok(reference(it, "a parameter")?.text))?;
        tokens.expect(")")?;
    }
    tokens.expect("{")?;
    while !tokens.accept("}") {
        let Some(section) = SECTIONS.into_iter().find(|it| tokens.accept(it)) else {
            return Err(tokens.expected("a section, such as `inputfilters`, or `}`"));
        };
        tokens.accept(":");
        while tokens.kind == Kind::Name && !SECTIONS.iter().any(|it| tokens.is(it)) {
            match section {
                "internals" => module.internals.extend(internals(tokens)?),
                "externals" => module.externals.push(external(tokens)?),
                "inputfilters" => module.filters.push((Direction::Input, filter(tokens)?)),
                "outputfilters" => module.filters.push((Direction::Output, filter(tokens)?)),
                _ => module.conditions.push(condition(tokens)?),
            }
        }
    }
    Ok(module)
}

/// A dotted name, or a parameter.
fn reference(tokens: &mut Tokens, what: &str) -> Result<Word, Problem> {
    match tokens.is("?") || tokens.is("??") {
        true => parameter(tokens),
        false => tokens.dotted(what),
    }
}

fn parameter(tokens: &mut Tokens) -> Result<Word, Problem> {
    let (mark, name) = (tokens.take(), tokens.name("the parameter's name")?);
    Ok(Word {
        text: mark.text + &name.text,
        span: mark.span.start..name.span.end,
    })
}

fn internals(tokens: &mut Tokens) -> Result<Vec<String>, Problem> {
    let names = tokens.list(|it| Ok(it.name("a name")?.text))?;
    tokens.expect(":")?;
    reference(tokens, "a type")?;
    tokens.expect(";")?;
    Ok(names)
}

fn external(tokens: &mut Tokens) -> Result<Definition, Problem> {
    let name = tokens.name("a name")?;
    tokens.expect(":")?;
    let mut meaning = reference(tokens, "a type")?.text;
    if tokens.accept("=") {
        meaning = call(tokens)?;
    }
    tokens.expect(";")?;
    Ok(Definition { name, meaning })
}

pub(super) fn condition(tokens: &mut Tokens) -> Result<Definition, Problem> {
    let name = tokens.name("the condition's name")?;
    if !tokens.accept("=") {
        tokens.expect(":")?;
    }
    let meaning = call(tokens)?;
    tokens.expect(";")?;
    Ok(Definition { name, meaning })
}

fn call(tokens: &mut Tokens) -> Result<String, Problem> {
    let method = reference(tokens, "a method")?.text;
    if tokens.accept("(") {
        // How much of the join point it is given.
        let _ = ["full", "partial", "*"].iter().any(|it| tokens.accept(it));
        tokens.expect(")")?;
    }
    Ok(method)
}

fn filter(tokens: &mut Tokens) -> Result<Filter, Problem> {
    tokens.name("the filter's name")?;
    tokens.expect(":")?;
    let kind = tokens.dotted("a filter type")?;
    let mut defaults = Message::default();
    if tokens.accept("(") && !tokens.accept(")") {
        tokens.list(|tokens| {
            let key = tokens.name("a parameter")?;
            tokens.expect("=")?;
            let value = match tokens.kind {
                Kind::Literal => tokens.take(),
                _ => reference(tokens, "a value")?,
            };
            match key.text.as_str() {
                "target" => defaults.target = Some(value),
                "selector" => defaults.selector = Some(value),
                _ => {}
            }
            Ok(())
        })?;
        tokens.expect(")")?;
    }
    tokens.expect("=")?;
    if tokens.is("(") {
        let message =
            "this filter is in Compose*'s canonical syntax, which Pickglass does not read";
        return Err(Problem::new(tokens.span(), message).with_help(
            "write it in the legacy syntax, as in `{ condition => [*.selector] target.selector }`",
        ));
    }
    tokens.expect("{")?;
    let elements = tokens.list(element)?;
    if !tokens.accept("}") {
        return Err(tokens.expected("`,` or `}`"));
    }
    if !tokens.accept(";") && tokens.peek().is(":") && !SECTIONS.iter().any(|it| tokens.is(it)) {
        return Err(tokens.expected("a `;` between two filters"));
    }
    Ok(Filter {
        kind,
        defaults,
        elements,
    })
}

fn element(tokens: &mut Tokens) -> Result<Element, Problem> {
    let (mut guard, mut enables) = (Guard::All(Vec::new()), true);
    if tokens.kind == Kind::Name || tokens.is("!") || tokens.is("(") {
        guard = any(tokens, 0)?;
        enables = tokens.accept("=>");
        if !enables && !tokens.accept("~>") {
            return Err(tokens.expected("`=>` or `~>`"));
        }
    }
    let patterns = match tokens.accept("{") {
        true => (tokens.list(pattern)).and_then(|it| tokens.expect("}").map(|()| it))?,
        false => vec![pattern(tokens)?],
    };
    let is_given = tokens.kind == Kind::Name || ["*", "?", "??"].iter().any(|it| tokens.is(it));
    Ok(Element {
        guard,
        enables,
        patterns,
        substitution: is_given.then(|| message(tokens)).transpose()?,
    })
}

fn any(tokens: &mut Tokens, depth: usize) -> Result<Guard, Problem> {
    let mut choices = Vec::new();
    while choices.is_empty() || tokens.accept("|") {
        let mut parts = Vec::new();
        while parts.is_empty() || tokens.accept("&") {
            parts.push(operand(tokens, depth)?);
        }
        choices.push(Guard::All(parts));
    }
    Ok(Guard::Any(choices))
}

fn operand(tokens: &mut Tokens, depth: usize) -> Result<Guard, Problem> {
    if depth > MAX_NESTING {
        let message = format!("this condition nests more than {MAX_NESTING} deep");
        Err(Problem::new(tokens.span(), message))
    } else if tokens.accept("!") {
        Ok(Guard::Not(Box::new(operand(tokens, depth + 1)?)))
    } else if tokens.accept("(") {
        any(tokens, depth + 1).and_then(|inner| tokens.expect(")").map(|()| inner))
    } else if tokens.accept("true") {
        Ok(Guard::All(Vec::new()))
    } else if tokens.accept("false") {
        Ok(Guard::Any(Vec::new()))
    } else {
        tokens.name("a condition").map(Guard::Named)
    }
}

fn pattern(tokens: &mut Tokens) -> Result<Pattern, Problem> {
    let by_signature = tokens.accept("<");
    if !by_signature && !tokens.accept("[") {
        return Err(tokens.expected("a pattern, such as `[*.send]`,"));
    }
    let message = message(tokens)?;
    tokens.expect(if by_signature { ">" } else { "]" })?;
    Ok(Pattern {
        message,
        by_signature,
    })
}

/// `target.selector`, or a selector alone.
fn message(tokens: &mut Tokens) -> Result<Message, Problem> {
    let part = |tokens: &mut Tokens| match tokens.text {
        "*" => tokens.expect("*").map(|()| None),
        "?" | "??" => parameter(tokens).map(Some),
        _ => tokens.name("a name or `*`").map(Some),
    };
    let first = part(tokens)?;
    let (target, selector) = match tokens.accept(".") {
        true => (first, part(tokens)?),
        false => (None, first),
    };
    Ok(Message { target, selector })
}
