//! The names in the program that are nearest to those a pointcut asks for.

use pickglass_aspectj::{Designator, Pointcut, Signature, TypePattern, wildcard};
use pickglass_program::{ClassIndex, Program, Shape, around_host, simple_name};
use strsim::jaro_winkler;

use crate::shadow::member_text;

const LISTED: usize = 3;

/// Below this, two names have little but a few letters in common.
const LEAST_LIKENESS: f64 = 0.5;

/// A name that is this much further off than the nearest is only a distraction.
const MOST_LAG: f64 = 0.15;

/// A name with its likeness, which is 1 if it fits.
type Candidate = (f64, String);

/// `classes` are those to look in.
pub fn nearest(program: &Program, classes: &[ClassIndex], pointcut: &Pointcut) -> Vec<String> {
    let wanted = pointcut
        .primitives()
        .into_iter()
        .filter(|(_, negated)| !negated);
    let (fitting, failing): (Vec<_>, Vec<_>) = wanted
        .map(|(primitive, _)| (primitive, candidates(program, classes, primitive)))
        .partition(|(_, found)| found.iter().any(|(likeness, _)| *likeness == 1.0));
    let mut found: Vec<_> = match failing.iter().all(|(_, found)| found.is_empty()) {
        false => failing.into_iter().flat_map(|(_, found)| found).collect(),
        // Every name exists, so the fault is in a modifier or a type, or in how they are combined.
        true => (fitting.into_iter())
            .filter(|(primitive, _)| matches!(primitive, Pointcut::Member(_, it) if !it.name.contains('*')))
            .flat_map(|(_, found)| found)
            .filter(|(likeness, _)| *likeness == 1.0)
            .collect(),
    };
    let best = found
        .iter()
        .map(|(likeness, _)| *likeness)
        .fold(0.0, f64::max);
    found.retain(|(likeness, _)| *likeness >= LEAST_LIKENESS.max(best - MOST_LAG));
    found.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    found.dedup();
    found
        .into_iter()
        .take(LISTED)
        .map(|(_, name)| name)
        .collect()
}

fn candidates(program: &Program, classes: &[ClassIndex], primitive: &Pointcut) -> Vec<Candidate> {
    let names = classes.iter().map(|&class| program[class].file.name());
    let dotted = |name: &str| name.replace('/', ".");
    let annotated = |name: &str| annotations(program, classes, name);
    match primitive {
        Pointcut::Typed { designator, name } if designator.starts_with('@') => annotated(name),
        Pointcut::Member(designator, signature) => {
            let mut wanted = signature.annotations.iter().map(|name| annotated(name));
            if let Some(near) = wanted.find(|near| near.iter().all(|(it, _)| *it < 1.0)) {
                return near;
            }
            let members = classes
                .iter()
                .flat_map(|&class| members(program, class, *designator));
            members
                .filter_map(|member| candidate(program, signature, member))
                .collect()
        }
        Pointcut::Within(pattern) | Pointcut::StaticInitialization(pattern) => names
            .map(|name| (type_likeness(program, pattern, name), dotted(name)))
            .collect(),
        Pointcut::Bean(pattern) => names
            .map(|name| {
                let (first, rest) =
                    simple_name(name).split_at(simple_name(name).ceil_char_boundary(1));
                first.to_lowercase() + rest
            })
            .map(|bean| (likeness(pattern, &bean), bean))
            .collect(),
        _ => Vec::new(),
    }
}

/// The annotations on the classes and their methods. Most share no more than a package with `name`.
fn annotations(program: &Program, classes: &[ClassIndex], name: &str) -> Vec<Candidate> {
    let wanted = TypePattern {
        name: Some(name.to_owned()),
        subtypes: false,
    };
    let on_methods = classes.iter().flat_map(|&class| program[class].methods());
    let on_methods = on_methods.map(|method| program[method].info.annotations());
    let all = (classes
        .iter()
        .map(|&class| program[class].file.annotations()))
    .chain(on_methods);
    let near = all.flat_map(Result::unwrap_or_default).filter_map(|used| {
        let likeness = match wanted.may_name(used) {
            true => 1.0,
            false => 0.99 * likeness(name.rsplit('.').next()?, simple_name(used)),
        };
        (likeness > 1.0 - 2.0 * MOST_LAG)
            .then(|| (likeness, format!("@{}", used.replace('/', "."))))
    });
    near.collect()
}

/// A class, a name and a descriptor.
type Member<'p> = (&'p str, &'p str, &'p str);

fn members<'p>(program: &'p Program, class: ClassIndex, designator: Designator) -> Vec<Member<'p>> {
    let file = program[class].file;
    let is_field = matches!(designator, Designator::Get | Designator::Set);
    let mut found: Vec<_> = match designator {
        // Only what some code uses can be a join point.
        Designator::Call | Designator::Get | Designator::Set => (file.pool().members())
            .map(|(_, member)| (member.owner, member.name, member.descriptor))
            .filter(|(owner, _, descriptor)| {
                descriptor.starts_with('(') != is_field && !owner.starts_with("org/aspectj/")
            })
            .collect(),
        _ => (program[class].methods().map(|method| &program[method]))
            .filter(|method| method.shape == Shape::Ordinary)
            .map(|method| (file.name(), method.info.name(), method.info.descriptor()))
            .collect(),
    };
    found.retain(|(_, name, _)| {
        !name.contains('$') && around_host(name).is_none() && *name != "<clinit>"
    });
    found
}

fn candidate(
    program: &Program,
    signature: &Signature,
    (class, name, descriptor): Member,
) -> Option<Candidate> {
    let name = if name == "<init>" { "new" } else { name };
    if signature.is_constructor() != (name == "new") {
        return None;
    }
    let parameters = pickglass_classfile::MethodDescriptor::parse(descriptor);
    let takes = signature.takes(parameters.map_or(0, |it| it.parameters().count()));
    let likeness = likeness(&signature.name, name)
        * type_likeness(program, &signature.declaring, class).powi(2)
        * if takes { 1.0 } else { 0.9 };
    Some((likeness, member_text(class, name, descriptor)))
}

/// The mean, over the pattern's parts, of each one's likeness to the nearest part of the name.
fn type_likeness(program: &Program, pattern: &TypePattern, class: &str) -> f64 {
    let lineage = program.class_named(class).map(|it| program.lineage(it));
    let mut lineage = lineage
        .into_iter()
        .flatten()
        .map(|it| program[it].file.name());
    if pattern.may_name(class) || lineage.any(|name| pattern.may_name(name)) {
        return 1.0;
    }
    let parts = pattern.name.iter().flat_map(|name| name.split('.'));
    let nearest =
        |part| (class.split(['/', '$']).map(|own| likeness(part, own))).fold(0.0, f64::max);
    let each: Vec<_> = parts
        .filter(|it| !matches!(*it, "" | "*"))
        .map(nearest)
        .collect();
    // The parts may all be there, in another order or at another depth.
    0.99 * each.iter().sum::<f64>() / each.len().max(1) as f64
}

fn likeness(pattern: &str, name: &str) -> f64 {
    match wildcard(pattern, name) {
        true => 1.0,
        false => {
            0.99 * jaro_winkler(
                &pattern.replace('*', "").to_lowercase(),
                &name.to_lowercase(),
            )
        }
    }
}
