//! Asks a builder's table of shadows, or of Spring's methods, what the mutated pointcuts select.
//!
//! The table is as large as the program, so one builder makes it, answers for all mutants, and drops it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pickglass_aspectj::source::Type;
use pickglass_aspectj::{Pointcut, TypePattern};
use pickglass_mutation::aspects::{Claim, Effect, Mutant, formula, rivals};
use pickglass_mutation::table::{Answers, Comparison, NEVER};
use pickglass_program::AdviceKind;
use pickglass_report::Id;
use pickglass_workers::{Builder, Scope, Table};
use rustc_hash::FxHashMap;

use super::catalogue::{AspectFile, Body, Candidate};
use super::classes::{self, Classes};
use super::lane::Lane;
use super::setting::Weaving;
use super::workshop::{Workshop, in_weaving_order};
use crate::scope::ClassIndex;

/// With any of these, the weaver has other shadows or other rules than the table.
const UNTABLED_OPTIONS: [&str; 6] = [
    "-Xjoinpoints",
    "-Xset",
    "-XhasMember",
    "-xmlConfigured",
    "-aspectpath",
    "-Xlintfile",
];

pub(super) struct Finding {
    /// Those with a row at which the pointcuts may differ.
    pub classes: BTreeSet<Arc<str>>,
    /// `None` where those rows are not all that the mutant can change.
    pub signature: Option<u64>,
}

impl Finding {
    pub fn is_equivalence(&self) -> bool {
        self.signature.is_some() && self.classes.is_empty()
    }
}

/// By mutant. Of one that is missing, only a build can tell.
pub(super) type Findings = FxHashMap<Id, Finding>;

/// What the table says, not yet checked against the weaver.
#[derive(Default)]
pub(super) struct Survey {
    findings: Findings,
    /// By aspect, the classes with a shadow that its unchanged pointcuts may select.
    selected: BTreeMap<String, BTreeSet<Arc<str>>>,
}

struct Asker<'a, 'l> {
    workshop: &'a Workshop<'a>,
    lane: &'a mut Lane<'l>,
    table: Table,
    /// The class of each row.
    owners: Vec<Arc<str>>,
    /// By the type that the pointcut is in, and its text.
    answers: FxHashMap<(String, String), Option<Answers>>,
    libraries: Option<ClassIndex>,
    /// Whether the builder has failed, and taken its table with it.
    is_lost: bool,
}

impl Survey {
    pub fn new(workshop: &Workshop, lane: &mut Lane, candidates: &[&Candidate]) -> Self {
        let compared = candidates.iter().filter_map(|it| match &it.body {
            Body::Aspect(file, mutant) => match &mutant.effect {
                Effect::Shadows(comparison) => Some((it.shown.id, *file, mutant, comparison)),
                Effect::Advised | Effect::Any => None,
            },
            Body::Java(_) => None,
        });
        let mut compared = compared.peekable();
        let Some(mut asker) = compared.peek().and_then(|_| Asker::new(workshop, lane)) else {
            return Self::default();
        };
        let claims = asker.claims();
        let files = workshop.files.iter();
        let files: Vec<_> = files.map(|it| (it.text.as_str(), &it.syntax)).collect();
        let rivals = rivals(&claims, &files);
        let mut survey = Self::default();
        for claim in &claims {
            let classes = claim.shadows.iter().map(|&row| asker.owners[row].clone());
            let selected = survey.selected.entry(claim.aspect.to_owned());
            selected.or_default().extend(classes);
        }
        for (id, file, mutant, comparison) in compared {
            let file = &workshop.files[file];
            // Where both the weaver and Spring read an aspect, neither's table is the whole truth.
            if !(file.is_woven && file.is_read_by_spring) {
                let finding = asker.compare(file, mutant, comparison, &rivals);
                survey.findings.insert(id, finding);
            }
        }
        match asker.is_lost || asker.lane.build(Builder::drop_table).is_err() {
            true => Self::default(),
            false => survey,
        }
    }

    /// None, unless each of the `woven` classes that calls an aspect's advice has a row that one of
    /// its pointcuts may select.
    pub fn findings(self, workshop: &Workshop, woven: &Classes) -> Findings {
        let woven = classes::parse(woven);
        let agrees = workshop.types().all(|(file, owner)| {
            let is_selected = |class: &str| {
                let selected = self.selected.get(&owner.name);
                class == owner.name || selected.is_some_and(|it| it.contains(class))
            };
            let is_advice = |name: &str| {
                AdviceKind::of_woven_name(name).is_some()
                    || owner
                        .advice
                        .iter()
                        .any(|it| it.name.as_deref() == Some(name))
            };
            let mut callers = woven.iter().filter(|it| {
                it.pool()
                    .members()
                    .any(|(_, it)| it.owner == owner.name && is_advice(it.name))
            });
            !file.syntax.problems.is_empty() || callers.all(|it| is_selected(it.name()))
        });
        match agrees {
            true => self.findings,
            false => Findings::default(),
        }
    }
}

/// `None` where there is none to trust.
pub(super) fn table(workshop: &Workshop) -> Option<Table> {
    let is_untabled = |option: &String| {
        UNTABLED_OPTIONS.iter().any(|it| option.starts_with(it)) || option.contains("error")
    };
    if !workshop.is_woven() {
        return Some(Table::Methods);
    }
    let is_plain = workshop.setting.weaving == Weaving::Ahead
        && !workshop.order_matters()
        && !workshop.has_test_aspects
        && !workshop.ajc_options.iter().any(is_untabled);
    is_plain.then_some(Table::Shadows)
}

