//! The calls that the weaver adds around advice, told by the name that the instruction gives.

use pickglass_classfile::{FieldType, MemberRef};

const RUNTIME: &str = "org/aspectj/runtime/";
pub(crate) const CLOSURE: &str = "org/aspectj/runtime/internal/AroundClosure";
pub(crate) const JOIN_POINT: &str = "org/aspectj/lang/JoinPoint";
const PROCEEDING_JOIN_POINT: &str = "org/aspectj/lang/ProceedingJoinPoint";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeaverCall {
    /// Fetches the aspect: the only one, or the one for the argument.
    AspectOf,
    /// Runs the join point from around advice that was not inlined.
    Proceed,
    /// Gives back a `ProceedingJoinPoint` for the closure that it is called on.
    LinkClosure,
    /// Takes the static part, `this`, the target and the arguments.
    MakeJoinPoint,
    /// Advice asks its join point for the executing object.
    GetThis,
    GetTarget,
    /// Counts control flows, binds aspects, boxes values.
    Bookkeeping,
}

impl WeaverCall {
    pub fn of(call: MemberRef) -> Option<Self> {
        let MemberRef { owner, name, .. } = call;
        if let Some(woven) = name.strip_prefix("ajc$") {
            let is_any = |words: &[&str]| words.iter().any(|word| woven.contains(word));
            return if woven.starts_with("around$") && woven.ends_with("proceed") {
                Some(Self::Proceed)
            } else if woven.ends_with("$localAspectOf") {
                Some(Self::AspectOf)
            } else {
                is_any(&["preClinit", "perObject", "perCflow", "createAspectInstance"])
                    .then_some(Self::Bookkeeping)
            };
        }
        match name {
            "proceed" if owner == PROCEEDING_JOIN_POINT => Some(Self::Proceed),
            "linkClosureAndJoinPoint" | "linkStackClosureAndJoinPoint" if owner == CLOSURE => {
                Some(Self::LinkClosure)
            }
            "aspectOf" if call.descriptor.ends_with(&format!(")L{owner};")) => Some(Self::AspectOf),
            "makeJP" if owner.starts_with(RUNTIME) => Some(Self::MakeJoinPoint),
            "getThis" if matches!(owner, JOIN_POINT | PROCEEDING_JOIN_POINT) => Some(Self::GetThis),
            "getTarget" if matches!(owner, JOIN_POINT | PROCEEDING_JOIN_POINT) => {
                Some(Self::GetTarget)
            }
            "hasAspect" => Some(Self::Bookkeeping),
            _ => (owner.starts_with(RUNTIME) || crate::closure_number(owner).is_some())
                .then_some(Self::Bookkeeping),
        }
    }
}

/// Whether whoever gets a value of this type can proceed with it.
pub fn can_proceed(parameter: FieldType) -> bool {
    matches!(
        parameter.class_name(),
        Some(CLOSURE | PROCEEDING_JOIN_POINT)
    )
}
