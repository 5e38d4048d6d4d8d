//! What Spring's transaction, cache and retry interceptors do.

use super::chain::Level;
use super::{Exit, Flow, Run};
use crate::advice::plan::{CacheUse, Summary};
use crate::advice::values::{Node, OBJECT, Slot, Term, box_of, descriptor_of};

impl Run<'_, '_> {
    pub(super) fn summarize(&mut self, summary: &Summary, level: &Level) -> Flow<Term> {
        match *summary {
            Summary::Async => self.pass(level),
            Summary::Transaction { has_rules } => self.transact(has_rules, level),
            Summary::Retry {
                attempts,
                retried,
                recovers,
            } => self.retry(attempts, retried, recovers, level),
            Summary::Cache {
                usage,
                has_key,
                has_condition,
                has_veto,
            } => {
                let arguments = &level.operands.arguments;
                let condition = self.pure("the cache's condition holds", arguments, "Z");
                if has_condition && !self.is_true(condition)? {
                    return self.pass(level);
                }
                let key = match arguments[..] {
                    [only] if !has_key => only,
                    _ => self.pure("key", arguments, OBJECT),
                };
                self.cache(usage, key, has_veto, level)
            }
        }
    }

    /// A transaction shows in the runs of the method that it holds, so an empty one leaves no trace.
    fn transact(&mut self, has_rules: bool, level: &Level) -> Flow<Term> {
        let first = self.calls.len();
        let outer = self.transaction.replace(first);
        let ending = self.pass(level);
        self.transaction = outer;
        if let (Err(Exit::Throw(thrown)), true) = (&ending, first < self.calls.len()) {
            let rule = self.pure("rolls back", &[*thrown], "Z");
            let rolls_back = match has_rules {
                true => self.is_true(rule)?,
                false => {
                    self.is_instance(*thrown, "java/lang/RuntimeException")?
                        || self.is_instance(*thrown, "java/lang/Error")?
                }
            };
            for call in &mut self.calls[first..] {
                call.transaction = Some((first, !rolls_back));
            }
        }
        ending
    }

    fn cache(&mut self, usage: CacheUse, key: Term, has_veto: bool, level: &Level) -> Flow<Term> {
        let cache = self.terms().add(Node::Constant {
            class: "cache".into(),
            name: "".into(),
        });
        let of = match self.signature.result().map_or(OBJECT, |it| it.descriptor()) {
            of if of.len() == 1 => descriptor_of(box_of(char::from(of.as_bytes()[0]))),
            of => of.to_owned(),
        };
        let entry = Slot::Entry(key, of.into());
        match usage {
            CacheUse::EvictBefore => self.store(cache, entry.clone(), Term::NULL)?,
            CacheUse::Read => {
                let cached = self.load(cache, entry.clone())?;
                if !self.is_null(cached)? {
                    return Ok(cached);
                }
            }
            CacheUse::Put | CacheUse::EvictAfter => {}
        }
        let result = self.pass(level)?;
        let veto = self.pure("`unless` holds", &[result], "Z");
        match usage {
            CacheUse::EvictBefore => {}
            CacheUse::EvictAfter => self.store(cache, entry, Term::NULL)?,
            _ if has_veto && self.is_true(veto)? => {}
            _ => self.store(cache, entry, result)?,
        }
        Ok(result)
    }

    fn retry(
        &mut self,
        attempts: Option<i64>,
        retried: Option<&str>,
        recovers: bool,
        level: &Level,
    ) -> Flow<Term> {
        /// Advice inside may throw each time before the method runs.
        const MAX_ATTEMPTS: i64 = 12;
        for attempt in 1..=MAX_ATTEMPTS {
            let thrown = match self.enter(level.place + 1, level.operands.clone(), false) {
                Err(Exit::Throw(thrown)) => thrown,
                other => return other,
            };
            let goes_on = match (attempts, retried) {
                (None, _) => return Err(self.lost("retries as often as an expression says")),
                (Some(most), _) if attempt >= most => false,
                (_, Some(class)) => self.is_instance(thrown, class)?,
                _ => {
                    let rule = self.pure("is retried", &[thrown], "Z");
                    self.is_true(rule)?
                }
            };
            match goes_on {
                true => {}
                false if recovers => return Err(self.lost("may end in a `@Recover` method")),
                false => return Err(Exit::Throw(thrown)),
            }
        }
        Err(self.lost(&format!("makes more than {MAX_ATTEMPTS} attempts")))
    }
}
