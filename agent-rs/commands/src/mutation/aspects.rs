//! Judges an aspect mutant: by the table where that can tell, else by its build, else by the tests.

use std::collections::{BTreeMap, BTreeSet};

use pickglass_aspectj::source::Declared;
use pickglass_mutation::aspects::{Effect, Mutant, SOFTENING};
use pickglass_mutation::normal::Normal;
use pickglass_mutation::{Operator, digest};
use pickglass_report::Id;
use pickglass_report::wire::MutantStatus;
use pickglass_workers::Trouble;
use rustc_hash::FxHashMap;

use super::building::{Built, Extent};
use super::catalogue::AspectFile;
use super::classes::Classes;
use super::history::Verdict;
use super::lane::Lane;
use super::stage::write_overlay;
use super::trial::{Court, Subject};
use super::workshop::{Workshop, fault};

/// The signatures of the mutants of one member that have been judged.
pub(super) type Seen = FxHashMap<u64, Id>;

pub(super) fn as_duplicate(signatures: &[u64], seen: &Seen) -> Option<Verdict> {
    let twin = signatures.iter().find_map(|it| seen.get(it))?;
    let verdict = Verdict::because(MutantStatus::Duplicate, format!("it does what {twin} does"));
    Some(Verdict {
        signatures: signatures.to_vec(),
        ..verdict
    })
}

pub(super) struct Case<'a> {
    pub court: &'a Court<'a>,
    pub workshop: &'a Workshop<'a>,
    pub file: &'a AspectFile,
    pub mutant: &'a Mutant,
}

