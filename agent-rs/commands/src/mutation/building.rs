//! Builds one aspect mutant: compiles the aspects, and weaves the classes that they can reach.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pickglass_mutation::Edit;
use pickglass_workers::{Trouble, joined};

use super::catalogue::AspectFile;
use super::classes::{self, Classes};
use super::lane::Lane;
use super::setting::Weaving;
use super::workshop::{Workshop, fault, in_weaving_order};

/// Which classes to weave.
pub(super) enum Extent {
    /// The aspects, and these.
    Only(BTreeSet<Arc<str>>),
    All,
    /// All, and from source where the build does so.
    Sources,
}

#[derive(Default)]
pub(super) struct Built {
    pub classes: Classes,
    pub errors: Vec<String>,
    /// The load-time weaver's, in classes that no test loads.
    pub unseen_errors: Vec<String>,
}

fn text(path: &Path) -> String {
    path.display().to_string()
}

impl Workshop<'_> {
    /// What the compilers see after `first`.
    pub fn class_path(&self, first: &[&Path]) -> Vec<PathBuf> {
        let rest = self
            .setting
            .launch
            .class_path
            .iter()
            .chain(&self.setting.project.build.compile_classpath);
        first
            .iter()
            .map(|&it| it.to_owned())
            .chain([self.unwoven_folder.clone()])
            .chain(rest.cloned())
            .collect()
    }

    pub fn build(
        &self,
        lane: &mut Lane,
        change: Option<(&AspectFile, &Edit)>,
        extent: &Extent,
    ) -> Result<Built, Trouble> {
        let mut compiled = Built::default();
        let mut replaced = None;
        if let Some((file, edit)) = change {
            let text = edit.apply(&file.text);
            if file.is_compiled_by_ajc {
                let encoding = self
                    .setting
                    .project
                    .encoding
                    .clone()
                    .unwrap_or(encoding_rs::UTF_8);
                replaced = Some((
                    &file.path,
                    write_source(lane, file, &encoding.encode(&text).0)?,
                ));
            } else {
                compiled = self.javac(lane, file, &text)?;
            }
            if !compiled.errors.is_empty() || !file.is_woven {
                return Ok(compiled);
            }
        }
        let of_ajc = || self.files.iter().filter(|it| it.is_compiled_by_ajc);
        let mut sources: BTreeSet<_> = of_ajc().map(|it| &it.path).collect();
        let mut from_source: BTreeSet<_> = of_ajc().flat_map(|it| &it.classes).collect();
        if matches!(extent, Extent::Sources) {
            sources.extend(self.sources.values());
            from_source.extend(self.sources.keys());
        }
        let sources = sources.into_iter().map(|path| match &replaced {
            Some((original, mutated)) if *original == path => text(mutated),
            _ => text(path),
        });
        let sources: Vec<_> = sources.collect();
        let is_input = |name: &String| {
            let is_chosen = match extent {
                Extent::Only(chosen) => {
                    chosen.contains(name.as_str())
                        || self.files.iter().any(|it| it.classes.contains(name))
                }
                Extent::All | Extent::Sources => true,
            };
            is_chosen && !from_source.contains(name)
        };
        let inputs = |classes: &Classes| -> Classes {
            classes
                .iter()
                .filter(|it| is_input(it.0))
                .map(|(name, bytes)| (name.clone(), bytes.clone()))
                .collect()
        };
        let (mut main, tests) = (inputs(&self.unwoven.main), inputs(&self.unwoven.tests));
        main.extend(compiled.classes);
        if self.setting.weaving == Weaving::LoadTime {
            main.extend(tests);
            return self.weave_as_loaded(lane, main, &sources);
        }
        if !self.has_test_aspects {
            main.extend(tests);
            return self.ajc(lane, "main", &main, None, &sources);
        }
        let mut built = self.ajc(lane, "main", &main, None, &sources)?;
        if built.errors.is_empty() {
            let aspects = lane.folder.join("main");
            let of_tests = self.ajc(lane, "tests", &tests, Some(&aspects), &[])?;
            built.classes.extend(of_tests.classes);
            built.errors = of_tests.errors;
        }
        Ok(built)
    }

    /// Writes to the lane's folder of this name.
    fn ajc(
        &self,
        lane: &mut Lane,
        name: &str,
        inputs: &Classes,
        aspects: Option<&Path>,
        more: &[String],
    ) -> Result<Built, Trouble> {
        let output = classes::empty(&lane.folder.join(name)).map_err(fault)?;
        let mut arguments = self.ajc_options.clone();
        arguments.extend([
            "-d".to_owned(),
            text(&output),
            "-classpath".to_owned(),
            joined(self.class_path(aspects.as_slice())),
        ]);
        if !inputs.is_empty() {
            let folder = classes::write(&lane.folder.join("inputs"), inputs).map_err(fault)?;
            arguments.extend(["-inpath".to_owned(), text(&folder)]);
        }
        let libraries = self
            .setting
            .project
            .build
            .aspect_path
            .iter()
            .map(PathBuf::as_path);
        let aspect_path = joined(aspects.into_iter().chain(libraries));
        if !aspect_path.is_empty() {
            arguments.extend(["-aspectpath".to_owned(), aspect_path]);
        }
        arguments.extend_from_slice(more);
        let errors = lane.build(|it| it.ajc(&arguments))?;
        Ok(Built {
            classes: classes::read(&output).map_err(fault)?,
            errors,
            ..Built::default()
        })
    }

    fn weave_as_loaded(
        &self,
        lane: &mut Lane,
        mut inputs: Classes,
        sources: &[String],
    ) -> Result<Built, Trouble> {
        if !sources.is_empty() {
            let unwoven = [&["-XterminateAfterCompilation".to_owned()], sources].concat();
            let compiled = self.ajc(lane, "aspects", &Classes::new(), None, &unwoven)?;
            if !compiled.errors.is_empty() {
                return Ok(Built {
                    errors: compiled.errors,
                    ..Built::default()
                });
            }
            inputs.extend(compiled.classes);
        }
        let folder = classes::write(&lane.folder.join("inputs"), &inputs).map_err(fault)?;
        let output = classes::empty(&lane.folder.join("main")).map_err(fault)?;
        let names = in_weaving_order(&classes::parse(&inputs));
        let errors =
            lane.build(|it| it.weave_as_loaded(&self.class_path(&[&folder]), &output, &names))?;
        let mut built = Built {
            classes: classes::read(&output).map_err(fault)?,
            ..Built::default()
        };
        for [class, error] in errors {
            match self.setting.is_never_loaded(&class) {
                true => built.unseen_errors.push(error),
                false => built.errors.push(error),
            }
        }
        Ok(built)
    }

    /// Where Spring reads the file, its refusals count as errors too.
    pub fn javac(
        &self,
        lane: &mut Lane,
        file: &AspectFile,
        source: &str,
    ) -> Result<Built, Trouble> {
        let path = write_source(lane, file, source.trim_start_matches('\u{feff}').as_bytes())?;
        let output = classes::empty(&lane.folder.join("javac")).map_err(fault)?;
        let mut options = vec![
            "-g".to_owned(),
            "-nowarn".to_owned(),
            "-implicit:none".to_owned(),
        ];
        // Other processors only add files, which the build has made already.
        options.push(
            if source.contains("lombok") {
                "-proc:full"
            } else {
                "-proc:none"
            }
            .to_owned(),
        );
        options.extend(
            self.ajc_options
                .iter()
                .filter(|it| matches!(it.as_str(), "-parameters" | "--enable-preview"))
                .cloned(),
        );
        for (option, value) in [
            ("-source", self.release.to_string()),
            ("-target", self.release.to_string()),
            ("-d", text(&output)),
        ] {
            options.extend([option.to_owned(), value]);
        }
        options.extend(["-classpath".to_owned(), joined(self.class_path(&[]))]);
        let mut errors = lane.build(|it| it.javac(&path, &options))?;
        if errors.is_empty() && !file.is_woven {
            let aspects = self
                .files
                .iter()
                .flat_map(|it| &it.syntax.types)
                .filter(|it| it.is_aspect && !it.is_abstract);
            let aspects: Vec<_> = aspects.map(|it| it.name.clone()).collect();
            errors = lane.build(|it| {
                it.check_advisors(&output, &self.setting.own_and_libraries().0, &aspects)
            })?;
        }
        Ok(Built {
            classes: classes::read(&output).map_err(fault)?,
            errors,
            ..Built::default()
        })
    }
}

fn write_source(lane: &Lane, file: &AspectFile, bytes: &[u8]) -> Result<PathBuf, Trouble> {
    let folder = classes::empty(&lane.folder.join("source")).map_err(fault)?;
    let path = folder.join(file.path.file_name().unwrap_or_default());
    fs::write(&path, bytes)?;
    Ok(path)
}
