//! Every mutant of a program, as the report shows it and as it is run.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use pickglass_aspectj::source::{Declared, SourceFile};
use pickglass_classfile::ClassFile;
use pickglass_mutation::aspects::{self, Context};
use pickglass_mutation::{Group, Operator, java};
use pickglass_program::{MemberId, Program, is_compiled_by_ajc, line_breaks};
use pickglass_report::message::{Excerpt, Mark};
use pickglass_report::wire::{Mutant, MutantStatus, Place};
use pickglass_report::{Gap, Id};

use super::hierarchy::Types;
use crate::project::has_spring_aop;
use crate::scope::ClassIndex;
use crate::sources::Sources;
use crate::{Message, Project};

pub(super) struct Candidate {
    /// With no verdict yet.
    pub shown: Mutant,
    /// The key of its member. One member's mutants are judged together, in order.
    pub member: String,
    pub lines: RangeInclusive<u32>,
    pub body: Body,
}

pub(super) enum Body {
    Java(java::Mutant),
    /// With the position of its file in the catalogue.
    Aspect(usize, Box<aspects::Mutant>),
}

/// A source file that holds an aspect or a pointcut.
pub(super) struct AspectFile {
    pub path: PathBuf,
    /// As it is saved, line endings and all.
    pub text: String,
    pub syntax: SourceFile,
    /// All that were compiled from it.
    pub classes: Vec<String>,
    pub is_compiled_by_ajc: bool,
    pub is_woven: bool,
    pub is_read_by_spring: bool,
}

#[derive(Default)]
pub(super) struct Catalogue {
    pub candidates: Vec<Candidate>,
    pub files: Vec<AspectFile>,
    /// What has no mutants because it could not be read.
    pub problems: Vec<(Message, Gap)>,
}

pub(crate) fn ids(
    project: &Project,
    program: &Program,
    is_target: &dyn Fn(&str) -> bool,
) -> BTreeSet<Id> {
    let sources = Sources::new(project, &project.sources);
    let every: Vec<_> = Operator::all().collect();
    let catalogue = Catalogue::new(project, program, &sources, is_target, &every);
    catalogue.candidates.iter().map(|it| it.shown.id).collect()
}

fn shown(
    key: &str,
    operator: Operator,
    at: Place,
    class: &str,
    member: &str,
    description: &str,
) -> Mutant {
    Mutant {
        id: Id::of("mutant", &[key]),
        operator: operator.name().to_owned(),
        fault_types: operator
            .fault_types()
            .iter()
            .map(|&it| it.to_owned())
            .collect(),
        at,
        class: class.replace('/', "."),
        in_aspect: true,
        member: member.to_owned(),
        descriptor: None,
        description: description.to_owned(),
        diff: None,
        status: MutantStatus::Error,
        killed_by: Vec::new(),
        covered_by: None,
        tests_run: 0,
        reason: None,
        ignored: None,
    }
}

/// A source's path in places, its file, and its text as it is saved.
fn read_saved(
    project: &Project,
    sources: &Sources,
    name: &str,
) -> Option<(String, PathBuf, String)> {
    let shown = sources.get(name)?.path.clone();
    let path = crate::paths::clean(&project.root.join(&shown));
    let bytes = std::fs::read(&path).ok()?;
    let encoding = project.encoding_of(&path);
    Some((
        shown,
        path,
        encoding.decode_without_bom_handling(&bytes).0.into_owned(),
    ))
}

fn line_of(text: &str, offset: usize) -> u32 {
    1 + line_breaks(&text[..offset])
}

fn holds_pointcuts(class: &ClassFile) -> bool {
    class.methods().iter().any(|method| {
        method.name().starts_with("ajc$pointcut$")
            || (method.annotations().unwrap_or_default())
                .contains(&"org/aspectj/lang/annotation/Pointcut")
    })
}

impl Catalogue {
    pub fn new(
        project: &Project,
        program: &Program,
        sources: &Sources,
        is_target: &dyn Fn(&str) -> bool,
        operators: &[Operator],
    ) -> Self {
        let mut catalogue = Self::default();
        if operators.iter().any(|it| it.group() < Group::Java) {
            catalogue.add_aspects(project, program, sources, is_target, operators);
        }
        catalogue.add_java(project, program, sources, is_target, operators);
        catalogue
    }

    fn add_java(
        &mut self,
        project: &Project,
        program: &Program,
        sources: &Sources,
        is_target: &dyn Fn(&str) -> bool,
        operators: &[Operator],
    ) {
        let is_wanted = |member: MemberId| is_target(program[program[member].class].file.name());
        let mut mutants = java::mutants(program, sources, is_wanted, operators)
            .into_iter()
            .peekable();
        while let Some(name) = mutants.peek().map(|it| &program[it.at.member].file) {
            let of_file: Vec<_> =
                std::iter::from_fn(|| mutants.next_if(|it| program[it.at.member].file == *name))
                    .collect();
            let (path, _, text) = read_saved(project, sources, name).unwrap_or_default();
            // The edits go by Java's grammar.
            let is_java = name.ends_with(".java") || name.ends_with(".aj");
            let edits = java::edit(if is_java { &text } else { "" }, &of_file);
            for (mutant, edit) in of_file.into_iter().zip(edits) {
                let (member, line) = (&program[mutant.at.member], mutant.at.line);
                let class = &program[member.class];
                let descriptor = member
                    .key
                    .rfind('(')
                    .map(|start| member.key[start..].to_owned());
                self.candidates.push(Candidate {
                    shown: Mutant {
                        in_aspect: class.is_aspect,
                        descriptor,
                        diff: edit.map(|it| it.diff(&text, &path)),
                        ..shown(
                            &mutant.key,
                            mutant.operator,
                            sources.place(name, line),
                            class.file.name(),
                            &member.name,
                            &mutant.description,
                        )
                    },
                    member: member.key.clone(),
                    lines: line..=line,
                    body: Body::Java(mutant),
                });
            }
        }
    }

