//! What the builds of all aspect mutants share: the classes before weaving, and the options.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use pickglass_aspectj::source::{Declared, Type};
use pickglass_classfile::ClassFile;
use pickglass_mutation::normal::{Normal, normalise};
use pickglass_program::{closure_host, is_aspect, is_compiled_by_ajc, is_woven};
use pickglass_workers::Trouble;

use super::catalogue::AspectFile;
use super::classes::{self, Classes, Compiled};
use super::lane::Lane;
use super::setting::{Setting, Weaving};
use crate::Message;

pub(super) struct Workshop<'a> {
    pub setting: &'a Setting<'a>,
    pub files: &'a [AspectFile],
    /// The main classes, and the tests' if the weaver sees those.
    pub unwoven: Compiled,
    pub unwoven_folder: PathBuf,
    /// Those of them that the weaver changes, which takes in the targets of inter-type declarations.
    pub advised: BTreeSet<Arc<str>>,
    /// Whether the tests have aspects of their own, which must be kept from the main classes.
    pub has_test_aspects: bool,
    /// Where ajc compiles all the main code: each class's source.
    pub sources: BTreeMap<String, PathBuf>,
    pub ajc_options: Vec<String>,
    pub release: u16,
}

pub(super) fn fault(message: Message) -> Trouble {
    Trouble::Fault(message.title().to_owned())
}

/// The weaver makes these anew in every weave.
pub(super) fn is_weavers(class: &str) -> bool {
    closure_host(class).is_some() || class.ends_with("$ajcMightHaveAspect")
}

/// Aspects first, so that their advice can be inlined and their declarations are known.
pub(super) fn in_weaving_order(classes: &[ClassFile]) -> Vec<String> {
    let (aspects, others): (Vec<_>, Vec<_>) = classes.iter().partition(|it| is_aspect(it));
    aspects
        .into_iter()
        .chain(others)
        .map(|it| it.name().to_owned())
        .collect()
}

impl<'a> Workshop<'a> {
    /// `sources` has each main class's source, where that was found.
    pub fn new(
        setting: &'a Setting<'a>,
        lane: &mut Lane,
        files: &'a [AspectFile],
        tested: &Compiled,
        sources: BTreeMap<String, PathBuf>,
    ) -> Result<Self, Trouble> {
        let (main, tests) = (
            classes::parse(&setting.compiled.main),
            classes::parse(&setting.compiled.tests),
        );
        let is_woven_at_all = files.iter().any(|it| it.is_woven);
        let needs_ajc = is_woven_at_all
            && (setting.weaving == Weaving::Ahead || files.iter().any(|it| it.is_compiled_by_ajc));
        if needs_ajc && setting.project.build.aspectj_tools.is_empty() {
            return Err(Trouble::Fault(
                "project.toml names no `aspectj-tools`, the jar that holds ajc".to_owned(),
            ));
        }
        let seem_woven = || {
            tests
                .iter()
                .any(|it| is_woven(it) || is_compiled_by_ajc(it))
        };
        let weaves_tests = setting.weaving == Weaving::LoadTime
            || setting.chosen.weave_tests.unwrap_or_else(seem_woven);
        let tests = if weaves_tests && is_woven_at_all {
            tests
        } else {
            Vec::new()
        };

        let folder = setting.work("unwoven");
        let inputs = || {
            main.iter()
                .chain(&tests)
                .filter(|it| !is_weavers(it.name()))
        };
        let copies: Classes = inputs()
            .map(|it| (it.name().to_owned(), it.bytes().to_vec()))
            .collect();
        classes::write(&folder, &copies).map_err(fault)?;
        let woven: Vec<_> = inputs()
            .filter(|it| is_woven_at_all && is_woven(it))
            .map(|it| it.name().to_owned())
            .collect();
        if !woven.is_empty()
            && let Some(lost) = lane.build(|it| it.unweave(&folder, &woven))?.first()
        {
            return Err(Trouble::Fault(format!(
                "{} was woven with -XnotReweavable, so it cannot be woven again",
                lost.replace('/', ".")
            )));
        }
        let (unwoven_tests, unwoven_main) = (classes::read(&folder).map_err(fault)?.into_iter())
            .partition(|(name, _)| setting.compiled.tests.contains_key(name));
        let unwoven = Compiled {
            main: unwoven_main,
            tests: unwoven_tests,
        };
        let is_advised = |(name, bytes): &(&String, &Vec<u8>)| {
            tested.tests.get(*name).or(tested.main.get(*name)) != Some(*bytes)
        };
        let is_all_ajc = main.iter().any(|it| {
            is_compiled_by_ajc(it)
                && !files
                    .iter()
                    .any(|file| file.classes.iter().any(|own| own == it.name()))
        });
        let release = main
            .iter()
            .map(|it| it.major_version().saturating_sub(44))
            .max()
            .unwrap_or(8)
            .max(8);
        Ok(Self {
            setting,
            files,
            advised: unwoven
                .all()
                .filter(is_advised)
                .map(|(name, _)| Arc::from(name.as_str()))
                .collect(),
            unwoven,
            unwoven_folder: folder,
            has_test_aspects: tests.iter().any(is_aspect),
            sources: if is_all_ajc && setting.weaving == Weaving::Ahead {
                sources
            } else {
                BTreeMap::new()
            },
            ajc_options: ajc_options(
                setting,
                release,
                main.iter()
                    .flat_map(ClassFile::methods)
                    .any(|it| it.attribute("MethodParameters").is_some()),
            ),
            release,
        })
    }

