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

use super::modules::{Module, Modules};
use crate::Project;
use crate::project::has_spring_aop;
use crate::scope::ClassIndex;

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
        modules: &Modules,
        run: &Run,
        measured: &[ClassFile<'_>],
        own_jar: &Path,
    ) -> Option<Self> {
        let has_aspects = measured.iter().any(is_aspect);
        if !has_aspects && run.chains.is_empty() && !measured.iter().any(may_be_advised) {
            return None;
        }
        let declared = declared_in_all(modules, run, measured, own_jar);
        let indexes = || {
            let scopes = || modules.all.iter().map(|it| &it.scope);
            (scopes().map(|it| it.main_classes())).chain(scopes().map(|it| it.test_classes()))
        };

        let mut classes: Vec<_> = run.bystanders.iter().map(|it| it.bytes.clone()).collect();
        let recorded = run.bystanders.iter().map(|it| it.name.as_str());
        let mut known: BTreeSet<_> = (recorded.chain(measured.iter().map(ClassFile::name)))
            .map(str::to_owned)
            .collect();
        // Advice that applies only in the project's other classes is not unmatched.
        for index in indexes().filter(|_| has_aspects) {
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
                && let Some(bytes) = (indexes().find_map(|it| it.bytes(&name).ok()))
                    .or_else(|| class_path.bytes(&name).ok())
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

/// Each module with Spring AOP has it match the classes that the module's tests can use.
fn declared_in_all(
    modules: &Modules,
    run: &Run,
    measured: &[ClassFile<'_>],
    own_jar: &Path,
) -> Option<Declared> {
    let has_spring = |it: &&Module| {
        !it.run.chains.is_empty() || has_spring_aop(it.project.classpath.iter().cloned())
    };
    let mut views = Vec::new();
    for module in modules.all.iter().filter(has_spring) {
        let seen = modules.seen_by(module);
        let is_seen = |class: &&ClassFile| match modules.owners(class.name()).next() {
            Some(_) => (modules.owners(class.name()))
                .any(|owner| seen.iter().any(|it| std::ptr::eq(*it, owner))),
            None => module.scope.in_project(class.name()) || module.loaded.contains(class.name()),
        };
        let classes = Vec::from_iter(measured.iter().filter(is_seen));
        let mut links = module.run.chains.iter().flat_map(|chain| &chain.links);
        let needs_matching = classes.iter().any(|it| is_aspect(it) && !is_woven(it))
            || links.any(|link| link.method.is_some());
        let jvm = module.run.jvms.first().unwrap_or(&run.jvms[0]);
        let worker = Jvm {
            java_home: Path::new(&jvm.java_home),
            class_path: &module.project.classpath,
            own_jar,
        };
        views.push(match needs_matching {
            true => (declared(&worker, &classes), classes),
            false => (Declared::default(), Vec::new()),
        });
    }
    // An aspect's own module may lack a type that its pointcut names, and the application have it.
    let holds_everywhere = |failure: &&Failure| {
        views.iter().all(|(declared, classes)| {
            (declared.failures.iter()).any(|it| it.class == failure.class)
                || classes.iter().all(|it| it.name() != failure.class)
        })
    };
    let all = || views.iter().map(|(declared, _)| declared);
    let failures = all().flat_map(|it| &it.failures).filter(holds_everywhere);
    let mut known = BTreeSet::new();
    let chains = all().flat_map(|it| &it.chains);
    (!views.is_empty()).then(|| Declared {
        chains: chains.filter(|it| known.insert(*it)).cloned().collect(),
        aspects: all().flat_map(|it| it.aspects.clone()).collect(),
        failures: failures.cloned().collect(),
    })
}

/// If the worker fails as a whole, that is a failure of each aspect.
fn declared(worker: &Jvm, measured: &[&ClassFile<'_>]) -> Declared {
    let names: BTreeSet<_> = measured.iter().map(|it| it.name()).collect();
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
