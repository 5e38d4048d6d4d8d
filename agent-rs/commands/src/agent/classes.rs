//! Gathers the plans for a class as it loads, has them emitted, and records what was left out.

use std::sync::Arc;

use pickglass_classfile::{ClassFile, MethodIndex};
use pickglass_contracts::Bundle;
use pickglass_dataflow::{LoaderId, Role, Tracker};
use pickglass_instrument::{ClassPlan, NewField, Op, Rewritten, runtime};
use pickglass_lines::Probes;
use pickglass_record::{ClassId, MethodName, Unmeasured, Writer};
use pickglass_state::{BRACKETS, Model, Tracer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{catch_fault, hooks, warn};
use crate::{Analysis, Membership, Scope};

/// The name of the plan that brackets a class initialiser.
const INITIALIZER_PLAN: &str = "initializer";

const EXCLUDED: &str = "`state.exclude` names its class";

/// A class on its way into the JVM.
pub struct Definition<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// The defining loader, then its parents.
    pub loaders: &'a [LoaderId],
    /// Whether it is being retransformed or redefined.
    pub again: bool,
}

pub struct Classes {
    pub probes: Probes,
    pub tracker: Tracker,
    pub tracer: Tracer,
    pub advice: pickglass_advice::Probes,
    /// Whether methods report their calls, in case they go past a proxy.
    pub watches_beans: bool,
    /// Why classes can get no shadow fields, if they cannot.
    pub shadow_obstacle: Option<String>,
    analyses: Vec<Analysis>,
    contracts: Option<Arc<Bundle>>,
    /// The classes in the record, by content. A digest spares keeping a second copy of each.
    stored: FxHashMap<u128, ClassId>,
    /// The fields that each rewritten class got when it was loaded.
    added_fields: FxHashMap<(LoaderId, String), Vec<NewField>>,
    seen: FxHashSet<String>,
    /// The binary name for each number that `enterInitializer` takes.
    initializers: Vec<String>,
}

/// Something that a plan leaves out.
struct Omission {
    /// `None` for every analysis.
    plan: Option<&'static str>,
    method: Option<MethodName>,
    reason: String,
}

impl Omission {
    fn of_class(plan: Option<&'static str>, reason: impl ToString) -> Self {
        Self {
            plan,
            method: None,
            reason: reason.to_string(),
        }
    }
}

pub fn name_of(bytes: &[u8]) -> Option<String> {
    Some(ClassFile::parse(bytes).ok()?.name().to_owned())
}

impl Classes {
    pub fn new(
        mut analyses: Vec<Analysis>,
        models: Vec<Model>,
        watches_beans: bool,
        contracts: Option<Arc<Bundle>>,
    ) -> Self {
        analyses.retain(|it| *it != Analysis::Contracts || contracts.is_some());
        // The last plan is the first to be dropped from a method that is too large.
        analyses.sort_by_key(|analysis| *analysis == Analysis::State);
        Self {
            probes: Probes::default(),
            tracker: Tracker::default(),
            tracer: Tracer::new(models),
            advice: pickglass_advice::Probes::default(),
            watches_beans,
            shadow_obstacle: Some("it was loaded while Pickglass was starting".to_owned()),
            analyses,
            contracts,
            stored: FxHashMap::default(),
            added_fields: FxHashMap::default(),
            seen: FxHashSet::default(),
            initializers: Vec::new(),
        }
    }

    pub fn initializer(&self, number: u32) -> &str {
        &self.initializers[number as usize]
    }

    pub fn rewrite(
        &mut self,
        definition: &Definition,
        scope: &Scope,
        record: &mut Writer,
    ) -> Option<Vec<u8>> {
        let mut omissions = Vec::new();
        let attempt = catch_fault(|| self.try_rewrite(definition, scope, record, &mut omissions));
        let rewritten = attempt.flatten().unwrap_or_else(|reason| {
            omissions = vec![Omission::of_class(None, reason)];
            None
        });
        for omission in omissions {
            self.report(
                definition.name,
                scope.membership(definition.name),
                omission,
                record,
            );
        }
        rewritten
    }

    /// Records a loaded, measured class as unmeasured if it never came to be rewritten.
    pub fn expect_seen(&mut self, name: &str, record: &mut Writer) {
        if !self.seen.contains(name) {
            let reason =
                "it was loaded before Pickglass started, or with no stack left to rewrite it";
            self.report(
                name,
                Membership::Measured,
                Omission::of_class(None, reason),
                record,
            );
        }
    }

