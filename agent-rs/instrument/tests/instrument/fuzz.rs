//! Damages real classes at random. Nothing may panic, and whatever is written must read back.

use std::fs;
use std::panic::catch_unwind;

use fastrand::Rng;
use pickglass_classfile::{ClassFile, Instruction};
use pickglass_instrument::{ClassPlan, rewrite};
use pickglass_testkit::{full, jdk};

use crate::jvm::fixtures;
use crate::plans::{everywhere, padding};

fn damage(original: &[u8], random: &mut Rng) -> Vec<u8> {
    let class = ClassFile::parse(original).unwrap();
    let bodies = class
        .methods()
        .iter()
        .filter_map(|each| each.attribute("Code"));
    // Most of a class is its pool's strings, where damage is dull, so favour the code.
    let mut regions: Vec<_> = bodies
        .map(|code| code.offset..code.offset + code.data.len())
        .collect();
    regions.push(0..original.len());
    let region = match random.u8(..3) {
        0 => 0..original.len(),
        _ => random.choice(regions).unwrap(),
    };
    let mut bytes = original.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(region.clone());
        bytes[at] = match random.u8(..5) {
            0 => random.choice([0, 1, 0x7F, 0x80, 0xFF]).unwrap(),
            1 => bytes[at].wrapping_add_signed(random.i8(-3..=3)),
            2 => bytes[at] ^ 1 << random.u8(..8),
            3 => original[random.usize(region.clone())],
            _ => random.u8(..),
        };
    }
    bytes
}

/// Pads one conditional until it needs widening, which is the only way into the simulation.
fn far(class: &ClassFile, random: &mut Rng) -> ClassPlan {
    let mut plan = ClassPlan::new("far");
    let mut branches = Vec::new();
    for method in class.methods() {
        let code = method.code().ok().flatten().unwrap_or_default();
        let found = code
            .iter()
            .filter(|each| matches!(each.1, Instruction::Branch { .. }));
        branches.extend(found.map(|(at, _)| (method.index(), at)));
    }
    if let Some((method, at)) = random.choice(branches) {
        plan.method(method).after(at, padding(33_000));
    }
    plan
}

/// Returns whether the class could be read.
fn exercise(bytes: &[u8], mut random: Rng) -> bool {
    let Ok(class) = ClassFile::parse(bytes) else {
        return false;
    };
    _ = (
        class.source_file(),
        class.inner_classes(),
        class.annotations(),
    );
    _ = (class.enclosing_method(), class.bootstrap_methods());
    _ = class.pool().members().count();
    class
        .fields()
        .iter()
        .for_each(|field| _ = field.annotations());
    for method in class.methods() {
        _ = method.annotations();
        let code = method.code().ok().flatten().unwrap_or_default();
        for (at, instruction) in code.iter() {
            _ = (code.line(at), instruction.stack_effect(class.pool()));
        }
    }
    let mut plans = vec![everywhere(&class)];
    if random.u8(..10) == 0 {
        plans.push(far(&class, &mut random));
    }
    let written = rewrite(&class, &plans).unwrap().bytes;
    let reread = ClassFile::parse(&written).unwrap();
    for (old, new) in class.methods().iter().zip(reread.methods()) {
        assert!(old.code().is_err() || new.code().is_ok(), "{old:?}");
    }
    true
}

#[test]
fn damaged_classes_are_refused_or_rewritten() {
    let mut paths = jdk().java_base_classes();
    paths.retain(|path| path.metadata().unwrap().len() < 6_000);
    let rounds = if full() { 200_000 } else { 20_000 };
    let behaviour = fixtures(true).join("Behaviour.class");
    let mut readable = 0;
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let path = match seed % 8 {
            0 => &behaviour,
            _ => random.choice(&paths).unwrap(),
        };
        let bytes = damage(&fs::read(path).unwrap(), &mut random);
        let outcome = catch_unwind(|| exercise(&bytes, random));
        readable += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}, {path:?}")));
    }
    assert!(readable > rounds / 2 && readable < rounds, "{readable}");
}
