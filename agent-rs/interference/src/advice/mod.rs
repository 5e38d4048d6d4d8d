//! The advice of AspectJ and of Spring AOP, run symbolically from its bytecode.
//!
//! The method under the advice is abstract. Each run of it is an event, with its arguments and the
//! fields as it finds them; it gives any result or throws anything, and may change fields.

mod evidence;
mod plan;
mod run;
mod system;
mod values;

use std::rc::Rc;

use pickglass_program::idioms::CallSite;
use pickglass_program::{AdviceKind, MethodId, Program};
use rustc_hash::FxHashMap;

pub use self::plan::suggestion;
use self::plan::{Declarations, Plan};
use self::system::Advising;
use self::values::Types;
use crate::explore::{self, Orders, Precedence};
use crate::{Finding, Options, Verdict};

#[derive(Clone, Debug)]
pub struct JoinPoint {
    /// The internal name of the class that declares its member.
    pub declaring: String,
    pub name: String,
    /// A method's, whatever the join point: a read of a field takes nothing and gives its value.
    pub descriptor: String,
    pub advice: Vec<Applied>,
}

/// One advice at a join point.
#[derive(Clone, Debug)]
pub struct Applied {
    pub name: String,
    /// The internal name of the concrete aspect, or of the interceptor's class.
    pub aspect: String,
    pub kind: AdviceKind,
    /// `None` for an interceptor.
    pub method: Option<MethodId>,
    pub attachment: Attachment,
}

#[derive(Clone, Debug)]
pub enum Attachment {
    Woven(CallSite),
    /// The link at this depth of a proxy's chain.
    Proxied {
        depth: usize,
        is_dynamic: bool,
    },
}

pub struct Analyser<'p> {
    types: Types<'p>,
    declarations: Declarations<'p>,
    options: Options,
    /// Each with whether it hung on the join point's own name or class.
    known: FxHashMap<(Plan, Orders, Orders), (Rc<Finding>, bool)>,
}

impl<'p> Analyser<'p> {
    /// `library` gives the class file of a dependency. `precedence` has lists of aspects that are
    /// declared outside the program, as in aop.xml.
    pub fn new(
        program: &'p Program<'p>,
        library: &'p dyn Fn(&str) -> Option<Vec<u8>>,
        precedence: &[String],
        options: Options,
    ) -> Self {
        Self {
            types: Types::new(program, library),
            declarations: Declarations::of(program, precedence),
            options,
            known: FxHashMap::default(),
        }
    }

    /// Join points with the same advice, bound alike to the same types, share one finding.
    pub fn analyse(&mut self, join_point: &JoinPoint) -> Rc<Finding> {
        let count = join_point.advice.len();
        if let Some(finding) = explore::too_many(count) {
            return Rc::new(finding);
        }
        let precedence = self.declarations.precedence(&join_point.advice);
        let mut plan = match Plan::of(join_point, &self.types) {
            Ok(plan) => plan,
            Err(reason) => {
                return Rc::new(explore::give_up(
                    count,
                    precedence.declared.is_total(),
                    reason,
                ));
            }
        };
        match self.decide(&plan, &precedence) {
            (finding, true) if !matches!(finding.verdict, Verdict::Commutes) => {
                plan.member = Some((
                    join_point.declaring.as_str().into(),
                    join_point.name.as_str().into(),
                ));
                self.decide(&plan, &precedence).0
            }
            (finding, _) => finding,
        }
    }

    fn decide(&mut self, plan: &Plan, precedence: &Precedence) -> (Rc<Finding>, bool) {
        let key = (
            plan.clone(),
            precedence.language.clone(),
            precedence.declared.clone(),
        );
        let explore = || {
            let (finding, is_specific) =
                Advising::decide(plan, &self.types, precedence, self.options);
            (Rc::new(finding), is_specific)
        };
        self.known.entry(key).or_insert_with(explore).clone()
    }
}
