//! Finds the class that a diagram means by a name.

use super::Classes;
use crate::fault::{Fault, Result, nearest};
use crate::java::Java;

/// The packages whose classes go by their simple names, after the project's own.
pub const OPEN_PACKAGES: [&str; 2] = ["java.lang", "java.util"];

impl Classes<'_> {
    /// The internal name of the class that is written so.
    pub fn resolve(&self, written: &str, imports: &[Java], line: u32) -> Result<String> {
        let name = written.split('<').next().unwrap_or_default().trim();
        let head = name.split('.').next().unwrap_or_default();
        let imported = imports.iter().filter_map(|import| {
            let (package, last) = import.text.rsplit_once('.')?;
            (last == head || last == "*").then(|| format!("{package}.{name}"))
        });
        if let Some(found) = imported
            .chain([name.to_owned()])
            .find_map(|it| self.qualified(&it))
        {
            return Ok(found);
        }
        match self.ending_in(name)[..] {
            [] => {}
            [only] => return Ok(only.to_owned()),
            ref several => {
                let all =
                    Vec::from_iter(several.iter().take(5).map(|it| format!("`{}`", dotted(it))));
                let fault =
                    Fault::new(line, format!("more than one class is named `{name}`")).on(name);
                return Err(fault.with_help(format!("write one of {}", all.join(", "))));
            }
        }
        let mut open = OPEN_PACKAGES
            .iter()
            .map(|package| format!("{package}.{name}"));
        open.find_map(|it| self.qualified(&it))
            .ok_or_else(|| self.unknown(name, line))
    }

    /// Any of the last dots may stand before a nested class.
    pub fn qualified(&self, name: &str) -> Option<String> {
        let mut candidate = name.replace('.', "/");
        // No class file has a longer name, and each try takes a look at the class path.
        for _ in 0..16 {
            if self.get(&candidate).is_some() {
                return Some(candidate);
            }
            let last = candidate.rfind('/')?;
            candidate.replace_range(last..=last, "$");
        }
        None
    }

    /// The project's classes that have this name, but for their packages and the classes around them.
    pub fn ending_in(&self, name: &str) -> Vec<&str> {
        let last = name.rsplit(['.', '$']).next().unwrap_or_default();
        let names = self
            .project
            .iter()
            .map(|it| it.name())
            .filter(|it| it.ends_with(last));
        let ending = format!(".{}", dotted(name));
        names
            .filter(|it| format!(".{}", dotted(it)).ends_with(&ending))
            .collect()
    }

    fn unknown(&self, name: &str, line: u32) -> Fault {
        let simple = |name: &str| name.rsplit('.').next().unwrap_or_default().to_lowercase();
        let top = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
        let own = Vec::from_iter(self.project.iter().map(|it| dotted(it.name())));
        let mut known = own.clone();
        if name.contains('.') {
            let libraries = self.others.names().into_iter().map(|it| dotted(&it));
            known.extend(libraries.filter(|it| top(it) == top(name) || simple(it) == simple(name)));
        }
        let simple_names = Vec::from_iter(own.iter().map(|it| simple(it)));
        let closest = nearest(name, simple_names.iter().map(String::as_str));
        known.retain(|it| name.contains('.') || Some(simple(it).as_str()) == closest);
        Fault::unknown(
            line,
            format!("there is no class `{name}`"),
            name,
            known.iter().map(String::as_str),
        )
    }
}

pub fn dotted(internal: &str) -> String {
    internal.replace(['/', '$'], ".")
}
