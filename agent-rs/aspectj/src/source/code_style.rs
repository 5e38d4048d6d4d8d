//! AspectJ's own syntax.

use super::members::Member;
use super::stream::Stream;
use super::{
    Advice, AdviceKind, Declaration, Declared, NamedPointcut, Problem, Style, Type, Written,
};

const PER_CLAUSES: [&str; 5] = [
    "perthis",
    "pertarget",
    "percflow",
    "percflowbelow",
    "pertypewithin",
];

pub(super) fn read_header(
    stream: &Stream,
    header: &Member,
    found: &mut Type,
) -> Result<(), Problem> {
    if stream.text(header.head.start) == "aspect" {
        found.is_aspect = true;
        if let Some(start) = stream.find(header.head.clone(), &PER_CLAUSES) {
            found.per_clause = Some(Written::in_code(stream, start..header.head.end)?);
        }
    }
    Ok(())
}

pub(super) fn read_member(
    stream: &Stream,
    member: &Member,
    found: &mut Type,
) -> Result<(), Problem> {
    let head = &member.head;
    let colon = stream
        .find(head.clone(), &[":", "="])
        .filter(|&at| stream.text(at) == ":");
    match (stream.text(head.start), colon) {
        ("pointcut", _) if stream.is_word(head.start + 1) && stream.text(head.start + 2) == "(" => {
            let definition = colon.map(|colon| Written::in_code(stream, colon + 1..head.end));
            found.pointcuts.push(NamedPointcut {
                name: stream.text(head.start + 1).to_owned(),
                formals: stream.formals(head.start + 2),
                definition: definition.transpose()?,
            });
        }
        ("declare", Some(colon)) => found
            .declarations
            .extend(declaration(stream, member, colon)?),
        (_, Some(colon)) if found.is_aspect => found.advice.push(advice(stream, member, colon)?),
        _ => {}
    }
    Ok(())
}

fn declaration(
    stream: &Stream,
    member: &Member,
    colon: usize,
) -> Result<Option<Declaration>, Problem> {
    let word = member.head.start + 1;
    let kind = match stream.text(word) {
        "precedence" => {
            let items = stream.items(colon + 1..member.head.end).into_iter();
            Declared::Precedence(items.map(|item| stream.span(item)).collect())
        }
        "soft" => Declared::Soft,
        kind @ ("error" | "warning") => Declared::Message {
            keyword: stream.span(word..word + 1),
            is_error: kind == "error",
        },
        "@" => Declared::Annotation,
        _ => return Ok(None),
    };
    let second = stream
        .find(colon + 1..member.head.end, &[":"])
        .filter(|_| kind == Declared::Soft);
    let pointcut = second.map(|colon| Written::in_code(stream, colon + 1..member.head.end));
    Ok(Some(Declaration {
        whole: stream.span(member.start..member.end),
        kind,
        pointcut: pointcut.transpose()?,
    }))
}

fn advice(stream: &Stream, member: &Member, colon: usize) -> Result<Advice, Problem> {
    let head = &member.head;
    let keyword = (stream.find(head.start..colon, &["before", "after", "around"]))
        .filter(|&at| stream.text(at + 1) == "(" && stream.text(head.end) == "{")
        .ok_or_else(|| stream.problem(head.start, "advice is expected here, because of the `:`"))?;
    let after_formals = stream.after(keyword + 1);
    let kind = match (stream.text(keyword), stream.text(after_formals)) {
        ("before", _) => AdviceKind::Before,
        ("around", _) => AdviceKind::Around,
        (_, "returning") => AdviceKind::AfterReturning,
        (_, "throwing") => AdviceKind::AfterThrowing,
        _ => AdviceKind::After,
    };
    let has_clause = matches!(kind, AdviceKind::AfterReturning | AdviceKind::AfterThrowing);
    let list = Some(after_formals + 1).filter(|&at| has_clause && stream.text(at) == "(");
    let clause_end = list.map_or(after_formals + usize::from(has_clause), |at| {
        stream.after(at)
    });
    let end_of = |end: usize| stream.span(keyword..end).end;
    Ok(Advice {
        kind,
        name: None,
        whole: stream.span(member.start..member.end),
        keyword: stream.span(keyword..keyword + 1),
        formals: stream.formals(keyword + 1),
        style: Style::Code {
            clause: end_of(after_formals)..end_of(clause_end),
            binding: (list.filter(|&at| !stream.inside(at).is_empty()))
                .map(|at| stream.span(at - 1..at)),
        },
        result: (kind == AdviceKind::Around).then(|| stream.joined(head.start..keyword)),
        pointcut: Written::in_code(stream, colon + 1..head.end)?,
        body: stream.span(head.end..member.end),
    })
}
