//! `@Deploy`, which means the same as a launch block before the method.

use pickglass_classfile::{ClassFile, InstructionIndex};
use pickglass_program::is_test;

use super::comments::Source;
use super::{Found, at_head, body_lines};
use crate::classes::Classes;
use crate::java::{self, Java};

const DEPLOY: &str = "dev/pickglass/api/Deploy";

pub fn find(source: &Source, own: &[&ClassFile], classes: &Classes) -> Vec<Found> {
    let mut found = Vec::new();
    for class in own {
        let for_all = class.annotation_text(DEPLOY, "value").ok().flatten();
        for method in class.methods().iter().filter(|it| !it.is_synthetic()) {
            let Some(code) = method.code().ok().flatten() else {
                continue;
            };
            let for_one = method.annotation_text(DEPLOY, "value").ok().flatten();
            for text in for_all
                .filter(|_| is_test(method))
                .into_iter()
                .chain(for_one)
            {
                let statements = java::split(text, ";")
                    .into_iter()
                    .filter(|it| !it.is_empty());
                let statements = String::from_iter(statements.map(|it| format!("deploy {it}; ")));
                let body = body_lines(class, method)
                    .into_iter()
                    .find(|it| *it > 1)
                    .unwrap_or(1);
                let java = Java::new(
                    line(source, text, body),
                    &statements.replace(['\r', '\n'], " "),
                );
                let mut parameters = Vec::from_iter(
                    code.local_variables
                        .iter()
                        .filter(|it| it.start == InstructionIndex(0)),
                );
                parameters.sort_by_key(|it| it.slot);
                let names = parameters
                    .iter()
                    .filter_map(|it| method.pool().utf8(it.name).ok());
                let names = Vec::from_iter(names.filter(|it| *it != "this").map(str::to_owned));
                found.push(at_head(source, java, &names, class, method, classes));
            }
        }
    }
    found
}

/// A class file has no line for an annotation. It is the nearest above the body that has its text.
fn line(source: &Source, text: &str, body: u32) -> u32 {
    let above = || (1..=body).zip(source.text.lines());
    let having = |wanted: &str| {
        above()
            .filter(|it| it.1.contains(wanted) && it.1.contains('@'))
            .last()
    };
    having(text)
        .or_else(|| having("Deploy"))
        .map_or(body, |it| it.0)
}
