//! Reads from Spring's chains which advice applies to which method.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use pickglass_aspectj::{Designator, Pointcut};
use pickglass_program::{AdviceKind, MethodId, Program};
use pickglass_record::{Chain, Link, LinkKind, MemberName};

use crate::aspects::Aspects;
use crate::marks::Marks;
use crate::measure::Sighting;
use crate::shadow::{Kind, spot_in, spot_of};
use crate::{Advice, Attachment, JoinPoint, Residue, Signature, Standing};

/// How the class of each of Spring's interceptors ends, and the annotations that ask for it.
const ANNOTATED: [(&str, &[&str]); 5] = [
    ("/TransactionInterceptor", &["Transactional"]),
    (
        "/CacheInterceptor",
        &["Cacheable", "CachePut", "CacheEvict", "Caching"],
    ),
    ("/AsyncExecutionInterceptor", &["Async"]),
    ("/AbstractRetryInterceptor", &["Retryable"]),
    ("/AnnotationAwareRetryOperationsInterceptor", &["Retryable"]),
];

/// Each link, in the order in which those of one method run. `seen` are the chains of the proxies
/// that the tests made, which overrule the `declared` ones on order and on what a proxy exposes.
pub fn sightings<'r>(
    aspects: &mut Aspects,
    marks: &Marks<'r>,
    seen: &'r [Chain],
    declared: &'r [Chain],
) -> Vec<Sighting> {
    let mut by_method: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let stand_ins = stand_ins(aspects.program, seen);
    for (chains, is_seen) in [(seen, true), (declared, false)] {
        for chain in chains
            .iter()
            .filter(|it| is_seen || !stand_ins.contains(it.bean.as_str()))
        {
            by_method
                .entry(&chain.method)
                .or_default()
                .push((chain, is_seen));
        }
    }
    let mut sightings = Vec::new();
    for (name, mut chains) in by_method {
        chains.sort_by_key(|(chain, is_seen)| Reverse((*is_seen, chain.links.len())));
        let best = chains[0].1;
        let is_exposed =
            (chains.iter()).any(|(chain, is_seen)| *is_seen == best && chain.is_exposed);
        let method = find(aspects.program, name);
        let join_point = join_point(aspects, name, method);
        let is_private = method.is_some_and(|it| aspects.program[it].info.access().is_private());
        for (chain, is_seen) in chains {
            let bypasses = marks.bypasses(&chain.bean, name).iter().filter(|_| is_seen);
            let bypasses: Vec<_> = bypasses
                .map(|&(from, point)| (from.clone(), point))
                .collect();
            for (depth, link) in in_running_order(&chain.links) {
                if is_unasked(aspects, chain, link, method) {
                    continue;
                }
                let advice = advice(aspects, link, &join_point, method);
                if is_exposed
                    || !is_private && !bypasses.is_empty()
                    || method.is_some_and(|method| singles_out(aspects, link, &advice, method))
                {
                    sightings.push(Sighting {
                        advice,
                        join_point: join_point.clone(),
                        attachment: Attachment::Proxied(depth),
                        residues: Vec::from_iter(link.is_dynamic.then_some(Residue::Dynamic)),
                        marks: marks.of_link(name, link).to_vec(),
                        bypasses: bypasses.clone(),
                    });
                }
            }
        }
    }
    sightings
}

/// The classes of which the tests saw only subclasses as beans. A `@Bean` method may declare one.
fn stand_ins<'p>(program: &'p Program, seen: &[Chain]) -> BTreeSet<&'p str> {
    let beans: BTreeSet<_> = seen.iter().map(|chain| chain.bean.as_str()).collect();
    let classes = beans.iter().filter_map(|bean| program.class_named(bean));
    let ancestors = classes.flat_map(|class| program.lineage(class));
    let names = ancestors.map(|class| program[class].file.name());
    names.filter(|name| !beans.contains(name)).collect()
}

/// Whether it is a library's bean that asks for one of Spring's interceptors, as a Spring Data
/// repository does for a transaction.
fn is_unasked(aspects: &Aspects, chain: &Chain, link: &Link, method: Option<MethodId>) -> bool {
    let program = aspects.program;
    let asks = |words: &[&'static str], method: MethodId| {
        let of_class = program[program[method].class]
            .file
            .annotations()
            .unwrap_or_default();
        annotation_among(program, method, words).is_some()
            || (of_class.iter()).any(|it| words.contains(&it.rsplit('/').next().unwrap_or(it)))
    };
    (aspects.standing)(&chain.bean) == Standing::Library
        && annotations_for(link).is_some_and(|words| !method.is_some_and(|it| asks(words, it)))
}

