//! Parses a superimposition block.
//!
//! The paper gives its sections other names than Compose* does, so `selectors`, `filtermodules`
//! and `superimposition` are alike here, and each entry is told by its own shape.

use super::lexer::{Kind, Tokens};
use super::limits::MAX_MODULES;
use super::syntax::{Binding, Concern};
use super::{Problem, modules};

const SECTIONS: [&str; 6] = [
    "conditions",
    "selectors",
    "filtermodules",
    "superimposition",
    "annotations",
    "constraints",
];

/// The predicates that select classes by nothing but their names.
const BY_NAME: [&str; 3] = ["ClassByName", "isClassWithName", "isClassWithNameInList"];

pub(super) fn block(tokens: &mut Tokens, concern: &mut Concern) -> Result<(), Problem> {
    tokens.expect("{")?;
    let mut section = "selectors";
    while !tokens.accept("}") {
        if let Some(next) = SECTIONS.into_iter().find(|it| tokens.accept(it)) {
            section = next;
            tokens.accept(":");
            continue;
        }
        if tokens.kind != Kind::Name {
            return Err(tokens.expected("a name, or `}`"));
        }
        match section {
            "conditions" => {
                concern.conditions.push(modules::condition(tokens)?);
                continue;
            }
            "constraints" => constraint(tokens, concern)?,
            "annotations" => drop(bindings(tokens)?),
            _ if tokens.peek().is("=") => {
                let name = tokens.take();
                tokens.advance();
                concern.selectors.push((name, classes(tokens)?));
            }
            _ => concern.bindings.extend(bindings(tokens)?),
        }
        tokens.expect(";")?;
    }
    Ok(())
}

/// A selector's body is Prolog. `None` for any query that needs the base program.
fn classes(tokens: &mut Tokens) -> Result<Option<Vec<String>>, Problem> {
    tokens.expect("{")?;
    if tokens.accept("*") {
        // `:` takes in the subclasses too.
        let is_exact = tokens.accept("=");
        if !is_exact {
            tokens.expect(":")?;
        }
        let class = tokens.dotted("a class")?.text;
        tokens.expect("}")?;
        return Ok(is_exact.then(|| vec![class]));
    }
    let variable = tokens.name("a variable")?.text;
    tokens.expect("|")?;
    let (mut names, mut literals, mut depth) = (Vec::new(), Vec::new(), 1);
    while depth > 0 {
        match (tokens.kind, tokens.text) {
            (Kind::End | Kind::Unclosed, _) => return Err(tokens.expected("`}`")),
            (Kind::Name, name) => names.push(name),
            (Kind::Literal, quoted) => literals.push(quoted[1..quoted.len() - 1].to_owned()),
            (_, "{") => depth += 1,
            (_, "}") => depth -= 1,
            _ => {}
        }
        tokens.advance();
    }
    let is_by_name = |call: &[&str]| {
        matches!(call, [predicate, subject]
            if *subject == variable && BY_NAME.iter().any(|it| it.eq_ignore_ascii_case(predicate)))
    };
    Ok(is_by_name(&names).then_some(literals))
}

fn bindings(tokens: &mut Tokens) -> Result<Vec<Binding>, Problem> {
    let (mut condition, mut selector) = (None, tokens.take());
    if tokens.accept("=>") {
        condition = Some(std::mem::replace(&mut selector, tokens.name("a selector")?));
    }
    tokens.expect("<-")?;
    let mut count = 0;
    braced(tokens, |tokens| {
        let module = tokens.dotted("a filter module")?;
        // Each gets a copy of the selector, so the list is not read on.
        count += 1;
        if count > MAX_MODULES {
            return Err(Problem::too_many_modules(&module));
        }
        let mut arguments = Vec::new();
        if tokens.accept("(") {
            arguments = tokens.list(|tokens| match tokens.is("{") {
                true => braced(tokens, value),
                false => value(tokens).map(|it| vec![it]),
            })?;
            tokens.expect(")")?;
        }
        Ok(Binding {
            condition: condition.clone(),
            selector: selector.clone(),
            module,
            arguments,
        })
    })
}

/// A list, with or without braces.
fn braced<T>(
    tokens: &mut Tokens,
    item: impl FnMut(&mut Tokens) -> Result<T, Problem>,
) -> Result<Vec<T>, Problem> {
    let has_braces = tokens.accept("{");
    let items = tokens.list(item)?;
    if has_braces {
        tokens.expect("}")?;
    }
    Ok(items)
}

fn value(tokens: &mut Tokens) -> Result<String, Problem> {
    match tokens.kind {
        Kind::Literal => Ok(tokens.take().text),
        _ => Ok(tokens.dotted("a value")?.text),
    }
}

fn constraint(tokens: &mut Tokens, concern: &mut Concern) -> Result<(), Problem> {
    if !["pre", "presoft", "prehard"]
        .iter()
        .any(|it| tokens.accept(it))
    {
        let message = format!("Pickglass does not know the constraint `{}`", tokens.text);
        return Err(Problem::new(tokens.span(), message)
            .with_help("it reads only `pre(First, Second)`, which orders two modules"));
    }
    tokens.expect("(")?;
    let first = tokens.dotted("a filter module")?;
    tokens.expect(",")?;
    (concern.constraints).push([first, tokens.dotted("a filter module")?]);
    tokens.expect(")")
}
