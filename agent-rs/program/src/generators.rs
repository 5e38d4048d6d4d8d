//! Generated code that only its source gives away. `javax.annotation.processing.Generated` never
//! reaches a class file, and Lombok before 1.18.34 marks nothing.

use pickglass_classfile::{Code, LineNumber};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::members::MAX_NESTING;
use crate::{MethodId, Program, Shape, Token, tokens};

/// Those of Lombok's that make members, and so lend them their line.
const LOMBOK_ANNOTATIONS: [&str; 23] = [
    "AllArgsConstructor",
    "Builder",
    "CommonsLog",
    "Data",
    "Delegate",
    "EqualsAndHashCode",
    "FieldNameConstants",
    "Flogger",
    "Getter",
    "JBossLog",
    "Log",
    "Log4j",
    "Log4j2",
    "NoArgsConstructor",
    "RequiredArgsConstructor",
    "Setter",
    "Slf4j",
    "SneakyThrows",
    "SuperBuilder",
    "ToString",
    "UtilityClass",
    "Value",
    "With",
];

/// What a source file says of generators.
#[derive(Debug, Default)]
pub(crate) struct Traces {
    /// Whether a generator wrote the file.
    pub is_whole: bool,
    /// The lines that hold one of Lombok's annotations, and no statement or declaration.
    annotations: FxHashSet<u32>,
    /// In a file that uses Lombok, the lines on which a method of the author's can end.
    ends: Option<FxHashSet<u32>>,
}

impl Traces {
    pub fn whole() -> Self {
        Self {
            is_whole: true,
            ..Self::default()
        }
    }

    pub fn of(source: &str) -> Self {
        if !source.contains("Generated") && !source.contains("lombok") {
            return Self::default();
        }
        let tokens = tokens(source);
        let head = tokens.split(|it| {
            matches!(
                it.text,
                "class" | "interface" | "enum" | "record" | "object"
            )
        });
        let mut traces = Self {
            is_whole: head
                .take(1)
                .flat_map(annotations)
                .any(|it| it == "Generated"),
            ..Self::default()
        };
        if tokens.iter().any(|it| it.text == "lombok") {
            let ends = traces.ends.insert(FxHashSet::default());
            for line in tokens.chunk_by(|a, b| a.line == b.line) {
                let has = |words: &[&str]| line.iter().any(|it| words.contains(&it.text));
                let opens_body = line[line.len() - 1].text == "{" && !has(&["class", "enum"]);
                let is_lomboks = annotations(line).any(|it| LOMBOK_ANNOTATIONS.contains(&it));
                if is_lomboks && !has(&[";"]) && !opens_body {
                    traces.annotations.insert(line[0].line);
                } else if has(&["return", "throw", "}", "while", "for"]) {
                    ends.insert(line[0].line);
                }
            }
        }
        traces
    }

    pub fn is_annotation(&self, line: u32) -> bool {
        self.annotations.contains(&line)
    }

    /// Lombok's constructors start on its annotation's line. Its methods lie there or on a field's.
    fn is_lomboks(&self, name: &str, parts: &[&Code]) -> bool {
        let Some(ends) = &self.ends else {
            return false;
        };
        let line = |entry: &LineNumber| u32::from(entry.line);
        let mut lines = parts
            .iter()
            .flat_map(|code| &code.lines)
            .map(line)
            .peekable();
        let mut starts = parts.iter().filter_map(|code| code.lines.first()).map(line);
        match name {
            "<clinit>" => false,
            "<init>" => starts.any(|line| self.is_annotation(line)),
            _ => lines.peek().is_some() && !lines.any(|line| ends.contains(&line)),
        }
    }
}

impl Program<'_> {
    /// It comes after the hosts are known, since the weaver may have moved a method's lines.
    pub(crate) fn find_generated_methods(&mut self) {
        for class in self.classes() {
            let (traces, methods) = (self.traces(class), self[class].methods());
            if !traces.is_whole && traces.ends.is_none() {
                continue;
            }
            let mut parts = FxHashMap::<_, Vec<_>>::default();
            for method in methods.clone() {
                if !matches!(self[method].shape, Shape::InlinedAdvice(_)) {
                    let own = parts.entry(self.cut_from(method)).or_default();
                    own.extend(&self[method].code);
                }
            }
            let is_generated = |&method: &MethodId| match self[method].shape {
                Shape::FieldAccessor | Shape::InlinedAdvice(_) => false,
                _ if traces.is_whole => true,
                Shape::Ordinary => traces.is_lomboks(self[method].info.name(), &parts[&method]),
                _ => false,
            };
            for method in Vec::from_iter(methods.filter(is_generated)) {
                self.methods[method.as_usize()].shape = Shape::Generated;
            }
        }
    }

    /// As `uncut`, which needs the members.
    fn cut_from(&self, part: MethodId) -> MethodId {
        let is_cut = |it: MethodId| matches!(self[it].shape, Shape::AroundBody(_));
        let hosts = std::iter::successors(Some(part), |&it| self[it].host.filter(|_| is_cut(it)));
        hosts.take(MAX_NESTING).last().unwrap_or(part)
    }
}

/// The simple name of each.
fn annotations<'t>(tokens: &[Token<'t>]) -> impl Iterator<Item = &'t str> {
    let starts = tokens.iter().enumerate().filter(|(_, it)| it.text == "@");
    starts.filter_map(|(at, _)| {
        let mut name = tokens[at + 1..].chunks(2);
        let last = name.find(|pair| pair.get(1).is_none_or(|dot| dot.text != "."))?;
        Some(last[0].text)
    })
}
