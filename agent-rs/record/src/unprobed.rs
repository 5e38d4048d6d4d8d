//! Looks up what an analysis could not probe.

use std::collections::HashSet;

use crate::Run;

/// Classes by internal name, each with a method's name and descriptor unless it is unprobed whole.
pub struct Unprobed<'a>(HashSet<(&'a str, Option<(&'a str, &'a str)>)>);

impl Run {
    pub fn unprobed(&self, analysis: &str) -> Unprobed<'_> {
        let own = self
            .unmeasured
            .iter()
            .filter(|item| item.analysis == analysis);
        let names = own.map(|item| {
            let method = item.method.as_ref().map(|it| (&*it.name, &*it.descriptor));
            (&*item.class, method)
        });
        Unprobed(names.collect())
    }
}

impl Unprobed<'_> {
    pub fn has_class(&self, class: &str) -> bool {
        self.0.contains(&(class, None))
    }

    pub fn has_method(&self, class: &str, name: &str, descriptor: &str) -> bool {
        self.has_class(class) || self.0.contains(&(class, Some((name, descriptor))))
    }
}
