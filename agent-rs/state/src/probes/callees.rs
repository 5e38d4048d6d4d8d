//! Decides how a call is followed: when its class is rewritten, or by its receiver when it runs.

use pickglass_classfile::{
    HandleKind, Instruction, InvokeKind, MemberRef, MethodHandle, PoolIndex,
};

use super::registry::Declarer;
use super::{Obstacle, Planning, Project, Tracer};
use crate::models::{Applied, Flow};

const OBJECT: &str = "java/lang/Object";

#[derive(Clone, Copy, Debug)]
pub struct Callee {
    pub tag: i32,
    pub binding: Binding,
}

#[derive(Clone, Copy, Debug)]
pub enum Binding {
    /// A method of the project's classes.
    Project,
    /// A method of one of the project's interfaces, which a lambda may implement.
    Interface,
    Fixed(Applied),
    /// The receiver's class decides. This is the model for the class that the call names.
    Virtual(Applied),
    /// A library's constructor, or its version of an overridden method.
    Inherited(Applied),
}

/// Whether a label says all that there is to say about an object of this class, and none of its
/// methods calls the program's.
pub fn is_scalar(class: &str) -> bool {
    class.strip_prefix("java/lang/").is_some_and(|name| {
        matches!(
            name,
            "String"
                | "Integer"
                | "Long"
                | "Short"
                | "Byte"
                | "Character"
                | "Boolean"
                | "Float"
                | "Double"
                | "Class"
        )
    })
}

impl Planning<'_> {
    pub(super) fn callee(
        &mut self,
        kind: InvokeKind,
        index: PoolIndex,
    ) -> Result<Callee, Obstacle> {
        let key = Instruction::Invoke { kind, index };
        if let Some(known) = self.callees.get(&key) {
            return Ok(*known);
        }
        let member = self.class.pool().member(index)?;
        let callee = self.tracer.callee(kind, member, self.project)?;
        self.callees.insert(key, callee);
        Ok(callee)
    }

    /// Whether a method reference's target is a library's method with an exact, `pure` model.
    pub(super) fn is_pure(&mut self, target: MethodHandle) -> bool {
        let kind = match target.kind {
            HandleKind::InvokeStatic => InvokeKind::Static,
            _ => InvokeKind::Virtual,
        };
        let callee = self.tracer.callee(kind, target.member, self.project);
        matches!(callee, Ok(Callee { binding: Binding::Fixed(model), .. })
            if matches!(model.flow, Flow::Pure | Flow::Value) && !model.approximate)
    }
}

impl Tracer {
    fn callee(
        &mut self,
        kind: InvokeKind,
        member: MemberRef,
        project: &dyn Project,
    ) -> Result<Callee, Obstacle> {
        let opcode = ["v", "p", "s", "i"][kind as usize];
        let key = [opcode, member.owner, ".", member.name, member.descriptor].concat();
        if let Some(known) = self.callees.get(&key) {
            return Ok(*known);
        }
        let callee = Callee {
            tag: self.tag(member.name, member.descriptor, kind == InvokeKind::Static)?,
            binding: self.bind(kind, member, project),
        };
        self.callees.insert(key, callee);
        Ok(callee)
    }

    fn bind(&mut self, kind: InvokeKind, member: MemberRef, project: &dyn Project) -> Binding {
        let signature = [member.name, member.descriptor].concat();
        let declarer = self.registry.method(member.owner, &signature, project);
        let (Declarer::Project { name, .. } | Declarer::Library(name)) = &declarer;
        let names = [member.owner, name].map(|name| name.replace('/', "."));
        let is_static = kind == InvokeKind::Static;
        let model = (self.models).find(
            &[&names[0], &names[1]],
            member.name,
            member.descriptor,
            is_static,
        );
        let is_exact = matches!(kind, InvokeKind::Static | InvokeKind::Special);
        match declarer {
            _ if model.flow.is_assertion() => Binding::Fixed(model),
            Declarer::Project {
                is_interface: true, ..
            } if !is_exact => Binding::Interface,
            Declarer::Project { .. } => Binding::Project,
            // The class on disk lacks it, so the load-time weaver adds it.
            Declarer::Library(name)
                if name != member.owner
                    && (is_static && name == OBJECT || member.name == "<init>") =>
            {
                Binding::Project
            }
            Declarer::Library(name)
                if is_static || is_scalar(&name) || model.flow == Flow::Value =>
            {
                Binding::Fixed(model)
            }
            Declarer::Library(name) if name == OBJECT && member.name == "<init>" => {
                Binding::Fixed(Applied::plain(Flow::Ignore))
            }
            Declarer::Library(_) if is_exact => Binding::Inherited(model),
            Declarer::Library(_) => Binding::Virtual(model),
        }
    }

    pub(super) fn dispatch(
        &mut self,
        receiver: u32,
        tag: u32,
        inherited: bool,
        project: &dyn Project,
    ) -> Option<Applied> {
        let lineage = self.types.get(receiver)?;
        let (name, descriptor, _) = self.tags.get(tag)?;
        let signature = [name.as_str(), descriptor].concat();
        let lambda_host = lineage
            .first()?
            .split_once("$$Lambda")
            .map(|(host, _)| host.replace('.', "/"));
        let is_own_lambda = lambda_host.is_some_and(|host| project.has(&host));
        let mut declares = |class: &String| {
            let class = self.registry.get(&class.replace('.', "/"), project);
            class.is_some_and(|class| class.has_method(&signature))
        };
        let classes = lineage
            .iter()
            .position(|it| it == "java.lang.Object")
            .map_or(0, |last| last + 1);
        if !inherited && lineage[..classes].iter().any(&mut declares) {
            return Some(Applied::plain(Flow::Direct));
        }
        let names: Vec<_> = lineage.iter().map(String::as_str).collect();
        let model = self.models.find(&names, name, descriptor, false);
        let is_unknown = matches!(model.flow, Flow::Summary | Flow::Absorb);
        // A lambda's default methods, such as `andThen`, have models; its own method has none.
        Some(if is_own_lambda && !inherited && is_unknown {
            Applied::plain(Flow::Lambda)
        } else if is_unknown && !inherited && lineage[classes..].iter().any(&mut declares) {
            Applied::plain(Flow::Direct)
        } else if model.flow.is_assertion() {
            // Only a call that names an assertion's class has a place in the report.
            model.with_flow(Flow::Summary)
        } else {
            model
        })
    }
}
