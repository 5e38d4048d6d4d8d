//! What Spring binds to the parameters of advice, and what it tests at each call. Both are read from
//! the pointcut's text.

use pickglass_aspectj::{Expression, Form, TypePattern};
use pickglass_classfile::{FieldType, Method, MethodDescriptor};
use pickglass_program::idioms::{Check, Linkage, Operand};
use pickglass_program::{ClassIndex, MethodId, Program};
use rustc_hash::FxHashMap;

use super::{Body, operands, short_name};
use crate::advice::values::{Types, box_of, class_of};
use crate::advice::{Applied, JoinPoint};

const ANNOTATIONS: &str = "org/aspectj/lang/annotation/";

/// How many named pointcuts one advice may use.
const MAX_REFERENCES: usize = 200;

/// The names in one pointcut's text, each with the advice's parameter that it stands for.
type Scope<'a> = FxHashMap<&'a str, usize>;

struct Reader<'p> {
    types: &'p Types<'p>,
    aspect: Option<ClassIndex>,
    arguments: Vec<FieldType<'p>>,
    parameters: Vec<FieldType<'p>>,
    bound: Vec<Option<Operand>>,
    checks: Vec<Check>,
    /// Whether it has a test that `checks` cannot express.
    is_obscure: bool,
    references: usize,
}

pub(super) fn body<'p>(
    method: MethodId,
    is_dynamic: bool,
    advice: &Applied,
    join_point: &'p JoinPoint,
    types: &'p Types<'p>,
) -> Result<Body, &'static str> {
    const UNREAD: &str = "has parameters whose bindings could not be read";
    let program = types.program;
    let info = program[method].info;
    let advised = MethodDescriptor::parse(&join_point.descriptor).ok_or(UNREAD)?;
    let parameters = Vec::from_iter(info.parsed_descriptor().map_err(|_| UNREAD)?.parameters());
    let is_context = |it: &FieldType| it.descriptor().starts_with("Lorg/aspectj/");
    let mut reader = Reader {
        types,
        aspect: program.class_named(&advice.aspect),
        arguments: advised.parameters().collect(),
        bound: parameters
            .iter()
            .map(|it| is_context(it).then_some(Operand::Fixed))
            .collect(),
        parameters,
        checks: Vec::new(),
        is_obscure: false,
        references: 0,
    };
    let scope = Scope::from_iter(parameter_names(program, method));
    let text = element(info, "pointcut")
        .or(element(info, "value"))
        .ok_or(UNREAD)?;
    reader
        .read(text, &scope, program[method].class, true)
        .ok_or(UNREAD)?;
    let admission = std::mem::take(&mut reader.checks);

    for (name, operand) in [
        ("returning", Operand::Result),
        ("throwing", Operand::Thrown),
    ] {
        if let Some(&index) = element(info, name).and_then(|it| scope.get(it)) {
            let known = advised.result().filter(|_| operand == Operand::Result);
            reader.bind(index, operand, known);
        }
    }
    let bound: Vec<_> = reader
        .bound
        .into_iter()
        .collect::<Option<_>>()
        .ok_or(UNREAD)?;
    let obscure = reader.is_obscure.then(|| {
        let question = format!("the pointcut of {} matches", short_name(&advice.name));
        Check::Holds(
            question,
            (0..reader.arguments.len()).map(Operand::Argument).collect(),
        )
    });
    Ok(Body::Advice {
        method,
        admission: is_dynamic.then(|| all(admission.into_iter().chain(obscure), Vec::new())),
        pointcut: is_dynamic.then(|| text.into()),
        linkage: all(reader.checks.into_iter(), bound),
    })
}

/// The weaver has no test for the type of an exception. It catches only that type.
pub(super) fn with_thrown_type(linkage: Linkage, advice: MethodId, program: &Program) -> Linkage {
    let index = operands(&linkage).and_then(|it| it.iter().position(|it| *it == Operand::Thrown));
    let parameters = program[advice].info.parsed_descriptor().ok();
    match index.and_then(|it| parameters?.parameters().nth(it)?.class_name()) {
        Some(class) => Linkage::If(
            Check::Instance(Operand::Thrown, class.to_owned()),
            Box::new([linkage, Linkage::Declines]),
        ),
        None => linkage,
    }
}

fn all(checks: impl DoubleEndedIterator<Item = Check>, operands: Vec<Operand>) -> Linkage {
    checks.rfold(Linkage::Applies(operands), |then, check| {
        Linkage::If(check, Box::new([then, Linkage::Declines]))
    })
}

/// An element of a method's AspectJ annotation.
fn element<'p>(method: &'p Method, name: &str) -> Option<&'p str> {
    let annotations = method.annotations().ok()?;
    let mut own = annotations.iter().filter(|it| it.starts_with(ANNOTATIONS));
    own.find_map(|it| {
        method
            .annotation_text(it, name)
            .ok()?
            .filter(|it| !it.is_empty())
    })
}

/// From `argNames`, which may leave out the join point, or else from what the compiler kept.
fn parameter_names<'p>(program: &'p Program, id: MethodId) -> Vec<(&'p str, usize)> {
    let (info, pool) = (program[id].info, program[id].info.pool());
    let parameters = Vec::from_iter(
        info.parsed_descriptor()
            .into_iter()
            .flat_map(|it| it.parameters()),
    );
    if let Some(names) = element(info, "argNames") {
        return names
            .rsplit(',')
            .map(str::trim)
            .zip((0..parameters.len()).rev())
            .collect();
    }
    let locals = program[id].code.iter().flat_map(|it| &it.local_variables);
    let mut slot = u16::from(!info.access().is_static());
    let declared = info.parameter_names().unwrap_or_default();
    let names = parameters
        .iter()
        .enumerate()
        .filter_map(|(index, parameter)| {
            let local = locals.clone().find(|it| it.slot == slot && it.start.0 == 0);
            slot += parameter.slots();
            let name = local.and_then(|it| pool.utf8(it.name).ok());
            Some((name.or(declared.get(index).copied().flatten())?, index))
        });
    names.collect()
}

