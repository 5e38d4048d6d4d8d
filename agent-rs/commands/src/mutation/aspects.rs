//! Judges an aspect mutant: by the table where that can tell, else by its build, else by the tests.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pickglass_aspectj::source::Declared;
use pickglass_mutation::aspects::{Effect, Mutant, SOFTENING};
use pickglass_mutation::normal::Normal;
use pickglass_mutation::{Group, Operator, digest};
use pickglass_report::Id;
use pickglass_report::wire::MutantStatus;
use pickglass_workers::Trouble;
use rustc_hash::FxHashMap;

use super::building::{Built, Extent};
use super::catalogue::{AspectFile, Body, Candidate};
use super::classes::Classes;
use super::history::Verdict;
use super::lane::Lane;
use super::original::Original;
use super::preparation::Aspects;
use super::stage::write_overlay;
use super::tables::Finding;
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

/// Roughly how long an aspect mutant will take, in classes woven.
pub(super) fn effort(aspects: &Aspects, candidate: &Candidate) -> usize {
    /// What any build costs besides.
    const COMPILING: usize = 40;
    let Body::Aspect(_, mutant) = &candidate.body else {
        return 0;
    };
    let workshop = &aspects.workshop;
    let classes = match (&mutant.effect, aspects.findings.get(&candidate.shown.id)) {
        (_, Some(finding)) if finding.is_equivalence() => return 1,
        (_, Some(finding)) => workshop.advised.len() + finding.classes.len(),
        (Effect::Advised, None) => workshop.advised.len(),
        (_, None) => workshop.unwoven.main.len(),
    };
    COMPILING + classes
}

pub(super) struct Case<'a> {
    pub court: &'a Court<'a>,
    pub workshop: &'a Workshop<'a>,
    pub original: &'a Original,
    pub file: &'a AspectFile,
    pub mutant: &'a Mutant,
    /// What the table says of it.
    pub finding: Option<&'a Finding>,
    pub bystanders: &'a BTreeSet<Arc<str>>,
}

impl Case<'_> {
    pub fn judge(&self, lane: &mut Lane, seen: &Seen, killers: &[Id]) -> Result<Verdict, Trouble> {
        lane.retire_worn();
        if self.finding.is_some_and(Finding::is_equivalence) {
            return Ok(Verdict::because(
                MutantStatus::Equivalent,
                "it selects the same join points",
            ));
        }
        let mut signatures = Vec::from_iter(self.finding.and_then(|it| it.signature));
        if let Some(duplicate) = as_duplicate(&signatures, seen) {
            return Ok(duplicate);
        }
        let built = match self.build_what_can_differ(lane)? {
            Ok(built) => built,
            Err(anomalous) => return Ok(anomalous),
        };
        let mut forms = self.workshop.forms_of(&built.classes)?;
        forms.retain(|class, form| self.original.forms.get(class) != Some(form));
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

    fn build_what_can_differ(&self, lane: &mut Lane) -> Result<Result<Built, Verdict>, Trouble> {
        let workshop = self.workshop;
        let needs_real_order = workshop.order_matters()
            || self.mutant.operator == Operator::Pcce
                && workshop.declares_annotations()
                && self.mutant.description.contains('@');
        let more = match (&self.mutant.effect, self.finding) {
            _ if needs_real_order || self.may_break_sources() => {
                return self.build(lane, &Extent::Sources);
            }
            (Effect::Advised, _) => &BTreeSet::new(),
            (_, Some(finding)) if !self.may_add_interfaces() => &finding.classes,
            _ => return self.build(lane, &Extent::All),
        };
        // A declaration can change what the other aspects do.
        let may_change_others = self.mutant.operator.group() == Group::Declare
            || self.other_aspects().any(|it| more.contains(it));
        if !may_change_others && !self.bystanders.is_empty() {
            let involved = &workshop.advised - self.bystanders;
            let differs =
                |built: &Built, it| built.classes.get(it) != self.original.classes.get(it);
            match self.build(lane, &Extent::Only(&involved | more))? {
                Ok(built) if self.other_aspects().any(|it| differs(&built, it)) => {}
                built => return Ok(built),
            }
        }
        self.build(lane, &Extent::Only(&workshop.advised | more))
    }

    /// The classes of the other files. A change to one reaches those in which its advice is inlined.
    fn other_aspects(&self) -> impl Iterator<Item = &str> {
        let files = self.workshop.files.iter();
        let others = files.filter(|it| it.path != self.file.path);
        others.flat_map(|it| &it.classes).map(String::as_str)
    }

    fn build(&self, lane: &mut Lane, extent: &Extent) -> Result<Result<Built, Verdict>, Trouble> {
        let mut built = self
            .workshop
            .build(lane, Some((self.file, &self.mutant.edit)), extent)?;
        for errors in [&mut built.errors, &mut built.unseen_errors] {
            errors.retain(|it| !self.original.errors.contains(it));
        }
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
        let mut changed = built.clone();
        changed.retain(|name, bytes| self.original.classes.get(name) != Some(bytes));
        let overlay = write_overlay(&lane.folder.join("overlay"), &changed).map_err(fault)?;
        let subject = Subject {
            slot: None,
            overlays: &[&overlay, &self.original.folder],
            original: &[&self.original.folder],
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
                (court.stage.classes.get(name), self.original.forms.get(name))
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
