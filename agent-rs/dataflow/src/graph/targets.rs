//! The methods that a call can run, by the class hierarchy.

use pickglass_classfile::{InvokeKind, MemberRef};
use pickglass_program::{ClassIndex, MethodId, Program};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Binding, Call, fluent};

pub struct Targets<'a, 'l> {
    program: &'a Program<'a>,
    lineages: &'l [Vec<ClassIndex>],
    overriders: FxHashMap<MemberRef<'a>, (Vec<MethodId>, bool)>,
    resolved: FxHashMap<MemberRef<'a>, Option<MethodId>>,
    fluent: FxHashSet<MethodId>,
}

impl<'a, 'l> Targets<'a, 'l> {
    pub fn new(program: &'a Program<'a>, lineages: &'l [Vec<ClassIndex>]) -> Self {
        let mut targets = Targets {
            program,
            lineages,
            overriders: FxHashMap::default(),
            resolved: FxHashMap::default(),
            fluent: FxHashSet::default(),
        };
        targets.fluent = fluent::methods(program, &mut targets);
        targets
    }

    pub fn returns_receiver(&mut self, kind: InvokeKind, member: MemberRef<'a>) -> bool {
        member.descriptor.ends_with(';') && {
            let call = self.call(kind, member, Vec::new());
            !call.is_open
                && call
                    .targets
                    .iter()
                    .all(|method| self.fluent.contains(method))
        }
    }

    /// A call that names a type outside the program is taken to stay outside it.
    pub fn call(
        &mut self,
        kind: InvokeKind,
        member: MemberRef<'a>,
        bindings: Vec<Binding>,
    ) -> Call<'a> {
        let program = self.program;
        let resolved = *self
            .resolved
            .entry(member)
            .or_insert_with(|| program.resolve_method(member));
        let is_virtual = matches!(kind, InvokeKind::Virtual | InvokeKind::Interface)
            && resolved.is_none_or(|method| !program[method].info.access().is_private());
        let (targets, is_open) = match program.class_named(member.owner) {
            Some(owner) if is_virtual => self.overriders(owner, member),
            _ => (
                resolved
                    .into_iter()
                    .filter(|&m| program[m].code.is_some())
                    .collect(),
                false,
            ),
        };
        Call {
            is_open: is_open || targets.is_empty(),
            selector: (is_virtual && !targets.is_empty()).then_some(member),
            targets,
            bindings,
            proceeds_to: None,
            is_constructor: member.name == "<init>",
        }
    }

    fn overriders(&mut self, owner: ClassIndex, member: MemberRef<'a>) -> (Vec<MethodId>, bool) {
        let (program, lineages) = (self.program, self.lineages);
        let find = || {
            let classes = program.instantiable_descendants(owner).into_iter();
            let dispatch = |class: ClassIndex| {
                program.dispatch(&lineages[class.0 as usize], member.name, member.descriptor)
            };
            let found: Vec<_> = classes.map(dispatch).collect();
            let mut targets: Vec<_> = found.iter().copied().flatten().collect();
            targets.sort_unstable();
            targets.dedup();
            (targets, found.contains(&None))
        };
        self.overriders.entry(member).or_insert_with(find).clone()
    }
}
