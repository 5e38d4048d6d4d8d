//! Writes the contracts as the runtime reads them. Each part is read by the constructor of the
//! Java class that is named beside it.
//!
//! A number is 32 bits, big-endian, with -1 for none. A list or a text starts with its length.

use std::collections::BTreeSet;

use crate::bundle::Draft;
use crate::classes::check::Checked;
use crate::classes::watches::Kind;
use crate::contract::{Action, Contract, Value};
use crate::library::{Entry, Library};
use crate::script::Script;
use crate::script::access::Handle;

pub struct CompiledScript<'a> {
    pub script: &'a Script,
    pub classes: Vec<(&'a str, Vec<u8>)>,
    pub handles: Vec<Handle>,
}

#[derive(Default)]
struct Out(Vec<u8>);

impl Out {
    fn number(&mut self, number: impl Into<Option<usize>>) -> &mut Self {
        self.0
            .extend(number.into().map_or(-1, |it| it as i32).to_be_bytes());
        self
    }

    fn flag(&mut self, flag: bool) -> &mut Self {
        self.number(usize::from(flag))
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.number(bytes.len()).0.extend(bytes);
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    /// As `Class.getName` gives it.
    fn class(&mut self, name: &str) -> &mut Self {
        self.text(&name.replace('/', "."))
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        let items = Vec::from_iter(items);
        self.number(items.len());
        items.into_iter().fold(self, &mut write)
    }

    fn numbers<T: Into<Option<usize>>>(&mut self, items: impl IntoIterator<Item = T>) -> &mut Self {
        self.list(items, |out, it| out.number(it))
    }
}

/// `PickglassLibrary`.
pub fn program(draft: &Draft, scripts: &[CompiledScript]) -> Vec<u8> {
    let (library, mut out) = (&draft.library, Out::default());
    out.number(library.policies.iter().map(|it| it.1.strings).max());
    out.list(&draft.watches.signatures, |out, it| {
        out.class(&it.class).text(&it.name)
    });
    out.list(&library.policies, |out, it| out.text(&it.0));
    out.list(scripts, script);
    let alphabets = library.alphabets();
    out.list(alphabets.iter().enumerate(), |out, (at, alphabet)| {
        contract(out, draft, at, alphabet)
    });
    // `PickglassLaunch`.
    out.list(&draft.launches, |out, (found, script, deployments)| {
        out.number(*script).list(deployments, |out, it| {
            out.number(it.contract).flag(it.is_global).number(it.policy);
            out.text(it.context.as_ref().unwrap_or(&found.site))
        })
    });
    out.0
}

/// `PickglassScript`.
fn script<'a>(out: &'a mut Out, compiled: &CompiledScript) -> &'a mut Out {
    let script = compiled.script;
    out.class(&script.name)
        .class(&script.anchor)
        .text(&script.file);
    out.numbers(script.lines.iter().map(|it| *it as usize));
    out.list(&compiled.classes, |out, (name, bytes)| {
        out.class(name).bytes(bytes)
    });
    out.list(&compiled.handles, |out, it| {
        out.number(it.usage as usize)
            .class(&it.owner)
            .text(&it.name)
            .text(&it.descriptor)
    })
}

/// `PickglassContract`.
fn contract<'a>(
    out: &'a mut Out,
    draft: &Draft,
    at: usize,
    alphabet: &BTreeSet<Entry>,
) -> &'a mut Out {
    let (contract, (checked, script)) = (&draft.library.contracts[at], &draft.checked[at]);
    out.text(&contract.name)
        .text(&contract.file)
        .number(contract.line as usize)
        .flag(contract.is_always);
    out.number(*script)
        .number(contract.parameters)
        .number(contract.loops)
        .numbers(contract.positions());
    out.list(contract.lifelines.iter().enumerate(), |out, (at, it)| {
        let class = checked.types[at].as_deref().unwrap_or_default();
        out.text(&it.name)
            .class(class)
            .flag(it.is_given)
            .flag(checked.are_read[at])
    });
    out.list(0..contract.steps.len(), |out, at| {
        step(out, &draft.library, contract, checked, at)
    });
    out.list(alphabet, |out, it| {
        out.number(it.via)
            .number(it.contract)
            .number(it.step)
            .number(it.receiver)
            .flag(it.is_root)
    })
}

