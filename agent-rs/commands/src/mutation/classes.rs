//! Sets of class files, and the folders in which workers find them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use pickglass_classfile::ClassFile;

use crate::scope::ClassIndex;
use crate::{Message, Scope, paths};

/// By internal name.
pub(super) type Classes = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Default, Hash)]
pub(super) struct Compiled {
    pub main: Classes,
    pub tests: Classes,
}

impl Compiled {
    pub fn read(scope: &Scope) -> Result<Self, Message> {
        Ok(Self {
            main: read_index(scope.main_classes())?,
            tests: read_index(scope.test_classes())?,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.main
            .iter()
            .filter(|(name, _)| !self.tests.contains_key(*name))
            .chain(&self.tests)
    }
}

fn read_index(index: &ClassIndex) -> Result<Classes, Message> {
    let read = |name: &str| {
        let bytes = index
            .bytes(name)
            .map_err(|cause| paths::failure("read the class", Path::new(name), cause))?;
        Ok((name.to_owned(), bytes))
    };
    index.names().map(read).collect()
}

pub(super) fn read(folder: &Path) -> Result<Classes, Message> {
    read_index(&ClassIndex::open(&[folder.to_owned()])?)
}

/// Those that can be read. The report lists the others as unmeasured.
pub(super) fn parse<'a>(
    classes: impl IntoIterator<Item = (&'a String, &'a Vec<u8>)>,
) -> Vec<ClassFile<'a>> {
    let parsed = classes
        .into_iter()
        .filter_map(|(name, bytes)| ClassFile::parse(bytes).ok().filter(|it| it.name() == name));
    parsed.collect()
}

/// Makes the folder anew, with just these classes.
pub(super) fn write<'a>(
    folder: &Path,
    classes: impl IntoIterator<Item = (&'a String, &'a Vec<u8>)>,
) -> Result<PathBuf, Message> {
    let write = || {
        match fs::remove_dir_all(folder) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            _ => fs::create_dir_all(folder)?,
        }
        let mut made = folder.to_owned();
        for (name, bytes) in classes {
            let file = folder.join(format!("{name}.class"));
            // A jar's entry can have any name.
            if let Some(package) = file
                .parent()
                .filter(|it| paths::clean(it).starts_with(folder))
            {
                if package != made {
                    fs::create_dir_all(package)?;
                    made = package.to_owned();
                }
                fs::write(&file, bytes)?;
            }
        }
        Ok(folder.to_owned())
    };
    write().map_err(|cause| paths::failure("write", folder, cause))
}

pub(super) fn empty(folder: &Path) -> Result<PathBuf, Message> {
    write(folder, [])
}
