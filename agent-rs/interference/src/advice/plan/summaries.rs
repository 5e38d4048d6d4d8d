//! The settings of Spring's own interceptors, from the annotations that ask for them.

use pickglass_program::Program;

use crate::advice::values::class_of;
use crate::advice::{Applied, JoinPoint};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Summary {
    Transaction {
        /// Classes of exception, each with whether it rolls back. `None` if they cannot be read.
        rules: Option<Vec<(String, bool)>>,
    },
    /// `@Transactional` with a propagation that starts none.
    NoTransaction,
    Cache {
        usage: CacheUse,
        has_key: bool,
        has_condition: bool,
        has_veto: bool,
    },
    Retry {
        /// `None` where an expression gives it.
        attempts: Option<i64>,
        /// What it retries, if that is every exception of one class.
        retried: Option<&'static str>,
        recovers: bool,
    },
    /// It moves all that is inside it to another thread.
    Async,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CacheUse {
    Read,
    Put,
    EvictAfter,
    EvictBefore,
}

/// An annotation, as [`ClassFile::annotation_contents`](pickglass_classfile::ClassFile::annotation_contents) spells it.
pub(super) struct Spelled(pub String);

impl Spelled {
    pub fn is(&self, simple_name: &str) -> bool {
        (self.0.split_once(";(")).is_some_and(|it| it.0.rsplit('/').next() == Some(simple_name))
    }

    fn value(&self, element: &str) -> Option<&str> {
        let mut starts = ["(", ","].into_iter();
        starts.find_map(|it| Some(self.0.split_once(&format!("{it}{element}="))?.1))
    }

    fn has_any(&self, elements: &str) -> bool {
        elements.split(' ').any(|it| self.value(it).is_some())
    }

    pub fn number(&self, element: &str) -> Option<i64> {
        self.value(element)?.split(['(', ')']).nth(1)?.parse().ok()
    }
}

impl Summary {
    fn transaction(own: &Spelled) -> Self {
        if own.0.contains(";NOT_SUPPORTED") || own.0.contains(";NEVER") {
            return Self::NoTransaction;
        }
        let elements = [
            ("rollbackFor", true),
            ("rollbackOn", true),
            ("noRollbackFor", false),
            ("dontRollbackOn", false),
        ];
        let rules = elements.into_iter().flat_map(|(element, rolls_back)| {
            let list = own.value(element).and_then(|it| it.split(']').next());
            let classes = list.unwrap_or_default().split('"').skip(1).step_by(2);
            classes.map(move |it| (class_of(it).to_owned(), rolls_back))
        });
        let has_patterns = own.has_any("rollbackForClassName noRollbackForClassName");
        Self::Transaction {
            rules: (!has_patterns).then(|| rules.collect()),
        }
    }

    pub(super) fn of(
        advice: &Applied,
        join_point: &JoinPoint,
        program: &Program,
    ) -> Result<Self, &'static str> {
        let classes = program
            .class_named(&join_point.declaring)
            .map(|it| program.lineage(it));
        let classes = classes.unwrap_or_default();
        let methods = classes
            .iter()
            .filter_map(|&it| program.method_named(it, &join_point.name, &join_point.descriptor));
        let annotations = (methods.map(|it| program[it].info.annotation_contents())).chain(
            classes
                .iter()
                .map(|&it| program[it].file.annotation_contents()),
        );
        let annotations = Vec::from_iter(annotations.flatten().flatten().map(Spelled));
        let find = |name: &str| annotations.iter().find(|it| it.is(name));
        const UNREAD: &str = "comes from an annotation that could not be read";
        Ok(match advice.name.as_str() {
            "@Async" => Self::Async,
            "@Transactional" => {
                find("Transactional").map_or(Self::Transaction { rules: None }, Self::transaction)
            }
            "@Retryable" => {
                let own = find("Retryable").ok_or(UNREAD)?;
                let is_frameworks = advice.aspect.contains("/resilience/");
                let mut methods = classes.iter().flat_map(|&it| program[it].methods());
                Self::Retry {
                    attempts: match is_frameworks {
                        true => Some(own.number("maxRetries").unwrap_or(3).saturating_add(1)),
                        false => Some(own.number("maxAttempts").unwrap_or(3)),
                    }
                    .filter(|_| !own.has_any("maxRetriesString maxAttemptsExpression interceptor stateful timeout")),
                    retried: (!own.has_any("value include includes exclude excludes retryFor noRetryFor predicate exceptionExpression"))
                        .then_some(if is_frameworks { "java/lang/Throwable" } else { "java/lang/Exception" }),
                    recovers: methods.any(|it| {
                        let own = program[it].info.annotations().unwrap_or_default();
                        own.contains(&"org/springframework/retry/annotation/Recover")
                    }),
                }
            }
            _ => {
                let all = ["Cacheable", "CachePut", "CacheEvict", "Caching"].map(find);
                let (usage, own) = match all {
                    [Some(own), None, None, None] => (CacheUse::Read, own),
                    [None, Some(own), None, None] => (CacheUse::Put, own),
                    [None, None, Some(own), None] => match own.number("beforeInvocation") {
                        Some(1) => (CacheUse::EvictBefore, own),
                        _ => (CacheUse::EvictAfter, own),
                    },
                    [None, None, None, None] => return Err(UNREAD),
                    _ => return Err("has several cache operations, and only one is simulated"),
                };
                Self::Cache {
                    usage,
                    has_key: own.has_any("key keyGenerator allEntries"),
                    has_condition: own.has_any("condition"),
                    has_veto: own.has_any("unless"),
                }
            }
        })
    }
}
