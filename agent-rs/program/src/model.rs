//! All the classes of a program, with their methods decoded.

use std::ops::Range;
use std::sync::OnceLock;

use pickglass_classfile::{
    self as classfile, ClassFile, Code, InnerClass, Instruction, InstructionIndex,
};
use rustc_hash::FxHashMap;

use crate::declarations::DECLARATION_LINE;
use crate::generators::Traces;
use crate::kotlin::{self, SourceMap};
use crate::members::Members;
use crate::mentions::Mentions;
use crate::outline::Outline;
use crate::shape::is_aspect;
use crate::variables::{Variables, is_weavers_field};
use crate::{MemberId, Shape, is_accessor_name};

/// The text of source files, for the few lines that class files do not hold.
pub trait SourceText: Sync {
    /// `file` is the package's path and the file's name, such as `kettle/Kettle.java`.
    fn text(&self, file: &str) -> Option<String>;

    /// Whether the build made the file.
    fn is_generated(&self, _file: &str) -> bool {
        false
    }
}

/// A position in the class files that the program was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassIndex(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodId(pub u32);

impl MethodId {
    pub const fn as_usize(self) -> usize {
        self.0 as usize
    }
}

pub struct Class<'a> {
    pub file: &'a ClassFile<'a>,
    /// The package's path and the file's name. `None` if compiled without that information.
    pub source: Option<String>,
    pub is_aspect: bool,
    /// Whether ajc compiled it or the weaver changed it.
    pub is_woven: bool,
    pub is_kotlin: bool,
    pub(crate) source_map: Option<SourceMap>,
    methods: Range<u32>,
    /// The first class of the same source file, which keeps the following three for all of them.
    keeper: ClassIndex,
    traces: OnceLock<Traces>,
    outline: OnceLock<Option<Outline>>,
    mentions: OnceLock<Option<Mentions>>,
}

impl Class<'_> {
    pub fn methods(&self) -> impl Iterator<Item = MethodId> + Clone + use<> {
        self.methods.clone().map(MethodId)
    }

    /// Whether it is a private nested class.
    pub fn is_private(&self) -> bool {
        self.nesting()
            .is_some_and(|entry| entry.access.is_private())
    }

    /// The name that the source gives it. `None` for an anonymous class.
    pub(crate) fn simple_name(&self) -> Option<&str> {
        match self.nesting() {
            Some(entry) => entry.simple_name,
            None => self.file.name().rsplit('/').next(),
        }
    }

    fn nesting(&self) -> Option<InnerClass<'_>> {
        let mut entries = self.file.inner_classes().ok()?.into_iter();
        entries.find(|entry| entry.inner == self.file.name())
    }
}

pub struct Method<'a> {
    pub class: ClassIndex,
    pub info: &'a classfile::Method<'a>,
    pub shape: Shape,
    /// `None` if it is abstract or native, or cannot be decoded.
    pub code: Option<Code>,
    /// The source member that its code was written in. `None` if nobody in the program wrote it.
    pub member: Option<MemberId>,
    /// For a lambda or an around body, the method it was cut from. For inlined advice, the original.
    pub host: Option<MethodId>,
    /// Why no analysis can measure it.
    pub problem: Option<String>,
    /// The line of all its code, where the class file has none.
    pub(crate) source_line: Option<u32>,
}

/// A name may occur twice, when two loaders or two JVMs wove one class differently. The first
/// woven one stands for the class in the hierarchy; the code of each is traced to the same source.
pub struct Program<'a> {
    classes: Vec<Class<'a>>,
    pub(crate) methods: Vec<Method<'a>>,
    by_name: FxHashMap<&'a str, ClassIndex>,
    pub(crate) direct_subtypes: FxHashMap<&'a str, Vec<ClassIndex>>,
    pub(crate) members: Members,
    pub(crate) variables: Variables<'a>,
    sources: &'a dyn SourceText,
}