/// `PickglassStep`, whose fields say what each kind keeps in them.
#[derive(Default)]
struct Step<'a> {
    kind: usize,
    subject: Option<usize>,
    piece: Option<usize>,
    number: Option<usize>,
    flags: usize,
    name: &'a str,
    signatures: Vec<usize>,
    values: Vec<Option<usize>>,
}

const TAKES_MORE: usize = 1;
const DIRECT: usize = 2;
const STATIC: usize = 4;
const CREATES: usize = 8;
const MAY_BE_SILENT: usize = 16;

fn step<'a>(
    out: &'a mut Out,
    library: &Library,
    contract: &Contract,
    checked: &Checked,
    at: usize,
) -> &'a mut Out {
    let own = &contract.steps[at];
    let of = |kind, subject| Step {
        kind,
        subject,
        ..Step::default()
    };
    let policy = |name: &Option<String>| name.as_ref().and_then(|it| library.policy(it));
    let step = match own.action {
        Action::Call(ref call) => {
            let target = &checked.targets[&at];
            let flags = [
                (call.takes_more, TAKES_MORE),
                (call.is_direct, DIRECT),
                (target.kind == Kind::Static, STATIC),
                (call.is_creation(), CREATES),
            ];
            Step {
                flags: flags.iter().filter(|it| it.0).map(|it| it.1).sum(),
                signatures: target.signatures.iter().map(|it| *it as usize).collect(),
                values: call.arguments.iter().flat_map(value).collect(),
                ..of(0, Some(call.receiver))
            }
        }
        Action::Return(ref answer) => Step {
            name: checked.exceptions.get(&at).map_or("", String::as_str),
            values: value(&answer.value).into(),
            ..of(1, None)
        },
        Action::Close => of(2, None),
        Action::Run(piece) => Step {
            piece: Some(piece),
            ..of(3, None)
        },
        Action::Bind { lifeline, piece } => Step {
            piece: Some(piece),
            ..of(4, Some(lifeline))
        },
        Action::Unbind(lifeline) => of(5, Some(lifeline)),
        Action::Ref(ref used) => Step {
            piece: used.piece,
            number: policy(&used.policy),
            name: used.context.as_deref().unwrap_or_default(),
            values: library.ties(contract, used),
            ..of(6, Some(library.target(used)))
        },
        Action::Guard { piece, .. } => Step {
            piece: Some(piece),
            ..of(7, None)
        },
        Action::Choice { .. } => of(8, None),
        Action::Begin(counter) => of(9, Some(counter)),
        Action::Limit { counter, most, .. } => Step {
            number: Some(most as usize),
            ..of(10, Some(counter))
        },
        Action::Again {
            counter,
            least,
            otherwise,
        } => Step {
            number: Some(least as usize),
            flags: if contract.may_be_silent(at + 1, otherwise) {
                MAY_BE_SILENT
            } else {
                0
            },
            ..of(11, Some(counter))
        },
        Action::Round(counter) => of(12, Some(counter)),
        Action::Leave { counter, .. } => of(13, Some(counter)),
        Action::Operand { .. } => of(14, None),
        Action::Jump(to) => Step {
            number: Some(to),
            ..of(15, None)
        },
        Action::End => of(16, None),
    };
    out.number(step.kind)
        .number(own.line as usize)
        .text(&contract.spell(own.line))
        .number(policy(&own.policy));
    out.number(own.otherwise())
        .number(step.subject)
        .number(step.piece)
        .number(step.number)
        .number(step.flags);
    match own.action {
        Action::Return(_) => out.class(step.name),
        _ => out.text(step.name),
    };
    out.numbers(step.signatures).numbers(step.values)
}

fn value(value: &Value) -> [Option<usize>; 2] {
    match *value {
        Value::Any => [Some(0), None],
        Value::Equals(piece) => [Some(1), Some(piece)],
        Value::Store(piece) => [Some(2), Some(piece)],
        Value::Bind(lifeline) => [Some(3), Some(lifeline)],
    }
}