/// Each with its depth in the chain.
fn in_running_order(links: &[Link]) -> impl Iterator<Item = (usize, &Link)> {
    let is_first = |it: &(usize, &Link)| matches!(it.1.kind, LinkKind::Before | LinkKind::Around);
    let links = links.iter().enumerate();
    let leaving = links.clone().rev().filter(move |link| !is_first(link));
    links.filter(is_first).chain(leaving)
}

fn find(program: &Program, name: &MemberName) -> Option<MethodId> {
    program.method_named(
        program.class_named(&name.class)?,
        &name.name,
        &name.descriptor,
    )
}

fn join_point(aspects: &Aspects, name: &MemberName, method: Option<MethodId>) -> JoinPoint {
    let MemberName {
        class,
        name,
        descriptor,
    } = name;
    JoinPoint {
        name: Kind::MethodExecution.name(class, name, descriptor),
        member: (
            format!("{class}.{name}{descriptor}"),
            format!("{}.{name}", class.replace('/', ".")),
        ),
        at: method.map_or_else(|| spot_in(class), |it| spot_of(aspects.program, it)),
        standing: (aspects.standing)(class),
        signature: Signature {
            declaring: class.clone(),
            name: name.clone(),
            descriptor: descriptor.clone(),
        },
    }
}

fn advice(
    aspects: &Aspects,
    link: &Link,
    join_point: &JoinPoint,
    advised: Option<MethodId>,
) -> Advice {
    let program = aspects.program;
    let kind = match link.kind {
        LinkKind::Before => AdviceKind::Before,
        LinkKind::After => AdviceKind::After,
        LinkKind::AfterReturning => AdviceKind::AfterReturning,
        LinkKind::AfterThrowing => AdviceKind::AfterThrowing,
        LinkKind::Around => AdviceKind::Around,
    };
    if let Some(method) = link.method.as_ref().and_then(|name| find(program, name)) {
        return aspects.advice(&link.aspect, method, kind);
    }
    let class = link.aspect.replace('/', ".");
    let (name, at) = match (annotations_for(link), &link.method) {
        (Some(words), _) => {
            let own = advised.and_then(|method| annotation_among(program, method, words));
            (
                format!("@{}", own.unwrap_or(words[0])),
                join_point.at.clone(),
            )
        }
        (None, Some(method)) => (format!("{class}.{}", method.name), spot_in(&method.class)),
        (None, None) => {
            let own = program.class_named(&link.aspect).into_iter();
            let mut methods = own.flat_map(|class| program[class].methods());
            let entry = methods.find(|&it| program[it].info.name() == "invoke");
            (
                class,
                entry.map_or_else(|| spot_in(&link.aspect), |it| spot_of(program, it)),
            )
        }
    };
    Advice {
        key: name.clone(),
        name,
        aspect: link.aspect.clone(),
        kind,
        at,
        standing: (aspects.standing)(&link.aspect),
        method: None,
    }
}

fn annotations_for(link: &Link) -> Option<&'static [&'static str]> {
    let is_springs = link.aspect.starts_with("org/springframework/");
    let mut known = ANNOTATED.iter().filter(|_| is_springs);
    known.find_map(|(end, words)| link.aspect.ends_with(end).then_some(*words))
}

fn annotation_among(
    program: &Program,
    method: MethodId,
    words: &[&'static str],
) -> Option<&'static str> {
    let annotations = program[method].info.annotations().unwrap_or_default();
    let has = |word: &&str| {
        annotations
            .iter()
            .any(|it| it.rsplit('/').next() == Some(word))
    };
    words.iter().copied().find(has)
}

/// Whether advice was meant for this very method, though the proxy cannot intercept it. A pointcut
/// that takes in a whole class is not meant for its helpers.
fn singles_out(aspects: &mut Aspects, link: &Link, advice: &Advice, method: MethodId) -> bool {
    let program = aspects.program;
    let info = program[method].info;
    let Some(own) = advice.method else {
        return match annotations_for(link) {
            Some(words) => annotation_among(program, method, words).is_some(),
            None => info.annotations().is_ok_and(|all| !all.is_empty()),
        };
    };
    let primitives = aspects
        .pointcut(&link.aspect, own)
        .iter()
        .flat_map(Pointcut::primitives);
    primitives.into_iter().any(|primitive| match primitive {
        (Pointcut::Typed { designator, .. }, false) => designator == "@annotation",
        (Pointcut::Member(Designator::Execution, signature), false) => {
            !signature.annotations.is_empty() || signature.name == info.name()
        }
        _ => false,
    })
}
