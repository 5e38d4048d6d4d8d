//! Which handlers an exception reaches.

use pickglass_program::idioms::HandlerKind;

use super::{Graph, Handler};

const THROWABLE: &str = "java/lang/Throwable";
const EXCEPTION: &str = "java/lang/Exception";
const RUNTIME: &str = "java/lang/RuntimeException";
const INDEX: &str = "java/lang/IndexOutOfBoundsException";
pub const ARITHMETIC: &str = "java/lang/ArithmeticException";
pub const ARRAY_INDEX: &str = "java/lang/ArrayIndexOutOfBoundsException";
pub const CLASS_CAST: &str = "java/lang/ClassCastException";

/// Bounds a walk up superclasses, should they form a cycle.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Exception<'a> {
    /// Its exact class, where that is known.
    pub class: Option<&'a str>,
    /// Whether a `throw` raised it, rather than the JVM or code outside the program.
    pub is_explicit: bool,
}

impl<'a> Exception<'a> {
    pub const fn implicit(class: Option<&'a str>) -> Self {
        Exception {
            class,
            is_explicit: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Catches {
    Never,
    Maybe,
    Always,
}

impl Graph<'_> {
    pub fn catches(&self, handler: &Handler, exception: Exception) -> Catches {
        if handler.kind == HandlerKind::Generated && !exception.is_explicit {
            return Catches::Never;
        }
        let Some(wanted) = handler.catch_type.filter(|&wanted| wanted != THROWABLE) else {
            return Catches::Always;
        };
        let classes = std::iter::successors(exception.class, |&class| self.superclass(class));
        let decisive = classes
            .take(MAX_DEPTH)
            .find(|&class| class == wanted || class == THROWABLE);
        match decisive {
            Some(THROWABLE) => Catches::Never,
            Some(_) => Catches::Always,
            None => Catches::Maybe,
        }
    }

    /// Of the JDK's exceptions we know the ones that programs commonly throw.
    fn superclass(&self, class: &str) -> Option<&str> {
        if let Some(own) = self.program.class_named(class) {
            return self.program[own].file.super_name();
        }
        Some(match class.strip_prefix("java/")? {
            "lang/Exception" | "lang/Error" => THROWABLE,
            "lang/AssertionError" => "java/lang/Error",
            "lang/RuntimeException"
            | "lang/InterruptedException"
            | "lang/CloneNotSupportedException"
            | "io/IOException"
            | "text/ParseException"
            | "util/concurrent/TimeoutException" => EXCEPTION,
            "lang/ArithmeticException"
            | "lang/ClassCastException"
            | "lang/IllegalArgumentException"
            | "lang/IllegalStateException"
            | "lang/IndexOutOfBoundsException"
            | "lang/NullPointerException"
            | "lang/SecurityException"
            | "lang/UnsupportedOperationException"
            | "io/UncheckedIOException"
            | "util/ConcurrentModificationException"
            | "util/NoSuchElementException" => RUNTIME,
            "lang/ArrayIndexOutOfBoundsException" | "lang/StringIndexOutOfBoundsException" => INDEX,
            "lang/NumberFormatException" => "java/lang/IllegalArgumentException",
            "io/EOFException" | "io/FileNotFoundException" => "java/io/IOException",
            _ => return None,
        })
    }
}
