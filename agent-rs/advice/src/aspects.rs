//! The advice that aspects declare: its names, and its pointcuts.

use pickglass_aspectj::{Pointcut, TypePattern};
use pickglass_classfile::ClassFile;
use pickglass_program::{AdviceKind, ClassIndex, MethodId, Program, Shape, is_aspect};
use rustc_hash::FxHashMap;

use crate::shadow::spot_of;
use crate::{Advice, Standing};

const POINTCUT: &str = "org/aspectj/lang/annotation/Pointcut";

/// How many named pointcuts one advice may use. More are a cycle, or grow without bound.
const MAX_REFERENCES: usize = 200;

/// The aspects that a class calls, and the class that it extends if it is one itself.
pub fn named_aspects<'a>(class: &'a ClassFile) -> impl Iterator<Item = &'a str> {
    let members = class.pool().members().map(|(_, member)| member);
    let lookups = members.filter(|it| it.name == "aspectOf" || it.name.ends_with("$localAspectOf"));
    let called = lookups.filter_map(|it| it.descriptor.rsplit_once(")L")?.1.strip_suffix(';'));
    called.chain(class.super_name().filter(|_| is_aspect(class)))
}

pub struct Aspects<'p> {
    pub program: &'p Program<'p>,
    pub standing: &'p dyn Fn(&str) -> Standing,
    pointcuts: FxHashMap<(String, MethodId), Result<Pointcut, String>>,
}

impl<'p> Aspects<'p> {
    pub fn new(program: &'p Program<'p>, standing: &'p dyn Fn(&str) -> Standing) -> Self {
        Self {
            program,
            standing,
            pointcuts: FxHashMap::default(),
        }
    }

    pub fn standing_of(&self, method: MethodId) -> Standing {
        (self.standing)(self.program[self.program[method].class].file.name())
    }

    /// `aspect` is the concrete one, which may have inherited it.
    pub fn advice(&self, aspect: &str, method: MethodId, kind: AdviceKind) -> Advice {
        let program = self.program;
        let info = program[method].info;
        let own = (program[method].member).map(|member| program[member].key.clone());
        Advice {
            key: format!("{aspect} {}", own.as_deref().unwrap_or(info.name())),
            name: format!(
                "{}.{}",
                aspect.replace('/', "."),
                self.own_name(aspect, method)
            ),
            aspect: aspect.to_owned(),
            kind,
            at: spot_of(program, method),
            standing: (self.standing)(aspect).min(self.standing_of(method)),
            method: Some(method),
        }
    }

    /// Advice in code style has no name, so it goes by its kind and its rank among that kind.
    pub fn own_name(&self, aspect: &str, method: MethodId) -> String {
        let program = self.program;
        let word = |each: MethodId| {
            let name = program[each].info.name();
            let woven = name
                .strip_prefix("ajc$")
                .and_then(|it| it.split('$').next());
            woven.unwrap_or(name)
        };
        let class = program.class_named(aspect).unwrap_or(program[method].class);
        let namesakes = self.all_of(class).into_iter().map(|(each, _)| each);
        let namesakes: Vec<_> = namesakes.filter(|&it| word(it) == word(method)).collect();
        let is_same = |each: &MethodId| program[*each].member == program[method].member;
        match namesakes.iter().position(is_same) {
            Some(rank) if namesakes.len() > 1 || word(method) != program[method].info.name() => {
                format!("{}#{}", word(method), rank + 1)
            }
            _ => word(method).to_owned(),
        }
    }

    /// An aspect's advice: what it inherits, and then its own in the order of the source.
    pub fn all_of(&self, aspect: ClassIndex) -> Vec<(MethodId, AdviceKind)> {
        let program = self.program;
        let lineage = program.lineage(aspect);
        let methods = lineage.iter().rev().flat_map(|&it| program[it].methods());
        let advice = methods.filter_map(|method| {
            let Shape::Advice(kind) = program[method].shape else {
                return None;
            };
            let info = program[method].info;
            let runs = program.dispatch(&lineage, info.name(), info.descriptor());
            let is_overridden = runs
                .is_some_and(|it| it != method && matches!(program[it].shape, Shape::Advice(_)));
            (!is_overridden).then_some((method, kind))
        });
        advice.collect()
    }

