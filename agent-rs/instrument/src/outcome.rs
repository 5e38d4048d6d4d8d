//! What a rewrite gives back.

use pickglass_classfile::{Error, ErrorKind, MethodIndex};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewritten {
    pub bytes: Vec<u8>,
    /// By method, and for each method in the order of dropping.
    pub dropped: Vec<Dropped>,
}

/// One analysis's plan for one method, which was left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dropped {
    pub analysis: &'static str,
    pub method: MethodIndex,
    pub reason: DropReason,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DropReason {
    /// Names the part: the method's code, its locals, the constant pool and so on.
    #[error("with probes, {0} would pass the JVM's size limit")]
    TooLarge(&'static str),
    #[error("the method's code cannot be read: {0}")]
    Undecodable(Error),
    /// A fault in the analysis, not in the class.
    #[error("the probes do not fit the method: {0}")]
    InvalidPlan(&'static str),
}

/// Why one attempt at a method failed.
pub(crate) struct Failure {
    pub reason: DropReason,
    /// The position, among the method's plans, of the one at fault, if it is one alone.
    pub culprit: Option<usize>,
}

impl Failure {
    pub fn invalid(plan: usize, why: &'static str) -> Self {
        Failure {
            reason: DropReason::InvalidPlan(why),
            culprit: Some(plan),
        }
    }

    pub fn too_large(part: &'static str) -> Self {
        Failure {
            reason: DropReason::TooLarge(part),
            culprit: None,
        }
    }
}

/// For errors in writing, where a passed limit is the probes' doing.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.kind {
            ErrorKind::TooLarge(part) => Failure::too_large(part),
            _ => Failure {
                reason: DropReason::Undecodable(error),
                culprit: None,
            },
        }
    }
}
