//! Puts what could not be measured into source terms, and counts the methods that it affects.

use pickglass_program::{
    Class, ClassIndex, MethodId, Position, Program, expected_source, source_path,
};
use pickglass_record::{Assertion, Run, Unmeasured};
use pickglass_report::Gap;
use pickglass_report::wire::Place;
use rustc_hash::FxHashSet;

use crate::sources::Sources;

pub(super) struct Gaps<'a> {
    pub(super) program: &'a Program<'a>,
    pub(super) sources: &'a Sources<'a>,
}

impl Gaps<'_> {
    /// The methods that somebody wrote. A lambda or a woven copy is part of its method.
    pub(super) fn method_count(&self) -> u32 {
        self.program
            .methods()
            .filter_map(|method| self.method_key(method))
            .collect::<FxHashSet<_>>()
            .len() as u32
    }

    /// What the agent could not probe for an analysis, and what no analysis can place.
    pub(super) fn of_run(&self, analysis: &str, run: &Run) -> Vec<Gap> {
        let unprobed = run
            .unmeasured
            .iter()
            .filter(|item| item.analysis == analysis);
        let unplaced = self.program.methods().filter_map(|method| {
            Some(self.of_method(analysis, method, self.program[method].problem.as_ref()?))
        });
        unprobed
            .map(|item| self.recorded(item))
            .chain(unplaced)
            .collect()
    }

    fn recorded(&self, item: &Unmeasured) -> Gap {
        let Some(name) = &item.method else {
            return self.of_class(&item.analysis, &item.class, &item.reason);
        };
        // The method may be in only one of several weavings of the class.
        let mut versions = self
            .program
            .classes()
            .filter(|&class| self.program[class].file.name() == item.class);
        match versions.find_map(|class| {
            self.program
                .method_named(class, &name.name, &name.descriptor)
        }) {
            Some(method) => self.of_method(&item.analysis, method, &item.reason),
            None => self.of_class(&item.analysis, &item.class, &item.reason),
        }
    }

    /// `name` is the internal one. A class that cannot be read counts as one method.
    pub(super) fn of_class(&self, analysis: &str, name: &str, reason: &str) -> Gap {
        let class = self.program.class_named(name);
        let methods = |class: ClassIndex| {
            self.program[class]
                .methods()
                .filter_map(|method| self.method_key(method))
                .collect()
        };
        Gap {
            class: name.replace('/', "."),
            member: None,
            key: name.to_owned(),
            analysis: analysis.to_owned(),
            at: self.place(
                name,
                class.and_then(|class| self.program[class].source.as_deref()),
                None,
            ),
            reason: reason.to_owned(),
            methods: class.map_or_else(|| vec![name.to_owned()], methods),
        }
    }

    /// The class that a method was written in, its name there, and its first line.
    fn describe(&self, id: MethodId) -> (&Class<'_>, &str, Option<u32>) {
        let program = self.program;
        let method = &program[id];
        let member = method.member.map(|member| &program[member]);
        let class = &program[member.map_or(method.class, |member| member.class)];
        let line = method
            .code
            .iter()
            .flat_map(|code| code.iter())
            .find_map(|(at, _)| program.line(id, at))
            .or_else(|| program.first_line(id));
        (
            class,
            member.map_or(method.info.name(), |member| &member.name),
            line,
        )
    }

    pub(super) fn of_method(&self, analysis: &str, id: MethodId, reason: &str) -> Gap {
        let (class, name, line) = self.describe(id);
        let key = self.method_key(id);
        Gap {
            class: class.file.name().replace('/', "."),
            member: Some(name.to_owned()),
            key: key.clone().unwrap_or_else(|| self.compiled_name(id)),
            analysis: analysis.to_owned(),
            at: self.place(class.file.name(), class.source.as_deref(), line),
            reason: reason.to_owned(),
            methods: key.into_iter().collect(),
        }
    }

    /// The member that holds a statement. It has the id that the member would have without probes.
    pub(super) fn at_position(&self, analysis: &str, position: Position, reason: &str) -> Gap {
        let member = &self.program[position.member];
        Gap {
            class: self.program[member.class].file.name().replace('/', "."),
            member: Some(member.name.clone()),
            key: member.key.clone(),
            analysis: analysis.to_owned(),
            at: self.sources.place(&member.file, position.line),
            reason: reason.to_owned(),
            methods: vec![member.key.clone()],
        }
    }

    /// `None` for a method that has no code, or that a compiler or the weaver made up.
    pub(super) fn method_key(&self, id: MethodId) -> Option<String> {
        let method = &self.program[id];
        if method.code.is_none() && method.problem.is_none() {
            return None;
        }
        match method.member {
            Some(member) => Some(self.program[member].key.clone()),
            None => method.problem.is_some().then(|| self.compiled_name(id)),
        }
    }

    fn compiled_name(&self, id: MethodId) -> String {
        let method = &self.program[id];
        format!(
            "{}.{}{}",
            self.program[method.class].file.name(),
            method.info.name(),
            method.info.descriptor()
        )
    }

    /// Where the class file does not say, the top of the file that Java would expect the class in.
    fn place(&self, class: &str, source: Option<&str>, line: Option<u32>) -> Place {
        self.sources
            .place(source.unwrap_or(&expected_source(class)), line.unwrap_or(1))
    }
}

/// The package's path and the file's name.
pub(super) fn source_of(line: &Assertion) -> String {
    let class = &line.class;
    (line.source_file.as_ref())
        .map_or_else(|| expected_source(class), |file| source_path(class, file))
}
