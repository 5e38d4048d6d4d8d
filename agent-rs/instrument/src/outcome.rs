//! What a rewrite gives back.

use pickglass_classfile::MethodIndex;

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
    Undecodable(pickglass_classfile::Error),
    /// A fault in the analysis, not in the class.
    #[error("the probes do not fit the method: {0}")]
    InvalidPlan(&'static str),
}
