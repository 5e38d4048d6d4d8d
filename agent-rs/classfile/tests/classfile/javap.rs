//! Checks what instructions mean against `javap`. A mistake in the opcode table that the decoder
//! and the encoder share would survive any round trip.

use rustc_hash::FxHashSet;
use std::fs;

use pickglass_classfile::*;
use pickglass_testkit::{jdk, run};

fn letter(kind: impl std::fmt::Debug) -> String {
    match format!("{kind:?}").as_str() {
        "Reference" => "a".into(),
        name => name[..1].to_lowercase(),
    }
}

fn pick<T: PartialEq>(value: T, names: &[(T, &str)]) -> String {
    names.iter().find(|name| name.0 == value).unwrap().1.into()
}

#[rustfmt::skip]
fn relation(relation: Relation) -> String {
    use Relation::*;
    pick(relation, &[
        (Equal, "eq"), (NotEqual, "ne"), (Less, "lt"), (GreaterOrEqual, "ge"), (Greater, "gt"),
        (LessOrEqual, "le"),
    ])
}

/// The mnemonic and any literal operands, spelled as [`simplified`] spells `javap`'s.
#[rustfmt::skip]
fn spelled(instruction: &Instruction) -> String {
    use {ArithmeticOp::*, Comparison as Compared, Instruction::*};
    let text = match *instruction {
        Push(Literal::Null) => "aconst null".into(),
        Push(Literal::Int(value)) => format!("iconst {value}"),
        Push(Literal::Long(value)) => format!("lconst {value}"),
        Push(Literal::Float(value)) => format!("fconst {value}"),
        Push(Literal::Double(value)) => format!("dconst {value}"),
        LoadConstant { index, two_slots: false } => format!("ldc #{}", index.0),
        LoadConstant { index, two_slots: true } => format!("ldc2 #{}", index.0),
        Load { kind, slot } => format!("{}load {slot}", letter(kind)),
        Store { kind, slot } => format!("{}store {slot}", letter(kind)),
        Increment { slot, amount } => format!("iinc {slot} {amount}"),
        ArrayLoad(element) => format!("{}aload", letter(element)),
        ArrayStore(element) => format!("{}astore", letter(element)),
        Stack(op) => format!("{op:?}").replace('X', " x"),
        Arithmetic { op, kind } => letter(kind) + &pick(op, &[
            (Add, "add"), (Subtract, "sub"), (Multiply, "mul"), (Divide, "div"), (Remainder, "rem"),
            (Negate, "neg"), (ShiftLeft, "shl"), (ShiftRight, "shr"), (UnsignedShiftRight, "ushr"),
            (And, "and"), (Or, "or"), (Xor, "xor"),
        ]),
        Convert { from, to } => format!("{}2{}", letter(from), letter(to)),
        Compare(comparison) => pick(comparison, &[
            (Compared::Long, "lcmp"), (Compared::FloatLess, "fcmpl"), (Compared::FloatGreater, "fcmpg"),
            (Compared::DoubleLess, "dcmpl"), (Compared::DoubleGreater, "dcmpg"),
        ]),
        Branch { condition, .. } => match condition {
            Condition::Zero(each) => format!("if{}", relation(each)),
            Condition::Ints(each) => format!("if icmp{}", relation(each)),
            Condition::SameReference => "if acmpeq".into(),
            Condition::DifferentReference => "if acmpne".into(),
            Condition::Null => "ifnull".into(),
            Condition::NotNull => "ifnonnull".into(),
        },
        Goto(_) => "goto".into(),
        Switch(ref switch) => pick(switch.is_table, &[(true, "tableswitch"), (false, "lookupswitch")]),
        Return(kind) => format!("{}return", kind.map(letter).unwrap_or_default()),
        Throw => "athrow".into(),
        Field { op, index } => format!("{op:?} #{}", index.0),
        Invoke { kind, index } => format!("invoke{kind:?} #{}", index.0),
        InvokeDynamic(index) => format!("invokedynamic #{}", index.0),
        New(index) => format!("new #{}", index.0),
        NewPrimitiveArray(element) => format!("newarray {element:?}"),
        NewReferenceArray(index) => format!("anewarray #{}", index.0),
        NewMultiArray { index, dimensions } => format!("multianewarray #{} {dimensions}", index.0),
        CheckCast(index) => format!("checkcast #{}", index.0),
        InstanceOf(index) => format!("instanceof #{}", index.0),
        ref plain => format!("{plain:?}"),
    };
    text.to_lowercase()
}

/// One of `javap`'s lines without what the instruction's form, rather than its meaning, decides.
fn simplified(line: &str) -> Option<String> {
    let (offset, text) = line.split_once(": ")?;
    offset.trim().parse::<u32>().ok()?;
    let text = text
        .split("//")
        .next()?
        .replace("_w ", " ")
        .replace("_m1", " -1");
    let text = text.replace("bipush", "iconst").replace("sipush", "iconst");
    let mut words: Vec<_> = text
        .split([' ', '_', ','])
        .filter(|word| !word.is_empty())
        .collect();
    match words[0] {
        switch_case if switch_case.parse::<u32>().is_ok() => return None,
        "invokeinterface" | "invokedynamic" => words.truncate(2),
        jump if jump.starts_with("if") || jump.ends_with("switch") || jump == "goto" => {
            words.pop();
        }
        _ => {}
    }
    Some(words.join(" "))
}

#[test]
fn instructions_mean_what_javap_says() {
    let mut seen = FxHashSet::default();
    let mut chosen = Vec::new();
    // The first class to hold each instruction, so that every one in java.base is compared.
    for path in jdk().java_base_classes() {
        let bytes = fs::read(&path).unwrap();
        let class = ClassFile::parse(&bytes).unwrap();
        let bodies = class
            .methods()
            .iter()
            .filter_map(|each| each.code().unwrap());
        let instructions: Vec<_> = bodies.flat_map(|code| code.instructions).collect();
        let known = seen.len();
        seen.extend(instructions.iter().map(family));
        if seen.len() > known {
            chosen.push((path, instructions));
        }
    }
    assert!(seen.len() > 140, "{}", seen.len());
    let paths = chosen.iter().map(|(path, _)| path);
    let listing = run(jdk().tool("javap").args(["-c", "-p"]).args(paths)).stdout;
    let mut theirs = listing.lines().filter_map(simplified);
    for (path, instructions) in &chosen {
        for instruction in instructions {
            assert_eq!(Some(spelled(instruction)), theirs.next(), "{path:?}");
        }
    }
    assert_eq!(theirs.next(), None);
}

/// The instruction without its numeric operands.
fn family(instruction: &Instruction) -> Instruction {
    use Instruction::*;
    let mut family = instruction.clone();
    family.retarget(|_| InstructionIndex(0));
    match &mut family {
        Push(Literal::Int(value)) => *value = (*value).clamp(-2, 6),
        Load { slot, .. } | Store { slot, .. } => *slot = 0,
        Increment { slot, amount } => (*slot, *amount) = (0, (*amount).clamp(127, 128)),
        Switch(switch) => switch.cases.clear(),
        LoadConstant { index, .. } | Field { index, .. } | Invoke { index, .. } => index.0 = 0,
        InvokeDynamic(index) | New(index) | NewReferenceArray(index) => index.0 = 0,
        NewMultiArray { index, .. } | CheckCast(index) | InstanceOf(index) => index.0 = 0,
        _ => {}
    }
    family
}
