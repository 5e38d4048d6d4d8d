//! The instructions over which a launcher lives: those whose lines lie between its block and the
//! end of the Java block around that.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use pickglass_classfile::{ClassFile, Code, Constant, Instruction, InstructionIndex, Method};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region {
    pub lines: RangeInclusive<u32>,
    /// The last line on which the first statement may begin to run. A later one that is jumped to
    /// is another case of a `switch`.
    pub last_start: u32,
    /// If so, a return to the first instruction is that loop's, and no new arrival at the block.
    pub starts_with_loop: bool,
    pub is_in_lambda: bool,
}

/// A region in one method.
pub struct Placed<'a> {
    pub method: &'a Method<'a>,
    pub code: Code,
    /// Never empty. A `finally` block has several copies.
    pub starts: Vec<InstructionIndex>,
    /// The instructions outside that control can go to from inside.
    pub exits: BTreeSet<InstructionIndex>,
    /// How many of the region's lines the method has.
    lines: usize,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub descriptor: &'a str,
    pub slot: u16,
}

impl Region {
    /// A weaver's methods have some of the same lines, so the method with most of them is
    /// taken. Only an initialiser is in several, the constructors.
    pub fn find<'a>(&self, class: &'a ClassFile<'a>) -> Vec<Placed<'a>> {
        let is_candidate = |it: &&Method| {
            it.name().starts_with("lambda$") == self.is_in_lambda && !it.access().is_bridge()
        };
        let mut found = Vec::from_iter(
            class
                .methods()
                .iter()
                .filter(is_candidate)
                .filter_map(|it| self.place(it)),
        );
        let nested = Vec::from_iter(found.iter().flat_map(|it| self.lambdas(it, class)));
        found.retain(|it| !nested.contains(&it.method.name()));
        let rank = |it: &Placed| {
            (
                it.lines,
                it.variables(it.starts[0]).count(),
                it.code.instructions.len(),
            )
        };
        found.sort_by_cached_key(|it| std::cmp::Reverse(rank(it)));
        let is_constructor = |it: &Placed| it.method.name() == "<init>";
        match found.first().is_some_and(is_constructor) {
            true => found.retain(is_constructor),
            false => found.truncate(1),
        }
        found
    }

    /// The methods of the lambdas that are written within the region.
    fn lambdas<'a>(&self, placed: &Placed, class: &'a ClassFile<'a>) -> Vec<&'a str> {
        let bootstraps = class.bootstrap_methods().unwrap_or_default();
        let made = placed
            .code
            .iter()
            .filter_map(|(at, instruction)| match *instruction {
                Instruction::InvokeDynamic(index)
                    if self.lines.contains(&placed.code.line(at)?.into()) =>
                {
                    bootstraps.get(usize::from(
                        class.pool().invoke_dynamic(index).ok()?.bootstrap,
                    ))
                }
                _ => None,
            });
        let names = made.flat_map(|it| &it.arguments).filter_map(|it| match it {
            Constant::MethodHandle(handle) => Some(handle.member.name),
            _ => None,
        });
        names.filter(|it| it.starts_with("lambda$")).collect()
    }

    fn place<'a>(&self, method: &'a Method<'a>) -> Option<Placed<'a>> {
        let code = method.code().ok()??;
        let own = code
            .lines
            .iter()
            .filter(|it| self.lines.contains(&it.line.into()));
        let lines = Some(BTreeSet::from_iter(own.map(|it| it.line)).len()).filter(|it| *it > 0)?;
        let line = |at| code.line(at).map_or(0, u32::from);
        let is_inside = Vec::from_iter(code.iter().map(|(at, _)| self.lines.contains(&line(at))));
        let (mut starts, mut exits) = (BTreeSet::new(), BTreeSet::new());
        starts.extend(is_inside[0].then_some(InstructionIndex(0)));
        for (at, instruction) in code.iter() {
            let next = instruction
                .falls_through()
                .then(|| at.next())
                .filter(|it| *it < code.end());
            for to in instruction.targets().chain(next) {
                match (is_inside[at.as_usize()], is_inside[to.as_usize()]) {
                    (false, true) if line(to) <= self.last_start => starts.insert(to),
                    (true, false) => exits.insert(to),
                    _ => false,
                };
            }
        }
        for handler in code
            .handlers
            .iter()
            .filter(|it| !is_inside[it.handler.as_usize()])
        {
            let is_left =
                is_inside[handler.start.as_usize()..handler.end.as_usize()].contains(&true);
            exits.extend(is_left.then_some(handler.handler));
        }
        // After a `finally` outside the block, a statement inside it goes on only to return or jump.
        let is_leaving = |at: &InstructionIndex| {
            let mut rest = code.instructions[at.as_usize()..]
                .iter()
                .skip_while(|it| matches!(it, Instruction::Load { .. }));
            matches!(
                rest.next(),
                Some(Instruction::Return(_) | Instruction::Goto(_))
            )
        };
        let first = starts.pop_first()?;
        let is_copy = |at: &InstructionIndex| line(*at) == line(first) && !is_leaving(at);
        let starts = Vec::from_iter(
            [first]
                .into_iter()
                .chain(starts.into_iter().filter(is_copy)),
        );
        Some(Placed {
            method,
            code,
            starts,
            exits,
            lines,
        })
    }
}

impl<'a> Placed<'a> {
    pub fn variables(&self, at: InstructionIndex) -> impl Iterator<Item = Variable<'a>> {
        let pool = self.method.pool();
        let live = self
            .code
            .local_variables
            .iter()
            .filter(move |it| (it.start..it.end).contains(&at));
        live.filter_map(|it| {
            let (name, descriptor) = (pool.utf8(it.name).ok()?, pool.utf8(it.descriptor).ok()?);
            Some(Variable {
                name,
                descriptor,
                slot: it.slot,
            })
        })
    }

    /// The slot of the object whose code this is. The weaver's methods are static, and name it.
    pub fn this(&self, at: InstructionIndex) -> Option<u16> {
        let named = self
            .variables(at)
            .find(|it| it.name == "ajc$this")
            .map(|it| it.slot);
        named.or((!self.method.access().is_static()).then_some(0))
    }
}
