//! The methods of `PickglassContracts.java`, which describes them.

use pickglass_classfile::FieldType;
use pickglass_instrument::StaticMethod;

/// Where a probe stands, as in `PickglassEvent.java`.
pub const AT_CALL: i32 = 0;
pub const IN_CALLEE: i32 = 1;
/// At the call by which a method or constructor hands its work on to its superclass's or to another.
pub const AT_CHAINED_CALL: i32 = 2;

/// In place of the signature of the method that makes a call.
pub const UNKNOWN: i32 = -1;

const fn method(name: &'static str, descriptor: &'static str) -> StaticMethod {
    StaticMethod {
        owner: "java/lang/PickglassContracts",
        name,
        descriptor,
    }
}

pub const BEGIN: &StaticMethod = &method("begin", "(Ljava/lang/Object;IIIII)Ljava/lang/Object;");
pub const CONSTRUCTED: &StaticMethod = &method("constructed", "(Ljava/lang/Object;)V");
pub const ENTER: &StaticMethod = &method("enter", "(Ljava/lang/Object;)Ljava/lang/Object;");
pub const THROWN: &StaticMethod = &method("thrown", "(Ljava/lang/Object;Ljava/lang/Object;)V");
pub const LAUNCHING: &StaticMethod = &method(
    "launching",
    "(Ljava/lang/Object;Ljava/lang/Object;II)Ljava/lang/Object;",
);
pub const LAUNCH: &StaticMethod = &method(
    "launch",
    "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
);
pub const DESTROY: &StaticMethod = &method("destroy", "(Ljava/lang/Object;Ljava/lang/Object;)V");

/// The primitive types, in the order of the tables below. The last entry is for references.
const TYPES: &str = "ZBCSIJFD";

static WITH: [StaticMethod; 9] = [
    method("with", "(Ljava/lang/Object;Z)Ljava/lang/Object;"),
    method("with", "(Ljava/lang/Object;B)Ljava/lang/Object;"),
    method("with", "(Ljava/lang/Object;C)Ljava/lang/Object;"),
    method("with", "(Ljava/lang/Object;S)Ljava/lang/Object;"),
    method("with", "(Ljava/lang/Object;I)Ljava/lang/Object;"),
    method("with", "(Ljava/lang/Object;J)Ljava/lang/Object;"),
    method("with", "(Ljava/lang/Object;F)Ljava/lang/Object;"),
    method("with", "(Ljava/lang/Object;D)Ljava/lang/Object;"),
    method(
        "with",
        "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
    ),
];

static RETURNED: [StaticMethod; 9] = [
    method("returned", "(ZLjava/lang/Object;)V"),
    method("returned", "(BLjava/lang/Object;)V"),
    method("returned", "(CLjava/lang/Object;)V"),
    method("returned", "(SLjava/lang/Object;)V"),
    method("returned", "(ILjava/lang/Object;)V"),
    method("returned", "(JLjava/lang/Object;)V"),
    method("returned", "(FLjava/lang/Object;)V"),
    method("returned", "(DLjava/lang/Object;)V"),
    method("returned", "(Ljava/lang/Object;Ljava/lang/Object;)V"),
];

fn position(value: Option<FieldType>) -> usize {
    value
        .and_then(|it| TYPES.find(it.descriptor()))
        .unwrap_or(TYPES.len())
}

pub fn with(value: FieldType) -> &'static StaticMethod {
    &WITH[position(Some(value))]
}

/// For no type, it takes a reference.
pub fn returned(value: Option<FieldType>) -> &'static StaticMethod {
    &RETURNED[position(value)]
}

/// A digest of the parameter types in a method's descriptor.
pub fn overload(descriptor: &str) -> i32 {
    let parameters = descriptor.bytes().take_while(|it| *it != b')');
    parameters.fold(0, |hash: i32, it| {
        hash.wrapping_mul(31).wrapping_add(it.into())
    })
}
