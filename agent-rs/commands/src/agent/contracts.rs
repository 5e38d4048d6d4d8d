//! What the runtime of contracts asks of the session. `PickglassContractCore.java` describes each call.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use pickglass_contracts::{Bundle, Library, coverage};
use pickglass_record::{Assertion, Observation, Traced, Violation};

use super::{Launch, Session};
use crate::{Analysis, Project, Scope, Settings, terminal};

#[derive(Default)]
pub(super) struct Monitoring {
    /// `None` if there is nothing to check.
    pub bundle: Option<Arc<Bundle>>,
    /// Read when the first deployment has ended.
    library: OnceLock<Library>,
    are_wrong: bool,
    fail_tests: bool,
}

impl Monitoring {
    pub fn open(project: &Project, settings: &Settings, scope: &Scope, launch: &Launch) -> Self {
        if !settings.runs(Analysis::Contracts) {
            return Self::default();
        }
        let java = Path::new(&launch.java_home).join("bin/java");
        let bundle = crate::contracts::bundle(project, scope, &java, &launch.own_jar, true);
        if let Err(errors) = &bundle {
            errors.iter().for_each(terminal::tell);
        }
        Self {
            are_wrong: bundle.is_err(),
            bundle: bundle.ok().flatten().map(Arc::new),
            library: OnceLock::new(),
            fail_tests: !settings.tolerates_violations,
        }
    }
}

pub struct Contracts<'a>(pub(super) &'a Session);

impl Contracts<'_> {
    /// Whether the tests must not start. It has been said why.
    pub fn are_wrong(&self) -> bool {
        self.0.contracts.are_wrong
    }

    pub fn fail_tests(&self) -> bool {
        self.0.contracts.fail_tests
    }

    /// `None` if there is nothing to check.
    pub fn program(&self) -> Option<&[u8]> {
        Some(&self.0.contracts.bundle.as_ref()?.program)
    }

    fn bundle(&self) -> &Bundle {
        (self.0.contracts.bundle.as_ref()).expect("the runtime has a program")
    }

    fn library(&self) -> &Library {
        let read = || Library::read(&self.bundle().files, &mut Vec::new());
        (self.0.contracts.library).get_or_init(|| read().expect("they have been compiled"))
    }

    pub fn covered(
        &self,
        contract: usize,
        policy: usize,
        words: Vec<String>,
        steps: &[i32],
        strings: &[i64],
    ) {
        let contract = &self.library().contracts[contract];
        let (spots, strings) = coverage::unpack(contract, steps, strings);
        let mut pairs = words
            .as_chunks()
            .0
            .iter()
            .cloned()
            .map(|[first, second]| (first, second));
        let (test, context) = pairs.next().expect("the runtime passes both");
        let observation = Observation {
            contract: contract.name.clone(),
            test,
            policy: self.bundle().policies[policy].clone(),
            context,
            spots,
            strings,
            values: pairs.collect(),
        };
        // The end of its test comes next, and writes it out.
        self.0.lock().record.observation(&observation);
    }

    pub fn violated(&self, words: [String; 8], numbers: &[i32], omitted: u64) -> String {
        let [
            test,
            contract,
            file,
            expected,
            happened,
            class,
            method,
            source,
        ] = words;
        let traced = |&[contract, line]: &[i32; 2]| Traced {
            contract: self.library().contracts[contract as usize].name.clone(),
            line: line as u32,
        };
        let violation = Violation {
            contract,
            file,
            line: numbers[0] as u32,
            test,
            expected,
            happened,
            site: Some(Assertion {
                class: class.replace('.', "/"),
                method,
                source_file: Some(source).filter(|it| !it.is_empty()),
                line: numbers[1].try_into().ok(),
            }),
            trace: numbers[2..].as_chunks().0.iter().map(traced).collect(),
            omitted,
        };
        let state = &mut *self.0.lock();
        state.record.violation(&violation);
        state.flush();
        pickglass_contracts::describe(&violation, self.library())
    }

    pub fn unknown(&self, name: &str, is_policy: bool) -> String {
        let fault = match is_policy {
            true => Some(self.library().unknown_policy(name, 0)),
            false => self.library().named(name, 0).err(),
        };
        let fault = fault.expect("the runtime did not find it");
        let help = fault
            .help
            .unwrap_or_else(|| format!("{} has none", crate::contracts::FOLDER));
        format!("{}; {help}", fault.title)
    }
}
