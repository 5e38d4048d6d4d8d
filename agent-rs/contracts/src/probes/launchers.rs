//! The probes of a launch block. Its launcher is kept in an extra local.

use pickglass_classfile::{
    ClassFile, FieldType, InstructionIndex, MethodIndex, StackOp, ValueKind,
};
use pickglass_instrument::{ExtraLocal, Op};

use super::{Probed, parameters, pass, runtime};
use crate::launch::region::Placed;
use crate::launch::{Launch, Place};

pub struct Launcher {
    pub method: MethodIndex,
    /// Where it starts, with what makes its event there. None for the head of a method.
    pub starts: Vec<(InstructionIndex, Vec<Op>)>,
    head: Vec<Op>,
    exits: Vec<InstructionIndex>,
    /// Whether each arrival at a start ends the launcher before.
    restarts: bool,
}

/// Also says which of the numbered launches have no place in the class as it is now.
pub fn place<'a>(
    class: &ClassFile,
    launches: impl Iterator<Item = (usize, &'a Launch)>,
) -> (Vec<Launcher>, Vec<String>) {
    let (mut launchers, mut lost) = (Vec::new(), Vec::new());
    for (number, launch) in launches {
        let (placed, shown) = match &launch.place {
            Place::Head {
                name,
                descriptor,
                parameters,
            } => (
                Vec::from_iter(at_head(class, number, name, descriptor, parameters)),
                format!("before `{name}`"),
            ),
            Place::Body { region, variables } => {
                let found = region.find(class);
                let placed = found
                    .iter()
                    .filter_map(|it| in_body(it, number, variables, !region.starts_with_loop));
                (
                    placed.collect(),
                    format!("before line {}", region.lines.start()),
                )
            }
        };
        if placed.is_empty() {
            lost.push(format!(
                "the launch block {shown} has no place in the class as it was loaded"
            ));
        }
        launchers.extend(placed);
    }
    (launchers, lost)
}

fn at_head(
    class: &ClassFile,
    number: usize,
    name: &str,
    descriptor: &str,
    read: &[usize],
) -> Option<Launcher> {
    let method = class.find_method(name, descriptor)?;
    let all = parameters(method).ok()?;
    let this = (!method.access().is_static()).then_some(0);
    let head = event(number, this, read.iter().map(|it| all[*it]).collect());
    Some(Launcher {
        method: method.index(),
        starts: Vec::new(),
        head,
        exits: Vec::new(),
        restarts: false,
    })
}

fn in_body(placed: &Placed, number: usize, read: &[String], restarts: bool) -> Option<Launcher> {
    let start = |&at: &InstructionIndex| {
        let value = |name: &String| {
            let variable = placed.variables(at).find(|it| it.name == name)?;
            Some((variable.slot, FieldType::parse(variable.descriptor)?))
        };
        Some((
            at,
            event(
                number,
                placed.this(at),
                read.iter().map(value).collect::<Option<_>>()?,
            ),
        ))
    };
    Some(Launcher {
        method: placed.method.index(),
        starts: placed.starts.iter().map(start).collect::<Option<_>>()?,
        head: Vec::new(),
        exits: placed.exits.iter().copied().collect(),
        restarts,
    })
}

/// Takes the launcher so far from the stack, and leaves the event.
fn event(number: usize, this: Option<u16>, values: Vec<(u16, FieldType)>) -> Vec<Op> {
    let this = this.map_or(Op::Null, |slot| Op::LoadLocal(ValueKind::Reference, slot));
    let begin = [
        this,
        Op::Int(number as i32),
        Op::Int(values.len() as i32),
        Op::InvokeStatic(runtime::LAUNCHING),
    ];
    begin
        .into_iter()
        .chain(values.into_iter().flat_map(|(slot, it)| pass(it, slot)))
        .collect()
}

pub fn destroy(launcher: ExtraLocal) -> [Op; 3] {
    [
        Op::Null,
        Op::LoadExtra(launcher),
        Op::InvokeStatic(runtime::DESTROY),
    ]
}

impl Probed<'_> {
    pub(super) fn launch(&mut self, launcher: &Launcher) -> ExtraLocal {
        let local = self.plan.local(ValueKind::Reference);
        let (load, end) = (Op::LoadExtra(local), Op::InvokeStatic(runtime::DESTROY));
        let start = |event: &[Op]| {
            let launch = [
                load.clone(),
                Op::InvokeStatic(runtime::LAUNCH),
                Op::StoreExtra(local),
            ];
            [std::slice::from_ref(&load), event, &launch].concat()
        };
        if launcher.starts.is_empty() && self.is_constructor() {
            self.plan.after(
                InstructionIndex(self.body.0.saturating_sub(1)),
                start(&launcher.head),
            );
        } else if launcher.starts.is_empty() {
            self.plan.entry(start(&launcher.head));
        }
        for &exit in &launcher.exits {
            match self.code.handlers.iter().any(|it| it.handler == exit) {
                true => self.at_handler(exit, [load.clone(), end.clone()]),
                false => self.plan.before(exit, destroy(local)),
            }
        }
        for (at, event) in &launcher.starts {
            let at = self.body.max(*at);
            self.plan.before(
                at,
                launcher
                    .restarts
                    .then(|| destroy(local))
                    .into_iter()
                    .flatten(),
            );
            self.plan.before(at, start(event));
        }
        self.cleanups.push([Op::Stack(StackOp::Dup), load, end]);
        local
    }
}
