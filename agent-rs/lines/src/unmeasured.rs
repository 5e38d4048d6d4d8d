//! Which methods stay outside the figures.

use pickglass_program::{MemberId, MethodId, Program};
use pickglass_record::{self as record, Run};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ANALYSIS, Unmeasured};

/// A member is measured whole or not at all: the hits of a copy without probes would be missing.
pub struct Exclusions {
    members: FxHashSet<MemberId>,
    pub unmeasured: Vec<Unmeasured>,
}

/// A method of the source. One that was compiled without a file name has no member.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject<'a> {
    Member(MemberId),
    Unplaced([&'a str; 3]),
}

impl Exclusions {
    pub fn new(program: &Program, run: &Run) -> Self {
        let mut recorded: FxHashMap<&str, Vec<&record::Unmeasured>> = FxHashMap::default();
        for entry in run.unmeasured.iter().filter(|e| e.analysis == ANALYSIS) {
            recorded.entry(&entry.class).or_default().push(entry);
        }
        let mut excluded = FxHashMap::default();
        for id in program.methods() {
            let method = &program[id];
            let class = program[method.class].file.name();
            let (name, descriptor) = (method.info.name(), method.info.descriptor());
            let subject = match method.member {
                _ if method.info.attribute("Code").is_none() => continue,
                Some(member) => Subject::Member(member),
                None if method.shape.is_authored() && method.problem.is_some() => {
                    Subject::Unplaced([class, name, descriptor])
                }
                None => continue,
            };
            let entry = recorded.get(class).into_iter().flatten().find(|entry| {
                (entry.method.as_ref()).is_none_or(|m| m.name == name && m.descriptor == descriptor)
            });
            if let Some(reason) = method.problem.as_ref().or(entry.map(|entry| &entry.reason)) {
                (excluded.entry(subject)).or_insert_with(|| describe(program, id, reason));
            }
        }

        let members = excluded.keys().filter_map(|subject| match subject {
            Subject::Member(member) => Some(*member),
            Subject::Unplaced(_) => None,
        });
        let members = members.collect();
        // Nothing is known of a class that cannot be read, so it counts as one method.
        recorded.retain(|class, _| program.class_named(class).is_none());
        let unreadable = recorded.values().map(|entries| Unmeasured {
            class: entries[0].class.clone(),
            member: None,
            file: None,
            line: None,
            reason: entries[0].reason.clone(),
        });
        let mut unmeasured: Vec<_> = excluded.into_values().chain(unreadable).collect();
        unmeasured.sort();
        Exclusions {
            members,
            unmeasured,
        }
    }

    pub fn contains(&self, member: MemberId) -> bool {
        self.members.contains(&member)
    }
}

fn describe(program: &Program, id: MethodId, reason: &str) -> Unmeasured {
    let method = &program[id];
    let member = method.member.map(|member| &program[member]);
    let class = &program[member.map_or(method.class, |member| member.class)];
    let mut instructions = method.code.iter().flat_map(|code| code.iter());
    Unmeasured {
        class: class.file.name().to_owned(),
        member: Some((member.map_or(method.info.name(), |member| &member.name)).to_owned()),
        file: class.source.clone(),
        line: instructions.find_map(|(at, _)| program.line(id, at)),
        reason: reason.to_owned(),
    }
}