    fn add_aspects(
        &mut self,
        project: &Project,
        program: &Program,
        sources: &Sources,
        is_target: &dyn Fn(&str) -> bool,
        operators: &[Operator],
    ) {
        let mut by_source: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for class in program
            .classes()
            .filter(|&it| program.is_primary(it))
            .map(|it| &program[it])
        {
            by_source
                .entry(class.source.as_deref().unwrap_or(class.file.name()))
                .or_default()
                .push(class);
        }
        by_source.retain(|_, classes| {
            classes
                .iter()
                .any(|it| it.is_aspect || holds_pointcuts(it.file))
        });
        let is_woven = by_source.values().flatten().any(|it| it.is_woven);
        let has_spring = has_spring_aop(project.classpath.iter().cloned());
        let mut paths = Vec::new();
        for (name, classes) in by_source {
            let class = classes[0].file.name();
            let saved = read_saved(project, sources, name);
            let obstacle = match &saved {
                None => Some("its source was not found"),
                Some(_) if !is_woven && !has_spring => {
                    Some("neither a weaver nor Spring applies it in these tests")
                }
                Some(_) => None,
            };
            if let Some(reason) = obstacle.filter(|_| is_target(class)) {
                let message = Message::warning(format!(
                    "{} gets no aspect mutants: {reason}",
                    class.replace('/', ".")
                ));
                self.problems
                    .push((message, gap(class, 0, sources.place(name, 0), reason)));
            }
            let Some((shown, path, text)) = saved.filter(|_| obstacle.is_none()) else {
                continue;
            };
            let is_compiled_by_ajc =
                name.ends_with(".aj") || classes.iter().any(|it| is_compiled_by_ajc(it.file));
            let syntax = SourceFile::parse(&text);
            for (rank, problem) in syntax
                .problems
                .iter()
                .enumerate()
                .filter(|_| is_target(class))
            {
                let span = problem.offset..text.ceil_char_boundary(problem.offset + 1);
                let mark = Mark {
                    span,
                    label: problem.reason.clone(),
                    primary: true,
                };
                let excerpt = Excerpt::Text {
                    path: Some(shown.clone()),
                    text: text.clone(),
                    marks: vec![mark],
                };
                let message = Message::warning(
                    "this part of an aspect cannot be read, and gets no aspect mutants",
                )
                .at(excerpt);
                let at = sources.place(name, line_of(&text, problem.offset));
                self.problems
                    .push((message, gap(class, rank, at, &problem.reason)));
            }
            paths.push(shown);
            self.files.push(AspectFile {
                path,
                text,
                syntax,
                classes: classes.iter().map(|it| it.file.name().to_owned()).collect(),
                is_compiled_by_ajc,
                is_woven,
                is_read_by_spring: has_spring && !is_compiled_by_ajc,
            });
        }

        let types = Types {
            program,
            libraries: LazyCell::new(|| ClassIndex::open_class_path(&project.classpath)),
        };
        let orders: Vec<_> = self.files.iter().flat_map(orders).collect();
        for (number, (file, path)) in self.files.iter().zip(paths).enumerate() {
            let context = Context {
                text: &file.text,
                file: &file.syntax,
                hierarchy: &types,
                is_spring: !file.is_woven,
                orders: &orders,
            };
            for mutant in aspects::mutants(&context) {
                let class = &file.syntax.types[mutant.owner].name;
                if is_target(class) && operators.contains(&mutant.operator) {
                    let extent = mutant.edit.extent();
                    let lines = line_of(&file.text, extent.start)..=line_of(&file.text, extent.end);
                    let at = Place {
                        file: path.clone(),
                        line: *lines.start(),
                    };
                    self.candidates.push(Candidate {
                        shown: Mutant {
                            diff: Some(mutant.edit.diff(&file.text, &path)),
                            ..shown(
                                &mutant.key,
                                mutant.operator,
                                at,
                                class,
                                &mutant.member,
                                &mutant.description,
                            )
                        },
                        member: mutant.member_key.clone(),
                        lines,
                        body: Body::Aspect(number, Box::new(mutant)),
                    });
                }
            }
        }
    }
}

fn orders(file: &AspectFile) -> impl Iterator<Item = i32> {
    let declarations = file.syntax.types.iter().flat_map(|it| &it.declarations);
    declarations.filter_map(|it| match &it.kind {
        Declared::Order(value) => file.text[value.clone()].parse().ok(),
        _ => None,
    })
}

fn gap(class: &str, rank: usize, at: Place, reason: &str) -> Gap {
    Gap {
        class: class.replace('/', "."),
        member: None,
        key: format!("{class}#{rank}"),
        analysis: "mutation".to_owned(),
        at,
        reason: reason.to_owned(),
        methods: Vec::new(),
    }
}
