//! The names by which advice probes call the Java runtime, whose methods describe them.

use pickglass_instrument::StaticMethod;

pub const HIT: &StaticMethod = &advice("hit", "(I)V");
pub const CALL: &StaticMethod = &advice("call", "(I)V");
pub const DEPTH: &StaticMethod = &advice("depth", "()I");
pub const AROUND: &StaticMethod = &advice("around", "(III)V");
pub const UNWIND: &StaticMethod = &advice("unwind", "(I)V");
pub const PROCEED: &StaticMethod = &advice("proceed", "(II)V");
pub const ENTER: &StaticMethod = &advice("enter", "(I)I");
pub const TOOK: &StaticMethod = &advice("took", "(II)V");

pub const NEXT_LINK: &StaticMethod = &spring(
    "next",
    "(Ljava/lang/Object;Ljava/lang/reflect/Method;Ljava/lang/Class;Ljava/util/List;I)I",
);
pub const INTERCEPTED: &StaticMethod = &spring("intercepted", "(I)V");
pub const RETURNED: &StaticMethod = &spring("returned", "(I)V");
pub const ADVISE: &StaticMethod = &spring("advise", "(Ljava/lang/Object;)V");

pub const PROXIED: &StaticMethod = &beans("proxied", "(Ljava/lang/Object;Ljava/lang/Object;)V");
pub const CHANGED: &StaticMethod = &beans("changed", "(Ljava/lang/Object;)V");
pub const ENTERED: &StaticMethod = &beans("entered", "(Ljava/lang/Object;I)V");

const fn advice(name: &'static str, descriptor: &'static str) -> StaticMethod {
    StaticMethod::new("java/lang/PickglassAdvice", name, descriptor)
}

const fn spring(name: &'static str, descriptor: &'static str) -> StaticMethod {
    StaticMethod::new("java/lang/PickglassSpring", name, descriptor)
}

const fn beans(name: &'static str, descriptor: &'static str) -> StaticMethod {
    StaticMethod::new("java/lang/PickglassBeans", name, descriptor)
}