    fn try_rewrite(
        &mut self,
        definition: &Definition,
        scope: &Scope,
        record: &mut Writer,
        omissions: &mut Vec<Omission>,
    ) -> Result<Option<Vec<u8>>, String> {
        let key = (definition.loaders[0], definition.name.to_owned());
        let mut membership = scope.membership(definition.name);
        if !definition.again {
            self.seen.insert(definition.name.to_owned());
        } else if !self.added_fields.contains_key(&key) {
            // It was loaded unchanged, and a loaded class can gain no fields.
            membership = Membership::Outside;
        }
        let class = ClassFile::parse(definition.bytes)
            .map_err(|error| format!("its class file cannot be read: {error}"))?;
        if class.name() != definition.name || has_probes(&class) {
            // The JVM will refuse the first. The second is our output, handed back by another agent.
            return Ok(None);
        }

        let mut plans = vec![hooks::plan(&class).map_err(|error| error.to_string())?];
        if self.analyses.contains(&Analysis::State) {
            pickglass_state::hooks::add(&class, &mut plans[0])
                .map_err(|error| error.to_string())?;
        }
        if self.analyses.contains(&Analysis::Advice) {
            pickglass_advice::spring::add_hooks(&class, &mut plans[0])?;
        }
        let role = match membership {
            Membership::Measured => Some(Role::Measured(self.store(&class, record))),
            Membership::Bystander => Some(Role::Bystander),
            Membership::Outside => None,
        };
        let mut untainted = Vec::new();
        if let Some(role) = role {
            match self.contracts.as_ref().map(|it| it.plan(&class)) {
                Some(Ok((plan, lost))) => {
                    plans.push(plan);
                    lost.iter().for_each(|text| warn(text));
                }
                Some(Err(error)) => {
                    omissions.push(Omission::of_class(Some(pickglass_contracts::PLAN), error))
                }
                None => {}
            }
            plans.push(self.plan_initializer(&class));
            for analysis in self.analyses.clone() {
                let loaders = definition.loaders;
                let planned = match analysis {
                    Analysis::Advice => self.plan_advice(&class, role, record),
                    _ => self.plan(analysis, &class, role, loaders, scope, &mut untainted),
                };
                match planned {
                    Ok(plan) => plans.extend(plan),
                    Err(reason) => {
                        omissions.push(Omission::of_class(Some(analysis.name()), reason))
                    }
                }
            }
        }
        let fields: Vec<_> = plans.iter().flat_map(|plan| plan.fields.clone()).collect();
        if definition.again
            && let Some(first) = self.added_fields.get(&key)
            && *first != fields
        {
            // The JVM refuses a redefinition with other fields, and that would fail the test.
            plans = vec![ClassPlan {
                fields: first.clone(),
                ..ClassPlan::new(Analysis::Dataflow.name())
            }];
            untainted.clear();
            omissions.push(Omission::of_class(
                None,
                "it was redefined with other state variables",
            ));
        }

        let rewritten = (!plans.iter().all(ClassPlan::is_empty) || !untainted.is_empty())
            .then(|| self.emit(&class, plans, &mut untainted, scope))
            .transpose()
            .map_err(|error| format!("{}: {error}", Unmeasured::UNTOUCHED))?;
        omissions.extend(untainted.into_iter().map(|(method, reason)| Omission {
            plan: Some(Analysis::State.name()),
            method: method_name(&class, method),
            reason,
        }));
        if !definition.again && role.is_some() {
            self.added_fields.insert(key, fields);
        }
        Ok(rewritten.map(|rewritten| {
            omissions.extend(rewritten.dropped.into_iter().map(|dropped| Omission {
                plan: Some(dropped.analysis),
                method: method_name(&class, dropped.method),
                reason: dropped.reason.to_string(),
            }));
            rewritten.bytes
        }))
    }

    /// Emits the plans. A method that has no taint probes, or turns out to have no room for them,
    /// is bracketed instead, and that comes before all else.
    fn emit(
        &mut self,
        class: &ClassFile,
        mut plans: Vec<ClassPlan>,
        untainted: &mut Vec<(MethodIndex, String)>,
        scope: &Scope,
    ) -> Result<Rewritten, pickglass_classfile::Error> {
        let state = Analysis::State.name();
        plans.insert(0, ClassPlan::new(BRACKETS));
        loop {
            let methods: Vec<_> = untainted.iter().map(|(method, _)| *method).collect();
            plans[0] = self.tracer.bracket(class, &methods, scope);
            let rewritten = pickglass_instrument::rewrite(class, &plans)?;
            for dropped in rewritten.dropped.iter().filter(|it| it.analysis == state) {
                untainted.push((dropped.method, dropped.reason.to_string()));
                let own = plans.iter_mut().filter(|plan| plan.analysis == state);
                own.for_each(|plan| _ = plan.methods.remove(&dropped.method));
            }
            if untainted.len() == methods.len() {
                for (method, reason) in untainted {
                    let mut dropped = rewritten.dropped.iter();
                    if dropped.any(|it| it.analysis == BRACKETS && it.method == *method) {
                        *reason = format!("{}: {reason}", Unmeasured::UNTOUCHED);
                    }
                }
                return Ok(rewritten);
            }
        }
    }

