//! A run's crossings, looked up by where they happened.

use std::ops::Range;

use pickglass_classfile::InstructionIndex;
use pickglass_program::{ClassIndex, MethodId, Program, body_calls};
use pickglass_record::{
    Assertion, Caller, Crossing, Digest, Event, Link, MemberName, Point, PointId, Run, WovenSite,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub type Mark = (Event, PointId);

/// A link apart from its residue, which depends on the bean.
type LinkName<'r> = (&'r str, Option<&'r MemberName>);

#[derive(Default)]
pub struct Marks<'r> {
    classes: FxHashMap<Digest, ClassIndex>,
    woven: FxHashMap<MethodId, Vec<(InstructionIndex, Mark)>>,
    /// Those of the calls to each around body, by its class's name and its closure's number.
    bodies: FxHashMap<(String, u32), Vec<Mark>>,
    proxied: FxHashMap<(&'r MemberName, LinkName<'r>), Vec<Mark>>,
    /// By bean and method.
    bypasses: FxHashMap<(&'r str, &'r MemberName), Vec<(&'r Assertion, PointId)>>,
    /// The advice that was entered from no known place.
    pub strays: FxHashSet<MethodId>,
}

impl<'r> Marks<'r> {
    pub fn new(program: &Program, run: &'r Run) -> Self {
        let digest = |class: ClassIndex| (Digest::of(program[class].file.bytes()), class);
        let mut marks = Self {
            classes: program.classes().map(digest).collect(),
            ..Self::default()
        };
        for (id, point) in (0..).map(PointId).zip(&run.points) {
            if let Point::Crossed(crossing) = point {
                marks.add(program, &run.crossings[crossing.0 as usize], id);
            }
        }
        for (&id, own) in &marks.woven {
            let method = &program[id];
            let class = program[method.class].file;
            for call in (method.code.iter()).flat_map(|code| body_calls(class, method.info, code)) {
                let here = own.iter().filter(|(at, _)| *at == call.at);
                let known = marks.bodies.entry((call.owner.to_owned(), call.number));
                known.or_default().extend(here.map(|(_, mark)| *mark));
            }
        }
        marks
    }

    fn add(&mut self, program: &Program, crossing: &'r Crossing, id: PointId) {
        let (by, event) = match crossing {
            Crossing::Advised { by, event } => (by, *event),
            Crossing::Bypassed { bean, method, from } => {
                let known = self.bypasses.entry((bean, method));
                return known.or_default().push((from, id));
            }
        };
        match (by, event) {
            (Caller::Woven(site), _) => {
                if let Some((method, at)) = self.locate(program, *site) {
                    self.woven
                        .entry(method)
                        .or_default()
                        .push((at, (event, id)));
                }
            }
            (Caller::Proxy { method, link }, _) => {
                let known = self.proxied.entry((method, name_of(link)));
                known.or_default().push((event, id));
            }
            (Caller::Unknown, Event::Entered(site)) => {
                let advice = self.locate(program, site);
                self.strays.extend(advice.map(|(method, _)| method));
            }
            (Caller::Unknown, _) => {}
        }
    }

    pub fn locate(
        &self,
        program: &Program,
        site: WovenSite,
    ) -> Option<(MethodId, InstructionIndex)> {
        let method = program.method_at(*self.classes.get(&site.class)?, site.method)?;
        Some((method, InstructionIndex(site.instruction)))
    }

    pub fn in_code(
        &self,
        method: MethodId,
        code: Range<InstructionIndex>,
    ) -> impl Iterator<Item = Mark> {
        let all = self.woven.get(&method).into_iter().flatten();
        all.filter(move |(at, _)| code.contains(at))
            .map(|(_, mark)| *mark)
    }

    pub fn of_body(&self, class: &str, number: u32) -> &[Mark] {
        (self.bodies.get(&(class.to_owned(), number))).map_or(&[], Vec::as_slice)
    }

    pub fn of_link(&self, method: &'r MemberName, link: &'r Link) -> &[Mark] {
        (self.proxied.get(&(method, name_of(link)))).map_or(&[], Vec::as_slice)
    }

    pub fn bypasses(&self, bean: &'r str, method: &'r MemberName) -> &[(&'r Assertion, PointId)] {
        (self.bypasses.get(&(bean, method))).map_or(&[], Vec::as_slice)
    }
}

fn name_of(link: &Link) -> LinkName<'_> {
    (&link.aspect, link.method.as_ref())
}