    /// Whether a weaver reads the aspects. If not, only Spring does.
    pub fn is_woven(&self) -> bool {
        self.files.iter().any(|it| it.is_woven)
    }

    pub fn types(&self) -> impl Iterator<Item = (&AspectFile, &Type)> {
        (self.files.iter()).flat_map(|file| file.syntax.types.iter().map(move |it| (file, it)))
    }

    pub fn declares_annotations(&self) -> bool {
        self.types()
            .flat_map(|(_, it)| &it.declarations)
            .any(|it| it.kind == Declared::Annotation)
    }

    /// A call or an access has a declared annotation only if its target was woven first. So
    /// where a pointcut may ask for one, only a build in the real order can be trusted.
    pub fn order_matters(&self) -> bool {
        let may_ask = |text: &str| {
            text.contains('@')
                && ["call", "get(", "set(", "@annotation"]
                    .iter()
                    .any(|it| text.contains(it))
        };
        let mut pointcuts = self.types().flat_map(|(_, it)| {
            it.advice
                .iter()
                .map(|it| &it.pointcut)
                .chain(it.pointcuts.iter().flat_map(|it| &it.definition))
        });
        self.declares_annotations() && pointcuts.any(|it| may_ask(it.text()))
    }

    pub fn forms_of(&self, built: &Classes) -> Result<BTreeMap<String, Normal>, Trouble> {
        let is_read_by_spring = |class: &str| {
            self.files
                .iter()
                .any(|it| it.is_read_by_spring && it.classes.iter().any(|own| own == class))
        };
        let files = built
            .values()
            .map(|bytes| ClassFile::parse(bytes))
            .collect::<Result<Vec<_>, _>>();
        (files.and_then(|files| normalise(&files, &is_read_by_spring)))
            .map_err(|cause| Trouble::Fault(format!("a built class cannot be read: {cause}")))
    }
}

/// The build's, less those that say what to read and write, and with what the class files show.
fn ajc_options(setting: &Setting, release: u16, names_parameters: bool) -> Vec<String> {
    const WITH_PATHS: [&str; 8] = [
        "-d",
        "-cp",
        "-classpath",
        "-inpath",
        "-sourceroots",
        "-outjar",
        "-outxmlfile",
        "-log",
    ];
    let given = setting
        .chosen
        .ajc_options
        .as_ref()
        .unwrap_or(&setting.project.build.ajc_options);
    let (mut options, mut rest) = (Vec::new(), given.iter());
    while let Some(option) = rest.next() {
        match option.as_str() {
            with_path if WITH_PATHS.contains(&with_path) => drop(rest.next()),
            "-XterminateAfterCompilation"
            | "-outxml"
            | "-showWeaveInfo"
            | "-verbose"
            | "-incremental" => {}
            _ => options.push(option.clone()),
        }
    }
    let has = |start: &str| given.iter().any(|it| it.starts_with(start));
    let has_level = ["-1", "-2", "-8", "-9", "-source", "--release"]
        .into_iter()
        .any(|start| has(start) && !has("-sourceroots"));
    let encoding = setting
        .project
        .encoding
        .as_ref()
        .map_or("UTF-8", |it| it.name());
    let defaults = [
        (!has_level).then(|| {
            if release == 8 {
                "-1.8".to_owned()
            } else {
                format!("-{release}")
            }
        }),
        (!has("-g")).then(|| "-g".to_owned()),
        (!has("-Xlint")).then(|| "-Xlint:ignore".to_owned()),
        (!has("-proc")).then(|| "-proc:none".to_owned()),
        (!has("-parameters") && names_parameters).then(|| "-parameters".to_owned()),
        (!has("-encoding")).then(|| "-encoding".to_owned()),
        (!has("-encoding")).then(|| encoding.to_owned()),
    ];
    options.extend(defaults.into_iter().flatten());
    options
}
