//! Do-nothing transforms over every class of `java.base` and `aspectjtools`.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use pickglass_classfile::{ClassFile, ClassWriter, Code, Instruction, Method};
use pickglass_testkit::{files_under, jdks, maven, versions};

fn for_each_class(mut check: impl FnMut(&ClassFile)) {
    static CORPUS: LazyLock<Vec<(PathBuf, Vec<u8>)>> = LazyLock::new(|| {
        let mut paths = files_under(&maven::unpacked(versions::ASPECTJ_TOOLS), "class");
        paths.extend(jdks().iter().flat_map(|jdk| jdk.java_base_classes()));
        let read = |path: PathBuf| (path.clone(), fs::read(path).unwrap());
        paths.into_iter().map(read).collect()
    });
    assert!(CORPUS.len() > 10_000);
    for (path, bytes) in CORPUS.iter() {
        check(&ClassFile::parse(bytes).unwrap_or_else(|error| panic!("{path:?}: {error}")));
    }
}

fn bodies<'a>(class: &'a ClassFile) -> impl Iterator<Item = (&'a Method<'a>, Code)> {
    class.methods().iter().filter_map(move |method| {
        let code = method.code();
        let code = code.unwrap_or_else(|error| panic!("{class:?} {method:?}: {error}"));
        Some((method, code?))
    })
}

#[test]
fn an_unedited_class_is_written_byte_for_byte() {
    for_each_class(|class| {
        assert!(
            ClassWriter::new(class).finish() == class.bytes(),
            "{class:?}"
        )
    });
}

#[test]
fn every_helper_reads_every_class() {
    for_each_class(|class| {
        let read_all = || {
            class.source_file()?;
            class.inner_classes()?;
            class.enclosing_method()?;
            class.bootstrap_methods()?;
            for field in class.fields() {
                field.annotations()?;
            }
            for method in class.methods() {
                method.annotations()?;
            }
            class.annotations()
        };
        assert_eq!(read_all().err(), None, "{class:?}");
    });
}

/// The instructions and the exception table of a `Code` attribute, as bytes.
fn raw_body<'a>(method: &'a Method, code: &Code) -> &'a [u8] {
    let data = method.attribute("Code").unwrap().data;
    let length = u32::from_be_bytes(data[4..8].try_into().unwrap()) as usize;
    &data[..8 + length + 2 + 8 * code.handlers.len()]
}

#[test]
fn every_method_survives_decoding_and_encoding() {
    let (mut methods, mut respelled) = (0, 0);
    for_each_class(|class| {
        let mut writer = ClassWriter::new(class);
        let originals: Vec<_> = bodies(class).collect();
        for (method, code) in &originals {
            writer.set_code(method, code).unwrap();
        }
        let bytes = writer.finish();
        let copy = ClassFile::parse(&bytes).unwrap();
        assert_eq!(copy.pool().count(), class.pool().count(), "{class:?}");
        assert_eq!(bodies(&copy).count(), originals.len());
        for ((method, code), (copied, recoded)) in originals.iter().zip(bodies(&copy)) {
            assert_eq!(*code, recoded, "{class:?} {method:?}");
            let (old, new) = (raw_body(method, code), raw_body(copied, &recoded));
            // The encoder picks the shortest form of an instruction, where a compiler may not have.
            assert!(old == new || new.len() < old.len(), "{class:?} {method:?}");
            methods += 1;
            respelled += usize::from(old != new);
        }
    });
    println!("{respelled} of {methods} methods got shorter instructions");
    assert!(respelled * 100 < methods);
}

/// Walks the code with our stack effects, and checks them against what the compiler wrote down.
fn check_stack_heights(method: &Method, code: &Code) -> Result<(), String> {
    let mut heights = vec![None; code.instructions.len()];
    let mut pending: Vec<_> = code.handlers.iter().map(|each| (each.handler, 1)).collect();
    pending.push((Default::default(), 0));
    while let Some((at, height)) = pending.pop() {
        let in_frame = code.frame(at);
        let in_frame = in_frame.map(|frame| frame.stack.iter().map(|each| each.slots()).sum());
        let earlier = heights[at.as_usize()].replace(height);
        if earlier.or(in_frame).is_some_and(|known| known != height) || height > code.max_stack {
            return Err(format!("height {height} at {at:?}"));
        }
        if earlier.is_none() {
            let effect = code[at].stack_effect(method.pool()).unwrap();
            let kept = height.checked_sub(effect.popped);
            let after = kept.ok_or_else(|| format!("underflow at {at:?}"))? + effect.pushed;
            pending.extend(code[at].targets().map(|target| (target, after)));
            match code[at] {
                Instruction::Jsr(_) => pending.push((at.next(), height)),
                ref other if other.falls_through() => pending.push((at.next(), after)),
                _ => {}
            }
        }
    }
    Ok(())
}

#[test]
fn stack_effects_agree_with_the_compilers_frames_and_limits() {
    for_each_class(|class| {
        for (method, code) in bodies(class) {
            assert_eq!(
                check_stack_heights(method, &code),
                Ok(()),
                "{class:?} {method:?}"
            );
        }
    });
}
