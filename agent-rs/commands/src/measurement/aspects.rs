//! What advice coverage needs beyond the measured classes: woven tests, libraries' aspects, and
//! Spring's view of the beans.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;

use pickglass_advice::{Declared, Failure, named_aspects, spring};
use pickglass_classfile::ClassFile;
use pickglass_program::{is_aspect, is_woven, may_be_advised};
use pickglass_record::Run;
use pickglass_workers::Jvm;

use crate::project::has_spring_aop;
use crate::scope::ClassIndex;
use crate::{Project, Scope};

pub(super) struct Surroundings {
    /// Class files.
    pub(super) classes: Vec<Vec<u8>>,
    /// `None` for a project without Spring AOP.
    pub(super) declared: Option<Declared>,
}

impl Surroundings {
    /// `None` for a project that has nothing to do with aspects.
    pub(super) fn gather(
        project: &Project,
        scope: &Scope,
        run: &Run,
        measured: &[ClassFile<'_>],
        own_jar: &Path,
    ) -> Option<Self> {
        let has_aspects = measured.iter().any(is_aspect);
        if !has_aspects && run.chains.is_empty() && !measured.iter().any(may_be_advised) {
            return None;
        }
        let links = || run.chains.iter().flat_map(|chain| &chain.links);
        let has_spring =
            !run.chains.is_empty() || has_spring_aop(project.classpath.iter().cloned());
        let needs_matching = measured.iter().any(|it| is_aspect(it) && !is_woven(it))
            || links().any(|link| link.method.is_some());
        let declared = has_spring.then(|| match needs_matching {
            true => declared(project, run, measured, own_jar),
            false => Declared::default(),
        });

        let mut classes: Vec<_> = run.bystanders.iter().map(|it| it.bytes.clone()).collect();
        let recorded = run.bystanders.iter().map(|it| it.name.as_str());
        let mut known: BTreeSet<_> = (recorded.chain(measured.iter().map(ClassFile::name)))
            .map(str::to_owned)
            .collect();
        // Advice that applies only in the project's other classes is not unmatched.
        for index in [scope.main_classes(), scope.test_classes()]
            .into_iter()
            .filter(|_| has_aspects)
        {
            for name in BTreeSet::from_iter(index.names().filter(|name| !known.contains(*name))) {
                let is_advised =
                    |bytes: &Vec<u8>| ClassFile::parse(bytes).is_ok_and(|it| may_be_advised(&it));
                if let Some(bytes) = index.bytes(name).ok().filter(is_advised) {
                    known.insert(name.to_owned());
                    classes.push(bytes);
                }
            }
        }

        let mut wanted: Vec<_> = measured
            .iter()
            .flat_map(named_aspects)
            .map(str::to_owned)
            .collect();
        wanted.extend(classes.iter().flat_map(|bytes| named_in(bytes)));
        for chain in run
            .chains
            .iter()
            .chain(declared.iter().flat_map(|it| &it.chains))
        {
            wanted.push(chain.method.class.clone());
            for (link, method) in chain
                .links
                .iter()
                .filter_map(|it| Some((it, it.method.as_ref()?)))
            {
                wanted.extend([link.aspect.clone(), method.class.clone()]);
            }
        }
        let class_path = LazyCell::new(|| ClassIndex::open_class_path(&project.classpath));
        while let Some(name) = wanted.pop() {
            if !name.starts_with("java/")
                && known.insert(name.clone())
                && let Ok(bytes) = (scope.main_classes().bytes(&name))
                    .or_else(|_| scope.test_classes().bytes(&name))
                    .or_else(|_| class_path.bytes(&name))
            {
                wanted.extend(named_in(&bytes));
                classes.push(bytes);
            }
        }
        Some(Self { classes, declared })
    }
}

fn named_in(bytes: &[u8]) -> Vec<String> {
    let names = |class: ClassFile| named_aspects(&class).map(str::to_owned).collect();
    ClassFile::parse(bytes).map(names).unwrap_or_default()
}

/// If the worker fails as a whole, that is a failure of each aspect.
fn declared(project: &Project, run: &Run, measured: &[ClassFile<'_>], own_jar: &Path) -> Declared {
    let worker = Jvm {
        java_home: Path::new(&run.jvms[0].java_home),
        class_path: &project.classpath,
        own_jar,
    };
    let names: BTreeSet<_> = measured.iter().map(ClassFile::name).collect();
    let internal = |name: &String| name.replace('.', "/");
    match worker.match_beans(names.into_iter()) {
        Ok(matched) => Declared {
            chains: matched
                .chains
                .iter()
                .filter_map(|it| spring::chain(it))
                .collect(),
            aspects: matched.beans.iter().map(internal).collect(),
            failures: (matched.failures.into_iter())
                .map(|[class, method, reason]| Failure {
                    class: internal(&class),
                    method: Some(method).filter(|name| !name.is_empty()),
                    reason,
                })
                .collect(),
        },
        Err(error) => Declared {
            failures: (measured.iter().filter(|it| is_aspect(it)))
                .map(|aspect| Failure {
                    class: aspect.name().to_owned(),
                    method: None,
                    reason: error.to_string(),
                })
                .collect(),
            ..Declared::default()
        },
    }
}
