//! The instructions of one method that may read or write a field, before any name is resolved.

use pickglass_classfile::{Code, ConstantPool, ElementKind, FieldOp, Instruction};
use pickglass_classfile::{InstructionIndex, InvokeKind, MemberRef};
use rustc_hash::FxHashMap;

use crate::variables::is_weavers_field;
use crate::{Error, Flow, Source, Values, is_accessor_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Field(FieldOp),
    /// A call whose name is an accessor's.
    Accessor(InvokeKind),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Touch<'a> {
    pub at: InstructionIndex,
    pub route: Route,
    /// The field, or the accessor.
    pub member: MemberRef<'a>,
    /// The stores into the array that this instruction fetches, as in `a[i] = v` or
    /// `a[i][j] += v`. Each writes the field. An array that passes through a local is not followed.
    pub element_writes: Vec<InstructionIndex>,
    /// Whether the array is fetched only to be stored into, which is no read of the field.
    pub is_store_only: bool,
}

/// In the order of the code.
pub fn field_touches<'a>(code: &Code, pool: &'a ConstantPool) -> Result<Vec<Touch<'a>>, Error> {
    let mut touches = Vec::new();
    let mut stores_elements = false;
    for (at, instruction) in code.iter() {
        let (route, index) = match *instruction {
            Instruction::Field { op, index } => (Route::Field(op), index),
            Instruction::Invoke { kind, index } => (Route::Accessor(kind), index),
            _ => {
                stores_elements |= matches!(instruction, Instruction::ArrayStore(_));
                continue;
            }
        };
        let member = pool.member(index)?;
        if match route {
            Route::Field(_) => !is_weavers_field(member.name),
            Route::Accessor(_) => is_accessor_name(member.name),
        } {
            touches.push(Touch {
                at,
                route,
                member,
                element_writes: Vec::new(),
                is_store_only: false,
            });
        }
    }
    if stores_elements && touches.iter().any(fetches_array) {
        find_element_writes(
            code,
            &Values::new(code, pool, &Flow::new(code))?,
            &mut touches,
        );
    }
    Ok(touches)
}

/// A field of type `T[]` erases to an array too; one of type `T` or `Object` is never an array field.
fn fetches_array(touch: &Touch) -> bool {
    match touch.route {
        Route::Field(op) => !op.is_write() && touch.member.descriptor.starts_with('['),
        Route::Accessor(_) => touch.member.descriptor.contains(")["),
    }
}

fn find_element_writes(code: &Code, values: &Values, touches: &mut [Touch]) {
    let producer = |value| match values.source(value) {
        Source::Instruction(at) => Some(at),
        _ => None,
    };
    let array_of = |at| values.operands(at).first().copied().and_then(producer);
    let mut consumers: FxHashMap<InstructionIndex, u32> = FxHashMap::default();
    for (at, instruction) in code.iter() {
        if !matches!(
            instruction,
            Instruction::Stack(_) | Instruction::CheckCast(_)
        ) {
            for produced in values.operands(at).iter().copied().filter_map(producer) {
                *consumers.entry(produced).or_default() += 1;
            }
        }
    }
    for (store, instruction) in code.iter() {
        if !matches!(instruction, Instruction::ArrayStore(_)) {
            continue;
        }
        let chain = std::iter::successors(array_of(store), |&at| match code[at] {
            Instruction::ArrayLoad(ElementKind::Reference) => array_of(at),
            _ => None,
        });
        let Some(fetch) = chain.clone().last() else {
            continue;
        };
        if let Ok(found) = touches.binary_search_by_key(&fetch, |touch| touch.at)
            && fetches_array(&touches[found])
        {
            touches[found].element_writes.push(store);
            touches[found].is_store_only = chain.clone().all(|at| consumers[&at] == 1);
        }
    }
}
