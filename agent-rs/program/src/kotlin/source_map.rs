//! The lines of inlined code. The compiler numbers them past the end of the file, and says what
//! they stand for in a source map (JSR 45): the stratum `Kotlin` starts with the file's own lines,
//! and `KotlinDebug` gives the call that each further range was inlined at.

use std::ops::Range;

use pickglass_classfile::ClassFile;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct SourceMap {
    /// The first line that is not the file's own.
    end: u32,
    /// Sorted.
    calls: Vec<(Range<u32>, u32)>,
}

impl SourceMap {
    /// `None` if nothing was inlined into the class.
    pub(crate) fn of(class: &ClassFile) -> Option<Self> {
        Self::parse(&String::from_utf8_lossy(
            class.attribute("SourceDebugExtension")?.data,
        ))
    }

    fn parse(text: &str) -> Option<Self> {
        let (mut map, mut stratum, mut section) = (None, "", "");
        for line in text.lines() {
            if let Some(name) = line.strip_prefix("*S ") {
                stratum = name;
            } else if line.starts_with('*') {
                section = line;
            } else if let ("*L", Some((source, lines))) = (section, entry(line)) {
                match (stratum, &mut map) {
                    ("Kotlin", None) => {
                        let (end, calls) = (lines.end, Vec::new());
                        map = Some(Self { end, calls });
                    }
                    ("KotlinDebug", Some(map)) => map.calls.push((lines, source)),
                    _ => {}
                }
            }
        }
        (map.iter_mut()).for_each(|it| it.calls.sort_by_key(|(lines, _)| lines.start));
        map
    }

    pub(crate) fn is_inlined(&self, line: u32) -> bool {
        line >= self.end
    }

    /// The file's own line, or that of the call. `None` for code that stands for no call.
    pub(crate) fn own_line(&self, line: u32) -> Option<u32> {
        if !self.is_inlined(line) {
            return Some(line);
        }
        let earlier = &self.calls[..self.calls.partition_point(|(it, _)| it.start <= line)];
        let (lines, call) = earlier.last()?;
        (lines.contains(&line) && !self.is_inlined(*call)).then_some(*call)
    }
}

/// `source[#file][,count]:line[,step]`, as the first source line and the lines in the class file.
fn entry(text: &str) -> Option<(u32, Range<u32>)> {
    let counted = |text: &str| {
        let (first, count) = text.split_once(',').unwrap_or((text, "1"));
        let first = first.split('#').next()?.parse::<u32>().ok()?;
        Some((first, count.parse::<u32>().ok()?))
    };
    let (input, output) = text.split_once(':')?;
    let ((source, count), (start, step)) = (counted(input)?, counted(output)?);
    Some((source, start..start.checked_add(count.checked_mul(step)?)?))
}

#[cfg(test)]
mod tests {
    use super::SourceMap;

    #[test]
    fn inlined_lines_lead_to_their_calls() {
        let text = "SMAP\nOrder.kt\nKotlin\n*S Kotlin\n*F\n+ 1 Order.kt\ncafe/Order\n\
            + 2 Timing.kt\ncafe/TimingKt\n*L\n1#1,70:1\n5#2,5:71\n777#3:76\n1#4:77\n\
            *S KotlinDebug\n*F\n+ 1 Order.kt\ncafe/Order\n*L\n26#1:71,5\n33#1:76\n*E\n";
        let map = SourceMap::parse(text).unwrap();
        let lines = [70, 71, 75, 76, 77].map(|line| map.own_line(line));
        assert_eq!(lines, [Some(70), Some(26), Some(26), Some(33), None]);
        for end in 0..text.len() {
            SourceMap::parse(&text[..end]);
        }
        assert_eq!(SourceMap::parse("*S Kotlin\n*L\n1#1,4294967295:2"), None);
    }
}
