//! All the contracts of a project, with the names between them resolved.

mod alphabet;
mod choices;
mod recursion;

use pickglass_record::ContractFile;
use rustc_hash::FxHashMap;

pub(crate) use alphabet::Entry;
use recursion::Recursion;

use crate::contract::{Action, Contract, Ref};
use crate::fault::{Fault, Result};
use crate::limits::{MAX_DIAGRAMS, MAX_FILE_BYTES, MAX_POLICIES};
use crate::policy::{BUILT_IN, Policy};
use crate::{notation, steps};

#[derive(Debug)]
pub struct Library {
    pub contracts: Vec<Contract>,
    /// By name. One that is written out where it is used has its text for a name.
    pub(crate) policies: Vec<(String, Policy)>,
    /// Of the contracts, by name.
    positions: FxHashMap<String, usize>,
}

impl Library {
    /// The faults are the first of each diagram, or else all those between diagrams.
    pub fn read(files: &[ContractFile], warnings: &mut Vec<Fault>) -> Result<Self, Vec<Fault>> {
        let (mut contracts, mut faults) = (Vec::new(), Vec::new());
        for file in files {
            let mut own = Vec::new();
            let diagrams = match file.text.len() > MAX_FILE_BYTES {
                true => Err(Fault::new(
                    1,
                    format!("this file is past the limit of {MAX_FILE_BYTES} bytes"),
                )),
                false => notation::read(&file.text, &mut own),
            };
            warnings.extend(own.into_iter().map(|it| it.in_file(&file.path)));
            let built = match diagrams {
                Ok(diagrams) => diagrams.iter().map(steps::build).collect(),
                Err(fault) => vec![Err(fault)],
            };
            for contract in built {
                match contract {
                    Ok(contract) => contracts.push(Contract {
                        file: file.path.clone(),
                        ..contract
                    }),
                    Err(fault) => faults.push(fault.in_file(&file.path)),
                }
            }
        }
        if let Some(surplus) = contracts.get(MAX_DIAGRAMS) {
            let title = format!("a module can have at most {MAX_DIAGRAMS} diagrams");
            faults.push(Fault::new(surplus.line, title).in_file(&surplus.file));
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        let built_in = BUILT_IN
            .map(|(name, text)| (name.to_owned(), Policy::parse(text, 0).expect("it is ours")));
        let mut library = Self {
            contracts,
            policies: built_in.into(),
            positions: FxHashMap::default(),
        };
        library.check_each(Self::define)?;
        library.check_each(Self::link)?;
        let recursion = Recursion::of(&library);
        library.check_each(|library, at| recursion.check(library, at))?;
        library.check_each(choices::check)?;
        Ok(library)
    }

    fn check_each(
        &mut self,
        check: impl Fn(&mut Self, usize) -> Result<()>,
    ) -> Result<(), Vec<Fault>> {
        let faults = Vec::from_iter(
            (0..self.contracts.len())
                .filter_map(|at| Some(check(self, at).err()?.in_file(&self.contracts[at].file))),
        );
        if faults.is_empty() {
            Ok(())
        } else {
            Err(faults)
        }
    }

    fn define(&mut self, at: usize) -> Result<()> {
        let contract = &self.contracts[at];
        let first = *self.positions.entry(contract.name.clone()).or_insert(at);
        if first != at {
            let first = &self.contracts[first];
            let title = format!(
                "`{}` is also the name of {}:{}",
                first.name, first.file, first.line
            );
            return Err(Fault::new(contract.line, title));
        }
        for named in contract.policies.clone() {
            if self.policy(&named.name).is_some() {
                let title = format!("there is a policy `{}` already", named.name);
                return Err(Fault::new(named.line, title).on(&named.name));
            }
            self.add_policy(named.name, named.policy, named.line)?;
        }
        Ok(())
    }

    fn link(&mut self, at: usize) -> Result<()> {
        let contract = &self.contracts[at];
        if contract.is_always {
            check_always(contract)?;
        }
        let mut used = Vec::new();
        for step in &contract.steps {
            used.extend(step.policy.clone().map(|name| (name, step.line)));
            if let Action::Ref(reference) = &step.action {
                used.extend(reference.policy.clone().map(|name| (name, step.line)));
                self.check_ref(contract, reference, step.line)?;
            }
        }
        used.iter()
            .try_for_each(|(name, line)| self.use_policy(name, *line).map(drop))
    }

    fn check_ref(&self, contract: &Contract, reference: &Ref, line: u32) -> Result<()> {
        let other = &self.contracts[self.named(&reference.contract, line)?];
        let (name, given) = (&other.name, reference.arguments.len());
        if given != other.parameters {
            let title = format!(
                "`{name}` takes {}, and is given {given}",
                arguments(other.parameters)
            );
            return Err(Fault::new(line, title));
        }
        let (covered, room) = (
            positional(contract, reference).count(),
            other.positions().count(),
        );
        if covered > room {
            let title = format!(
                "this `ref` is over {covered} participants, and `{name}` has {room} to bind them to"
            );
            return Err(Fault::new(line, title));
        }
        Ok(())
    }

    /// The position of a policy that is named or written out.
    pub(crate) fn use_policy(&mut self, text: &str, line: u32) -> Result<usize> {
        if let Some(known) = self.policy(text) {
            return Ok(known);
        }
        match Policy::parse(text, line) {
            Ok(policy) if !text.is_empty() => self.add_policy(text.to_owned(), policy, line),
            Err(fault) if text.contains([' ', ',']) => Err(fault),
            _ => Err(self.unknown_policy(text, line)),
        }
    }

    fn add_policy(&mut self, name: String, policy: Policy, line: u32) -> Result<usize> {
        if self.policies.len() == MAX_POLICIES {
            return Err(Fault::new(
                line,
                format!("there can be at most {MAX_POLICIES} policies"),
            ));
        }
        self.policies.push((name, policy));
        Ok(self.policies.len() - 1)
    }

    pub(crate) fn policy(&self, name: &str) -> Option<usize> {
        self.policies.iter().position(|it| it.0 == name)
    }

    pub fn unknown_policy(&self, name: &str, line: u32) -> Fault {
        let known = self.policies.iter().map(|it| it.0.as_str());
        Fault::unknown(line, format!("there is no policy `{name}`"), name, known)
    }

    /// The position of a contract.
    pub fn named(&self, name: &str, line: u32) -> Result<usize> {
        self.positions.get(name).copied().ok_or_else(|| {
            let known = self.contracts.iter().map(|it| it.name.as_str());
            let fault = Fault::unknown(line, format!("there is no contract `{name}`"), name, known);
            match self.contracts.is_empty() {
                true => fault.with_help("contracts are PlantUML files in src/test/contracts"),
                false => fault,
            }
        })
    }

    pub(crate) fn target(&self, reference: &Ref) -> usize {
        self.named(&reference.contract, 0)
            .expect("every `ref` has been checked")
    }

    /// For each contract, the `ref`s to it: each with its own contract and its step there.
    fn referrers(&self) -> Vec<Vec<(usize, usize, &Ref)>> {
        let mut referrers = vec![Vec::new(); self.contracts.len()];
        for (at, contract) in self.contracts.iter().enumerate() {
            for (step, used) in contract.refs() {
                referrers[self.target(used)].push((at, step, used));
            }
        }
        referrers
    }

    /// For each lifeline of the other diagram, the one of `contract` that a `ref` binds it to.
    pub(crate) fn ties(&self, contract: &Contract, reference: &Ref) -> Vec<Option<usize>> {
        let other = &self.contracts[self.target(reference)];
        let mut ties = reference.arguments.clone();
        ties.resize(other.lifelines.len(), None);
        for (position, own) in other.positions().zip(positional(contract, reference)) {
            ties[position] = Some(own);
        }
        ties
    }
}

/// PlantUML wants a `ref` to be over something, so one that is passed as an argument is not bound twice.
fn positional<'a>(contract: &'a Contract, reference: &'a Ref) -> impl Iterator<Item = usize> + 'a {
    let covered = reference.covered.iter().copied();
    covered
        .filter(|&it| !reference.arguments.contains(&Some(it)) && !contract.lifelines[it].is_actor)
}

fn check_always(contract: &Contract) -> Result<()> {
    if contract.parameters > 0 {
        let help = "make them participants, or deploy the contract from a test or a launch block";
        return Err(Fault::new(
            contract.line,
            "nothing can give parameters to an `<<always>>` contract",
        )
        .with_help(help));
    }
    let mut steps = contract.steps.iter();
    match steps.find(|it| !matches!(it.action, Action::Run(_) | Action::Jump(_))) {
        Some(first) if !matches!(first.action, Action::Call(_)) => Err(Fault::new(
            first.line,
            "an `<<always>>` contract must start with a call, outside every fragment",
        )),
        _ => Ok(()),
    }
}

pub(crate) fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}
