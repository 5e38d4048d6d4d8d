//! The annotations of `org.aspectj.lang.annotation`, and Spring's `@Order`.

use std::ops::Range;

use super::members::Member;
use super::stream::Stream;
use super::strings::Constants;
use super::{
    Advice, AdviceKind, Declaration, Declared, NamedPointcut, Problem, Style, Type, Written,
};
use crate::Span;

struct Annotation<'t> {
    simple_name: &'t str,
    name: Span,
    whole: Span,
    /// Each with its name, where that is written, and the tokens of its value.
    elements: Vec<(&'t str, Option<Span>, Range<usize>)>,
}

impl<'t> Annotation<'t> {
    fn at(stream: &Stream<'t>, at: usize) -> Self {
        let open = stream.after_name(at + 1);
        let element = |item: Range<usize>| match stream.text(item.start + 1) {
            "=" => (
                stream.text(item.start),
                Some(stream.span(item.start..item.start + 1)),
                item.start + 2..item.end,
            ),
            _ => ("value", None, item),
        };
        Self {
            simple_name: stream.text(open - 1),
            name: stream.span(at + 1..open),
            whole: stream.span(at..stream.after_annotation(at)),
            elements: stream
                .items(stream.inside(open))
                .into_iter()
                .map(element)
                .collect(),
        }
    }

    fn value(&self, name: &str) -> Option<Range<usize>> {
        self.elements
            .iter()
            .find(|it| it.0 == name)
            .map(|it| it.2.clone())
    }

    fn element_name(&self, name: &str) -> Option<Span> {
        self.elements.iter().find(|it| it.0 == name)?.1.clone()
    }

    /// `None` if it has none, or an empty one.
    fn pointcut(&self, constants: &Constants) -> Result<Option<Written>, Problem> {
        let Some(value) = self.value("pointcut").or_else(|| self.value("value")) else {
            return Ok(None);
        };
        let gathered = constants.evaluate(value)?;
        let is_empty = gathered.text.trim().is_empty();
        (!is_empty)
            .then(|| Written::in_strings(gathered, self.whole.start))
            .transpose()
    }

    fn declaring(&self, kind: Declared) -> Declaration {
        Declaration {
            whole: self.whole.clone(),
            kind,
            pointcut: None,
        }
    }
}

fn annotations<'t>(stream: &Stream<'t>, member: &Member) -> Vec<Annotation<'t>> {
    member
        .annotations
        .iter()
        .map(|&at| Annotation::at(stream, at))
        .collect()
}

pub(super) fn read_header(
    constants: &Constants,
    header: &Member,
    found: &mut Type,
) -> Result<(), Problem> {
    let all = annotations(constants.stream, header);
    let Some(aspect) = all.iter().find(|it| it.simple_name == "Aspect") else {
        return Ok(());
    };
    found.is_aspect = true;
    for annotation in &all {
        let kind = match (annotation.simple_name, annotation.value("value")) {
            ("Order", Some(value)) => Declared::Order(constants.stream.span(value)),
            ("DeclarePrecedence", Some(value)) => {
                let list = constants.evaluate(value)?;
                let mut start = 0;
                let items = list.text.split(',').filter_map(|item| {
                    let end = start + item.trim_end().len();
                    start += item.len() + 1;
                    list.locate(&(end - item.trim().len()..end))
                });
                Declared::Precedence(items.collect())
            }
            _ => continue,
        };
        found.declarations.push(annotation.declaring(kind));
    }
    found.per_clause = aspect.pointcut(constants)?;
    Ok(())
}

pub(super) fn read_member(
    constants: &Constants,
    member: &Member,
    found: &mut Type,
) -> Result<(), Problem> {
    let stream = constants.stream;
    let open = stream
        .find(member.head.clone(), &["("])
        .filter(|&at| at > member.head.start);
    for annotation in annotations(stream, member) {
        let kind = match (annotation.simple_name, open) {
            ("Pointcut", Some(open)) => {
                found.pointcuts.push(NamedPointcut {
                    name: stream.text(open - 1).to_owned(),
                    formals: stream.formals(open),
                    definition: annotation.pointcut(constants)?,
                });
                continue;
            }
            _ if !found.is_aspect => continue,
            (name @ ("DeclareError" | "DeclareWarning"), _) => Declared::Message {
                keyword: annotation.name.clone(),
                is_error: name == "DeclareError",
            },
            ("DeclareAnnotation", _) => Declared::Annotation,
            (name, Some(open)) => {
                if let Some(kind) = AdviceKind::named(name)
                    && let Some(pointcut) = annotation.pointcut(constants)?
                {
                    found
                        .advice
                        .push(advice(stream, member, open, &annotation, kind, pointcut));
                }
                continue;
            }
            _ => continue,
        };
        found.declarations.push(annotation.declaring(kind));
    }
    Ok(())
}

fn advice(
    stream: &Stream,
    member: &Member,
    open: usize,
    annotation: &Annotation,
    kind: AdviceKind,
    pointcut: Written,
) -> Advice {
    Advice {
        kind,
        name: Some(stream.text(open - 1).to_owned()),
        whole: annotation.whole.clone(),
        keyword: annotation.name.clone(),
        formals: stream.formals(open),
        style: Style::Annotation {
            pointcut: annotation.element_name("pointcut"),
            binding: (annotation.element_name("returning"))
                .or_else(|| annotation.element_name("throwing")),
        },
        result: (kind == AdviceKind::Around).then(|| stream.joined(member.head.start..open - 1)),
        pointcut,
        body: stream.span(member.head.end..member.end),
    }
}
