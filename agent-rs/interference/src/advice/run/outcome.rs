//! Starts a run, and says what it came to.

use std::collections::BTreeMap;

use pickglass_classfile::MethodDescriptor;

use super::heap::Heap;
use super::{Exit, Flow, Mode, Operands, Run, World};
use crate::advice::values::{Location, Node, OBJECT, Origin, Term, descriptor_of};

/// Sorted.
pub type Writes = Vec<(Location, Term)>;

/// One run of the method under the advice.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub operands: Operands,
    /// As it finds them.
    pub writes: Writes,
    /// The first run in its transaction, and whether that is committed.
    pub transaction: Option<(usize, bool)>,
}

/// A call that cannot be seen through, and all that it could see.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hidden {
    pub call: Term,
    pub writes: Writes,
    /// How often the method has run.
    pub runs: usize,
    pub is_in_transaction: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Visible {
    pub calls: Vec<Call>,
    /// What is returned, or thrown.
    pub ending: Result<Term, Term>,
    pub writes: Writes,
    /// Sorted, since only what is logged counts, and not when.
    pub logs: Vec<Term>,
}

/// Runs with equal keys go on alike.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key {
    heap: Heap,
    logs: Vec<Term>,
    hidden: Vec<Hidden>,
    exposed_array: Option<Term>,
    /// The order from the first advice that has yet to end. The rest of the key is as that began.
    pub(super) since: Vec<usize>,
}

impl<'p> World<'p> {
    /// Never fails with [`Exit::Throw`].
    pub fn run(
        &mut self,
        order: &[usize],
        is_complete: bool,
    ) -> Result<(Visible, Vec<Hidden>), Exit> {
        let plan = self.plan;
        let signature = MethodDescriptor::parse(&plan.descriptor);
        let signature =
            signature.ok_or_else(|| Exit::Lost("its signature cannot be read".to_owned()))?;
        let given = self.operands(signature, "");
        let mut run = Run {
            exposed: match self.mode {
                Mode::Surrounded => self.operands(signature, "outermost "),
                _ => given.clone(),
            },
            given: given.clone(),
            world: self,
            signature,
            order,
            is_complete,
            heap: Heap::default(),
            logs: Vec::new(),
            calls: Vec::new(),
            hidden: Vec::new(),
            transaction: None,
            exposed_array: None,
            matched: BTreeMap::new(),
            levels: BTreeMap::new(),
            suspended: None,
            advice: 0,
            counts: BTreeMap::new(),
            at: None,
            depth: 0,
            instructions: 0,
        };
        let ending = match run.enter(0, given, true) {
            Ok(_) if signature.result().is_none() && run.world.mode != Mode::Surrounded => {
                Ok(Term::NULL)
            }
            Ok(result) => Ok(run.frozen(result)),
            Err(Exit::Throw(thrown)) => Err(run.frozen(thrown)),
            Err(other) => return Err(other),
        };
        run.logs.sort_unstable();
        let visible = Visible {
            writes: run.writes(),
            calls: std::mem::take(&mut run.calls),
            logs: std::mem::take(&mut run.logs),
            ending,
        };
        run.note_traits(&visible)?;
        Ok((visible, run.hidden))
    }

    fn operands(&mut self, signature: MethodDescriptor, prefix: &str) -> Operands {
        let (plan, terms) = (self.plan, &mut self.terms);
        let mut input = |name: &str, of: &str, is_there: Option<bool>| {
            let name = format!("{prefix}{name}").into();
            let value = match is_there {
                Some(true) => terms.unknown(Origin::Input(name), of),
                Some(false) => Term::NULL,
                None => terms.unknown(Origin::Optional(name), of),
            };
            match of.as_bytes() {
                [primitive] => terms.add(Node::Boxed(char::from(*primitive), value)),
                _ => value,
            }
        };
        let class = plan
            .member
            .as_ref()
            .map_or(OBJECT.to_owned(), |it| descriptor_of(&it.0));
        let target = input("target", &class, plan.has_target);
        Operands {
            this: if plan.is_body {
                target
            } else {
                input("this", OBJECT, plan.is_proxied.then_some(true))
            },
            target,
            arguments: (signature.parameters().enumerate())
                .map(|(index, it)| input(&format!("args[{index}]"), it.descriptor(), Some(true)))
                .collect(),
        }
    }
}

impl Run<'_, '_> {
    pub(super) fn key(&self) -> Key {
        let mut logs = self.logs.clone();
        logs.sort_unstable();
        Key {
            heap: self.heap.clone(),
            logs,
            hidden: self.hidden.clone(),
            exposed_array: self.exposed_array,
            since: Vec::new(),
        }
    }

    pub(super) fn frozen_operands(&mut self, operands: &Operands) -> Operands {
        Operands {
            this: self.frozen(operands.this),
            target: self.frozen(operands.target),
            arguments: operands
                .arguments
                .iter()
                .map(|it| self.frozen(*it))
                .collect(),
        }
    }

    fn note_traits(&mut self, visible: &Visible) -> Flow<()> {
        let given = self.frozen_operands(&self.given.clone());
        let own = [self.result(0), self.thrown(0)].map(|it| self.simple(it));
        let throws = self.terms().unknown(Origin::Throws(0), "Z");
        let threw = self.constant(throws) == Some(1);
        let mut replaced = Vec::new();
        for Call { operands: it, .. } in &visible.calls {
            let pairs = it.arguments.iter().zip(&given.arguments);
            let pairs = pairs.chain([(&it.this, &given.this), (&it.target, &given.target)]);
            replaced.extend(pairs.filter(|it| it.0 != it.1).map(|it| *it.0));
        }
        let exposed = self.frozen_operands(&self.exposed.clone()).arguments;
        let kept = self
            .exposed_array
            .map(|it| self.elements(it))
            .transpose()?
            .flatten();
        let edits_kept = kept.is_some_and(|all| !all.iter().map(|it| self.frozen(*it)).eq(exposed));
        let traits = &mut self.world.traits;
        traits.changes_arguments |= edits_kept || !replaced.is_empty();
        traits.steers |= visible.ending.is_err() != threw
            || !matches!(
                &visible.calls[..],
                [Call {
                    transaction: None,
                    ..
                }]
            );
        let (Ok(last) | Err(last)) = visible.ending;
        traits.steers |= threw && last != own[1];
        replaced.extend(
            visible
                .ending
                .ok()
                .filter(|it| *it != own[0] && visible.calls.len() == 1),
        );
        let writes = visible
            .calls
            .iter()
            .flat_map(|it| &it.writes)
            .chain(&visible.writes);
        replaced.extend(writes.map(|it| it.1));
        traits.changes |= edits_kept || !replaced.is_empty() || !self.hidden.is_empty();
        let terms = &self.world.terms;
        traits.rebinds |= replaced
            .iter()
            .chain(visible.ending.as_ref().ok().filter(|it| **it != own[0]))
            .any(|&it| {
                terms.descriptor(it).len() > 1
                    && !matches!(terms[it], Node::Boxed(..) | Node::Added(..))
            });
        Ok(())
    }
}
