//! Launch blocks and `@Deploy`: finds them, and the code that each stands before.

mod annotations;
mod comments;
pub mod region;

use std::collections::BTreeSet;

use pickglass_classfile::{ClassFile, Code, Instruction, InstructionIndex, Method};
use pickglass_program::around_host;
use pickglass_record::ContractFile;
use serde::{Deserialize, Serialize};

use crate::classes::{Classes, package};
use crate::fault::{Fault, Result};
use crate::java::{self, Java};
use comments::{Head, Position, Source};
use region::Region;

/// Where a launch block's probes go.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    pub class: String,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Place {
    /// Before a method, of whose parameters it reads these.
    Head {
        name: String,
        descriptor: String,
        parameters: Vec<usize>,
    },
    /// In a body, of whose local variables it reads these. A weaver may move that code to another
    /// method, so it is looked for again as the class loads.
    Body {
        region: Region,
        variables: Vec<String>,
    },
}

#[derive(Debug)]
pub struct Found {
    pub launch: Launch,
    pub file: String,
    pub java: Java,
    pub imports: Vec<Java>,
    pub is_static: bool,
    /// The name and Java type of each variable that it reads.
    pub variables: Vec<(String, String)>,
    /// The names of all that it could read.
    pub visible: Vec<String>,
    /// The context that its deployments give, unless they name one.
    pub site: String,
}

/// One `deploy` statement.
#[derive(Debug)]
pub struct Deployment {
    pub contract: usize,
    pub is_global: bool,
    pub policy: usize,
    pub context: Option<String>,
}

/// Whether a source file is worth a closer look.
pub fn may_launch(source: &str) -> bool {
    source.contains("@launch") || source.contains("Deploy") && source.contains("dev.pickglass.api")
}

pub fn find(
    file: &ContractFile,
    classes: &Classes,
    warnings: &mut Vec<Fault>,
) -> Result<Vec<Found>> {
    let source = Source::read(file);
    let name = file.path.rsplit('/').next();
    let is_own = |it: &&ClassFile| {
        package(it.name()) == source.package && it.source_file().ok().flatten() == name
    };
    let own = Vec::from_iter(classes.project.iter().filter(is_own));
    let mut found = annotations::find(&source, &own, classes);
    for (java, position) in source.blocks()? {
        match position {
            _ if own.is_empty() => {
                let title =
                    "this launch block is passed over: no compiled class comes from its file";
                warnings.push(Fault::new(java.line, title).in_file(&file.path));
            }
            Position::Head(head) => found.push(before_method(&source, java, &head, &own, classes)?),
            Position::Body(region) => found.push(in_body(&source, java, region, &own, classes)?),
        }
    }
    Ok(found)
}

fn before_method(
    source: &Source,
    java: Java,
    head: &Head,
    own: &[&ClassFile],
    classes: &Classes,
) -> Result<Found> {
    let mut methods = own
        .iter()
        .flat_map(|class| class.methods().iter().map(move |it| (*class, it)));
    let found = methods
        .by_ref()
        .filter(|(class, method)| head.fits(class, method));
    // A method of that name in a class within this one's body has its lines there too.
    let (class, method) = found
        .min_by_key(|it| it.0.name().len())
        .ok_or_else(|| no_code(java.line))?;
    Ok(at_head(
        source,
        java,
        &head.parameters,
        class,
        method,
        classes,
    ))
}

/// `names` are those of the last parameters, as a compiler puts its own before them.
fn at_head(
    source: &Source,
    java: Java,
    names: &[String],
    class: &ClassFile,
    method: &Method,
    classes: &Classes,
) -> Found {
    let types = Vec::from_iter(
        method
            .parsed_descriptor()
            .into_iter()
            .flat_map(|it| it.parameters()),
    );
    let code = method.code().ok().flatten().unwrap_or_default();
    let read = BTreeSet::from_iter(java::names(&java.text));
    let named = (types.len().saturating_sub(names.len())..types.len()).zip(names);
    let (parameters, variables) = named
        .filter(|(_, name)| read.contains(name.as_str()))
        .map(|(at, name)| {
            let signature = signature(method, &code, InstructionIndex(0), name);
            (
                at,
                (
                    name.clone(),
                    classes.spell(types[at].descriptor(), signature),
                ),
            )
        })
        .unzip();
    let (name, descriptor) = (method.name().to_owned(), method.descriptor().to_owned());
    Found {
        site: site(class, &name),
        launch: Launch {
            class: class.name().to_owned(),
            place: Place::Head {
                name,
                descriptor,
                parameters,
            },
        },
        file: source.path.to_owned(),
        java,
        imports: source.imports.clone(),
        is_static: method.access().is_static(),
        variables,
        visible: names.to_vec(),
    }
}

