//! Moves everything that points into the original code to its place in the new.

use std::ops::Range;

use pickglass_classfile::{Code, Frame, Instruction, InstructionIndex, LineNumber};
use pickglass_classfile::{TypeAnnotationTarget, VerificationType};

/// The three new positions of one original instruction.
#[derive(Clone, Copy)]
pub struct Moved {
    /// Where its ranges start: straight after the previous original instruction. That one's
    /// `after` snippets see the locals and monitors that this one sees, so they need its handlers.
    pub start: InstructionIndex,
    /// Where jumps to it arrive.
    pub landing: InstructionIndex,
    /// Where it stands itself.
    pub position: InstructionIndex,
}

pub struct Trampoline {
    /// The ends of the original edge.
    pub to: InstructionIndex,
    pub from: InstructionIndex,
    pub start: InstructionIndex,
}

pub struct Relocation {
    /// By original index.
    pub moved: Vec<Moved>,
    /// Sorted by `to`, then `from`.
    pub trampolines: Vec<Trampoline>,
    /// For each alternative, in order: its instruction, and where its own operations are.
    pub stand_ins: Vec<(InstructionIndex, Range<InstructionIndex>)>,
    /// The new end of the original code.
    pub end: InstructionIndex,
}

impl Relocation {
    pub fn with_capacity(instructions: usize) -> Self {
        Relocation {
            moved: Vec::with_capacity(instructions),
            trampolines: Vec::new(),
            stand_ins: Vec::new(),
            end: InstructionIndex(0),
        }
    }

    #[inline]
    fn of(&self, original: InstructionIndex) -> Moved {
        let moved = self.moved.get(original.as_usize()).copied();
        moved.unwrap_or(Moved {
            start: self.end,
            landing: self.end,
            position: self.end,
        })
    }

    /// Lines and parameters that start with the method still do, entry snippets and all.
    fn debug_start(&self, original: InstructionIndex) -> InstructionIndex {
        match original {
            InstructionIndex(0) => original,
            _ => self.of(original).start,
        }
    }

    /// Updates the tables of `code`, and the original jumps among the new `instructions`.
    pub fn apply(&self, code: &mut Code, instructions: &mut [Instruction]) {
        for (from, moved) in (0..).map(InstructionIndex).zip(&self.moved) {
            instructions[moved.position.as_usize()].retarget(|to| self.destination(from, to));
        }
        for (from, range) in &self.stand_ins {
            for instruction in &mut instructions[range.start.as_usize()..range.end.as_usize()] {
                instruction.retarget(|to| self.destination(*from, to));
            }
        }
        for handler in &mut code.handlers {
            handler.start = self.of(handler.start).start;
            handler.end = self.of(handler.end).start;
            handler.handler = self.of(handler.handler).landing;
        }
        self.move_frames(&mut code.frames);
        code.lines = self.moved_lines(&code.lines);
        let variables = code.local_variables.iter_mut();
        for variable in variables.chain(&mut code.local_variable_types) {
            variable.start = self.debug_start(variable.start);
            // The message of a NullPointerException takes a variable's range to include its end.
            variable.end = self.of(variable.end).position;
        }
        let annotations = code.visible_type_annotations.iter_mut();
        for annotation in annotations.chain(&mut code.invisible_type_annotations) {
            match &mut annotation.target {
                TypeAnnotationTarget::LocalVariable(ranges) => {
                    for (live, _) in ranges {
                        *live = self.debug_start(live.start)..self.of(live.end).position;
                    }
                }
                TypeAnnotationTarget::Instruction(at) => *at = self.of(*at).position,
                TypeAnnotationTarget::Catch(_) => {}
            }
        }
    }

    fn destination(&self, from: InstructionIndex, to: InstructionIndex) -> InstructionIndex {
        let edge = |trampoline: &Trampoline| (trampoline.to, trampoline.from);
        match self.trampolines.binary_search_by_key(&(to, from), edge) {
            Ok(found) => self.trampolines[found].start,
            Err(_) => self.of(to).landing,
        }
    }

    fn move_frames(&self, frames: &mut Vec<Frame>) {
        let mut moved = Vec::with_capacity(frames.len() + self.trampolines.len());
        let mut trampolines = self.trampolines.iter().peekable();
        let mut stand_ins = self.stand_ins.iter().peekable();
        for mut frame in frames.drain(..) {
            for value in frame.locals.iter_mut().chain(&mut frame.stack) {
                if let VerificationType::Uninitialized(new) = value {
                    *new = self.of(*new).position;
                }
            }
            while let Some(trampoline) = trampolines.next_if(|next| next.to <= frame.at) {
                if trampoline.to == frame.at {
                    let at = trampoline.start;
                    moved.push(Frame {
                        at,
                        ..frame.clone()
                    });
                }
            }
            let original = frame.at;
            frame.at = self.of(original).landing;
            moved.push(frame);
            while let Some((_, range)) = stand_ins.next_if(|(at, _)| *at == original) {
                let (at, same) = (range.end, moved[moved.len() - 1].clone());
                moved.push(Frame { at, ..same });
            }
        }
        *frames = moved;
    }

    fn moved_lines(&self, lines: &[LineNumber]) -> Vec<LineNumber> {
        let mut moved = Vec::with_capacity(lines.len());
        for entries in lines.chunk_by(|one, other| one.start == other.start) {
            let start = self.debug_start(entries[0].start);
            moved.push(LineNumber {
                start,
                ..entries[0]
            });
            // Which of several entries a stack trace shows depends on an exact match with the
            // instruction (see `Code::line`), so they must stay on it.
            if entries.len() > 1 {
                let position = self.of(entries[0].start).position;
                let rest = entries.iter().skip(usize::from(position == start));
                moved.extend(rest.map(|entry| LineNumber {
                    start: position,
                    ..*entry
                }));
            }
        }
        moved
    }
}
