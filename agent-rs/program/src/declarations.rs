//! What the weaver knows of a method's declaration, and which shadows it puts in a constructor.

use pickglass_classfile::{FieldType, Instruction, InstructionIndex, PoolIndex};

use crate::{Accessor, ClassIndex, MethodId, Program, Shape};

pub(crate) const DECLARATION_LINE: &str = "org.aspectj.weaver.MethodDeclarationLineNumber";
const EFFECTIVE_SIGNATURE: &str = "org.aspectj.weaver.EffectiveSignature";

/// ajc notes where each method is declared; a weave of javac's classes does not.
pub fn is_compiled_by_ajc(class: &pickglass_classfile::ClassFile) -> bool {
    (class.methods().iter()).any(|it| it.attribute(DECLARATION_LINE).is_some())
}

impl<'a> Program<'a> {
    /// The line that a method is declared on if ajc compiled it, and else the first of its body.
    pub fn first_line(&self, id: MethodId) -> Option<u32> {
        let declared = self[id].info.attribute(DECLARATION_LINE);
        let declared = declared.and_then(|it| Some(u32::from_be_bytes(*it.data.first_chunk()?)));
        let bodies = self[self[id].class]
            .methods()
            .filter(|&it| matches!(self[it].shape, Shape::AroundBody(_)) && self.uncut(it) == id);
        let first = |part: MethodId| {
            let mut entries = self[part].code.as_ref()?.lines.iter();
            entries.find_map(|entry| self.line(part, entry.start))
        };
        // The body of its execution comes after those of the shadows inside it.
        let moved = || bodies.filter_map(first).last();
        declared.or_else(|| first(id).into_iter().chain(moved()).min())
    }

    /// The class, name and descriptor of the member that one of the weaver's methods holds the
    /// body of, or gives access to.
    pub fn stands_for(&self, id: MethodId) -> Option<(&'a str, &'a str, &'a str)> {
        let (info, class) = (self[id].info, self[self[id].class].file);
        if let Some(attribute) = info.attribute(EFFECTIVE_SIGNATURE) {
            // The member's kind, a flag for names that are in the pool, its class, its modifiers,
            // its name and its signature.
            let [_, 1, a, b, _, _, _, _, c, d, e, f, ..] = *attribute.data else {
                return None;
            };
            let text = |bytes| class.pool().utf8(PoolIndex(u16::from_be_bytes(bytes))).ok();
            let owner = FieldType::parse(text([a, b])?)?.class_name()?;
            return Some((owner, text([c, d])?, text([e, f])?));
        }
        // A privileged aspect's way to a private member is a method of that member's class.
        let woven = info.name().strip_prefix("ajc$")?;
        if woven.starts_with("privMethod$") {
            return Some((class.name(), woven.rsplit('$').next()?, info.descriptor()));
        }
        let name = Accessor::of(info).and(woven.get("get$".len()..))?;
        let field = class.fields().iter().find(|field| field.name() == name)?;
        Some((class.name(), field.name(), field.descriptor()))
    }

    /// A constructor's call to `super` or `this`: the one that no `new` comes before.
    pub fn super_call(&self, id: MethodId) -> Option<InstructionIndex> {
        let pool = self[id].info.pool();
        let mut unbuilt = 0;
        let found = self[id].code.as_ref()?.iter().find(|(_, instruction)| {
            match **instruction {
                Instruction::New(_) => unbuilt += 1,
                Instruction::Invoke { index, .. } => {
                    unbuilt -= i32::from(pool.member(index).is_ok_and(|it| it.name == "<init>"));
                }
                _ => {}
            }
            unbuilt < 0
        });
        found.map(|(at, _)| at)
    }

    /// The constructors that the weaver has copied into one, in the order in which they end.
    pub fn copied_constructors(&self, id: MethodId) -> Vec<MethodId> {
        let code = self[id].code.iter().flat_map(|code| code.iter());
        let members: Vec<_> = code.filter_map(|(at, _)| self.position(id, at)).collect();
        let others = self[self[id].class].methods();
        let mut copies: Vec<_> = (others.filter(|&it| it != id && self.is_constructor(it)))
            .filter_map(|it| {
                let is_own = |position: &crate::Position| Some(position.member) == self[it].member;
                Some((members.iter().rposition(is_own)?, it))
            })
            .collect();
        copies.sort_unstable();
        copies.into_iter().map(|(_, copy)| copy).collect()
    }

    /// The interfaces that a class is the first in its line to implement, parents first, as far as
    /// the program shows them.
    pub fn new_interfaces(&self, class: ClassIndex) -> Vec<&'a str> {
        let implemented = |class| -> Vec<_> {
            let lineage = self.lineage(class).into_iter().rev();
            lineage
                .flat_map(|each| self[each].file.interfaces())
                .collect()
        };
        let parent = self[class]
            .file
            .super_name()
            .and_then(|it| self.class_named(it));
        let mut known = parent.map(implemented).unwrap_or_default();
        let inherited = known.len();
        for interface in implemented(class) {
            // The weaver's mark for a per-object aspect has no join point.
            if !known.contains(&interface) && !interface.ends_with("$ajcMightHaveAspect") {
                known.push(interface);
            }
        }
        known.split_off(inherited)
    }
}
