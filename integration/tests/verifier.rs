//! Every class of `java.base` and of `aspectjtools` passes HotSpot's verifier with its probes in.

mod verifier {
    pub mod hotspot;
    mod silent;
}

use std::fs;
use std::path::Path;

use pickglass_classfile::{ClassFile, Instruction, InstructionIndex, StackOp, ValueKind};
use pickglass_commands::settings::StateSettings;
use pickglass_dataflow::{LoaderId, Role, Tracker};
use pickglass_instrument::{ClassPlan, DropReason, Op, rewrite};
use pickglass_lines::Probes;
use pickglass_record::ClassId;
use pickglass_state::{Obstacle, Project, Tracer};
use pickglass_testkit::{files_under, full, jdk, jdks, maven, versions};
use verifier::hotspot::{Classes, Loader, Verdict, unverified};

/// JDK 17 lets these pass by name, whatever its options say. JDK 25 verifies them.
const EXEMPT_IN_OLDER_JDKS: [&str; 4] = [
    "java/lang/Class",
    "java/lang/Object",
    "java/lang/String",
    "java/lang/Throwable",
];

const REFLECTION: &str = "jdk/internal/reflect/";

fn read(folder: &Path) -> Classes {
    let mut classes = Classes::new();
    for path in files_under(folder, "class") {
        let bytes = fs::read(path).unwrap();
        let class = ClassFile::parse(&bytes).unwrap();
        if !class.access().is_module() {
            classes.insert(class.name().to_owned(), bytes.clone());
        }
    }
    classes
}

struct Whole<'a>(&'a Classes);

impl Project for Whole<'_> {
    /// The collections stay a library, so that calls to them get the probes that models need.
    fn has(&self, class: &str) -> bool {
        self.0.contains_key(class)
            && !class.starts_with("java/util/")
            && !class.starts_with("java/lang/")
    }

    fn bytes(&self, class: &str) -> Option<Vec<u8>> {
        self.0.get(class).cloned()
    }
}

/// Applies the agent's own plans, as if all the classes were one project's, and then `more`.
fn instrumented(classes: &Classes, more: impl Fn(&ClassFile, ClassId) -> ClassPlan) -> Classes {
    let (mut probes, mut tracker) = (Probes::default(), Tracker::default());
    let mut tracer = Tracer::new(StateSettings::default().models().unwrap());
    let in_project = |name: &str| classes.contains_key(name);
    let (mut results, mut dropped) = (Classes::new(), Vec::new());
    for (id, (name, bytes)) in (0..).map(ClassId).zip(classes) {
        let class = ClassFile::parse(bytes).unwrap();
        let dataflow = tracker.plan(&class, Role::Measured(id), &[LoaderId(0)], &in_project);
        // Every seventh class stands for a test, and of the others some methods get only brackets.
        let role = match id.0 % 7 {
            0 => pickglass_state::Role::Test,
            _ => pickglass_state::Role::Measured(id),
        };
        let mut taint = tracer.plan(&class, role, 0, &Whole(classes));
        let mut bracketed: Vec<_> = taint
            .plan
            .methods
            .keys()
            .copied()
            .skip(9)
            .step_by(10)
            .collect();
        bracketed
            .iter()
            .for_each(|method| _ = taint.plan.methods.remove(method));
        for (method, obstacle) in taint.obstacles {
            assert_eq!(obstacle, Obstacle::Subroutine, "{name}");
            bracketed.push(method);
        }
        let mut plans = [
            tracer.bracket(&class, &bracketed, &Whole(classes)),
            probes.plan(&class, id).unwrap(),
            dataflow.unwrap(),
            taint.plan,
            more(&class, id),
        ];
        if name == "java/lang/Object" {
            // Were this method not empty, every object would need finalising, even a finaliser.
            let finalize = class.find_method("finalize", "()V").unwrap().index();
            plans
                .iter_mut()
                .for_each(|plan| _ = plan.methods.remove(&finalize));
        }
        let result = rewrite(&class, &plans).unwrap();
        for each in result.dropped {
            let method = class.method(each.method).unwrap().name();
            let line = format!("{} in {name}.{method}: {}", each.analysis, each.reason);
            assert!(matches!(each.reason, DropReason::TooLarge(_)), "{line}");
            dropped.push(line);
        }
        results.insert(name.clone(), result.bytes);
    }
    let (slots, rows) = (probes.slots(), tracker.rows());
    println!(
        "{} classes, {slots} slots, {rows} rows; dropped {dropped:#?}",
        classes.len()
    );
    assert!(slots as usize > 10 * classes.len() && rows as usize > classes.len());
    assert!(tracer.outputs() as usize > 5 * classes.len());
    assert!(dropped.len() * 100 < classes.len());
    results
}