impl Case<'_> {
    pub fn judge(&self, lane: &mut Lane, seen: &Seen, killers: &[Id]) -> Result<Verdict, Trouble> {
        lane.retire_worn();
        let mut signatures = Vec::new();
        let extent = match &self.mutant.effect {
            Effect::Advised => Extent::Advised(BTreeSet::new()),
            Effect::Any => Extent::All,
            Effect::Shadows(comparison) => {
                match self
                    .workshop
                    .compare(lane, self.file, self.mutant, comparison)
                {
                    None => Extent::All,
                    Some(finding) => {
                        if finding.signature.is_some() && finding.classes.is_empty() {
                            return Ok(Verdict::because(
                                MutantStatus::Equivalent,
                                "it selects the same join points",
                            ));
                        }
                        signatures.extend(finding.signature);
                        if self.may_add_interfaces() {
                            Extent::All
                        } else {
                            Extent::Advised(finding.classes)
                        }
                    }
                }
            }
        };
        if let Some(duplicate) = as_duplicate(&signatures, seen) {
            return Ok(duplicate);
        }
        let needs_real_order = self.workshop.order_matters()
            || self.mutant.operator == Operator::Pcce
                && self.workshop.declares_annotations()
                && self.mutant.description.contains('@');
        let extent = if needs_real_order || self.may_break_sources() {
            Extent::Sources
        } else {
            extent
        };
        let built = match self.build(lane, &extent)? {
            Ok(built) => built,
            Err(anomalous) => return Ok(anomalous),
        };
        let mut forms = self.workshop.forms_of(&built.classes)?;
        forms.retain(|class, form| self.workshop.forms.get(class) != Some(form));
        if let Some(error) = built.unseen_errors.first().filter(|_| forms.is_empty()) {
            let reason = format!("the weaver would refuse a class that no test loads: {error}");
            return Ok(Verdict::because(MutantStatus::Uncovered, reason));
        }
        if forms.is_empty() {
            return Ok(Verdict::because(
                MutantStatus::Equivalent,
                "its classes do what the original's do",
            ));
        }
        signatures.push(digest(&forms));
        if let Some(duplicate) = as_duplicate(&signatures, seen) {
            return Ok(duplicate);
        }
        let units = self.reaching(&forms, killers);
        Ok(Verdict {
            signatures,
            ..self.test(lane, &built.classes, &units)?
        })
    }

    /// With a full build and all the tests.
    pub fn verify(&self, lane: &mut Lane) -> Result<Verdict, Trouble> {
        match self.build(lane, &Extent::Sources)? {
            Err(anomalous) => Ok(anomalous),
            Ok(built) => self.test(
                lane,
                &built.classes,
                &(0..self.court.suite.units.len()).collect::<Vec<_>>(),
            ),
        }
    }

    fn build(&self, lane: &mut Lane, extent: &Extent) -> Result<Result<Built, Verdict>, Trouble> {
        let built = self
            .workshop
            .build(lane, Some((self.file, &self.mutant.edit)), extent)?;
        let Some(error) = built.errors.first() else {
            return Ok(Ok(built));
        };
        if !self.file.is_compiled_by_ajc
            && let Some(own) = self
                .workshop
                .javac(lane, self.file, &self.file.text)?
                .errors
                .first()
        {
            return Err(Trouble::Fault(format!(
                "the unchanged aspect does not build here: {own}"
            )));
        }
        Ok(Err(Verdict::because(
            MutantStatus::Anomalous,
            error.lines().next().unwrap_or_default(),
        )))
    }

    fn test(&self, lane: &mut Lane, built: &Classes, units: &[usize]) -> Result<Verdict, Trouble> {
        let overlay = write_overlay(&lane.folder.join("overlay"), built).map_err(fault)?;
        let subject = Subject {
            slot: None,
            overlay: Some(&overlay),
            original: Some(&self.workshop.original_folder),
            needs_own_loader: true,
        };
        Ok(self.court.judge(lane, subject, units).0)
    }

    /// Only a compiler sees that an exception is no longer softened, or is softened where it is caught.
    fn may_break_sources(&self) -> bool {
        let types = || self.workshop.types();
        let softening = types().flat_map(|(file, it)| {
            it.declarations
                .iter()
                .filter(|it| it.kind == Declared::Soft)
                .map(|it| file.text[it.whole.clone()].to_owned())
        });
        let mut texts: Vec<_> = softening.collect();
        let mut unused: Vec<_> = types().flat_map(|(_, it)| &it.pointcuts).collect();
        let mut names = Vec::new();
        while let Some(text) = texts.pop() {
            for used in unused.extract_if(.., |it| text.contains(&it.name)) {
                names.push(&used.name);
                texts.extend(used.definition.iter().map(|it| it.text().to_owned()));
            }
        }
        self.mutant.member == SOFTENING
            || self
                .mutant
                .pointcut
                .as_ref()
                .is_some_and(|it| names.contains(&it))
    }

    /// A per-clause changes the classes that its pointcut names, whether or not they hold a shadow.
    fn may_add_interfaces(&self) -> bool {
        let mut types = self.workshop.files.iter().flat_map(|it| &it.syntax.types);
        self.mutant.pointcut.is_some() && types.any(|it| it.per_clause.is_some())
    }

    /// The tests that run a method which the mutant changes, old shadows and new alike; then those
    /// that can see the change without.
    fn reaching(&self, forms: &BTreeMap<String, Normal>, killers: &[Id]) -> Vec<usize> {
        let (court, reach) = (self.court, &self.court.baseline.reach);
        let (mut running, mut seeing) = (BTreeSet::new(), BTreeSet::new());
        for (name, form) in forms {
            // A new class is a closure, which only a changed method makes.
            let (Some(class), Some(original)) =
                (court.stage.classes.get(name), self.workshop.forms.get(name))
            else {
                continue;
            };
            let Some(difference) = original.difference(form) else {
                continue;
            };
            // Where the build has other methods than ours, its probes cannot say which ran.
            let is_known = |key: &String| class.methods.contains(key) || !original.has_method(key);
            let is_any = difference.is_wide || !difference.methods.iter().all(is_known);
            let slots = class
                .slots
                .clone()
                .zip(&class.methods)
                .filter(|(_, key)| is_any || difference.methods.contains(key));
            let slots: Vec<_> = slots.map(|(slot, _)| slot).collect();
            running.extend(slots.iter().flat_map(|&slot| reach.tests(slot)));
            if difference.is_wide || slots.iter().any(|&slot| reach.is_run_once(slot)) {
                seeing.extend(reach.users(class.number));
            }
        }
        let class = &self.file.syntax.types[self.mutant.owner].name;
        if self.file.is_read_by_spring {
            // A class of pointcuts never runs, so the tests that see it are those that see an aspect.
            let aspects = self
                .workshop
                .files
                .iter()
                .flat_map(|it| &it.classes)
                .filter_map(|it| court.stage.classes.get(it));
            seeing.extend(aspects.flat_map(|it| reach.users(it.number)));
        }
        let mut groups = [
            running.iter().copied().collect::<Vec<_>>(),
            seeing.difference(&running).copied().collect(),
        ];
        groups
            .iter_mut()
            .for_each(|units| court.likeliest_first(units, class, killers));
        groups.concat()
    }
}
