//! Evaluates the strings of annotations: literals, text blocks, `+`, and the file's own constants.

use std::collections::HashMap;
use std::ops::Range;

use super::Problem;
use super::members::Member;
use super::stream::Stream;
use super::written::Gathered;

/// JVMS 4.4.7. It also ends a cycle of constants, with the limit on their nesting.
const MAX_LENGTH: usize = 65_535;
const MAX_NESTING: usize = 20;

pub(super) struct Constants<'s, 't> {
    pub stream: &'s Stream<'t>,
    /// `None` for a name that two fields have.
    values: HashMap<&'t str, Option<Range<usize>>>,
}

impl<'s, 't> Constants<'s, 't> {
    pub fn new<'m>(stream: &'s Stream<'t>, members: impl Iterator<Item = &'m Member>) -> Self {
        let mut values = HashMap::new();
        for Member { head, .. } in members {
            if stream.text(head.start) == "String" && stream.text(head.start + 2) == "=" {
                (values.entry(stream.text(head.start + 1)))
                    .and_modify(|known| *known = None)
                    .or_insert(Some(head.start + 3..head.end));
            }
        }
        Self { stream, values }
    }

    pub fn evaluate(&self, range: Range<usize>) -> Result<Gathered, Problem> {
        let mut gathered = Gathered::default();
        self.append(range, 0, &mut 0, &mut gathered)?;
        Ok(gathered)
    }

    fn append(
        &self,
        range: Range<usize>,
        depth: usize,
        stretch: &mut usize,
        gathered: &mut Gathered,
    ) -> Result<(), Problem> {
        let stream = self.stream;
        for at in range {
            if depth > MAX_NESTING || gathered.text.len() + *stretch > MAX_LENGTH {
                return Err(stream.problem(at, "this string is too long for an annotation"));
            }
            match (stream.text(at), self.values.get(stream.text(at))) {
                ("\"", _) => self.append_literal(at, *stretch, gathered),
                ("+" | "(" | ")", _) => {}
                (_, Some(Some(value))) => {
                    gathered.is_shared = true;
                    *stretch += 1;
                    self.append(value.clone(), depth + 1, stretch, gathered)?;
                    *stretch += 1;
                }
                _ => {
                    let name = stream.joined(at..stream.after_name(at));
                    let reason =
                        format!("`{name}` is neither a string literal nor a constant of this file");
                    return Err(stream.problem(at, reason));
                }
            }
        }
        Ok(())
    }

    fn append_literal(&self, at: usize, stretch: usize, gathered: &mut Gathered) {
        let span = self.stream.span(at..at + 1);
        let literal = &self.stream.source[span.clone()];
        let quote = if literal.starts_with("\"\"\"") { 3 } else { 1 };
        let content = literal
            .get(quote..literal.len().saturating_sub(quote))
            .unwrap_or_default();
        let mut rest = content;
        while let Some(first) = rest.chars().next() {
            let unicode = rest
                .strip_prefix("\\u")
                .and_then(|digits| char::from_u32(u32::from_str_radix(digits.get(..4)?, 16).ok()?));
            let (character, length) = match (first, rest.chars().nth(1), unicode) {
                (_, _, Some(character)) => (character, 6),
                ('\\', Some('n' | 'r' | 't' | 'f' | 's' | '\n' | '\r'), _) => (' ', 2),
                ('\\', Some(escaped), _) => (escaped, 1 + escaped.len_utf8()),
                ('\n' | '\r' | '\t', ..) => (' ', 1),
                _ => (first, first.len_utf8()),
            };
            let start = span.start + quote + content.len() - rest.len();
            gathered.push(character, start..start + length, stretch);
            rest = &rest[length..];
        }
    }
}
