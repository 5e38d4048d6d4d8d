//! What the compiled name of a class, a method or a type says.

/// With no package and no enclosing class.
pub fn simple_name(class: &str) -> &str {
    class.rsplit(['/', '$']).next().unwrap_or(class)
}

/// The path of a class's source `file` under its source root.
pub fn source_path(class: &str, file: &str) -> String {
    let package = &class[..class.rfind('/').map_or(0, |slash| slash + 1)];
    format!("{package}{file}")
}

/// The path at which Java would expect a class's source.
pub fn expected_source(class: &str) -> String {
    format!("{}.java", class.split('$').next().unwrap_or(class))
}

/// The C of a class `C$AjcClosureN`, which the weaver makes for around advice.
pub fn closure_host(class: &str) -> Option<&str> {
    Some(closure(class)?.0)
}

/// The N of a class `C$AjcClosureN`, which runs around body N - 1 of `C`.
pub fn closure_number(class: &str) -> Option<u32> {
    Some(closure(class)?.1)
}

/// What Java calls the primitive type of a descriptor.
pub fn primitive_name(descriptor: &str) -> Option<&'static str> {
    let names = [
        "byte", "char", "double", "float", "int", "long", "short", "boolean",
    ];
    (descriptor.len() == 1)
        .then(|| "BCDFIJSZ".find(descriptor))
        .flatten()
        .map(|at| names[at])
}

/// The `m` of a method `m_aroundBodyN`, to which the weaver has moved code, or of its inlined advice.
pub fn around_host(method: &str) -> Option<&str> {
    Some(method.split_once("_aroundBody")?.0)
}

fn closure(class: &str) -> Option<(&str, u32)> {
    let (host, number) = class.rsplit_once("$AjcClosure")?;
    Some((host, number.parse().ok()?))
}
