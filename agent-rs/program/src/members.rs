//! The members of the source, their owners, and keys for them that outlast weaving and edits.

use std::ops::Range;

use pickglass_classfile::InstructionIndex;
use rustc_hash::FxHashMap;

use crate::{AdviceKind, ClassIndex, MethodId, Program, Shape, kotlin};

/// Lambdas, around bodies and local classes nest this deep at most; a longer chain is a cycle.
pub(crate) const MAX_NESTING: usize = 200;
const INITIALIZER: &str = "<initializer>";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MemberId(u32);

/// Whose code it is. An inter-type method is its target's, and so counts as class code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Class,
    Aspect(ClassIndex),
}

/// A method, a constructor, advice, an inter-type declaration, or all of a class's instance
/// initialisers. Its lambdas, and every copy and cutting that the weaver made, belong to it.
#[derive(Clone, Debug)]
pub struct Member {
    /// Names it without lines, advice numbers or the numbers of anonymous classes.
    pub key: String,
    /// The class or aspect that it is written in.
    pub class: ClassIndex,
    /// For display, such as `addWater` or `around advice`.
    pub name: String,
    /// As [`Class::source`](crate::Class::source).
    pub file: String,
    pub owner: Owner,
}

/// A line of a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub member: MemberId,
    pub line: u32,
}

#[derive(Default)]
pub(crate) struct Members {
    all: Vec<Member>,
    by_key: FxHashMap<String, MemberId>,
    class_keys: FxHashMap<ClassIndex, (String, Owner)>,
    /// Each constructor, with the lines from its head to its closing brace.
    constructors: FxHashMap<ClassIndex, Vec<(MemberId, Range<u32>)>>,
    initializers: FxHashMap<ClassIndex, MemberId>,
}

