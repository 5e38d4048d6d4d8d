//! What Spring's transaction, cache and retry interceptors do.

use super::chain::Level;
use super::{Exit, Flow, Run};
use crate::advice::plan::{CacheUse, Summary};
use crate::advice::values::{OBJECT, Origin, Question, Term, box_of, descriptor_of};

impl Run<'_, '_> {
    pub(super) fn summarize(&mut self, summary: &Summary, level: &Level) -> Flow<Term> {
        match *summary {
            Summary::Async | Summary::NoTransaction => self.pass(level),
            Summary::Transaction { ref rules } => self.transact(rules.as_deref(), level),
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
    fn transact(&mut self, rules: Option<&[(String, bool)]>, level: &Level) -> Flow<Term> {
        let first = self.calls.len();
        let outer = self.transaction.replace(first);
        let ending = self.pass(level);
        self.transaction = outer;
        let rolls_back = match ending {
            _ if first == self.calls.len() => return ending,
            Ok(_) => false,
            Err(Exit::Throw(thrown)) => self.rolls_back(thrown, rules)?,
            Err(_) => return ending,
        };
        let fails = self.terms().unknown(Origin::CommitFails(first), "Z");
        let fails = !rolls_back && self.is_true(fails)?;
        for call in &mut self.calls[first..] {
            call.transaction = Some((first, !rolls_back && !fails));
        }
        match fails {
            true => Err(self.raise("RuntimeException")),
            false => ending,
        }
    }

    /// The rule of the exception's nearest class decides.
    fn rolls_back(&mut self, thrown: Term, rules: Option<&[(String, bool)]>) -> Flow<bool> {
        let Some(rules) = rules else {
            let rule = self.pure("rolls back", &[thrown], "Z");
            return self.is_true(rule);
        };
        let types = self.world.types;
        let mut rules = Vec::from_iter(rules.iter().map(|it| (it.0.as_str(), it.1)));
        let all = rules.clone();
        rules.sort_by_key(|own| {
            let below = all
                .iter()
                .filter(|it| types.is_subtype(it.0, own.0) == Some(true));
            below.count()
        });
        rules.extend([
            ("java/lang/RuntimeException", true),
            ("java/lang/Error", true),
        ]);
        for (class, rolls_back) in rules {
            if self.is_instance(thrown, class)? {
                return Ok(rolls_back);
            }
        }
        Ok(false)
    }

    fn cache(&mut self, usage: CacheUse, key: Term, has_veto: bool, level: &Level) -> Flow<Term> {
        let cache = self.instance("cache");
        let own = self.signature.result().map_or(OBJECT, |it| it.descriptor());
        let of = match own {
            of if of.len() == 1 => descriptor_of(box_of(char::from(of.as_bytes()[0]))),
            of => of.to_owned(),
        };
        let entry = self.entry(cache, key, &of)?;
        match usage {
            CacheUse::EvictBefore => self.store(cache, entry.clone(), Term::NULL)?,
            CacheUse::Read => {
                let cached = self.load(cache, entry.clone())?;
                if !self.is_null(cached)? {
                    let null = self.held_null();
                    let is_null = own.len() > 1 && self.holds(Question::Same(cached, null))?;
                    return Ok(if is_null { Term::NULL } else { cached });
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
            _ => {
                let held = self.held(result);
                self.store(cache, entry, held)?;
            }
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