    /// With the named pointcuts put in, as far as they are in the program.
    pub fn pointcut(&mut self, aspect: &str, advice: MethodId) -> &Result<Pointcut, String> {
        let program = self.program;
        let entry = self.pointcuts.entry((aspect.to_owned(), advice));
        entry.or_insert_with(|| {
            let info = program[advice].info;
            let annotations = info.annotations().unwrap_or_default();
            let own = annotations
                .iter()
                .filter(|it| it.starts_with("org/aspectj/lang/annotation/"));
            let mut texts = own.flat_map(|annotation| {
                ["pointcut", "value"].map(|element| info.annotation_text(annotation, element))
            });
            let Some(text) = texts.find_map(|it| it.ok().flatten().filter(|it| !it.is_empty()))
            else {
                return Ok(Pointcut::Other);
            };
            let mut expander = Expander {
                program,
                concrete: program.class_named(aspect),
                references: 0,
            };
            expander.read(text, program[advice].class)
        })
    }
}

struct Expander<'p> {
    program: &'p Program<'p>,
    concrete: Option<ClassIndex>,
    references: usize,
}

impl Expander<'_> {
    fn read(&mut self, text: &str, class: ClassIndex) -> Result<Pointcut, String> {
        let parsed = text.parse::<Pointcut>();
        let mut pointcut = parsed.map_err(|error| format!("in `{text}`, {error}"))?;
        pointcut.expand(&mut |owner, name| self.named(owner, name, class))?;
        Ok(pointcut)
    }

    fn named(
        &mut self,
        owner: Option<&str>,
        name: &str,
        from: ClassIndex,
    ) -> Result<Pointcut, String> {
        let program = self.program;
        self.references += 1;
        if self.references > MAX_REFERENCES {
            return Err(format!(
                "it names pointcuts more than {MAX_REFERENCES} times, or in a circle"
            ));
        }
        let scopes: Vec<_> = match owner {
            Some(owner) => {
                let name = Some(owner.to_owned());
                let pattern = TypePattern {
                    name,
                    subtypes: false,
                };
                let classes = program.classes();
                classes
                    .filter(|&it| pattern.may_name(program[it].file.name()))
                    .collect()
            }
            None => {
                // A concrete aspect overrides the pointcuts of those above it, and of no other class.
                let heir = self
                    .concrete
                    .filter(|&it| program.lineage(it).contains(&from));
                let class = program[from].file.name();
                let outer = class
                    .rmatch_indices('$')
                    .filter_map(|(end, _)| program.class_named(&class[..end]));
                [heir.unwrap_or(from)].into_iter().chain(outer).collect()
            }
        };
        let woven = format!("ajc$pointcut$${name}$");
        let classes: Vec<_> = scopes.iter().flat_map(|&it| program.lineage(it)).collect();
        for method in classes.iter().flat_map(|&it| program[it].methods()) {
            let info = program[method].info;
            let is_declared = (info.annotations().unwrap_or_default()).contains(&POINTCUT);
            if is_declared && (info.name() == name || info.name().starts_with(&woven)) {
                return match info.annotation_text(POINTCUT, "value") {
                    Ok(Some(text)) if !text.trim().is_empty() => {
                        self.read(text, program[method].class)
                    }
                    _ => Ok(Pointcut::Other),
                };
            }
        }
        // It may be a library's. And what ajc compiled, it has resolved.
        match scopes.is_empty()
            || program[from]
                .file
                .attribute("org.aspectj.weaver.Aspect")
                .is_some()
        {
            true => Ok(Pointcut::Other),
            false => Err(format!("there is no pointcut named `{name}`")),
        }
    }
}
