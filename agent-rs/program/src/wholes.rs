//! A *whole* is a method together with the around bodies that were cut out of it.
//!
//! The author's code can have many copies: in every constructor, at every shadow that inlines
//! advice, in every weave of the class. An instruction is known by its origin, its line and its
//! rank on that line within the whole, and these are the same in every copy.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::idioms::Authorship;
use crate::{MemberId, MethodId, Position, Program, Shape};

/// The piece of source that a whole was compiled from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin<'a> {
    Member(MemberId),
    /// It can share a line with its member, and with other lambdas.
    Lambda {
        class: &'a str,
        name: &'a str,
    },
    /// They hold copies of the initialisers, and under advice on `initialization` of one another.
    Constructors {
        class: &'a str,
    },
}

pub struct Whole {
    pub method: MethodId,
    /// Those with code. A body that holds one call or access is not among them: an
    /// [interception](Authorship::interception) stands for it.
    pub parts: Vec<(MethodId, Authorship)>,
}

impl<'a> Program<'a> {
    /// The wholes of the members that are wanted.
    pub fn wholes(&self, is_wanted: impl Fn(MemberId) -> bool) -> impl Iterator<Item = Whole> {
        let mut wholes = Vec::new();
        let mut bodies: FxHashMap<MethodId, Vec<MethodId>> = FxHashMap::default();
        for method in self.methods() {
            if self[method].member.is_some_and(&is_wanted) {
                match (self[method].shape, self[method].host) {
                    (Shape::AroundBody(_), Some(host)) => {
                        bodies.entry(host).or_default().push(method);
                    }
                    _ => wholes.push(method),
                }
            }
        }
        wholes.into_iter().map(move |method| {
            let (mut parts, mut waiting) = (Vec::new(), vec![method]);
            while let Some(part) = waiting.pop() {
                let Some(code) = &self[part].code else {
                    continue;
                };
                let authorship = Authorship::of(self, part);
                let interceptions = (code.iter()).filter_map(|(at, _)| authorship.interception(at));
                let intercepted: FxHashSet<_> = interceptions.map(|each| each.body).collect();
                let cut_out = bodies.get(&part).into_iter().flatten();
                waiting.extend(cut_out.filter(|body| !intercepted.contains(body)));
                parts.push((part, authorship));
            }
            Whole { method, parts }
        })
    }

    pub fn origin_in(&self, whole: &Whole, position: Position) -> Origin<'a> {
        let method = &self[whole.method];
        let class = self[method.class].file.name();
        match (method.shape, method.info.name()) {
            (Shape::Lambda, name) => Origin::Lambda { class, name },
            (_, "<init>") => Origin::Constructors { class },
            _ => Origin::Member(position.member),
        }
    }
}
