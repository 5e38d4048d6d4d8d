//! A diagram's script. Lifelines are its fields. Each note of variables is an inner class of the
//! scope around it, so that Java's own rules decide what a name means.

use std::collections::BTreeSet;

use super::{Script, host};
use crate::classes::check::Checked;
use crate::classes::{Classes, OPEN_PACKAGES, Origin, package};
use crate::contract::{Contract, Piece};
use crate::java::{self, Java};
use pickglass_program::simple_name;

const RUN: &str =
    "java.lang.Object $run(int $piece, java.lang.Object $value) throws java.lang.Throwable";

/// `None` if the diagram has no Java.
pub fn write(
    number: usize,
    contract: &Contract,
    checked: &Checked,
    classes: &Classes,
) -> Option<Script> {
    contract.java().next()?;
    let anchor = anchor(checked, classes);
    let imports = imports(contract, checked, &anchor, classes);
    let mut script = Script::open(number, &anchor, (&contract.file, contract.line), &imports);
    script.add(contract.line, &helpers());

    // For each open scope, the body of its `$run` so far.
    let mut scopes = vec![String::new()];
    for (at, lifeline) in contract
        .lifelines
        .iter()
        .enumerate()
        .filter(|it| checked.are_read[it.0])
    {
        let (name, written) = (&lifeline.name, &lifeline.type_name);
        let spelled = match (&checked.types[at], written.find('<')) {
            (Some(class), None) => classes.spell_class(class),
            (Some(class), Some(open)) => {
                classes.source_name(class).unwrap_or_default() + &written[open..]
            }
            (None, _) => written.clone(),
        };
        script.add(lifeline.line, &format!("{spelled} {name};"));
        scopes[0] +=
            &format!("if ($piece == -2 - {at}) {{ {name} = $as({name}, $value); return null; }}\n");
    }
    let mut opened = Vec::new();
    for (at, piece) in contract.pieces.iter().enumerate() {
        let head = format!(
            "java.lang.Object ${at}(java.lang.Object $value) throws java.lang.Throwable {{"
        );
        if !matches!(piece, Piece::EndOfScope) {
            let run = scopes
                .last_mut()
                .expect("the diagram's own scope stays open");
            *run += &format!("if ($piece == {at}) return ${at}($value);\n");
        }
        match piece {
            Piece::Variables(java) => {
                let open = format!("$S{at} $s{at}; {head} $s{at} = new $S{at}(); return null; }}");
                script.wrap(
                    &format!("{open} class $S{at} {{ $S{at}() throws java.lang.Throwable {{}}"),
                    java,
                    ";",
                );
                scopes.push(String::new());
                opened.push(at);
            }
            Piece::EndOfScope => {
                let (start, run) = opened.pop().zip(scopes.pop()).expect("a scope is open");
                script.add(contract.line, &format!("{RUN} {{ {run} return null; }} }}"));
                let around = scopes
                    .last_mut()
                    .expect("the diagram's own scope stays open");
                *around += &format!(
                    "if ($piece > {start} && $piece < {at}) return $s{start}.$run($piece, $value);\n"
                );
            }
            Piece::Block(java) => {
                let open = format!(
                    "{head} $do{at}(); return null; }} void $do{at}() throws java.lang.Throwable {{"
                );
                script.wrap(
                    &open,
                    java,
                    if java.text.trim_end().ends_with([';', '}']) {
                        "}"
                    } else {
                        ";}"
                    },
                );
            }
            Piece::Guard(java) => script.wrap(
                &format!("{head} boolean $holds = ("),
                java,
                "); return $holds; }",
            ),
            Piece::Value(java) => script.wrap(&format!("{head} return ("), java, "); }"),
            Piece::Arguments(java) => script.wrap(
                &format!("{head} return new java.lang.Object[] {{"),
                java,
                "}; }",
            ),
            Piece::Store(java) => {
                let value = match checked.primitives.get(&at) {
                    Some(primitive) => format!("({primitive}) $value"),
                    None => format!("$as({}, $value)", java.text),
                };
                script.wrap(&head, java, &format!("= {value}; return null; }}"));
            }
        }
    }
    script.add(
        contract.line,
        &format!("{RUN} {{ {} return null; }} }}", scopes[0]),
    );
    script.vocabulary = vocabulary(contract, checked, classes);
    Some(script)
}

