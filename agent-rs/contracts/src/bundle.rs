//! From diagrams and sources to all that an agent needs of them.

use std::collections::BTreeSet;

use pickglass_classfile::ClassFile;
use pickglass_record::ContractFile;
use serde::{Deserialize, Serialize};

use crate::classes::check::{Checked, check};
use crate::classes::watches::Watches;
use crate::classes::{ClassPath, Classes};
use crate::encode::{self, CompiledScript};
use crate::fault::{Fault, Result};
use crate::launch::{self, Deployment, Found, Launch};
use crate::library::Library;
use crate::script::{self, SCRIPT_NAME, Script, access};

/// It holds for one build of Pickglass and of the project.
#[derive(Debug, Serialize, Deserialize)]
pub struct Bundle {
    pub files: Vec<ContractFile>,
    /// The names of the policies, as the runtime numbers them.
    pub policies: Vec<String>,
    /// What `PickglassLibrary.java` reads.
    pub program: Vec<u8>,
    pub(crate) watches: Watches,
    pub(crate) launches: Vec<Launch>,
}

/// Contracts that fit the classes, and whose Java is still to be compiled.
pub struct Draft<'a> {
    files: &'a [ContractFile],
    pub(crate) classes: Classes<'a>,
    pub(crate) library: Library,
    /// For each contract, with the number of its script.
    pub(crate) checked: Vec<(Checked, Option<usize>)>,
    pub(crate) watches: Watches,
    /// Each with the number of its script.
    pub(crate) launches: Vec<(Found, usize, Vec<Deployment>)>,
    scripts: Vec<Script>,
}

/// What the JDK's compiler made of [`Draft::sources`].
#[derive(Debug, Default)]
pub struct Compiled {
    /// Each class file, with its internal name.
    pub classes: Vec<(String, Vec<u8>)>,
    pub errors: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Diagnostic {
    /// The name of the source, or nothing.
    pub source: String,
    pub line: u32,
    /// javac's key, such as `compiler.err.cant.resolve`.
    pub code: String,
    pub message: String,
}

impl<'a> Draft<'a> {
    /// `sources` may have launch blocks. `project` is sorted by name.
    pub fn new(
        files: &'a [ContractFile],
        sources: &[ContractFile],
        project: &'a [ClassFile<'a>],
        others: &'a dyn ClassPath,
        warnings: &mut Vec<Fault>,
    ) -> Result<Self, Vec<Fault>> {
        let library = Library::read(files, warnings)?;
        let classes = Classes::new(project, others);
        let calls = library.contracts.iter().flat_map(|it| it.calls());
        let watches = Watches::new(&classes, &calls.map(|it| it.1.method.as_str()).collect());
        let mut draft = Self {
            files,
            classes,
            library,
            checked: Vec::new(),
            watches,
            launches: Vec::new(),
            scripts: Vec::new(),
        };
        let mut faults = Vec::new();
        for at in 0..draft.library.contracts.len() {
            faults.extend(
                draft
                    .add_contract(at, warnings)
                    .err()
                    .map(|it| it.in_file(&draft.library.contracts[at].file)),
            );
        }
        for source in sources {
            faults.extend(
                draft
                    .add_launches(source, warnings)
                    .err()
                    .map(|it| it.in_file(&source.path)),
            );
        }
        if faults.is_empty() {
            Ok(draft)
        } else {
            Err(faults)
        }
    }

    fn add_contract(&mut self, at: usize, warnings: &mut Vec<Fault>) -> Result<()> {
        let contract = &self.library.contracts[at];
        let checked = check(contract, &self.classes, &mut self.watches)?;
        let mut seen = BTreeSet::new();
        for (step, target) in checked
            .targets
            .iter()
            .filter(|it| seen.insert(&it.1.signatures))
        {
            let unseen = self.watches.unseen_references(
                &target.signatures,
                contract.steps[*step].line,
                &self.classes,
            );
            warnings.extend(unseen.map(|it| it.in_file(&contract.file)));
        }
        let number = self.scripts.len();
        self.scripts.extend(script::contract::write(
            number,
            contract,
            &checked,
            &self.classes,
        ));
        self.checked
            .push((checked, (number < self.scripts.len()).then_some(number)));
        Ok(())
    }

    fn add_launches(&mut self, source: &ContractFile, warnings: &mut Vec<Fault>) -> Result<()> {
        for found in launch::find(source, &self.classes, warnings)? {
            let number = self.scripts.len();
            let (script, deployments) =
                script::launch::write(number, &found, &mut self.library, &self.classes)?;
            self.scripts.push(script);
            self.launches.push((found, number, deployments));
        }
        Ok(())
    }

