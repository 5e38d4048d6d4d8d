//! Whole methods that are not in the source, though no flag says so.

use pickglass_classfile::{AccessFlags, ClassFile, FieldOp, Instruction, Method, PoolIndex};

pub const RECORD: &str = "java/lang/Record";

/// Needs only the class in hand, so that such methods also get no probes.
pub(crate) fn is_generated(class: &ClassFile, method: &Method) -> bool {
    method.access().is_bridge()
        || is_generated_class(class)
        || crate::kotlin::is_generated(class, method)
        || method.annotations().is_ok_and(say_generated)
        || is_enum_helper(class, method)
        || class.super_name() == Some(RECORD)
            && (is_record_object_method(class, method) || is_record_accessor(method))
}

pub(crate) fn is_generated_class(class: &ClassFile) -> bool {
    class.annotations().is_ok_and(say_generated)
}

/// Generators have no common annotation that reaches the class file, so each brings its own.
fn say_generated(annotations: Vec<&str>) -> bool {
    let mut simple_names = annotations.iter().map(|name| crate::simple_name(name));
    simple_names.any(|name| name.contains("Generated"))
}

/// JLS 8.9.3 forbids the author to declare these two.
fn is_enum_helper(class: &ClassFile, method: &Method) -> bool {
    class.access().is_enum()
        && match method.name() {
            "values" => method.descriptor().starts_with("()"),
            "valueOf" => method.descriptor().starts_with("(Ljava/lang/String;)"),
            _ => false,
        }
}

/// These are one `invokedynamic` of the same name, which the weaver may have moved to another method.
fn is_record_object_method(class: &ClassFile, method: &Method) -> bool {
    let is_its_call_site = |index: usize| {
        let site = class.pool().invoke_dynamic(PoolIndex(index as u16));
        let receiver = format!("(L{};", class.name());
        site.is_ok_and(|site| {
            site.name == method.name()
                && site.descriptor.strip_prefix(&receiver) == method.descriptor().get(1..)
        })
    };
    matches!(method.name(), "toString" | "hashCode" | "equals")
        && method.access().contains(AccessFlags::FINAL)
        && (1..class.pool().count()).any(is_its_call_site)
}

/// One that the author spelled out with the same body cannot be told apart.
fn is_record_accessor(method: &Method) -> bool {
    use Instruction::{Field, Load, Return};
    method.descriptor().starts_with("()")
        && method.code().ok().flatten().is_some_and(|code| {
            matches!(code.instructions[..], [Load { slot: 0, .. }, Field { op: FieldOp::GetField, index }, Return(_)]
                if method.pool().member(index).is_ok_and(|field| field.name == method.name()))
        })
}
