//! The program as its author wrote it: the hierarchy, control flow, and for each instruction its
//! source file, line and owner. The analyses share its knowledge of what compilers and the weaver
//! generate.
//!
//! This crate must not know about probes, runs or files. [`Flow`], [`Values`], [`Shape`],
//! [`field_touches`], [`may_write`] and [`may_return`] need only the class in hand, so they also
//! serve while classes load; [`Program`] needs all of the classes.

mod accesses;
mod accessors;
mod advice_calls;
mod constructors;
mod declarations;
mod error;
mod flow;
mod generators;
mod hierarchy;
mod hosts;
pub mod idioms;
mod kotlin;
mod members;
mod mentions;
mod model;
mod names;
mod outline;
mod returns;
mod shape;
mod tokens;
mod touches;
mod values;
mod variables;
mod weaver_calls;
mod wholes;
mod writes;

pub use accesses::Access;
pub use accessors::{Accessor, is_accessor_name};
pub use advice_calls::{BodyCall, PossibleAdvice, body_calls, may_be_advised, possible_advice};
pub use declarations::is_compiled_by_ajc;
pub use error::Error;
pub use flow::{Block, BlockId, Flow};
pub use hosts::lambda_target;
pub use members::{Member, MemberId, Owner, Position};
pub use model::{Class, ClassIndex, Method, MethodId, Program, SourceText, is_woven};
pub use names::{
    around_host, closure_host, closure_number, expected_source, primitive_name, simple_name,
    source_path,
};
pub use returns::may_return;
pub use shape::{AdviceKind, Shape, is_aspect, is_test};
pub use tokens::{Token, line_breaks, tokens};
pub use touches::{Route, Touch, field_touches};
pub use values::{Source, ValueId, Values};
pub use variables::{Variable, VariableId, is_state_field};
pub use weaver_calls::{WeaverCall, can_proceed};
pub use wholes::{Origin, Whole};
pub use writes::{Write, may_write};
