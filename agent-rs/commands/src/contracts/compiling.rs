//! Checks contracts against the classes, and has the JDK compile their Java.

use std::cell::{LazyCell, RefCell};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use pickglass_classfile::ClassFile;
use pickglass_contracts::{
    Bundle, ClassPath, Compiled, Diagnostic, Draft, Fault, Library, Origin, publish,
};
use pickglass_record::ContractFile;
use pickglass_workers::{Error, Javac};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{faults, files};
use crate::scope::ClassIndex;
use crate::{Message, Project, Scope, paths};

/// The JDK's classes and the libraries'.
struct Others<'a> {
    javac: RefCell<Javac>,
    libraries: &'a dyn Fn() -> &'a ClassIndex,
    failure: RefCell<Option<Error>>,
}

impl ClassPath for Others<'_> {
    fn read(&self, name: &str) -> Option<(Vec<u8>, Origin)> {
        match self.javac.borrow_mut().platform_class(name) {
            Ok(Some(bytes)) => return Some((bytes, Origin::Jdk)),
            Ok(None) => {}
            Err(failure) => _ = self.failure.borrow_mut().get_or_insert(failure),
        }
        Some(((self.libraries)().bytes(name).ok()?, Origin::Library))
    }

    fn names(&self) -> Vec<String> {
        (self.libraries)().names().map(str::to_owned).collect()
    }
}

pub(super) fn compile(
    project: &Project,
    scope: &Scope,
    diagrams: &[ContractFile],
    (java, own_jar): (&Path, &Path),
    warnings: &mut Vec<Fault>,
) -> Result<Bundle, Vec<Message>> {
    let wrong = |found: Vec<Fault>| faults::errors(&found, project);
    let failed = |cause: Error| {
        let message = Message::error(format!("the contracts cannot be compiled: {cause}"));
        vec![message.with_help(
            "contracts need a JDK; to do without them, leave `contracts` out of `analyses`",
        )]
    };
    // A slip in the notation is told without waiting for a JVM.
    Library::read(diagrams, &mut Vec::new()).map_err(wrong)?;
    let javac = Javac::start(java, own_jar).map_err(failed)?;

    // Of two classes with one name, the tests load their own.
    let indices = [scope.test_classes(), scope.main_classes()];
    let bytes = Vec::from_iter(
        indices
            .iter()
            .flat_map(|index| index.names().filter_map(|it| index.bytes(it).ok())),
    );
    let mut classes = Vec::from_iter(bytes.iter().filter_map(|it| ClassFile::parse(it).ok()));
    classes.sort_by(|a, b| a.name().cmp(b.name()));
    classes.dedup_by(|a, b| a.name() == b.name());

    let libraries = LazyCell::new(|| ClassIndex::open_class_path(&project.classpath));
    let others = Others {
        javac: javac.into(),
        libraries: &|| &libraries,
        failure: RefCell::default(),
    };
    let draft = Draft::new(
        diagrams,
        &files::launchers(project),
        &classes,
        &others,
        warnings,
    );
    // Without the JDK's classes, the faults would be false ones.
    others.failure.take().map_or(Ok(()), Err).map_err(failed)?;
    let draft = draft.map_err(wrong)?;
    let seen = Vec::from_iter(
        draft
            .libraries()
            .iter()
            .filter_map(|it| libraries.bytes(it).ok()),
    );
    let seen = Vec::from_iter(seen.iter().filter_map(|it| ClassFile::parse(it).ok()));
    let compiled = run(
        &mut others.javac.borrow_mut(),
        &draft,
        classes.iter().chain(&seen),
        project,
    );
    draft.finish(&compiled.map_err(failed)?).map_err(wrong)
}

fn run<'a>(
    javac: &mut Javac,
    draft: &Draft,
    classes: impl Iterator<Item = &'a ClassFile<'a>>,
    project: &Project,
) -> Result<Compiled, Error> {
    let sources = draft.sources();
    if sources.is_empty() {
        return Ok(Compiled::default());
    }
    let [published, output] = ["published.jar", "classes"].map(|it| javac.folder().join(it));
    write_published(classes, &published)?;
    fs::create_dir(&output)?;
    let file_name = |name: &str| format!("{}.java", name.rsplit('/').next().unwrap_or(name));
    let mut files = Vec::new();
    for (name, text) in &sources {
        files.push(javac.folder().join(file_name(name)));
        fs::write(&files[files.len() - 1], text)?;
    }
    let class_path: Vec<PathBuf> = [published]
        .into_iter()
        .chain(
            project
                .classpath
                .iter()
                .filter(|it| is_readable(it))
                .cloned(),
        )
        .collect();
    let errors = javac
        .compile(&files, &class_path, &output)?
        .into_iter()
        .map(|refusal| Diagnostic {
            source: String::from_iter(
                sources
                    .iter()
                    .map(|it| it.0)
                    .find(|it| file_name(it) == refusal.file),
            ),
            line: refusal.line,
            code: refusal.code,
            message: refusal.message,
        });
    let mut compiled = Compiled {
        classes: Vec::new(),
        errors: errors.collect(),
    };
    for file in files::files_under([&output].into_iter(), &["class"]) {
        compiled.classes.push((
            paths::relative(&output, &file.with_extension("")),
            fs::read(&file)?,
        ));
    }
    Ok(compiled)
}

/// A JVM passes over the entries of its class path that are no jars, where javac stops.
fn is_readable(entry: &Path) -> bool {
    entry.is_dir()
        || File::open(entry).is_ok_and(|it| zip::ZipArchive::new(io::BufReader::new(it)).is_ok())
}

fn write_published<'a>(
    classes: impl Iterator<Item = &'a ClassFile<'a>>,
    jar: &Path,
) -> io::Result<()> {
    let mut writer = ZipWriter::new(BufWriter::new(File::create(jar)?));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for class in classes {
        writer.start_file(format!("{}.class", class.name()), options)?;
        writer.write_all(&publish(class))?;
    }
    writer.finish()?.flush()
}
