//! What is known of classes and fields: the hierarchy, and who touches each field.

use std::cell::{OnceCell, RefCell};

use pickglass_classfile::{ClassFile, Instruction, MemberRef};
use pickglass_program::{ClassIndex, MethodId, Program, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Location, MDC, Node, Origin, Slot, Term, Terms};

pub const OBJECT: &str = "Ljava/lang/Object;";
pub const STRING: &str = "Ljava/lang/String;";

const BOXES: [(char, &str); 8] = [
    ('Z', "java/lang/Boolean"),
    ('B', "java/lang/Byte"),
    ('C', "java/lang/Character"),
    ('S', "java/lang/Short"),
    ('I', "java/lang/Integer"),
    ('J', "java/lang/Long"),
    ('F', "java/lang/Float"),
    ('D', "java/lang/Double"),
];

/// The JDK's classes are on no class path. Each of these has a superclass and some subclasses.
const JDK: [(&str, &str); 10] = [
    (
        "lang/Object",
        "lang/Throwable lang/Number lang/String lang/Boolean lang/Character",
    ),
    (
        "lang/Number",
        "lang/Byte lang/Short lang/Integer lang/Long lang/Float lang/Double math/BigDecimal math/BigInteger",
    ),
    ("lang/Throwable", "lang/Exception lang/Error"),
    (
        "lang/Error",
        "lang/AssertionError lang/LinkageError lang/VirtualMachineError",
    ),
    (
        "lang/Exception",
        "lang/RuntimeException lang/InterruptedException lang/ReflectiveOperationException io/IOException sql/SQLException util/concurrent/TimeoutException util/concurrent/ExecutionException",
    ),
    (
        "lang/RuntimeException",
        "lang/IllegalArgumentException lang/IllegalStateException lang/NullPointerException lang/ArithmeticException lang/ClassCastException lang/SecurityException lang/UnsupportedOperationException lang/IndexOutOfBoundsException io/UncheckedIOException util/NoSuchElementException util/ConcurrentModificationException",
    ),
    (
        "lang/IllegalArgumentException",
        "lang/NumberFormatException",
    ),
    (
        "lang/IndexOutOfBoundsException",
        "lang/ArrayIndexOutOfBoundsException lang/StringIndexOutOfBoundsException",
    ),
    (
        "lang/ReflectiveOperationException",
        "lang/IllegalAccessException lang/NoSuchMethodException",
    ),
    ("io/IOException", "io/FileNotFoundException"),
];

/// How long a line of superclasses may be. Class files could make a circle.
const MAX_ANCESTORS: usize = 200;

pub fn box_of(primitive: char) -> &'static str {
    BOXES
        .iter()
        .find(|it| it.0 == primitive)
        .map_or("java/lang/Object", |it| it.1)
}

pub fn unboxed(class: &str) -> Option<char> {
    BOXES.iter().find(|it| it.1 == class).map(|it| it.0)
}

/// An array's class goes by its descriptor.
pub fn class_of(descriptor: &str) -> &str {
    (descriptor
        .strip_prefix('L')
        .and_then(|it| it.strip_suffix(';')))
    .unwrap_or(descriptor)
}

pub fn descriptor_of(class: &str) -> String {
    match class.starts_with('[') {
        true => class.to_owned(),
        false => format!("L{class};"),
    }
}

#[derive(Clone)]
struct Parents {
    /// The superclass first.
    names: Vec<String>,
    is_interface: bool,
    is_final: bool,
}

/// How the program uses one field.
#[derive(Clone, Copy, Default)]
struct Usage {
    /// By code other than advice and its private helpers.
    is_read_outside: bool,
    is_written_outside: bool,
    is_written: bool,
    /// Whether it is ever given anything but an object made on the spot.
    is_shared: bool,
    /// Whether a `toString` or a `getMessage` of the project may read it.
    is_shown: bool,
}

/// By class and name.
type Usages = FxHashMap<ClassIndex, FxHashMap<String, Usage>>;

pub struct Types<'p> {
    pub program: &'p Program<'p>,
    library: &'p dyn Fn(&str) -> Option<Vec<u8>>,
    parents: RefCell<FxHashMap<String, Option<Parents>>>,
    usage: OnceCell<Usages>,
    /// The interfaces that the program's lambdas implement.
    functional: OnceCell<FxHashSet<String>>,
}

impl<'p> Types<'p> {
    /// `library` gives the class file of a dependency.
    pub fn new(program: &'p Program<'p>, library: &'p dyn Fn(&str) -> Option<Vec<u8>>) -> Self {
        Self {
            program,
            library,
            parents: RefCell::default(),
            usage: OnceCell::new(),
            functional: OnceCell::new(),
        }
    }

