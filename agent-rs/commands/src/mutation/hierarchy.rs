//! The types that a pointcut's mutants may name: the program's, and above them the libraries'.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use pickglass_classfile::ClassFile;
use pickglass_mutation::aspects::Hierarchy;
use pickglass_program::{Program, closure_host};

use crate::scope::ClassIndex;

pub(super) struct Types<'a, F> {
    pub program: &'a Program<'a>,
    pub libraries: LazyCell<ClassIndex, F>,
}

impl<F: FnOnce() -> ClassIndex> Hierarchy for Types<'_, F> {
    fn supertypes(&self, class: &str) -> Option<Vec<String>> {
        match self.program.class_named(class) {
            Some(own) => Some(parents(self.program[own].file)),
            None => Some(parents(
                &ClassFile::parse(&self.libraries.bytes(class).ok()?).ok()?,
            )),
        }
    }

    fn subtypes(&self, class: &str) -> Vec<String> {
        let files = self.program.classes().map(|it| self.program[it].file);
        let direct = files
            .filter(|it| it.super_name() == Some(class) || it.interfaces().any(|it| it == class));
        let named = direct
            .filter(|it| it.enclosing_method() == Ok(None) && closure_host(it.name()).is_none());
        named
            .map(|it| it.name().to_owned())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}

fn parents(class: &ClassFile) -> Vec<String> {
    let all = class.super_name().into_iter().chain(class.interfaces());
    all.filter(|it| !it.contains("$ajc"))
        .map(str::to_owned)
        .collect()
}
