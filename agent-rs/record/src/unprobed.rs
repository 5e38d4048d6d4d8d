//! Looks up what an analysis could not probe.

use std::collections::HashMap;

use crate::{Run, Unmeasured};

/// Classes by internal name, each with a method's name and descriptor unless it is unprobed whole.
type Name<'a> = (&'a str, Option<(&'a str, &'a str)>);

/// What is unprobed, with the reason.
pub struct Unprobed<'a>(HashMap<Name<'a>, &'a str>);

impl Unmeasured {
    /// How the reason starts where code runs as it is, with no sign of what goes in or out.
    pub const UNTOUCHED: &str = "it cannot be rewritten";
}

impl Run {
    pub fn unprobed(&self, analysis: &str) -> Unprobed<'_> {
        let own = self
            .unmeasured
            .iter()
            .filter(|item| item.analysis == analysis);
        let names = own.map(|item| {
            let method = item.method.as_ref().map(|it| (&*it.name, &*it.descriptor));
            ((&*item.class, method), &*item.reason)
        });
        Unprobed(names.collect())
    }
}

impl Unprobed<'_> {
    pub fn has_class(&self, class: &str) -> bool {
        self.0.contains_key(&(class, None))
    }

    pub fn has_method(&self, class: &str, name: &str, descriptor: &str) -> bool {
        self.reason(class, name, descriptor).is_some()
    }

    /// Why a method has no probes, if it has none.
    pub fn reason(&self, class: &str, name: &str, descriptor: &str) -> Option<String> {
        let own = self.0.get(&(class, Some((name, descriptor))));
        let reason = own.or_else(|| self.0.get(&(class, None)));
        reason.map(|&reason| reason.to_owned())
    }
}
