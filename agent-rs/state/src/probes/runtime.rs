//! The methods of the Java runtime that taint probes call. Their Java declarations describe them.

use pickglass_classfile::ValueKind;
use pickglass_instrument::StaticMethod;

pub const FRAME: &str = "java/lang/PickglassFrame";

/// In a descriptor here `O` is an object and `P` a frame.
macro_rules! descriptor {
    (($($parameter:tt)*) $result:tt) => {
        concat!("(", $(descriptor!(@ $parameter),)* ")", descriptor!(@ $result))
    };
    (@ O) => { "Ljava/lang/Object;" };
    (@ P) => { "Ljava/lang/PickglassFrame;" };
    (@ R) => { "Ljava/lang/reflect/Field;" };
    (@ $primitive:tt) => { stringify!($primitive) };
}

macro_rules! methods {
    ($class:literal { $($constant:ident = $name:ident($($parameter:tt)*) $result:tt;)* }) => {
        $(pub static $constant: StaticMethod = StaticMethod {
            owner: concat!("java/lang/Pickglass", $class),
            name: stringify!($name),
            descriptor: descriptor!(($($parameter)*) $result),
        };)*
    };
}

methods!("Labels" {
    UNION = union(I I) I;
    OUTPUT = output(I I P) I;
    STORED = stored(I P) I;
});
methods!("Taint" {
    ENTER_STATIC = enter(I I) P;
    ENTER = enter(O I I) P;
    CONSTRUCT = construct(I I) P;
    CONSTRUCTED = constructed(I P) I;
    INHERIT = inherit(P) V;
    INITIALIZE = initialize() P;
    TEST = test() V;
    PRIMITIVE_PARAMETER = parameter(P I) I;
    PARAMETER = parameter(O P I) I;
    LEAVE = leave(I P) V;
    LEAVE_WITH = leave(O I P) V;
});
methods!("Calls" {
    CALL_0 = call(P I I) V;
    CALL_1 = call(P I I I) V;
    CALL_2 = call(P I I I I) V;
    CALL_3 = call(P I I I I I) V;
    CALL_4 = call(P I I I I I I) V;
    OPERAND = operand(I P) V;
    MODEL = model(P I) V;
    ON = on(O P) V;
    INHERITED = inherited(O P) V;
    HOLD = hold(O P I) V;
    HOLD_INT = hold(I P I) V;
    START = start(P) V;
    RESULT = result(P) I;
    RESULT_WITH = result(O P) I;
    BUILT = built(O P) I;
    SPARED = spared(O I) V;
    SPARED_LOCAL = spared(I I) I;
});
methods!("Fields" {
    GET_STATIC = getStatic(I) I;
    PUT_STATIC = putStatic(I I) V;
    GET = get(O I) I;
    PUT = put(O I I) V;
    REFLECTIVE_GET = reflectiveGet(O R O) V;
    REFLECTIVE_SET = reflectiveSet(R O) V;
});
methods!("Arrays" {
    LOAD = load(O I) I;
    STORE = store(O I I) V;
});
methods!("Captures" {
    CAPTURE_INT = capture(I I I) V;
    CAPTURE_LONG = capture(J I I) V;
    CAPTURE_FLOAT = capture(F I I) V;
    CAPTURE_DOUBLE = capture(D I I) V;
    CAPTURE_REFERENCE = capture(O I I) V;
    CAPTURED_INT = captured(I I) I;
    CAPTURED_LONG = captured(J I) I;
    CAPTURED_FLOAT = captured(F I) I;
    CAPTURED_DOUBLE = captured(D I) I;
    CAPTURED_REFERENCE = captured(O I) I;
    BIND = bind(O O) V;
    PURE_REFERENCE = pure(O) V;
});
methods!("Checks" {
    CHECK = check(I I P I) V;
    AT = at(P I) V;
    GUARD = guard(I P) V;
});
methods!("Faults" {
    THROWN = thrown(O I P) V;
    CAUGHT = caught(O I I P) I;
    ESCAPED = escaped(O I I P) I;
});
methods!("Opaque" {
    ENTER_OPAQUE = enter(I I) P;
    SEES = sees(O P) V;
    LEAVE_OPAQUE = leave(P) V;
});
methods!("Mocks" {
    MOCK_CALLED = called(O) V;
    MOCK_VERIFIED = verified(O O) V;
});

/// By the number of operands.
pub static CALLS: [&StaticMethod; 5] = [&CALL_0, &CALL_1, &CALL_2, &CALL_3, &CALL_4];

/// Whether a method takes it that [`INHERIT`] has been called.
pub fn passes_pc_on(method: &'static StaticMethod) -> bool {
    let mut needy = CALLS.iter().copied().chain([&STORED]);
    needy.any(|it| std::ptr::eq(it, method))
}

/// What files a captured value's label, and what finds it again.
pub fn capture(kind: ValueKind) -> (&'static StaticMethod, &'static StaticMethod) {
    match kind {
        ValueKind::Int => (&CAPTURE_INT, &CAPTURED_INT),
        ValueKind::Long => (&CAPTURE_LONG, &CAPTURED_LONG),
        ValueKind::Float => (&CAPTURE_FLOAT, &CAPTURED_FLOAT),
        ValueKind::Double => (&CAPTURE_DOUBLE, &CAPTURED_DOUBLE),
        ValueKind::Reference => (&CAPTURE_REFERENCE, &CAPTURED_REFERENCE),
    }
}
