//! The classes that the workers run: the project's own, with switches and probes.

use std::ops::Range;
use std::path::{Path, PathBuf};

use pickglass_mutation::probes::{self, SWITCHES};
use pickglass_mutation::{digest, java, normal, reach};
use pickglass_program::Program;
use pickglass_report::Id;
use rustc_hash::FxHashMap;

use super::classes::{self, Classes, Compiled};
use super::setting::Setting;
use crate::Message;

/// Slot 0 counts for classes that have no slots of their own. The mutants' come next, then the methods'.
pub(super) struct Stage {
    pub folder: PathBuf,
    /// For each slot, its class's number.
    pub owners: Vec<usize>,
    pub first_method_slot: u32,
    /// Each mutant's slot, or why it has no switch.
    pub switches: FxHashMap<Id, Result<u32, String>>,
    pub classes: FxHashMap<String, StagedClass>,
    /// By class number, as is the next.
    pub references: Vec<Vec<usize>>,
    pub digests: Vec<u64>,
}

pub(super) struct StagedClass {
    pub number: usize,
    pub slots: Range<u32>,
    /// The [key](normal::method_key) of each slot's method.
    pub methods: Vec<String>,
}

impl Stage {
    /// `program` is that of `tested`'s main classes.
    pub fn new(
        setting: &Setting,
        tested: &Compiled,
        program: &Program,
        mutants: &[(Id, &java::Mutant)],
    ) -> Result<Self, Message> {
        let files = classes::parse(tested.all());
        let mut stage = Self {
            folder: setting.work("classes"),
            owners: vec![0; mutants.len() + 1],
            first_method_slot: mutants.len() as u32 + 1,
            switches: (mutants.iter().zip(1..))
                .map(|(&(id, _), slot)| (id, Ok(slot)))
                .collect(),
            classes: FxHashMap::default(),
            references: reach::references(&files),
            digests: files.iter().map(|it| digest(it.bytes())).collect(),
        };
        let mut switches: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (&(_, mutant), slot) in mutants.iter().zip(1..) {
            for switch in &mutant.copies {
                let method = &program[switch.method];
                switches
                    .entry(program[method.class].file.name())
                    .or_default()
                    .push((method.info.index(), slot, switch));
            }
        }
        let mut probed: Classes = tested
            .all()
            .map(|(name, bytes)| (name.clone(), bytes.clone()))
            .collect();
        for (number, file) in files.iter().enumerate() {
            let first = stage.owners.len() as u32;
            stage
                .owners
                .resize(stage.owners.len() + file.methods().len(), number);
            let methods = file
                .methods()
                .iter()
                .map(|it| normal::method_key(it.name(), it.descriptor()))
                .collect();
            let slots = first..stage.owners.len() as u32;
            stage.classes.insert(
                file.name().to_owned(),
                StagedClass {
                    number,
                    slots,
                    methods,
                },
            );

            let own = switches.remove(file.name()).unwrap_or_default();
            let rewritten = probes::add(file, Some(first), &own).map_err(|cause| {
                Message::error(format!("{} cannot be rewritten: {cause}", file.name()))
            })?;
            for &(method, slot, _) in &own {
                stage.owners[slot as usize] = number;
                if let Some(dropped) = rewritten
                    .dropped
                    .iter()
                    .find(|it| it.method == method && it.analysis == SWITCHES)
                {
                    let reason = format!(
                        "{}; fewer `operators` at a time need less room",
                        dropped.reason
                    );
                    stage
                        .switches
                        .insert(mutants[slot as usize - 1].0, Err(reason));
                }
            }
            probed.insert(file.name().to_owned(), rewritten.bytes);
        }
        classes::write(&stage.folder, &probed)?;
        Ok(stage)
    }
}

/// Writes classes that replace some of the stage's, with only the probes that end a loop.
pub(super) fn write_overlay(folder: &Path, overlay: &Classes) -> Result<PathBuf, Message> {
    let mut probed = overlay.clone();
    for file in classes::parse(overlay) {
        probed.extend(probes::add(&file, None, &[]).map(|it| (file.name().to_owned(), it.bytes)));
    }
    classes::write(folder, &probed)
}
