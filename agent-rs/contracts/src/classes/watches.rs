//! Which methods get probes: those that a message names, on the classes that its receiver may have.

use std::collections::{BTreeMap, BTreeSet};

use pickglass_classfile::{Constant, MemberKind, MethodDescriptor};
use serde::{Deserialize, Serialize};

use super::names::dotted;
use super::{Classes, Origin};
use crate::fault::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Instance,
    Static,
    Creation,
}

/// What a probe tells the runtime of its method. A receiver tells the rest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    pub kind: Kind,
    /// Empty for an instance method.
    pub class: String,
    pub name: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Watches {
    pub signatures: Vec<Signature>,
    /// By a method's name, then by a class that declares it or that a call names.
    methods: BTreeMap<String, BTreeMap<String, BTreeSet<Watch>>>,
    /// The classes that the project has or calls, by each of their supertypes.
    #[serde(skip)]
    subtypes: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Watch {
    parameters: usize,
    is_static: bool,
    signature: u32,
}

impl Watches {
    /// `names` are those of the methods that may come to be watched.
    pub fn new(classes: &Classes, names: &BTreeSet<&str>) -> Self {
        let mut known = BTreeSet::new();
        for class in classes.project.iter().filter(|_| !names.is_empty()) {
            let called = class.pool().members().map(|it| it.1);
            let called =
                called.filter(|it| it.kind != MemberKind::Field && names.contains(it.name));
            known.extend(called.map(|it| it.owner).chain([class.name()]));
        }
        let mut watches = Self::default();
        for name in known {
            for above in classes.lineage(name) {
                watches
                    .subtypes
                    .entry(above.name.clone())
                    .or_default()
                    .insert(name.to_owned());
            }
        }
        watches
    }

    /// With the class itself.
    pub(super) fn subtypes(&self, class: &str, classes: &Classes) -> BTreeSet<String> {
        let known = self.subtypes.get(class).into_iter().flatten().cloned();
        known
            .chain(classes.get(class).map(|it| it.name.clone()))
            .collect()
    }

    /// Gives the number of the signature.
    pub(super) fn add(
        &mut self,
        kind: Kind,
        class: &str,
        name: &str,
        parameters: usize,
        classes: &Classes,
    ) -> u32 {
        let signature = Signature {
            kind,
            class: if kind == Kind::Instance { "" } else { class }.to_owned(),
            name: name.to_owned(),
        };
        let number = self
            .signatures
            .iter()
            .position(|it| *it == signature)
            .unwrap_or_else(|| {
                self.signatures.push(signature);
                self.signatures.len() - 1
            });
        let owners = match kind {
            Kind::Creation => BTreeSet::from([class.to_owned()]),
            Kind::Static => self.subtypes(class, classes),
            // A call names any supertype of its receiver's class, and any may hold the code.
            Kind::Instance => {
                let above = self
                    .subtypes(class, classes)
                    .into_iter()
                    .flat_map(|it| classes.lineage(&it));
                above.map(|it| it.name.clone()).collect()
            }
        };
        for owner in owners {
            let watch = Watch {
                parameters,
                is_static: kind == Kind::Static,
                signature: number as u32,
            };
            self.methods
                .entry(name.to_owned())
                .or_default()
                .entry(owner)
                .or_default()
                .insert(watch);
        }
        number as u32
    }

    pub fn signature(
        &self,
        owner: &str,
        name: &str,
        descriptor: &str,
        is_static: bool,
    ) -> Option<u32> {
        let watches = self.methods.get(name)?.get(owner)?;
        let parameters = MethodDescriptor::parse(descriptor)?.parameters().count();
        let fits = |it: &&Watch| (it.parameters, it.is_static) == (parameters, is_static);
        watches.iter().find(fits).map(|it| it.signature)
    }

    /// Whether a message creates objects of this class.
    pub fn creates(&self, class: &str) -> bool {
        self.methods
            .get("<init>")
            .is_some_and(|it| it.contains_key(class))
    }

    /// A call through a method reference is made by a class of the JVM's, which gets no probes.
    /// So it is seen only where the method itself has them, which a lambda or a proxy has not.
    pub fn unseen_references(
        &self,
        signatures: &BTreeSet<u32>,
        line: u32,
        classes: &Classes,
    ) -> Option<Fault> {
        let outside = |name: &str| {
            classes
                .get(name)
                .is_some_and(|it| it.origin != Origin::Project || it.is_interface)
        };
        classes.project.iter().find_map(|class| {
            let arguments = class
                .bootstrap_methods()
                .ok()?
                .into_iter()
                .flat_map(|it| it.arguments);
            let mut handles = arguments.filter_map(|it| match it {
                Constant::MethodHandle(handle) => Some(handle.member),
                _ => None,
            });
            let method = handles.find(|it| {
                let mut found = [false, true]
                    .into_iter()
                    .filter_map(|is| self.signature(it.owner, it.name, it.descriptor, is));
                found.any(|it| signatures.contains(&it)) && outside(it.owner)
            })?;
            let (owner, name) = (dotted(method.owner), method.name.replace("<init>", "new"));
            let title = format!(
                "calls through `{owner}::{name}` in {} may not be seen",
                dotted(class.name())
            );
            Some(Fault::new(line, title).with_help("a lambda in its place is"))
        })
    }
}