    fn parents(&self, class: &str) -> Option<Parents> {
        let of = |file: &ClassFile| Parents {
            names: (file.super_name().into_iter().chain(file.interfaces()))
                .map(str::to_owned)
                .collect(),
            is_interface: file.access().is_interface(),
            is_final: file.access().is_final(),
        };
        let find = || match (self.program.class_named(class), class.strip_prefix("java/")) {
            (Some(own), _) => Some(of(self.program[own].file)),
            (_, Some(name)) => Some(Parents {
                names: match name {
                    "lang/Object" => Vec::new(),
                    _ => vec![format!(
                        "java/{}",
                        JDK.iter()
                            .find(|it| it.1.split(' ').any(|it| it == name))?
                            .0
                    )],
                },
                is_interface: false,
                is_final: name == "lang/String" || unboxed(class).is_some(),
            }),
            _ => Some(of(&ClassFile::parse(&(self.library)(class)?).ok()?)),
        };
        let mut known = self.parents.borrow_mut();
        known.entry(class.to_owned()).or_insert_with(find).clone()
    }

    /// `None` where a class between them is not known.
    pub fn is_subtype(&self, class: &str, ancestor: &str) -> Option<bool> {
        if class == ancestor || ancestor == class_of(OBJECT) {
            return Some(true);
        }
        // The table of the JDK has no interfaces, and only they lead to an interface.
        let is_class = self.parents(ancestor).is_some_and(|it| !it.is_interface);
        let is_jdks = |name: &str| name.starts_with("java/");
        let (mut waiting, mut is_known) = (vec![class.to_owned()], true);
        for _ in 0..MAX_ANCESTORS {
            let Some(each) = waiting.pop() else {
                return is_known.then_some(false);
            };
            if each == ancestor {
                return Some(true);
            } else if each != class_of(OBJECT) && (!is_jdks(&each) || is_jdks(ancestor)) {
                let parents = self.parents(&each).filter(|_| is_class || !is_jdks(&each));
                is_known &= parents.is_some();
                let names = parents.into_iter().flat_map(|it| it.names);
                waiting.extend(names.take(if is_class { 1 } else { usize::MAX }));
            }
        }
        None
    }

    /// Whether no object can be of both.
    pub fn are_disjoint(&self, one: &str, other: &str) -> bool {
        let excludes = |class: &str, other: &str| {
            let is_class = |it| self.parents(it).is_some_and(|it| !it.is_interface);
            self.is_subtype(class, other) == Some(false)
                && (self.parents(class).is_some_and(|it| it.is_final)
                    || is_class(class)
                        && is_class(other)
                        && self.is_subtype(other, class) == Some(false))
        };
        excludes(one, other) || excludes(other, one)
    }

    pub fn has_lambdas(&self, interface: &str) -> bool {
        let program = self.program;
        let made = program.methods().flat_map(|id| {
            let instructions = program[id].code.iter().flat_map(|it| &it.instructions);
            instructions.filter_map(move |instruction| match *instruction {
                Instruction::InvokeDynamic(index) => {
                    let site = program[id].info.pool().invoke_dynamic(index).ok()?;
                    site.descriptor.rsplit(')').next().map(class_of)
                }
                _ => None,
            })
        });
        program.class_named(interface).is_some()
            && self
                .functional
                .get_or_init(|| made.map(str::to_owned).collect())
                .contains(interface)
    }

    /// A field under the class that declares it.
    pub fn field(&self, reference: MemberRef) -> Slot {
        let declared = self.program.declared_field(reference);
        Slot::Field {
            class: declared
                .map_or(reference.owner, |it| self.program[it.0].file.name())
                .into(),
            name: reference.name.into(),
            of: reference.descriptor.into(),
        }
    }

    /// A library's static fields are taken to be constants.
    pub fn is_final(&self, location: &Location) -> bool {
        match &location.slot {
            Slot::Length => true,
            Slot::Field { class, name, .. } => match self.program.class_named(class) {
                Some(own) => {
                    let mut fields = self.program[own].file.fields().iter();
                    fields.any(|it| it.name() == &**name && it.access().is_final())
                }
                None => location.object == Term::NULL || &**class == "java/lang/Throwable",
            },
            _ => false,
        }
    }

    /// Whether code other than advice reads a location, and whether it writes it. What a library's
    /// object holds is open to whoever can get at that object.
    pub fn outside_access(&self, location: &Location, terms: &Terms) -> [bool; 2] {
        match (self.usage_of(&location.slot), terms.origin(location.object)) {
            (Some(it), _) => [it.is_read_outside, it.is_written_outside],
            (None, Some(Origin::Stored(holder, _))) => {
                let is_shared = self.usage_of(&holder.slot).is_some_and(|it| it.is_shared);
                [is_shared || self.outside_access(holder, terms)[0]; 2]
            }
            _ => [
                true,
                !matches!(&terms[location.object], Node::Constant { class, .. } if &**class == MDC),
            ],
        }
    }

