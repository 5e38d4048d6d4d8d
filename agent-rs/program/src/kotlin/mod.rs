//! What the Kotlin compiler leaves in a class, as far as whole members and lines go.

mod source_map;

use pickglass_classfile::{ClassFile, Code, Method};

pub(crate) use self::source_map::SourceMap;

const COROUTINES: &str = "kotlin/coroutines/jvm/internal/";

pub(crate) fn is_kotlin(class: &ClassFile) -> bool {
    (class.annotations()).is_ok_and(|names| names.contains(&"kotlin/Metadata"))
}

/// Whether its fields are the saved state of a suspended function.
pub(crate) fn is_continuation(class: &ClassFile) -> bool {
    class
        .super_name()
        .is_some_and(|it| it.starts_with(COROUTINES))
}

/// Whether its methods are the body of a lambda, which no caller can name.
pub(crate) fn is_lambda(class: &ClassFile) -> bool {
    is_continuation(class) || class.super_name() == Some("kotlin/jvm/internal/Lambda")
}

/// The compiler gives no lines to what it makes up, such as a data class's `copy`. A class with
/// `$$inlined$` in its name is a copy of an object from an inline function, often a library's.
pub(crate) fn is_generated(class: &ClassFile, method: &Method) -> bool {
    let has_no_lines = || matches!(method.code(), Ok(Some(code)) if code.lines.is_empty());
    is_kotlin(class) && (class.name().contains("$$inlined$") || has_no_lines())
}

/// An inline function marks its own body with a local variable, as it does each copy.
pub(crate) fn is_inline(method: &Method, code: &Code) -> bool {
    code.local_variables.iter().any(|local| {
        let name = method.pool().utf8(local.name).unwrap_or_default();
        local.end == code.end() && name.strip_prefix("$i$f$") == Some(method.name())
    })
}

/// The field that holds a delegated property's delegate, and not its value.
pub(crate) fn is_delegate(field: &str) -> bool {
    field.ends_with("$delegate") || field.starts_with("$$delegate")
}

/// The first line at or after `from` that declares a property, or else the last before it.
pub(crate) fn property_line(source: &str, name: &str, from: u32) -> Option<u32> {
    let tokens = crate::tokens(source);
    let declarations = tokens
        .array_windows()
        .filter(|[keyword, word]| matches!(keyword.text, "val" | "var") && word.text == name);
    let lines = Vec::from_iter(declarations.map(|[_, word]| word.line));
    (lines.iter().find(|line| **line >= from).or(lines.last())).copied()
}
