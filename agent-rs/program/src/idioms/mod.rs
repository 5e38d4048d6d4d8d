//! What compilers, the weaver and code generators add to the author's code.
//!
//! There is one small filter for each idiom. The weaver's run first, since it weaves into the
//! compiler's idioms too: `call(* *(..))` advises the `close()` of a try-with-resources. The
//! compilers' filters then match [steps](steps), which look the same woven or not.

mod authorship;
mod dead_code;
mod for_each;
mod generated_methods;
mod java;
mod kotlin;
mod reading;
mod steps;
mod woven;

pub use authorship::{Authorship, Edge, HandlerKind, Interception, Outcome, destinations};
pub use for_each::loop_plumbing;
pub(crate) use generated_methods::{RECORD, is_generated, is_generated_class};
pub use woven::{
    AdviceCall, Anchor, CallSite, Check, Linkage, Operand, Residue, Weave, advice_boundaries,
};
pub(crate) use woven::{
    hosts_of_unlinked_bodies, is_aspect_lookup, is_diverted_return, returned_local, stores_into,
};
