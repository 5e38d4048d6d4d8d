//! How scripts reach private state. They are compiled against copies of the classes in which every
//! member is public. Each access that the real class would refuse then goes through a method handle.

use pickglass_classfile::{AccessFlags, ClassFile, FieldOp, FieldType, Instruction, InvokeKind};
use pickglass_classfile::{Constant, MemberRef, MethodDescriptor, PoolIndex, ValueKind};
use pickglass_instrument::{ClassPlan, Op, StaticMethod};

use crate::classes::{Classes, Origin, package};

const HANDLE: &StaticMethod = &StaticMethod {
    owner: "java/lang/PickglassScript",
    name: "handle",
    descriptor: "(Ljava/lang/Class;I)Ljava/lang/invoke/MethodHandle;",
};

/// The class file version of Java 17, for which scripts are compiled.
const VERSION: u16 = 61;
const OBJECT: &str = "Ljava/lang/Object;";

/// A member that a script reaches through a handle.
#[derive(Debug, PartialEq, Eq)]
pub struct Handle {
    pub usage: Usage,
    pub owner: String,
    pub name: String,
    pub descriptor: String,
}

/// In the order of `PickglassScript.java`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Read,
    Write,
    Call,
}

/// The copy of a class for the compiler. Constructors stay as they are, and a nested class gets
/// the access that the JVM gives it.
pub fn publish(class: &ClassFile) -> Vec<u8> {
    const ACCESS: u8 =
        (AccessFlags::PUBLIC.0 | AccessFlags::PRIVATE.0 | AccessFlags::PROTECTED.0) as u8;
    let mut bytes = class.bytes().to_vec();
    bytes[4..8].copy_from_slice(&u32::from(class.major_version().min(VERSION)).to_be_bytes());
    let mut set = |flags: usize, is_public: bool| {
        bytes[flags + 1] = bytes[flags + 1] & !ACCESS | u8::from(is_public);
    };
    let methods = class
        .methods()
        .iter()
        .filter(|it| !it.name().starts_with('<'));
    let fields = class.fields().iter().map(|it| it.access_offset());
    methods
        .map(|it| it.access_offset())
        .chain(fields)
        .for_each(|it| set(it, true));
    if let (Some(table), Ok(entries)) = (class.attribute("InnerClasses"), class.inner_classes()) {
        // JVMS 4.7.6: a count, then entries of three indices and the flags.
        for (at, entry) in entries.iter().enumerate() {
            set(
                table.offset + 2 + 8 * at + 6,
                entry.access.is_public() || entry.access.is_protected(),
            );
        }
    }
    bytes
}

