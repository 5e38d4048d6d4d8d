//! The aspects woven with no mutation, which is what a mutant is compared with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use pickglass_classfile::ClassFile;
use pickglass_mutation::normal::Normal;
use pickglass_program::AdviceKind;
use pickglass_workers::Trouble;

use super::building::{Built, Extent};
use super::bystanders;
use super::classes::{Classes, Compiled};
use super::lane::Lane;
use super::setting::Weaving;
use super::stage::write_overlay;
use super::workshop::{Workshop, fault, is_weavers};
use crate::{Message, terminal};

pub(super) struct Original {
    /// Those that differ from the unwoven.
    pub classes: Classes,
    pub folder: PathBuf,
    /// Of all classes.
    pub forms: BTreeMap<String, Normal>,
    /// The load-time weaver's, which no mutant is to blame for.
    pub errors: Vec<String>,
    /// For each file of aspects, the advised classes that owe nothing to it.
    pub bystanders: Vec<BTreeSet<Arc<str>>>,
}

impl Original {
    pub fn new(workshop: &Workshop, lane: &mut Lane, tested: &Compiled) -> Result<Self, Trouble> {
        let setting = workshop.setting;
        let extent = match workshop.order_matters() {
            true => Extent::Sources,
            false => Extent::Only(workshop.advised.clone()),
        };
        let Built {
            classes,
            errors,
            unseen_errors,
        } = match workshop.is_woven() {
            true => workshop.build(lane, None, &extent)?,
            false => Built::default(),
        };
        if let Some(error) = errors
            .first()
            .filter(|_| setting.weaving == Weaving::Ahead || classes.is_empty())
        {
            return Err(Trouble::Fault(format!(
                "the unchanged aspects do not build here, so `mutation.ajc-options` may be needed: {error}"
            )));
        }
        warn_of_other_advice(&classes, tested);
        let folder = write_overlay(&setting.work("original"), &classes).map_err(fault)?;
        let all = workshop.unwoven.all().chain(&classes);
        let all = all.map(|(name, bytes)| (name.clone(), bytes.clone()));
        Ok(Self {
            forms: workshop.forms_of(&all.collect())?,
            bystanders: Vec::from_iter(
                workshop
                    .files
                    .iter()
                    .map(|it| bystanders::of(it, workshop, &classes)),
            ),
            classes,
            folder,
            errors: [errors, unseen_errors].concat(),
        })
    }
}

/// If our weave of the unchanged aspects is not the build's, no mutant's is.
fn warn_of_other_advice(ours: &Classes, tested: &Compiled) {
    let aspects = |bytes: &[u8]| {
        let class = ClassFile::parse(bytes).ok()?;
        let members = class.pool().members().map(|(_, member)| member);
        let calls = members.filter(|it| {
            it.name == "aspectOf"
                || AdviceKind::of_woven_name(it.name).is_some_and(|it| it != AdviceKind::Around)
        });
        Some(calls.map(|it| it.owner.to_owned()).collect::<BTreeSet<_>>())
    };
    let differs = |(name, bytes): &(&String, &Vec<u8>)| {
        ours.get(*name)
            .is_some_and(|ours| aspects(ours) != aspects(bytes))
    };
    if let Some((name, _)) = tested.all().filter(|it| !is_weavers(it.0)).find(differs) {
        terminal::tell(
            &Message::warning(format!("the build and Pickglass weave different aspects into {}, so aspect mutants may be misjudged", name.replace('/', ".")))
                .with_help("give the build's options, `-aspectpath` among them, in `mutation.ajc-options`"),
        );
    }
}