fn in_body(
    source: &Source,
    java: Java,
    region: Region,
    own: &[&ClassFile],
    classes: &Classes,
) -> Result<Found> {
    let placed = own
        .iter()
        .filter_map(|class| Some((*class, region.find(class).into_iter().next()?)));
    let (class, placed) = placed
        .min_by_key(|it| it.0.name().len())
        .ok_or_else(|| no_code(java.line))?;
    let (method, start) = (placed.method, placed.starts[0]);
    let read = BTreeSet::from_iter(java::names(&java.text));
    let visible = Vec::from_iter(
        placed
            .variables(start)
            .filter(|it| !matches!(it.name, "this" | "ajc$this")),
    );
    // Such a name would be taken for a field.
    let around = region
        .is_in_lambda
        .then(|| source.declared_before(*region.lines.start()));
    let is_lost = |name: &&str| read.contains(name) && visible.iter().all(|it| it.name != *name);
    if let Some(name) = around.into_iter().flatten().find(is_lost) {
        let title = format!("the lambda around this launch block does not capture `{name}`");
        return Err(Fault::new(java.line, title).on(name).with_help(format!(
            "use it in the lambda, or write `this.{name}` for a field"
        )));
    }
    let variables = Vec::from_iter(
        visible
            .iter()
            .filter(|it| read.contains(it.name))
            .map(|it| {
                (
                    it.name.to_owned(),
                    classes.spell(
                        it.descriptor,
                        signature(method, &placed.code, start, it.name),
                    ),
                )
            }),
    );
    let place = Place::Body {
        region,
        variables: variables.iter().map(|it| it.0.clone()).collect(),
    };
    Ok(Found {
        launch: Launch {
            class: class.name().to_owned(),
            place,
        },
        file: source.path.to_owned(),
        site: format!("{}:{}", site(class, method.name()), java.line),
        java,
        imports: source.imports.clone(),
        is_static: placed.this(start).is_none(),
        variables,
        visible: visible.iter().map(|it| it.name.to_owned()).collect(),
    })
}

/// With those of the methods to which the weaver has moved the body.
fn body_lines(class: &ClassFile, method: &Method) -> BTreeSet<u32> {
    let moved = format!("{}_aroundBody", method.name());
    let (mut lines, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let mut pending = vec![method];
    while let Some(part) = pending.pop() {
        let code = part.code().ok().flatten().unwrap_or_default();
        // Inlined advice has its aspect's lines.
        let own = code
            .lines
            .iter()
            .filter(|_| !part.name().ends_with("$advice"));
        lines.extend(own.map(|it| u32::from(it.line)));
        for instruction in &code.instructions {
            if let Instruction::Invoke { index, .. } = *instruction
                && let Ok(callee) = class.pool().member(index)
                && callee.name.starts_with(&moved)
                && seen.insert(callee.name)
            {
                pending.extend(class.find_method(callee.name, callee.descriptor));
            }
        }
    }
    lines
}

fn signature<'a>(
    method: &'a Method,
    code: &Code,
    at: InstructionIndex,
    name: &str,
) -> Option<&'a str> {
    let mut variables = code
        .local_variable_types
        .iter()
        .filter(|it| (it.start..it.end).contains(&at));
    let found = variables.find(|it| method.pool().utf8(it.name) == Ok(name))?;
    method.pool().utf8(found.descriptor).ok()
}

fn site(class: &ClassFile, method: &str) -> String {
    let method = around_host(method).unwrap_or(method);
    format!("{}.{method}", class.name().replace('/', "."))
}

fn no_code(line: u32) -> Fault {
    Fault::new(line, "no compiled code follows this launch block")
        .with_help("put it before a method or a statement, and compile with line numbers")
}