fn nothing_more(_: &ClassFile, _: ClassId) -> ClassPlan {
    ClassPlan::new("nothing")
}

/// What the agent's plans seldom or never ask for: extra locals in every method, and in some
/// classes enough padding after a conditional to put jumps out of reach.
fn stress(class: &ClassFile, id: ClassId) -> ClassPlan {
    let mut plan = ClassPlan::new("stress");
    let mut branches = Vec::new();
    for method in class.methods() {
        let Some(code) = method.code().unwrap() else {
            continue;
        };
        let method_plan = plan.method(method.index());
        let local = method_plan.local(ValueKind::Double);
        for (at, instruction) in code.iter() {
            if matches!(instruction, Instruction::Branch { .. }) {
                method_plan.before(at, [Op::LoadExtra(local), Op::Stack(StackOp::Pop2)]);
                branches.push((method.index(), at));
            }
        }
    }
    if let Some(&(method, at)) = branches.get(branches.len() / 2)
        && (full() || id.0.is_multiple_of(5))
    {
        let four_bytes = [Op::Int(1000), Op::Stack(StackOp::Pop)];
        plan.method(method)
            .after(at, std::iter::repeat_n(four_bytes, 8_200).flatten());
    }
    plan
}

/// JDK 17 does not verify reflection's accessors either, which it knows by their
/// superclass. This copies their package under another name, where they are ordinary classes.
fn with_reflection_copied(mut classes: Classes) -> Classes {
    const COPY: &str = "jdk/internal/reflecz/";
    let mut copies = Classes::new();
    for (name, bytes) in classes.iter().filter(|each| each.0.starts_with(REFLECTION)) {
        let mut bytes = bytes.clone();
        for at in 0..bytes.len() {
            if bytes[at..].starts_with(REFLECTION.as_bytes()) {
                bytes[at..at + COPY.len()].copy_from_slice(COPY.as_bytes());
            }
        }
        copies.insert(name.replace(REFLECTION, COPY), bytes);
    }
    classes.append(&mut copies);
    classes
}

#[test]
fn java_base_is_verified_and_boots() {
    for jdk in jdks() {
        let original = read(&jdk.java_base());
        assert!(original.len() > 5_000);
        let classes = with_reflection_copied(instrumented(&original, nothing_more));
        let mut verdicts = unverified(&jdk, &classes, Loader::Boot);
        if jdk.release < 25 {
            verdicts.retain(|name, verdict| {
                let may_be_exempt =
                    EXEMPT_IN_OLDER_JDKS.contains(&name.as_str()) || name.starts_with(REFLECTION);
                *verdict != Verdict::Exempt || !may_be_exempt
            });
        }
        assert_eq!(verdicts, [].into(), "JDK {}", jdk.release);
    }
}

#[test]
fn aspectjtools_is_verified() {
    let original = read(&maven::unpacked(versions::ASPECTJ_TOOLS));
    assert!(original.len() > 4_000);
    let variants = [
        instrumented(&original, nothing_more),
        instrumented(&original, stress),
    ];
    for jdk in jdks() {
        for classes in &variants {
            assert_eq!(unverified(&jdk, classes, Loader::Library), [].into());
        }
    }
}

#[test]
fn a_probe_that_breaks_a_class_is_caught_in_either_loader() {
    let broken = |path: &Path| -> Classes {
        let bytes = fs::read(path).unwrap();
        let class = ClassFile::parse(&bytes).unwrap();
        let mut plan = ClassPlan::new("broken");
        let last = class
            .methods()
            .iter()
            .rfind(|each| each.attribute("Code").is_some());
        let null_for_an_int = [
            Op::Null,
            Op::InvokeStatic(pickglass_instrument::runtime::HIT),
        ];
        plan.method(last.unwrap().index())
            .before(InstructionIndex(0), null_for_an_int);
        [(
            class.name().to_owned(),
            rewrite(&class, &[plan]).unwrap().bytes,
        )]
        .into()
    };
    let boot = broken(&jdk().java_base().join("java/util/Stack.class"));
    let library = maven::unpacked(versions::ASPECTJ_TOOLS);
    let library = broken(&library.join("org/aspectj/util/FuzzyBoolean.class"));
    for (classes, loader) in [(boot, Loader::Boot), (library, Loader::Library)] {
        let verdicts: Vec<_> = unverified(jdk(), &classes, loader).into_values().collect();
        let is_rejection = |error: &str| error.starts_with("java.lang.VerifyError: Bad type");
        assert!(
            matches!(&verdicts[..], [Verdict::Failed(error)] if is_rejection(error)),
            "{verdicts:?}"
        );
    }
}