    /// Each internal name and text.
    pub fn sources(&self) -> Vec<(&str, &str)> {
        self.scripts
            .iter()
            .map(|it| (it.name.as_str(), it.source.as_str()))
            .collect()
    }

    /// The libraries' classes that the compiler should see [published](crate::publish), as it should all of the project's.
    pub fn libraries(&self) -> Vec<String> {
        self.classes.libraries_seen()
    }

    pub fn finish(self, compiled: &Compiled) -> Result<Bundle, Vec<Fault>> {
        let mut faults = Vec::from_iter(compiled.errors.iter().map(|it| self.fault(it)));
        // One slip may confuse the compiler about the code that we wrote around it.
        let mut files = BTreeSet::new();
        let mut codes = compiled
            .errors
            .iter()
            .map(|it| it.code.contains("cant.resolve") || it.code.contains("prob.found"));
        faults.retain(|it| files.insert(it.file.clone()) | (codes.next() == Some(true)));
        faults.dedup_by_key(|it| (it.file.clone(), it.line));
        let mut scripts = Vec::new();
        for script in self.scripts.iter().filter(|_| compiled.errors.is_empty()) {
            match self.reroute(script, compiled) {
                Ok(done) => scripts.push(done),
                Err(cause) => faults.push(
                    Fault::new(script.line(1), format!("this Java cannot be used: {cause}"))
                        .in_file(&script.file),
                ),
            }
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        Ok(Bundle {
            files: self.files.to_vec(),
            program: encode::program(&self, &scripts),
            policies: self
                .library
                .policies
                .iter()
                .map(|it| it.0.clone())
                .collect(),
            launches: self.launches.into_iter().map(|it| it.0.launch).collect(),
            watches: self.watches,
        })
    }

    fn reroute<'s>(
        &self,
        script: &'s Script,
        compiled: &'s Compiled,
    ) -> Result<CompiledScript<'s>, String> {
        let is_own = |name: &str| {
            name.strip_prefix(&script.name)
                .is_some_and(|it| it.is_empty() || it.starts_with('$'))
        };
        let (mut classes, mut handles) = (Vec::new(), Vec::new());
        for (name, bytes) in compiled.classes.iter().filter(|it| is_own(&it.0)) {
            classes.push((
                name.as_str(),
                access::reroute(bytes, &mut handles, &self.classes)?,
            ));
        }
        Ok(CompiledScript {
            script,
            classes,
            handles,
        })
    }

    fn fault(&self, error: &Diagnostic) -> Fault {
        let script = self
            .scripts
            .iter()
            .find(|it| it.name == error.source)
            .unwrap_or(&self.scripts[0]);
        let line = script.line(error.line);
        let detail = |key: &str| {
            error
                .message
                .lines()
                .find_map(|it| it.trim().strip_prefix(key))
                .map(str::trim)
        };
        let fault = match detail("symbol:").and_then(|it| it.split_once(' ')) {
            Some((kind, name)) => {
                let name = name.split('(').next().unwrap_or(name);
                let owner = detail("location:")
                    .filter(|it| !it.contains(SCRIPT_NAME) && !it.contains("$S"));
                let of = owner
                    .and_then(|it| it.split_once(" of type ").or(it.split_once(' ')))
                    .map(|it| format!(" in `{}`", it.1));
                let words = script
                    .vocabulary
                    .iter()
                    .filter(|it| it.starts_with('.') == owner.is_some() && kind != "class");
                let kind = if owner.is_some() && kind == "variable" {
                    "field"
                } else {
                    kind
                };
                let title = format!("there is no {kind} `{name}`{}", of.unwrap_or_default());
                Fault::unknown(
                    line,
                    title,
                    name,
                    words
                        .map(|it| it.trim_start_matches('.'))
                        .filter(|it| *it != name),
                )
            }
            None => Fault::new(
                line,
                error
                    .message
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .replace("$this.", ""),
            ),
        };
        let mut launches = self
            .launches
            .iter()
            .filter(|it| self.scripts[it.1].name == script.name);
        if launches.any(|it| matches!(it.0.launch.place, launch::Place::Body { .. }))
            && fault.title.starts_with("there is no variable")
        {
            let help = "a local variable is seen only if the compiler kept it, with `-g` and for ajc `-preserveAllLocals`";
            return fault.with_help(help).in_file(&script.file);
        }
        let written = self
            .library
            .contracts
            .iter()
            .filter(|it| it.file == script.file)
            .find_map(|it| it.row(line));
        match written.is_some_and(|it| it.kind.is_fragment()) && !error.code.contains("prob.found")
        {
            true => fault.with_help("a guard is Java, and words in quotes are only a caption"),
            false => fault,
        }
        .in_file(&script.file)
    }
}