impl<'p> Reader<'p> {
    /// `is_required` is false under `||` and `!`, where nothing is bound.
    fn read(
        &mut self,
        text: &str,
        scope: &Scope,
        class: ClassIndex,
        is_required: bool,
    ) -> Option<()> {
        let expression = Expression::parse(text).ok()?;
        let mut waiting = vec![(&expression, is_required)];
        while let Some((node, is_required)) = waiting.pop() {
            let Form::Primitive { name, operand } = &node.form else {
                let keeps = is_required && matches!(node.form, Form::All { .. } | Form::Group(_));
                waiting.extend(node.children().iter().rev().map(|it| (it, keeps)));
                continue;
            };
            let items = text[operand.clone()].split(',').map(str::trim);
            let items = Vec::from_iter(items.filter(|it| !it.is_empty()));
            let bound = items.iter().filter_map(|it| scope.get(it).copied());
            match &text[name.clone()] {
                "execution" | "within" | "bean" => {}
                "args" if is_required => self.arguments(&items, scope)?,
                "args" => self.is_obscure |= items.iter().any(|it| !matches!(*it, "*" | "..")),
                // A proxy's class and its target's are the same for all of its calls.
                designator @ ("this" | "target" | "@annotation" | "@within" | "@target"
                | "@args") => {
                    self.is_obscure |= designator == "@args";
                    for index in bound {
                        self.bound[index] = Some(match designator {
                            "this" => Operand::This,
                            "target" => Operand::Target,
                            _ => Operand::Fixed,
                        });
                    }
                }
                name => self.follow(name, &items, scope, class, is_required)?,
            }
        }
        Some(())
    }

    fn follow(
        &mut self,
        name: &str,
        items: &[&str],
        scope: &Scope,
        from: ClassIndex,
        is_required: bool,
    ) -> Option<()> {
        let program = self.types.program;
        self.references += 1;
        let (owners, name) = match name.rsplit_once('.') {
            Some((owner, name)) => (Vec::from_iter(self.classes_named(owner)), name),
            None => (self.aspect.into_iter().chain([from]).collect(), name),
        };
        let classes = owners.into_iter().flat_map(|it| program.lineage(it));
        let mut methods = classes.flat_map(|it| program[it].methods());
        let found =
            methods.find(|&it| program[it].info.name() == name && program.is_pointcut_test(it));
        let Some(pointcut) = found.filter(|_| self.references <= MAX_REFERENCES) else {
            self.is_obscure = true;
            return Some(());
        };
        let names = parameter_names(program, pointcut).into_iter();
        let inner = names.filter_map(|(name, index)| Some((name, *scope.get(items.get(index)?)?)));
        let inner = Scope::from_iter(inner);
        self.is_obscure |= inner.len() < items.len();
        match element(program[pointcut].info, "value") {
            Some(text) => self.read(text, &inner, program[pointcut].class, is_required),
            None => Some(()),
        }
    }

    fn classes_named(&self, name: &str) -> impl Iterator<Item = ClassIndex> + use<'p> {
        let program = self.types.program;
        let pattern = TypePattern {
            name: Some(name.to_owned()),
            subtypes: false,
        };
        program
            .classes()
            .filter(move |&it| pattern.may_name(program[it].file.name()))
    }

    fn arguments(&mut self, items: &[&str], scope: &Scope) -> Option<()> {
        let gap = items
            .iter()
            .position(|it| *it == "..")
            .unwrap_or(items.len());
        for (place, item) in items
            .iter()
            .enumerate()
            .filter(|it| !matches!(*it.1, "*" | ".."))
        {
            let number = match place < gap {
                true => place,
                false => (self.arguments.len() + place).checked_sub(items.len())?,
            };
            let (operand, declared) = (Operand::Argument(number), *self.arguments.get(number)?);
            let own = declared
                .class_name()
                .unwrap_or_default()
                .replace(['/', '$'], ".");
            match scope.get(item) {
                Some(&index) => self.bind(index, operand, Some(declared)),
                None if own.is_empty() || format!(".{own}").ends_with(&format!(".{item}")) => {}
                None => {
                    let found = self.classes_named(item).next();
                    let class = match found.map(|it| self.types.program[it].file.name()) {
                        Some(class) => class.to_owned(),
                        None if item.contains('.') => item.replace('.', "/"),
                        None => format!("java/lang/{item}"),
                    };
                    self.require(operand, &class, Some(declared));
                }
            }
        }
        Some(())
    }

    fn bind(&mut self, index: usize, operand: Operand, declared: Option<FieldType>) {
        self.bound[index] = Some(operand);
        self.require(operand, as_class(self.parameters[index]), declared);
    }

    /// A value of a type that is sure to fit is not tested, so null passes.
    fn require(&mut self, operand: Operand, class: &str, declared: Option<FieldType>) {
        let own = declared.map_or("java/lang/Object", as_class);
        let is_primitive = declared.is_some_and(|it| it.descriptor().len() == 1);
        if !is_primitive && self.types.is_subtype(own, class) != Some(true) {
            self.checks.push(Check::Instance(operand, class.to_owned()));
        }
    }
}

fn as_class(of: FieldType<'_>) -> &str {
    match of.descriptor().as_bytes() {
        [primitive] => box_of(char::from(*primitive)),
        _ => class_of(of.descriptor()),
    }
}
