//! A file of diagrams, then a Java source with launch blocks: all that is done with them but javac's part.

use std::sync::LazyLock;

use pickglass_classfile::ClassFile;
use pickglass_contracts::{ClassPath, Compiled, Draft, Fault, Library, Origin, coverage};
use pickglass_record::ContractFile;
use pickglass_testkit::{jdk, root};

use crate::fixtures::{self, CONTRACTED, LAB, RUN};
use crate::{DIVIDER, divided};

const DIAGRAMS: &str = "src/test/contracts/input.puml";
const SOURCE: &str = "src/main/java/lab/Launching.java";

/// What the launch blocks of the fixture deploy.
const TAKING: &str = "@startuml\ntitle Taking(lab.Stock stock, int count)\nparticipant stock\n\
                      [-> stock : take(_, =count)\n@enduml\n";

static CLASSES: LazyLock<Vec<ClassFile>> = LazyLock::new(|| {
    let bytes = CONTRACTED.iter();
    let bytes = bytes.chain(RUN.classes.iter().map(|it| &it.bytes));
    let mut classes = Vec::from_iter(bytes.map(|it| ClassFile::parse(it).expect("it is valid")));
    classes.sort_by(|a, b| a.name().cmp(b.name()));
    classes
});

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = fixtures::texts("puml");
    let diagrams = seeds.iter().flat_map(|it| it.split_inclusive("@enduml"));
    let diagrams = diagrams.filter(|it| !it.trim().is_empty());
    seeds.extend(Vec::from_iter(diagrams.map(str::to_owned)));
    let source = fixtures::text(&root().join(LAB).join("lab/Launching.java"));
    let annotated = source.replace(
        "/*@launch {{ ::deploy Taking(stock, count); }} */",
        "@dev.pickglass.api.Deploy(\"Taking(stock, count) <<use>> off\")",
    );
    for source in [&source, &annotated].repeat(4) {
        seeds.push([TAKING, DIVIDER, source].concat());
    }
    seeds.into_iter().map(String::into_bytes).collect()
}

pub fn check(input: &[u8]) -> bool {
    // The commands hand over every line end as `\n`.
    let text = String::from_utf8_lossy(input).replace('\r', "\n");
    let (diagrams, source) = divided(&text);
    let files = [(DIAGRAMS, diagrams), (SOURCE, source)].map(|(path, text)| ContractFile {
        path: path.to_owned(),
        text: text.to_owned(),
    });
    let mut faults = Vec::new();
    if let Ok(library) = Library::read(&files[..1], &mut Vec::new()) {
        for contract in &library.contracts {
            coverage::of(&library, contract, &[]);
        }
    }
    let draft = Draft::new(&files[..1], &files[1..], &CLASSES, &Platform, &mut faults);
    let bundle = draft.and_then(|it| it.finish(&Compiled::default()));
    match &bundle {
        Ok(bundle) => {
            for class in CLASSES.iter() {
                let (plan, _) = bundle.plan(class).expect("the class is valid");
                if !plan.is_empty() {
                    pickglass_instrument::rewrite(class, &[plan]).expect("the class is valid");
                }
            }
        }
        Err(errors) => {
            assert!(!errors.is_empty());
            faults.extend(errors.iter().cloned());
        }
    }
    faults.iter().for_each(|it| assert_placed(it, &files));
    bundle.is_ok()
}

fn assert_placed(fault: &Fault, files: &[ContractFile]) {
    let file = files.iter().find(|it| it.path == fault.file);
    let lines = file.map_or(0, |it| it.text.lines().count().max(1));
    assert!((1..=lines).contains(&(fault.line as usize)), "{fault:?}");
}

/// The classes of `java.base`.
struct Platform;

impl ClassPath for Platform {
    fn read(&self, name: &str) -> Option<(Vec<u8>, Origin)> {
        static FOLDER: LazyLock<std::path::PathBuf> = LazyLock::new(|| jdk().java_base());
        let is_name = name.starts_with("java/") && !name.contains('.');
        let file = is_name.then(|| FOLDER.join(format!("{name}.class")))?;
        Some((std::fs::read(file).ok()?, Origin::Jdk))
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}
