//! A class file: read, written back, given the agent's probes, and analysed as for a report.

use std::sync::LazyLock;
use std::thread;

use pickglass_classfile::{ClassFile, ClassWriter, ErrorKind};
use pickglass_commands::settings::StateSettings;
use pickglass_dataflow::{LoaderId, Role, Tracker};
use pickglass_instrument::{ClassPlan, rewrite};
use pickglass_mutation::Operator;
use pickglass_program::Program;
use pickglass_record::{ClassId, Run};
use pickglass_state::{Model, Project, Tracer};
use pickglass_testkit::{ajc, files_under, full, javac, join_paths, root};

use crate::fixtures::{self, CONTRACTED, RUN, Sources};

/// HotSpot promises native code 80 KiB of the calling thread's stack. Unoptimised code needs more.
const AGENT_STACK: usize = if cfg!(feature = "libfuzzer") {
    80 << 10
} else {
    512 << 10
};

static MODELS: LazyLock<Vec<Model>> =
    LazyLock::new(|| (StateSettings::default().models()).expect("the built-in models are valid"));

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = CONTRACTED.clone();
    seeds.extend(RUN.classes.iter().map(|it| it.bytes.clone()));
    if full() {
        let fixture = |name: &str| root().join("integration/fixtures").join(name);
        seeds.extend(fixtures::compiled(|output| {
            let mut command = javac(output, &[]);
            command.args(files_under(&fixture("outputs/java17"), "java"));
            command
        }));
        let lines = ["lines/aspects", "lines/java8"];
        for names in [&["advice/forms"][..], &["advice/gate"], &lines] {
            let roots = join_paths(&Vec::from_iter(names.iter().map(|it| fixture(it))));
            seeds.extend(fixtures::compiled(|output| {
                let mut command = ajc(output, &[]);
                command.arg("-sourceroots").arg(&roots);
                command
            }));
        }
    }
    seeds
}

pub fn check(input: &[u8]) -> bool {
    LazyLock::force(&MODELS);
    let is_accepted = thread::scope(|scope| {
        let agent = thread::Builder::new().stack_size(AGENT_STACK);
        let agent = agent.spawn_scoped(scope, || load(input));
        agent.expect("a thread can be started").join()
    });
    let is_accepted = is_accepted.unwrap_or_else(|cause| std::panic::resume_unwind(cause));
    if is_accepted {
        analyse(input);
    }
    is_accepted
}

/// What the agent does as a class loads.
fn load(input: &[u8]) -> bool {
    let class = match ClassFile::parse(input) {
        Ok(class) => class,
        Err(error) => {
            assert!(error.offset <= input.len(), "{error}");
            return false;
        }
    };
    assert!(ClassWriter::new(&class).finish() == input);
    write_back(&class);
    _ = (class.annotation_contents(), class.enclosing_method());
    _ = pickglass_contracts::publish(&class);

    let project = Package(&class);
    let (id, loader) = (ClassId(0), LoaderId(0));
    let mut tracer = Tracer::new(MODELS.clone());
    let role = match input.len() % 4 {
        0 => pickglass_state::Role::Test,
        _ => pickglass_state::Role::Measured(id),
    };
    let taint = tracer.plan(&class, role, loader.0, &project);
    let bracketed = Vec::from_iter(taint.obstacles.iter().map(|it| it.0));
    let mut plans = vec![tracer.bracket(&class, &bracketed, &project)];
    plans.extend(pickglass_lines::Probes::default().plan(&class, id));
    let in_project = |name: &str| project.has(name);
    plans.extend(Tracker::default().plan(&class, Role::Measured(id), &[loader], &in_project));
    let mut advice = pickglass_advice::Probes::default();
    if let Ok(plan) = advice.plan(&class) {
        let mut plan = plan.unwrap_or(ClassPlan::new("advice"));
        plans.extend(advice.watch(&class, &mut plan).map(|()| plan));
    }
    plans.push(taint.plan);
    if let Ok(rewritten) = rewrite(&class, &plans) {
        assert_reads_back(&class, &rewritten.bytes);
    }
    true
}

fn write_back(class: &ClassFile) {
    let mut writer = ClassWriter::new(class);
    for method in class.methods() {
        if let Ok(Some(code)) = method.code() {
            _ = writer.set_code(method, &code);
        }
    }
    assert_reads_back(class, &writer.finish());
}

fn assert_reads_back(original: &ClassFile, written: &[u8]) {
    let written = ClassFile::parse(written).expect("what we wrote is a class file");
    for (old, new) in original.methods().iter().zip(written.methods()) {
        // Probes may take a stack map past our own limit, which the JVM does not have.
        let is_malformed = new
            .code()
            .is_err_and(|it| !matches!(it.kind, ErrorKind::TooLarge(_)));
        assert!(old.code().is_err() || !is_malformed, "{old:?}");
    }
}

/// A class of the stored run takes its place there, among the aspects and the classes that they advise.
fn analyse(input: &[u8]) {
    let parse = |bytes| ClassFile::parse(bytes).expect("it has been read before");
    let class = parse(input);
    let nothing = Run::default();
    let (files, run) = match RUN.classes.iter().position(|it| it.name == class.name()) {
        Some(place) => {
            let mut files = Vec::from_iter(RUN.classes.iter().map(|it| parse(&it.bytes)));
            files[place] = class;
            (files, &*RUN)
        }
        None => (vec![class], &nothing),
    };
    let program = Program::new(&files, &Sources);
    crate::record::measure(&program, run);
    let operators = Vec::from_iter(Operator::all());
    pickglass_mutation::java::mutants(&program, &Sources, |_| true, &operators);
}

/// A project of one class, and of others in its package that have no class files.
struct Package<'a>(&'a ClassFile<'a>);

impl Project for Package<'_> {
    fn has(&self, class: &str) -> bool {
        class.split('/').next() == self.0.name().split('/').next()
    }

    fn bytes(&self, class: &str) -> Option<Vec<u8>> {
        (class == self.0.name()).then(|| self.0.bytes().to_vec())
    }
}
