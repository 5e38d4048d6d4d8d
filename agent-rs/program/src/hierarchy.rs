//! Subtypes, and the resolution of methods (JVMS 5.4.3, 5.4.6), among the program's own classes.

use pickglass_classfile::MemberRef;
use rustc_hash::FxHashSet;

use crate::{ClassIndex, MethodId, Program};

impl<'a> Program<'a> {
    /// A class, its superclasses from the nearest, and then their interfaces from the nearest.
    pub fn lineage(&self, class: ClassIndex) -> Vec<ClassIndex> {
        let mut lineage = vec![class];
        let mut last = class;
        while let Some(parent) = self[last]
            .file
            .super_name()
            .and_then(|n| self.class_named(n))
            && !lineage.contains(&parent)
        {
            lineage.push(parent);
            last = parent;
        }
        let mut next = 0;
        while let Some(&each) = lineage.get(next) {
            for interface in self[each]
                .file
                .interfaces()
                .filter_map(|n| self.class_named(n))
            {
                if !lineage.contains(&interface) {
                    lineage.push(interface);
                }
            }
            next += 1;
        }
        lineage
    }

    /// A class and all that extend or implement it.
    pub fn descendants(&self, class: ClassIndex) -> Vec<ClassIndex> {
        let mut found = vec![class];
        let mut seen = FxHashSet::from_iter([class]);
        let mut next = 0;
        while let Some(&each) = found.get(next) {
            let subtypes = self.direct_subtypes.get(self[each].file.name());
            found.extend(
                subtypes
                    .into_iter()
                    .flatten()
                    .filter(|&&sub| seen.insert(sub)),
            );
            next += 1;
        }
        found
    }

    /// The classes that an object of this type can have. An abstract class that the program never
    /// completes is among them, since its users will.
    pub fn instantiable_descendants(&self, class: ClassIndex) -> Vec<ClassIndex> {
        let mut found = self.descendants(class);
        found.retain(|&each| {
            let file = self[each].file;
            !file.access().is_abstract() || !self.direct_subtypes.contains_key(file.name())
        });
        found
    }

    /// The method that a reference names, which may be abstract.
    pub fn resolve_method(&self, reference: MemberRef) -> Option<MethodId> {
        let lineage = self.lineage(self.class_named(reference.owner)?);
        (lineage.into_iter())
            .find_map(|class| self.method_named(class, reference.name, reference.descriptor))
    }

    /// The code that a virtual call runs on an object whose class has this lineage.
    pub fn dispatch(
        &self,
        lineage: &[ClassIndex],
        name: &str,
        descriptor: &str,
    ) -> Option<MethodId> {
        let declared = lineage
            .iter()
            .filter_map(|&class| self.method_named(class, name, descriptor));
        let mut candidates = declared.filter(|&method| {
            let access = self[method].info.access();
            !access.is_private() && !access.is_static()
        });
        let nearest = candidates.next()?;
        let is_default = |method: MethodId| self[self[method].class].file.access().is_interface();
        // Among interfaces the most specific method wins, which need not be the nearest.
        let chosen = candidates.fold(nearest, |best, other| {
            let overrides = || self.lineage(self[other].class).contains(&self[best].class);
            match is_default(best) && (overrides() || self[best].code.is_none()) {
                true => other,
                false => best,
            }
        });
        self[chosen].code.as_ref().map(|_| chosen)
    }
}
