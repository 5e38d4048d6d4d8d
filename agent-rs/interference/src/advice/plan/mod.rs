//! All that the simulation needs to know of a join point, in a form that many can share.

mod precedence;
mod spring;
mod summaries;

use pickglass_program::idioms::{Linkage, Operand};
use pickglass_program::{AdviceKind, MethodId, Program};

pub(super) use self::precedence::Declarations;
pub use self::precedence::suggestion;
pub(super) use self::summaries::{CacheUse, Summary};
use super::values::{Name, Types};
use super::{Applied, Attachment, JoinPoint};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Plan {
    pub descriptor: Name,
    pub is_proxied: bool,
    /// Whether `this` is the target, as at an execution.
    pub is_body: bool,
    /// `None` where the member is not the project's, or is a constructor.
    pub has_target: Option<bool>,
    /// The declaring class and the name, where the verdict hangs on them.
    pub member: Option<(Name, Name)>,
    pub advice: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Part {
    /// Such as `Audit.log`.
    pub name: Name,
    pub aspect: Name,
    pub kind: AdviceKind,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Body {
    Advice {
        method: MethodId,
        /// Spring tests this as the call goes in, even for advice that runs as it comes out.
        admission: Option<Linkage>,
        /// Spring keeps the arguments that it bound under the text of the pointcut.
        pointcut: Option<Name>,
        linkage: Linkage,
    },
    /// The `invoke` of a `MethodInterceptor`.
    Interceptor(MethodId),
    Summary(Summary),
}

impl Plan {
    pub fn of(join_point: &JoinPoint, types: &Types) -> Result<Self, String> {
        let sites = join_point
            .advice
            .iter()
            .filter_map(|it| match &it.attachment {
                Attachment::Woven(site) => Some(site),
                Attachment::Proxied { .. } => None,
            });
        let parts = join_point.advice.iter().map(|it| {
            let name = short_name(&it.name);
            let body = body(it, join_point, types).map_err(|cause| format!("`{name}` {cause}"))?;
            Ok(Part {
                name: name.into(),
                aspect: it.aspect.as_str().into(),
                kind: it.kind,
                body,
            })
        });
        let is_proxied = sites.clone().next().is_none();
        Ok(Self {
            descriptor: join_point.descriptor.as_str().into(),
            is_proxied,
            has_target: if is_proxied {
                Some(true)
            } else {
                has_target(join_point, types.program)
            },
            is_body: sites.clone().any(|it| it.is_body),
            member: None,
            advice: parts.collect::<Result<_, String>>()?,
        })
    }
}

/// The join point does not say whether its member is a field or a method, so both must agree.
fn has_target(join_point: &JoinPoint, program: &Program) -> Option<bool> {
    let JoinPoint {
        name, descriptor, ..
    } = join_point;
    let class = program
        .class_named(&join_point.declaring)
        .filter(|_| name != "<init>")?;
    let method = program.method_named(class, name, descriptor);
    let field = program[class]
        .file
        .fields()
        .iter()
        .find(|it| it.name() == name);
    match (
        method.map(|it| program[it].info.access().is_static()),
        field.map(|it| it.access().is_static()),
    ) {
        (Some(one), Some(other)) if one != other => None,
        (method, field) => method.or(field).map(|it| !it),
    }
}

fn body(advice: &Applied, join_point: &JoinPoint, types: &Types) -> Result<Body, &'static str> {
    let program = types.program;
    match (&advice.attachment, advice.method) {
        (Attachment::Woven(site), Some(method)) => {
            let linkage = program.linkage(site, method);
            let linkage = linkage.ok_or("is called in a way that could not be read")?;
            Ok(Body::Advice {
                method,
                admission: None,
                pointcut: None,
                linkage: spring::with_thrown_type(linkage, method, program),
            })
        }
        (Attachment::Proxied { is_dynamic, .. }, Some(method)) => {
            spring::body(method, *is_dynamic, advice, join_point, types)
        }
        (_, None) if advice.name.starts_with('@') => {
            Summary::of(advice, join_point, program).map(Body::Summary)
        }
        (_, None) => {
            let lineage = program
                .class_named(&advice.aspect)
                .map(|it| program.lineage(it));
            let descriptor = "(Lorg/aopalliance/intercept/MethodInvocation;)Ljava/lang/Object;";
            let invoke = lineage.and_then(|it| program.dispatch(&it, "invoke", descriptor));
            let invoke = invoke.filter(|_| advice.kind == AdviceKind::Around);
            invoke
                .map(Body::Interceptor)
                .ok_or("is neither an aspect's advice nor a `MethodInterceptor` of the project")
        }
    }
}

/// The arguments that advice takes where it applies.
pub(super) fn operands(linkage: &Linkage) -> Option<&[Operand]> {
    match linkage {
        Linkage::Applies(operands) => Some(operands),
        Linkage::Declines => None,
        Linkage::If(_, ways) => ways.iter().find_map(operands),
    }
}

/// `Audit.log` for `shop.Audit.log`.
fn short_name(name: &str) -> &str {
    name.rmatch_indices('.')
        .nth(1)
        .map_or(name, |(dot, _)| &name[dot + 1..])
}
