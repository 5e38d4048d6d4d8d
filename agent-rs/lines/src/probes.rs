//! Plans the probes of each class as it loads, and remembers what each slot means.

use pickglass_classfile::{ClassFile, Code, Instruction, InstructionIndex, Method};
use pickglass_instrument::{ClassPlan, MethodPlan, Op, runtime};
use pickglass_program::{Shape, idioms};
use pickglass_record::{ClassId, Point, Site};

use crate::ANALYSIS;
use crate::stretches::stretches;
use crate::ways_in::WaysIn;

/// The size of the runtime's table of hits.
pub const MAX_SLOTS: u32 = 1 << 26;

/// Why a class gets no probes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("this JVM has used all of its {MAX_SLOTS} line probes; measure fewer classes")]
    OutOfSlots,
}

/// The line probes of one JVM.
#[derive(Debug, Default)]
pub struct Probes {
    points: Vec<Point>,
}

impl Probes {
    /// A method whose code cannot be decoded gets no probes. The report meets the same fault in
    /// the recorded bytes, and lists the method as unmeasured.
    pub fn plan(&mut self, class: &ClassFile, id: ClassId) -> Result<ClassPlan, Error> {
        let known = self.points.len();
        let mut plan = ClassPlan::new(ANALYSIS);
        for method in class.methods() {
            if Shape::of(class, method).is_authored()
                && let Ok(Some(code)) = method.code()
            {
                self.plan_method(class, id, method, &code, plan.method(method.index()));
            }
        }
        if self.points.len() > MAX_SLOTS as usize {
            self.points.truncate(known);
            return Err(Error::OutOfSlots);
        }
        Ok(plan)
    }

    /// How many slots have been given out.
    pub fn slots(&self) -> u32 {
        self.points.len() as u32
    }

    /// What a hit in one of those slots means.
    pub fn point(&self, slot: u32) -> Point {
        self.points[slot as usize]
    }

    fn plan_method(
        &mut self,
        class: &ClassFile,
        id: ClassId,
        method: &Method,
        code: &Code,
        plan: &mut MethodPlan,
    ) {
        let site = |at: InstructionIndex| Site {
            class: id,
            method: method.index().0,
            instruction: at.0,
        };
        let ways_in = WaysIn::new(code);
        let boundaries = idioms::advice_boundaries(class, code);
        for stretch in stretches(class, method, code, &ways_in, &boundaries) {
            let (start, end) = (site(stretch.start), stretch.end.0);
            plan.before(stretch.start, self.hit(Point::Stretch { start, end }));

            let last = InstructionIndex(end - 1);
            let falls_to = matches!(code[last], Instruction::Branch { .. }).then_some(stretch.end);
            for to in idioms::destinations(code, last) {
                if !ways_in.is_only(last, to) {
                    let (from, target) = (site(last), to.0);
                    let hit = self.hit(Point::Jump { from, to: target });
                    match falls_to == Some(to) {
                        true => plan.after(last, hit),
                        false => plan.jump(last, to, hit),
                    }
                }
            }
        }
    }

    fn hit(&mut self, point: Point) -> [Op; 2] {
        let slot = self.points.len() as i32;
        self.points.push(point);
        [Op::Int(slot), Op::InvokeStatic(runtime::HIT)]
    }
}
