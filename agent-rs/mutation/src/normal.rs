//! Reduces woven classes to what they do, so that two builds can be compared.
//!
//! Bytes cannot be: the names of advice hold a hash of its pointcut, and those of pointcuts and
//! `if()` tests an offset in the source. Equal forms do the same. Unequal ones prove nothing.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::mem::discriminant;

use pickglass_classfile::{ClassFile, Code, Error, Instruction, Method, PoolIndex};
use pickglass_program::AdviceKind;
use rustc_hash::FxHashMap;

use crate::digest;

const JOIN_POINT_FACTORY: &str = "ajc$preClinit";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Normal {
    /// Of all but the methods' code: supertypes, fields and annotations.
    outline: u64,
    /// By [`method_key`].
    methods: BTreeMap<String, Body>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Body {
    digest: u64,
    /// Whether it reads the join points' static parts, which another method makes.
    has_join_point: bool,
}

/// How one class differs between two builds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// By [`method_key`]. Some may be in only one of the builds.
    pub methods: Vec<String>,
    /// Whether a test can see it without running one of those: by reflection, or in what the
    /// class's initialiser left.
    pub is_wide: bool,
}

/// Names a method in the same way whatever the text of its pointcut.
pub fn method_key(name: &str, descriptor: &str) -> String {
    format!("{}{descriptor}", unhashed(name))
}

fn unhashed(name: &str) -> Cow<'_, str> {
    let advice = name.strip_suffix("proceed").unwrap_or(name);
    match advice.rsplit_once('$') {
        Some((stem, _)) if AdviceKind::of_woven_name(advice).is_some() => {
            format!("{stem}{}", &name[advice.len()..]).into()
        }
        _ => name.into(),
    }
}

/// The forms of classes that were built together. Where `keeps_pointcuts` holds for a class,
/// something reads its AspectJ annotations at run time.
pub fn normalise(
    classes: &[ClassFile],
    keeps_pointcuts: &dyn Fn(&str) -> bool,
) -> Result<BTreeMap<String, Normal>, Error> {
    let mut tests = FxHashMap::default();
    for class in classes {
        for method in class
            .methods()
            .iter()
            .filter(|it| it.name().starts_with("ajc$if"))
        {
            let body = Reader {
                class,
                tests: &FxHashMap::default(),
            }
            .body(method)?;
            tests.insert((class.name(), method.name()), body.digest);
        }
    }
    let normal = |class| {
        Ok((
            ClassFile::name(class).to_owned(),
            Reader {
                class,
                tests: &tests,
            }
            .read(keeps_pointcuts(class.name()))?,
        ))
    };
    classes.iter().map(normal).collect()
}

struct Reader<'a> {
    class: &'a ClassFile<'a>,
    /// What each `if()` test does, by its class and name, which this stands for.
    tests: &'a FxHashMap<(&'a str, &'a str), u64>,
}

impl Reader<'_> {
    fn name(&self, owner: &str, name: &str) -> String {
        match self.tests.get(&(owner, name)) {
            Some(test) => format!("ajc$if${test}"),
            None => unhashed(name).into_owned(),
        }
    }

    fn read(&self, keeps_pointcuts: bool) -> Result<Normal, Error> {
        let class = self.class;
        let kept = |mut annotations: Vec<String>| {
            annotations.retain(|it| keeps_pointcuts || !it.starts_with("Lorg/aspectj/"));
            annotations
        };
        let mut members = Vec::new();
        for field in class
            .fields()
            .iter()
            .filter(|it| !it.name().starts_with("ajc$"))
        {
            members.push((
                field.name(),
                field.descriptor(),
                kept(field.annotation_contents()?),
            ));
        }
        let mut methods = BTreeMap::new();
        for method in class.methods() {
            let annotations = kept(method.annotation_contents()?);
            if !annotations.is_empty() && !method.name().starts_with("ajc$") {
                members.push((method.name(), method.descriptor(), annotations));
            }
            // These only carry a declaration for the weaver.
            if !["ajc$pointcut$", "ajc$declare_"]
                .iter()
                .any(|it| method.name().starts_with(it))
            {
                let key = format!(
                    "{}{}",
                    self.name(class.name(), method.name()),
                    method.descriptor()
                );
                methods.insert(key, self.body(method)?);
            }
        }
        members.sort();
        let parents: Vec<_> = class
            .super_name()
            .into_iter()
            .chain(class.interfaces())
            .collect();
        let outline = digest(&(
            class.access().0,
            parents,
            kept(class.annotation_contents()?),
            members,
        ));
        Ok(Normal { outline, methods })
    }

    fn body(&self, method: &Method) -> Result<Body, Error> {
        let Code {
            instructions,
            handlers,
            ..
        } = method.code()?.unwrap_or_default();
        let pool = self.class.pool();
        let class_name = |index: PoolIndex| pool.class_name(index).map(str::to_owned);
        let (mut steps, mut has_join_point) = (Vec::with_capacity(instructions.len()), false);
        for instruction in &instructions {
            use Instruction::*;
            let member = |index| {
                let member = pool.member(index)?;
                Ok::<_, Error>((
                    member.owner,
                    self.name(member.owner, member.name),
                    member.descriptor,
                ))
            };
            let operands = match *instruction {
                Field { op, index } => {
                    let field = member(index)?;
                    has_join_point |= field.1.starts_with("ajc$tjp");
                    digest(&(op, field))
                }
                Invoke { kind, index } => digest(&(kind, member(index)?)),
                LoadConstant { index, .. } => digest(&format!("{:?}", pool.constant(index)?)),
                InvokeDynamic(index) => {
                    let site = pool.invoke_dynamic(index)?;
                    let bootstrap = self
                        .class
                        .bootstrap_methods()?
                        .into_iter()
                        .nth(site.bootstrap.into());
                    digest(&(site.name, site.descriptor, format!("{bootstrap:?}")))
                }
                New(index) | NewReferenceArray(index) | CheckCast(index) | InstanceOf(index) => {
                    digest(&class_name(index)?)
                }
                NewMultiArray { index, dimensions } => digest(&(class_name(index)?, dimensions)),
                _ => digest(instruction),
            };
            steps.push((discriminant(instruction), operands));
        }
        let handlers = handlers.iter().map(|it| {
            Ok((
                it.start,
                it.end,
                it.handler,
                it.catch_type.map(class_name).transpose()?,
            ))
        });
        let handlers = handlers.collect::<Result<Vec<_>, Error>>()?;
        Ok(Body {
            digest: digest(&(method.access().0, steps, handlers)),
            has_join_point,
        })
    }
}

impl Normal {
    pub fn has_method(&self, key: &str) -> bool {
        self.methods.contains_key(key)
    }

    /// `None` if there is none.
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        let differs = |key: &String| self.methods.get(key) != other.methods.get(key);
        let all = || self.methods.iter().chain(&other.methods);
        let is_factory = |key: &str| key.starts_with(JOIN_POINT_FACTORY);
        let join_points_differ = all().any(|(key, _)| is_factory(key) && differs(key));
        let changed =
            all().filter(|(key, body)| differs(key) || join_points_differ && body.has_join_point);
        let mut methods: Vec<_> = changed
            .map(|(key, _)| key.clone())
            .filter(|key| !is_factory(key))
            .collect();
        methods.sort();
        methods.dedup();
        let is_wide =
            self.outline != other.outline || methods.iter().any(|it| it.starts_with("<clinit>"));
        (self != other).then_some(Difference { methods, is_wide })
    }
}