/// Rewrites one of a script's classes, and adds to the script's handles.
pub fn reroute(
    bytes: &[u8],
    handles: &mut Vec<Handle>,
    classes: &Classes,
) -> Result<Vec<u8>, String> {
    let class = ClassFile::parse(bytes).map_err(|it| it.to_string())?;
    let mut indices = (1..class.pool().count()).map(|it| PoolIndex(it as u16));
    let own = indices.find(|it| class.pool().class_name(*it) == Ok(class.name()));
    let own = Instruction::LoadConstant {
        index: own.expect("a class names itself"),
        two_slots: false,
    };
    refuse_references(&class, classes)?;
    let mut plan = ClassPlan::new("scripts");
    for method in class.methods() {
        for (at, instruction) in method
            .code()
            .map_err(|it| it.to_string())?
            .unwrap_or_default()
            .iter()
        {
            let (usage, is_static, index) = match *instruction {
                Instruction::Field {
                    op: op @ (FieldOp::GetField | FieldOp::GetStatic),
                    index,
                } => (Usage::Read, op.is_static(), index),
                Instruction::Field { op, index } => (Usage::Write, op.is_static(), index),
                Instruction::Invoke { kind, index } if kind != InvokeKind::Special => {
                    (Usage::Call, kind == InvokeKind::Static, index)
                }
                _ => continue,
            };
            let member = class.pool().member(index).map_err(|it| it.to_string())?;
            let Some(handle) = hidden(member, usage, classes) else {
                continue;
            };
            let (mut operands, result) = shape(member.descriptor, usage);
            let own_package = package(class.name());
            if let Some(closed) = classes.closed_to(result, own_package) {
                return Err(format!(
                    "`{}` gives a `{closed}`, which is not public, and this Java runs in the package `{}`",
                    member.name,
                    own_package.replace('/', ".")
                ));
            }
            operands.splice(..0, (!is_static).then_some(OBJECT));
            let number = handles
                .iter()
                .position(|it| *it == handle)
                .unwrap_or_else(|| {
                    handles.push(handle);
                    handles.len() - 1
                });
            let plan = plan.method(method.index());
            let kind =
                |it: &str| FieldType::parse(it).map_or(ValueKind::Reference, FieldType::kind);
            let locals = Vec::from_iter(operands.iter().map(|it| plan.local(kind(it))));
            let mut ops = Vec::from_iter(locals.iter().rev().map(|it| Op::StoreExtra(*it)));
            ops.extend([
                Op::Plain(own.clone()),
                Op::Int(number as i32),
                Op::InvokeStatic(HANDLE),
            ]);
            ops.extend(locals.iter().map(|it| Op::LoadExtra(*it)));
            let erased = operands
                .iter()
                .map(|it| if it.len() > 1 { OBJECT } else { it });
            ops.push(Op::InvokeHandle(
                format!("({}){result}", String::from_iter(erased)).into(),
            ));
            plan.alternative(at, vec![Op::Int(1)], ops);
        }
    }
    let rewritten = pickglass_instrument::rewrite(&class, &[plan]).map_err(|it| it.to_string())?;
    match rewritten.dropped.first() {
        Some(dropped) => Err(dropped.reason.to_string()),
        None => Ok(rewritten.bytes),
    }
}

/// The JVM links a method reference itself, with no more access than the script's class has.
fn refuse_references(class: &ClassFile, classes: &Classes) -> Result<(), String> {
    let bootstraps = class.bootstrap_methods().map_err(|it| it.to_string())?;
    for argument in bootstraps.iter().flat_map(|it| &it.arguments) {
        if let Constant::MethodHandle(handle) = argument
            && handle.member.name != "<init>"
            && let Some(Handle { name, .. }) = hidden(handle.member, Usage::Call, classes)
        {
            return Err(format!(
                "`{name}` is not public, so `::{name}` must be written as a lambda"
            ));
        }
    }
    Ok(())
}

fn hidden(member: MemberRef, usage: Usage, classes: &Classes) -> Option<Handle> {
    let (owner, is_public) = classes
        .lineage(member.owner)
        .into_iter()
        .find_map(|class| {
            let members = if usage == Usage::Call {
                &class.methods
            } else {
                &class.fields
            };
            let found = members
                .iter()
                .find(|it| it.name == member.name && it.descriptor == member.descriptor)?;
            let is_public = found.access.is_public();
            Some((class, is_public))
        })?;
    (!is_public && owner.origin != Origin::Jdk).then(|| Handle {
        usage,
        owner: owner.name.clone(),
        name: member.name.to_owned(),
        descriptor: member.descriptor.to_owned(),
    })
}

/// The descriptors of the operands other than a receiver, and that of the result.
fn shape(descriptor: &str, usage: Usage) -> (Vec<&str>, &str) {
    match (usage, MethodDescriptor::parse(descriptor)) {
        (Usage::Call, Some(method)) => {
            let parameters = method.parameters().map(FieldType::descriptor);
            (
                parameters.collect(),
                method.result().map_or("V", FieldType::descriptor),
            )
        }
        (Usage::Write, _) => (vec![descriptor], "V"),
        _ => (Vec::new(), descriptor),
    }
}
