//! What a method in a class file stands for in the source.
//!
//! The synthetic flag does not tell: the weaver moves the author's code into synthetic methods,
//! and leaves some of its own unmarked. Names and attributes do.

use pickglass_classfile::{ClassFile, Method};

use crate::weaver_calls::CLOSURE;
use crate::{Accessor, MethodId, Program, idioms};

const ANNOTATIONS: &str = "org/aspectj/lang/annotation/";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AdviceKind {
    Before,
    After,
    AfterReturning,
    AfterThrowing,
    Around,
}

impl AdviceKind {
    /// From the word in a woven method's name, or from the annotation's.
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "before" | "Before" => Self::Before,
            "after" | "After" => Self::After,
            "afterReturning" | "AfterReturning" => Self::AfterReturning,
            "afterThrowing" | "AfterThrowing" => Self::AfterThrowing,
            "around" | "Around" => Self::Around,
            _ => return None,
        })
    }

    /// The kind of code-style advice, from its name: `ajc$KIND$aspect$N$HASH`.
    pub fn of_woven_name(name: &str) -> Option<Self> {
        let (word, rest) = name.strip_prefix("ajc$")?.split_once('$')?;
        Self::named(word).filter(|_| !rest.ends_with("proceed"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A method, constructor or class initialiser under its own name.
    Ordinary,
    Advice(AdviceKind),
    /// `X_aroundBodyN`: a join point shadow's code, cut out of its method.
    AroundBody(u32),
    /// `X_aroundBodyN$advice`: a copy of around advice, with the aspect's line numbers.
    InlinedAdvice(u32),
    /// The body of an inter-type method or constructor.
    InterTypeBody,
    /// The initialiser of an inter-type field; a bare `return` if the source has none.
    InterTypeInitializer,
    /// The expression of a code-style `if()` pointcut.
    PointcutTest,
    Lambda,
    /// Reads or writes one field for its caller, whose access it is.
    FieldAccessor,
    /// Written by a compiler, the weaver or a code generator.
    Generated,
}

impl Shape {
    pub fn of(class: &ClassFile, method: &Method) -> Self {
        let name = method.name();
        if Accessor::of(method).is_some() {
            return Shape::FieldAccessor;
        }
        if let Some(shape) = around_part(name) {
            return shape;
        }
        if class.access().is_synthetic()
            || class.super_name() == Some(CLOSURE)
            || idioms::is_generated(class, method)
        {
            return Shape::Generated;
        }
        if let Some(rest) = name.strip_prefix("ajc$") {
            return match rest.split('$').next() {
                Some("interMethod" | "postInterConstructor" | "preInterConstructor") => {
                    Shape::InterTypeBody
                }
                Some("interFieldInit") => Shape::InterTypeInitializer,
                Some("if") => Shape::PointcutTest,
                _ => AdviceKind::of_woven_name(name).map_or(Shape::Generated, Shape::Advice),
            };
        }
        if name.starts_with("lambda$") && method.is_synthetic() {
            return Shape::Lambda;
        }
        let annotations = method.annotations().unwrap_or_default();
        for word in annotations
            .iter()
            .filter_map(|a| a.strip_prefix(ANNOTATIONS))
        {
            if let Some(kind) = AdviceKind::named(word) {
                return Shape::Advice(kind);
            }
            // A pointcut's method only gives it a name, unless it holds an `if()` test.
            if word == "Pointcut" {
                return match method.descriptor().ends_with('Z') {
                    true => Shape::Ordinary,
                    false => Shape::Generated,
                };
            }
        }
        let is_weavers = method.attribute("org.aspectj.weaver.AjSynthetic").is_some();
        match method.is_synthetic() || is_weavers && !name.starts_with('<') {
            true => Shape::Generated,
            false => Shape::Ordinary,
        }
    }

    /// Whether any of the method's instructions can be the author's.
    pub fn is_authored(self) -> bool {
        !matches!(self, Shape::FieldAccessor | Shape::Generated)
    }
}

impl Program<'_> {
    /// Whether this is the method of an annotation-style pointcut, which only the weaver's code calls.
    pub fn is_pointcut_test(&self, method: MethodId) -> bool {
        let annotations = self[method].info.annotations().unwrap_or_default();
        (annotations.iter()).any(|name| name.strip_prefix(ANNOTATIONS) == Some("Pointcut"))
    }

    /// Whether this is the stub by which a package calls an inter-type method. That of a private
    /// one is named after its aspect instead, and that of a public one is an ordinary method.
    pub fn is_visible_inter_type_stub(&self, method: MethodId) -> bool {
        let Some(scope) = self[method]
            .info
            .name()
            .strip_prefix("ajc$interMethodDispatch2$")
        else {
            return false;
        };
        let mut aspects = self.classes().filter(|&class| self[class].is_aspect);
        !aspects.any(|aspect| scope.starts_with(&format!("{}$", self.mangled_name(aspect))))
    }

    /// A class's name as the weaver writes it within the names of members.
    pub(crate) fn mangled_name(&self, class: crate::ClassIndex) -> String {
        self[class].file.name().replace('/', "_")
    }
}

pub(crate) fn around_part(name: &str) -> Option<Shape> {
    let (_, suffix) = name.rsplit_once("_aroundBody")?;
    match suffix.strip_suffix("$advice") {
        Some(number) => number.parse().ok().map(Shape::InlinedAdvice),
        None => suffix.parse().ok().map(Shape::AroundBody),
    }
}

/// Code-style aspects have the attribute; those that javac compiled have only the annotation.
pub fn is_aspect(class: &ClassFile) -> bool {
    let annotations = class.annotations().unwrap_or_default();
    class.attribute("org.aspectj.weaver.Aspect").is_some()
        || (annotations.iter()).any(|name| name.strip_prefix(ANNOTATIONS) == Some("Aspect"))
}

/// JUnit's and TestNG's `@Test`, and Jupiter's `@ParameterizedTest`, `@TestTemplate` and their kin.
pub fn is_test(method: &Method) -> bool {
    let ends_in = |name: &str, ends: [&str; 2]| ends.iter().any(|it| name.ends_with(it));
    let annotations = method.annotations().unwrap_or_default();
    (annotations.iter()).any(|it| {
        ends_in(it, ["Test", "TestTemplate"]) && !ends_in(it, ["BeforeTest", "AfterTest"])
    })
}
