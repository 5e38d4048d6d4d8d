//! The calls that taint puts into code outside the project: the JDK's reflection, and Mockito.

use pickglass_classfile::{ClassFile, Error, Instruction, Method, StackOp, ValueKind};
use pickglass_instrument::{ClassPlan, MethodPlan, Op};

use super::runtime;

const FIELD: &str = "java/lang/reflect/Field";
const MOCK_HANDLER: &str = "org/mockito/internal/handler/MockHandlerImpl";
const MOCK_MARKER: &str = "org/mockito/internal/invocation/InvocationMarker";

const INVOCATION: &str = "(Lorg/mockito/invocation/Invocation;";

pub fn is_hooked(class: &str) -> bool {
    matches!(class, FIELD | MOCK_HANDLER | MOCK_MARKER)
}

/// Adds the hooks of a class that has any.
pub fn add(class: &ClassFile, plan: &mut ClassPlan) -> Result<(), Error> {
    if !is_hooked(class.name()) {
        return Ok(());
    }
    let local = |slot| Op::LoadLocal(ValueKind::Reference, slot);
    for method in class.methods() {
        let (descriptor, is_static) = (method.descriptor(), method.access().is_static());
        match (class.name(), method.name()) {
            (FIELD, _) if !is_static && descriptor.starts_with("(Ljava/lang/Object;") => {
                accessor(method, plan.method(method.index()))?;
            }
            (MOCK_HANDLER, "handle") if !is_static && descriptor.starts_with(INVOCATION) => {
                (plan.method(method.index()))
                    .entry([local(1), Op::InvokeStatic(&runtime::MOCK_CALLED)]);
            }
            (MOCK_MARKER, "markVerified")
                if is_static
                    && descriptor
                        .strip_prefix(INVOCATION)
                        .is_some_and(|rest| rest.starts_with('L')) =>
            {
                (plan.method(method.index())).entry([
                    local(0),
                    local(1),
                    Op::InvokeStatic(&runtime::MOCK_VERIFIED),
                ]);
            }
            _ => {}
        }
    }
    Ok(())
}

/// Follows `Field.get`, `Field.set` and their kin where they have succeeded.
fn accessor(method: &Method, plan: &mut MethodPlan) -> Result<(), Error> {
    let operands = [0, 1].map(|slot| Op::LoadLocal(ValueKind::Reference, slot));
    let is_getter = method.name().starts_with("get") && method.access().is_public();
    for (at, instruction) in method.code()?.unwrap_or_default().iter() {
        let (value, hook) = match instruction {
            Instruction::Return(None) if method.name().starts_with("set") => {
                (None, &runtime::REFLECTIVE_SET)
            }
            Instruction::Return(Some(ValueKind::Reference)) if is_getter => {
                (Some(Op::Stack(StackOp::Dup)), &runtime::REFLECTIVE_GET)
            }
            Instruction::Return(Some(_)) if is_getter => (Some(Op::Null), &runtime::REFLECTIVE_GET),
            _ => continue,
        };
        plan.before(
            at,
            value
                .into_iter()
                .chain(operands.clone())
                .chain([Op::InvokeStatic(hook)]),
        );
    }
    Ok(())
}
