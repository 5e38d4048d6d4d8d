//! The state variables: the fields that the author declared and that can change.

use pickglass_classfile::{Field, InstructionIndex, MemberRef};
use rustc_hash::FxHashMap;

use crate::idioms::is_generated_class;
use crate::{ClassIndex, MethodId, Position, Program, Shape, kotlin};

const INITIALIZER_PREFIX: &str = "ajc$interFieldInit$";

/// The weaver's own bookkeeping. It also mangles some inter-type fields, which are the author's.
pub(crate) fn is_weavers_field(name: &str) -> bool {
    name.starts_with("ajc$") && !name.starts_with("ajc$interField$")
}

/// A `static final` field is a constant, unless it is an array, whose elements can change.
pub fn is_state_field(field: &Field) -> bool {
    let access = field.access();
    let is_constant =
        access.is_static() && access.is_final() && !field.descriptor().starts_with('[');
    !is_constant && !is_weavers_field(field.name()) && !field.is_synthetic()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(pub u32);

#[derive(Clone, Debug)]
pub struct Variable<'a> {
    /// Names it without the numbers of anonymous classes.
    pub key: String,
    /// The class or interface that the source declares it on.
    pub class: ClassIndex,
    pub name: &'a str,
    pub is_static: bool,
    /// For an inter-type field, its initialiser in the aspect.
    pub introduced_by: Option<MethodId>,
}

#[derive(Default)]
pub(crate) struct Variables<'a> {
    all: Vec<Variable<'a>>,
    /// Every field by class and name, so that a constant hides an inherited variable.
    fields: FxHashMap<(ClassIndex, &'a str), Option<VariableId>>,
}

impl<'a> Variables<'a> {
    pub fn of(program: &Program<'a>) -> Self {
        let mut variables = Variables::default();
        let classes = || program.classes().filter(|&class| program.is_primary(class));
        for method in classes().flat_map(|class| program[class].methods()) {
            if program[method].shape == Shape::InterTypeInitializer {
                variables.introduce(program, method);
            }
        }
        for class in classes() {
            let file = program[class].file;
            let is_generated = program.traces(class).is_whole || is_generated_class(file);
            for field in file.fields() {
                if !variables.fields.contains_key(&(class, field.name())) {
                    let is_authors =
                        !is_generated && !program.is_kotlins_field(class, field.name());
                    let id = (is_authors && is_state_field(field)).then(|| {
                        variables.add(Variable {
                            key: format!("{}.{}", program.class_key(class), field.name()),
                            class,
                            name: field.name(),
                            is_static: field.access().is_static(),
                            introduced_by: None,
                        })
                    });
                    variables.fields.insert((class, field.name()), id);
                }
            }
        }
        variables
    }

    fn add(&mut self, variable: Variable<'a>) -> VariableId {
        self.all.push(variable);
        VariableId(self.all.len() as u32 - 1)
    }

    /// An introduced field bears no mark, and may have a mangled name. The aspect's getter leads
    /// to it; for a field on an interface, to one in each class that implements it.
    fn introduce(&mut self, program: &Program<'a>, initializer: MethodId) -> Option<()> {
        let aspect = program[initializer].class;
        let suffix = program[initializer]
            .info
            .name()
            .strip_prefix(INITIALIZER_PREFIX)?;
        let getter = format!("ajc$interFieldGetDispatch${suffix}");
        let getter = program[aspect]
            .methods()
            .find(|&m| program[m].info.name() == getter)?;
        let holders: Vec<_> = (program.fields_behind(getter).into_iter())
            .filter_map(|(field, _)| program.declared_field(field))
            .filter(|(_, field)| is_state_field(field))
            .collect();
        let &(holder, field) = holders.first()?;
        let target = program[getter]
            .info
            .parsed_descriptor()
            .ok()?
            .parameters()
            .next();
        let target = target.and_then(|target| program.class_named(target.class_name()?));
        let class = target.unwrap_or(holder);
        let mangled = |class| program.mangled_name(class);
        let name = suffix.strip_prefix(&format!("{}${}$", mangled(aspect), mangled(class)));
        let id = self.add(Variable {
            key: format!("{}.{suffix}", program.class_key(class)),
            class,
            name: name.unwrap_or(field.name()),
            is_static: field.access().is_static(),
            introduced_by: Some(initializer),
        });
        let fields = holders
            .iter()
            .map(|(holder, field)| ((*holder, field.name()), Some(id)));
        self.fields.extend(fields);
        Some(())
    }
}

impl<'a> Program<'a> {
    pub fn variables(&self) -> impl ExactSizeIterator<Item = VariableId> + use<> {
        (0..self.variables.all.len() as u32).map(VariableId)
    }

    /// Whether the Kotlin compiler added a field for its own ends, with no flag to say so.
    pub(crate) fn is_kotlins_field(&self, class: ClassIndex, name: &str) -> bool {
        self[class].is_kotlin
            && (kotlin::is_continuation(self[class].file) || kotlin::is_delegate(name))
    }

    /// The field that a reference names, with the class that declares it.
    pub fn declared_field(&self, reference: MemberRef) -> Option<(ClassIndex, &'a Field<'a>)> {
        let lineage = self.lineage(self.class_named(reference.owner)?);
        lineage.into_iter().find_map(|class| {
            let mut fields = self[class].file.fields().iter();
            let field = fields
                .find(|f| f.name() == reference.name && f.descriptor() == reference.descriptor);
            field.map(|field| (class, field))
        })
    }

    /// The variables for which a class has a field of its own.
    pub fn variables_held_by(&self, class: ClassIndex) -> impl Iterator<Item = VariableId> {
        let file = self[class].file;
        let primary = self.class_named(file.name());
        (file.fields().iter())
            .filter_map(move |field| *self.variables.fields.get(&(primary?, field.name()))?)
    }

    pub fn variable_named(&self, reference: MemberRef) -> Option<VariableId> {
        let (class, field) = self.declared_field(reference)?;
        *self.variables.fields.get(&(class, field.name()))?
    }

    /// Where a variable is declared. Class files do not say, so this reads the source; without
    /// it, the first line of the class's code stands in.
    pub fn declaration(&self, id: VariableId) -> Option<Position> {
        let variable = &self[id];
        if let Some(initializer) = variable.introduced_by {
            return self.position(initializer, InstructionIndex(0));
        }
        let class = variable.class;
        let own = self[class]
            .methods()
            .filter(|&method| self[method].shape == Shape::Ordinary);
        let lines = own.filter_map(|method| self.line(method, InstructionIndex(0)));
        let declared = self.outline(class).and_then(|outline| {
            outline.field_line(
                self[class].simple_name(),
                lines.clone().max(),
                variable.name,
            )
        });
        let property = || {
            let text = self.text(class).filter(|_| self[class].is_kotlin)?;
            let starts = self[class]
                .methods()
                .filter_map(|it| Some((it, self[it].code.as_ref()?.lines.first()?.start)));
            let all = starts.filter_map(|(it, at)| self.line(it, at));
            kotlin::property_line(&text, variable.name, all.min().unwrap_or(1))
        };
        Some(Position {
            member: self.initializer(class)?,
            line: declared
                .or_else(property)
                .or_else(|| lines.min())
                .unwrap_or(1),
        })
    }
}

impl<'a> std::ops::Index<VariableId> for Program<'a> {
    type Output = Variable<'a>;

    fn index(&self, id: VariableId) -> &Variable<'a> {
        &self.variables.all[id.0 as usize]
    }
}
