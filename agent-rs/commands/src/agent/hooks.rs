//! The calls that the agent puts into the test frameworks and into the JDK's reflection.
//!
//! A framework's own listener interface would have to be implemented in the framework's loader and
//! found on its class path. A call to `java.lang` works wherever the framework is.

use pickglass_classfile::{ClassFile, Instruction, Method, ValueKind};
use pickglass_instrument::{ClassPlan, MethodPlan, Op, StaticMethod};

use super::events::{EventKind, Framework};

/// The name of these plans, where others have their analysis's.
pub const PLAN: &str = "hooks";

const FIRE: &StaticMethod = &StaticMethod {
    owner: "java/lang/PickglassHooks",
    name: "fire",
    descriptor: "(Ljava/lang/Object;Ljava/lang/Object;II)V",
};
const WITHOUT_SHADOWS: &StaticMethod = &StaticMethod {
    owner: "java/lang/PickglassReflection",
    name: "withoutShadows",
    descriptor: "([Ljava/lang/reflect/Field;)[Ljava/lang/reflect/Field;",
};
const WRITTEN: &StaticMethod = &StaticMethod {
    owner: "java/lang/PickglassReflection",
    name: "written",
    descriptor: "(Ljava/lang/reflect/Field;Ljava/lang/Object;)V",
};

const REFLECTION: &str = "jdk/internal/reflect/Reflection";
const FIELD: &str = "java/lang/reflect/Field";

/// One hooked method. Its numbers are those by which the framework's Java class tells hooks apart.
struct Hook {
    method: &'static str,
    /// How the descriptor starts, enough to show that the slots hold references.
    parameters: &'static str,
    /// The locals to pass: 0 is `this`.
    slots: &'static [u16],
    on_entry: Option<i32>,
    on_exit: Option<i32>,
}

const fn entry(
    method: &'static str,
    parameters: &'static str,
    slots: &'static [u16],
    number: i32,
) -> Hook {
    Hook {
        method,
        parameters,
        slots,
        on_entry: Some(number),
        on_exit: None,
    }
}

/// The number of the hook, in any framework, at which a violated contract can still fail its test.
/// Where a method has two hooks, this one comes first.
const VERDICT: i32 = -1;

/// As in `PickglassPlatform.java`.
mod platform {
    pub const STARTED: i32 = 0;
    pub const FINISHED: i32 = 1;
    pub const SKIPPED: i32 = 2;
    pub const PREPARING: i32 = 3;
}

/// As in `PickglassTestNg.java`.
mod testng {
    pub const CLASS_STARTED: i32 = 0;
    pub const CLASS_FINISHED: i32 = 1;
    pub const RESULT: i32 = 2;
    pub const CONFIGURING: i32 = 3;
    pub const CONFIGURED: i32 = 4;
}

const DESCRIPTOR: &str = "(Lorg/junit/platform/engine/TestDescriptor;";
const PLATFORM_LISTENER: &[Hook] = &[
    entry("executionStarted", DESCRIPTOR, &[1], platform::STARTED),
    entry("executionFinished", DESCRIPTOR, &[1, 2], platform::FINISHED),
    entry("executionSkipped", DESCRIPTOR, &[1], platform::SKIPPED),
];
/// Jupiter makes a test's instance here, before it reports the test's start.
const JUPITER_METHOD: &[Hook] = &[entry(
    "prepare",
    "(Lorg/junit/jupiter/",
    &[0],
    platform::PREPARING,
)];

/// Every engine that is built on the Platform's tree of nodes, as Jupiter is, has one for each node.
const PLATFORM_COLLECTOR: &[Hook] = &[entry("toTestExecutionResult", "()", &[0], VERDICT)];

const JUNIT_4_NOTIFIER: &[Hook] = &[
    entry("fireTestFinished", "(L", &[0, 1], VERDICT),
    entry("fireTestStarted", "(L", &[1], EventKind::TestStarted as i32),
    entry("fireTestFailure", "(L", &[1], EventKind::TestFailed as i32),
    entry(
        "fireTestAssumptionFailed",
        "(L",
        &[1],
        EventKind::TestAborted as i32,
    ),
    entry(
        "fireTestFinished",
        "(L",
        &[1],
        EventKind::TestFinished as i32,
    ),
    entry("fireTestIgnored", "(L", &[1], EventKind::TestSkipped as i32),
];
/// The notifier hears of classes only from 4.13 on.
const JUNIT_4_RUNNER: &[Hook] = &[
    Hook {
        method: "run",
        parameters: "(Lorg/junit/runner/notification/RunNotifier;)",
        slots: &[1, 0],
        on_entry: None,
        on_exit: Some(VERDICT),
    },
    Hook {
        on_exit: Some(EventKind::ContainerFinished as i32),
        ..entry(
            "run",
            "(Lorg/junit/runner/notification/RunNotifier;)",
            &[0],
            EventKind::ContainerStarted as i32,
        )
    },
];

const JUNIT_3_RESULT: &[Hook] = &[
    entry("endTest", "(L", &[0, 1], VERDICT),
    entry("startTest", "(L", &[1], EventKind::TestStarted as i32),
    entry("addError", "(L", &[1, 2], EventKind::TestFailed as i32),
    entry("addFailure", "(L", &[1, 2], EventKind::TestFailed as i32),
    entry("endTest", "(L", &[1], EventKind::TestFinished as i32),
];

