//! Field and method descriptors (JVMS 4.3).

use crate::ValueKind;
use crate::limits::MAX_ARRAY_DIMENSIONS;

/// A well-formed field descriptor, such as `I` or `[Ljava/lang/String;`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldType<'a>(&'a str);

impl<'a> FieldType<'a> {
    pub fn parse(descriptor: &'a str) -> Option<Self> {
        let (parsed, rest) = Self::split(descriptor)?;
        rest.is_empty().then_some(parsed)
    }

    fn split(text: &'a str) -> Option<(Self, &'a str)> {
        let bytes = text.as_bytes();
        let dimensions = bytes.iter().take_while(|&&byte| byte == b'[').count();
        let length = match bytes[dimensions..] {
            _ if dimensions > MAX_ARRAY_DIMENSIONS => return None,
            [b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z', ..] => dimensions + 1,
            [b'L', first, ..] if first != b';' => text.find(';')? + 1,
            _ => return None,
        };
        let (head, rest) = text.split_at(length);
        Some((FieldType(head), rest))
    }

    pub fn descriptor(self) -> &'a str {
        self.0
    }

    /// How the operand stack and the locals hold a value of this type.
    pub fn kind(self) -> ValueKind {
        match self.0.as_bytes()[0] {
            b'J' => ValueKind::Long,
            b'F' => ValueKind::Float,
            b'D' => ValueKind::Double,
            b'L' | b'[' => ValueKind::Reference,
            _ => ValueKind::Int,
        }
    }

    pub fn slots(self) -> u16 {
        self.kind().slots()
    }

    /// The internal name, for a class or interface type.
    pub fn class_name(self) -> Option<&'a str> {
        self.0.strip_prefix('L')?.strip_suffix(';')
    }

    /// The type of the components, for an array type.
    pub fn component(self) -> Option<Self> {
        self.0.strip_prefix('[').map(FieldType)
    }

    pub fn is_array(self) -> bool {
        self.0.starts_with('[')
    }
}

/// A well-formed method descriptor, such as `(IJ)V`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodDescriptor<'a> {
    parameters: &'a str,
    parameter_slots: u16,
    result: Option<FieldType<'a>>,
}

impl<'a> MethodDescriptor<'a> {
    pub fn parse(descriptor: &'a str) -> Option<Self> {
        let all = descriptor.strip_prefix('(')?;
        let mut rest = all;
        let mut parameter_slots = 0u16;
        while !rest.starts_with(')') {
            let parameter;
            (parameter, rest) = FieldType::split(rest)?;
            parameter_slots = parameter_slots.checked_add(parameter.slots())?;
        }
        Some(MethodDescriptor {
            parameters: &all[..all.len() - rest.len()],
            parameter_slots,
            result: match &rest[1..] {
                "V" => None,
                result => Some(FieldType::parse(result)?),
            },
        })
    }

    pub fn parameters(self) -> impl Iterator<Item = FieldType<'a>> + Clone + use<'a> {
        let mut rest = self.parameters;
        std::iter::from_fn(move || {
            let parameter;
            (parameter, rest) = FieldType::split(rest)?;
            Some(parameter)
        })
    }

    /// The slots that the parameters take, not counting a receiver.
    pub fn parameter_slots(self) -> u16 {
        self.parameter_slots
    }

    /// `None` for `void`.
    pub fn result(self) -> Option<FieldType<'a>> {
        self.result
    }

    pub fn result_slots(self) -> u16 {
        self.result.map_or(0, FieldType::slots)
    }
}
