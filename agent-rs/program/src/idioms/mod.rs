//! What compilers, the weaver and code generators add to the author's code.

mod advice;
mod authorship;

use pickglass_classfile::{ClassFile, Method};

pub use advice::advice_calls;
pub use authorship::{Authorship, Edge, Outcome, destinations};

/// Whether a method that bears no mark of it is nevertheless not in the source.
pub(crate) fn is_generated(class: &ClassFile, method: &Method) -> bool {
    let says_generated = |names: Vec<&str>| {
        let simple = |name: &&str| name.rsplit(['/', '$']).next().map(str::to_owned);
        names
            .iter()
            .filter_map(simple)
            .any(|name| name.contains("Generated"))
    };
    class.annotations().is_ok_and(says_generated) || method.annotations().is_ok_and(says_generated)
}
