//! The names by which probes call the Java runtime.

use crate::StaticMethod;

/// Defined in `java.lang` by the boot loader, so that every loader and module sees it.
pub const CLASS: &str = "java/lang/PickglassProbes";

/// Takes a slot, and marks it as hit.
pub const HIT: &StaticMethod = &method("hit", "(I)V");
/// Takes a shadow's value and a row, and marks that pair as run.
pub const USE: &StaticMethod = &method("use", "(II)V");
/// Takes a receiver (or null) and a link, just after an access that is resolved at run time.
pub const ACCESS: &StaticMethod = &method("access", "(Ljava/lang/Object;I)V");
/// Opens a class initialiser.
pub const ENTER_INITIALIZER: &StaticMethod = &method("enterInitializer", "(I)V");
/// Closes a class initialiser, however it ends.
pub const LEAVE_INITIALIZER: &StaticMethod = &method("leaveInitializer", "(I)V");

const fn method(name: &'static str, descriptor: &'static str) -> StaticMethod {
    StaticMethod {
        owner: CLASS,
        name,
        descriptor,
    }
}
