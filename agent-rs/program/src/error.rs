//! Why a method's code cannot be analysed.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    ClassFile(#[from] pickglass_classfile::Error),
    #[error("its operand stack is inconsistent, so the JVM would refuse it")]
    InconsistentStack,
    #[error("it has too many branches and local variables to trace")]
    TooComplex,
}
