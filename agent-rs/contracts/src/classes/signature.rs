//! Spells descriptors and generic signatures (JVMS 4.7.9.1) as Java.

use pickglass_classfile::{ClassFile, PoolIndex};
use pickglass_program::primitive_name;

use super::Classes;

/// Deeper type arguments are left as `?`.
const MAX_DEPTH: usize = 16;

pub fn is_primitive_name(name: &str) -> bool {
    "BCDFIJSZ"
        .split_inclusive(|_| true)
        .any(|it| primitive_name(it) == Some(name))
}

pub(super) fn type_parameters(class: &ClassFile) -> usize {
    let index = class
        .attribute("Signature")
        .and_then(|it| it.data.first_chunk().copied());
    let text = index.and_then(|it| class.pool().utf8(PoolIndex(u16::from_be_bytes(it))).ok());
    let (mut depth, mut count, mut previous, mut is_name) = (0, 0, ' ', false);
    for character in text
        .filter(|it| it.starts_with('<'))
        .unwrap_or_default()
        .chars()
    {
        // A parameter's name starts the list, or follows the last bound of the one before.
        is_name |= depth == 1 && matches!(previous, '<' | ';') && character != ':';
        match character {
            '<' => depth += 1,
            '>' if depth == 1 => break,
            '>' => depth -= 1,
            ':' if std::mem::take(&mut is_name) => count += 1,
            _ => {}
        }
        previous = character;
    }
    count
}

impl Classes<'_> {
    /// A class with a wildcard for each type parameter, since a raw type would erase its members' too.
    pub fn spell_class(&self, name: &str) -> String {
        let name = self.nameable(name);
        let spelled = self
            .source_name(&name)
            .unwrap_or_else(|| "Object".to_owned());
        match self
            .get(&name)
            .filter(|it| it.outer.is_none())
            .map_or(0, |it| it.type_parameters)
        {
            0 => spelled,
            count => format!("{spelled}<{}>", vec!["?"; count].join(", ")),
        }
    }

    /// A variable's type. Without a usable signature, the descriptor gives it.
    pub fn spell(&self, descriptor: &str, signature: Option<&str>) -> String {
        let generic = signature.and_then(|mut it| self.next_type(&mut it, 0));
        let dimensions = descriptor.len() - descriptor.trim_start_matches('[').len();
        generic.unwrap_or_else(|| {
            let element = &descriptor[dimensions..];
            let class = element
                .strip_prefix('L')
                .and_then(|it| it.strip_suffix(';'));
            let element = primitive_name(element)
                .map(str::to_owned)
                .or(class.map(|it| self.spell_class(it)));
            element.unwrap_or_default() + &"[]".repeat(dimensions)
        })
    }

    /// Takes one type. `None` if it has no name outside its class, as a type variable has none.
    fn next_type(&self, text: &mut &str, depth: usize) -> Option<String> {
        let dimensions = text.len() - text.trim_start_matches('[').len();
        let (tag, rest) = text[dimensions..].split_at_checked(1)?;
        *text = rest;
        let element = match tag {
            "L" if depth < MAX_DEPTH => self.class_type(text, depth)?,
            "T" => {
                return text.split_once(';').and_then(|(_, rest)| {
                    *text = rest;
                    None
                });
            }
            _ => primitive_name(tag)?.to_owned(),
        };
        Some(element + &"[]".repeat(dimensions))
    }

    fn class_type(&self, text: &mut &str, depth: usize) -> Option<String> {
        let (mut name, mut arguments, mut is_inner) = (String::new(), Vec::new(), false);
        loop {
            let end = text.find(['<', '.', ';'])?;
            let mark = text.as_bytes()[end];
            name.push_str(&text[..end]);
            *text = &text[end + 1..];
            match mark {
                b'<' => {
                    while !text.is_empty() && !text.starts_with('>') {
                        arguments.push(self.argument(text, depth + 1));
                    }
                    *text = text.get(1..)?;
                }
                b'.' => (name, is_inner) = (name + "$", true),
                _ => break,
            }
        }
        let spelled = self.source_name(&name)?;
        Some(match arguments.is_empty() || is_inner {
            true => spelled,
            false => format!("{spelled}<{}>", arguments.join(", ")),
        })
    }

    fn argument(&self, text: &mut &str, depth: usize) -> String {
        let bounds = [
            ("*", None),
            ("+", Some("? extends ")),
            ("-", Some("? super ")),
            ("", Some("")),
        ];
        let (mark, bound) = bounds
            .into_iter()
            .find(|it| text.starts_with(it.0))
            .unwrap_or_default();
        let before = text.len();
        *text = &text[mark.len()..];
        let spelled =
            bound.and_then(|bound| Some(format!("{bound}{}", self.next_type(text, depth)?)));
        if text.len() == before {
            *text = "";
        }
        spelled.unwrap_or_else(|| "?".to_owned())
    }
}
