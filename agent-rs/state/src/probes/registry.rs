//! What the project's classes declare, and so whether a reference leads into the project.

use std::sync::Arc;

use pickglass_classfile::ClassFile;
use rustc_hash::{FxHashMap, FxHashSet};

/// A hierarchy that is deeper than this has a cycle, which the JVM will refuse.
const DEEPEST: usize = 256;

/// The project's classes, by internal name.
pub trait Project {
    /// Whether the class is one that gets probes.
    fn has(&self, class: &str) -> bool;

    /// Its class file, as it is on disk.
    fn bytes(&self, class: &str) -> Option<Vec<u8>>;
}

#[derive(Default)]
pub struct Declarations {
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    pub is_interface: bool,
    /// Each a name and a descriptor, run together.
    methods: FxHashSet<String>,
    /// Each with whether it is static.
    pub fields: Vec<(String, bool)>,
}

impl Declarations {
    fn of(class: &ClassFile) -> Self {
        let methods = class
            .methods()
            .iter()
            .map(|it| [it.name(), it.descriptor()].concat());
        let fields = class
            .fields()
            .iter()
            .map(|it| (it.name().to_owned(), it.access().is_static()));
        Self {
            superclass: class.super_name().map(str::to_owned),
            interfaces: class.interfaces().map(str::to_owned).collect(),
            is_interface: class.access().is_interface(),
            methods: methods.collect(),
            fields: fields.collect(),
        }
    }

    pub fn has_method(&self, signature: &str) -> bool {
        self.methods.contains(signature)
    }
}

/// Where the search for a method ends.
pub enum Declarer {
    Project {
        name: String,
        is_interface: bool,
    },
    /// The first class on the way up that is not the project's.
    Library(String),
}

/// A class that has loaded is known as it loaded; any other, as it is on disk. A wrong guess costs
/// only precision, since probes name no member of another class.
#[derive(Default)]
pub struct Registry(FxHashMap<String, Option<Arc<Declarations>>>);

impl Registry {
    pub fn add(&mut self, class: &ClassFile) {
        let declarations = Arc::new(Declarations::of(class));
        self.0.insert(class.name().to_owned(), Some(declarations));
    }

    /// `None` if the class is not the project's.
    pub fn get(&mut self, class: &str, project: &dyn Project) -> Option<Arc<Declarations>> {
        if let Some(known) = self.0.get(class) {
            return known.clone();
        }
        let found = project.has(class).then(|| {
            let bytes = project.bytes(class).unwrap_or_default();
            Arc::new(
                ClassFile::parse(&bytes)
                    .map(|it| Declarations::of(&it))
                    .unwrap_or_default(),
            )
        });
        self.0.insert(class.to_owned(), found.clone());
        found
    }

    pub fn method(&mut self, owner: &str, signature: &str, project: &dyn Project) -> Declarer {
        let mut name = owner.to_owned();
        for _ in 0..DEEPEST {
            let Some(class) = self.get(&name, project) else {
                break;
            };
            match &class.superclass {
                Some(superclass) if !class.has_method(signature) => name.clone_from(superclass),
                _ => {
                    let is_interface = class.is_interface;
                    return Declarer::Project { name, is_interface };
                }
            }
        }
        Declarer::Library(name)
    }

    /// The class that declares a field: as far as can be told, the owner. `None` for a library's.
    pub fn field(&mut self, owner: &str, field: &str, project: &dyn Project) -> Option<String> {
        self.get(owner, project)?;
        let mut pending = vec![owner.to_owned()];
        for _ in 0..DEEPEST {
            let Some(name) = pending.pop() else {
                break;
            };
            if let Some(class) = self.get(&name, project) {
                if class.fields.iter().any(|(own, _)| own == field) {
                    return Some(name);
                }
                pending.extend(class.superclass.iter().chain(&class.interfaces).cloned());
            }
        }
        Some(owner.to_owned())
    }
}