    /// `untainted` gets the methods that the plan for state coverage leaves out, each with the reason.
    fn plan(
        &mut self,
        analysis: Analysis,
        class: &ClassFile,
        role: Role,
        loaders: &[LoaderId],
        scope: &Scope,
        untainted: &mut Vec<(MethodIndex, String)>,
    ) -> Result<Option<ClassPlan>, String> {
        let plan = match (analysis, role, &self.shadow_obstacle) {
            (Analysis::Lines, Role::Measured(id), _) => self
                .probes
                .plan(class, id)
                .map_err(|error| error.to_string()),
            (Analysis::Dataflow | Analysis::State, Role::Measured(_), Some(obstacle)) => {
                Err(obstacle.clone())
            }
            (Analysis::Dataflow, _, None) => self
                .tracker
                .plan(class, role, loaders, &|name| scope.in_project(name))
                .map_err(|error| error.to_string()),
            (Analysis::State, _, None) if scope.is_untainted(class.name()) => {
                let methods = class
                    .methods()
                    .iter()
                    .filter(|it| it.attribute("Code").is_some());
                untainted.extend(methods.map(|method| (method.index(), EXCLUDED.to_owned())));
                Ok(self.tracer.shadow(class))
            }
            (Analysis::State, _, None) => {
                let role = match role {
                    Role::Measured(id) => pickglass_state::Role::Measured(id),
                    Role::Bystander if scope.is_test(class.name()) => pickglass_state::Role::Test,
                    Role::Bystander => pickglass_state::Role::Carrier,
                };
                let planned = self.tracer.plan(class, role, loaders[0].0, scope);
                let obstacles = planned.obstacles.into_iter();
                untainted.extend(obstacles.map(|(method, why)| (method, why.to_string())));
                Ok(planned.plan)
            }
            _ => return Ok(None),
        };
        plan.map(Some)
    }

    fn plan_advice(
        &mut self,
        class: &ClassFile,
        role: Role,
        record: &mut Writer,
    ) -> Result<Option<ClassPlan>, String> {
        let mut plan = self.advice.plan(class).map_err(|it| it.to_string())?;
        match role {
            Role::Bystander if plan.is_some() => record.bystander(class.name(), class.bytes()),
            Role::Measured(_) if self.watches_beans => {
                let plan = plan.get_or_insert(ClassPlan::new(Analysis::Advice.name()));
                (self.advice.watch(class, plan)).map_err(|it| it.to_string())?;
            }
            _ => {}
        }
        Ok(plan)
    }

    /// Test classes get this too: their static fields often hold the objects under test.
    fn plan_initializer(&mut self, class: &ClassFile) -> ClassPlan {
        let mut plan = ClassPlan::new(INITIALIZER_PLAN);
        if let Some(method) = class.find_method("<clinit>", "()V") {
            let number = Op::Int(self.initializers.len() as i32);
            self.initializers.push(class.name().replace('/', "."));
            let method = plan.method(method.index());
            method.entry([number.clone(), Op::InvokeStatic(runtime::ENTER_INITIALIZER)]);
            method.exit([number, Op::InvokeStatic(runtime::LEAVE_INITIALIZER)]);
        }
        plan
    }

    fn store(&mut self, class: &ClassFile, record: &mut Writer) -> ClassId {
        let digest = xxhash_rust::xxh3::xxh3_128(class.bytes());
        *self
            .stored
            .entry(digest)
            .or_insert_with(|| record.class(class.name(), class.bytes()))
    }

    fn report(&self, class: &str, membership: Membership, omission: Omission, record: &mut Writer) {
        let Omission {
            plan,
            method,
            reason,
        } = omission;
        if plan == Some(INITIALIZER_PLAN) {
            // The method is too large for any probe, which the analyses' own omissions say.
        } else if membership == Membership::Measured
            && ![Some(hooks::PLAN), Some(BRACKETS)].contains(&plan)
        {
            let analyses = self.analyses.iter().map(|analysis| analysis.name());
            for analysis in analyses.filter(|name| plan.is_none_or(|plan| plan == *name)) {
                record.unmeasured(&Unmeasured {
                    analysis: analysis.to_owned(),
                    class: class.to_owned(),
                    method: method.clone(),
                    reason: reason.clone(),
                });
            }
        } else if plan == Some(Analysis::State.name()) && method.is_some() {
            // It is bracketed, so the report lists the outputs that pass through it.
        } else {
            // The report has no place for a class that it does not measure.
            let class = class.replace('/', ".");
            let method = method
                .map(|method| format!(".{}", method.name))
                .unwrap_or_default();
            warn(&format!(
                "Pickglass cannot follow {class}{method}: {reason}"
            ));
        }
    }
}

fn has_probes(class: &ClassFile) -> bool {
    let is_shadow = |name: &str| name.starts_with(pickglass_dataflow::SHADOW_PREFIX);
    class.fields().iter().any(|field| is_shadow(field.name()))
        || class
            .pool()
            .members()
            .any(|(_, member)| member.owner.starts_with("java/lang/Pickglass"))
}

fn method_name(class: &ClassFile, index: MethodIndex) -> Option<MethodName> {
    class.method(index).map(|method| MethodName {
        name: method.name().to_owned(),
        descriptor: method.descriptor().to_owned(),
    })
}