impl<'a> Program<'a> {
    pub fn new(files: &'a [ClassFile<'a>], sources: &'a dyn SourceText) -> Self {
        let mut program = Program {
            classes: Vec::with_capacity(files.len()),
            methods: Vec::new(),
            by_name: FxHashMap::default(),
            direct_subtypes: FxHashMap::default(),
            members: Members::default(),
            variables: Variables::default(),
            sources,
        };
        let indexed = || (0..).map(ClassIndex).zip(files);
        for (index, file) in indexed()
            .filter(|(_, file)| is_woven(file))
            .chain(indexed())
        {
            program.by_name.entry(file.name()).or_insert(index);
        }
        let mut keepers = FxHashMap::default();
        for file in files {
            program.add(file, &mut keepers);
        }
        program.find_hosts();
        program.find_generated_methods();
        program.find_members();
        program.variables = Variables::of(&program);
        program
    }

    fn add(
        &mut self,
        file: &'a ClassFile<'a>,
        keepers: &mut FxHashMap<Option<String>, ClassIndex>,
    ) {
        let index = ClassIndex(self.classes.len() as u32);
        if self.class_named(file.name()) == Some(index) {
            for parent in file.super_name().into_iter().chain(file.interfaces()) {
                self.direct_subtypes.entry(parent).or_default().push(index);
            }
        }
        let source = file.source_file().ok().flatten();
        let source = source.map(|name| crate::source_path(file.name(), name));
        let first = self.methods.len() as u32;
        self.methods.extend(file.methods().iter().map(|info| {
            let (code, problem) = match info.code() {
                Ok(code) => (code, None),
                Err(error) => (None, Some(format!("its code cannot be read: {error}"))),
            };
            Method {
                class: index,
                info,
                shape: Shape::of(file, info),
                code,
                member: None,
                host: None,
                problem,
                source_line: None,
            }
        }));
        let is_kotlin = kotlin::is_kotlin(file);
        self.classes.push(Class {
            file,
            is_kotlin,
            source_map: is_kotlin.then(|| SourceMap::of(file)).flatten(),
            traces: OnceLock::new(),
            keeper: *keepers.entry(source.clone()).or_insert(index),
            source,
            is_aspect: is_aspect(file),
            is_woven: is_woven(file),
            methods: first..self.methods.len() as u32,
            outline: OnceLock::new(),
            mentions: OnceLock::new(),
        });
    }

    /// Every class file, repeated names included.
    pub fn classes(&self) -> impl Iterator<Item = ClassIndex> + use<> {
        (0..self.classes.len() as u32).map(ClassIndex)
    }

    /// Every method of every class file.
    pub fn methods(&self) -> impl ExactSizeIterator<Item = MethodId> + use<> {
        (0..self.methods.len() as u32).map(MethodId)
    }

    pub fn class_named(&self, name: &str) -> Option<ClassIndex> {
        self.by_name.get(name).copied()
    }

    /// Whether this is the class file that stands for its name.
    pub fn is_primary(&self, class: ClassIndex) -> bool {
        self.class_named(self[class].file.name()) == Some(class)
    }

    /// The method with this index in a class file.
    pub fn method_at(&self, class: ClassIndex, index: u16) -> Option<MethodId> {
        let class = self.classes.get(class.0 as usize)?;
        class.methods().nth(index.into())
    }

    /// The method that this class itself declares.
    pub fn method_named(
        &self,
        class: ClassIndex,
        name: &str,
        descriptor: &str,
    ) -> Option<MethodId> {
        let found = self[class].file.find_method(name, descriptor)?;
        self.method_at(class, found.index().0)
    }

    /// The line of an instruction, in its member's file.
    pub fn line(&self, id: MethodId, at: InstructionIndex) -> Option<u32> {
        let method = &self[id];
        let line = method.code.as_ref()?.line(at).filter(|&line| match line {
            0 => false,
            1 => !self[method.class].is_woven || self.is_on_first_line(id, at),
            _ => true,
        });
        let line = match &self[method.class].source_map {
            Some(map) => line.and_then(|line| map.own_line(line.into())),
            None => line.map(u32::from),
        };
        // Inlined advice has the lines of another file.
        let is_own = !matches!(method.shape, Shape::InlinedAdvice(_));
        let line = line.filter(|&line| !(is_own && self.traces(method.class).is_annotation(line)));
        method.source_line.or(line)
    }

    /// The weaver gives its own code line 1. But that code touches none of the author's fields,
    /// and ajc notes the line on which each of the author's members is declared.
    fn is_on_first_line(&self, id: MethodId, at: InstructionIndex) -> bool {
        let method = &self[id];
        let member = |index| method.info.pool().member(index).ok();
        let touches_field = method.code.as_ref().is_some_and(|code| match code[at] {
            Instruction::Field { index, .. } => {
                member(index).is_some_and(|field| !is_weavers_field(field.name))
            }
            Instruction::Invoke { index, .. } => {
                member(index).is_some_and(|call| is_accessor_name(call.name))
            }
            _ => false,
        });
        let is_declared_there = |each: MethodId| {
            let declaration = self[each].info.attribute(DECLARATION_LINE);
            declaration.is_some_and(|attribute| attribute.data.starts_with(&1u32.to_be_bytes()))
        };
        let is_misplaced = matches!(method.shape, Shape::PointcutTest);
        !is_misplaced
            && (touches_field
                || is_declared_there(id)
                || method.host.is_some_and(is_declared_there))
    }

    /// The text of a class's source file.
    pub(crate) fn text(&self, class: ClassIndex) -> Option<String> {
        self.sources.text(self[class].source.as_ref()?)
    }

    /// `None` for Kotlin, as is the outline: both go by Java's grammar.
    pub(crate) fn mentions(&self, class: ClassIndex) -> Option<&Mentions> {
        let read = || Some(Mentions::new(self.java_text(class)?));
        self[self[class].keeper].mentions.get_or_init(read).as_ref()
    }

    pub(crate) fn outline(&self, class: ClassIndex) -> Option<&Outline> {
        let read = || Some(Outline::new(&self.java_text(class)?));
        self[self[class].keeper].outline.get_or_init(read).as_ref()
    }

    fn java_text(&self, class: ClassIndex) -> Option<String> {
        self.text(class).filter(|_| !self[class].is_kotlin)
    }

    pub(crate) fn traces(&self, class: ClassIndex) -> &Traces {
        let read = || match &self[class].source {
            Some(file) if self.sources.is_generated(file) => Traces::whole(),
            _ => Traces::of(&self.text(class).unwrap_or_default()),
        };
        self[self[class].keeper].traces.get_or_init(read)
    }
}

/// Whether ajc compiled a class or the weaver changed it.
pub fn is_woven(file: &ClassFile) -> bool {
    (file.attributes()).any(|each| each.name.starts_with("org.aspectj.weaver."))
}

impl<'a> std::ops::Index<ClassIndex> for Program<'a> {
    type Output = Class<'a>;

    fn index(&self, index: ClassIndex) -> &Class<'a> {
        &self.classes[index.0 as usize]
    }
}

impl<'a> std::ops::Index<MethodId> for Program<'a> {
    type Output = Method<'a>;

    fn index(&self, id: MethodId) -> &Method<'a> {
        &self.methods[id.as_usize()]
    }
}
