//! The calls that advice coverage puts into Spring AOP, and the descriptions that they send back.

use pickglass_classfile::{ClassFile, Instruction, Method, StackOp, ValueKind};
use pickglass_instrument::{ClassPlan, FieldRef, MethodPlan, Op};
use pickglass_record::{Chain, Link, LinkKind, MemberName};

use super::runtime;

const JDK_PROXY: &str = "org/springframework/aop/framework/JdkDynamicAopProxy";
const CGLIB_PROXY: &str = "org/springframework/aop/framework/CglibAopProxy";
const ADVISED: &str = "org/springframework/aop/framework/AdvisedSupport";
const INVOCATION: &str = "org/springframework/aop/framework/ReflectiveMethodInvocation";
const ASPECT_ADVICE: &str = "org/springframework/aop/aspectj/AbstractAspectJAdvice";
const INTERCEPTOR: &str = "org/aopalliance/intercept/MethodInterceptor";

const THIS: Op = Op::LoadLocal(ValueKind::Reference, 0);

/// How many strings `PickglassChains.java` gives a link.
const LINK_PARTS: usize = 6;

pub fn is_hooked(class: &str) -> bool {
    matches!(
        class,
        JDK_PROXY | CGLIB_PROXY | ADVISED | INVOCATION | ASPECT_ADVICE
    )
}

/// Adds the hooks of a class that has any. The error is for a Spring whose insides have changed.
pub fn add_hooks(class: &ClassFile, plan: &mut ClassPlan) -> Result<(), String> {
    type Hook = fn(&ClassFile, &Method, &mut MethodPlan) -> Option<()>;
    let (name, hook): (_, Hook) = match class.name() {
        JDK_PROXY | CGLIB_PROXY => ("getProxy", proxy_made),
        INVOCATION => ("proceed", proceed),
        ADVISED => ("adviceChanged", |_, _, plan| {
            plan.entry([THIS, Op::InvokeStatic(runtime::CHANGED)]);
            Some(())
        }),
        ASPECT_ADVICE => ("invokeAdviceMethodWithGivenArgs", |_, _, plan| {
            plan.entry([THIS, Op::InvokeStatic(runtime::ADVISE)]);
            Some(())
        }),
        _ => return Ok(()),
    };
    let methods = class.methods().iter();
    let hooked: Option<Vec<()>> = methods
        .filter(|method| method.name() == name && !method.access().is_static())
        .map(|method| hook(class, method, plan.method(method.index())))
        .collect();
    match hooked.as_deref() {
        Some([_, ..]) => Ok(()),
        _ => Err(format!(
            "this version of Spring has an unknown `{name}`, so advice coverage is incomplete"
        )),
    }
}

fn own_field(class: &ClassFile, name: &str, descriptor: &str) -> Option<[Op; 2]> {
    let mut fields = class.fields().iter();
    fields.find(|it| it.name() == name && it.descriptor() == descriptor)?;
    Some([
        THIS,
        Op::GetField(FieldRef::new(class.name(), name, descriptor)),
    ])
}

fn proxy_made(class: &ClassFile, method: &Method, plan: &mut MethodPlan) -> Option<()> {
    let [this, advised] = own_field(class, "advised", &format!("L{ADVISED};"))?;
    let hook = [
        Op::Stack(StackOp::Dup),
        this,
        advised,
        Op::InvokeStatic(runtime::PROXIED),
    ];
    for (at, instruction) in method.code().ok()??.iter() {
        if *instruction == Instruction::Return(Some(ValueKind::Reference)) {
            plan.before(at, hook.clone());
        }
    }
    Some(())
}

fn proceed(class: &ClassFile, method: &Method, plan: &mut MethodPlan) -> Option<()> {
    let operands = [
        own_field(class, "method", "Ljava/lang/reflect/Method;")?,
        own_field(class, "targetClass", "Ljava/lang/Class;")?,
        own_field(
            class,
            "interceptorsAndDynamicMethodMatchers",
            "Ljava/util/List;",
        )?,
        own_field(class, "currentInterceptorIndex", "I")?,
    ];
    let code = method.code().ok()??;
    let depth = plan.local(ValueKind::Int);
    let with_depth = |hook| [Op::LoadExtra(depth), Op::InvokeStatic(hook)];
    let next = [Op::InvokeStatic(runtime::NEXT_LINK), Op::StoreExtra(depth)];
    plan.entry(
        [THIS]
            .into_iter()
            .chain(operands.into_iter().flatten())
            .chain(next),
    );
    plan.exit(with_depth(runtime::UNWIND));
    for (at, instruction) in code.iter() {
        if let Instruction::Invoke { index, .. } = *instruction
            && class.pool().member(index).ok()?.owner == INTERCEPTOR
        {
            plan.before(at, with_depth(runtime::INTERCEPTED));
            plan.after(at, with_depth(runtime::RETURNED));
        }
    }
    Some(())
}

/// From a bean, a method, whether the proxy exposes it, and its links.
pub fn chain(parts: &[String]) -> Option<Chain> {
    let [bean, class, name, descriptor, exposed, links @ ..] = parts else {
        return None;
    };
    Some(Chain {
        bean: bean.replace('.', "/"),
        method: member(class, name, descriptor),
        is_exposed: exposed == "true",
        links: links.chunks(LINK_PARTS).map(link).collect::<Option<_>>()?,
    })
}

fn link(parts: &[String]) -> Option<Link> {
    let [aspect, class, name, descriptor, kind, dynamic] = parts else {
        return None;
    };
    Some(Link {
        aspect: aspect.replace('.', "/"),
        method: (!name.is_empty()).then(|| member(class, name, descriptor)),
        kind: match kind.as_str() {
            "before" => LinkKind::Before,
            "after" => LinkKind::After,
            "after-returning" => LinkKind::AfterReturning,
            "after-throwing" => LinkKind::AfterThrowing,
            _ => LinkKind::Around,
        },
        is_dynamic: dynamic == "true",
    })
}

/// From the name of a class with dots.
pub fn member(class: &str, name: &str, descriptor: &str) -> MemberName {
    MemberName {
        class: class.replace('.', "/"),
        name: name.to_owned(),
        descriptor: descriptor.to_owned(),
    }
}