const TESTNG_WORKER: &[Hook] = &[
    entry(
        "invokeBeforeClassMethods",
        "(Lorg/testng/ITestClass;",
        &[1],
        testng::CLASS_STARTED,
    ),
    Hook {
        method: "invokeAfterClassMethods",
        parameters: "(Lorg/testng/ITestClass;",
        slots: &[1],
        on_entry: None,
        on_exit: Some(testng::CLASS_FINISHED),
    },
];
const TESTNG_INVOKER: &[Hook] = &[
    // Which of these two comes first depends on the version.
    entry(
        "runTestResultListener",
        "(Lorg/testng/ITestResult;)",
        &[1],
        VERDICT,
    ),
    entry(
        "collectResults",
        "(Lorg/testng/ITestNGMethod;Lorg/testng/ITestResult;)",
        &[2],
        VERDICT,
    ),
    entry(
        "runTestResultListener",
        "(Lorg/testng/ITestResult;)",
        &[1],
        testng::RESULT,
    ),
    // Its name in TestNG 6.
    entry(
        "runTestListeners",
        "(Lorg/testng/ITestResult;)",
        &[1],
        testng::RESULT,
    ),
    Hook {
        on_exit: Some(testng::CONFIGURED),
        ..entry("runConfigMethods", "(L", &[3, 4], testng::CONFIGURING)
    },
];

fn framework_hooks(class: &str) -> Option<(Framework, &'static [Hook])> {
    Some(match class {
        "org/junit/platform/launcher/core/ExecutionListenerAdapter" => {
            (Framework::Platform, PLATFORM_LISTENER)
        }
        "org/junit/jupiter/engine/descriptor/TestMethodTestDescriptor" => {
            (Framework::Platform, JUPITER_METHOD)
        }
        "org/junit/platform/engine/support/hierarchical/ThrowableCollector" => {
            (Framework::Platform, PLATFORM_COLLECTOR)
        }
        "org/junit/runner/notification/RunNotifier" => (Framework::Junit4, JUNIT_4_NOTIFIER),
        "org/junit/runners/ParentRunner" | "org/junit/internal/runners/JUnit38ClassRunner" => {
            (Framework::Junit4, JUNIT_4_RUNNER)
        }
        "junit/framework/TestResult" => (Framework::Junit3, JUNIT_3_RESULT),
        "org/testng/internal/TestMethodWorker"
        | "org/testng/internal/invokers/TestMethodWorker" => (Framework::TestNg, TESTNG_WORKER),
        "org/testng/internal/Invoker"
        | "org/testng/internal/TestInvoker"
        | "org/testng/internal/invokers/TestInvoker" => (Framework::TestNg, TESTNG_INVOKER),
        _ => return None,
    })
}

pub fn is_framework_class(class: &str) -> bool {
    framework_hooks(class).is_some()
}

pub fn is_reflection_class(class: &str) -> bool {
    matches!(class, REFLECTION | FIELD)
}

/// Empty for a class that has no hooks.
pub fn plan(class: &ClassFile) -> Result<ClassPlan, pickglass_classfile::Error> {
    let mut plan = ClassPlan::new(PLAN);
    if let Some((framework, hooks)) = framework_hooks(class.name()) {
        for hook in hooks {
            for method in class.methods().iter().filter(|method| hook.fits(method)) {
                hook.plan(framework, plan.method(method.index()));
            }
        }
    } else if is_reflection_class(class.name()) {
        for method in class.methods() {
            plan_reflection(method, &mut plan)?;
        }
    }
    Ok(plan)
}

impl Hook {
    /// These are private methods of code that changes, so a version in which a slot holds
    /// something else must get no hook: the verifier would refuse the class.
    fn fits(&self, method: &Method) -> bool {
        method.name() == self.method
            && !method.access().is_static()
            && method.attribute("Code").is_some()
            && method.descriptor().starts_with(self.parameters)
            && method.parsed_descriptor().is_ok_and(|descriptor| {
                let parameters = descriptor.parameters();
                let references = parameters.take_while(|it| it.kind() == ValueKind::Reference);
                let last = references.count();
                self.slots.iter().all(|slot| usize::from(*slot) <= last)
            })
    }

    fn plan(&self, framework: Framework, plan: &mut MethodPlan) {
        let fire = |values: Vec<Op>, number| {
            let values = values.into_iter().chain([Op::Null]).take(2);
            values.chain([
                Op::Int(framework as i32),
                Op::Int(number),
                Op::InvokeStatic(FIRE),
            ])
        };
        let own = self
            .slots
            .iter()
            .map(|slot| Op::LoadLocal(ValueKind::Reference, *slot));
        if let Some(number) = self.on_entry {
            plan.entry(fire(own.clone().collect(), number));
        }
        if let Some(number) = self.on_exit {
            let mut copies = Vec::new();
            for load in own {
                let copy = plan.local(ValueKind::Reference);
                plan.entry([load, Op::StoreExtra(copy)]);
                copies.push(Op::LoadExtra(copy));
            }
            plan.exit(fire(copies, number));
        }
    }
}

fn plan_reflection(
    method: &Method,
    plan: &mut ClassPlan,
) -> Result<(), pickglass_classfile::Error> {
    let is_setter =
        method.name().starts_with("set") && method.descriptor().starts_with("(Ljava/lang/Object;");
    let ops = match method.name() {
        "filterFields" => vec![Op::InvokeStatic(WITHOUT_SHADOWS)],
        _ if is_setter && !method.access().is_static() => vec![
            Op::LoadLocal(ValueKind::Reference, 0),
            Op::LoadLocal(ValueKind::Reference, 1),
            Op::InvokeStatic(WRITTEN),
        ],
        _ => return Ok(()),
    };
    for (at, instruction) in method.code()?.unwrap_or_default().iter() {
        if matches!(instruction, Instruction::Return(_)) {
            plan.method(method.index()).before(at, ops.clone());
        }
    }
    Ok(())
}