impl Program<'_> {
    /// Where the author wrote an instruction. `None` for one that has no line or no member.
    pub fn position(&self, method: MethodId, at: InstructionIndex) -> Option<Position> {
        let (mut member, line) = (self[method].member?, self.line(method, at)?);
        // A constructor holds copies of the initialisers, and under advice on `initialization`
        // a copy of the constructor that it calls.
        let class = self[member].class;
        if let Some(constructors) = self.members.constructors.get(&class)
            && let Some((_, own)) = constructors.iter().find(|(id, _)| *id == member)
            && !own.contains(&line)
        {
            let other = constructors.iter().find(|(_, span)| span.contains(&line));
            member = other.map(|(id, _)| *id).or(self.initializer(class))?;
        }
        Some(Position { member, line })
    }

    /// The member that stands for a class's field declarations and instance initialisers.
    pub(crate) fn initializer(&self, class: ClassIndex) -> Option<MemberId> {
        self.members.initializers.get(&class).copied()
    }

    pub(crate) fn class_key(&self, class: ClassIndex) -> &str {
        &self.members.class_keys[&class].0
    }

    pub(crate) fn find_members(&mut self) {
        for class in self.classes() {
            self.place_pointcut_tests(class);
            let (key, owner) = self.identify_class(class, 0);
            let initializer =
                self.intern(format!("{key}.{INITIALIZER}"), class, INITIALIZER, owner);
            self.members
                .initializers
                .extend(initializer.map(|member| (class, member)));
        }
        for method in self.methods() {
            self.member_of(method, 0);
            if let Some(problem) = self.placement_problem(method) {
                self.methods[method.as_usize()]
                    .problem
                    .get_or_insert(problem.to_owned());
            }
        }
        for class in self
            .classes()
            .filter(|&class| self.is_primary(class))
            .collect::<Vec<_>>()
        {
            let constructors = self[class]
                .methods()
                .filter_map(|m| self.constructor_span(m));
            self.members
                .constructors
                .insert(class, constructors.collect());
        }
    }

    fn placement_problem(&self, id: MethodId) -> Option<&'static str> {
        let method = &self[id];
        let code = method
            .code
            .as_ref()
            .filter(|_| method.shape.is_authored())?;
        let class = &self[method.class];
        if class.source.is_none() || code.lines.is_empty() && !class.is_woven {
            Some("it was compiled without line numbers; compile with -g")
        } else if class.is_kotlin && kotlin::is_inline(method.info, code) {
            Some("it is inline, so Kotlin's callers run copies of it, which count as the call")
        } else if method.shape == Shape::PointcutTest && method.source_line.is_none() {
            Some("the line of this if() pointcut was not found in the aspect's source")
        } else {
            None
        }
    }

    /// ajc gives every `if()` line 1, but emits them in the order of the source.
    fn place_pointcut_tests(&mut self, class: ClassIndex) {
        let methods = self[class].methods();
        let tests: Vec<_> = methods
            .filter(|&m| self[m].shape == Shape::PointcutTest)
            .collect();
        if !tests.is_empty()
            && let (Some(outline), Some(name)) = (self.outline(class), self[class].simple_name())
            && let lines = outline.pointcut_tests(name).to_vec()
            && lines.len() == tests.len()
        {
            for (test, line) in tests.into_iter().zip(lines) {
                self.methods[test.as_usize()].source_line = Some(line);
            }
        }
    }

    /// A local or anonymous class is known by its member and its rank there, and shares its owner.
    fn identify_class(&mut self, class: ClassIndex, depth: usize) -> (String, Owner) {
        if let Some(known) = self.members.class_keys.get(&class) {
            return known.clone();
        }
        let file = self[class].file;
        let primary = self.class_named(file.name()).unwrap_or(class);
        let mut identity = match self[class].is_aspect {
            true => (file.name().to_owned(), Owner::Aspect(primary)),
            false => (file.name().to_owned(), Owner::Class),
        };
        if let Ok(Some(enclosing)) = file.enclosing_method()
            && let Some(outer) = self
                .class_named(enclosing.class)
                .filter(|_| depth < MAX_NESTING)
        {
            let method = enclosing
                .method
                .and_then(|(name, descriptor)| self.method_named(outer, name, descriptor));
            let (key, owner) = match method.and_then(|method| self.member_of(method, depth + 1)) {
                Some(member) => (self[member].key.clone(), self[member].owner),
                None => self.identify_class(outer, depth + 1),
            };
            let order = |name: &'_ str| (name.len(), name.to_owned());
            let nested = self[outer].file.inner_classes().unwrap_or_default();
            let siblings = nested
                .iter()
                .filter_map(|entry| self.class_named(entry.inner));
            let rank = siblings
                .map(|sibling| self[sibling].file)
                .filter(|sibling| {
                    sibling.enclosing_method() == Ok(Some(enclosing))
                        && order(sibling.name()) < order(file.name())
                });
            identity = (format!("{key}${}", rank.count()), owner);
        }
        self.members.class_keys.insert(class, identity.clone());
        identity
    }

    fn member_of(&mut self, id: MethodId, depth: usize) -> Option<MemberId> {
        let method = &self[id];
        if method.member.is_some() || !method.shape.is_authored() || depth > MAX_NESTING {
            return method.member;
        }
        let member = match (method.host, method.shape) {
            (Some(host), _) => self.member_of(host, depth + 1),
            // The advice of an aspect outside the program, or a cutting from generated code.
            (None, Shape::InlinedAdvice(_) | Shape::AroundBody(_)) => None,
            (None, shape) => {
                let class = method.class;
                let (class_key, mut owner) = self.identify_class(class, depth + 1);
                if shape == Shape::InterTypeBody {
                    owner = Owner::Class;
                }
                let key = format!("{class_key}.{}", self.signature(id));
                self.intern(key, class, &display_name(self[id].info.name()), owner)
            }
        };
        self.methods[id.as_usize()].member = member;
        member
    }

    /// Advice and `if()` tests are numbered through the aspect, so one more would rename the
    /// rest. Their names also end in a hash of the pointcut, which with a rank among equals will do.
    fn signature(&self, id: MethodId) -> String {
        let unnumbered = |method: MethodId| {
            let (name, descriptor) = (self[method].info.name(), self[method].info.descriptor());
            let is_numbered = matches!(self[method].shape, Shape::Advice(_) | Shape::PointcutTest);
            let mut parts = name
                .strip_prefix("ajc$")
                .filter(|_| is_numbered)?
                .split('$');
            Some((parts.next(), parts.next_back(), descriptor))
        };
        if self[id].info.name() == "<init>" && self.is_local(self[id].class) {
            // Compilers differ in the parameters that they add for captured variables.
            let earlier = self[self[id].class].methods().take_while(|&it| it < id);
            let rank = earlier.filter(|&it| self.is_constructor(it)).count();
            return format!("<init>:{rank}");
        }
        let Some(own @ (kind, hash, descriptor)) = unnumbered(id) else {
            return format!("{}{}", self[id].info.name(), self[id].info.descriptor());
        };
        let earlier = self[self[id].class]
            .methods()
            .take_while(|&method| method < id);
        let rank = earlier
            .filter(|&method| unnumbered(method) == Some(own))
            .count();
        let (kind, hash) = (kind.unwrap_or_default(), hash.unwrap_or_default());
        format!("{kind}:{hash}:{rank}{descriptor}")
    }

    fn is_local(&self, class: ClassIndex) -> bool {
        matches!(self[class].file.enclosing_method(), Ok(Some(_)))
    }

    fn intern(
        &mut self,
        key: String,
        class: ClassIndex,
        name: &str,
        owner: Owner,
    ) -> Option<MemberId> {
        let file = self[class].source.clone()?;
        let class = self.class_named(self[class].file.name())?;
        let Members { all, by_key, .. } = &mut self.members;
        Some(*by_key.entry(key).or_insert_with_key(|key| {
            let (key, name) = (key.clone(), name.to_owned());
            all.push(Member {
                key,
                class,
                name,
                file,
                owner,
            });
            MemberId(all.len() as u32 - 1)
        }))
    }
}

fn display_name(name: &str) -> String {
    let Some(woven) = name.strip_prefix("ajc$") else {
        return name.to_owned();
    };
    let kind = woven.split('$').next().unwrap_or_default();
    match kind {
        _ if AdviceKind::of_woven_name(name).is_some() => format!("{kind} advice"),
        "if" => "if() pointcut".to_owned(),
        "preInterConstructor" | "postInterConstructor" => "<init>".to_owned(),
        _ => woven.rsplit('$').next().unwrap_or_default().to_owned(),
    }
}

impl std::ops::Index<MemberId> for Program<'_> {
    type Output = Member;

    fn index(&self, id: MemberId) -> &Member {
        &self.members.all[id.0 as usize]
    }
}
