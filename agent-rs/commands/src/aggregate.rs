//! A project that stands for all the modules of a build.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::{Message, Project};

impl Project {
    /// Makes it the aggregate of the modules that these files describe.
    pub(crate) fn with_modules(mut self, files: &[PathBuf]) -> Result<Self, Message> {
        for file in files {
            let (module, nested) = Self::read(file)?;
            if !nested.is_empty() {
                return Err(
                    Message::error(format!("{} is an aggregate itself", file.display()))
                        .with_help("give the project.toml of each of its modules"),
                );
            }
            self.modules.push(module);
        }
        self.modules.sort_by(|a, b| a.file.cmp(&b.file));
        self.modules.dedup_by(|a, b| a.file == b.file);
        self.modules.sort_by(|a, b| a.module.cmp(&b.module));
        if let Some([a, b]) = (self.modules.array_windows()).find(|[a, b]| a.module == b.module) {
            return Err(Message::error(format!(
                "{} and {} both describe a module named `{}`",
                a.file.display(),
                b.file.display(),
                a.module
            ))
            .with_help("give each module once, and a name of its own in the key `module`"));
        }
        let gathered = |paths: fn(&Self) -> &Vec<PathBuf>| {
            let mut known = BTreeSet::new();
            let all = self.modules.iter().flat_map(paths);
            Vec::from_iter(all.filter(|it| known.insert(*it)).cloned())
        };
        let undecodable = self.modules.iter().find(|it| it.encoding.is_err());
        Ok(Self {
            module: format!("all modules of {}", self.module),
            records: gathered(|it| &it.records),
            sources: gathered(|it| &it.sources),
            test_sources: gathered(|it| &it.test_sources),
            classpath: gathered(|it| &it.classpath),
            encoding: undecodable.unwrap_or(&self).encoding.clone(),
            ..self
        })
    }

    pub(crate) fn is_aggregate(&self) -> bool {
        !self.modules.is_empty()
    }

    /// Its modules, or else itself.
    pub(crate) fn members(&self) -> &[Self] {
        match self.is_aggregate() {
            true => &self.modules,
            false => std::slice::from_ref(self),
        }
    }

    /// Overrides settings in each of its modules.
    pub(crate) fn override_in_modules(&mut self, properties: &[(String, String)]) {
        for module in &mut self.modules {
            module.properties.extend_from_slice(properties);
        }
    }

    /// That of the module to which a source file belongs.
    pub(crate) fn encoding_of(&self, source: &Path) -> &'static Encoding {
        let has_it = |module: &&Self| {
            let mut roots = module.sources.iter().chain(&module.test_sources);
            roots.any(|root| source.starts_with(root))
        };
        let owner = self.modules.iter().find(has_it).unwrap_or(self);
        owner.encoding.clone().unwrap_or(encoding_rs::UTF_8)
    }
}
