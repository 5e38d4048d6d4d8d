//! Finds the class that a name in a pointcut stands for.

use pickglass_aspectj::source::{SourceFile, Type};

/// Names here are internal ones.
pub trait Hierarchy {
    /// The direct ones, or `None` for a class that is not known.
    fn supertypes(&self, class: &str) -> Option<Vec<String>>;
    /// The direct ones among the project's classes that have a name.
    fn subtypes(&self, class: &str) -> Vec<String>;
}

/// A pointcut in a string sees its package, but no imports.
pub fn resolve(
    name: &str,
    file: &SourceFile,
    owner: &Type,
    is_quoted: bool,
    hierarchy: &dyn Hierarchy,
) -> Option<String> {
    let first = name.split('.').next()?;
    let imports = file.imports.iter().filter(|_| !is_quoted);
    let enclosing = owner
        .name
        .match_indices('$')
        .map(|(end, _)| &owner.name[..end]);
    let enclosing = [owner.name.as_str()]
        .into_iter()
        .chain(enclosing.rev())
        .filter(|_| !is_quoted);
    let prefixes = (enclosing.map(|it| format!("{it}$")))
        .chain(imports.clone().filter_map(|it| {
            it.strip_suffix(first)
                .filter(|it| it.ends_with('.'))
                .map(str::to_owned)
        }))
        .chain([format!("{}.", file.package)])
        .chain(imports.filter_map(|it| it.strip_suffix('*').map(str::to_owned)))
        .chain([String::new()]);
    let mut spellings = prefixes.flat_map(|prefix| {
        // Any number of the last dots may stand for nesting.
        std::iter::successors(Some(format!("{prefix}{name}").replace('.', "/")), |it| {
            it.rsplit_once('/')
                .map(|(outer, inner)| format!("{outer}${inner}"))
        })
    });
    spellings.find(|it| hierarchy.supertypes(it).is_some())
}
