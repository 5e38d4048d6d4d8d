//! A pointcut's tree.

use crate::{Signature, TypePattern};

/// The designators that take a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Designator {
    Execution,
    Call,
    Get,
    Set,
    Initialization,
    PreInitialization,
    WithinCode,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pointcut {
    All(Vec<Pointcut>),
    Any(Vec<Pointcut>),
    Not(Box<Pointcut>),
    Member(Designator, Signature),
    Handler(TypePattern),
    StaticInitialization(TypePattern),
    AdviceExecution,
    Lock,
    Unlock,
    Within(TypePattern),
    /// `this`, `target` and the designators that begin with `@`: a type, or a parameter's name.
    Typed {
        designator: String,
        name: String,
    },
    /// Spring's `bean`, with its pattern.
    Bean(String),
    /// `cflow` or `cflowbelow`.
    Flow(Box<Pointcut>),
    /// A named pointcut, with the type that qualifies it.
    Reference {
        owner: Option<String>,
        name: String,
    },
    /// `args`, `@args` and `if`.
    Other,
}

impl Pointcut {
    /// Evaluates the operators, with `None` for a truth that is not known.
    pub fn judge(&self, primitive: &impl Fn(&Pointcut) -> Option<bool>) -> Option<bool> {
        let fold = |parts: &[Pointcut], decisive: bool| {
            let mut known = true;
            for part in parts {
                match part.judge(primitive) {
                    Some(truth) if truth == decisive => return Some(decisive),
                    truth => known &= truth.is_some(),
                }
            }
            known.then_some(!decisive)
        };
        match self {
            Self::All(parts) => fold(parts, false),
            Self::Any(parts) => fold(parts, true),
            Self::Not(inner) => inner.judge(primitive).map(|truth| !truth),
            _ => primitive(self),
        }
    }

    /// The primitives, in order, each with whether it is negated. Those inside `cflow` are included.
    pub fn primitives(&self) -> Vec<(&Pointcut, bool)> {
        let mut found = Vec::new();
        let mut waiting = vec![(self, false)];
        while let Some((pointcut, negated)) = waiting.pop() {
            match pointcut {
                Self::All(parts) | Self::Any(parts) => {
                    waiting.extend(parts.iter().rev().map(|part| (part, negated)));
                }
                Self::Not(inner) => waiting.push((inner, !negated)),
                Self::Flow(inner) => waiting.push((inner, negated)),
                _ => found.push((pointcut, negated)),
            }
        }
        found
    }

    /// Replaces each reference with what `find` gives for its owner and name.
    pub fn expand<E>(
        &mut self,
        find: &mut impl FnMut(Option<&str>, &str) -> Result<Pointcut, E>,
    ) -> Result<(), E> {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                parts.iter_mut().try_for_each(|part| part.expand(find))
            }
            Self::Not(inner) | Self::Flow(inner) => inner.expand(find),
            Self::Reference { owner, name } => {
                *self = find(owner.as_deref(), name)?;
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