fn helpers() -> String {
    let (cover, enable, disable) = (host::COVER, host::ENABLE, host::DISABLE);
    let number = |name: &str| {
        format!(
            "static {name} $as({name} $old, java.lang.Object $value) {{ return $value instanceof java.lang.Character ? ({name}) (char) $value : ((java.lang.Number) $value).{name}Value(); }}\n"
        )
    };
    String::from_iter(["byte", "short", "int", "long", "float", "double"].map(number))
        + &format!(
            "static char $as(char $old, java.lang.Object $value) {{ return (char) $value; }}
            static boolean $as(boolean $old, java.lang.Object $value) {{ return (boolean) $value; }}
            static <$T> $T $as($T $old, java.lang.Object $value) {{ return ($T) $value; }}
            void cover(java.lang.String $name, java.lang.Object $value) {{ $host.apply({cover}, new java.lang.Object[] {{$name, $value}}); }}
            void enable(java.lang.String $policy) {{ $host.apply({enable}, $policy); }}
            void disable(java.lang.String $policy) {{ $host.apply({disable}, $policy); }}"
        )
}

/// The JVM lets a script use the classes that are not public only in its own package.
fn anchor(checked: &Checked, classes: &Classes) -> String {
    let types = checked.types.iter().zip(&checked.are_read);
    let types =
        types.filter_map(|(class, is_read)| Some((classes.get(class.as_ref()?)?, *is_read)));
    let usable = types.filter(|it| it.0.origin != Origin::Jdk);
    let best = usable.min_by_key(|(class, is_read)| {
        (class.is_public || !is_read, class.origin != Origin::Project)
    });
    let any = || classes.project.first().map(|it| it.name().to_owned());
    best.map(|it| it.0.name.clone())
        .or_else(any)
        .unwrap_or_default()
}

/// The diagram's own, and one for each class of the project that its Java names without a package.
fn imports(contract: &Contract, checked: &Checked, anchor: &str, classes: &Classes) -> Vec<Java> {
    let mut imports = contract.imports.clone();
    imports.extend(OPEN_PACKAGES.map(|package| Java::new(contract.line, &format!("{package}.*"))));
    let types = contract.lifelines.iter().map(|it| it.type_name.as_str());
    let texts = contract.java().map(|it| it.text.as_str()).chain(types);
    for name in BTreeSet::from_iter(texts.flat_map(java::names)) {
        let is_imported = contract
            .imports
            .iter()
            .any(|it| it.text.rsplit('.').next() == Some(name));
        let mut drawn = checked.types.iter().flatten().map(String::as_str);
        let found = match drawn.find(|it| simple_name(it) == name) {
            Some(class) => vec![class],
            None => classes.ending_in(name),
        };
        if let ([only], false) = (&found[..], is_imported)
            && let Some(class) = classes.get(only)
            && !package(only).is_empty()
            && (class.is_public || package(only) == package(anchor))
        {
            imports.extend(
                classes
                    .source_name(only)
                    .map(|it| Java::new(contract.line, &it)),
            );
        }
    }
    imports
}

fn vocabulary(contract: &Contract, checked: &Checked, classes: &Classes) -> Vec<String> {
    let mut words = Vec::from_iter(contract.lifelines.iter().map(|it| it.name.clone()));
    for piece in &contract.pieces {
        if let Piece::Variables(java) | Piece::Block(java) = piece {
            words.extend(java::declared(&java.text).into_iter().map(str::to_owned));
        }
    }
    for class in checked
        .types
        .iter()
        .flatten()
        .flat_map(|it| classes.lineage(it))
    {
        words.extend(class.member_names().map(|it| format!(".{it}")));
    }
    words
}
