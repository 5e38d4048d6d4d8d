//! Tells the methods from which a test framework expects an exception.

use pickglass_classfile::{Code, Instruction, Method};

/// By JUnit 4's `expected` or its `ExpectedException` rule, or by TestNG's `expectedExceptions`.
pub fn expects_exception(method: &Method, code: &Code) -> bool {
    let elements = method.annotation_elements().unwrap_or_default();
    let sets_rule = |instruction: &Instruction| {
        matches!(*instruction, Instruction::Invoke { index, .. }
            if method.pool().member(index).is_ok_and(|it| it.owner == "org/junit/rules/ExpectedException"))
    };
    (elements.iter()).any(|name| matches!(*name, "expected" | "expectedExceptions"))
        || code.instructions.iter().any(sets_rule)
}