    /// Whether the project's own `toString` or `getMessage`, of any object, may read a location.
    pub fn may_be_shown(&self, location: &Location, terms: &Terms) -> bool {
        match (self.usage_of(&location.slot), terms.origin(location.object)) {
            (Some(it), _) => it.is_shown,
            (None, Some(Origin::Stored(holder, _))) => self.may_be_shown(holder, terms),
            _ => false,
        }
    }

    /// The methods that making a string may run. A call stands for every method of its name.
    fn showing(&self) -> FxHashSet<MethodId> {
        let program = self.program;
        let mut by_name: FxHashMap<&str, Vec<MethodId>> = FxHashMap::default();
        for id in program.methods() {
            by_name.entry(program[id].info.name()).or_default().push(id);
        }
        let mut waiting = vec!["toString", "getMessage", "getLocalizedMessage"];
        let mut found = FxHashSet::default();
        while let Some(name) = waiting.pop() {
            for id in by_name.remove(name).unwrap_or_default() {
                found.insert(id);
                let instructions = program[id].code.iter().flat_map(|it| &it.instructions);
                let callees = instructions.filter_map(|it| it.callee(program[id].info.pool()));
                let own = callees.filter(|it| program.class_named(it.owner).is_some());
                waiting.extend(own.map(|it| it.name).filter(|it| *it != "<init>"));
            }
        }
        found
    }

    fn usage_of(&self, slot: &Slot) -> Option<Usage> {
        let Slot::Field { class, name, .. } = slot else {
            return None;
        };
        let class = self.program.class_named(class)?;
        let own = self.usage.get_or_init(|| self.find_usage()).get(&class);
        Some(
            own.and_then(|it| it.get(&**name))
                .copied()
                .unwrap_or_default(),
        )
    }

    /// The field that a term was read from, if that field is only ever given new objects.
    fn owner<'t>(&self, term: Term, terms: &'t Terms) -> Option<&'t Location> {
        match terms.origin(term)? {
            Origin::Stored(holder, _) => (self.usage_of(&holder.slot))
                .and_then(|it| (it.is_written && !it.is_shared).then_some(holder)),
            _ => None,
        }
    }

    pub fn are_owned_apart(&self, pair: [Term; 2], terms: &Terms) -> bool {
        matches!(pair.map(|it| self.owner(it, terms)), [Some(one), Some(other)] if one.slot != other.slot)
    }

    pub fn is_never_null(&self, term: Term, terms: &Terms) -> bool {
        match &terms[term] {
            Node::Null => false,
            Node::Unknown { origin, .. } => match origin {
                Origin::Input(name) => matches!(&**name, "this" | "target"),
                Origin::Stored(holder, _) => {
                    self.is_final(holder)
                        && (holder.object == Term::NULL || self.owner(term, terms).is_some())
                }
                Origin::Thrown(_) | Origin::Failure(_) | Origin::Reading { .. } => true,
                Origin::Fixed { operands, .. } => operands.is_empty(),
                _ => false,
            },
            _ => true,
        }
    }

    fn find_usage(&self) -> Usages {
        let program = self.program;
        let (mut all, showing) = (Usages::default(), self.showing());
        for id in program.methods() {
            let (method, is_inside) = (&program[id], self.is_advices(id));
            let member = |index| method.info.pool().member(index).ok();
            let instructions = method.code.iter().flat_map(|it| &it.instructions);
            let mut is_new = false;
            for instruction in instructions {
                if let Instruction::Field { op, index } = *instruction
                    && let Some((class, field)) =
                        member(index).and_then(|it| program.declared_field(it))
                {
                    let usage = all
                        .entry(class)
                        .or_default()
                        .entry(field.name().to_owned())
                        .or_default();
                    let initializes = method.class == class && method.info.name().starts_with('<');
                    let is_outside = !(is_inside || initializes && program[class].is_aspect);
                    usage.is_read_outside |= is_outside && !op.is_write();
                    usage.is_written_outside |= is_outside && op.is_write();
                    usage.is_written |= op.is_write();
                    usage.is_shown |= !is_inside && !op.is_write() && showing.contains(&id);
                    usage.is_shared |= op.is_write() && !is_new;
                }
                is_new = match *instruction {
                    Instruction::Invoke { index, .. } => member(index).is_some_and(|it| {
                        matches!(it.name, "<init>" | "withInitial" | "newKeySet")
                            || it.name.starts_with("synchronized")
                    }),
                    Instruction::NewPrimitiveArray(_) | Instruction::NewReferenceArray(_) => true,
                    _ => false,
                };
            }
        }
        all
    }

    /// Whether a method runs only as a part of advice.
    fn is_advices(&self, id: MethodId) -> bool {
        let method = &self.program[id];
        match method.shape {
            Shape::Advice(_) | Shape::InlinedAdvice(_) | Shape::PointcutTest => true,
            _ => {
                method.info.name().starts_with("ajc$inlineAccess")
                    || self.program.is_pointcut_test(id)
                    || self.program[method.class].is_aspect && method.info.access().is_private()
            }
        }
    }
}
