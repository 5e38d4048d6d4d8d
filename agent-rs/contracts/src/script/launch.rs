//! A launch block's script. It stands outside the class that the block is written in, so that
//! class's members get `$this.` or its name put before them.

use pickglass_program::{Token, tokens};

use super::{Script, host};
use crate::classes::Classes;
use crate::fault::{Fault, Result};
use crate::java::{self, Java};
use crate::launch::{Deployment, Found};
use crate::library::{Library, arguments};
use crate::notation::label;

pub fn write(
    number: usize,
    found: &Found,
    library: &mut Library,
    classes: &Classes,
) -> Result<(Script, Vec<Deployment>)> {
    let Found { java, launch, .. } = found;
    java.check_brackets()?;
    let own = classes.nameable(&launch.class);
    let mut script = Script::open(
        number,
        &launch.class,
        (&found.file, java.line),
        &imports(found, classes),
    );
    let mut open = format!(
        "void $deploy(int $at, java.lang.Object[] $all) {{ $host.apply({}, new java.lang.Object[] {{$at, $all}}); }}
        java.lang.Object $run(int $piece, java.lang.Object $value) throws java.lang.Throwable {{ $do((java.lang.Object[]) $value); return null; }}
        void $do(java.lang.Object[] $all) throws java.lang.Throwable {{\n",
        host::DEPLOY
    );
    let this = (!found.is_static).then(|| ("$this".to_owned(), classes.spell_class(&own)));
    let variables = (1..)
        .zip(&found.variables)
        .chain(this.iter().map(|it| (0, it)));
    for (at, (name, spelled)) in variables {
        open += &format!("final {spelled} {name} = ({spelled}) $all[{at}];\n");
    }

    let qualified = qualify(found, &own, classes);
    let (text, deployments) = deployments(&Java::new(java.line, &qualified), library)?;
    script.wrap(&open, &Java::new(java.line, &text), "} }");
    script.vocabulary = found.visible.clone();
    for class in classes.lineage(&own) {
        script.vocabulary.extend(
            class
                .member_names()
                .flat_map(|it| [it.to_owned(), format!(".{it}")]),
        );
    }
    Ok((script, deployments))
}

/// Those of its file that it may need. The others may be of libraries that only the compiler has.
fn imports(found: &Found, classes: &Classes) -> Vec<Java> {
    let names = Vec::from_iter(java::names(&found.java.text));
    let is_needed =
        |import: &&Java| match import.text.trim_start_matches("static ").rsplit_once('.') {
            Some((above, "*")) => {
                classes.qualified(above).is_some()
                    || names
                        .iter()
                        .any(|it| classes.qualified(&format!("{above}.{it}")).is_some())
            }
            last => last.is_some_and(|it| names.contains(&it.1)),
        };
    found.imports.iter().filter(is_needed).cloned().collect()
}

fn qualify(found: &Found, own: &str, classes: &Classes) -> String {
    let text = found.java.text.as_str();
    let (tokens, declared) = (tokens(text), java::declared(text));
    let (mut result, mut copied) = (String::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        let before = |back: usize| at.checked_sub(back).map_or("", |it| tokens[it].text);
        let is_call = tokens.get(at + 1).is_some_and(|it| it.text == "(") && before(1) != "new";
        let is_local =
            declared.contains(&token.text) || found.variables.iter().any(|it| it.0 == token.text);
        let is_selected = before(1) == "." || [before(1), before(2)] == [":", ":"];
        let is_ours = before(1) == "deploy"
            || before(1) == "<" && before(2) == "<"
            || before(1) == ">" && before(2) == ">" && matches!(before(3), "use" | "context");
        if is_selected || is_ours || is_local && !is_call || is_deploy(&tokens, at) {
            continue;
        }
        let prefix = match token.text {
            "this" if !found.is_static => Some("$".to_owned()),
            name => owner(name, is_call, own, found, classes).map(|it| it + "."),
        };
        if let Some(prefix) = prefix {
            result.extend([&text[copied..token.start], &prefix]);
            copied = token.start;
        }
    }
    result + &text[copied..]
}

/// What to write before a member of the block's class, or a static one of a class around that.
fn owner(name: &str, is_call: bool, own: &str, found: &Found, classes: &Classes) -> Option<String> {
    let outer = |class: &String| {
        classes
            .get(class)?
            .outer
            .clone()
            .filter(|it| it.len() < class.len())
    };
    let around = std::iter::successors(outer(&found.launch.class), outer);
    for class in [own.to_owned()].into_iter().chain(around) {
        for above in classes.lineage(&class) {
            let members = if is_call {
                &above.methods
            } else {
                &above.fields
            };
            let named = Vec::from_iter(members.iter().filter(|it| it.name == name));
            if named.iter().any(|it| !it.access.is_static()) && class == own && !found.is_static {
                return Some("$this".to_owned());
            } else if !named.is_empty() || !is_call && above.nested.iter().any(|it| it.0 == name) {
                return classes.source_name(&above.name);
            }
        }
    }
    None
}

fn is_deploy(tokens: &[Token], at: usize) -> bool {
    tokens[at].text == "deploy" && tokens.get(at + 1).is_some_and(Token::is_word)
}

/// Turns each `deploy` statement into a call, and keeps the line breaks where they are.
fn deployments(java: &Java, library: &mut Library) -> Result<(String, Vec<Deployment>)> {
    let text = java.text.as_str();
    let tokens = tokens(text);
    let (mut result, mut copied, mut found) = (String::new(), 0, Vec::new());
    for at in (0..tokens.len()).filter(|&at| is_deploy(&tokens, at)) {
        let line = java.line + tokens[at].line - 1;
        let is_global = text[..tokens[at].start].ends_with("::");
        let start = tokens[at].start - if is_global { 2 } else { 0 };
        let mut depth = 0;
        let last = tokens[at..].iter().find(|it| {
            depth += java::nesting(it);
            depth < 0 || depth == 0 && it.text == ";"
        });
        let end = last.map_or(text.len(), |it| it.start);
        if start < copied {
            return Err(Fault::new(line, "a `;` must come before this `deploy`"));
        }
        let read = label::reference(text[tokens[at].end..end].trim(), line)?;
        let contract = library.named(read.contract, line)?;
        let (least, more) = (
            library.contracts[contract].parameters,
            library.contracts[contract].positions().count(),
        );
        let given = java::split(read.arguments, ",").len();
        if !(least..=least + more).contains(&given) {
            let title = format!(
                "`{}` takes {}, and is given {given}",
                read.contract,
                arguments(least)
            );
            return Err(Fault::new(line, title).with_help(format!(
                "up to {more} more bind its participants, from the left"
            )));
        }
        let breaks = text[start..end].matches('\n').count() - read.arguments.matches('\n').count();
        let call = format!(
            "$deploy({}, new java.lang.Object[] {{{}}})",
            found.len(),
            read.arguments
        );
        let mark = if last.is_some_and(|it| it.text == ";") {
            ""
        } else {
            ";"
        };
        result.extend([&text[copied..start], &call, mark, &"\n".repeat(breaks)]);
        copied = end;
        found.push(Deployment {
            contract,
            is_global,
            policy: read
                .policy
                .map_or(Ok(0), |it| library.use_policy(it, line))?,
            context: read.context.map(str::to_owned),
        });
    }
    Ok((result + &text[copied..], found))
}
