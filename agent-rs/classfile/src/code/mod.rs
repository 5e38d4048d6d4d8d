//! A method's body (JVMS 4.7.3), with every position turned into an instruction index.

mod decode;
mod effect;
pub(crate) mod frames;
mod instruction;
pub(crate) mod opcodes;
mod tables;

pub use effect::StackEffect;
pub use frames::{Frame, VerificationType};
pub use instruction::*;
pub use tables::{Handler, LineNumber, LocalVariable, TypeAnnotation, TypeAnnotationTarget};

/// A position in [`Code::instructions`]. The end of a range may be one past the last instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstructionIndex(pub u32);

impl InstructionIndex {
    #[inline]
    pub const fn as_usize(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn next(self) -> Self {
        InstructionIndex(self.0 + 1)
    }
}

/// A decoded `Code` attribute. Nested attributes other than those below are left out: the JVM
/// ignores them, and the code offsets that they may hold cannot be kept true through an edit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    pub max_stack: u16,
    pub max_locals: u16,
    /// Never empty after decoding.
    pub instructions: Vec<Instruction>,
    /// In the order in which the JVM tries them.
    pub handlers: Vec<Handler>,
    /// Sorted by start. Entries with one start keep the order of the file.
    pub lines: Vec<LineNumber>,
    /// Sorted by position, without the implicit frame at the method's entry.
    pub frames: Vec<Frame>,
    pub local_variables: Vec<LocalVariable>,
    /// As `local_variables`, with generic signatures for descriptors.
    pub local_variable_types: Vec<LocalVariable>,
    pub visible_type_annotations: Vec<TypeAnnotation>,
    pub invisible_type_annotations: Vec<TypeAnnotation>,
}

impl Code {
    /// The instructions with their indices.
    pub fn iter(&self) -> impl Iterator<Item = (InstructionIndex, &Instruction)> {
        (0..).map(InstructionIndex).zip(&self.instructions)
    }

    /// The position after the last instruction.
    pub fn end(&self) -> InstructionIndex {
        InstructionIndex(self.instructions.len() as u32)
    }

    /// The line that a stack trace shows for an instruction. Where several entries share a
    /// start, HotSpot gives that instruction the first and those that follow the last.
    pub fn line(&self, at: InstructionIndex) -> Option<u16> {
        let earlier = self.lines.partition_point(|entry| entry.start < at);
        let exact = self.lines.get(earlier).filter(|entry| entry.start == at);
        exact
            .or(self.lines[..earlier].last())
            .map(|entry| entry.line)
    }

    pub fn frame(&self, at: InstructionIndex) -> Option<&Frame> {
        let found = self.frames.binary_search_by_key(&at, |frame| frame.at);
        found.ok().map(|position| &self.frames[position])
    }
}

impl std::ops::Index<InstructionIndex> for Code {
    type Output = Instruction;

    fn index(&self, at: InstructionIndex) -> &Instruction {
        &self.instructions[at.as_usize()]
    }
}
