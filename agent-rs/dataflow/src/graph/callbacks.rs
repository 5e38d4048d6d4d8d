//! What becomes of a value within its method: where a lambda is run, and whether it or a new
//! object may be kept for later.

use pickglass_classfile::{Instruction, InstructionIndex, InvokeKind, MemberRef};

use super::body::{Body, MERGED};

/// A pipeline of streams or comparators is followed through this many calls.
const MAX_PIPELINE: usize = 64;

/// The JDK's methods that run their argument before they return, and do not keep it.
const RUNS_AT_ONCE: [&str; 27] = [
    "binarySearch",
    "compute",
    "computeIfAbsent",
    "computeIfPresent",
    "filter",
    "flatMap",
    "forEach",
    "forEachRemaining",
    "getAndUpdate",
    "ifPresent",
    "ifPresentOrElse",
    "map",
    "max",
    "merge",
    "min",
    "or",
    "orElseGet",
    "orElseThrow",
    "removeIf",
    "replaceAll",
    "requireNonNull",
    "requireNonNullElseGet",
    "setAll",
    "sort",
    "toArray",
    "tryAdvance",
    "updateAndGet",
];

/// Whether a class is one of those whose objects carry lambdas on to a later call.
fn is_pipeline(class: &str) -> bool {
    class.starts_with("java/util/stream/") || class == "java/util/Comparator"
}

fn returns_pipeline(call: MemberRef) -> bool {
    let result = call
        .descriptor
        .rsplit_once(")L")
        .and_then(|(_, name)| name.strip_suffix(';'));
    is_pipeline(call.owner)
        && result.is_some_and(|name| is_pipeline(name) || name.ends_with("terator"))
}

fn runs_at_once(call: MemberRef) -> bool {
    is_pipeline(call.owner) && !returns_pipeline(call)
        || call.owner.starts_with("java/")
            && RUNS_AT_ONCE.contains(&call.name)
            && !returns_pipeline(call)
}

/// Whether a call may run a lambda that it is given. The rest of the JDK, and constructors, keep it.
pub fn may_run_arguments(call: MemberRef) -> bool {
    runs_at_once(call) || !call.owner.starts_with("java/") && call.name != "<init>"
}

impl Body<'_> {
    fn all_consumers(
        &self,
        producer: InstructionIndex,
        accepts: impl Fn(InstructionIndex, usize) -> bool,
    ) -> bool {
        self.consumers(producer).iter().all(|&(at, slot)| {
            (at, slot) != MERGED
                && (matches!(self.code[at], Instruction::Store { .. }) || accepts(at, slot))
        })
    }

    /// Whether a new object is only constructed, and has its fields read and written.
    pub fn stays_local(&self, allocation: InstructionIndex) -> bool {
        self.all_consumers(allocation, |at, slot| {
            slot == 0
                && match self.code[at] {
                    Instruction::Field { op, .. } => !op.is_static(),
                    _ => self
                        .call_at(at)
                        .is_some_and(|(_, call)| call.name == "<init>"),
                }
        })
    }

    /// Whether a value is only ever the receiver of calls.
    pub fn is_only_called(&self, producer: InstructionIndex) -> bool {
        self.all_consumers(producer, |at, slot| {
            slot == 0
                && self
                    .call_at(at)
                    .is_some_and(|(kind, _)| kind != InvokeKind::Static)
        })
    }

    /// Whether a lambda, whose one method has this name, cannot run after its method returns.
    pub fn is_run_here_only(&self, producer: InstructionIndex, name: &str, depth: usize) -> bool {
        self.all_consumers(producer, |at, slot| {
            self.call_at(at)
                .is_some_and(|(kind, call)| match returns_pipeline(call) {
                    true => depth < MAX_PIPELINE && self.is_run_here_only(at, "", depth + 1),
                    false => {
                        runs_at_once(call)
                            || slot == 0 && kind != InvokeKind::Static && call.name == name
                    }
                })
        })
    }

    /// The `invokedynamic` instructions among a call's operands, or within the pipelines there.
    pub fn lambdas_passed(&self, call: InstructionIndex) -> Vec<InstructionIndex> {
        let mut found = Vec::new();
        let mut pipeline = vec![call];
        for next in 0..MAX_PIPELINE {
            let Some(&at) = pipeline.get(next) else { break };
            for from in self
                .values
                .operands(at)
                .iter()
                .filter_map(|&operand| self.producer(operand))
            {
                if matches!(self.code[from], Instruction::InvokeDynamic(_)) {
                    found.push(from);
                } else if self
                    .call_at(from)
                    .is_some_and(|(_, call)| returns_pipeline(call))
                {
                    pipeline.push(from);
                }
            }
        }
        found
    }
}