impl<'a, 'l> Asker<'a, 'l> {
    fn new(workshop: &'a Workshop<'a>, lane: &'a mut Lane<'l>) -> Option<Self> {
        let (table, setting) = (table(workshop)?, workshop.setting);
        let (class_path, names) = match table {
            Table::Methods => (
                setting.own_and_libraries().0,
                setting.compiled.all().map(|it| it.0.clone()).collect(),
            ),
            Table::Shadows => (
                workshop.class_path(&[]),
                in_weaving_order(&classes::parse(workshop.unwoven.all())),
            ),
        };
        let aspect_path = &setting.project.build.aspect_path;
        let mut owners = lane
            .build(|it| it.tabulate(table, &class_path, aspect_path, &names))
            .ok()?;
        // The last row stands for the methods of all beans that libraries define.
        owners.extend((table == Table::Methods).then(String::new));
        let owners = (owners.chunk_by(String::eq))
            .flat_map(|same| std::iter::repeat_n(Arc::from(same[0].as_str()), same.len()));
        Some(Self {
            workshop,
            lane,
            table,
            owners: owners.collect(),
            answers: FxHashMap::default(),
            libraries: None,
            is_lost: false,
        })
    }

    /// The shadows that each unchanged advice may select. Spring's are no weaver's concern.
    fn claims(&mut self) -> Vec<Claim<'a>> {
        let (count, mut claims) = (self.owners.len(), Vec::new());
        let is_weavers = self.table == Table::Shadows;
        for (file, owner) in self.workshop.types().filter(|_| is_weavers) {
            for advice in &owner.advice {
                let formula = formula(
                    owner,
                    &file.syntax.imports,
                    &advice.formals,
                    &advice.pointcut,
                );
                let rows = formula.candidates(count, &mut |it| self.ask(file, owner, it));
                claims.push(Claim {
                    aspect: &owner.name,
                    shadows: rows.into_iter().collect(),
                });
            }
        }
        claims
    }

    /// `rivals` are the aspects whose order may hang on the length of their pointcuts.
    fn compare(
        &mut self,
        file: &AspectFile,
        mutant: &Mutant,
        comparison: &Comparison,
        rivals: &BTreeSet<&str>,
    ) -> Finding {
        let (owner, count) = (&file.syntax.types[mutant.owner], self.owners.len());
        let differences = comparison.differences(count, &mut |it| self.ask(file, owner, it));
        // Any aspect may use a named pointcut, and a library's may be anyone's rival.
        let may_reorder = rivals.contains(owner.name.as_str())
            || mutant.pointcut.is_some() && !rivals.is_empty()
            || !self.workshop.setting.project.build.aspect_path.is_empty();
        let rows = differences.shadows.iter();
        Finding {
            classes: rows.map(|&row| self.owners[row].clone()).collect(),
            signature: (comparison.is_decisive && !may_reorder).then_some(differences.signature),
        }
    }

    fn ask(&mut self, file: &AspectFile, owner: &Type, question: &str) -> Option<Answers> {
        let key = (owner.name.clone(), question.to_owned());
        if let Some(known) = self.answers.get(&key) {
            return known.clone();
        }
        // A proxy is not its target, and Spring tests both on the bean and not on the method's class.
        let is_of_proxy = self.table == Table::Methods
            && ["this", "target"].iter().any(|it| question.starts_with(it));
        if is_of_proxy || self.is_lost {
            return None;
        }
        let is_quoted = (owner.advice.iter().map(|it| &it.pointcut))
            .chain(owner.pointcuts.iter().flat_map(|it| &it.definition))
            .any(|it| it.is_quoted);
        let scope = Scope {
            aspect: &owner.name,
            is_quoted,
            imports: &file.syntax.imports,
        };
        let answers = self.lane.build(|it| it.match_rows(question, &scope));
        self.is_lost = answers.is_err();
        let mut answers = answers.ok()?.map(String::into_bytes);
        if let Some(answers) = answers.as_mut().filter(|_| self.table == Table::Methods) {
            answers.push(if self.is_confined(question) {
                NEVER
            } else {
                b'?'
            });
        }
        let known = self.answers.entry(key);
        known.or_insert(answers.map(Answers::from)).clone()
    }

    /// Whether a primitive names a type that only the project can have.
    fn is_confined(&mut self, question: &str) -> bool {
        let pattern = match question.parse() {
            Ok(Pointcut::Member(_, signature)) => signature.declaring,
            Ok(Pointcut::Within(pattern)) => pattern,
            Ok(Pointcut::Typed { name, .. }) => TypePattern {
                name: Some(name),
                subtypes: false,
            },
            _ => return false,
        };
        // A class that is made at run time, as for a repository, can be a subtype of any.
        if pattern.subtypes {
            return false;
        }
        let setting = self.workshop.setting;
        let libraries = self
            .libraries
            .get_or_insert_with(|| ClassIndex::open_class_path(&setting.launch.class_path));
        let first = pattern
            .name
            .as_deref()
            .and_then(|it| it.split('.').next())
            .unwrap_or("*");
        // The JDK's classes are in no index.
        let may_be_jdk = first.contains('*')
            || first.is_empty()
            || !setting.compiled.main.keys().any(|it| pattern.may_name(it));
        let is_foreign = |name: &&str| {
            !setting.compiled.main.contains_key(*name)
                && !setting.compiled.tests.contains_key(*name)
        };
        let may_fit = |name: &&str| name.contains(first);
        !may_be_jdk
            && !libraries
                .names()
                .filter(may_fit)
                .filter(is_foreign)
                .any(|it| pattern.may_name(it))
    }
}
