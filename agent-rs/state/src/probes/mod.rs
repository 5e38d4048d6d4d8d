//! The taint probes. Beside each local, field and array element stands a label, which names the
//! outputs that its value depends on, by data or by control. An assertion reports the labels that
//! reach it.

mod callees;
mod calls;
mod control;
mod emitter;
mod fields;
mod frame;
mod guards;
pub mod hooks;
mod lambdas;
mod method;
mod numbering;
mod opaque;
mod origins;
mod regions;
mod registry;
mod runtime;
mod skips;
mod subsets;
mod test_methods;

use std::sync::Arc;

use pickglass_classfile::{ClassFile, Code, Instruction, MethodIndex};
use pickglass_instrument::ClassPlan;
use pickglass_record::{Assertion, ClassId, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::models::{Applied, Flow, Models};
use crate::{ANALYSIS, MAX_OUTPUTS, Model};
use callees::Callee;
use fields::Shadows;
use lambdas::Lambdas;
use numbering::Numbering;
pub use opaque::BRACKETS;
pub use registry::Project;
use registry::Registry;

/// The most fields that can be followed, which is the size of the table of static ones.
pub const MAX_FIELDS: u32 = 1 << 22;

/// Why a method or class gets no taint probes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("the method's code cannot be read: {0}")]
    Undecodable(#[from] pickglass_classfile::Error),
    #[error("the method's operand stack does not add up")]
    Unbalanced,
    #[error("the method has a `jsr` subroutine, which compilers stopped making with Java 6")]
    Subroutine,
    #[error("this JVM has loaded more than {0} {1}")]
    TooMany(u32, &'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its outputs are sources.
    Measured(ClassId),
    /// Its `assert` statements are sinks.
    Test,
    /// Labels only pass through it.
    Carrier,
}

pub struct Planned {
    pub plan: ClassPlan,
    /// The methods that the plan leaves out. They need [`Tracer::bracket`].
    pub obstacles: Vec<(MethodIndex, Obstacle)>,
}

/// A class and a member, by their internal names.
type Member = (String, String);

/// One JVM's outputs, assertions and everything else that probes name by number.
pub struct Tracer {
    models: Models,
    registry: Registry,
    /// Each with the field that it writes, if it does.
    outputs: Numbering<(Site, Option<u32>)>,
    assertions: Numbering<Assertion>,
    /// A method's name, its descriptor, and whether it is static.
    tags: Numbering<(String, String, bool)>,
    /// By the class that declares them. A static field's number is its cell.
    fields: Numbering<Member>,
    /// By the class that an access names, and the loader of the code that makes it.
    links: Numbering<(Member, u32)>,
    /// The lambda bodies' captured parameters, by class and method, and position.
    slots: Numbering<(Member, usize)>,
    /// Each bracketed method's class and index, with the fields that it reads.
    opaque: Numbering<(String, MethodIndex, Vec<u32>)>,
    /// The fields that a bracketed method which has run may have read.
    exposed: FxHashSet<u32>,
    /// Binary names: a class's own, its superclasses' and its interfaces'.
    types: Numbering<Vec<String>>,
    /// By opcode, class, name and descriptor, run together.
    callees: FxHashMap<String, Callee>,
}

/// What the planners of one class's methods share.
struct Planning<'a> {
    tracer: &'a mut Tracer,
    project: &'a dyn Project,
    class: &'a ClassFile<'a>,
    role: Role,
    loader: u32,
    shadows: Shadows,
    lambdas: Lambdas<'a>,
    /// What the tracer has said of each constant pool entry, by opcode.
    callees: FxHashMap<Instruction, Callee>,
    source_file: Option<Arc<str>>,
}

impl Tracer {
    pub fn new(models: Vec<Model>) -> Self {
        Self {
            models: Models::new(models),
            registry: Registry::default(),
            outputs: Numbering::new(MAX_OUTPUTS, "outputs"),
            assertions: Numbering::new(1 << 30, "assertions"),
            tags: Numbering::new(1 << 24, "kinds of call"),
            fields: Numbering::new(MAX_FIELDS, "fields"),
            links: Numbering::new(1 << 22, "references to fields"),
            slots: Numbering::new(1 << 30, "captured variables"),
            opaque: Numbering::new(1 << 30, "methods without taint"),
            exposed: FxHashSet::default(),
            types: Numbering::new(1 << 22, "classes"),
            callees: FxHashMap::default(),
        }
    }

    /// The shadow fields alone, for a class whose methods are all to be bracketed.
    pub fn shadow(&mut self, class: &ClassFile) -> ClassPlan {
        self.registry.add(class);
        ClassPlan {
            fields: Shadows::new(class).declarations(),
            ..ClassPlan::new(ANALYSIS)
        }
    }

    /// `loader` numbers the defining loader. Planning a class again gives the same plan.
    pub fn plan(
        &mut self,
        class: &ClassFile,
        role: Role,
        loader: u32,
        project: &dyn Project,
    ) -> Planned {
        let mut plan = self.shadow(class);
        let mut obstacles = Vec::new();
        let mut bodies = Vec::new();
        for method in class.methods() {
            match method.code() {
                // A probe would make an empty `finalize` one that the JVM has to run.
                Ok(Some(code)) if !is_empty(&code) => bodies.push((method, code)),
                Ok(_) => {}
                Err(error) => obstacles.push((method.index(), error.into())),
            }
        }
        let mut planning = Planning {
            tracer: self,
            project,
            class,
            role,
            loader,
            shadows: Shadows::new(class),
            lambdas: Lambdas::new(class, bodies.iter().map(|(_, code)| code)),
            callees: FxHashMap::default(),
            source_file: class.source_file().ok().flatten().map(Arc::from),
        };
        for (method, code) in &bodies {
            match method::plan(&mut planning, method, code) {
                Ok(probes) => *plan.method(method.index()) = probes,
                Err(obstacle) => obstacles.push((method.index(), obstacle)),
            }
        }
        Planned { plan, obstacles }
    }

    /// How many outputs have a number.
    pub fn outputs(&self) -> u32 {
        self.outputs.count()
    }

    pub fn output(&self, number: u32) -> Option<Site> {
        self.outputs.get(number).map(|(site, _)| *site)
    }

    pub fn assertion(&self, number: u32) -> Option<&Assertion> {
        self.assertions.get(number)
    }

    /// The class and the field that a link names.
    pub fn link(&self, link: u32) -> Option<&Member> {
        self.links.get(link).map(|(member, _)| member)
    }

    pub fn cell(&mut self, class: &str, field: &str, project: &dyn Project) -> Option<u32> {
        self.field(class, field, project).ok().flatten()
    }

    /// `None` if the class is not the project's.
    pub fn instance_fields(&mut self, class: &str, project: &dyn Project) -> Option<Vec<String>> {
        let class = self.registry.get(class, project)?;
        let own = class.fields.iter().filter(|(_, is_static)| !is_static);
        Some(own.map(|(name, _)| name.clone()).collect())
    }

    /// Numbers a class by its binary name, its superclasses' and then its interfaces'.
    pub fn add_type(&mut self, lineage: Vec<String>) -> u32 {
        self.types.number(lineage).unwrap_or(0)
    }

    /// The packed model of a call on a receiver of this type.
    pub fn model(
        &mut self,
        receiver: u32,
        tag: u32,
        inherited: bool,
        project: &dyn Project,
    ) -> i32 {
        let found = self.dispatch(receiver, tag, inherited, project);
        // Only assertions have messages, and those are not known by their receivers.
        found.unwrap_or(Applied::plain(Flow::Summary)).packed() & 0xffff
    }

    fn tag(&mut self, name: &str, descriptor: &str, is_static: bool) -> Result<i32, Obstacle> {
        let key = (name.to_owned(), descriptor.to_owned(), is_static);
        Ok(self.tags.number(key)?.cast_signed())
    }

    /// `None` for a library's field.
    fn field(
        &mut self,
        owner: &str,
        name: &str,
        project: &dyn Project,
    ) -> Result<Option<u32>, Obstacle> {
        let declarer = self.registry.field(owner, name, project);
        declarer
            .map(|class| self.fields.number((class, name.to_owned())))
            .transpose()
    }
}

fn is_empty(code: &Code) -> bool {
    code.instructions == [Instruction::Return(None)]
}
