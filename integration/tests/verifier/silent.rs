//! A runtime whose probes do nothing, so that a JVM can boot from an instrumented `java.base`.

use std::collections::{BTreeMap, BTreeSet};

use pickglass_classfile::{ClassFile, FieldType, MethodDescriptor, ValueKind};

use super::hotspot::Classes;

const PACKAGE: &str = "java/lang/";

/// The source of each class that the probes in `classes` name, by its file's name.
pub fn sources(classes: &Classes) -> BTreeMap<String, String> {
    let mut methods = BTreeMap::from([("PickglassFrame".to_owned(), BTreeSet::new())]);
    for bytes in classes.values() {
        let class = ClassFile::parse(bytes).unwrap();
        for (_, member) in class.pool().members() {
            if let Some(owner) = member
                .owner
                .strip_prefix(PACKAGE)
                .filter(|it| it.starts_with("Pickglass"))
            {
                let own = methods.entry(owner.to_owned()).or_default();
                own.insert((member.name.to_owned(), member.descriptor.to_owned()));
            }
        }
    }
    let sources = methods.into_iter().map(|(class, methods)| {
        let body: String = methods
            .iter()
            .map(|(name, descriptor)| method(name, descriptor))
            .collect();
        let source = format!("package java.lang; public final class {class} {{ {body} }}");
        (format!("{PACKAGE}{class}.java"), source)
    });
    sources.collect()
}

fn method(name: &str, descriptor: &str) -> String {
    let descriptor = MethodDescriptor::parse(descriptor).unwrap();
    let parameters = descriptor
        .parameters()
        .enumerate()
        .map(|(at, it)| format!("{} p{at}", java(it)));
    let parameters = parameters.collect::<Vec<_>>().join(", ");
    let (result, body) = match descriptor.result() {
        None => ("void".to_owned(), ""),
        Some(result) if result.kind() == ValueKind::Reference => (java(result), "return null;"),
        Some(result) => (java(result), "return 0;"),
    };
    format!("public static {result} {name}({parameters}) {{ {body} }}\n")
}

fn java(field: FieldType) -> String {
    let primitive = || format!("{:?}", field.kind()).to_lowercase();
    field
        .class_name()
        .map_or_else(primitive, |name| name.replace('/', "."))
}
