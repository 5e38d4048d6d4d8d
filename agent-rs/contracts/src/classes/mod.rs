//! What is known of the compiled classes: their names, supertypes and members.

pub mod check;
mod names;
pub mod signature;
pub mod watches;

use std::cell::RefCell;
use std::rc::Rc;

use pickglass_classfile::{AccessFlags, ClassFile};
use rustc_hash::FxHashMap;

pub use names::OPEN_PACKAGES;

/// The classes that the project's own are compiled against. Names are internal ones.
pub trait ClassPath {
    fn read(&self, name: &str) -> Option<(Vec<u8>, Origin)>;

    /// Of the libraries' classes, to suggest one.
    fn names(&self) -> Vec<String>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Project,
    Library,
    Jdk,
}

#[derive(Debug)]
pub struct Type {
    pub name: String,
    pub origin: Origin,
    /// As the JVM sees it.
    pub is_public: bool,
    pub is_interface: bool,
    /// The superclass first.
    supertypes: Vec<String>,
    pub methods: Vec<Member>,
    pub fields: Vec<Member>,
    /// The member classes, each by its simple and its internal name.
    pub nested: Vec<(String, String)>,
    /// The class around it.
    pub outer: Option<String>,
    /// `None` for a local or anonymous class.
    simple_name: Option<String>,
    pub type_parameters: usize,
}

#[derive(Debug)]
pub struct Member {
    pub name: String,
    pub descriptor: String,
    pub access: AccessFlags,
}

pub struct Classes<'a> {
    /// Main and test classes, sorted by name.
    pub project: &'a [ClassFile<'a>],
    others: &'a dyn ClassPath,
    known: RefCell<FxHashMap<String, Option<Rc<Type>>>>,
}

impl<'a> Classes<'a> {
    pub fn new(project: &'a [ClassFile<'a>], others: &'a dyn ClassPath) -> Self {
        Self {
            project,
            others,
            known: RefCell::default(),
        }
    }

    pub fn get(&self, name: &str) -> Option<Rc<Type>> {
        let read = || match self.project.binary_search_by_key(&name, |it| it.name()) {
            Ok(at) => Some(Type::of(&self.project[at], Origin::Project)),
            Err(_) => {
                let (bytes, origin) = self.others.read(name)?;
                let class = ClassFile::parse(&bytes)
                    .ok()
                    .filter(|it| it.name() == name)?;
                Some(Type::of(&class, origin))
            }
        };
        let mut known = self.known.borrow_mut();
        known
            .entry(name.to_owned())
            .or_insert_with(|| read().map(Rc::new))
            .clone()
    }

    /// A class and all its supertypes, nearest first.
    pub fn lineage(&self, name: &str) -> Vec<Rc<Type>> {
        let mut lineage = Vec::from_iter(self.get(name));
        let mut next = 0;
        while let Some(below) = lineage.get(next).cloned() {
            for above in &below.supertypes {
                if lineage.iter().all(|it| it.name != *above) {
                    lineage.extend(self.get(above));
                }
            }
            next += 1;
        }
        lineage
    }

    /// The libraries' classes that have been asked for.
    pub fn libraries_seen(&self) -> Vec<String> {
        let known = self.known.borrow();
        let libraries = known
            .values()
            .flatten()
            .filter(|it| it.origin == Origin::Library);
        libraries.map(|it| it.name.clone()).collect()
    }

    /// How source code names a class. `None` if it cannot.
    pub fn source_name(&self, name: &str) -> Option<String> {
        let class = self.get(name)?;
        let simple_name = class.simple_name.as_ref()?;
        match class
            .outer
            .as_ref()
            .filter(|outer| outer.len() < name.len())
        {
            Some(outer) => Some(format!("{}.{simple_name}", self.source_name(outer)?)),
            None => Some(name.replace('/', ".")),
        }
    }

    /// The class, or else the nearest supertype that source code can name.
    pub fn nameable(&self, name: &str) -> String {
        let lineage = self.lineage(name);
        let mut named = lineage
            .iter()
            .filter(|it| it.name != OBJECT && self.source_name(&it.name).is_some());
        named.next().map_or(OBJECT, |it| &it.name).to_owned()
    }

    /// The class in a field's descriptor, if the JVM does not let a package name it.
    pub fn closed_to(&self, descriptor: &str, from: &str) -> Option<String> {
        let class = self.get(descriptor.strip_suffix(';')?.split_once('L')?.1)?;
        (!class.is_public && package(&class.name) != from).then(|| names::dotted(&class.name))
    }
}

const OBJECT: &str = "java/lang/Object";

impl Type {
    fn of(class: &ClassFile, origin: Origin) -> Self {
        let member = |name: &str, descriptor: &str, access| Member {
            name: name.to_owned(),
            descriptor: descriptor.to_owned(),
            access,
        };
        let methods = class.methods().iter().filter(|it| !it.is_synthetic());
        let fields = class.fields().iter().filter(|it| !it.is_synthetic());
        let inner = class.inner_classes().unwrap_or_default();
        let own = inner.iter().find(|it| it.inner == class.name());
        let nested = inner.iter().filter(|it| it.outer == Some(class.name()));
        let enclosing = class.enclosing_method().ok().flatten().map(|it| it.class);
        let simple_name = match own {
            Some(own) => own.outer.and(own.simple_name),
            None => class.name().rsplit('/').next(),
        };
        Self {
            name: class.name().to_owned(),
            origin,
            is_public: class.access().is_public(),
            is_interface: class.access().is_interface(),
            supertypes: class
                .super_name()
                .into_iter()
                .chain(class.interfaces())
                .map(str::to_owned)
                .collect(),
            methods: methods
                .map(|it| member(it.name(), it.descriptor(), it.access()))
                .collect(),
            fields: fields
                .map(|it| member(it.name(), it.descriptor(), it.access()))
                .collect(),
            nested: nested
                .filter_map(|it| Some((it.simple_name?.to_owned(), it.inner.to_owned())))
                .collect(),
            outer: own.and_then(|it| it.outer).or(enclosing).map(str::to_owned),
            simple_name: simple_name.map(str::to_owned),
            type_parameters: signature::type_parameters(class),
        }
    }

    pub fn member_names(&self) -> impl Iterator<Item = &str> {
        let members = self.methods.iter().chain(&self.fields);
        members
            .map(|it| it.name.as_str())
            .filter(|it| !it.contains(['<', '$']))
    }
}

pub fn package(class: &str) -> &str {
    class.rsplit_once('/').map_or("", |it| it.0)
}
