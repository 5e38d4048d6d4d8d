//! Asks a builder's table of shadows, or of Spring's methods, what a mutated pointcut selects.

use std::collections::BTreeSet;

use pickglass_aspectj::source::Type;
use pickglass_aspectj::{Pointcut, TypePattern};
use pickglass_mutation::aspects::{Claim, Mutant, formula, rivals};
use pickglass_mutation::table::{Answers, Comparison, NEVER};
use pickglass_program::AdviceKind;
use pickglass_workers::{Scope, Table};
use rustc_hash::FxHashMap;

use super::catalogue::AspectFile;
use super::classes;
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

#[derive(Default)]
pub(super) struct Tables {
    /// The class of each row. `Some(None)` where there is no table to trust.
    owners: Option<Option<Vec<String>>>,
    /// By the type that the pointcut is in, and its text.
    answers: FxHashMap<(String, String), Option<Answers>>,
    /// The aspects whose order may hang on the length of their pointcuts.
    rivals: BTreeSet<String>,
    libraries: Option<ClassIndex>,
}

pub(super) struct Finding {
    /// Those with a row at which the pointcuts may differ.
    pub classes: BTreeSet<String>,
    /// `None` where those rows are not all that the mutant can change.
    pub signature: Option<u64>,
}

struct Asker<'a> {
    workshop: &'a Workshop<'a>,
    table: Table,
    file: &'a AspectFile,
    owner: &'a Type,
}

impl Workshop<'_> {
    fn table(&self, file: &AspectFile) -> Option<Table> {
        let is_untabled = |option: &String| {
            UNTABLED_OPTIONS.iter().any(|it| option.starts_with(it)) || option.contains("error")
        };
        match self.setting.weaving {
            _ if !file.is_woven => Some(Table::Methods),
            _ if self.order_matters() => None,
            Weaving::Ahead
                if !self.has_test_aspects && !self.ajc_options.iter().any(is_untabled) =>
            {
                // Where both the weaver and Spring read an aspect, neither's table is the whole truth.
                Some(Table::Shadows).filter(|_| !file.is_read_by_spring)
            }
            _ => None,
        }
    }

    /// `None` where only a build can tell.
    pub fn compare(
        &self,
        lane: &mut Lane,
        file: &AspectFile,
        mutant: &Mutant,
        comparison: &Comparison,
    ) -> Option<Finding> {
        let owner = &file.syntax.types[mutant.owner];
        let table = self.table(file)?;
        if lane.tables.owners.is_none() {
            let owners = self.tabulate(lane, table);
            lane.tables.owners = Some(owners);
        }
        let count = lane.tables.owners.as_ref()?.as_ref()?.len();
        let asker = Asker {
            workshop: self,
            table,
            file,
            owner,
        };
        let differences = comparison.differences(count, &mut |question| asker.ask(lane, question));
        // A builder that failed meanwhile took its table with it.
        let owners = lane.tables.owners.as_ref()?.as_ref()?;
        let classes: BTreeSet<_> = differences
            .shadows
            .iter()
            .map(|&row| &owners[row])
            .collect();
        // Any aspect may use a named pointcut, and a library's may be anyone's rival.
        let rivals = &lane.tables.rivals;
        let may_reorder = rivals.contains(&owner.name)
            || mutant.pointcut.is_some() && !rivals.is_empty()
            || !self.setting.project.build.aspect_path.is_empty();
        Some(Finding {
            classes: classes.into_iter().cloned().collect(),
            signature: (comparison.is_decisive && !may_reorder).then_some(differences.signature),
        })
    }

    fn tabulate(&self, lane: &mut Lane, table: Table) -> Option<Vec<String>> {
        let aspect_path = &self.setting.project.build.aspect_path;
        if table == Table::Methods {
            let names: Vec<_> = self
                .setting
                .compiled
                .all()
                .map(|(name, _)| name.clone())
                .collect();
            let own = self.setting.own_and_libraries().0;
            let mut owners = lane
                .build(|it| it.tabulate(table, &own, aspect_path, &names))
                .ok()?;
            // The last row stands for the methods of all beans that libraries define.
            owners.push(String::new());
            return Some(owners);
        }
        let names = in_weaving_order(&classes::parse(self.unwoven.all()));
        let owners = lane
            .build(|it| it.tabulate(table, &self.class_path(&[]), aspect_path, &names))
            .ok()?;
        let claims = self.claims(lane, owners.len());
        let files: Vec<_> = self
            .files
            .iter()
            .map(|it| (it.text.as_str(), &it.syntax))
            .collect();
        lane.tables.rivals = rivals(&claims, &files)
            .into_iter()
            .map(str::to_owned)
            .collect();
        self.agrees_with_weaver(&claims, &owners).then_some(owners)
    }

    fn claims(&self, lane: &mut Lane, count: usize) -> Vec<Claim<'_>> {
        let mut claims = Vec::new();
        for (file, owner) in self.types() {
            let asker = Asker {
                workshop: self,
                table: Table::Shadows,
                file,
                owner,
            };
            for advice in &owner.advice {
                let formula = formula(owner, &advice.formals, &advice.pointcut);
                let rows = formula.candidates(count, &mut |question| asker.ask(lane, question));
                claims.push(Claim {
                    aspect: &owner.name,
                    shadows: rows.into_iter().collect(),
                });
            }
        }
        claims
    }

    /// Every class that calls an aspect's advice must have a row that one of its pointcuts may select.
    fn agrees_with_weaver(&self, claims: &[Claim], owners: &[String]) -> bool {
        let woven = classes::parse(&self.original);
        self.types().all(|(file, owner)| {
            let rows = claims
                .iter()
                .filter(|it| it.aspect == owner.name)
                .flat_map(|it| &it.shadows);
            let selected: BTreeSet<_> = rows
                .map(|&row| &owners[row])
                .chain([&owner.name])
                .map(String::as_str)
                .collect();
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
            !file.syntax.problems.is_empty() || callers.all(|it| selected.contains(it.name()))
        })
    }
}

impl Asker<'_> {
    fn ask(&self, lane: &mut Lane, question: &str) -> Option<Answers> {
        let key = (self.owner.name.clone(), question.to_owned());
        if let Some(known) = lane.tables.answers.get(&key) {
            return known.clone();
        }
        // A proxy is not its target, and Spring tests both on the bean and not on the method's class.
        if self.table == Table::Methods
            && ["this", "target"].iter().any(|it| question.starts_with(it))
        {
            return None;
        }
        let is_quoted = self
            .owner
            .advice
            .iter()
            .map(|it| &it.pointcut)
            .chain(self.owner.pointcuts.iter().flat_map(|it| &it.definition))
            .any(|it| it.is_quoted);
        let scope = Scope {
            aspect: &self.owner.name,
            is_quoted,
            imports: &self.file.syntax.imports,
        };
        let mut answers = lane
            .build(|it| it.match_rows(self.table, question, &scope))
            .ok()?
            .map(String::into_bytes);
        if let Some(answers) = answers.as_mut().filter(|_| self.table == Table::Methods) {
            answers.push(if self.is_confined(lane, question) {
                NEVER
            } else {
                b'?'
            });
        }
        lane.tables
            .answers
            .entry(key)
            .or_insert(answers.map(Answers::from))
            .clone()
    }

    /// Whether a primitive names a type that only the project can have.
    fn is_confined(&self, lane: &mut Lane, question: &str) -> bool {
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
        let libraries = lane
            .tables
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
